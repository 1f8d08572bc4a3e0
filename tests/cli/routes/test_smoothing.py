"""Smooth lines, judged in exact fractions as they are written."""
import math
import random

import numpy as np
import pytest

import reference
from reference import exact, share_inside
from support import draw, save, solve
from random_pictures import random_map, random_settings


def touched(land, a, b):
    """The cells of the grid that a line touches, each with its share of the line."""
    xs, ys = (
        range(max(math.floor(min(ends)) - 1, 0), min(math.floor(max(ends)) + 1, axis.count))
        for *ends, axis in zip(a, b, (land.x, land.y))
    )
    shares = {(x, y): share_inside(a, b, (x, y)) for x in xs for y in ys}
    return {cell: share for cell, share in shares.items() if share is not None}


def entered(land, a, b):
    """A line along a side lies in the cell that owns the side."""
    return {
        cell: share
        for cell, share in touched(land, a, b).items()
        if share
        and not (a[0] == b[0] == cell[0] + 1)
        and not (a[1] == b[1] == cell[1] + (not land.y.upwards))
    }


def weight(land, a, b):
    shares = entered(land, a, b).items()
    return math.dist(a, b) * sum(s * (land.straight + land.penalty.get(c, 0)) for c, s in shares)


def check_line(land, cells, a, b, stretches):
    """It may come as near to a wall as the route's own steps do, and no nearer."""
    steps = [list(zip(places, places[1:])) for places in stretches]
    assert set(entered(land, a, b)) <= set(land.penalty)
    if len(cells) > 2:
        assert {land.layer[c] for c in entered(land, a, b)} <= {land.layer[c] for c in cells}
    assert weight(land, a, b) <= max(sum(weight(land, *s) for s in each) for each in steps) + 1e-6
    room = max(exact(land.rules.get("agent_radius", 0)) / land.side, reference.HALF / 2)
    if (gap := land.line_gap(a, b)) < room**2:
        assert gap >= min(land.line_gap(*step) for each in steps for step in each) - 1e-7


def check_route(land, job, result):
    """Returns how many lines there are, and how many turns the cells had."""
    stops = [reference.Stop(land, point).cell for point in (job["start"], *job["via"], job["goal"])]
    legs = [land.leg(a, b)[1] for a, b in zip(stops, stops[1:])]
    cells = stops[:1] + [cell for leg in legs for cell in leg[1:]]
    line = result["path"]
    assert (line[0], line[-1]) == (job["start"], job["goal"])
    assert result["length"] == pytest.approx(sum(map(math.dist, line, line[1:])), abs=0.00051)
    corners = [0]
    for point in line[1:]:
        corners.append(cells.index(reference.Stop(land, point).cell, corners[-1]))
    inner = [position_of(land, point) for point in line[1:-1]]
    positions = [land.position(line[0]), *inner, land.position(line[-1])]
    for first, last, a, b in zip(corners, corners[1:], positions, positions[1:]):
        own = cells[first : last + 1]
        # The route goes by the points that are written for its cells, or by their true centres.
        middles = [land.position(land.point(cell)) for cell in own], map(reference.center, own)
        check_line(land, own, a, b, [[a, *each, b] for each in middles])
    return len(line) - 1, reference.count_turns(cells)


def position_of(land, point):
    if land.x.world or point == list(map(int, point)):
        return land.position(point)
    return tuple((exact(at) + reference.HALF) / land.side for at in point)


def random_point_in(rng, land, cell):
    while True:
        point = [
            round(at + float(land.side) * rng.randint(-10, 10) / 20, 6) for at in land.point(cell)
        ]
        stop = reference.Stop(land, point)
        if stop.cell == cell and not stop.fault:
            return point


@pytest.mark.parametrize("scale", ["pixels", "world", "cell_size", "both", "node_radius"])
@pytest.mark.parametrize("diagonals", reference.SIDES_NEEDED)
def test_lines_keep_their_promises(diagonals, scale):
    lines = turns = 0
    for seed in range(4):
        rng = random.Random(f"{diagonals}{scale}{seed}")
        side = rng.choice([2, 3, 4]) if scale in ("cell_size", "both") else 1
        pixels = random_map(rng, 24, 20, walls=0.05).repeat(side, 0).repeat(side, 1)[1:, 1:]
        world = {"resolution": 0.5, "origin": [-3, 20]}
        settings = random_settings(rng, 24, 20) | {
            "world": {
                "world": world,
                "both": world,
                "node_radius": world | {"node_radius": 0.3},
            }.get(scale),
            "cell_size": side,
            "diagonals": diagonals,
            "blur_radius": seed % 2,
            "agent_radius": side * [0, 0.15, 0, 0.4][seed],
            "profiles": {},
        }
        save(pixels)
        land = reference.Terrain(pixels, settings)
        region = max(
            (sorted(land.field([c], True)) for c in rng.sample(sorted(land.penalty), 3)), key=len
        )
        jobs = [
            {end: random_point_in(rng, land, rng.choice(region)) for end in ("start", "goal")}
            | {"via": [], "path": "smooth"}
            for _ in range(8)
        ]
        for job, result in zip(jobs, solve(settings, jobs), strict=True):
            counts = check_route(land, job, result)
            lines, turns = lines + counts[0], turns + counts[1] + 1
    assert lines < 0.9 * turns


@pytest.mark.parametrize("diagonals", reference.SIDES_NEEDED)
def test_open_ground_takes_one_line_for_each_leg(diagonals):
    draw("/".join(["." * 30] * 20))
    job = {"start": [0, 0], "via": [[20.2, 7.9]], "goal": [3.05, 19.95], "path": "smooth"}
    (result,) = solve({"world": {"resolution": 1}, "diagonals": diagonals}, [job])
    assert result["path"] == [[0, 0], [20.2, 7.9], [3.05, 19.95]]


def wall_in_coarse_cells():
    pixels = np.full((16, 48), 255)
    pixels[8:, 8:16] = 0
    return pixels


@pytest.mark.parametrize(
    "pixels, settings, start, goal",
    [
        ([[255] * 6, [255, 0] + [255] * 4], {"world": {"resolution": 1}}, [0.5, 1.05], [5.5, 0.05]),
        (wall_in_coarse_cells(), {"cell_size": 8}, [4, 7], [44, 15]),
        (
            [[255, 255], [255, 0]],
            {"world": {"resolution": 1}, "diagonals": "one_open"},
            [0.9, 0.1],
            [1.9, 1.1],
        ),
    ],
    ids=["world", "cell_size", "one step"],
)
def test_the_jobs_own_ends_draw_no_line_through_a_wall(pixels, settings, start, goal):
    layers = [
        {"name": "a", "color": "#ffffff"},
        {"name": "b", "color": "#000000", "walkable": False},
    ]
    settings = settings | {"layers": layers, "blur_radius": 0}
    job = {"start": start, "via": [], "goal": goal, "path": "smooth"}
    save(pixels)
    (result,) = solve(settings, [job])
    assert len(result["path"]) > 2
    check_route(reference.Terrain(np.dstack([pixels] * 3), settings), job, result)

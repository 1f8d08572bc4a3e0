"""Seeded random maps, settings and jobs against the reference."""
import math
import random
from fractions import Fraction

import numpy as np
import pytest

import reference
from support import penalties, save, solve

COLORS = [(200, 0, 0), (0, 200, 0), (0, 0, 200), (9, 0, 0)]  # the last is the wall


def random_map(rng, width, height):
    walls, patch = rng.choice([0, 0.05, 0.15, 0.35]), rng.choice([1, 1, 2, 4])
    patches = np.array(
        [
            [
                COLORS[3]
                if rng.random() < walls
                else rng.choice(COLORS[:3] + [(rng.randint(50, 200),) * 3])
                for _ in range(width)
            ]
            for _ in range(height)
        ]
    )
    return patches.repeat(patch, 0).repeat(patch, 1)[:height, :width]


def some_of(rng, choices, share=0.4):
    return {key: rng.choice(values) for key, values in choices.items() if rng.random() < share}


def random_rules(rng, unit):
    return some_of(
        rng,
        {
            "blur_radius": [0, 0, 1, 2, 9],
            "blur_rounding": ["floor"],
            "obstacle_penalty": [0, 77],
            "diagonals": ["one_open", "always", "never"],
            "straight_cost": [1, 3, 100],
            "cost_model": ["distance"],
            "agent_radius": [round(unit * r, 6) for r in (0.5, 0.6, 1, 1.5)],
        },
    )


def random_settings(rng, width, height):
    unit = rng.choice([1, 1, 0.05, 2.5])
    top = rng.choice([0, 9, 60])
    layers = [
        {"name": name, "color": "#%02x%02x%02x" % color, "penalty": rng.randint(0, top)}
        for name, color in zip("abc", COLORS)
    ]
    layers += [
        {"name": "wall", "color": "#090000", "walkable": False} | some_of(rng, {"penalty": [20]}),
        {"name": "ramp", "gray": [50, 200], "penalty": [top, rng.randint(0, top)]},
    ]
    changes = {"a": {"walkable": False}, "wall": {"walkable": True}, "ramp": {"penalty": 7}}
    settings = random_rules(rng, unit) | {
        "layers": layers,
        "profiles": {
            "other": random_rules(rng, unit)
            | {"layers": {k: v for k, v in changes.items() if rng.random() < 0.4}}
        },
    }
    if unit != 1:
        scale = rng.choice(
            [{"resolution": unit}, {"size": [round(unit * width, 6), round(unit * height, 6)]}]
        )
        settings["world"] = scale | rng.choice([{}, {"origin": [-3.1, 20]}, {"center": [0, 0.25]}])
    if unit != 1 and min(width, height) > 1 and rng.random() < 0.5:
        settings["world"]["node_radius"] = round(unit * rng.choice([0.4, 0.5, 0.75, 1.2]), 6)
    elif rng.random() < 0.3:
        settings["cell_size"] = rng.choice([2, 3])
    return settings


def random_job(rng, land):
    def point():
        return [
            round(
                float(
                    axis.origin
                    + axis.unit
                    * (rng.randrange(axis.pixels) + rng.choice([0] * 12 + [0.25, 0.5, 0.5, -3, 4]))
                ),
                6,
            )
            for axis in (land.x, land.y)
        ]

    def points(most):
        return [point() for _ in range(rng.randint(1, most))]

    shared = some_of(rng, {"max_cost": [0, 35, 80.5, 200, 900], "profile": ["other"]}, 0.3)
    kind = rng.choice(["route"] * 6 + ["matrix", "field"])
    if kind == "matrix":
        return shared | {"kind": kind, "from": points(9)} | some_of(rng, {"to": [points(9)]}, 0.6)
    if kind == "field":
        return shared | {"kind": kind} | rng.choice([{"start": point()}, {"goals": points(3)}])
    ends = rng.choice([{"goal": point()}, {"goal": point(), "partial": True}, {"goals": points(6)}])
    return (
        shared
        | ends
        | {"start": point()}
        | some_of(
            rng,
            {
                "via": [points(2)],
                "path": ["turns", "none", "smooth"],
                "report": [True],
                "snap": [round(float(land.x.unit) * d, 6) for d in (0.1, 2, 2.3, 50)],
            },
        )
    )


@pytest.mark.parametrize("seed", range(160))
def test_every_key_alone_and_mixed(seed):
    rng = random.Random(seed)
    width, height = rng.randint(1, 22), rng.randint(1, 20)
    pixels = random_map(rng, width, height)
    save(pixels)
    settings = random_settings(rng, width, height)
    lands = {name: reference.Terrain(pixels, settings, name) for name in (None, "other")}
    for name, land in lands.items():
        found = penalties(settings | {"profile": name}).T
        assert {c: found[c] for c in np.ndindex(found.shape) if found[c] != 65535} == land.penalty
    jobs = [random_job(rng, lands[None]) for _ in range(20)]
    for job, result in zip(jobs, solve(settings, jobs), strict=True):
        reference.check(lands[job.get("profile")], job, result)


def share_inside(a, b, cell):
    """The share of the line between two centres that lies in a cell; None if it does not touch."""
    low, high = Fraction(0), Fraction(1)
    for start, end, middle in zip(a, b, cell):
        if start == end:
            if start != middle:
                return None
            continue
        enters, leaves = sorted(
            Fraction(2 * (middle - start) + side, 2 * (end - start)) for side in (-1, 1)
        )
        low, high = max(low, enters), min(high, leaves)
    return high - low if low <= high else None


def weight(land, a, b):
    """A line's weight, and the cells that it touches with their shares of it."""
    box = [
        (x, y)
        for x in range(min(a[0], b[0]), max(a[0], b[0]) + 1)
        for y in range(min(a[1], b[1]), max(a[1], b[1]) + 1)
    ]
    shares = {cell: share for cell in box if (share := share_inside(a, b, cell)) is not None}
    return (
        math.dist(a, b)
        * sum(
            share * (land.straight + land.penalty.get(cell, 0)) for cell, share in shares.items()
        ),
        shares,
    )


def check_smooth_leg(land, cells, kept):
    indexes = [cells.index(cell) for cell in kept]
    assert indexes == sorted(set(indexes)) and (indexes[0], indexes[-1]) == (0, len(cells) - 1)
    for first, last in zip(indexes, indexes[1:]):
        stretch = cells[first : last + 1]
        if len(stretch) > 2:
            line, shares = weight(land, stretch[0], stretch[-1])
            assert all(cell in land.penalty for cell in shares)
            assert {land.layer[c] for c in shares if shares[c]} <= {land.layer[c] for c in stretch}
            assert line <= sum(weight(land, a, b)[0] for a, b in zip(stretch, stretch[1:])) + 1e-9


@pytest.mark.parametrize("seed", range(30))
def test_smoothing_keeps_its_promises(seed):
    rng = random.Random(seed)
    pixels = random_map(rng, 36, 30)
    save(pixels)
    settings = random_settings(rng, 36, 30) | {
        "world": None,
        "cell_size": 1,
        "agent_radius": 0,
        "profiles": {},
    }
    land = reference.Terrain(pixels, settings)
    region = max(
        (sorted(land.field([c], True)) for c in rng.sample(sorted(land.penalty), 3)), key=len
    )
    trips = [[rng.choice(region) for _ in range(3)] for _ in range(6)]
    jobs = [{"start": a, "via": [b], "goal": c, "path": "smooth"} for a, b, c in trips]
    for (a, b, c), result in zip(trips, solve(settings, jobs)):
        path = list(map(tuple, result["path"]))
        check_smooth_leg(land, land.leg(a, b)[1], path[: path.index(b) + 1])
        check_smooth_leg(land, land.leg(b, c)[1], path[path.index(b) :])
        assert result["length"] == pytest.approx(sum(map(math.dist, path, path[1:])), abs=0.00051)

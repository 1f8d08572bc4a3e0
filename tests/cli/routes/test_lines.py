"""Smooth lines and curves on every kind of ground, judged from the points as they are written."""
import math
import random
from collections import Counter

import numpy as np
import pytest
from scipy import ndimage

from support import npy, penalties, save, solve

ROAD, GRASS, WALL, RIVER, BELT = range(5)
NAMES = ["road", "grass", "wall", "river", "belt"]
REPORTS = ["layers", "clearance", "legs", "breakdown", "along", "headings"]
WIDTH, HEIGHT = 44, 32


class Field:
    """A random map. Positions count cells from its top left corner."""

    def __init__(self, seed):
        self.rng = rng = random.Random(seed)
        noise = np.random.default_rng(seed).random((3, HEIGHT, WIDTH))
        self.layer = np.where(ndimage.uniform_filter(noise[0], 7) > 0.5, GRASS, ROAD)
        self.layer[ndimage.uniform_filter(noise[1], 3) > 0.67] = WALL
        self.layer[4:-4, 20] = RIVER
        self.layer[12:18, 28:36] = BELT
        self.side = rng.choice([1, 1, 2, 3])
        self.unit = rng.choice([None, 0.05, 30])
        self.cell = self.side * (self.unit or 1)
        self.radius = rng.choice([0, 0, 0.3, 0.7])
        self.room = self.radius or 0.25
        self.leeway = rng.choice([None, 0, 0.4, 5])
        self.heights = None
        layers = [{"name": name, "gray": 50 * i} for i, name in enumerate(NAMES)]
        layers[ROAD] |= {"centering": rng.choice([0, 10])}
        layers[GRASS] |= {"penalty": rng.choice([0, 20])}
        layers[WALL] |= {"walkable": False}
        layers[RIVER] |= {"penalty": 200, "barrier": True}
        layers[BELT] |= {"one_way": "E"}
        self.settings = {
            "layers": layers,
            "cell_size": self.side,
            "world": self.unit and {"resolution": self.unit, "origin": [-7, 4100000]},
            "blur_radius": rng.choice([0, 2]),
            "directions": rng.choice([8, 8, 32]),
            "agent_radius": self.radius * self.cell,
            "agent_size": rng.choice([1, 1, 1, 2]),
            "wrap": rng.choice(["none", "none", "x"]),
            "leeway": self.leeway and self.leeway * self.cell,
        }
        if seed % 4 == 0:
            self.heights = ndimage.uniform_filter(noise[2], 5).round(3) * 2 * self.cell
            self.settings["elevation"] = npy(self.as_pixels(self.heights), "heights.npy")
        else:
            self.settings["cost_model"] = [None, "distance", "friction"][seed % 3]
        save(self.as_pixels(self.layer * 50))
        self.open = penalties(self.settings) < 65535
        if seed % 5 == 0:
            self.settings["edits"] = [{"add": 90, "circle": self.pick(), "radius": 4 * self.cell}]
        self.penalty = penalties(self.settings)
        self.settings["links"] = [{"from": self.pick(), "to": self.pick(), "cost": 15}]
        walls = np.argwhere(self.layer == WALL)[:, ::-1] + 0.5
        copies = (-WIDTH, 0, WIDTH) if self.settings["wrap"] == "x" else (0,)
        self.walls = np.vstack([walls + [shift, 0] for shift in copies])

    def as_pixels(self, cells):
        return cells.repeat(self.side, 0).repeat(self.side, 1)

    def pick(self, spread=0):
        y, x = self.rng.choice(np.argwhere(self.open).tolist())
        x, y = (self.side * at + self.side // 2 for at in (x, y))
        if not self.unit:
            return [x, y]
        x, y = (at + 0.5 + self.rng.uniform(-spread, spread) for at in (x, y))
        y = HEIGHT * self.side - y
        return [round(-7 + x * self.unit, 5), round(4100000 + y * self.unit, 5)]

    def positions(self, path):
        if not self.unit:
            return (np.array(path, float) + 0.5) / self.side
        along = (np.array(path, float) - [-7, 4100000]) / self.cell
        return np.c_[along[:, 0], HEIGHT - along[:, 1]].round(7)


def pieces(a, b):
    """The cells that a line passes through, with the shares of it at which it enters and leaves."""
    cuts = {0.0, 1.0}
    for start, end in zip(a, b):
        sides = range(math.ceil(min(start, end)), math.floor(max(start, end)) + 1)
        cuts |= {(side - start) / (end - start) for side in sides if start != end}
    cuts = sorted(cuts)
    for low, high in zip(cuts, cuts[1:]):
        if high - low > 1e-6:
            x, y = (a + (b - a) * (low + high) / 2).astype(int)
            yield (y, x), low, high


def gaps(points, a, b):
    share = np.clip((points - a) @ (b - a) / max((b - a) @ (b - a), 1e-30), 0, 1)
    return np.hypot(*(points - a - share[:, None] * (b - a)).T)


def room_beside(field, a, b):
    """The distance from a line to the nearest wall, which it does not cross."""
    corners = np.vstack([field.walls + [dx, dy] for dx in (-0.5, 0.5) for dy in (-0.5, 0.5)])
    ends = [np.hypot(*(abs(field.walls - end) - 0.5).clip(0).T).min() for end in (a, b)]
    return min(gaps(corners, a, b).min(), *ends)


def gap_to_lines(points, lines):
    return np.min([gaps(points, a, b) for a, b in lines], axis=0)


def lines_of(field, result, steps):
    """Each piece of a path by its index, but for links and for those of `steps` over the seam."""
    at = field.positions(result["path"])
    links = {link["at"] for link in result.get("links", [])}
    route = field.positions(steps["path"])
    seams = {(*a, *b) for a, b in zip(route, route[1:]) if abs(a[0] - b[0]) > WIDTH / 2}
    return {
        i: (a, b)
        for i, (a, b) in enumerate(zip(at, at[1:]))
        if i not in links and (*a, *b) not in seams
    }


def check_clear(field, a, b):
    for cell, _, _ in pieces(a, b):
        assert field.open[cell]
        assert field.layer[cell] != BELT or b[0] >= a[0] - 1e-6


def weight(field, a, b):
    shares = [(high - low) * (10 + field.penalty[cell]) for cell, low, high in pieces(a, b)]
    return math.dist(a, b) * sum(shares)


def check_smooth(field, steps, smooth):
    route, corners = field.positions(steps["path"]), [0]
    for point in smooth["path"][1:]:
        corners.append(steps["path"].index(point, corners[-1] + 1))
    assert smooth["costs_so_far"] == [steps["costs_so_far"][i] for i in corners]
    for first, last in zip(corners, corners[1:]):
        if last == first + 1:
            continue
        a, b = route[first], route[last]
        stretch = list(zip(route[first:last], route[first + 1 : last + 1]))
        centers = [(np.floor(p) + 0.5, np.floor(q) + 0.5) for p, q in stretch]
        passed = [cell for step in centers for cell, _, _ in pieces(*step)]
        check_clear(field, a, b)
        own = min(room_beside(field, *step) for step in stretch)
        assert room_beside(field, a, b) >= min(field.room, own) - 1e-6
        if field.heights is None:
            assert weight(field, a, b) <= sum(weight(field, *step) for step in stretch) + 1e-5
        cheapest = min(field.penalty[cell] for cell in passed)
        for cell, low, high in pieces(a, b):
            assert field.layer[cell] in {field.layer[other] for other in passed}
            if field.penalty[cell] > cheapest:
                samples = a + np.linspace(low, high, 5)[:, None] * (b - a)
                assert gap_to_lines(samples, stretch).max() <= 1 + 1e-6


def check_curve(field, job, steps, smooth, curve):
    base, lines = lines_of(field, smooth, steps).values(), lines_of(field, curve, steps).values()
    stops = [curve["path"][0], *(curve["path"][leg["end"]] for leg in curve["legs"])]
    for stop, given in zip(stops, [job["start"], *job["via"], job["goal"]], strict=True):
        cell, own = field.positions([stop, given]).astype(int)[:, ::-1].tolist()
        assert stop == given or (cell == own and field.layer[tuple(cell)] == BELT)
    for own, other in zip(curve.get("links", []), smooth.get("links", []), strict=True):
        assert curve["path"][own["at"] :][:2] == smooth["path"][other["at"] :][:2]
    crosses = any(field.layer[cell] == RIVER for line in base for cell, _, _ in pieces(*line))
    own_steps = list(lines_of(field, steps, steps).values())
    own_steps += [np.floor(step) + 0.5 for step in own_steps]
    own_room = min((room_beside(field, *step) for step in own_steps), default=0)
    for a, b in lines:
        assert math.dist(a, b) < 1.9
        leeway = 1.5 if field.leeway is None else field.leeway
        if field.side != 2:  # or it is bent from a line through the cells' true centres
            assert gap_to_lines(np.array([a, (a + b) / 2, b]), base).max() <= leeway + 1e-6
        if any(gaps(np.array([a, b]), *line).max() < 1e-6 for line in base):
            continue  # it is the smooth line's own, and may be a step from the job's own point
        check_clear(field, a, b)
        assert crosses or all(field.layer[cell] != RIVER for cell, _, _ in pieces(a, b))
        assert room_beside(field, a, b) >= min(field.room, own_room) - 1e-6


def check_reports(field, steps, result):
    lines, path = lines_of(field, result, steps), result["path"]
    links, breakdown = result.get("links", []), result["breakdown"]
    assert (result["cost"], result["steps"]) == (steps["cost"], steps["steps"])
    assert [leg["cost"] for leg in result["legs"]] == [leg["cost"] for leg in steps["legs"]]
    costs = result["costs_so_far"]
    assert len(costs) == len(path) and costs == sorted(costs) and costs[-1] == result["cost"]
    parts = [part["cost"] for part in [*breakdown.values(), *links]]
    assert sum(parts) == pytest.approx(result["cost"], abs=0.004)
    for i in lines:
        (x, y), (u, v) = path[i : i + 2]
        rounding = 1e-6 + 3 * math.ulp(y) / math.dist((x, y), (u, v))
        assert result["headings"][i] == pytest.approx(math.atan2(v - y, u - x), abs=rounding)
    if len(lines) + len(links) < len(path) - 1:
        return  # a step over the seam is reported as a step
    lengths, entered = Counter(), Counter()
    for i, (a, b) in lines.items():
        if i - 1 not in lines:
            last = int(a[1]), int(a[0])
        for cell, low, high in pieces(a, b):
            lengths[NAMES[field.layer[cell]]] += (high - low) * math.dist(a, b) * field.cell
            entered[NAMES[field.layer[cell]]] += cell != last
            last = cell
    at = field.positions(path)
    entered.update(
        NAMES[field.layer[tuple(at[link["at"] + 1, ::-1].astype(int))]] for link in links
    )
    assert result["layers"] == +entered
    assert {name: part["length"] for name, part in breakdown.items()} == pytest.approx(
        lengths, abs=0.001
    )
    for length in result["length"], sum(leg["length"] for leg in result["legs"]):
        assert length == pytest.approx(lengths.total(), abs=0.002)
    nearest = min(room_beside(field, *line) for line in [*lines.values(), *zip(at, at)])
    assert result["clearance"] == pytest.approx(nearest * field.cell, abs=0.001)
    if field.heights is not None:
        heights = ndimage.map_coordinates(field.heights, at.T[::-1] - 0.5, order=1, mode="nearest")
        assert result["heights"] == pytest.approx(heights, abs=0.001)
        rises = [heights[i + 1] - heights[i] for i in lines]
        assert result["ascent"] - result["descent"] == pytest.approx(sum(rises), abs=0.002)


@pytest.mark.parametrize("seed", range(40))
def test_lines_keep_their_promises(seed):
    field, checked = Field(seed), 0
    spread = 0.45 * (seed % 3 == 0)
    jobs = [
        {"start": field.pick(spread), "goal": field.pick(spread), "report": REPORTS}
        | {"via": [field.pick(spread) for _ in range(i % 2)]}
        for i in range(8)
    ]
    forms = [solve(field.settings | {"path": form}, jobs) for form in ("cells", "smooth", "curve")]
    for job, steps, smooth, curve in zip(jobs, *forms):
        if steps["status"] != "ok":
            continue
        if not spread and field.side != 2:  # or a line may go by the cell of an end
            check_smooth(field, steps, smooth)
        check_curve(field, job, steps, smooth, curve)
        check_reports(field, steps, smooth)
        check_reports(field, steps, curve)
        checked += 1
    assert checked > 0


def test_expectations_and_traffic_go_by_the_line():
    """The route has one corner, far from the straight line."""
    save(np.full((12, 21), 255))
    job = {"start": [0, 0], "goal": [20, 10], "ties": "fewest_turns"}
    (steps,) = solve({}, [job])
    corner = next(point for point in steps["path"] if point[0] == 10)
    assert abs(corner[1] - 5) == 5
    for form in "smooth", "curve":
        solve({}, [job | {"path": form, "expect": {"passes": [[10, 5]]}}], "-T", "traffic.npy")
        cells = [cell for cell, _, _ in pieces(np.array([0.5, 0.5]), np.array([20.5, 10.5]))]
        assert np.argwhere(np.load("traffic.npy") == 1).tolist() == sorted(map(list, cells))
        solve({}, [job | {"path": form, "expect": {"passes": [corner]}}], code=1)


def test_a_via_point_is_written_as_it_was_given():
    save(np.full((9, 9), 255))
    job = {"start": [0.2, 0.2], "via": [[0.7, 0.4], [4.9, 6.1]], "goal": [8.5, 0.5]}
    for form in "cells", "turns", "smooth", "curve":
        (result,) = solve({"world": {"resolution": 1}, "path": form, "report": "legs"}, [job])
        assert [result["path"][leg["end"]] for leg in result["legs"]] == [*job["via"], job["goal"]]


def test_headings_at_links_seams_and_ends():
    save([[255] * 9] * 2 + [[0] * 9, [255] * 9])
    settings = {"wrap": "x", "links": [{"from": [8, 1], "to": [4, 3]}], "blur_radius": 0}
    job = {"start": [0, 0], "via": [[8, 0]], "goal": [5, 3], "report": "headings"}
    (result,) = solve(settings, [job])
    assert result["path"] == [[0, 0], [8, 0], [8, 1], [4, 3], [5, 3]]
    assert result["headings"] == [3.141593, 1.570796, 1.570796, 0, 0]

"""Random ground in real units, with its steps as the manual defines them and SciPy's Dijkstra."""
from fractions import Fraction
from math import ceil, floor

import numpy as np
import pytest
from scipy import ndimage, sparse
from scipy.sparse.csgraph import dijkstra

from reference import MOVES as SHORT_MOVES, SIDES_NEEDED
from support import npy

RADIUS = 6371008.8
FIRST_WITH_LONG_STEPS = 40  # seed


def clockwise(*ways):
    mirrored = {
        (x * i, y * k)
        for a, b in ways
        for x, y in ((a, b), (b, a))
        for i in (1, -1)
        for k in (1, -1)
    }
    return sorted(mirrored, key=lambda way: np.arctan2(way[1], way[0]) % (2 * np.pi))


MOVES = SHORT_MOVES + clockwise((1, 2)) + clockwise((1, 3), (2, 3))


def cuts(dx, dy):
    """The ends of a line's pieces, each as the offsets of the cells beside it and their shares."""
    pieces = max(abs(dx), abs(dy))
    for i in range(pieces + 1):
        x, y = Fraction(dx * i, pieces), Fraction(dy * i, pieces)
        beside = {(floor(x), floor(y)), (ceil(x), ceil(y))}
        yield [((u, v), float(1 - abs(x - u) - abs(y - v))) for u, v in beside]


def crossed(cells):
    """The cells whose insides the line through some cells' centres passes through, in order."""
    found = cells[:1]
    for a, b in zip(cells, cells[1:]):
        for x, y in np.rint(np.linspace(a, b, 48)).astype(int).tolist():
            found += [(x, y)] * ((x, y) != found[-1])
    return found


def hills(rng, shape, width):
    noise = ndimage.gaussian_filter(rng.standard_normal(shape), width, mode="wrap")
    return noise / max(noise.std(), 1e-9)


class Ground:
    """Writes friction.npy and heights.npy. Cells are (column, row); nodes are flat indexes."""

    def __init__(self, seed, shape=None):
        rng = self.rng = np.random.default_rng(seed)
        self.shape = shape or tuple(rng.integers(2, rng.choice([20, 75]), 2))
        self.degrees = seed % 4 == 1
        self.side = [(30, 30), (1 / 1024, 1 / 1024), (3, 7.5), (10, 10.05)][seed % 4]
        self.corner = (15, int(rng.integers(-70, 70))) if self.degrees else (1000, -200)
        self.friction = 10 ** (
            hills(rng, self.shape, rng.choice([0, 2])).clip(-2.5, 2.5) * rng.choice([0, 0.2, 1])
        )
        self.friction[rng.random(self.shape) < rng.choice([0, 0.05, 0.25])] = np.nan
        self.settings = {
            "values": "friction",
            "diagonals": rng.choice([*SIDES_NEEDED, "both_open"]),
        }
        self.directions = (
            8 if seed < FIRST_WITH_LONG_STEPS else [16, 32, 32, 16, 32, 16, 8][seed % 7]
        )
        self.settings["directions"] = self.directions
        if self.directions > 8:
            self.settings["diagonals"] = rng.choice([*SIDES_NEEDED][:3])
        self.heights, self.layers = np.zeros(self.shape), [(True, {})]
        self.settings["world"] = {"origin": self.corner, "resolution": self.side}
        npy(self.friction, "friction.npy")
        if self.degrees:
            self.settings["world"]["crs"] = "EPSG:4326"
        if seed % 5:
            self.add_heights()
        if seed >= FIRST_WITH_LONG_STEPS and seed % 3 == 0:
            self.add_layers()
        elif seed % 7 == 3:
            self.read_as_speeds()
        if self.directions == 32 and (self.degrees or seed % 5):
            del self.settings["directions"]  # the default on real ground
        self.open = ~np.isnan(self.friction + self.heights)
        self.graph = self.steps()

    def add_heights(self):
        rng = self.rng
        size = self.side[1] * (111000 if self.degrees else 1)
        self.heights = hills(rng, self.shape, 2.5) * size * rng.choice([0.3, 1.5])
        self.heights[rng.random(self.shape) < 0.01] = np.nan
        self.settings["elevation"] = {
            "file": npy(self.heights * 4, "heights.npy"),
            "scale": 0.25,
            "missing": "blocked",
        }
        self.settings |= [
            {},
            {"max_slope": 0.35},
            {"slope": "tobler"},
            {"slope": [[-2, 3], [-0.3, 0.5], [-0.29, 2], [0, 1], [0.22, 9]]},
            {"slope": [[-0.15, 1], [4, 2]], "max_slope": 2},
        ][rng.integers(5)]

    def add_layers(self):
        """Classes with speeds and slopes of their own, in place of the frictions."""
        classes = (hills(self.rng, self.shape, 2) * 2).astype(int) % 4
        npy(self.friction * 0 + classes, "friction.npy")
        own = [
            {"speed": 60, "slope": self.rng.choice(["none", "hiking", None])},
            {"speed": 4},
            {"speed": 3, "slope": "tobler"},
        ]
        own += [{"friction": 0.02, "slope": [[-0.4, 3], [0, 1], [0.5, 2]]}]
        layers = [layer | {"value": i} for i, layer in enumerate(own)]
        self.settings |= {"values": None, "layers": layers, "time_unit": "minutes"}
        self.friction = self.friction * 0 + np.choose(classes, [0.001, 0.015, 0.02, 0.02])
        self.layers = [(classes == i, layer) for i, layer in enumerate(own)]

    def read_as_speeds(self):
        """The pixels become speeds, on both sides of 10 km/h."""
        speeds = np.round(9 * self.friction**0.5, 1)
        npy(speeds, "friction.npy")
        self.settings["values"] = "speed"
        self.friction = 3.6 / speeds
        self.layers = [(speeds > 10, {"speed": 11}), (~(speeds > 10), {"speed": 10})]

    def point(self, cell):
        return [
            self.corner[0] + (cell[0] + 0.5) * self.side[0],
            self.corner[1] + (self.shape[0] - cell[1] - 0.5) * self.side[1],
        ]

    def cell(self, point):
        x, y = (np.array(point) - self.corner) // self.side
        return int(x), int(self.shape[0] - 1 - y)

    def node(self, cell):
        return cell[1] * self.shape[1] + cell[0]

    def distance(self, a, b):
        (x, y), (u, v) = self.point(a), self.point(b)
        if not self.degrees:
            return np.hypot(u - x, v - y)
        x, y, u, v = map(np.radians, (x, y, u, v))
        half = np.sin((v - y) / 2) ** 2 + np.cos(y) * np.cos(v) * np.sin((u - x) / 2) ** 2
        return 2 * RADIUS * np.arcsin(np.sqrt(half))

    def factor(self, slope, layer):
        stated = layer.get("slope") or self.settings.get("slope")
        rule = stated or ("hiking" if "elevation" in self.settings else "none")
        steepest = self.settings.get("max_slope", 1 if rule in ("tobler", "hiking") else 99)
        if rule == "none" or not stated and layer.get("speed", 0) > 10:
            factor = 1
        elif rule in ("tobler", "hiking"):
            is_one_on_the_flat = rule == "hiking" or "speed" in layer
            factor = np.exp(3.5 * abs(slope + 0.05)) * (
                np.exp(-0.175) if is_one_on_the_flat else 0.6
            )
        else:
            factor = np.interp(slope, *zip(*rule), left=np.nan, right=np.nan)
        return np.where(abs(slope) <= steepest, factor, np.nan)

    def line_costs(self, x, y, dx, dy):
        """Of the lines from some cells; NaN where there is none."""
        ends = list(cuts(dx, dy))
        length, cost = self.distance((x, y), (x + dx, y + dy)) / (len(ends) - 1), 0
        heights = [sum(self.heights[y + v, x + u] * share for (u, v), share in end) for end in ends]
        for i in range(len(ends) - 1):
            slope = (heights[i + 1] - heights[i]) / length
            for (u, v), share in ends[i] + ends[i + 1]:
                has = [np.broadcast_to(where, self.shape)[y + v, x + u] for where, _ in self.layers]
                factor = np.select(has, [self.factor(slope, layer) for _, layer in self.layers])
                cost += length / 2 * share * self.friction[y + v, x + u] * factor
        return cost

    def steps(self):
        height, width = self.shape
        y, x = np.mgrid[:height, :width]
        parts = []
        for dx, dy in MOVES[: self.directions]:
            inside = (0 <= x + dx) & (x + dx < width) & (0 <= y + dy) & (y + dy < height)
            a, b = (x[inside], y[inside]), (x[inside] + dx, y[inside] + dy)
            cost = self.line_costs(*a, dx, dy)
            sides = self.open[a[1], b[0]].astype(int) + self.open[b[1], a[0]]
            allowed = np.isfinite(cost) & (
                sides >= SIDES_NEEDED[self.settings["diagonals"]] * (abs(dx * dy) == 1)
            )
            parts.append((cost[allowed], self.node(a)[allowed], self.node(b)[allowed]))
        costs, starts, ends = map(np.concatenate, zip(*parts))
        return sparse.csr_matrix((costs, (starts, ends)), (height * width,) * 2)

    def costs_from(self, cell):
        return dijkstra(self.graph, indices=self.node(cell)).reshape(self.shape)

    def costs_to(self, cells):
        return dijkstra(self.graph.T, indices=list(map(self.node, cells)), min_only=True).reshape(
            self.shape
        )

    def true_cost(self, cells):
        """It fails on a step that is not allowed."""
        steps = [self.graph[self.node(a), self.node(b)] for a, b in zip(cells, cells[1:])]
        assert all(steps)
        return sum(steps)

    def pick(self, count, walkable=True):
        cells = np.argwhere(self.open == walkable)[:, ::-1]
        return (
            [tuple(cell) for cell in self.rng.choice(cells, count).tolist()] if len(cells) else []
        )


def near(cost):
    """Within 0.1%, and a result's rounding."""
    return pytest.approx(cost, rel=1e-3, abs=6e-4)


def as_numbers(table):
    return np.nan_to_num(np.array(table, float), nan=np.inf)

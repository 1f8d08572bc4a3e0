"""Random levels with links, one-way ground, wrapped edges, large agents and edits, with their steps
as the manual defines them and SciPy's Dijkstra."""
import json
import os

import numpy as np
import pytest
from scipy import sparse
from scipy.sparse.csgraph import dijkstra

from real_steps import MOVES, cuts, hills
from reference import SIDES_NEEDED, center, share_inside
from support import run, write

WAYS = {"E": (1, 0), "S": (0, 1), "W": (-1, 0), "N": (0, -1)}
PENALTIES = {".": 0, "~": 25, "#": 0, "E": 0, "S": 3, "W": 0, "N": 0, "o": 2}


class Level:
    """Writes level.txt. Cells are (column, row)."""

    def __init__(self, seed, shape=None):
        rng = self.rng = np.random.default_rng(seed)
        self.shape = shape or tuple(rng.integers(1, rng.choice([6, 25, 70]), 2).tolist())
        self.model, self.directions = [
            ("entry", 8),
            ("distance", 8),
            ("entry", 8),
            ("friction", 8),
            ("distance", 16),
            ("entry", 8),
            ("friction", 32),
        ][seed % 7]
        self.is_exact = self.model != "friction" and self.directions == 8
        self.settings = {
            "layers": [self.layer(mark) for mark in PENALTIES],
            "blur_radius": 0,
            "cost_model": self.model,
            "directions": self.directions,
            "diagonals": rng.choice([*SIDES_NEEDED][: 4 - (self.directions > 8)]),
            "wrap": rng.choice(["none", "none", "x", "y", "xy"]),
            "agent_size": int(rng.choice([1, 1, 1, 2, 3])),
            "map_edge": rng.choice(["open", "wall"]),
        }
        self.draw()
        self.links = [self.link(i) for i in range(rng.choice([0, 1, 4, 30]))]
        self.settings["links"] = self.links[::2]
        self.settings["profiles"] = {"own": {"links": self.links[1::2], "edits": self.edit()}}
        self.settings["profile"] = "own"
        self.links = self.links[::2] + self.links[1::2]
        self.build()

    def layer(self, mark):
        layer = {"name": mark, "char": mark, "walkable": mark != "#", "isolated": mark == "o"}
        if self.model == "friction":
            layer["friction"] = 1 + PENALTIES[mark] / 10
        else:
            layer["penalty"] = PENALTIES[mark]
        return layer | ({"one_way": mark} if mark in WAYS else {})

    def draw(self):
        rng = self.rng
        marks = self.marks = np.full(self.shape, ".")
        marks[hills(rng, self.shape, 2) > rng.choice([0.5, 9])] = "~"
        for mark in "ESWNo" * rng.choice([0, 0, 1, 3]) + "#" * rng.integers(
            sum(self.shape) // 8 + 1
        ):
            x, y = self.anywhere()
            long = rng.integers(1, max(self.shape) // 2 + 2)
            width, height = rng.permutation([long, 1 if mark == "#" else rng.integers(1, 4)])
            marks[y : y + height, x : x + width] = mark
            if mark in WAYS:  # it goes on from a corner
                marks[y + height : y + 2 * height, x + width : x + 2 * width] = mark
        density = rng.choice([0, 0.05, 0.3]) / self.settings["agent_size"] ** 3
        marks[rng.random(self.shape) < density] = "#"
        write("level.txt", "\n".join(map("".join, marks)))

    def anywhere(self):
        return [int(self.rng.integers(side)) for side in self.shape[::-1]]

    def link(self, index):
        cost = int(self.rng.choice([1, 10, 28, 300])) / (10 if self.model == "friction" else 1)
        ends = {"from": self.anywhere(), "to": self.anywhere()}
        return ends | {"id": f"l{index}", "cost": cost, "one_way": self.rng.random() < 0.3}

    def edit(self):
        """Paints some rectangles, and returns them as edits."""
        edits = []
        for mark in self.rng.choice([*".#~E"], self.rng.integers(4)):
            (x, y), (width, height) = self.anywhere(), self.rng.integers(0, 4, 2).tolist()
            self.marks[y : y + height + 1, x : x + width + 1] = mark
            edits.append({"layer": mark, "rect": [[x, y], [x + width, y + height]], "over": "*"})
        return edits

    def shifted(self, cells, dx, dy, outside):
        """What lies at an offset from each cell."""
        y, x = np.indices(self.shape)
        x, y = x + dx, y + dy
        inside = ("x" in self.settings["wrap"]) | (x % self.shape[1] == x)
        inside &= ("y" in self.settings["wrap"]) | (y % self.shape[0] == y)
        return np.where(inside, cells[y % self.shape[0], x % self.shape[1]], outside)

    def build(self):
        size, edge = self.settings["agent_size"], self.settings["map_edge"] == "wall"
        square = np.array(list(np.ndindex(size, size))) - (size - 1) // 2

        def worst(cells, outside=0):
            return np.max([self.shifted(cells, *at, outside) for at in square], 0)

        self.open = ~worst(self.marks == "#", edge)
        self.penalty = worst(np.vectorize(PENALTIES.get)(self.marks))
        self.covers = {mark: worst(self.marks == mark, False) for mark in [*WAYS, "o"]}
        self.link_ends = [[self.moved(link[key]) for key in ("from", "to")] for link in self.links]
        self.nodes = np.arange(self.marks.size).reshape(self.shape)
        self.moves = {move: self.step_costs(*move) for move in MOVES[: self.directions]}
        parts = [
            (costs.ravel(), self.nodes.ravel(), self.shifted(self.nodes, *move, 0).ravel())
            for move, costs in self.moves.items()
        ]
        parts += [([cost], [self.node(a)], [self.node(b)]) for _, a, b, cost in self.link_steps()]
        costs, starts, ends = map(np.concatenate, zip(*parts))
        order = np.argsort(costs)[: np.isfinite(costs).sum()]
        cheapest = order[np.unique((starts * self.marks.size + ends)[order], return_index=True)[1]]
        self.graph = sparse.csr_matrix(
            (costs[cheapest], (starts[cheapest], ends[cheapest])), (self.marks.size,) * 2
        )

    def moved(self, end):
        """Where a link ends: if only the agent's size blocks it, at the nearest cell in sight."""
        x, y = end
        if self.open[y, x] or self.marks[y, x] == "#":
            return x, y

        def at(cells, dx, dy, outside):
            (u, v), wrap = self.after(end, (dx, dy)), self.settings["wrap"]
            inside = (u == x + dx or "x" in wrap) and (v == y + dy or "y" in wrap)
            return cells[v, u] if inside else outside

        def sees(dx, dy):
            """Its cells are tried from the eye outwards, as a near wall mostly hides it."""
            east, south = (1 if dx > 0 else -1), (1 if dy > 0 else -1)
            return all(
                share_inside(center((0, 0)), center((dx, dy)), (u, v)) is None
                for u in range(0, dx + east, east)
                for v in range(0, dy + south, south)
                if abs(u * dy - v * dx) <= abs(dx) + abs(dy) and at(self.marks, u, v, "#") == "#"
            )

        most = int(np.hypot(*self.shape))
        offsets = np.mgrid[-most : most + 1, -most : most + 1].reshape(2, -1).T
        gaps, found = (offsets**2).sum(1), []
        for gap, (dx, dy) in zip(np.sort(gaps), offsets[np.argsort(gaps)].tolist()):
            if gap > np.dot(self.shape, self.shape) or found and gap > found[0][0]:
                break
            if at(self.open, dx, dy, False) and sees(dx, dy):
                found.append((gap, self.after(end, (dx, dy))[::-1]))
        return min(found)[1][::-1] if found else (x, y)

    def step_costs(self, dx, dy):
        ends = list(cuts(dx, dy))
        barred = [mark for mark, way in WAYS.items() if np.dot(way, (dx, dy)) < 0]
        usable = self.open & ~np.any([self.covers[mark] for mark in barred], 0)
        touched = [at for end in ends for at, _ in end]
        allowed = np.all([self.shifted(usable, *at, False) for end in ends for at, _ in end], 0)
        if abs(dx * dy) == 1:
            sides = self.shifted(self.open * 1, dx, 0, 0) + self.shifted(self.open * 1, 0, dy, 0)
            allowed &= sides >= SIDES_NEEDED[self.settings["diagonals"]]
            touched += [(dx, 0), (0, dy)]
            for cells in map(self.covers.get, barred):
                allowed &= ~(self.shifted(cells, dx, 0, False) & self.shifted(cells, 0, dy, False))
        for at in touched:
            allowed &= self.shifted(self.covers["o"], *at, False) == self.covers["o"]
        at_cuts = [
            sum(self.shifted(self.penalty, *at, 0) * part for at, part in end) for end in ends
        ]
        mean = np.mean([a + b for a, b in zip(at_cuts, at_cuts[1:])], 0) / 2
        length = (1.4 if dx and dy else 1) if self.is_exact else np.hypot(dx, dy)
        cost = 10 * length + at_cuts[-1] if self.model == "entry" else length * (10 + mean)
        return np.where(allowed, cost / (10 if self.model == "friction" else 1), np.inf)

    def link_steps(self):
        for link, ends in zip(self.links, self.link_ends):
            for a, b in [ends] + [ends[::-1]] * (not link["one_way"]):
                if self.open[a[::-1]] and self.open[b[::-1]]:
                    arrival = self.penalty[b[::-1]] * (self.model == "entry")
                    yield link["id"], a, b, link["cost"] + arrival

    def node(self, cell):
        return self.nodes[cell[1], cell[0]]

    def after(self, cell, move):
        return (cell[0] + move[0]) % self.shape[1], (cell[1] + move[1]) % self.shape[0]

    def step(self, a, b):
        """The cost and length of the cheapest step between two cells, which is not a link."""
        return min(
            (costs[a[1], a[0]], np.hypot(*move))
            for move, costs in self.moves.items()
            if self.after(a, move) == tuple(b)
        )

    def costs_from(self, *cells):
        nodes = list(map(self.node, cells))
        return dijkstra(self.graph, indices=nodes, min_only=True).reshape(self.shape)

    def costs_to(self, *cells):
        nodes = list(map(self.node, cells))
        return dijkstra(self.graph.T, indices=nodes, min_only=True).reshape(self.shape)

    def pick(self, count, walkable=True):
        cells = np.argwhere(self.open == walkable)[:, ::-1]
        return list(map(tuple, self.rng.choice(cells, count).tolist())) if len(cells) else []


SEEDS = range(int(os.environ.get("BLURPATH_SEEDS", 56)))


def near(level, cost):
    return pytest.approx(cost, rel=0 if level.is_exact else 1e-3, abs=6e-4)


def level_of(seed):
    """A level, and what its jobs share. Every third has edits of its own in each."""
    level = Level(seed)
    common = {"edits": level.edit()} if seed % 3 == 0 else {}
    level.build()
    if not level.open.any():
        level.settings["agent_size"], level.marks[0, 0] = 1, "."
        common = {"edits": common.get("edits", []) + [{"layer": ".", "rect": [[0, 0], [0, 0]]}]}
        level.build()
    return level, common


def ask(level, common, jobs):
    files = "level.txt", write("jobs.json", level.settings | {"jobs": [j | common for j in jobs]})
    printed = run("-etiles", *files).out
    assert run("-eplain", "-j1", *files).out == printed
    return json.loads(printed)["results"]


def check_path(level, result):
    """Its cost and length are those of its points, and each link that it names joins two."""
    path = list(map(tuple, result["path"]))
    taken = {link["at"]: link["id"] for link in result.get("links", [])}
    links = {(name, a, b): (cost, 0) for name, a, b, cost in level.link_steps()}
    steps = [
        links[taken[i], a, b] if i in taken else level.step(a, b)
        for i, (a, b) in enumerate(zip(path, path[1:]))
    ]
    assert result["cost"] == near(level, sum(cost for cost, _ in steps))
    if min(level.shape) > 6:
        assert result["length"] == pytest.approx(sum(length for _, length in steps), abs=1e-3)
    assert result["steps"] == len(steps)


def whole(level, result, key="costs"):
    left, top, width, height = result["window"]
    table = np.full(level.shape, np.inf)
    table[top : top + height, left : left + width] = np.array(result[key], float)
    return np.nan_to_num(table, nan=np.inf, posinf=np.inf)

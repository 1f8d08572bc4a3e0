"""Thin walls and lines of sight, against a reference that works in exact geometry."""
import heapq
import itertools
import math
import random
from fractions import Fraction

import pytest

from reference import SIDES_NEEDED, center, share_inside
from support import answers, refused, write

WIDTH, HEIGHT = 11, 8
SIDES = {"|": "E", "_": "S", "[": "W", "^": "N", "J": "ES"}
LAYERS = [
    {"name": "floor", "char": "."},
    {"name": "wall", "char": "#", "walkable": False},
    {"name": "water", "char": "~", "walkable": False, "see_through": True},
    *({"name": sides, "char": mark, "closed_sides": list(sides)} for mark, sides in SIDES.items()),
]
WAYS = {"E": (1, 0), "S": (0, 1), "W": (-1, 0), "N": (0, -1)}
STEPS = [way for way in itertools.product(range(-3, 4), repeat=2) if math.gcd(*way) == 1]


def meets(a, b, wall):
    """Whether a line touches an upright or a level wall, given by its ends."""
    axis = int(wall[0][1] == wall[1][1])
    low, high = wall[0][1 - axis], wall[1][1 - axis]
    if not min(a[axis], b[axis]) <= wall[0][axis] <= max(a[axis], b[axis]):
        return False
    if a[axis] == b[axis]:
        return max(a[1 - axis], b[1 - axis]) >= low and min(a[1 - axis], b[1 - axis]) <= high
    share = Fraction(wall[0][axis] - a[axis]) / (b[axis] - a[axis])
    return low <= a[1 - axis] + share * (b[1 - axis] - a[1 - axis]) <= high


class Room:
    def __init__(self, seed):
        self.rng = rng = random.Random(seed)
        self.long = seed % 5 == 4
        self.rule = list(SIDES_NEEDED)[seed % (3 if self.long else 4)]
        self.wraps = seed % 3 == 0
        marks = "." * 16 + "|_[^J" + ("" if self.long else "##~")
        self.marks = {(x, y): rng.choice(marks) for y in range(HEIGHT) for x in range(WIDTH)}
        rows = ("".join(self.marks[x, y] for x in range(WIDTH)) for y in range(HEIGHT))
        write("room.txt", "\n".join(rows) + "\n")
        self.settings = {"layers": LAYERS, "diagonals": self.rule}
        self.settings |= {"wrap": "x" if self.wraps else None, "directions": 32 if self.long else 8}
        self.keys = {}
        if seed % 2:
            self.keys["edits"] = [{"layer": "E", "rect": [[5, 1], [5, 5]], "over": "*"}]
            self.marks |= {(5, y): "|" for y in range(1, 6)}
        self.cells = [cell for cell in self.marks if self.is_open(cell)]

    def ask(self, jobs):
        jobs = [job | self.keys for job in jobs]
        return answers("-q", "room.txt", write("jobs.json", self.settings | {"jobs": jobs}))

    def own(self, cell):
        return (cell[0] % WIDTH, cell[1]) if self.wraps else cell

    def mark(self, cell):
        return self.marks.get(self.own(cell), "#")

    def is_open(self, cell):
        return self.mark(cell) not in "#~"

    def parted(self, a, b):
        return any(
            WAYS[side] == (to[0] - at[0], to[1] - at[1])
            for at, to in ((a, b), (b, a))
            for side in SIDES.get(self.mark(at), "")
        )

    def walls_between(self, a, b):
        xs, ys = (range(math.floor(min(e)) - 1, math.floor(max(e)) + 1) for e in zip(a, b))
        for x, y in itertools.product(xs, ys):
            if self.parted((x, y), (x + 1, y)):
                yield (x + 1, y), (x + 1, y + 1)
            if self.parted((x, y), (x, y + 1)):
                yield (x, y + 1), (x + 1, y + 1)

    def ways_round(self, a, b):
        corners = (a[0], b[1]), (b[0], a[1])
        return [c for c in corners if not self.parted(a, c) and not self.parted(c, b)]

    def may_step(self, a, b):
        dx, dy = abs(b[0] - a[0]), abs(b[1] - a[1])
        if not self.is_open(b):
            return False
        if dx + dy == 1:
            return not self.parted(a, b)
        if dx == dy:
            ways = [c for c in self.ways_round(a, b) if self.rule == "always" or self.is_open(c)]
            return len(ways) >= max(SIDES_NEEDED[self.rule], 1)
        line = center(a), center(b)
        return self.long and not any(meets(*line, wall) for wall in self.walls_between(a, b))

    def costs_from(self, start):
        costs, heap = {}, [(0, start)]
        while heap:
            cost, at = heapq.heappop(heap)
            if at in costs:
                continue
            costs[at] = cost
            for dx, dy in STEPS:
                to, length = (at[0] + dx, at[1] + dy), 10 * math.hypot(dx, dy)
                if self.own(to) not in costs and self.may_step(at, to):
                    more = length if self.long else round(length)
                    heapq.heappush(heap, (cost + more, self.own(to)))
        return costs

    def sees(self, eye, target):
        """The cells that the line enters are put in order, and each pair of them is judged."""
        box = itertools.product(*(range(min(e), max(e) + 1) for e in zip(eye, target)))
        cells = [cell for cell in box if share_inside(center(eye), center(target), cell)]
        cells.sort(key=lambda cell: math.dist(eye, cell))
        for a, b in zip(cells, cells[1:]):
            if a[0] != b[0] and a[1] != b[1]:
                passes = any(self.mark(corner) != "#" for corner in self.ways_round(a, b))
            else:
                passes = not self.parted(a, b)
            if not passes or (b != target and self.mark(b) == "#"):
                return False
        return True

    def stands(self, goal, within):
        """The cells from which the goal is in range and in sight."""
        near = itertools.product(*(range(at - within, at + within + 1) for at in goal))
        return {
            self.own(cell)
            for cell in near
            if math.dist(cell, goal) <= within and self.is_open(cell) and self.sees(cell, goal)
        }


def near(cost):
    return None if cost is None else pytest.approx(cost, rel=0.001)


def costs_in(field):
    left, top = field["window"][:2]
    rows = enumerate(field["costs"], top)
    return {(x, y): c for y, row in rows for x, c in enumerate(row, left) if c is not None}


@pytest.mark.parametrize("seed", range(30))
def test_every_kind_of_job_keeps_to_thin_walls(seed):
    room = Room(seed)
    start, *goals = room.rng.sample(room.cells, 7)
    costs = room.costs_from(start)
    outward, inward, matrix, *rest = room.ask(
        [{"kind": "field", "start": start}, {"kind": "field", "goals": [start]}]
        + [{"kind": "matrix", "from": [start], "to": goals}]
        + [{"kind": k, "start": start, "goal": g} for k in ("route", "corridor") for g in goals]
    )
    assert costs_in(outward) == costs_in(inward) == near(costs)
    wanted = [near(costs.get(goal)) for goal in goals]
    assert matrix["costs"] == [wanted]
    assert [result.get("cost") for result in rest] == wanted * 2


@pytest.mark.parametrize("seed", range(30))
def test_a_route_ends_in_sight(seed):
    room = Room(seed)
    start, goals = room.rng.choice(room.cells), room.rng.sample(sorted(room.marks), 12)
    costs, keys = room.costs_from(start), {"within": 4, "sight": True}
    matrix, field, *routes = room.ask(
        [{"kind": "matrix", "from": [start], "to": goals} | keys]
        + [{"kind": "field", "goals": goals[:1]} | keys]
        + [{"start": start, "goal": goal} | keys for goal in goals]
    )
    stands = [room.stands(goal, 4) for goal in goals]
    wanted = [near(min((costs[c] for c in cells if c in costs), default=None)) for cells in stands]
    assert [route.get("cost") for route in routes] == matrix["costs"][0] == wanted
    if stands[0]:
        assert {cell for cell, cost in costs_in(field).items() if cost == 0} == stands[0]


@pytest.mark.parametrize("seed", [seed for seed in range(36) if seed % 3])
@pytest.mark.parametrize("form", ["smooth", "curve"])
def test_no_line_crosses_a_thin_wall(seed, form):
    """A line may touch a wall's very end, where the route's own diagonal step does."""
    room, tip = Room(seed), Fraction(1, 1000)
    jobs = [dict(zip(("start", "goal"), room.rng.sample(room.cells, 2))) for _ in range(10)]
    paths = [r["path"] for r in room.ask([job | {"path": form} for job in jobs]) if "path" in r]
    assert paths
    for path in paths:
        points = [center([Fraction(str(at)) for at in point]) for point in path]
        for a, b in zip(points, points[1:]):
            for (x, y), (u, v) in room.walls_between(a, b):
                dx, dy = (u - x) * tip, (v - y) * tip
                assert not meets(a, b, ((x + dx, y + dy), (u - dx, v - dy))), path


def test_clearance_counts_a_thin_wall():
    write("room.txt", ".....\n.....\n..^..\n")
    job = {"layers": LAYERS, "start": [0, 0], "goal": [4, 0], "report": "clearance"}
    assert answers("room.txt", write("jobs.json", job))[0]["clearance"] == 1.5


@pytest.mark.parametrize("key", ["cell_size", "agent_size", "agent_radius"])
def test_thin_walls_are_refused_beside_a_body_or_larger_cells(key):
    write("room.txt", ".|..\n....\n")
    message = refused("room.txt", write("jobs.json", {"layers": LAYERS, key: 2}))
    assert "closed_sides" in message and key in message


IN_SIGHT = {"within": 2, "sight": True, "diagonals": "never"}
LONG_FENCE = "..|.../..|.../..|..."


@pytest.mark.parametrize(
    "rows, route, keys, cost",
    [
        (".|..", "0,0:3,0", {}, None),
        (".|..", "3,0:0,0", {}, None),
        (".|..", "0,0:1,0", {}, 10),
        ("|./..", "0,0:1,0", {}, 30),
        ("___./....", "0,0:0,1", {}, 70),
        ("|./..", "0,0:1,0", {"diagonals": "always"}, 24),
        ("|./#.", "0,0:1,1", {"diagonals": "one_open"}, None),
        (LONG_FENCE, "0,0:5,2", {"diagonals": "always"}, None),
        (LONG_FENCE, "0,0:5,2", {"directions": 32}, None),
        (".#./.#./...", "0,0:2,0", IN_SIGHT, 40),
        (".~./.~./...", "0,0:2,0", IN_SIGHT, 0),
        ("....#", "0,0:4,0", IN_SIGHT, 20),
    ],
)
def test_small_rooms(rows, route, keys, cost):
    write("room.txt", rows.replace("/", "\n") + "\n")
    (result,) = answers("-s", write("s.json", {"layers": LAYERS} | keys), "-r", route, "room.txt")
    assert (result["status"], result.get("cost")) == ("no_path" if cost is None else "ok", cost)

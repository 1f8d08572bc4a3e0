"""A slow second implementation of blurpath(5), in exact fractions, that shares no method with the
first: direct sums, all-pairs distances and whole Dijkstra fields."""
import functools
import heapq
import itertools
import math
from collections import Counter
from fractions import Fraction

import numpy as np

MOVES = [(1, 0), (0, 1), (-1, 0), (0, -1), (1, 1), (-1, 1), (-1, -1), (1, -1)]
SIDES_NEEDED = {"always": 0, "one_open": 1, "both_open": 2, "never": 3}
HALF = Fraction(1, 2)


def exact(number):
    return Fraction(str(number))


def rounded(number, places):
    return math.floor(abs(number) * 10**places + HALF) / 10**places * (-1 if number < 0 else 1)


def gap(a, b):
    return (a[0] - b[0]) ** 2 + (a[1] - b[1]) ** 2


def share_inside(a, b, cell):
    """The share of a line that lies in a cell, or None if it does not touch. Here and below, cell
    (x, y) reaches from x to x + 1 and from y to y + 1."""
    low, high = Fraction(0), Fraction(1)
    for start, end, side in zip(a, b, cell):
        if start != end:
            enters, leaves = sorted(Fraction(side + i - start) / (end - start) for i in (0, 1))
            low, high = max(low, enters), min(high, leaves)
        elif not side <= start <= side + 1:
            return None
    return high - low if low <= high else None


def center(cell):
    return cell[0] + HALF, cell[1] + HALF


def gap_to_line(a, b, point):
    along = sum((p - s) * (e - s) for p, s, e in zip(point, a, b)) / (gap(a, b) or 1)
    return gap(point, [s + min(max(along, 0), 1) * (e - s) for s, e in zip(a, b)])


def gap_to_square(a, b, cell):
    """The squared distance from a line to a cell."""
    if share_inside(a, b, cell) is not None:
        return 0
    corners = [(cell[0] + dx, cell[1] + dy) for dx in (0, 1) for dy in (0, 1)]
    nearest = [[min(max(at, low), low + 1) for at, low in zip(end, cell)] for end in (a, b)]
    return min(*(gap_to_line(a, b, corner) for corner in corners), *map(gap, (a, b), nearest))


def count_turns(cells):
    moves = [(b[0] - a[0], b[1] - a[1]) for a, b in zip(cells, cells[1:])]
    return sum(a != b for a, b in zip(moves, moves[1:]))


class Axis:
    """Positions are in pixels from the origin; cells and pixels are numbered as in the image."""

    def __init__(self, pixels, side, origin, unit, upwards, world, nodes):
        self.__dict__.update(locals())
        self.count = math.floor(pixels / side + HALF) if nodes else math.ceil(pixels / side)

    def flip(self, index, count):
        return count - 1 - index if self.upwards else index

    def cell_at(self, position):
        if self.nodes:
            return self.flip(math.floor(position / self.side), self.count)
        return self.flip(math.floor(position), self.pixels) // self.side

    def middle(self, cell):
        if self.nodes:
            return (self.flip(cell, self.count) + HALF) * self.side
        return (
            self.flip(min(cell * self.side + self.side // 2, self.pixels - 1), self.pixels) + HALF
        )

    def center_pixel(self, cell):
        return self.flip(min(math.floor(self.middle(cell)), self.pixels - 1), self.pixels)

    def pixels_of(self, cell):
        return sorted(
            {self.center_pixel(cell)}
            | {
                self.flip(p, self.pixels)
                for p in range(self.pixels)
                if self.cell_at(p + HALF) == cell
            }
        )

    def locate(self, coordinate):
        position = (exact(coordinate) - self.origin) / self.unit
        cell = self.cell_at(position)
        return int(cell), 0 <= position < self.pixels and 0 <= cell < self.count

    def position(self, coordinate):
        """In cells from the image's top or left."""
        at = (exact(coordinate) - self.origin) / self.unit
        if self.nodes:
            return self.count - at / self.side if self.upwards else at / self.side
        if not self.world:
            return (math.floor(at) + HALF) / self.side
        return (self.pixels - at if self.upwards else at) / self.side

    def written(self, cell):
        at = self.origin + self.middle(cell) * self.unit if self.world else self.center_pixel(cell)
        return rounded(at, 9)


def lay_axes(shape, settings):
    world, sizes = settings.get("world"), shape[::-1]
    unit, origin, side = Fraction(1), [0, 0], Fraction(settings.get("cell_size", 1))
    if world:
        unit = (
            exact(world["resolution"])
            if "resolution" in world
            else (exact(world["size"][0]) / sizes[0])
        )
        origin = (
            [exact(c) - n * unit / 2 for c, n in zip(world["center"], sizes)]
            if ("center" in world)
            else [exact(c) for c in world.get("origin", origin)]
        )
        side = 2 * exact(world["node_radius"]) / unit if "node_radius" in world else side
    return [
        Axis(
            sizes[i],
            side,
            origin[i],
            unit,
            world and i == 1,
            world,
            world and "node_radius" in world,
        )
        for i in (0, 1)
    ]


def layer_and_penalty(color, layers):
    for index, layer in enumerate(layers):
        if layer.get("color") == "#%02x%02x%02x" % color:
            return index, layer.get("penalty", 0)
    index = next(
        i
        for i, layer in enumerate(layers)
        if "gray" in layer and layer["gray"][0] <= color[0] <= layer["gray"][1]
    )
    (low, high), ends = layers[index]["gray"], layers[index].get("penalty", 0)
    if isinstance(ends, int):
        return index, ends
    return index, math.floor(
        ends[0] + Fraction(color[0] - low, high - low) * (ends[1] - ends[0]) + HALF
    )


class Terrain:
    def __init__(self, rgb, settings, profile=None):
        changes = settings["profiles"][profile] if profile else {}
        self.layers = [
            layer | changes.get("layers", {}).get(layer["name"], {}) for layer in settings["layers"]
        ]
        self.rules = settings | changes
        self.x, self.y = lay_axes(rgb.shape[:2], settings)
        self.side = self.x.side * self.x.unit
        self.lay_cells(rgb)
        self.margins() if self.rules.get("blur_mode") == "margins" else self.blur()
        self.straight = self.rules.get("straight_cost", 10)
        self.diagonal = self.rules.get(
            "diagonal_cost", math.floor(self.straight * exact(1.4) + HALF)
        )
        self.by_distance = self.rules.get("cost_model") == "distance"
        self.scale = 2 * self.straight if self.by_distance else 1

    def lay_cells(self, rgb):
        known = {
            c: layer_and_penalty(c, self.layers)
            for c in set(map(tuple, rgb.reshape(-1, 3).tolist()))
        }
        layer, own = np.array([[known[tuple(c)] for c in row] for row in rgb.tolist()]).T
        solid = np.array([not item.get("walkable", True) for item in self.layers])[layer]
        columns, rows = (
            [axis.pixels_of(i) for i in range(axis.count)] for axis in (self.x, self.y)
        )
        centers = np.ix_(
            *([axis.center_pixel(i) for i in range(axis.count)] for axis in (self.x, self.y))
        )
        self.layer, self.own = layer[centers], own[centers]  # indexed [x, y], as is all below
        wall = np.array([[solid[np.ix_(c, r)].any() for r in rows] for c in columns])
        self.lay_barriers(layer, own, wall, columns, rows)
        self.walls = set(map(tuple, np.argwhere(wall).tolist()))
        edge = self.rules.get("map_edge") == "wall"
        self.all_walls = walls = np.argwhere(np.pad(wall, 1, constant_values=edge)) - 1
        halves = [(2 * abs(walls - cell) - 1).clip(0) for cell in np.ndindex(wall.shape)]
        gaps = np.reshape([(each**2).sum(1).min(initial=10**9) for each in halves], wall.shape)
        reach = 2 * exact(self.rules.get("agent_radius", 0)) / self.side
        self.blocked = wall | (gaps < math.ceil(reach**2))

    def lay_barriers(self, pixel_layer, pixel_penalty, wall, columns, rows):
        barriers = [i for i, item in enumerate(self.layers) if item.get("barrier")]
        solid = [not item.get("walkable", True) for item in self.layers]
        for x, y in np.ndindex(wall.shape):
            pixels = [(c, r) for r in rows[y] for c in columns[x]]
            there = [pixel_layer[p] for p in pixels]
            first = next((i for i in barriers if i in there and solid[i] == wall[x, y]), None)
            if first not in (None, self.layer[x, y]):
                self.layer[x, y], self.own[x, y] = first, pixel_penalty[pixels[there.index(first)]]
        joins = {}
        for x, y in np.ndindex(wall.shape[0] - 1, wall.shape[1] - 1):
            for near, far in ((x, x + 1), (x + 1, x)):
                index, upper, lower = self.layer[near, y], (far, y), (near, y + 1)
                beside = self.layer[upper], self.layer[lower]
                if index in barriers and self.layer[far, y + 1] == index not in beside:
                    claim = index, y, near, self.own[near, y]
                    joins.setdefault(lower if wall[upper] else upper, []).append(claim)
        for cell, claims in joins.items():
            if not wall[cell]:
                index = min(claims)[0]
                self.layer[cell], wall[cell] = index, solid[index]
                self.own[cell] = max(claim for claim in claims if claim[0] == index)[3]

    def sees(self, a, b):
        return all(share_inside(center(a), center(b), wall) is None for wall in self.walls)

    def line_gap(self, a, b):
        """The squared distance from a line to the nearest wall."""
        ends = tuple(map(float, a)), tuple(map(float, b))
        rough = np.sqrt([gap_to_line(*ends, wall) for wall in (self.all_walls + 0.5).tolist()])
        near = self.all_walls[rough <= min(rough, default=0) + 0.22].tolist()
        return min((gap_to_square(a, b, wall) for wall in near), default=math.inf)

    def clearance(self, line):
        least = min(map(self.line_gap, line, line[1:] or line))
        return None if least == math.inf else math.sqrt(least) * float(self.side)

    def position(self, point):
        return self.x.position(point[0]), self.y.position(point[1])

    def margins(self):
        r, walls = self.rules.get("blur_radius", 3), np.argwhere(self.blocked)
        cells, least = np.argwhere(self.own >= 0), {}
        for cell in map(tuple, np.argwhere(~self.blocked).tolist()):
            offsets = abs(cells - cell)
            rings = np.maximum(offsets.max(1), (2 * offsets.sum(1) + 1) // 3)  # an octagon's radius
            most = 10 * (self.rules.get("straight_cost", 10) + self.own[cell])
            to_wall = math.sqrt(((walls - cell) ** 2).sum(1).min(initial=10**9))
            least[cell] = max(
                (
                    np.minimum(self.own.ravel() - self.own[cell], most) * (r + 1 - rings).clip(0)
                ).max(),
                int(self.rules.get("obstacle_penalty", 10) * (r + 1 - to_wall)),
            )
        pressure = least
        for _ in range(r):
            least = {
                (x, y): min(
                    least[to] + abs(self.own[to] - self.own[x, y]) * (2 * r + 1)
                    for dx, dy in [(0, 0), *MOVES]
                    if (to := (x + dx, y + dy)) in least
                )
                for x, y in least
            }
        own = np.where(self.blocked, math.inf, self.own)
        for (x, y), (dx, dy), width in itertools.product(least, MOVES[:2], range(1, 2 * r + 2)):
            line = [(x + i * dx, y + i * dy) for i in range(-1, width + 1)]
            before, *strip, after = line
            if min(before) < 0 or after[0] >= own.shape[0] or after[1] >= own.shape[1]:
                continue
            if min(own[before], own[after]) > own[x, y] and all(own[c] == own[x, y] for c in strip):
                least |= {c: max(least[c], min(map(pressure.get, strip))) for c in strip}
        self.penalty = {
            cell: int(self.own[cell] - (least[cell] - pressure[cell]) // (2 * r + 1))
            for cell in least
        }

    def blur(self):
        r = self.rules.get("blur_radius", 3)
        counted = np.array(
            [item.get("walkable", True) or "penalty" in item for item in self.layers]
        )
        padded = [np.pad(a, r, "edge") for a in (self.own, counted[self.layer], self.blocked)]
        half = HALF if self.rules.get("blur_rounding") != "floor" else 0
        self.penalty = {}
        for x, y in np.argwhere(~self.blocked).tolist():
            total, count, walls = (
                int(a[x : x + 2 * r + 1, y : y + 2 * r + 1].sum()) for a in padded
            )
            self.penalty[x, y] = math.floor(
                Fraction(total, count)
                + half
                + Fraction(self.rules.get("obstacle_penalty", 10) * walls, (2 * r + 1) ** 2)
            )

    def steps(self, cell):
        """Each move from a cell: its number, where it leads, its cost, and the cost back."""
        x, y = cell
        for move, (dx, dy) in enumerate(MOVES):
            to = x + dx, y + dy
            sides = ((x + dx, y) in self.penalty) + ((x, y + dy) in self.penalty)
            if to not in self.penalty or (
                move > 3 and sides < SIDES_NEEDED[self.rules.get("diagonals", "both_open")]
            ):
                continue
            base = self.diagonal if move > 3 else self.straight
            here, there = self.penalty[cell], self.penalty[to]
            both = base * (self.scale + here + there)
            yield move, to, *((both, both) if self.by_distance else (base + there, base + here))

    def field(self, sources, towards):
        costs, heap = {}, [(0, cell) for cell in sorted(sources)]
        while heap:
            cost, cell = heapq.heappop(heap)
            if cell not in costs:
                costs[cell] = cost
                for _, to, out, back in self.steps(cell):
                    heapq.heappush(heap, (cost + (back if towards else out), to))
        return costs

    def cheapest_steps(self, cell, left):
        return [
            (move, to)
            for move, to, cost, _ in self.steps(cell)
            if left.get(to, math.inf) + cost == left[cell]
        ]

    def leg(self, start, goal, ties=None):
        left = self.field([goal], True)

        @functools.cache
        def turns_left(cell, arrival):
            return min((turns for turns, _, _ in choices(cell, arrival)), default=0)

        def choices(cell, arrival):
            for move, to in self.cheapest_steps(cell, left):
                turns = ties == "fewest_turns" and (move != arrival) + turns_left(to, move)
                yield turns, move, to

        def off_line(x, y):
            return abs(
                (x - start[0]) * (goal[1] - start[1]) - (y - start[1]) * (goal[0] - start[0])
            )

        cells, move = [start], None
        while cells[-1] != goal:
            _, move, to = min(choices(cells[-1], move), key=lambda c: (c[0], off_line(*c[2])))
            cells.append(to)
        return left[start], cells

    def point(self, cell):
        return [self.x.written(cell[0]), self.y.written(cell[1])]

    def cost(self, units):
        return None if units is None else rounded(Fraction(units, self.scale), 3)


class Stop:
    def __init__(self, land, point, snap=0, reachable=()):
        (x, inside_x), (y, inside_y) = land.x.locate(point[0]), land.y.locate(point[1])
        self.given = self.cell = x, y
        self.point, self.moved, self.ties = point, False, [self.cell]
        self.fault = (
            "outside"
            if not (inside_x and inside_y)
            else (None if self.cell in land.penalty else "blocked")
        )
        if self.fault and snap:
            reach = max(exact(snap) / land.side, 1) ** 2
            near = [c for c in land.penalty if gap(c, self.given) <= reach]
            near.sort(key=lambda c: (c not in reachable, gap(c, self.given), c[::-1]))
            anywhere = self.fault == "outside" or self.given in land.walls
            seen = (c for c in near if anywhere or land.sees(self.given, c))
            ranks = itertools.groupby(seen, lambda c: (c in reachable, gap(c, self.given)))
            if ties := list(next(ranks, (0, []))[1]):
                self.move(land, ties[0])
                self.ties = ties

    def move(self, land, cell):
        self.cell, self.point, self.fault, self.moved = cell, land.point(cell), None, True


def status_of_stops(start, vias, goals, reachable, partial):
    if start.fault:
        return "start_" + start.fault
    for fault in ("outside", "blocked"):
        if any(via.fault == fault for via in vias):
            return "via_" + fault
    if not partial and all(goal.fault for goal in goals):
        return "goal_" + goals[0].fault
    arrives = partial or any(not goal.fault and goal.cell in reachable for goal in goals)
    return "ok" if arrives and all(via.cell in reachable for via in vias) else "no_path"


def describe(land, job, legs, stops):
    cells = [stops[0].cell] + [cell for _, leg in legs for cell in leg[1:]]

    def line(only_turns):
        points = [stops[0].point]
        for (_, leg), end in zip(legs, stops[1:], strict=True):
            points += [
                land.point(b)
                for a, b, c in zip(leg, leg[1:], leg[2:])
                if not only_turns or count_turns([a, b, c])
            ]
            points += [end.point] * (len(leg) > 1 or end.point != points[-1])
        return points

    result = {
        "cost": land.cost(sum(cost for cost, _ in legs)),
        "steps": len(cells) - 1,
        "length": sum(map(math.dist, line(False), line(False)[1:])),
    }
    if job.get("path") != "none":
        result["path"] = line(job.get("path") == "turns")
    if job.get("report"):
        counts = Counter(land.layer[cell] for cell in cells[1:])
        result["layers"] = {land.layers[i]["name"]: counts[i] for i in sorted(counts)}
        result["clearance"] = land.clearance(list(map(land.position, line(False))))
    return result


def route(land, job, limit):
    snap, partial, ties = job.get("snap", 0), job.get("partial"), job.get("ties")
    start = Stop(land, job["start"], snap)
    reachable = {} if start.fault else land.field([start.cell], False)
    vias, goals = (
        [Stop(land, p, snap, reachable) for p in points]
        for points in (job.get("via", []), job.get("goals") or [job["goal"]])
    )
    result = {"status": status_of_stops(start, vias, goals, reachable, partial)}
    goal = goals[0] if "goal" in job else None
    if result["status"] == "ok":
        stops = [start, *vias]
        legs = [land.leg(a.cell, b.cell, ties) for a, b in zip(stops, vias)]
        spent = sum(cost for cost, _ in legs)
        onward = {
            c: v for c, v in land.field([stops[-1].cell], False).items() if spent + v <= limit
        }
        within = [(g, c) for g in goals if not g.fault for c in g.ties if c in onward]
        if within:
            goal, cell = min(within, key=lambda pair: onward[pair[1]])
            if goal.moved:
                goal.move(land, cell)
            result |= {"goal_index": goals.index(goal)} if "goals" in job else {}
        elif partial and onward:
            goal.move(land, min(onward, key=lambda c: (gap(c, goal.given), onward[c], c[::-1])))
        result["status"] = "ok" if within else "partial" if partial and onward else "over_max_cost"
        if result["status"] != "over_max_cost":
            legs.append(land.leg(stops[-1].cell, goal.cell, ties))
            result |= describe(land, job, legs, [*stops, goal])
    return result | {
        key: stop.point for key, stop in (("start", start), ("goal", goal)) if stop and stop.moved
    }


def costs_within(land, stops, towards, limit):
    costs = land.field([stop.cell for stop in stops if not stop.fault], towards)
    return {cell: cost for cell, cost in costs.items() if cost <= limit}


def matrix(land, job, limit):
    ends = [Stop(land, point) for point in job.get("to", job["from"])]
    rows = (costs_within(land, [Stop(land, point)], False, limit) for point in job["from"])
    return {
        "status": "ok",
        "costs": [
            [None if end.fault else land.cost(row.get(end.cell)) for end in ends] for row in rows
        ],
    }


def field(land, job, limit):
    stops = [Stop(land, point) for point in job.get("goals") or [job["start"]]]
    costs = costs_within(land, stops, "goals" in job, limit)
    if not costs:
        return {"status": ("goal_" if "goals" in job else "start_") + stops[0].fault}
    xs, ys = (range(min(values), max(values) + 1) for values in zip(*costs))
    result = {
        "status": "ok",
        "window": [xs[0], ys[0], len(xs), len(ys)],
        "costs": [[land.cost(costs.get((x, y))) for x in xs] for y in ys],
    }
    if "goals" in job:
        result["moves"] = [
            "".join(
                str(land.cheapest_steps((x, y), costs)[0][0]) if costs.get((x, y)) else "."
                for x in xs
            )
            for y in ys
        ]
    return result


KEY_ORDER = (
    "id meta status error cost length steps path goal_index start goal layers clearance "
    "window costs moves failed"
).split()


def check(land, job, result):
    """Asserts that a result is right. A smooth line or a curve has no one right answer."""
    limit = exact(job["max_cost"]) * land.scale if "max_cost" in job else math.inf
    wanted = {"route": route, "matrix": matrix, "field": field}[job.get("kind", "route")](
        land, job, limit
    )
    assert list(result) == [
        key for key in KEY_ORDER if key in wanted or key in job.keys() & {"meta"} or key == "id"
    ], job
    for key, value in wanted.items():
        if job.get("path") in ("smooth", "curve") and key in ("path", "length", "layers"):
            continue
        if job.get("path") == "curve" and key == "clearance":
            continue
        if job.get("path") == "smooth" and key == "clearance" and value is not None:
            value = land.clearance(list(map(land.position, result["path"])))
        if key in ("length", "clearance") and value is not None:
            assert abs(result[key] - value) < 0.00051, job
        else:
            assert result[key] == value, (key, job)

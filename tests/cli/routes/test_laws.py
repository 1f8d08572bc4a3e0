"""One answer, however it is asked. Each law compares two ways of asking, on a random mix of keys.

The mix is drawn from the tables below, which must name every key that the program knows.
"""
import json
import random
import subprocess

import numpy as np
import pytest

from support import BUILD, answers, run, save, write

COLORS = {
    "road": 0xC8C8C8,
    "mud": 0x805020,
    "sand": 0xE0D080,
    "aisle": 0x20A0A0,
    "ledge": 0xA020A0,
    "wall": 0x000000,
}


def sometimes(*values, when=lambda level: True):
    """Draws one of the values, or calls it with the level. Most often it draws nothing."""

    def draw(level):
        if level.rng.random() > 0.3 or not when(level):
            return None
        value = level.rng.choice(values)
        return value(level) if callable(value) else value

    return draw


def has(key, *values):
    return lambda level: key in level.settings and (not values or level.settings[key] in values)


def lacks(*keys):
    return lambda level: not any(key in level.settings for key in keys)


def heights(level):
    rises = np.random.default_rng(level.rng.getrandbits(32)).normal(0, 0.2, level.shape)
    np.save("heights.npy", rises.cumsum(1))
    return "heights.npy"


def links(level):
    return [level.mix(LINK) for _ in range(3)]


def edits(level):
    shape = level.rng.choice(
        [
            {"rect": level.points(2)},
            {"line": level.points(3), "width": level.rng.choice([0, 3])},
            {"circle": level.point(), "radius": 3},
            {"polygon": level.points(3)},
        ]
    )
    paints = [{"layer": name, "over": "*"} for name in ("road", "mud", "wall")] + [{"add": 25}]
    paints += [{"speed_factor": factor} for factor in (0, 0.25, 2) if BY_FRICTION(level)]
    return [shape | level.rng.choice(paints)]


BY_FRICTION = has("cost_model", "friction")
IN_EVERY_MIX, NO_SEARCH = "drawn by hand for every level or job", "changes no search"
SETTINGS = {
    "cost_model": lambda level: level.rng.choice([None, "distance", "friction"]),
    "world": lambda level: {"resolution": 2, "y": "down"} if BY_FRICTION(level) else None,
    "directions": sometimes(16, 32, when=has("cost_model")),
    "diagonals": sometimes("one_open", "always", "never", when=lacks("directions")),
    "straight_cost": sometimes(7, when=lacks("cost_model")),
    "diagonal_cost": sometimes(12, when=lacks("cost_model")),
    "elevation": sometimes(heights, when=BY_FRICTION),
    "slope": sometimes("tobler", "hiking", "none", when=has("elevation")),
    "max_slope": sometimes(0.2, when=has("elevation")),
    "time_unit": sometimes("minutes", when=BY_FRICTION),
    "units": sometimes("metres", when=BY_FRICTION),
    "blur_radius": sometimes(0, 1, 4),
    "blur_mode": sometimes("margins"),
    "blur_rounding": sometimes("floor"),
    "obstacle_penalty": sometimes(0, 50),
    "agent_radius": sometimes(0.6, 1.1),
    "agent_size": sometimes(2, when=lacks("agent_radius")),
    "map_edge": sometimes("wall"),
    "cell_size": sometimes(2, 3),
    "wrap": sometimes("x", "y", "xy", when=lacks("cell_size")),
    "links": sometimes(links),
    "edits": sometimes(edits),
    **dict.fromkeys(["layers", "profiles"], IN_EVERY_MIX),
    **dict.fromkeys(["unknown_color", "alpha", "no_data", "values"], "only sorts the pixels"),
    **dict.fromkeys(["places", "points", "columns"], NO_SEARCH),
}
LAYER = {
    "penalty": sometimes(3, 40, 9000),
    "centering": sometimes(9, 30),
    "speed": lambda level: level.rng.choice([1, 5, 50]) if BY_FRICTION(level) else None,
    "slope": sometimes("none", when=has("elevation")),
    "barrier": sometimes(True),
    "bridge": sometimes(True),
    "closed_sides": sometimes(
        ["E"], ["N", "W"], when=lacks("cell_size", "agent_size", "agent_radius")
    ),
    **dict.fromkeys(
        ["name", "color", "walkable", "one_way", "isolated", "see_through"], IN_EVERY_MIX
    ),
    **dict.fromkeys(["char", "gray", "value"], "only sorts the pixels"),
    "friction": "is the inverse of a speed",
}
LINK = {
    "from": lambda level: level.point(),
    "to": lambda level: level.point(),
    "cost": lambda level: level.rng.choice([1, 50]),
    "one_way": sometimes(True),
    "id": NO_SEARCH,
}
OF_ANY_JOB = {
    "profile": sometimes("other"),
    "edits": sometimes(edits),
    "max_cost": sometimes(30, 400),
    "snap": sometimes(2, 5),
    "within": sometimes(1, 4),
    "optional": sometimes(True),
}
OF_A_RANGE = {"sight": sometimes(True)}
OF_A_CURVE = {"leeway": sometimes(3), "spacing": sometimes(0.5, 4), "turn_radius": sometimes(2)}
OF_A_ROUTE = {
    "via": sometimes(lambda level: level.points(level.rng.randint(1, 3))),
    "ties": sometimes("fewest_turns"),
    "path": sometimes("turns", "smooth", "curve"),
    "report": sometimes(["layers", "legs", "clearance", "breakdown"]),
}
OF_OTHER_JOBS = {
    **dict.fromkeys("kind start starts goal goals from to via_order".split(), IN_EVERY_MIX),
    **dict.fromkeys("partial nearest slack".split(), IN_EVERY_MIX),
    **dict.fromkeys(["id", "meta", "expect"], NO_SEARCH),
}


@pytest.mark.posix
def test_every_key_is_drawn_or_excused():
    tables = json.loads(subprocess.check_output(BUILD / "tool-keys"))
    job = OF_ANY_JOB | OF_A_ROUTE | OF_A_RANGE | OF_A_CURVE | OF_OTHER_JOBS
    for table, drawn in ("settings", SETTINGS), ("layer", LAYER), ("link", LINK), ("job", job):
        of_profiles = set(OF_A_CURVE) if table == "settings" else set()
        assert {spec["key"] for spec in tables[table]} == set(drawn) | of_profiles


class Level:
    def __init__(self, seed):
        self.rng = rng = random.Random(seed)
        self.shape = rng.randint(6, 36), rng.randint(6, 36)
        self.settings = {}
        self.mix(SETTINGS, self.settings)
        own = {"aisle": {"one_way": rng.choice("NESW")}, "ledge": {"isolated": True}}
        wall = {"walkable": False, "see_through": seed % 3 == 0}
        self.settings["layers"] = [
            {"name": name, "color": f"#{color:06x}"}
            | (wall if name == "wall" else self.mix(LAYER) | own.get(name, {}))
            for name, color in COLORS.items()
        ]
        self.settings["profiles"] = {"other": {"blur_radius": 2}}
        shares = [8, 3, 2, *rng.choice([(0, 0), (1, 0), (1, 1)]), rng.choice([1, 3, 8])]
        colors = np.reshape(
            rng.choices([*COLORS.values()], shares, k=np.prod(self.shape)), self.shape
        )
        save(np.stack([colors >> 16, colors >> 8 & 255, colors & 255], -1))

    def mix(self, table, drawn=None):
        drawn = {} if drawn is None else drawn
        for key, draw in table.items():
            value = draw(self) if callable(draw) else None
            if value is not None:
                drawn[key] = value
        return drawn

    def point(self):
        x, y = self.rng.randrange(self.shape[1]), self.rng.randrange(self.shape[0])
        return [2 * x + 1, 2 * y + 1] if "world" in self.settings else [x, y]

    def points(self, count):
        return [self.point() for _ in range(count)]

    def cell(self, point):
        side = self.settings.get("cell_size", 1) * (2 if "world" in self.settings else 1)
        return point[0] // side, point[1] // side

    def route(self):
        rng = self.rng
        job = rng.choice([{"start": self.point()}, {"starts": self.points(2)}])
        job |= rng.choice([{"goal": self.point()}, {"goals": self.points(3)}])
        job |= self.mix(OF_ANY_JOB) | self.mix(OF_A_ROUTE)
        if "via" in job and rng.random() < 0.5:
            job["via_order"] = rng.choice(["listed", "best"])
        elif "goal" in job and rng.random() < 0.3:
            job["partial"] = True
        job |= self.mix(OF_A_RANGE) if "within" in job else {}
        return job | (self.mix(OF_A_CURVE) if job.get("path") == "curve" else {})

    def ask(self, jobs, *options, **changes):
        jobs = [job | {"id": "trip"} for job in jobs]
        name = write("jobs.json", self.settings | changes | {"jobs": jobs})
        return answers("-q", *options, "map.png", name)


def verdicts(results):
    """Only a curve can be too tight, and its route is sound."""
    return [(r["status"].replace("too_tight", "ok"), r.get("cost")) for r in results]


def without(job, *keys):
    return {key: value for key, value in job.items() if key not in keys}


@pytest.mark.parametrize("seed", range(40))
def test_a_route_has_one_answer(seed):
    level = Level(seed)
    jobs = [level.route() for _ in range(14)]
    results = level.ask(jobs, "-j1")
    assert "invalid" not in [result["status"] for result in results]

    run("-q", "-o", "golden.json", "map.png", "jobs.json")
    assert run("-q", "-c", "golden.json", "map.png", "jobs.json").out == ""
    assert level.ask(jobs[::-1], "-eplain", "-j2")[::-1] == results
    assert level.ask(jobs[-1:], "-O", "page.html") == results[-1:]

    plain = [without(job, "path", "report", *OF_A_CURVE) for job in jobs]
    assert verdicts(level.ask(plain)) == verdicts(results)

    absent = {"color": "#123456", "penalty": 700} | ({"speed": 2} if BY_FRICTION(level) else {})
    profiles = level.settings["profiles"] | {"idle": {"obstacle_penalty": 3}}
    assert level.ask(jobs, layers=level.settings["layers"] + [absent], profiles=profiles) == results

    more, plain = edits(level), [without(job, "edits") for job in jobs]
    in_jobs = level.ask([job | {"edits": more} for job in plain])
    assert in_jobs == level.ask(plain, edits=level.settings.get("edits", []) + more)


@pytest.mark.parametrize("seed", range(40))
def test_tables_agree_with_routes(seed):
    level = Level(1000 + seed)
    keys, starts, goals = level.mix(OF_ANY_JOB), level.points(4), level.points(3)
    routes = [{"start": start, "goal": goal} | keys for start in starts for goal in goals]
    matrix, *whole = level.ask([{"kind": "matrix", "from": starts, "to": goals} | keys, *routes])
    assert sum(matrix["costs"], []) == [result.get("cost") for result in whole]

    for before, after in zip(whole, level.ask([route | {"partial": True} for route in routes])):
        if before["status"] in ("ok", "start_blocked"):
            assert after == before
        else:
            assert after["status"] == "partial"

    keys = without(keys, "snap")
    field, *results = level.ask(
        [{"kind": "field", "goals": goals, "nearest": True} | keys]
        + [{"start": start, "goals": goals} | keys for start in starts]
    )
    left, top = field.get("window", (0, 0))[:2]
    rows = enumerate(field.get("costs", []), top)
    costs = {(x, y): cost for y, row in rows for x, cost in enumerate(row, left)}
    assert [costs.get(level.cell(start)) for start in starts] == [r.get("cost") for r in results]

    route = without(routes[0], "within")
    results = level.ask([route, route | {"kind": "corridor", "slack": 0.2}])
    assert results[0].get("cost") == results[1].get("cost")

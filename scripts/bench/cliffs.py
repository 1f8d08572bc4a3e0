"""Inputs that could be far slower than they look, each beside an easy twin."""
import json
from pathlib import Path
from typing import Any, Iterator

import numpy as np
from PIL import Image

from measures import paired, seconds, workload
from solvers import WORK, Argument, run_blurpath
from workloads import FOREST, LAYERS, ROAD, WALL, Workload, grey_raster

Twins = tuple[str, list[Argument], list[Argument]]


def large_costs() -> Twins:
    load, image = workload("open", 1024), grey_raster(WORK)
    matrix = load.write(
        "raster",
        [{"kind": "matrix", "from": [start for start, _ in load.routes[:20]]}],
        layers=[{"gray": [0, 255], "penalty": [0, 5000]}],
        cost_model="distance",
    )
    return (
        "a matrix at `straight_cost` 1000, over 500",
        ["-Dstraight_cost=1000", image, matrix],
        ["-Dstraight_cost=500", image, matrix],
    )


def small_fields() -> Twins:
    def fields(load: Workload) -> list[Argument]:
        jobs = [{"kind": "field", "start": start} for start, _ in load.routes[:2000]]
        return ["-eplain", load.map, load.write("small-fields", jobs, max_cost=100)]

    return (
        "small fields on the plain engine at 1024², over 512²",
        fields(workload("open", 1024)),
        fields(workload("open", 512)),
    )


def hidden_goal() -> Twins:
    cells = np.full((1024, 1024), ROAD, np.uint8)
    cells[512, :-1] = WALL
    load = Workload(WORK, "wall", cells, blur_radius=0)

    def goals(name: str, y: int) -> list[Argument]:
        jobs = [{"start": [x, 511], "goals": [[x, y], [x + 20, 511]]} for x in range(900)]
        return [load.map, load.write(name, jobs)]

    return (
        "`goals` whose nearest is behind a wall, over one far off",
        goals("hidden", 513),
        goals("far", 0),
    )


def unwritten_cells() -> Twins:
    load = workload("maze", 1024)
    start, goal = load.routes[0]

    def tour(count: int) -> list[Argument]:
        jobs = [{"start": start, "goal": goal, "via": [goal, start] * (count // 2), "path": "none"}]
        return [load.map, load.write(f"via-{count}", jobs)]

    return '`"path": "none"` through a maze with 100 via points, over 2', tour(100), tour(2)


def shared_red() -> Twins:
    rng, image = np.random.default_rng(1), WORK / "speckles.png"
    Image.fromarray(rng.integers(0, 256, (128, 128, 3), np.uint8)).save(image)

    def swatches(name: str, bits: int) -> Path:
        colors = rng.choice(1 << bits, (64, 64), replace=False)
        layers: list[Any] = [{"color": [f"#{color:06x}" for color in row]} for row in colors]
        return workload("open", 512).write(name, [], layers=layers, unknown_color="nearest")

    return (
        "`nearest` with 4,096 colours that share their red, over any",
        [image, swatches("shared-red", 16)],
        [image, swatches("any-red", 24)],
    )


def variants(load: Workload, name: str, *each: Any, **settings: Any) -> Twins:
    """Each of the two is a list of jobs. No paths are written."""
    hard, easy = (
        [load.map, load.write(f"twin-{i}", jobs, path="none", **settings)]
        for i, jobs in enumerate(each)
    )
    return name, list(hard), list(easy)


def fence(x: int, y: int) -> list[Any]:
    return [{"layer": "wall", "line": [[x, y], [x + 3, y]]}]


def sets_and_names() -> Iterator[Twins]:
    cells = np.full((2048, 2048), ROAD, np.uint8)
    cells[30:33, 60:63] = FOREST
    load = Workload(WORK, "copse", cells)
    walk = {"start": [40, 40], "goal": [61, 31], "edits": fence(50, 35)}
    name = "500 jobs that share an edit and name a layer, over a point"
    yield variants(load, name, [walk | {"goal": "forest"}] * 500, [walk] * 500)
    name = "50 routes to a layer that fills the map, over its field"
    to_road = {"goals": "road"}
    yield variants(load, name, [to_road | {"start": [61, 31]}] * 50, [to_road | {"kind": "field"}])
    shops = [{"id": f"shop {i}", "x": x, "y": y} for i, ((x, y), _) in enumerate(load.routes)]
    routes = [{"start": goal, "goals": "shops"} for _, goal in load.routes[:1000]]
    field = [{"kind": "field", "goals": "shops", "max_cost": 0}]
    name = "1,000 routes to 100,000 goals, over a field that only places them"
    yield variants(load, name, routes, field, places={"shops": shops * 5})
    typed = [[{"start": "shop 1", "goal": goal}] * 5000 for goal in ("shopp 1", "shop 1")]
    name = "5,000 jobs with a mistyped name, over the right one"
    yield variants(load, name, *typed, places={"shops": shops[:1000]})


def own_edits() -> Iterator[Twins]:
    load = workload("city", 2048)
    hops = [{"start": a, "goal": b} for a, b in load.short_routes(40)]
    edited = [job | {"edits": fence(*job["start"][::-1])} for job in hops]
    centred = [LAYERS[0] | {"centering": 10}, *LAYERS[1:]]
    yield variants(load, "40 edits on centred roads, over none", edited, hops, layers=centred)
    long = [{"start": a, "goal": b, "edits": fence(*a[::-1])} for a, b in load.routes[:200]]
    reported = [job | {"report": True} for job in long]
    yield variants(
        load, "200 routes with an edit each: with clearance, over without", reported, long
    )


def ruled(load: Workload, name: str, jobs: list[Any], *each: dict[str, Any]) -> Twins:
    """Each of the two is some settings for the same jobs."""
    hard, easy = (
        [load.map, load.write(f"twin-{i}", jobs, path="none", **settings)]
        for i, settings in enumerate(each)
    )
    return name, list(hard), list(easy)


def wide_reaches() -> Iterator[Twins]:
    load = workload("city", 1024)
    to_road = {"start": load.routes[0][0], "goals": "road"}
    name = "`within` 30 cells of a layer, over the layer itself"
    yield ruled(load, name, [to_road], {"within": 30}, {})
    trips = [{"start": a, "goal": b} for a, b in load.routes[:60]]
    frictions = (
        {"directions": 32, "layers": [LAYERS[0] | {"friction": friction}, *LAYERS[1:]]}
        for friction in (0, 0.01)
    )
    yield ruled(load, "32 directions beside roads of friction 0, over 0.01", trips, *frictions)


def wrapped_sea() -> Twins:
    cells = np.full((1024, 1024), ROAD, np.uint8)
    cells[500, 500] = WALL
    centred = {"layers": [LAYERS[0] | {"centering": True}, *LAYERS[1:]], "blur_mode": "margins"}
    return ruled(
        Workload(WORK, "sea", cells),
        "centring and wide margins on a wrapped sea, over one with edges",
        [{"start": [0, 0], "goal": [9, 9]}],
        *(centred | {"blur_radius": 1000, "wrap": wrap} for wrap in ("xy", "none")),
    )


def lone_spike() -> Iterator[Twins]:
    heights = (np.indices((2048, 2048))[0] // 50).astype(np.uint8)
    Image.fromarray(heights).save(WORK / "ramp.png")
    heights[900, 900] = 255
    Image.fromarray(heights).save(WORK / "spike.png")
    cases: dict[str, dict[str, Any]] = {
        "max_cost": {"start": [5, 5], "goal": [2000, 2000], "max_cost": 20},
        "partial": {"start": [880, 870], "goal": [900, 900], "partial": True},
        "no_path": {"start": [900, 900], "goal": [880, 870]},
    }
    for key, job in cases.items():
        ends = "goal" if key == "no_path" else "start"
        jobs = [job | {ends: [job[ends][0], job[ends][1] + i]} for i in range(200)]
        file = WORK / "spike.json"
        file.write_text(
            json.dumps({"values": "elevation", "elevation": {"scale": 0.1}, "jobs": jobs})
        )
        name = f"`{key}` with one spike in the heights, over none"
        yield name, [WORK / "spike.png", file], [WORK / "ramp.png", file]


def unused_profiles() -> Twins:
    load = workload("city", 2048)
    hard, easy = (
        load.write(f"profiles-{i}", [], profiles={f"p{k}": change for k in range(64)})
        for i, change in enumerate([{"edits": fence(9, 9)}, {"blur_radius": 2}])
    )
    return "64 unused profiles with an edit, over without", [load.map, hard], [load.map, easy]


def drawn_stream() -> Twins:
    load = workload("city", 256)
    many, few = (
        load.write_routes(f"drawn-{n}", load.routes[:10000] * n, path="none") for n in (10, 1)
    )
    drawing: list[Argument] = ["-O", WORK / "drawn.png", load.map]
    return "100,000 routes drawn as PNG, over 10,000", drawing + [many], drawing + [few]


def timed_twins() -> Iterator[Twins]:
    yield from (make() for make in (large_costs, small_fields, hidden_goal, shared_red))
    for several in (sets_and_names, own_edits, wide_reaches, lone_spike):
        yield from several()


def rows() -> Iterator[tuple[str, str]]:
    for name, hard, easy in timed_twins():
        ratio = paired(lambda: seconds("-q", *hard), lambda: seconds("-q", *easy))
        yield f"{name}: time", f"{ratio:.2f}×"
    for make in (unwritten_cells, unused_profiles, drawn_stream, wrapped_sea):
        name, *twins = make()
        peaks = [run_blurpath("-q", *files, repeats=1).peak_bytes for files in twins]
        yield f"{name}: memory", f"{peaks[0] / peaks[1]:.2f}×"

"""Inputs that could be far slower than they look, each beside an easy twin."""
from pathlib import Path
from typing import Any, Iterator

import numpy as np
from PIL import Image

from measures import paired, seconds, workload
from solvers import WORK, Argument, run_blurpath
from workloads import ROAD, WALL, Workload, grey_raster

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


def rows() -> Iterator[tuple[str, str]]:
    for make in (large_costs, small_fields, hidden_goal, shared_red):
        name, hard, easy = make()
        yield f"{name}: time", f"{paired(lambda: seconds(*hard), lambda: seconds(*easy)):.2f}×"
    name, *twins = unwritten_cells()
    peaks = [run_blurpath(*files, repeats=1).peak_bytes for files in twins]
    yield f"{name}: memory", f"{peaks[0] / peaks[1]:.2f}×"

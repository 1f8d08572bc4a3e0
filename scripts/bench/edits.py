"""What a job's own edits cost."""
from pathlib import Path
from typing import Any, Iterator

from measures import paired, seconds, times, typical
from solvers import run_blurpath, time_library
from workloads import LAYERS, Workload

ROAD, WALL = LAYERS[0]["name"], LAYERS[-1]["name"]


def small_edit(load: Workload, index: int) -> list[dict[str, Any]]:
    """A square of 9 pixels a side, halfway along the route. Walls and roads take turns."""
    (x, y), (u, v) = load.routes[index]
    corners = [[(x + u) // 2 + side, (y + v) // 2 + side] for side in (-4, 4)]
    return [{"layer": (WALL, ROAD)[index % 2], "rect": corners}]


def routes(load: Workload, name: str, each: list[Any], **settings: Any) -> tuple[Path, Path]:
    jobs = [{"start": a, "goal": b, "edits": own} for (a, b), own in zip(load.routes, each)]
    return load.map, load.write(name, jobs, **settings)


def gain_over_new_grids(load: Workload) -> float:
    """Both are timed in the library. The other side need not even paint."""
    own = routes(load, "own-edits", [small_edit(load, i) for i in range(1000)])
    return paired(lambda: time_library("rebuild", *own), lambda: time_library("solve", *own), 1)


def price_of_sharing(load: Workload) -> float:
    edit = small_edit(load, 0) + small_edit(load, 1)
    in_jobs = routes(load, "shared-edit", [edit] * 1000)
    in_settings = routes(load, "settings-edit", [None] * 1000, edits=edit)
    return paired(lambda: seconds(*in_jobs), lambda: seconds(*in_settings))


def price_of_zones(load: Workload) -> float:
    painted = [small_edit(load, i) for i in range(1000)]
    zones = [[{"add": 50, "rect": edit["rect"]}] for (edit,) in painted]
    with_zones, with_paint = routes(load, "zones", zones), routes(load, "own-edits", painted)
    return paired(lambda: seconds(*with_zones), lambda: seconds(*with_paint))


def memory_growth(load: Workload) -> float:
    many, few = (
        run_blurpath(
            *routes(load, "edits", [small_edit(load, i % kinds) for i in range(5000)]), repeats=1
        )
        for kinds in (5000, 500)
    )
    return many.peak_bytes / few.peak_bytes


def rows() -> Iterator[tuple[str, str]]:
    loads = typical(1024)
    yield "1,000 routes with an edit each: a new grid for each, over ours", ", ".join(
        times(gain_over_new_grids(load)) for load in loads
    )
    for measure, ratio in (
        ("1,000 routes that share an edit, over the same in the settings", price_of_sharing),
        ("1,000 routes with a zone each, over a painted edit each", price_of_zones),
        ("memory for 5,000 routes with 5,000 different edits, over 500", memory_growth),
    ):
        yield measure, ", ".join(f"{ratio(load):.2f}×" for load in loads)

"""What links, wrapped edges, one-way ground and thin walls cost."""
from itertools import compress
from typing import Any, Iterator

import numpy as np

from measures import paired, seconds, typical
from solvers import RESULTS, Argument, run_blurpath
from workloads import LAYERS, Workload

ROUTES = 5000


def links(load: Workload, count: int) -> dict[str, Any]:
    """Teleporters between any two cells, each worth ten steps."""
    spots = np.argwhere(load.region)[:, ::-1]
    ends = spots[np.random.default_rng(3).integers(0, len(spots), (count, 2))].tolist()
    return {"links": [{"from": a, "to": b, "cost": 100} for a, b in ends]}


def aisles(load: Workload) -> dict[str, Any]:
    """Every 64 cells, a strip of 16 across the map is one-way, each against the last."""
    ground = [layer for layer in LAYERS if "penalty" in layer]
    layers = [
        {"name": layer["name"] + way, "penalty": layer["penalty"], "one_way": way}
        for layer in ground
        for way in "EW"
    ]
    edits = [
        {
            "layer": layer["name"] + "EW"[top // 64 % 2],
            "rect": [[0, top], [len(load.region), top + 15]],
            "over": layer["name"],
        }
        for top in range(24, len(load.region), 64)
        for layer in ground
    ]
    return {"layers": LAYERS + layers, "edits": edits}


def fences(load: Workload) -> dict[str, Any]:
    """Every 64 cells, a thin wall runs across the map, with a gate of 16 cells in every 64."""
    ground = [layer for layer in LAYERS if "penalty" in layer]
    layers = [
        {"name": layer["name"] + "S", "penalty": layer["penalty"], "closed_sides": ["S"]}
        for layer in ground
    ]
    edits = [
        {"layer": layer["name"] + "S", "rect": [[x, y], [x + 47, y]], "over": layer["name"]}
        for y in range(24, len(load.region), 64)
        for x in range(0, len(load.region), 64)
        for layer in ground
    ]
    return {"layers": LAYERS + layers, "edits": edits}


def with_settings(load: Workload, settings: dict[str, Any], count: int) -> list[Argument]:
    return ["-q", load.map, load.write_routes("level", load.routes[:count], **settings)]


def price(load: Workload, settings: dict[str, Any]) -> float:
    """A route that the settings cut off would take no search, so both sides leave it out."""
    run_blurpath("-Dpath=none", *with_settings(load, settings, len(load.routes)), repeats=1)
    has_path = ['"status":"ok"' in line for line in RESULTS.read_text().splitlines()]
    routes = list(compress(load.routes, has_path))[:ROUTES]
    ruled = load.write_routes("level", routes, **settings)
    plain = load.write_routes("level-plain", routes)
    return paired(lambda: seconds("-q", load.map, ruled), lambda: seconds(load.map, plain), 3)


def rows() -> Iterator[tuple[str, str]]:
    loads = typical(1024)
    for name, each in (
        ("20 links", [links(load, 20) for load in loads]),
        ("wrapped edges", [{"wrap": "xy"} for _ in loads]),
        ("one-way aisles", [aisles(load) for load in loads]),
        ("thin walls", [fences(load) for load in loads]),
    ):
        ratios = [f"{price(load, settings):.1f}×" for load, settings in zip(loads, each)]
        yield f"5,000 routes with {name}, over none", ", ".join(ratios)
    many, none = (
        [run_blurpath(*with_settings(load, links(load, n), 100), repeats=1) for load in loads]
        for n in (100000, 0)
    )
    yield "100 routes with 100,000 links, over none", ", ".join(
        f"{a.seconds / b.seconds:.0f}× in {(a.peak_bytes - b.peak_bytes) >> 20} MiB more"
        for a, b in zip(many, none)
    )

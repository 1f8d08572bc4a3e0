"""One large job on two threads."""
from pathlib import Path
from typing import Iterator

import numpy as np

from measures import batch, paired, workload
from rasters import CELL, save_geotiff
from real_units import Row, friction_numbers, heights, write_jobs
from solvers import WORK, Argument, run_blurpath, time_library

SIDE = 5000
EARTH = 17_400, 43_200  # rows and columns, at about 1 km
MIDDLE = (SIDE / 2 + 0.5) * CELL
FIELD: list[dict[str, object]] = [{"kind": "field", "start": [MIDDLE, MIDDLE], "snap": 999}]


def describe(arguments: list[Argument], cells: int, other: Path | None) -> str:
    run = run_blurpath(*arguments, threads=2)
    text = f"{run.seconds:.2f} s, {run.peak_bytes / cells:.1f} bytes a cell"
    if not other:
        return text
    program = other
    gain = paired(
        lambda: run_blurpath(*arguments, threads=2, repeats=1, program=program).seconds,
        lambda: run_blurpath(*arguments, threads=2, repeats=1).seconds,
    )
    peak = run_blurpath(*arguments, threads=2, repeats=1, program=other).peak_bytes
    return f"{text}; the other build takes {gain:.2f}× as long, in {peak / cells:.1f}"


def rows(other: Path | None) -> Iterator[Row]:
    relief, field = heights(SIDE), write_jobs(
        "surface.json", FIELD, values="elevation", directions=8
    )
    yield "a surface over 5000² heights, 8 directions", describe(
        ["-ftiff", relief, field], SIDE**2, other
    )
    hop: dict[str, object] = {"start": [MIDDLE] * 2, "goal": [MIDDLE + 1060] * 2}
    route = write_jobs("hop.json", [hop], values="elevation", directions=8)
    yield "a 1.5 km route there", describe([relief, route], SIDE**2, other)
    drawn: list[Argument] = ["-H", WORK / "heatmap.png", *batch(workload("country", 4096), 1)]
    yield "a route and a heatmap on a 4096² RGB PNG", describe(drawn, 4096**2, other)
    for directions in (8, 32):
        jobs = write_jobs("flood.json", FIELD, values="elevation", directions=directions)
        gain = paired(
            lambda: time_library("flood", relief, jobs, "1"),
            lambda: time_library("flood", relief, jobs, "2"),
            1,
        )
        yield f"that surface's search, {directions} directions: `-j1` over `-j2`", f"{gain:.2f}×"


def earth_rows() -> Iterator[Row]:
    """The large raster repeats the small one, and has no sea."""
    small = friction_numbers(SIDE)
    jobs = write_jobs("surface.json", FIELD, values="friction", directions=8)
    yardstick = run_blurpath("-ftiff", save_geotiff("land.tif", small), jobs, threads=2).seconds
    raster = save_geotiff("earth.tif", np.pad(small, [(0, side - SIDE) for side in EARTH], "wrap"))
    run = run_blurpath("-ftiff", raster, jobs, threads=2, repeats=1)
    ratio = run.seconds / yardstick * SIDE**2 / (EARTH[0] * EARTH[1])
    text = f"{run.seconds:.0f} s, {run.peak_bytes / 2**30:.1f} GiB"
    yield "a surface over 43,200 × 17,400 frictions", text
    yield "its time for a cell, over that at 5000²", f"{ratio:.2f}×"

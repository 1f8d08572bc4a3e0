"""The cost of instruction sets, rules, sizes and features. A row is a measure and its result."""
from pathlib import Path
from statistics import geometric_mean
from typing import Iterator

import solvers
from measures import MIB, batch, has_cpu, paired, penalties, sample, seconds, times
from measures import typical, workload
from solvers import CPU, WORK, run_blurpath, time_library
from workloads import LAYERS, grey_raster

Row = tuple[str, str]


def speedup(count: int, *options: str, cpu: str = CPU) -> float:
    return geometric_mean(
        sample(load, "baseline").seconds_for(count)
        / run_blurpath(*options, *batch(load, count), cpu=cpu).seconds
        for load in typical(1024)
    )


def growth(small: tuple[Path, Path], large: tuple[Path, Path]) -> str:
    time = paired(lambda: seconds(*large), lambda: seconds(*small))
    peaks = [run_blurpath(*files, repeats=1).peak_bytes for files in (small, large)]
    return f"{time:.1f}×, {peaks[1] / peaks[0]:.1f}×"


def speed_rows() -> Iterator[Row]:
    for cpu in filter(has_cpu, ("avx2", "avx512", "portable")):
        yield f"5,000 jobs, {cpu}", times(speedup(5000, cpu=cpu))
    maze = workload("maze", 1024)
    run = run_blurpath(*batch(maze, 100), cpu="portable")
    yield "100 jobs in the maze, portable", times(
        sample(maze, "baseline").seconds_for(100) / run.seconds
    )
    for rule in (
        "cost_model=distance",
        "diagonals=one_open",
        "diagonals=always",
        "diagonals=never",
    ):
        yield f"5,000 jobs, `{rule}`", times(speedup(5000, "-D", rule))
    load = workload("country", 1024)
    long = batch(load, 20000)
    ratio = paired(lambda: seconds(*long), lambda: seconds(*long, threads=2))
    yield "`-j2` over `-j1`, 20,000 jobs", f"{ratio:.2f}×"
    shared = load.write_routes("shared", [[a, load.routes[0][1]] for a, _ in load.routes[:5000]])
    ratio = run_blurpath(*batch(load, 5000)).seconds / run_blurpath(load.map, shared).seconds
    yield "5,000 jobs with one goal, over 5,000 goals", times(ratio)


def size_rows() -> Iterator[Row]:
    small, middle, large = (workload("country", size) for size in (512, 1024, 4096))
    for threads in (1, 2):
        peak = max(
            run_blurpath(*batch(load, 200), threads=threads, repeats=1).peak_bytes
            for load in typical(4096)
        )
        yield (f"peak bytes a cell, 200 jobs at 4096², `-j{threads}`", f"{peak / 4096**2:.1f}")
    short = [
        time_library("solve", load.map, load.write_routes("short", load.short_routes(100000)))
        for load in (small, large)
    ]
    yield (
        f"a 20-step route at 4096² ({10 * short[1]:.1f} µs), over 512²",
        f"{short[1] / short[0]:.2f}×",
    )
    ratio = max(
        run_blurpath("-H", WORK / "heat.png", *batch(load, 1), repeats=5).seconds
        / time_library("decode", load.map)
        for load in typical(4096)
    )
    yield "one job and a heatmap at 4096², over libpng's decoding", f"{ratio:.2f}×"
    yield "200 jobs, 4096² over 1024²: time, memory", growth(batch(middle, 200), batch(large, 200))
    files = [middle.write_routes(f"short-{n}", middle.short_routes(n)) for n in (10**5, 10**6)]
    grown = growth((middle.map, files[0]), (middle.map, files[1]))
    yield "a million short jobs over 100,000: time, memory", grown
    extra = run_blurpath(middle.map, files[1], repeats=1).peak_bytes - files[1].stat().st_size
    yield "a million jobs in one file: MiB beyond its size", f"{extra / MIB:.0f}"


def feature_rows() -> Iterator[Row]:
    load = workload("country", 1024)
    starts, goals = zip(*load.routes[:100])
    fields = load.write("fields", [{"kind": "field", "goals": [goal]} for goal in goals])
    matrix = load.write("matrix", [{"kind": "matrix", "from": starts, "to": goals}])
    field = time_library("solve", load.map, fields) / 100
    ratio = time_library("solve", load.map, matrix) / (100 * field)
    yield "a 100 × 100 matrix over 100 whole fields", f"{ratio:.2f}×"
    mcp = solvers.time_mcp_field(penalties(load), goals[:5])
    yield f"MCP over a whole field with moves ({1000 * field:.1f} ms)", times(mcp / field)
    written = run_blurpath(load.map, fields, repeats=1).seconds / 100
    yield "the same, written as JSON by the whole process", times(mcp / written)
    plain = run_blurpath(*batch(load, 0), repeats=9).seconds
    everywhere = [layer | {"centering": 10} for layer in LAYERS]
    for name, file in (
        ("`centering` on every layer", load.write("c", [], layers=everywhere)),
        ("`agent_radius`", load.write("a", [], agent_radius=3)),
    ):
        added = (run_blurpath(load.map, file, repeats=9).seconds - plain) / 1024**2
        yield f"{name}: µs a cell", f"{1e6 * added:.3f}"
    yield from margin_rows()
    files = batch(workload("open", 1024), 1000)
    ratio = run_blurpath("-Dties=fewest_turns", *files).seconds / run_blurpath(*files).seconds
    yield "`fewest_turns` over the default, 1,000 routes on open ground", times(ratio)


def margin_rows() -> Iterator[Row]:
    image = grey_raster(WORK)
    bands = {
        count: [{"gray": [0, (i + 1) * 255 // count - 1], "penalty": 3 * i} for i in range(count)]
        for count in (8, 255)
    }
    for name, layers, radius in (
        ("8 layers", bands[8], 3),
        ("255 layers", bands[255], 3),
        ("a ramp", [{"gray": [0, 255], "penalty": [0, 500]}], 3),
        ("8 layers and a radius of 1,000", bands[8], 1000),
    ):
        file = workload("open", 1024).write("margins", [], layers=layers, blur_radius=radius)
        mean, margins = (
            run_blurpath(f"-Dblur_mode={mode}", image, file, repeats=9).seconds
            for mode in ("mean", "margins")
        )
        yield f"margins with {name}: µs a cell", f"{1e6 * (margins - mean) / 1024**2:.3f}"

"""The benchmark. docs/performance.md describes its method.

usage: main.py [routes] [targets]      by default both
"""
import functools
import re
import subprocess
import sys
from pathlib import Path
from statistics import geometric_mean, median
from typing import Callable, Iterator

import numpy as np
from PIL import Image

import solvers
from solvers import WORK, Sample, run_blurpath, time_library
from workloads import HARD, LAYERS, TYPICAL, Workload, blobs

BATCHES = (1, 100, 5000)
BASELINE_SECONDS, PEER_SECONDS = 5, 1.5
MCP_RULES = ("-D", "diagonals=always", "-D", "diagonal_cost=10")
PAIRS = 9
MIB = 1 << 20
Row = tuple[str, str, str]


@functools.cache
def workload(kind: str, size: int) -> Workload:
    return Workload(WORK, kind, size)


def batch(load: Workload, count: int) -> tuple[Path, Path]:
    return load.map, load.write_routes(str(count), load.routes[:count])


@functools.cache
def penalties(load: Workload) -> Path:
    path = Path(f"{load.stem}-penalties.png")
    run_blurpath("-P", path, *batch(load, 0), repeats=1)
    return path


@functools.cache
def baseline(load: Workload) -> Sample:
    return solvers.sample_compiled("baseline", penalties(load), load.routes, BASELINE_SECONDS)


def check_costs(load: Workload, name: str, sample: Sample, *rules: str) -> int:
    """Counts the routes on which the sample is dearer than blurpath; none may be cheaper."""
    run_blurpath(*rules, *batch(load, len(sample.costs)), repeats=1)
    gaps = [theirs - ours for theirs, ours in zip(sample.costs, solvers.last_costs(), strict=True)]
    if min(gaps) < 0 or (max(gaps) > 0 and name != "libtcod"):
        sys.exit(f"{name} and blurpath disagree on a cost in {load.map}")
    return sum(gap > 0 for gap in gaps)


def sample_peers(load: Workload) -> dict[str, Sample]:
    arguments = penalties(load), load.routes, PEER_SECONDS
    return {
        "baseline": baseline(load),
        "Boost": solvers.sample_compiled("boost", *arguments),
        "libtcod": solvers.sample_compiled("tcod", *arguments),
        "MCP": solvers.sample_mcp(*arguments),
    }


def times(ratio: float) -> str:
    return f"{ratio:.0f}×" if ratio >= 10 else f"{ratio:.2g}×"


def print_row(*cells: object) -> None:
    print("|", " | ".join(map(str, cells)), "|", flush=True)


def print_heading(*names: str) -> None:
    print()
    print_row(*names)
    print_row(*["---"] * len(names))


def print_routes() -> None:
    print_heading("map", "jobs", "blurpath, ms", "peak MiB", "baseline", "Boost", "libtcod", "MCP")
    maps = [(kind, size) for size in (512, 1024, 4096) for kind in TYPICAL]
    checked = dearer = by_tcod = 0
    for kind, size in maps + [(kind, 1024) for kind in HARD]:
        load = workload(kind, size)
        peers = sample_peers(load)
        for name, sample in peers.items():
            dearer += check_costs(load, name, sample, *(MCP_RULES if name == "MCP" else ()))
            checked += len(sample.costs)
        by_tcod += len(peers["libtcod"].costs)
        for count in BATCHES:
            slow = count == BATCHES[-1] and (size == 4096 or kind == "maze")
            run = run_blurpath(*batch(load, count), repeats=1 if slow else solvers.REPEATS)
            print_row(
                f"{kind} {size}²",
                count,
                f"{1000 * run.seconds:.0f}",
                run.peak_bytes // MIB,
                *(times(peer.seconds_for(count) / run.seconds) for peer in peers.values()),
            )
    print(
        f"\nCosts checked: {checked}. All agree, but libtcod's path was dearer on {dearer} of its"
        f" {by_tcod}.\nMCP cannot express the default rules, so its costs are checked under"
        f" `{' '.join(MCP_RULES)}`."
    )


def speedup(count: int, *options: str, cpu: str = "") -> float:
    loads = [workload(kind, 1024) for kind in TYPICAL]
    return geometric_mean(
        baseline(load).seconds_for(count)
        / run_blurpath(*options, *batch(load, count), cpu=cpu).seconds
        for load in loads
    )


def seconds(*files: Path, threads: int = 1) -> float:
    return run_blurpath(*files, threads=threads, repeats=1).seconds


def paired(above: Callable[[], float], below: Callable[[], float]) -> float:
    """A ratio of two times, taken in turns so that a busy spell slows both."""
    return median(above() / below() for _ in range(PAIRS))


def growth(small: tuple[Path, Path], large: tuple[Path, Path]) -> str:
    time = paired(lambda: seconds(*large), lambda: seconds(*small))
    peaks = [run_blurpath(*files, repeats=1).peak_bytes for files in (small, large)]
    return f"{time:.1f}×, {peaks[1] / peaks[0]:.1f}×"


def has_cpu(cpu: str) -> bool:
    load = workload("city", 512)
    said = subprocess.run(
        [solvers.BUILD / "blurpath", "-v", *batch(load, 0)],
        text=True,
        capture_output=True,
        env={"BLURPATH_CPU": cpu},
    ).stderr
    return f"set {cpu}" in said


def speed_targets() -> Iterator[Row]:
    yield "1,000 jobs at 1024², over the baseline", times(speedup(1000)), "≥ 10×"
    for cpu, floor in (("avx512", 30), ("avx2", 18), ("portable", 6)):
        if has_cpu(cpu):
            yield f"5,000 jobs, {cpu}", times(speedup(5000, cpu=cpu)), f"≥ {floor}×"
    for rule in (
        "cost_model=distance",
        "diagonals=one_open",
        "diagonals=always",
        "diagonals=never",
    ):
        yield f"5,000 jobs, `{rule}`", times(speedup(5000, "-D", rule)), ""
    load = workload("country", 1024)
    long = batch(load, 20000)
    ratio = paired(lambda: seconds(*long), lambda: seconds(*long, threads=2))
    yield "`-j2` over `-j1`, 20,000 jobs", f"{ratio:.2f}×", "≥ 1.7×"
    shared = load.write_routes("shared", [[a, load.routes[0][1]] for a, _ in load.routes[:5000]])
    ratio = run_blurpath(*batch(load, 5000)).seconds / run_blurpath(load.map, shared).seconds
    yield "5,000 jobs with one goal, over 5,000 goals", times(ratio), ""


def size_targets() -> Iterator[Row]:
    small, middle, large = (workload("country", size) for size in (512, 1024, 4096))
    for threads in (1, 2):
        peak = max(
            run_blurpath(*batch(workload(kind, 4096), 200), threads=threads, repeats=1).peak_bytes
            for kind in TYPICAL
        )
        yield (
            f"peak bytes a cell, 200 jobs at 4096², `-j{threads}`",
            f"{peak / 4096**2:.1f}",
            "≤ 20 + 10",
        )
    short = [
        time_library("solve", load.map, load.write_routes("short", load.short_routes(100000)))
        for load in (small, large)
    ]
    yield (
        f"a 20-step route at 4096² ({10 * short[1]:.1f} µs), over 512²",
        f"{short[1] / short[0]:.2f}×",
        "≤ 2×",
    )
    ratio = max(
        run_blurpath("-H", WORK / "heat.png", *batch(load, 1), repeats=5).seconds
        / time_library("decode", load.map)
        for load in (workload(kind, 4096) for kind in TYPICAL)
    )
    yield "one job and a heatmap at 4096², over libpng's decoding", f"{ratio:.2f}×", "≤ 3×"
    yield "200 jobs, 4096² over 1024²: time, memory", growth(
        batch(middle, 200), batch(large, 200)
    ), "≤ 16×"
    files = [middle.write_routes(f"short-{n}", middle.short_routes(n)) for n in (10**5, 10**6)]
    grown = growth((middle.map, files[0]), (middle.map, files[1]))
    yield "a million short jobs over 100,000: time, memory", grown, "≤ 10×"
    extra = run_blurpath(middle.map, files[1], repeats=1).peak_bytes - files[1].stat().st_size
    yield "a million jobs in one file: MiB beyond its size", f"{extra / MIB:.0f}", "< 150"


def feature_targets() -> Iterator[Row]:
    load = workload("country", 1024)
    starts, goals = zip(*load.routes[:100])
    fields = load.write("fields", [{"kind": "field", "goals": [goal]} for goal in goals])
    matrix = load.write("matrix", [{"kind": "matrix", "from": starts, "to": goals}])
    field = time_library("solve", load.map, fields) / 100
    ratio = time_library("solve", load.map, matrix) / (100 * field)
    yield "a 100 × 100 matrix over 100 whole fields", f"{ratio:.2f}×", "≤ 1.3×"
    mcp = solvers.time_mcp_field(penalties(load), goals[:5])
    yield f"MCP over a whole field with moves ({1000 * field:.1f} ms)", times(mcp / field), "≥ 20×"
    written = run_blurpath(load.map, fields, repeats=1).seconds / 100
    yield "the same, written as JSON by the whole process", times(mcp / written), ""
    plain = run_blurpath(*batch(load, 0), repeats=9).seconds
    everywhere = [layer | {"centering": 10} for layer in LAYERS]
    for name, file in (
        ("`centering` on every layer", load.write("c", [], layers=everywhere)),
        ("`agent_radius`", load.write("a", [], agent_radius=3)),
    ):
        added = (run_blurpath(load.map, file, repeats=9).seconds - plain) / 1024**2
        yield f"{name}: µs a cell", f"{1e6 * added:.3f}", "≤ 0.1"
    yield from margin_targets()
    files = batch(workload("open", 1024), 1000)
    ratio = run_blurpath("-Dties=fewest_turns", *files).seconds / run_blurpath(*files).seconds
    yield "`fewest_turns` over the default, 1,000 routes on open ground", times(ratio), "≤ 10×"


def margin_targets() -> Iterator[Row]:
    image = WORK / "greys.png"
    Image.fromarray(np.uint8(254.9 * blobs(np.random.default_rng(1), 1024, 48))).save(image)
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
        yield f"margins with {name}: µs a cell", f"{1e6 * (margins - mean) / 1024**2:.3f}", "≤ 0.15"


def print_targets() -> None:
    print_heading("measure", "result", "target")
    for rows in (speed_targets, size_targets, feature_targets):
        for row in rows():
            print_row(*row)


def main() -> None:
    parts = {"routes": print_routes, "targets": print_targets}
    if set(sys.argv[1:]) - set(parts):
        sys.exit(__doc__)
    WORK.mkdir(exist_ok=True)
    solvers.compile_solvers()
    model = re.search(r"model name\s*: (.*)", Path("/proc/cpuinfo").read_text())
    print("Processor:", model[1] if model else "unknown")
    for name in sys.argv[1:] or parts:
        parts[name]()
    solvers.RESULTS.unlink()


if __name__ == "__main__":
    main()

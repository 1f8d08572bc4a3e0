"""Batches of routes, against other solvers and against another build of blurpath."""
from pathlib import Path
from statistics import geometric_mean
from typing import Sequence

import chart
from measures import FEWEST_ROUTES, MIB, batch, has_cpu, paired, print_heading, print_row
from measures import sample, times, typical, workload
from solvers import CPU, REPEATS, WORK, run_blurpath
from workloads import HARD, Workload

BATCH = 5000
PEERS = {"boost": "Boost", "tcod": "libtcod", "mcp": "MCP"}


def generated_maps() -> list[Workload]:
    return typical(512) + typical(1024) + typical(4096) + [workload(kind, 1024) for kind in HARD]


def is_slow(load: Workload) -> bool:
    return load.region.size > 1 << 22 or load.name.startswith("maze")


def ratio_text(load: Workload, name: str, count: int, seconds: float) -> str:
    found = sample(load, name)
    return times(found.seconds_for(count) / seconds) if len(found.costs) >= FEWEST_ROUTES else "–"


def print_baseline(loads: Sequence[Workload]) -> None:
    print_heading("map", "5,000 jobs, ms", "peak MiB", "5,000 jobs", "100 jobs", "1 job", "routes")
    bars = {}
    for load in loads:
        runs = {
            count: run_blurpath(
                *batch(load, count), repeats=1 if is_slow(load) and count == BATCH else REPEATS
            )
            for count in (BATCH, 100, 1)
        }
        found = sample(load, "baseline")
        print_row(
            load.name,
            f"{1000 * runs[BATCH].seconds:,.0f}",
            runs[BATCH].peak_bytes // MIB,
            *(ratio_text(load, "baseline", count, run.seconds) for count, run in runs.items()),
            f"{len(found.costs):,}",
        )
        if len(found.costs) >= FEWEST_ROUTES:
            bars[load.name] = found.seconds_for(BATCH) / runs[BATCH].seconds
    (WORK / "speed.svg").write_text(chart.draw_bars(bars))


def print_peers(loads: Sequence[Workload]) -> None:
    print_heading("map", *(f"{name} (routes)" for name in PEERS.values()))
    for load in loads:
        seconds = run_blurpath(*batch(load, BATCH)).seconds
        print_row(
            load.name,
            *(
                f"{ratio_text(load, name, BATCH, seconds)} ({len(sample(load, name).costs):,})"
                for name in PEERS
            ),
        )


def gain(other: Path, load: Workload, count: int, cpu: str = CPU) -> float:
    files = batch(load, count)
    return paired(
        lambda: run_blurpath(*files, cpu=cpu, repeats=1, program=other).seconds,
        lambda: run_blurpath(*files, cpu=cpu, repeats=1).seconds,
        1 if is_slow(load) and count == BATCH else 3 if cpu == "portable" else 5,
    )


def print_gains(other: Path, loads: Sequence[Workload]) -> None:
    """How many times faster this build is than the other."""
    print_heading("over the other build", "5,000 jobs", "100 jobs", "1 job")
    for load in loads:
        print_row(load.name, *(f"{gain(other, load, count):.2f}×" for count in (BATCH, 100, 1)))
    for cpu in filter(has_cpu, ("avx2", "avx512", "portable")):
        mean = geometric_mean(gain(other, load, BATCH, cpu) for load in typical(1024))
        print_row(f"country, city and caves 1024², {cpu}", f"{mean:.2f}×", "", "")

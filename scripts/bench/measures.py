"""What the benchmark's tables share: workloads, samples of other solvers, and ratios."""
import functools
import subprocess
import sys
from pathlib import Path
from statistics import median
from typing import Callable

import solvers
from solvers import WORK, Sample, run_blurpath
from workloads import TYPICAL, Workload, generated

FEWEST_ROUTES = 50  # that a ratio may rest on
SAMPLE_SECONDS, LONGEST_SAMPLE = 2, 20
MCP_RULES = ("-D", "diagonals=always", "-D", "diagonal_cost=10")
MIB = 1 << 20


@functools.cache
def workload(kind: str, size: int) -> Workload:
    return generated(WORK, kind, size)


def typical(size: int) -> list[Workload]:
    return [workload(kind, size) for kind in TYPICAL]


@functools.cache
def batch(load: Workload, count: int) -> tuple[Path, Path]:
    return load.map, load.write_routes(str(count), load.routes[:count])


@functools.cache
def penalties(load: Workload) -> Path:
    path = Path(f"{load.stem}-penalties.png")
    run_blurpath("-P", path, *batch(load, 0), repeats=1)
    return path


def check_costs(load: Workload, name: str, sample: Sample) -> None:
    """libtcod's A* is not exact, so it alone may be dearer."""
    run_blurpath(*(MCP_RULES if name == "mcp" else ()), *batch(load, len(sample.costs)), repeats=1)
    gaps = [theirs - ours for theirs, ours in zip(sample.costs, solvers.last_costs(), strict=True)]
    if min(gaps) < 0 or (max(gaps) > 0 and name != "tcod"):
        sys.exit(f"{name} and blurpath disagree on a cost in {load.map}")


@functools.cache
def sample(load: Workload, name: str) -> Sample:
    """Another solver on as many routes as it manages, and on FEWEST_ROUTES unless it is slow."""
    found = solvers.sample(name, penalties(load), load.routes[:5000], SAMPLE_SECONDS)
    if len(found.costs) < FEWEST_ROUTES and found.seconds_for(FEWEST_ROUTES) < LONGEST_SAMPLE:
        rest = load.routes[len(found.costs) : FEWEST_ROUTES]
        more = solvers.sample(name, penalties(load), rest, 2 * LONGEST_SAMPLE)
        found = Sample(found.costs + more.costs, found.times + more.times)
    check_costs(load, name, found)
    return found


def seconds(*arguments: solvers.Argument, threads: int = 1) -> float:
    return run_blurpath(*arguments, threads=threads, repeats=1).seconds


def paired(above: Callable[[], float], below: Callable[[], float], pairs: int = 5) -> float:
    """A ratio of two times, taken in turns so that a busy spell slows both."""
    return median(above() / below() for _ in range(pairs))


@functools.cache
def has_cpu(cpu: str) -> bool:
    load = workload("city", 512)
    said = subprocess.run(
        [solvers.BUILD / "blurpath", "-v", *batch(load, 0)],
        text=True,
        capture_output=True,
        env={"BLURPATH_CPU": cpu},
    ).stderr
    return f"set {cpu}" in said


def times(ratio: float) -> str:
    return f"{ratio:.0f}×" if ratio >= 10 else f"{ratio:.2g}×"


def print_row(*cells: object) -> None:
    print("|", " | ".join(map(str, cells)), "|", flush=True)


def print_heading(*names: str) -> None:
    print()
    print_row(*names)
    print_row(*["---"] * len(names))

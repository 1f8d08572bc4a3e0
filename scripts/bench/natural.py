"""The settings that make paths look natural, against a tuned A* and against another build."""
import sys
from pathlib import Path
from statistics import geometric_mean
from typing import Iterator, Sequence

import numpy as np

import solvers
from large import FIELD, SIDE, describe
from measures import FEWEST_ROUTES, batch, has_cpu, paired, penalties, seconds, times, typical
from real_units import Row, heights, write_jobs
from solvers import CPU, run_blurpath
from workloads import Workload

ROUTES, PAIRS = 1000, 3
PEER_UNIT = 128


def over_the_peer(load: Workload, directions: int) -> float:
    found = solvers.sample(
        f"baseline{directions}", penalties(load), load.routes[:FEWEST_ROUTES], 60
    )
    ours = seconds(f"-Ddirections={directions}", *batch(load, ROUTES))
    costs = solvers.last_costs()[:FEWEST_ROUTES]
    if not np.allclose(np.array(found.costs) / PEER_UNIT, costs, rtol=1e-3):
        sys.exit(f"the tuned A* and blurpath disagree with {directions} directions on {load.map}")
    return found.seconds_for(ROUTES) / ours


def spread(ratios: Sequence[float]) -> str:
    return f"{geometric_mean(ratios):.2f}× ({min(ratios):.2f} to {max(ratios):.2f})"


def gain(other: Path, load: Workload, settings: Sequence[str], cpu: str, count: int) -> float:
    """The other build may lack curves, and so smooths."""
    ours = [f"-D{setting}" for setting in settings]
    theirs = [setting.replace("curve", "smooth") for setting in ours]
    files = batch(load, count)
    return paired(
        lambda: run_blurpath(*theirs, *files, cpu=cpu, repeats=1, program=other).seconds,
        lambda: run_blurpath(*ours, *files, cpu=cpu, repeats=1).seconds,
        PAIRS,
    )


def gain_rows(other: Path, loads: Sequence[Workload]) -> Iterator[Row]:
    def row(
        settings: list[str], cpu: str = CPU, count: int = ROUTES, on: Sequence[Workload] = loads
    ) -> Row:
        work = ", ".join([f"{count:,} routes", *settings, cpu, f"{len(on)} maps"])
        ratios = [gain(other, load, settings, cpu, count) for load in on]
        return f"{work}: the other build over this", spread(ratios)

    for cpu in filter(has_cpu, ("avx2", "avx512")):
        yield row(["directions=16"], cpu)
        yield row(["directions=32"], cpu)
    yield row(["cost_model=friction", "directions=8"])
    yield row(["path=smooth"])
    yield row(["path=curve"])
    cities = [load for load in loads if load.name.startswith(("city", "Berlin"))]
    yield row(["ties=fewest_turns"], on=cities)
    yield row([], count=5000)
    yield row([], "portable", 5000)
    field = write_jobs("surface.json", FIELD, values="elevation", directions=32)
    yield "a surface over 5000² heights, 32 directions, two threads", describe(
        ["-ftiff", heights(SIDE), field], SIDE**2, other
    )


def thread_gain(load: Workload) -> float:
    files = batch(load, 20000)
    return paired(lambda: seconds(*files), lambda: seconds(*files, threads=2), PAIRS)


def rows(other: Path | None, real: Sequence[Workload]) -> Iterator[Row]:
    loads = [*typical(1024), *real]
    for directions in (16, 32):
        ratios = [over_the_peer(load, directions) for load in loads]
        each = ", ".join(f"{load.name} {times(ratio)}" for load, ratio in zip(loads, ratios))
        work = f"1,000 routes, {directions} directions: the tuned A* over ours"
        yield work, f"{times(geometric_mean(ratios))}; {each}"
    if other:
        yield from gain_rows(other, loads)
    yield "20,000 routes: `-j1` over `-j2`", spread([thread_gain(load) for load in loads])

"""What each option costs, over the same routes without it."""
from typing import Iterator

from measures import batch, paired, seconds, typical, workload
from solvers import RESULTS, WORK, run_blurpath
from workloads import Workload

ROUTES = 3000
CURVE = "-Dpath=curve"
GOLDEN = WORK / "options-golden.json"
OPTIONS = {
    "`smooth`": ["-Dpath=smooth"],
    "`curve`": [CURVE],
    "a curve with a report": [CURVE, "-Dreport=true"],
    "a curve with an `agent_radius`": [CURVE, "-Dagent_radius=0.7", "-Dsnap=5"],
    "a curve with a `turn_radius`": [CURVE, "-Dturn_radius=6"],
    "`within` 10 cells": ["-Dwithin=10"],
    "the same in `sight`": ["-Dwithin=10", "-Dsight=true"],
    "`fewest_turns`": ["-Dties=fewest_turns"],
    "16 directions": ["-Ddirections=16"],
    "32 directions": ["-Ddirections=32"],
    "the cost model `friction`": ["-Dcost_model=friction"],
    "a report": ["-Dreport=true"],
    "a page": [f"-O{WORK}/options.html"],
    "a golden file that holds": [f"-c{GOLDEN}"],
    "one that differs": [f"-c{GOLDEN}", "-Dobstacle_penalty=14"],
}


def price(load: Workload, options: list[str]) -> float:
    files = batch(load, ROUTES)
    return paired(lambda: seconds("-q", *options, *files), lambda: seconds(*files), 3)


def rows() -> Iterator[tuple[str, str]]:
    prices: dict[str, list[float]] = {name: [] for name in OPTIONS}
    for load in typical(1024):
        run_blurpath(*batch(load, ROUTES), repeats=1)
        GOLDEN.write_bytes(RESULTS.read_bytes())
        for name, options in OPTIONS.items():
            prices[name].append(price(load, options))
    for name, ratios in prices.items():
        yield f"3,000 routes with {name}, over none", ", ".join(f"{r:.1f}×" for r in ratios)
    maze = batch(workload("maze", 1024), 500)
    share = paired(lambda: seconds("-Dpath=none", *maze), lambda: seconds(*maze), 3)
    yield "500 routes in the maze without their paths, over with", f"{share:.2f}×"

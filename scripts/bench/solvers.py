"""Running and timing blurpath, the baseline and the peers."""
import json
import os
import subprocess
import time
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Sequence

import numpy as np
from PIL import Image
from skimage.graph import MCP

HERE = Path(__file__).resolve().parent
BUILD = HERE.parents[1] / "build"
WORK = BUILD / "bench"
RESULTS = WORK / "results.jsonl"
REPEATS = 3
CPU = "avx2"  # what most users have; a processor without it takes the portable kernel
Argument = str | Path


@dataclass
class Run:
    seconds: float
    peak_bytes: int


def run_blurpath(
    *arguments: Argument,
    threads: int = 1,
    cpu: str = CPU,
    repeats: int = REPEATS,
    program: Path = BUILD / "blurpath",
) -> Run:
    """The median wall time of whole processes that write their results to a file."""
    peak, times = WORK / "peak", []
    command: list[Argument] = [
        "/usr/bin/time",
        "-qf",
        "%M",
        "-o",
        peak,
        program,
        f"-j{threads}",
        "-o",
        RESULTS,
        *arguments,
    ]
    for _ in range(repeats):
        RESULTS.unlink(missing_ok=True)
        began = time.perf_counter()
        done = subprocess.run(
            command,
            stdin=subprocess.DEVNULL,
            stdout=subprocess.DEVNULL,
            env=os.environ | {"BLURPATH_CPU": cpu},
        )
        if done.returncode > ("-q" in arguments):  # a quiet run may be meant to have wrong jobs
            done.check_returncode()
        times.append(time.perf_counter() - began)
    return Run(float(np.median(times)), 1024 * int(peak.read_text()))


def last_costs() -> list[int]:
    with RESULTS.open() as lines:
        return [json.loads(line.split(',"length"')[0] + "}")["cost"] for line in lines]


def time_library(*arguments: Argument) -> float:
    command = [BUILD / "bench-library", *arguments]
    return float(np.median([float(subprocess.check_output(command)) for _ in range(REPEATS)]))


def compile_solvers() -> None:
    for name, compiler, source, *more in (
        ["baseline", "cc", "baseline.c"],
        ["baseline16", "cc", "long_baseline.c", "-DDIRECTIONS=16", "-fno-math-errno", "-lm"],
        ["baseline32", "cc", "long_baseline.c", "-DDIRECTIONS=32", "-fno-math-errno", "-lm"],
        ["tcod", "cc", "tcod.c", "-ltcod"],
        ["boost", "c++", "boost.cpp"],
    ):
        flags = ["-O3", "-march=native", "-DNDEBUG", "-lpng", *more]
        subprocess.run([compiler, str(HERE / source), *flags, "-o", str(WORK / name)], check=True)


@dataclass
class Sample:
    """A solver's searches of the first routes of a batch."""

    costs: list[int]
    times: list[float]

    def seconds_for(self, count: int) -> float:
        return float(np.mean(self.times)) * count


def sample_compiled(name: str, penalties: Path, routes: Sequence[Any], seconds: float) -> Sample:
    output = subprocess.check_output(
        [WORK / name, penalties, str(seconds)], input=np.array(routes, np.int32).tobytes()
    )
    rows = [line.split() for line in output.splitlines()]
    return Sample([int(row[0]) for row in rows], [float(row[1]) for row in rows])


def make_mcp(penalties: Path) -> Any:
    """MCP charges a cell the same from any side, and cuts corners."""
    values = np.asarray(Image.open(penalties))
    return MCP(np.where(values == 65535, -1.0, values + 10.0))


def sample_mcp(penalties: Path, routes: Sequence[Any], seconds: float) -> Sample:
    solver, sample = make_mcp(penalties), Sample([], [])
    for start, goal in routes:
        ends = tuple(start[::-1]), tuple(goal[::-1])
        began = time.process_time()
        costs, _ = solver.find_costs([ends[0]], [ends[1]])
        sample.times.append(time.process_time() - began)
        sample.costs.append(int(costs[ends[1]] - costs[ends[0]]))
        if sum(sample.times) > seconds:
            break
    return sample


def sample(name: str, penalties: Path, routes: Sequence[Any], seconds: float) -> Sample:
    if name == "mcp":
        return sample_mcp(penalties, routes, seconds)
    return sample_compiled(name, penalties, routes, seconds)


def time_mcp_field(penalties: Path, goals: Sequence[Any]) -> float:
    solver, began = make_mcp(penalties), time.process_time()
    for goal in goals:
        solver.find_costs([tuple(goal[::-1])])
    return (time.process_time() - began) / len(goals)

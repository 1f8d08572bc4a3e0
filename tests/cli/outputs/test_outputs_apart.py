"""Asking for one output changes no other."""

import numpy as np
import pytest

from levels import Level
from support import run, write

REPORTS = ["layers", "clearance", "ids", "legs", "breakdown", "along"]


def mixed_jobs(level):
    rng = level.rng

    def point():
        return (np.array(level.anywhere()) + rng.choice([0, 0.5])).tolist()

    for _ in range(40):
        start = point()
        yield {
            "start": start,
            "goal": start if rng.random() < 0.1 else point(),
            "via": [point() for _ in range(rng.integers(3))],
            "path": rng.choice(["cells", "turns", "smooth", "curve", "none", "none"]),
            "report": [word for word in REPORTS if rng.random() < 0.5],
            "snap": int(rng.choice([0, 3])),
            "partial": bool(rng.integers(2)),
        }
    yield {"kind": "field", "goals": [point(), point()], "nearest": True}
    yield {"kind": "matrix", "from": [point(), point()]}
    yield {"kind": "corridor", "start": point(), "goal": point(), "slack": 0.2}


@pytest.mark.parametrize("seed", range(14))
def test_no_other_output_changes_a_result(seed):
    level = Level(seed)
    files = "level.txt", write("jobs.json", level.settings | {"jobs": list(mixed_jobs(level))})
    alone = run("-o", "golden.json", *files)
    for options in (
        "-Oo.png",
        "-Oo.svg",
        "-Oo.html",
        "-Tt.png",
        "-Hh.png -Pp.png",
        "-cgolden.json",
    ):
        done = run("-o", "again.json", *options.split(), *files)
        assert open("again.json").read() == open("golden.json").read() and done.err == alone.err

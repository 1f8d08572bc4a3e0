"""Small maps with known answers.

In a case's `map`, `/` ends a row, `#` is a wall, S and G are the job's ends, and `ground` gives the
penalties of the marks and `layers` their other keys. `want` is part of the result, or an exit code
and part of the message.
"""
import json
from pathlib import Path

import pytest

from support import run, save, write

GROUPS = json.loads(Path(__file__).with_name("cases.json").read_text())
CASES = [case for group in GROUPS.values() for case in group]


@pytest.mark.golden
@pytest.mark.parametrize("engine", ["plain", "tiles"])
@pytest.mark.parametrize("case", CASES, ids=[case["name"] for case in CASES])
def test_case(case, engine):
    rows, ground, want = case["map"].split("/"), case.get("ground", {}), dict(case["want"])
    save([[[ord(mark), 128, 64] for mark in row] for row in rows])
    layers = [
        {"name": mark, "color": [ord(mark), 128, 64], "walkable": mark != "#"}
        | {"penalty": ground.get(mark)}
        | case.get("layers", {}).get(mark, {})
        for mark in sorted(set("".join(rows)) - {case.get("unnamed")})
    ]
    job = (
        {
            key: [row.index(mark), y]
            for key, mark in (("start", "S"), ("goal", "G"))
            for y, row in enumerate(rows)
            if mark in row
        }
        | {"id": "a"}
        | case.get("job", {})
    )
    write(
        "jobs.json",
        {"layers": layers, "blur_radius": 0, "jobs": [job, job]} | case.get("settings", {}),
    )
    done = run("-e", engine, "map.png", "jobs.json", code=want.pop("exit", 0))
    assert want.pop("says", "") in done.err
    if want:
        first, second = json.loads(done.out)["results"]
        assert first == second and {key: first.get(key) for key in want} == want

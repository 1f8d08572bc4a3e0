"""Warnings about jobs, and -W."""
import json

import numpy as np
import pytest

from support import JOB, ROOT, answers, draw, refused, run, save, solve, write


@pytest.mark.parametrize("jobs", sorted(ROOT.glob("testdata/*/jobs.json")), ids=str)
def test_the_examples_are_sound(jobs):
    run("-W", jobs.with_name("map.png"), jobs)


def test_strict_runs_fail_but_still_write():
    assert run("-Wq", draw(), stdin=json.dumps(JOB)).err == ""
    done = run("-Wq", "map.png", stdin=json.dumps(JOB | {"owner": 7}), code=1)
    assert done.err == "" and '"cost":20' in done.out


def test_points_are_counted():
    jobs = [{"kind": "matrix", "from": [[0, 0], [1, 0], [7, 7]]}] * 3
    blocked, outside = run(draw(".#."), stdin=json.dumps(jobs)).err.splitlines()
    assert "6 such points" in blocked and "3 such points" in outside
    meant = {"start": [0, 0], "goal": [7, 7], "expect": {"status": "goal_outside"}}
    run("-W", "map.png", stdin=json.dumps(meant))


@pytest.mark.parametrize(
    "edit, warns",
    [
        ({"rect": [[5, 5], [6, 6]]}, True),
        ({"rect": [[0, 0], [0, 0]], "over": "black"}, True),
        ({"rect": [[0, 0], [0, 0]]}, False),
    ],
)
def test_an_edit_that_paints_nothing(edit, warns):
    edits = json.dumps([edit | {"layer": "white"}])
    for key in "edits", "profiles.p.edits":
        said = run("-W", f"-D{key}={edits}", "-r0,0:2,0", draw(), code=int(warns)).err
        assert ("edits[0]: paints nothing" in said) == warns


@pytest.mark.parametrize(
    "rows, statuses",
    [
        (["1,5;0;2;0;90.000"], ["invalid"]),
        (["1.000;0;2;0;1,5"], ["invalid"]),
        (["1;0;2;0;90.000", "1,5;0;2;0;", "1;0;2;0;90.000", "1;0;2;0;90.5"], "ok ok invalid ok"),
    ],
)
def test_a_point_may_mark_thousands_beside_decimal_commas(rows, statuses):
    text = "\n".join(["start_x;start_y;goal_x;goal_y;max_cost", *rows])
    found = " ".join(result["status"] for result in answers(draw(), stdin=text, code=1))
    assert found == " ".join(np.atleast_1d(statuses))


def test_an_edit_hides_no_cliff():
    save(np.where(np.arange(100) < 80, 0, 100)[None].repeat(5, 0), "cliff.png")
    draw("/".join(["." * 100] * 5))
    job = {
        "start": [10, 2],
        "goal": [95, 2],
        "edits": [{"layer": "black", "rect": [[2, 0], [2, 0]]}],
    }
    assert solve({"elevation": "cliff.png"}, [job])[0]["status"] == "no_path"


@pytest.mark.parametrize("options", ["-j1", "-j18", "-j2 -S2/2 -c golden.json"])
def test_csv_has_the_columns_of_the_first_sound_job(options):
    jobs = [{"kind": "matrix"}] * 40 + [{"kind": "matrix", "from": [[0, 0]]}]
    run("-o", "golden.json", draw(), write("jobs.json", jobs), code=1)
    run(*options.split(), "-o", "out.csv", "map.png", "jobs.json", code=1)
    rows = open("out.csv").read().splitlines()
    assert rows[0] == "id,from,to,cost" and rows[-2:] == ["39,,,", "40,0,0,0"]


@pytest.mark.parametrize(
    "content, says",
    [
        ("#####\n#...#\n#####\n", "drawn in text"),
        ('{"__header__": {"fileType": "LDtk Project JSON"}}', "LDtk"),
        ('<?xml version="1.0"?>\n<map version="1.10" tiledversion="1.10.2">', "Tiled"),
        ('# jobs\n{"jobs": []}', "the map comes first"),
    ],
)
def test_other_files_are_named(content, says):
    assert says in refused("-i", write("level", content))

"""-c and "expect"."""
import json
from pathlib import Path

import pytest

from support import JOB, draw, refused, run, solve, write

BELOW = {"id": "é", "start": [0, 0], "goal": [2, 1]}
MATRIX = {"id": "m", "kind": "matrix", "from": [[0, 0], [2, 1]]}


def changes(jobs, *options, golden="golden.json", code=1):
    write("jobs.json", {"blur_radius": 0, "jobs": jobs})
    return (
        run("-c", golden, "map.png", "jobs.json", *options, code=code)
        .out.replace(golden + ": ", "")
        .splitlines()
    )


def record(jobs, *options, code=0):
    draw("..../....")
    solve({"blur_radius": 0}, jobs, code=code)
    run("map.png", "jobs.json", *(options or ("-o", "golden.json")), code=code)


@pytest.mark.parametrize("golden", ["golden.json", "golden.jsonl"])
def test_differences_in_words(golden):
    record([JOB, BELOW, MATRIX], "-o", golden)
    assert changes([JOB, MATRIX, BELOW], golden=golden, code=0) == []
    assert changes([JOB | {"id": "new"}, BELOW | {"via": [[1, 1]]}, MATRIX], golden=golden) == [
        'job "new": added: ok at cost 20',
        'job "é": same cost by other cells: point 1 was [1,0] and is [1,1]',
        "job 0: gone: it was ok at cost 20",
    ]
    draw(".#../....")
    assert changes([JOB, BELOW | {"goal": [1, 0]}, MATRIX], golden=golden) == [
        "job 0: cost changed from 20 to 40 (+20, +100%); "
        'the golden route is now blocked at 1,0, by "black"',
        'job "é": status changed from ok at cost 24 to goal_blocked; '
        'the golden route is now blocked at 1,0, by "black"',
        'job "m": costs changed in 2 entries, most in row 0, column 1, from 24 to 30 (+6, +25%)',
    ]


def test_layout_and_wording_are_ignored():
    jobs = [BELOW | {"meta": {"b": 1, "a": 2}}, {"start": 0}]
    record(jobs, code=1)
    golden = json.loads(Path("golden.json").read_text())
    golden["results"][0]["cost"] = 24.0
    golden["results"][1]["error"] = "other words"
    write("golden.json", json.dumps(golden, indent=2, sort_keys=True).encode("utf-16"))
    assert changes(jobs) == []


@pytest.mark.parametrize("scale", ["cell_size=1", "cell_size=4", 'world={"resolution":0.7}'])
@pytest.mark.parametrize("forms", [("cells", "turns"), ("turns", "cells")])
def test_cells_and_turns_of_one_route_agree(forms, scale):
    draw("/".join(["." * 17] * 17))
    jobs = [{"start": [0.1, 0.2], "via": [[5, 0.2]], "goal": [x, 11.8]} for x in (0, 7.3, 11.8, 16)]
    run("-o", "golden.json", "-D", scale, "-Dpath=" + forms[0], "map.png", write("jobs.json", jobs))
    assert changes(jobs, "-D", scale, "-Dpath=" + forms[1], code=0) == []


def test_every_key_is_compared():
    record([JOB])
    write(
        "golden.json", Path("golden.json").read_text().replace('"steps":2', '"steps":3,"odd":[1]')
    )
    assert changes([JOB | {"meta": 5}]) == [
        "job 0: meta changed from none to 5; steps changed from 3 to 2 (-1, -33.3%);"
        " odd changed from [1] to none"
    ]


def test_fields_are_lined_up_by_their_windows():
    field = {"kind": "field", "goals": [[3, 0]], "max_cost": 10}
    record([field])
    assert changes([field | {"max_cost": 20}]) == [
        "job 0: window changed from [2,0,2,2] to [1,0,3,2];"
        " costs changed in 2 entries, most in row 0, column 1, from none to 20;"
        " moves changed in 2 entries, most in row 0, column 1, from none to 0"
    ]


def test_the_deepest_meta_is_read_back():
    write("jobs.json", '{"start":[0,0],"goal":[0,0],"meta":%s}' % ("[" * 63 + "]" * 63))
    run("-o", "golden.json", draw(), "jobs.json")
    assert run("-c", "golden.json", "map.png", "jobs.json").out == ""


def test_shards_ignore_other_blocks():
    jobs = [JOB | {"id": "same", "goal": [x, 0]} for x in range(4)]
    record(jobs)
    assert changes(jobs, "-S", "1/2", code=0) == changes(jobs, "-S", "2/2", code=0) == []
    jobs[3]["goal"] = [0, 0]
    assert changes(jobs, "-S", "1/2", code=0) == [] and len(changes(jobs, "-S", "2/2")) == 1


def test_pictures_and_the_grid():
    record([], "-o", "golden.json", "-H", "heat.png", "-P", "penalties.png")
    assert changes([], "-c", "heat.png", "-c", "penalties.png", code=0) == []
    draw(".#../...#")
    assert changes([], golden="penalties.png") == [
        "the penalties changed in 2 cells between 1,0 and 3,1; first at 1,0, from 0 to blocked"
    ]
    assert changes([], golden="heat.png")[0].endswith("from #ffffff to #ff0000")
    draw("...../.....")
    assert changes([], "-c", "heat.png") == [
        "grid: width changed from 4 to 5 (+1, +25%)",
        "heat.png: the heatmap changed size from 4 x 2 to 5 x 2",
    ]


def test_results_are_written_only_with_o():
    record([JOB])
    assert len(changes([BELOW], "-o", "new.csv")) == 2 and "é,ok,24" in Path("new.csv").read_text()


@pytest.mark.parametrize("content", ["id,status\n", [JOB], {"format": 2, "results": []}])
def test_what_is_no_golden_file(content):
    assert "golden: " in refused("-c", write("golden", content), draw())


@pytest.mark.parametrize(
    "expect, failed",
    [
        ({}, []),
        ({"cost": 24, "length": [2, 2.414], "avoids": ["black"]}, []),
        ({"status": "no_path"}, ["status is ok, expected no_path"]),
        (
            {"cost": [0, 23.5], "length": 2},
            ["cost is 24, expected 0 to 23.5", "length is 2.414, expected 2"],
        ),
        ({"avoids": "white"}, ['the path has 3 cells on "white", expected none']),
    ],
)
def test_expectations(expect, failed):
    draw(".../...")
    (result,) = solve({}, [BELOW | {"expect": expect}], code=bool(failed))
    assert result.get("failed", []) == failed and "layers" not in result


def test_a_default_expectation_fails_a_broken_route():
    draw(".#./.#.")
    results = solve({}, [JOB, JOB | {"expect": None}, MATRIX], "-D", "expect={}", code=1)
    assert [result.get("failed") for result in results] == [
        ["status is no_path, expected ok"],
        None,
        None,
    ]

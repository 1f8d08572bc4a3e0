"""Optional jobs, and JUnit reports as junitparser reads them."""
from pathlib import Path

import pytest

from support import answers, refused, run, write

LAYERS = [
    {"name": "floor", "char": "."},
    {"name": "wall", "char": "#", "walkable": False},
    {"name": "key", "char": "K"},
]
AWKWARD = "<a href=\"x\"> & 'é' ]]>\n\t😀"
EXIT = {"id": "exit", "start": [0, 0], "goal": [2, 0], "expect": {}}
KEYS = {"id": "keys", "start": [0, 0], "goal": "key", "optional": True, "expect": {}}


def level(rows, jobs, name="level.txt", **settings):
    write(name, rows.replace("/", "\n") + "\n")
    return name, write("jobs.json", {"layers": LAYERS, "jobs": jobs} | settings)


def report_in(name):
    import junitparser

    (suite,) = junitparser.JUnitXml.fromfile(name)
    cases = {c.name: [(type(r).__name__, r.message) for r in c.result] for c in suite}
    return suite, cases


@pytest.mark.outside
def test_each_job_is_a_case_with_its_verdict():
    wrong = {"id": "typo", "start": [0, 0], "goal": "<kye>"}
    jobs = [EXIT | {"id": AWKWARD}, KEYS, wrong, {"id": "bell\a", "start": [0, 0], "goal": [0, 0]}]
    run("-o", "report.xml", *level(".#.", jobs, "a & b.txt"), code=1)
    suite, cases = report_in("report.xml")
    assert suite.name == "a & b.txt"
    assert (suite.tests, suite.failures, suite.errors, suite.skipped) == (4, 1, 1, 1)
    assert cases[AWKWARD] == [("Failure", "status is no_path, expected ok")]
    assert cases["keys"][0][0] == "Skipped" and cases["bell\ufffd"] == []
    assert cases["typo"][0][0] == "Error" and '"<kye>"' in cases["typo"][0][1]


@pytest.mark.outside
def test_differences_from_golden_files_are_failures():
    run("-o", "golden.json", "-H", "golden.png", *level(".../...", [EXIT, EXIT | {"id": "old"}]))
    goldens = "-c", "golden.json", "-c", "golden.png"
    run(*goldens, "-f", "junit", "-o", "report", *level(".#./...", [EXIT]), code=1)
    suite, cases = report_in("report")
    assert list(cases) == ["exit", "old", "the map"] and suite.failures == 3
    assert cases["exit"][0][1].startswith("cost changed from 20 to 40")


@pytest.mark.parametrize("absent", ["key", "chests"])
@pytest.mark.parametrize(
    "job",
    [
        {"start": "?", "goal": [0, 0]},
        {"start": [0, 0], "goals": [[1, 0], "?"]},
        {"start": [0, 0], "via": ["?"], "goal": [1, 0]},
        {"kind": "matrix", "from": [[0, 0]], "to": "?"},
        {"kind": "field", "goals": "?"},
        {"kind": "corridor", "start": [0, 0], "goal": "?"},
    ],
)
def test_an_optional_job_is_skipped_when_its_place_is_absent(job, absent):
    name, jobs = level("...", [job], places={"chests": []}, expect={})
    write(jobs, Path(jobs).read_text().replace("?", absent))
    pictures = "-O", "page.html", "-O", "paths.svg", "-O", "paths.png"
    assert answers("-W", "-Doptional=true", *pictures, name, jobs) == [
        {"id": 0, "status": "skipped"}
    ]
    assert all(Path(picture).stat().st_size for picture in pictures[1::2])
    assert answers(name, jobs, code=1)[0]["status"] == "invalid"


def test_an_unknown_name_or_a_blocked_layer_is_not_skipped():
    files = level("...#/...#/##K#", [KEYS, KEYS | {"goal": "kye"}], agent_size=2)
    assert [result["status"] for result in answers(*files, code=1)] == ["invalid", "invalid"]


@pytest.mark.parametrize("name", ["out.csv", "out.geojson"])
def test_other_formats_hold_a_skipped_job(name):
    run("-W", "-o", name, *level("...", [KEYS, EXIT]))
    assert "skipped" in Path(name).read_text()


def test_two_pictures_may_not_share_a_name():
    assert "a.png" in refused("-O", "a.png", "-O", "a.png", *level("...", [EXIT]))

"""The documentation's examples run, and the manual, schema and completions match the program."""
import json
import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import jsonschema
import numpy as np
import pytest

from support import BUILD, ROOT, draw, penalties, run, save, solve, write

pytestmark = pytest.mark.outside
SCHEMA = json.loads((ROOT / "docs/blurpath.schema.json").read_text())
FILE_PAGES = sorted(ROOT.glob("man/*.5"))
MANUALS = {1: (ROOT / "man/blurpath.1").read_text(), 5: "".join(map(Path.read_text, FILE_PAGES))}
COMPLETIONS = sorted((ROOT / "scripts/completions").iterdir())
PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/**/*.md"))]
TUTORIAL = ROOT / "docs/tutorial.md"
IN_SETTINGS, IN_PROFILE, IN_JOB = 1, 2, 4


def commands_in(page):
    """Each script, with the output that the page shows for it, if any."""
    return re.findall(r"```sh\n(.*?)```\n(?:```text\n(.*?)```)?", page.read_text(), re.S)


def marks_of(page, script):
    is_main_job = page == PAGES[0] and "make " not in script
    return [pytest.mark.gdal] if is_main_job or page.stem in ("gis", "studies") else []


BLOCKS = [
    pytest.param(script, output, id=f"{page.name}:{i}", marks=marks_of(page, script))
    for page in PAGES
    for i, (script, output) in enumerate(commands_in(page))
    if page != TUTORIAL
]


def shell(script):
    """Runs in a copy of the project, with the present build, which fails on any warning."""
    os.makedirs("strict", exist_ok=True)
    os.chmod(write("strict/blurpath", f'#!/bin/sh\nexec {BUILD}/blurpath -W "$@"\n'), 0o755)
    os.symlink(sys.executable, "strict/python3")  # which has NumPy
    shutil.copytree(ROOT, ".", dirs_exist_ok=True, ignore=shutil.ignore_patterns(".git", "build"))
    if "make " in script:
        shutil.copytree(BUILD / "obj/src", "build/obj/src")
    env = {"PATH": f"{os.getcwd()}/strict:{os.environ['PATH']}", "HOME": os.getcwd()}
    env |= {name: value for name, value in os.environ.items() if re.match("PROJ|CONDA|ASAN", name)}
    return subprocess.check_output(
        ["bash", "-eo", "pipefail", "-c", script], env=env, text=True, stdin=subprocess.DEVNULL
    )


def literals(manual):
    return [
        text.replace("\\&", "")
        for text in re.findall(r"^\.Bd -literal.*?\n(.*?)^\.Ed", manual, re.S | re.M)
    ]


@pytest.mark.parametrize("script, output", BLOCKS)
def test_commands_in_pages(script, output):
    printed = shell(script.replace("make test\n", ""))  # that one is running now
    assert printed == output or not output


def test_the_tutorial_from_start_to_end():
    scripts, outputs = zip(*commands_in(TUTORIAL))
    assert shell("exec 2>&1\n" + "".join(scripts)) == "".join(outputs)


def test_the_readme_shows_the_job_file_that_it_runs():
    shown = re.search(r"```json\n(.*?)```", PAGES[0].read_text(), re.S)[1]
    assert shown == (ROOT / "testdata/village/deliveries.json").read_text()


def test_commands_in_the_manual():
    assert shell("cd testdata/village\n" + "".join(literals(MANUALS[1]))).count('"status":"ok"') > 2


def test_files_in_the_manual():
    jobs, profiles, results, edits = literals(MANUALS[5])
    assert run("-W", save(np.full((3, 3), 128)), write("jobs.json", jobs)).out == results
    run(
        "-s",
        "jobs.json",
        "-D",
        f"profiles={profiles}",
        f"-Dedits={edits}",
        "-D",
        "profile=tank",
        "map.png",
        cwd=ROOT / "testdata/village",
    )


def test_one_line_examples_are_shown_as_json():
    shown = subprocess.check_output(["mandoc", "-Tascii", "-Owidth=200", *FILE_PAGES])
    lines = re.findall(r"^ +(\{.*\})$", shown.decode(), re.M)
    assert len(lines) > 2 and all(json.loads(line) for line in lines)


def test_the_study_in_the_manual_runs_as_it_is_shown():
    write("clinics.csv", "x,y\n0,0")
    write("villages.csv", "name,x,y\nham,2,0")
    draw()
    (command,) = re.findall(r"^\.Dl (blurpath .*)", MANUALS[5], re.M)
    assert '{"id":"ham","status":"ok","cost":20' in shell(command)


def test_json_in_the_pages_parses():
    """Whole objects, and keys with their values."""
    for page in PAGES:
        text = page.read_text()
        prose = re.sub(r"```.*?```", "", text, flags=re.S)
        keys = [f"{{{pair}}}" for pair in re.findall(r'`("\w+": [^`]+)`', prose)]
        for example in re.findall(r"```json\n(.*?)```", text, re.S) + keys:
            assert json.loads(example), page


def test_the_manuals_open_with_every_key_once():
    listed = {"the settings": [], "a layer": [], "a job": []}
    for part in MANUALS[5].split(".Ss Keys of ")[1:]:
        listed[part.splitlines()[0]] += re.findall(r"^\.It Cm (\w+) Ta", part, re.M)
    wanted = table("settings", IN_SETTINGS), table("layer"), table("job", IN_JOB)
    assert list(map(sorted, listed.values())) == list(map(sorted, wanted))


def test_the_first_manual_and_the_help_stay_short():
    shown = subprocess.check_output(["mandoc", "-Tascii", ROOT / "man/blurpath.5"])
    assert len(shown.split()) <= 5000
    lines = run("-h").out.splitlines()
    assert len(lines) <= 24 and max(map(len, lines)) <= 80


def test_small_examples_in_the_manual():
    grass = {"layers": [{"color": "fff", "penalty": 20}, {"color": "000", "walkable": False}]}
    draw("#../#../#..")
    assert penalties(grass | {"blur_radius": 1})[1, 1] == 23
    steps = [{"start": [1, 0], "goal": [2, y]} for y in (0, 1)]
    for model, costs in ("entry", [30, 34]), ("distance", [30, 42]):
        results = solve(grass | {"blur_radius": 0, "cost_model": model}, steps)
        assert [result["cost"] for result in results] == costs
    results = solve({}, [steps[0] | {"gaol": 1}, steps[0] | {"nearest": "depot"}], code=1)
    assert [result["status"] for result in results] == ["invalid", "invalid"]
    assert [result["id"] for result in solve({}, steps * 50, "-S2/4")] == list(range(25, 50))
    save([[100]])
    assert penalties({"layers": [{"gray": [0, 200], "penalty": [0, 50]}]})[0, 0] == 25


def test_links_lead_somewhere():
    for page in PAGES:
        for link in re.findall(r"\]\(([^)#]+)", page.read_text()):
            assert (page.parent / link).exists(), (page, link)


def table(name, place=7):
    tables = json.loads(subprocess.check_output(BUILD / "tool-keys"))
    return {row["key"]: row for row in tables[name] if row["places"] & place}


def nodes(schema):
    """A schema and all the schemas that it offers for the value or its items."""
    schema = SCHEMA["$defs"][schema["$ref"].split("/")[-1]] if "$ref" in schema else schema
    yield schema
    for inner in schema.get("anyOf", []) + [schema[key] for key in ("items",) if key in schema]:
        yield from nodes(inner)


def test_the_schema_matches_the_parser():
    defs = SCHEMA["$defs"]
    for schema, rows in (
        (
            defs["settings"],
            table("settings", IN_SETTINGS) | table("job", IN_SETTINGS) | {"jobs": {}},
        ),
        (defs["profile_changes"], table("settings", IN_PROFILE)),
        (
            defs["profile_changes"]["properties"]["layers"]["additionalProperties"],
            table("layer", IN_PROFILE),
        ),
        (defs["layer"], table("layer")),
        (defs["world"], table("world")),
        (defs["job"], table("job", IN_JOB)),
        (defs["expect"], table("expect")),
        (defs["point"]["anyOf"][1], table("point")),
        (defs["place"], table("place")),
        (defs["place_file"], table("place_file")),
        (defs["edit"], table("edit")),
        (defs["link"], table("link")),
        (defs["elevation"], table("elevation")),
    ):
        assert set(schema["properties"]) == set(rows)
        for key, row in rows.items():
            offered = list(nodes(schema["properties"][key]))
            if "words" in row:
                assert offered[0]["enum"] == [*row["words"], None]
            if "low" in row:
                assert offered[-1].get(
                    "minimum", offered[-1].get("exclusiveMinimum")
                ) == pytest.approx(row["low"])
                assert offered[-1].get("maximum") == row.get("high")


def test_the_schema_judges_files():
    for example in ROOT.glob("testdata/*/jobs.json"):
        jsonschema.validate(json.loads(example.read_text()), SCHEMA)
    for wrong in (
        {"layers": [{"color": "#fff", "penality": 1}]},
        [{"start": [0, 0], "goal": [1, 1], "goals": [[2, 2]]}],
    ):
        with pytest.raises(jsonschema.ValidationError):
            jsonschema.validate(wrong, SCHEMA)


def test_the_schema_takes_null_for_any_key():
    settings = dict.fromkeys(table("settings", IN_SETTINGS) | table("job", IN_SETTINGS))
    job = dict.fromkeys(table("job", IN_JOB)) | {"start": [0, 0], "goals": [[1, 0]]}
    layers = [dict.fromkeys(table("layer")) | {"color": "fff"}]
    world = dict.fromkeys(table("world")) | {"resolution": 1}
    for document in (
        settings,
        {"layers": layers, "world": world, "expect": dict.fromkeys(table("expect"))},
    ):
        jsonschema.validate(document | {"jobs": [job]}, SCHEMA)
        run(save([[255, 255]]), write("jobs.json", document | {"jobs": [job]}))


def test_the_manual_has_every_key_and_word():
    named = set(" ".join(re.findall(r"^\.(?:It )?Cm (.*)", MANUALS[5], re.M)).split())
    for name in (
        "settings",
        "layer",
        "world",
        "job",
        "expect",
        "point",
        "place",
        "elevation",
        "edit",
        "link",
    ):
        for key, row in table(name).items():
            assert {key, *row.get("words", ())} <= named


def test_every_option_is_in_the_manual_and_the_completions():
    letters = re.findall(r"^  -(\w)", run("-h").out, re.M) + ["V"]
    assert sorted(letters) == sorted(re.findall(r"^\.It Fl (\w)", MANUALS[1], re.M))
    settings = table("settings", IN_SETTINGS) | table("job", IN_SETTINGS)
    for completion in COMPLETIONS:
        assert {f"-{letter}" for letter in letters} | set(settings) <= set(
            re.findall(r"-\w\b|\w+", completion.read_text())
        )


def test_completions_work():
    zsh, bash = map(str, COMPLETIONS)
    subprocess.run(["zsh", "-n", zsh], check=True)
    script = f"source {bash}; COMP_WORDS=(x -f js); COMP_CWORD=2; _blurpath; echo ${{COMPREPLY[*]}}"
    assert subprocess.check_output(["bash", "-c", script]) == b"json jsonl\n"

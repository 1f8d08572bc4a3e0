"""Names for points, CSV as it comes, tables' own keys, and the forms that engines read."""
import json
import subprocess
from pathlib import Path

import numpy as np
import pytest
from PIL import Image

from reference import MOVES
from support import PROGRAM, answers, draw, refused, run, save, solve, write

PLACES = {"ends": [{"id": "west", "x": 0, "y": 0}, [2, 0], {"id": 7, "x": 6, "y": 0}], "none": []}


def test_names_stand_for_points():
    draw(".......")
    jobs = [
        {"start": "west", "goal": "7"},
        {"start": "ends", "goals": ["7", [5, 0], "west"]},
        {"start": "white", "via": ["west"], "goals": "ends"},
        {"kind": "matrix", "from": "west", "to": ["ends", "(3, 0)"]},
        {"start": "wset", "goal": "7"},
        {"start": "none", "goal": "7"},
        {"start": "black", "goal": "7"},
    ]
    found = solve({"places": PLACES, "blur_radius": 0}, jobs, code=1)
    assert [(r["cost"], r.get("goal_index")) for r in found[:3]] == [(60, None), (0, 2), (30, 0)]
    assert found[3]["costs"] == [[0, 20, 60, 30]]
    for result, says in zip(found[4:], ('mean "west"', "no points", "no walkable cell")):
        assert says in result["error"]


def test_a_list_wins_over_an_id_and_that_over_a_layer():
    draw(".....")
    places = {"a": [{"id": "white", "x": 4, "y": 0}, {"id": "b", "x": 3, "y": 0}], "b": [[1, 0]]}
    assert solve({"places": places}, [{"start": "white", "goal": "b"}])[0]["steps"] == 3


def test_a_layer_goes_by_the_profile_and_ties_go_to_the_first():
    draw("#..../#....")
    world = {"resolution": 0.1, "origin": [4123456.7, 0.3]}
    settings = {"world": world, "profiles": {"big": {"agent_radius": 0.2}}}
    jobs = [{"start": "white", "goal": "white", "profile": name} for name in (None, "big")]
    assert [r["path"] for r in solve(settings, jobs)] == [
        [[4123456.95, 0.45]],
        [[4123457.05, 0.45]],
    ]


def test_routes_by_name():
    names = f"-Dplaces={json.dumps(PLACES)}", draw(".......")
    assert [r["steps"] for r in answers("-rwest:7", "-r1,0:west", *names)] == [6, 1]


FEATURE = {
    "type": "Feature",
    "properties": {"NAME": "é"},
    "geometry": {"type": "Point", "coordinates": [2.5, 0, 9]},
}


@pytest.mark.parametrize(
    "content",
    [
        "id,x,y\né,2.5,0",
        "\ufeffStations, 2024\r\n\r\nY ; Name ; X\r\n0;é;2,5\r\n;;\r\n",
        "sep=\t\nEasting\tNorthing\tID\n2,5\t0\té\n",
        'x,y,id\r"2,5",0,"é"\r',
        "x;y;id\n2.5;0;é\n".encode("cp1252"),
        "x\ty\tid\r\n2.5\t0\té\r\n".encode("utf-16"),
        {"type": "FeatureCollection", "features": [FEATURE]},
        FEATURE,
    ],
)
def test_files_of_places(content):
    Path("in").mkdir()
    write("in/points", content)
    write("in/jobs.json", {"places": {"p": "points"}, "jobs": [{"start": "é", "goal": "p"}]})
    assert answers(draw(), "in/jobs.json")[0]["path"] == [[2.5, 0]]


@pytest.mark.parametrize(
    "content, says",
    [
        ("a,b\n1,2", "columns x and y"),
        ("x,y\n1,2\n\n1,b", 'line 4: y: must be a number, not "b"'),
        ("x,y,X\n1,2,3", "ambiguous"),
        ('x,y\n"1,234",0', "thousands or decimals"),
        ("lon,lat\n15,47", "the map has no CRS"),
        (FEATURE, "in degrees"),
        (FEATURE | {"geometry": {"type": "Polygon"}}, "feature 0: its coordinates must be"),
    ],
)
def test_wrong_places(content, says):
    world = '-Dworld={"resolution":1,"origin":[5000,0]}'
    assert says in refused(world, f"-Dplaces.p={write('points', content)}", "-r0,0:0,0", draw())


def test_only_settings_name_files():
    draw()
    Path("in").mkdir()
    write("in/a.csv", "x,y\n0,0")
    write("b.csv", "x,y\n2,0")
    text = json.dumps({"places": {"a": "a.csv"}})
    both = "-s", write("in/settings.json", text), "-Dplaces.b=b.csv", "-ra:b", "map.png"
    assert answers(*both)[0]["steps"] == 2
    assert "is also an input" in refused("-o", "in/a.csv", *both) and Path("in/a.csv").exists()
    for arguments in (["-"], ["/dev/stdin"], ["-s", "-", "-r0,0:0,0"]):
        assert "may name none" in refused("map.png", *arguments, stdin=text)
    job = write("jobs.json", {"start": [0, 0], "goal": "b", "places": {"b": "b.csv"}})
    assert answers("map.png", job)[0]["steps"] == 2
    assert "is a setting" in run("-s", "in/settings.json", "map.png", job, code=1).err


# ---- Jobs in CSV


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
def test_jobs_in_csv(encoding):
    rows = [
        "BMW trips; 2024",
        "",
        "ID; Start X ;start_y;GOAL_X;goal-y;Max cost;path;from",
        '007;0;0;1,5;0;;none;"Köln; ""Hbf""\nWest"',
        ";;;;;;;",
        "1e3;0;0;2;0;19,5",
        "bad;0;0;x;0",
        'open;"0;0;2;0',
        "long;0;0;2;0;;;;extra",
        ";0;0;0;0",
    ]
    done = run(draw(), write("jobs", "\r\n".join(rows).encode(encoding)), code=1)
    found = json.loads(done.out)["results"]
    assert found[0] == {
        "id": "007",
        "meta": {"from": 'Köln; "Hbf"\nWest'},
        "status": "ok",
        "cost": 10,
        "length": 1.5,
        "steps": 1,
    }
    assert [(r["id"], r["status"]) for r in found[1:]] == [
        ("1e3", "over_max_cost"),
        ("bad", "invalid"),
        ("open", "invalid"),
        ("long", "invalid"),
        (5, "ok"),
    ]
    for says in ('line 8: job "bad": GOAL_X', 'line 9: job "open": a quote', "line 10"):
        assert says in done.err
    shards = [run("-fjsonl", f"-S{k}/2", "map.png", "jobs", code=1).out for k in (1, 2)]
    assert "".join(shards) == run("-fjsonl", "map.png", "jobs", code=1).out


def test_csv_is_told_from_json():
    draw()
    assert answers("map.png", write("jobs", "#,start,goal\n1,white,white\n"))[0]["meta"] == {
        "#": "1"
    }
    assert (
        answers("map.png", write("jobs", '# a,start,goal\n{"start":[0,0],"goal":[1,0]}'))[0]["cost"]
        == 10
    )
    assert "start_x" in refused("map.png", write("jobs", "x1,y1,x2,y2\n0,0,1,0\n"))
    assert "ambiguous" in refused("map.png", write("jobs", "start,goal,Start\n"))
    assert "without -s" in refused("-s", write("jobs", "start,goal\n"), "-r0,0:0,0", "map.png")


def test_rows_from_a_pipe_are_answered_at_once():
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True, "bufsize": 1}
    with subprocess.Popen([*PROGRAM, "-fjsonl", draw()], **pipes) as process:
        process.stdin.write("start_x,start_y,goal_x,goal_y\n")
        for x in range(3):
            process.stdin.write(f"0,0,{x},0\n")
            assert json.loads(process.stdout.readline())["steps"] == x


# ---- Tables


def test_tables_take_a_default_snap_but_no_default_expect():
    draw("..#..")
    matrix, field = {"kind": "matrix", "from": [[0, 0], [2, 0]]}, {"kind": "field", "start": [2, 0]}
    jobs = [matrix, field, matrix | {"snap": 1}, field | {"snap": 1}]
    found = solve({"snap": 5, "expect": {"cost": 1}, "blur_radius": 0}, jobs)
    assert [r["costs"] for r in found] == [[[0, 10], [10, 0]], [[10, 0]]] * 2
    assert "is blocked" not in run("map.png", "jobs.json").err


@pytest.mark.parametrize(
    "job, failed",
    [
        ({"from": [[0, 0], [1, 0]], "expect": {"cost": [None, 10]}}, []),
        (
            {"from": [[0, 0]], "to": [[9, 0], [2, 0]]},
            ["to[0], at 9,0, is outside the map (and 1 more)"],
        ),
        (
            {"from": ["west", [3, 0]]},
            ['there is no path between from[0] "west" and to[1] (and 1 more)'],
        ),
        (
            {"from": [[0, 0]], "to": [[1, 0]], "expect": {"cost": [11, None]}},
            ["the cost between from[0] and to[0] is 10, expected at least 11"],
        ),
        (
            {"kind": "field", "goals": [[3, 0], [2, 0]], "expect": {"cost": [0, 5]}},
            ["goals[1], at 2,0, is blocked", "the cost of the cell 4,0 is 10, expected 0 to 5"],
        ),
    ],
)
def test_expectations_of_tables(job, failed):
    draw("..#..")
    jobs = [{"kind": "matrix", "expect": {}} | job]
    assert (
        solve({"places": PLACES, "blur_radius": 0}, jobs, code=int(bool(failed)))[0].get(
            "failed", []
        )
        == failed
    )


@pytest.mark.parametrize("seed", range(4))
def test_nearest_is_where_the_moves_lead(seed):
    rng = np.random.default_rng(seed)
    save(np.where(rng.random((40, 50)) < 0.25, 0, 255))
    goals = rng.integers(-1, 40, (12, 2)).tolist() * 2
    job = {"kind": "field", "goals": goals, "nearest": True, "max_cost": 150 * (seed + 1)}
    (field,) = solve({}, [job])
    left, top, width, height = field["window"]
    for row, column in np.ndindex(height, width):
        x, y = column, row
        while (move := field["moves"][y][x]) != ".":
            x, y = x + MOVES[int(move)][0], y + MOVES[int(move)][1]
        wanted = None if field["costs"][row][column] is None else goals.index([left + x, top + y])
        assert field["nearest"][row][column] == wanted


def test_nearest_elsewhere_is_invalid():
    for job in (
        {"goal": [1, 0], "nearest": True},
        {"kind": "field", "nearest": True},
        {"goal": [1, 0], "nearest": "a"},
    ):
        (result,) = answers(draw(), write("jobs.json", [{"start": [0, 0]} | job]), code=1)
        assert "nearest" in result["error"]


def test_matrices_in_csv():
    draw("...#...")
    jobs = [{"id": "=m", "kind": "matrix", "from": "west", "to": "ends"}, {"kind": "matrix"}]
    write("jobs.json", {"places": PLACES, "blur_radius": 0, "jobs": jobs})
    assert run("-fcsv", "map.png", "jobs.json", code=1).out == (
        "id,from,to,cost\n'=m,west,west,0\n'=m,west,1,20\n'=m,west,7,\n1,,,\n"
    )
    assert "only matrices" in refused("-fcsv", "-r0,0:1,0", "map.png", "jobs.json")


def test_fields_as_ascii_grids():
    draw("..#/#..")
    field = {"kind": "field", "goals": [[0, 0]], "max_cost": 20}
    run(
        "-Dblur_radius=0", "-o", "cost.asc", "-P", "own.ASC", "map.png", write("jobs.json", [field])
    )
    header = "ncols 3\nnrows 2\nxllcorner 0\nyllcorner 0\ncellsize 1\nNODATA_value "
    assert Path("cost.asc").read_text() == header + "-1\n0 10 -1\n-1 20 -1\n"
    assert Path("own.ASC").read_text() == header + "65535\n0 0 65535\n65535 0 0\n"
    for jobs, says in (
        ([field, field], "at most 1 band"),
        ([field | {"nearest": True}], "at most 1 band"),
        ([{"start": [0, 0], "goal": [0, 0]}], "only fields"),
        ([], "needs a field"),
    ):
        assert says in refused("-fasc", "map.png", write("jobs.json", jobs))


def test_fields_are_drawn_as_bands():
    save([[100] * 19 + [120]], dtype=np.uint16)
    settings = {"layers": [{"value": 100}, {"value": 120, "walkable": False}], "blur_radius": 0}
    solve(settings, [], "-O", "map.out.png")
    floor, wall = np.asarray(Image.open("map.out.png").convert("L"))[0, [0, -1]]
    assert floor > 128 and wall < 64
    for name in ("out.png", "out.svg"):
        solve(settings, [{"kind": "field", "start": [0, 0]}], "-O", name)
    greys = np.asarray(Image.open("out.png").convert("L"), int)[0, 20::40]
    assert len(set(greys[:19])) == 9 and all(np.diff(greys[:19]) <= 0) and greys[19] == wall
    assert "cost 160 to 180" in Path("out.svg").read_text()


# ---- Engines, and other tools


def test_points_as_objects():
    draw("..#.")
    world = {"resolution": 1, "axes": "xz"}
    jobs = [
        {
            "start": "(0.5, 9, 0.5)",
            "goal": [2.5, 0.5],
            "snap": 1,
            "meta": {"start": {"x": 1, "y": 2}},
        },
        {"kind": "field", "goals": [[0, 0], [3, 0]], "nearest": True},
    ]
    route, field = solve({"world": world, "points": "objects", "blur_radius": 0}, jobs)
    assert (
        route["path"] == [{"x": x, "y": 0, "z": 0.5} for x in (0.5, 1.5)]
        and route["goal"] == route["path"][1]
    )
    assert list(field)[3:5] == ["width", "costs"]
    assert (field["width"], field["costs"], field["nearest"]) == (4, [0, 10, -1, 0], [0, 0, -1, 1])
    for stored, present in (("arrays", "objects"), ("objects", "arrays")):
        run(f"-Dpoints={stored}", "-o", "golden.json", "map.png", "jobs.json")
        compare = f"-Dpoints={present}", "-c", "golden.json", "map.png", "jobs.json"
        run(*compare)
        assert "costs changed in 1 entry" in run("-Dstraight_cost=9", *compare, code=1).out


def test_keys_that_unity_leaves_empty_take_their_defaults():
    draw()
    job = dict.fromkeys(("kind", "path", "ties", "profile", "goals", "id", "meta"), "")
    job |= {
        "start": [0, 0],
        "goal": [2, 0],
        "from": [],
        "to": [],
        "expect": {"status": "", "cost": []},
    }
    assert solve({"path": "turns"}, [job]) == [
        {
            "id": "",
            "meta": "",
            "status": "ok",
            "cost": 20,
            "length": 2,
            "steps": 2,
            "path": [[0, 0], [2, 0]],
        }
    ]


def test_warnings_about_outputs_come_once():
    jobs = write(
        "jobs.json", [{"id": 1, "start": [0, 0], "goal": [1, 0], "meta": 1, "report": True}] * 3
    )
    said = run("-fcsv", draw(), jobs).err
    assert [said.count(words) for words in ('"meta"', '"report"', "this id too")] == [1, 1, 1]
    assert run("-fgeojson", "map.png", jobs).err.count("blurpath:") == 1
    assert run("map.png", jobs).err == ""
    assert "ogr2ogr" in run("-o", "paths.gpkg", "map.png", jobs).err
    assert "-O draws" in run("-o", "paths.png", "map.png", jobs).err

"""Job files as people write them, and what is said about wrong ones."""
import json

import pytest

from support import JOB, answers, draw, refused, run, solve, write

SETTINGS = {"blur_radius": 0, "straight_cost": 7}
JOBS = [{"id": "é😀", "start": [0, 0], "goal": [2, 0]}, {"start": [2, 0], "goal": [1, 0]}]
WANTED = (
    '{"id":"é😀","status":"ok","cost":14,"length":2,"steps":2,"path":[[0,0],[1,0],[2,0]]}\n'
    '{"id":1,"status":"ok","cost":7,"length":1,"steps":1,"path":[[2,0],[1,0]]}\n'
)


def text(value, indent=None):
    return json.dumps(value, indent=indent, ensure_ascii=False)


FORMS = {
    "object": text(SETTINGS | {"jobs": JOBS}, 2),
    "settings last": text({"jobs": JOBS} | SETTINGS),
    "lines": "\n\n".join(map(text, [SETTINGS, *JOBS])),
    "settings in the first job": text(SETTINGS | JOBS[0]) + "\n" + text(JOBS[1]) + "\n",
    "sequence": "\n".join(text(value, 2) for value in [SETTINGS, *JOBS]),
    "loose": """// note
        # note
        {"$schema": "x", "Comment": "a // b", "_n": 1, "BLUR_RADIUS": "0", "straightCost": 7.0, /* a
        b */ "Jobs": [{"ID": "é😀", "start": {"X": 0, "y": "0"}, "goal": [2.0, 0, 0],},
                      {"id": null, "start": [2, 0], "goal": ["1", 0e0], "partial": "False"},],}""",
}


@pytest.fixture(autouse=True)
def small_map(in_empty_folder):
    draw()


@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be"])
@pytest.mark.parametrize("form", FORMS)
def test_forms_and_encodings(form, encoding, line_end):
    done = run("-f", "jsonl", "map.png", stdin=FORMS[form].replace("\n", line_end).encode(encoding))
    assert (done.out, done.err) == (WANTED, "")


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16"])
def test_every_token_survives_the_edge_of_a_read(encoding):
    job = '/*c*/{"id":"😀\\"","start":[0,0],//d\r\n"goal":[2,0]}'
    width = 2 if encoding == "utf-16" else 1
    for cut in range(len(job.encode())):
        write("jobs.json", (" " * (65536 // width - cut) + job).encode(encoding))
        assert json.loads(run("map.png", "jobs.json").out)["results"][0]["id"] == '😀"'


def test_settings_apply_in_order():
    write("s.json", {"straight_cost": 1, "obstacle_penalty": 0, "path": "none", "jobs": [JOB]})
    write("a.json", [JOB])
    write(
        "b.json",
        {
            "straight_cost": 2,
            "profiles": {"p": {"straight_cost": 4}},
            "jobs": [JOB, JOB | {"profile": "p"}],
        },
    )

    def costs(*arguments):
        return [
            r["cost"] for r in json.loads(run("map.png", "-s", "s.json", *arguments).out)["results"]
        ]

    assert costs("a.json") == [2]
    assert costs("b.json", "-r", "0,0:1,0") == [4, 8, 2]
    assert costs("b.json", "-D", "straight_cost=3") == [6, 8]
    assert costs("b.json", "-D", "layers.white.penalty=10", "-D", "profiles.p.straight_cost=5") == [
        24,
        30,
    ]
    assert costs("a.json", "-D", "layers.0.color=ffffff", "-D", "layers[0].Penalty=1") == [4]


def test_an_assignment_finds_the_key_and_not_a_remark():
    layers = [{"Name": "a", "color": "fff", "_penalty": 1, "Penalty": 2}]
    assert solve({"layers": layers}, [JOB], "-D", "layers.a.PENALTY=5")[0]["cost"] == 30


def test_defaults_reach_the_jobs_that_can_take_them():
    jobs = [
        JOB,
        JOB | {"path": None, "max_cost": None},
        {"start": [0, 0], "goals": [[1, 0]]},
        {"kind": "matrix", "from": [[0, 0], [2, 0]]},
    ]
    results = solve({"path": "none", "max_cost": 10, "partial": True, "snap": 1}, jobs)
    assert [(r["status"], "path" in r) for r in results] == [
        ("partial", False),
        ("ok", True),
        ("ok", False),
        ("ok", False),
    ]
    assert results[3]["costs"] == [[0, None], [None, 0]]


def test_the_first_jobs_keys_are_its_own():
    lines = run("-f", "jsonl", "map.png", stdin=text(JOB | {"path": "none"}) + "\n" + text(JOB)).out
    assert ['"path"' in line for line in lines.splitlines()] == [False, True]


@pytest.mark.parametrize(
    "id", ["9007199254740993123456789", "-1.50e+3", r'"a\u0000b\ud800\/\n"', '"路"']
)
def test_id_and_meta_come_back_exactly(id):
    job = '{"id": %s, "meta": {"a": [%s, 1e999,], "a": null}, "start": [0,0], "goal": [9,9]}' % (
        id,
        id,
    )
    assert run("-f", "jsonl", "map.png", stdin=job).out == (
        '{"id":%s,"meta":{"a":[%s,1e999],"a":null},"status":"goal_outside"}\n' % (id, id)
    )


@pytest.mark.parametrize(
    "content, says",
    [
        ('{\n "a": 1\n "b": 2}', "line 3, column 2: expected ',' or '}'"),
        ('{"jobs": []} x', "line 1, column 14: unexpected text"),
        ('{"jobs": [', "ends too soon"),
        ("{'jobs': []}", "double quotes"),
        ('{"report": True}', "lower case"),
        ('{"jobs": []} /* x', "never closed"),
        (b'{"_": "\xe9"}', "not valid UTF-8"),
        ("7", "must hold an object"),
        ('{"_": %s}' % ("[" * 64 + "]" * 64), "limit of 64"),
        (
            {"layers": [{"color": "fff"}, {"color": "000", "penality": 1}]},
            'layers[1]: unknown key "penality"; did you mean "penalty"?',
        ),
        (
            {"layers": [{"color": "fff", "penalty": 1.5}]},
            "layers[0].penalty: must be a whole number from 0 to 30000, not 1.5",
        ),
        ({"layers": [{"color": "fff"}, {"color": [255, 255, 255]}]}, "#ffffff is in layers[0] too"),
        ({"layers": [{"color": "fff", "name": "a"}, {"color": "000", "name": "a"}]}, "is taken"),
        ({"layers": [{"color": ["100", "200", "255"]}]}, "could be [r, g, b] or three colours"),
        ({"layers": [{"color": "fff", "penalty": [1, 2]}]}, 'needs a layer with "gray"'),
        ({"layers": [{"name": "a\0b", "color": "fff"}]}, "\\u0000"),
        ({"layers": [{"color": [i, 0, 0]} for i in range(256)]}, "limit of 255 layers"),
        ({"layers": [{"color": ["%06x" % i for i in range(65537)]}]}, "limit of 65536"),
        ({"profiles": {str(i): {} for i in range(65)}}, "limit of 64 profiles"),
        ({"profiles": {"p": {"cell_size": 2}}}, 'a profile cannot change "cell_size"'),
        ({"profiles": {"p": {"layers": {"whit": {}}}}}, 'did you mean "white"?'),
        ('{"blur_radius": 1, "Blur_Radius": 2}', "given twice"),
        ('{"blur_radius": 1e999}', "blur_radius: must be"),
        ({"diagonals": "nevr"}, 'did you mean "never"?'),
        ({"diagonal_cost": 21}, "diagonal_cost: must be from 10 to 20"),
        ({"start": [0, 0], "jobs": []}, "is itself a job"),
        (JOB | {"blur_radus": 1}, 'did you mean "blur_radius"?'),
        ("{bad\n" + text(JOB), "line 1, column 2"),
        ({"world": {"resolution": 1, "origin": [0, 0, 1.5]}}, "it is a yaw"),
        ({"world": {"size": [3, 2]}}, "square"),
        ({"world": {"resolution": 1, "center": [0, 0, 1.5]}}, "third coordinate"),
        ({"world": {"resolution": 1, "node_radius": 1e-7}}, "limit"),
        ({"\x1b[2J\x9b": 1}, "\\u001b[2J\\u009b"),
    ],
    ids=lambda value: str(value)[:30],
)
def test_wrong_files(content, says):
    message = refused("map.png", write("jobs.json", content))
    assert message.startswith("blurpath: jobs.json: ") and says in message


@pytest.mark.parametrize(
    "job, says",
    [
        ({"start": [0, 0]}, 'needs either "goal" or "goals"'),
        (JOB | {"goals": [[0, 0]]}, 'needs either "goal" or "goals"'),
        ({"start": [0, 0], "goals": [[0, 0]], "partial": True}, "partial"),
        ({"start": [0, 0], "gaol": [0, 0]}, 'did you mean "goal"?'),
        (JOB | {"blur_radius": 1}, "is a setting"),
        (JOB | {"Start": [0, 0]}, "given twice"),
        (JOB | {"via": [1, 0]}, "via: must be a list of points"),
        (JOB | {"via": [[1, "x"]]}, "via[0][1]: must be a finite number"),
        (JOB | {"goal": "System.Object[]"}, "-Depth"),
        (JOB | {"snap": -1}, "snap: must be a number, 0 or more"),
        (JOB | {"profile": "tank"}, 'no profile is named "tank"'),
        (JOB | {"expect": {"avoids": ["lava"]}}, 'no layer is named "lava"'),
        ({"kind": "matrix", "from": [[0, 0]], "path": "none"}, 'a matrix takes no "path"'),
        ({"kind": "matrix", "from": [[0, 0]] * 10001}, "limit of 100000000"),
        ({"kind": "field", "goals": []}, 'needs either "goals" or "start"'),
    ],
    ids=lambda value: str(value)[:30],
)
def test_a_wrong_job_is_one_result(job, says):
    before, wrong, after = solve({}, [JOB, job | {"id": "x", "meta": 5}, JOB], code=1)
    assert before["status"] == after["status"] == "ok"
    assert says in wrong.pop("error") and wrong == {"id": "x", "meta": 5, "status": "invalid"}


def test_a_broken_line_is_one_result():
    lines = [
        text(JOB),
        '{"start": [0,',
        "3",
        '{"id": "unclosed',
        text(JOB) + text(JOB),
        text(JOB) + ",",
    ]
    done = run("map.png", write("jobs.jsonl", "\n".join(lines)), code=1)
    assert [r["status"] for r in json.loads(done.out)["results"]] == ["ok"] + ["invalid"] * 4 + [
        "ok"
    ]
    assert "jobs.jsonl: line 2: job 1: column 13" in done.err


def statuses(content, *options, code=1):
    done = run("-f", "jsonl", *options, "map.png", stdin=content, code=code)
    return [json.loads(line)["status"] for line in done.out.splitlines()]


BROKEN_LINES = [
    '{"id":a/*.png}',
    '{"id":1,/*.png}',
    '{"id":"a',
    "{bad",
    '{"a":[[[',
    "]]",
    '{"a":1}} /*',
]


@pytest.mark.parametrize("later", ["", '{"id":"*/","start":[0,0],"goal":[0,0]}\n'])
@pytest.mark.parametrize("broken", BROKEN_LINES)
def test_nothing_in_a_broken_line_reaches_into_the_next(broken, later):
    lines = f"{text(JOB)}\n{broken}\n{text(JOB)}\n{later}"
    assert statuses(lines) == ["ok", "invalid", "ok"] + ["ok"] * bool(later)


def test_sound_comments_span_lines():
    job = text(JOB)
    assert statuses(f"{job} /* a\n{job}\n*/ {job}\n/*\n*/\n{job}", code=0) == ["ok"] * 3
    assert statuses(f"{job}\n/* never closed\n{job}") == ["ok", "invalid", "ok"]


@pytest.mark.parametrize(
    "first",
    [
        "{bad",
        '{"id":a/*.png}',
        '{"id":"a',
        text(JOB) + " x",
        text(JOB | {"blur_radus": 1}),
        '{"meta":1}',
    ],
)
def test_with_settings_elsewhere_a_wrong_first_line_is_one_result(first):
    assert statuses(f"{first}\n{text(JOB)}\n", "-s", write("s.json", {})) == ["invalid", "ok"]


def test_any_key_of_jobs_alone_makes_the_first_object_a_job():
    assert statuses('{"id":1,"strat":[0,0],"goal":[1,1]}\n' + text(JOB)) == ["invalid", "ok"]


def test_a_first_line_that_goes_on_is_still_settings():
    content = '{"straight_cost":\n 3}\n' + text(JOB)
    assert '"cost":6' in run("-s", write("s.json", {}), "map.png", stdin=content).out


def test_many_stray_keys_get_few_warnings():
    done = run("map.png", write("jobs.json", [JOB | {f"own{i}": 1 for i in range(3000)}] * 2))
    assert done.err.count("ignoring") == 32 and done.out.count('"ok"') == 2


def test_a_via_point_at_fault_is_named():
    draw(".#.")
    done = run("map.png", stdin=text([JOB | {"via": [[0, 0], [1, 0], [x, 0]]} for x in (0, 7)]))
    assert "job 0: via[1], at 1,0, is blocked" in done.err
    assert "job 1: via[2], at 7,0, is outside" in done.err


@pytest.mark.parametrize("pad", range(3))
def test_messages_cut_long_text_between_characters(pad):
    name = "x" * pad + "路" * 900
    assert "路...: " in run("map.png", stdin=text({"id": name, "start": 1}), code=1).stderr.decode()
    assert "路: " in run("-D", name, "-r0,0:0,0", "map.png", code=2).stderr.decode()


def test_text_is_never_taken_for_an_images_signature():
    assert '"id":"WEBP"' in run("map.png", stdin='[{"id":"WEBP","start":[0,0],"goal":[0,0]}]').out


def test_a_stray_key_gets_one_warning():
    done = run("map.png", write("jobs.json", [JOB | {"team": "red"}] * 3))
    assert done.err.count('"team"') == 1 and done.out.count('"ok"') == 3


@pytest.mark.parametrize(
    "wrong, says",
    [
        ({"ties": 3}, "ties: must be a word"),
        ({"tiles": "x"}, 'did you mean "ties"'),
        ({"blur_mode": "margins"}, "is a setting"),
        ({"map_edges": 1}, 'did you mean "map_edge"'),
        ({"slack": 0.1}, 'a route takes no "slack"'),
        ({"avoids": "black"}, 'belongs in "expect"'),
        ({"walkable": False}, "belongs in a layer"),
        ({"radius": 2}, 'one of the "edits"'),
    ],
)
def test_no_known_key_is_dropped(wrong, says):
    (result,) = answers("map.png", stdin=text([JOB | wrong]), code=1)
    assert says in result["error"]


def test_a_default_that_a_kind_has_no_use_for_may_be_stated():
    stated = {"nearest": False, "partial": False, "ties": "line", "path": "cells"}
    jobs = [JOB, {"kind": "matrix", "from": [[0, 0], [2, 0]]}]
    wanted = answers("-W", "map.png", stdin=text(jobs))
    assert answers("-W", "map.png", stdin=text([job | stated for job in jobs])) == wanted


def test_game_axes():
    settings = {"world": {"size": [3, 9, 1], "centre": [0, 5, 0], "axes": "xz"}}
    (result,) = solve(settings, [{"start": {"x": -1.2, "y": 7, "z": 0.1}, "goal": [1, 7, -0.25]}])
    assert result["path"] == [[-1.2, 0.1], [0, 0], [1, -0.25]]


def test_large_coordinates_show_no_noise():
    settings = {"world": {"resolution": 0.1, "origin": [9000000.1, -0.05]}}
    solve(settings, [{"start": [9000000.11, 0.0000000005], "goal": [9000000.37, -0.0000000004]}])
    assert (
        '"path":[[9000000.11,0.000000001],[9000000.25,0],[9000000.37,0]]'
        in run("map.png", "jobs.json").out
    )

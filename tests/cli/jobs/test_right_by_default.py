"""The edges of the rules for names, edits, files of places, tiles, small costs and golden files."""

import json

import numpy as np
import pytest
from PIL import Image, ImageDraw

from small_inputs import FLOOR, WALL, drawn, points, ros
from support import answers, draw, penalties, refused, run, save, solve, write

DANGER = {"name": "danger", "penalty": 50}


def on_text(rows, settings, jobs, code=0):
    jobs = write("jobs.json", settings | {"jobs": jobs})
    return answers(drawn("level.txt", rows), jobs, code=code)


def test_an_edit_is_judged_under_the_jobs_profile():
    layers = [FLOOR, WALL, {"name": "door"}]
    door = [{"layer": "door", "rect": [[1, 0], [1, 0]]}]
    shy = {"shy": {"layers": {"door": {"penalty": 9}}}}
    job = {"start": [0, 0], "goal": [2, 0]}
    for common, own in (door, None), (None, door):
        jobs = [job | {"edits": own}, job | {"edits": own, "profile": "shy"}]
        bold, wary = on_text(".#.", {"layers": layers, "profiles": shy, "edits": common}, jobs, 1)
        assert bold["cost"] == 20 and '"over"' in wary["error"] and '"wall"' in wary["error"]


def test_a_dear_edit_that_meets_no_wall_needs_no_over():
    edit = {"layer": "danger", "rect": [[1, 0], [2, 0]]}
    jobs = [{"start": [0, 0], "goal": [2, 0], "edits": [edit]}]
    assert on_text("...#", {"layers": [FLOOR, WALL, DANGER]}, jobs)[0]["cost"] == 120


@pytest.mark.parametrize("kind", [np.float32, np.uint8])
@pytest.mark.parametrize("values, cost", [("friction", 12), ("speed", 2.7)])
def test_a_layer_that_keeps_the_numbers_opens_no_no_data(kind, values, cost):
    np.save("map.npy", np.array([[4, 4, 4, 9, 4]], kind))
    edits = [{"layer": "used", "rect": [[0, 0], [4, 0]]}]
    settings = {"values": values, "no_data": 9, "layers": [{"name": "used", "penalty": 5}]}
    jobs = [{"start": [0, 0], "goal": [x, 0], "edits": edits} for x in (2, 4)]
    near, far = answers("map.npy", write("jobs.json", settings | {"jobs": jobs}))
    assert near["cost"] == pytest.approx(cost, rel=1e-3)
    assert far["status"] == "no_path"


def test_a_layer_in_patches_is_their_middles():
    layers = [FLOOR, {"name": "inn", "char": "I"}]
    jobs = [
        {"start": [10, 0], "goal": "inn"},
        {"start": [0, 1], "via": "inn", "goal": [10, 1], "path": "turns"},
        {"start": [10, 0], "goal": "inn", "partial": True},
        {
            "start": [0, 0],
            "goal": [1, 0],
            "edits": [{"layer": "floor", "circle": "inn", "radius": 1}],
        },
    ]
    settings = {"layers": layers, "partial": True}
    goal, via, partial, edit = on_text("III....I.../........II.", settings, jobs, 1)
    assert goal["goal_index"] == 1 and goal["path"][-1] == [8, 1]
    assert [1, 0] in via["path"] and [8, 1] in via["path"]
    assert '"partial"' in partial["error"] and "only one point" in edit["error"]
    link = {"layers": layers, "links": [{"from": "inn", "to": [5, 0]}]}
    assert "2 patches" in refused("level.txt", write("jobs.json", link))


def test_a_jobs_wall_moves_a_link_end_for_a_large_traveller():
    edit = [{"layer": "wall", "rect": [[3, 0], [3, 0]]}]
    settings = {"agent_radius": 1, "links": [{"from": [2, 0], "to": [8, 0]}]}
    job = {"start": [0, 0], "goal": [8, 0]}
    (edited,) = on_text("......#..", settings, [job | {"edits": edit}])
    assert [edited] == on_text("...#..#..", settings, [job])
    assert edited["path"] == [[0, 0], [1, 0], [8, 0]]


def test_moving_ai_water_joins_only_water():
    write("lake.map", "type octile\nheight 2\nwidth 5\nmap\n.WWW.\n.....\n")
    trips = "-r1,0:3,0", "-r0,0:4,0", "-r0,0:1,0"
    assert [result.get("cost") for result in answers("lake.map", *trips)] == [20, 60, None]


@pytest.mark.parametrize("seed", range(6))
def test_surroundings_against_all_pairs(seed):
    rng = np.random.default_rng(seed)
    pixels = rng.choice([10, 20, 0, 99], (17, 23), p=[0.03, 0.03, 0.03, 0.91])
    layers = [
        {"gray": 10, "penalty": 1},
        {"gray": 20, "penalty": 2},
        {"gray": 0, "walkable": False},
    ]
    known = np.argwhere(pixels != 99)
    ranks = np.vectorize([0, 10, 20].index)(pixels[pixels != 99])
    nearest = [
        (((known - at) ** 2).sum(1) * 3 + ranks).min() % 3 for at in np.ndindex(pixels.shape)
    ]
    save(pixels)
    found = penalties({"layers": layers, "unknown_color": "surroundings", "blur_radius": 0})
    assert found.ravel().tolist() == [[65535, 1, 2][rank] for rank in nearest]


def test_alpha_may_be_ignored_in_a_palette():
    image = Image.fromarray(np.array([[0, 1, 0]], np.uint8), "P")
    image.putpalette([255] * 6)
    image.save("map.png", transparency=1)
    assert '"alpha" to "ignore"' in refused("map.png", "-r0,0:2,0")
    assert answers("map.png", "-r0,0:2,0", "-Dalpha=ignore")[0]["cost"] == 20


def test_a_flagged_number_that_a_layer_names_stays():
    write("tiles.csv", f"0,{2**30 + 5},{2**31 + 5},-1\n")
    layers = [
        {"value": [-1, 0]},
        {"value": 2**30 + 5, "penalty": 1},
        {"value": [[5], 9], "penalty": 70},
    ]
    assert answers("tiles.csv", "-r0,0:3,0", f"-Dlayers={json.dumps(layers)}")[0]["cost"] == 101


def test_small_costs_have_four_digits_everywhere():
    np.save("map.npy", np.full((1, 4), 2.0**-12))  # 0.000244140625, which a step holds exactly
    jobs = [
        {"start": [0, 0], "goal": [3, 0], "report": ["legs", "breakdown", "along"]},
        {"start": [0, 0], "goal": [3, 0], "expect": {"cost": 0.0007324}},
        {"kind": "matrix", "from": [[0, 0], [1, 0]]},
    ]
    route, _, matrix = answers("map.npy", write("jobs.json", {"values": "friction", "jobs": jobs}))
    assert route["costs_so_far"] == [0, 0.0002441, 0.0004883, 0.0007324]
    assert route["cost"] == route["legs"][0]["cost"] == route["breakdown"]["ground"]["cost"]
    assert matrix["costs"] == [[0, 0.0002441], [0.0002441, 0]]
    write("field.json", {"values": "friction", "kind": "field", "start": [0, 0]})
    run("map.npy", "field.json", "-o", "field.npy")
    assert np.load("field.npy").tolist() == [route["costs_so_far"]]
    assert run("map.npy", "field.json", "-fasc").out.endswith("0 0.0002441 0.0004883 0.0007324\n")


def test_free_ground_costs_nothing():
    np.save("map.npy", np.array([[0.0, 0, 0, 1]]))
    assert answers("map.npy", "-Dvalues=friction", "-r0,0:2,0")[0]["cost"] == 0


def test_shapes_in_wkt():
    rows = [
        'pond,"POLYGON ((2 0, 8 0, 8 6, 2 6, 2 0), (4 2, 6 2, 6 4, 4 4, 4 2))"',
        'dots,"MULTIPOINT Z ((0 0 5), (0 6 5))"',
        'way,"GEOMETRYCOLLECTION (LINESTRING (9 0, 9 2), POINT EMPTY)"',
    ]
    save(np.full((7, 10), 255))
    write("shapes.csv", "\n".join(["id,WKT", *rows]))
    edits = [{"layer": "black", "place": "all"}]
    blocked = penalties({"places": {"all": "shapes.csv"}, "edits": edits}) == 65535
    assert blocked.sum() == 7 * 7 - 1 + 2 + 3 and not blocked[3, 5]
    for wrong in "POINT (1)", "POINT (1 2", "CIRCULARSTRING (0 0, 1 1)", "LINESTRING (0 0)", "1 2":
        write("shapes.csv", f'id,WKT\na,"{wrong}"\n')
        assert "line 2" in refused("map.png", "jobs.json")


def test_columns_may_be_chosen_or_found():
    draw(".....")
    write("a.csv", "zone_id,OBJECTID,e,n,x,y\n7,1,4,0,0,0\n7,2,3,0,1,0\n")
    job = {"start": 1, "goal": 2, "report": ["ids"]}
    (found,) = solve({"places": {"a": "a.csv"}}, [job])
    assert found["path"] == [[0, 0], [1, 0]] and found["goal_id"] == "2"
    chosen = {"file": "a.csv", "id": "zone_id", "x": "e", "y": "n"}
    assert solve({"places": {"a": chosen}}, [{"start": [0, 0], "goal": 7}])[0]["cost"] == 30
    write("jobs.json", {"places": {"a": chosen | {"id": "code"}}})
    assert 'no column "code"' in refused("map.png", "jobs.json")


def test_features_go_by_their_own_ids_where_names_repeat():
    names = "Shop", "Shop", "Inn"
    features = [([x, 0], {"id": f"n{x}", "properties": {"name": n}}) for x, n in enumerate(names)]
    points("p.geojson", features)
    places = draw(), "-Dplaces.p=p.geojson", "-Dreport=ids"
    found = answers(*places, "-rn2:Shop", "-rn0:Inn")
    assert [(r["start_id"], r["goal_id"]) for r in found] == [("Inn", "n1"), ("n0", "Inn")]
    as_jobs = answers("map.png", "p.geojson", "-Dgoal=[0,0]")
    assert [(r["id"], r.get("meta")) for r in as_jobs[1:]] == [
        ("n1", {"name": "Shop"}),
        ("Inn", None),
    ]


def test_every_key_of_one_value_is_a_column():
    write("jobs.csv", "kind,from,to,starts,goals,via,via_order\nmatrix,a,b\n,,,a,,b,best\n")
    places = '-Dplaces={"a":[[0,0]],"b":[[2,0],[1,0]]}'
    matrix, tour = answers(draw(), places, "jobs.csv")
    assert matrix["costs"] == [[20, 10]] and tour["order"] == [1, 0]


def test_a_matrix_is_compared_by_its_places():
    def compare(places, report="ids"):
        listed = [{"id": name, "x": x, "y": 0} for name, x in places.items()]
        write(
            "jobs.json",
            {"places": {"p": listed}, "report": report, "jobs": [{"kind": "matrix", "from": "p"}]},
        )
        return run("-c", "golden.json", "-o", "new.json", "map.png", "jobs.json", code=None).out

    draw(".....")
    write("golden.json", "")
    compare({"a": 0, "b": 1, "c": 4})
    write("golden.json", open("new.json").read())
    assert compare({"c": 4, "a": 0, "b": 1}) == ""
    assert compare({"d": 2, "a": 0, "b": 1, "c": 4}).endswith(
        'from has gained "d"; to has gained "d"\n'
    )
    assert 'most between "b" and "a", from 10 to 20' in compare({"b": 2, "a": 0})
    assert "from 3 x 3 to 2 x 2" in compare({"a": 0, "b": 1}, False)


def test_a_link_that_lands_further_along_the_same_line_is_a_change():
    def arguments(end, cost, path):
        link = {"from": [1, 0], "to": [end, 0], "cost": cost}
        job = {"start": [0, 0], "goal": [9, 0], "path": path}
        return "map.png", write("jobs.json", {"blur_radius": 0, "links": [link], "jobs": [job]})

    draw("..#.......")
    run("-o", "golden.json", *arguments(5, 10, "cells"))
    run("-c", "golden.json", *arguments(5, 10, "turns"))
    said = run("-c", "golden.json", *arguments(6, 20, "cells"), code=1).out
    assert "was [5,0] and is [6,0]" in said


def test_a_tables_width_is_compared():
    job = {"kind": "matrix", "from": [[0, 0]], "to": [[1, 0], [2, 0]]}
    files = draw(), write("jobs.json", {"points": "objects", "jobs": [job]})
    write("golden.json", run(*files).out.replace('"width":2', '"width":5'))
    assert "from 1 x 5 to 1 x 2" in run("-c", "golden.json", *files, code=1).out


@pytest.mark.posix
def test_bytes_that_are_not_utf8_reach_no_output():
    latin = b"caf\xe9".decode(errors="surrogateescape")
    assert "UTF-8" in refused(draw(), "-r0,0:1,0", f"-Dlayers.white.name={latin}")
    assert "UTF-8" in refused("map.png", f"-r{latin}:1,0")
    run(draw(name=f"{latin}.png"), "-r0,0:1,0", "-O", "page.html")
    assert "caf\\ufffd" in open("page.html", encoding="utf-8").read()


def test_a_failed_expectation_names_the_map():
    job = {"start": [0, 0], "goal": [2, 0], "expect": {"cost": 5}}
    assert "on level7.png" in run(draw(name="level7.png"), stdin=json.dumps(job), code=1).err


def test_an_array_with_a_negative_side():
    np.save("map.npy", np.zeros((12, 3)))
    write("map.npy", open("map.npy", "rb").read().replace(b"(12, 3)", b"(-2, 3)"))
    assert "damaged" in refused("map.npy", "-i")


def test_aliases_in_yaml():
    ros("map", np.full((3, 3), 254))
    text = (
        open("map.yaml").read().replace("origin: [0, 0, 0]", "pose: &p [&v 5, *v, 0]\norigin: *p")
    )
    assert answers(write("map.yaml", text), "-r5.5,5.5:7.5,5.5")[0]["cost"] == 20


def test_a_mask_of_percentages_must_say_which_to_paint():
    ros("map", np.full((1, 3), 254))
    ros("mask", [[0, 25, 50]], mode="raw")
    edit = {"layer": "occupied", "mask": "mask.yaml"}
    assert '"value"' in refused("map.yaml", "-Pp.png", f"-Dedits={json.dumps([edit])}")
    run("map.yaml", "-Pp.png", f"-Dedits={json.dumps([edit | {'value': [[25], 99]}])}")
    assert (np.array(Image.open("p.png")) == 65535).tolist() == [[False, True, False]]


def test_one_long_row_is_no_map():
    assert "line 1" in refused(write("map.txt", "." * 30000 + "\n." * 30000), "-r0,0:1,0")


@pytest.mark.parametrize("road", ["#c8b48c", "#808080"])
def test_the_starter_keeps_a_lossy_road(road):
    image = Image.new("RGB", (300, 200), "#7fb069")
    ImageDraw.Draw(image).line([(0, 50), (100, 90), (299, 60)], fill=road, width=4)
    image.save("map.jpg", quality=80)
    Image.open("map.jpg").save("map.png")
    starter = json.loads(run("-i", "map.png").out)
    assert len(starter["layers"]) == 2


def test_the_starter_offers_surroundings_for_labels():
    rng = np.random.default_rng(0)
    pixels = np.where(np.arange(200)[:, None] < 150, [160, 208, 160], [104, 104, 176])[None].repeat(
        200, 0
    )
    pixels[5::5, 20] = rng.integers(256, size=(39, 3))
    save(pixels)
    starter = json.loads(run("-i", "map.png").out)
    assert len(starter["layers"]) == 2 and starter["unknown_color"] == "surroundings"


@pytest.mark.parametrize("engine", ["tiles", "plain"])
@pytest.mark.parametrize("far", ["-Dwrap=y", '-Dlinks=[{"from": [0, 0], "to": [0, 6]}]'])
def test_partial_towards_a_goal_with_no_cell_in_range(engine, far):
    lake = drawn("lake.txt", "........../" + "....#####./" * 5 + "..........")
    (route,) = answers(f"-e{engine}", far, "-Dpartial=true", "-Dwithin=1", "-r0,0:6,3", lake)
    assert (route["status"], route["cost"], route["goal"]) == ("partial", 42, [3, 3])


@pytest.mark.parametrize("keys", [{"resolution": 1e-8}, {"resolution": 1, "node_radius": 0.01}])
def test_a_world_whose_cells_doubles_cannot_tell_apart(keys):
    world = json.dumps(keys | {"origin": [1e11, 1e11]})
    route = "-r1e11,1e11:1e11,1e11"
    assert '"origin"' in refused(f"-Dworld={world}", "-Dpath=curve", route, draw())


@pytest.mark.parametrize("resolution, origin", [(1e-8, 9000), (1, 9e11), (0.11, -1e11)])
def test_a_curve_at_the_limit_of_precision(resolution, origin):
    world = {"resolution": resolution, "origin": [origin, origin]}
    start, goal = ([origin + x * resolution, origin + 2.5 * resolution] for x in (0.5, 4.5))
    draw("..#../..#../.....")
    (route,) = solve({"world": world, "path": "curve"}, [{"start": start, "goal": goal}])
    pixels = np.floor((np.array(route["path"]) - origin) / resolution)
    assert set(pixels[pixels[:, 0] == 2, 1]) == {0}

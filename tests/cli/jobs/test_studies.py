"""Shapes from GeoJSON, files of points as jobs, columns, and what results say of their places."""
import csv
import io
import json
import subprocess

import numpy as np
import pytest
from PIL import Image

from support import answers, ascii_grid, draw, penalties, refused, run, save, solve, write

pytestmark = pytest.mark.gdal
FLAT = {"blur_radius": 0}
CLINICS = "name,x,y\nwest,0,0\neast,9,0\n"


def feature(kind, coordinates, /, **properties):
    geometry = {"type": kind, "coordinates": coordinates} if kind else None
    return {"type": "Feature", "properties": properties, "geometry": geometry}


def collection(*features, name="shapes.geojson"):
    return write(name, {"type": "FeatureCollection", "features": features})


def box(left, top, right, bottom):
    return [[left, top], [right, top], [right, bottom], [left, bottom], [left, top]]


def painted(name, **edit):
    edits = [{"layer": "black", "place": "all"} | edit]
    return penalties(FLAT | {"places": {"all": name}, "edits": edits}) == 65535


def picture(cells):
    return "/".join("".join("#" if cell else "." for cell in row) for row in cells)


def test_a_file_of_mixed_features_is_painted_with_its_holes():
    save(np.full((5, 9), 255))
    name = collection(
        feature(None, None),
        feature("MultiPolygon", [[box(-1, -1, 4, 4), box(0, 0, 3, 3)], [box(8, 4, 8, 4)]]),
        feature("LineString", [[6, 0, 17.5], [6, 2, 18]]),
        feature("MultiPoint", [[8, 0], [8, 2]]),
        feature("Polygon", []),
    )
    assert picture(painted(name)) == "#####.#.#/#..##.#../#..##.#.#/#####..../#####...#"


@pytest.mark.parametrize(
    "where, wanted",
    [
        ({"class": [1, 3]}, "#.#."),
        ({"class": "2"}, ".#.."),
        ({"class": [1, 2], "Name": "é"}, ".#.."),
        ({"class": None}, "...#"),
    ],
)
def test_where_chooses_by_properties_and_by_columns(where, wanted):
    draw("....")
    rows = [(0, 1, "a"), (1, 2, "é"), (2, 3.0, "é"), (3, None, "d")]
    points = collection(*(feature("Point", [x, 0], CLASS=k, name=name) for x, k, name in rows))
    table = "x;y;class;name\n" + "".join(f"{x};0;{k or ''};{name}\n" for x, k, name in rows)
    for name in points, write("points.csv", table):
        assert picture(painted(name, where=where)) == wanted


def test_a_point_is_a_disc_of_the_width():
    save(np.full((3, 3), 255))
    assert picture(painted([[1, 1]], width=2)) == ".#./###/.#."


@pytest.mark.outside
@pytest.mark.parametrize("seed", range(8))
def test_shapes_agree_with_gdal_away_from_their_outlines(seed):
    rng = np.random.default_rng(seed)

    def star(middle, low, high):
        turns = np.linspace(0, 2 * np.pi, 12, endpoint=False)
        ring = middle + rng.uniform(low, high, (12, 1)) * np.c_[np.cos(turns), np.sin(turns)]
        return [*ring.tolist(), ring[0].tolist()]

    polygons = [[star(at, 14, 30), star(at, 3, 11)] for at in rng.uniform(0, 100, (3, 2))]
    name = collection(
        feature("MultiPolygon", polygons[:1]), *(feature("Polygon", p) for p in polygons[1:])
    )
    lines = collection(feature("MultiLineString", sum(polygons, [])), name="lines.geojson")
    burnt = []
    for source, options in (name, []), (lines, ["-at"]):
        command = "gdal_rasterize -q -burn 1 -ot Byte -te 0 0 100 100 -tr 1 1".split()
        subprocess.run([*command, *options, source, f"{source}.tif"], check=True)
        burnt.append(np.array(Image.open(f"{source}.tif"))[::-1] > 0)
    save(np.full((100, 100), 255))
    outline = np.pad(burnt[1], 1)
    near_outline = np.any([outline[y : y + 100, x : x + 100] for y, x in np.ndindex(3, 3)], 0)
    away = ~near_outline & np.pad(np.ones((98, 98), bool), 1)
    assert burnt[0][away].any() and (painted(name) == burnt[0])[away].all()


@pytest.mark.parametrize(
    "wrong, message",
    [
        (feature("LineString", [[0, 0]]), "feature 1: a line needs at least 2 points"),
        (feature("Polygon", box(0, 0, 1, 1)), "feature 1: a ring needs at least 3"),
        (feature("Point", ["0", 0]), "feature 1: its coordinates must be numbers"),
        (feature("Circle", [0, 0]), "feature 1: is not a point, a line or a polygon"),
    ],
)
def test_a_wrong_feature_is_named(wrong, message):
    name = collection(feature("Point", [0, 0]), wrong)
    assert message in refused(draw(), "-r0,0:1,0", f"-Dplaces.all={name}")
    good, bad = answers("map.png", name, "-Dgoal=[0,0]", code=1)
    assert good["status"] == "ok" and message in bad["error"]


def test_geojson_that_is_cut_off_anywhere_is_refused():
    text = json.dumps({"type": "FeatureCollection", "features": [feature("Point", [0, 0])]})
    for length in range(1, len(text), 7):
        refused(draw(), "-r0,0:1,0", "-Dplaces.all=" + write("cut.geojson", text[:length]))


def test_a_shape_cannot_stand_for_a_point():
    draw(".....")
    places = {"places": {"all": collection(feature("LineString", [[1, 0], [3, 0]], id="road"))}}
    (result,) = solve(places, [{"start": [0, 0], "via": "road", "goal": [4, 0]}], code=1)
    assert result["error"].startswith('via: "road" has a line or a polygon')
    link = {"links": [{"from": [0, 0], "to": "road"}]}
    assert "only points can stand" in refused("map.png", write("jobs.json", places | link))


def test_a_blocked_shape_snaps_as_a_whole():
    draw(".#####..")
    places = FLAT | {"places": {"lake": collection(feature("LineString", [[1, 0], [5, 0]]))}}
    job = {"start": [7, 0], "goal": "lake"}
    blocked, snapped = solve(places, [job, job | {"snap": 1}])
    assert blocked["status"] == "goal_blocked" and snapped["path"] == [[7, 0], [6, 0]]


def test_partial_leaves_from_the_start_that_gets_nearest():
    draw("..#..#.")
    (result,) = solve(FLAT, [{"starts": [[0, 0], [3, 0]], "goal": [6, 0], "partial": True}])
    assert (result["status"], result["start_index"], result["goal"]) == ("partial", 1, [4, 0])


@pytest.mark.parametrize("form", ["csv", "geojson", "sequence"])
def test_villages_go_to_their_nearest_clinics(form):
    rows = [("=a()", 2, "12"), ("b", 7, "+3")]
    features = [feature("Point", [x, 0], name=name, kind=people) for name, x, people in rows]
    text = {
        "csv": "name,X,Y,kind\n" + "".join(f"{name},{x},0,{people}\n" for name, x, people in rows),
        "geojson": json.dumps({"type": "FeatureCollection", "features": features}, indent=1),
        "sequence": "".join(f"\x1e{json.dumps(one)}\n" for one in features),
    }[form]
    study = "-W", draw("." * 10), write("villages", text), "-Dgoals=clinics"
    study += ("-Dplaces.clinics=" + write("clinics.csv", CLINICS),)
    first = answers(*study)[0]
    assert first == first | {"id": "=a()", "meta": {"kind": "12"}, "cost": 20, "goal_index": 0}
    assert [result["id"] for result in answers(*study, "-S2/2")] == ["b"]
    columns = '-Dcolumns=["id","goal_id","meta.kind","breakdown.white.length","meta.none"]'
    assert list(csv.reader(io.StringIO(run(*study, columns, "-fcsv").out)))[1:] == [
        ["'=a()", "west", "12", "2", ""],
        ["b", "east", "'+3", "2", ""],
    ]
    properties = json.loads(run(*study, columns, "-fgeojson").out)["features"][1]["properties"]
    assert list(properties.values()) == ["b", "east", "+3", 2, None]


def test_a_column_of_goals():
    places = draw("." * 10), "-Dplaces.clinics=" + write("clinics.csv", CLINICS)
    for header in "x,y,goals", "start_x,start_y,goals":
        assert answers(*places, write("jobs.csv", f"{header}\n2,0,east\n"))[0]["cost"] == 70
    both = write("jobs.csv", "start,goal,goals\nwest,east,\nwest,,clinics\n")
    assert [result["cost"] for result in answers(*places, both)] == [90, 0]


def test_a_default_goal_reaches_only_routes_and_corridors_without_one():
    draw(".....")
    jobs = [{}, {"goals": [[1, 0]]}, {"via": [[2, 0]], "via_order": "listed"}]
    jobs += [{"kind": "corridor"}, {"kind": "field"}]
    results = solve(FLAT | {"goal": [4, 0]}, [{"start": [0, 0]} | job for job in jobs])
    assert [result.get("cost") for result in results] == [40, 10, 20, 40, None]
    lines = write("jobs.jsonl", '{"start": [0, 0], "goal": [4, 0]}\n{"start": [0, 0]}')
    assert [result["status"] for result in answers("map.png", lines, code=1)] == ["ok", "invalid"]
    assert "keep one" in refused("map.png", lines, "-Dgoal=[0,0]", "-Dgoals=white")


def test_columns_of_a_matrix_and_a_column_that_no_result_has():
    job = {"id": "m", "kind": "matrix", "from": "clinics", "meta": {"a.b": 1}}
    settings = {"places": {"clinics": write("clinics.csv", CLINICS)}, "jobs": [job]}
    settings["columns"] = ["to", "cost", "meta.a.b"]
    done = run(draw("." * 10), write("jobs.json", settings), "-fcsv")
    assert done.out.splitlines()[:3] == ["to,cost,meta.a.b", "west,0,1", "east,90,1"]
    assert 'did you mean "cost"' in refused("map.png", "jobs.json", '-Dcolumns=["cots"]')


def test_a_stop_that_cannot_be_reached_is_named():
    stops = [{"id": name, "x": x, "y": 0} for name, x in (("island", 4), ("near", 1))]
    job = {"start": [0, 0], "via": "stops", "via_order": "best"}
    done = run(draw("...#."), write("jobs.json", {"places": {"stops": stops}, "jobs": [job]}))
    assert '"no_path"' in done.out and 'via[0] "island", at 4,0, cannot be reached' in done.err


def test_expecting_steps_clearance_and_passes():
    draw("...../...../#####")
    gate = collection(feature("LineString", [[2, 0], [2, 1]], id="gate"))
    sound = {"steps": 4, "clearance": [1.5, None], "passes": ["gate", "white", [3, 0]]}
    wrong = {"steps": [0, 3], "clearance": 9, "passes": [[3, 1]]}
    jobs = [{"start": [0, 0], "goal": [4, 0], "expect": expect} for expect in (sound, wrong)]
    first, second = solve(FLAT | {"places": {"gates": gate}}, jobs, code=1)
    assert "failed" not in first and second["failed"] == [
        "steps is 4, expected 0 to 3",
        "clearance is 1.5, expected 9",
        "the path does not pass 3,1",
    ]


def test_heights_along_a_route():
    job = write("jobs.json", {"start": [0.5, 0.5], "goal": [2.5, 0.5], "report": ["along"]})
    (result,) = answers(ascii_grid([[-0.25, 0, 0.125]]), job, "-Dvalues=elevation")
    assert result["heights"] == [-0.25, 0, 0.125]


@pytest.mark.outside
@pytest.mark.parametrize("directions", [8, 16])
def test_a_raster_has_a_band_of_moves(directions):
    from osgeo import gdal

    job = {"kind": "field", "starts": [[0, 0]], "report": ["moves"], "nearest": True}
    settings = {"links": [{"from": [0, 0], "to": [3, 0]}], "directions": directions}
    run(draw("..#.."), write("jobs.json", FLAT | settings | {"jobs": [job]}), "-o", "out.tif")
    bands = gdal.Open("out.tif").ReadAsArray()[:, 0].tolist()
    assert bands == [[0, 10, -1, 10, 20], [0, 0, -1, 0, 0], [-1, 2, -1, 32, 2]]


def test_a_golden_difference_names_a_matrixs_places():
    places = {"places": {"all": [{"id": "home", "x": 0, "y": 0}]}}
    layers = [{"color": "#ffffff"}, {"name": "door", "color": "#000000"}]
    job = {"kind": "matrix", "from": "home", "to": "door"}
    files = draw("..#"), write("jobs.json", FLAT | places | {"layers": layers, "jobs": [job]})
    run(*files, "-o", "golden.json")
    said = run(*files, "-c", "golden.json", "-Dstraight_cost=20", code=1).out
    assert 'between from[0] "home" and to[0] at 2,0, from 20 to 40' in said

"""Maps in CSV, in text and in NumPy's format, and how links and wrapped edges are written."""
import io
import json

import numpy as np
import pytest

from support import answers, ascii_grid, draw, refused, run, starter_of, write

pytestmark = pytest.mark.gdal
TILES = '-Dlayers=[{"value":[-1,0]},{"value":1,"walkable":false}]', "-Dblur_radius=0"
AROUND = [[0, 0], [0, 1], [1, 1], [2, 1], [2, 0]]


def npy(array):
    content = io.BytesIO()
    np.save(content, array)
    return content.getvalue()


@pytest.mark.parametrize(
    "name, content",
    [
        ("tiled.csv", "-1,1,-1\n-1,-1,-1\n"),
        ("ldtk.csv", "0,1,0,\n0,0,0"),
        ("excel.CSV", '\ufeff0;"1";-0,5\r\n0;0;0\r\n\r\n'),
        ("sheet.tsv", "0\t1\t0\r\n0\t0\t0\r\n".encode("utf-16")),
        *[
            ("array.npy", npy(np.array([[0, 1, 0], [0, 0, 0]], kind, order=order)))
            for kind in ("?", "u1", ">i2", "<i8", "<f4", ">f8")
            for order in "CF"
        ],
    ],
    ids=lambda value: value if isinstance(value, str) and "\n" not in value else "",
)
def test_a_grid_of_numbers_as_it_is_saved(name, content):
    assert answers("-W", write(name, content), *TILES, "-r0,0:2,0")[0]["path"] == AROUND


@pytest.mark.parametrize(
    "content",
    [".#.\n...", "\ufeff. .\r\n...\r\n", "type octile\nheight 2\nwidth 3\nmap\n.@.\n..G\n"],
)
def test_a_grid_of_characters(content):
    assert answers("-W", write("level.map", content), "-r0,0:2,0")[0]["path"] == AROUND


@pytest.mark.parametrize(
    "name, content, cause",
    [
        ("a.csv", "0,1,0\n0,0\n", "line 2"),
        ("a.csv", "0,1\n0,x\n", "line 2"),
        ("a.csv", "", "empty"),
        ("a.txt", ".\t.\n", "line 1"),
        ("a.txt", "..\n.é\n", "é"),
        ("a.map", "type octile\nheight 3\nwidth 2\nmap\n..\n", "3"),
        ("a.npy", npy(np.zeros((2, 2, 3))), "dimensions"),
        ("a.npy", npy(np.zeros((0, 2))), "empty"),
        ("a.npy", npy(np.array([[{}]])), "objects"),
        ("a.npy", npy(np.zeros((9, 9)))[:-8], "cut short"),
        ("a.npy", npy(np.zeros((9, 9))).replace(b"(9, 9), }      ", b"(60000,60000)} "), "limit"),
    ],
    ids=lambda value: value if isinstance(value, str) and "\n" not in value else "",
)
def test_a_wrong_grid_is_refused_with_its_cause(name, content, cause):
    assert cause in refused(write(name, content), "-r0,0:1,0")


@pytest.mark.parametrize(
    "name, content",
    [("a.csv", "0,1,0\n0,0,0"), ("a.txt", ".#.\n.~."), ("a.npy", npy(np.eye(3, dtype=bool)))],
    ids=["csv", "text", "npy"],
)
def test_a_starter_runs(name, content):
    starter = starter_of(run("-i", write(name, content)).out)
    assert answers(name, write("jobs.json", starter))[0]["status"] == "ok"


def test_a_field_and_a_matrix_as_arrays():
    for job, wanted in (
        ({"kind": "field", "start": [0, 0]}, [[0, 10, np.inf, np.inf]]),
        ({"kind": "matrix", "from": [[0, 0]], "to": [[1, 0], [3, 0]]}, [[10, np.inf]]),
    ):
        run(draw("..#."), write("job.json", job), "-Dblur_radius=0", "-o", "costs.npy")
        assert np.load("costs.npy").tolist() == wanted


def test_lines_are_cut_at_links_and_wrapped_edges():
    route = draw("..#..#.."), "-r1,0:4,0", "-Dwrap=x", '-Dlinks=[{"from":[6,0],"to":[3,0]}]'
    geometry = json.loads(run(*route, "-fgeojson").out)["features"][0]["geometry"]
    assert geometry["coordinates"] == [[[1, 0], [0, 0]], [[7, 0], [6, 0]], [[3, 0], [4, 0]]]
    assert geometry["type"] == "MultiLineString"
    assert '"MULTILINESTRING ((1 0,0 0),(7 0,6 0),(3 0,4 0))"' in run(*route, "-fcsv").out


@pytest.mark.parametrize(
    "link, code", [({"to": [9, 0]}, 2), ({"to": [2, 0], "cost": 0}, 2), ({"to": [1, 0]}, 0)]
)
def test_a_wrong_or_shut_link_is_named(link, code):
    links = json.dumps([{"id": "lift", "from": [0, 0]} | link])
    assert '"lift"' in run(draw(".#."), "-r0,0:2,0", f"-Dlinks={links}", code=code).err


def test_the_date_line_is_one_step():
    name = ascii_grid(np.ones((3, 360)), place="xllcorner -180\nyllcorner -1.5\ncellsize 1")
    route = name, "-r179.5,0:180.5,0", "-Dvalues=friction", "-Dworld.crs=EPSG:4326"
    assert answers("-W", *route, "-Dwrap=none")[0]["steps"] > 100
    (result,) = answers("-W", *route)
    assert result["path"] == [[179.5, 0], [-179.5, 0]]
    assert result["length"] == pytest.approx(111195, abs=1)


@pytest.mark.parametrize("rows", ["-1,door,-1\n-1,0,-1\n", "-1,0\ndoor,-1\n"])
def test_a_tiles_name_in_a_csv_from_tiled_is_explained(rows):
    message = refused("-i", write("walls.csv", rows))
    assert "Tiled" in message and "door" in message and "header" not in message

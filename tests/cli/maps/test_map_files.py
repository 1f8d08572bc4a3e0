"""Maps other than PNG, their coordinates, and layers by value. GDAL's part is in test_gdal.py."""
import json
import shutil
import subprocess
from pathlib import Path

import numpy as np
import pytest
from PIL import Image

from support import BUILD, ROOT, answers, ascii_grid, draw, numbers_in, penalties, read_back
from support import refused, run, save, solve, write

pytestmark = pytest.mark.gdal
VALLEY = ROOT / "testdata/valley"
BLACK, WHITE = "#000000", "#ffffff"


@pytest.mark.parametrize(
    "content, colors",
    [
        (b"P1\n# c\n3 2\n010\n1 0 1", [[WHITE, BLACK, WHITE], [BLACK, WHITE, BLACK]]),
        (b"P4 9 1\n\x55\x80", [[WHITE, BLACK] * 4 + [BLACK]]),
        (b"P2#c\n3 1 4 0 2 4", [[BLACK, "#808080", WHITE]]),
        (b"P5 2 1 255\n\n\xff", [["#0a0a0a", WHITE]]),
        (b"P5\r\n2 1\r\n255\r\n\0\xff", [[BLACK, WHITE]]),
        (b"P3 1 2 15 1 2 3 15 0 15", [["#112233"], ["#ff00ff"]]),
        (b"P6 1 1 65535\n\x11\x11\x22\x22\x33\x33", [["#112233"]]),
    ],
)
def test_pnm(content, colors):
    assert read_back(write("map", content)) == colors


def test_deep_pgm_keeps_its_numbers():
    assert numbers_in(write("map", b"P5 2 1 1000\n\x03\xe8\x01\x02")).tolist() == [[1000, 258]]


def test_ascii_grid_as_people_save_it():
    text = "NCOLS 3\r\nnrows  2\r\nXLLCENTER 10\r\nyllcenter 20\r\nCellSize 2\r\n"
    write("map", text + "nodata_value -1\r\n 1,5 -1 2e2\r\n0.1\r\nnan\t-7\r\n")
    np.testing.assert_equal(numbers_in("map"), [[1.5, np.nan, 200], [0.1, np.nan, -7]])
    assert "x from 9 to 15, y from 19 to 23" in run("-i", "map").err
    assert "byte-order mark" in refused("-i", write("map", "\ufeff" + text))


HEADER = "ncols 2\nnrows 1\nxllcorner 0\nyllcorner 0\ncellsize 1\n"


@pytest.mark.parametrize(
    "content, says",
    [
        (b"P5 2 2 255\n\0\0\0", "cut short"),
        (b"P5 9000 9000 255\n\0", "cut short"),
        (b"P5 70000 1 255\n\0", "limit of 65535"),
        (b"P5 1 1 9\n\x0a", "above the header's greatest"),
        (b"P2 1 1 9\n\n10", "line 3"),
        (b"P2 0 1 9 1", "width"),
        (HEADER + "1", "cut short"),
        (HEADER + "1 2 3", "expected the end"),
        (HEADER + "1 x", 'line 6: expected a number, not "x"'),
        (HEADER + "1 NA", 'expected a number, not "NA"'),
        (HEADER.replace("cellsize 1", "") + "1 2", "damaged"),
        (b"SQLite format 3\0", "gdal_translate"),
    ],
)
def test_damaged_maps(content, says):
    assert says in refused("-i", write("map", content))


def test_a_cut_off_tiff_is_never_read():
    whole = (VALLEY / "cover.tif").read_bytes()
    for size in [*range(4, len(whole) - 1, 97), len(whole) - 2]:
        assert "damaged" in refused("-i", write("map.tif", whole[:size])), size


@pytest.mark.parametrize("name", ["cover.tif", "map.asc", "map.pgm"])
def test_maps_come_through_a_pipe(name):
    shutil.copy(VALLEY / "cover.tif", ".")
    ascii_grid(np.arange(90000).reshape(300, 300) % 7)
    draw("..#/...", "map.pgm")
    assert run("-i", "-", stdin=Path(name).read_bytes()).out == run("-i", name).out


@pytest.mark.release
def test_a_minimal_build_says_what_to_install():
    def said(*arguments):
        done = subprocess.run(
            [BUILD / "blurpath-minimal", *arguments], capture_output=True, text=True
        )
        return done.returncode, done.stdout + done.stderr

    assert said("-r0,0:2,0", draw()) == (0, run("-r0,0:2,0", "map.png").out)
    for package, arguments in (
        ("libgdal-dev", ["-i", VALLEY / "cover.tif"]),
        ("libgdal-dev", ["-P", "out.tif", "map.png"]),
        ("libyaml-dev", ["-i", ROOT / "testdata/warehouse/map.yaml"]),
    ):
        code, message = said(*arguments)
        assert code == 2 and package in message and package in said("-vV")[1]
    assert run("-vV").out.startswith(run("-V").out) and "reads GeoTIFF" in run("-vV").out


# ---- Layers by value


def test_values_ranges_and_no_data():
    ascii_grid([[-5, 0.1, 2.5, 5, 10, 99, -9999]], "map.png")
    layers = [
        {"value": [None, -1], "penalty": 1},
        {"value": 0.1, "penalty": 2},
        {"value": [0, 10], "penalty": [0, 10]},
        {"value": [10, None], "penalty": 4},
    ]
    settings = {"layers": layers, "blur_radius": 0, "unknown_color": "walkable"}
    assert penalties(settings).tolist() == [[1, 2, 3, 5, 10, 4, 65535]]
    layers.append({"value": "nodata", "penalty": 9})
    assert penalties(settings)[0, -1] == 9


def test_a_float_is_named_by_its_decimals():
    Image.fromarray(np.float32([[0.1, 0.3, np.inf]])).save("map.png", "tiff")
    layers = [{"value": 0.1, "penalty": 1}, {"value": [0.2, 0.3], "penalty": 2}]
    assert penalties({"layers": layers, "blur_radius": 0}).tolist() == [[1, 2, 65535]]


def test_a_value_is_a_palette_index_and_a_gray_a_colour():
    image = Image.fromarray(np.uint8([[0, 1, 2, 3]]), "P")
    image.putpalette([9, 9, 9] * 3 + [1, 2, 3])
    image.save("map.png", transparency=3)
    layers = [{"value": 1, "penalty": 5}, {"gray": 9, "penalty": 7}, {"value": 2, "penalty": 1}]
    assert penalties({"layers": layers, "blur_radius": 0}).tolist() == [[7, 5, 7, 65535]]


@pytest.mark.parametrize(
    "layer, says",
    [
        ({"value": 1}, "2.5: 2 pixels, first at 1,0"),
        ({"value": [1, None], "penalty": [0, 9]}, "both ends"),
        ({"value": [3, 1]}, "low end first"),
        ({"value": "nodata", "color": "fff"}, "give one of"),
    ],
)
def test_wrong_values(layer, says):
    assert says in refused("-i", ascii_grid([[1, 2.5, 2.5]]), "-D", f"layers={json.dumps([layer])}")


@pytest.mark.parametrize("numbers", [[[1, 2, -9999]], [[0, 1, 3, 2]], [[70]]])
def test_starters_run(numbers):
    assert all(
        r["status"] in ("ok", "partial")
        for r in answers("map.asc", "-", stdin=run("-i", ascii_grid(numbers)).out)
    )


# ---- Coordinates


def test_keys_override_the_file():
    ascii_grid([[1, 1, 1]], "map.png", "xllcorner 100\nyllcorner 200\ncellsize 10")

    def path(world, start, goal):
        job = {"start": start, "goal": goal}
        return solve({"layers": [{"value": 1}], "world": world}, [job])[0]["path"][1]

    assert path(None, [101, 201], [129, 209]) == [115, 205]
    assert path({"origin": [0, 0]}, [1, 1], [29, 9]) == [15, 5]
    assert path({"resolution": [2, 2.01]}, [101, 201], [105, 201]) == [103, 201.005]
    assert path("pixels", [0, 0], [2, 0]) == [1, 0]


def test_nodes_start_at_the_top_when_y_grows_down():
    draw("..../..../####")
    world = {"resolution": 1, "y": "down", "node_radius": 1}
    jobs = [{"start": [0, 0], "goal": goal} for goal in ([3.9, 1.9], [0, 2], [0, -0.1])]
    assert [r["status"] for r in solve({"world": world}, jobs)] == [
        "ok",
        "goal_blocked",
        "goal_outside",
    ]


def test_world_files():
    draw(".../...")
    write("map.pgw", "10\r\n0\r\n0\r\n-10\r\n105,0\r\n215\r\n")
    assert 'world.file="map.pgw"' in run("-i", "map.png").err
    assert "x from 0 to 3," in run("-r105,215:125,215", "map.png").err
    route = "-r105,215:125,215", "-Dworld.file=map.pgw", "map.png"
    assert answers(*route)[0]["path"][1] == [115, 215]
    assert "is also an input" in refused("-o", "map.pgw", *route)
    for text, says in (
        ("10 1 1 -10 0 0", "rotation"),
        ("1 2 3", "six numbers"),
        (" " * 2**21, "1 MiB"),
    ):
        write("map.pgw", text)
        assert says in refused(*route)


def test_the_extent_is_given_once():
    assert run("-r0,0:9,9", "-r9,9:0,0", draw()).err.count("x from 0 to 3, y from 0 to 1") == 1


@pytest.mark.parametrize(
    "crs, length",
    [("EPSG:4326", 111195.08), ("urn:ogc:def:crs:OGC:1.3:CRS84", 111195.08), ("EPSG:32633", 1)]
    + [("urn:ogc:def:crs:EPSG::3857", 1), ("+proj=longlat +datum=WGS84", 111195.08)],
)
def test_the_names_of_a_crs(crs, length):
    world = {"resolution": 1, "origin": [0, -0.5], "crs": crs}
    (route,) = answers("-W", "-r0.5,0:1.5,0", f"-Dworld={json.dumps(world)}", draw())
    assert route["length"] == length


@pytest.mark.parametrize("crs", ["UTM 33", "EPSG:1", "own.prj", "ESRI::own.prj"])
def test_a_crs_is_never_a_file(crs):
    write("own.prj", 'GEOGCS["x",DATUM["y",SPHEROID["z",6378137,298]],UNIT["degree",0.0174533]]')
    assert "knows no CRS" in refused(
        "-r0,0:1,0", "-Dworld.resolution=1", f"-Dworld.crs={crs}", draw()
    )


# ---- ROS


def ros_map(pixels, image="map.pgm", **changes):
    Path("maps").mkdir(exist_ok=True)
    save(pixels, f"maps/{image}")
    keys = {"image": image, "resolution": 0.5, "origin": "[-1, 2.0, 0]", "negate": 0}
    keys |= {"occupied_thresh": 0.6, "free_thresh": 0.2} | changes
    lines = [f"{key}: {value}\n" for key, value in keys.items() if value is not None]
    return write("maps/map.yaml", "# saved\n---\nextra: {a: [1, {image: b}]}\n" + "".join(lines))


def ros_penalties(name, *options):
    run(
        "-P",
        "out.png",
        "-Dblur_radius=0",
        "-Dlayers.unexplored.walkable=true",
        "-Dlayers.unexplored.penalty=500",
        *options,
        name,
    )
    return np.asarray(Image.open("out.png"))[0].tolist()


@pytest.mark.parametrize(
    "greys, changes, wanted",
    [
        ([255, 204, 203, 103, 102, 0], {}, [0, 0, 500, 500, 65535, 65535]),
        ([0, 51, 52, 153], {"negate": "true"}, [0, 0, 500, 65535]),
        ([204, 153, 128, 102], {"mode": "scale"}, [0, 50, 75, 65535]),
        ([0, 1, 99, 100, 101], {"mode": "Raw", "negate": 1}, [0, 1, 99, 65535, 500]),
        ([[255, 255], [255, 254], [0, 0]], {"image": "map.png"}, [0, 500, 500]),
    ],
)
def test_ros_maps_are_read_as_nav2_does(greys, changes, wanted):
    assert ros_penalties(ros_map([greys], **changes)) == wanted


def test_ros_maps_are_in_metres():
    name = ros_map([[254] * 3, [0] * 3])
    assert answers("-r-0.9,2.9:0.4,2.5", name)[0]["path"] == [
        [-0.9, 2.9],
        [-0.25, 2.75],
        [0.4, 2.5],
    ]
    assert "is also an input" in refused("-o", "maps/map.pgm", "-r0,0:0,0", name)
    assert "a stream may not" in refused("-i", "-", stdin=Path(name).read_bytes())


@pytest.mark.parametrize(
    "changes, says",
    [
        ({"origin": "[0, 0, 0.1]"}, "yaw"),
        ({"origin": "[0, 0]"}, "[x, y, yaw]"),
        ({"free_thresh": None}, 'needs "free_thresh"'),
        ({"resolution": "fine"}, "resolution: must be a number"),
        ({"mode": "binary"}, "trinary, scale or raw"),
        ({"negate": "[0"}, "not valid YAML"),
        ({"other": "[" * 100000}, "64 levels"),
        ({"other": "a" * 2**20}, "1 MiB"),
    ],
)
def test_wrong_ros_maps(changes, says):
    assert says in refused("-i", ros_map([[0]], **changes))


def test_a_ros_map_needs_its_image():
    name = ros_map([[0]])
    shutil.copy(name, "maps/map.pgm")
    assert "YAML again" in refused("-i", name)
    Path("maps/map.pgm").unlink()
    assert "maps/map.pgm: cannot open" in refused("-i", name)

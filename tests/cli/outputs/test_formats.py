"""Results and drawings, read back by other programs."""
import csv
import io
import json
import subprocess
from xml.etree import ElementTree

import numpy as np
import pytest
from PIL import Image
from scipy import ndimage

from support import JOB, draw, refused, run, solve, write

JOBS = [
    JOB | {"id": "a"},
    {"id": 7, "start": [1, 0], "goal": [1, 0]},
    {"id": "c", "start": [0, 0], "goal": [9, 0]},
]
SVG = "{http://www.w3.org/2000/svg}"


def test_the_exact_bytes_of_json():
    write(
        "jobs.json",
        [{"id": "scout", "start": [0, 0], "goal": [2, 2]}, {"start": [0, 0], "goal": [9, 9]}],
    )
    assert run(draw(".../.../..."), "jobs.json").out == (
        '{"format":1,"grid":{"width":3,"height":3,"penalty_min":0,"penalty_max":0},"results":[\n'
        '{"id":"scout","status":"ok","cost":28,"length":2.828,"steps":2,'
        '"path":[[0,0],[1,1],[2,2]]},\n'
        '{"id":1,"status":"goal_outside"}\n]}\n'
    )


def test_csv_keeps_text_as_text():
    ids = ["=1+1", " @x", "-a", 'a,"b"\nc', "plain", -5]
    output = run("-f", "csv", draw(), write("jobs.json", [JOB | {"id": id} for id in ids])).out
    rows = list(csv.reader(io.StringIO(output)))
    assert [row[0] for row in rows] == ["id", "'=1+1", "' @x", "'-a", 'a,"b"\nc', "plain", "-5"]
    assert rows[1][1:] == ["ok", "20", "2", "2", "LINESTRING (0 0,1 0,2 0)"]


@pytest.mark.outside
@pytest.mark.parametrize(
    "name, options", [("out.csv", ["-oo", "GEOM_POSSIBLE_NAMES=path"]), ("out.geojson", [])]
)
def test_gdal_reads_them(name, options):
    run(
        "-o",
        name,
        "-D",
        'world={"resolution":1,"origin":[-0.5,-0.5],"crs":"EPSG:32633"}',
        draw(),
        write("jobs.json", JOBS),
    )
    info = subprocess.check_output(["ogrinfo", "-al", *options, name], text=True)
    assert "Feature Count: 3" in info and "= goal_outside" in info
    assert "  LINESTRING (0 0,1 0,2 0)" in info and "  LINESTRING (1 0,1 0)" in info
    assert options or "UTM zone 33N" in info


@pytest.mark.parametrize("format", ["csv", "geojson"])
def test_a_table_does_not_fit_a_format_of_routes(format):
    write("jobs.json", [JOB, {"kind": "field", "start": [0, 0]}])
    assert f"job 1: {format} holds only routes" in refused("-f", format, draw(), "jobs.json")


@pytest.mark.parametrize("form", ["cells", "smooth", "curve", "none"])
def test_the_drawn_path_has_no_gaps(form):
    draw("/".join(["." * 20] * 3 + ["#" * 17 + "..."] + ["." * 20] * 3))
    results = solve(
        {"path": form},
        [{"start": [1, 1], "goal": [1, 5]}, {"start": [9, 3], "goal": [99, 0]}],
        "-O",
        "out.png",
    )
    pixels = np.asarray(Image.open("out.png").convert("RGB"))
    assert pixels.shape == (280, 800, 3) and ("path" in results[0]) == (form != "none")
    yellow = (pixels == [0xF0, 0xE4, 0x42]).all(2)
    pieces, _ = ndimage.label(ndimage.binary_dilation(yellow, iterations=2))  # over arrows' edges
    line = np.bincount(pieces.ravel())[1:].argmax() + 1
    assert line in pieces[50:70, 60:75] and line in pieces[210:230, 60:75]
    assert pixels[140, 380].tolist() == [0xD5, 0x5E, 0]  # the blocked start is a cross,
    assert pixels[20, 799].tolist() == [0, 0, 0]  # and its goal a bullseye at the map's edge


def test_svg_has_a_legend_and_keeps_text_as_text():
    draw()
    solve(
        {"layers": [{"name": "<b>&", "color": "fff"}]},
        [JOB | {"id": "</text>\x01\uffff"}, JOBS[2]],
        "-O",
        "out.svg",
    )
    picture = ElementTree.parse("out.svg")
    texts = [text.text for text in picture.iter(SVG + "text")]
    assert texts[3:] == ["c: goal_outside", "</text>\ufffd\ufffd: cost 20", "<b>&: penalty 0"]
    assert picture.find(f"{SVG}g/{SVG}polyline").get("points") == "133,133 665,133"


@pytest.mark.outside
def test_librsvg_opens_the_drawing_of_a_large_noisy_map():
    pixels = np.random.default_rng(1).integers(1, 256, (3000, 3000, 3), np.uint8)
    Image.fromarray(pixels).save("map.png", compress_level=0)
    run("-O", "out.svg", "-r0,0:9,9", "-Dunknown_color=walkable", "map.png")
    subprocess.run(["rsvg-convert", "-o", "out.png", "out.svg"], check=True)
    assert np.array_equal(np.asarray(Image.open("out.png"))[50:3000, :3000, :3], pixels[50:])


def test_layers_with_one_label_share_a_key():
    Image.fromarray(np.uint8([[255, 255, 9]])).save("map.png")
    write(
        "jobs.json",
        {
            "layers": [{"name": "unknown", "color": "fff"}],
            "unknown_color": "walkable",
            "report": True,
            "jobs": [JOB],
        },
    )
    assert json.loads(run("map.png", "jobs.json").out)["results"][0]["layers"] == {"unknown": 2}

"""Writes the fuzzers' first inputs and dictionaries into a folder."""
import io
import itertools
import json
import random
import re
import sys
from pathlib import Path

import numpy as np
import png

ROOT = Path(__file__).resolve().parents[2]
JOBS = [
    {
        "id": "a",
        "meta": [1],
        "start": [0, 0],
        "via": [[5, 5]],
        "goal": [17, 3],
        "partial": True,
        "snap": 2,
        "path": "smooth",
        "ties": "fewest_turns",
        "report": True,
        "expect": {"cost": [0, 9], "avoids": ["white"]},
    },
    {"start": {"x": 1, "y": 1}, "goals": [[9, 9], [3, 0]], "max_cost": 500},
    {"kind": "matrix", "from": [[0, 0], [5, 5]]},
    {"kind": "field", "goals": [[1, 1], "white"], "nearest": True, "snap": 1, "expect": {}},
    {"start": "a", "goal": "(3, 4)", "via": "white", "profile": ""},
    {"starts": "white", "via": [[5, 5], [1, 8]], "via_order": "best", "expect": {"passes": "a"}},
    {"starts": [[0, 0], "a"], "goal": [9, 4], "report": ["ids", "legs", "breakdown", "along"]},
    {"kind": "corridor", "starts": "all", "goals": [[9, 9]], "slack": 0.1},
    {"kind": "field", "starts": "all", "nearest": True, "report": ["moves"]},
    {"start": [1, 1], "edits": [{"layer": "black", "place": "all", "where": {"id": "a"}}]},
]
LEVEL = {"wrap": "xy", "agent_size": 2, "directions": 16, "goals": "white", "jobs": JOBS}
LEVEL |= {"links": [{"from": [0, 0], "to": [16, 5]}], "columns": ["id", "legs.0.cost", "meta.a"]}
LEVEL |= {"places": {"all": [{"id": "a", "x": 1, "y": 2}]}}
RING = [[1, 1], [9, 1], [9, 9, 0], [1, 1]]
SHAPES = [
    {"type": "MultiPolygon", "coordinates": [[RING, RING[::-1]]]},
    {"type": "GeometryCollection", "geometries": [{"type": "LineString", "coordinates": RING}]},
    None,
]
FEATURES = [
    {"type": "Feature", "properties": {"name": 1, "goals": "white"}, "geometry": shape}
    for shape in SHAPES
]
GEOJSON = json.dumps({"type": "FeatureCollection", "features": FEATURES}).encode()
WORLD = {"world": {"size": [9, 9], "center": [4, 4], "node_radius": 0.3, "axes": "xz"}}
WORLD |= {"places": {"all": [{"id": "a", "x": 1, "z": 2}]}, "points": "objects"}
JSON_WORDS = ["1e308", "1e-300", "null", "\\\\ud800", "//"]
PNM = [
    b"P1\n# c\n3 2\n010\n1 0 1\n",
    b"P2 2 2 300 0 150 300 7",
    b"P3 1 2 9 0 1 2 9 9 9",
    b"P4 9 1\n\x55\x80",
    b"P5 2 1 255\r\n\x00\xff",
    b"P6 1 1 65535\n\x00\x01\x02\x03\x04\x05",
]
CSV = [
    b'Title\r\nID;Start X;start_y;goal_x;goal_y;note\r\n"a""b";1,5;2;3;4;\xe9\r\n;;\r\n',
    b"\xef\xbb\xbfname,x,y\na,1,2\n",
    b"start\tgoal\tmax_cost\na\tb\t9\n",
    b'{"crs":{"properties":{"name":"EPSG:1"}},"features":[{"type":"Feature",'
    b'"properties":{"id":1},"geometry":{"type":"Point","coordinates":[1,2]}}]}',
    GEOJSON,
]


def job_files():
    for example in ROOT.glob("testdata/*/jobs.json"):
        yield example.read_bytes()
    yield "\n".join(map(json.dumps, [WORLD, *JOBS])).encode()
    yield ("/* c */" + json.dumps(JOBS, indent=1)).encode("utf-16")
    yield b'{"id":a/*}\n{"start":[0,0],"goal":[5,2],"status":"ok","cost":58,"path":[[0,0],[5,2]]}'
    yield b'{"kind":"field","goals":[[1,1]],"status":"ok","costs":[[1,null]],"moves":["0."]}'
    yield from (CSV[0], b"name,x,y,goals\na,1,2,white\n", GEOJSON, json.dumps(LEVEL).encode())
    yield json.dumps(LEVEL | {"wrap": "none", "agent_size": 1, "directions": 8}).encode()
    yield from (b"layers.white.centering=9", b'profiles.a.layers={"black":{"walkable":true}}')


def write_maps(folder):
    rng = random.Random(1)
    for channels, depth, interlace in itertools.product((1, 2, 3, 4), (8, 16), (False, True)):
        key = (0,) * channels if channels % 2 and interlace else None
        with open(folder / f"{channels}-{depth}-{interlace}", "wb") as file:
            png.Writer(
                9,
                7,
                greyscale=channels < 3,
                alpha=channels % 2 == 0,
                bitdepth=depth,
                interlace=interlace,
                transparent=key,
                compression=0,
            ).write_array(
                file, [rng.choice([0, 150, 2**depth - 1]) for _ in range(63 * channels)]
            )
    with open(folder / "palette", "wb") as file:
        png.Writer(4, 2, palette=[(0, 0, 0, 0), (255, 255, 255)], bitdepth=2).write_array(
            file, [0, 1] * 4
        )


def ros_maps():
    """They name an image that lies in the fuzzers' folder."""
    for example in ROOT.glob("testdata/warehouse/*.yaml"):
        yield re.sub(rb"image:.*", b"image: floor.pgm", example.read_bytes())
    yield b"{image: floor.pgm, resolution: &r 1, origin: [*r, 0, 0], negate: no, mode: scale,\n" + (
        b" occupied_thresh: 0.6, free_thresh: 0.2}"
    )


def arrays():
    for kind, order in itertools.product(("?", "u1", ">i2", "<i8", "<f4", ">f8"), "CF"):
        content = io.BytesIO()
        np.save(content, np.arange(6).reshape(2, 3).astype(kind, order))
        yield content.getvalue()


def main(folder):
    keys = set(re.findall(r'"([a-z_]+)"', (ROOT / "docs/blurpath.schema.json").read_text()))
    for name, seeds, words in (
        ("jobs", job_files(), [f'\\"{key}\\"' for key in sorted(keys)] + JSON_WORDS),
        ("png", [], "tRNS PLTE IDAT acTL iCCP IEND".split()),
        ("pnm", PNM, ["65535", "255", "#"]),
        ("csv_grid", [b"0,1,\r\n-1,2e2,\r\n", b'sep=;\n1,5;"2"\nNA;3'], ["nan", "inf", ";"]),
        ("text_grid", ["#.é\n.\r\n".encode(), b"type octile\nheight 1\nwidth 2\nmap\n.@"], []),
        ("yaml", ros_maps(), ["mode: raw", "negate: true", "&a", "*a", "<<: ", "---", "1e308"]),
        ("npy", arrays(), "True False shape descr 65535".split()),
        ("world_file", [b"2\n0\n0\n-2\n5\n7\n"], ["1e308", "1e-320", ","]),
        ("csv", CSV, "start goal lon lat easting northing snap MultiPoint \\xff\\xfe".split()),
    ):
        (folder / f"corpus-{name}").mkdir(exist_ok=True)
        for i, content in enumerate(seeds):
            (folder / f"corpus-{name}/seed-{i}").write_bytes(content)
        (folder / f"{name}.dict").write_text("".join(f'"{word}"\n' for word in [*words, "0"]))
    write_maps(folder / "corpus-png")
    (folder / "floor.pgm").write_bytes(b"P2 3 2 255 0 205 254 100 50 255\n")


main(Path(sys.argv[1]))

"""PNG files of every kind, damaged ones, and those that are none."""
import io
import itertools
import random
import subprocess

from pathlib import Path

import numpy as np
import png
import pytest
from PIL import Image

from png_bytes import chunk, make_png
from support import JOB, draw, penalties, refused, run, save, solve, tool, write

pytestmark = pytest.mark.gdal


def read_colors(data):
    return subprocess.check_output(tool("pixels"), input=data).decode().split()


def color_name(samples, top):
    r, g, b, alpha = ((510 * sample + top) // (2 * top) for sample in samples)
    return "transparent" if alpha < 128 else f"#{r:02x}{g:02x}{b:02x}"


KINDS = [(1, depth) for depth in (1, 2, 4)] + list(itertools.product((1, 2, 3, 4), (8, 16)))


@pytest.mark.parametrize("interlace", [False, True])
@pytest.mark.parametrize("keyed", [False, True])
@pytest.mark.parametrize("channels, depth", KINDS)
def test_direct_colours(channels, depth, keyed, interlace):
    rng, top, alpha = random.Random(depth), 2**depth - 1, channels % 2 == 0
    pixels = [
        tuple(rng.choice([rng.randint(0, top), top // 2, top // 2 + 1]) for _ in range(channels))
        for _ in range(11 * 9)
    ]
    key = pixels[5] if keyed and not alpha else None
    file = io.BytesIO()
    png.Writer(
        11,
        9,
        greyscale=channels < 3,
        alpha=alpha,
        bitdepth=depth,
        transparent=key,
        gamma=1.0,
        interlace=interlace,
    ).write_array(file, [s for pixel in pixels for s in pixel])
    assert read_colors(file.getvalue()) == [
        color_name(
            [*(p[:3] if channels > 2 else p[:1] * 3), p[-1] if alpha else top * (p != key)], top
        )
        for p in pixels
    ]


@pytest.mark.parametrize("interlace", [False, True])
@pytest.mark.parametrize("depth", [1, 2, 4, 8])
def test_palettes(depth, interlace):
    rng = random.Random(depth)
    palette = [(i, 255 - i, 7, [127, 128, 0, 255][i % 4]) for i in range(2**depth)]
    indexes, file = [rng.randrange(2**depth) for _ in range(99)], io.BytesIO()
    png.Writer(11, 9, palette=palette, bitdepth=depth, interlace=interlace).write_array(
        file, indexes
    )
    assert read_colors(file.getvalue()) == [color_name(palette[i], 255) for i in indexes]


WHITE = make_png(3, 1, 8, 0, b"\0\xff\xff\xff")
PALETTE = chunk(b"PLTE", b"\xff\xff\xff\0\0\0")
DAMAGED = {
    "cut short": WHITE[:-20],
    "no end": WHITE[:-12],
    "checksum": WHITE[:45] + b"\x55" + WHITE[46:],
    "text mode": WHITE.replace(b"\r\n", b"\n"),
    "too few rows": make_png(3, 2, 8, 0, b"\0\xff\xff\xff"),
    "index past the palette": make_png(3, 1, 8, 3, b"\0\0\2\0", PALETTE),
    "long tRNS": make_png(3, 1, 8, 3, b"\0\0\1\0", PALETTE, chunk(b"tRNS", b"\0\0\0")),
    "tRNS checksum": make_png(3, 1, 8, 3, b"\0\0\1\0", PALETTE, chunk(b"tRNS", b"\0")[:-1] + b"x"),
    "late tRNS": WHITE[:-12] + chunk(b"tRNS", b"\0\xff") + WHITE[-12:],
}


@pytest.mark.parametrize("name", DAMAGED)
def test_damage_is_refused(name):
    assert "map.png: damaged PNG" in refused("-r", "0,0:2,0", write("map.png", DAMAGED[name]))


@pytest.mark.parametrize(
    "extra",
    [
        chunk(b"iCCP", b"bad\0\0junk"),
        chunk(b"tEXt", b"k\0" + b"x" * 9_000_000),
        chunk(b"gAMA", b"\0\0\0\0"),
    ],
    ids=["profile", "text", "gamma"],
)
def test_harmless_complaints_are_silent(extra):
    done = run("-r", "0,0:2,0", write("map.png", make_png(3, 1, 8, 0, b"\0\xff\xff\xff", extra)))
    assert '"cost":20' in done.out and done.err == ""


@pytest.mark.parametrize(
    "depth, kind, row", [(1, 0, b"\x40"), (8, 0, b"\0\xff"), (8, 2, b"\0\0\0\xff\xff\xff")]
)
def test_bits_above_the_depth_of_a_transparent_sample_are_masked(depth, kind, row):
    sample = chunk(b"tRNS", b"\x01\xff" * (kind + 1))
    assert read_colors(make_png(2, 1, depth, kind, b"\0" + row, sample)) == [
        "#000000",
        "transparent",
    ]


def test_an_animation_gets_a_warning():
    write("map.png", make_png(3, 1, 8, 0, b"\0\xff\xff\xff", chunk(b"acTL", bytes(8))))
    assert "animated" in run("-r", "0,0:2,0", "map.png").err
    assert run("-q", "-r", "0,0:2,0", "map.png").err == ""


@pytest.mark.parametrize("kind", ["JPEG", "WEBP", "GIF", "BMP"])
def test_other_images_are_read(kind):
    pixels = np.uint8([[255] * 8 + [0] * 8 + [255] * 8] * 8)
    Image.fromarray(pixels).save("map.png", kind, lossless=True)
    jobs = [{"start": [0, 0], "goal": [x, 0]} for x in (7, 8, 16)]
    statuses = [result["status"] for result in solve({"unknown_color": "nearest"}, jobs)]
    assert statuses == ["ok", "goal_blocked", "no_path"]
    write("map.png", Path("map.png").read_bytes()[:-12])
    assert "damaged" in refused("-i", "map.png")


@pytest.mark.parametrize(
    "content, says",
    [
        ("", "empty"),
        ("version https://git-lfs.github.com/spec/v1", "git lfs pull"),
        (' {"jobs": []}', "the map comes first"),
        ("hello", "no kind of map"),
    ],
)
def test_other_files_are_named(content, says):
    assert says in refused("-i", write("map.png", content))


def test_unknown_colours_are_listed():
    write("map.png", make_png(4, 1, 8, 0, b"\0\xff\x10\x20\x20", chunk(b"iCCP", b"P3\0\0")))
    message = refused("-r", "0,0:2,0", "map.png")
    assert "#202020: 2 pixels, first at 2,0\n  #101010: 1 pixel, first at 1,0" in message
    assert "colour profile" in message


@pytest.mark.parametrize(
    "mode, status", [("walkable", "ok"), ("blocked", "no_path"), ("nearest", "no_path")]
)
def test_unknown_colour_modes(mode, status):
    save([[255, 40, 255]])
    (result,) = solve({"unknown_color": mode, "report": True}, [JOB])
    assert result["status"] == status
    assert status != "ok" or result["layers"] == {"white": 1, "unknown": 1}


@pytest.mark.parametrize(
    "color",
    [
        "#1122aa",
        "1122AA",
        "#12a",
        "12A",
        [17, 34, 170],
        ["17", "34", 170.0],
        ["#000", [17, 34, 170]],
        ["fff", "000", "12a"],
    ],
)
def test_spellings_of_a_colour(color):
    save([[[17, 34, 170]]])
    assert penalties({"layers": [{"colour": color, "penalty": 7}]}).tolist() == [[7]]


def test_transparency_hides_its_colour():
    save([[[255, 255, 255, 128], [255, 255, 255, 127], [9, 9, 9, 0]]])
    layers = [{"color": "fff"}, {"color": "transparent", "penalty": 5}]
    assert penalties({"layers": layers, "blur_radius": 0}).tolist() == [[0, 5, 5]]
    assert "transparent" in refused("-D", "unknown_color=nearest", "-r", "0,0:0,0", "map.png")


def test_grey_ramps():
    save([[0, 1, 2, 3, 4, 200]])
    layers = [
        {"gray": [0, 4], "penalty": [10, 0]},
        {"color": "#030303", "penalty": 99},
        {"grey": [0, 255], "penalty": 1},
    ]
    assert penalties({"layers": layers, "blur_radius": 0}).tolist() == [[10, 8, 5, 99, 0, 1]]
    assert "16-bit" in refused("-D", 'layers=[{"gray":[0,256]}]', "-r", "0,0:0,0", "map.png")


def test_sixteen_bit_ramps_count_stored_values():
    save([[1000, 1001, 31000, 65535]], dtype=np.uint16)
    layers = [{"gray": [1000, 31000], "penalty": [0, 30000]}, {"color": "fff", "walkable": False}]
    assert penalties({"layers": layers, "blur_radius": 0}).tolist() == [[0, 1, 30000, 65535]]


@pytest.mark.parametrize("greys", [1, 3, 255, 256])
def test_heatmap(greys):
    save([[[i] * 3 for i in range(greys)] + [[255, 0, 255]]])
    layers = [{"gray": [0, 255], "penalty": [5, 260]}, {"color": "f0f", "walkable": False}]
    solve({"layers": layers, "blur_radius": 0}, [], "-H", "heat.png")
    span = max(greys - 1, 1)
    assert np.asarray(Image.open("heat.png").convert("RGB")).tolist() == [
        [[255 - (510 * i + span) // (2 * span)] * 3 for i in range(greys)] + [[255, 0, 0]]
    ]


def test_the_map_can_come_from_a_pipe():
    with open(draw(), "rb") as file:
        assert '"cost":20' in run("-r", "0,0:2,0", "-", stdin=file.read()).out

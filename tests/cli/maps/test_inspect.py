"""-i, and the starter job file that it writes."""
import json
import subprocess

import numpy as np
import pytest
from PIL import Image, ImageDraw

from support import PROGRAM, ROOT, Terminal, draw, refused, run, save, starter_of


def soft_picture():
    image = Image.new("RGB", (400, 300), "white")
    ImageDraw.Draw(image).line([(0, 40), (300, 200)], "black", 24)
    ImageDraw.Draw(image).ellipse((200, 10, 380, 120), "#3060d0")
    return np.asarray(image.resize((100, 75), Image.LANCZOS))


RNG = np.random.default_rng(1)
PICTURES = {
    "flat": (np.repeat([[255, 0, 255, 255, 128]], 3, 0), ["white", "black", "grey"], ""),
    "soft": (soft_picture(), ["white", "blue", "black"], "anti-aliased"),
    "ink": ([[[0, 0, 0, 0]] * 3 + [[0, 0, 0, 255]]], ["transparent", "black"], ""),
    "dark": ([[0, 0]], ["black"], ""),
    "photograph": (RNG.integers(0, 256, (40, 40, 4)), None, "anti-aliased"),
}


@pytest.mark.parametrize("name", PICTURES)
def test_the_starter_runs_as_it_is(name):
    pixels, layers, remark = PICTURES[name]
    done = run("-i", save(pixels))
    assert remark in done.err and (remark or "look" not in done.err)
    assert not layers or [layer["name"] for layer in json.loads(done.out)["layers"]] == layers
    assert json.loads(run("map.png", stdin=done.out).out)["results"][0]["status"] == "ok"


def test_inspecting_with_settings_shows_layers_and_regions():
    words = " ".join(run("-i", "-D", "blur_radius=0", draw("..#./..#.")).err.split())
    assert (
        "4 x 2 pixels, 2 colours #ffffff 75.0% 6 pixels" in words and "black 25.0% 2 cells" in words
    )
    assert "2 connected regions" in words and "50.0% 4 cells, first at [0,0]" in words


def starter(pixels, *options, dtype=np.uint8):
    done = run("-i", *options, save(pixels, dtype=dtype))
    return json.loads(done.out), done.err


@pytest.mark.parametrize(
    "color, name, blocked",
    [
        ("000000", "black", True),
        ("3a2e2a", "black", True),
        ("404040", "grey", True),
        ("808080", "grey", False),
        ("0a3410", "green", False),
        ("203820", "green", False),
        ("5f7f9f", "blue", False),
        ("aad3df", "blue", False),
        ("102040", "blue", False),
        ("8b5a2b", "brown", False),
        ("c8b48c", "beige", False),
        ("d03030", "red", False),
    ],
)
def test_colours_are_named_by_hue_and_the_walls_are_those_announced(color, name, blocked):
    settings, said = starter([[[255] * 3] * 2 + [list(bytes.fromhex(color))]])
    layer = settings["layers"][1]
    assert (layer["name"], "walkable" in layer) == (name, blocked)
    assert (f'blocks "{name}".' if blocked else "blocks none") in said


@pytest.mark.parametrize("tile", [1, 8])
def test_many_exact_colours_are_not_soft_edges(tile):
    palette = np.array([[40 + 4 * i, 60 + 3 * i, 30 + i] for i in range(40)])
    tiles = np.random.default_rng(1).choice(40, (64, 64), p=[0.4, 0.3, 0.2] + [0.1 / 37] * 37)
    settings, said = starter(palette[tiles].repeat(tile, 0).repeat(tile, 1))
    assert len(settings["layers"]) == 40 and "unknown_color" not in settings and "look" not in said


def test_more_exact_colours_than_layers_are_grouped_by_name():
    tiles = np.random.default_rng(1).integers(0, 256, (20, 20, 3))
    settings, _ = starter(tiles.repeat(4, 0).repeat(4, 1))
    assert sum(len(layer["color"]) for layer in settings["layers"]) == 400
    assert len(settings["layers"]) < 20 and "unknown_color" not in settings


@pytest.mark.parametrize("soften", ["resize", "jpeg"])
def test_a_soft_picture_gets_the_layers_that_it_was_drawn_in(soften):
    image = Image.open(ROOT / "testdata/village/map.png").convert("RGB")
    image.resize((720, 480), Image.NEAREST).save("map.jpg", quality=75)
    soft = image.resize((500, 333), Image.LANCZOS) if soften == "resize" else Image.open("map.jpg")
    settings, _ = starter(soft)
    assert [item["name"] for item in settings["layers"]] == "green green2 beige black blue".split()
    assert settings["unknown_color"] == "nearest" and "blur_mode" not in settings


@pytest.mark.parametrize("low, high, penalty", [(300, 320, [300, 320]), (3000, 3020, [0, 100])])
def test_many_greys_are_offered_a_ramp_over_their_own_range(low, high, penalty):
    done = run("-i", save([range(low, high + 1)], dtype=np.uint16))
    said = done.err
    assert '"values"' in refused("map.png", stdin=done.out)
    settings = starter_of(done.out.replace('// "layers"', '"layers"'))
    assert settings["layers"] == [{"name": "ground", "gray": [low, high], "penalty": penalty}]
    assert f"21 greys from {low} to {high}" in said


def test_black_and_white_in_16_bits_is_no_raster():
    settings, _ = starter([[65535, 65535, 0]], dtype=np.uint16)
    assert [layer["name"] for layer in settings["layers"]] == ["white", "black"]


@pytest.mark.parametrize(
    "width, beside, options, mode",
    [
        (1, 255, [], "margins"),
        (3, 255, [], "margins"),
        (4, 255, [], None),
        (4, 255, ["-Dblur_radius=4"], "margins"),
        (1, 255, ["-Dblur_radius=0"], None),
        (1, 255, ["-Dblur_mode=mean"], "mean"),
        (1, 0, [], None),
    ],
)
def test_a_thin_layer_gets_margins(width, beside, options, mode):
    settings, said = starter([[beside] * 9 + [128] * width + [beside] * 9] * 20, *options)
    assert settings.get("blur_mode") == mode
    assert ('Too thin for the box blur, which would drown them: "grey"' in said) == bool(mode)


def test_only_black_is_taken_for_a_wall():
    plan = np.full((30, 30, 3), 255)
    plan[9], plan[:, 20] = (0x6D, 0x6C, 0x5F), (0x6D, 0x6C, 0x5F)
    assert "blocks none of them" in starter(plan)[1]


@pytest.mark.parametrize("color, blocked", [("000000", "black"), ("8b5a2b", "transparent")])
def test_walls_on_a_transparent_floor_or_an_island_in_a_transparent_sea(color, blocked):
    pixels = np.zeros((9, 9, 4))
    pixels[2:5, 2:5], pixels[0, 0] = [*bytes.fromhex(color), 255], [0, 0, 0, 60]
    said = starter(pixels)[1]
    assert f'blocks "{blocked}".' in said and "1 pixel is part-transparent" in said


@pytest.mark.posix
@pytest.mark.parametrize("environment, swatches", [({}, 2), ({"NO_COLOR": "1"}, 0)])
def test_colours_have_swatches_on_a_terminal(environment, swatches):
    save(np.array([[[200, 16, 1], [3, 120, 250]]]))
    terminal = Terminal()
    subprocess.run(
        [*PROGRAM, "-i", "map.png"], stdout=subprocess.PIPE, stderr=terminal.end, env=environment
    )
    said = terminal.shown()
    assert said.count("\x1b[48;2;") == swatches
    assert not swatches or "\x1b[48;2;200;16;1m  \x1b[0m  #c81001" in said
    assert "\x1b" not in run("-i", "map.png").err


def test_a_cliff_parts_regions():
    save([[0, 0, 9, 9, 9]] * 2)
    words = run("-i", "map.png", "-Dvalues=elevation", "-Dmax_slope=0.5").err
    assert "2 connected regions" in words and "60.0% 6 cells, first at [2,0]" in " ".join(
        words.split()
    )


def test_small_numbers_in_16_bits_need_a_reading():
    save(np.arange(100).reshape(10, 10), dtype=np.uint16)
    message = refused("map.png", stdin=run("-i", "map.png").out)
    assert "up to 99, would all count as black" in message and '"values"' in message

"""Margins keep thin roads, and keep to the middle of wide ones."""
import json

import numpy as np
import pytest
from PIL import Image, ImageDraw
from scipy import ndimage

from support import ROOT, penalties, save, solve

ROAD, GRASS, FOREST, WATER, WALL = range(5)
PENALTIES = np.array([0, 10, 25, 1000])
LAYERS = [{"gray": [i, i], "penalty": int(penalty)} for i, penalty in enumerate(PENALTIES)]
MARGINS = {"layers": [*LAYERS, {"gray": [WALL, WALL], "walkable": False}], "blur_mode": "margins"}


def roads_and_bridges(rng):
    woods = ndimage.gaussian_filter(rng.random((200, 200)), 8)
    image = Image.fromarray(np.uint8(np.where(woods > 0.503, FOREST, GRASS)))
    draw = ImageDraw.Draw(image)
    draw.line([(x, 100 + 25 * np.sin(x / 20)) for x in range(-5, 210, 5)], WATER, 9)
    for width in range(1, 8):
        corners = list(zip(rng.integers(0, 200, 3).tolist(), (0, 100, 200)))
        draw.line([corner[:: 1 if width % 2 else -1] for corner in corners], ROAD, width)
    return np.asarray(image)


def true_costs(layers, results):
    """The unblurred cost of all paths together, and how many of their cells are water."""
    cost = swum = 0
    for result in results:
        path = np.array(result["path"])
        entered = layers[path[1:, 1], path[1:, 0]]
        cost += PENALTIES[entered].sum() + (6 + 4 * abs(np.diff(path, axis=0)).sum(1)).sum()
        swum += (entered == WATER).sum()
    return cost, swum


@pytest.mark.parametrize("seed", range(4))
def test_routes_cost_nearly_the_least(seed):
    rng = np.random.default_rng(seed)
    layers = roads_and_bridges(rng)
    save(layers)
    ends = np.argwhere(layers != WATER)[:, ::-1]
    jobs = [{"start": a, "goal": b} for a, b in ends[rng.integers(0, len(ends), (200, 2))].tolist()]
    least, margins, blurred = (
        true_costs(layers, solve(MARGINS | changes, jobs))
        for changes in ({"blur_radius": 0}, {}, {"blur_mode": "mean"})
    )
    assert margins[0] <= 1.04 * least[0] < blurred[0] and margins[1] <= least[1]


def test_the_village_road_is_followed_as_near_its_middle_as_under_the_box_blur():
    image = Image.open(ROOT / "testdata/village/map.png").convert("RGB")
    depth = ndimage.distance_transform_edt((np.asarray(image) == [0xC8, 0xB4, 0x8C]).all(2))
    image.save("map.png")
    settings = json.loads((ROOT / "testdata/village/jobs.json").read_text())
    depths = {}
    for mode in ("mean", "margins"):
        (result,) = solve(settings | {"blur_mode": mode}, settings["jobs"][:1])
        depths[mode] = np.mean([depth[y, x] for x, y in result["path"]])
    assert depths["margins"] >= depths["mean"] > 4


@pytest.mark.parametrize("radius", [1, 3, 16, 17, 100, 1000])
@pytest.mark.parametrize("beside", [GRASS, WATER, WALL])
@pytest.mark.parametrize("width", [1, 2, 7, 30])
def test_the_middle_of_a_strip_has_no_margin(width, beside, radius):
    save([[beside] * 5 + [ROAD] * width + [beside] * 5] * 3)
    across = penalties(MARGINS | {"blur_radius": radius})[1].tolist()
    half = across[5 : 5 + (width + 1) // 2]
    assert across == across[::-1] and half == sorted(half, reverse=True)
    assert half[-1] == 0 and (half[0] > 0) == (width > 2)
    assert across[4] == (65535 if beside == WALL else PENALTIES[beside])


def test_a_margin_falls_off_as_the_box_blur_does():
    save([[WATER] * 4 + [ROAD] * 12 + [WALL]])
    # Ten steps' worth of the water, and 70, times 3/7, 2/7 and 1/7, rounded up.
    assert penalties(MARGINS | {"obstacle_penalty": 70})[0, 3:16].tolist() == (
        [1000, 43, 29, 15] + [0] * 6 + [10, 20, 30]
    )


def test_a_bridge_has_no_margin_from_end_to_end():
    across = [[ground] * 6 + [ROAD] + [ground] * 6 for ground in [GRASS] * 6 + [WATER] * 5]
    save(across + across[::-1])
    assert not penalties(MARGINS)[:, 6].any()


def test_a_valley_in_a_ramp_is_a_road():
    save([[200, 90, 7, 100, 200]] * 3)
    found = penalties({"layers": [{"gray": [0, 255], "penalty": [0, 255]}], "blur_mode": "margins"})
    assert found[1, 2] == 7


def test_centering_replaces_the_margin():
    save([[GRASS] * 2 + [ROAD] * 5 + [GRASS] * 2] * 4)
    settings = MARGINS | {"layers": [LAYERS[ROAD] | {"centering": 100}, LAYERS[GRASS]]}
    assert penalties(settings)[0].tolist() == [10, 10, 80, 40, 0, 40, 80, 10, 10]

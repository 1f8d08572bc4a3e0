"""Soft edges between black walls and white ground, with a grey road among the layers."""
import io

import numpy as np
import pytest
from PIL import Image
from scipy import ndimage

from support import penalties, save, solve

SETTINGS = {
    "unknown_color": "nearest",
    "blur_radius": 0,
    "layers": [
        {"color": "#fff", "penalty": 9},
        {"color": "#808080", "penalty": 1},
        {"color": "#000", "walkable": False},
    ],
}
ROAD = 1


def band(thickness, angle, offset, softness=0.0):
    """How much of each pixel a straight band covers."""
    ys, xs = (np.mgrid[:384, :384] + 0.5) / 8 - 24
    across = xs * np.cos(np.radians(angle)) + ys * np.sin(np.radians(angle)) - offset
    return ndimage.gaussian_filter(
        (abs(across) < thickness / 2).reshape(48, 8, 48, 8).mean((1, 3)), softness
    )


def compressed(greys):
    file = io.BytesIO()
    Image.fromarray(np.uint8(greys)).save(file, "JPEG", quality=85)
    return np.asarray(Image.open(file))


@pytest.mark.parametrize("softness", [0, 0.6, 1])
@pytest.mark.parametrize("thickness", [2, 7])
@pytest.mark.parametrize(
    "angle, offset", [(0, 0.25), (3, 0), (20, 0.5), (45, 0), (45, 0.35), (60, 0.2)]
)
def test_a_soft_wall_stays_closed_and_grows_no_road(angle, offset, thickness, softness):
    save(np.round(255 * (1 - band(thickness, angle, offset, softness))))
    assert ROAD not in penalties(SETTINGS)[4:-4, 4:-4]
    assert solve(SETTINGS, [{"start": [0, 0], "goal": [47, 47]}])[0]["status"] == "no_path"


def test_an_edge_that_hits_the_roads_colour_is_no_road():
    greys = np.full((12, 12), 255)
    greys[2:10, 2:10] = 128
    greys[3:9, 3:9] = 0
    greys[2:10:7, 2:10:7] = 191
    save(greys)
    assert ROAD not in penalties(SETTINGS)


@pytest.mark.parametrize("lossy", [False, True])
def test_a_real_road_beside_a_wall_stays(lossy):
    road, wall = band(6, 15, 3), band(6, 15, -3)
    greys = np.round(255 - 127 * road - 255 * wall)
    save(compressed(greys) if lossy else greys)
    found = penalties(SETTINGS)
    assert (found[road == 1] == ROAD).mean() > 0.98 and (found[road == 0] == ROAD).mean() < 0.005


def test_jpeg_ringing_paints_no_road_round_a_house():
    pixels = np.full((64, 64, 3), (0x7F, 0xB0, 0x69))
    pixels[11:30, 9:28] = pixels[37:55, 33:52] = 0x3A, 0x2E, 0x2A
    save(compressed(pixels))
    colors = ["#7fb069", "#c8b48c", "#3a2e2a"]
    layers = [layer | {"color": color} for layer, color in zip(SETTINGS["layers"], colors)]
    found = penalties(SETTINGS | {"layers": layers})
    assert np.array_equal(found, np.where(pixels[..., 0] == 0x3A, 65535, 9))


def test_flat_colours_go_to_the_nearest_layer():
    save(np.repeat([[240, 100, 30]], 3, 1))
    assert penalties(SETTINGS).tolist() == [[9] * 3 + [ROAD] * 3 + [65535] * 3]

"""One job that is large enough to be spread over the threads gives what one thread does."""
from pathlib import Path

import numpy as np
import pytest
from PIL import Image
from scipy import ndimage

from real_steps import hills
from support import numbers_in, run, save, write

pytestmark = [pytest.mark.threads, pytest.mark.gdal]
SHAPE = (1100, 1000)
LAYERS = [{"gray": 0, "walkable": False}, {"gray": 1}, {"gray": 2, "penalty": 700}]


def draw_ground():
    ground = np.digitize(hills(np.random.default_rng(1), SHAPE, 4), [-1, 0.8])
    return save(ground), ground


@pytest.mark.parametrize(
    "settings", [{}, {"cost_model": "friction", "elevation": "heights.tif"}, {"directions": 32}]
)
def test_a_field_on_several_threads(settings):
    draw_ground()
    save(hills(np.random.default_rng(2), SHAPE, 6) * 2, "heights.tif", np.float32)
    job = {"kind": "field", "goals": [[500, 500], [9, 900]], "snap": 50, "nearest": True}
    files = "map.png", write("jobs.json", settings | {"layers": LAYERS, "jobs": [job]})
    assert run("-j3", "-ftiff", *files).stdout == run("-j1", "-ftiff", *files).stdout


def test_a_surface_by_rows_has_the_numbers_of_the_table():
    draw_ground()
    job = {"kind": "field", "start": [500, 500], "snap": 50}
    files = "map.png", write("jobs.json", {"layers": LAYERS, "directions": 16, "jobs": [job]})
    run("-j2", "-o", "cost.tif", *files)
    run("-j1", "-o", "cost.asc", "-O", "cost.png", *files)
    np.testing.assert_array_equal(numbers_in("cost.tif"), numbers_in("cost.asc").astype("f4"))


def test_the_blur_and_its_picture_in_bands():
    name, ground = draw_ground()
    layers = [{"gray": i, "penalty": 100 * i} for i in range(3)]
    run("-j3", "-P", "penalties.png", "-s", write("jobs.json", {"layers": layers}), name)
    sums = ndimage.convolve(ground * 100, np.ones((7, 7), int), mode="nearest")
    assert (np.asarray(Image.open("penalties.png")) == (sums + 24) // 49).all()


def test_the_first_damaged_strip_is_named_on_any_threads():
    Image.fromarray(np.float32(hills(np.random.default_rng(1), SHAPE, 2))).save(
        "map.tif", compression="tiff_adobe_deflate"
    )
    damaged = bytearray(Path("map.tif").read_bytes())
    damaged[2_000_000:2_300_000] = b"\xff" * 300_000
    said = {run(f"-j{n}", "-i", write("map.tif", bytes(damaged)), code=2).err for n in (1, 4)}
    assert len(said) == 1 and "damaged" in said.pop()

"""The library, with its own defaults, answers as the command does."""
import subprocess

import numpy as np
import pytest
from PIL import Image

from support import solve, tool

ROWS, COLUMNS = np.indices((16, 24))
PIXELS = np.where((COLUMNS == ROWS + 4) & (ROWS < 12), 2, ROWS * COLUMNS % 5 == 1)
CHANGES = {
    "": ({}, [{}, {}]),
    "friction": ({}, [{}, {"friction": 3}]),
    "speed": ({}, [{"speed": 5}, {"speed": 2}]),
    "heights": ({"elevation": {"file": "map.png", "scale": 0.1}}, [{}, {}]),
    "directions": ({"directions": 16}, [{}, {}]),
    "diagonal": ({"diagonal_cost": 17}, [{}, {}]),
}
PROFILES = {"none": {}, "directions": {"directions": 32}, "max_slope": {"max_slope": 5}}


@pytest.mark.parametrize("profile", PROFILES)
@pytest.mark.parametrize("change", CHANGES)
def test_the_same_settings_give_the_same_route(change, profile):
    picture = Image.fromarray(PIXELS.astype(np.uint8), "P")
    picture.putpalette([0, 0, 0, 0, 0, 1, 0, 0, 2])
    picture.save("map.png")
    settings, (plain, rough) = CHANGES[change]
    layers = [
        {"color": "#000000"} | plain,
        {"color": "#000001", "penalty": 30} | rough,
        {"color": "#000002", "walkable": False},
    ]
    settings = settings | {
        "layers": layers,
        "profiles": {profile: PROFILES[profile]},
        "profile": profile,
    }
    (result,) = solve(settings, [{"start": [0, 0], "goal": [23, 2]}], "-q")
    printed = subprocess.check_output([*tool("library"), change, profile], text=True)
    assert printed == f"{result['cost']:.3f} {result['steps']}\n"

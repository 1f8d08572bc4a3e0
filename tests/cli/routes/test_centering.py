"""Paths keep to the middle of roads of any width."""
import numpy as np
import pytest
from scipy.spatial import cKDTree

from support import penalties, save, solve

SETTINGS = {
    "layers": [
        {"name": "road", "color": "#808080", "penalty": 0, "centering": 10},
        {"name": "grass", "color": "#ffffff", "penalty": 10},
        {"name": "wall", "color": "#000000", "walkable": False},
    ]
}


def follow_road(width, period, ragged=0.0, beside=255):
    """Returns the path's mean distance from the middle line, and its share on the road."""
    xs = np.linspace(-40, 440, 20000)
    middle = np.stack([xs, 80 + period / 8 * np.sin(xs * 2 * np.pi / period)], 1)
    tree = cKDTree(middle)
    ys, columns = np.mgrid[:160, :400]
    distance = tree.query(np.stack([columns, ys], 2))[0]
    fray = np.random.default_rng(1).uniform(-ragged, ragged, distance.shape)
    road = distance <= max(width / 2, 0.6) + fray
    save(np.where(road, 128, beside))
    ends = [[x, int(distance[:, x].argmin())] for x in (0, 399)]
    path = np.array(solve(SETTINGS, [{"start": ends[0], "goal": ends[1]}])[0]["path"])
    return tree.query(path)[0].mean(), road[path[:, 1], path[:, 0]].mean()


@pytest.mark.parametrize("period", [200, pytest.param(330, marks=pytest.mark.slow)])
@pytest.mark.parametrize("width", [1, 2, 3, 4, 5, 7, 10, 15, 22, 31])
def test_winding_roads(width, period):
    off_middle, on_road = follow_road(width, period)
    assert off_middle <= 0.5 and on_road >= 0.99


@pytest.mark.parametrize("width, ragged, beside", [(15, 2, 255), (31, 3, 255), (15, 0, 0)])
def test_ragged_edges_and_corridors(width, ragged, beside):
    off_middle, on_road = follow_road(width, 200, ragged, beside)
    assert off_middle <= 0.75 and on_road == 1


def test_the_term_rises_from_the_middle_to_the_edge():
    save([[255] * 4] * 2 + [[128] * 4] * 5 + [[255] * 4] * 2)
    # Depths are 0.5, 1.5 and 2.5, so the lack is 4/5, 2/5 and 0 of the crest.
    assert penalties(SETTINGS)[2:7].tolist() == [[term] * 4 for term in (8, 4, 0, 4, 8)]


def test_a_road_along_the_border_has_an_edge_there():
    save([[128] * 60] * 7 + [[255] * 60] * 9)
    assert penalties(SETTINGS)[:7, 30].argmin() == 3


def test_a_layer_with_no_edge_is_flat():
    save([[128] * 9] * 9)
    assert not penalties(SETTINGS).any()

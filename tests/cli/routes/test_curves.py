"""What a curve promises of the body, the ground, slopes, kinks and turns, as it is written."""
import random

import numpy as np
import pytest
from scipy import ndimage

from support import answers, draw, npy, penalties, save, solve, write

ROAD, GRASS, LAVA, WALL = 200, 150, 100, 0
LAYERS = [
    {"name": "road", "gray": ROAD},
    {"name": "grass", "gray": GRASS, "penalty": 20},
    {"name": "lava", "gray": LAVA, "penalty": 4000},
    {"name": "wall", "gray": WALL, "walkable": False},
]
CENTRED = [LAYERS[0] | {"centering": True}, *LAYERS[1:]]


def resample(path, step):
    path = np.array(path, float)
    distances = np.r_[0, np.hypot(*np.diff(path, axis=0).T).cumsum()]
    wanted = np.arange(0, distances[-1], step)
    return np.c_[[np.interp(wanted, distances, axis) for axis in path.T]].T


def bends(path):
    """The change of heading at each point, in degrees."""
    ways = np.diff(path, axis=0) @ [1, 1j]
    return abs(np.angle(ways[1:] / ways[:-1], deg=True))


def depth_in(path, cells, half_side=0):
    """How far a square that follows the path reaches into the cells. It is negative outside."""
    offsets = abs(resample(path, 0.05)[:, None] - np.argwhere(cells)[:, ::-1]).max(2)
    return 0.5 + half_side - offsets.min(initial=99)


def blocks(seed, kinds):
    """Random blocks of five cells among roads, and some trips between roads."""
    rng = np.random.default_rng(seed)
    pixels = rng.choice([ROAD] * 5 + kinds, (9, 9)).repeat(5, 0).repeat(5, 1)
    save(pixels)
    middles = (np.argwhere(pixels[2::5, 2::5] == ROAD)[:, ::-1] * 5 + 2).tolist()
    pairs = (random.Random(f"{seed} {i}").sample(middles, 2) for i in range(8))
    return pixels, [{"start": a, "goal": b} for a, b in pairs]


@pytest.mark.parametrize("seed", range(6))
@pytest.mark.parametrize("form", ["smooth", "curve"])
def test_a_square_body_stays_out_of_walls(seed, form):
    pixels, jobs = blocks(seed, [WALL, WALL])
    results = solve({"layers": LAYERS, "agent_size": 3, "path": form, "blur_radius": 0}, jobs)
    depths = [depth_in(r["path"], pixels == WALL, 1.5) for r in results if "path" in r]
    assert depths and max(depths) < 0.002


@pytest.mark.parametrize("seed", range(8))
def test_a_line_shuns_the_ground_and_the_zones_that_its_route_did(seed):
    pixels, jobs = blocks(seed, [LAVA, GRASS])
    zone = {"add": 3000, "circle": [22, 22], "radius": 4}
    settings = {"layers": LAYERS, "blur_radius": 0, "edits": [zone]}
    dear, checked = penalties(settings) >= 3000, 0
    forms = [solve(settings | {"path": form}, jobs) for form in ("cells", "smooth", "curve")]
    for route, *lines in zip(*forms):
        cells = np.array(route["path"])
        if not dear[cells[:, 1], cells[:, 0]].any():
            assert max(depth_in(line["path"], dear) for line in lines) < 0.002
            checked += 1
    assert checked > 0


@pytest.mark.parametrize("seed", range(6))
@pytest.mark.parametrize("spacing", [0.4, 1, 6])
def test_a_curve_has_no_kink_and_keeps_its_spacing(seed, spacing):
    _, jobs = blocks(seed, [WALL, GRASS])
    results = solve({"layers": LAYERS, "path": "curve", "spacing": spacing}, jobs)
    paths = [np.array(result["path"]) for result in results if "path" in result]
    pieces = np.concatenate([np.hypot(*np.diff(path, axis=0).T) for path in paths])
    assert 0.45 * spacing < pieces.max() <= spacing + 0.002
    assert max(bends(path).max(initial=0) for path in paths) < 30.5


def test_a_loop_closes_smoothly():
    save(np.full((40, 40), ROAD))
    job = {"start": [8, 8], "via": [[30, 8], [30, 30], [8, 30]], "goal": [8, 8], "path": "curve"}
    path = solve({"layers": LAYERS}, [job])[0]["path"]
    assert bends([path[-2], *path[:2]])[0] < 30.5


def draw_corner(width):
    pixels = np.full((80, 80), WALL)
    pixels[4 : 4 + width, 4:76] = pixels[4:76, 76 - width : 76] = ROAD
    save(pixels)
    return {"start": [8, 4 + width // 2], "goal": [75 - width // 2, 71], "path": "curve"}


def test_a_centred_curve_holds_the_middle_before_a_bend():
    job = draw_corner(7)
    points = resample(solve({"layers": CENTRED}, [job])[0]["path"], 0.2)
    assert abs(points[points[:, 0] < 62, 1] - 7).max() <= 0.6


def test_a_turn_radius_is_kept_where_there_is_room():
    job = draw_corner(21) | {"turn_radius": 24, "report": ["turn_radius"]}
    (result,) = solve({"layers": LAYERS, "agent_radius": 2}, [job])
    assert result["status"] == "ok" and result["turn_radius"] >= 23.99
    assert 4 / np.radians(bends(resample(result["path"], 4)).max()) > 23
    solve({"layers": LAYERS}, [job | {"expect": {"turn_radius": [500, 900]}}], code=1)


def test_a_corner_with_no_room_is_too_tight():
    job = draw_corner(3)
    loose, tight = solve({"layers": LAYERS}, [job, job | {"turn_radius": 24}])
    assert tight["status"] == "too_tight" and tight["cost"] == loose["cost"]
    assert np.hypot(*np.subtract(tight["at"], [74, 5])) < 6


def test_the_keys_of_curves_reach_only_curves_from_a_profile():
    draw("/".join(["." * 30] * 3))
    settings = {
        "profiles": {"bus": {"spacing": 10, "turn_radius": 5, "leeway": 2}},
        "profile": "bus",
    }
    job = {"start": [0, 1], "goal": [29, 1]}
    cells, curve = solve(settings, [job, job | {"path": "curve"}])
    assert len(cells["path"]) == 30 and 4 <= len(curve["path"]) <= 6


def test_a_curve_keeps_its_switchbacks():
    heights = np.arange(60)[:, None] * 0.3 + np.zeros(60)
    job = {"start": [30, 15], "goal": [30, 40], "path": "curve"}
    files = npy(heights), write("jobs.json", job | {"values": "elevation", "max_slope": 0.12})
    points = np.array(answers(*files)[0]["path"])
    rises = np.diff(ndimage.map_coordinates(heights, points.T[::-1], order=1))
    assert (abs(rises) / np.hypot(*np.diff(points, axis=0).T)).max() < 0.125


def test_centering_true_is_three_steps_and_a_marker_is_no_edge():
    pixels = np.full((31, 60), GRASS)
    pixels[8:23] = ROAD
    save(pixels)
    stated = [LAYERS[0] | {"centering": 30}, *LAYERS[1:]]
    plain = penalties({"layers": CENTRED})
    assert (plain == penalties({"layers": stated})).all()
    pixels[14:17, 28:31] = 77
    save(pixels)
    marked = penalties({"layers": [*CENTRED, {"gray": 77}]})
    assert (marked == plain)[pixels == ROAD].all()


@pytest.mark.parametrize("width", [12, 36])
def test_a_centred_curve_holds_the_middle_round_a_hairpin(width):
    ys, xs = np.mgrid[-width - 3 : width + 4, -4 * width : width + 4]
    radii = np.hypot(xs.clip(0), ys)
    pixels = np.where((radii >= 1) & (radii <= width), ROAD, WALL)
    save(pixels)
    start, goal = ([2, width + 3 + side * (width // 2)] for side in (-1, 1))
    job = {"start": start, "goal": goal, "path": "curve", "report": "clearance"}
    assert solve({"layers": CENTRED}, [job])[0]["clearance"] > 0.75 * width / 2


@pytest.mark.parametrize("seed", range(3))
def test_a_curve_over_hills_takes_hardly_longer_than_its_route(seed):
    rng = np.random.default_rng(seed)
    heights = ndimage.gaussian_filter(rng.standard_normal((70, 70)), 7)
    heights *= 0.25 / np.hypot(*np.gradient(heights)).mean()

    def walking_time(path):
        points = np.vstack([resample(path, 0.2), path[-1]])
        lengths = np.hypot(*np.diff(points, axis=0).T).clip(1e-9)
        rises = np.diff(ndimage.map_coordinates(heights, points.T[::-1], order=1))
        return (lengths * np.exp(3.5 * abs(rises / lengths + 0.05))).sum()

    trips = [{"start": [3, a], "goal": [66, b]} for a, b in rng.integers(3, 66, (6, 2)).tolist()]
    files = npy(heights), write("jobs.json", {"values": "elevation", "jobs": trips})
    for route, curve in zip(answers(*files), answers("-Dpath=curve", *files)):
        assert walking_time(curve["path"]) <= 1.03 * walking_time(route["path"])

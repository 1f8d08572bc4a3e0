"""Lines look as a traveller's would: they keep to the road, and turn gently."""
import numpy as np
import pytest
from scipy.spatial import cKDTree

from support import draw, penalties, run, save, solve, write

ROAD, GRASS, WATER = 200, 150, 100


def settings_for(centering, **more):
    road = {"name": "road", "gray": ROAD, "centering": centering}
    others = [{"name": "grass", "gray": GRASS, "penalty": 20}, {"gray": WATER, "penalty": 60}]
    return {"layers": [road, *others]} | more


def turns(path):
    """In degrees, at each point."""
    dx, dy = np.diff(path, axis=0).T
    return np.degrees(abs(np.diff(np.unwrap(np.arctan2(dy, dx)))))


def draw_winding_road(width):
    """It crosses a river. Returns its middle line."""
    xs = np.linspace(0, 359, 7200)
    middle = np.c_[xs, 80 + 48 * np.sin(xs * np.pi / 120)]
    ys, columns = np.mgrid[:160, :360]
    is_road = cKDTree(middle).query(np.dstack([columns, ys]))[0] <= width / 2
    save(np.select([is_road, abs(columns - 180) < 10], [ROAD, WATER], GRASS))
    return middle


ALONG_THE_ROAD = {"start": [0, 80], "goal": [359, 81]}


@pytest.mark.parametrize("width, centering", [(1, 0), (2, 0), (3, 0), (40, 10)])
def test_smooth_keeps_to_its_route(width, centering):
    draw_winding_road(width)
    jobs = [ALONG_THE_ROAD | {"path": form, "report": "breakdown"} for form in ("cells", "smooth")]
    steps, smooth = solve(settings_for(centering, blur_mode="margins"), jobs)
    line = np.vstack([np.linspace(a, b, 200) for a, b in zip(smooth["path"], smooth["path"][1:])])
    assert cKDTree(steps["path"]).query(line)[0].max() < 2
    assert len(smooth["path"]) < len(steps["path"]) / 3


@pytest.mark.parametrize("width, directions", [(1, 8), (5, 8), (5, 32), (12, 16), (30, 8)])
def test_a_curve_turns_as_its_road_does(width, directions):
    middle = draw_winding_road(width)
    (result,) = solve(settings_for(10, directions=directions, path="curve"), [ALONG_THE_ROAD])
    assert turns(result["path"]).sum() < 1.15 * turns(middle[::20]).sum()
    assert turns(result["path"]).max() < 5
    assert cKDTree(middle).query(result["path"])[0].mean() < 0.6


def test_more_leeway_gives_wider_turns():
    draw("/".join(["." * 90] * 90))
    job = {"start": [20, 20], "via": [[70, 20]], "goal": [70, 70], "path": "curve"}
    jobs = [job | {"leeway": leeway} for leeway in (0, 0.5, None, 6)]
    results = solve({"report": "turn_radius"}, jobs)
    radii = [result["turn_radius"] for result in results]
    assert turns(results[0]["path"]).max() == pytest.approx(90)
    assert all(tighter < 0.7 * wider for tighter, wider in zip(radii, radii[1:]))


def test_a_curve_swings_round_a_walls_corner():
    draw("/".join(["." * 60] * 20 + ["#" * 40 + "." * 20] * 40))
    job = {"start": [0, 19], "goal": [40, 59]}
    smooth, curve = solve({"blur_radius": 0}, [job | {"path": f} for f in ("smooth", "curve")])
    assert turns(smooth["path"]).sum() > 85 and turns(curve["path"]).max() < 30


@pytest.mark.parametrize("centering", [10, 40, 300])
@pytest.mark.parametrize("width", [3, 8, 21])
def test_centring_goes_straight_through_junctions(width, centering):
    pixels = np.full((140, 400), GRASS)
    top, middle = 40, 40 + width // 2
    pixels[top : top + width] = ROAD
    pixels[top:, 40 : 40 + width] = pixels[top:, 110 : 120 + width] = ROAD  # side roads
    pixels[top : top + 56, 190:250] = pixels[top - 12 : top + 50, 300:362] = ROAD  # squares
    for turned in False, True:
        save(pixels.T if turned else pixels)
        start, goal = ([x, middle][:: -1 if turned else 1] for x in (0, 399))
        (result,) = solve(settings_for(centering), [{"start": start, "goal": goal}])
        assert abs(np.array(result["path"])[:, int(not turned)] - middle).max() <= 1


def test_a_path_beside_a_road_leaves_it_its_middle():
    pixels = np.full((60, 200), GRASS)
    pixels[20:41] = pixels[16:18] = pixels[43:45] = ROAD
    save(pixels)
    assert penalties(settings_for(10))[28:33, 100].tolist() == [2, 1, 0, 1, 2]


def test_a_curve_that_moves_within_its_cells_has_changed():
    draw("/".join(["." * 40] * 20))
    job = {"start": [0.5, 9.5], "via": [[20.5, 9.8]], "goal": [39.5, 9.5], "path": "curve"}
    write("jobs.json", job | {"world": {"resolution": 1}})
    run("-o", "golden.json", "map.png", "jobs.json")
    assert run("-c", "golden.json", "map.png", "jobs.json").out == ""
    changed = run("-c", "golden.json", "-Dleeway=0", "map.png", "jobs.json", code=1)
    assert "point 1 was" in changed.out

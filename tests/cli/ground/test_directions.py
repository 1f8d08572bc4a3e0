"""More directions on pictures with penalties, and speeds."""
import numpy as np
import pytest

from real_steps import Ground, crossed
from support import ascii_grid, draw, penalties, run, save, solve
from real_steps import as_numbers, near

pytestmark = pytest.mark.gdal


@pytest.mark.parametrize("directions, excess", [(8, 0.083), (16, 0.028), (32, 0.014)])
def test_open_ground_is_nearly_a_circle(directions, excess):
    save(np.full((101, 101), 255))
    (field,) = solve(
        {"directions": directions, "cost_model": "friction"}, [{"kind": "field", "start": [50, 50]}]
    )
    straight = np.hypot(*np.mgrid[-50:51, -50:51])
    assert (abs(np.array(field["costs"]) - straight) <= excess * straight).all()


@pytest.mark.parametrize("seed", range(8))
def test_penalties_cost_as_frictions_would(seed):
    ground = Ground(40, (45, 70))
    rng = np.random.default_rng(seed)
    save(np.kron(rng.choice(4, (15, 14), p=[0.4, 0.3, 0.2, 0.1]), np.ones((3, 5))))
    layers = [{"gray": i, "penalty": p, "walkable": i < 3} for i, p in enumerate([0, 9, 200, 0])]
    settings = {
        "layers": layers,
        "directions": 16 << seed % 2,
        "straight_cost": 7,
        "blur_radius": seed % 3,
    }
    blurred = penalties(settings)
    ground.friction = np.where(blurred == 65535, np.nan, blurred + 7)
    ground.open, ground.directions, ground.side = blurred < 65535, settings["directions"], (1, 1)
    ground.settings = {"diagonals": "both_open"}
    ground.graph = ground.steps()
    goal, *starts = ground.pick(12)
    wanted = ground.costs_to([goal])
    found = solve(settings, [{"start": start, "goal": goal} for start in starts])
    assert as_numbers([r.get("cost") for r in found]) == near([wanted[y, x] for x, y in starts])


def test_paths_keep_to_the_middle_of_a_road_at_any_angle():
    y, x = np.mgrid[:120, :300]
    middle = 60 + 35 * np.sin(x / 45)
    save(np.where(abs(y - middle) < 4.5, 255, 128))
    layers = [{"gray": 255}, {"gray": 128, "penalty": 40}]
    (route,) = solve({"layers": layers, "directions": 32}, [{"start": [0, 60], "goal": [283, 60]}])
    assert np.mean([abs(y - middle[y, x]) for x, y in route["path"]]) < 1.5


def test_no_long_step_slips_through_a_barrier():
    save(255 - 127 * np.eye(40))
    layers = [{"gray": 255}, {"gray": 128, "name": "river", "penalty": 1000, "barrier": True}]
    jobs = [
        {"start": [39, y], "goal": [x, 39], "report": True}
        for x in range(0, 39, 3)
        for y in range(0, 39, 3)
    ]
    for route in solve({"layers": layers, "directions": 32, "blur_radius": 0}, jobs):
        assert route["cost"] > 1000 and route["layers"]["river"] > 0


def test_traffic_counts_every_cell_that_a_line_passes_through():
    draw("/".join(["." * 20] * 12))
    (route,) = solve({"directions": 32}, [{"start": [0, 0], "goal": [19, 9]}], "-T", "used.asc")
    used = np.argwhere(np.loadtxt("used.asc", skiprows=6))[:, ::-1].tolist()
    assert set(map(tuple, used)) == set(crossed(list(map(tuple, route["path"]))))


def test_a_map_of_speeds():
    ascii_grid([[36, 18, 0, 5]], "map.png", "xllcorner 0\nyllcorner 0\ncellsize 100")
    jobs = [{"start": [50, 50], "goal": [x, 50]} for x in (150, 250, 350)]
    found = solve({"values": "speed"}, jobs, "-W")
    assert [r.get("cost", r["status"]) for r in found] == [near(15), "goal_blocked", "no_path"]


def test_a_profile_has_speeds_and_slopes_of_its_own():
    ascii_grid([[0, 20, 40]], "map.png", "xllcorner 0\nyllcorner 0\ncellsize 100")
    ways = {"foot": {"speed": 3.6}, "car": {"speed": 36, "slope": "none"}}
    profiles = {name: {"layers": {"ground": way}} for name, way in ways.items()}
    jobs = [{"start": [50, 50], "goal": [250, 50], "profile": name} for name in ways]
    foot, car = solve({"values": "elevation", "profiles": profiles}, jobs, "-W")
    assert (foot["cost"], car["cost"]) == (near(200 * np.exp(3.5 * 0.2)), near(20))


@pytest.mark.parametrize(
    "setting, says",
    [("layers.white.speed=5", "has no scale"), ("time_unit=hours", "does not change frictions")],
)
def test_speeds_that_are_likely_wrong(setting, says):
    assert says in run("-W", "-D", setting, "-r0,0:2,0", draw(), code=1).err


@pytest.mark.parametrize(
    "field, more, cost",
    [
        ({"friction": 2}, {}, 2 * (2 + 2**0.5)),
        ({"friction": 2}, {"profiles": {"car": {"layers": {"field": {"speed": 50}}}}},
         2 * (2 + 2**0.5)),
        ({"speed": 1.8}, {}, 2 * 10**0.5),
    ],
)
def test_only_speeds_on_the_ground_choose_32_directions(field, more, cost):
    save(np.full((4, 6), 255))
    layers = [{"name": "field", "gray": 255} | field, {"name": "road", "gray": 9, "speed": 50}]
    settings = {"layers": layers, "time_unit": "seconds"} | more
    (route,) = solve(settings, [{"start": [1, 1], "goal": [4, 2]}])
    assert route["cost"] == pytest.approx(cost, rel=1e-3)

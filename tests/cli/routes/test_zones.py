"""Zones that add cost or change speed, times without penalties, and stopping in range."""
import json
import math
import random

import numpy as np
import pytest
from PIL import Image
from scipy.sparse import coo_array
from scipy.sparse.csgraph import dijkstra

from support import answers, draw, npy, penalties, refused, run, save, solve, write

ROAD, GRASS, WALL = 200, 100, 0
KMH = {ROAD: 6, GRASS: 2.5}
WIDTH, HEIGHT = 70, 50
X, Y = np.meshgrid(np.arange(WIDTH), np.arange(HEIGHT))
TOWER = {"add": [40, 0], "circle": [4, 0], "radius": 4}
NO_BLUR = {"blur_radius": 0}


def gap_to(line):
    gaps = []
    for (x, y), (u, v) in zip(line, line[1:]):
        length = max((u - x) ** 2 + (v - y) ** 2, 1)
        along = np.clip(((X - x) * (u - x) + (Y - y) * (v - y)) / length, 0, 1)
        gaps.append(np.hypot(X - x - along * (u - x), Y - y - along * (v - y)))
    return np.min(gaps, axis=0)


def random_zone(rng, pixels, key):
    """An edit, and its amount at each pixel; NaN outside it."""
    points = [[rng.randrange(WIDTH), rng.randrange(HEIGHT)] for _ in range(3)]
    choices = [0, 5, 33, 400] if key == "add" else [0.1, 0.5, 0.75, 3, 40]
    ends, reach = [rng.choice(choices), rng.choice(choices)], rng.choice([2, 6, 12.5])
    shape = rng.choice(["circle", "line", "rect"])
    if shape == "rect":
        (left, top), (right, bottom) = np.sort(points[:2], axis=0)
        inside = (left <= X) & (X <= right) & (top <= Y) & (Y <= bottom)
        edit, amounts = {"rect": points[:2], key: ends[0]}, np.where(inside, ends[0], np.nan)
    else:
        edit = {"circle": points[0], "radius": reach}
        if shape == "line":
            edit = {"line": points, "width": 2 * reach}
        share = gap_to(edit.get("line", points[:1] * 2)) / reach
        edit[key] = ends
        amounts = np.where(share <= 1 + 1e-9, ends[0] + (ends[1] - ends[0]) * share, np.nan)
    if rng.random() < 0.3:
        edit["over"] = "grass"
        amounts[pixels != GRASS] = np.nan
    return edit, np.floor(amounts + 0.5 + 1e-9) if key == "add" else amounts


def over_cells(choose, pixels, side):
    rows = choose.reduceat(pixels, range(0, HEIGHT, side))
    return choose.reduceat(rows, range(0, WIDTH, side), axis=1)


def step_costs(model, penalty, friction, side):
    """A graph of the cells, in which no diagonal cuts a corner."""
    padded = np.pad(np.where(penalty == 65535, np.inf, penalty), 1, constant_values=np.inf)
    weight = np.pad(friction, 1, constant_values=1) * (1 + padded / 10)
    index = np.pad(np.arange(penalty.size).reshape(penalty.shape), 1)
    edges = []
    for dx, dy in {(x, y) for x in (-1, 0, 1) for y in (-1, 0, 1)} - {(0, 0)}:

        def at(cells, x=dx, y=dy):
            return np.roll(cells, (-y, -x), (0, 1))

        base = 14 if dx and dy else 10
        cost = {
            "entry": base + at(padded),
            "distance": base * (1 + (padded + at(padded)) / 20),
            "friction": side * math.hypot(dx, dy) * (weight + at(weight)) / 2,
        }[model]
        free = np.isfinite(padded + at(padded) + at(padded, dx, 0) + at(padded, 0, dy))
        edges.append((cost[free], index[free], at(index)[free]))
    costs, starts, ends = map(np.concatenate, zip(*edges))
    return coo_array((costs, (starts, ends)), shape=(penalty.size,) * 2).tocsr()


@pytest.mark.parametrize("model", ["entry", "distance", "friction"])
@pytest.mark.parametrize("seed", range(10))
def test_zones_in_the_settings_a_profile_and_jobs(seed, model):
    rng = random.Random(f"{model}{seed}")
    patches = np.random.default_rng(seed).choice([ROAD, GRASS, WALL], (10, 14), p=[0.5, 0.4, 0.1])
    pixels, side = patches.repeat(5, 0).repeat(5, 1), rng.choice([1, 1, 2])
    save(pixels)
    layers = [
        {"name": "road", "gray": ROAD, "centering": rng.choice([0, 10])},
        {"name": "grass", "gray": GRASS, "penalty": 7},
    ]
    if model == "friction":
        layers = [layer | {"speed": KMH[layer["gray"]]} for layer in layers]
    settings = {
        "layers": [*layers, {"gray": WALL, "walkable": False}],
        "cost_model": model,
        "cell_size": side,
        "directions": 8,
        "blur_radius": rng.choice([0, 2]),
        "blur_mode": rng.choice(["mean", "margins"]),
    }
    blurred, centers = penalties(settings), np.s_[side // 2 :: side, side // 2 :: side]
    keys = ["add", "speed_factor"] if model == "friction" else ["add", "add"]
    zones = [random_zone(rng, pixels, keys[i % 2]) for i in range(6)]
    adds = np.nansum([amounts for edit, amounts in zones if "add" in edit], axis=0)
    factors = np.nanprod([X * 0 + 1] + [a for edit, a in zones if "add" not in edit], axis=0)
    penalty = np.where(blurred == 65535, 65535, blurred + over_cells(np.maximum, adds, side))
    friction = (3.6 / np.where(pixels == ROAD, KMH[ROAD], KMH[GRASS]))[centers]
    friction /= over_cells(np.minimum, factors, side)
    edits = [edit for edit, _ in zones]
    np.testing.assert_array_equal(penalties(settings | {"edits": edits}), penalty)

    cells = [rng.choice(np.argwhere(penalty < 65535).tolist()) for _ in range(6)]
    points = [[side * x + side // 2, side * y + side // 2] for y, x in cells]
    nodes = np.ravel_multi_index(np.transpose(cells), penalty.shape)
    wanted = dijkstra(step_costs(model, penalty, friction, side), indices=nodes)[:, nodes]
    bare = step_costs(model, np.where(penalty == 65535, 65535, 0), friction, side)
    own = {"profile": "p", "edits": edits[4:]}
    jobs = [own | {"start": a, "goal": b} for a in points for b in points]
    jobs += [own | {"kind": "matrix", "from": points}, {"start": points[0], "goal": points[1]}]
    settings |= {"edits": edits[:2], "profiles": {"p": {"edits": edits[2:4]}}}
    *routes, matrix, other = found = solve(settings, jobs)
    assert found == solve(settings, jobs, "-eplain")
    assert other == solve(settings, [jobs[-1] | {"id": other["id"]}])[0]
    costs = [route.get("cost", math.inf) for route in routes]
    assert costs == pytest.approx(
        wanted.ravel(), rel=1e-3 if model == "friction" else 1e-9, abs=1e-3
    )
    assert sum(matrix["costs"], []) == [route.get("cost") for route in routes]
    assert ("times" in matrix) == (model == "friction")
    for route, time in zip(routes, sum(matrix.get("times", []), [])):
        assert route.get("time") == time
        path = [y // side * penalty.shape[1] + x // side for x, y in route.get("path", [])]
        steps = sum(bare[a, b] for a, b in zip(path, path[1:]))
        assert (time or 0) == pytest.approx(steps, rel=1e-3, abs=1e-3)


@pytest.mark.parametrize(
    "edits, blur, cost", [([TOWER | {"add": 5}], 0, 120), ([TOWER], 0, 240), ([TOWER] * 2, 2, 400)]
)
def test_zones_add_up_and_are_not_blurred(edits, blur, cost):
    draw("." * 9)
    job = {"start": [0, 0], "goal": [8, 0]}
    assert solve({"edits": edits, "blur_radius": blur}, [job])[0]["cost"] == cost
    assert solve({"blur_radius": blur}, [job | {"edits": edits}])[0]["cost"] == cost


def test_a_zone_opens_no_wall_and_a_factor_of_0_makes_one():
    draw("..#../..#../.....")
    job = {"start": [0, 0], "goal": [4, 0], "edits": [TOWER]}
    shut = job | {"edits": [{"speed_factor": 0, "rect": [[2, 2], [2, 2]]}, TOWER]}
    around, blocked = solve({"cost_model": "friction"}, [job, shut])
    assert [2, 2] in around["path"] and blocked["status"] == "no_path"


def test_a_square_traveller_has_the_dearest_zone_that_it_covers():
    draw("...../...../.....")
    edits = [{"add": 9, "rect": [[2, 1], [2, 1]]}]
    assert penalties(NO_BLUR | {"edits": edits, "agent_size": 2})[0].tolist() == [0, 9, 9, 0, 0]


def test_many_zones_stop_short_of_blocking():
    draw("...")
    edits = [{"add": 30000, "rect": [[1, 0], [1, 0]]}] * 3
    for engine in "plain", "tiles":
        (result,) = solve(
            NO_BLUR | {"edits": edits}, [{"start": [0, 0], "goal": [2, 0]}], "-e", engine
        )
        assert result["cost"] == 20 + 65534


@pytest.mark.parametrize("directions", [8, 32])
def test_a_long_batch_with_zones_of_its_own(directions):
    """Long enough for landmarks and a table of steps, which faster zones must do without."""
    rng = random.Random(directions)
    pixels = np.where(np.random.default_rng(1).random((HEIGHT, WIDTH)) < 0.2, WALL, ROAD)
    save(pixels)
    layers = [{"name": "grass", "gray": ROAD, "speed": 4}, {"gray": WALL, "walkable": False}]
    links = [{"from": [9, 9], "to": [60, 40], "cost": 3}]
    settings = {"layers": layers, "directions": directions, "links": links, "snap": 3}
    jobs = [
        {end: [rng.randrange(WIDTH), rng.randrange(HEIGHT)] for end in ("start", "goal")}
        | {"edits": [random_zone(rng, pixels, rng.choice(["add", "speed_factor"]))[0]][: i % 2]}
        for i in range(300)
    ]
    assert solve(settings, jobs, "-j1") == solve(settings, jobs, "-eplain")


def save_ros(name, greys, mode):
    Image.fromarray(np.full((5, 10), greys, np.uint8)).save(f"{name}.pgm")
    keys = f"resolution: 1\norigin: [0, 0, 0]\nmode: {mode}\nnegate: 0"
    write(f"{name}.yaml", f"image: {name}.pgm\n{keys}\noccupied_thresh: 0.65\nfree_thresh: 0.2\n")


@pytest.mark.parametrize(
    "speed, edit, wanted",
    [
        ("0.5 m/s", None, {"cost": 18}),
        ("1.8km/h", None, {"cost": 18}),
        ("3 mph", None, {"cost": 9 / 1.34112}),
        (1.8, {"mask": "limit.yaml", "value": [0, 99], "speed_factor": [1, 0.01]}, {"cost": 24}),
        (1.8, {"mask": "limit.yaml", "value": [0, 50], "add": [0, 5]}, {"cost": 23.4, "time": 18}),
        (1.8, {"add": 10, "rect": [[0, 0], [9.9, 4.9]]}, {"cost": 36, "time": 18}),
    ],
)
def test_a_robots_seconds(speed, edit, wanted):
    save_ros("floor", 254, "trinary")
    save_ros("limit", 25, "raw")
    settings = {"layers": [{"value": 0, "speed": speed}], "edits": edit and [edit]}
    (result,) = answers("-s", write("s.json", settings), "-r0.5,2.5:9.5,2.5", "floor.yaml")
    found = {key: result[key] for key in ("cost", "time") if key in result}
    assert found == pytest.approx(wanted, rel=1e-3)


def test_times_in_legs_tables_and_expectations():
    draw("." * 9)
    layers = [{"color": "fff", "speed": "1 m/s", "penalty": 10}]
    route = {"start": [0, 0], "via": [[3, 0]], "goal": [8, 0], "report": "legs"}
    matrix = {"id": "m", "kind": "matrix", "from": [[0, 0]], "to": [[2, 0], [5, 0]]}
    jobs = [job | {"expect": {"time": [0, 4]}} for job in (route, matrix)]
    first, second = solve({"layers": layers}, jobs, code=1)
    assert [(leg["cost"], leg["time"]) for leg in first["legs"]] == [(6, 3), (10, 5)]
    assert first["failed"] == ["time is 8, expected 0 to 4"]
    assert second["times"] == [[2, 5]] and "the time between" in second["failed"][0]
    write("jobs.json", {"layers": layers, "jobs": [matrix]})
    table = run("-fcsv", "map.png", "jobs.json").out
    assert table == "id,from,to,cost,time\nm,0,0,4,2\nm,0,1,10,5\n"
    assert solve({}, jobs[:1], code=1)[0]["failed"] == ["there is no time, expected 0 to 4"]


def test_heights_alone_give_times():
    write("jobs.json", {"start": [0, 0], "goal": [3, 0], "edits": [TOWER | {"add": 10}]})
    (result,) = answers("-Dvalues=elevation", npy(np.zeros((1, 4))), "jobs.json")
    assert result["time"] == pytest.approx(3 * 0.6 * math.exp(0.175), abs=0.002)


@pytest.mark.parametrize(
    "edit, says",
    [
        ({"speed_factor": 0.5}, '"speed_factor" needs the "cost_model"'),
        ({"add": 1, "layer": "white"}, "in its place"),
        ({"add": [1, 2]}, "a ramp needs"),
        ({"add": 30001}, "30000"),
        ({"add": 1.5}, "whole"),
    ],
)
def test_wrong_zones(edit, says):
    draw()
    edits = [edit | {"rect": [[0, 0], [1, 0]]}]
    assert says in refused("-D", f"edits={json.dumps(edits)}", "-r0,0:2,0", "map.png")
    job = {"start": [0, 0], "goal": [2, 0], "edits": edits}
    assert says in solve({}, [job], code=1)[0]["error"]


def test_a_zone_too_slow_to_count_is_refused():
    draw()
    job = {
        "start": [0, 0],
        "goal": [2, 0],
        "edits": [{"speed_factor": 1e-14, "circle": [1, 0], "radius": 0}],
    }
    assert "past the limit" in solve({"cost_model": "friction"}, [job], code=1)[0]["error"]


def test_the_settings_zones_are_tinted_in_overlays():
    draw("/".join(["." * 10] * 10))
    solve({"edits": [{"add": 5, "rect": [[0, 0], [4, 9]]}]}, [], "-O", "over.png")
    picture = Image.open("over.png").convert("RGB")
    assert picture.getpixel((700, 400)) == (255, 255, 255) != picture.getpixel((100, 400))


@pytest.mark.parametrize("seed", range(12))
def test_within_ends_at_the_cheapest_cell_in_range(seed):
    rng = random.Random(seed)
    is_wall = np.random.default_rng(seed).random((HEIGHT, WIDTH)) < 0.25
    is_wall[5, 5] = False
    save(np.where(is_wall, 0, 255))
    settings = {"wrap": rng.choice(["none", "x"]), "directions": rng.choice([8, 16])}
    goals = [[rng.randrange(WIDTH), rng.randrange(HEIGHT)] for _ in range(9)]
    jobs = [
        {
            "start": [5, 5],
            "goals": rng.sample(goals, 1 + i % 2),
            "within": rng.choice([0.5, 2, 7.3]),
        }
        for i in range(30)
    ]
    *results, field = solve(settings, [*jobs, {"kind": "field", "start": [5, 5]}])
    left, top, width, height = field["window"]
    costs = np.full((HEIGHT, WIDTH), np.nan)
    costs[top : top + height, left : left + width] = np.array(field["costs"], float)
    for job, result in zip(jobs, results):
        turns = (-WIDTH, 0, WIDTH) if settings["wrap"] == "x" else (0,)
        gaps = [np.hypot(X - x - turn, Y - y) for x, y in job["goals"] for turn in turns]
        near = np.min(gaps, axis=0) <= job["within"]
        if np.isnan(costs[near]).all():
            assert result["status"] == ("goal_blocked" if is_wall[near].all() else "no_path")
            continue
        x, y = result["goal"]
        assert near[y, x] and result["path"][-1] == [x, y]
        assert result["cost"] == costs[y, x] == np.nanmin(costs[near])


def test_within_a_wall_and_a_shape():
    draw("...#.")
    line = {"type": "LineString", "coordinates": [[3, 0], [4, 0]]}
    write("ends.geojson", {"type": "Feature", "properties": {"id": "fence"}, "geometry": line})
    settings = NO_BLUR | {"within": 2, "places": {"ends": "ends.geojson"}}
    goals = [4, 0], [3, 0], "fence", [1, 0], [6, 0]
    results = solve(settings, [{"start": [0, 0], "goal": goal} for goal in goals])
    assert [result.get("goal") for result in results] == [[2, 0], [1, 0], [1, 0], [0, 0], None]
    matrix = {"kind": "matrix", "from": [[0, 0]], "to": goals}
    assert solve(settings, [matrix])[0]["costs"] == [[20, 10, 10, 0, None]]
    corridor = {"kind": "corridor", "start": [0, 0], "goal": [2, 0], "within": 1}
    assert 'takes no "within"' in solve({}, [corridor], code=1)[0]["error"]

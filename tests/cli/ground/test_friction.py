"""Real units and slope: every kind of job against SciPy on real-valued steps."""
import hashlib
import json
from pathlib import Path

import numpy as np
import pytest
from PIL import Image
from scipy.spatial import cKDTree

from real_steps import MOVES, Ground, crossed
from real_steps import as_numbers, near
from support import (
    ascii_grid,
    npy,
    by_the_plain_engine,
    draw,
    refused,
    run,
    save,
    skip_without,
    solve,
)
from support import answers, write

pytestmark = pytest.mark.gdal
SEEDS = range(82)
CPUS = "portable", "avx2", "avx512"


def ask(ground, jobs, *options):
    """Both engines must give the same bytes."""
    files = "friction.npy", write("jobs.json", ground.settings | {"jobs": jobs})
    printed = run(*options, *files).out
    assert run("-eplain", *files).out == printed
    return json.loads(printed)["results"]


@pytest.mark.parametrize("seed", SEEDS)
def test_routes(seed):
    ground = Ground(seed)
    trips = [
        (ground.pick(1 + i % 3), ground.pick(1 + i % 4 // 3 * 4), [None, 10.0 ** (i % 6)][i % 2])
        for i in range(24)
    ]
    jobs = [
        {
            "start": ground.point(stops[0]),
            "via": list(map(ground.point, stops[1:])),
            "goals": list(map(ground.point, goals)),
            "max_cost": limit,
            "report": True,
            "ties": ["line", "fewest_turns"][i % 5 == 0],
        }
        for i, (stops, goals, limit) in enumerate(trips)
    ]
    for (stops, goals, limit), result in zip(trips, ask(ground, jobs), strict=True):
        least = sum(ground.costs_from(a)[b[::-1]] for a, b in zip(stops, stops[1:]))
        least += ground.costs_to(goals)[stops[-1][::-1]]
        if limit and least == near(limit):
            continue
        assert result["status"] == (
            "no_path" if np.isinf(least) else "over_max_cost" if limit and least > limit else "ok"
        )
        if result["status"] == "ok":
            cells = list(map(ground.cell, result["path"]))
            assert result["cost"] == near(least) and ground.true_cost(cells) <= least * 1.001
            check_report(ground, cells, result)


def check_report(ground, cells, result):
    assert result["length"] == pytest.approx(sum(map(ground.distance, cells, cells[1:])), abs=0.01)
    rises = np.diff([ground.heights[cell[::-1]] for cell in cells])
    climbs = rises.clip(0).sum(), -rises.clip(None, 0).sum()
    assert (result.get("ascent", 0), result.get("descent", 0)) == pytest.approx(climbs, abs=1e-3)
    assert sum(result["layers"].values()) == len(crossed(cells)) - 1
    assert all(ground.open[cell[::-1]] for cell in crossed(cells))
    walls = np.argwhere(~ground.open)[:, ::-1]
    if len(walls):
        points = np.vstack([np.linspace(a, b, 25) for a, b in zip(cells, cells[1:] or cells)])
        near = walls[cKDTree(walls).query(points, list(range(1, min(len(walls), 40) + 1)))[1]]
        nearest = np.clip(points[:, None], near - 0.5, near + 0.5)
        room = ground.distance(points[:, None].T, nearest.T).min()
        slack = 0.08 * max(ground.distance(cells[0], np.add(cells[0], m)) for m in MOVES[:2])
        assert room * 0.99 - slack <= result["clearance"] <= room * 1.01 + 0.001


@pytest.mark.parametrize("seed", SEEDS)
def test_matrices_and_fields(seed):
    ground = Ground(seed)
    few, many = ground.pick(2), ground.pick(9)
    points = [list(map(ground.point, cells)) for cells in (few, many)]
    jobs = [{"kind": "matrix", "from": a, "to": b} for a, b in (points, points[::-1])]
    jobs += [{"kind": "field", "start": points[0][0]}, {"kind": "field", "goals": points[0][:1]}]
    jobs += [{"kind": "field", "goals": points[1]}]
    found = ask(ground, jobs, "-j1")
    for result, (rows, columns) in zip(found, ((few, many), (many, few))):
        wanted = [[ground.costs_from(a)[b[::-1]] for b in columns] for a in rows]
        assert as_numbers(result["costs"]) == near(np.array(wanted))
    for result, wanted in zip(
        found[2:], (ground.costs_from(few[0]), ground.costs_to(few[:1]), ground.costs_to(many))
    ):
        left, top, width, height = result["window"]
        costs = np.full(ground.shape, np.inf)
        costs[top : top + height, left : left + width] = as_numbers(result["costs"])
        np.testing.assert_allclose(costs, wanted, rtol=1e-3, atol=6e-4)
        for y, x in np.ndindex(height, width) if "moves" in result else ():
            if (move := result["moves"][y][x]) != ".":
                a, b = (left + x, top + y), (
                    left + x + MOVES[int(move, 32)][0],
                    top + y + MOVES[int(move, 32)][1],
                )
                assert (
                    abs(ground.true_cost([a, b]) + wanted[b[::-1]] - wanted[a[::-1]])
                    <= wanted[a[::-1]] / 1000
                )


@pytest.mark.parametrize("seed", SEEDS)
def test_snap_and_partial_end_where_the_start_can_get_to(seed):
    ground = Ground(seed)
    trips = list(zip(ground.pick(12), ground.pick(6, False) + ground.pick(6)))
    snap = 3.2 * ground.distance((0, 0), (0, 1))
    jobs = [
        {"start": ground.point(a), "goal": ground.point(b)} | extra
        for a, b in trips
        for extra in ({"partial": True}, {"snap": snap})
    ]
    found = iter(ask(ground, jobs))
    for start, goal in trips:
        costs, partial, snapped = ground.costs_from(start), next(found), next(found)
        gap = ground.distance(goal, np.nonzero(np.isfinite(costs))[::-1]).min()
        reaches = gap == 0 or (gap < snap * 0.99 and not ground.open[goal[::-1]])
        assert partial["status"] == ("partial" if gap else "ok")
        for result in [partial] + [snapped] * int(reaches):
            end = ground.cell(result["path"][-1])
            assert ground.distance(goal, end) == pytest.approx(gap, rel=0.01)
            assert result["cost"] == near(costs[end[::-1]])


def long_batches():
    """Each seed meets the thread sanitizer on one instruction set, and the sets take turns."""
    for turn, seed in enumerate([1, 2, 3, 5, 8, 42, 43, 50, 51]):
        for cpu in CPUS:
            marks = [pytest.mark.slow] * (seed > 40) + [pytest.mark.threads] * (
                cpu == CPUS[turn % 3]
            )
            yield pytest.param(seed, cpu, marks=marks)


@pytest.mark.parametrize("seed, cpu", long_batches())
def test_long_batches_with_landmarks(seed, cpu):
    skip_without(cpu)
    ground = Ground(seed, (150, 260))
    trips = zip(ground.pick(240), ground.pick(200) + ground.pick(1) * 40)
    jobs = [{"start": ground.point(a), "goal": ground.point(b), "path": "turns"} for a, b in trips]
    files = "friction.npy", write("jobs.json", ground.settings | {"jobs": jobs})
    done = run("-v", "-j3", *files, env={"BLURPATH_CPU": cpu})
    assert " 0 landmarks" not in done.err and " 0 plain" in done.err
    assert done.out == by_the_plain_engine(*files)


@pytest.mark.golden
@pytest.mark.parametrize("directions", [8, 16, 32])
@pytest.mark.parametrize("extreme", ["frictions", "links", "slopes"])
def test_tiles_equal_the_plain_engine_where_values_outgrow_32_bits(extreme, directions):
    rng = np.random.default_rng(directions)
    frictions = rng.uniform(1, 2, (50, 70))
    settings = {"values": "friction", "directions": directions}
    if extreme == "frictions":
        frictions *= np.kron(rng.choice([1, 1e4, 1e8], (10, 10)), np.ones((5, 7)))
        frictions[:, 35] = 2.5e8
    elif extreme == "links":
        frictions[:, 35] = np.nan
        settings["links"] = [{"from": [33, y], "to": [37, y], "cost": 3e8 + y} for y in (5, 40)]
    else:
        cliff = 4.8 * np.hypot(
            1, {8: 1, 16: 2, 32: 3}[directions]
        )  # even the longest step is steep
        heights = rng.uniform(0, 0.5, (50, 70)) + cliff * (np.arange(70) // 9)
        settings |= {"elevation": npy(heights, "heights.npy"), "slope": "tobler", "max_slope": 9}
    jobs = [{"start": a, "goal": b} for a, b in rng.integers([70, 50], size=(40, 2, 2)).tolist()]
    jobs += [{"kind": "field", "start": [3, 4]}, {"kind": "field", "goals": [[60, 40]]}]
    files = npy(frictions, "friction.npy"), write("jobs.json", settings | {"jobs": jobs})
    wanted = by_the_plain_engine(*files)
    costs = [result.get("cost", 0) for result in json.loads(wanted)["results"]]
    assert max(costs) * 2**10 > 2**32  # a step's 11 bits, over steps of about 1
    for cpu in CPUS:
        done = run("-v", *files, env={"BLURPATH_CPU": cpu})
        assert " 0 plain" in done.err and done.out == wanted


@pytest.mark.golden
@pytest.mark.parametrize("engine", ["plain", "tiles"])
@pytest.mark.parametrize(
    "directions, digest",
    [(8, "216f3dc6c0ffa852"), (16, "887e918776ac0dd6"), (32, "035dded6920771eb")],
)
def test_the_bytes_are_the_same_everywhere(engine, directions, digest):
    """The digest pins present output; the tests above show that such output is right."""
    y, x = np.mgrid[:70, :90]
    ascii_grid((x * x + 3 * y * x) % 101 + 10 ** ((x // 9 + y // 7) % 6) / 8, "map.png")
    ascii_grid((x * 7 + y * y) % 61 + 9 * abs(x - 40), "heights.asc")
    world = {"resolution": 0.001, "origin": [15, 47], "crs": "EPSG:4326"}
    settings = {"values": "friction", "elevation": "heights.asc", "world": world, "report": True}
    settings["slope"] = "tobler"
    settings["profiles"] = {"cart": {"slope": [[-0.7, 2], [0, 1], [0.4, 5]]}}
    jobs = [
        job | {"profile": profile}
        for profile in (None, "cart")
        for job in (
            {"kind": "field", "goals": [[15.08, 47.01]]},
            {"start": [15.08, 47.06], "goal": [15.001, 47.002]},
        )
    ]
    found = solve(settings | {"directions": directions}, jobs, "-e", engine)
    assert hashlib.sha256(json.dumps(found).encode()).hexdigest()[:16] == digest


def test_a_slope_that_can_be_gone_down_but_not_up():
    save([[0, 100, 400]], dtype=np.uint16)
    settings = {"values": "elevation", "elevation": {"scale": 0.01}, "slope": [[-3, 2], [1, 2]]}
    trips = [([2, 0], [0, 0]), ([0, 0], [1, 0]), ([0, 0], [2, 0])]
    found = solve(settings, [{"start": a, "goal": b, "max_cost": 4} for a, b in trips])
    assert [r.get("cost", r["status"]) for r in found] == [4, 2, "no_path"]


def test_the_model_and_the_blur_follow_from_the_keys():
    save([[255, 255, 128, 255]])
    layers = [{"name": "a", "gray": 255}, {"name": "b", "gray": 128, "penalty": 30}]
    profiles = {
        "real": {"layers": {"b": {"friction": 0.5}}},
        "walk": {"slope": "tobler", "blur_radius": 9},
    }
    jobs = [{"start": [0, 0], "goal": [3, 0], "profile": name} for name in (None, "real", "walk")]
    flat, real, walk = solve({"layers": layers, "profiles": profiles, "diagonal_cost": 15}, jobs)
    assert (flat["cost"], real["cost"]) == (30 + 3 * 4, 1 + 1.5 + 1.5)
    assert walk["cost"] == near(3 * 1.2 * 0.6 * np.exp(3.5 * 0.05))


def test_cells_of_several_pixels_have_their_true_lengths():
    draw("/".join(["." * 7] * 7))
    jobs = [{"start": [1, 1], "goal": goal} for goal in ([6, 1], [1, 6], [6, 6])]
    jobs += [{"start": job["goal"], "goal": [1, 1]} for job in jobs]
    found = solve({"cost_model": "friction", "cell_size": 3}, jobs)
    assert [r["cost"] for r in found] == near([5, 5, 50**0.5] * 2)


def test_free_ground_costs_next_to_nothing():
    ascii_grid([[0] * 50 + [2]], "map.png")
    assert solve({"values": "friction"}, [{"start": [0, 0], "goal": [50, 0]}])[0]["cost"] == 1


def test_smooth_lines_weigh_length_by_friction():
    numbers = np.ones((9, 21))
    numbers[2:, 8:13] = 1.5, 50, 50, 50, 1.5
    for place in ("cellsize 1", "dx 1\ndy 3"):
        ascii_grid(numbers, "map.png", "xllcorner 0\nyllcorner 0\n" + place)
        (route,) = solve(
            {"values": "friction"}, [{"start": [0.5, 0.5], "goal": [20.5, 0.5], "path": "smooth"}]
        )
        line = np.concatenate(
            [np.linspace(a, b, 99) for a, b in zip(route["path"], route["path"][1:])]
        )
        rows = 8 - (line[:, 1] // (3 if "dy" in place else 1)).astype(int)
        assert 2 < len(route["path"]) < 8 and numbers[rows, line[:, 0].astype(int)].max() < 50


def test_radii_are_metres_at_the_equator():
    draw("#....")
    world = {"resolution": 0.001, "crs": "EPSG:4326"}
    job = {"start": [0.0015, 0.0005], "goal": [0.0045, 0.0005], "snap": 120, "report": True}
    (route,) = solve({"cost_model": "friction", "world": world, "agent_radius": 100}, [job])
    assert (route["start"], route["clearance"]) == ([0.0025, 0.0005], near(1.5 * 111.195))


def test_the_heatmap_shows_weights():
    run("-Dvalues=friction", "-H", "heat.png", ascii_grid([[1, 2, 5, -9999]]))
    assert np.asarray(Image.open("heat.png").convert("RGB"))[0, :, :2].tolist() == [
        [255, 255],
        [191, 191],
        [0, 0],
        [255, 0],
    ]


@pytest.mark.parametrize(
    "settings, says",
    [
        ({"cost_model": "entry"}, 'beside "values"'),
        ({"profiles": {"p": {"cost_model": "distance", "max_slope": 1}}}, 'beside "max_slope"'),
        ({"layers": [{"value": 1}]}, 'in place of "layers"'),
        ({"diagonal_cost": 15}, "diagonal_cost"),
        ({"directions": 12}, "must be 8, 16 or 32"),
        ({"directions": 16, "diagonals": "never"}, '"diagonals": "never"'),
        ({"directions": 32, "values": None, "diagonal_cost": 15}, '"diagonal_cost"'),
        ({"values": "speed", "units": "map"}, 'beside "speed"'),
        ({"values": None, "layers": [{"value": 1, "speed": 1, "friction": 1}]}, "remove one"),
        (
            {"agent_radius": 1, "world": {"resolution": [1, 2]}},
            '"agent_radius" needs pixels that are square',
        ),
        (
            {
                "values": None,
                "cost_model": "entry",
                "unknown_color": "walkable",
                "world": {"resolution": [1, 2]},
            },
            "1% from square",
        ),
        ({"world": {"origin": [0, 95], "crs": "EPSG:4326"}}, "said to be in degrees"),
        ({"elevation": "wide.npy"}, "has 3 x 1 pixels, and the map 2 x 1; fit it with `gdal_tr"),
        ({"elevation": "colors.png"}, "has colours"),
        ({"elevation": {"scale": 2}}, 'needs a "file"'),
        ({"values": "elevation", "elevation": "map.asc"}, "no file may"),
        ({"slope": [[1, 1], [0, 1]]}, "slope[1]: the slopes must rise"),
        ({"slope": [[0, 1], [1, -1]]}, "0 or more"),
        ({"slope": [[i, 1] for i in range(1025)]}, "1024"),
        ({"slope": [[0, 1e-9], [1, 1e14]]}, "past the limit"),
    ],
)
def test_wrong_settings(settings, says):
    npy([[1, 2, 3]], "wide.npy")
    save([[[1, 2, 3], [0, 0, 0]]], "colors.png")
    assert says in refused(
        ascii_grid([[1, 2]]), write("jobs.json", {"values": "friction"} | settings)
    )


def test_a_negative_friction_is_named_by_its_place():
    message = refused("-Dvalues=friction", "-r0,0:0,0", ascii_grid([[1, 1], [1, -5]]))
    assert "the friction is -5 in pixel 1,1, at 1.5,0.5" in message


@pytest.mark.parametrize("seed", [1, 2, 3, 4, 41, 42, 43, 44, 48, 51])
def test_smooth_lines_over_heights_cost_no_more_than_their_steps(seed):
    ground = Ground(seed, (50, 60))
    trips = [
        {"start": ground.point(a), "goal": ground.point(b)}
        for a, b in zip(ground.pick(20), ground.pick(20))
    ]
    found = ask(ground, [trip | {"path": form} for trip in trips for form in ("cells", "smooth")])
    pairs = [pair for pair in zip(found[::2], found[1::2]) if "path" in pair[0]]
    for steps, smooth in pairs:
        cells = list(map(ground.cell, smooth["path"]))
        lines = [
            ground.line_costs(*a, *np.subtract(b, a).tolist()) for a, b in zip(cells, cells[1:])
        ]
        assert sum(lines) <= steps["cost"] * 1.001 + 1e-3
    assert sum(len(steps["path"]) - len(smooth["path"]) for steps, smooth in pairs) > 0


def test_heights_are_an_input():
    arguments = "-Delevation=map.asc", "-P", ascii_grid([[1, 2, 3]]), draw()
    assert "is also an input" in refused(*arguments) and "1 2 3" in Path("map.asc").read_text()


@pytest.mark.parametrize("numbers", [[[0.5, 2]], [[900, 901]], [[1, 10, 100]], [[0.0, 1.0, 0.5]]])
def test_a_starter_leaves_the_meaning_of_numbers_to_the_user(numbers):
    starter = run("-i", ascii_grid(numbers)).out
    assert '"values"' in refused("map.asc", "-", stdin=starter)
    for reading in "friction", "elevation":
        chosen = starter.replace(f'// "values": "{reading}"', f'"values": "{reading}"')
        (result,) = answers("map.asc", "-", stdin=chosen)
        assert chosen != starter and result["status"] in ("ok", "no_path")

"""A wrapped map has no edge, so rolling it round only moves what is on it."""

import numpy as np
import pytest

from real_steps import hills
from support import penalties, save, solve

ROAD, GRASS, RIVER, WALL, SPAWN, INK = 200, 150, 100, 0, 250, 50


def random_world(rng):
    shape = tuple(rng.integers(8, rng.choice([20, 90]), 2))
    pixels = np.where(abs(hills(rng, shape, 5)) < 0.5, ROAD, GRASS)
    pixels[abs(hills(rng, shape, 4)) < 0.08] = RIVER
    pixels[hills(rng, shape, 1.5) > 1.8] = WALL
    pixels[rng.random(shape) < 0.03] = INK
    pixels[:3, :3] = SPAWN
    layers = [
        {"name": "road", "gray": ROAD, "centering": int(rng.choice([0, 10]))},
        {"name": "grass", "gray": GRASS, "penalty": 20},
        {"name": "river", "gray": RIVER, "penalty": 60, "barrier": bool(rng.integers(2))},
        {"name": "wall", "gray": WALL, "walkable": False},
        {"name": "spawn", "gray": SPAWN},
    ]
    settings = {
        "layers": layers,
        "unknown_color": "surroundings",
        "wrap": rng.choice(["x", "y", "xy"]),
        "blur_radius": int(rng.choice([0, 1, 3, 20])),
        "blur_mode": rng.choice(["mean", "margins"]),
        "agent_radius": float(rng.choice([0, 0, 1.2])),
        "agent_size": int(rng.choice([1, 1, 2])),
        "map_edge": rng.choice(["open", "wall"]),
    }
    models = {}, {"directions": 16}, {"cost_model": "friction"}
    return pixels, settings | models[rng.integers(3)]


@pytest.mark.parametrize("seed", range(40))
def test_a_map_that_is_rolled_round_gives_the_same_costs(seed):
    rng = np.random.default_rng(seed)
    pixels, settings = random_world(rng)
    size = np.array(pixels.shape[::-1])
    roll = rng.integers(size) * [axis in settings["wrap"] for axis in "xy"]
    trips, dots = rng.integers(size, size=(30, 2, 2)), rng.integers(size, size=(30, 2))

    def ask(shift):
        def at(point):
            return ((point + shift) % size).tolist()

        save(np.roll(pixels, shift[::-1], (0, 1)))
        jobs = [{"start": at(a), "goal": at(b), "snap": 4} for a, b in trips]
        jobs += [
            job | {"edits": [{"layer": "wall", "rect": [at(dot)] * 2}]}
            for job, dot in zip(jobs, dots)
        ]
        jobs += [{"start": at(a), "goal": at(a), "report": ["clearance"]} for a, _ in trips]
        grid = penalties(settings)
        if settings["agent_radius"] == 0 and settings["agent_size"] == 1:
            jobs += [{"start": at(a), "goal": "spawn"} for a, _ in trips]
        return np.roll(grid, -shift[::-1], (0, 1)), solve(settings, jobs)

    (grid, results), (rolled_grid, rolled) = ask(0 * roll), ask(roll)
    assert (grid == rolled_grid).all()
    for before, after in zip(results, rolled):
        if "start" not in before:  # of equally near cells, a start snaps to the first
            keys = "status", "cost", "clearance"
            assert list(map(before.get, keys)) == list(map(after.get, keys))


@pytest.mark.parametrize("seed", range(12))
def test_penalties_are_those_of_the_map_among_its_copies(seed):
    pixels, settings = random_world(np.random.default_rng(seed))
    pixels = pixels[:14, :11]
    settings |= {"unknown_color": "nearest"}
    save(np.tile(pixels, (21, 21)))
    (height, width), tiled = pixels.shape, penalties(settings | {"wrap": "none"})
    save(pixels)
    middle = tiled[10 * height : 11 * height, 10 * width : 11 * width]
    assert (penalties(settings | {"wrap": "xy"}) == middle).all()


def test_a_narrow_tube_is_centred_along_its_length():
    save([[WALL] + [ROAD] * 201 + [WALL]] * 3)
    layers = [{"gray": ROAD, "centering": 101}, {"gray": WALL, "walkable": False}]
    row = penalties({"layers": layers, "wrap": "y", "obstacle_penalty": 0})[1, 1:-1]
    assert row[100] == 0 and (np.diff(row[:101]) < 0).all() and (row == row[::-1]).all()

"""Seeded random maps, settings and jobs against the reference."""
import random

import numpy as np
import pytest

import reference
from random_pictures import COLORS, random_map, random_settings, some_of
from support import penalties, save, solve


def random_job(rng, land):
    def point():
        return [
            round(
                float(
                    axis.origin
                    + axis.unit
                    * (rng.randrange(axis.pixels) + rng.choice([0] * 12 + [0.25, 0.5, 0.5, -3, 4]))
                ),
                6,
            )
            for axis in (land.x, land.y)
        ]

    def points(most):
        return [point() for _ in range(rng.randint(1, most))]

    shared = some_of(rng, {"max_cost": [0, 35, 80.5, 200, 900], "profile": ["other"]}, 0.3)
    kind = rng.choice(["route"] * 6 + ["matrix", "field"])
    if kind == "matrix":
        return shared | {"kind": kind, "from": points(9)} | some_of(rng, {"to": [points(9)]}, 0.6)
    if kind == "field":
        return shared | {"kind": kind} | rng.choice([{"start": point()}, {"goals": points(3)}])
    ends = rng.choice([{"goal": point()}, {"goal": point(), "partial": True}, {"goals": points(6)}])
    return (
        shared
        | ends
        | {"start": point()}
        | some_of(
            rng,
            {
                "via": [points(2)],
                "path": ["turns", "none", "smooth", "curve"],
                "report": [True],
                "ties": ["fewest_turns"],
                "snap": [round(float(land.x.unit) * d, 6) for d in (0.1, 2, 2.3, 50)],
            },
        )
    )


@pytest.mark.parametrize("seed", range(160))
def test_every_key_alone_and_mixed(seed):
    rng = random.Random(seed)
    width, height = rng.randint(1, 22), rng.randint(1, 20)
    pixels = random_map(rng, width, height)
    save(pixels)
    settings = random_settings(rng, width, height)
    lands = {name: reference.Terrain(pixels, settings, name) for name in (None, "other")}
    for name, land in lands.items():
        found = penalties(settings | {"profile": name}).T
        assert {c: found[c] for c in np.ndindex(found.shape) if found[c] != 65535} == land.penalty
    jobs = [random_job(rng, lands[None]) for _ in range(20)]
    for job, result in zip(jobs, solve(settings, jobs), strict=True):
        reference.check(lands[job.get("profile")], job, result)


def cheapest_paths(land, cell, left):
    onward = [
        path for _, to in land.cheapest_steps(cell, left) for path in cheapest_paths(land, to, left)
    ]
    return [[cell, *path] for path in onward or [[]]]


@pytest.mark.parametrize("seed", range(40))
def test_fewest_turns_against_every_cheapest_path(seed):
    rng = random.Random(seed)
    pixels = np.array([[COLORS[3 * (rng.random() < 0.13)] for _ in range(9)] for _ in range(7)])
    save(pixels)
    settings = {
        "layers": [
            {"name": "a", "color": "#c80000"},
            {"name": "b", "color": "#090000", "walkable": False},
        ],
        "blur_radius": 0,
        "diagonals": rng.choice(list(reference.SIDES_NEEDED)),
        "diagonal_cost": rng.choice([10, 14, 14, 20]),
    }
    land = reference.Terrain(pixels, settings)
    goal = rng.choice(sorted(land.penalty))
    left = land.field([goal], True)
    jobs = [{"start": start, "goal": goal, "ties": "fewest_turns"} for start in left]
    for job, result in zip(jobs, solve(settings, jobs), strict=True):
        paths, path = cheapest_paths(land, job["start"], left), list(map(tuple, result["path"]))
        assert path in paths
        assert reference.count_turns(path) == min(map(reference.count_turns, paths))


@pytest.mark.parametrize("seed", range(20))
def test_snapping_beside_walls(seed):
    rng = random.Random(seed)
    pixels = np.array([[COLORS[3 * (rng.random() < 0.08)] for _ in range(18)] for _ in range(14)])
    save(pixels)
    layers = [
        {"name": "a", "color": "#c80000"},
        {"name": "b", "color": "#090000", "walkable": False},
    ]
    settings = {"layers": layers, "blur_radius": 0, "agent_radius": rng.choice([1, 1.6, 2])}
    land, starts = reference.Terrain(pixels, settings), list(np.ndindex(18, 14))[seed % 3 :: 3]
    results = solve(settings, [{"start": p, "goal": [-99, 0], "snap": 50} for p in starts])
    for start, result in zip(starts, results, strict=True):
        stop = reference.Stop(land, start, 50)
        assert result.get("start") == (stop.point if stop.moved else None)

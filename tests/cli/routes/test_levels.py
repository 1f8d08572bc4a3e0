"""Links, one-way ground, wrapped edges and large agents: every kind of job against SciPy."""
import json
import re

import numpy as np
import pytest
from scipy.sparse.csgraph import connected_components

from levels import WAYS, Level
from real_steps import MOVES
from levels import SEEDS, ask, check_path, level_of, near, whole
from support import by_the_plain_engine, run, write


def link_ends(result):
    return [(k["id"], result["path"][k["at"] : k["at"] + 2]) for k in result.get("links", [])]


def check_smooth_line(level, result):
    jumps = {link["at"] for link in result.get("links", [])}
    for i, (a, b) in enumerate(zip(result["path"], result["path"][1:])):
        if i in jumps or level.settings["wrap"] != "none":
            continue
        x, y = np.rint(np.linspace(a, b, 500)).astype(int).T
        assert level.open[y, x].all()
        assert all(
            np.dot(WAYS.get(mark, (0, 0)), np.subtract(b, a)) >= 0 for mark in level.marks[y, x]
        )


@pytest.mark.parametrize("seed", SEEDS)
def test_routes(seed):
    level, common = level_of(seed)
    trips = [(level.pick(1 + (i % 5 == 0)), level.pick(1 + i % 4 // 3 * 4)) for i in range(16)]
    jobs = [
        {"start": stops[0], "via": stops[1:], "goals": goals, "path": form, "report": True}
        | {"ties": ["line", "fewest_turns"][i % 3 == 0]}
        for i, (stops, goals) in enumerate(trips)
        for form in ("cells", "turns", "smooth", "none")
    ]
    found = iter(ask(level, common, jobs))
    for stops, goals in trips:
        cells, turns, smooth, none = (next(found) for _ in range(4))
        ends = [level.costs_from(stops[-1])[goal[::-1]] for goal in goals]
        least = level.costs_from(stops[0])[stops[-1][::-1]] + min(ends)
        assert cells["status"] == ("no_path" if np.isinf(least) else "ok")
        if cells["status"] == "ok":
            assert cells["cost"] == turns["cost"] == none["cost"] == near(level, least)
            assert not level.is_exact or cells["goal_index"] == np.argmin(np.round(ends, 6))
            check_path(level, cells)
            assert link_ends(cells) == link_ends(turns) == link_ends(smooth)
            assert none.get("links") == cells.get("links") and none["length"] == cells["length"]
            check_smooth_line(level, smooth)


def check_moves(level, result, wanted):
    left, top = result["window"][:2]
    for y, row in enumerate(result["moves"], top):
        for x, move in enumerate(row, left):
            offers = {
                np.base_repr(i, 32).lower(): costs[y, x] + wanted[level.after((x, y), way)[::-1]]
                for i, (way, costs) in enumerate(level.moves.items())
                if move == "*" or MOVES[i] == MOVES[int(move.replace(".", "0"), 32)]
            }
            if move == "*":
                assert not level.is_exact or min(offers.values()) > wanted[y, x] + 1e-6
                offers["*"] = min(
                    c + wanted[b[::-1]] for _, a, b, c in level.link_steps() if a == (x, y)
                )
            assert (
                wanted[y, x] in (0, np.inf)
                if move == "."
                else offers[move] == near(level, wanted[y, x])
            )


@pytest.mark.parametrize("seed", [*SEEDS, 262])
def test_matrices_and_fields(seed):
    level, common = level_of(seed)
    few, many = level.pick(2), level.pick(9)
    limit = 20.05 if level.model == "friction" else 200.05
    jobs = [{"kind": "matrix", "from": a, "to": b} for a, b in ((few, many), (many, few))]
    jobs += [{"kind": "field", "start": few[0]}, {"kind": "field", "goals": many, "nearest": True}]
    jobs += [{"kind": "field", "goals": few[:1], "max_cost": limit}]
    *matrices, outwards, inwards, limited = ask(level, common, jobs)
    for result, (rows, columns) in zip(matrices, ((few, many), (many, few))):
        wanted = [[level.costs_from(a)[b[::-1]] for b in columns] for a in rows]
        costs = np.nan_to_num(np.array(result["costs"], float), nan=np.inf)
        assert costs == near(level, np.array(wanted))
    assert whole(level, outwards) == near(level, level.costs_from(few[0]))
    each = np.round([level.costs_to(goal) for goal in many], 6)
    assert whole(level, inwards) == near(level, each.min(0))
    check_moves(level, inwards, each.min(0))
    if level.is_exact:
        nearest = np.nan_to_num(whole(level, inwards, "nearest"), posinf=0).astype(int)
        assert (np.choose(nearest, each) == each.min(0)).all()
        wanted = level.costs_to(few[0])
        assert whole(level, limited) == near(level, np.where(wanted > limit, np.inf, wanted))


@pytest.mark.parametrize("seed", SEEDS)
def test_snap_and_partial_end_where_the_start_can_get_to(seed):
    level, common = level_of(seed)
    trips = list(zip(level.pick(12), level.pick(6, False) + level.pick(6)))
    extras = {"partial": True}, {"snap": 3.5}
    found = iter(
        ask(level, common, [{"start": a, "goal": b} | e for a, b in trips for e in extras])
    )
    for start, goal in trips:
        costs, partial, snapped = level.costs_from(start), next(found), next(found)
        gaps = abs(np.indices(level.shape) - np.reshape(goal[::-1], (2, 1, 1)))
        for axis, letter in enumerate("yx"):
            if letter in level.settings["wrap"]:
                gaps[axis] = np.minimum(gaps[axis], level.shape[axis] - gaps[axis])
        gap = np.hypot(*gaps)
        for result in partial, snapped:
            least = gap[np.isfinite(costs)].min()
            if result is partial or least == 0 or (least <= 3.5 and level.marks[goal[::-1]] == "#"):
                end = tuple(result["path"][-1])[::-1]
                assert gap[end] == least
                assert result["cost"] == near(level, costs[gap == least].min())
                check_path(level, result)


@pytest.mark.parametrize("seed", SEEDS)
def test_regions(seed):
    level = Level(seed)
    labels = connected_components(level.graph, connection="strong")[1][level.open.ravel()]
    said = run("-i", "-s", write("jobs.json", level.settings), "level.txt").err
    assert int(re.search(r"(\d+) connected region", said)[1]) == len(set(labels))


@pytest.mark.threads
@pytest.mark.parametrize("seed", SEEDS[::4])
def test_long_batches_with_landmarks_and_shared_goals(seed):
    level = Level(seed, (130, 210))
    trips = list(zip(level.pick(400), level.pick(340) + level.pick(1) * 60))
    jobs = [{"start": a, "goal": b} for a, b in trips]
    files = "level.txt", write("jobs.json", level.settings | {"jobs": jobs})
    plain = by_the_plain_engine("-j1", *files)
    for cpu in ["portable", "avx2", "avx512"]:  # each is a cap, so any processor runs all three
        done = run("-v", "-j3", *files, env={"BLURPATH_CPU": cpu})
        assert " 0 plain" in done.err and done.out == plain
    for (a, b), result in list(zip(trips, json.loads(plain)["results"]))[::20]:
        assert result.get("cost", np.inf) == near(level, level.costs_from(a)[b[::-1]])

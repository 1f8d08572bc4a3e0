"""Many starts, shapes, tours, corridors and reports, on random levels, against SciPy."""
import itertools
import json
import resource
from functools import partial

import numpy as np
import pytest

from levels import Level
from support import answers, run, save, solve, write
from levels import SEEDS, ask, check_path, level_of, near, whole

REPORTS = ["legs", "breakdown", "along"]


def add_patches(level, count=3):
    """Makes some rectangles the list "patches", and returns the walkable cells of each."""
    features, patches = [], []
    for index in range(count):
        (x, y), (width, height) = level.anywhere(), level.rng.integers(0, 5, 2).tolist()
        ring = [[x, y], [x + width, y], [x + width, y + height], [x, y + height], [x, y]]
        geometry = {"type": "Polygon", "coordinates": [ring]}
        features.append({"type": "Feature", "id": f"p{index}", "geometry": geometry})
        inside = np.argwhere(level.open[y : y + height + 1, x : x + width + 1])
        patches.append([(x + int(column), y + int(row)) for row, column in inside])
    level.settings["places"] = {"patches": write("patches.geojson", {"features": features})}
    return patches


def between(level, starts, goals):
    if not starts or not goals:
        return np.inf
    costs = level.costs_from(*starts)
    return min(costs[goal[::-1]] for goal in goals)


def status_for(cost, limit=np.inf):
    return "no_path" if np.isinf(cost) else "over_max_cost" if cost > limit else "ok"


@pytest.mark.parametrize("seed", SEEDS)
def test_a_route_is_that_from_its_cheapest_start(seed):
    level, common = level_of(seed)
    starts = level.pick(5)
    ends = [{"goal": goal} for goal in level.pick(6)] + [{"goals": level.pick(3)} for _ in range(3)]
    ends += [{"via": level.pick(1), "goals": level.pick(2)}]
    ends += [{"goal": goal, "max_cost": 77.7} for goal in level.pick(3)]
    results = ask(level, common, [end | {"starts": starts} for end in ends])
    chosen = [starts[result.get("start_index", 0)] for result in results]
    alone = ask(level, common, [end | {"start": start} for end, start in zip(ends, chosen)])
    for end, result, single in zip(ends, results, alone):
        goals = end.get("goals", [end.get("goal")])
        costs = [between(level, [start], end.get("via", goals)) for start in starts]
        least = min(costs) + (between(level, end["via"], goals) if "via" in end else 0)
        if not abs(least - 77.7) < 0.1:
            assert result["status"] == status_for(least, end.get("max_cost", np.inf))
        if result["status"] == "ok":
            assert result["cost"] == near(level, least)
            assert result.pop("start_index") == np.argmin(np.round(costs, 6)) or not level.is_exact
            assert result == single


@pytest.mark.parametrize("seed", SEEDS)
def test_shapes_in_routes_matrices_and_fields(seed):
    level, common = level_of(seed)
    patches, point = add_patches(level), level.pick(1)
    places, cells = patches + [point], sum(patches, [])
    jobs = [{"kind": "matrix", "from": ["patches", *point]}]
    jobs += [{"kind": "matrix", "from": ["patches", *point], "to": "p1"}]
    jobs += [{"kind": "field", "starts": "patches", "nearest": True}]
    jobs += [{"start": "p0", "goal": "p1"}, {"start": point[0], "goals": "patches"}]
    square, column, field, across, nearest = ask(level, common, jobs)
    wanted = np.array([[between(level, a, b) for b in places] for a in places])
    for result, part in (square, wanted), (column, wanted[:, 1:2]):
        assert np.nan_to_num(np.array(result["costs"], float), nan=np.inf) == near(level, part)
    for result, cost in (across, wanted[0, 1]), (nearest, wanted[3, :3].min()):
        assert result.get("cost", np.inf) == near(level, cost)
        if "cost" in result:
            check_path(level, result)
    if "cost" in nearest:
        assert tuple(nearest["path"][-1]) in patches[nearest["goal_index"]]
    if not cells:
        assert field["status"] == "start_blocked"
        return
    costs = whole(level, field)
    assert costs == near(level, level.costs_from(*cells))
    for index, patch in enumerate(patches):
        own = whole(level, field, "nearest") == index
        assert not own.any() or costs[own] == near(level, level.costs_from(*patch)[own])


@pytest.mark.parametrize("seed", SEEDS)
def test_corridors(seed):
    level, common = level_of(seed)
    starts, goals = level.pick(1 + seed % 3), level.pick(1 + seed % 2)
    job = {"kind": "corridor", "starts": starts, "goals": goals}
    full, narrow, short = ask(level, common, [job, job | {"slack": 0.1}, job | {"max_cost": 0}])
    wanted = level.costs_from(*starts) + level.costs_to(*goals)
    assert full["status"] == narrow["status"] == status_for(wanted.min())
    assert short["status"] == status_for(wanted.min(), 0)
    if full["status"] == "ok":
        assert whole(level, full) == near(level, wanted)
        assert full["cost"] == narrow["cost"] == near(level, wanted.min())
        kept, hair = np.isfinite(whole(level, narrow)), 1e-9 if level.is_exact else 2e-3
        assert kept[wanted <= wanted.min() * (1.1 + (hair if level.is_exact else -hair))].all()
        assert not kept[wanted > wanted.min() * (1.1 + hair)].any()


def tour_costs(level, starts, stops, goals):
    """From and to each stop; the last row is from the starts, and the last column to the goals."""
    fields = [level.costs_from(*cells) for cells in [*([stop] for stop in stops), starts]]
    return np.array(
        [
            [field[stop[::-1]] for stop in stops] + [min([field[g[::-1]] for g in goals] or [0])]
            for field in fields
        ]
    )


@pytest.mark.parametrize("seed", SEEDS)
def test_tours_against_every_order(seed):
    level, common = level_of(seed)
    starts, stops, goals = level.pick(1 + seed % 2), level.pick(1 + seed % 8), level.pick(seed % 3)
    job = {"starts": starts, "via": stops, "via_order": "best", "goals": goals or None}
    best, short = ask(level, common, [job, job | {"max_cost": 0}])
    orders = np.array(list(itertools.permutations(range(len(stops)))))
    rounds = np.pad(orders, ((0, 0), (1, 1)), constant_values=len(stops))
    totals = tour_costs(level, starts, stops, goals)[rounds[:, :-1], rounds[:, 1:]].sum(1)
    assert [best["status"], short["status"]] == [status_for(totals.min(), x) for x in (np.inf, 0)]
    if best["status"] == "ok":
        assert best["cost"] == near(level, totals.min()) and "proven" not in best
        assert not level.is_exact or best["order"] == orders[np.argmin(totals.round(6))].tolist()
        check_path(level, best)


def cheapest_tour(costs):
    """By Held and Karp's method, a size of set at a time."""
    count = len(costs) - 1
    sets = np.arange(1 << count)
    sizes = sum(sets >> stop & 1 for stop in range(count))
    best = np.full((1 << count, count), np.inf, np.float32)
    best[1 << np.arange(count), np.arange(count)] = costs[-1, :-1]
    for size in range(2, count + 1):
        level = sets[sizes == size]
        for last in range(count):
            some = level[level >> last & 1 == 1]
            best[some, last] = (best[some ^ 1 << last] + costs[:-1, last].astype("f")).min(1)
    return (best[-1] + costs[:-1, -1]).min()


@pytest.mark.slow
def test_long_tours_are_nearly_the_cheapest():
    excesses = []
    for seed in range(len(SEEDS) // 7):
        level = Level(seed, (50, 50))
        start = max(level.pick(30), key=lambda cell: np.isfinite(level.costs_to(cell)).sum())
        level.open &= np.isfinite(level.costs_from(start) + level.costs_to(start))
        stops, goals = level.pick(17 + seed % 4), [start] * (seed // 4 % 2)
        job = {"start": start, "via": stops, "via_order": "best", "goals": goals or None}
        (result,) = ask(level, {}, [job])
        assert result["proven"] is False and sorted(result["order"]) == [*range(len(stops))]
        excesses.append(result["cost"] / cheapest_tour(tour_costs(level, [start], stops, goals)))
    print(np.mean(excesses), max(excesses))
    assert min(excesses) > 0.999 and np.mean(excesses) < 1.01


def test_a_thousand_stops_on_a_ring_are_visited_in_turn():
    save(np.pad(np.zeros((400, 400)), 1, constant_values=255))
    ring = [[i, 0] for i in range(401)] + [[401, i] for i in range(401)]
    ring += [[401 - x, 401 - y] for x, y in ring]
    stops = np.random.default_rng(1).permutation(ring)[:1001].tolist()
    job = {"start": [0, 0], "goal": [0, 0], "via_order": "best", "path": "none"}
    jobs = write("jobs.json", [job | {"via": stops[:1000]}, job | {"via": stops}])
    most, too_many = answers("map.png", jobs, "-Dblur_radius=0", code=1)
    assert most["cost"] == 10 * len(ring) and "limit of 1000" in too_many["error"]


@pytest.mark.parametrize("seed", SEEDS)
def test_reports_add_up(seed):
    level, common = level_of(seed)
    stops = level.pick(4)
    stops.insert(seed % 4, stops[seed % 4])
    job = {"start": stops[0], "via": stops[1:-1], "goal": stops[-1], "report": REPORTS}
    forms = ["cells", "turns", "smooth", "none"]
    results = ask(level, common, [job | {"path": form} for form in forms])
    for result in [result for result in results if result["status"] == "ok"]:
        for parts in result["legs"], [*result["breakdown"].values(), *result.get("links", [])]:
            for key in "cost", "length":
                total = sum(part.get(key, 0) for part in parts)
                assert total == pytest.approx(result[key], abs=6e-4 * (len(parts) + 1))
        for leg, start, goal in zip(result["legs"], stops, stops[1:]):
            assert leg["cost"] == near(level, between(level, [start], [goal]))
            assert tuple(result.get("path", results[0]["path"])[leg["end"]]) == goal
        if "path" in result:
            cells = iter(zip(results[0]["path"], results[0]["costs_so_far"], strict=True))
            assert all(pair in cells for pair in zip(result["path"], result["costs_so_far"]))
            assert result["costs_so_far"][-1] == result["cost"]
            assert len(result["costs_so_far"]) == len(result["path"])


@pytest.mark.threads
@pytest.mark.parametrize("seed", range(3))
def test_sets_give_the_same_bytes_on_any_threads(seed):
    level = Level(seed, (730, 730) if seed == 0 else (90, 90))
    starts, goals = level.pick(4), level.pick(3)
    jobs = [{"starts": starts, "goal": goal, "report": REPORTS} for goal in level.pick(20)]
    jobs += [{"start": starts[0], "via": level.pick(9), "via_order": "best"} for _ in range(2)]
    jobs += [{"kind": "corridor", "starts": starts, "goals": goals, "slack": 0.02}]
    jobs += [{"kind": "corridor", "starts": goals, "goals": starts, "slack": 0.02}]
    files = "level.txt", write("jobs.json", level.settings | {"jobs": jobs})
    printed = run("-j1", *files).out
    assert run("-j3", *files, env={"BLURPATH_CPU": "portable"}).out == printed
    assert len(json.loads(printed)["results"]) == len(jobs)


@pytest.mark.parametrize("seed", range(6))
def test_a_jobs_edit_beside_or_inside_a_large_goal(seed):
    """A job's own edit gives what the same edit gives in a profile, where nothing is patched."""
    rng = np.random.default_rng(seed)
    save(np.where(rng.random((90, 120)) < 0.15, 0, 255))
    ring = [[50, 10], [115, 5], [110, 85], [45, 80], [50, 10]]
    park = {
        "features": [{"type": "Feature", "geometry": {"type": "Polygon", "coordinates": [ring]}}]
    }
    corners = rng.integers(0, [110, 80], (20, 2)).tolist()
    edits = [
        [{"rect": [[x, y], [x + 9, y + 9]], "layer": ["black", "white"][x % 2]}] for x, y in corners
    ]
    settings = {
        "places": {"park": write("park.geojson", park)},
        "profiles": {f"p{i}": {"edits": edit} for i, edit in enumerate(edits)},
        "directions": [8, 16, 32][seed % 3],
        "cost_model": "distance",
        "snap": 3,
    }
    jobs = [{"start": start, "goal": "park"} for start in rng.integers(0, 90, (20, 2)).tolist()]
    patched = solve(settings, [job | {"edits": edit} for job, edit in zip(jobs, edits)], "-q")
    whole_grids = solve(settings, [job | {"profile": f"p{i}"} for i, job in enumerate(jobs)], "-q")
    assert patched == whole_grids and sum(result["status"] == "ok" for result in patched) > 10


@pytest.mark.release
@pytest.mark.posix
def test_a_repeated_name_takes_no_memory():
    save(np.full((100, 100), 255))
    write("stops.csv", "x,y\n" + "".join(f"{i % 100},{i // 100}\n" for i in range(10000)))
    job = {"start": [7, 3], "goals": ["stops"] * 5000}
    write("jobs.json", {"places": {"stops": "stops.csv"}, "jobs": [job]})
    limit = partial(resource.setrlimit, resource.RLIMIT_AS, (200 << 20, 200 << 20))
    (result,) = answers("map.png", "jobs.json", preexec_fn=limit)
    assert (result["cost"], result["goal_index"]) == (0, 307)

"""Edits, against images that are repainted here in exact arithmetic; and the traffic."""
import json
import re
from pathlib import Path

import numpy as np
import pytest
from PIL import Image

from real_steps import hills
from support import (
    JOB,
    answers,
    ascii_grid,
    npy,
    draw,
    numbers_in,
    penalties,
    refused,
    run,
    save,
    solve,
    write,
)

NAMES = ["road", "grass", "river", "wall"]


def near_segment(x, y, a, b, twice_radius):
    dx, dy, u, v = b[0] - a[0], b[1] - a[1], x - a[0], y - a[1]
    along, whole = u * dx + v * dy, dx * dx + dy * dy
    beside = (
        (0 < along) & (along < whole) & (4 * (u * dy - v * dx) ** 2 <= twice_radius**2 * whole)
    )
    return beside | (
        4 * np.minimum(u * u + v * v, (u - dx) ** 2 + (v - dy) ** 2) <= twice_radius**2
    )


def touches_segment(x, y, a, b):
    """By the separating axes of a square and a segment."""
    dx, dy = b[0] - a[0], b[1] - a[1]
    return in_box(x, y, a, b) & (2 * abs((x - a[0]) * dy - (y - a[1]) * dx) <= abs(dx) + abs(dy))


def in_box(x, y, a, b):
    return (
        (min(a[0], b[0]) <= x)
        & (x <= max(a[0], b[0]))
        & (min(a[1], b[1]) <= y)
        & (y <= max(a[1], b[1]))
    )


def covered(edit, shape):
    y, x = np.mgrid[: shape[0], : shape[1]]
    if "rect" in edit:
        return in_box(x, y, *edit["rect"])
    if "circle" in edit:
        return near_segment(x, y, edit["circle"], edit["circle"], 2 * edit["radius"])
    if "line" in edit:
        pairs = zip(edit["line"], edit["line"][1:])
        return np.any(
            [
                touches_segment(x, y, a, b) | near_segment(x, y, a, b, edit["width"])
                for a, b in pairs
            ],
            0,
        )
    odd, outline, corners = np.zeros(shape, bool), np.zeros(shape, bool), edit["polygon"]
    for a, b in zip(corners, corners[1:] + corners[:1]):
        side = ((x - a[0]) * (b[1] - a[1]) - (y - a[1]) * (b[0] - a[0])) * np.sign(b[1] - a[1])
        odd ^= ((a[1] <= y) != (b[1] <= y)) & (side < 0)
        outline |= near_segment(x, y, a, b, 0)
    return odd | outline


def repainted(pixels, edits):
    pixels = pixels.copy()
    for edit in edits:
        names = NAMES if edit.get("over", "*") == "*" else edit["over"]
        under = np.isin(pixels, [NAMES.index(name) for name in names])
        pixels[covered(edit, pixels.shape) & under] = NAMES.index(edit["layer"])
    return pixels


def random_edit(rng, shape, size, layers=NAMES):
    near = rng.integers(-3, np.array(shape[::-1]) + 3)
    points = (near + rng.integers(-size, size + 1, (rng.integers(3, 8), 2))).tolist()
    return (
        {"layer": rng.choice(layers)}
        | [
            {"rect": points[:2]},
            {"line": points[1:], "width": int(rng.choice([0, 0, 1, 2, 6]))},
            {"circle": points[0], "radius": rng.integers(2 * size) / 2},
            {"polygon": points},
        ][rng.integers(4)]
        | {"over": ["*", "*", rng.choice(NAMES, 2).tolist()][rng.integers(3)]}
    )


def in_world(value, height):
    """The same edits or jobs where a pixel is 0.25 units, and y grows upwards."""
    if isinstance(value, dict):
        return {
            key: item / 4 if key in ("width", "radius", "snap") else in_world(item, height)
            for key, item in value.items()
        }
    if isinstance(value, list) and value and isinstance(value[0], int):
        return [7 + (value[0] + 0.25) / 4, (height - value[1] - 0.75) / 4]
    return [in_world(item, height) for item in value] if isinstance(value, list) else value


WORLD = {"resolution": 0.25, "origin": [7, 0]}


@pytest.mark.parametrize("seed", range(30))
def test_shapes(seed):
    rng = np.random.default_rng(seed)
    pixels = rng.integers(4, size=(40, 50))
    save(pixels)
    edits = [random_edit(rng, pixels.shape, rng.choice([2, 12, 12, 90])) for _ in range(6)]
    layers = [{"name": name, "value": i, "penalty": i} for i, name in enumerate(NAMES)]
    given = in_world(edits, 40) if seed % 2 else edits
    settings = {"layers": layers, "blur_radius": 0, "world": WORLD if seed % 2 else None}
    settings |= {"edits": given[:3], "profiles": {"p": {"edits": given[3:]}}, "profile": "p"}
    np.testing.assert_array_equal(penalties(settings), repainted(pixels, edits))


RULES = [
    {},
    {"blur_mode": "margins", "blur_radius": 4},
    {"agent_radius": 2.2, "map_edge": "wall", "diagonals": "always"},
    {"cell_size": 2, "cost_model": "distance", "blur_radius": 1},
    {"cost_model": "friction", "blur_radius": 2},
    {"elevation": "heights.npy", "max_slope": 0.6},
    {"elevation": "mesa.npy"},
    {"world": WORLD | {"node_radius": 0.11}, "agent_radius": 0.4, "blur_mode": "margins"},
    {"profiles": {"p": {"layers": {"road": {"centering": 9}}}}, "profile": "p"},
]


def random_job(rng, shape, edits):
    def point():
        return rng.integers(shape[::-1]).tolist()

    corner = next(
        (edit[key][0] for edit in edits for key in ("rect", "line") if key in edit), point()
    )
    route = {"start": point(), "goal": point(), "path": "turns"}
    return [
        *[route] * 8,
        route | {"goal": corner, "snap": 6, "report": True},
        route | {"via": [point()], "partial": True},
        route | {"goal": None, "goals": "river", "start": "road"},
        {"kind": "matrix", "from": [point() for _ in range(rng.choice([2, 8]))]},
        {"kind": "field", "goals": [corner], "snap": 9, "max_cost": 250},
    ][rng.integers(13)]


@pytest.mark.parametrize(
    "seed, threads",
    [
        pytest.param(seed, 1 + seed % 3, marks=pytest.mark.threads if seed % 3 else ())
        for seed in range(2 * len(RULES))
    ],
)
def test_a_jobs_result_is_that_on_a_repainted_image(seed, threads):
    rng, shape, rules = np.random.default_rng(seed), (190, 230), RULES[seed % len(RULES)]
    ground = hills(rng, shape, 5)
    pixels = np.select([ground > 0.9, abs(ground + 1) < 0.05, abs(ground) < 0.2], [3, 2, 0], 1)
    npy(hills(rng, shape, 6) * 2, "heights.npy")
    npy(np.pad(np.full((30, 30), 50), [(80, 80), (100, 100)]), "mesa.npy")
    settings = rules | {
        "layers": [
            {"name": "road", "value": 0},
            {"name": "grass", "value": 1, "penalty": 15},
            {"name": "river", "value": 2, "penalty": 200, "barrier": seed >= len(RULES)},
            {"name": "wall", "value": 3, "walkable": False},
        ]
    }
    choices = [[]] + [
        [random_edit(rng, shape, size, layers) for _ in range(rng.integers(1, 4))]
        for size in (4, 4, 15, 15, 80)
        for layers in (NAMES, ["wall"])
    ]
    shares = np.array([9, 1, 1, 1, 1, 9, 9, 9, 1, 1, 1])
    picks = rng.choice(len(choices), 420, p=shares / shares.sum())
    jobs = [
        random_job(rng, shape, choices[i]) | {"id": n, "edits": choices[i]}
        for n, i in enumerate(picks)
    ]
    jobs = in_world(jobs, shape[0]) if "world" in rules else jobs
    save(pixels)
    done = run(
        "-v",
        f"-j{threads}",
        "map.png",
        write("jobs.json", settings | {"jobs": jobs}),
        code=None,
    )
    found = json.loads(done.out)["results"]
    assert re.search(r" [1-9]\d* landmarks", done.err)
    for i, edits in enumerate(choices):
        save(repainted(pixels, edits))
        own = [job | {"edits": None} for job, pick in zip(jobs, picks) if pick == i]
        assert [found[job["id"]] for job in own] == solve(settings, own, code=None)


@pytest.mark.parametrize("mode", ["mean", "margins"])
@pytest.mark.parametrize("seed", range(6))
def test_a_small_edit_reaches_as_far_as_it_should(seed, mode):
    """A whole field shows every cell's penalty."""
    rng = np.random.default_rng(seed)
    save(rng.choice(4, (28, 28), p=[0.4, 0.4, 0.18, 0.02]).repeat(8, 0).repeat(8, 1))
    layers = [{"name": name, "value": i, "penalty": 40 * i} for i, name in enumerate(NAMES)]
    layers[2]["barrier"], layers[3]["walkable"] = True, False
    settings = {
        "layers": layers,
        "blur_mode": mode,
        "blur_radius": seed + 1,
        "agent_radius": seed / 2,
    }
    for layer in NAMES:
        edits = [{"layer": layer, "rect": [[96, 96], [127, 127]], "over": "*"}]
        field = {"kind": "field", "start": [9, 9], "snap": 30}
        assert solve(settings, [field | {"edits": edits}]) == solve(
            settings | {"edits": edits}, [field]
        )


@pytest.mark.parametrize("seed", range(8))
def test_an_edit_centres_a_road_along_the_border_anew(seed):
    """Its length decides whether the border is the road's edge, and the edit changes that."""
    rng = np.random.default_rng(seed)
    width, pixels = int(rng.integers(2, 7)), np.ones((600, 200), int)
    pixels[300 : 300 + int(rng.integers(4, 10)) * width, :width] = 0
    save(pixels)
    layers = [
        {"name": "road", "value": 0, "centering": 30},
        {"name": "grass", "value": 1, "penalty": 20},
    ]
    for layer, top in ("grass", 300 + 2 * width), ("road", 300 - 2 * width):
        edits = [{"layer": layer, "rect": [[0, top], [width - 1, top + 2 * width - 1]]}]
        field = {"kind": "field", "start": [0, 300], "max_cost": 2000}
        own = solve({"layers": layers}, [field | {"edits": edits}])
        assert own == solve({"layers": layers, "edits": edits}, [field])


@pytest.mark.parametrize(
    "shape, painted",
    [
        ({"rect": [[-1e300, 1], [1e300, 1e300]]}, ".../###/###"),
        ({"line": [[-1e9, -1e9], [1e9, 1e9]]}, "##./###/.##"),
        ({"line": [[1, -1e15], [1, 1e15]]}, ".#./.#./.#."),
        ({"circle": [1e5, 1], "radius": 1e5 - 1}, "..#/.##/..#"),
        ({"circle": [1, 1], "radius": 1e300}, "###/###/###"),
        ({"polygon": [[1, -1e12], [1e12, 0], [1, 1e12]]}, ".##/.##/.##"),
        ({"polygon": [[-9e9, 9e9], [-8e9, 9e9], [-9e9, 8e9]]}, ".../.../..."),
        ({"circle": "well", "radius": 0}, ".../..#/..."),
        ({"line": "fence"}, "###/.../..."),
    ],
)
def test_huge_shapes_and_named_ones(shape, painted):
    draw(".../.../...")
    places = {"well": [[2, 1]], "fence": [[0, 0], [2, 0]]}
    found = penalties({"places": places, "edits": [{"layer": "black"} | shape]})
    assert "/".join("".join(".#"[int(p == 65535)] for p in row) for row in found) == painted


def test_a_circle_is_round_on_oblong_pixels():
    draw("...../...../.....")
    edits = [{"layer": "black", "circle": [2.5, 3], "radius": 2}]
    found = penalties({"cost_model": "friction", "world": {"resolution": [1, 2]}, "edits": edits})
    assert (found == 65535).sum(axis=1).tolist() == [1, 5, 1]


def test_layers_with_no_colour_stand_beside_values():
    ascii_grid([[2, -9999, 2]], "map.png")
    edits = [{"layer": "bridge", "rect": [[0, 0], [9, 0]], "over": "nodata"}]
    job = {"start": [0, 0], "goal": [2, 0]}
    found = solve(
        {"values": "friction", "layers": [{"name": "bridge", "friction": 4}]},
        [job | {"edits": edits}, job],
    )
    assert [r.get("cost") for r in found] == [6, None]


def test_masks():
    draw("....")
    Path("in").mkdir()
    save([[0, 127, 128, 255]], "in/mask.png")
    write(
        "in/mask.yaml",
        "{image: mask.png, resolution: 1, origin: [0, 0, 0], negate: 1, mode: trinary,"
        " occupied_thresh: 0.65, free_thresh: 0.1}",
    )
    for name, blocked in (("mask.png", [1, 1, 0, 0]), ("mask.yaml", [0, 0, 0, 1])):
        write(
            "in/settings.json", {"profiles": {"p": {"edits": [{"layer": "black", "mask": name}]}}}
        )
        assert (penalties({"profile": "p"}, "-s", "in/settings.json") // 65535).tolist() == [
            blocked
        ]
        assert "also an input" in refused("-s", "in/settings.json", "-H", "in/mask.png", "map.png")
    for numbers, says in (([[0]], "gdal_translate"), ([[0, 1, 1, 0]], "all of it is dark")):
        save(numbers, "in/mask.png")
        assert says in refused(
            "-r0,0:0,0", "map.png", '-Dedits=[{"layer":"black","mask":"in/mask.png"}]'
        )


@pytest.mark.parametrize(
    "edit, says",
    [
        ({"rect": [[0, 0]]}, "edits[0].rect: needs two opposite corners"),
        ({"polygon": [[0, 0], [1, 1]]}, "three points"),
        ({"circle": [0, 0]}, 'needs a "radius"'),
        ({"circle": [0, 0], "radius": -1}, "0 or more"),
        ({"rect": [[0, 0], [1, 1]], "width": 2}, "only a line"),
        ({"rect": [[0, 0], [1, 1]], "line": [[0, 0], [1, 1]]}, "one of"),
        ({"layer": "wal", "line": [[0, 0], [1, 1]]}, 'did you mean "wall"'),
        ({"layer": None, "line": [[0, 0], [1, 1]]}, 'needs the "layer"'),
        ({"layer": "ramp", "line": [[0, 0], [1, 1]]}, "cannot be painted"),
        ({"line": [[0, 0], [1, 1]], "over": ["no"]}, "over[0]"),
        ({"mask": "map.png"}, "may name no file"),
    ],
)
def test_a_wrong_shape_is_one_invalid_result(edit, says):
    draw()
    layers = [
        {"name": "ramp", "gray": [0, 255], "penalty": [0, 9]},
        {"name": "wall", "walkable": False},
    ]
    job = {"start": [0, 0], "goal": [2, 0]}
    wrong, right = solve(
        {"layers": layers},
        [job | {"edits": [{"layer": "wall"} | edit]}, job],
        "-O",
        "o.png",
        code=1,
    )
    assert says in wrong["error"] and right["status"] == "ok"


def test_limits():
    draw()
    line = {"layer": "black", "line": [[0, 0]] * 2}
    for edits in ([line] * 100001, [line | {"line": [[0, 0]] * 500001}] * 2):
        assert "past the limit" in refused("map.png", write("jobs.json", {"edits": edits}))


def test_edits_in_another_form_are_invalid():
    for edits in (3, "none", [1, {}], {"layer": "black"}):
        (result,) = answers(draw(), write("jobs.json", [JOB | {"edits": edits}]), code=1)
        assert result["error"].startswith("edits")


def test_pictures_show_edits():
    draw("/".join(["." * 8] * 8))
    job = {
        "kind": "matrix",
        "from": [[0, 7]],
        "edits": [{"layer": "black", "rect": [[4, 4], [6, 6]]}],
    }
    solve(
        {"edits": [{"layer": "black", "rect": [[1, 1], [1, 1]]}]},
        [job],
        "-O",
        "paths.png",
        "-H",
        "heat.png",
    )
    paths, heat = (Image.open(name).convert("RGB") for name in ("paths.png", "heat.png"))
    assert heat.getpixel((1, 1)) == (255, 0, 0) != heat.getpixel((5, 5))
    assert [paths.getpixel(at) for at in ((150, 150), (400, 550), (550, 700), (500, 550))] == [
        (0, 0, 0),
        (0xAA, 0, 0x77),
        (0xAA, 0, 0x77),
        (255, 255, 255),
    ]


@pytest.mark.threads
@pytest.mark.parametrize("form", ["cells", "turns", "none"])
def test_traffic_counts_each_route_once_in_each_cell(form):
    rng = np.random.default_rng(1)
    save(np.where(rng.random((30, 40)) < 0.2, 0, 255))
    ends = rng.integers(30, size=(300, 3, 2)).tolist()
    jobs = [{"start": a, "via": [b], "goal": c, "max_cost": 500} for a, b, c in ends]
    wanted = np.zeros((30, 40))
    for result in solve({}, jobs + [{"kind": "field", "start": [0, 0]}]):
        for x, y in set(map(tuple, result.get("path", []))):
            wanted[y, x] += 1
    for name in ("traffic.asc", "traffic.tif"):
        answers("-j3", f"-Dpath={form}", "-T", name, "map.png", "jobs.json")
        np.testing.assert_array_equal(numbers_in(name), wanted)


def test_the_busiest_cell_is_the_darkest():
    draw("..#../...../..#..")
    solve(
        {}, [{"start": [0, y], "goal": [4, v]} for y in (0, 2) for v in (0, 2)], "-T", "traffic.png"
    )
    greys = np.asarray(Image.open("traffic.png").convert("L"))[80:480:160, 80::160]
    assert greys.min() == greys[1, 2] < greys[0, 0] < greys[1, 0]
    assert "must end in" in refused("-T", "traffic.svg", "map.png", "jobs.json")

"""Small cases in which a feature is used beside another, each with the one answer that is right."""
import json
from pathlib import Path

import numpy as np
import pytest

from small_inputs import FLAT, FLOOR, WALL, check_case, define, drawn
from support import answers, ascii_grid, draw, refused, run, solve, write

FENCE = ".../###/.../..."
WALK = "-D values=elevation -r 5,25:95,25"
TOBLER_ON_THE_FLAT = 90 / (6 * np.exp(-3.5 * 0.05) / 3.6)  # 64.33 seconds


def flat_ground():
    return ascii_grid(FLAT, "flat.asc", "xllcorner 0\nyllcorner 0\ncellsize 10")


@pytest.mark.parametrize("default", ["snap=1", "within=1"])
def test_a_default_reaches_every_kind_of_job(default):
    jobs = [
        {"start": [1, 3], "goal": [1, 1]},
        {"kind": "matrix", "from": [[1, 3]], "to": [[1, 1]]},
        {"kind": "field", "goals": [[1, 1]]},
    ]
    route, matrix, field = answers("-W", "-D", default, drawn("a.txt", FENCE), write("j", jobs))
    assert route["cost"] == 10 and matrix["costs"] == [[10]] and field["status"] == "ok"


def test_a_blocked_layer_is_a_goal_within_range():
    keep = define(layers=[FLOOR, WALL | {"name": "keep"}])
    check_case(f"{keep} -D within=2 -r 0,0:keep {drawn('a.txt', '......##')}", {"cost": 40})


@pytest.mark.parametrize(
    "painted, factor",
    [({"friction": 2}, 2), ({"speed": 3.6}, 90 / TOBLER_ON_THE_FLAT), ({"penalty": 0}, 1)],
)
@pytest.mark.parametrize("slope", ["", "-D slope=tobler", "-D slope=hiking"])
def test_a_painted_layer_leaves_walking_times_as_they_are(painted, factor, slope):
    layers = define(layers=[{"name": "marsh"} | painted])
    everywhere = define(edits=[{"layer": "marsh", "rect": [[1, 1], [99, 49]]}])
    for edits, cost in ("", TOBLER_ON_THE_FLAT), (everywhere, factor * TOBLER_ON_THE_FLAT):
        check_case(f"{WALK} {slope} {layers} {edits} {flat_ground()}", {"cost": cost})
    minutes = {"cost": TOBLER_ON_THE_FLAT / 60}
    check_case(f"{WALK} {slope} {layers} -D time_unit=minutes flat.asc", minutes)


def test_a_listed_point_on_blocked_ground_is_not_passed_over():
    write("clinics.csv", "id,x,y\nshore,2,1\nfar,9,0\nabroad,70,0\n")
    study = (
        f"-D places.clinics=clinics.csv -r 0,0:clinics {drawn('a.txt', '........../..#.......')}"
    )
    check_case(study, {"refused": "shore"})
    check_case(f"-D snap=1 {study}", {"cost": 14})
    check_case(f"-D snap=0 {study}", {"cost": 90, "lax": True})


def test_a_golden_route_meets_no_wall_that_is_not_there():
    files = drawn("a.txt", "....#/....#"), write(
        "j", {"start": [0, 1], "via": [[3.7, 1]], "goal": [0, 0]}
    )
    run("-Dpath=cells", "-o", "golden.json", *files)
    done = run(
        "-Dpath=cells", "-Dstraight_cost=11", "-c", "golden.json", "-O", "a.html", *files, code=1
    )
    assert "cost changed" in done.out and "blocked at" not in done.out + Path("a.html").read_text()


SPEEDS = {
    "world": {"resolution": 1, "y": "down"},
    "layers": [{"name": "floor", "color": "#ffffff", "speed": 3.6}],
}
EVERYWHERE = {"rect": [[0, 0], [9, 0.9]]}
ALONG = {"start": [0.5, 0.5], "goal": [4.5, 0.5]}


def test_time_goes_with_the_last_penalty():
    draw(".....")
    layers = [SPEEDS["layers"][0] | {"penalty": 2}, {"name": "paved", "speed": 3.6}]
    edits = [EVERYWHERE | {"layer": "paved"}]
    before, after = solve(SPEEDS | {"layers": layers}, [ALONG, ALONG | {"edits": edits}])
    assert (before["time"], before["cost"], after["cost"]) == pytest.approx((4, 4.8, 4), 1e-3)
    assert "time" not in after


def test_slow_zones_that_lie_apart_do_not_multiply():
    draw(".....")
    west, east = ({"rect": [[x, 0], [x + 1, 0.9]], "speed_factor": 0.0001} for x in (0, 4))
    (apart,) = solve(SPEEDS | {"edits": [west]}, [ALONG | {"edits": [east]}])
    assert [apart] == solve(SPEEDS | {"edits": [west, east]}, [ALONG]) and apart["status"] == "ok"


def test_a_huge_speed_factor_beside_a_link():
    draw(".....")
    link = {"from": ALONG["start"], "to": ALONG["goal"], "cost": 1}
    zone = EVERYWHERE | {"speed_factor": 1e15}
    (result,) = solve(SPEEDS | {"links": [link]}, [ALONG | {"edits": [zone]}], code=1)
    assert "speed_factor" in result["error"]
    settings = SPEEDS | {"links": [link], "edits": [zone], "jobs": [ALONG]}
    assert "speed_factor" in refused("map.png", stdin=json.dumps(settings))


def test_a_small_share_shows_beside_free_ground():
    layers = [{"name": "free", "char": ".", "friction": 0}, {"char": ",", "friction": 1}]
    layers += [{"name": "slick", "char": "~", "friction": 0.001}]
    job = {"start": [0, 0], "goal": [8, 0], "report": "breakdown"}
    (result,) = answers(drawn("a.txt", "...~...,,"), write("j", {"layers": layers, "jobs": [job]}))
    assert result["breakdown"]["slick"]["cost"] == pytest.approx(0.0005, 0.01)

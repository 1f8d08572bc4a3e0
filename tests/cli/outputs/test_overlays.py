"""What -O draws as PNG and SVG, and what -c says of a golden route."""
import json
from pathlib import Path
from xml.etree import ElementTree

import numpy as np
import pytest
from PIL import Image

from support import draw, run, write

SVG = "{http://www.w3.org/2000/svg}"
FLAT = "-Dblur_radius=0"


def colors_of_cells(width):
    """Near the top left corner of each, where no line or mark is."""
    side = 800 // width
    return np.array(Image.open("out.png"))[3::side, 3::side].tolist()


def drawn():
    return [one for group in ElementTree.parse("out.svg").findall(f"{SVG}g")[:-1] for one in group]


def test_via_points_are_numbered_as_they_are_visited():
    job = {"start": [0, 0], "via": [[7, 0], [2, 0], [4, 0]], "via_order": "best"}
    run(draw("........"), write("jobs.json", job), "-O", "out.svg")
    numbers = {one.text: float(one.get("x")) // 100 for one in drawn() if one.tag == f"{SVG}text"}
    assert numbers == {"1": 2, "2": 4, "3": 7}


def test_a_link_is_dashed_and_nothing_crosses_the_map_at_a_wrapped_edge():
    links = '-Dlinks=[{"from":[6,0],"to":[3,0]}]'
    run(draw("..#..#.."), "-r1,0:4,0", "-Dwrap=x", links, "-O", "out.svg")
    for line in (one for one in drawn() if one.tag == f"{SVG}polyline"):
        span = np.ptp([float(point.split(",")[0]) for point in line.get("points").split()])
        assert span == 300 if line.get("stroke-dasharray") else span <= 100
    assert "stroke-dasharray" in Path("out.svg").read_text()


def test_what_a_start_with_no_path_can_reach_is_tinted():
    run(draw("..#.."), "-r0,0:4,0", "-O", "out.png")
    first, second, wall, *beyond = colors_of_cells(5)[0]
    assert first == second != [255] * 3 and wall == [0] * 3 and beyond == [[255] * 3] * 2


def test_a_comparison_shows_what_changed():
    routes = "map.png", "-r0,0:4,0", "-r0,2:4,2", FLAT
    draw("...../...../.....")
    run(*routes, "-o", "golden.json", "-H", "golden.png")
    draw("..#../...../.....")
    for name in "out.png", "out.svg":
        run(*routes, "-c", "golden.json", "-c", "golden.png", "-O", name, code=1)
    cells = np.array(colors_of_cells(5))
    assert np.argwhere((cells[..., 2] > cells[..., 1] + 99)).tolist() == [[0, 2]]
    lines = {
        (one.get("stroke"), bool(one.get("stroke-dasharray")), one.get("points")) for one in drawn()
    }
    assert {("#a0a0a0", False, "80,400 720,400"), ("#000000", True, "80,80 720,80")} <= lines


@pytest.mark.parametrize("form", ["cells", "turns", "smooth", "curve"])
@pytest.mark.parametrize(
    "change, says",
    [
        ({"edits": [{"layer": "black", "rect": [[3, 0], [4, 1]]}]}, 'at 3,1, by "black"'),
        ({"profile": "wide"}, 'at 2,1, on "white" too near a wall'),
    ],
)
def test_the_first_blocked_cell_of_a_golden_route_is_named(form, change, says):
    settings = {"profiles": {"wide": {"agent_radius": 1}}, "path": form, "blur_radius": 0}
    job, name = {"start": [0, 1], "goal": [6, 1]}, draw("...#.../......./.......")
    run(name, write("jobs.json", settings | {"jobs": [job]}), "-o", "golden.json")
    write("jobs.json", settings | {"jobs": [job | change]})
    assert f"now blocked {says}" in run(name, "jobs.json", "-c", "golden.json", code=1).out


def test_a_picture_changes_no_result():
    job = {"start": [0, 0], "via": [[2, 0]], "goal": [7, 0], "path": "none", "report": ["legs"]}
    settings = {"links": [{"from": [3, 0], "to": [5, 0]}], "jobs": [job]}
    files = draw("....#..."), write("jobs.json", settings)
    assert run(*files, "-O", "out.html").out == run(*files).out
    assert json.loads(run(*files).out)["results"][0]["links"] == [{"id": 0, "at": 3}]


def crosses():
    """The column of each, on a map of eight."""
    arms = [one for one in drawn() if one.get("stroke") == "#d55e00"]
    return sorted({int(float(one.get("points").split(",")[0]) // 100) for one in arms})


def test_a_route_with_no_path_has_a_disc_at_its_snapped_start_and_a_cross_at_its_goal():
    job = {"start": [0, 0], "goal": [7, 0], "snap": 1}
    run(draw("#..#...."), write("jobs.json", job), "-O", "out.svg")
    assert crosses() == [7]
    assert {one.get("cx") for one in drawn() if one.tag == f"{SVG}circle"} == {"150"}


@pytest.mark.parametrize("ends", [{"from": "all"}, {"from": [[0, 0]], "to": "all"}])
def test_a_failed_matrix_marks_only_the_places_that_are_cut_off(ends):
    places = [{"id": f"p{x}", "x": x, "y": 0} for x in (0, 1, 2, 3, 5, 7)]
    job = {"places": {"all": places}, "kind": "matrix", "expect": {}} | ends
    for name in "out.svg", "out.png":
        run(draw(".....##."), write("jobs.json", job), "-O", name, code=1)
    assert crosses() == [5, 7] and "p7" in [one.text for one in drawn()]
    is_cross = (np.array(Image.open("out.png")) == [0xD5, 0x5E, 0]).all(2)
    assert set(np.nonzero(is_cross)[1] // 100) == {5, 7}

"""The page that -O writes, driven in Chromium and tried in Firefox."""
import base64
import io
import json
import shlex
import sys
from pathlib import Path

import numpy as np
import pytest
from PIL import Image

from firefox import Firefox, wait_for
from support import ROOT, ascii_grid, draw, run, save, write

pytestmark = pytest.mark.outside
NASTY = "</script><img src=x onerror=alert(1)><!--"
OPEN, WALLED = "........../........../..........", "....#...../....#...../.........."
JOBS = [
    {"id": "same", "start": [0, 2], "goal": [9, 2]},
    {"id": NASTY, "meta": {"note": NASTY}, "start": [0, 0], "goal": [9, 0]},
    {"id": "short", "start": [7, 0], "goal": [8, 0], "expect": {"cost": 1}},
]


@pytest.fixture(scope="module")
def chromium():
    sys.path.insert(0, str(ROOT / "scripts"))
    import browser

    driver = browser.start()
    permissions = ["clipboardReadWrite", "clipboardSanitizedWrite"]
    driver.execute_cdp_cmd("Browser.grantPermissions", {"permissions": permissions})
    yield browser, driver
    driver.quit()


class Page:
    def __init__(self, helpers, driver):
        self.helpers, self.driver = helpers, driver

    def open(self, *arguments, code=0):
        run(*arguments, "-O", "page.html", "-Dblur_radius=0", code=code)
        self.helpers.show(self.driver, Path("page.html"))

    def __getitem__(self, selector):
        return self.driver.find_element("css selector", selector)

    def names(self):
        return [name.text for name in self.driver.find_elements("css selector", "#rows button")]

    def texts(self, selector):
        return [one.text for one in self.driver.find_elements("css selector", selector)]

    def script(self, text, *arguments):
        return self.driver.execute_script(text, *arguments)

    def choose(self, name):
        self.script(
            "[...document.querySelectorAll('#rows button')]"
            ".find((one) => one.textContent === arguments[0]).click()",
            name,
        )
        self.helpers.settle(self.driver)

    def resize(self, width, height):
        self.helpers.resize(self.driver, width, height)

    def pixels(self):
        self.helpers.settle(self.driver)
        return np.array(Image.open(io.BytesIO(self["#map"].screenshot_as_png)).convert("RGB"))

    def count(self, color):
        return (self.pixels() == color).all(2).sum()

    def mouse(self, right=0, down=0):
        """Goes to an offset from the middle of the map."""
        from selenium.webdriver import ActionChains

        return ActionChains(self.driver, 0).move_to_element_with_offset(self["#map"], right, down)

    def pointed(self, right=0, down=0):
        self.mouse(right, down).perform()
        return self["#pointed"].text


@pytest.fixture
def page(chromium):
    driver = chromium[1]
    driver.get_log("performance")
    chromium[0].resize(driver, 1280, 800)
    yield Page(*chromium)
    assert driver.get_log("browser") == []
    events = [json.loads(entry["message"])["message"] for entry in driver.get_log("performance")]
    asked = [e["params"]["request"]["url"] for e in events if "request" in e["params"]]
    assert {url for url in asked if not url.startswith("data:")} == {
        Path.cwd().as_uri() + "/page.html"
    }


def open_failed_check(page):
    files = "map.png", write("jobs.json", JOBS)
    draw(OPEN)
    run(*files, "-Dblur_radius=0", "-o", "golden.json", "-H", "golden.png", code=1)
    draw(WALLED)
    page.open(*files, "-c", "golden.json", "-c", "golden.png", code=1)


def test_zooming_and_dragging_keep_pixels_crisp(page):
    page.open(draw("...../...../..#../...../....."), "-Ddiagonals=never")
    side = page.count([0, 0, 0]) ** 0.5
    page["#zoom-out"].click()
    assert page.count([0, 0, 0]) ** 0.5 == pytest.approx(side / 2, abs=2)
    assert len(np.unique(page.pixels()[300:380, 380:480].reshape(-1, 3), axis=0)) == 2
    page.mouse().click_and_hold().move_by_offset(round(side), 0).release().perform()
    assert page.pointed().startswith("0,2")


def test_pointing_and_copying(page):
    page.open(draw(".../.#./..."), write("jobs.json", {"kind": "field", "start": [0, 0]}))
    assert page.pointed() == "1,1 · black · blocked · no cost"
    assert page.pointed(128, -128) == "2,0 · white · penalty 0 · cost 20"
    page.mouse(128, 0).click().perform()
    assert page.driver.execute_script("return navigator.clipboard.readText()") == "2,1"
    page["option[value=heatmap]"].click()
    assert page.count([255, 0, 0]) > 100**2 and "cost" not in page.pointed()


def test_the_page_shows_the_penalties_that_are_written(page):
    layers = [{"gray": 255, "penalty": 40}, {"gray": 0, "penalty": 1000}]
    page.open(draw(".../.#./..."), f"-Dlayers={json.dumps(layers)}", "-Pp.png")
    written = np.array(Image.open("p.png"))
    assert page.pointed().endswith(f"penalty {written[1, 1]}") and written[1, 1] == 1000
    assert page.pointed(128, -128).endswith(f"penalty {written[0, 2]}") and written[0, 2] == 40


@pytest.mark.parametrize("world", [[], ['-Dworld={"resolution":0.05,"origin":[-3,-1]}']])
def test_a_copied_point_is_an_end_for_the_shell(page, world):
    page.open(draw(".../.#./..."), *world)
    page.mouse().click().perform()
    copied = page.driver.execute_script("return navigator.clipboard.readText()")
    assert shlex.quote(copied) == copied
    assert '"start_blocked"' in run("map.png", *world, "-r", f"{copied}:{copied}").out


def test_a_map_of_the_whole_earth_has_its_grid_and_fields(page):
    name = ascii_grid(np.ones((3, 9)), place="xllcorner -180\nyllcorner -60\ncellsize 40")
    earth = name, "-Dvalues=friction", "-Dworld.crs=EPSG:4326", "-Dwrap=x"
    job = write("jobs.json", {"kind": "field", "start": [0, 0]})
    page.open(*earth, job)
    assert page.pointed() == "0,0 · ground · friction 1 · cost 0"
    run(*earth, job, "-Oo.png")
    picture = np.array(Image.open("o.png")).astype(int)
    cell = picture.shape[1] // 9
    row = picture[cell + cell // 8, slice(cell // 8, None, cell)]
    assert row[4, 0] > row[4, 2] and row[0, 0] < row[0, 2]  # yellow at the start, purple far away


def test_the_keyboard_points_in_the_maps_own_units(page):
    from selenium.webdriver import Keys

    name = ascii_grid(np.ones((3, 3)), place="xllcorner 500000\nyllcorner 10\ncellsize 30")
    page.open(name, "-Dvalues=friction")
    page["#map"].send_keys(Keys.UP, Keys.LEFT, "-", Keys.ENTER)
    assert page.driver.execute_script("return navigator.clipboard.readText()") == "500015,85"


def test_failures_come_first_and_can_be_sorted_and_filtered(page):
    open_failed_check(page)
    assert page.names() == ["short", NASTY, "same"]
    assert "3 jobs · 1 failed · 1 changed" in page["#summary"].text
    page["[data-key=cost] button"].click()
    assert page.names() == ["short", "same", NASTY]
    page["#only-notable"].click()
    assert page.names() == ["short", NASTY]
    page["#filter"].send_keys("ONERROR")
    assert page.names() == [NASTY]


def test_choosing_a_job_frames_it_and_says_what_happened(page):
    from selenium.webdriver import Keys

    open_failed_check(page)
    page["#rows button"].send_keys(Keys.ENTER)
    assert page["#chosen-notes"].text == "cost is 10, expected 1"
    assert page.pointed(-4, 0).startswith("7,0")
    page.driver.switch_to.active_element.send_keys(Keys.DOWN)
    assert page["#chosen-id"].text == NASTY and NASTY in page["#chosen-meta"].text
    assert 'the golden route is now blocked at 4,0, by "black"' in page["#chosen-notes"].text
    assert "heatmap changed in 2 cells" in page["#map-notes"].text
    assert page.driver.find_elements("css selector", "img") == []


def test_past_the_limit_only_failures_are_kept(page):
    jobs = [{"start": [0, 0], "goal": [1, 0]}] * 10005 + [
        {"id": "cut", "start": [0, 0], "goal": [3, 0]}
    ]
    page.open(save([[255, 255, 0, 255]]), write("jobs.json", jobs))
    assert "10,006 jobs · 1 failed · 5 left out" in page["#summary"].text
    assert page["#rows button"].text == "cut"


def test_sorting_goes_back_to_the_top(page):
    jobs = [{"start": [0, 0], "goal": [x, 0]} for x in range(100)]
    page.open(draw("." * 100), write("jobs.json", jobs))
    page.script("document.getElementById('list').scrollTop = 900")
    for _ in "up", "down":
        page["[data-key=cost] button"].click()
    assert page.script("return document.getElementById('list').scrollTop") == 0
    assert page.names()[0] == "99"


def test_the_filter_knows_the_summarys_words_and_a_job_may_be_both(page):
    jobs = [{"id": "both", "start": [0, 0], "goal": [9, 0], "expect": {"cost": 90}}, *JOBS[::2]]
    run(draw(OPEN), write("jobs.json", jobs[:2]), "-Dblur_radius=0", "-o", "golden.json")
    page.open(draw(WALLED), write("jobs.json", jobs), "-c", "golden.json", code=1)
    statuses = dict(zip(page.names(), page.texts("#rows td:nth-child(2)")))
    assert statuses["both"] == "✗ not as expected, Δ changed"
    for word, names in (
        ("failed", {"both", "short"}),
        ("changed", {"both", "short"}),
        ("added", {"short"}),
    ):
        page["#filter"].clear()
        page["#filter"].send_keys(word)
        assert set(page.names()) == names


def test_nothing_in_the_list_is_cut_off(page):
    long = {"id": "level_12/spawn_red/to/the_flag_in_the_north", "max_cost": 1}
    page.open(draw(OPEN), write("jobs.json", [JOBS[0] | long, JOBS[2]]), code=1)
    assert {"✗ over_max_cost", "✗ not as expected"} <= set(page.texts("#rows td"))
    cut = "return [...document.querySelectorAll('#rows td, #rows button')]"
    assert page.script(cut + ".filter((one) => one.scrollWidth > one.clientWidth + 1)") == []


def test_each_limit_says_so(page):
    fields = [{"id": f"f{i}", "kind": "field", "start": [0, 0]} for i in range(33)]
    routes = [{"id": f"r{i}", "start": [2 * i, 0], "goal": [598, 0]} for i in range(257)]
    page.open(draw(".#" * 300), write("jobs.json", fields + routes))
    page["#more"].click()
    assert page.texts("option")[-1] == "1 more, not kept"
    page.choose("f32")
    assert "32 fields" in page["#chosen-limit"].text
    assert page["#backdrop"].get_attribute("value") == "terrain"
    page.choose("r255")
    assert "can reach" in page["#legend"].text and page["#chosen-limit"].text == ""
    page.choose("r256")
    assert "can reach" not in page["#legend"].text and "256" in page["#chosen-limit"].text
    page.open("map.png")
    assert page["#empty"].text == "This run has no jobs."


def test_a_matrix_shows_its_places_costs_and_gaps(page):
    places = [{"id": name, "x": x, "y": 0} for name, x in ((NASTY, 0), ("b", 2), ("far", 4))]
    job = {"places": {"all": places}, "id": "m", "kind": "matrix", "from": "all"}
    page.open(draw("...#."), write("jobs.json", job))
    page.choose("m")
    cells = page.script(
        "return [...document.querySelectorAll('#matrix tr')].slice(1)"
        ".map((row) => [...row.children].map((cell) => cell.textContent))"
    )
    assert cells == [
        [NASTY, "0", "20", "none"],
        ["b", "20", "0", "none"],
        ["far", "none", "none", "0"],
    ]
    assert page["#matrix p"].text.startswith(f"4 of 9 pairs have no path: {NASTY} → far, b → far")


def test_a_route_with_no_path_is_framed_with_all_that_it_can_reach(page):
    job = {"id": "cut", "start": [60, 0], "goal": [62, 0]}
    page.open(draw("." * 61 + "#.."), write("jobs.json", job))
    page.choose("cut")
    assert page.pointed(-page["#map"].size["width"] // 2 + 38).startswith("0,0")
    assert page.texts("#legend li")[:2] == ["start", "blocked, cut off or too tight"]
    swatch = page["#legend i"].value_of_css_property("background-color")
    color = [int(part) for part in swatch[5:].split(",")[:3]]
    assert np.abs(page.pixels()[len(page.pixels()) // 2, 200].astype(int) - color).max() <= 2


def test_a_small_field_greys_only_its_own_ground_and_a_route_ends_that(page):
    layers = '-Dlayers=[{"color": "#00c000"}]'
    field = {"id": "near", "kind": "field", "start": [1, 1], "max_cost": 10}
    jobs = [field, {"id": "walk", "start": [0, 0], "goal": [9, 9]}]
    page.open(save(np.full((10, 10, 3), [0, 192, 0])), layers, write("jobs.json", jobs))
    green = page.count([0, 192, 0])
    assert page.count([113, 113, 113]) > 0 and green > 20 * page.count([113, 113, 113])
    page.choose("walk")
    assert page.count([113, 113, 113]) < 100 and "to 10" not in page["#legend"].text


def test_the_tint_of_changed_cells_can_be_turned_off(page):
    open_failed_check(page)
    black = page.count([0, 0, 0])
    page["#changes"].click()
    assert page.count([0, 0, 0]) > black + 70**2 and "changed cell" not in page["#legend"].text


def test_times_have_units_and_pixels_their_speeds_and_heights(page):
    np.save("speeds.npy", np.full((3, 3), 6.0))
    np.save("heights.npy", np.full((3, 3), 123, np.uint8))
    settings = {"values": "speed", "time_unit": "minutes", "world": {"resolution": 1000}}
    settings["elevation"] = "heights.npy"
    jobs = [{"kind": "field", "start": [1500, 500]}, {"start": [500, 500], "goal": [2500, 500]}]
    page.open("speeds.npy", write("jobs.json", settings | {"jobs": jobs}))
    assert page.pointed() == "1500,1500 · ground · speed 6 km/h · height 123 m · cost 10 min"
    assert "20 min" in page.texts("#rows td") and page["#legend li"].text == "to 2 min"


def test_bands_can_be_chosen_and_nearest_is_drawn_as_catchments(page):
    places = [{"id": "west", "x": 0, "y": 0}, {"id": "east", "x": 8, "y": 0}]
    job = {"places": {"all": places}, "kind": "field", "goals": "all", "nearest": True}
    page.open(draw("........."), write("jobs.json", job))
    assert page.texts("#legend li")[:2] == ["west", "east"]
    assert page.pointed(160).endswith("cost 20 · nearest east")
    row = page.pixels()[page["#map"].size["height"] // 2 - 30, 40:-20:78][:9].tolist()
    assert row[1] == row[2] != row[6] == row[7]
    page["option[value='field 0']"].click()
    page["#bands"].send_keys("30, 10")
    assert page.texts("#legend li")[:3] == ["to 10", "to 30", "goal"]
    row = page.pixels()[page["#map"].size["height"] // 2 - 30, 40:-20:78][:9].tolist()
    assert row[0] == row[1] != row[2] == row[3] != row[4] == [255, 255, 255]


def test_on_a_phone_it_refits_pinches_and_shows_the_reason(page):
    open_failed_check(page)
    page.resize(375, 667)
    wait_for(lambda: page.pointed(-160).startswith("0,1"))
    before = page.pixels()

    for kind, apart in ("touchStart", 20), ("touchMove", 80), ("touchEnd", None):
        middle = page["#map"].rect["y"] + page["#map"].rect["height"] / 2
        sides = enumerate([-apart, apart]) if apart else []
        fingers = [{"id": i, "x": 187 + side, "y": middle} for i, side in sides]
        page.driver.execute_cdp_cmd(
            "Input.dispatchTouchEvent", {"type": kind, "touchPoints": fingers}
        )
    assert page.pixels().shape == before.shape and page.pointed(-160).startswith("3,1")

    page.choose("short")
    reason = page["#chosen-notes"].rect
    assert reason["y"] + reason["height"] < 667
    assert page.script(
        "const p = document.getElementById('pointed'); return p.scrollWidth <= p.clientWidth"
    )


def test_down_chooses_the_first_job_and_enter_keeps_it(page):
    from selenium.webdriver import Keys

    open_failed_check(page)
    page["#rows button"].send_keys(Keys.DOWN, Keys.ENTER)
    assert page["#chosen-id"].text == "short"


def test_firefox_draws_lists_and_chooses():
    field = {"id": "near", "kind": "field", "start": [1, 1], "max_cost": 10}
    jobs = write("jobs.json", [*JOBS[::2], field])
    run(draw(WALLED), jobs, "-Dblur_radius=0", "-O", "page.html", code=1)
    with Firefox(Path("profile")) as firefox:
        firefox.ask("Navigate", url=Path("page.html").resolve().as_uri())
        wait_for(lambda: firefox.run("return document.getElementById('map').ariaBusy") == "false")
        picture = firefox.run("return document.getElementById('map').toDataURL()")
        firefox.run("document.querySelector('#rows button').click()")
        said = firefox.run("return document.body.innerText")
    pixels = np.array(Image.open(io.BytesIO(base64.b64decode(picture.split(",")[1])))).astype(int)
    for color in [0, 0, 0, 255], [255, 255, 255, 255], [253, 236, 81, 255]:  # the last is a band
        assert (np.abs(pixels - color).max(2) <= 2).sum() > 30**2
    assert "3 jobs · 1 failed" in said and "cost is 10, expected 1" in said


def marks_of(page, shape, job=0):
    """The places and labels of a job's marks. Shape 1 is a goal, and 2 a cross."""
    marks = page.script("return DATA.jobs[arguments[0]].marks", job)
    return [(mark[2], mark[3], mark[7]) for mark in marks if mark[0] == shape]


@pytest.mark.parametrize("stop, words", [([2, 0], "is blocked"), ([4, 0], "cannot be reached")])
def test_the_cross_is_on_the_stop_that_fails(page, stop, words):
    tour = {"start": [0, 0], "via": [[1, 0], stop], "goal": [0, 0], "via_order": "best"}
    page.open(draw("..#.."), write("jobs.json", tour))
    assert marks_of(page, 2) == [(stop[0] + 0.5, 0.5, f"via[1], at {stop[0]},0, {words}")]


def test_a_route_that_stops_short_shows_its_real_goal(page):
    route = {"start": [0, 0], "goal": [4, 0]}
    page.open(draw("...#."), write("jobs.json", [route | {"partial": True}, route | {"within": 2}]))
    assert marks_of(page, 2, 0) == marks_of(page, 1, 1) == [(4.5, 0.5, "")]


def test_a_corridor_with_no_path_has_a_tint(page):
    page.open(
        draw("..#.."), write("jobs.json", {"kind": "corridor", "start": [0, 0], "goal": [4, 0]})
    )
    assert page.script("return DATA.areas[DATA.jobs[0].reach]") == [0, 0, 1]


def test_only_the_chosen_jobs_edits_are_drawn(page):
    route = {"start": [0, 2], "goal": [9, 2]}
    door = {"edits": [{"layer": "black", "rect": [[4, 0], [4, 0]]}]}
    page.open(draw(OPEN), write("jobs.json", [route | {"id": "a"}, route | door | {"id": "b"}]))
    purple = []
    for name in "ab":
        page.choose(name)
        red, green, blue = page.pixels().astype(int).transpose(2, 0, 1)
        purple.append(((abs(red - 187) < 3) & (abs(green - 51) < 3) & (abs(blue - 146) < 3)).sum())
    assert purple[0] == 0 and purple[1] > 400


def test_the_readout_follows_what_is_shown(page):
    jobs = [{"kind": "field", "start": start} for start in ([0, 1], [1, 1])]
    page.open(draw(".../.../..."), write("jobs.json", jobs))
    assert page.pointed().endswith("cost 10")
    page.script("backdrop.value = 'field 1'; backdrop.dispatchEvent(new Event('change'))")
    page.pixels()
    assert page["#pointed"].text.endswith("cost 0")


def test_no_tint_lies_over_a_fields_bands(page):
    field, lost = {"kind": "field", "start": [0, 0]}, {"start": [0, 0], "goal": [8, 0]}
    colors = []
    for jobs in [field], [field, lost]:
        page.open(draw("/".join([".......#."] * 9)), write("jobs.json", jobs))
        pixels = page.pixels()
        colors.append(pixels[pixels.shape[0] // 2, pixels.shape[1] // 2].tolist())
    assert colors[0] == colors[1]


def test_changed_cells_are_magenta_on_green_ground(page):
    layers = '-Dlayers=[{"color": "#40a030"}, {"color": "#000", "walkable": false}]'
    run("-H", "golden.png", draw("###./####/####/####"))
    save(np.full((4, 4, 3), [0x40, 0xA0, 0x30]))
    page.open(layers, "-c", "golden.png", "-O", "changes.png", "map.png", code=1)
    for pixels in page.pixels(), np.array(Image.open("changes.png").convert("RGB")):
        red, green, blue = pixels[pixels.shape[0] // 2, pixels.shape[1] // 2].astype(int)
        assert red > green + 30 and blue > green + 30


def test_the_panel_names_the_profile_the_line_and_the_unit(page):
    lines = [{"profiles": {"tank": {}}}, JOBS[0] | {"profile": "tank"}, {"id": "bad", "start": 3.5}]
    page.open(draw(OPEN), write("jobs.jsonl", "\n".join(map(json.dumps, lines))), code=1)
    page.choose("same")
    assert page["#chosen-result"].text == "route · ok · profile tank · cost 90 · length 9 px"
    page.choose("bad")
    assert "line 3" in page["#chosen-result"].text


def test_lengths_on_a_ros_map_are_metres(page):
    job = {"id": "near", "start": [-5, 3.1], "goal": [-4, 3.1], "path": "smooth"}
    page.open(ROOT / "testdata/warehouse/map.yaml", write("jobs.json", [job]))
    page.choose("near")
    assert page["#chosen-result"].text.endswith("length 1 m")


def test_the_keyboard_zooms_on_the_chosen_job(page):
    page.open(save(np.full((300, 300), 255)), "-r", "20,30:24,30")
    page.choose("0")
    before = page.pointed().split()[0]
    page.choose("0")
    page["#map"].send_keys("++")
    page.pointed(1, 1)
    assert page.pointed().split()[0] == before == "22,30"


def test_a_small_phone_keeps_its_map_and_whole_numbers(page):
    page.resize(320, 480)
    job = {"start": [0, 0], "goal": [9, 2]}
    page.open(
        draw(OPEN), "-Dstraight_cost=9999", write("j", [{"kind": "field", "start": [0, 0]}, job])
    )
    assert page["#map"].size["height"] >= 240
    assert page.script("return document.documentElement.scrollWidth") <= 320
    lines = """return [...document.querySelectorAll('#rows .number')].map((cell) => {
        const range = document.createRange();
        range.selectNodeContents(cell);
        return range.getClientRects().length;
    })"""
    assert max(page.script(lines)) == 1


def test_a_map_of_numbers_has_dark_walls_and_thin_walls_are_drawn(page):
    layers = [{"value": 0}, {"value": 9, "walkable": False}, {"value": 1, "closed_sides": ["E"]}]
    page.open(write("map.csv", "0,9,0\n1,0,0\n"), f"-Dlayers={json.dumps(layers)}", "-O", "map.png")
    picture = np.array(Image.open("map.png").convert("L"))
    side = len(picture) // 2
    assert picture[side // 2, 3 * side // 2] < 50 and picture[side // 2, side // 2] > 130
    assert picture[3 * side // 2, side] == 0 and page.count([0, 0, 0]) > 300

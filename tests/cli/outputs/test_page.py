"""The page that -O writes, driven in Chromium."""
import io
import json
import shlex
import sys
from pathlib import Path

import numpy as np
import pytest
from PIL import Image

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
    assert page.pointed() == "0,0 · ground · penalty 0 · cost 0"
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

"""Headless Chromium, for the tests and the picture of the page."""
import os
import shutil
from pathlib import Path
from typing import Any

from selenium import webdriver
from selenium.webdriver.chrome.service import Service
from selenium.webdriver.support.wait import WebDriverWait

QUIET = "disable-quic no-first-run disable-background-networking disable-component-update"


def start(width: int = 1280, height: int = 800) -> Any:
    options: Any = webdriver.ChromeOptions()
    flags = ["headless", "disable-gpu", "disable-sync", *QUIET.split()]
    for flag in flags + ["no-sandbox"] * (os.geteuid() == 0):  # as root it will not start otherwise
        options.add_argument(f"--{flag}")
    options.set_capability("goog:loggingPrefs", {"browser": "ALL", "performance": "ALL"})
    browser: Any = webdriver.Chrome(
        service=Service(shutil.which("chromedriver") or "chromedriver"), options=options
    )
    resize(browser, width, height)
    return browser


def resize(browser: Any, width: int, height: int) -> None:
    size = {"width": width, "height": height, "deviceScaleFactor": 1, "mobile": False}
    browser.execute_cdp_cmd("Emulation.setDeviceMetricsOverride", size)


def settle(browser: Any) -> None:
    """Waits until the map is drawn."""
    is_busy = "return document.getElementById('map').getAttribute('aria-busy')"
    WebDriverWait(browser, 60, 0.02).until(lambda _: browser.execute_script(is_busy) == "false")


def show(browser: Any, page: Path) -> None:
    browser.get(page.resolve().as_uri())
    settle(browser)

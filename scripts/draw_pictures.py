"""Draws the pictures in docs/pictures/, with build/blurpath."""
import io
import json
import re
import shutil
import subprocess
import tempfile
from pathlib import Path

from PIL import Image, ImageDraw, ImageFont

import browser

ROOT = Path(__file__).resolve().parents[1]
PICTURES = ROOT / "docs/pictures"
CAPTION_HEIGHT, GAP = 44, 16


def overlay(
    example: str, *arguments: str, terrain: str = "map.png", job: str = "", option: str = "-O"
) -> Image.Image:
    command = [str(ROOT / "build/blurpath"), "-o", "/dev/null", option, "-", terrain, *arguments]
    drawn = subprocess.check_output(command, cwd=ROOT / "testdata" / example, input=job.encode())
    return Image.open(io.BytesIO(drawn))


def side_by_side(panels: dict[str, Image.Image]) -> Image.Image:
    width, height = next(iter(panels.values())).size
    sheet = Image.new("RGB", (len(panels) * (width + GAP) - GAP, height + CAPTION_HEIGHT), "white")
    font = ImageFont.truetype("DejaVuSans.ttf", 26)
    for i, (caption, panel) in enumerate(panels.items()):
        sheet.paste(panel, (i * (width + GAP), CAPTION_HEIGHT))
        ImageDraw.Draw(sheet).text((i * (width + GAP), 6), caption, "black", font)
    return sheet


def overview() -> Image.Image:
    paths = overlay("village", "deliveries.json")
    panels = {
        "map.png": Image.open(ROOT / "testdata/village/map.png"),
        "heat.png": overlay("village", "deliveries.json", option="-H"),
        "paths.png": paths,
    }
    return side_by_side(
        {name: panel.resize(paths.size, Image.Resampling.NEAREST) for name, panel in panels.items()}
    )


def run_recipe(page: str, output: str, folder: Path) -> Path:
    """Runs the commands on a page that write a file, in a copy of the examples."""
    scripts = re.findall(r"```sh\n(.*?)```", (ROOT / "docs" / page).read_text(), re.S)
    script = next(script for script in scripts if f"-O {output}" in script)
    shutil.copytree(ROOT / "testdata", folder / "testdata", dirs_exist_ok=True)
    path = f'PATH="{ROOT}/build:$PATH"\n'
    subprocess.run(["bash", "-ec", path + script], cwd=folder, check=True, capture_output=True)
    return next(folder.rglob(output))


def draw_recipes(folder: Path) -> None:
    for page, output, name in (
        ("gis", "minutes", "surface"),
        ("gis", "hike", "hike"),
        ("levels", "floors", "floors"),
        ("robots", "tour", "tour"),
        ("robots", "truck", "truck"),
        ("studies", "villages", "villages"),
        ("studies", "corridor", "corridor"),
    ):
        drawn = run_recipe(f"cookbook/{page}.md", f"{output}.png", folder)
        Image.open(drawn).save(PICTURES / f"{name}.png", optimize=True)
    chromium = browser.start(1200, 620)
    browser.show(chromium, run_recipe("ci.md", "report.html", folder))
    chromium.find_element("css selector", "#rows button").click()
    browser.settle(chromium)
    chromium.save_screenshot(str(PICTURES / "report.png"))
    chromium.quit()


def directions() -> Image.Image:
    field = '{"kind": "field", "start": [503600, 5202400], "max_cost": 2300}'
    flat = '-Dlayers=[{"value": [0, null], "friction": 1}]'
    return side_by_side(
        {
            f"{count} directions": overlay(
                "valley", flat, f"-Ddirections={count}", "-", terrain="cover.tif", job=field
            ).crop((120, 0, 600, 480))
            for count in (8, 32)
        }
    )


def main() -> None:
    overview().save(PICTURES / "overview.png", optimize=True)
    route = "-s", "jobs.json", "-r", "6,141:233,26"
    side_by_side(
        {
            "Without the blur, the path scrapes the verge": overlay(
                "village", *route, "-Dblur_radius=0"
            ),
            "With it, the path keeps to the middle": overlay("village", *route),
        }
    ).save(PICTURES / "blur.png", optimize=True)
    routes = "-s", "jobs.json", "-r", "99,152:233,26"
    side_by_side(
        {
            caption: overlay("village", *routes, option).crop((255, 30, 720, 480))
            for caption, option in (
                ("The box blur loses the lane", "-Dblur_mode=mean"),
                ("Margins keep it", "-Dblur_mode=margins"),
                ("So does centering", "-Dlayers.road.centering=true"),
            )
        }
    ).save(PICTURES / "modes.png", optimize=True)
    for example, *options in (
        ("village", "-Dlayers.road.centering=true"),
        ("warehouse",),
        ("ridge",),
    ):
        overlay(example, "jobs.json", *options).save(PICTURES / f"{example}.png", optimize=True)
    overlay("maze", "-s", "settings.json", "-r", "red:green").save(PICTURES / "maze.png")
    trips = [
        {"start": [i * 7 % 130, i * 13 % 160], "goal": [180 + i * 11 % 60, i * 17 % 160]}
        for i in range(2000)
    ]
    traffic = overlay("village", "-s", "jobs.json", "-", job=json.dumps(trips), option="-T")
    traffic.save(PICTURES / "traffic.png", optimize=True)
    directions().save(PICTURES / "directions.png", optimize=True)
    with tempfile.TemporaryDirectory() as folder:
        draw_recipes(Path(folder))


if __name__ == "__main__":
    main()

"""Draws the pictures in docs/pictures/, with build/blurpath."""
import io
import json
import subprocess
from pathlib import Path

from PIL import Image, ImageDraw, ImageFont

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
                ("So does centering", "-Dlayers.road.centering=10"),
            )
        }
    ).save(PICTURES / "modes.png", optimize=True)
    for example, *options in (
        ("village", "-Dlayers.road.centering=10"),
        ("warehouse",),
        ("ridge",),
    ):
        overlay(example, "jobs.json", *options).save(PICTURES / f"{example}.png", optimize=True)
    overlay("maze", "-s", "settings.json", "-r", "red:green").save(PICTURES / "maze.png")
    ends = "500800,5204100", "505900,5201500"
    hike = "-Dvalues=elevation", "-r" + ":".join(ends), "-r" + ":".join(ends[::-1])
    overlay("valley", *hike, terrain="heights.tif").save(PICTURES / "hike.png", optimize=True)
    trips = [
        {"start": [i * 7 % 130, i * 13 % 160], "goal": [180 + i * 11 % 60, i * 17 % 160]}
        for i in range(2000)
    ]
    traffic = overlay("village", "-s", "jobs.json", "-", job=json.dumps(trips), option="-T")
    traffic.save(PICTURES / "traffic.png", optimize=True)
    field = '{"kind": "field", "goals": "clinics"}'
    areas = overlay("valley", "-s", "cover.json", "-", terrain="cover.tif", job=field)
    areas.save(PICTURES / "surface.png", optimize=True)


if __name__ == "__main__":
    main()

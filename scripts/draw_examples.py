"""Draws the maps of the examples in testdata/."""
import random
import subprocess
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from PIL import Image, ImageDraw

TESTDATA = Path(__file__).resolve().parents[1] / "testdata"
Point = tuple[float, float]


def curve(*points: Point) -> list[Point]:
    """A Bezier curve."""
    t, levels = np.linspace(0, 1, 200)[:, None], [np.array(p, float) for p in points]
    while len(levels) > 1:
        levels = [(1 - t) * a + t * b for a, b in zip(levels, levels[1:])]
    return [(x, y) for x, y in levels[0]]


def stroke(draw: ImageDraw.ImageDraw, line: list[Point], color: str, width: int) -> None:
    radius = (width - 1) / 2
    for x, y in line:
        draw.ellipse((x - radius, y - radius, x + radius, y + radius), color)


def village() -> Image.Image:
    road, forest, water, wall = "#c8b48c", "#2f6b3a", "#4a86d8", "#3a2e2a"
    image = Image.new("RGB", (240, 160), "#7fb069")
    draw = ImageDraw.Draw(image)
    for box in ((-30, -30, 75, 45), (60, 112, 135, 190), (185, 95, 260, 175), (200, -20, 260, 12)):
        draw.ellipse(box, forest)
    stroke(draw, curve((150, -10), (185, 50), (135, 100), (172, 170)), water, 11)
    stroke(draw, curve((-8, 140), (70, 150), (20, 50), (90, 55)), road, 9)
    stroke(draw, curve((90, 55), (125, 58), (110, 108), (160, 92)), road, 9)
    stroke(draw, curve((160, 92), (225, 70), (165, 28), (250, 26)), road, 9)
    stroke(draw, curve((90, 55), (96, 30), (125, 25), (112, -10)), road, 15)
    draw.line(curve((135, 94), (140, 135), (95, 115), (98, 165)), road, 2)
    for x, y, w, h in (
        (66, 68, 22, 14),
        (70, 88, 16, 12),
        (94, 72, 13, 20),
        (124, 40, 18, 14),
        (128, 60, 14, 16),
        (18, 92, 16, 22),
        (206, 50, 18, 16),
        (174, 22, 14, 18),
    ):
        draw.rectangle((x, y, x + w, y + h), wall)
    return image


def warehouse() -> Image.Image:
    """An occupancy grid as ROS saves one: 254 is free, 0 occupied and 205 unexplored."""
    image = Image.new("L", (240, 160), 205)
    draw = ImageDraw.Draw(image)
    draw.rectangle((4, 4, 235, 155), 254, 0, 2)
    for y, gaps in (
        (30, ((66, 73), (150, 176))),
        (70, ((110, 118), (190, 214))),
        (110, ((56, 80),)),
    ):
        draw.rectangle((6, y, 233, y + 12), 0)
        for left, right in gaps:
            draw.rectangle((left, y, right, y + 12), 254)
    for x, y in ((120, 43), (150, 83), (100, 147), (180, 123)):
        draw.rectangle((x, y, x + 8, y + 6), 0)
    return image


def keepout() -> Image.Image:
    """A mask for the warehouse that bars its widest way south."""
    image = Image.new("L", (240, 160), 254)
    ImageDraw.Draw(image).rectangle((145, 24, 182, 48), 0)
    return image


def speed_limit() -> Image.Image:
    """A mask that takes 50% off the speed in the warehouse's second aisle."""
    image = Image.new("L", (240, 160), 0)
    ImageDraw.Draw(image).rectangle((6, 43, 233, 69), 50)
    return image


def ridge() -> Image.Image:
    """Slope as a grey cost raster, with white for no data."""
    y, x = np.mgrid[:160, :240]
    height = sum(
        a * np.exp(-((x - cx) ** 2 + (y - cy) ** 2) / r**2)
        for cx, cy, r, a in (
            (60, 50, 30, 1),
            (125, 120, 36, 1.2),
            (130, 25, 26, 0.9),
            (190, 75, 28, 1),
            (40, 125, 20, 0.5),
        )
    )
    slope = np.hypot(*np.gradient(height))
    greys = np.round(230 * slope / slope.max())
    return Image.fromarray(np.where(np.hypot(x - 215, y - 140) < 14, 255, greys).astype(np.uint8))


def maze() -> Image.Image:
    """Corridors dug depth first, with a dot at each end."""
    image = Image.new("RGB", (24 * 10 + 2, 14 * 10 + 2), "black")
    draw, rng, trail, seen = ImageDraw.Draw(image), random.Random(3), [(0, 0)], {(0, 0)}
    while trail:
        x, y = trail[-1]
        sides = ((x + 1, y), (x - 1, y), (x, y + 1), (x, y - 1))
        fresh = [(u, v) for u, v in sides if 0 <= u < 24 and 0 <= v < 14 and (u, v) not in seen]
        if not fresh:
            trail.pop()
            continue
        u, v = rng.choice(fresh)
        box = 10 * min(x, u) + 2, 10 * min(y, v) + 2, 10 * max(x, u) + 9, 10 * max(y, v) + 9
        draw.rectangle(box, "white")
        trail.append((u, v))
        seen.add((u, v))
    draw.ellipse((3, 3, 8, 8), "#f00")
    draw.ellipse((233, 133, 238, 138), "#0a0")
    return image


def valley_heights() -> NDArray[np.float64]:
    """In metres: two massifs with a pass between them, and a basin."""
    y, x = np.mgrid[:160, :240]
    hills = ((95, 55, 34, 620), (160, 118, 36, 700), (215, 5, 30, 260), (35, 112, 30, -90))
    bumps = 14 * np.sin(x / 6 + 2 * np.sin(y / 11)) * np.cos(y / 7 + np.sin(x / 13))
    peaks = [top * np.exp(-((x - u) ** 2 + (y - v) ** 2) / r**2) for u, v, r, top in hills]
    return np.asarray(600 + bumps + sum(peaks))


def valley_cover() -> Image.Image:
    """Classes as the US National Land Cover Database numbers them; 255 is no-data."""
    heights = valley_heights()
    zones = [heights < 545, heights > 1080, heights > 860, heights > 690]
    image = Image.fromarray(np.select(zones, [11, 31, 42, 41], 71).astype(np.uint8), "P")
    draw = ImageDraw.Draw(image)
    draw.line(curve((20, 160), (100, 120), (140, 75), (197, 30), (240, 40)), 21, 2)
    draw.line(curve((70, 126), (75, 90), (20, 70), (10, 0)), 21, 2)
    draw.polygon(((0, 140), (12, 160), (0, 160)), 255)
    colors = {11: "466b9f", 21: "ab0000", 31: "b3ac9f", 41: "68ab5f", 42: "1c5f2c", 71: "dfdfc2"}
    image.putpalette(bytes.fromhex("".join(colors.get(i, "ffffff") for i in range(256))))
    return image


def save_geotiff(image: Image.Image, name: str, no_data: int) -> None:
    """An imaginary place in UTM zone 33N, with pixels of 30 m."""
    tags = {
        33550: (30.0, 30.0, 0.0),
        33922: (0.0, 0.0, 0.0, 500000.0, 5204800.0, 0.0),
        34735: (1, 1, 0, 3, 1024, 0, 1, 1, 1025, 0, 1, 1, 3072, 0, 1, 32633),
        42113: str(no_data),
    }
    image.save(TESTDATA / "valley" / name, tiffinfo=tags, compression="tiff_adobe_deflate")


def convert_valley() -> None:
    """The same heights and roads in other formats and coordinates."""
    for command in (
        "gdalwarp -q -overwrite -t_srs EPSG:4326 -te 14.995 46.95 15.1 47 -tr 0.0005 0.0005"
        " -r bilinear -co COMPRESS=DEFLATE -co PREDICTOR=2 heights.tif dem.tif",
        "ogr2ogr -overwrite -t_srs EPSG:4326 -where class='road' -nln roads"
        " -lco SPATIAL_INDEX=NO roads.gpkg ways.geojson",
    ):
        subprocess.run(command.split(), cwd=TESTDATA / "valley", check=True)


def valley_people() -> None:
    """People who live round four villages, on a grid of its own in degrees."""
    lon, lat = np.meshgrid(15.003 + 0.002 * np.arange(45), 46.995 - 0.002 * np.arange(20))
    people = np.zeros(lon.shape)
    for row in (TESTDATA / "valley/census.csv").read_text().splitlines()[1:]:
        x, y, count = map(float, row.split(",")[1:])
        near = np.exp(-((lon - x) ** 2 + (lat - y) ** 2) / 0.006**2)
        people += count * near / near.sum()
    header = "ncols 45\nnrows 20\nxllcorner 15.002\nyllcorner 46.956\ncellsize 0.002\n"
    rows = "\n".join(" ".join(f"{count:.2f}" for count in row) for row in people)
    command = "gdal_translate -q -a_srs EPSG:4326 -co COMPRESS=DEFLATE /vsistdin/ people.tif"
    subprocess.run(
        command.split(), input=header + rows, text=True, cwd=TESTDATA / "valley", check=True
    )


if __name__ == "__main__":
    for example in (village, warehouse, ridge, maze):
        example().save(TESTDATA / example.__name__ / "map.png", optimize=True)
    keepout().save(TESTDATA / "warehouse/keepout.png", optimize=True)
    speed_limit().save(TESTDATA / "warehouse/speed.png", optimize=True)
    save_geotiff(valley_cover(), "cover.tif", 255)
    save_geotiff(Image.fromarray(valley_heights().round().astype(np.uint16)), "heights.tif", 0)
    convert_valley()
    valley_people()

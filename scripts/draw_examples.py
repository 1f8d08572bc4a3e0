"""Draws the maps of the examples in testdata/."""
from pathlib import Path

import numpy as np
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


if __name__ == "__main__":
    for example in (village, warehouse, ridge):
        example().save(TESTDATA / example.__name__ / "map.png", optimize=True)

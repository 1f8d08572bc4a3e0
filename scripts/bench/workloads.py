"""Seeded terrain maps, and jobs for them."""
import json
import random
import re
from pathlib import Path
from typing import Any, Callable

import numpy as np
from numpy.typing import NDArray
from PIL import Image, ImageDraw
from scipy import ndimage

Cells = NDArray[np.uint8]
Rng = np.random.Generator

LAYERS: list[dict[str, Any]] = [
    {"name": "road", "color": "#808080", "penalty": 0},
    {"name": "grass", "color": "#5aa04a", "penalty": 10},
    {"name": "forest", "color": "#1f5c2e", "penalty": 25},
    {"name": "swamp", "color": "#6b6a2f", "penalty": 60},
    {"name": "water", "color": "#2f6fd0", "walkable": False},
    {"name": "wall", "color": "#000000", "walkable": False},
]
ROAD, GRASS, FOREST, SWAMP, WATER, WALL = range(6)
PALETTE = np.array([list(bytes.fromhex(layer["color"][1:])) for layer in LAYERS], np.uint8)


def blobs(rng: Rng, size: int, feature: int) -> NDArray[np.float64]:
    """Smooth noise with blobs about `feature` cells wide, spread evenly over 0 to 1."""
    total = np.zeros((size, size), np.float32)
    for octave in range(3):
        cells = max(2, size * 2**octave // feature)
        coarse = Image.fromarray(rng.random((cells, cells)).astype(np.float32))
        total += np.asarray(coarse.resize((size, size), Image.BICUBIC)) / 2**octave
    levels = np.linspace(0, 1, 101)
    return np.interp(total, np.quantile(total[::4, ::4], levels), levels)


def country(rng: Rng, size: int) -> Cells:
    """Roads over fields, woods and lakes."""
    cover, wet = blobs(rng, size, 96), blobs(rng, size, 160)
    cells = np.select([wet > 0.92, wet > 0.82, cover > 0.65], [WATER, SWAMP, FOREST], GRASS)
    image = Image.fromarray(cells.astype(np.uint8))
    draw = ImageDraw.Draw(image)
    for x, y, w, h in rng.integers([0, 0, 4, 4], [size, size, 20, 20], (size * size // 3000, 4)):
        draw.rectangle((x, y, x + w, y + h), fill=WALL)
    towns = rng.random((max(4, size * size // 30000), 2)) * size
    for town in towns:
        for other in towns[np.argsort(np.hypot(*(towns - town).T))[1:4]]:
            bend = (town + other) / 2 + rng.normal(0, 25, 2)
            t = np.linspace(0, 1, 40)[:, None]
            curve = (1 - t) ** 2 * town + 2 * t * (1 - t) * bend + t**2 * other
            draw.line([tuple(p) for p in curve], ROAD, int(rng.integers(5, 12)), "curve")
    return np.asarray(image)


def city(rng: Rng, size: int) -> Cells:
    """Streets between buildings."""
    image = Image.new("L", (size, size), ROAD)
    draw = ImageDraw.Draw(image)
    blocks = [(0, 0, size - 1, size - 1)]
    while blocks:
        x0, y0, x1, y1 = blocks.pop()
        longest = max(x1 - x0, y1 - y0)
        if longest < 64:
            draw.rectangle((x0, y0, x1, y1), fill=GRASS)
            if rng.random() < 0.8 and min(x1 - x0, y1 - y0) > 6:
                draw.rectangle((x0 + 2, y0 + 2, x1 - 2, y1 - 2), fill=WALL)
            continue
        half = 2 + min(longest // 100, 5)
        cut = int(longest * rng.uniform(0.35, 0.65))
        if x1 - x0 == longest:
            blocks += [(x0, y0, x0 + cut - half, y1), (x0 + cut + half, y0, x1, y1)]
        else:
            blocks += [(x0, y0, x1, y0 + cut - half), (x0, y0 + cut + half, x1, y1)]
    return np.asarray(image)


def caves(rng: Rng, size: int) -> Cells:
    """Winding tunnels."""
    tunnels = (abs(blobs(rng, size, 48) - 0.5) < 0.16) | (blobs(rng, size, 96) > 0.85)
    floor = np.where(blobs(rng, size, 40) > 0.8, SWAMP, GRASS)
    return np.where(tunnels, floor, WALL).astype(np.uint8)


def open_ground(rng: Rng, size: int) -> Cells:
    return np.full((size, size), ROAD, np.uint8)


def floor(rng: Rng, size: int) -> Cells:
    """A hall with scattered shelves."""
    cells = open_ground(rng, size)
    for x, y, turned in rng.integers([size, size, 2], size=(size * size // 7000, 3)):
        cells[y : y + (6, 40)[turned], x : x + (40, 6)[turned]] = WALL
    return cells


def scatter(rng: Rng, size: int) -> Cells:
    return np.where(rng.random((size, size)) < 0.3, WALL, ROAD).astype(np.uint8)


def noise(rng: Rng, size: int) -> Cells:
    return rng.integers(ROAD, WATER, (size, size), np.uint8)


def maze(rng: Rng, size: int) -> Cells:
    """One-cell corridors dug depth first, which makes the longest ways round."""
    choose = random.Random(int(rng.integers(1 << 30))).choice
    cells = bytearray([WALL]) * (size * size)
    cells[0] = ROAD
    trail = [(0, 0)]
    while trail:
        x, y = trail[-1]
        fresh = [
            (a, b)
            for a, b in ((x + 2, y), (x - 2, y), (x, y + 2), (x, y - 2))
            if 0 <= a < size and 0 <= b < size and cells[b * size + a] == WALL
        ]
        if not fresh:
            trail.pop()
            continue
        a, b = choose(fresh)
        cells[b * size + a] = cells[(y + b) // 2 * size + (x + a) // 2] = ROAD
        trail.append((a, b))
    return np.frombuffer(cells, np.uint8).reshape(size, size)


TYPICAL: dict[str, Callable[[Rng, int], Cells]] = {"country": country, "city": city, "caves": caves}
HARD: dict[str, Callable[[Rng, int], Cells]] = {
    "open": open_ground,
    "floor": floor,
    "scatter": scatter,
    "noise": noise,
    "maze": maze,
}


class Workload:
    """A map on disk, and routes between cells drawn evenly from its largest region."""

    def __init__(self, folder: Path, name: str, cells: Cells, **settings: Any) -> None:
        self.name, self.settings = name, {"layers": LAYERS} | settings
        self.stem = folder / re.sub(r"\W+", "-", name, flags=re.ASCII).strip("-")
        self.map = self.stem.with_suffix(".png")
        Image.fromarray(PALETTE[cells]).save(self.map)
        regions, _ = ndimage.label(cells < WATER)
        self.region = regions == np.argmax(np.bincount(regions.ravel())[1:]) + 1
        spots = np.argwhere(self.region)[:, ::-1]
        self.routes = spots[np.random.default_rng(1).integers(0, len(spots), (20000, 2))].tolist()

    def short_routes(self, count: int, reach: int = 20) -> list[Any]:
        """Routes along a clear stretch of `reach` cells."""
        clear = ndimage.minimum_filter1d(
            self.region, reach + 1, origin=-reach // 2, mode="constant"
        )
        starts = np.argwhere(clear)[:, ::-1]
        starts = starts[np.random.default_rng(2).integers(0, len(starts), count)]
        return list(np.stack([starts, starts + [reach, 0]], 1).tolist())

    def write(self, name: str, jobs: list[Any], **settings: Any) -> Path:
        path = Path(f"{self.stem}-{name}.json")
        path.write_text(json.dumps(self.settings | settings | {"jobs": jobs}))
        return path

    def write_routes(self, name: str, routes: list[Any], **settings: Any) -> Path:
        jobs = [{"id": f"j{i}", "start": a, "goal": b} for i, (a, b) in enumerate(routes)]
        return self.write(name, jobs, **settings)


def generated(folder: Path, kind: str, size: int) -> Workload:
    """A blur would smooth away what makes the hard cases hard."""
    cells = (TYPICAL | HARD)[kind](np.random.default_rng(1), size)
    radius = 3 if kind in TYPICAL else 0
    return Workload(folder, f"{kind} {size}²", cells, blur_radius=radius, obstacle_penalty=40)


def moving_ai(folder: Path, file: Path, blurred: bool) -> Workload:
    """A map of the Moving AI benchmarks: four lines of header, then a letter for each cell."""
    rows = [row for row in file.read_text().splitlines()[4:] if row]
    cells = np.array([[ROAD if mark in ".GS" else WALL for mark in row] for row in rows], np.uint8)
    if blurred:
        return Workload(folder, file.stem, cells)
    return Workload(folder, f"{file.stem}, no blur", cells, blur_radius=0)


def land_cover(folder: Path, file: Path) -> Workload:
    """A raster of classes. The commonest is forest, and the rarer ones take the layers in turn."""
    numbers = np.asarray(Image.open(file))
    _, classes, counts = np.unique(numbers, return_inverse=True, return_counts=True)
    in_turn = np.array([FOREST, GRASS, SWAMP, ROAD], np.uint8)
    ranks = np.argsort(np.argsort(-counts))
    return Workload(folder, file.stem, in_turn[ranks % 4][classes].reshape(numbers.shape))


def grey_raster(folder: Path) -> Path:
    """Smooth hills of every grey, 1024 pixels a side."""
    image = folder / "greys.png"
    Image.fromarray(np.uint8(254.9 * blobs(np.random.default_rng(1), 1024, 48))).save(image)
    return image

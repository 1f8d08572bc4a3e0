"""GeoTIFF in and out, beside GDAL."""
import subprocess
import time
from pathlib import Path
from typing import Any, Iterator

import numpy as np
from numpy.typing import NDArray
from osgeo import gdal, gdal_array
from PIL import Image

from measures import paired, seconds, workload
from solvers import RESULTS, WORK, Argument, time_library
from workloads import LAYERS, PALETTE

CELL = 30  # metres


def save_geotiff(name: str, numbers: NDArray[Any]) -> Path:
    source = gdal_array.OpenArray(numbers)
    source.SetGeoTransform((0, CELL, 0, len(numbers) * CELL, 0, -CELL))
    source.SetProjection(gdal.osr.GetUserInputAsWKT("EPSG:32633"))
    options = ["COMPRESS=DEFLATE", "TILED=YES"]
    gdal.GetDriverByName("GTiff").CreateCopy(str(WORK / name), source, options=options)
    return WORK / name


def wall_time(*command: Argument) -> float:
    began = time.perf_counter()
    subprocess.run(command, check=True)
    return time.perf_counter() - began


def copy_time(surface: Path) -> float:
    """With the compression that the file has, at the level that blurpath uses."""
    predictor = gdal.Open(str(surface)).GetMetadataItem("PREDICTOR", "IMAGE_STRUCTURE") or 1
    options = ("COMPRESS=DEFLATE", "ZLEVEL=1", f"PREDICTOR={predictor}")
    flags = [word for option in options for word in ("-co", option)]
    return wall_time("gdal_translate", "-q", *flags, surface, WORK / "copy.tif")


def surface_ratio(**settings: Any) -> tuple[str, float]:
    load = workload("country", 4096)
    colors = np.asarray(Image.open(load.map))
    classes = sum(i * (colors == color).all(axis=2) for i, color in enumerate(PALETTE))
    cover = save_geotiff("cover.tif", np.asarray(classes, np.uint8))
    layers = [layer | {"color": None, "value": i} for i, layer in enumerate(LAYERS)]
    x, y = load.routes[0][0]
    field = {"kind": "field", "start": [(x + 0.5) * CELL, (4096 - y - 0.5) * CELL]}
    jobs = load.write("surface", [field], layers=layers, **settings)
    seconds("-ftiff", cover, jobs)
    surface = RESULTS.rename(WORK / "surface.tif")
    search = time_library("solve", cover, jobs)
    ratio = paired(lambda: seconds("-ftiff", cover, jobs), lambda: copy_time(surface) + search, 3)
    raster = gdal.Open(str(surface))
    return gdal.GetDataTypeName(raster.GetRasterBand(1).DataType), ratio


def rows() -> Iterator[tuple[str, str]]:
    for model in ("entry", "distance"):
        kind, ratio = surface_ratio(cost_model=model)
        measure = f"GeoTIFF to a {kind} surface at 4096², over GDAL's copy and our search"
        yield measure, f"{ratio:.2f}×"

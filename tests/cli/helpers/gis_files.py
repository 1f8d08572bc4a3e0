"""Making files with GDAL's own Python module, which only `make test-all` installs."""
import importlib

import numpy as np

UTM, ACROSS = (500000, 10, 0, 5000050, 0, -10), "-r 500005,5000025:500095,5000025"


class OnFirstUse:
    """A module of osgeo, which the quick tests must be able to collect without."""

    def __init__(self, name):
        self.name = name

    def __getattr__(self, member):
        importlib.import_module("osgeo.gdal").UseExceptions()
        return getattr(importlib.import_module(f"osgeo.{self.name}"), member)


gdal, gdal_array, ogr, osr = map(OnFirstUse, ("gdal", "gdal_array", "ogr", "osr"))


def tiff(values, place=UTM, crs="EPSG:32633", kind="Float32", name="map.tif", **more):
    file = gdal.GetDriverByName("GTiff").Create(
        name, *values.shape[::-1], 1, gdal.GetDataTypeByName(kind), more.get("options", [])
    )
    file.SetGeoTransform(place)
    file.SetProjection(osr.GetUserInputAsWKT(crs))
    band = file.GetRasterBand(1)
    band.WriteArray(np.asarray(values))
    band.SetUnitType(more.get("unit", ""))
    if "no_data" in more:
        band.SetNoDataValue(more["no_data"])
    return name


def translate(source, name, options):
    gdal.Translate(name, source, options=options)
    return name

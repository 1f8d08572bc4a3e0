"""Rasters that GDAL writes are read as GDAL reads them, and GDAL reads ours as they were meant."""
import itertools
import json
import subprocess

import numpy as np
import pytest

from gis_files import gdal, gdal_array, osr
from support import ROOT, answers, numbers_in, read_back, refused, run, save, write

pytestmark = [pytest.mark.outside, pytest.mark.gdal]
PLACE = (500000.25, 30.5, 0, 5200000.75, 0, -30.4)
ANY_NUMBER = '-Dlayers=[{"value":[null,null]}]'
TYPES = "uint8 uint16 int16 uint32 int32 uint64 int64 float32 float64".split()


def create(
    bands, options=(), no_data=None, place=PLACE, crs="EPSG:32633", driver="GTiff", edit=None
):
    source = gdal.GetDriverByName("MEM").CreateCopy("", gdal_array.OpenArray(np.array(bands)))
    if place:
        source.SetGeoTransform(place)
    source.SetProjection(osr.GetUserInputAsWKT(crs))
    for i in range(source.RasterCount * (no_data is not None)):
        source.GetRasterBand(i + 1).SetNoDataValue(no_data)
    if edit:
        edit(source)
    gdal.GetDriverByName(driver).CreateCopy("map.tif", source, options=list(options))
    return "map.tif"


def as_gdal_reads(name, index=1):
    raster = gdal.Open(name)
    band = raster.GetRasterBand(index)
    values = band.ReadAsArray(buf_type=gdal.GDT_Float64)
    return np.where(band.GetMaskBand().ReadAsArray() > 0, values, np.nan)


def random_numbers(kind, shape=(37, 53)):
    rng = np.random.default_rng(1)
    if kind.startswith("float"):
        return (rng.standard_normal(shape) * 10.0 ** rng.integers(-9, 9, shape)).astype(kind)
    return rng.integers(np.iinfo(kind).min, np.iinfo(kind).max, shape, kind, endpoint=True)


def assert_same_numbers(name):
    np.testing.assert_array_equal(numbers_in(name), as_gdal_reads(name))


@pytest.mark.parametrize("kind", TYPES)
def test_types_orders_layouts_and_compressions(kind):
    numbers = random_numbers(kind)
    numbers[3:9, 5] = 7
    predictors = ["LZW PREDICTOR=2", f"DEFLATE PREDICTOR={2 + kind.startswith('float')}"]
    for order, layout, method in itertools.product(
        ("LITTLE", "BIG"),
        ("BLOCKYSIZE=5", "TILED=YES BLOCKXSIZE=16 BLOCKYSIZE=32 BIGTIFF=YES"),
        ("NONE", "PACKBITS", "LZW", "DEFLATE", "ZSTD", "LZMA", *predictors),
    ):
        options = f"ENDIANNESS={order} {layout} COMPRESS={method}".split()
        assert_same_numbers(create(numbers, options, 7 if order == "BIG" else None))


@pytest.mark.parametrize(
    "kind, options, no_data",
    [("uint8", f"NBITS={bits}", None) for bits in (1, 2, 4, 7)]
    + [
        ("uint16", "NBITS=12", 0),
        ("uint32", "NBITS=19", None),
        ("float32", "NBITS=16", None),
        ("float32", "COMPRESS=LERC", float("nan")),
        ("float32", "", -3.4028234663852886e38),
        ("float32", "", 0.1),
        ("int16", "TILED=YES BLOCKXSIZE=16 BLOCKYSIZE=16 SPARSE_OK=YES", -5),
        ("uint8", "BLOCKYSIZE=4 SPARSE_OK=YES", None),
    ],
)
def test_rarer_samples(kind, options, no_data):
    numbers = (np.arange(40 * 50).reshape(40, 50) % 97 * 1.25).astype(kind)
    numbers[:20] = no_data or 0
    assert_same_numbers(create(numbers, options.split(), no_data))


def test_signed_bytes():
    create(np.uint8([[1, 255, 128]]), ["PIXELTYPE=SIGNEDBYTE"])
    assert numbers_in("map.tif").tolist() == [[1, -1, -128]]


def test_a_cog_with_overviews_and_a_mask():
    def mask(source):
        source.CreateMaskBand(gdal.GMF_PER_DATASET)
        source.GetRasterBand(1).GetMaskBand().WriteArray(np.uint8(255 * np.tri(300, 400)))

    create(random_numbers("float32", (300, 400)), ["BLOCKSIZE=128"], driver="COG", edit=mask)
    assert gdal.Open("map.tif").GetRasterBand(1).GetOverviewCount() > 0
    assert np.isnan(as_gdal_reads("map.tif")).any()
    assert_same_numbers("map.tif")


@pytest.mark.parametrize(
    "count, options, no_data",
    [
        (3, "INTERLEAVE=PIXEL", None),
        (3, "INTERLEAVE=BAND TILED=YES", 0),
        (4, "ALPHA=YES INTERLEAVE=BAND", None),
        (4, "ALPHA=YES COMPRESS=WEBP WEBP_LOSSLESS=YES", None),
        (3, "COMPRESS=JPEG PHOTOMETRIC=YCBCR", None),
    ],
)
def test_colours(count, options, no_data):
    bands = random_numbers("uint8", (count, 37, 53))
    bands[:, 0], bands[0, 1] = 0, 0

    def name_bands(source):
        for i in range(count):
            source.GetRasterBand(i + 1).SetColorInterpretation(gdal.GCI_RedBand + i)

    named = name_bands if count == 4 else None
    stored = gdal.Open(create(bands, options.split(), no_data, edit=named)).ReadAsArray()
    assert read_back("map.tif") == [
        [
            "transparent"
            if min(pixel[3:], default=255) < 128 or max(pixel) == no_data
            else "#" + bytes(pixel[:3]).hex()
            for pixel in row
        ]
        for row in stored.transpose(1, 2, 0).tolist()
    ]


def test_a_palette():
    name = str(ROOT / "testdata/valley/cover.tif")
    assert_same_numbers(name)
    assert {"#456a9e", "#aa0000", "transparent"} < set(sum(read_back(name), []))


def as_points(source):
    source.SetMetadataItem("AREA_OR_POINT", "Point")


PLACES = {
    "north up": {},
    "points": {"edit": as_points},
    "south up": {"place": (100, 2, 0, -50, 0, 2)},
    "degrees": {"place": (-113.25, 1 / 1200, 0, 37.5, 0, -1 / 1200), "crs": "EPSG:4326"},
    "no code": {"crs": "+proj=laea +lat_0=47.1 +lon_0=15.2 +ellps=GRS80"},
    "equal earth": {"crs": "EPSG:8857"},
    "ascii": {"driver": "AAIGrid"},
}


@pytest.mark.parametrize("name", PLACES)
def test_coordinates(name):
    place = gdal.Open(create(np.ones((3, 3), np.uint8), **PLACES[name])).GetGeoTransform()
    middles = [gdal.ApplyGeoTransform(place, i + 0.5, i + 0.5) for i in range(3)]
    jobs = write("jobs.json", [{"start": middles[0], "goal": middles[2]}])
    (route,) = answers(ANY_NUMBER, "-Dcost_model=entry", "map.tif", jobs)
    np.testing.assert_allclose(route["path"], middles, rtol=0, atol=1e-8)
    assert route["length"] == pytest.approx(2 * np.hypot(place[1], place[5]), abs=5e-4)


@pytest.mark.parametrize("cell, cost", [(1, 10), (3, 9)])
@pytest.mark.parametrize("name", list(PLACES)[:-1])
def test_gdal_reads_our_rasters(name, cell, cost):
    numbers = random_numbers("uint8", (31, 44))
    source = gdal.Open(create(numbers, no_data=7, **PLACES[name]))
    place = np.array(source.GetGeoTransform())
    goals = [gdal.ApplyGeoTransform(place, x, 20.5) for x in (10.5, 30.5)]
    jobs = [
        {"id": "<a&é>", "kind": "field", "goals": goals, "nearest": True, "max_cost": 900},
        {"kind": "field", "start": [0, 0]},
        {"kind": "field", "start": goals[0]},
    ]
    settings = {"layers": [{"value": [0, 255], "penalty": [0, 99]}], "cell_size": cell}
    settings |= {"cost_model": "entry" if cost == 10 else "distance", "straight_cost": cost}
    arguments = "map.tif", write("jobs.json", settings | {"jobs": jobs})
    first, _, last = answers("-P", "own.png", "-H", "heat.png", *arguments)
    run("-o", "cost.tif", "-P", "own.tiff", "-H", "heat.tif", *arguments)
    run("-o", "cost.asc", "-S3/3", *arguments)

    def spread(field, key):
        left, top, width, height = field["window"]
        whole = np.full((-(-31 // cell), -(-44 // cell)), np.nan)
        whole[top : top + height, left : left + width] = np.array(field[key], float)
        return whole

    wanted = [
        spread(first, "costs"),
        spread(first, "nearest"),
        spread(last, "costs") * np.nan,
        spread(last, "costs"),
    ]
    np.testing.assert_array_equal([as_gdal_reads("cost.tif", i + 1) for i in range(4)], wanted)
    own = numbers_in("own.png")
    np.testing.assert_array_equal(as_gdal_reads("own.tiff"), np.where(own == 65535, np.nan, own))
    assert read_back("heat.tif") == read_back("heat.png")
    for output in map(gdal.Open, ("cost.tif", "own.tiff", "heat.tif")):
        np.testing.assert_allclose(
            output.GetGeoTransform(), place * [1, cell, 1, 1, 1, cell], rtol=1e-14
        )
        assert output.GetSpatialRef().IsSame(source.GetSpatialRef())
    ours = gdal.Open("cost.tif")
    assert [ours.GetRasterBand(i).GetDescription() for i in (1, 2)] == ["<a&é>", "<a&é> nearest"]
    np.testing.assert_allclose(
        as_gdal_reads("cost.asc")[:: -1 if place[5] > 0 else 1], wanted[3], rtol=1e-7
    )
    bottom_left = gdal.ApplyGeoTransform(gdal.Open("cost.asc").GetGeoTransform(), 0, len(own))
    assert bottom_left == pytest.approx(
        (place[0], place[3] + min(place[5], 0) * cell * len(own)), rel=1e-13
    )


@pytest.mark.parametrize("code", [25833, 32632])
def test_a_stated_crs_replaces_the_files(code):
    create(np.ones((3, 3), np.uint8))
    run(ANY_NUMBER, f"-Dworld.crs=EPSG:{code}", "-P", "own.tif", "map.tif")
    assert gdal.Open("own.tif").GetSpatialRef().GetAuthorityCode(None) == str(code)


def with_control_points(source):
    points = [gdal.GCP(9 * x, -9 * y, 0, x, y) for x, y in ((0, 0), (5, 0), (0, 5))]
    source.SetGCPs(points, source.GetProjection())


@pytest.mark.parametrize(
    "bands, changes, says",
    [
        (np.ones((2, 5, 5), np.float32), {}, "2 bands"),
        (np.ones((4, 5, 5), np.uint8), {"options": ["PHOTOMETRIC=RGB", "ALPHA=NO"]}, "-b 2 -b 3"),
        (np.ones((5, 5), np.complex64), {}, "complex"),
        (np.ones((5, 5), np.uint8), {"place": (0, 2, 0.5, 0, 0.5, -2)}, "rotation"),
        (np.ones((5, 5), np.uint8), {"place": (0, -2, 0, 0, 0, -2)}, "mirrored"),
        (np.ones((5, 5), np.uint8), {"edit": with_control_points, "place": None}, "control points"),
    ],
)
def test_the_command_in_a_refusal_mends_the_file(bands, changes, says):
    message = refused("-i", create(bands, **changes))
    assert says in message
    subprocess.run(message.split("`")[1].replace(" IN ", " map.tif ").split(), check=True)
    run("-i", "OUT.tif")
    assert ("world=pixels" in message) == (
        run("-Dworld=pixels", "-i", "map.tif", code=None).returncode == 0
    )


def test_damaged_pixels_are_refused():
    create(random_numbers("uint16", (200, 200)) // 900, ["COMPRESS=DEFLATE"])
    raster = gdal.Open("map.tif")
    band = raster.GetRasterBand(1)
    with open("map.tif", "r+b") as file:
        file.seek(int(band.GetMetadataItem("BLOCK_OFFSET_0_3", "TIFF")))
        file.write(bytes(400))
    assert "damaged" in refused("-i", "map.tif")


@pytest.mark.parametrize("name", ["north up", "no code", "equal earth", "ascii"])
def test_geojson_carries_any_crs(name):
    source = gdal.Open(create(np.ones((3, 3), np.uint8), **PLACES[name]))
    run(
        "-W",
        ANY_NUMBER,
        "-Dcost_model=entry",
        "-o",
        "out.geojson",
        "map.tif",
        write("jobs.json", []),
    )
    routes = gdal.OpenEx("out.geojson")
    assert (
        routes.GetLayer(0).GetSpatialRef().ExportToProj4() == source.GetSpatialRef().ExportToProj4()
    )


def test_ids_stay_text_in_gdal():
    valley = ROOT / "testdata/valley"
    write("jobs.csv", "id,start,goal\n007,lakeside,upland\n")
    for name in ("out.geojson", "out.csv"):
        run("-s", valley / "cover.json", "-o", name, valley / "cover.tif", "jobs.csv")
        options = ["-oo", "GEOM_POSSIBLE_NAMES=path"] * name.endswith("csv")
        converted = subprocess.check_output(
            ["ogr2ogr", "-f", "GeoJSON", *options, "/vsistdout/", name]
        )
        (feature,) = json.loads(converted)["features"]
        assert feature["properties"]["id"] == "007"
        assert feature["geometry"]["coordinates"][0] == [502100, 5201150]


def test_the_command_for_heights_of_another_size_fits_them():
    ground = str(ROOT / "testdata/valley/cover.tif")
    save(np.ones((9, 9)), "small.tif")
    command = refused("-Delevation=small.tif", "-i", ground).split("`")[1]
    subprocess.run(command.replace(" IN ", " small.tif ").split(), check=True)
    assert (
        '"ok"'
        in run(ANY_NUMBER, "-Delevation=OUT.tif", "-r503000,5202000:504000,5203000", ground).out
    )


R_WALK = [[-10, 20.718], [-0.2125, 1.1449575], [-0.2125, 0.2950425], [0, 0.72], [10, 60.72]]


@pytest.mark.parametrize(
    "module, settings, scale",
    [
        ("r.cost input=ground", ["-Dvalues=friction"], 30),
        ("r.walk elevation=ground friction=zero", ["-Dvalues=elevation", f"-Dslope={R_WALK}"], 1),
    ],
)
def test_surfaces_agree_with_grass(module, settings, scale):
    name = str(ROOT / "testdata/valley" / ("cover.tif" if scale > 1 else "heights.tif"))
    script = (
        f"r.in.gdal input={name} output=ground && r.mapcalc 'zero = 0.0' && "
        f"{module} output=cost start_coordinates=503005,5202005 && "
        "r.out.gdal -c input=cost output=grass.tif"
    )
    subprocess.run(["grass", "--tmp-location", name, "--exec", "sh", "-c", script], check=True)
    jobs = write("jobs.json", [{"kind": "field", "start": [503005, 5202005]}])
    run(*settings, "-Ddiagonals=always", "-Ddirections=8", "-o", "cost.tif", name, jobs)
    np.testing.assert_allclose(
        as_gdal_reads("cost.tif"), as_gdal_reads("grass.tif") * scale, rtol=1e-3
    )

"""Ordinary files that are easy to misread get the right answer, or a refusal whose advice works."""
import json
import re
import shlex
import subprocess
import zlib
from pathlib import Path

import numpy as np
import pytest
from PIL import Image

from gis_files import ACROSS, UTM, gdal, osr, tiff, translate
from support import ROOT, numbers_in, read_back, refused, run, save, starter_of, write

pytestmark = [pytest.mark.outside, pytest.mark.gdal]
HIKE, FRICTION = "-D values=elevation", "-D values=friction"
ISLAND, ON_ISLAND = (
    (1000000, 10, 0, 200050, 0, -10),
    "EPSG:2263",
), "-r 1000005,200025:1000095,200025"
FLAT, COLUMNS = np.zeros((5, 10)), np.arange(10)


@pytest.fixture(autouse=True)
def keep_masks_inside():
    gdal.SetConfigOption("GDAL_TIFF_INTERNAL_MASK", "YES")


def walled(wall, ground=1):
    return np.where(COLUMNS == 5, wall, ground) + FLAT


def ros(name, greys, origin=(0, 0), resolution=1, more="free_thresh: 0.196"):
    save(greys, f"{name}.png")
    text = f"image: {name}.png\nresolution: {resolution}\norigin: [{origin[0]}, {origin[1]}, 0]\n"
    return write(f"{name}.yaml", f"{text}negate: 0\noccupied_thresh: 0.65\n{more}\n")


def ask(line, warns=""):
    """The first result. -W must fail exactly if there is a warning, and still write it."""
    arguments = ["-fjsonl", "-Dpath=none", *shlex.split(line)]
    strict = run("-Wq", *arguments, code=int(bool(warns)))
    done = run(*arguments, code=None)
    assert strict.out == done.out and strict.err == ""
    assert warns in done.err and done.err.count("\n") == bool(warns)
    return json.loads(done.out.splitlines()[0]) | {"said": done.err}


def follow(message, source="map.tif", index=0):
    """Runs a command in a message, which writes OUT.tif."""
    command = message.split("`")[1 + 2 * index].replace(" IN ", f" {source} ")
    subprocess.run(command, shell=True, check=True, capture_output=True)
    return "OUT.tif"


def option_in(message):
    return re.search(r"-D '[^']*'|-D [\w.=]*\w", message)[0]


def near(number):
    return pytest.approx(number, rel=1e-3)


# ---- What one straight route costs, with no setting but what the numbers are


def placed(values, corner, side, crs, **more):
    """A route along the middle row of a raster of 10 x 5, and that raster."""
    tiff(values, (corner[0], side, 0, corner[1], 0, -side), crs, **more)
    y = corner[1] - 2.5 * side
    return f"-r {corner[0] + side / 2},{y}:{corner[0] + 9.5 * side},{y} map.tif"


def beside(name, content):
    write(name, f'<PAMDataset><PAMRasterBand band="1">{content}</PAMRasterBand></PAMDataset>')
    return name.removesuffix(".aux.xml")


def tenths(name, options):
    return translate(tiff(FLAT + 10 * COLUMNS, kind="Int16"), name, f"-a_scale 0.1 {options}")


def outer_mask():
    gdal.SetConfigOption("GDAL_TIFF_INTERNAL_MASK", "NO")
    inner = tiff(walled(0, 3), kind="Byte", no_data=0)
    return translate(inner, "outer.tif", "-mask mask -a_nodata none")


def bare():
    name = translate(tiff(FLAT), "bare.tif", "-co PROFILE=BASELINE -co TFW=YES")
    Path("bare.tif.aux.xml").unlink()
    return name


def coarse_heights():
    tiff(np.zeros((5, 6)) + 3 * np.arange(6), (499960, 30, 0, 5000100, 0, -30), name="coarse.tif")
    return f"""-D 'layers=[{{"value": 1}}]' -D elevation=coarse.tif {ACROSS} {tiff(FLAT + 1)}"""


def indexed_bmp():
    picture = Image.fromarray(np.uint8([[3, 15, 3], [0, 0, 0]]), "P")
    picture.putpalette([part for i in range(256) for part in (i, 255 - i, i * 37 % 256)])
    picture.save("map.bmp")
    layers = json.dumps([{"value": [0, 14]}, {"value": 15, "walkable": False}])
    return f"-D blur_radius=0 -D 'layers={layers}' -r 0,0:2,0 map.bmp"


LEVEL, CLIMB = 90 * 0.6 * np.exp(3.5 * 0.05), 90 * 0.6 * np.exp(3.5 * 0.15)
COSTS = {
    "metres": (lambda: f"{HIKE} {ACROSS} {tiff(FLAT)}", LEVEL),
    "no grid shows": (
        lambda: f"{FRICTION} -r 500005,5000045:500095,5000015 {tiff(FLAT + 1)}",
        np.hypot(90, 30),
    ),
    "a band's scale": (lambda: f"{HIKE} {ACROSS} {tenths('as.tif', '')}", CLIMB),
    "that of a vertical CRS": (
        lambda: f"{HIKE} {ACROSS} {tenths('as.tif', '-a_srs EPSG:32633+5773')}",
        CLIMB,
    ),
    "that beside an ASCII grid": (
        lambda: f"{HIKE} {ACROSS} {tenths('as.asc', '-of AAIGrid')}",
        CLIMB,
    ),
    "Web Mercator": (
        lambda: f"{FRICTION} {placed(FLAT + 1, (0, 8399988), 100, 'EPSG:3857')}",
        449.5,
    ),
    "equidistant": (  # On an ellipsoid, PROJ 9.8 changed this projection.
        lambda: f"{FRICTION} {placed(FLAT + 1, (0, 6679419), 100, '+proj=eqc +R=6378137')}",
        449.5,
    ),
    "equal area": (lambda: f"{FRICTION} {placed(FLAT + 1, (0, 6351670), 100, 'EPSG:6933')}", 518.6),
    "layers in degrees": (
        lambda: placed(FLAT + 255, (15, 0.0025), 0.001, "EPSG:4326", kind="Byte"),
        1000.756,
    ),
    "across the date line": (
        lambda: f"{FRICTION} -r 178.5,0:-178.5,0 " + placed(FLAT + 1, (175, 2.5), 1, "EPSG:4326"),
        333585,
    ),
    "a world file": (lambda: f"{HIKE} {ACROSS} {bare()}", LEVEL),
    "a mask beside it": (lambda: f"{FRICTION} {ACROSS} {outer_mask()}", None),
    "no-data beside it": (
        lambda: f"{FRICTION} {ACROSS} "
        + beside(tiff(walled(7), kind="Byte") + ".aux.xml", "<NoDataValue>7</NoDataValue>"),
        None,
    ),
    "heights on a coarser grid": (coarse_heights, CLIMB),
    "an indexed BMP": (indexed_bmp, 40),
}


@pytest.mark.parametrize("name", COSTS)
def test_costs_by_default(name):
    make, cost = COSTS[name]
    result = ask(make())
    assert result["cost"] == near(cost) if cost else result["status"] == "no_path"


def test_heights_of_other_ground_are_refused():
    tiff(FLAT, (600000, 10, 0, 5000050, 0, -10), name="far.tif")
    line = f"{FRICTION} -D elevation=far.tif {ACROSS} {tiff(FLAT + 1)}"
    assert "far.tif: covers none of the map" in refused(*line.split())


@pytest.mark.parametrize("header", ["id,lon,lat", "id,x,y"])
def test_places_in_degrees(header):
    ends = transformation("EPSG:32633", "EPSG:4326").TransformPoints(
        [(500005, 5000025), (500095, 5000025)]
    )
    write("ends.csv", header + "".join(f"\n{name},{x},{y}" for name, (x, y, _) in zip("ab", ends)))
    assert ask(f"{FRICTION} -D places.ends=ends.csv -r a:b {tiff(FLAT + 1)}")["cost"] == 90


# ---- Units


@pytest.mark.parametrize("options", ["", "GEOTIFF_VERSION=1.1", "GEOTIFF_KEYS_FLAVOR=ESRI_PE"])
def test_feet(options):
    line = f"{HIKE} {ON_ISLAND} {tiff(FLAT + COLUMNS, *ISLAND, options=options.split())}"
    assert ask(f"{line} -D units=map")["length"] == 90
    in_metres, in_feet = re.findall(r"-D \S+", refused(*line.split()))
    assert ask(f"{line} {in_feet}")["cost"] == near(27.432 * 0.6 * np.exp(3.5 * 0.15))
    assert ask(f"{line} {in_metres} -D directions=8")["cost"] == near(
        27.432 * 0.6 * np.exp(3.5 * (0.05 + 0.1 / 0.3048))
    )


@pytest.mark.parametrize(
    "file",
    [
        {"unit": "ft"},
        {"unit": "US survey foot"},
        {"crs": "EPSG:32633+6360"},
        {"crs": "EPSG:32633+8228", "options": ["GEOTIFF_VERSION=1.1"]},
    ],
)
def test_heights_in_feet(file):
    line = f"{HIKE} {ACROSS} {tiff(FLAT + COLUMNS / 0.3048, **file)}"
    for stated in "", "-D units=map", "-D elevation.scale=0.3048":
        assert ask(f"{line} {stated}")["cost"] == near(90 * 0.6 * np.exp(3.5 * 0.15))


@pytest.mark.parametrize(
    "crs, options",
    [
        ("EPSG:3857", ""),
        ("EPSG:3857", "GEOTIFF_KEYS_FLAVOR=ESRI_PE"),
        ("EPSG:3395", "GEOTIFF_VERSION=1.1"),
        ("ESRI:54004", ""),
        ("+proj=merc +lat_ts=40 +y_0=1000 +datum=WGS84", ""),
        ("+proj=merc +k=0.9 +units=ft +datum=WGS84", ""),
        ("+proj=utm +zone=33 +units=km +datum=WGS84", ""),
        ("EPSG:4807", "GEOTIFF_VERSION=1.1"),
    ],
)
def test_other_units(crs, options):
    to_map = transformation("EPSG:4326", crs)
    (west, y, _), (east, _, _) = to_map.TransformPoints([(15, 60), (15.01, 60)])
    side = (east - west) / 9
    tiff(FLAT, (west - side / 2, side, 0, y + 2.5 * side, 0, -side), crs, options=options.split())
    line = f"{HIKE} -r {west},{y}:{east},{y} map.tif"
    result = ask(f"{line} -D elevation.scale=1")
    assert result["length"] == pytest.approx(558, rel=0.006)
    assert result["cost"] == near(result["length"] * 0.6 * np.exp(3.5 * 0.05))


def test_degrees_on_mars():
    line = f"{HIKE} -r 0.5,0:9.5,0 {tiff(FLAT, (0, 1, 0, 2.5, 0, -1), 'ESRI:104971')}"
    assert ask(line)["length"] == near(np.radians(9) * 3396190)


def transformation(*names):
    systems = [osr.SpatialReference(osr.GetUserInputAsWKT(name)) for name in names]
    for system in systems:
        system.SetAxisMappingStrategy(osr.OAMS_TRADITIONAL_GIS_ORDER)
    return osr.CoordinateTransformation(*systems)


def landscape(crs, middle, seed):
    """Writes hills of one shape on the Earth, and gives the ends of a walk across them."""
    rng = np.random.default_rng(seed)
    waves, heading = rng.uniform(100, 250, 2), rng.uniform(0, 2 * np.pi)
    reach = 0.02 * np.array([np.sin(heading), np.cos(heading)])
    to_map, back = transformation("EPSG:4326", crs), transformation(crs, "EPSG:4326")
    corners = np.array(
        to_map.TransformPoints(middle + 0.024 * np.array([[-1, -1], [1, 1], [1, -1], [-1, 1]]))
    )
    low, high, count = corners.min(0)[:2], corners.max(0)[:2], 240
    step = (high - low) / count
    middles = low + (np.mgrid[:count, :count].reshape(2, -1).T[:, ::-1] + 0.5) * step
    east, north, _ = np.array(back.TransformPoints(middles)).T
    heights = 14 * np.sin(east * waves[0]) + 14 * np.cos(north * waves[1])
    place = low[0], step[0], 0, high[1], 0, -step[1]
    tiff(heights.reshape(count, count)[::-1], place, crs, unit="m")
    ends = to_map.TransformPoints([middle - reach, middle + reach])
    return ":".join(f"{x},{y}" for x, y, _ in ends)


@pytest.mark.parametrize("seed", range(4))
def test_one_landscape_takes_one_time_in_every_system(seed):
    middle = np.random.default_rng(seed).uniform([-74.5, 40.6], [-73.5, 40.8])
    times = [
        ask(f"{HIKE} -r {landscape(f'EPSG:{code}', middle, seed)} map.tif")["cost"]
        for code in (32618, 4326, 2263, 3857, 6933)
    ]
    assert max(times) < 1.02 * min(times) and min(times) > 3300 * 0.6


@pytest.mark.parametrize("longitude", [0, 1, -74])
def test_mollweide_is_right_or_is_refused_with_its_cure(longitude):
    middle = np.array([longitude, 40.7])
    in_degrees = landscape("EPSG:4326", middle, 1)
    wanted = ask(f"{HIKE} -r {in_degrees} map.tif")["cost"]
    line = f"{HIKE} -r {landscape('ESRI:54009', middle, 1)} map.tif"
    if longitude == -74:
        line = f"{HIKE} -r {in_degrees} {follow(refused(*line.split()))}"
    assert ask(line)["cost"] == pytest.approx(wanted, rel=0.05)


def test_degrees_however_they_are_named():
    tiff(FLAT + COLUMNS, (15, 0.001, 0, 0.0025, 0, -0.001), "EPSG:4326")
    east = f"{HIKE} -r 15.0005,0:15.0095,0"
    esri = translate("map.tif", "esri.tif", "-co GEOTIFF_KEYS_FLAVOR=ESRI_PE")
    assert ask(f"{east} {esri}")["length"] == near(1000.756)
    east += " " + translate("map.tif", "map.asc", "-of AAIGrid")
    names = "EPSG:4979 EPSG:9707 OGC:CRS83 ESRI:104199 IGNF:RGF93G EPSG:4326+5773".split()
    names += ["urn:ogc:def:crs:OGC:1.3:CRS84", "urn:ogc:def:crs,crs:EPSG::4269,crs:EPSG::5703"]
    for option in [""] + [f"-D world.crs={name}" for name in names]:
        assert ask(f"{east} {option}")["length"] == near(1000.756)


def test_a_prj_is_read():
    translate(tiff(FLAT + 1, *ISLAND), "map.asc", "-of AAIGrid")
    assert ask(f"{FRICTION} {ON_ISLAND} map.asc")["length"] == 27.432
    assert '"name":"EPSG:2263"' in run(*f"{FRICTION} {ON_ISLAND} -f geojson map.asc".split()).out


def test_points_may_be_in_a_compound_form_of_the_crs():
    point = {"type": "Point", "coordinates": [500005, 5000025]}
    for code, status in (5973, "ok"), (5972, "start_outside"):
        write("at.json", point | {"crs": {"properties": {"name": f"urn:ogc:def:crs:EPSG::{code}"}}})
        line = f"{HIKE} -D places.at=at.json -r at:at {tiff(FLAT, crs='EPSG:25833')}"
        assert ask(line, warns="outside" * (status != "ok"))["status"] == status


def test_another_unit_makes_another_crs():
    content = Path(tiff(FLAT)).read_bytes()
    metres, feet = (np.array([3076, 0, 1, unit], "<u2").tobytes() for unit in (9001, 9002))
    write("map.tif", content.replace(metres, feet))
    done = run(*f"{HIKE} -D elevation.scale=1 {ACROSS} -f geojson map.tif".split())
    assert "32633" not in done.out and '"length":27.432' in done.out


@pytest.mark.parametrize("crs, half", [("4326", 180), ("3857", 20037508.34), ("6933", 17367530.45)])
def test_the_whole_earth_wraps(crs, half):
    side = half / 18
    tiff(np.ones((1, 36)), (-half, side, 0, side / 2, 0, -side), f"EPSG:{crs}")
    route = f"{FRICTION} -r {half - side / 2},0:{side / 2 - half},0 map.tif"
    assert ask(route)["length"] == pytest.approx(1111951, rel=0.02)
    assert ask(f"{route} -D wrap=none")["steps"] == 35


@pytest.mark.parametrize(
    "shape",
    [
        {"rect": [[179.5, 2], [-179.5, -2]]},
        {"rect": [[-180.5, 2], [-179.5, -2]]},
        {"polygon": [[-180.5, 9], [-179.5, 9], [-179.5, -9], [-90, -50], [-180.5, -9]]},
    ],
)
def test_a_shapes_longitudes_count_in_any_turn(shape):
    tiff(FLAT + 255, (175, 1, 0, 2.5, 0, -1), "EPSG:4326", "Byte")
    run("-W", f"-Dedits={json.dumps([shape | {'layer': 'black'}])}", "-P", "own.png", "map.tif")
    np.testing.assert_array_equal(numbers_in("own.png") == 65535, abs(FLAT + COLUMNS - 4.5) < 1)


def test_where_only_the_map_chooses_friction_the_blur_stays():
    tiff(walled(0, 255), (15, 0.001, 0, 60, 0, -0.001), "EPSG:4326", "Byte")
    for stated, is_blurred in ("", True), ("-Dcost_model=friction", False):
        run("-W", *stated.split(), "-P", "own.png", "map.tif")
        assert (numbers_in("own.png")[0, 4] > 0) == is_blurred


@pytest.mark.parametrize(
    "ground, stated, factor",
    [
        ("friction", "", np.exp(0.35)),
        ("friction", "-D slope=hiking", np.exp(0.35)),
        ("friction", "-D slope=tobler", 0.6 * np.exp(3.5 * 0.15)),
        ("speed", "", 3.6 / 144),
        ("speed", "-D slope=hiking", 3.6 / 144 * np.exp(0.35)),
    ],
)
def test_the_rule_for_slope(ground, stated, factor):
    """The number 12 is a friction, or a speed that is too high for walking."""
    heights = tiff(FLAT + COLUMNS, name="dem.tif")
    line = f"-D values={ground} -D elevation={heights} {stated} {ACROSS} {tiff(FLAT + 12)}"
    assert ask(line)["cost"] == near(90 * 12 * factor)


def test_a_car_cannot_climb_a_cliff():
    heights = tiff(FLAT + 40 * (COLUMNS > 4), name="dem.tif")
    line = f"-D values=speed -D elevation={heights} {ACROSS} {tiff(FLAT + 50)}"
    assert ask(line)["status"] == "no_path"
    assert ask(f"{line} -D slope=none")["cost"] == near(90 * 3.6 / 50)


def test_heights_alone_take_a_time_unit():
    assert ask(f"{HIKE} -D time_unit=minutes {ACROSS} {tiff(FLAT)}")["cost"] == near(64.33 / 60)


def test_a_bands_scale_and_offset():
    scaled = translate(
        tiff(FLAT + 30 + COLUMNS, kind="Int16"), "as.tif", "-a_scale 0.5 -a_offset 7"
    )
    assert ask(f"{FRICTION} {ACROSS} {scaled}")["cost"] == near(90 * (7 + 34.5 / 2))
    for stated, first in ("", 22), ("-D elevation.scale=0.5", 22), ("-D elevation.scale=2", 67):
        line = f"""{HIKE} {stated} -D 'report=["along"]' -D path=turns {ACROSS} {scaled}"""
        assert ask(line)["heights"][0] == first
    assert ask(f"""-D 'layers=[{{"value": [30, 39]}}]' {ACROSS} {scaled}""")["cost"] == 90


@pytest.mark.parametrize("crs", ["EPSG:32633", "EPSG:4326", "EPSG:32634"])
def test_heights_on_another_grid_are_as_gdalwarp_makes_them(crs):
    ground, own = (str(ROOT / f"testdata/valley/{name}.tif") for name in ("cover", "heights"))
    gdal.Warp(
        "other.tif", own, dstSRS=crs, width=100, height=90, dstNodata=-9999, resampleAlg="cubic"
    )
    bounds = gdal.Info(ground, format="json")["cornerCoordinates"]
    fitted = {
        "outputBounds": bounds["lowerLeft"] + bounds["upperRight"],
        "width": 240,
        "height": 160,
    }
    gdal.Warp(
        "fitted.tif",
        "other.tif",
        dstSRS="EPSG:32633",
        resampleAlg="bilinear",
        outputType=gdal.GDT_Float32,
        **fitted,
    )
    line = f"""-D 'layers=[{{"value": [0, 99]}}]' -r 500800,5204100:505900,5201500 {ground}"""
    line += " -D elevation.missing=blocked"
    assert ask(f"-D elevation=other.tif {line}")["cost"] == near(
        ask(f"-D elevation=fitted.tif {line}")["cost"]
    )


def test_heights_that_cover_a_part_may_block_the_rest():
    tiff(FLAT, (500050, 10, 0, 5000050, 0, -10), name="east.tif")
    line = f"{FRICTION} -D elevation=east.tif -D elevation.missing=blocked {tiff(FLAT + 1)} "
    assert ask(line + ACROSS)["status"] == "start_blocked"
    assert ask(line + "-r 500055,5000025:500095,5000025")["cost"] == 40


# ---- No-data


@pytest.mark.parametrize("void", [-32767, -9999, np.finfo("f4").min])
def test_undeclared_voids(void):
    on_it = "-r 500055,5000025:500055,5000025"
    own = f"{HIKE} {on_it} {tiff(walled(void))}"
    apart = f"{FRICTION} -D elevation=map.tif {on_it} {tiff(FLAT + 1, name='f.tif')}"
    apart += " -D elevation.missing=blocked"
    for line, key in (own, "no_data"), (apart, "elevation.no_data"):
        assert ask(line)["status"] == "start_blocked"
        assert ask(f"{line} -D {key}=null")["status"] == "ok"


def test_deep_sea_is_no_void():
    assert ask(f"{HIKE} {ACROSS} {tiff(FLAT + COLUMNS - 10999)}")["status"] == "ok"


def test_sea_stored_as_zero():
    line = f"{FRICTION} {ACROSS} {tiff(FLAT + (COLUMNS % 5 != 3))}"
    blocking, freeing = re.findall(r"-D no_data=\w+", refused(*line.split()))
    assert ask(f"{line} {blocking}")["status"] == "no_path"
    assert ask(f"{line} {freeing}")["status"] == "ok"


@pytest.mark.parametrize("kind", ["Float32", "Float64", "Int16"])
def test_the_advice_on_a_negative_friction_works(kind):
    line = f"{FRICTION} {ACROSS} {tiff(walled(-np.pi * 9) - 8.1 * (COLUMNS == 6), kind=kind)}"
    assert ask(f"{line} {option_in(refused(*line.split()))}")["status"] == "no_path"


def test_a_pngs_points_stay_pixels():
    translate(tiff(FLAT + 1, kind="Byte"), "map.png", "-of PNG -co WORLDFILE=YES")
    assert ask(f"{FRICTION} -r 0,0:9,0 map.png")["cost"] == 9
    assert ask(f"{FRICTION} -D world.file=map.wld {ACROSS} map.png")["cost"] == 90


TYPES = "Byte UInt16 Int16 UInt32 Int32 UInt64 Int64 Float32 Float64".split()


@pytest.mark.parametrize("how", ["tag", "mask", "alpha"])
@pytest.mark.parametrize("kind", TYPES + ["Byte -co NBITS=4", "UInt16 -co NBITS=12"])
def test_no_data_is_gdals_mask_band(kind, how):
    rng = np.random.default_rng(len(kind))
    marks = [7] + [0.1, -9999.99, 1e-30, -3.40282346639e38] * kind.startswith("Float")
    for mark in marks:
        numbers = rng.integers(0, 16, (19, 23)).astype(float)
        ulps = rng.choice([0, 1, -1, 2, -2, 40], numbers.shape) * (mark != 7) * (abs(mark) < 1e38)
        numbers = np.where(numbers == 7, np.float32(mark) * (1 + ulps * 2.0**-23), numbers)
        name = tiff(numbers, kind=kind.split()[0], no_data=mark)
        raster = gdal.Open(name)
        shown = raster.GetRasterBand(1).GetMaskBand().ReadAsArray() > 0
        assert 0 < shown.mean() < 1
        options = {"tag": "", "mask": "-mask mask", "alpha": "-b 1 -b mask -co ALPHA=YES"}[how]
        options += " -a_nodata none" * (how != "tag") + f" -ot {kind}"
        stored = raster.GetRasterBand(1).ReadAsArray()
        ours = numbers_in(translate(name, "as.tif", options))
        np.testing.assert_array_equal(ours, np.where(shown, stored, np.nan))


def test_a_palette_with_alpha_keeps_its_indexes():
    file = gdal.Open(tiff(walled(0, 3), kind="Byte", no_data=0), gdal.GA_Update)
    colors = gdal.ColorTable()
    colors.SetColorEntry(3, (9, 99, 9))
    file.GetRasterBand(1).SetRasterColorTable(colors)
    gdal.Warp("clipped.tif", file, options="-dstalpha -dstnodata None")
    line = """-D 'layers=[{"value": 3}]' -D blur_radius=0 clipped.tif """
    assert ask(line + "-r 500005,5000025:500045,5000025")["cost"] == 40
    assert ask(line + ACROSS)["status"] == "no_path"


# ---- Samples


def test_white_is_zero_in_16_bits():
    tiff(walled(65535, 0), kind="UInt16", options=["PHOTOMETRIC=MINISWHITE"])
    assert ask(f"{ACROSS} map.tif")["status"] == "no_path"
    assert ask(f'{ACROSS} -D \'layers=[{{"value":0}},{{"value":65535}}]\' map.tif')["cost"] == 90


def strips_tiff(width, height, rows, strips, compression):
    tags = {256: width, 257: height, 258: 8, 259: compression, 262: 1, 277: 1, 278: rows}
    lists = 8 + 2 + 12 * (len(tags) + 2) + 4
    sizes = [len(strip) for strip in strips]
    starts = lists + 8 * len(strips) + np.cumsum([0] + sizes[:-1])
    entries = [(tag, 4, 1, value) for tag, value in tags.items()]
    entries += [(273, 4, len(strips), lists), (279, 4, len(strips), lists + 4 * len(strips))]
    head = np.array(sorted(entries), "<u2,<u2,<u4,<u4").tobytes()
    places = np.array([*starts, *sizes], "<u4").tobytes()
    return write("map.tif", b"II*\0\10\0\0\0\11\0" + head + bytes(4) + places + b"".join(strips))


def test_a_strip_that_is_too_long_gives_one_result():
    """GDAL lets such damage pass, and leaves some of the strip's pixels unset."""
    numbers = np.random.default_rng(1).integers(0, 256, (4, 500, 1000), np.uint8)
    name = strips_tiff(1000, 4 * 490, 490, [zlib.compress(part.tobytes()) for part in numbers], 8)
    runs = [run(f"-j{count}", "-i", name, code=None).err for count in (1, 2, 1, 2)]
    assert len(set(runs)) == 1


@pytest.mark.parametrize("progressive", [False, True])
def test_padded_and_progressive_jpeg_strips(progressive):
    Image.new("L", (16, 16), 255).save("strip.jpg", progressive=progressive)
    name = strips_tiff(16, 20, 16, [Path("strip.jpg").read_bytes()] * 2, 7)
    assert read_back(name) == [["#ffffff"] * 16] * 20


def test_floats_are_written_for_any_reader():
    run(*FRICTION.split(), "-o", "cost.tif", tiff(FLAT + 1), stdin='{"kind":"field","start":[0,0]}')
    assert gdal.Open("cost.tif").GetMetadataItem("PREDICTOR", "IMAGE_STRUCTURE") in ("3", None)


@pytest.mark.parametrize("end, warns", [("12", "cut short"), ("12\n", ""), ("12.5", "")])
def test_a_grid_that_is_cut_in_its_last_number(end, warns):
    write("map.asc", f"ncols 2\nnrows 1\nxllcorner 0\nyllcorner 0\ncellsize 1\n12.5 {end}")
    ask(f"{FRICTION} -r 0.5,0.5:1.5,0.5 map.asc", warns)


# ---- Masks and robots


def masked(name, goal, more=""):
    ros("floor", FLAT + 254)
    edit = f'[{{"layer": "occupied", "mask": "{name}"{more}}}]'
    return f"-D blur_radius=0 -D 'edits={edit}' -r 0.5,2.5:{goal},2.5 floor.yaml"


def test_a_mask_lies_by_its_own_position():
    ros("shifted", walled(0, 254), origin=(2, 0))
    assert ask(masked("shifted.yaml", 6.5))["cost"] == 60
    assert ask(masked("shifted.yaml", 7.5))["status"] == "goal_blocked"
    assert ask(masked(ros("coarse", [[0]] * 3, (6, 0), 2), 9.5))["status"] == "no_path"
    assert ask(masked(ros("away", walled(0, 254), (100, 0)), 9.5), warns="nothing")["cost"] == 90
    in_pixels = masked("shifted.yaml", 5.5) + " -D world=pixels"
    assert ask(in_pixels)["status"] == "goal_blocked"


@pytest.mark.parametrize("seed", range(6))
def test_a_pixel_goes_by_the_mask_under_its_middle(seed):
    rng = np.random.default_rng(seed)
    side, down = rng.uniform(3, 30), rng.choice([-1, 1])
    place = 500000 + rng.uniform(-30, 30), side, 0, 5000026 - down * 4 * side, 0, down * side
    values = rng.integers(1, 4, (9, 7))
    tiff(values, place, kind="Byte", name="mask.tif")
    edits = '-Dedits=[{"add": 7, "mask": "mask.tif", "value": [2, 3]}]'
    run(edits, "-P", "own.png", tiff(FLAT + 255, kind="Byte"))
    for (y, x), own in np.ndenumerate(numbers_in("own.png")):
        middle = gdal.ApplyGeoTransform(UTM, x + 0.5, y + 0.5)
        column, row = gdal.ApplyGeoTransform(gdal.InvGeoTransform(place), *middle)
        under = 0 <= column < 7 and 0 <= row < 9 and values[int(row), int(column)]
        assert (own == 7) == (under >= 2)


def test_a_mask_in_another_crs():
    tiff(walled(0, 255), kind="Byte", name="own.tif")
    gdal.Warp("mask.tif", "own.tif", dstSRS="EPSG:32634", width=100, height=60, dstNodata=255)
    edits = '-Dedits=[{"add": 7, "mask": "mask.tif", "value": 0}]'
    run("-W", edits, "-P", "own.png", tiff(FLAT + 255, kind="Byte"))
    np.testing.assert_array_equal(numbers_in("own.png") == 7, FLAT + COLUMNS == 5)


def test_a_ros_mask_of_another_size_on_a_picture():
    edits = f'-Dedits=[{{"layer": "black", "mask": "{ros("half", [[254, 0]])}"}}]'
    follow(refused(edits, "-P", "own.png", save(FLAT + 255)))
    write("half.yaml", Path("half.yaml").read_text().replace("half.png", "OUT.tif"))
    run("-W", edits, "-P", "own.png", "map.png")
    np.testing.assert_array_equal(numbers_in("own.png") == 65535, FLAT + COLUMNS >= 5)


def test_masks_by_value():
    save(walled(1, 0), "ones.png")
    assert '"value": 1' in refused(*shlex.split(masked("ones.png", 9.5)))
    assert ask(masked("ones.png", 9.5, ', "value": 1'))["status"] == "no_path"
    ros("speed", walled(128, 254), more="free_thresh: 0.1\nmode: scale")
    assert "speed mask" in refused(*shlex.split(masked("speed.yaml", 9.5)))
    assert ask(masked("speed.yaml", 9.5, ', "value": [1, 99]'))["status"] == "no_path"


def test_raw_mode_ignores_alpha():
    ros("raw", [[[0, 0, 0, 0], [0, 0, 0, 200]]], more="free_thresh: 0.1\nmode: raw")
    assert ask("-r 0.5,0.5:1.5,0.5 raw.yaml")["status"] == "ok"


@pytest.mark.parametrize("pose", [[1, 1, 1.57], {"x": 1, "y": 1, "yaw": 0}, {"theta": 1}])
def test_a_pose_is_called_one(pose):
    said = run(ros("floor", FLAT), stdin=json.dumps({"start": pose, "goal": [1, 1]}), code=1).err
    assert "pose" in said and "axes" not in said


# ---- -i


def starts(*arguments):
    """The starter, which must run without a warning; and so must each of its other readings."""
    done = run("-Wi", *arguments)
    run("-W", arguments[-1], stdin=done.out)
    for other in re.findall(r'// ("\w+": .*),', done.out):
        changed = (
            starter_of(done.out)
            | dict.fromkeys(["layers", "values", "elevation"])
            | json.loads(f"{{{other}}}")
        )
        run(arguments[-1], stdin=json.dumps(changed))
    return starter_of(done.out), done


def test_the_starter_hides_voids_and_guesses_no_meaning():
    hill = 87 + 81 * np.exp(-np.sum((np.mgrid[:40, :40] - 20) ** 2, 0) / 200)
    hill[0, 0] = -9999
    translate(tiff(hill.round(), crs="EPSG:2263"), "map.asc", "-of AAIGrid")
    done = run("-i", "map.asc")
    settings = starter_of(done.out)
    assert settings.pop("jobs") and "EPSG:2263, in units of 0.3048" in done.err
    assert settings == {"no_data": [None, -9999]}
    assert '// "values": "friction",' in done.out and '// "values": "elevation",' in done.out


def test_resistances_are_no_classes():
    rng = np.random.default_rng(1)
    done = run("-i", tiff(rng.choice([1, 2, 5, 10, 20, 25, 50, 100], (30, 30))))
    assert list(starter_of(done.out)) == ["jobs"] and '// "layers": [{"name":"class1"' in done.out
    assert len(starts(tiff(rng.choice([1, 2, 3, 4], (30, 30))))[0]["layers"]) == 4

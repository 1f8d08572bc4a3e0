"""Ordinary files that are easy to misread get the right answer, or a warning whose advice works."""
import json
import re
import shlex
import subprocess
import zlib
from pathlib import Path

import numpy as np
import pytest
from PIL import Image

from support import numbers_in, read_back, refused, run, save, starter_of, write

pytestmark = pytest.mark.outside
UTM, ACROSS = (500000, 10, 0, 5000050, 0, -10), "-r 500005,5000025:500095,5000025"
HIKE, FRICTION, METRES = "-D values=elevation", "-D values=friction", "-D units=metres"
FLAT, COLUMNS = np.zeros((5, 10)), np.arange(10)


@pytest.fixture(autouse=True)
def import_gdal():
    global gdal, osr
    from osgeo import gdal, osr

    gdal.UseExceptions()
    gdal.SetConfigOption("GDAL_TIFF_INTERNAL_MASK", "YES")


def tiff(values, place=UTM, crs="EPSG:32633", kind="Float32", name="map.tif", **more):
    file = gdal.GetDriverByName("GTiff").Create(
        name, *values.shape[::-1], 1, gdal.GetDataTypeByName(kind), more.get("options", [])
    )
    file.SetGeoTransform(place)
    file.SetProjection(osr.GetUserInputAsWKT(crs))
    band = file.GetRasterBand(1)
    band.WriteArray(values)
    band.SetUnitType(more.get("unit", ""))
    if "no_data" in more:
        band.SetNoDataValue(more["no_data"])
    return name


def translate(source, name, options):
    gdal.Translate(name, source, options=options)
    return name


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


# ---- Units


@pytest.mark.parametrize("options", ["", "GEOTIFF_VERSION=1.1", "GEOTIFF_KEYS_FLAVOR=ESRI_PE"])
def test_feet(options):
    line = f"{HIKE} {ACROSS} {tiff(FLAT + COLUMNS, crs='EPSG:2263', options=options.split())}"
    as_it_is = ask(line, warns="units")
    assert as_it_is["length"] == 90 == ask(f"{line} -D units=map")["length"]
    line += " " + option_in(as_it_is["said"])
    converted = ask(line, warns="scale")
    assert converted["cost"] == near(27.432 * 0.6 * np.exp(3.5 * 0.15))
    assert ask(f"{line} {option_in(converted['said'])}")["cost"] == converted["cost"]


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
    ask(line, warns="units")
    for mended in METRES, "-D elevation.scale=0.3048":
        assert ask(f"{line} {mended}")["cost"] == near(90 * 0.6 * np.exp(3.5 * 0.15))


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
    ask(line, warns="units")
    result = ask(f"{line} {METRES} -D elevation.scale=1")
    assert result["length"] == pytest.approx(558, rel=0.006)
    assert result["cost"] == near(result["length"] * 0.6 * np.exp(3.5 * 0.05))


def test_degrees_on_mars():
    line = f"{HIKE} -r 0.5,0:9.5,0 {tiff(FLAT, (0, 1, 0, 2.5, 0, -1), 'ESRI:104971')}"
    ask(line, warns="another body")
    assert ask(f"{line} {METRES}")["length"] == near(np.radians(9) * 3396190)


def transformation(*names):
    systems = [osr.SpatialReference(osr.GetUserInputAsWKT(name)) for name in names]
    for system in systems:
        system.SetAxisMappingStrategy(osr.OAMS_TRADITIONAL_GIS_ORDER)
    return osr.CoordinateTransformation(*systems)


@pytest.mark.parametrize("seed", range(3))
def test_one_landscape_takes_one_time_in_every_system(seed):
    """A walk due north, so that it is straight on every grid."""
    rng = np.random.default_rng(seed)
    south, waves, times = rng.uniform(40.6, 40.8), rng.uniform(200, 500, 2), []
    for crs, side in ("32618", 10), ("4326", 1e-4), ("3857", 13), ("2261", 33):
        ends = transformation("EPSG:4326", f"EPSG:{crs}").TransformPoints(
            [(-75, south), (-75, south + 0.04)]
        )
        (x, bottom, _), top = ends[0], ends[1][1]
        rows = round((top - bottom) / side) + 1
        middles = [(x, bottom + side * row) for row in range(rows)][::-1]
        north = np.array(transformation(f"EPSG:{crs}", "EPSG:4326").TransformPoints(middles))[
            :, 1:2
        ]
        heights = 30 * np.sin(north * waves[0]) + 20 * np.cos(north * waves[1])
        place = x - side / 2, side, 0, middles[0][1] + side / 2, 0, -side
        for unit, metres in ("m", 1), ("ft", 0.3048):
            tiff(heights / metres, place, f"EPSG:{crs}", unit=unit)
            times.append(ask(f"{HIKE} {METRES} -r {x},{bottom}:{x},{top} map.tif")["cost"])
    assert max(times) < 1.01 * min(times) and min(times) > 4440 * 0.6


def test_degrees_however_they_are_named():
    tiff(FLAT + COLUMNS, (15, 0.001, 0, 0.0025, 0, -0.001), "EPSG:4326")
    east = f"{HIKE} -r 15.0005,0:15.0095,0"
    esri = translate("map.tif", "esri.tif", "-co GEOTIFF_KEYS_FLAVOR=ESRI_PE")
    assert ask(f"{east} {esri}")["length"] == near(1000.756)
    east += " " + translate("map.tif", "map.asc", "-of AAIGrid")
    advice = option_in(ask(east, warns="world.crs")["said"])
    names = "EPSG:4979 EPSG:9707 OGC:CRS83 ESRI:104199 IGNF:RGF93G EPSG:4326+5773".split()
    names += ["urn:ogc:def:crs:OGC:1.3:CRS84", "urn:ogc:def:crs,crs:EPSG::4269,crs:EPSG::5703"]
    for option in [advice] + [f"-D world.crs={name}" for name in names]:
        assert ask(f"{east} {option}")["length"] == near(1000.756)


def test_a_prj_in_feet_is_named():
    translate(tiff(FLAT, crs="EPSG:2263"), "map.asc", "-of AAIGrid")
    assert "world.crs=EPSG:2263" in ask(f"{HIKE} {ACROSS} map.asc", warns="map.prj")["said"]
    translate(tiff(FLAT), "map.asc", "-of AAIGrid")
    assert ask(f"{HIKE} {ACROSS} map.asc")["length"] == 90


def test_points_may_be_in_a_compound_form_of_the_crs():
    point = {"type": "Point", "coordinates": [500005, 5000025]}
    for code, exit_code in (5973, 0), (5972, 2):
        write("at.json", point | {"crs": {"properties": {"name": f"urn:ogc:def:crs:EPSG::{code}"}}})
        line = f"{HIKE} -D places.at=at.json -r at:at {tiff(FLAT, crs='EPSG:25833')}"
        run(*line.split(), code=exit_code)


def test_another_unit_makes_another_crs():
    content = Path(tiff(FLAT)).read_bytes()
    metres, feet = (np.array([3076, 0, 1, unit], "<u2").tobytes() for unit in (9001, 9002))
    write("map.tif", content.replace(metres, feet))
    done = run(*f"{HIKE} {METRES} -D elevation.scale=1 {ACROSS} -f geojson map.tif".split())
    assert "32633" not in done.out and '"length":27.432' in done.out


def test_the_whole_earth_gets_a_warning():
    ask(f"{HIKE} -r 0,0:40,0 {tiff(FLAT, (-180, 36, 0, 90, 0, -36), 'EPSG:4326')}", warns="360")


def test_frictions_under_tobler():
    line = f"{FRICTION} -D elevation={tiff(FLAT, name='dem.tif')} {ACROSS} {tiff(FLAT + 1)}"
    warned = ask(line, warns="slope")
    assert ask(f"{line} {option_in(warned['said'])}")["cost"] == warned["cost"] == near(64.33)


def test_heights_of_other_ground():
    tiff(FLAT, (500010, 10, 0, 5000050, 0, -10), name="far.tif")
    line = f"{FRICTION} -D slope=tobler {ACROSS} {tiff(FLAT + 1)} -D elevation="
    message = refused(*(line + translate("far.tif", "far.asc", "-of AAIGrid")).split())
    assert "far.asc: covers other ground" in message
    assert ask(line + follow(message, "far.asc", 1))["status"] == "ok"


# ---- No-data


@pytest.mark.parametrize("void", [-32767, -9999, 32767, np.finfo("f4").min])
def test_undeclared_voids(void):
    own = f"{HIKE} {ACROSS} {tiff(walled(void))}"
    apart = (
        f"{FRICTION} -D slope=tobler -D elevation=map.tif {ACROSS} {tiff(FLAT + 1, name='f.tif')}"
    )
    for line in own, apart:
        advice = option_in(ask(line, warns="no_data")["said"])
        assert ask(f"{line} {advice} -r 500055,5000025:500055,5000025 -S2/2")["status"] == (
            "start_blocked"
        )
    ask(f"{own} -D no_data=null")


def test_deep_sea_is_no_void():
    ask(f"{HIKE} {ACROSS} {tiff(FLAT + COLUMNS - 9999)}")


def test_sea_stored_as_zero():
    line = f"{FRICTION} {ACROSS} {tiff(FLAT + (COLUMNS % 5 != 3))}"
    warned = ask(line, warns="no_data")
    assert warned["status"] == "ok"
    assert ask(f"{line} {option_in(warned['said'])}")["status"] == "no_path"


@pytest.mark.parametrize("kind", ["Float32", "Float64", "Int16"])
def test_the_advice_on_a_negative_friction_works(kind):
    line = f"{FRICTION} {ACROSS} {tiff(walled(-np.pi * 9) - 8.1 * (COLUMNS == 6), kind=kind)}"
    assert ask(f"{line} {option_in(refused(*line.split()))}")["status"] == "no_path"


def test_files_beside_the_map():
    tiff(walled(0, 3), kind="Byte", no_data=0)
    gdal.SetConfigOption("GDAL_TIFF_INTERNAL_MASK", "NO")
    line = f"{FRICTION} {ACROSS} "
    said = ask(line + translate("map.tif", "outer.tif", "-mask mask -a_nodata none"), ".msk")[
        "said"
    ]
    assert ask(line + follow(said, "outer.tif"))["status"] == "no_path"
    line += tiff(walled(7), kind="Byte")
    band = '<PAMDataset><PAMRasterBand band="1">{}</PAMRasterBand></PAMDataset>'
    write("map.tif.aux.xml", band.format("<NoDataValue>7</NoDataValue>"))
    assert ask(f"{line} {option_in(ask(line, warns='aux.xml')['said'])}")["status"] == "no_path"
    write("map.tif.aux.xml", band.format("<Metadata/>"))
    ask(line)
    line = f"{FRICTION} -r 0,0:9,0 " + translate("map.tif", "map.png", "-of PNG")
    assert ask(f"{FRICTION} {ACROSS} {follow(ask(line, 'position')['said'], 'map.png')}")["cost"]
    ask(f"{line} -D world=pixels")


def test_replacing_a_raster_forgets_its_statistics():
    stale = Path(write("own.tif.aux.xml", "<PAMDataset/>"))
    run("-P", "own.tif", save([[255]]))
    assert not stale.exists()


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


def test_an_orientation_tag_is_told_of():
    Image.new("L", (3, 3), 255).save("map.tif", tiffinfo={274: 4})
    ask("-r 0,0:1,1 map.tif", warns="orientation")
    ask("-r 0,0:1,1 -D world=pixels map.tif")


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


def test_a_padded_last_strip():
    numbers = np.random.default_rng(1).integers(0, 256, (16, 30), np.uint8)
    strips = [zlib.compress(part.tobytes()) for part in np.split(numbers, 2)]
    np.testing.assert_array_equal(numbers_in(strips_tiff(30, 11, 8, strips, 8)), numbers[:11])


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
    edits = '-Dedits=[{"layer": "black", "mask": "mask.tif", "value": [2, 3]}]'
    run(edits, "-P", "own.png", tiff(FLAT + 255, kind="Byte"))
    for (y, x), own in np.ndenumerate(numbers_in("own.png")):
        middle = gdal.ApplyGeoTransform(UTM, x + 0.5, y + 0.5)
        column, row = gdal.ApplyGeoTransform(gdal.InvGeoTransform(place), *middle)
        under = 0 <= column < 7 and 0 <= row < 9 and values[int(row), int(column)]
        assert (own == 65535) == (under >= 2)


def test_a_mask_in_another_crs_is_refused_with_its_cure():
    tiff(walled(0, 255), kind="Byte", name="own.tif")
    gdal.Warp("mask.tif", "own.tif", dstSRS="EPSG:32634", dstNodata=255)
    line = f"""{ACROSS} {tiff(FLAT + 255, kind='Byte')} -D 'edits=[{{"layer": "black", "mask": """
    message = refused(*shlex.split(line + '"mask.tif"}]\''))
    assert "another CRS" in message
    ask(f'{line}"{follow(message, "mask.tif")}"}}]\'')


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


def test_the_starter_makes_a_map_right():
    hill = 87 + 81 * np.exp(-np.sum((np.mgrid[:40, :40] - 20) ** 2, 0) / 200)
    hill[0, 0] = -9999
    translate(tiff(hill.round(), crs="EPSG:2263"), "map.asc", "-of AAIGrid")
    settings, done = starts("map.asc")
    assert settings.pop("jobs") and "EPSG:2263, in feet" in done.err
    assert settings == {
        "no_data": -9999,
        "values": "elevation",
        "directions": 16,
        "world": {"crs": "EPSG:2263"},
        "units": "metres",
        "elevation": {"scale": pytest.approx(1200 / 3937)},
    }
    assert '// "values": "friction",' in done.out


def test_resistances_are_no_classes():
    rng = np.random.default_rng(1)
    settings, done = starts(tiff(rng.choice([1, 2, 5, 10, 20, 25, 50, 100], (30, 30))))
    assert settings["values"] == "friction" and '// "layers": [{"name":"class1"' in done.out
    assert len(starts(tiff(rng.choice([11, 21, 41, 42], (30, 30))))[0]["layers"]) == 4

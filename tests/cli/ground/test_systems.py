"""What must hold with every GDAL: finding it, its kinds of file, PROJ's database and side files."""
import os
import re
import shutil
import subprocess
from pathlib import Path

import numpy as np
import pytest
from PIL import Image

from gis_files import ACROSS, gdal, osr, tiff, translate
from small_inputs import FLAT, FRICTION, check_case, points, walled
from support import PROGRAM, answers, draw, numbers_in, read_back, refused, run, save
from support import wait_for_first_result, write

pytestmark = [pytest.mark.outside, pytest.mark.gdal]
FIELD = {"kind": "field", "start": [500005, 5000025]}
AS_FRICTION = FRICTION.split()


def everything_here():
    return {path.name: path.is_file() and path.read_bytes() for path in Path().iterdir()}


# ---- Finding GDAL


def gdal_in_use(**env):
    found = re.search(r"^uses GDAL (3\.\d+\.\d+), from (.*)", run("-vV", env=env).out, re.M)
    return found and found[2]


def test_the_version_names_the_library():
    library = gdal_in_use()
    assert Path(library).is_file() and library.startswith(os.environ.get("CONDA_PREFIX", "/"))


def test_a_stated_gdal_is_the_only_one_tried():
    library = gdal_in_use()
    for stated in library, os.path.dirname(library):
        assert gdal_in_use(BLURPATH_GDAL=stated, CONDA_PREFIX="/nowhere") == library
    assert "/nowhere/libgdal.so" in refused(
        "-i", tiff(FLAT), env={"BLURPATH_GDAL": "/nowhere/libgdal.so"}
    )


def test_a_gdal_finds_its_own_database(monkeypatch):
    tiff(FLAT + 1)
    monkeypatch.delenv("PROJ_DATA", raising=False)
    check_case(f"{FRICTION} {ACROSS} map.tif", {"cost": 90})


def test_gdal_is_never_taken_from_the_current_folder():
    os.mkdir("lib")
    subprocess.run("cc -shared -x c /dev/null -o libgdal.so.50".split(), check=True)
    shutil.copy("libgdal.so.50", "lib")
    assert gdal_in_use() and gdal_in_use(CONDA_PREFIX=".")
    assert "full path" in refused("-i", tiff(FLAT), env={"BLURPATH_GDAL": "libgdal.so.50"})
    assert "lib/libgdal.so.50" in refused("-i", "map.tif", env={"CONDA_PREFIX": os.getcwd()})


# ---- Kinds of raster


@pytest.mark.parametrize(
    "start",
    [
        b"\x22\x01",
        b"#\x01",
        b"<\x01",
        b"[\x01",
        b'{"a":1',
        b"\xfe\xff",
        b"\x1f\x8b",
        b"P5 9 ",
        b"CDF",
    ],
)
def test_a_raster_with_no_header_may_start_like_anything(start):
    numbers = np.frombuffer(start.ljust(50, b"\7"), np.uint8).reshape(5, 10)
    translate(tiff(numbers, kind="Byte"), "map.bil", "-of EHdr")
    run(
        "-W",
        '-Dlayers=[{"value": [0, 255], "penalty": [0, 255]}]',
        "-Pown.png",
        "map.bil",
        "-Dblur_radius=0",
    )
    np.testing.assert_array_equal(numbers_in("own.png"), numbers)


@pytest.mark.parametrize(
    "name, driver",
    [("r.grd", "RRASTER"), ("s.grd", "GSAG"), ("s.txt", "GSAG"), ("map.jp2", "JP2OpenJPEG")],
)
def test_other_grids(name, driver):
    if driver not in subprocess.getoutput("gdalinfo --formats"):
        pytest.skip(f"this GDAL lacks the plugin {driver}")
    lossless = " -co REVERSIBLE=YES -co QUALITY=100" * (driver == "JP2OpenJPEG")
    translate(tiff(walled(4, 2), kind="Byte"), name, f"-of {driver}{lossless}")
    check_case(f"{FRICTION} -Ddirections=8 {ACROSS} {name}", {"cost": 200})


@pytest.mark.parametrize("scale, wanted", [(257, "#466b9f"), (256, "#456a9e"), (1, "#466b9f")])
def test_a_palette_has_the_same_colours_in_every_version(scale, wanted):
    picture = Image.new("P", (2, 1))
    picture.putpalette([0x46, 0x6B, 0x9F])
    picture.save("map.tif")
    content = Path("map.tif").read_bytes()
    for channel in 0x46, 0x6B, 0x9F:
        stored = [np.uint16(channel * by).tobytes() + bytes(510) for by in (256, scale)]
        assert stored[0] in content
        content = content.replace(*stored)
    assert read_back(write("map.tif", content)) == [[wanted] * 2]


@pytest.mark.parametrize(
    "options", ["JPEG", "JPEG -b 1 -b 1 -b 1 -colorinterp red,green,blue", "PACKBITS", "LZW"]
)
def test_a_decoder_may_not_make_up_pixels(options):
    numbers = np.random.default_rng(1).integers(0, 256, (64, 64))
    translate(tiff(numbers, kind="Byte"), "cut.tif", f"-co BLOCKYSIZE=32 -co COMPRESS={options}")
    run("-i", "cut.tif")
    raster = gdal.Open("cut.tif")
    at = int(raster.GetRasterBand(1).GetMetadataItem("BLOCK_OFFSET_0_0", "TIFF"))
    with open("cut.tif", "r+b") as file:
        file.seek(at + 200)
        file.write(b"\x81\xff\xd9\x81" * 40)
    assert "damaged" in refused("-i", "cut.tif")


# ---- PROJ's database


@pytest.mark.parametrize("database", [None, b""])
def test_a_run_that_needs_projs_database_is_refused_without_it(database):
    tiff(FLAT + 1, (1000000, 10, 0, 200050, 0, -10), "EPSG:2263")
    if database is not None:
        write("proj.db", database)
    env = {"PROJ_DATA": os.getcwd(), "PROJ_LIB": os.getcwd()}
    in_feet = *AS_FRICTION, "-r1000005,200025:1000095,200025", "map.tif"
    stated = '-Dworld={"resolution": 1, "crs": "EPSG:2263"}', "-r0,0:1,0", draw()
    assert answers(*in_feet)[0]["cost"] == pytest.approx(90 * 0.3048, 1e-3)
    for arguments in in_feet, stated:
        assert re.search("PROJ's database.*PROJ: ", refused(*arguments, env=env))
    assert answers(*AS_FRICTION, "-Dworld=pixels", "-r0,0:9,0", "map.tif", env=env)[0]["cost"] == 9


# ---- Files of places


def shapefile():
    points("site.geojson", [([15.0005, 45.1537], {"properties": {"name": "a"}})])
    gdal.VectorTranslate("site.shp", "site.geojson", options="-t_srs EPSG:3857")
    return f"{FRICTION} -D places.p=site.shp -r 500005,5000025:p {tiff(FLAT + 1)}"


@pytest.mark.parametrize("part, length", [("prj", 200), ("prj", 5), ("dbf", 20), ("dbf", 40)])
def test_a_shapefile_with_a_damaged_part(part, length):
    arguments = shapefile()
    check_case(arguments, {"cost": 30})
    write(f"site.{part}", Path(f"site.{part}").read_bytes()[:length])
    assert re.search("site.shp: .*damaged", refused(*arguments.split()))


def test_spatialite_is_not_called_damaged():
    shapefile()
    gdal.VectorTranslate("site.sqlite", "site.shp", options="-f SQLite")
    message = refused(*AS_FRICTION, "-Dplaces.p=site.sqlite", "-i", "map.tif")
    assert "ogr2ogr" in message and "damaged" not in message


def test_kml_keeps_its_attributes_and_follows_no_link():
    os.mkfifo("other.kml")  # Opening it would wait for ever.
    write(
        "sites.kml",
        """<kml xmlns="http://www.opengis.net/kml/2.2"><Document>
        <NetworkLink><Link><href>other.kml</href></Link></NetworkLink>
        <Placemark id="x.1"><name>mill</name><styleUrl>other.kml#s</styleUrl>
        <ExtendedData><Data name="people"><value>120</value></Data></ExtendedData>
        <Point><coordinates>15.0005,45.1537</coordinates></Point></Placemark>
        <Placemark><ExtendedData><SchemaData schemaUrl="other.kml#t"/></ExtendedData>
        <Point><coordinates>15.0005,45.1537</coordinates></Point></Placemark></Document></kml>""",
    )
    arguments = *AS_FRICTION, "-Dgoal=[500005,5000025]", tiff(FLAT + 1), "sites.kml"
    route, _ = answers(*arguments, env={"LIBKML_EXTERNAL_STYLE": "YES"}, timeout=60)
    assert (route["id"], route["cost"], route["meta"]["people"]) == ("mill", 30, "120")
    assert set(route["meta"]) <= {"people", "Description"}


# ---- Side files


@pytest.mark.parametrize("name, option", [("own.tif", "-co TFW=YES"), ("own.asc", "-of AAIGrid")])
def test_replacing_a_raster_removes_only_what_bears_its_whole_name(name, option):
    gdal.SetConfigOption("GDAL_TIFF_INTERNAL_MASK", "NO")
    old = gdal.Open(translate(tiff(walled(0), no_data=0), name, f"{option} -mask mask"))
    old.BuildOverviews("NEAREST", [2])
    old.GetRasterBand(1).ComputeStatistics(False)
    del old
    assert len(list(Path().glob(f"{name}.*"))) >= 3
    run(*AS_FRICTION, "-P", name, "map.tif")
    shared = "own.tfw" if name == "own.tif" else "own.prj"
    assert {path.name for path in Path().glob("own*")} == {name, shared}


def test_an_input_keeps_its_world_file():
    translate(tiff(FLAT + 1), "land.tiff", "-co PROFILE=BASELINE -co TFW=YES")
    os.remove("land.tiff.aux.xml")
    for _ in range(2):
        run(*AS_FRICTION, "-W", "-o", "land.tif", "land.tiff", write("field.json", FIELD))
    assert Path("land.tfw").exists()


def test_an_input_is_never_removed_as_a_side_file():
    shutil.copy(tiff(FLAT + 1, name="own.tif"), "own.tif.ovr")
    assert "is an input" in refused(*AS_FRICTION, "-P", "own.tif", "own.tif.ovr")


@pytest.mark.parametrize("code", [32633, 4326, 3035, 2263, 8857, 31467])
def test_an_ascii_grid_has_its_crs(code):
    tiff(FLAT + 1, (10, 0.001, 0, 50, 0, -0.001), f"EPSG:{code}")
    for _ in range(2):
        run(*AS_FRICTION, "-Dunits=map" if code != 4326 else "-q", "-P", "own.asc", "map.tif")
    grids = [gdal.Open(name) for name in ("own.asc", "map.tif")]
    ours, wanted = (grid.GetSpatialRef().ExportToWkt(["FORMAT=WKT1_ESRI"]) for grid in grids)
    assert osr.SpatialReference(ours).IsSame(osr.SpatialReference(wanted))


@pytest.mark.parametrize("ground", ["map.tif", "map.png"])
def test_an_ascii_grid_spares_the_prj_of_another_file(ground):
    shapefile(), save(FLAT + 1), write("site.asc", "old"), write("field.json", FIELD)
    before = everything_here()
    assert "site.prj" in refused(*AS_FRICTION, "-o", "site.asc", ground, "field.json")
    assert everything_here() == before


@pytest.mark.parametrize("name, side", [("own.tif", "own.tif.aux.xml"), ("own.asc", "own.prj")])
def test_a_fault_in_a_side_file_leaves_every_old_output(name, side):
    tiff(FLAT + 1, (0, 10, 0, 50, 0, -10), "+proj=healpix +ellps=WGS84")
    for old in name, f"{name}.ovr", "out.json", "heat.png":
        write(old, "old")
    os.symlink("nowhere/side", side)
    before = everything_here()
    outputs = "-o", "out.json", "-H", "heat.png", "-P", name
    assert side in refused(*AS_FRICTION, "-Dunits=map", "-r5,5:95,5", *outputs, "map.tif")
    assert everything_here() == before


def test_a_fault_while_renaming_puts_the_side_files_back():
    write("own.png", "old"), write("own.png.aux.xml", "statistics")
    command = [*PROGRAM, "-fjsonl", "-Pown.png", "-o", "out.json", "-Tlate.png", draw(), "-"]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stderr=subprocess.PIPE) as process:
        process.stdin.write(b'{"start": [0, 0], "goal": [2, 0]}\n' * 2)
        process.stdin.flush()
        wait_for_first_result()
        os.mkdir("late.png")
        assert b"late.png: cannot replace" in process.communicate()[1]
    left = everything_here()
    assert (left.pop("own.png"), left.pop("own.png.aux.xml")) == (b"old", b"statistics")
    assert set(left) == {"map.png", "late.png"}

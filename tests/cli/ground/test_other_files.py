"""Places in GDAL's formats and in other systems, and the limits on what GDAL may open."""
import json
import socket
import subprocess
from pathlib import Path

import numpy as np
import pytest

from support import BUILD, ROOT, answers, draw, numbers_in, refused, run, write

pytestmark = [pytest.mark.outside, pytest.mark.gdal]
VALLEY = ROOT / "testdata/valley"
COVER = (
    VALLEY / "cover.tif",
    '-Dlayers=[{"name": "any", "value": [0, 99]}, {"name": "shut", "walkable": false}]',
)
UTM = {"type": "name", "properties": {"name": "urn:ogc:def:crs:EPSG::32633"}}
KINDS = ["geojson", "gpkg", "shp", "fgb", "kml"]


def square(x, y, side):
    return [[x, y], [x + side, y], [x + side, y + side], [x, y + side], [x, y]]


def features(name, *pairs):
    listed = [{"type": "Feature", "geometry": shape, "properties": more} for shape, more in pairs]
    return write(name, {"type": "FeatureCollection", "crs": UTM, "features": listed})


def point(x, y):
    return {"type": "Point", "coordinates": [x, y]}


def convert(source, name, *options):
    subprocess.run(["ogr2ogr", *options, name, source], check=True)
    return name


@pytest.mark.parametrize("crs", ["EPSG:32633", "EPSG:4326", "EPSG:3857"])
@pytest.mark.parametrize("kind", KINDS)
def test_shapes_paint_the_same_from_any_file(kind, crs):
    rings = [square(501015, 5201015, 900), square(501315, 5201315, 300)]
    parts = {"type": "MultiPolygon", "coordinates": [rings, [square(504015, 5203015, 90)]]}
    other = {"type": "MultiPolygon", "coordinates": [[square(502515, 5202015, 60)]]}
    features("own.geojson", (parts, {"name": "lake"}), (other, {"name": "field"}))
    edits = '-Dedits=[{"layer": "shut", "place": "all", "where": {"name": "lake"}}]'
    painted = []
    for name in "own.geojson", convert("own.geojson", f"other.{kind}", "-t_srs", crs):
        run("-W", *COVER, edits, f"-Dplaces.all={name}", "-P", "own.png")
        painted.append(numbers_in("own.png"))
    np.testing.assert_array_equal(*painted)
    assert (painted[0] == 65535).sum() >= 31 * 31 - 9 * 9 + 4 * 4


@pytest.mark.parametrize("kind", ["gpkg", "shp"])
def test_a_file_of_places_as_jobs(kind):
    people = {"name": "Göß", "people": 120, "share": 0.25, "note": None}
    features("own.geojson", (point(501015, 5204015), people))
    name = convert("own.geojson", f"villages.{kind}", "-t_srs", "EPSG:4326")
    (result,) = answers("-W", *COVER, name, "-Dgoal=[501315,5204015]", "-Dblur_radius=0")
    assert (result["id"], result["cost"]) == (people.pop("name"), 100) and result["meta"] == people
    assert result["path"][0] == pytest.approx([501015, 5204015], abs=0.01)


def test_a_layer_must_be_chosen_among_several():
    for layer, x in ("wells", 501015), ("farms", 501315):
        convert(
            features("own.geojson", (point(x, 5204015), {})), "all.gpkg", "-append", "-nln", layer
        )
    arguments = *COVER, "-r501015,5204015:p", "-Dblur_radius=0"
    assert '"wells", "farms"' in refused(*arguments, "-Dplaces.p=all.gpkg")
    assert "no layer" in refused(*arguments, '-Dplaces.p={"file": "all.gpkg", "layer": "farm"}')
    assert (
        answers(*arguments, '-Dplaces.p={"file": "all.gpkg", "layer": "farms"}')[0]["cost"] == 100
    )


def test_a_shapefile_that_is_cut_short():
    features("own.geojson", *[(point(501015 + i, 5204015), {}) for i in range(9)])
    write("p.shp", Path(convert("own.geojson", "p.shp")).read_bytes()[:-20])
    assert "damaged" in refused(*COVER, "-Dplaces.p=p.shp", "-rp:p")


def test_geojson_with_no_crs_may_hold_the_maps_own_small_numbers():
    write("p.geojson", point(2.5, 0.5))
    world = '-Dworld={"resolution": 1, "crs": "EPSG:3857"}'
    assert answers("-W", world, "-Dplaces.p=p.geojson", "-r0.5,0.5:p", draw())[0]["cost"] == 20


# ---- Only local files


@pytest.fixture
def address():
    """Of a server on this machine, which fails the test if anything has called it."""
    with socket.create_server(("127.0.0.1", 0)) as server:
        yield f"/vsicurl/http://127.0.0.1:{server.getsockname()[1]}/map.tif"
        server.setblocking(False)
        with pytest.raises(BlockingIOError):
            server.accept()


def virtual_raster(source):
    return (
        '<VRTDataset rasterXSize="240" rasterYSize="160"><Metadata>'
        '<MDI key="INTERNAL_MASK_FLAGS_1">2</MDI></Metadata>'
        '<VRTRasterBand dataType="Byte" band="1">'
        f"<SimpleSource><SourceFilename>{source}</SourceFilename></SimpleSource>"
        "</VRTRasterBand></VRTDataset>"
    )


def test_a_vrt_and_an_address_are_refused_before_gdal_is_loaded(address):
    write("map.tif", virtual_raster(address))
    for name, says in ("map.tif", "virtual raster"), (address, "only local files"):
        for arguments in [name], [draw(), f"-Delevation={name}"]:
            message = refused("-r0,0:1,0", *arguments, timeout=20)
            assert says in message
            assert (
                "libgdal" not in run("-r0,0:1,0", *arguments, code=2, env={"LD_DEBUG": "files"}).err
            )
    assert "only local files" in refused("-r0,0:1,0", draw(), f"-Dplaces.p={address}")


def test_a_file_beside_the_map_cannot_reach_the_network(address):
    write("map.tif", (VALLEY / "cover.tif").read_bytes())
    write("map.tif.msk", virtual_raster(address))
    run("-i", "map.tif", code=None, timeout=20)
    Path("map.tif.msk").unlink()
    for name in address, address.replace("vsicurl", "vsicurl_streaming"):
        overviews = f'<Metadata domain="OVERVIEWS"><MDI key="OVERVIEW_FILE">{name}</MDI></Metadata>'
        write("map.tif.aux.xml", f"<PAMDataset>{overviews}</PAMDataset>")
        run("-i", "map.tif", code=None, timeout=20)


def test_the_main_job_does_not_load_gdal():
    said = run("-r0,0:2,0", "-H", "heat.png", draw(), env={"LD_DEBUG": "files"}).err
    assert "libpng" in said and "libgdal" not in said


def test_gdal_speaks_only_through_our_messages():
    write("\x1b[31m.tif", b"II*\0" + bytes(40))
    message = refused("-i", "\x1b[31m.tif", env={"CPL_DEBUG": "ON"})
    assert message.count("\n") == 1 and "\x1b" not in message


def test_limits_are_checked_from_the_header():
    create = "gdal_create -outsize 70000 70000 -co SPARSE_OK=YES -co TILED=YES map.tif"
    subprocess.run(create.split(), check=True)
    assert "past the limit" in refused("-i", "map.tif")


def test_without_gdal_a_crs_is_only_carried():
    def minimal(*options):
        world = json.dumps({"resolution": 1, "crs": "EPSG:32633"})
        features("p.geojson", (point(2.5, 0.5), {}))
        arguments = f"-Dworld={world}", "-Dplaces.p=p.geojson", "-r0.5,0.5:p", "-fgeojson", draw()
        return run(*arguments, *options, code=None, program=[BUILD / "blurpath-minimal"])

    assert "libgdal-dev" in minimal().err and "cost_model" in minimal().err
    assert "libgdal-dev" in minimal("-Dcost_model=friction").err
    carried = json.loads(minimal("-Dcost_model=entry").out)
    assert carried["crs"]["properties"]["name"] == "EPSG:32633"
    assert carried["features"][0]["properties"]["cost"] == 20

"""Files as they come from their owners. Where a rule is GDAL's, GDAL itself is the oracle."""
import json
import shlex

import numpy as np
import pytest
from PIL import Image, ImageDraw

from gis_files import ACROSS, UTM, gdal, ogr, osr, tiff
from small_inputs import FLAT, FRICTION, RAMP, SHUT, check_case, define, walled
from support import answers, ascii_grid, refused, run, save, write

pytestmark = [pytest.mark.outside, pytest.mark.gdal]
GRASS = {"name": "grass", "value": 1, "speed": 3.6}  # a metre a second
WATER = {"name": "water", "value": 2, "speed": 0}
SIDE = 60  # of the larger maps, in pixels of 10 m
SQUARE = (500000, 10, 0, 5000000 + 10 * SIDE, 0, -10)


def meadow(side=None):
    if side:
        return tiff(np.ones((side, side)), SQUARE, kind="Byte")
    return tiff(FLAT + 1, kind="Byte")


def collection(geometries, crs=None):
    features = [{"type": "Feature", "properties": {}, "geometry": one} for one in geometries]
    named = {"crs": {"type": "name", "properties": {"name": crs}}} if crs else {}
    return write("shapes.geojson", {"type": "FeatureCollection", **named, "features": features})


def painting(layer, *others, **keys):
    edits = [{"layer": layer["name"], "place": "shapes"} | keys]
    return define(layers=[GRASS, layer, *others], places={"shapes": "shapes.geojson"}, edits=edits)


def box(west, south, east, north):
    ring = [[west, south], [east, south], [east, north], [west, north], [west, south]]
    return {"type": "Polygon", "coordinates": [[[500000 + x, 5000000 + y] for x, y in ring]]}


def painted_pixels(settings):
    run(*shlex.split(settings), "-P", "penalties.png", "map.tif")
    return np.asarray(Image.open("penalties.png")) > 0


# ---- Heights


def test_a_gap_in_the_heights_must_be_settled():
    walk = f"{define(layers=[GRASS])} {ACROSS} {meadow()}"
    tiff(walled(-32768, 100), name="gap.tif", no_data=-32768)
    message = refused("-Delevation=gap.tif", *shlex.split(walk))
    assert "5 walkable cells, the first at 500055,5000045" in message
    for missing, want in ("level", {"cost": 90}), ("blocked", SHUT):
        assert f"-D elevation.missing={missing}" in message
        for more in "", "-D directions=8", "-e plain", "-D path=curve -D report=true":
            check_case(f"-D elevation=gap.tif -D elevation.missing={missing} {more} {walk}", want)


def test_a_gap_under_water_matters_only_once_it_is_bridged():
    tiff(walled(2, 1), kind="Byte")
    tiff(walled(np.nan, 100), name="gap.tif")
    job = {"start": [500005, 5000025], "goal": [500095, 5000025], "report": ["along", "clearance"]}
    bridge = {"edits": [{"layer": "grass", "line": [job["start"], job["goal"]]}]}
    write(
        "jobs.json", {"layers": [GRASS, WATER], "elevation": "gap.tif", "jobs": [job, job | bridge]}
    )
    shut, bridged = answers("map.tif", "jobs.json", code=1)
    assert shut["status"] == "no_path" and "elevation.missing" in bridged["error"]
    bridged = answers("-Delevation.missing=level", "map.tif", "jobs.json")[1]
    assert (bridged["cost"], bridged["ascent"], bridged["descent"]) == (90, 0, 0)
    assert bridged["heights"][4:7] == [100, None, 100]


@pytest.mark.parametrize("pixel", [10, 30])
def test_tiles_of_heights_are_the_whole_file(pixel):
    rows, columns = 600 // pixel, 600 // pixel
    heights = np.random.default_rng(pixel).normal(0.1 * pixel, 1, (rows, columns)).cumsum(1)
    place = list(SQUARE)
    place[1], place[5] = pixel, -pixel
    tiff(heights, place, name="whole.tif")
    tiff(heights[:, :7], place, name="west.tif")
    place[0] += 5 * pixel
    tiff(heights[:, 5:] + 900 * (np.arange(columns - 5) < 2), place, name="east.tif")
    field = write("field.json", {"kind": "field", "start": [500005, 5000025]})
    whole, tiled = (
        answers(*shlex.split(define(layers=[GRASS], elevation={"file": file})), meadow(SIDE), field)
        for file in ("whole.tif", ["west.tif", "east.tif"])
    )
    assert whole == tiled and whole[0]["window"] == [0, 0, SIDE, SIDE]


def test_tiles_are_named_relative_to_the_settings(tmp_path):
    (tmp_path / "study").mkdir()
    tiff(RAMP[:, :5], name="study/west.tif")
    tiff(RAMP[:, 5:], (500050, *UTM[1:]), name="study/east.tif")
    write("study/s.json", {"layers": [GRASS], "elevation": {"file": ["west.tif", "east.tif"]}})
    check_case(f"-s study/s.json {ACROSS} {meadow()}", {"cost": 90 * np.exp(3.5 * 0.1)})


@pytest.mark.parametrize("ground", [FRICTION, define(layers=[GRASS])])
def test_degrees_with_no_crs(ground):
    ascii_grid(FLAT + 1, "bare.asc", "xllcorner 15\nyllcorner 0\ncellsize 0.001")
    east = f"{ground} -r 15.0005,0.0005:15.0095,0.0005 bare.asc"
    check_case(east, {"refused": "-D world.crs=EPSG:4326"})
    check_case(f"-D world.crs=EPSG:4326 {east}", {"cost": np.radians(0.009) * 6371008.8})
    check_case(f"-D units=metres {east}", {"cost": 0.009})


# ---- Polygons


def star(rng, middle, radii):
    angles = np.sort(rng.uniform(0, 2 * np.pi, 3)[:, None] / 6 + np.arange(6) * np.pi / 3, None)
    corners = middle + np.c_[np.cos(angles), np.sin(angles)] * rng.uniform(*radii, (18, 1))
    return [*corners.tolist(), corners[0].tolist()]


def in_degrees(rings):
    systems = [osr.SpatialReference(), osr.SpatialReference()]
    for system, name in zip(systems, ("EPSG:32633", "OGC:CRS84")):
        system.SetFromUserInput(name)
    move = osr.CoordinateTransformation(*systems)
    return [[point[:2] for point in move.TransformPoints(ring)] for ring in rings]


@pytest.mark.parametrize("crs", ["EPSG:32633", None])
def test_polygons_paint_what_gdal_paints(crs):
    rng, differing, painted = np.random.default_rng(3), 0, 0
    for _ in range(12):
        geometries = []
        for size in rng.uniform(25, 150, 4):
            middle = np.array([500000, 5000000]) + rng.uniform(0, 10 * SIDE, 2)
            rings = [
                star(rng, middle, (0.6 * size, size)),
                star(rng, middle, (0.1 * size, 0.4 * size)),
            ]
            geometries.append(
                {"type": "Polygon", "coordinates": rings if crs else in_degrees(rings)}
            )
        collection(geometries, crs)
        burnt = gdal.Open(meadow(SIDE), gdal.GA_Update)
        gdal.Rasterize(burnt, "shapes.geojson", burnValues=[9])
        theirs = burnt.ReadAsArray() == 9
        burnt = None
        meadow(SIDE)
        ours = painted_pixels(painting({"name": "marsh", "speed": 1, "penalty": 5}))
        differing, painted = differing + (ours ^ theirs).sum(), painted + (ours | theirs).sum()
    assert painted > 5000 and differing <= painted / 1000


def test_a_gap_between_two_lakes_stays_open():
    collection([box(40, -10, 60, 21), box(40, 29, 60, 60)], "EPSG:32633")
    check_case(f"{painting(WATER)} {ACROSS} {meadow()}", {"cost": 90})


@pytest.mark.parametrize(
    "keys, shape, pixels",
    [
        ({}, box(41, 21, 52, 23), [(2, 4), (2, 5)]),  # It holds no middle.
        ({}, box(41, 21, 52, 30), [(2, 4)]),
        ({"barrier": True}, box(41, 21, 52, 30), [(2, 4), (2, 5)]),
    ],
)
def test_small_polygons_and_barriers_take_what_they_overlap(keys, shape, pixels):
    meadow()
    collection([shape], "EPSG:32633")
    ours = painted_pixels(painting({"name": "marsh", "speed": 1, "penalty": 5} | keys))
    assert list(map(tuple, np.argwhere(ours))) == pixels


def test_a_border_follows_its_parallel():
    tiff(np.ones((200, 200)), (480000, 200, 0, 5450000, 0, -200), "EPSG:32612", "Byte")
    ring = [[-113, 49], [-109, 49], [-109, 50], [-113, 50], [-113, 49]]
    collection([{"type": "Polygon", "coordinates": [ring]}])
    southmost = np.flatnonzero(painted_pixels(painting(WATER))[:, 100])[-1]
    assert southmost == 112  # 49 degrees north is at 5,427,456 m on the central meridian.


# ---- Rivers and roads


def river(rng):
    """A winding line from south of the map to north of it."""
    xs = 500300 + np.clip(rng.normal(0, 70, 7).cumsum(), -200, 200)
    return ogr.CreateGeometryFromJson(
        json.dumps(
            {
                "type": "LineString",
                "coordinates": np.c_[xs, np.linspace(4999950, 5000650, 7)].tolist(),
            }
        )
    )


def over_the_river(settings):
    ends = "-r500005,5000305:500595,5000305"
    return answers(*shlex.split(settings), "-Dpath=none", ends, meadow(SIDE))[0]["status"]


@pytest.mark.parametrize("seed", range(12))
def test_a_river_stays_unbroken(seed):
    rng = np.random.default_rng(seed)
    line = river(rng)
    for shape in line, *(line.Buffer(width / 2) for width in (0.2, 3, 8, 11, 25)):
        collection([json.loads(shape.ExportToJson())], "EPSG:32633")
        assert over_the_river(painting(WATER)) == "no_path"

    pixel, crs = rng.choice([1.3, 10 / 3, 7, 10, 24]), ("EPSG:32633", "EPSG:32634")[seed % 2]
    collection([json.loads(line.ExportToJson())], "EPSG:32633")
    gdal.VectorTranslate("line.gpkg", "shapes.geojson", dstSRS=crs)
    options = f"-burn 1 -at -tr {pixel} {pixel} -ot Byte"
    gdal.Rasterize("mask.tif", "line.gpkg", options=options)
    edits = [{"layer": "water", "mask": "mask.tif", "value": 1}]
    assert over_the_river(define(layers=[GRASS, WATER], edits=edits)) == "no_path"


def test_a_mask_takes_no_pixel_that_it_only_borders():
    meadow()
    fine = np.zeros((15, 30))
    fine[3:6, 15] = 1
    tiff(fine, (500000, 10 / 3, 0, 5000050, 0, -10 / 3), kind="Byte", name="mask.tif")
    edit = {"layer": "water", "mask": "mask.tif"}
    check_case(
        f"{define(layers=[GRASS, WATER], edits=[edit])} {ACROSS} map.tif", {"refused": '"value": 1'}
    )
    ours = painted_pixels(define(layers=[GRASS, WATER], edits=[edit | {"value": 1}]))
    assert np.argwhere(ours).tolist() == [[1, 5]]


@pytest.mark.parametrize("seed", range(12))
def test_a_road_that_gdal_burns_across_water_is_never_cut(seed):
    rng = np.random.default_rng(seed)
    ends = np.c_[np.linspace(500015, 500585, 4), rng.uniform(5000010, 5000590, 4)].tolist()
    collection([{"type": "LineString", "coordinates": ends}], "EPSG:32633")
    lake = gdal.Open(tiff(np.full((SIDE, SIDE), 2), SQUARE, kind="Byte"), gdal.GA_Update)
    gdal.Rasterize(lake, "shapes.geojson", burnValues=[3])
    lake = None
    trip = "-r {},{}:{},{} map.tif".format(*ends[0], *ends[-1])
    for road, want in (
        ({"speed": 36}, "ok"),
        ({"speed": 4, "bridge": True}, "ok"),
        ({"speed": 36, "bridge": False}, "no_path"),
    ):
        check_case(f"{define(layers=[WATER, {'value': 3} | road])} {trip}", {"status": want})


def test_fast_ground_fills_in_no_stream():
    tiff(np.where(np.eye(5, 10, 3), 2, 1), kind="Byte")
    check_case(f"{define(layers=[WATER, GRASS | {'speed': 15}])} {ACROSS} map.tif", SHUT)


@pytest.mark.parametrize(
    "track, want",
    [
        ({"speed": 18}, {"cost": 18}),
        ({"speed": 2}, {"refused": "over"}),
        ({"speed": 18, "barrier": True}, {"refused": "over"}),
    ],
)
def test_a_lesser_road_from_a_file_has_its_bridges(track, want):
    tiff(walled(2, 1), kind="Byte")
    line = {"type": "LineString", "coordinates": [[500005, 5000025], [500095, 5000025]]}
    collection([line], "EPSG:32633")
    settings = painting({"name": "track"} | track, WATER, {"name": "main", "speed": 72})
    check_case(f"{settings} {ACROSS} map.tif", want)


# ---- Places, pictures and units


def test_one_wrong_row_of_degrees_is_only_outside():
    write("villages.csv", "name,lon,lat\na,15.000064,45.153702\nb,-999,-999\n")
    found = answers(*FRICTION.split(), "-Dgoal=[500095,5000025]", meadow(), "villages.csv")
    assert [(r["status"], r.get("cost")) for r in found] == [("ok", 90), ("start_outside", None)]


def test_a_list_takes_where_and_crs():
    y = 6378137 * np.arcsinh(np.tan(np.radians(45.153702)))
    shop, ward = 6378137 * np.radians([15.00019, 15.00121])
    write("mercator.csv", f"kind,x,y\nshop,{shop},{y}\nward,{ward},{y}\n")
    wards = {"file": "mercator.csv", "crs": "EPSG:3857", "where": {"kind": "ward"}}
    trip = f"{FRICTION} -r 500005,5000025:wards {meadow()}"
    check_case(f"{define(places={'wards': wards})} {trip}", {"cost": 90})


def test_nameless_features_of_a_geopackage_go_by_their_fid():
    collection(
        [{"type": "Point", "coordinates": [x, 5000025]} for x in (500015, 500035)], "EPSG:32633"
    )
    gdal.VectorTranslate("sites.gpkg", "shapes.geojson")
    found = answers(*FRICTION.split(), "-Dgoal=[500095,5000025]", meadow(), "sites.gpkg")
    assert [(result["id"], result["cost"]) for result in found] == [("1", 80), ("2", 60)]


@pytest.mark.parametrize("zone, cost", [({"add": 3000}, 3140), ({"speed_factor": 0.5}, 60)])
def test_a_thin_zone_counts_on_coarse_cells(zone, cost):
    settings = define(cell_size=4, edits=[zone | {"line": [[28, 0], [28, 7]]}])
    model = "-D cost_model=friction" * ("add" not in zone)
    check_case(f"{settings} {model} -r 2,2:58,2 {save(np.full((8, 60), 255))}", {"cost": cost})


def test_surroundings_keep_a_soft_wall_shut_and_a_grey_label_open():
    plan = Image.new("RGB", (480, 480), "white")
    ImageDraw.Draw(plan).line([(150, -20), (330, 500)], fill="black", width=12)
    plan = plan.resize((60, 60), Image.BOX)
    ImageDraw.Draw(plan).rectangle([2, 27, 8, 33], outline="#404040")
    plan.save("plan.png")
    check_case("-D unknown_color=surroundings -r 5,30:55,30 plan.png", SHUT)
    check_case("-D unknown_color=surroundings -r 5,30:5,50 plan.png", {"steps": 20})


@pytest.mark.parametrize(
    "ground, unit", [(define(layers=[GRASS], time_unit="minutes"), "minutes"), (FRICTION, "")]
)
def test_a_band_of_times_states_its_unit(ground, unit):
    field = write("field.json", {"kind": "field", "goals": [[500005, 5000025]], "nearest": True})
    run(*shlex.split(ground), "-o", "out.tif", meadow(), field)
    bands = gdal.Open("out.tif")
    assert [bands.GetRasterBand(i).GetUnitType() for i in (1, 2)] == [unit, ""]

"""Lengths on the ground, against PROJ's geodesics, and what is written about the ground."""

import json
import pickle
import re
import subprocess
from itertools import pairwise
from pathlib import Path

import numpy as np
import pytest
from pyproj import CRS, Geod, Transformer

import wayfield

EARTH = Geod(ellps="WGS84")


@pytest.fixture(autouse=True)
def _scratch(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def run(line, *more):
    return subprocess.check_output([*line.split(), *map(str, more)], text=True)


def lay_raster(system, west, north, cell, shape):
    rows, columns = shape
    corners = west, north, west + columns * cell, north - rows * cell
    run(f"gdal_create -q -outsize {columns} {rows} -burn 1 map.tif -a_srs", system, "-a_ullr",
        *corners)  # fmt: skip


def lay_raster_at(system, longitude, latitude, cell, shape):
    """Returns the metres between the first cell and the last."""
    projection = Transformer.from_crs(4326, system, always_xy=True)
    x, y = projection.transform(longitude, latitude)
    lay_raster(system, x - cell / 2, y + cell / 2, cell, shape)
    last = x + (shape[1] - 1) * cell, y - (shape[0] - 1) * cell
    return EARTH.inv(longitude, latitude, *projection.transform(*last, direction="INVERSE"))[2]


def across(grid):
    return grid.path((0, 0), np.subtract(grid.shape, 1)).cost


@pytest.mark.parametrize(
    ("system", "place", "cell", "shape"),
    [
        ("EPSG:3857", (-150, 64), 50, (1, 21)),
        ("EPSG:3857", (20, -10), 30000, (200, 1)),
        ("EPSG:3395", (100, -55), 50, (21, 21)),
        ("EPSG:3031", (0, -55), 50, (1, 21)),
        ("EPSG:6933", (5, 62), 50, (21, 1)),
        ("EPSG:6933", (5, 62), 50, (1, 21)),
        ("EPSG:32633", (45, 20), 50, (21, 21)),
    ],
)
def test_a_stretched_projection_gives_lengths_on_the_ground(system, place, cell, shape):
    metres = lay_raster_at(system, *place, cell, shape)
    assert across(wayfield.load("map.tif")) == pytest.approx(metres, rel=2e-3)
    drawn = cell * np.hypot(*np.subtract(shape, 1))
    assert across(wayfield.load("map.tif", planar=True)) == pytest.approx(drawn)
    assert abs(drawn / metres - 1) > 0.02


def test_a_faithful_projection_keeps_its_own_unit():
    lay_raster_at("EPSG:2263", -74, 40.7, 100, (1, 11))
    assert across(wayfield.load("map.tif")) == 1000


@pytest.mark.parametrize(
    ("system", "place", "cell"), [("EPSG:3031", (-45, -40), 250000), ("ESRI:54008", (120, 55), 50)]
)
def test_a_projection_that_no_lengths_by_row_can_mend_is_refused(system, place, cell):
    lay_raster_at(system, *place, cell, (20, 20))
    with pytest.raises(ValueError, match="planar=True"):
        wayfield.load("map.tif")
    assert wayfield.load("map.tif", planar=True).path((0, 0), (0, 1)).cost == pytest.approx(cell)


@pytest.mark.parametrize(
    ("system", "unit"), [("EPSG:4807", 0.9), ("IAU_2015:49900", 1), ("EPSG:4267", 1)]
)
def test_angles_have_their_own_unit_and_ellipsoid(system, unit):
    lay_raster(system, 3, 40.01, 0.02, (1, 6))
    metres = CRS(system).get_geod().inv(0, 40 * unit, 0.1 * unit, 40 * unit)[2]
    assert across(wayfield.load("map.tif")) == pytest.approx(metres, rel=1e-6)


def test_points_in_a_stretched_projection_are_measured_on_the_ground():
    xs, ys = Transformer.from_crs(4326, 3857, always_xy=True).transform([18, 18.1], [69, 69])
    Path("towns.csv").write_text("x,y\n" + "".join(map("{},{}\n".format, xs, ys)))
    run("ogr2ogr -oo X_POSSIBLE_NAMES=x -oo Y_POSSIBLE_NAMES=y -oo KEEP_GEOM_COLUMNS=NO "
        "-a_srs EPSG:3857 towns.gpkg towns.csv")  # fmt: skip
    metres = EARTH.inv(18, 69, 18.1, 69)[2]
    assert wayfield.load("towns.gpkg").path(0, 1).cost == pytest.approx(metres, rel=5e-3)
    assert wayfield.load("towns.gpkg", planar=True).path(0, 1).cost == pytest.approx(xs[1] - xs[0])


def test_a_grass_header_in_degrees_minutes_and_hemispheres():
    header = "north: 20:15S\nsouth: 20:45S\neast: 69:30W\nwest: 71W\nrows: 1\ncols: 3\n"
    Path("map.asc").write_text(header + "multiplier: 0.5\n6 6 6\n")
    grid = wayfield.load("map.asc", coords="lonlat")
    assert grid.to_world((0, 0)).tolist() == [-70.75, -20.5]
    assert across(grid) == pytest.approx(3 * EARTH.inv(0, -20.5, 1, -20.5)[2], rel=1e-4)


# ---- Outputs ----


def test_a_line_is_cut_where_it_crosses_the_antimeridian():
    metres = lay_raster_at("EPSG:32660", 179.9, 52, 2000, (1, 9))
    grid = wayfield.load("map.tif")
    grid.write_routes("route.geojson", grid.path((0, 0), (0, 8), shape="turns"))
    geometry = json.loads(Path("route.geojson").read_text())["features"][0]["geometry"]
    west, east = geometry["coordinates"]
    assert (geometry["type"], west[-1][0], east[0][0]) == ("MultiLineString", 180, -180)
    steps = [*pairwise(west), *pairwise(east)]
    assert sum(EARTH.inv(*a, *b)[2] for a, b in steps) == pytest.approx(metres, rel=1e-6)


def test_a_replaced_geotiff_loses_the_old_ones_overviews_and_statistics():
    lay_raster("EPSG:32633", 500000, 4000000, 10, (8, 8))
    grid = wayfield.load("map.tif")
    grid.write_values("cost.tif", np.ones((8, 8)))
    run("gdaladdo -q -ro cost.tif 2")
    run("gdalinfo -stats cost.tif")
    assert len(list(Path().iterdir())) == 4
    grid.write_values("cost.tif", np.full((8, 8), 7))
    assert sorted(map(str, Path().iterdir())) == ["cost.tif", "map.tif"]


def test_a_system_that_geotiff_keys_cannot_hold_is_kept_beside_the_file():
    lay_raster_at("+proj=eqearth +lon_0=30 +datum=WGS84", 30, -40.4, 100, (2, 2))
    wayfield.load("map.tif").write_values("cost.tif", np.ones((2, 2)))
    assert "+proj=eqearth +lon_0=30" in run("gdalsrsinfo -o proj4 cost.tif")


HALF_MERCATOR = 20037508.342789244


@pytest.mark.parametrize(
    ("system", "west", "cell", "columns"),
    [
        ("EPSG:4326", -180, 1, 360),
        ("EPSG:4326", 0, 0.25, 1440),
        ("EPSG:4326", -180, 0.008333, 43200),
        ("EPSG:4807", -200, 2, 200),
        ("EPSG:3857", -HALF_MERCATOR, HALF_MERCATOR / 128, 256),
    ],
)
def test_a_raster_that_spans_the_globe_wraps_by_itself(system, west, cell, columns):
    lay_raster(system, west, 1.5 * cell, cell, (3, columns))
    ends = (1, 0), (1, columns - 1)
    grid = wayfield.load("map.tif")
    apart = wayfield.load("map.tif", wrap="none")
    step = apart.path((1, 0), (1, 1)).cost
    assert grid.path(*ends).cost == pytest.approx(step)
    assert pickle.loads(pickle.dumps(grid)).path(*ends).cost == pytest.approx(step)
    assert apart.path(*ends).cost > (columns - 2) * step * 0.99


@pytest.mark.parametrize(
    ("system", "west", "cell", "columns"),
    [("EPSG:4326", -180, 1, 359), ("EPSG:3857", -HALF_MERCATOR, HALF_MERCATOR / 128, 255)],
)
def test_a_raster_that_falls_short_of_the_globe_does_not_wrap(system, west, cell, columns):
    lay_raster(system, west, cell / 2, cell, (1, columns))
    assert len(wayfield.load("map.tif").path((0, 0), (0, columns - 1)).cells) == columns


def test_a_raster_that_repeats_a_meridian_is_refused_with_its_remedy():
    lay_raster("EPSG:4326", -180.5, 1.5, 1, (3, 361))
    with pytest.raises(ValueError, match=r"-srcwin 0 0 360 3, or say wrap=.none.") as refusal:
        wayfield.load("map.tif")
    remedy = re.search(r"gdal_translate[^,]*", str(refusal.value))[0]
    run(f"{remedy} -q map.tif turn.tif")
    assert len(wayfield.load("turn.tif").path((1, 0), (1, 359)).cells) == 2


@pytest.mark.parametrize(
    ("west", "ends", "parts"),
    [
        (-180, (178.5, -178.5), [[178.5, 179.5, 180], [-180, -179.5, -178.5]]),
        (-180.5, (180, 182), [[-180, -179, -178]]),
        (0, (-1.5, 1.5), [[-1.5, -0.5, 0.5, 1.5]]),
    ],
)
def test_a_route_round_the_globe_is_cut_only_at_the_antimeridian(program, west, ends, parts):
    lay_raster("EPSG:4326", west, 0.5, 1, (1, 360))
    run(f"{program} path map.tif --from {ends[0]},0 --to {ends[1]},0 --out route.geojson")
    (feature,) = json.loads(Path("route.geojson").read_text())["features"]
    lines = feature["geometry"]["coordinates"]
    lines = lines if feature["geometry"]["type"] == "MultiLineString" else [lines]
    assert [[x for x, _ in line] for line in lines] == parts


@pytest.mark.parametrize(
    ("system", "west", "cell", "columns"),
    [
        ("EPSG:4326", -180, 0.0833, 4320),
        ("EPSG:4326", -180, 0.167, 2160),
        ("EPSG:4326", 0, 0.333, 1080),
        ("EPSG:3857", -20037508, 20037508 / 128, 256),
    ],
)
def test_a_rounded_cell_size_leaves_no_longitude_off_the_globe(
    program, system, west, cell, columns
):
    lay_raster(system, west, cell / 2, cell, (1, columns))
    for longitude in (180, -180, 179.99, -0.01):
        ends = f"--coords lonlat --from {longitude},0 --to {longitude - np.sign(longitude) * 3},0"
        assert json.loads(run(f"{program} path map.tif {ends} --json"))["cost"] < 600e3
    route = json.loads(
        run(f"{program} path map.tif --coords lonlat --from 179,0 --to -179,0 --json")
    )
    assert route["cost"] < 400e3


@pytest.mark.parametrize("wrap", ["auto", "none"])
@pytest.mark.parametrize("west", [-180, 0])
@pytest.mark.parametrize(
    ("first", "last", "inside", "outside"),
    [
        (-10, 10, [-9, 0, 9], [20, 180, -20]),
        (10, -10, [-9, 0, 9], [20, 180, -20]),
        (170, 190, [171, -171], [0, 160, -160]),
        (-170, 170, [-160, 0, 160], [175, -175]),
        (-180, 180, [-179, -1, 1, 179], []),
        (0, 360, [-179, -1, 1, 179], []),
    ],
)
def test_a_rectangle_has_the_longitudes_that_were_typed(
    program, wrap, west, first, last, inside, outside
):
    lay_raster("EPSG:4326", west, 1.5, 1, (3, 360))
    looks = "".join(f"move {x},0\ngoal {x},0\nplan\n" for x in inside + outside)
    Path("box.script").write_text(f"block {first},-0.4 {last},0.4\n{looks}")
    line = f"{program} replan map.tif box.script --wrap {wrap} --from 0,1 --to 0,1 --json"
    plans = subprocess.run(line.split(), capture_output=True, text=True).stdout.splitlines()
    statuses = [json.loads(plan)["status"] for plan in plans[1:]]
    assert statuses == ["start_blocked"] * len(inside) + ["found"] * len(outside)

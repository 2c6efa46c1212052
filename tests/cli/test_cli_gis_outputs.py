"""Isochrones, GeoPackages and GeoTIFFs, as GDAL's own tools and SQLite read them."""

import csv
import json
import shutil
import sqlite3
import subprocess
from contextlib import closing
from itertools import pairwise
from pathlib import Path

import numpy as np
import pytest
from pyproj import Transformer

UTM = ("EPSG:32633", (500000, 30, 0, 5000000, 0, -20))
FRAMES = {
    "north up": UTM,
    "south up": ("EPSG:32633", (500000, 30, 0, 5000000, 0, 20)),
    "turned": ("EPSG:32633", (500000, 24, 18, 5000000, 18, -24)),
    "westings": ("EPSG:2053", (10000, 30, 0, 2800000, 0, -30)),
    "degrees": ("EPSG:4326", (10, 0.01, 0, 50, 0, -0.01)),
    "beyond 180": ("EPSG:4326", (200, 0.01, 0, 50, 0, -0.01)),
    "180 between cells": ("EPSG:4326", (177, 0.25, 0, -10, 0, -0.25)),
    "180 through cells": ("EPSG:4326", (-183.1, 0.25, 0, -10, 0, -0.25)),
    "180 in a projection": ("EPSG:32760", (812000, 500, 0, 8140000, 0, -500)),
    "globe": ("EPSG:4326", (-180, 12, 0, 90, 0, -9)),
    "globe from 0": ("EPSG:4326", (0, 12, 0, 90, 0, -9)),
    "globe with centres on 0 and a pole": ("EPSG:4326", (-6, 12, 0, 94, 0, -9)),
}


def tool(line, *more):
    """Runs one of GDAL's tools, which must have nothing to complain of."""
    done = subprocess.run([*line.split(), *more], capture_output=True, text=True, check=True)
    assert not done.stderr
    return done.stdout


def write_map(costs, crs, transform):
    """Writes map.tif, with no data where the costs are 0."""
    height, width = costs.shape
    costs.astype("<f8").tofile("map.raw")
    Path("map.vrt").write_text(f"""<VRTDataset rasterXSize="{width}" rasterYSize="{height}">
        <SRS>{crs}</SRS><GeoTransform>{",".join(map(str, transform))}</GeoTransform>
        <VRTRasterBand dataType="Float64" subClass="VRTRawRasterBand"><NoDataValue>0</NoDataValue>
        <SourceFilename>map.raw</SourceFilename></VRTRasterBand></VRTDataset>""")
    tool("gdal_translate -q map.vrt map.tif")


def features(name):
    """They stay in the file's own coordinates."""
    if not name.endswith(".geojson"):
        return json.loads(tool(f"ogr2ogr -f GeoJSON /vsistdout/ {name}"))["features"]
    return json.loads(Path(name).read_text())["features"]


def select(name, query):
    text = tool(f"ogr2ogr -f CSV /vsistdout/ {name} -dialect sqlite -sql", query)
    return list(csv.DictReader(text.splitlines()))


def windings(geometry, x, y):
    """How often its rings go anticlockwise round each point."""
    turns = np.zeros(x.shape, int)
    for ring in (ring for polygon in geometry["coordinates"] for ring in polygon):
        for (ax, ay), (bx, by) in pairwise(ring):
            left = (bx - ax) * (y - ay) - (x - ax) * (by - ay)
            turns += (ay <= y) & (y < by) & (left > 0)
            turns -= (by <= y) & (y < ay) & (left < 0)
    return turns


@pytest.mark.parametrize("name", ["isochrones.geojson", "isochrones.gpkg"])
@pytest.mark.parametrize("frame", FRAMES)
def test_isochrones_are_valid_and_hold_exactly_the_cells_within_each_level(cli, frame, name):
    crs, t = FRAMES[frame]
    ground = np.random.default_rng(1).choice([0, 1, 9], (20, 30), p=[0.25, 0.6, 0.15])
    ground[10, 3] = 1
    write_map(ground, crs, t)
    field = "field map.tif --planar --coords cell --from 3,10 --corners always"
    cli.run(f"{field} --out cost.npy")
    costs = np.load("cost.npy")
    levels = np.quantile(costs[np.isfinite(costs)], [0.2, 0.7, 1], method="lower").tolist()
    answer = cli.answer(f"{field} --isochrones {name} --levels {','.join(map(repr, levels))}")
    assert answer["within"] == [(costs <= level).sum() for level in levels]

    found = features(name)
    assert [area["properties"] for area in found] == [
        {"level": pytest.approx(level)} for level in reversed(levels)
    ]
    verdicts = select(
        name,
        "select ST_IsValidReason(geom) as why, level from isochrones".replace(
            "geom", "geom" if name.endswith("gpkg") else "geometry"
        ),
    )
    assert [row["why"] for row in verdicts] == ["Valid Geometry"] * 3
    for across, down in [(0.03, 0.5), (0.97, 0.5), (0.55, 0.48), (0.55, 0.97)]:
        rows, columns = np.indices(costs.shape) + np.reshape([down, across], (2, 1, 1))
        x, y = t[0] + columns * t[1] + rows * t[2], t[3] + columns * t[4] + rows * t[5]
        if name.endswith("geojson"):
            x, y = Transformer.from_crs(crs, "EPSG:4326", always_xy=True).transform(x, y)
            x = (x + 180) % 360 - 180
        for area, level in zip(found, reversed(levels), strict=True):
            assert np.array_equal(windings(area["geometry"], x, y), costs <= level)
    if name.endswith("geojson"):
        corners = np.concatenate([r for p in found[0]["geometry"]["coordinates"] for r in p])
        assert (abs(corners) <= [180, 90]).all()


def test_a_long_straight_side_keeps_clear_of_its_neighbours_in_degrees(cli):
    ground = np.ones((3, 8000))
    ground[1, 1:-1:1000] = 0
    write_map(ground, "EPSG:32633", (480000, 5, 0, 8000000, 0, -5))
    cli.run("field map.tif --coords cell --from 0,0 --isochrones long.geojson --levels 1e6")
    (row,) = select("long.geojson", "select ST_IsValidReason(geometry) as why, level from long")
    assert row["why"] == "Valid Geometry"


def test_an_area_round_a_pole_needs_a_geopackage(cli):
    write_map(np.ones((9, 9)), "EPSG:3031", (-4500, 1000, 0, 4500, 0, -1000))
    field = "field map.tif --coords cell --from 0,0 --isochrones"
    cli.run(f"{field} areas.geojson --levels 2000")
    old = Path("areas.geojson").read_bytes()
    assert "round a pole" in cli.refusal(f"{field} areas.geojson --levels 1e6")
    assert Path("areas.geojson").read_bytes() == old
    cli.run(f"{field} areas.gpkg --levels 1e6")
    (row,) = select("areas.gpkg", "select ST_Area(geom) as area, level from isochrones")
    assert float(row["area"]) == 81e6


def describe(name):
    """A GeoPackage's one layer: its name, geometry type, system and the types of its fields."""
    with closing(sqlite3.connect(name)) as package:
        assert package.execute("pragma integrity_check").fetchall() == [("ok",)]
        (layer,) = package.execute(
            "select table_name, geometry_type_name, srs_id from gpkg_geometry_columns"
        )
        fields = package.execute(f"pragma table_info({layer[0]})").fetchall()[2:]
    return (*layer, {field[1]: field[2] for field in fields})


def test_a_siting_is_in_the_maps_own_system_with_typed_fields(cli, write):
    write_map(np.array([[1, 1, 1, 0]]), *UTM)
    write(
        "farms.csv",
        "id,x,y,weight",
        "007,500015,4999990,2",
        "é'); --,500075,4999990,1",
        "wet,500105,4999990,1",
    )
    files = "--out farms.gpkg --sites barns.gpkg --routes routes.gpkg"
    cli.run(f"site map.tif farms.csv --objective cover --within 0 {files}")
    whole = "MEDIUMINT"
    assert describe("barns.gpkg") == (
        "sites",
        "POINT",
        32633,
        {"site": whole, "farms": whole, "weight": "REAL", "total": "REAL"},
    )
    assert describe("routes.gpkg") == (
        "routes",
        "LINESTRING",
        32633,
        {"route": "TEXT", "cost": "REAL"},
    )
    farms = features("farms.gpkg")
    assert [farm["geometry"]["coordinates"][0] for farm in farms] == [500015, 500075, 500105]
    assert [
        [farm["properties"].get(k) for k in ("id", "site", "site_x", "cost")] for farm in farms
    ] == [["007", 0, 500015, 0], ["é'); --", 0, 500015, 60], ["wet", None, None, None]]
    assert features("routes.gpkg")[2]["geometry"] is None


@pytest.mark.parametrize(
    ("question", "kind", "system", "lines"),
    [
        ("row.txt --from 0,0 --to 2,0", "LINESTRING", -1, [[0, 0], [2, 0]]),
        (
            "row.txt --from 0,0 --to 3,0 --wrap x",
            "MULTILINESTRING",
            -1,
            [[[0, 0], [-0.5, 0]], [[3.5, 0], [3, 0]]],
        ),
        ("towns.csv --from a --to b", "LINESTRING", 4326, [[10, 50], [11, 51]]),
    ],
)
def test_a_route_on_any_map_goes_into_a_geopackage(cli, write, question, kind, system, lines):
    write("row.txt", "....")
    write("towns.csv", "id,lon,lat", "a,10,50", "b,11,51")
    cli.run(f"path {question} --turns --out route.gpkg")
    assert describe("route.gpkg")[1:3] == (kind, system)
    assert features("route.gpkg")[0]["geometry"]["coordinates"] == lines


def test_without_a_route_a_geopackage_has_its_fields_and_no_rows(cli, write):
    write("map.txt", ".#.")
    cli.run("path map.txt --from 0,0 --to 2,0 --out route.gpkg", status=1)
    assert list(describe("route.gpkg")[3]) == ["route", "cost"]
    assert features("route.gpkg") == []


def test_the_journal_of_an_old_geopackage_is_not_applied_to_the_new_one(cli, write):
    write("map.txt", "....")
    cli.run("path map.txt --from 0,0 --to 1,0 --out edited.gpkg")
    with closing(sqlite3.connect("edited.gpkg", isolation_level=None)) as editor:
        editor.executescript("pragma journal_mode=wal; delete from routes")
        for ending in ("", "-wal", "-shm"):  # as a GIS that crashed leaves them
            shutil.copy(f"edited.gpkg{ending}", f"route.gpkg{ending}")
    cli.run("path map.txt --from 0,0 --to 3,0 --out route.gpkg")
    assert [path.name for path in Path().glob("route.*")] == ["route.gpkg"]
    assert [route["properties"]["cost"] for route in features("route.gpkg")] == [3]


@pytest.mark.parametrize("shape", [(1, 1), (90, 101), (3, 5000)])
def test_a_geotiff_is_compressed_without_loss_and_unreached_cells_are_no_data(cli, shape):
    ground = np.random.default_rng(2).choice([0, 1, 2.5], shape, p=[0.02, 0.5, 0.48])
    ground[0, 0] = 1
    write_map(ground, *UTM)
    field = "field map.tif --coords cell --from 0,0 --corners always"
    cli.run(f"{field} --out cost.npy --directions step.npy")
    for threads in (1, 2):
        cli.run(f"{field} --out cost.tif --directions step.tif --threads {threads}")
        for name, none in [("cost", "NaN"), ("step", -1)]:
            about = json.loads(tool(f"gdalinfo -json {name}.tif"))
            assert about["metadata"]["IMAGE_STRUCTURE"]["COMPRESSION"] == "DEFLATE"
            assert (about["bands"][0]["noDataValue"], about["geoTransform"]) == (none, list(UTM[1]))
            expected = np.load(f"{name}.npy")
            tool(f"gdal_translate -q -of ENVI {name}.tif {name}.raw")
            cells = np.fromfile(f"{name}.raw", expected.dtype).reshape(shape)
            np.testing.assert_array_equal(cells, np.where(np.isinf(expected), np.nan, expected))

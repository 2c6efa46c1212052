"""Layers from files give what they give the command line, and what they give from memory."""

import pickle
import subprocess
from pathlib import Path

import geopandas as gpd
import numpy as np
import pytest
import rasterio
import rioxarray
from affine import Affine
from numpy.testing import assert_allclose
from python_reference import random_heights
from shapely import LineString, Point

import wayfield
from wayfield import Grid

UTM = Affine(30, 0, 500_000, 0, -30, 5_000_000)
HEIGHTS = random_heights(9)
CLASSES = np.random.default_rng(9).integers(1, 4, HEIGHTS.shape).astype("u1")
TABLE = {-1: 2, 0: 1, 1: 4}


def save(name, values, transform=UTM, crs=32633):
    height, width = values.shape
    shape = {"width": width, "height": height, "count": 1, "dtype": values.dtype}
    with rasterio.open(name, "w", transform=transform, crs=crs, **shape) as file:
        file.write(values, 1)


def at(row, column):
    return UTM @ (column + 0.5, row + 0.5)


@pytest.fixture(autouse=True)
def _layers(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    save("heights.tif", HEIGHTS)
    save("cover.tif", CLASSES)
    Path("speeds.csv").write_text("class,speed\n1,5\n2,3\n3,1\ntrack,20\n")
    Path("slopes.csv").write_text("grade,factor\n-1,2\n0,1\n1,4\n")
    track = [LineString([at(3, 0), at(19, 30)])]
    gpd.GeoDataFrame({"kind": ["track"]}, geometry=track, crs=32633).to_crs(4326).to_file("a.gpkg")
    columns = {"name": ["Mill", "Ford"], "start_cost": [0, 60]}
    places = [Point(at(0, 2)), Point(at(12, 30))]
    gpd.GeoDataFrame(columns, geometry=places, crs=32633).to_crs(3857).to_file("clinics.gpkg")


@pytest.fixture
def command(program):
    return lambda line: subprocess.run([program, *line.split()], check=True, capture_output=True)


@pytest.mark.parametrize(
    ("crs", "transform"),
    [
        (32633, UTM @ Affine.rotation(20)),
        (4326, Affine(360 / 31, 0, -180, 0, -5, 60)),
        (3857, Affine(5e4, 0, 0, 0, -5e4, 8e6)),
        (3857, Affine(30, 0, 0, 0, -30, 8e6)),
        (2229, Affine(100, 0, 65e5, 0, -100, 19e5)),
    ],
)
def test_a_raster_in_memory_is_the_same_map_as_its_file(crs, transform):
    save("placed.tif", HEIGHTS, transform, crs)
    loaded = wayfield.load("placed.tif", slope="tobler")
    with rasterio.open("placed.tif") as file:
        read = Grid.from_elevation(
            file.read(1), transform=file.transform, crs=file.crs, slope="tobler"
        )
    with rioxarray.open_rasterio("placed.tif") as array:
        opened = Grid.from_elevation(array, slope="tobler")
    for grid in read, opened:
        assert np.array_equal(grid.field((0, 0)).distances, loaded.field((0, 0)).distances)
        assert (grid.frame.unit, grid.seconds) == (loaded.frame.unit, True)
        assert grid.facts["extent"] == loaded.facts["extent"]


def test_cells_without_data_are_drawn_as_those_of_a_file():
    save("gaps.tif", HEIGHTS)
    placed = Grid.from_costs(HEIGHTS, transform=UTM, crs=32633)
    walled = Grid.from_costs(np.nan_to_num(HEIGHTS, nan=np.inf), transform=UTM, crs=32633)
    assert placed.picture().png == wayfield.load("gaps.tif").picture().png != walled.picture().png


def study():
    layers = {"legend": Path("speeds.csv"), "burn": {"a.gpkg": "kind"}, "elevation": "heights.tif"}
    return wayfield.load("cover.tif", slope="tobler", max_grade=0.6, **layers)


STUDY = (
    "cover.tif --legend speeds.csv --burn a.gpkg=kind --elevation heights.tif --slope tobler "
    "--max-grade 0.6"
)


def test_a_study_gives_the_command_lines_field_and_picture(command):
    outputs = "--out a.npy --levels 300,900 --isochrones a.geojson --picture a.png"
    command(f"field {STUDY} --sources clinics.gpkg {outputs}")
    grid = study()
    for sources in "clinics.gpkg", grid.read_sources("clinics.gpkg"), gpd.read_file("clinics.gpkg"):
        field = grid.field(sources)
        assert np.array_equal(field.distances, np.load("a.npy"))
        assert field.picture(levels=[300, 900]).png == Path("a.png").read_bytes()
    field.isochrones([300, 900]).write("b.geojson")
    assert Path("b.geojson").read_text() == Path("a.geojson").read_text()


def test_a_study_gives_the_command_lines_corridor_and_matrix(command):
    command(f"field {STUDY} --sources clinics.gpkg --to 500015,4999985 --out a.npy")
    assert np.array_equal(study().corridor("clinics.gpkg", (0, 0)).costs, np.load("a.npy"))
    command(f"matrix {STUDY} clinics.gpkg --out a.csv")
    grid, clinics = study(), gpd.read_file("clinics.gpkg")
    grid.write_matrix("b.csv", grid.matrix("clinics.gpkg"), clinics)
    assert Path("b.csv").read_text() == Path("a.csv").read_text()


def test_shapes_burn_as_their_file_does():
    costs = {1: 3.6 / 5, 2: 3.6 / 3, 3: 3.6}
    grid = wayfield.load(
        "cover.tif", legend=costs, elevation="heights.tif", slope="none", seconds=True
    )
    grid.burn(gpd.read_file("a.gpkg"), "kind", legend={"track": "20km/h"})
    assert_allclose(grid.costs(), study().costs(), 1e-6)


@pytest.mark.parametrize("elevation", [None, "heights.tif", HEIGHTS], ids=["bare", "file", "array"])
def test_terrain_may_come_from_memory_and_a_copy_reloads_alike(elevation):
    name = "heights.tif" if elevation is None else "cover.tif"
    heights = None if elevation is None else "heights.tif"
    expected = wayfield.load(name, elevation=heights, slope="slopes.csv").field((0, 0)).distances
    grid = wayfield.load(name, elevation=elevation, slope=TABLE)
    for each in grid, pickle.loads(pickle.dumps(grid)):
        each.block((0, 1))
        each.reload(name)
        assert np.array_equal(each.field((0, 0)).distances, expected)


def test_a_pickled_study_reloads_with_its_layers():
    twin = pickle.loads(pickle.dumps(study()))
    twin.set_cost((0, 0), (22, 30), cost=1)
    twin.reload("cover.tif")
    assert twin.seconds
    assert np.array_equal(twin.costs(), study().costs())


def test_answers_are_written_as_geopackages():
    grid = study()
    grid.field("clinics.gpkg").isochrones([300, 900]).write("areas.gpkg")
    grid.write_routes("route.gpkg", grid.path((0, 0), (0, 9)))
    grid.site(gpd.read_file("clinics.gpkg")).write_assignments("farms.gpkg")
    areas, route, farms = (gpd.read_file(f"{name}.gpkg") for name in ("areas", "route", "farms"))
    assert {each.crs.to_epsg() for each in (areas, route, farms)} == {32633}
    assert (sorted(areas.level), farms.id.tolist()) == ([300, 900], ["Mill", "Ford"])
    assert route.geometry[0].coords[0] == at(0, 0)


@pytest.mark.parametrize(
    ("keywords", "error", "words"),
    [
        ({"elevation": "heights.tif"}, ValueError, "elevation needs slope or max_grade"),
        ({"elevation": HEIGHTS}, ValueError, "elevation needs slope or max_grade"),
        ({"elevation": HEIGHTS.T, "slope": "none"}, ValueError, "31"),
        ({"max_grade": 1}, ValueError, "max_grade needs elevation"),
        ({"burn": [(Point(0, 0), 1)]}, TypeError, "Grid.burn"),
    ],
)
def test_layers_that_make_no_sense_are_refused(keywords, error, words):
    with pytest.raises(error, match=words):
        wayfield.load("cover.tif", **keywords)

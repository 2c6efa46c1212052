"""Grids placed from memory. Nothing here reads a GIS file, so a build without GDAL passes too."""

import pickle
import subprocess
import sys

import numpy as np
import pyproj
import pytest
import rasterio.crs
import rioxarray  # noqa: F401
import xarray as xr
from affine import Affine
from numpy.testing import assert_allclose
from python_reference import random_costs, random_heights

from wayfield import Frame, Grid

UTM = Affine(30, 0, 500_000, 0, -30, 5_000_000)
EARTH = pyproj.Geod(ellps="WGS84")
UTM_33 = pyproj.CRS(32633)


def data_array(values, crs=32633):
    rows, columns = values.shape
    coords = {"y": 4_999_985 - 30.0 * np.arange(rows), "x": 500_015 + 30.0 * np.arange(columns)}
    return xr.DataArray(values, coords).rio.write_crs(crs)


@pytest.mark.parametrize(
    "crs",
    [32633, np.int64(32633), "EPSG:32633", "epsg:32633", UTM_33, rasterio.crs.CRS.from_epsg(32633),
     UTM_33.to_wkt(), UTM_33.to_wkt("WKT1_GDAL"), "+proj=utm +zone=33 +datum=WGS84"],
    ids=range(9),
)  # fmt: skip
def test_a_system_may_be_named_in_any_usual_way(crs):
    grid = Grid.from_costs(np.ones((3, 4)), transform=UTM, crs=crs)
    assert grid.path((0, 0), (0, 3)).cost == 90
    assert (grid.frame.transform, grid.frame.unit) == (UTM.to_gdal(), "metre")
    expected = pyproj.Transformer.from_crs(32633, 4326, always_xy=True).transform(
        500_045, 4_999_925
    )
    assert_allclose(grid.to_lonlat((2, 1)), expected, atol=1e-8)
    assert grid.locate_lonlat(expected).tolist() == [2, 1]


@pytest.mark.parametrize(
    ("crs", "transform"),
    [
        ("EPSG:4326", Affine(0.01, 0, 10, 0, -0.01, 60)),
        ("EPSG:4326+5773", Affine(0.01, 0, 10, 0, -0.01, 60)),
        ("EPSG:3857", Affine(1000, 0, 1e6, 0, -1000, 8e6)),
    ],
    ids=["degrees", "with heights", "Mercator"],
)
def test_lengths_are_those_on_the_ground(crs, transform):
    grid = Grid.from_walls(np.zeros((9, 9)), transform=transform, crs=pyproj.CRS(crs))
    for goal in (4, 8), (8, 4):
        ends = grid.to_lonlat([(4, 4), goal]).ravel()
        assert grid.path((4, 4), goal).cost == pytest.approx(EARTH.inv(*ends)[2], rel=2e-3)
    flat = Grid.from_walls(np.zeros((9, 9)), transform=transform, crs=pyproj.CRS(crs), planar=True)
    assert flat.path((4, 4), (4, 8)).cost == pytest.approx(4 * transform.a)


def test_a_grid_that_spans_the_globe_wraps():
    grid = Grid.from_costs(np.ones((18, 36)), transform=Affine(10, 0, -180, 0, -10, 90), crs=4326)
    assert len(grid.path((9, 0), (9, 35)).cells) == 2
    assert "edges are joined" in grid.facts["reading"]


def test_grades_allow_for_a_system_in_feet():
    feet = Affine(100, 0, 6_500_000, 0, -100, 1_900_000)
    grid = Grid.from_elevation([[0, 3.048]], transform=feet, crs=2229, slope="tobler")
    assert grid.path((0, 0), (0, 1)).cost == pytest.approx(30.48 * 0.6 * np.exp(3.5 * 0.15), 1e-5)


def test_heights_that_state_their_unit_become_metres():
    in_feet = xr.DataArray([[0, 100]], attrs={"units": "ft"})
    assert Grid.from_elevation(in_feet, slope="none").elevation()[0, 1] == pytest.approx(30.48)
    grid = Grid.from_elevation(
        [[0, 100]], slope="none", transform=UTM, crs=pyproj.CRS("EPSG:32633+6360")
    )
    assert grid.elevation()[0, 1] == pytest.approx(30.48, 1e-5)
    with pytest.raises(ValueError, match="no known unit"):
        Grid.from_elevation(in_feet.assign_attrs(units="K"), slope="none")


@pytest.mark.parametrize(
    ("keywords", "error", "words"),
    [
        ({"transform": UTM.to_gdal()}, TypeError, "either order"),
        ({"transform": tuple(UTM)}, TypeError, "either order"),
        ({"crs": 4326}, ValueError, "crs needs a transform"),
        ({"planar": True}, ValueError, "planar needs a transform"),
        ({"transform": UTM, "crs": "EPSG:1"}, ValueError, "no coordinate system"),
        ({"transform": UTM, "crs": "land.prj"}, ValueError, "no coordinate system"),
        ({"transform": UTM, "crs": 1.5}, TypeError, "crs is"),
        ({"transform": UTM, "crs": 4326}, ValueError, "lies at latitude"),
        ({"transform": UTM, "cell_size": 10}, ValueError, "cell_size does not apply"),
        ({"transform": Affine(30, 10, 0, 0, -30, 0)}, ValueError, "not rectangles"),
        ({"transform": Affine(2e6, 0, 0, 0, -2e6, 7e6), "crs": "ESRI:54009"}, ValueError, "planar"),
    ],
)
def test_what_cannot_be_placed_is_refused(keywords, error, words):
    with pytest.raises(error, match=words):
        Grid.from_costs(np.ones((3, 4)), **keywords)


def test_a_frame_places_another_grid():
    grid = Grid.from_costs([[1, 2]], transform=UTM, crs=32633)
    assert Grid.from_walls([[0, 0]], transform=grid.frame).frame == grid.frame
    assert Grid.from_walls([[0, 0]], transform=Frame(UTM.to_gdal())).frame[:2] == (
        UTM.to_gdal(),
        "",
    )
    grid.assign(Grid.from_costs([[3, 3]], transform=UTM, crs=UTM_33.to_wkt("WKT1_GDAL")))
    assert grid.path((0, 0), (0, 1)).cost == 90
    with pytest.raises(ValueError, match="another place"):
        grid.assign(Grid.from_costs([[3, 3]], transform=UTM, crs=32634))


# ---- DataArrays ----

FORMS = {
    "as it is": lambda array: array,
    "x first": lambda array: array.T,
    "ascending y": lambda array: array[::-1],
    "descending x": lambda array: array[:, ::-1],
    "a band": lambda array: array.expand_dims(band=[1]),
    "a last band": lambda array: array.expand_dims(band=[1], axis=2),
    "other names": lambda array: array.rename(x="easting", y="northing"),
    "a fill value": lambda array: (
        array.fillna(-9999.9).astype("f4").assign_attrs(_FillValue=-9999.9)
    ),
    "no data": lambda array: array.fillna(255).astype("u1").assign_attrs(nodata=255),
    "packed": lambda array: (2 * array - 1).assign_attrs(scale_factor=0.5, add_offset=0.5),
    "lazy": lambda array: array.chunk(7),
}
SOURCE = {"type": "Point", "coordinates": (500_040, 4_999_990)}


@pytest.mark.parametrize("form", FORMS.values(), ids=FORMS)
def test_a_data_array_comes_back_with_its_coordinates(form):
    costs = np.ceil(np.nan_to_num(random_costs(1), posinf=np.nan))
    expected = Grid.from_costs(costs, cell_size=30).field((0, 1)).distances
    given = form(data_array(costs))
    for grid in Grid.from_costs(given), pickle.loads(pickle.dumps(Grid.from_costs(given))):
        found = grid.field(SOURCE).to_xarray()
        assert found.dims == given.dims
        assert found.coords.identical(given.coords)
        assert found.rio.crs.to_epsg() == 32633
        if "easting" in found.dims:
            found = found.rename(easting="x", northing="y")
        assert_allclose(
            found.squeeze().transpose("y", "x").sortby(["x", "y"])[::-1], expected, 1e-6
        )


def test_a_selection_lies_where_its_coordinates_say():
    whole = data_array(np.ones((20, 20))).rio.write_transform()
    assert Grid.from_costs(whole[4::2, 10:]).frame.transform == (500_300, 30, 0, 4_999_895, 0, -60)
    assert Grid.from_costs(whole[5:6]).frame.transform == (500_000, 30, 0, 4_999_850, 0, -30)


def test_longitudes_and_latitudes_are_degrees_even_in_single_precision():
    coords = {"lat": np.arange(-89.95, 90, 0.1, "f8")[:9], "lon": np.arange(0.05, 360, 0.1)}
    array = xr.DataArray(np.ones((9, 3600)), {k: v.astype("f4") for k, v in coords.items()})
    grid = Grid.from_costs(array)
    assert grid.frame.degrees
    assert len(grid.path((8, 0), (8, 3599)).cells) == 2


def test_a_plain_grid_gives_the_coordinates_that_rioxarray_would():
    found = Grid.from_costs(np.ones((3, 4)), transform=UTM, crs=32633).to_xarray()
    assert (found.rio.transform(), found.rio.crs.to_epsg()) == (UTM, 32633)
    assert Grid.from_costs(found).frame.transform == UTM.to_gdal()


def test_a_turned_grid_goes_out_and_comes_in():
    turned = UTM @ Affine.rotation(30)
    found = Grid.from_costs(np.ones((3, 4)), transform=turned, crs=32633).to_xarray()
    assert Grid.from_costs(found).frame.transform == turned.to_gdal()


def test_layers_are_matched_by_their_coordinates():
    costs, heights = data_array(random_costs(2)), data_array(random_heights(2))
    mask = heights > np.nanquantile(heights, 0.99)
    plain = Grid.from_costs(costs.data, elevation=heights.data, slope="tobler", cell_size=30)
    grid = Grid.from_costs(costs, elevation=heights[::-1].T, slope="tobler")
    assert np.array_equal(grid.field(mask[:, ::-1].T).distances, plain.field(mask.data).distances)
    grid.write(2 * costs[::-1])
    assert np.array_equal(grid.costs(), 2 * plain.costs())


@pytest.mark.parametrize(
    ("call", "words"),
    [
        (lambda a: Grid.from_costs(a[[0, 1, 3]]), "'y' are not evenly spaced"),
        (lambda a: Grid.from_costs(a[:1]), "tells no cell size"),
        (lambda a: Grid.from_costs(a.expand_dims(band=[1, 2])), r"isel\(band=0\)"),
        (lambda a: Grid.from_costs(a.rename(x="a", y="b")), "which is y"),
        (lambda a: Grid.from_costs(a.assign_coords(x=a.x.assign_attrs(units="km"))), "kilometres"),
        (lambda a: Grid.from_costs(a, cell_size=10), "cell_size does not apply"),
        (lambda a: Grid.from_costs(a.T, elevation=a.data, slope="none"), "as a DataArray too"),
        (lambda a: Grid.from_costs(a, elevation=a[1:], slope="none"), "must have the shape"),
        (lambda a: Grid.from_costs(a[1:], elevation=a[:-1], slope="none"), "does not line up"),
        (lambda a: Grid.from_costs(a).field(a.rio.write_crs(32634) > 0), "does not line up"),
    ],
)
def test_a_data_array_that_leaves_a_doubt_is_refused(call, words):
    with pytest.raises(ValueError, match=words):
        call(data_array(np.ones((4, 4))))


def test_a_cell_size_may_repeat_the_coordinates_or_stand_in_for_them():
    ones = np.ones((2, 2))
    for array in data_array(ones), xr.DataArray(ones), xr.DataArray(ones, dims=("y", "x")):
        assert Grid.from_costs(array, cell_size=30).path((0, 0), (0, 1)).cost == 30


def test_a_grid_mapping_is_read_without_rioxarray_and_nothing_else_is_imported():
    script = f"""
import sys, numpy as np, wayfield
assert not {{"xarray", "dask", "affine", "pyproj", "shapely", "pandas"}} & set(sys.modules)
import xarray as xr
mapping = ((), 0, {{"crs_wkt": {pyproj.CRS(4326).to_wkt()!r}}})
coords = {{"y": [0.5, -0.5], "x": [0.5, 1.5], "datum": mapping}}
array = xr.DataArray(np.ones((2, 2)), coords, ("y", "x"), attrs={{"grid_mapping": "datum"}})
assert 111e3 < wayfield.Grid.from_costs(array).path((0, 0), (0, 1)).cost < 112e3
assert not {{"rioxarray", "rasterio", "geopandas"}} & set(sys.modules)
"""
    subprocess.run([sys.executable, "-c", script], check=True)

"""What DataArrays and frames say beside their numbers is heeded, or else refused."""

import pickle

import geopandas as gpd
import numpy as np
import pandas as pd
import pytest
import rioxarray  # noqa: F401
import xarray as xr
from affine import Affine
from numpy.testing import assert_allclose
from shapely import LineString, MultiPoint, Point

from wayfield import Graph, Grid, dask_field

pytestmark = pytest.mark.filterwarnings("error::UserWarning", "error::FutureWarning")

ELSEWHERE = Affine(10, 0, 400_000, 0, -10, 5_000_000)
DEGREES = Affine(0.001, 0, 15, 0, -0.001, 45)


def labelled(values):
    rows, columns = np.shape(values)
    y, x = 4_999_985 - 30.0 * np.arange(rows), 500_015 + 30.0 * np.arange(columns)
    return xr.DataArray(values, {"y": y, "x": x})


ONES = labelled(np.ones((8, 12))).rio.write_crs(32633)


def at(row, column):
    return Point(500_015 + 30 * column, 4_999_985 - 30 * row)


def places(**columns):
    return gpd.GeoDataFrame(columns, geometry=[at(1, 1), at(6, 10)], crs=32633)


# ---- Rasters ----


@pytest.mark.parametrize(
    ("given", "keywords", "code", "left"),
    [
        (ONES.drop_vars("spatial_ref"), {"crs": 32633}, 32633, 500_015),
        (ONES.drop_vars("spatial_ref").assign_attrs(crs="EPSG:32633"), {}, 32633, 500_015),
        (ONES, {"crs": 32634}, 32634, 500_015),
        (ONES, {"transform": ELSEWHERE}, 32633, 400_005),
        (ONES.T, {"transform": ELSEWHERE, "crs": 32634}, 32634, 400_005),
    ],
)
def test_results_carry_the_place_that_was_used(given, keywords, code, left):
    terrain = {"elevation": given.sortby("y"), "slope": "tobler", **keywords}
    grid = pickle.loads(pickle.dumps(Grid.from_costs(given, **terrain)))
    first = (given.y == given.y[0]) & (given.x == given.x[0])
    found = grid.field(first).to_xarray()
    for each in found, dask_field(given.chunk(5), first, **terrain):
        assert (each.dims, each.rio.crs.to_epsg(), each.x[0]) == (given.dims, code, left)
        assert each.rio.transform().to_gdal() == grid.frame.transform
        assert_allclose(each, grid.field((0, 0)).to_xarray())
    assert grid.field(found == 0).distance((0, 0)) == 0


def test_results_carry_the_place_that_only_the_heights_gave():
    grid = Grid.from_costs(xr.DataArray(ONES.data, dims=("y", "x")), elevation=ONES, slope="tobler")
    assert (grid.to_xarray().rio.crs.to_epsg(), grid.to_xarray().x[0]) == (32633, 500_015)


@pytest.mark.parametrize("keywords", [{}, {"crs": 32634}, {"transform": ELSEWHERE}])
@pytest.mark.parametrize("form", [lambda w: w, lambda w: w.sortby("y"), lambda w: w[:, ::-1].T])
def test_a_window_is_written_where_its_coordinates_say(form, keywords):
    expected = ONES.copy()
    expected[2:5, 6:10] = np.arange(2, 14).reshape(3, 4)
    window = form(expected[2:5, 6:10])
    for corner in None, (2, 6):
        grid = Grid.from_costs(ONES, **keywords)
        grid.write(window, corner)
        assert_allclose(grid.costs(), expected)
    with pytest.raises(ValueError, match=r"at \(2, 6\), not \(0, 0\)"):
        grid.write(window, (0, 0))
    with pytest.raises(ValueError, match="does not line up"):
        grid.write(window.assign_coords(x=window.x + 10))


def test_auxiliary_longitudes_and_latitudes_place_a_grid():
    lon, lat = 15.0005 + 0.001 * np.arange(12), 44.9995 - 0.001 * np.arange(8)
    expected = Grid.from_costs(ONES.data, transform=DEGREES, crs=4326).field((0, 0)).distances
    for y, x in ("y", "x"), ("j", "i"):
        array = xr.DataArray(ONES.data, {"lon": (x, lon), "lat": (y, lat)}, (y, x))
        for each in array, array.T, array.assign_coords({y: range(8), x: range(12)}):
            assert_allclose(Grid.from_costs(each).field((0, 0)).distances, expected, 1e-6)
    both = {
        "lon": (("y", "x"), lon + 0 * lat[:, None]),
        "lat": (("y", "x"), lat[:, None] + 0 * lon),
    }
    warped = xr.DataArray(ONES.data, both, ("y", "x"))
    with pytest.raises(ValueError, match="two-dimensional coordinates"):
        Grid.from_costs(warped)
    for array, keywords, step in [
        (warped, {"cell_size": 7}, 7),
        (warped, {"planar": True}, 1),
        (ONES.assign_coords(both), {}, 30),
    ]:
        assert Grid.from_costs(array, **keywords).path((0, 0), (0, 1)).cost == step


def test_grades_are_refused_on_what_looks_like_degrees():
    terrain = {"transform": DEGREES, "slope": "tobler"}
    with pytest.raises(ValueError, match=r"crs=4326.*planar=True"):
        Grid.from_elevation(ONES.data, **terrain)
    with pytest.raises(ValueError, match=r"crs=4326.*planar=True"):
        dask_field(None, (0, 0), elevation=ONES.chunk(5).data, **terrain)
    assert Grid.from_elevation(ONES.data, planar=True, **terrain).path((0, 0), (0, 1)).cost < 0.01


@pytest.mark.parametrize("mark", [-32768, -9999, 32767])
def test_heights_that_look_like_no_data_are_refused_whatever_else_is_declared(mark):
    heights = ONES.where(ONES.x > 500_015, mark)
    for each in heights, heights.rio.write_nodata(-5):
        with pytest.raises(ValueError, match="looks like no data"):
            Grid.from_elevation(each, slope="tobler")
        with pytest.raises(ValueError, match="looks like no data"):
            dask_field(None, (0, 3), elevation=each.chunk(5), slope="tobler")
    for each in heights.rio.write_nodata(mark), heights.where(heights == 1):
        assert Grid.from_elevation(each.chunk(5), slope="tobler").survey().walls == 8


def test_walls_whose_no_data_is_0_are_refused():
    walls = labelled(np.eye(3, dtype="u1")).rio.write_nodata(0)
    opened_masked = walls.where(walls > 0).rio.write_nodata(0, encoded=True)
    for each in walls, opened_masked, np.ma.masked_equal(walls.data, 0):
        with pytest.raises(ValueError, match="walls > 0"):
            Grid.from_walls(each)
    assert Grid.from_walls(walls > 0).survey().walls == 3


def test_nan_in_a_raster_of_weights_weighs_nothing():
    weights = xr.full_like(ONES, np.nan)
    weights[3, 4] = 5
    assert Grid.from_costs(ONES).site(weights=weights).sites.tolist() == [[3, 4]]


def test_a_mask_of_numbers_gets_a_hint():
    for mask in ONES, ONES.data, ONES.expand_dims("band"):
        with pytest.raises(ValueError, match="> 0"):
            Grid.from_costs(ONES).field(mask)


def test_levels_past_max_cost_are_refused():
    grid = Grid.from_costs(ONES)
    for travel in grid.field((0, 0), max_cost=90), grid.corridor((0, 0), (0, 1), max_cost=90):
        assert travel.isochrones([60, 90]).levels == [60, 90]
        with pytest.raises(ValueError, match="91 is past max_cost=90"):
            travel.isochrones([60, 91])
        with pytest.raises(ValueError, match="91 is past max_cost=90"):
            travel.picture(levels=[60, 91])


def test_dask_field_names_what_it_does_not_take():
    with pytest.raises(TypeError, match="dask_field has no snap"):
        dask_field(ONES.chunk(5), (0, 0), snap=3)
    with pytest.raises(TypeError, match="read_file"):
        dask_field(ONES.chunk(5), "clinics.gpkg")


# ---- Places ----


def test_places_on_walls_are_named(tmp_path):
    costs = ONES.copy()
    costs[6, 10] = np.nan
    grid, named, path = Grid.from_costs(costs), places(name=["Mill", "Ford"]), tmp_path / "a.csv"
    path.write_text("id,x,y\nMill,500045,4999955\nFord,500315,4999805\n")
    for given in named, path, grid.read_barns(path):
        for ask, what in [
            (grid.field, "sources"),
            (grid.matrix, "sources"),
            (lambda each, **how: grid.matrix((0, 0), each, **how), "targets"),
            (lambda each, **how: grid.corridor((0, 0), each, **how), "targets"),
        ]:
            for short in 0, 5:
                with pytest.warns(UserWarning, match=f"1 of 2 {what} .*: 'Ford'; snap=") as said:
                    ask(given, snap=short)
                assert [each.filename for each in said] == [__file__]
            ask(given, snap=30)
    with pytest.warns(UserWarning, match="1 of 2 sources .*: 'Ford'"):
        dask_field(costs.chunk(5), named)
    with pytest.warns(UserWarning, match="parts on walls.*index 0"):
        grid.field(MultiPoint(list(named.geometry)))
    assert grid.field([(1, 1), (6, 10)]).reached == 95


def test_a_point_set_refuses_places_that_are_not_its_points(tmp_path):
    points, path = Graph.from_points([(0, 0), (1000, 0)]), tmp_path / "a.csv"
    path.write_text("id,x,y\nP,300,400\nB,1000,0\n")
    for given in [Point(300, 400), Point(1000, 0)], path:
        for ask in points.matrix, points.field, lambda each, **how: points.corridor(0, each, **how):
            for short in 0, 499:
                with pytest.raises(ValueError, match="snap"):
                    ask(given, snap=short)
            ask(given, snap=500)
        assert points.matrix(given, snap=500)[0].tolist() == [0, 1000]
    with pytest.raises(ValueError, match="snap"):
        points.site(None, 1, existing=Point(300, 400))
    assert_allclose(points.field(Point(1000, 0)).distances, [1000, 0])


def test_a_series_goes_by_its_index():
    grid, given = Grid.from_costs(ONES), places(people=[2, 40])
    turned, people = given[::-1], given["people"]
    assert grid.site(turned, weights=people).sites.tolist() == [[6, 10]]
    assert grid.field(turned, start_costs=people).distance(given).tolist() == [2, 40]
    assert grid.corridor((1, 1), turned.geometry, target_costs=people).cost == 2
    assert dask_field(ONES.chunk(5), turned, start_costs=people)[1, 1] == 2
    grid.burn(turned, people)
    assert (grid.cost((1, 1)), grid.cost((6, 10))) == (2, 40)
    with pytest.raises(ValueError, match="index of start_costs"):
        grid.field(given, start_costs=pd.Series([1, 2], ["a", "b"]))


@pytest.mark.parametrize("name", ["start_cost_min", "Start cost", "startcost"])
def test_a_column_like_start_cost_is_not_ignored(name):
    grid, given = Grid.from_costs(ONES), places(**{name: [3, 4]})
    with pytest.raises(ValueError, match=f"start_costs='{name}'"):
        grid.field(given)
    assert grid.field(given, start_costs=name).distance(given).tolist() == [3, 4]
    assert grid.field(given, start_costs=0).distance(given).tolist() == [0, 0]


def test_a_frame_without_rows_burns_nothing_and_has_no_barns():
    grid = Grid.from_costs(ONES)
    grid.burn(places()[:0], "wall")
    assert grid.survey().walls == 0
    assert grid.site((2, 3), existing=places()[:0]).sites.tolist() == [[2, 3]]


# ---- Burns ----


@pytest.mark.parametrize(("cost", "legend"), [(7, None), ("toll", None), ("toll", {7: 7})])
def test_empty_shapes_are_left_out_of_a_burn(cost, legend):
    grid = Grid.from_costs(ONES)
    shapes = gpd.GeoDataFrame({"toll": [None, 7, None]}, geometry=[None, at(1, 1), LineString()])
    with pytest.warns(UserWarning, match="1 of 1 shapes are empty"):
        grid.burn(shapes[:1], cost, legend=legend)
    with pytest.warns(UserWarning, match="2 of 3 shapes are empty.*0, 2"):
        grid.burn(shapes, cost, legend=legend)
    assert np.argwhere(grid.costs() == 7).tolist() == [[1, 1]]


@pytest.mark.parametrize("name", ["maxspeed", "KMH", "limit_mph"])
def test_a_column_of_speeds_needs_its_unit(name):
    grid, roads = Grid.from_costs(ONES, seconds=True), places(**{name: [36, 0]})
    with pytest.raises(ValueError, match=f"'{name}:km/h'"):
        grid.burn(roads, name)
    grid.burn(roads, f"{name}:km/h")
    assert_allclose([grid.cost((1, 1)), grid.cost((6, 10))], [0.1, np.inf])


def test_speeds_are_refused_where_they_would_be_added_to_walking():
    grid = Grid.from_elevation(ONES, slope="langmuir")
    roads = places(speed=[50, 50])
    for cost, legend in ("50km/h", None), ("speed:km/h", None), ("speed", {50: "50km/h"}):
        with pytest.raises(ValueError, match=r"langmuir.*adds"):
            grid.burn(roads, cost, legend=legend)

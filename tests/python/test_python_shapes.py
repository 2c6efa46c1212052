"""Places from anything with `__geo_interface__`. A build without GDAL passes these too."""

import geopandas as gpd
import numpy as np
import pytest
import shapely
from affine import Affine
from numpy.testing import assert_allclose
from python_reference import field, free_cells, random_costs
from shapely import LineString, MultiPoint, Point, box

from wayfield import Graph, Grid

UTM = Affine(30, 0, 500_000, 0, -30, 5_000_000)
COSTS = random_costs(3)
CELLS = free_cells(COSTS, 5)


@pytest.fixture
def grid():
    return Grid.from_costs(COSTS, transform=UTM, crs=32633)


def at(row, column):
    return UTM @ (column + 0.5, row + 0.5)


def layer(cells=CELLS, **columns):
    """In longitude and latitude."""
    points = [Point(at(*cell)) for cell in cells]
    return gpd.GeoDataFrame(columns, geometry=points, crs=32633).to_crs(4326)


def centres_in(shape):
    return shapely.contains_xy(shape, *at(*np.indices(COSTS.shape)))


@pytest.mark.parametrize(
    "form",
    [
        lambda points: points,
        lambda points: points.geometry,
        lambda points: points.geometry.array,
        lambda points: points.to_crs(3857),
        lambda points: points.to_crs(32633).__geo_interface__,
        lambda points: points.to_crs(32633).set_crs(None, allow_override=True),
        lambda points: list(points.to_crs(32633).geometry),
        lambda points: MultiPoint(list(points.to_crs(32633).geometry)),
        lambda points: (
            points.__geo_interface__
            | {"crs": {"type": "name", "properties": {"name": "urn:ogc:def:crs:OGC:1.3:CRS84"}}}
        ),
    ],
)
def test_points_serve_wherever_rows_and_columns_do(grid, form):
    points = form(layer())
    assert np.array_equal(grid.field(points).distances, grid.field(CELLS).distances)
    assert np.array_equal(grid.field((0, 0)).distance(points), grid.field((0, 0)).distance(CELLS))
    assert np.array_equal(grid.path_costs(points, (0, 0)), grid.path_costs(CELLS, (0, 0)))
    assert np.array_equal(grid.matrix(points), grid.matrix(CELLS))
    assert grid.path((0, 0), points).goal == grid.path((0, 0), CELLS).goal
    assert grid.site(points, 2).total == grid.site(CELLS, 2).total


def test_one_shape_is_one_point(grid):
    start, goal = Point(at(0, 0)), layer([(9, 30)])
    assert grid.path(start, goal).cost == grid.path((0, 0), (9, 30)).cost
    assert grid.replanner(start, goal).plan().goal == (9, 30)
    assert grid.field(goal).distance(start).shape == ()


def test_start_costs_come_from_a_column(grid):
    delays = [0, 900, 0.5, 20, 300]
    expected = field(COSTS, dict(zip(map(tuple, CELLS), delays, strict=True)), size=30)
    assert_allclose(grid.field(layer(Start_Cost=delays)).distances, expected, 1e-6)
    assert_allclose(grid.field(layer(wait=delays), start_costs="wait").distances, expected, 1e-6)
    points = layer(wait=delays)
    assert_allclose(grid.field(points, start_costs=points.wait).distances, expected, 1e-6)


def test_polygons_are_the_cells_whose_centres_they_hold(grid):
    ring = Point(at(10, 10)).buffer(200).difference(Point(at(10, 10)).buffer(80))
    square = box(*at(20.4, 24.6), *at(17.6, 28.4))
    found = grid.field(gpd.GeoSeries([ring, square], crs=32633).to_crs(4326), start_costs=[0, 7])
    starts = dict.fromkeys(map(tuple, np.argwhere(centres_in(ring))), 0)
    starts |= dict.fromkeys(map(tuple, np.argwhere(centres_in(square))), 7)
    assert_allclose(found.distances, field(COSTS, starts, size=30), 1e-6)
    assert set(found.nearest[centres_in(square) & np.isfinite(COSTS)]) == {1}
    assert np.array_equal(found.nearest == -1, np.isinf(found.distances))


def test_a_siting_takes_farms_barns_and_land_as_shapes(grid, tmp_path):
    weights, land = [1, 50, 2, 3, 4], box(*at(22, 20), *at(0, 29.2))
    expected = grid.site(
        CELLS, 1, weights=weights, allowed=centres_in(land.buffer(1)), existing=[(0, 0)]
    )
    others = {"allowed": land.buffer(1), "existing": layer([(0, 0)], built=[1987])}
    assert grid.site(layer(weight=weights), 1, **others).total == expected.total
    siting = grid.site(layer(homes=weights, name=list("abcde")), 1, weights="homes", **others)
    assert siting.total == expected.total
    siting.write_assignments(tmp_path / "farms.csv")
    assert (tmp_path / "farms.csv").read_text().splitlines()[2].startswith("b,")
    assert grid.site(layer(homes=weights), weights=1).total == grid.site(CELLS).total
    assert grid.site(layer(farm_id=weights)).total == grid.site(CELLS).total


def test_a_burn_lies_over_earlier_ones_and_its_cheapest_shape_wins():
    grid = Grid.from_costs(np.full((20, 20), 5), transform=UTM, corners="always")
    river, road = LineString([at(0, 3), at(19, 17)]), LineString([at(10, 0), at(10, 19)])
    grid.burn(river, "wall")
    assert grid.path((10, 0), (10, 19)).status == "no_path"
    grid.checkpoint()
    ways = gpd.GeoDataFrame({"kind": ["road", "river"], "toll": [2, 9]}, geometry=[road, river])
    grid.burn(ways, "kind", legend={"road": 1, "river": "wall"})
    assert grid.path((10, 0), (10, 19)).cost == 19 * 30
    grid.undo()
    assert grid.path((10, 0), (10, 19)).status == "no_path"
    grid.burn(ways, "toll")
    assert (grid.cost((0, 3)), grid.path((10, 0), (10, 19)).cost) == (9, 2 * 19 * 30)


def test_points_go_to_a_graphs_nearest_nodes():
    graph = Graph.from_edges([0, 1], [1, 2], [2, 3], positions=[(0, 0), (10, 0), (20, 0)])
    assert graph.path(Point(1, 1), Point(19, -1)).cost == 5
    assert graph.field(box(5, -1, 25, 1)).distances.tolist() == [2, 0, 0]


def test_a_source_beside_the_map_is_left_out_with_a_warning(grid):
    with pytest.warns(
        UserWarning, match="1 of 2 shapes cover nothing of the map, at index 1"
    ) as told:
        assert grid.field(layer([(0, 0), (-5, 0)])).distance((0, 0)) == 0
    assert told[0].filename == __file__


@pytest.mark.parametrize(
    ("call", "words"),
    [
        (lambda grid: grid.field(Point(15, 45)), "500000"),
        (lambda grid: grid.site(layer([(0, 0), (-5, 0)])), "cover nothing of the map, at index 1"),
        (lambda grid: grid.matrix(layer([(0, 0), (-5, 0)])), "cover nothing"),
        (lambda grid: grid.site(layer(homes=range(5))), "weights='homes'"),
        (lambda grid: grid.site(layer(weight=[1, 2, None, 4, 5])), "at index 2"),
        (lambda grid: grid.site(layer(), weights="homes"), "no column 'homes'"),
        (lambda grid: grid.site([Point(at(5, 5)).buffer(40)]), "not one point"),
        (lambda grid: grid.field(gpd.GeoSeries([Point(at(0, 0)), None])), "index 1 is empty"),
        (lambda grid: grid.field(Point()), "index 0 is empty"),
        (lambda grid: grid.field(layer()[:0]), "no shapes"),
        (lambda grid: grid.field(layer(), start_costs=[1, 2]), "one number or 5"),
        (lambda grid: grid.burn(layer(k=list("abcde")), "k", legend={"a": 1}), "no entry for 'b'"),
        (lambda grid: grid.burn(layer(), "50km/h"), "seconds=True"),
        (lambda _: Grid.from_costs(COSTS).field(layer()), "no transform"),
    ],
)
def test_shapes_that_leave_a_doubt_are_refused(grid, call, words):
    with pytest.raises(ValueError, match=words):
        call(grid)


def test_isochrones_hold_exactly_the_cells_within_their_levels(grid):
    found = grid.field((0, 0), start_costs=10)
    isochrones = found.isochrones([5, 900, 2500])
    areas = gpd.GeoDataFrame.from_features(isochrones, crs=isochrones.crs)
    assert (areas.level.tolist(), areas.crs.to_epsg()) == ([5, 900, 2500], 32633)
    assert areas.geometry[0].is_empty
    for level, area in zip(areas.level[1:], areas.geometry[1:], strict=True):
        assert area.is_valid
        assert np.array_equal(centres_in(area), found.distances <= level)
        assert area.area == pytest.approx(900 * (found.distances <= level).sum())
    same = grid.isochrones(found.to_xarray(), [5, 900, 2500])
    assert same.__geo_interface__ == isochrones.__geo_interface__


def test_isochrones_as_geojson_are_in_degrees(grid, tmp_path):
    isochrones = grid.field((0, 0)).isochrones(900)
    isochrones.write(tmp_path / "areas.geojson")
    written = gpd.read_file(tmp_path / "areas.geojson").to_crs(32633).geometry[0]
    area = shapely.geometry.shape(isochrones.__geo_interface__["features"][0]["geometry"])
    assert written.symmetric_difference(area).area < 1e-3 * area.area

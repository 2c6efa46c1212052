"""The field of a Dask array equals that of one machine."""

import weakref

import dask
import dask.array as da
import geopandas as gpd
import numpy as np
import pytest
import xarray as xr
from affine import Affine
from dask.distributed import Client
from numpy.testing import assert_allclose
from python_reference import field, random_costs, random_heights
from shapely import LineString, Point

from wayfield import Grid, dask_field

SHAPE = (40, 50)
UNEVEN = ((1, 17, 2, 0, 20), (30, 1, 1, 18))
COSTS, HEIGHTS = random_costs(7, SHAPE, 0.15), random_heights(7, SHAPE)
SOURCES, DELAYS = [(0, 0), (30, 49), (0, 20)], [0, 12.125, 1 / 3]
UTM = Affine(30, 0, 500_000, 0, -30, 5_000_000)


@pytest.fixture(autouse=True)
def _one_thread():
    with dask.config.set(scheduler="sync"):
        yield


def check(costs, chunks, sources=SOURCES, elevation=None, **keywords):
    asked = {k: keywords.pop(k) for k in ("start_costs", "direction", "max_cost") if k in keywords}
    expected = Grid.from_costs(costs, elevation=elevation, **keywords).field(sources, **asked)
    lazy = None if elevation is None else da.from_array(elevation, 13)
    found = dask_field(da.from_array(costs, chunks), sources, elevation=lazy, **asked, **keywords)
    assert isinstance(found, da.Array)
    assert expected.reached > 50
    assert_allclose(found.compute(), expected.distances, 1e-6, 1e-9)


def test_it_is_dijkstras():
    found = dask_field(
        da.from_array(COSTS, 11),
        SOURCES,
        start_costs=DELAYS,
        elevation=HEIGHTS,
        slope="tobler",
        cell_size=30,
    )
    expected = field(COSTS, dict(zip(SOURCES, DELAYS, strict=True)), HEIGHTS, "tobler", size=30)
    assert_allclose(found.compute(), expected, 1e-6)


@pytest.mark.parametrize("chunks", [UNEVEN, 16, -1], ids=["uneven", "even", "one"])
@pytest.mark.parametrize(
    "rules",
    [
        {"moves": 4},
        {"moves": 16, "wrap": "xy"},
        {"corners": "always", "diagonal": 1.5, "wrap": "x"},
        {"corners": "one", "step": "enter", "direction": "to", "wrap": "y"},
        {"cell_size": (2, 3), "start_costs": DELAYS, "max_cost": 150},
        {"transform": Affine(7.2, 0, 0, 0, -4, 80), "crs": 4326, "moves": 16},
        {
            "elevation": HEIGHTS,
            "slope": "langmuir",
            "cell_size": 30,
            "direction": "to",
            "moves": 16,
        },
        {"elevation": HEIGHTS, "slope": {-1: 2, 0: 1, 1: 9}, "max_grade": 0.4, "cell_size": 30},
        {
            "elevation": HEIGHTS,
            "slope": "tobler",
            "transform": Affine(99, 0, 65e5, 0, -99, 19e5),
            "crs": 2229,
        },
    ],
    ids=range(9),
)
def test_every_rule_holds_across_chunks(rules, chunks):
    check(COSTS, chunks, **rules)


@pytest.mark.parametrize("seed", range(6))
def test_chunks_that_are_large_enough_for_strips(seed):
    costs = random_costs(seed, (500, 420), 0.25 if seed % 2 else 0) ** 3
    moves, wrap = (4, 8, 16)[seed % 3], "xy" if seed > 2 else "none"
    check(costs, (260, 140), [(0, 139), (250, 419)], moves=moves, wrap=wrap)


def test_a_spiral_crosses_the_edges_many_times():
    costs, (row, column) = np.full((41, 41), np.inf), (20, 20)
    for leg in range(40):
        down, right = [(0, 1), (1, 0), (0, -1), (-1, 0)][leg % 4]
        for _ in range(2 * (leg // 2 + 1)):
            costs[row, column] = 0.1 + (row * column % 7) / 3
            row, column = row + down, column + right
    check(costs, 14, (20, 20))


def test_chunks_of_walls_and_costs_of_nothing():
    costs = np.where(np.random.default_rng(1).random(SHAPE) < 0.6, 0, COSTS)
    costs[10:20, 10:40] = np.inf
    check(costs, 10, allow_zero=True, start_costs=[1e-3, 5, 1e9])
    check(np.zeros(SHAPE), 10, allow_zero=True, start_costs=0.1, wrap="xy")


def test_sources_on_walls_reach_nothing():
    walls = da.full((6, 6), np.inf, chunks=3)
    assert np.isinf(dask_field(walls, (1, 1)).compute()).all()


def test_a_mask_and_its_start_costs_may_be_lazy():
    mask, delays = np.nanquantile(HEIGHTS, 0.99) < HEIGHTS, np.nan_to_num(HEIGHTS) % 7
    expected = Grid.from_costs(COSTS).field(mask, start_costs=delays).distances
    lazy = [da.from_array(each, size) for each, size in [(COSTS, 16), (mask, 9), (delays, 30)]]
    assert_allclose(dask_field(*lazy[:2], start_costs=lazy[2]).compute(), expected, 1e-6)
    check(COSTS, 16, mask, start_costs=2)


def test_shapes_are_sources_whatever_chunks_they_cross():
    on_an_edge = [Point(UTM @ (16, 32)), LineString([UTM @ (32, 2), UTM @ (32, 20)])]
    others = [Point(UTM @ (15, 15)).buffer(130), LineString([UTM @ (-9, 39), UTM @ (45.1, 28)])]
    places = {"transform": UTM, "crs": 32633}
    check(COSTS, 16, on_an_edge, **places)
    layer = gpd.GeoDataFrame({"start_cost": [400, 0]}, geometry=others, crs=32633).to_crs(4326)
    check(COSTS, 16, layer, **places)
    check(COSTS, 16, Point(-20, 10).buffer(40), transform=Affine(7.2, 0, 0, 0, -4, 80), crs=4326)
    check(COSTS, 16, Point(16, 16).buffer(3.3))


def test_a_side_that_is_straight_in_degrees_bends_as_on_one_machine():
    parallel = gpd.GeoSeries([LineString([(-20, 70), (50, 70)])], crs=4326)
    polar = {"transform": Affine(6e4, 0, -1e6, 0, -6e4, -5e5), "crs": 3995, "planar": True}
    check(COSTS, 6, parallel, **polar)


def test_degrees_that_are_taken_as_lengths_give_no_grades():
    place = {"transform": Affine.scale(1, -1), "crs": 4326, "planar": True}
    with pytest.raises(ValueError, match="give no grades"):
        dask_field(None, (0, 0), elevation=da.ones((4, 4)), slope="tobler", **place)


def test_a_data_array_comes_back_as_one():
    coords = {"y": 30.0 * np.arange(40), "x": 30.0 * np.arange(50)}
    heights = xr.DataArray(
        np.nan_to_num(HEIGHTS, nan=-1).astype("i2"), coords, attrs={"nodata": -1}
    )
    heights = heights.T.expand_dims(band=[1])
    found = dask_field(None, Point(0, 0), elevation=heights.chunk(16), slope="tobler")
    assert found.chunks == heights.chunk(16).chunks
    expected = Grid.from_elevation(heights, slope="tobler").field(Point(0, 0)).to_xarray()
    xr.testing.assert_allclose(found.compute(), expected, rtol=1e-6)
    assert found.attrs == {"units": "s"}


def counted(reads, alive):
    """An array wider than any one grid, which tells which chunks are read and how many are held."""

    def block(block_id=None):
        made = np.ones((4, 4000))
        reads.append((block_id[1], len(alive)))
        alive.add(len(reads))
        weakref.finalize(made, alive.discard, len(reads))
        return made

    return da.map_blocks(block, chunks=((4,), (4000,) * 20), meta=np.empty((0, 0)))


def test_few_chunks_are_held_and_only_those_reached_are_searched():
    reads, alive = [], set()
    found = dask_field(counted(reads, alive), (0, 70_000), max_cost=5000)
    assert sorted(chunk for chunk, _ in reads[:20]) == list(range(20))
    assert sorted(chunk for chunk, _ in reads[20:]) == [16, 17, 18]
    assert found[0, 65_000:65_002].compute().tolist() == [5000, 4999]
    assert np.isinf(found[:, :60_000].compute()).all()
    assert len(reads) == 24
    assert max(held for _, held in reads) <= 2


def test_threads_and_a_cluster_give_the_same():
    with dask.config.set(scheduler="threads"):
        check(COSTS, 16, moves=16)
    cluster = {"n_workers": 2, "threads_per_worker": 1, "dashboard_address": "127.0.0.1:0"}
    with dask.config.set(scheduler=None), Client(**cluster):
        check(COSTS, UNEVEN, elevation=HEIGHTS, slope="tobler", transform=UTM, crs=32633)
        held = da.from_array(COSTS, 16).persist()
        found = dask_field(held, SOURCES).compute(), dask_field(2 * held, SOURCES).compute() / 2
    for each in found:
        assert_allclose(each, Grid.from_costs(COSTS).field(SOURCES).distances, 1e-6)


@pytest.mark.parametrize(
    ("call", "error", "words"),
    [
        (lambda _: dask_field(COSTS, (0, 0)), TypeError, "must be a Dask array"),
        (lambda a: dask_field(a[a[:, 0] > 0], (0, 0)), ValueError, "known number"),
        (lambda a: dask_field(a, (40, 0)), ValueError, "off this grid"),
        (lambda a: dask_field(a, a < 0), ValueError, "at least one source"),
        (lambda a: dask_field(a, a), TypeError, "mask of booleans"),
        (lambda a: dask_field(a, Point(-9, -9)), ValueError, "cover nothing"),
        (lambda a: dask_field(a, (0, 0), snap=3), TypeError, "has no snap"),
        (lambda a: dask_field(a, (0, 0), start_costs=-1), ValueError, "start_costs"),
        (lambda a: dask_field(a, (0, 0), max_cost=-1), ValueError, "cost"),
        (lambda a: dask_field(a, (0, 0), elevation=a), ValueError, "needs slope"),
        (
            lambda a: dask_field(a, (0, 0), elevation=np.full(SHAPE, -9999), slope="none"),
            ValueError,
            "no data",
        ),
        (lambda a: dask_field(a[:4], (0, 0), moves=16, wrap="y"), ValueError, "5"),
        (lambda a: dask_field(da.hstack([a, -a]), (0, 0), max_cost=1), ValueError, "in the chunk"),
    ],
)
def test_what_has_no_meaning_is_refused(call, error, words):
    with pytest.raises(error, match=words):
        call(da.from_array(COSTS, 16))

"""Rasters of people as the farms, and what a study reports of them."""

import pickle
import re

import numpy as np
import pandas as pd
import pytest
import xarray as xr
from python_reference import distances

import wayfield
from wayfield import Frame, Graph, Grid

PLACE = Frame((500_000, 100, 0, 4_000_000, 0, -100))
COSTS = np.random.default_rng(1).integers(1, 5, (6, 8)).astype(float)
PEOPLE = np.random.default_rng(2).integers(0, 4, (6, 8))
GRID = Grid.from_costs(COSTS, transform=PLACE)


def placed(values, size, left=500_000, **attrs):
    rows, columns = np.shape(values)
    x, y = left + size * (np.arange(columns) + 0.5), 4_000_000 - size * (np.arange(rows) + 0.5)
    return xr.DataArray(values, {"y": y, "x": x}, attrs=attrs)


def test_every_form_of_a_population_gives_the_siting_of_its_points(tmp_path):
    cells = np.argwhere(PEOPLE)
    expected = GRID.site(cells, 2, weights=PEOPLE[PEOPLE > 0], gap=0)
    GRID.write_values(tmp_path / "people.tif", PEOPLE)
    for people in [
        PEOPLE,
        PEOPLE.tolist(),
        np.asfortranarray(PEOPLE, np.float32),
        np.where(PEOPLE, PEOPLE, np.nan),
        np.ma.masked_equal(np.where(PEOPLE, PEOPLE, -99), -99),
        placed(np.where(PEOPLE, PEOPLE, -99), 100, _FillValue=-99),
        placed(PEOPLE, 100)[::-1].T.expand_dims("band"),
        placed(np.kron(PEOPLE, np.full((2, 2), 0.25)), 50),
        tmp_path / "people.tif",
        GRID.read_farms(tmp_path / "people.tif"),
    ]:
        siting = GRID.site(people, 2, gap=0)
        assert siting.total == pytest.approx(expected.total)
        assert np.array_equal(siting.farms, cells)
        assert siting.weights == pytest.approx(PEOPLE[PEOPLE > 0])


def test_a_coarser_raster_keeps_its_total_and_so_do_its_loads():
    people = placed([[4, 0, 8], [0, 12, 0]], 200, left=500_100)
    siting = GRID.site(people, 2, loads=people / 2, capacities=7)
    assert (len(siting.farms), siting.farms[0].tolist()) == (12, [0, 1])
    assert (siting.weights.sum(), siting.loads.sum()) == pytest.approx((24, 12))


def test_a_population_in_degrees_comes_onto_a_projected_map():
    grid = Grid.from_costs(COSTS, transform=PLACE, crs=32633)
    lon, lat = grid.to_lonlat((3, 4))
    steps = np.array([-0.0005, 0, 0.0005])
    people = xr.DataArray(np.full((3, 3), 5), {"lat": lat - steps, "lon": lon + steps})
    siting = grid.site(people)
    assert siting.weights.sum() == pytest.approx(45)
    assert siting.farms[siting.weights.argmax()].tolist() == [3, 4]


def test_a_population_goes_to_a_graphs_nearest_nodes():
    ends = [(500_000, 3_999_900), (500_400, 3_999_900)]
    siting = Graph.from_edges([0], [1], positions=ends).site(placed([[1, 2, 3, 4]] * 2, 100))
    assert (siting.weights.tolist(), siting.sites.tolist()) == ([6, 14], [1])


def test_people_who_are_cut_off_must_be_settled():
    lake, people = Grid.from_walls([[0, 0, 0, 1, 0]]), np.array([[5, 0, 6, 2, 1]])
    with pytest.raises(ValueError, match=re.escape('cut_off="skip"')):
        lake.site(people)
    skipping = lake.site(people, cut_off="skip")
    assert (skipping.total, skipping.skipped_farms, skipping.skipped_weight) == (10, 2, 3)
    assert skipping.service.tolist() == ["served", "served", "skipped", "skipped"]
    assert lake.site(people, 2, cut_off="serve").status == "infeasible"


def test_weights_over_the_map_serve_islands_and_ignore_walls():
    lake, people = Grid.from_walls([[0, 0, 0, 1, 0]]), np.array([[5, 0, 6, 2, 1]])
    assert lake.site(None, 2, weights=people).forced.tolist() == [False, True]
    assert lake.site(weights=people, cut_off="skip").skipped_weight == 1


def test_people_off_the_map_are_refused_or_counted():
    people = placed(np.ones((2, 3)), 100, left=499_900)
    with pytest.raises(ValueError, match=re.escape('cut_off="skip"')):
        GRID.site(people)
    siting = GRID.site(people, cut_off="skip")
    assert (siting.skipped_farms, siting.skipped_weight, siting.weights.sum()) == (2, 2, 4)


@pytest.mark.parametrize(
    ("call", "words"),
    [
        (lambda: GRID.site(PEOPLE[:5]), "the shape (6, 8)"),
        (lambda: GRID.site(PEOPLE - 1), "-1"),
        (lambda: GRID.site(PEOPLE * 0), "no farms"),
        (lambda: GRID.site(PEOPLE, weights=PEOPLE), "takes no weights"),
        (lambda: GRID.site(PEOPLE, loads=PEOPLE + 1, capacities=999), "has nobody"),
        (lambda: Grid.from_costs(COSTS).site(placed(PEOPLE[:3], 200)), "the shape (6, 8)"),
        (lambda: GRID.site(PEOPLE, range(1, 9, 2)), "rise by 1"),
        (lambda: GRID.site(PEOPLE, range(3, 3)), "rise by 1"),
        (lambda: GRID.site(PEOPLE, range(1, 10**9)), "65536"),
        (lambda: GRID.site(PEOPLE).shares([2, 1]), "levels must rise"),
    ],
)
def test_a_bad_study_is_refused(call, words):
    with pytest.raises(ValueError, match=re.escape(words)):
        call()


def test_access_before_and_after_equals_dijkstra():
    siting = Grid.from_costs(COSTS).site(PEOPLE, 2, existing=[(0, 0)])
    weights, levels = PEOPLE[PEOPLE > 0], [3.3, 9.9]
    each = distances(COSTS, siting.sites)[:, PEOPLE > 0]
    for kept in siting, pickle.loads(pickle.dumps(siting)):
        for costs, (found, mean, worst, shares) in [
            (each.min(axis=0), (kept.costs, kept.mean, kept.worst, kept.shares)),
            (
                each[-1],
                (kept.costs_before, kept.mean_before, kept.worst_before, kept.shares_before),
            ),
        ]:
            assert found == pytest.approx(costs)
            assert (mean, worst) == pytest.approx((np.average(costs, 0, weights), costs.max()))
            within = [np.average(costs <= level, 0, weights) for level in levels]
            assert shares(levels) == pytest.approx(within)
        assert kept.unserved_weight == kept.unserved_weight_before == 0
    assert GRID.site(PEOPLE).unserved_weight_before == PEOPLE.sum()


def test_a_range_equals_its_sitings_one_by_one(tmp_path):
    sitings = GRID.site(PEOPLE, range(4), existing=[(0, 0)], gap=0)
    alone = [GRID.site(PEOPLE, barns, existing=[(0, 0)], gap=0).total for barns in range(4)]
    for kept in sitings, pickle.loads(pickle.dumps(sitings)):
        assert isinstance(kept, wayfield.Sitings)
        assert kept.totals == pytest.approx(alone)
        assert (kept.barns, [siting.new_count for siting in kept]) == (range(4), [0, 1, 2, 3])
        kept.write_curve(tmp_path / "curve.csv", levels=[250.5, 900])
        written, table = pd.read_csv(tmp_path / "curve.csv"), pd.DataFrame(kept.curve([250.5, 900]))
        pd.testing.assert_frame_equal(written, table, check_dtype=False)
        kept.write_curve(tmp_path / "curve.png")
        assert (tmp_path / "curve.png").read_bytes() == sitings.picture().png
    with pytest.raises(ValueError, match="levels are for the table"):
        sitings.write_curve(tmp_path / "curve.png", levels=1)


def test_a_stop_leaves_every_siting_of_a_range():
    def stop(done, total, gap):
        if not np.isnan(gap):
            raise KeyboardInterrupt

    costs = np.random.default_rng(3).random((400, 400))
    with pytest.raises(KeyboardInterrupt) as stopped:
        wayfield.site_matrix(costs, range(10, 13), gap=0, progress=stop)
    assert [siting.new_count for siting in stopped.value.siting] == [10, 11, 12]
    assert stopped.value.siting[-1].stopped

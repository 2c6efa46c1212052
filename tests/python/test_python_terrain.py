"""Slopes, start costs, corridors and matrices, beside SciPy's Dijkstra."""

import pickle

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose
from python_reference import distances, field, free_cells, random_costs, random_heights

from wayfield import Graph, Grid

TABLE = {-0.7: 3.0, -0.05: 0.8, 0.0: 1.0, 0.6: 5.0}
SLOPES = ["none", "tobler", "langmuir", TABLE]
COSTS, HEIGHTS = random_costs(5, walls=0.1), random_heights(5)
STARTS = {(0, 0): 100.0, (20, 30): 0.25}


def hills(**terrain):
    return Grid.from_costs(COSTS, elevation=HEIGHTS, cell_size=30, **terrain)


def from_starts(grid, **options):
    return grid.field(list(STARTS), start_costs=list(STARTS.values()), **options).distances


@pytest.mark.parametrize("slope", SLOPES, ids=str)
@pytest.mark.parametrize("direction", ["from", "to"])
@pytest.mark.parametrize("max_grade", [np.inf, 0.5])
def test_a_field_over_terrain_is_dijkstras_and_so_is_its_pickles(slope, direction, max_grade):
    expected = field(COSTS, STARTS, HEIGHTS, slope, max_grade, 30, direction)
    assert np.isfinite(expected).sum() > 100
    grid = hills(slope=slope, max_grade=max_grade)
    for each in grid, pickle.loads(pickle.dumps(grid)):
        assert_allclose(from_starts(each, direction=direction), expected, 1e-6)
        assert each.seconds == (slope == "langmuir")
        assert np.array_equal(each.elevation(), HEIGHTS, equal_nan=True)


@pytest.mark.parametrize(
    ("slope", "cost"), [("tobler", 0.6 * np.exp(0.175)), ("langmuir", 0), (TABLE, 1)], ids=str
)
def test_bare_heights_give_seconds_of_walking(slope, cost):
    expected = field(np.full(HEIGHTS.shape, cost), STARTS, HEIGHTS, slope, size=30)
    grid = Grid.from_elevation(np.ma.masked_invalid(HEIGHTS), slope=slope, cell_size=30)
    for each in grid, pickle.loads(pickle.dumps(grid)), grid.inflate(0):
        assert_allclose(from_starts(each), expected, 1e-6)
        assert each.seconds == (slope != TABLE)


def test_a_table_of_slopes_may_come_in_any_form(tmp_path):
    frame = pd.DataFrame({"factor": TABLE.values(), "grade": TABLE.keys()})
    frame.to_csv(tmp_path / "slopes.csv", index=False)
    expected = from_starts(hills(slope=TABLE))
    rows = np.array(list(TABLE.items()))
    for form in rows, rows[::-1].tolist(), frame, frame.to_dict("list"), tmp_path / "slopes.csv":
        assert np.array_equal(from_starts(hills(slope=form)), expected)
    ramp = Grid.from_elevation([[0, 1]], slope={"degrees": [0, 90], "factor": [1, 3]})
    assert pickle.loads(pickle.dumps(ramp)).path((0, 0), (0, 1)).cost == pytest.approx(2)


def test_costs_may_be_declared_seconds():
    grid = Grid.from_costs([[1, 2]], seconds=True)
    assert pickle.loads(pickle.dumps(grid)).field((0, 0)).to_xarray().attrs == {"units": "s"}
    graph = Graph.from_edges([0], [1])
    graph.seconds = True
    assert pickle.loads(pickle.dumps(graph)).seconds


@pytest.mark.parametrize(
    ("call", "words"),
    [
        (hills, "elevation needs slope or max_grade"),
        (lambda: Grid.from_elevation(HEIGHTS), "elevation needs slope or max_grade"),
        (lambda: Grid.from_costs(COSTS, slope="tobler"), "slope needs elevation"),
        (lambda: Grid.from_walls(COSTS, max_grade=1), "max_grade needs elevation"),
        (lambda: hills(slope="toblr"), "slope is one of"),
        (lambda: hills(slope={"factor": [1, 2]}), 'either "grade" or "degrees"'),
        (lambda: hills(slope={0: 1}), "rows"),
        (lambda: hills(slope="tobler", step="enter"), 'step="mean"'),
        (lambda: Grid.from_elevation([[5, -9999]], slope="tobler"), "looks like no data"),
        (lambda: hills(max_grade=-1), "grade"),
        (lambda: Grid.from_costs(COSTS, elevation=HEIGHTS.T, slope="none"), "must have the shape"),
        (lambda: Grid.from_costs(COSTS).field((0, 0), start_costs=-1), "start cost"),
    ],
)
def test_terrain_that_makes_no_sense_is_refused(call, words):
    with pytest.raises(ValueError, match=words):
        call()


def test_start_costs_may_be_an_array_over_the_map():
    delays = np.full(COSTS.shape, np.nan)
    delays[*np.transpose(list(STARTS))] = list(STARTS.values())
    found = Grid.from_costs(COSTS).field(~np.isnan(delays), start_costs=delays)
    assert_allclose(found.distances, field(COSTS, STARTS), 1e-6)


def test_a_corridor_is_the_sum_of_two_fields():
    grid, targets = hills(slope="tobler"), {(0, 30): 0.0, (0, 15): 900.0}
    expected = sum(
        field(COSTS, ends, HEIGHTS, "tobler", size=30, direction=direction)
        for ends, direction in [(STARTS, "from"), (targets, "to")]
    )
    costs = {"start_costs": list(STARTS.values()), "target_costs": list(targets.values())}
    corridor = grid.corridor(list(STARTS), list(targets), **costs)
    assert_allclose(corridor.costs, expected, 1e-6)
    assert (bool(corridor), corridor.cost) == (True, pytest.approx(expected.min()))


def test_a_corridor_without_a_route_says_why():
    grid = Grid.from_walls([[0, 1, 0]])
    for target, status in ((0, 2), "no_path"), ((0, 1), "goal_blocked"):
        corridor = grid.corridor((0, 0), target)
        assert (corridor.status, np.isinf(corridor.costs).all()) == (status, True)
    assert grid.corridor((0, 2), (0, 1), snap=1).cost == 0


def test_a_matrix_is_dijkstras(tmp_path):
    grid, sources, targets = Grid.from_costs(COSTS), free_cells(COSTS, 4), free_cells(COSTS, 7, 1)
    expected = distances(COSTS, sources)[:, *targets.T]
    assert_allclose(grid.matrix(sources, targets), expected, 1e-6)
    limit = np.median(expected)
    near = grid.matrix(sources, targets, max_cost=limit, threads=1)
    assert np.array_equal(np.isinf(near), expected > limit)
    graph = Graph.from_edges(["a", "b"], ["b", "c"], [2, 3], directed=True)
    graph.write_matrix(tmp_path / "costs.csv", graph.matrix(["a", "c"]), ["a", "c"])
    assert pd.read_csv(tmp_path / "costs.csv").to_numpy()[1].tolist() == ["a", "c", 5]


@pytest.mark.parametrize("call", [Grid.corridor, Grid.matrix])
def test_an_exception_in_progress_stops_the_work(call):
    def stop(*_):
        raise KeyboardInterrupt

    grid = Grid.from_costs(random_costs(1, (600, 600)))
    with pytest.raises(KeyboardInterrupt):
        call(grid, [(0, 0), (0, 5)], [(599, 599), (500, 599)], progress=stop, threads=1)


def test_a_picture_shows_levels_and_names():
    grid = hills(slope="langmuir")
    found = grid.field(list(STARTS))
    pictures = [found.picture(), found.picture(levels=[600, 1800]), found.picture(names="AB")]
    pictures += [grid.corridor((0, 0), (9, 30)).picture(names=names) for names in ("AB", "AC")]
    assert len({picture.png for picture in pictures}) == 5
    with pytest.raises(ValueError, match="2 places to name"):
        found.picture(names=["A"])

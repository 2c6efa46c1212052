"""The calls that the manual gives for users of other libraries have those libraries' answers."""

import numpy as np
import pyastar2d
import pytest
import tcod.path
from python_reference import random_costs
from skimage.graph import MCP_Geometric, route_through_array

from wayfield import Grid, site_matrix

COSTS = random_costs(8)
START, GOAL = (0, 0), (22, 30)


@pytest.mark.parametrize(
    ("theirs", "ours"),
    [
        ({}, {}),
        ({"fully_connected": False}, {"moves": 4}),
        ({"sampling": (2, 3)}, {"cell_size": (2, 3)}),
    ],
)
def test_scikit_image_fields(theirs, ours):
    expected, _ = MCP_Geometric(COSTS, **theirs).find_costs([START, GOAL])
    field = Grid.from_costs(COSTS, corners="always", **ours).field([START, GOAL])
    assert field.distances == pytest.approx(expected)


def test_scikit_image_routes():
    cells, cost = route_through_array(COSTS, START, GOAL)
    grid = Grid.from_costs(COSTS, corners="always")
    for route in grid.path(START, GOAL), grid.field(START).route(GOAL):
        assert route.cost == pytest.approx(cost)
        assert np.array_equal(route.cells, cells)


@pytest.mark.parametrize(
    ("diagonal", "rules"), [(False, {"moves": 4}), (True, {"diagonal": 1, "corners": "always"})]
)
def test_pyastar2d(diagonal, rules):
    weights = (COSTS + 1).astype(np.float32)
    cells = pyastar2d.astar_path(weights, START, GOAL, allow_diagonal=diagonal)
    route = Grid.from_costs(weights, step="enter", **rules).path(START, GOAL)
    assert route.cost == pytest.approx(weights[tuple(cells[1:].T)].sum())


def test_tcod():
    cost = np.where(np.isinf(COSTS), 0, COSTS + 1).astype(np.int32)
    rules = {"step": "enter", "diagonal": 3 / 2, "corners": "always"}
    grid = Grid.from_costs(np.where(cost, cost, np.inf), **rules)

    finder = tcod.path.Pathfinder(tcod.path.SimpleGraph(cost=cost, cardinal=2, diagonal=3))
    finder.add_root(START)
    finder.path_to(GOAL)
    assert 2 * grid.path(START, GOAL).cost == finder.distance[GOAL]

    distance = tcod.path.maxarray(cost.shape)
    distance[START] = 0
    tcod.path.dijkstra2d(distance, cost, 2, 3, out=distance)
    expected = np.where(distance == np.iinfo(np.int32).max, np.inf, distance)
    assert 2 * grid.field(START).distances == pytest.approx(expected)


@pytest.mark.filterwarnings("ignore::DeprecationWarning:pulp")
def test_spopt():
    import pulp  # these take seconds to import
    from spopt import locate

    random = np.random.default_rng(1)
    matrix, weights = random.integers(1, 100, (20, 9)), random.integers(1, 5, 20)
    standing, room = np.arange(9) == 4, np.arange(15, 24)
    median = locate.PMedian.from_cost_matrix
    for model, barns, options in [
        (median(matrix, weights, 3), 3, {}),
        (median(matrix, weights, 3, predefined_facilities_arr=standing), 2, {"existing": [4]}),
        (median(matrix, weights, 3, facility_capacities=room), 3, {"capacities": room}),
        (locate.LSCP.from_cost_matrix(matrix, 45), None, {"objective": "fewest", "within": 45}),
        (locate.PCenter.from_cost_matrix(matrix, 3), 3, {"objective": "max"}),
        (
            locate.MCLP.from_cost_matrix(matrix, weights, 15, 3),
            3,
            {"objective": "cover", "within": 15},
        ),
    ]:
        expected = model.solve(pulp.PULP_CBC_CMD(msg=False)).problem.objective.value()
        total = site_matrix(matrix, barns, weights=weights, gap=0, **options).total
        assert total == pytest.approx(expected)

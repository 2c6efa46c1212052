"""Routes, batches and replanning on grids."""

import numpy as np
import pytest
from python_reference import distances, free_cells, random_costs, walked_cost

import wayfield
from wayfield import Grid


def open_grid(shape=(10, 10), **rules):
    return Grid.from_walls(np.zeros(shape, bool), **rules)


@pytest.mark.parametrize("algorithm", ["auto", "astar", "dijkstra", "tiles"])
def test_routes_are_legal_and_cheapest(algorithm):
    costs = random_costs(1)
    grid = Grid.from_costs(costs)
    expected = distances(costs, [(0, 0)])[0]
    for goal in map(tuple, free_cells(costs, 30)):
        route = grid.path((0, 0), goal, algorithm=algorithm)
        assert route.cost == pytest.approx(expected[goal])
        assert bool(route) == np.isfinite(expected[goal])
        if route:
            assert walked_cost(costs, route.cells) == pytest.approx(route.cost)
            assert (tuple(route.cells[0]), tuple(route.cells[-1])) == ((0, 0), goal)


def test_a_route_indexes_its_array():
    costs = np.array([[1, 2, 3], [np.inf, np.inf, 4]])
    route = Grid.from_costs(costs).path((0, 0), (1, 2))
    assert costs[route.index].tolist() == [1, 2, 3, 4]


def test_cells_are_the_callers_own():
    grid = open_grid()
    cells = grid.path((0, 0), (0, 2)).cells
    grid.path((5, 5), (9, 9))
    del grid
    assert cells.flags.owndata
    assert cells.flags.writeable
    assert cells.tolist() == [[0, 0], [0, 1], [0, 2]]


def test_shapes():
    grid = open_grid()
    assert grid.path((2, 2), (7, 8)).cost == pytest.approx(8.0710678)
    assert len(grid.path((2, 2), (7, 8), shape="turns").cells) == 3
    smooth = grid.path((2, 2), (7, 8), shape="smooth")
    assert (smooth.cost, smooth.cells.tolist()) == (pytest.approx(7.8102497), [[2, 2], [7, 8]])


@pytest.mark.parametrize(
    ("rules", "cost"),
    [
        ({}, 4),
        ({"corners": "one"}, 2 * 2**0.5),
        ({"corners": "always", "diagonal": 1}, 2),
        ({"corners": "always", "moves": 4}, 4),
        ({"cell_size": 3}, 12),
        ({"cell_size": (10, 1)}, 22),
        ({"cpu": "baseline"}, 4),
    ],
)
def test_movement_rules(rules, cost):
    grid = Grid.from_walls([[0, 1, 0], [0, 0, 0]], **rules)
    assert grid.path((0, 0), (0, 2)).cost == pytest.approx(cost)


def test_a_step_can_cost_the_cell_it_enters():
    grid = Grid.from_costs([[1, 5]], step="enter")
    assert (grid.path((0, 0), (0, 1)).cost, grid.path((0, 1), (0, 0)).cost) == (5, 1)
    assert not grid.symmetric


def test_answers_that_fall_short():
    grid = Grid.from_walls([[1, 0, 0, 1, 0]])
    assert grid.path((0, 0), (0, 2)).status == "start_blocked"
    assert grid.path((0, 1), (0, 3)).status == "goal_blocked"
    assert grid.path((0, 1), (0, 2), max_cost=0.5).status == "no_path"
    none = grid.path((0, 1), (0, 4))
    assert (none.status, none.cost, none.cells.shape) == ("no_path", np.inf, (0, 2))
    partial = grid.path((0, 1), (0, 4), partial=True)
    assert (partial.status, bool(partial), partial.cells[-1].tolist()) == ("partial", False, [0, 2])
    assert grid.path((0, 0), (0, 2), snap=1).start == grid.snap((0, 0), 1) == (0, 1)
    assert grid.snap((0, 0), 0.5) is None


@pytest.mark.parametrize("form", [list, tuple, np.array])
def test_the_cheapest_of_several_goals(form):
    route = open_grid().path((0, 0), form([(9, 9), (0, 3)]))
    assert (route.cost, route.goal, route.goal_index) == (3, (0, 3), 1)


def test_a_budget_pauses_and_resumes():
    grid = Grid.from_costs(random_costs(2, (80, 80)))
    whole = grid.path((0, 0), (79, 79), algorithm="astar")
    route = first = grid.path((0, 0), (79, 79), algorithm="astar", budget=100)
    slices = 1
    while route.status == "out_of_budget":
        grid.path((0, 0), (0, 5))  # other queries leave a paused search alone
        route = route.resume(100)
        slices += 1
    assert slices > 5
    assert np.array_equal(route.cells, whole.cells)
    with pytest.raises(ValueError, match="no paused search"):
        first.resume()


def test_explored_holds_the_route():
    route = open_grid((40, 40)).path((0, 0), (3, 3), algorithm="astar", explored=True)
    assert route.explored[route.index].all()
    assert not route.explored[39, 39]


@pytest.mark.parametrize("threads", [None, 1, 3])
def test_a_batch_equals_single_queries(threads):
    costs = random_costs(3)
    grid = Grid.from_costs(costs)
    starts, goals = free_cells(costs, 50, 1), free_cells(costs, 50, 2)
    routes = grid.paths(starts, goals, threads=threads)
    assert len(routes) == 50
    for route, start, goal in zip(routes, starts, goals, strict=True):
        assert np.array_equal(route.cells, grid.path(start, goal).cells)
    assert grid.path_costs(starts, goals, threads=threads) == pytest.approx(routes.costs)


def test_batches_broadcast():
    grid = open_grid()
    ends = np.array([(0, 0), (0, 3), (0, 7)])
    assert grid.paths((0, 1), ends).costs.tolist() == [1, 2, 6]
    assert grid.path_costs(ends[:, None], ends).tolist() == [[0, 3, 7], [3, 0, 4], [7, 4, 0]]
    assert grid.paths([], []) == []


@pytest.mark.parametrize("algorithm", ["auto", "lpa", "fresh"])
def test_the_maze_is_cut_once_and_then_twice(algorithm):
    maze = [[0, 0, 0, 0], *[[1, 0, 1, 0]] * 4, [0, 0, 0, 0]]
    grid = Grid.from_walls(maze, diagonal=1, corners="always")
    replanner = grid.replanner((0, 3), (5, 0), algorithm=algorithm)
    assert replanner.plan().cost == 6
    assert replanner.plan().changed is False
    grid.block((3, 1))
    route = replanner.plan()
    assert (route.cost, route.changed) == (7, True)
    grid.block((3, 3))
    assert replanner.plan().status == "no_path"
    grid.unblock((0, 0), (5, 3))
    replanner.set_start((1, 1))
    replanner.set_goal((4, 1))
    assert replanner.plan().cost == 3


def test_a_plan_goes_on_after_its_budget():
    grid = Grid.from_costs(random_costs(2, (80, 80)))
    replanner = grid.replanner((0, 0), (79, 79), algorithm="lpa")
    assert replanner.plan(budget=10).status == "out_of_budget"
    route = replanner.plan()
    assert route.cost == pytest.approx(grid.path((0, 0), (79, 79)).cost)
    assert replanner.explored()[route.index].all()


def test_estimates_need_lpa():
    grid = open_grid()
    replanner = grid.replanner((0, 0), (0, 5), algorithm="lpa")
    replanner.plan()
    assert replanner.estimates((0, 3)) == (pytest.approx(3), pytest.approx(3), False)
    with pytest.raises(wayfield.UnsupportedError):
        grid.replanner((0, 0), (0, 5), algorithm="fresh").estimates((0, 3))


def test_edits_and_undo():
    grid = open_grid((2, 3))
    grid.checkpoint()
    grid.block([(0, 0), (1, 2)])
    grid.checkpoint()
    grid.set_cost((0, 1), (1, 1), cost=4)
    grid.write([[7]], at=(0, 2))
    assert grid.costs().tolist() == [[np.inf, 4, 7], [1, 4, np.inf]]
    assert (grid.cost((0, 2)), grid.survey()) == (7, (2, 1, 1, 7))
    grid.undo()
    assert grid.costs().tolist() == [[np.inf, 1, 1], [1, 1, np.inf]]
    grid.undo()
    assert (grid.costs() == 1).all()
    with pytest.raises(ValueError, match="undo"):
        grid.undo()


def test_a_map_takes_on_another():
    grid, other = open_grid((2, 2)), Grid.from_costs([[1, 2], [3, np.inf]])
    grid.assign(other)
    version = grid.version
    grid.assign(grid)
    grid.assign(other)
    assert np.array_equal(grid.costs(), other.costs())
    assert grid.version == version > 0


def test_an_inflated_grid_follows_its_source():
    grid = open_grid((9, 9))
    wide = grid.inflate(1.0)
    replanner = wide.replanner((4, 0), (4, 8))
    assert replanner.plan().cost == 8
    grid.block((0, 4), (2, 4))
    grid.block((5, 4), (8, 4))
    assert grid.path((4, 0), (4, 8)).cost == 8
    assert replanner.plan().status == wide.path((4, 0), (4, 8)).status == "no_path"
    with pytest.raises(ValueError, match="source"):
        wide.block((0, 0))
    grid.unblock((0, 0), (8, 8))
    del grid
    assert replanner.plan().cost == 8

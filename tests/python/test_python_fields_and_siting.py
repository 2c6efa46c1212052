"""Fields and siting."""

import itertools

import numpy as np
import pytest
from python_reference import distances, free_cells, random_costs, walked_cost

import wayfield
from wayfield import Graph, Grid


def test_a_field_equals_dijkstra_before_and_after_repair():
    costs = random_costs(4)
    grid = Grid.from_costs(costs)
    sources = [(0, 0), (22, 30)]
    field = grid.field(sources)
    before = field.distances
    each = distances(costs, sources)
    assert before == pytest.approx(each.min(axis=0))
    assert np.array_equal(field.nearest, np.where(np.isinf(before), -1, each.argmin(axis=0)))
    assert field.reached == np.isfinite(before).sum()
    assert field.max == before[np.isfinite(before)].max()

    grid.block((3, 10), (20, 12))
    costs[3:21, 10:13] = np.inf
    with pytest.raises(ValueError, match="update"):
        field.next((0, 5))
    field.update()
    assert field.distances == pytest.approx(distances(costs, sources).min(axis=0))
    assert before == pytest.approx(each.min(axis=0))


def test_a_field_steers_a_crowd_home():
    costs = random_costs(5)
    field = Grid.from_costs(costs).field((0, 0), direction="to")
    units = first = free_cells(costs, 100)
    reached = np.isfinite(field.distance(units))
    steps = field.directions[tuple(units[reached].T)]
    assert np.array_equal(np.transpose(np.divmod(steps, 31)), field.next(units)[reached])
    for _ in range(200):
        units = field.next(units)
    assert (units[reached] == 0).all()
    assert np.array_equal(units[~reached], first[~reached])

    route = field.route((22, 30))
    assert route.cells[[0, -1]].tolist() == [[22, 30], [0, 0]]
    assert walked_cost(costs, route.cells) == pytest.approx(field.distance((22, 30)))


def test_a_cost_limit_and_a_blocked_source():
    grid = Grid.from_walls([[0, 0, 0, 0, 1]])
    assert grid.field((0, 0), max_cost=2.5).distances.tolist() == [[0, 1, 2, np.inf, np.inf]]
    assert grid.field((0, 4)).status == "start_blocked"


def test_one_barn_and_its_surface():
    costs = random_costs(6, walls=0.1)
    farms = np.array([(0, 0), (0, 20), (22, 30), (9, 30)])
    weights = [1, 2, 3, 0.5]
    totals = np.tensordot(weights, distances(costs, farms), 1)
    siting = Grid.from_costs(costs).site(farms, weights=weights, surface=True)
    assert (siting.status, siting.total) == ("optimal", pytest.approx(totals.min()))
    assert totals[tuple(siting.sites[0])] == pytest.approx(totals.min())
    assert siting.surface[np.isfinite(costs)] == pytest.approx(totals[np.isfinite(costs)])
    assert siting.costs @ weights == pytest.approx(siting.total)
    assert siting.routes().costs == pytest.approx(siting.costs)
    assert np.array_equal(siting.farms, farms)


@pytest.mark.parametrize("objective", ["sum", "max", "cover"])
def test_a_matrix_equals_brute_force(objective):
    random = np.random.default_rng(7)
    matrix, weights = random.integers(1, 100, (20, 9)), random.integers(1, 5, 20)
    nearest = np.array([matrix[:, c].min(axis=1) for c in itertools.combinations(range(9), 3)])
    best = {
        "sum": (nearest @ weights).min(),
        "max": nearest.max(axis=1).min(),
        "cover": ((nearest <= 15) @ weights).max(),
    }
    within = {"within": 15} if objective == "cover" else {}
    siting = wayfield.site_matrix(matrix, 3, weights=weights, objective=objective, gap=0, **within)
    assert (siting.status, siting.total) == ("optimal", best[objective])
    assert np.array_equal(siting.costs, matrix[range(20), siting.sites[siting.assigned]])


@pytest.mark.parametrize(
    "allowed",
    [[(0, 1), (0, 2)], np.array([[0, 1, 1, 0, 0, 0, 0]], bool), [[0, 255, 255, 0, 0, 0, 0]]],
)
def test_allowed_land_and_existing_barns(allowed):
    grid = Grid.from_walls(np.zeros((1, 7)))
    siting = grid.site([(0, 0), (0, 6)], allowed=allowed, existing=(0, 5))
    assert (siting.sites.tolist(), siting.new_count, siting.total) == ([[0, 1], [0, 5]], 1, 2)
    assert siting.assigned.tolist() == [0, 1]


def test_a_mask_that_could_be_a_list_is_refused():
    graph = Graph.from_edges([0, 1, 2], [1, 2, 3])
    with pytest.raises(ValueError, match="booleans"):
        graph.site(allowed=[0, 0, 0, 1])
    assert graph.site(allowed=[False, False, False, True]).sites.tolist() == [3]


def test_weights_over_the_map():
    grid = Grid.from_walls([[0, 0, 0, 0], [1, 1, 1, 0]])
    people = np.array([[1, 0, 0, 5], [0, 0, 0, 1]])
    for farms in (None, people > 0):
        siting = grid.site(farms, weights=people)
        assert (siting.sites.tolist(), siting.total) == ([[0, 3]], 4)
        assert siting.picture().png


def test_farms_that_cannot_be_served_are_named():
    siting = Grid.from_walls([[0, 0, 1, 0]]).site([(0, 0), (0, 1), (0, 2), (0, 3)])
    assert (siting.status, bool(siting), siting.total) == ("infeasible", False, np.inf)
    assert siting.service.tolist() == ["served", "served", "on_wall", "cut_off"]
    assert siting.assigned.tolist() == [0, 0, -1, -1]


@pytest.mark.parametrize("direction", ["to", "from"])
def test_where_barns_tie_a_route_leads_to_the_one_that_was_assigned(direction):
    for on in Graph.from_points([(0, 0), (0, 3), (0, 6)]), Graph.from_edges([0, 1], [1, 2]):
        for barns in [0, 2], [2, 0]:
            siting = on.site([1], 0, existing=barns, direction=direction)
            assert siting.sites[siting.assigned[0]] in siting.routes()[0].cells


def test_weights_on_walls_are_not_read_where_every_cell_is_a_farm():
    siting = Grid.from_costs([[np.nan, 2, 2]]).site(weights=[[np.nan, 3, 8]])
    assert (siting.sites.tolist(), siting.total) == ([[0, 2]], 6)


def test_a_barn_that_an_island_forces_is_marked():
    siting = Grid.from_walls([[0, 0, 0, 1, 0]]).site([(0, 0), (0, 2), (0, 4)], 2)
    assert siting.forced.tolist() == [False, True]
    assert "1 forced" in repr(siting)

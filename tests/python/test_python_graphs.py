"""Graphs and point sets."""

import numpy as np
import pytest
from scipy import sparse
from scipy.sparse import csgraph

from wayfield import Graph, UnsupportedError


@pytest.mark.parametrize("directed", [True, False])
@pytest.mark.parametrize("kind", [sparse.coo_array, sparse.csr_matrix, sparse.csc_array])
def test_a_sparse_matrix_gives_scipys_answers(directed, kind):
    random = np.random.default_rng(1)
    ends = random.integers(0, 40, (2, 150))
    matrix = kind((random.integers(0, 9, 150).astype(float), tuple(ends)), shape=(40, 40))
    expected = csgraph.dijkstra(matrix.tocsr(), directed=directed)
    graph = Graph.from_sparse(matrix, directed=directed)
    nodes = np.arange(40)
    assert graph.path_costs(nodes[:, None], nodes) == pytest.approx(expected)
    assert graph.field(3).distances == pytest.approx(expected[3], abs=1e-6)
    assert graph.field(3, direction="to").distances == pytest.approx(expected[:, 3], abs=1e-6)


def test_ids_edits_and_replanning():
    graph = Graph.from_edges(
        [0, 1, 0], [1, 2, 2], [1, 1, 5], directed=[True, False, False], ids=["mill", "ford", "村"]
    )
    assert graph.ids[graph.path("mill", "村").cells].tolist() == ["mill", "ford", "村"]
    assert graph.path("村", "mill").cost == 5
    assert graph.path(0, ["村", "ford"]).goal == 1
    replanner = graph.replanner("mill", "村")
    graph.set_cost("ford", cost=2)
    assert replanner.plan().cost == 4
    graph.block("ford", "村")
    assert replanner.plan().cells.tolist() == [0, 2]
    assert graph.edges().costs.tolist() == [1, np.inf, 5]
    assert graph.costs().tolist() == [0, 2, 0]


def test_a_point_set_joins_every_pair():
    graph = Graph.from_points(np.argwhere(np.ones((10, 10))))
    start, goal = graph.locate_world([(2.2, 1.9), (8, 7)])
    route = graph.path(start, goal)
    assert route.cost == pytest.approx(7.8102497)
    assert graph.to_world(route.cells).tolist() == [[2, 2], [8, 7]]
    assert np.array_equal(graph.positions[route.index], [[2, 2], [8, 7]])


def test_every_node_is_a_farm_by_default():
    siting = Graph.from_edges(range(4), range(1, 5)).site()
    assert (siting.sites.tolist(), siting.total) == ([2], 6)


def test_costs_to_many_places_take_the_hierarchy_by_name():
    ring = Graph.from_edges([0, 1, 2, 3], [1, 2, 3, 0], [1, 2, 4, 8], directed=True)
    how = {"algorithm": "hierarchy"}
    assert ring.field(1, **how).distances.tolist() == [14, 0, 2, 6]
    assert ring.corridor(0, 2, **how).costs.tolist() == [3, 3, 3, 18]
    assert ring.matrix([3], [1, 2], **how).tolist() == [[9, 11]]
    assert ring.site([0, 1], **how).total == 1
    with pytest.raises(UnsupportedError, match="dijkstra or hierarchy"):
        ring.matrix([3], algorithm="astar")

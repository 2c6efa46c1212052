"""Pickles and copies."""

import copy
import json
import pickle
from pathlib import Path

import numpy as np
import pytest
from python_reference import random_costs

import wayfield
from wayfield import Graph, Grid


def revived(value):
    return pickle.loads(pickle.dumps(value))


@pytest.mark.parametrize("costs", [random_costs(1), np.ones((23, 31)), np.full((23, 31), 0.5)])
def test_a_pickled_grid_keeps_rules_costs_and_blocks(costs):
    grid = Grid.from_costs(costs, moves=4, step="enter", cell_size=(2, 3))
    grid.block((1, 5), (22, 6))
    twin = revived(grid)
    assert np.array_equal(twin.field((0, 0)).distances, grid.field((0, 0)).distances)
    twin.unblock((0, 0), (22, 30))
    assert np.array_equal(twin.costs(), costs)


def test_a_copy_is_apart_from_its_original():
    grid = Grid.from_costs([[1, 2, 3]])
    grid.set_cost((0, 1), cost=0)
    for twin in (copy.copy(grid), copy.deepcopy(grid)):
        twin.block((0, 0))
        assert twin.costs().tolist() == [[np.inf, 0, 3]]
    assert grid.cost((0, 0)) == 1


def test_a_pickled_inflated_grid_follows_its_pickled_source():
    grid = Grid.from_walls(np.zeros((5, 5)))
    source, wide = revived((grid, grid.inflate(1)))
    source.block((2, 2))
    assert wide.survey().walls == 5


@pytest.mark.parametrize("point_set", [False, True])
def test_a_pickled_graph_keeps_its_edits(point_set):
    places = {"positions": [(0, 0), (3, 4), (6, 0), (3, -9)], "ids": "abcd"}
    if point_set:
        graph = Graph.from_points(**places)
    else:
        graph = Graph.from_edges([0, 1, 0, 0], [1, 2, 2, 3], [5, 5, 6, 1], **places)
    graph.block("a", "c")
    graph.block("d")
    graph.set_cost("b", cost=0.5)
    twin = revived(graph)
    assert twin.path_costs("a", ["c", "d"]).tolist() == [10.5, np.inf]
    twin.unblock("a", "c")
    assert twin.path("a", "c").cost == 6
    assert np.array_equal(twin.positions, places["positions"])


def test_a_pickle_closes_no_more_parallel_edges_than_were_closed():
    graph = Graph.from_edges([0, 0], [1, 1], [1, 2], directed=[False, True])
    graph.block(1, 0)
    assert revived(graph).edges().costs.tolist() == graph.edges().costs.tolist() == [np.inf, 2]
    twin = revived(graph)
    twin.unblock(1, 0)
    assert twin.edges().costs.tolist() == [1, 2]


def test_a_copy_reads_and_writes_files_as_its_original_does(tmp_path):
    (tmp_path / "first.csv").write_text("5,6\n")
    (tmp_path / "later.csv").write_text("6,6\n")
    twin = revived(wayfield.load(tmp_path / "first.csv", legend="5=1,6=2"))
    twin.reload(tmp_path / "later.csv")
    assert twin.costs().tolist() == [[2, 2]]


def test_a_copy_of_a_layer_of_points_keeps_its_coordinate_system(tmp_path):
    point = {"type": "Point", "coordinates": [500000, 0]}
    layer = {
        "type": "FeatureCollection",
        "crs": {"type": "name", "properties": {"name": "EPSG:32633"}},
        "features": [{"type": "Feature", "properties": {}, "geometry": point}],
    }
    (tmp_path / "a.geojson").write_text(json.dumps(layer))
    assert revived(wayfield.load(tmp_path / "a.geojson")).to_lonlat(0) == pytest.approx([15, 0])


def test_results_pickle_without_their_map():
    grid = Grid.from_costs(random_costs(1, (200, 200)))
    route, siting = grid.path((0, 0), (0, 3)), grid.site([(0, 0), (0, 3)])
    assert len(pickle.dumps((route, siting))) < 3000
    assert np.array_equal(revived(route).cells, route.cells)
    assert revived(siting).total == siting.total


def samples():
    """One of everything that pickles. `formatN.pickle` holds them as format N wrote them."""
    grid = Grid.from_costs([[1, 2.5, 1], [1, np.inf, 3]], corners="one", step="enter")
    grid.block((1, 0))
    graph = Graph.from_edges([0, 1], [1, 2], [2, 3], directed=[True, False], ids="abc")
    walls = Grid.from_walls([[0, 0, 0, 1]]).inflate(1)
    return grid, walls, graph, grid.path((0, 0), (1, 2)), grid.site([(0, 0), (0, 2)], 2)


def test_pickles_of_every_format_stay_readable():
    stored = [Path(__file__).with_name(f"format{n}.pickle").read_bytes() for n in (1, 2)]
    assert b"wayfield._" not in pickle.dumps(samples())
    for grid, walls, graph, route, siting in *map(pickle.loads, stored), revived(samples()):
        assert grid.costs().tolist() == [[1, 2.5, 1], [np.inf, np.inf, 3]]
        assert grid.path((0, 0), (1, 2)).cost == route.cost == 6.5
        assert route.cells.tolist() == [[0, 0], [0, 1], [0, 2], [1, 2]]
        assert walls.survey().walls == 2
        assert graph.path_costs(["a", "c"], ["c", "a"]).tolist() == [5, np.inf]
        assert (siting.sites.tolist(), siting.assigned.tolist()) == ([[0, 0], [0, 2]], [0, 1])


def test_a_siting_of_format_1_says_what_it_lacks():
    siting = revived(pickle.loads(Path(__file__).with_name("format1.pickle").read_bytes())[-1])
    assert (siting.costs.tolist(), siting.service.tolist()) == ([0, 0], ["served"] * 2)
    assert (siting.reason, siting.site_ids, siting.forced.any()) == (None, [None] * 2, False)
    assert np.isnan([*siting.loads, *siting.costs_before]).all()
    with pytest.raises(ValueError, match="lacks its farms' weights"):
        siting.shares(1)


def test_a_siting_of_format_2_has_its_study():
    siting = pickle.loads(Path(__file__).with_name("format2.pickle").read_bytes())[-1]
    assert (siting.loads.tolist(), siting.shares(1).tolist()) == ([1, 1], [1])


def with_rules(grid, change):
    state = grid.__getstate__()
    twin = Grid.__new__(Grid)
    twin.__setstate__(state | {"rules": change(state["rules"])})
    return twin


def test_rules_keep_their_places_in_a_pickle():
    grid = Grid.from_costs(
        [[1]], moves=4, corners="always", step="enter", cell_size=(3, 5), allow_zero=True
    )
    assert grid.__getstate__()["rules"][:8] == (4, 2, np.sqrt(2), 1, 3, 5, 1, 0)


def test_a_rule_that_a_pickle_lacks_gets_its_default():
    grid = Grid.from_costs([[1, 1], [1, 3]], moves=4, step="enter")
    assert with_rules(grid, lambda rules: rules).path((0, 0), (1, 1)).cost == 4
    assert with_rules(grid, lambda rules: rules[:1]).path((0, 0), (1, 1)).cost == 3


def test_a_rule_of_a_later_release_is_refused():
    with pytest.raises(ValueError, match="later release"):
        with_rules(Grid.from_costs([[1]]), lambda rules: (*rules, 1))


def test_what_format_1_allowed_or_left_out_is_migrated(tmp_path):
    stored = Path(__file__).with_name("format1_more.pickle").read_bytes()
    with_reach_within_radius, with_parallel_edges, from_a_file = pickle.loads(stored)
    assert with_reach_within_radius.costs().tolist() == [[1, 1, np.inf, np.inf]]
    assert with_parallel_edges.path(2, 0).status == "no_path"
    with_parallel_edges.unblock(1, 0)
    assert with_parallel_edges.path(2, 0).cost == 6
    for grid in from_a_file, revived(from_a_file):
        assert grid.costs().tolist() == [[1, 6], [7, 8]]
        with pytest.raises(ValueError, match="does not say how its map was read"):
            grid.reload(tmp_path / "later.csv")


def test_a_pickle_of_a_later_format_is_refused():
    for sample in samples():
        blank = type(sample).__new__(type(sample))
        with pytest.raises(ValueError, match="format 99"):
            blank.__setstate__(sample.__getstate__() | {"format": 99})

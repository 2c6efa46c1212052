"""Graphs from networkx, from lines and from OpenStreetMap, and the edges that routes take."""

import json
import pickle
from pathlib import Path

import geopandas as gpd
import networkx as nx
import numpy as np
import pandas as pd
import pytest
import shapely
from python_streets import CRS, addresses, save_graphml, town

import wayfield
from wayfield import Graph


@pytest.fixture(autouse=True)
def _in_a_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def revived(value):
    return pickle.loads(pickle.dumps(value))


# ---- networkx ----


@pytest.mark.parametrize("cost", [None, "travel_time"])
def test_an_osmnx_graph_is_asked_by_its_own_ids(cost):
    source = town()
    graph, nodes, edges = Graph.from_networkx(source, cost=cost), list(source), list(source.edges)
    assert (graph.streets, graph.seconds) == (True, cost is not None)
    expected = nx.floyd_warshall_numpy(source, weight=cost or "length")
    assert revived(graph).matrix(np.array(nodes)) == pytest.approx(expected)
    route = graph.path(nodes[0], nodes[-1])
    assert route.nodes == nx.shortest_path(source, nodes[0], nodes[-1], cost or "length")
    taken = [source.edges[edges[index]] for index in route.edge_indices]
    assert route.edges == [str(edge["osmid"]) for edge in taken]
    whole = shapely.line_merge(shapely.MultiLineString([edge["geometry"] for edge in taken]))
    assert shapely.geometry.shape(route).equals(whole)


@pytest.mark.parametrize("crs", [CRS, "epsg:4326", "EPSG:4269"])
def test_a_graph_agrees_with_its_graphml(crs):
    source = town()
    source.graph["crs"] = crs
    for _, node in source.nodes(data=True):
        at = gpd.GeoSeries([shapely.Point(node["x"], node["y"])], crs=CRS).to_crs(crs)[0]
        node.update(x=at.x, y=at.y)
    edges = [edge for *_, edge in source.edges(data=True)]
    lines = gpd.GeoSeries([edge["geometry"] for edge in edges], crs=CRS).to_crs(crs)
    for edge, line in zip(edges, lines, strict=True):
        edge["geometry"] = line
    save_graphml(source, "town.graphml")
    ours, read = Graph.from_networkx(source), wayfield.load("town.graphml")
    assert (ours.ids.tolist(), ours.edge_ids.tolist()) == (
        read.ids.tolist(),
        read.edge_ids.tolist(),
    )
    places = gpd.GeoSeries(shapely.points(addresses(8)), crs=CRS)
    assert ours.matrix(places) == pytest.approx(read.matrix(places), abs=1e-3)
    assert ours.with_stops(places).moved == pytest.approx(read.with_stops(places).moved, abs=1e-3)


def test_the_lines_of_an_undirected_graph_may_run_either_way():
    source = nx.Graph()
    source.add_edge(
        "a", "b", weight=7, geometry=shapely.LineString([(9, 0), (6, 2), (3, 2), (0, 0)])
    )
    graph = Graph.from_networkx(source, pos={"a": (0, 0), "b": (9, 0)})
    assert graph.path("a", "b").line.tolist() == [[0, 0], [3, 2], [6, 2], [9, 0]]


@pytest.mark.parametrize("kind", [nx.Graph, nx.DiGraph, nx.MultiGraph])
def test_any_hashable_is_a_node(kind):
    nodes = [(0, 1), frozenset("a"), "b", 2.5, (1, 2, 3)]
    source = kind()
    nx.add_path(source, nodes, weight=2)
    graph = Graph.from_networkx(source)
    assert graph.path(nodes[0], nodes[-1]).nodes == nodes
    assert graph.path_costs(nodes, nodes[0])[-1] == (np.inf if source.is_directed() else 8)
    graph.block(nodes[1])
    assert not graph.path(nodes[0], "b")


def test_a_number_is_never_taken_for_the_wrong_node():
    graph = Graph.from_networkx(nx.path_graph([3, 1, 70, 2]))
    for ask in graph.cost, graph.field, graph.block, lambda node: graph.site([node, 70]):
        with pytest.raises(ValueError, match="id of one node and the index of another"):
            ask(3)
        with pytest.raises(ValueError, match="no node has the id 0"):
            ask(0)
    route = graph.path("3", 70)
    assert route.nodes == [3, 1, 70]
    assert graph.path_costs(route.cells, "2").tolist() == [3, 2, 1]


def test_nodes_that_are_the_numbers_from_0_are_their_own_indices():
    graph = Graph.from_networkx(nx.path_graph([2, 0, 3, 1]))
    assert Graph.from_networkx(nx.path_graph(3)).path(2, 0).nodes == [2, 1, 0]
    assert graph.field(2).distances.tolist() == [1, 3, 0, 2]
    assert graph.site(weights=pd.Series({2: 9, 0: 1, 3: 1, 1: 1})).sites.tolist() == [2]


def test_a_position_is_not_taken_for_a_node_that_equals_it():
    source = nx.grid_2d_graph(3, 3)
    graph = Graph.from_networkx(source, pos={(x, y): (2 * x, 2 * y) for x, y in source})
    assert (graph.path((0, 0), (2, 2)).cost, graph.path((0, 0), (2.0, 2.0)).cost) == (4, 2)


@pytest.mark.parametrize(
    ("edges", "keywords", "words"),
    [
        ([{"weight": 1}, {}], {}, "1 of 2 edges have no 'weight', such as that from 1 to 2"),
        ([{"length": 1}] * 2, {"cost": "travel_time"}, "2 of 2 edges have no"),
        ([{"length": 1, "weight": 2}] * 2, {}, "say cost='length'"),
        ([{"minutes": 1}] * 2, {}, "say cost='minutes'"),
        ([{"weight": "far"}] * 2, {}, "not a number"),
        ([{}] * 2, {"pos": {0: (0, 0)}}, "node 1 has no position"),
        ([{}] * 2, {"crs": CRS}, "needs positions"),
    ],
)
def test_what_a_graph_leaves_open_is_refused(edges, keywords, words):
    with pytest.raises(ValueError, match=words):
        Graph.from_networkx(
            nx.Graph([(i, i + 1, edge) for i, edge in enumerate(edges)]), **keywords
        )


# ---- Lines ----


def roads():
    lines = [[(0, 0), (50, 10), (100, 0), (200, 0)], [(100, 0), (100, 90)], [(100, 90), (0, 0)]]
    columns = {"osm_id": [11, 12, 13], "oneway": ["no", "yes", "no"], "pace": [36, 18, 9.0]}
    shapes = [shapely.LineString(np.add(line, (500_000, 0))) for line in lines]
    return gpd.GeoDataFrame(columns, geometry=shapes, crs=CRS)


@pytest.mark.parametrize("crs", [CRS, 4326, 3857])
@pytest.mark.parametrize("role", [None, "cost", "speed"])
def test_lines_agree_with_their_file(crs, role):
    frame = roads().to_crs(crs)
    frame.to_file("roads.gpkg")
    columns = {role: "pace"} if role else {}
    read = wayfield.load("roads.gpkg", columns=columns)
    places = gpd.GeoSeries(shapely.points([(500_020, 9), (500_104, 50), (500_190, 3)]), crs=CRS)
    for graph in (
        Graph.from_lines(frame, **columns),
        revived(Graph.from_lines(frame, **dict.fromkeys(columns, frame["pace"][::-1]))),
        Graph.from_lines(frame.__geo_interface__, crs=crs, **columns),
    ):
        assert graph.matrix(places) == pytest.approx(read.matrix(places))
        assert (graph.edge_ids.tolist(), graph.seconds) == (
            ["11", "11", "12", "13"],
            role == "speed",
        )


@pytest.mark.parametrize("crs", [4326, 3857])
def test_lines_and_places_meet_from_any_systems(crs):
    places = gpd.GeoSeries(shapely.points([(500_103, 10), (500_104, 60)]), crs=CRS)
    route = Graph.from_lines(roads().to_crs(crs)).path(places[:1], places[1:])
    assert (route.cost, route.goal_moved) == pytest.approx((50, 4), rel=0.01)


def test_lines_cost_their_length_and_take_arrays():
    frame = roads()
    ends = (500_100.0, 90.0), (500_100.0, 0.0)
    assert Graph.from_lines(frame, directed=None).path(*ends).cost == 90
    back = Graph.from_lines(frame, directed=[0, -1, 0], ids=["a", "b", "c"]).path(*ends)
    assert (back.cost, back.edges) == (90, ["b"])
    assert Graph.from_lines(frame).path(*ends).edges == ["13", "11"]


@pytest.mark.parametrize(
    ("keywords", "words"),
    [
        ({"cost": "price"}, "no column 'price'"),
        ({"cost": [1, np.nan, 1]}, "feature 2"),
        ({"cost": "pace", "speed": 5}, "not both"),
        ({"ids": [1]}, "3 features"),
    ],
)
def test_bad_columns_of_lines_are_refused(keywords, words):
    with pytest.raises(ValueError, match=words):
        Graph.from_lines(roads(), **keywords)


# ---- OpenStreetMap ----


def write_extract(path, speed):
    Path(path).write_text(
        '<osm version="0.6"><node id="1" lon="15" lat="45"/><node id="2" lon="15.01" lat="45"/>'
        '<way id="7"><nd ref="1"/><nd ref="2"/><tag k="highway" v="residential"/>'
        f'<tag k="maxspeed" v="{speed}"/></way></osm>'
    )


def test_the_way_of_travel_lasts_through_pickles_and_reloads():
    write_extract("a.osm", 20)
    write_extract("b.osm", 10)
    with pytest.raises(ValueError, match='travel="car", "bike" or "foot"'):
        wayfield.load("a.osm")
    graph = revived(wayfield.load("a.osm", travel="car"))
    ends = (15.002, 45.0001), (15.008, 45.0)
    before = graph.path(*ends)
    assert before.edges == ["7"]
    assert wayfield.load("a.osm", travel="foot").path(*ends).cost > before.cost
    graph.reload("b.osm")
    assert graph.path(*ends).cost == pytest.approx(2 * before.cost)


# ---- Edges ----


def test_a_route_keeps_the_edges_that_it_took():
    graph = Graph.from_edges(
        [0, 0, 1], [1, 1, 2], [5, 3, 1], edge_ids="xyz", positions=[(0, 0), (1, 0), (2, 0)]
    )
    routes = [graph.path(2, 0), graph.paths(2, 0)[0], graph.field(2).route(0)]
    graph.set_cost(0, 1, cost=9)
    for route in *routes, revived(routes[0]):
        assert (route.edges, route.edge_indices.tolist()) == (["z", "y"], [2, 1])
    graph.list_edges()
    twin = revived(graph)
    twin.write_routes("now.geojson", twin.path(2, 0))
    listed = json.loads(Path("now.geojson").read_text())["features"][0]["properties"]["edges"]
    assert ("x" in listed, "y" in listed) == (True, False)
    with pytest.raises(ValueError, match="parallel edges"):
        graph.write_routes("then.geojson", routes[0])


def test_only_graphs_have_edges():
    route = wayfield.Grid.from_costs([[1, 1]]).path((0, 0), (0, 1))
    assert route.line.tolist() == [[0, 0], [1, 0]]
    for each in route, Graph.from_points([(0, 0), (1, 1)]).path(0, 1):
        with pytest.raises(wayfield.UnsupportedError, match="no edges"):
            _ = each.edges
    assert Graph.from_edges([0], [1]).edge_ids.tolist() == ["1"]
    with pytest.raises(ValueError, match="2 edge_ids"):
        Graph.from_edges([0], [1], edge_ids="ab")


@pytest.mark.parametrize(
    ("direction", "line"), [("from", [[4, 0], [5, 0]]), ("to", [[3, 0], [4, 0]])]
)
def test_isochrones_on_a_graph_go_the_way_of_travel(direction, line):
    graph = Graph.from_edges([0, 1], [1, 2], 4, directed=True, positions=[(0, 0), (4, 0), (8, 0)])
    (feature,) = graph.field(1, direction=direction).isochrones(1).__geo_interface__["features"]
    assert shapely.geometry.shape(feature["geometry"]).equals(shapely.LineString(line))

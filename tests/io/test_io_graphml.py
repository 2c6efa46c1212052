"""GraphML as networkx writes it, and in the manner of osmnx, igraph and yEd."""

import gzip
import json
import random
from pathlib import Path

import networkx as nx
import pytest
from street_shell import Shell

NODES = '<node id="a"/><node id="b"/>'
EDGE = '<edge source="a" target="b"/>'


@pytest.fixture
def shell(program, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    return Shell(program)


def write(body, keys="", rule="undirected"):
    """The body is on line 2."""
    Path("g").write_text(f'<graphml>{keys}<graph edgedefault="{rule}">\n{body}\n</graph></graphml>')


def streets(crs, a, b):
    """As osmnx saves a graph: all values are text, and each direction has an edge."""
    graph = nx.MultiDiGraph(crs=crs)
    for node, (x, y) in {11: a, 12: b}.items():
        graph.add_node(node, x=str(x), y=str(y), street_count="1")
    graph.add_edge(11, 12, osmid="5", oneway="False", length="900.5", travel_time="60.5")
    graph.add_edge(12, 11, osmid="5", oneway="False", length="900.5", travel_time="90.5")
    nx.write_graphml(graph, "g")


@pytest.mark.parametrize("kind", [nx.Graph, nx.DiGraph, nx.MultiGraph, nx.MultiDiGraph])
def test_costs_are_those_of_networkx(shell, kind):
    chance = random.Random(kind.__name__)
    graph = kind()
    names = [f"é&{i}" for i in range(25)]
    for _ in range(70):
        weight = chance.choice([{}, {"weight": chance.randrange(9)}, {"weight": chance.random()}])
        graph.add_edge(*chance.choices(names, k=2), **weight)
    nx.write_graphml(graph, "g")
    info = shell.info("g")
    assert (info["format"], info["edges"]) == ("graphml", graph.number_of_edges())
    assert "have no weight, and cost 1" in info["reading"]
    start = next(iter(graph))
    costs = nx.single_source_dijkstra_path_length(graph, start)
    for goal in graph:
        assert shell.cost("g", start, goal) == pytest.approx(costs.get(goal))


def test_osmnx_has_lengths_and_times_each_way(shell):
    streets("epsg:4326", (10, 50), (10.01, 50))
    assert "costs are from column 'length'" in shell.info("g")["reading"]
    assert shell.cost("g --coords lonlat", "10,50", "10.01,50") == 900.5
    assert "90.5 s" in shell.run("path g --from 12 --to 11 --column cost=travel_time").stdout
    assert shell.cost("g --column cost=travel_time --undirected", 12, 11) == 60.5


@pytest.mark.parametrize("crs", ["EPSG:32633", "+proj=utm +zone=33 +datum=WGS84 +type=crs"])
def test_a_projected_graph_knows_its_system(shell, crs):
    streets(crs, (500000, 0), (500900, 0))
    route = json.loads(
        shell.run("path g --coords lonlat --from 15,0 --to 15.0081,0 --json").stdout
    )
    assert route["cost"] == pytest.approx(900.5, abs=2)


def test_an_unknown_system_needs_planar(shell):
    streets("mine", (0, 0), (900, 0))
    assert "--planar" in shell.refusal("g")
    assert "crs could not be read" in shell.info("g --planar")["reading"]


def test_defaults_directions_and_nodes_after_edges(shell):
    keys = '<key id="k" for="all" attr.name="length"><default> 4 </default></key>'
    both = '<edge source="b" target="c" directed="false"><data key="k">\n2.5\n</data></edge>'
    write(EDGE + both + NODES + '<node id="c"/>', keys, "directed")
    assert [shell.cost("g", *ends) for ends in ["ac", "cb", "ba"]] == [6.5, 2.5, None]


def test_an_undirected_graph_takes_directions_only_by_name(shell):
    graph = nx.Graph()
    graph.add_edge("a", "b", oneway=True)
    nx.write_graphml(graph, "g")
    assert "--column directed=oneway" in shell.info("g")["reading"]
    assert shell.cost("g", "b", "a") == 1
    assert shell.cost("g --column directed=oneway", "b", "a") is None


@pytest.mark.parametrize(
    ("key", "value"),
    [('attr.name="name"', "{}"), ('yfiles.type="g"', "<y:Shape><y:NodeLabel>{}</y:NodeLabel></y:Shape>")],
)
def test_counted_nodes_go_by_their_names(shell, key, value):
    def name(*names):
        nodes = [f'<node id="n{i}"><data key="v">{value.format(n)}</data></node>' for i, n in enumerate(names)]
        write("".join(nodes) + '<edge source="n0" target="n1"/>', f'<key id="v" for="node" {key}/>')

    name("Mill", "Ford")
    assert shell.cost("g", "Mill", "Ford") == shell.cost("g --column node=none", "n0", "n1") == 1
    name("Mill", "Mill")
    assert "does not tell them apart" in shell.info("g")["reading"]
    assert shell.cost("g", "n0", "n1") == 1


def test_nodes_weigh_as_farms_and_may_lack_positions(shell):
    graph = nx.path_graph(3)
    nx.set_node_attributes(graph, {0: 1, 1: 1, 2: 9}, "population")
    graph.add_node(0, x=1.5, y=2.5)
    nx.write_graphml(graph, "g")
    assert "2 of 3 nodes have no position" in shell.info("g")["reading"]
    assert json.loads(shell.run("site g --json").stdout)["total"] == 3
    del graph.nodes[1]["population"]
    nx.write_graphml(graph, "g")
    assert shell.cost("g", 0, 2) == 2
    assert "node 2: column 'population' is empty" in shell.run("site g", (2,)).stderr


def test_numbers_without_a_role_are_no_guess(shell):
    nx.write_graphml(nx.Graph([("a", "b", {"effort": 7})]), "g")
    assert "--column cost=effort" in shell.refusal("g")
    assert shell.cost("g --column cost=effort", "a", "b") == 7


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_gzipped_file_in_any_encoding_of_xml(shell, encoding):
    write(NODES + EDGE)
    Path("g.gz").write_bytes(gzip.compress(Path("g").read_text().encode(encoding)))
    assert shell.cost("g.gz", "a", "b") == 1


def valued(key, value):
    return f'<edge source="a" target="b"><data key="{key}">{value}</data></edge>'


PLACED = "".join(f'<node id="{n}"><data key="x">0</data><data key="y">0</data></node>' for n in "ab")
FAULTS = {
    "hyperedge": NODES + "<hyperedge/>",
    "nested": '<node id="a"><graph/></node>',
    "second graph": "</graph><graph>",
    "not followed": "<locator/>",
    "two nodes have the id 'a'": NODES * 2,
    "lacks its attribute target": '<edge source="a"/>',
    "edge 2: no node has the id 'c'": NODES + EDGE + '<edge source="a" target="c"/>',
    "neither true nor false": '<edge source="a" target="b" directed="up"/>',
    "declares 'z'": NODES + valued("z", 1),
    "is negative": NODES + valued("weight", -1),
    "is not a line": PLACED + valued("geometry", "LINESTRING (0 0, 1"),
    "node 1: 'east' in column 'x'": PLACED.replace(">0<", ">east<", 1) + EDGE,
    "directly in <graph>": f'<node id="c">{EDGE}</node>',
    "nested more than": "<a>" * 100000,
    "faulty": "&secret;",
}


@pytest.mark.parametrize("words", FAULTS)
def test_a_fault_is_refused_with_its_line(shell, words):
    write(FAULTS[words], "".join(f'<key id="{key}"/>' for key in ["weight", "geometry", "x", "y"]))
    message = shell.refusal("g")
    assert words in message
    assert "line 2:" in message


def test_a_file_that_is_cut_short_is_refused(shell):
    streets("epsg:4326", (10, 50), (10.01, 50))
    whole = Path("g").read_bytes()
    for size in range(400, len(whole) - 2, 97):
        Path("g").write_bytes(whole[:size])
        assert "cut short" in shell.refusal("g")

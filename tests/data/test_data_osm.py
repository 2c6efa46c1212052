"""Lengths on a public extract equal those of the graph that osmnx made of it."""

import csv
import subprocess
from xml.etree import ElementTree

import numpy as np
import pytest
from scipy.sparse.csgraph import dijkstra

STREETS = {"secondary", "unclassified", "residential", "service"}


def osmnx_edges(path):
    """Each has its attributes by name, with its source and target."""
    root = ElementTree.parse(path).getroot()
    names = {key.get("id"): key.get("attr.name") for key in root.iterfind("{*}key")}
    return [
        edge.attrib | {names[item.get("key")]: item.text for item in edge}
        for edge in root.iterfind(".//{*}edge")
    ]


def ends_of(edges):
    return sorted({edge[end] for edge in edges for end in ("source", "target")})


def shortest(edges, nodes, directed):
    index = {node: i for i, node in enumerate(ends_of(edges))}
    lengths = np.full((len(index), len(index)), np.inf)
    for edge in edges:
        pair = index[edge["source"]], index[edge["target"]]
        lengths[pair] = min(lengths[pair], float(edge["length"]))
    chosen = [index[node] for node in nodes]
    return dijkstra(lengths, directed)[np.ix_(chosen, chosen)]


# osmnx has kept every highway, so each traveller's are picked here. It has also joined a private
# drive to a street, which leaves out that one edge.
@pytest.mark.parametrize(
    ("travel", "highways"), [("car", STREETS), ("foot", STREETS | {"footway"})]
)
def test_lengths_equal_those_of_osmnx(program, data, tmp_path, travel, highways):
    edges = osmnx_edges(data / "streets/West-Oakland.graphml")
    edges = [edge for edge in edges if edge["highway"] in highways]
    # Where only another kind of way joins, this traveller's street merely bends.
    neighbours = {node: set() for node in ends_of(edges)}
    for edge in edges:
        neighbours[edge["source"]].add(edge["target"])
        neighbours[edge["target"]].add(edge["source"])
    nodes = [node for node, around in neighbours.items() if len(around) > 2]
    (tmp_path / "nodes.csv").write_text("\n".join(["node", *nodes]))
    line = [program, "matrix", data / "streets/West-Oakland.osm.bz2", "nodes.csv"]
    options = ["--travel", travel, "--column", "cost=length", "--out", "costs.csv"]
    subprocess.run([*line, *options], cwd=tmp_path, check=True, capture_output=True)
    with (tmp_path / "costs.csv").open() as file:
        ours = [float(row["cost"]) for row in csv.DictReader(file)]
    theirs = shortest(edges, nodes, directed=travel == "car")
    assert np.isfinite(theirs).sum() > 200
    np.testing.assert_allclose(ours, theirs.ravel(), rtol=1e-6)

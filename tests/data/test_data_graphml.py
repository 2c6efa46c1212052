"""Costs on a graph that osmnx saved equal those of networkx."""

import csv
import subprocess

import networkx as nx
import pytest


def test_all_costs_in_west_oakland(program, data, tmp_path):
    path = data / "streets/West-Oakland.graphml"
    graph = nx.read_graphml(path, force_multigraph=True)
    for *_, edge in graph.edges(data=True):
        edge["weight"] = float(edge["length"])
    nodes, out = tmp_path / "nodes.csv", tmp_path / "costs.csv"
    nodes.write_text("\n".join(["node", *graph]))
    subprocess.run([program, "matrix", path, nodes, "--out", out], check=True, capture_output=True)
    with out.open() as file:
        rows = [row for row in csv.DictReader(file) if row["cost"] not in ("", "inf")]
    costs = nx.all_pairs_dijkstra_path_length(graph)
    expected = {(a, b): cost for a, reached in costs for b, cost in reached.items()}
    assert {(row["from"], row["to"]): float(row["cost"]) for row in rows} == pytest.approx(expected)


def test_a_graph_of_one_node_is_refused(program, data):
    line = [program, "info", data / "streets/short.graphml"]
    done = subprocess.run(line, capture_output=True, text=True)
    assert done.returncode == 2
    assert "holds no edges" in done.stderr

"""A generated town as osmnx would give it, and costs on it by networkx and shapely alone."""

import itertools

import networkx as nx
import numpy as np
import shapely

CRS = "EPSG:32633"
CORNER = np.array([500_000.0, 5_000_000.0])
SIDE = 6


def town(seed=1):
    """Bent streets, of which some inner ones are one-way and one has a longer parallel."""
    random = np.random.default_rng(seed)
    graph = nx.MultiDiGraph(crs=CRS, created_with="OSMnx 2.0.0")
    lattice = nx.grid_2d_graph(SIDE, SIDE)
    names = dict(zip(lattice, (random.permutation(SIDE**2) + 53_000_000).tolist(), strict=True))
    at = {cell: CORNER + 100 * np.array(cell) + random.uniform(-15, 15, 2) for cell in lattice}
    for cell, name in names.items():
        graph.add_node(name, x=float(at[cell][0]), y=float(at[cell][1]), street_count=4)
    for number, (a, b) in enumerate([*lattice.edges, ((0, 0), (0, 1))]):
        swing = (-60, 0) if graph.has_edge(names[a], names[b]) else random.uniform(-12, 12, 2)
        line = shapely.LineString([at[a], (at[a] + at[b]) / 2 + swing, at[b]])
        osmid = [700 + number, 900 + number] if number % 5 == 0 else 700 + number
        facts = {
            "osmid": osmid,
            "length": line.length,
            "travel_time": line.length / (5 + number % 7),
        }
        graph.add_edge(names[a], names[b], geometry=line, **facts)
        if number % 4 or not 0 < a[0] == b[0] < SIDE - 1:
            graph.add_edge(names[b], names[a], geometry=line.reverse(), **facts)
    return graph


def addresses(count, seed=2):
    return CORNER + np.random.default_rng(seed).uniform(0, 100 * (SIDE - 1), (count, 2))


def with_addresses(graph, positions, cost="length"):
    """A graph in which address i is the node ("at", i), and how far each is from its street."""
    edges = list(graph.edges(data=True))
    points = shapely.points(positions)
    gaps = shapely.distance(points[:, None], np.array([edge[2]["geometry"] for edge in edges]))
    moved = gaps.min(axis=1)
    cut = nx.MultiDiGraph()
    for (tail, head, facts), near in zip(edges, (gaps < moved[:, None] + 1e-7).T, strict=True):
        shares = facts["geometry"].project(points, normalized=True)
        stops = sorted((shares[i], ("at", i)) for i in np.flatnonzero(near).tolist())
        for (begin, a), (end, b) in itertools.pairwise([(0, tail), *stops, (1, head)]):
            cut.add_edge(a, b, weight=(end - begin) * facts[cost])
            if begin == end:
                cut.add_edge(b, a, weight=0)
    return cut, moved


def costs_between(graph, positions, cost="length"):
    cut, _ = with_addresses(graph, positions, cost)
    rows = [nx.single_source_dijkstra_path_length(cut, ("at", i)) for i in range(len(positions))]
    return np.array([[row["at", j] for j in range(len(positions))] for row in rows])


def save_graphml(graph, path):
    """As osmnx does, with every value as text."""
    twin = graph.copy()
    for *_, facts in [*twin.nodes(data=True), *twin.edges(data=True)]:
        facts.update({name: str(value) for name, value in facts.items()})
    nx.write_graphml(twin, path)

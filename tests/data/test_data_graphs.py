"""Routes, fields and replans on the public graphs equal SciPy's."""

import csv
import json
import subprocess
from itertools import pairwise

import numpy as np
import pytest
from scipy.sparse import csr_array
from scipy.sparse.csgraph import dijkstra

DIMACS = ["bremen_dist", "bremen_time", "graph_ballard", "rome99"]


class Network:
    """A graph read without Wayfield, and how to ask Wayfield about it."""

    def __init__(self, program, arguments, edges):
        """Each edge is a tail, a head, a cost and whether it is two-way."""
        self.program, self.arguments = program, arguments
        tails, heads, prices, two_way = zip(*edges, strict=True)
        self.ids, ends = np.unique([tails, heads], return_inverse=True)
        self.index = {node: i for i, node in enumerate(self.ids)}
        self.prices, self.blocked = np.array(prices, float), np.zeros(len(edges), bool)
        ends, back = ends.reshape(2, -1), np.flatnonzero(two_way)
        self.tails, self.heads = np.c_[ends, ends[::-1, back]]
        self.edge_of_arc = np.r_[np.arange(len(edges)), back]

    def between(self, tail, head):
        """The edges that lead from one node to another."""
        return self.edge_of_arc[(self.tails == self.index[tail]) & (self.heads == self.index[head])]

    def matrix(self):
        """Of parallel arcs only the cheapest, as SciPy would add them up."""
        arcs = np.argsort(self.prices[self.edge_of_arc])
        arcs = arcs[~self.blocked[self.edge_of_arc[arcs]]]
        pairs = self.tails[arcs] * len(self.ids) + self.heads[arcs]
        arcs = arcs[np.unique(pairs, return_index=True)[1]]
        ends = self.tails[arcs].astype(np.int32), self.heads[arcs].astype(np.int32)
        return csr_array((self.prices[self.edge_of_arc[arcs]], ends), (len(self.ids),) * 2)

    def costs(self, sources, toward=False):
        matrix = self.matrix().T if toward else self.matrix()
        found = dijkstra(matrix, indices=[self.index[s] for s in sources], min_only=True)
        return dict(zip(self.ids.tolist(), found, strict=True))

    def command(self, name, *more):
        return [self.program, name, *self.arguments, *more, "--json"]

    def ask(self, name, *more):
        done = subprocess.run(self.command(name, *more), capture_output=True, check=False)
        assert done.returncode in (0, 1), done.stderr
        return json.loads(done.stdout)

    def check_route(self, answer, start, goal):
        best = self.costs([start])[goal]
        if np.isinf(best):
            assert answer["status"] == "no_path"
            return
        assert answer["cost"] == pytest.approx(best, rel=1e-6)
        assert (answer["path"][0], answer["path"][-1]) == (start, goal)
        prices = np.where(self.blocked, np.inf, self.prices)
        walked = sum(prices[self.between(*arc)].min() for arc in pairwise(answer["path"]))
        assert walked == pytest.approx(best)

    def far_apart(self, random):
        """Two nodes that a long route joins."""
        while True:
            start = str(random.choice(self.ids))
            reached = [node for node, cost in self.costs([start]).items() if cost < np.inf]
            if len(reached) > len(self.ids) / 10:
                return start, str(random.choice(reached))


@pytest.fixture(params=[*DIMACS, "gmns_cambridge", "gmns_lima"])
def network(request, program, data):
    if request.param in DIMACS:
        path = data / "graphs/dimacs" / f"{request.param}.gr"
        arcs = [line.split()[1:] for line in path.read_text().splitlines() if line.startswith("a")]
        return Network(program, [path], [(*arc, False) for arc in arcs])
    folder = data / "graphs" / request.param
    with (folder / "link.csv").open(encoding="utf-8-sig") as links:
        rows = list(csv.DictReader(links))
    tail = next(name for name in rows[0] if name.startswith("from_node"))
    edges = [(row[tail], row["to_node_id"], row["length"], row["directed"] == "0") for row in rows]
    arguments = [folder / "link.csv", "--nodes", folder / "node.csv", "--directed"]
    return Network(program, arguments, edges)


def test_a_route(network):
    start, goal = network.far_apart(np.random.default_rng(1))
    network.check_route(network.ask("path", "--from", start, "--to", goal), start, goal)


@pytest.mark.parametrize("algorithm", ["auto", "astar", "dijkstra", "hierarchy"])
def test_many_routes(network, tmp_path, algorithm):
    random = np.random.default_rng(2)
    fields = {start: network.costs([start]) for start in random.choice(network.ids, 15)}
    pairs = [(start, goal) for start in fields for goal in random.choice(network.ids, 20)]
    queries = tmp_path / "queries.csv"
    queries.write_text("from,to\n" + "".join(f"{start},{goal}\n" for start, goal in pairs))
    costs = network.ask("batch", queries, "--algorithm", algorithm)["costs"]
    expected = [fields[start][goal] for start, goal in pairs]
    assert [np.inf if cost is None else cost for cost in costs] == pytest.approx(expected, rel=1e-6)


@pytest.mark.parametrize("city", ["moscow", "seattle"])
def test_a_citys_matrix_and_routes_by_the_hierarchy(program, data, tmp_path, city):
    path = data / "roads" / f"{city}.gr.gz"
    arcs = np.loadtxt(path, np.int32, comments=["c", "p"], usecols=(1, 2, 3))
    tails, heads, costs = np.unique(arcs, axis=0).T  # repeated arcs have one cost
    nodes = np.random.default_rng(5).choice(tails, 40)
    expected = dijkstra(csr_array((costs, (tails, heads))), indices=nodes[:4])[:, nodes]
    (tmp_path / "from.csv").write_text("node\n" + "".join(f"{node}\n" for node in nodes[:4]))
    (tmp_path / "to.csv").write_text("node\n" + "".join(f"{node}\n" for node in nodes))
    pairs = "".join(f"{start},{goal}\n" for start in nodes[:4] for goal in nodes)
    (tmp_path / "pairs.csv").write_text(f"from,to\n{pairs}")
    for name, *files in (("matrix", "from.csv", "to.csv"), ("batch", "pairs.csv")):
        line = [program, name, path, *files, "--algorithm", "hierarchy", "--json"]
        done = subprocess.run(line, cwd=tmp_path, capture_output=True, check=False)
        found = np.array(json.loads(done.stdout)["costs"], float).reshape(expected.shape)
        assert np.array_equal(np.nan_to_num(found, nan=np.inf), expected)


@pytest.mark.parametrize("algorithm", ["auto", "hierarchy"])
@pytest.mark.parametrize("direction", ["from", "to"])
def test_fields(network, tmp_path, direction, algorithm):
    sources = network.far_apart(np.random.default_rng(3))
    out = tmp_path / "field.csv"
    options = ["--from", sources[0], "--from", sources[1], "--direction", direction, "--out", out]
    answer = network.ask("field", *options, "--algorithm", algorithm)
    found = {node: float(cost) for node, cost in list(csv.reader(out.read_text().splitlines()))[1:]}
    expected = network.costs(sources, toward=direction == "to")
    np.testing.assert_allclose([found[node] for node in expected], list(expected.values()), 1e-6)
    assert answer["reached"] == np.isfinite(list(expected.values())).sum()


@pytest.mark.parametrize("algorithm", ["auto", "lpa", "fresh", "hierarchy"])
def test_replans(network, algorithm):
    """Each round blocks or reprices an arc of the route, and may free one or move the start."""
    random = np.random.default_rng(4)
    start, goal = network.far_apart(random)
    line = network.command("replan", "--from", start, "--to", goal, "--algorithm", algorithm)
    blocked = []
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
    with subprocess.Popen(line, **pipes) as process:
        for _ in range(40):
            answer = json.loads(process.stdout.readline())
            network.check_route(answer, start, goal)
            route, script = answer["path"], []
            if blocked and (not route or random.random() < 0.3):
                arc = blocked.pop()
                network.blocked[network.between(*arc)] = False
                script.append(f"free {arc[0]} {arc[1]}")
            if len(route) > 2:
                arc = list(pairwise(route))[random.integers(len(route) - 1)]
                edges = network.between(*arc)
                if random.random() < 0.5:
                    blocked.append(arc)
                    network.blocked[edges] = True
                    script.append(f"block {arc[0]} {arc[1]}")
                else:
                    price = network.prices[edges].min() * random.choice([0, 0.1, 30])
                    network.prices[edges], network.blocked[edges] = price, False
                    script.append(f"cost {arc[0]} {arc[1]} {price}")
                if random.random() < 0.3:
                    start = route[1]
                    script.append(f"move {start}")
            print(*script, "plan", sep="\n", file=process.stdin, flush=True)
        process.communicate()

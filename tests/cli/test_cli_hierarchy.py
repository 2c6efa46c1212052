"""The hierarchy through each command, beside SciPy."""

import numpy as np
import pytest
from scipy import sparse
from scipy.sparse import csgraph

SIDE = 30
LAST = SIDE * SIDE - 1


@pytest.fixture
def costs(write):
    """Writes a lattice of streets, and gives the cost between every two of its nodes."""
    pairs = [(a, a + step) for a in range(LAST) for step in (1, SIDE) if a + step <= LAST]
    lengths = np.random.default_rng(1).integers(1, 9, len(pairs))
    rows = (f"{a},{b},{length}" for (a, b), length in zip(pairs, lengths, strict=True))
    write("streets.csv", "from,to,cost", *rows)
    lattice = sparse.csr_array((lengths, np.array(pairs, np.int32).T), (LAST + 1, LAST + 1))
    return csgraph.dijkstra(lattice, directed=False)


def test_a_single_route_gets_it_by_name(cli, costs):
    answer = cli.answer(f"path streets.csv --from 3 --to {LAST} --algorithm hierarchy")
    assert answer["cost"] == costs[3, LAST]


def test_a_replanner_gets_it_by_name(cli, write, costs):
    write("edits.txt", f"block {LAST}", "plan", f"free {LAST}", "plan")
    line = f"replan streets.csv edits.txt --from 3 --to {LAST} --algorithm hierarchy"
    assert [plan["cost"] for plan in cli.answers(line)][-2:] == [None, costs[3, LAST]]


@pytest.mark.parametrize(("count", "pays"), [(5, False), (300, True)])
def test_a_long_batch_takes_it_and_says_what_that_took(cli, write, costs, count, pays):
    starts, goals = np.random.default_rng(2).integers(0, LAST, (2, count))
    write("queries.csv", "from,to", *(f"{a},{b}" for a, b in zip(starts, goals, strict=True)))
    answer = cli.answer("batch streets.csv queries.csv")
    assert answer["costs"] == costs[starts, goals].tolist()
    assert (answer["prepare_seconds"] > 0) == pays
    assert answer["setup_seconds"] > answer["prepare_seconds"]


def test_a_large_matrix_takes_it(cli, write, costs):
    write("places.csv", "node", *map(str, range(0, LAST, 10)))
    assert cli.answer("matrix streets.csv places.csv --out m.npy")["prepare_seconds"] > 0
    assert np.array_equal(np.load("m.npy"), costs[::10, ::10])


def test_a_field_a_small_matrix_and_a_siting_get_it_by_name(cli, write, costs):
    write("places.csv", "node", "3", "450", str(LAST))
    cli.answer("field streets.csv --from 3 --out field.csv --algorithm hierarchy")
    nodes, field = np.loadtxt("field.csv", delimiter=",", skiprows=1).T
    assert np.array_equal(field, costs[3, nodes.astype(int)])
    matrix = cli.answer("matrix streets.csv places.csv --algorithm hierarchy")
    assert matrix["prepare_seconds"] > 0
    assert matrix["costs"][0] == costs[3, [3, 450, LAST]].tolist()
    siting = cli.answer("site streets.csv places.csv --algorithm hierarchy")
    assert siting["total"] == costs[[3, 450, LAST]].sum(axis=0).min()


@pytest.mark.parametrize("command", ["field streets.csv --from 3", "site streets.csv"])
def test_costs_to_everywhere_refuse_an_algorithm_that_needs_a_goal(cli, costs, command):
    assert "dijkstra or hierarchy" in cli.refusal(f"{command} --algorithm astar")


def test_a_grid_refuses_it(cli):
    line = "path examples/farm.txt --from 8,6 --to 75,30 --algorithm hierarchy"
    assert "needs a graph" in cli.refusal(line)

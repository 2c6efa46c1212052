"""State that must be neither lost nor left behind by edits, pauses and forks."""

import subprocess
import sys
from contextlib import suppress

import numpy as np
import pytest

from wayfield import Graph, Grid


@pytest.mark.parametrize(
    "preview",
    [
        lambda grid: grid.block((1, 1)),
        lambda grid: grid.block([]),
        lambda grid: grid.unblock((0, 0)),
        lambda grid: grid.set_cost((0, 0), cost=1),
        lambda grid: grid.set_cost((0, 0), cost=-1),
        lambda grid: grid.block((9, 9)),
        lambda grid: grid.write([[1]]),
        lambda grid: grid.write([["a"]]),
        lambda grid: grid.assign(grid),
        lambda grid: grid.assign(Grid.from_costs([[1]])),
        lambda grid: grid.reload("no such file"),
    ],
)
def test_undoing_an_edit_that_did_nothing_keeps_the_batch_before(preview):
    grid = Grid.from_walls(np.zeros((3, 3)))
    grid.checkpoint()
    grid.block((1, 1))
    grid.checkpoint()
    with suppress(ValueError, TypeError, OSError):
        preview(grid)
    grid.undo()
    assert grid.survey().walls == 1
    grid.undo()
    assert grid.survey().walls == 0


@pytest.mark.parametrize("algorithm", ["astar", "tiles"])
def test_the_heuristic_recovers_when_a_cheap_cell_is_gone(algorithm):
    grid = Grid.from_costs(np.random.default_rng(2).uniform(3, 4, (200, 200)))
    before = grid.path((100, 70), (100, 130), algorithm=algorithm).expanded
    grid.checkpoint()
    grid.set_cost((199, 199), cost=0.01)
    assert grid.path((100, 70), (100, 130), algorithm=algorithm).expanded > 2 * before
    grid.undo()
    assert grid.path((100, 70), (100, 130), algorithm=algorithm).expanded <= 1.1 * before


def test_a_graphs_heuristic_recovers_when_a_cheap_edge_is_gone():
    nodes = np.arange(2001)
    graph = Graph.from_edges(nodes[:-1], nodes[1:], positions=np.c_[nodes, 0 * nodes])
    before = graph.path(1000, 1500).expanded
    graph.set_cost(0, 1, cost=1e-6)
    graph.set_cost(0, 1, cost=1)
    assert graph.path(1000, 1500).expanded == before < 600


@pytest.mark.parametrize("partial", [False, True])
@pytest.mark.parametrize("replanning", [False, True])
def test_far_edits_do_not_start_a_paused_search_again(partial, replanning):
    costs = np.random.default_rng(3).uniform(1, 3, (150, 200))
    costs[:, 140] = np.inf
    grid = Grid.from_costs(costs)
    ends = (0, 0), (149, 145 if partial else 139)
    whole = grid.path(*ends, partial=partial)
    replanner = grid.replanner(*ends, partial=partial, algorithm="fresh")
    route = grid.path(*ends, partial=partial, budget=400)
    for turn in range(whole.expanded // 100):
        grid.set_cost((3, 197), cost=2 + turn % 2)
        route = replanner.plan(budget=400) if replanning else route.resume(400)
        if route.status != "out_of_budget":
            break
    assert (route.status, route.cost) == (whole.status, pytest.approx(whole.cost))


@pytest.mark.parametrize("algorithm", ["auto", "lpa", "fresh"])
def test_an_end_beside_a_sealed_pocket_does_not_starve_a_budget(algorithm):
    costs = np.random.default_rng(5).uniform(1, 3, (150, 150))
    costs[70:75, 70:75] = np.inf
    costs[72, 72] = 1
    replanner = Grid.from_costs(costs).replanner((66, 72), (71, 72), snap=3, algorithm=algorithm)
    assert replanner.plan(budget=3000).goal == (69, 72)


def test_a_point_set_is_plain_again_once_an_edit_is_undone():
    graph = Graph.from_points(np.random.default_rng(6).random((300, 2)))
    counts = []
    for edit in graph.checkpoint, lambda: graph.block(0, 1), graph.undo:
        edit()
        counts.append(graph.path(0, 1, algorithm="dijkstra").expanded)
    assert counts[0] == counts[2] < counts[1]


FORKING = """
import os, signal, threading, numpy as np, wayfield
grid = wayfield.Grid.from_costs(np.ones((300, 300)))
wide = grid.inflate(1)
field = grid.field((0, 0))
stop = threading.Event()

def edit():
    while not stop.is_set():
        for cost in 2, 1:
            grid.write(np.full((300, 300), cost))

def query():
    while not stop.is_set():
        wide.paths((0, 0), [(299, 299)] * 8, threads=2)
        field.update()

threads = [threading.Thread(target=work, daemon=True) for work in (edit, query)]
for thread in threads:
    thread.start()
for _ in range(25):
    child = os.fork()
    if child == 0:
        signal.alarm(100)
        (cost,) = np.unique(grid.costs())
        grid.block((0, 1))
        assert grid.path((0, 0), (0, 2)).cost == 4 * cost
        assert wide.path_costs((5, 0), (5, 9)) == 9 * cost
        try:
            field.update()
            assert field.distance((0, 2)) == 4 * cost
        except ValueError as error:
            assert "forked" in str(error)
        os._exit(0)
    assert os.waitpid(child, 0)[1] == 0
stop.set()
for thread in threads:
    thread.join()
"""


def test_a_child_forked_beside_busy_threads_has_a_whole_map():
    subprocess.run([sys.executable, "-c", FORKING], check=True)


def test_a_fork_does_not_wait_for_a_query():
    program = """if True:
        import os, threading, wayfield
        grid = wayfield.Grid.from_costs([[1, 1, 1]])
        inside, forked = threading.Event(), threading.Event()
        wait = lambda *_: (inside.set(), forked.wait())
        threading.Thread(target=lambda: grid.paths((0, 0), (0, 2), progress=wait)).start()
        inside.wait()
        if (child := os.fork()) == 0:
            grid.block((0, 1))
            os._exit(grid.path((0, 0), (0, 2)).status != "no_path")
        forked.set()
        assert os.waitpid(child, 0)[1] == 0
    """
    subprocess.run([sys.executable, "-c", program], check=True, timeout=200)


def test_a_cost_limit_still_holds_once_an_edit_undercuts_all_but_the_free_cells():
    grid = Grid.from_costs([[0, 0, 800, 800]], allow_zero=True)
    field = grid.field((0, 0), max_cost=6)
    grid.set_cost((0, 2), cost=150)
    field.update()
    assert field.distances.tolist() == [[0, 0, np.inf, np.inf]]
    graph = Graph.from_edges([0, 1], [1, 2], [0, 800])
    field, replanner = (
        graph.field(0, max_cost=6),
        graph.replanner(0, 2, max_cost=6, algorithm="lpa"),
    )
    replanner.plan()
    graph.set_cost(1, 2, cost=150)
    field.update()
    assert (field.distances.tolist(), replanner.plan().status) == ([0, 0, np.inf], "no_path")

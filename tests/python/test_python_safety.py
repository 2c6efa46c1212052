"""Threads, signals and lifetimes: no use from Python may crash or hang the process."""

import contextlib
import pickle
import signal
import subprocess
import sys
import textwrap
import threading
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from python_reference import free_cells, random_costs

from wayfield import Grid


def run_together(*tasks, rounds):
    with ThreadPoolExecutor(len(tasks)) as pool:
        for future in [pool.submit(lambda t=task: [t() for _ in range(rounds)]) for task in tasks]:
            future.result()


def test_queries_see_a_map_before_or_after_an_edit_never_during():
    versions = [random_costs(seed, (60, 60)) for seed in (1, 2)]
    ends = (0, 0), (59, 59)
    right = [pytest.approx(Grid.from_costs(costs).path(*ends).cost) for costs in versions]
    grid = Grid.from_costs(versions[0])
    wide, replanner, field = grid.inflate(0.5), grid.replanner(*ends), grid.field(ends[0])

    def edit():
        for costs in versions:
            grid.write(costs)

    def query():
        assert grid.path(*ends).cost in right
        assert wide.path(*ends).cost in right
        assert grid.paths(*ends, threads=2)[0].cost in right
        assert pickle.loads(pickle.dumps(grid)).path(*ends).cost in right

    def share():
        assert replanner.plan().cost in right
        field.update()
        assert field.distance(ends[1]) in right

    run_together(edit, edit, query, query, share, share, rounds=40)


def test_an_array_may_change_while_it_is_read():
    costs = np.full((1, 2000), np.pi)
    grid = Grid.from_costs(costs)
    # NumPy copies without the interpreter lock, here over and over into the first cell.
    values = np.resize([-1, np.pi], 1000000)
    first_cell = np.lib.stride_tricks.as_strided(costs, values.shape, (0,))

    def read():
        for _ in range(30):
            with contextlib.suppress(ValueError):
                grid.write(costs)
            with contextlib.suppress(ValueError):
                assert Grid.from_costs(costs).cost((0, 0)) == np.pi
            assert grid.cost((0, 0)) == np.pi

    run_together(lambda: np.copyto(first_cell, values), read, rounds=100)


def test_two_maps_assigned_to_each_other_do_not_deadlock():
    a, b = (Grid.from_costs(random_costs(seed)) for seed in (1, 2))
    run_together(lambda: a.assign(b), lambda: b.assign(a), rounds=500)
    assert np.array_equal(a.costs(), b.costs())


def test_results_keep_their_map_alive():
    def make():
        return Grid.from_walls(np.zeros((50, 50))).inflate(1)

    field, replanner = make().field((0, 0)), make().replanner((0, 0), (0, 9))
    paused = make().path((0, 0), (0, 40), algorithm="dijkstra", budget=1)
    assert (field.route((0, 9)).cost, replanner.plan().cost, paused.resume().cost) == (9, 9, 40)


def test_a_progress_function_may_read_the_map_but_not_edit_it():
    costs = random_costs(1, (100, 100))
    grid = Grid.from_costs(costs)
    ends = free_cells(costs, 200), (0, 0)
    seen = []
    grid.paths(
        *ends, threads=1, progress=lambda _, total, __: seen.append((total, grid.cost((0, 0))))
    )
    assert set(seen) == {(200, 9)}
    with pytest.raises(RuntimeError, match="in use"):
        grid.paths(*ends, threads=1, progress=lambda *_: grid.block((0, 0)))
    grid.block((0, 0))
    assert grid.cost((0, 0)) == np.inf


def test_other_threads_run_during_a_search():
    grid = Grid.from_costs(random_costs(1, (700, 700)))
    grid.path((0, 0), (0, 1))
    started, counted = threading.Event(), []
    counter = threading.Thread(target=lambda: (started.wait(), counted.append(1)))
    interval = sys.getswitchinterval()
    # Now the other thread runs only if this one lets go of the interpreter lock by itself.
    sys.setswitchinterval(1000)
    try:
        counter.start()
        started.set()
        grid.path((0, 0), (699, 699), algorithm="dijkstra")
        assert counted
    finally:
        sys.setswitchinterval(interval)
        counter.join()


@pytest.fixture(scope="module")
def large():
    return Grid.from_costs(random_costs(1, (3000, 3000), walls=0), cpu="baseline")


FAR = (2999, 2999)
LONG_WORK = {
    "path": lambda grid: grid.path((0, 0), FAR, algorithm="dijkstra"),
    "plan": lambda grid: grid.replanner((0, 0), FAR, algorithm="lpa").plan(),
    "paths": lambda grid: grid.path_costs([(0, 0)] * 10000, (900, 900)),
    "field": lambda grid: grid.field((0, 0)),
    "site": lambda grid: grid.site(np.random.default_rng(1).integers(0, 3000, (500, 2)), 20, gap=0),
}


@pytest.mark.parametrize("work", LONG_WORK)
def test_a_signal_is_handled_during_long_work(large, work):
    """Only a handler that runs inside the call finds the map in use."""

    def interrupt(*_):
        try:
            large.checkpoint()
        except RuntimeError:
            raise KeyboardInterrupt from None
        signal.setitimer(signal.ITIMER_VIRTUAL, 0.001)

    previous = signal.signal(signal.SIGVTALRM, interrupt)
    signal.setitimer(signal.ITIMER_VIRTUAL, 0.001)
    try:
        with pytest.raises(KeyboardInterrupt):
            LONG_WORK[work](large)
    finally:
        signal.setitimer(signal.ITIMER_VIRTUAL, 0)
        signal.signal(signal.SIGVTALRM, previous)
    large.checkpoint()
    assert large.path((0, 0), (0, 1))


def test_an_interrupted_siting_keeps_its_best_answer():
    def stop_at_an_answer(_done, _total, gap):
        if gap > 0:
            raise KeyboardInterrupt

    costs = random_costs(1, (300, 300), walls=0)
    with pytest.raises(KeyboardInterrupt) as stop:
        Grid.from_costs(costs).site(free_cells(costs, 2000), 40, gap=0, progress=stop_at_an_answer)
    siting = stop.value.siting
    assert (siting.stopped, len(siting.sites)) == (True, 40)


@pytest.mark.parametrize(
    "ending",
    [
        """
        def query():
            while True:
                grid.path_costs(
                    [(0, 0)] * 9000, (199, 199), threads=2, progress=lambda *_: time.sleep(0.001)
                )
        class Lingerer:
            def __del__(self, sleep=time.sleep):
                sleep(0.2)  # while the interpreter shuts down
        lingerer = Lingerer()
        threading.Thread(target=query, daemon=True).start()
        time.sleep(0.05)
        """,
        """
        grid.paths([(0, 0)] * 9, (199, 199), threads=2)
        if os.fork() == 0:
            assert len(grid.paths([(0, 0)] * 9, (199, 199), threads=2)) == 9
        else:
            assert os.wait()[1] == 0
        """,
    ],
    ids=["exit during a query", "fork after a batch"],
)
def test_a_process_ends_cleanly(ending):
    start = """
        import os, threading, time, wayfield
        grid = wayfield.Grid.from_costs([[1, 2] * 100] * 200)"""
    script = textwrap.dedent(start + ending)
    done = subprocess.run([sys.executable, "-c", script], capture_output=True, timeout=60)
    assert (done.returncode, done.stderr) == (0, b"")

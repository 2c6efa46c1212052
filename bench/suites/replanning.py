"""Replanning: the default beside LPA*, a fresh search and the authors' D* Lite."""

from functools import partial

import maps
import numpy as np
import public
import workloads
from targets import Figure, duration, lead


def _uniform(bench):
    names = ("Berlin_0_1024", "Aurora", "32room_000", "random512-10-0")
    real = public.scenarios(bench.data, names)
    made = {name: maps.UNIFORM[name] for name in ("town", "caves", "rooms of 32", "10% scatter")}
    return {name: lambda make=make: make().cells for name, make in real.items()} or made


def _weighted():
    return {name: partial(make, 1024) for name, make in maps.WEIGHTED.items()}


def _race(bench, job, sample_fresh=False, dstar=False, **options):
    planner = partial(bench.ours, job, task="replan")
    return bench.race(
        {
            "wayfield": planner(),
            "lpa": planner(algorithm="lpa", **options),
            "fresh": planner(algorithm="fresh", sampled=sample_fresh),
            "dstar-lite": dstar and bench.peer("dstar-lite", job),
        }
    )


def _slowest(case, runs):
    ours = runs["wayfield"]
    others = [f"{name} {duration(runs[name].slowest)}" for name in ("lpa", "fresh")]
    note = f"{len(ours.answers)} plans, the first {duration(ours.first)}; {', '.join(others)}"
    return Figure("slowest", case, 1e3 * ours.slowest, ours.each, note)


def _walk(kind, make, **rules):
    cells = make()
    if kind == "known":
        return workloads.known_walk(cells, **rules)
    if kind == "unknown walls" and cells.dtype != bool:
        return workloads.blind_walk(np.where(maps.town(len(cells)), np.inf, cells), cells)
    return workloads.blind_walk(cells, np.zeros(cells.shape, bool), **rules)


def walk(bench):
    """A robot crosses a map that it knows, or one that it believes open."""
    uniform, weighted = _uniform(bench), _weighted()
    kinds = [(uniform, "known"), (uniform, "unknown walls")]
    kinds += [(weighted, kind) for kind in ("known", "unknown walls", "unknown costs")]
    for grids, kind in kinds:
        makers = {f"{name}, {kind}": partial(_walk, kind, make) for name, make in grids.items()}
        for case, job in bench.cases(makers):
            runs = _race(bench, job, sample_fresh=grids is weighted, from_goal=1)
            yield lead("walk lpa", case, runs, "lpa")
            yield lead("walk fresh", case, runs, "fresh")
            if grids is weighted:
                yield lead(kind, case, runs, "fresh", measure="each_later")
            yield _slowest(case, runs)


def dstar(bench):
    """The same walks with four moves, which is all that the authors' D* Lite has."""
    makers = {
        f"{name}, {kind}, 4 moves": partial(_walk, kind, make, moves=4)
        for kind in ("known", "unknown walls")
        for name, make in _uniform(bench).items()
    }
    for case, job in bench.cases(makers):
        runs = _race(bench, job, sample_fresh=True, dstar=True, from_goal=1)
        yield lead("walk dstar", case, runs, "dstar-lite")
        yield lead("lpa dstar", case, runs, "dstar-lite", ours="lpa")
        yield lead("walk fresh", case, runs, "fresh")


def churn(bench):
    """Fixed ends, and a few small patches blocked or freed each round."""
    for kind, grids in {"uniform": _uniform(bench), "weighted": _weighted()}.items():
        for name, cells in bench.cases(grids):
            runs = _race(bench, workloads.churn(cells), sample_fresh=kind == "weighted")
            yield lead(f"churn {kind}", name, runs, "fresh")
            yield _slowest(f"{name}, churn", runs)


def storm(bench):
    """Fixed ends, and 5% of the cells changed each round."""
    for name, cells in bench.cases(_uniform(bench) | _weighted()):
        runs = _race(bench, workloads.storm(cells))
        yield lead("storm", name, runs, "fresh")
        yield _slowest(f"{name}, storm", runs)


def steady(bench):
    """Memory after a million plans beside that after ten thousand."""
    grids = {"terrain": partial(maps.terrain, 64), "10% scatter": partial(maps.scatter, 64, 0.1)}
    for name, cells in bench.cases(grids):
        job = workloads.churn(cells, rounds=1000, roam=True)
        few, many = (bench.ours(job, task="replan", laps=laps).run(1) for laps in (10, 1000))
        yield Figure("memory growth", name, max(many.memory - few.memory, 0) / 1e6, many.each)


SUITES = [walk, dstar, churn, storm, steady]

"""Routes on grids and graphs."""

from functools import partial

import maps
import numpy as np
import packaged
import public
import workloads
from race import called
from targets import Figure, duration, lead

JUMP_PEERS = ("jps2", "jps2plus", "constrained-jps")
MOST_WARTHOG_COSTS = 255
MOST_JPSW_COSTS = 16  # with more it takes long to prepare, and is slower than Warthog's A*


def uniform_scenarios(bench):
    made = {
        name: lambda make=make: maps.scenario(make(), 1000) for name, make in maps.UNIFORM.items()
    }
    return public.scenarios(bench.data, public.TWELVE) or made


def jump_peers(bench, job):
    return {name: bench.peer(name, job, sampled=True) for name in JUMP_PEERS}


def _whole_scenario(bench, job):
    return bench.race({"wayfield": bench.ours(job)} | jump_peers(bench, job), job.expected)


def uniform(bench):
    """Whole scenarios from a new searcher, beside jump point search."""
    for name, job in bench.cases(uniform_scenarios(bench)):
        runs = _whole_scenario(bench, job)
        yield lead("uniform", name, runs, *JUMP_PEERS)
        ours = runs["wayfield"]
        ready = ours.setup + ours.first
        note = f"first query {duration(ours.first)}, slowest {duration(ours.slowest)}"
        yield Figure("setup", name, 1e9 * ready / job.cells.size, ready, note)


def others(bench):
    """The same on every other scenario of the public data."""
    every = public.scenarios(bench.data)
    for name, job in bench.cases({n: make for n, make in every.items() if n not in public.TWELVE}):
        yield lead("others", name, _whole_scenario(bench, job), *JUMP_PEERS)


def astar(bench):
    """Plain A* beside Warthog's, on fifty evenly spaced queries of each scenario."""
    for name, job in bench.cases(uniform_scenarios(bench)):
        job.steps = job.steps[:: len(job.steps) // 50]
        rival = {"warthog-astar": bench.peer("warthog-astar", job)}
        runs = bench.race({"wayfield": bench.ours(job, algorithm="astar")} | rival)
        yield lead("astar", name, runs, *rival)


def dynamic(bench):
    """Scenarios with edits between their queries."""
    made = {"town into caves": lambda: workloads.rebuilding(maps.town(512), maps.caves(512))}
    for name, job in bench.cases(public.changing_scenarios(bench.data) or made):
        entrants = {"wayfield": bench.ours(job), "jps2": bench.peer("jps2", job)}
        yield lead("dynamic", name, bench.race(entrants, job.expected), "jps2")


def weighted_grids(bench):
    made = {}
    for name, make in maps.WEIGHTED.items():
        made[f"{name} 1024"] = partial(make, 1024)
        made[f"{name} 1024, fractional"] = partial(make, 1024, whole=False)
        made[f"{name} 4096"] = partial(make, 4096)
    made["terrain 4096, fractional"] = partial(maps.terrain, 4096, whole=False)
    return made | public.rasters(bench.data) | public.inflated_maps(bench.data)


def with_witness(bench, job, name, prepare, **options):
    """A peer from PyPI, and Wayfield under that peer's rules to vouch for its answers."""
    queries = [(job.point(a), job.point(b)) for a, b in job.queries]
    return {
        name: called(prepare(job.cells), queries, model=name, tolerance=packaged.SINGLE_PRECISION),
        f"wayfield as {name}": bench.ours(job, model=name, **packaged.RULES[name], **options),
    }


def weighted(bench):
    """Routes over costs, beside JPSW, Warthog's weighted A* and pyastar2d."""
    for name, costs in bench.cases(weighted_grids(bench)):
        job = maps.scenario(costs, 2 if costs.size > 4e6 else 15)
        job.ask([job.node(maps.far_ends(costs))])
        kinds = len(np.unique(costs))
        warthog = partial(bench.peer, job=job, model="mean of four cells")
        entrants = {
            "wayfield": bench.ours(job),
            "jpsw": kinds <= MOST_JPSW_COSTS and warthog("jpsw"),
            "warthog-weighted": kinds <= MOST_WARTHOG_COSTS and warthog("warthog-weighted"),
        }
        runs = bench.race(entrants | with_witness(bench, job, "pyastar2d", packaged.pyastar2d_path))
        yield lead("weighted", name, runs, "jpsw", "warthog-weighted", "pyastar2d")


def graphs(bench):
    """A* and Dijkstra beside Boost Graph. Without positions, Boost has only Dijkstra."""
    made = {"a million crossings": partial(maps.roads, 1000, count=16)}
    for name, job in bench.cases(public.networks(bench.data) | made):
        entrants = {
            "wayfield": bench.ours(job),
            "our dijkstra": bench.ours(job, algorithm="dijkstra"),
            "boost astar": job.positions.size and bench.boost(job, algorithm="astar"),
            "boost dijkstra": bench.boost(job, algorithm="dijkstra"),
        }
        runs = bench.race(entrants)
        yield lead("graph astar", name, runs, "boost astar", "boost dijkstra")
        yield lead("graph dijkstra", name, runs, "boost dijkstra", ours="our dijkstra")


SUITES = [uniform, others, astar, dynamic, weighted, graphs]

"""Distance fields."""

import maps
import packaged
from jobs import Job
from race import called
from scipy.sparse import csgraph
from targets import lead

from .paths import uniform_scenarios, weighted_grids, with_witness


def field_job(cells, count):
    """Fields from random cells, each checked at a far corner."""
    job = Job(cells)
    probe = job.node(maps.far_ends(cells)[1])
    return job.ask((source, probe) for source in maps.seeded().choice(maps.mainland(cells), count))


def fields(bench):
    """Fields over costs, beside dijkstra3d and scikit-image."""
    for name, costs in bench.cases(weighted_grids(bench)):
        job = field_job(costs, 1 if costs.size > 4e6 else 2)
        peers = {"dijkstra3d": packaged.dijkstra3d_field, "scikit-image": packaged.skimage_field}
        entrants = {"wayfield": bench.ours(job, task="field")}
        for peer, prepare in peers.items():
            entrants |= with_witness(bench, job, peer, prepare, task="field")
        runs = bench.race(entrants)
        yield lead("field dijkstra3d", name, runs, "dijkstra3d")
        yield lead("field skimage", name, runs, "scikit-image")


def _scipy_fields(job):
    graph = packaged.scipy_graph(maps.costs_of(job.cells))
    return called(lambda source, probe: csgraph.dijkstra(graph, indices=source)[probe], job.queries)


def plains(bench):
    """Fields on uniform grids, beside SciPy."""
    for name, scenario in bench.cases(uniform_scenarios(bench)):
        job = field_job(scenario.cells, 4)
        runs = bench.race({"wayfield": bench.ours(job, task="field"), "scipy": _scipy_fields(job)})
        yield lead("field scipy", name, runs, "scipy")


SUITES = [fields, plains]

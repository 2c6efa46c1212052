"""The hierarchy on road networks."""

from dataclasses import replace
from functools import partial

import maps
import public
from jobs import ASK, BLOCK, FREE, Job
from targets import Figure, lead

ROUTES, PLACES, CLOSURES = 20_000, 1000, 1000


def _with_steps(job, queries):
    return Job(positions=job.positions, arcs=job.arcs).ask(queries)


def closures(job):
    """A random road closes, both ways if it has them, and opens again. A route follows each."""
    arcs = set(zip(job.arcs["from"].tolist(), job.arcs["to"].tolist(), strict=True))
    closing, queries = _with_steps(job, ()), iter(job.queries)
    for a, b, _ in maps.seeded(3).choice(job.arcs, CLOSURES).tolist():
        for verb in (BLOCK, FREE):
            for ends in sorted({(a, b), (b, a)} & arcs):
                closing.add(verb, *ends)
            closing.add(ASK, *next(queries))
    return closing


def cities(bench):
    made = {"a generated city": partial(maps.city, 300, count=ROUTES)}
    return public.cities(bench.data, ROUTES) | made


def roads(bench):
    """Preparation, routes, matrices and closures, beside RoutingKit."""
    for name, job in bench.cases(cities(bench)):
        places = _with_steps(job, job.queries[:PLACES])
        for target, work, task, peer, measure in (
            ("road routes", job, "path", "ch", "each"),
            ("road matrix", places, "matrix", "ch", "seconds"),
            ("road closure", closures(job), "path", "cch", "each"),
        ):
            entrants = {
                "wayfield": bench.ours(work, task=task, algorithm="hierarchy"),
                peer: bench.peer("routingkit", work, task=task, algorithm=peer),
            }
            runs = bench.race(entrants)
            yield lead(target, name, runs, peer, measure=measure)
            if work is job:
                yield lead("road setup", name, runs, peer, measure="setup")
                yield Figure("memory roads", name, runs["wayfield"].memory / len(job.positions))


def country(bench):
    """The hierarchy of ten million nodes."""
    made = {"a generated country": partial(maps.city, 1500, count=2000)}
    for name, job in bench.cases(made):
        ours = bench.race({"wayfield": bench.ours(job, algorithm="hierarchy")})["wayfield"]
        sample = replace(job, steps=job.steps[:3])
        bench.race({way: bench.ours(sample, algorithm=way) for way in ("hierarchy", "astar")})
        note = f"{len(job.positions):,} nodes, {ours.memory / len(job.positions):.0f} B each"
        yield Figure("road country", name, ours.setup, ours.each, note)


def depots(bench):
    """Ten barns for 10,000 farms, with the hierarchy and without."""
    for name, job in bench.cases(public.cities(bench.data, 10_000)):
        ways = {"wayfield": "auto", "dijkstra": "dijkstra"}
        runs = bench.race(
            {
                entrant: bench.ours(job, task="site", barns=10, algorithm=way, model=way)
                for entrant, way in ways.items()
            }
        )
        gaps = [f"{1 - run.answers[1] / run.answers[0]:.2%}" for run in runs.values()]
        figure = lead("road depots", name, runs, "dijkstra", measure="seconds")
        yield figure._replace(note=f"{figure.note}; gaps {' and '.join(gaps)}")


SUITES = [roads, country, depots]

"""Awkward maps and rules, very small and very large work, and memory."""

import os
from functools import partial

import maps
import numpy as np
import public
import workloads
from jobs import Job
from race import require_equal
from targets import Figure, duration, lag, lead

from .fields import field_job
from .paths import JUMP_PEERS, jump_peers

HUGE = 16384
MEMORY_FOR_HUGE = 16e9


def _along_spiral(size):
    cells = maps.spiral(size)
    middle = cells.size // 2 + size // 2 - 2 * size
    return Job(cells).ask([(0, middle + cells.ravel()[middle:].argmin())] * 2)


def _unreachable(cells):
    """The goals are in a walled yard."""
    yard = np.s_[500:520, 500:520]
    cells[yard] = True if cells.dtype == bool else np.inf
    cells[yard][1:-1, 1:-1] = cells.dtype != bool
    job = Job(cells)
    starts = maps.seeded().choice(maps.mainland(cells), 200)
    return job.ask((start, job.node((501 + i % 18, 510))) for i, start in enumerate(starts))


def _one_cheap_cell(cells):
    costs = maps.costs_of(cells)
    costs.flat[maps.mainland(cells)[0]] = 0.01
    return maps.scenario(costs, 8)


def _awkward_jobs(bench):
    jobs = {
        "0.1% scatter 4096": lambda: maps.scenario(maps.scatter(4096, 0.001), 32),
        "spiral 256": partial(_along_spiral, 256),
        "spiral 1536, 1.2 million steps": partial(_along_spiral, 1536),
        "one-cell maze": lambda: maps.scenario(maps.maze(768, 1), 64),
        "short hops, 10% scatter 8192": lambda: maps.short_hops(maps.scatter(8192, 0.1), 5000),
        "short hops, open 8192": lambda: maps.short_hops(maps.scatter(8192, 0), 5000),
        "short hops, noise 4096": lambda: maps.short_hops(maps.noise(4096), 5000),
        "unreachable, town": lambda: _unreachable(maps.town(1024)),
        "unreachable, terrain": lambda: _unreachable(maps.terrain(1024)),
        "one cheap cell, town": lambda: _one_cheap_cell(maps.town(1024)),
        "one cheap cell, terrain": lambda: _one_cheap_cell(maps.terrain(1024)),
    }
    rules = {"moves": 4, "corners": "always", "diagonal": 1}
    grids = {
        "town": partial(maps.town, 1024),
        "maze of 8": maps.UNIFORM["maze of 8"],
        "land cover": partial(maps.land_cover, 512),
    }
    for rule, value in rules.items():
        for name, make in grids.items():
            jobs[f"{name}, {rule}={value}"] = lambda m=make, r={rule: value}: maps.scenario(
                m(), 32, **r
            )
    for name, make in public.inflated_maps(bench.data).items():
        jobs[name] = lambda make=make: maps.scenario(make(), 32)
    for name, make in maps.UNIFORM.items():
        jobs[name] = lambda make=make: maps.scenario(make(), 256)
    return jobs


def awkward(bench):
    """The default engine beside each of ours, and beside the peers where they apply."""
    for name, job in bench.cases(_awkward_jobs(bench)):
        plain = job.cells.dtype == bool and not job.rules
        engines = ("astar", "tiles", "jump") if plain else ("astar", "tiles")
        entrants = {"wayfield": bench.ours(job)}
        entrants |= {e: bench.ours(job, algorithm=e, sampled=e == "astar") for e in engines}
        entrants |= jump_peers(bench, job) if plain else {}
        if job.cells.size > 4e6:
            entrants["jps2plus"] = None  # it would spend longer preparing than this suite takes
        runs = bench.race(entrants)
        yield lag("default", name, runs, *engines)
        if plain:
            yield lead("odd", name, runs, *JUMP_PEERS)


def _padded(cells, size):
    return np.pad(cells, (size - len(cells)) // 2, "symmetric")


def short(bench):
    """The same five-step queries in the middle of 64x64 and of 8192x8192."""
    grids = {
        "open": partial(maps.scatter, 64, 0),
        "10% scatter": partial(maps.scatter, 64, 0.1),
        "terrain": partial(maps.terrain, 64),
    }
    for name, cells in bench.cases(grids):
        sizes = {"wayfield": _padded(cells, 8192), "64x64": cells}
        runs = bench.race(
            {s: bench.ours(maps.short_hops(c, 50_000), model=s) for s, c in sizes.items()}
        )
        yield lag("short", name, runs, "64x64")


def _bytes_a_cell(bench, job, **options):
    return bench.ours(job, **options).run(1).memory / job.cells.size


def memory(bench):
    """The most memory held on 2048x2048."""
    grids = {
        "town": partial(maps.town, 2048),
        "10% scatter": partial(maps.scatter, 2048, 0.1),
        "terrain": partial(maps.terrain, 2048),
        "terrain, fractional": partial(maps.terrain, 2048, whole=False),
    }
    for name, cells in bench.cases(grids):
        held = partial(_bytes_a_cell, bench)
        kind = "uniform" if cells.dtype == bool else "weighted"
        yield Figure(f"memory {kind}", name, held(field_job(cells, 1), task="field"))
        yield Figure("memory searcher", name, held(maps.scenario(cells, 50)))
        yield Figure("memory replanner", name, held(workloads.churn(cells, 20), task="replan"))


def huge(bench):
    """A field and a route across 16384x16384, given 16 GB of memory."""
    if os.sysconf("SC_PAGE_SIZE") * os.sysconf("SC_PHYS_PAGES") < MEMORY_FOR_HUGE:
        return
    grids = {"town": partial(maps.town, 1024), "terrain": partial(maps.terrain, 1024)}
    for name, cells in bench.cases(grids):
        small = bench.race({"wayfield": bench.ours(field_job(cells, 4), task="field")})["wayfield"]
        # Mirrored copies, an odd number of them from end to end, so that both ends are free.
        job = Job(np.pad(cells, (0, HUGE - len(cells)), "symmetric"))
        start, goal = maps.far_ends(cells)
        job.ask([job.node([start, np.add(goal, HUGE - 2 * len(cells))])])
        field, route = (bench.ours(job, task=task).run(1) for task in ("field", "path"))
        require_equal("the field and the route", field.answers, route.answers, 1e-6)
        note = f"building {duration(field.setup)}, route {duration(route.seconds)}"
        growth = field.each / job.cells.size / (small.each / cells.size)
        yield Figure("huge", name, growth, field.each, note)
        kind = "uniform" if cells.dtype == bool else "weighted"
        yield Figure(f"memory {kind}", f"{name} {HUGE}", field.memory / job.cells.size)


SUITES = [awkward, short, memory, huge]

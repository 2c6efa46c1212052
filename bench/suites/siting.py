"""Siting on grids and on the p-median instances, and what a second thread gains."""

import itertools
import json
import re
import time
from functools import partial

import centres
import maps
import numpy as np
import packaged
import public
from jobs import Job
from race import TrialError, called, process, require_equal
from scipy.sparse import csgraph
from targets import Figure, duration, lead

import wayfield

from .paths import uniform_scenarios


def _farms_at(cells, nodes):
    return Job(cells).ask((node, node) for node in nodes)


def _scattered(cells, count, seed=1):
    return _farms_at(cells, maps.seeded(seed).choice(maps.mainland(cells), count))


def _grids(bench, names=("Berlin_0_1024",)):
    grids = {"town": partial(maps.town, 1024), "terrain": partial(maps.terrain, 1024)}
    real = public.scenarios(bench.data, names)
    return grids | {name: lambda make=make: make().cells for name, make in real.items()}


def _site(bench, job, barns):
    return bench.race({"wayfield": bench.ours(job, task="site", barns=barns)})["wayfield"]


def _gap(case, run):
    total, bound = run.answers[:2]
    return Figure("gap", case, 100 * (total - bound) / total)


def _beside_scipy(bench, job, count):
    """Our run, and how many times as fast it is as a SciPy field for each farm."""
    farms = [farm for farm, _ in job.queries]
    field = partial(csgraph.dijkstra, packaged.scipy_graph(maps.costs_of(job.cells)))
    sample = called(lambda farm, _: field(indices=farm)[farm], job.queries[:3])
    ours = bench.ours(job, task="site", barns=count, model="siting")
    runs = bench.race({"wayfield": ours, "scipy": sample})
    run = runs["wayfield"]
    total, _, *sites = run.answers
    trips = field(indices=np.array(sites, int), min_only=True)[farms]
    require_equal("our total and SciPy's", total, trips.sum(), 1e-6)
    return run, len(farms) * runs["scipy"].each / run.seconds


def barns(bench):
    """One barn and ten for 1,000 farms, beside a SciPy field for each farm."""
    for name, cells in bench.cases(_grids(bench)):
        job = _scattered(cells, 1000)
        for target, count in {"one barn": 1, "ten barns": 10}.items():
            run, ratio = _beside_scipy(bench, job, count)
            yield Figure(target, name, ratio, run.seconds)
            yield _gap(f"{name}, {target}", run)
        yield Figure("memory siting", name, run.memory / 1e6)


def _steepness(path):
    """Costs that grow with the grade, for 1024x1024 cells of real heights."""
    heights = wayfield.load(path).costs()[:1024, :1024]
    with np.errstate(invalid="ignore"):
        return np.nan_to_num(1 + np.hypot(*np.gradient(heights)) / 3, nan=np.inf, posinf=np.inf)


def seeds(bench):
    """Ten barns for 1,000 farms from each of 30 seeds, beside a SciPy field for each farm."""
    grids = _grids(bench, ["Berlin_0_1024", "Aurora", "TheFrozenSea"])
    grids |= {make.__name__: partial(make, 1024) for make in (maps.caves, maps.land_cover)}
    grids["rooms"] = partial(maps.rooms, 1024, 32)
    for path in public.found(bench.data, "zion_dem_utm.tif"):
        grids["Zion"] = partial(_steepness, path)
    jobs = {
        f"{name}, seed {seed}": lambda make=make, seed=seed: _scattered(make(), 1000, seed)
        for seed, (name, make) in zip(range(101, 131), itertools.cycle(grids.items()))
    }
    for name, job in bench.cases(jobs):
        run, ratio = _beside_scipy(bench, job, 10)
        yield Figure("seeds", name, ratio, run.seconds)
        yield _gap(name, run)


def _totals_and_bounds(output):
    return [[siting["total"], siting["bound"]] for siting in map(json.loads, output.splitlines())]


def ranges(bench):
    """One to ten barns for 1,000 farms in one process, beside a process for each number."""
    for name, cells in bench.cases(_grids(bench)):
        grid, farms = bench.scratch / "grid.npy", bench.scratch / "farms.csv"
        np.save(grid, maps.costs_of(cells))
        rows, columns = np.divmod(maps.seeded().choice(maps.mainland(cells), 1000), cells.shape[1])
        np.savetxt(farms, np.c_[columns, rows], "%d", ",", header="x,y", comments="")
        site = [bench.program, "site", grid, farms, "--json", "--threads", 1, "-p"]
        alone = process(_totals_and_bounds, [[*site, p] for p in range(1, 11)], model="alone")
        runs = bench.race(
            {"wayfield": process(_totals_and_bounds, [[*site, "1-10"]]), "alone": alone}
        )
        ours, others = (run.answers.reshape(10, 2) for run in runs.values())
        totals, bounds = np.minimum(ours, others)[:, 0], np.maximum(ours, others)[:, 1]
        if np.any(bounds > totals * (1 + 1e-6)):
            raise TrialError(f"on {name}, one siting beats the bound of another")
        yield lead("range", name, runs, "alone", measure="seconds")
        yield Figure("gap", f"{name}, the worst of 1-10", 100 * max(1 - ours[:, 1] / ours[:, 0]))


def worst(bench):
    """The least worst cost for 10,000 farms and 50 barns, beside a plain local search."""
    for name, cells in bench.cases(_grids(bench)):
        nodes = maps.seeded().choice(maps.mainland(cells), 10_000)
        grid, farms = maps.grid_of(cells), np.column_stack(np.divmod(nodes, cells.shape[1]))
        field = partial(csgraph.dijkstra, packaged.scipy_graph(maps.costs_of(cells)), min_only=True)
        began = time.process_time()
        found = centres.search(grid, farms, 50)
        theirs = time.process_time() - began
        rival = field(indices=Job(cells).node(found))[nodes].max()
        for case, limit in {name: np.inf, f"{name}, in the same time": theirs}.items():
            began = time.process_time()
            siting = grid.site(farms, 50, objective="max", threads=1, time_limit=limit)
            seconds = time.process_time() - began
            trips = field(indices=Job(cells).node(siting.sites))[nodes]
            require_equal("our worst cost and SciPy's", siting.total, trips.max(), 1e-6)
            note = f"{siting.total:.1f} with a gap of {siting.gap:.1%}; "
            note += f"local search {rival:.1f} in {duration(theirs)}"
            yield Figure("worst", case, round(100 * (siting.total / rival - 1), 4), seconds, note)


def _clusters():
    cells, random = maps.terrain(512), maps.seeded()
    points = random.integers(40, 472, (8, 1, 2)) + random.normal(0, 5, (8, 125, 2)).astype(int)
    return _farms_at(cells, Job(cells).node(points.reshape(-1, 2)))


def _islands():
    cells = maps.scatter(512, 0.02)
    cells[170:175] = cells[340:345] = cells[:, 250:255] = True
    return _farms_at(cells, maps.seeded().choice(np.flatnonzero(~cells), 1000))


def _timed_sitings(bench, target, cases):
    makers = {name: lambda make=make, p=p: (make(), p) for name, (make, p) in cases.items()}
    for name, (job, count) in bench.cases(makers):
        run = _site(bench, job, count)
        yield Figure(target, name, run.seconds, note=f"{run.memory / 1e6:.0f} MB")
        yield _gap(name, run)


def _farms(make, size, count):
    return lambda: _scattered(make(size), count)


def estates(bench):
    """Siting for 10,000 farms, and on 4096x4096."""
    cases = {
        f"{make.__name__} {size}, {count:,} farms, p={p}": (_farms(make, size, count), p)
        for make in (maps.town, maps.terrain)
        for size, count in ((1024, 10_000), (4096, 1000))
        for p in (1, 10)
    }
    yield from _timed_sitings(bench, "big siting", cases)


def holdings(bench):
    """Siting on 512x512 for farms in clusters, on islands or by the 100,000; up to 200 barns."""
    cases = {f"clusters, p={p}": (_clusters, p) for p in (1, 5, 20)}
    cases["six islands, p=10"] = (_islands, 10)
    cases |= {f"100,000 farms, p={p}": (_farms(maps.caves, 512, 100_000), p) for p in (1, 10)}
    cases |= {f"land cover, p={p}": (_farms(maps.land_cover, 512, 1000), p) for p in (2, 50, 200)}
    yield from _timed_sitings(bench, "odd siting", cases)


def _for_popstar(path, folder):
    """An OR-Library file in POPSTAR's format, with only the last of repeated edges."""
    (nodes, _, p), *rows = np.array(path.read_text().split(), int).reshape(-1, 3)
    edges = {(min(a, b), max(a, b)): cost for a, b, cost in rows}
    lines = [f"p {nodes} {len(edges)} {p}", *(f"e {a} {b} {c}" for (a, b), c in edges.items())]
    converted = folder / f"{path.stem}.dimacs"
    converted.write_text("\n".join(lines) + "\n")
    return converted


def _total(output):
    return json.loads(output)["total"]


def _proved_total(output):
    return _total(output) if json.loads(output)["status"] == "optimal" else np.nan


def _race_popstar(bench, ours, theirs, read_total=_total):
    site = [bench.program, "site", "--json", "--threads", 1]
    entrants = {"wayfield": process(read_total, [site + w for w in ours])}
    if popstar := bench.peer_program("popstar"):
        entrants["popstar"] = process(
            lambda out: float(re.search(r"bestsol (\S+)", out)[1]),
            [[popstar, *words] for words in theirs],
            model="a heuristic",
        )
    return bench.race(entrants)


def orlib(bench):
    """The OR-Library instances as whole processes, proved, beside POPSTAR."""
    for table in public.found(bench.data, "pmedopt.txt"):
        optima = dict(line.split() for line in table.read_text().splitlines()[1:] if line.strip())
        paths = [table.with_name(f"{instance}.txt") for instance in optima]
        ours = [[path, "--format", "orlib", "--gap", 0] for path in paths]
        theirs = [[_for_popstar(path, bench.scratch)] for path in paths]
        runs = _race_popstar(bench, ours, theirs, _proved_total)
        published = np.array(list(optima.values()), float)
        require_equal("our proved totals and the optima", runs["wayfield"].answers, published, 1e-9)
        yield lead("orlib", "all 40", runs, "popstar", measure="seconds")


def tsplib(bench):
    """The p-median on two TSPLIB point sets as whole processes, beside POPSTAR."""
    instances = {
        f"{path.stem}, p={p}": lambda path=path, p=p: [[path, "-p", p]]
        for path in public.found(bench.data, "fl1400.tsp", "pcb3038.tsp")
        for p in (10, 50, 100)
    }
    for name, words in bench.cases(instances):
        runs = _race_popstar(bench, words, words)
        yield lead("tsplib", name, runs, "popstar")
        if "popstar" in runs:
            excess = runs["wayfield"].answers[0] / runs["popstar"].answers[0] - 1
            yield Figure("tsplib total", name, round(100 * excess, 6))


def threads(bench):
    """Batches and siting on two threads, beside one."""
    cluttered = list(uniform_scenarios(bench).values())[3]
    batch, site = {"task": "batch"}, {"task": "site"}
    cases = {
        "uniform batch": lambda: (cluttered(), batch),
        "weighted batch": lambda: (maps.scenario(maps.terrain(1024), 300), batch),
        "one barn": lambda: (_scattered(maps.terrain(1024), 1000), site),
        "ten barns": lambda: (_scattered(maps.town(1024), 1000), site | {"barns": 10}),
    }
    for name, (job, options) in bench.cases(cases):
        counts = {"wayfield": 2, "one thread": 1}
        runs = bench.race({who: bench.ours(job, threads=n, **options) for who, n in counts.items()})
        yield lead("threads", name, runs, "one thread", measure="seconds")


SUITES = [barns, seeds, ranges, worst, estates, holdings, orlib, tsplib, threads]

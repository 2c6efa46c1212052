"""Capacities, opening costs and the fewest barns from a matrix, beside HiGHS."""

import time
from functools import partial

import highs
import maps
import numpy as np
import public
import studies
from race import Entrant, Run, require_equal
from scipy import spatial
from studies import Study
from targets import Figure, duration, lead

import wayfield

VALUE_LIMIT = 10  # seconds in which a published value is to be found, proved or not


def _plane(count):
    """The distances between random points, and a demand for each."""
    random = maps.seeded(11)
    points = 100 * random.random((count, 2))
    return spatial.distance_matrix(points, points), 1.0 * random.integers(1, 20, count)


def _full_barns():
    costs, loads = _plane(70)
    return Study(costs, 7, loads=loads, capacities=np.full(70, round(loads.sum() / 6.3)))


def _dear_barns():
    costs, weights = _plane(300)
    return Study(costs, None, weights=weights, opening_costs=maps.seeded().uniform(1e3, 3e3, 300))


def _few_barns():
    return Study(_plane(500)[0], None, "fewest", within=12)


def _cases(bench, kind, generate):
    cases = {"random points": lambda: (generate(), None)}
    for table in public.found(bench.data, "OPTIMA.tsv"):
        cases |= studies.published(table, kind)
    return bench.cases(cases)


def _search(study, limit, _every=1):
    """Its answers are the total, the bound and whether that is a proof."""
    keywords, began = study.keywords(), time.process_time()
    siting = wayfield.site_matrix(study.costs, gap=0, threads=1, time_limit=limit, **keywords)
    seconds = time.process_time() - began
    return Run(seconds, np.array([siting.total, siting.bound, siting.status == "optimal"]))


def _check(run, best, slack):
    """The optimum lies between our bound and our total."""
    total, bound, _ = run.answers
    require_equal("our siting and the optimum", np.clip(best, bound, total), best, 1e-7, slack)


def _race(bench, kind, name, study, published):
    """Our run, and its lead. Only a proof by HiGHS gives that a value."""
    ours = Entrant(partial(_search, study, highs.LIMIT))
    runs = bench.race({"wayfield": ours, "HiGHS": highs.entrant(study)})
    run, (proved,) = runs["wayfield"], runs["HiGHS"].answers
    if published is not None:
        _check(run, published, studies.PRINTED_TO[kind])
    if np.isnan(proved):
        figure = Figure(kind, name, None, run.seconds, f"HiGHS has no proof in {highs.LIMIT} s")
    else:
        _check(run, proved, 0)
        figure = lead(kind, name, runs, "HiGHS", measure="seconds")
    total, bound, optimal = run.answers
    unproved = "" if optimal else f"; our gap is still {1 - bound / total:.2%}"
    return run, figure._replace(note=figure.note + unproved)


def capacities(bench):
    """The capacitated p-median: proofs beside HiGHS, and published values within ten seconds."""
    for name, (study, published) in _cases(bench, "capacitated", _full_barns):
        run, figure = _race(bench, "capacitated", name, study, published)
        yield figure
        if published is not None:
            run = run if run.seconds <= VALUE_LIMIT else _search(study, VALUE_LIMIT)
            excess = run.answers[0] - published
            excess *= excess > studies.PRINTED_TO["capacitated"]
            note = f"{run.answers[0]:.2f} after {duration(run.seconds)}"
            yield Figure("capacity total", name, abs(100 * excess / published), note=note)


def opening(bench):
    """Opening costs with any number of barns, proved, beside HiGHS."""
    for name, case in _cases(bench, "opening", _dear_barns):
        yield _race(bench, "opening", name, *case)[1]


def covering(bench):
    """The fewest or cheapest barns that cover every farm, proved, beside HiGHS."""
    for name, case in _cases(bench, "covering", _few_barns):
        yield _race(bench, "covering", name, *case)[1]


SUITES = [capacities, opening, covering]

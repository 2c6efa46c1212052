"""Middle-sized sitings under each objective and constraint, against HiGHS."""

import os
from dataclasses import replace

import numpy as np
import pytest
from scipy import spatial
from studies import Study, optimum

import wayfield

FARMS, SITES, BARNS, SIDE = 36, 18, 4, 9
SEEDS = range(2 * int(os.environ.get("WAYFIELD_ROUNDS", "1")))


def on_a_plane(random):
    """Whole costs between points, with a tenth of the pairs missing."""
    costs = spatial.distance_matrix(random.random((FARMS, 2)), random.random((SITES, 2)))
    costs = np.where(random.random(costs.shape) < 0.1, np.inf, np.round(100 * costs))
    return costs, lambda keywords: wayfield.site_matrix(costs, **keywords)


def on_a_grid(random):
    """Whole costs that depend on the direction, with every cell a site."""
    grid = wayfield.Grid.from_costs(random.integers(2, 20, (SIDE, SIDE)), moves=4, step="enter")
    farms = random.integers(SIDE, size=(FARMS * 2 // 3, 2))
    cells = np.argwhere(np.ones((SIDE, SIDE)))

    def site(keywords):
        for name in {"capacities", "opening_costs", "allowed"} & set(keywords):
            keywords[name] = keywords[name].reshape(SIDE, SIDE)
        return grid.site(farms, **keywords | {"existing": cells[keywords["existing"]]})

    return np.array([grid.field(farm).distance(cells) for farm in farms]), site


def drawn(random, costs, objective, terms):
    farms, sites = costs.shape
    study = Study(costs, BARNS, objective, weights=1.0 * random.integers(0, 20, farms))
    if objective in ("cover", "fewest"):
        study.within = float(np.quantile(costs[np.isfinite(costs)], 0.3)) + 0.5
    if objective == "fewest" or "any" in terms:
        study.barns = None
    if "share" in terms:
        study.share = random.uniform(0.6, 0.95)
    if "opening" in terms:
        study.opening_costs = 1.0 * random.integers(200, 900, sites)
    if "land" in terms:
        study.allowed = random.random(sites) < 0.7
        study.existing = list(random.choice(sites, 2, replace=False))
    if "capacities" in terms:
        study.loads = 1.0 * random.integers(1, 10, farms)
        barns = BARNS + len(study.existing) + (objective == "cover")
        study.capacities = np.round(study.loads.sum() / barns * random.uniform(1, 1.3, sites))
    return study


def least_worst_cost(study, found):
    """Costs are whole, so the worst is least if it can be met and half a unit less cannot."""
    if found < np.inf:
        assert optimum(replace(study, within=found)) == 0
    assert optimum(replace(study, within=found - 0.5)) == np.inf
    return found


@pytest.mark.parametrize("seed", SEEDS)
@pytest.mark.parametrize("ground", [on_a_plane, on_a_grid])
@pytest.mark.parametrize(
    "request_",
    [
        "sum opening",
        "sum opening any",
        "sum opening any land",
        "sum capacities",
        "sum capacities land",
        "sum capacities opening any",
        "max land",
        "max capacities",
        "max capacities land",
        "cover land",
        "cover capacities",
        "cover capacities land",
        "fewest",
        "fewest share",
        "fewest opening land",
        "fewest opening share land",
        "fewest capacities",
        "fewest capacities opening share land",
    ],
)
def test_a_proof_finds_the_optimum_and_a_wide_gap_surrounds_it(request_, ground, seed):
    random = np.random.default_rng([seed, *request_.encode()])
    objective, *terms = request_.split()
    costs, site = ground(random)
    study = drawn(random, costs, objective, terms)
    proved = site(study.keywords() | {"gap": 0})
    best = least_worst_cost(study, proved.total) if objective == "max" else optimum(study)
    assert proved.total == pytest.approx(best, abs=1e-3)
    assert proved.status == ("optimal" if best < np.inf else "infeasible")
    rough = site(study.keywords() | {"gap": 0.1})
    assert bool(rough) == bool(proved)
    if rough:
        assert rough.gap <= 0.1
        low, high = sorted([rough.bound, rough.total])
        assert low - 1e-3 <= best <= high + 1e-3

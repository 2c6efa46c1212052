"""One barn on a point set, against the total at every point."""

import numpy as np
import pytest
from scipy.spatial.distance import cdist

from wayfield import Graph

RADIUS = 6371008.8


def scatter(kind, random, count):
    points = random.uniform(-1, 1, (count, 2))
    if kind == "clusters":
        return points / 50 + points[random.integers(0, 5, count)]
    if kind == "repeats":
        return np.round(6 * points)
    if kind == "line":
        return points[:, :1] * [3, 4] + 5e6
    if kind == "ring":
        return points / np.hypot(*points.T)[:, None]
    if kind == "globe":
        return np.round(points * [12, 6]) * 15
    return points * 4 + [178, 65] if kind == "arctic" else points


def lengths(points, lonlat):
    if not lonlat:
        return cdist(points, points)
    x, y = np.radians(points).T
    space = np.c_[np.cos(x) * np.cos(y), np.sin(x) * np.cos(y), np.sin(y)]
    return 2 * RADIUS * np.arctan2(cdist(space, space), cdist(space, -space))


@pytest.mark.parametrize("kind", ["even", "clusters", "repeats", "line", "ring", "globe", "arctic"])
def test_one_barn_is_the_best_of_all_points(kind):
    random = np.random.default_rng(len(kind))
    lonlat = kind in ("globe", "arctic")
    for turn in range(24):
        count = int(random.integers(2, 500))
        points = scatter(kind, random, count)
        costs = lengths(points, lonlat)
        weights = random.lognormal(0, turn % 3, count)
        allowed = (random.random(count) < 0.4) | (np.arange(count) == 0) | (turn % 5 > 0)
        existing = random.integers(0, count, turn % 4)[: count - 1]
        served = np.minimum(costs, costs[existing].min(axis=0, initial=np.inf))[allowed]
        within = 1.0001 * np.quantile(costs, random.random() / 3) + 1e-3
        graph = Graph.from_points(points, lonlat=lonlat)
        given = {"weights": weights, "allowed": allowed, "existing": existing}
        least = graph.site(**given)
        most = graph.site(objective="cover", within=within, **given)
        assert least.status == most.status == "optimal"
        assert least.total == pytest.approx((served @ weights).min(), rel=1e-7, abs=1e-6)
        assert most.total == pytest.approx(((served <= within) @ weights).max(), rel=1e-9)
        assert np.array_equal(graph.site(threads=1, **given).sites, least.sites)


def test_a_blocked_point_is_neither_a_farm_nor_a_site():
    graph = Graph.from_points([(0, 0), (4, 0), (5, 0), (6, 0), (20, 0)])
    graph.block(2)
    assert graph.site(weights=[1, 1, np.nan, 2, 1]).total == 22
    assert graph.site([0, 2]).service.tolist() == ["served", "on_wall"]

"""Siting on point sets: one barn against the total at every point, and candidates from files."""

import numpy as np
import pytest
from scipy.spatial.distance import cdist

from wayfield import Graph, load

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


def test_a_file_of_candidates_may_name_the_points_of_the_set(tmp_path):
    graph = Graph.from_points([(0, 0), (4, 0), (6, 0)], ids="abc")
    for text in "x,y\n0,0\n6,0\n", "node\na\nc\n":
        (tmp_path / "plots.csv").write_text(text)
        assert graph.read_allowed(tmp_path / "plots.csv").tolist() == [True, False, True]
        assert graph.site(allowed=tmp_path / "plots.csv").sites.tolist() == [2]


def test_a_mask_cannot_hold_a_candidate_between_the_points(tmp_path):
    graph = Graph.from_points([(0, 0), (4, 0), (6, 0)])
    (tmp_path / "plots.csv").write_text("x,y\n3.5,0\n")
    with pytest.raises(ValueError, match="snap"):
        graph.read_allowed(tmp_path / "plots.csv")
    assert graph.read_allowed(tmp_path / "plots.csv", snap=1).tolist() == [False, True, False]


def test_candidates_between_the_points_join_a_copy_that_keeps_its_edits(tmp_path):
    graph = Graph.from_points([(0, 0), (6, 0), (50, 0), (20, 0), (23, 0)])
    graph.block(2)
    graph.set_cost(4, 3, cost=1)
    (tmp_path / "plots.csv").write_text("name,x,y\nHill,3,4\nFord,3,9\n")
    siting = graph.site(allowed=tmp_path / "plots.csv", existing=np.arange(5) == 3)
    assert (siting.site_ids, siting.sites.tolist()) == (["Hill", None], [5, 3])
    assert siting.site_positions().tolist() == [[3, 4], [20, 0]]
    assert (siting.farms.tolist(), siting.costs.tolist()) == ([0, 1, 3, 4], [5, 5, 0, 1])
    assert graph.shape == graph.costs().shape == (5,)


def test_the_copy_does_not_write_over_the_files_of_the_study(tmp_path):
    (tmp_path / "towns.csv").write_text("x,y\n0,0\n6,0\n")
    (tmp_path / "plots.csv").write_text("x,y\n3,4\n")
    siting = load(tmp_path / "towns.csv").site(allowed=tmp_path / "plots.csv")
    for name in "towns.csv", "plots.csv":
        with pytest.raises(ValueError, match="input"):
            siting.write_sites(tmp_path / name)

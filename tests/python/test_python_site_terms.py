"""Capacities, loads, opening costs and the fewest barns, in every form that they are given in."""

import itertools
import pickle
import re
from pathlib import Path

import geopandas as gpd
import numpy as np
import pandas as pd
import pytest
import shapely

import wayfield
from wayfield import Graph, Grid, site_matrix

# On a row of seven cells, with candidates at 1, 3 and 5.
ROW = Grid.from_walls(np.zeros((1, 7)))
CHAIN = Graph.from_edges(range(6), range(1, 7), ids="abcdefg")
FARMS = [(0, 0), (0, 1), (0, 2), (0, 6)]
PLACES = [(0, 5), (0, 1), (0, 3)]
COSTS = abs(np.array([0, 1, 2, 6])[:, None] - np.arange(7)).astype(float)


@pytest.fixture(autouse=True)
def _scratch(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def points(cells, **columns):
    return gpd.GeoDataFrame(columns, geometry=shapely.points([cell[::-1] for cell in cells]))


def over_row(values):
    layer = np.full(7, np.nan)
    layer[[5, 1, 3]] = values
    return layer


def test_capacities_and_loads_equal_brute_force():
    random = np.random.default_rng(1)
    costs, weights = random.integers(1, 50, (7, 4)), random.integers(1, 4, 7)
    loads, capacities = np.array([3, 1, 4, 1, 5, 2, 2]), np.array([13, 7, 9, 6])
    best = min(
        weights @ costs[range(7), choice]
        for pair in itertools.combinations(range(4), 2)
        for choice in itertools.product(pair, repeat=7)
        if (np.bincount(choice, loads, 4) <= capacities).all()
    )
    assert best > site_matrix(costs, 2, weights=weights).total
    siting = site_matrix(costs, 2, weights=weights, loads=loads, capacities=capacities, gap=0)
    assert (siting.status, siting.total) == ("optimal", best)
    assert siting.loads.tolist() == np.bincount(siting.assigned, loads).tolist()
    assert siting.capacities.tolist() == capacities[siting.sites].tolist()


def test_opening_costs_choose_the_number_of_barns_unless_it_is_given():
    random = np.random.default_rng(2)
    costs, prices = random.integers(1, 50, (12, 6)), random.integers(10, 40, 6)
    totals = {
        chosen: costs[:, chosen].min(axis=1).sum() + prices[list(chosen)].sum()
        for count in range(1, 7)
        for chosen in itertools.combinations(range(6), count)
    }
    for barns in (), (None,):
        siting = site_matrix(costs, *barns, opening_costs=prices, gap=0)
        assert siting.total == min(totals.values())
        assert siting.opening_total == prices[siting.sites].sum()
        assert siting.barns == siting.new_count > 1
    alone = site_matrix(costs, 1, opening_costs=prices)
    assert alone.total == min(totals[site,] for site in range(6))
    assert ROW.site(FARMS, opening_costs=1.5).new_count == 2
    assert ROW.site(FARMS, None).new_count == site_matrix(COSTS).new_count == 1


def test_the_fewest_barns_for_all_or_for_a_share():
    for on, farms in (ROW, FARMS), (CHAIN, list("abcg")):
        assert on.site(farms, objective="fewest", within=1).total == 2
        most = on.site(farms, objective="fewest", within=1, share=0.75)
        assert (most.total, most.service.tolist()) == (1, ["served"] * 3 + ["uncovered"])
    priced = site_matrix(COSTS, objective="fewest", within=1, opening_costs=[1, 9, 1, 9, 9, 2, 3])
    assert (priced.total, priced.sites.tolist()) == (4, [0, 2, 5])


def candidate_forms(keyword, column, values):
    """The same terms for the same candidates, given in every way."""
    mask, layer = ~np.isnan(over_row(values)), over_row(values)
    rows = [f"{x},0,{value}" for (_, x), value in zip(PLACES, values, strict=True)]
    Path("land.csv").write_text("\n".join([f"x,y,{column}", *rows]))
    Path("names.csv").write_text("id,x,y\nf,5,0\nb,1,0\nd,3,0\n")
    by_id = pd.Series(values, list("fbd"))
    frame = points(PLACES, other=values).set_axis([7, 8, 9])
    for allowed, given in [
        (PLACES, values),
        (PLACES, layer[None]),
        (mask[None], layer[None]),
        (mask[None], dict(zip(PLACES, values, strict=True))),
        (points(PLACES, **{column: values}), None),
        (points(PLACES, **{column: [1, 1, 1]}), values),
        (points(PLACES, **{column.replace("_", " ").title(): values}), None),
        (points(PLACES, name=list("fbd")), by_id[::-1]),
        (ROW.read_allowed("names.csv"), by_id.to_dict()),
        (ROW.read_allowed("land.csv").astype(int), None),
        (frame, "other"),
        (frame, frame["other"][::-1]),
        ("land.csv", None),
        (ROW.read_allowed("land.csv"), None),
        (np.ones((1, 7), bool) & ROW.read_allowed("land.csv").copy(), None),
        (pickle.loads(pickle.dumps(ROW.read_allowed("land.csv"))), None),
    ]:
        yield ROW.site(FARMS, 2, allowed=allowed, **{keyword: given})
    for allowed, given in (list("fbd"), values), (mask, layer), (list("bdf"), by_id):
        yield CHAIN.site(list("abcg"), 2, allowed=allowed, **{keyword: given})
    table = pd.DataFrame(COSTS, columns=list("abcdefg"))
    for costs, allowed, given in [
        (COSTS, [5, 1, 3], values),
        (COSTS, [5, 1, 3], layer),
        (table, list("bdf"), by_id),
        (table, mask, by_id.to_dict()),
    ]:
        yield site_matrix(costs, 2, allowed=allowed, **{keyword: given})


@pytest.mark.parametrize(
    ("keyword", "column", "values", "total"),
    [("capacities", "capacity", [1, 2, 3], 5), ("opening_costs", "opening_cost", [9, 2, 3], 10)],
)
def test_every_form_of_the_candidates_terms_gives_one_answer(keyword, column, values, total):
    for siting in candidate_forms(keyword, column, values):
        assert (siting.total, siting.sites.reshape(2, -1)[:, -1].tolist()) == (total, [1, 3])


def test_where_an_existing_barn_gets_its_capacity():
    def capacity(existing=((0, 1),), **options):
        return ROW.site(FARMS, 1, existing=existing, **options).capacities[-1]

    Path("barns.csv").write_text("x,y,capacity\n1,0,6\n")
    layer = 10.0 + np.arange(7)[None]
    assert capacity() == np.inf
    assert capacity(capacities=5) == 5
    assert capacity(capacities=layer) == 11
    assert capacity(capacities=[4, 4, 4], allowed=PLACES) == np.inf
    for default in 5, layer:
        for barns in "barns.csv", ROW.read_barns("barns.csv"), points([(0, 1)], capacity=[6]):
            assert capacity(barns, capacities=default) == 6
            assert capacity(barns, capacities=default, existing_capacities=[7]) == 7
        assert capacity(capacities=default, existing_capacities=8) == 8
    assert capacity(points([(0, 1)], beds=[9]), existing_capacities="beds") == 9
    assert capacity(points([(0, 1)], capacity=[None]), capacities=5) == 5
    for options in {"capacities": layer[0]}, {"capacities": [4, 11], "allowed": [6, 1]}:
        assert site_matrix(COSTS, 1, existing=[1], **options).capacities[-1] == 11


def test_every_form_of_loads_gives_one_answer():
    loads, layer = [1, 1, 3, 1], np.array([[1, 1, 3, 0, 0, 0, 1]])
    Path("farms.csv").write_text("x,y,weight,load\n0,0,1,\n1,0,1,1\n2,0,1,3\n6,0,1,1\n")
    record = ROW.read_farms("farms.csv")
    _, _, _ = record
    for farms, given in [
        (FARMS, loads),
        (layer > 0, layer),
        ((layer > 0) * 1.0, layer),
        ("farms.csv", None),
        (pickle.loads(pickle.dumps(record))._replace(ids=list("abcd")), None),
        (points(FARMS, load=[None, 1, 3, 1]), None),
        (points(FARMS, beds=loads), "beds"),
    ]:
        siting = ROW.site(farms, 2, loads=given, capacities=3)
        assert (siting.total, siting.loads.tolist()) == (6, [3, 3])
    assert ROW.site(FARMS, 2, weights=[1, 1, 1, 9], loads=1, capacities=3).loads.tolist() == [3, 1]


def test_a_series_of_weights_is_matched_with_ids():
    Path("farms.csv").write_text("id,x,y\na,0,0\ng,6,0\n")
    weights = pd.Series({"g": 9, "a": 1})
    assert ROW.site(ROW.read_farms("farms.csv"), weights=weights).sites.tolist() == [[0, 6]]
    assert CHAIN.site(list("ag"), weights=weights).sites.tolist() == [6]
    assert CHAIN.site(weights=weights.reindex(list("gfedcba"), fill_value=0)).sites.tolist() == [6]


def test_the_loads_of_a_graphs_nodes_outlast_a_pickle():
    Path("towns.csv").write_text("x,y,weight,load\n0,0,1,\n1,0,1,1\n2,0,1,3\n6,0,1,1\n")
    towns = pickle.loads(pickle.dumps(wayfield.load("towns.csv")))
    assert towns.site(barns=2, capacities=3).loads.tolist() == [3, 3]


def test_barns_on_a_point_set_keep_their_capacities():
    Path("barns.csv").write_text("x,y,capacity\n0,0,1\n")
    towns = Graph.from_points([(0, 0), (1, 0), (5, 0)])
    siting = towns.site(existing=towns.read_barns("barns.csv"))
    assert (siting.total, siting.capacities.tolist()) == (4, [np.inf, 1])


def test_of_two_candidates_in_one_cell_the_better_counts():
    land = points([(0, 1), (0, 1)], name=["small", "large"], capacity=[2, 4])
    assert ROW.site(FARMS, allowed=land).site_ids == ["large"]
    with pytest.raises(ValueError, match="neither is as good"):
        ROW.site(FARMS, 1, allowed=land, opening_costs=[1, 2])


def test_masks_from_files_pool_their_columns():
    Path("west.csv").write_text("id,x,y,capacity\nmill,1,0,3\n")
    Path("east.csv").write_text("id,x,y,capacity\nford,5,0,1\n")
    Path("rival.csv").write_text("x,y,capacity\n1,0,2\n")
    west, east, rival = (ROW.read_allowed(f"{name}.csv") for name in ("west", "east", "rival"))
    siting = ROW.site(FARMS, 2, allowed=west | east)
    assert (siting.site_ids, siting.capacities.tolist()) == (["mill", "ford"], [3, 1])
    assert (type(west.sum()), type(west * 2), type(west.any())) == (np.int64, np.ndarray, np.bool_)
    with pytest.raises(ValueError, match="different capacities"):
        west | rival
    west |= east
    assert ROW.site(FARMS, 2, allowed=west).site_ids == ["mill", "ford"]


def test_an_infeasible_siting_says_why_and_by_how_much():
    siting = ROW.site(FARMS, 2, weights=[2, 2, 2, 3], capacities=4)
    assert (bool(siting), siting.shortfall) == (False, 1)
    assert "capacit" in siting.reason
    assert siting.reason in repr(siting)
    assert "--" not in siting.reason
    assert ROW.site(FARMS).reason is None


def test_a_column_that_plays_no_part_is_told_of():
    with pytest.warns(UserWarning, match="loads play no part"):
        assert ROW.site(points(FARMS, weight=[1] * 4, load=[9] * 4)).total == 7
    with pytest.warns(UserWarning, match="opening costs play no part"):
        siting = ROW.site(FARMS, allowed=points(PLACES, opening_cost=[1, 1, 50]), objective="max")
    assert siting.total == 3


@pytest.mark.parametrize(
    ("call", "words"),
    [
        (lambda: site_matrix(COSTS[:, :3], allowed=[2, 0, 1], capacities=[4, 5, 6]), "could be in"),
        (lambda: ROW.site(FARMS, allowed=PLACES, capacities=[1, 2]), "each of the 3 listed"),
        (lambda: ROW.site(FARMS, capacities=[1, 2, 3]), "the shape (1, 7)"),
        (lambda: ROW.site(FARMS, opening_costs=over_row(1)[None]), "such as the cell (0, 0)"),
        (lambda: CHAIN.site(capacities={"a": 9}), "no number for 6 allowed places"),
        (lambda: ROW.site(FARMS, allowed=PLACES, capacities={"a": 9}), "no place has as its id"),
        (lambda: ROW.site(points(FARMS, load=[1] * 4, Load=[2] * 4)), "could each give"),
        (lambda: ROW.site(FARMS, capacities=np.nan), "not NaN"),
        (lambda: ROW.site(FARMS, capacities=-1), "capacit"),
        (lambda: ROW.site(FARMS, existing_capacities=3), "needs existing"),
        (lambda: CHAIN.site(existing="a", existing_capacities={"b": 1}), "no barn stands"),
        (lambda: CHAIN.site(existing="a", existing_capacities=[1, 2]), "each of the 1 listed"),
        (lambda: ROW.site(FARMS, loads=1), "capacit"),
        (lambda: ROW.site(points(FARMS, load=[1] * 4)), "loads but no weights"),
        (lambda: ROW.site(FARMS, share=0.5), 'objective="fewest"'),
        (lambda: ROW.site(FARMS, objective="fewest"), "within"),
        (lambda: ROW.site(FARMS, 2, objective="fewest", within=1), "barns"),
        (lambda: ROW.site(FARMS, objective="max", opening_costs=np.ones((1, 7))), "opening"),
        (lambda: site_matrix(COSTS, None), "opening_costs"),
        (lambda: ROW.site(FARMS, cut_off="drop"), "'serve', 'skip'"),
    ],
)
def test_what_is_unclear_or_has_no_meaning_is_refused(call, words):
    with pytest.raises(ValueError, match=re.escape(words)) as refusal:
        call()
    assert not re.search(r"(^| )-[-p]", str(refusal.value))


def test_a_misspelt_keyword_is_refused():
    with pytest.raises(TypeError, match="'capacity'"):
        ROW.site(FARMS, capacity=3)

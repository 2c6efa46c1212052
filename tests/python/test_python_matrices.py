"""Cost matrices with names: DataFrames and files."""

import pickle
import re
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
import xarray as xr

import wayfield
from wayfield import read_matrix, site_matrix

TABLE = pd.DataFrame(
    [[1, 5, np.nan], [4, 1, 6], [9, 7, 2], [8, 3, 4]], list("abcd"), ["mill", "ford", "inn"]
)
PEOPLE = pd.Series({"d": 1, "c": 9, "b": 1, "a": 2})
LONG = TABLE.stack().dropna().rename_axis(["from", "to"]).reset_index(name="cost")


@pytest.fixture(autouse=True)
def _scratch(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def test_every_form_of_a_table_gives_the_same_names():
    LONG.to_csv("long.csv", index=False)
    LONG.set_axis(["tract", "store", "metres"], axis=1).to_csv("own.csv", index=False)
    TABLE.assign(weight=PEOPLE).to_csv("wide.csv")
    PEOPLE.rename_axis("id").rename("weight").to_csv("farms.csv")
    own = read_matrix(
        "own.csv", "farms.csv", columns={"from": "tract", "to": "store", "cost": "metres"}
    )
    for costs, weights in [
        (TABLE, PEOPLE),
        (xr.DataArray(TABLE), PEOPLE),
        (TABLE, [2, 1, 9, 1]),
        (TABLE.astype("Int64"), PEOPLE),
        (TABLE.assign(Weight=PEOPLE), None),
        (LONG.pivot(index="from", columns="to", values="cost"), PEOPLE),
        ("long.csv", PEOPLE),
        ("long.csv", "farms.csv"),
        (Path("wide.csv"), None),
        (pickle.loads(pickle.dumps(own)), None),
    ]:
        siting = pickle.loads(pickle.dumps(site_matrix(costs, 2, weights=weights)))
        assert (siting.total, siting.farm_ids) == (28, list("abcd"))
        assert [siting.site_ids[site] for site in siting.assigned] == ["mill"] * 2 + ["inn"] * 2


def test_barns_are_named_by_label_number_mask_or_file():
    Path("barns.csv").write_text("id\ninn\n")
    mask = pd.Series({"inn": True, "ford": False, "mill": False})
    for existing in "inn", ["inn"], [2], [False, False, True], mask, Path("barns.csv"):
        siting = site_matrix(TABLE, existing=existing, allowed=["ford"])
        assert (siting.site_ids, siting.sites.tolist()) == (["ford", "inn"], [1, 2])


def test_labels_that_are_numbers_come_back_as_they_were():
    table = TABLE.set_axis([30, 20, 1], axis=1).set_axis([3, 2, 1, 0])
    weights, prices = pd.Series([1, 9, 1, 2]), pd.Series({1: 0, 20: 99, 30: 1})
    siting = site_matrix(table, weights=weights, opening_costs=prices)
    assert (siting.total, siting.site_ids, siting.farm_ids) == (29, [30, 1], [3, 2, 1, 0])
    assert site_matrix(table, allowed=["20"]).site_ids == [20]
    with pytest.warns(UserWarning, match="labels too"):
        assert site_matrix(table, allowed=[1]).site_ids == [20]


def test_a_series_without_labels_is_paired_by_position_with_a_warning():
    with pytest.warns(UserWarning, match="paired by position"):
        assert site_matrix(TABLE, 2, weights=pd.Series([2, 1, 9, 1])).total == 28


def test_files_of_a_matrix_have_its_names_or_count_from_0():
    for costs, farm, site in (TABLE, "c", "ford"), (TABLE.fillna(99).to_numpy(), "2", "1"):
        siting = site_matrix(costs)
        siting.write_assignments("farms.csv")
        assert re.match(f"{farm},1,0,{site},7,", Path("farms.csv").read_text().splitlines()[3])
        with pytest.raises(wayfield.UnsupportedError, match="no map"):
            siting.picture()


@pytest.mark.parametrize(
    ("call", "words"),
    [
        (lambda: site_matrix(LONG), ".pivot("),
        (lambda: site_matrix(pd.DataFrame({"from": [1], "to": [2], "cost": [3]})), ".pivot("),
        (lambda: site_matrix(TABLE, weights=PEOPLE[1:]), "once, unlike 'd'"),
        (lambda: site_matrix(TABLE[:3], weights=PEOPLE), "no row of costs has: 'd'"),
        (lambda: site_matrix(TABLE, weights="farms.csv"), "only if costs do"),
        (lambda: site_matrix(TABLE, existing=["barn"]), "'barn'"),
        (lambda: site_matrix(TABLE, capacities=PEOPLE), "none of the labels"),
        (lambda: site_matrix(TABLE, opening_costs=pd.Series({"inn": 1})), "column 'mill'"),
        (lambda: site_matrix(TABLE.set_axis(list("xyx"), axis=1)), "'x'"),
        (lambda: site_matrix(TABLE.assign(load=1)), "loads but no weights"),
    ],
)
def test_what_does_not_match_is_refused(call, words):
    with pytest.raises((TypeError, ValueError), match=re.escape(words)):
        call()


def test_a_table_is_not_written_over_and_may_be_renamed():
    TABLE.to_csv("wide.csv")
    table = read_matrix("wide.csv")
    with pytest.raises(ValueError, match="is an input"):
        site_matrix(table).write_sites("wide.csv")
    table.site_ids = ["x", "y", "z"]
    assert site_matrix(table, allowed=["x"]).site_ids == ["x"]


def test_san_francisco(data):
    (path,) = data.glob("siting/san_francisco/SF_network_distance*.csv")
    rows = pd.read_csv(path, dtype={"DestinationName": str})
    frame = rows.pivot(index="DestinationName", columns="name", values="distance")
    people = rows.groupby("DestinationName", sort=False)["demand"].first()
    roles = {"from": "DestinationName", "to": "name", "cost": "distance", "weight": "demand"}
    for costs, weights in (frame, people), (read_matrix(path, columns=roles), None):
        for barns, options, total in [
            (4, {}, 2848268129.71),
            (4, {"objective": "max"}, 7403.06),
            (4, {"objective": "cover", "within": 5000}, 875247),
            (4, {"capacities": 260_000}, 3034567416.57),
            (None, {"objective": "fewest", "within": 5000}, 8),
        ]:
            siting = site_matrix(costs, barns, weights=weights, gap=0, **options)
            assert siting.total == pytest.approx(total, abs=0.01)


@pytest.mark.parametrize("title", ["weight", "Population", "demand (t)"])
def test_a_frame_has_its_weights_under_the_titles_that_a_file_may_have(title, tmp_path):
    frame = TABLE.assign(**{title: PEOPLE})
    frame.to_csv(tmp_path / "wide.csv")
    for costs in frame, tmp_path / "wide.csv":
        siting = site_matrix(costs, 2)
        assert (siting.site_ids, siting.total) == (["mill", "inn"], 28)


@pytest.mark.parametrize("label", ["Total", "capacity", "opening_cost", "load"])
def test_a_row_that_holds_no_costs_is_refused_in_a_frame_as_in_a_file(label, tmp_path):
    frame = TABLE.rename(index={"b": label})
    frame.to_csv(tmp_path / "wide.csv")
    for costs in frame, tmp_path / "wide.csv":
        with pytest.raises(ValueError, match=f"'{label}' seems to hold no costs"):
            site_matrix(costs, 2)


def test_a_column_of_totals_is_no_site():
    with pytest.raises(ValueError, match="column 'Total' seems to hold no costs"):
        site_matrix(TABLE.assign(Total=TABLE.sum(axis=1)))


@pytest.mark.parametrize(
    "columns",
    [
        {"id": [1, 2], "N": [50, 90], "S": [40, 30]},
        {"InputID": [1, 1], "TargetID": [1, 2], "Distance": [40, 30]},
        {"origen": [1, 2, 3] * 2, "destino": [1, 1, 1, 2, 2, 2], "coste": range(6)},
    ],
)
def test_ids_in_the_columns_of_a_frame_are_no_sites(columns):
    with pytest.raises(ValueError, match="ids belong in the index"):
        site_matrix(pd.DataFrame(columns))

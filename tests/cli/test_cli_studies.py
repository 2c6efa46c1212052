"""Capacities, opening costs, ranges of barns, and what a siting reports."""

import csv
import json
from pathlib import Path

import pytest

SITE = "site row.txt farms.csv --gap 0"


@pytest.fixture(autouse=True)
def _row(write):
    write("row.txt", "." * 12)
    write("farms.csv", "id,x,y,weight", "ash,0,0,3", "elm,2,0,1", "oak,10,0,2")


def table(name):
    return list(csv.DictReader(Path(name).read_text().splitlines()))


def test_access_before_and_after(cli, write):
    write("old.csv", "name,x,y", "Mill,0,0")
    line = f"{SITE} --existing old.csv --levels 0,2"
    answer = cli.answer(line)
    assert [answer[key] for key in ("mean", "worst", "mean_before", "worst_before")] == (
        pytest.approx([2 / 6, 2, 22 / 6, 10])
    )
    assert answer["shares"] == pytest.approx([5 / 6, 1])
    assert answer["shares_before"] == pytest.approx([3 / 6, 4 / 6])
    assert [(site.get("id"), site["load"]) for site in answer["sites"]] == [(None, 2), ("Mill", 4)]
    text = cli.text(line)
    assert "existing  0,0 (Mill) serves 2 farms, at a cost of up to 2; load 4" in text
    assert "within    2: 100.0% of the weight, and before 66.7%" in text
    assert "shares_before" not in cli.answer(f"{SITE} --levels 2")


def test_times_have_their_unit(cli, write):
    write("row.txt", "1 " * 12)
    write("speeds.csv", "class,speed", "1,0.036")
    line = f"{SITE} --legend speeds.csv --levels 600"
    assert "within    600 s (10 min)" in cli.text(f"{line} -p 2")
    assert "<= 10 min" in cli.text(f"{line} -p 1-2")


def test_a_column_of_capacities_is_in_force_until_it_is_dropped(cli, write):
    write("old.csv", "name,x,y,capacity", "Mill,0,0,3")
    line = f"{SITE} --existing old.csv"
    answer = cli.answer(f"{line} --sites sites.csv --out out.csv")
    assert answer["total"] == 8
    assert "--column capacity=none" in answer["reading"]
    assert [(s["load"], s["capacity"]) for s in answer["sites"]] == [(3, None), (3, 3)]
    assert [(s["id"], s["capacity"]) for s in table("sites.csv")] == [("", ""), ("Mill", "3")]
    assert [farm["site_id"] for farm in table("out.csv")] == ["Mill", "", ""]
    assert cli.answer(f"{line} --column capacity=none")["total"] == 2


def test_blanks_fall_back_on_the_option_and_roles_may_be_in_one_file(cli, write):
    write("old.csv", "x,y,beds", "0,0,")
    write("new.csv", "x,y", "10,0")
    line = f"{SITE} --existing old.csv --allowed new.csv --column capacity=beds"
    assert [cli.answer(f"{line} --capacity {c}")["total"] for c in (3, 4)] == [8, 2]
    write("old.csv", "x,y,beds", "0,0,many")
    assert "line 2: 'many' in column 'beds'" in cli.refusal(line)
    assert "has no effect" in cli.refusal(f"{SITE} --column capacity=beds")


def test_too_little_capacity_says_by_how_much(cli):
    answer = cli.answer(f"{SITE} --capacity 4", status=1)
    assert (answer["status"], answer["shortfall"], answer["mean"]) == ("infeasible", 2, None)
    done = cli.run(f"{SITE} --capacity 4", status=1)
    assert f"infeasible: {answer['reason']}" in done.stdout
    assert "without a barn that has room" in done.stderr


def test_loads_are_neither_ignored_nor_weights(cli, write):
    write("farms.csv", "x,y,load", "0,0,5", "2,0,5", "10,0,")
    assert "--column weight=load" in cli.refusal(SITE)
    assert cli.answer(f"{SITE} -p 2 --column weight=none")["total"] == 2
    assert cli.answer(f"{SITE} -p 2 --capacity 6")["total"] == 8
    assert cli.answer("site farms.csv -p 2 --capacity 6 --gap 0")["total"] == 8
    write("farms.csv", "x,y,weight,load", "0,0,1,5")
    assert "loads play no part" in cli.answer(SITE)["reading"]


def test_a_bad_load_is_no_fault_of_a_map(cli, write):
    write("nodes.csv", "id,x,y,load", "a,0,0,-4", "b,3,4,1")
    assert cli.answer("path nodes.csv --from a --to b")["cost"] == 5
    assert "--column load=none" in cli.refusal("site nodes.csv --capacity 9")


def test_opening_costs_choose_the_number_of_barns(cli, write):
    answers = [cli.answer(f"{SITE} --opening-cost {cost}") for cost in (1, 5, 50)]
    assert [(a["barns"], a["total"]) for a in answers] == [(3, 3), (2, 12), (1, 72)]
    write("new.csv", "name,x,y,opening_cost", "West,0,0,1", "Dear,10,0,90", "East,9,0,")
    line = f"{SITE} --allowed new.csv"
    answer = cli.answer(f"{line} --opening-cost 4")
    assert [site["id"] for site in answer["sites"]] == ["West", "East"]
    assert (answer["total"], answer["opening_total"]) == (9, 5)
    assert "a blank opening cost is 0" in cli.answer(line)["reading"]
    assert "play no part" in cli.answer(f"{line} --objective max")["reading"]
    cli.run(f"{line} --picture barns.svg")


def test_two_candidates_on_one_cell(cli, write):
    write("new.csv", "id,x,y,capacity,opening_cost", "small,0,0,1,5", "large,0,0,9,5")
    assert cli.answer(f"{SITE} --allowed new.csv")["sites"][0]["id"] == "large"
    for rival in ("large,0,0,9,6", "large,0,0,,5"):
        write("new.csv", "id,x,y,capacity,opening_cost", "small,0,0,1,5", rival)
        assert "lines 2 and 3 are both at 0,0" in cli.refusal(f"{SITE} --allowed new.csv")


def test_a_polygon_gives_its_terms_to_each_cell(cli):
    def plot(left, right, cost):
        ring = [[left, -0.4], [right, -0.4], [right, 0.4], [left, 0.4], [left, -0.4]]
        shape = {"type": "Polygon", "coordinates": [ring]}
        return {"type": "Feature", "properties": {"opening_cost": cost}, "geometry": shape}

    plots = {"type": "FeatureCollection", "features": [plot(-0.4, 11.4, 50), plot(-0.4, 2.4, 1)]}
    Path("plots.geojson").write_text(json.dumps(plots))
    answer = cli.answer(f"{SITE} --allowed plots.geojson")
    assert ([site["at"] for site in answer["sites"]], answer["total"]) == ([[0, 0], [2, 0]], 18)


def test_the_fewest_barns(cli):
    line = f"{SITE} --objective fewest --within 1"
    assert cli.answer(line)["total"] == 2
    assert "1 new barn, with 66.7% of the weight within 1" in cli.text(f"{line} --share 0.6")
    assert "14 to open 2 new barns" in cli.text(f"{line} --opening-cost 7")


def test_a_range(cli):
    line = f"{SITE} -p 1-3 --levels 1"
    answers = cli.answers(f"{line} --curve curve.csv --sites sites.csv --out out.csv")
    assert [(a["barns"], a["total"]) for a in answers] == [(1, 22), (2, 2), (3, 0)]
    assert [(row["barns"], row["total"]) for row in table("curve.csv")] == [
        ("1", "22"),
        ("2", "2"),
        ("3", "0"),
    ]
    assert float(table("curve.csv")[1]["share_1"]) == pytest.approx(5 / 6)
    assert "".join(row["barns"] for row in table("sites.csv")) == "122333"
    assert "".join(row["barns"] for row in table("out.csv")) == "111222333"
    assert cli.text(line).splitlines()[2].split() == ["2", "2", "0", "0.333333", "2", "83.3%"]
    cli.run(f"{line} --curve curve.png --title Barns")
    assert Path("curve.png").read_bytes().startswith(b"\x89PNG")


def test_a_range_may_start_infeasible(cli):
    line = f"{SITE} --capacity 3 --curve curve.csv"
    assert [a["status"] for a in cli.answers(f"{line} -p 1-2")] == ["infeasible", "optimal"]
    assert [row["total"] for row in table("curve.csv")] == ["", "8"]
    assert "infeasible: " in cli.text(f"{line} -p 1-1", status=1)


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ("-p 3-1", "empty range"),
        ("-p 1-x", "such as 1-10"),
        ("-p 1-99999999999", "past the limit"),
        ("-p 1-2 --picture a.png", "--picture is for one siting"),
        ("-p 1-2 --routes a.csv", "--routes is for one siting"),
        ("-p 1-2 --curve a.txt", ".csv, .png, .svg or .pdf"),
        ("-p 1-2 --curve a.csv --title T", "--title needs"),
        ("--curve a.csv", "--curve needs a range"),
        ("--share 0.5", "--share needs"),
        ("--objective fewest --within 1 -p 2", "takes no -p"),
        ("--objective fewest", "--within"),
        ("--objective max --opening-cost 1", "--opening-cost needs"),
        ("--opening-cost 1 --surface a.npy", "--surface needs -p 1"),
        ("--levels 2,1", "must rise"),
    ],
)
def test_options_without_a_meaning_are_refused(cli, options, words):
    assert words in cli.refusal(f"{SITE} {options}")

"""Siting on a table of costs."""

import gzip
from pathlib import Path

import numpy as np
import pytest

PAIRS = [("a", "s", 2), ("a", "t", 9), ("b", "s", 4), ("b", "t", 3), ("c", "t", 1)]
SITE = "site m.csv --format matrix"


def long_table(header, row="{},{},{}"):
    return [header, *(row.format(*pair) for pair in PAIRS)]


def served(answer):
    return [(f["id"], answer["sites"][f["site"]]["at"], f["cost"]) for f in answer["farms"]]


@pytest.fixture
def costs(write):
    write("m.csv", *long_table("from,to,cost"))


@pytest.mark.parametrize(
    "lines",
    [
        [*long_table("from,to,cost"), "c,s,inf", "a,s,2"],
        long_table("InputID,TargetID,Distance"),
        [
            *long_table(
                "origin_id,destination_id,entry_cost,network_cost,exit_cost,total_cost",
                "{},{},7,7,7,{}",
            ),
            "c,s,NULL,NULL,NULL,NULL",
        ],
        long_table(
            "OBJECTID,Name,OriginID,DestinationID,DestinationRank,Total_Minutes,Shape_Length",
            "1,x - y,{},{},1,{},88",
        ),
        ["Travel times", "", *long_table("To;From;Time (min)", "{1};{0};{2},0")],
        ["demand,s,t", "a,2,9", "b,4,3", "c,inf,1"],
        [",s,t", "a,2,9", "b,4,3", "c,,1"],
        ["Costs", "farm\ts\tt", "a\t2\t9", "", "b\t4\t3", "c\tNA\t1"],
        ['"s" "t"', '"a" 2 9', '"b" 4 3', '"c" Inf 1'],
        ['"","name","s","t"', '"1","a",2,9', '"2","b",4,3', '"3","c",NA,1'],
    ],
)
def test_every_layout_gives_the_same_siting(cli, write, lines):
    write("m.csv", *lines)
    assert served(cli.answer(SITE)) == [("a", "t", 9), ("b", "t", 3), ("c", "t", 1)]
    assert served(cli.answer(f"{SITE} -p 2")) == [("a", "s", 2), ("b", "t", 3), ("c", "t", 1)]


@pytest.mark.parametrize(
    ("lines", "words"),
    [
        (
            ["from,to,cost", "a,s,2", "a,s,3"],
            "line 3: the cost from 'a' to 's' is 3, but 2 on line 2",
        ),
        (["from,to,cost", "a,s,-1"], "line 2: '-1' in column 'cost' is negative"),
        (["from,to,cost", "a,s,1", "b,s"], "line 3: the row ends before its cost"),
        (["from,to,weight", "a,s,1"], "--column cost=NAME"),
        (["OriginOID,DestinationOID,Total_Time,Total_Distance", "1,1,2,3"], "cost=Total_Distance"),
        (["from,to,cost,weight", "a,s,1,5", "a,t,1,6"], "line 3: '6' in column 'weight' differs"),
        (["from,to,cost,households", "a,s,1,5"], "--column weight=households"),
        (["o,d,km", "1,1,5", "1,2,6"], "--column from=NAME"),
        (["1,2,3", "4,5,6"], "expected a header"),
        (["Ash,2,3", "Elm,5,6"], "expected a header"),
        (["s,t", "1,2", "3,4"], "expected a first column that labels the farms"),
        (["s,farm", "1,a"], "--column from=farm"),
        ([",s,s", "a,1,2"], "two columns are called 's'"),
        ([",s,t,u", "a,1,2,3", "b,1,2", "c,1,2,3"], "line 3: 3 values in a table of 4"),
        ([",s,t,Total", "a,1,2,3"], "column 'Total'"),
        ([",s,t", "a,1,2", "capacity,9,9"], "row 'capacity'"),
        (["Costs"], "holds no table"),
        (["OBJECTID,IN_FID,NEAR_FID,NEAR_DIST", "1,1,1,5"], "'IN_FID' seems to be no site"),
        ([",tract,store,dist", "0,1,1,5"], "'dist' seems to be no site"),
        (["farm,x,y,North", "a,1,2,3"], "'x' seems to be no site"),
        (["fid,ID,North", "1,7,3"], "'ID' seems to be no site"),
        (["farm,pop,North", "a,7,3"], "'pop' seems to be no site"),
        (["InputID,MEAN,STDDEV", "a,7,3"], "'MEAN' seems to be no site"),
        (
            [",origen,destino,coste", *(f"{k},{k // 3},{k % 3},{k * k}" for k in range(6))],
            "'origen' and 'destino' seem to list the ids of pairs",
        ),
        (["from,to,cost", "a,b,1", "b,c,1", "c,a,1"], "no id has a cost to itself"),
    ],
)
def test_doubtful_tables_are_refused(cli, write, lines, words):
    write("m.csv", *lines)
    assert words in cli.refusal(SITE)


def test_a_name_in_two_spellings_is_refused_until_its_column_is_named(cli, write):
    write("m.csv", "from,to,cost", "Ash,North,5", "Elm,north,7")
    assert "if these are two sites, say --column to=to" in cli.refusal(SITE)
    assert cli.answer(f"{SITE} -p 2 --column to=to")["total"] == 12
    write("m.csv", "from,to,cost", "Ash,North,5", "Ash.,North,7")
    assert "if these are two farms, say --column from=from" in cli.refusal(SITE)
    assert cli.answer(f"{SITE} --column from=from")["total"] == 12


def test_sites_may_have_short_names_and_names_that_end_in_id(cli, write):
    write("m.csv", ",X,Y,W", "Max,3,2,1")
    assert served(cli.answer(SITE)) == [("Max", "W", 1)]
    write("m.csv", ",Madrid,Ohrid", "a,3,2")
    assert served(cli.answer(SITE)) == [("a", "Ohrid", 2)]


def test_the_places_of_one_layer_are_at_no_cost_from_themselves(cli, write):
    pairs = ["InputID,TargetID,Distance", "a,b,1", "b,a,1", "a,c,5", "c,a,5", "b,c,3", "c,b,3"]
    write("m.csv", *pairs)
    assert served(cli.answer(SITE)) == [("a", "b", 1), ("b", "b", 0), ("c", "b", 3)]
    assert "counts as 0" in cli.text(SITE)
    write("m.csv", *pairs, "b,b,<Null>")
    assert cli.answer(f"{SITE} -p 2")["total"] == 1 + 1 + 3


def test_terms_that_play_no_part_in_a_file_are_noted(cli, write, costs):
    write("farms.csv", "id,weight,capacity", "a,1,9", "b,1,9", "c,1,9")
    write("barns.csv", "id,opening_cost", "s,9")
    said = cli.text(f"{SITE} farms.csv --existing barns.csv")
    assert "'capacity' counts only in the file of --allowed or --existing" in said
    assert "'opening_cost' counts only in the file of --allowed" in said


def test_figures_from_before_say_that_they_ignore_capacities(cli, write, costs):
    write("barns.csv", "id", "s")
    for options in "--capacity 2", "--capacity 2 -p 1-2":
        assert "whatever the capacities" in cli.text(f"{SITE} --existing barns.csv {options}")
    assert "whatever the capacities" not in cli.text(f"{SITE} --existing barns.csv")


def test_ids_are_text_and_farms_are_not_sites(cli, write):
    write("m.csv", "from,to,cost", "01.00,1,5", "1,1,7", "1,01.00,1", "1.0,1,2")
    assert served(cli.answer(SITE)) == [("01.00", "1", 5), ("1", "1", 7), ("1.0", "1", 2)]


def test_weights_come_from_the_table_or_by_id(cli, write):
    write("m.csv", "id,s,t,weight", "a,2,9,10", "b,4,3,1")
    assert cli.answer(SITE)["total"] == 24
    assert cli.answer(f"{SITE} --column weight=none")["total"] == 6
    write("farms.csv", "name,lon,lat,demand", "b,0,0,100", "a,0,0,1")
    answer = cli.answer(f"{SITE} farms.csv")
    assert answer["total"] == 309
    assert "overrules" in answer["reading"]


def test_farms_that_only_one_file_has(cli, write, costs):
    write("farms.csv", "id,weight", "a,1", "b,1")
    assert "lacks 1 of the 3 farms in the table of costs, such as 'c'" in cli.refusal(
        f"{SITE} farms.csv"
    )
    write("farms.csv", "id,weight", "a,1", "b,1", "c,1", "a,2")
    assert "line 5: two farms have the id 'a'" in cli.refusal(f"{SITE} farms.csv")
    write("farms.csv", "id,weight", "a,1", "b,1", "c,1", "d,5")
    assert "farm 'd' is cut off" in cli.run(f"{SITE} farms.csv", status=1).stderr
    answer = cli.answer(f"{SITE} farms.csv --cut-off skip")
    assert (answer["total"], answer["skipped_weight"]) == (13, 5)


def test_barns_and_candidates_go_by_id_with_their_terms(cli, write, costs):
    write("old.csv", "name,x,y,capacity", "t,5,5,1")
    write("new.csv", "site,opening_cost", "s,100")
    answer = cli.answer(f"{SITE} --existing old.csv --allowed new.csv --levels 3 --gap 0")
    assert served(answer) == [("a", "s", 2), ("b", "s", 4), ("c", "t", 1)]
    assert (answer["total"], answer["opening_total"], answer["worst_before"]) == (107, 100, 9)
    write("new.csv", "id", "u")
    assert "line 2: no site has the id 'u'" in cli.refusal(f"{SITE} --allowed new.csv")


def test_the_files_of_a_table(cli, costs):
    cli.run(f"{SITE} --out out.csv --sites sites.csv --surface all.csv")
    assert Path("out.csv").read_text().splitlines()[:2] == [
        "id,weight,site,site_node,cost,service",
        "a,1,0,t,9,served",
    ]
    assert Path("sites.csv").read_text() == "site,node,farms,weight,total\n0,t,3,3,13\n"
    assert Path("all.csv").read_text() == "node,total\ns,inf\nt,13\n"
    assert cli.answer(f"{SITE} --existing sites.csv")["total"] == 6
    assert "input" in cli.refusal(f"{SITE} --out m.csv")
    packed = gzip.compress(Path("m.csv").read_bytes())
    Path("m.gz").write_bytes(packed)
    assert [line["total"] for line in cli.answers("site m.gz --format matrix -p 1-2")] == [13, 6]


@pytest.mark.parametrize(
    "option",
    [
        "--routes r.csv",
        "--catchments c.csv",
        "--picture p.png",
        "--direction from",
        "--snap 1",
        "--moves 4",
        "--nodes m.csv",
        "--coords world",
        "--planar",
    ],
)
def test_options_that_need_a_map_are_refused_by_name(cli, costs, option):
    assert f"{option.split()[0]} is for" in cli.refusal(f"{SITE} {option}")


def test_other_commands_need_a_map(cli, costs):
    assert "--format matrix is for site" in cli.refusal("info m.csv --format matrix")


@pytest.mark.parametrize("name", ["m.csv", "m.npy"])
def test_our_own_matrix_gives_the_siting_of_its_map(cli, name):
    farms = "examples/farms.csv"
    cli.run(f"matrix examples/farm.txt {farms} --out {name}")
    on_map = cli.answer(f"site examples/farm.txt {farms} --allowed {farms} -p 3 --gap 0")
    answer = cli.answer(f"site {name} {farms} --format matrix -p 3 --gap 0")
    assert answer["total"] == pytest.approx(on_map["total"])
    assert [farm["id"] for farm in answer["farms"]] == [farm["id"] for farm in on_map["farms"]]


def test_arrays(cli, write):
    line = "site m.npy --format matrix"
    np.save("m.npy", np.asfortranarray([[2, 9], [np.nan, 1]], "f4"))
    assert served(cli.answer(line)) == [("1", "2", 9), ("2", "2", 1)]
    write("farms.csv", "id,weight", "2,1", "1,5")
    assert "another order" in cli.refusal(f"{line} farms.csv")
    assert cli.answer(f"{line} farms.csv --column id=none")["total"] == 14
    write("farms.csv", "weight", "1")
    assert "the array has 2 rows" in cli.refusal(f"{line} farms.csv")
    np.save("m.npy", [[1, -1]])
    assert "farm 1 and site 2" in cli.refusal(line)
    np.save("m.npy", np.ones((70000, 1)))
    assert "70000" in cli.text(line)


def test_a_farm_without_a_weight_in_either_file_is_refused_with_the_table(cli, write):
    write("m.csv", "farm,s,t,weight", "a,1,2,23")
    write("farms.csv", "name", "b", "a")
    assert "m.csv: the farm 'b' has a weight in neither file" in cli.refusal(f"{SITE} farms.csv")


def test_a_sparse_table_past_the_limit_is_refused(cli, write):
    write("m.csv", "from,to,cost", *(f"{i},{i},1" for i in range(20001)))
    assert "past the limit" in cli.refusal(SITE)


@pytest.mark.parametrize(
    ("options", "total"),
    [
        ("-p 4", 2848268129.71),
        ("-p 4 --objective max", 7403.06),
        ("-p 4 --objective cover --within 5000", 875247),
        ("-p 4 --capacity 260000", 3034567416.57),
        ("--objective fewest --within 5000", 8),
    ],
)
def test_san_francisco(cli, data, options, total):
    (table,) = (data / "siting/san_francisco").glob("SF_network_*")
    columns = "--column from=DestinationName --column to=name"
    answer = cli.answer(f"site --format matrix {columns} {options}", str(table))
    assert answer["total"] == pytest.approx(total, abs=0.005)

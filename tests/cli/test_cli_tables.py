"""Tables as people and other programs write them: each is read rightly, or refused by its cause."""

import gzip
from pathlib import Path

import pytest


@pytest.fixture
def lane(write):
    """Seven cells in a row, of cost 1."""
    write("lane.txt", ".......")


def cost(cli, arguments, start, goal):
    ends = f"--from {start} --to {goal}"
    return cli.answers(f"path {arguments} {ends}", status=None)[0]["cost"]


# ---- Farms: two, six cells apart, so that the total is six times the lesser weight ----


@pytest.mark.parametrize(
    ("text", "options", "weight"),
    [
        ("x,y,weight\n0,0,4\n6,0,9", "", 4),
        ("Farms of the valley\n\nX;Y;Weight\n0;0;4,5\n;;\n6;0;9", "", 4.5),
        ("x\ty\tpop1990\n0\t0\t4\n6\t0\t9", "--column weight=pop1990", 4),
        ("x,y,pop1990\n0,0,4\n6,0,9", "--column weight=none", 1),
        ("x,y,weight,herd\n0,0,4,2\n6,0,9,7", "", 4),
        ("x,y,weight,herd\n0,0,4,2\n6,0,9,7", "--column weight=HERD", 2),
        ("x,y,weight,herd\n0,0,4,2\n6,0,9,7", "--column farms.csv=weight=herd", 2),
        (",x,y,owner\n0,0,0,north\n1,6,0,south", "", 1),
        ("a,b,c\n0,0,4\n6,0,9", "--column x=a --column y=b --column weight=c", 4),
        ('"x" "y" "weight" "note"\n"1" 0 0 4 ""\n"2" 6 0 9 ""', "", 4),
        ("x,y,weight,brand\n0,0,4,Aral\n6,0,9,Total", "", 4),
        ("geometry,weight\nPOINT (0 0),4\nPOINT (6 0),9", "", 4),
    ],
)
def test_columns_of_farms_get_their_roles(cli, write, lane, text, options, weight):
    write("farms.csv", text)
    assert cli.answer(f"site lane.txt farms.csv {options}")["total"] == 6 * weight


@pytest.mark.parametrize(
    ("text", "options", "words"),
    [
        ("x,y,pop1990\n0,0,4\n6,0,9", "", "--column weight=pop1990"),
        ("x,y,herd\n0,0,\n6,0,9", "", "--column weight=herd"),
        ("x,y,cnt\n0,0,4\n6,0,9", "", "weight=cnt"),
        ("x,y,need_index\n0,0,4\n6,0,9", "", "weight=need_index"),
        ("x,y,size\n0,0,4 ha\n6,0,9 €", "", "weight=size"),
        ("x,y,size\n0,0,-\n1,0,-\n2,0,-\n6,0,<5", "", "weight=size"),
        ("id,name,x,y,weight\n1,a,0,0,4\n2,b,6,0,9\n,Total:,6,0,13\n,,,,", "", "row of totals"),
        ("x,y,weight\n0,0,4\n6,0,", "", "line 3"),
        ('x,y,weight\n0,0,"1,250"\n6,0,900', "", "1,250"),
        ("x,y,weight\n0,0,4\n6,0,9", "--column weight=herd", "herd"),
        ("x,y,weight\n0,0,4\n6,0,9", "--column size=weight", "ROLE=NAME"),
        ("x,y,weight\n0,0,4\n6,0,9", "--layer farms", "--layer 'farms' has no effect"),
        ("x,y,weight\n0,0,4\n6,0,9", "--band 2", "--band '2' has no effect"),
    ],
)
def test_doubtful_farms_are_refused(cli, write, lane, text, options, words):
    write("farms.csv", text)
    assert words in cli.refusal(f"site lane.txt farms.csv {options}")


@pytest.mark.parametrize("encoding", ["windows-1252", "utf-16", "macintosh"])
def test_text_that_is_not_utf8_needs_its_encoding(cli, lane, encoding):
    Path("farms.csv").write_text("id,x,y,weight\nSøby,0,0,4\nBrücke,6,0,9\n", encoding)
    assert "--encoding" in cli.refusal("site lane.txt farms.csv")
    answer = cli.answer(f"site lane.txt farms.csv --encoding farms.csv={encoding}")
    assert ([farm["id"] for farm in answer["farms"]], answer["total"]) == (["Søby", "Brücke"], 24)


def test_the_nodes_of_a_network_are_farms_of_their_own_weights(cli, write):
    write("roads.csv", "from,to,cost", "a,b,6")
    write("nodes.csv", "id,x,y,weight", "a,0,0,4", "b,6,0,9")
    assert cli.answer("site roads.csv --nodes nodes.csv")["total"] == 24
    write("nodes.csv", "id,x,y,herd", "a,0,0,4", "b,6,0,9")
    assert cost(cli, "roads.csv --nodes nodes.csv", "a", "b") == 6
    assert "--column weight=herd" in cli.refusal("site roads.csv --nodes nodes.csv")
    write("nodes.csv", "id,x,y,street_count", "a,0,0,4", "b,6,0,9")
    assert cli.answer("site roads.csv --nodes nodes.csv")["total"] == 6


def test_a_farms_own_id_is_not_taken_for_its_node(cli, write):
    write("roads.csv", "from,to,cost", "1,2,5", "2,3,7")
    write("farms.csv", "id,nearest_node", "1,3", "2,3")
    assert cli.answer("site roads.csv farms.csv")["total"] == 0
    write("farms.csv", "id,road_junction,weight", "1,3,1", "2,3,1")
    assert "--column node=road_junction" in cli.refusal("site roads.csv farms.csv")


def test_info_shows_which_column_plays_which_role(cli, write):
    write("roads.csv", "here,there,toll,km", "a,b,6,2")
    options = "--column from=here --column to=there --column cost=km"
    (line,) = [x for x in cli.text(f"info roads.csv {options}").splitlines() if "columns" in x]
    assert all(name in line for name in ("here", "there", "km"))


# ---- Edges ----


@pytest.mark.parametrize(
    ("text", "options", "there", "back"),
    [
        ("source,target,cost,reverse_cost\n1,2,5,8", "", 5, 8),
        ("source,target,cost,rcost\n1,2,5,-1", "", 5, None),
        ("source,target,cost,reverse_cost\n1,2,-1,8", "", None, 8),
        ("source,target,cost,cost_s,reverse_cost,reverse_cost_s\n1,2,5,50,8,80",
         "--column cost=cost_s", 50, 80),
        ("source,target,cost,reverse_co\n1,2,5,-1", "", 5, None),
        ("from,to,time,time_back\n1,2,5,8", "", 5, 8),
        ("source,target,km,cost,reverse_cost\n1,2,3,5,-1", "--column cost=km", 3, None),
        ("source,target,km,cost,reverse_cost\n1,2,3,-1,5", "--column cost=km", None, 3),
        ("source,target,km,cost,reverse_cost\n1,2,3,5,5", "--column cost=km", 3, 3),
        ("source,target,km,cost,reverse_cost\n1,2,3,-1,-1", "--column cost=km", None, None),
        ("from,to,cost,Type\n1,2,5,One-way", "", 5, None),
        ("u,v,source,length\n1,2,survey,5", "", 5, 5),
        ("from,to,length,is_oneway\n1,2,5,True", "", 5, None),
        ("from,to,length,oneway\n1,2,5,-1", "", None, 5),
        ("from,to,length,two_way\n1,2,5,no", "", 5, None),
        ("Source,Target,Type,Id,Weight\n1,2,Directed,0,5", "", 5, None),
        ("Source,Target,Type,Id,Weight\n1,2,Undirected,0,5", "", 5, 5),
        ("source,target,type,weight\n1,2,track,5", "", 5, 5),
        ("u,v,key,oneway,reversed,travel_time\n1,2,0,False,False,70\n2,1,0,False,True,20",
         "", 70, 20),
        ("from,to,cost\n1,2,7\n2,1,7", "", 7, 7),
        ("from,to,cost\n1,2,7\n2,1,3", "--directed", 7, 3),
        ("from,to,cost\n1,2,7\n2,1,3", "--undirected", 3, 3),
        ("from_node_id,to_node_id,directed,length,cost\n1,2,1,250,0",
         "--column cost=length", 250, None),
        ("1 3 {'weight': 2.5, 'name': 'a, b'}\n3 2 {'weight': 4}", "", 6.5, 6.5),
        ("from,to,cost\n1,Inn,7\ninn,2,1", "--format edges", None, None),
        ("from,to,cost\n1,a,7\nA,aBc,1\nabc,2,1", "", None, None),
        ("from,to,cost\n1,3.0,2\n3,2.0,4", "", 6, 6),
        ("from,to,cost\n1,1e+05,2\n100000,2,4", "", 6, 6),
        ("p,q,km,fare\n1,2,30,4", "--column from=p --column to=q --column cost=fare", 4, 4),
    ],
)  # fmt: skip
def test_edges_keep_the_conventions_of_their_makers(cli, write, text, options, there, back):
    write("roads.csv", text)
    assert cost(cli, f"roads.csv {options}", 1, 2) == there
    assert cost(cli, f"roads.csv {options}", 2, 1) == back


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("from,to,fare\n1,2,4", "--column cost=fare"),
        ("from,to,fare\n1,2,\n2,3,4", "--column cost=fare"),
        ("from,to,cost\n1,2,7\n2,1,3", "--directed"),
        ("from_node_id,to_node_id,directed,length,cost\n1,2,1,250,0", "--column cost=length"),
        ("from,to,cost,DIRECTION_OF_TRAVEL\n1,2,7,F", "DIRECTION_OF_TRAVEL"),
        ("origin,destination,start,end,cost\n1,2,8,9,7", "--column from=start"),
        ("from,to,km/h\n1,2,50", "there are numbers in 'km/h'"),
        ("from,to,wait\n1,2,0 days 00:05:00", "there are numbers in 'wait'"),
        ("from,to,cost,direction\n1,2,7,FT", "direction"),
        ("from,to,cost\n1,1.23457E+11,7", "rounded"),
        ("from,to,cost\n1,Old Mill,7\nold mill,2,1", "'Old Mill' is also spelt"),
        ("from,to,cost\n1,inn.,7\nINN,2,1", "--format edges"),
        ("1 2\nu v\n1 u\nv 2", "header"),
        ("from,to,cost\n1,NaN,7", "line 2"),
        ("from,to,cost,oneway\n1,2,7,\n2,3,1,1", "line 2"),
    ],
)
def test_doubtful_edges_are_refused(cli, write, text, words):
    write("roads.csv", text)
    assert words in cli.refusal("path roads.csv --from 1 --to 2")


@pytest.mark.parametrize(
    ("content", "words"),
    [
        (b'<?xml version="1.0"?>\n<graphml><graph><node id="a"/></graph></graphml>', "GraphML"),
        (b"PK\3\4\24\0\0\0[Content_Types].xml", "workbook"),
        (b"PAR1\25\4\0\0PAR1", "Parquet"),
        (b"place,mill,inn\nmill,0,4\ninn,4,0\n", "matrix"),
    ],
)
def test_other_kinds_of_file_are_named_and_need_no_legend(cli, content, words):
    Path("map").write_bytes(content)
    message = cli.refusal("info map")
    assert words in message
    assert "--legend" not in message


# ---- Places on a network ----


def test_a_place_far_from_every_node_is_refused_unless_snap_allows_it(cli, write):
    write("roads.csv", "from,to,length", "a,b,400", "b,c,400")
    write("nodes.csv", "id,x,y", "a,1000,0", "b,1400,0", "c,1800,0")
    write("farms.csv", "id,x,y", "near,1000,390", "remote,1800,9000")
    line = "site roads.csv farms.csv --nodes nodes.csv"
    message = cli.refusal(line)
    assert all(word in message for word in ("remote", "9000", "--snap"))
    assert "'near'" not in message
    assert cli.answer(f"{line} --snap 9000")["total"] == 800
    route = "path roads.csv --nodes nodes.csv --coords world --from 1000,0 --to 1800,50"
    assert cli.answer(route)["cost"] == 800
    assert "far from" in cli.refusal(f"{route} --snap 40")


@pytest.mark.parametrize(
    ("header", "length", "options", "nearest"),
    [
        ("osmid", 1, "", "1"),
        ("id", 1336, "", "1"),
        ("id", 1, "", "2"),
        ("osmid", 1, "--planar", "2"),
    ],
)
def test_degrees_are_known_by_osmid_or_by_lengths(cli, write, header, length, options, nearest):
    """At 65 degrees north node 1 is 752 m from the farm, and node 2 is 1,112 m from it."""
    write("nodes.csv", f"{header},x,y", "1,25.016,65", "2,25,65.01")
    write("roads.csv", "from,to,length", f"1,2,{length}")
    write("farms.csv", "x,y", "25,65")
    answer = cli.answer(f"site roads.csv farms.csv --nodes nodes.csv {options}")
    assert answer["farms"][0]["at"] == nearest


# ---- Grids ----


@pytest.mark.parametrize(
    ("text", "options", "expected"),
    [
        ("[[2, 4, 8], [90, 90, 90]]", "", 9),
        ("[\r\n  [2,\r\n null, 8],\r\n  [1, 1e0, 1.0]\r\n]", "", 8),
        ("[[0, 1, 0], [0, 0, 0]]", "", 4),
        ('"V1" "V2" "V3"\n"1" 2 4 8\n"2" 90 90 90', "", 9),
        ("V1,V2,V3\n1,2,4,8\n2,90,90,90", "", 9),
        ("id,V1,V2,V3\n1,2,4,8\n2,90,90,90", "", 9),
        ("2,#N/A,8\n1,1,1", "", 8),
        ("31,52,71\n90,90,90", "--legend 90=wall", 103),
        ("31,52,71\n90,90,90", "--legend 90=wall,31=2,71=4,other=6", 9),
        ("31,52,71\n90,90,90", "--legend 90=wall,31=2,71=4,other=keep", 55),
        ("2,,8\n1,1,1", "--legend empty=wall", 8),
    ],
)
def test_grids_of_numbers(cli, write, text, options, expected):
    write("map", text)
    assert cost(cli, f"map {options}", "0,0", "2,0") == expected
    Path("map.gz").write_bytes(gzip.compress(Path("map").read_bytes()))
    assert cost(cli, f"map.gz {options}", "0,0", "2,0") == expected


@pytest.mark.parametrize(
    ("text", "options", "words"),
    [
        ("2,2,2\n,,\n2,2,2", "", "line 2"),
        ("31,52,71\n90,90,90", "--legend 90=wall,31=2,71=4", "'52'"),
        ("0,1,2,3\n5,5,5,5\n6,6,6,6", "--legend 0=1", "header"),
        ("2 2 2\n  \n2 2 2", "", "line 2"),
        ("#REF!,#DIV/0!,#NAME?\n2,2,2", "", "#REF!"),
        (",10.5,11.5\n60.5,2,2", "", "labels"),
        ("link,a,b,flag\n7,8,9,0", "", "--column from=NAME"),
        ("2,7,2", "--legend 5-9=wall", "range"),
        ("2,7,2", "--legend >5=wall", "range"),
        ("[[2, 4], [2]]", "", "row"),
        ('[[2, "four"]]', "", "four"),
        ("[[2, 4]] [[2, 4]]", "", "byte 9"),
    ],
)
def test_doubtful_grids_are_refused(cli, write, text, options, words):
    write("map", text)
    assert words in cli.refusal(f"info map {options}")

"""wayfield field, wayfield site and wayfield info."""

import csv
import json
from math import inf
from pathlib import Path

import numpy as np
import pytest

FARMS = "site examples/farm.txt examples/farms.csv"


def table(name):
    return list(csv.DictReader(Path(name).read_text("utf-8").splitlines()))


def test_a_field_writes_costs_steps_and_sources(cli, write):
    write("map.txt", ".....", "####.", ".#...")
    files = "--out cost.npy --directions step.npy --nearest source.npy"
    answer = cli.answer(f"field map.txt --from 0,0 --from 2,2 --moves 4 {files}")
    assert (answer["reached"], answer["max"]) == (9, 4)
    costs = np.load("cost.npy")
    assert costs.dtype == np.float64
    assert costs.tolist() == [[0, 1, 2, 3, 4], [inf, inf, inf, inf, 3], [inf, inf, 0, 1, 2]]
    assert np.load("step.npy")[1:].tolist() == [[-1, -1, -1, -1, 3], [-1, -1, 0, 5, 5]]
    assert np.load("source.npy")[:, 3].tolist() == [0, -1, 1]


@pytest.mark.parametrize(
    ("options", "costs"),
    [("", [0, 2, 7]), ("--direction to", [0, 1, 3]), ("--max-cost 2", [0, 2, inf])],
)
def test_a_field_has_a_direction_and_a_limit(cli, write, options, costs):
    write("map.txt", "125")
    cli.run(f"field map.txt --from 0,0 --step enter --out cost.csv {options}")
    assert np.loadtxt("cost.csv", delimiter=",").tolist() == costs


def test_a_small_field_is_printed_in_figures(cli, write):
    write("map.txt", "...#.")
    assert "  @ 1.0 2.0   #   -\n" in cli.text("field map.txt --from 0,0")


def test_a_blocked_source_is_named_or_snapped(cli, write):
    write("map.txt", "#..")
    assert "source 0,0 is blocked" in cli.run("field map.txt --from 0,0", status=1).stderr
    assert cli.answer("field map.txt --from 0,0", status=1)["max"] is None
    assert "0,0 moved to 1,0" in cli.run("field map.txt --from 0,0 --snap 1").stderr


@pytest.fixture
def road(write):
    write("road.txt", ".........")
    write("farms.csv", "id,x,y,weight", "west,0,0,5", "middle,2,0,1", "east,8,0,2")
    write("east.csv", "x,y", "8,0")
    write("allowed.txt", "000110000")
    return "site road.txt farms.csv"


@pytest.mark.parametrize(
    ("options", "sites", "total"),
    [
        ("", [0], 18),
        ("-p 2", [0, 8], 2),
        ("--objective max", [4], 4),
        ("--objective cover --within 1", [1], 6),
        ("--existing east.csv", [0, 8], 2),
        ("--allowed east.csv", [8], 46),
        ("--allowed allowed.txt", [3], 26),
    ],
)
def test_objectives_and_constraints(cli, road, options, sites, total):
    answer = cli.answer(f"{road} {options} --gap 0")
    assert [site["at"] for site in answer["sites"]] == [[x, 0] for x in sites]
    assert (answer["status"], answer["total"]) == ("optimal", pytest.approx(total))
    assert (answer["bound"], answer["gap"]) == pytest.approx((total, 0), abs=1e-6)


def test_each_farm_has_its_barn_and_cost(cli, road):
    farms = cli.answer(f"{road} -p 2 --out farms_out.csv")["farms"]
    expected = [("west", 0, 0), ("middle", 0, 2), ("east", 1, 0)]
    assert [(farm["id"], farm["site"], farm["cost"]) for farm in farms] == expected
    rows = table("farms_out.csv")
    assert [(row["id"], int(row["site"]), float(row["cost"])) for row in rows] == expected


def test_the_surface_holds_the_total_of_every_cell(cli, road):
    cli.run(f"{road} --surface total.npy")
    totals = [5 * x + abs(x - 2) + 2 * (8 - x) for x in range(9)]
    assert np.load("total.npy")[0] == pytest.approx(totals)


@pytest.mark.parametrize("direction", ["to", "from"])
def test_routes_and_catchments_agree_with_the_assignment(cli, direction):
    files = "--routes routes.geojson --catchments catchments.npy"
    answer = cli.answer(f"{FARMS} -p 3 --step enter --direction {direction} {files}")
    lines = json.loads(Path("routes.geojson").read_text())["features"]
    catchments = np.load("catchments.npy")
    for farm, line in zip(answer["farms"], lines, strict=True):
        points = line["geometry"]["coordinates"][:: 1 if direction == "to" else -1]
        assert (points[0], points[-1]) == (farm["at"], answer["sites"][farm["site"]]["at"])
        assert line["properties"]["cost"] == pytest.approx(farm["cost"])
        assert catchments[farm["at"][1], farm["at"][0]] == farm["site"]


@pytest.mark.parametrize("barns", [("0,0", "4,0"), ("4,0", "0,0")])
def test_a_farm_between_two_barns_is_routed_to_its_own(cli, road, write, barns):
    write("barns.csv", "x,y", *barns)
    answer = cli.answer(f"{road} -p 0 --existing barns.csv --routes routes.geojson")
    line = json.loads(Path("routes.geojson").read_text())["features"][1]
    assert line["geometry"]["coordinates"][-1] == answer["sites"][answer["farms"][1]["site"]]["at"]


def test_the_answer_is_the_same_on_any_number_of_threads(cli):
    one, three = (cli.answer(f"{FARMS} -p 4 --threads {n}") for n in (1, 3))
    assert {**one, "seconds": 0} == {**three, "seconds": 0}


def test_no_farm_is_dropped_silently(cli, write):
    write("map.txt", "..##.")
    write("farms.csv", "id,x,y", "home,0,0", "next,1,0", "walled,2,0")
    assert "'walled' at 2,0 is on a wall" in cli.run("site map.txt farms.csv", status=1).stderr
    assert "'walled' moved from 2,0 to 1,0" in cli.run("site map.txt farms.csv --snap 1").stderr
    write("farms.csv", "id,x,y", "home,0,0", "next,1,0", "island,4,0")
    assert "'island' at 4,0 is cut off" in cli.run("site map.txt farms.csv", status=1).stderr
    write("farms.csv", "id,x,y", "home,0,0", "abroad,7,0")
    assert "abroad" in cli.refusal("site map.txt farms.csv")


def test_an_or_library_file_brings_its_farms_and_its_p(cli, write):
    write("pmed.txt", "4 3 2", "1 2 1", "2 3 10", "3 4 2")
    answer = cli.answer("site pmed.txt --format orlib")
    assert (len(answer["sites"]), len(answer["farms"]), answer["total"]) == (2, 4, 3)
    assert cli.answer("site pmed.txt --format orlib -p 1")["total"] == 23


def test_a_formula_in_an_id_stays_text(cli, road, write):
    write("farms.csv", "id,x,y", "=1+1,0,0", "農場,2,0")
    answer = cli.answer(f"{road} --out out.csv")
    assert [farm["id"] for farm in answer["farms"]] == ["=1+1", "農場"]
    assert [row["id"] for row in table("out.csv")] == ["'=1+1", "農場"]


def test_info_counts_what_a_grid_holds(cli, write):
    write("map.txt", ".5#.", "..#.")
    answer = cli.answer("info map.txt")
    facts = {"width": 4, "height": 2, "walls": 2, "regions": 2, "min_cost": 1, "max_cost": 5}
    assert {name: answer[name] for name in facts} == facts
    assert cli.answer("info map.txt --radius 1")["walls"] == 6


def test_info_gives_a_world_map_its_frame(cli):
    answer = cli.answer("info examples/robot.yaml")
    assert answer["transform"] == pytest.approx([-2, 0.05, 0, 7, 0, -0.05])


@pytest.mark.parametrize(
    ("rows", "at"), [(["x,y", "0,0", "4,0"], [1, 1]), (["id,x,y", "a,0,0", "b,4,0"], "1,1")]
)
def test_a_candidate_without_an_id_is_told_by_its_place(cli, write, rows, at):
    write("points.csv", *rows)
    write("candidates.csv", "x,y", "9,9", "1,1")
    assert cli.answer("site points.csv --allowed candidates.csv")["sites"][0]["at"] == at
    assert "barn      1,1 serves 2" in cli.text("site points.csv --allowed candidates.csv")


@pytest.mark.parametrize(
    ("given", "ids"), [([17, 1], ["17", "1"]), ([None, None], ["1", "2"]), (["a", "b"], ["a", "b"])]
)
def test_features_keep_their_ids_and_their_place_in_the_world(cli, write, given, ids):
    features = [
        {"type": "Feature", "properties": {}, "geometry": {"type": "Point", "coordinates": at}}
        | ({"id": name} if name else {})
        for name, at in zip(given, [[1, 0], [8, 5]], strict=True)
    ]
    write("farms.geojson", json.dumps({"type": "FeatureCollection", "features": features}))
    farms = cli.answer("site examples/robot.yaml farms.geojson --coords cell")["farms"]
    assert [farm["id"] for farm in farms] == ids
    assert [farm["at"] for farm in farms] == [[60, 139], [200, 39]]


def test_allowed_land_that_is_all_wall_is_named(cli, write):
    write("map.txt", ".#.")
    write("farms.csv", "x,y", "0,0")
    write("plots.csv", "x,y", "1,0")
    done = cli.run("site map.txt farms.csv --allowed plots.csv", status=1)
    assert "plots.csv allows no place that is not a wall" in done.stderr


def test_points_from_a_projected_layer_keep_its_system(cli, write):
    def layer(name, code, *places):
        points = [{"type": "Point", "coordinates": at} for at in places]
        features = [{"type": "Feature", "properties": {}, "geometry": each} for each in points]
        crs = {"type": "name", "properties": {"name": f"EPSG:{code}"}}
        write(name, json.dumps({"type": "FeatureCollection", "crs": crs, "features": features}))

    # In UTM zone 33N, 500000,0 is on the equator at 15 degrees east.
    layer("points.geojson", 32633, [500000, 0], [800000, 0])
    layer("mercator.geojson", 3857, [1669792.36, 0])
    write("degrees.csv", "lon,lat", "15,0")
    for farms in ["mercator.geojson", "degrees.csv"]:
        answer = cli.answer(f"site points.geojson {farms} --sites barn.geojson")
        assert answer["sites"][0]["at"] == [500000, 0]
        (barn,) = json.loads(Path("barn.geojson").read_text())["features"]
        assert barn["geometry"]["coordinates"] == [15, 0]
    answer = cli.answer("site points.geojson --allowed degrees.csv --coords lonlat")
    assert (answer["sites"][0]["at"], answer["total"]) == ([15, 0], pytest.approx(300000))
    assert cli.answer("path points.geojson --coords lonlat --from 15,0 --to 18,0")["cost"] == 300000


def test_a_position_far_from_a_graph_is_off_the_map(cli, write):
    write("towns.csv", "id,lon,lat", "a,-15,47", "b,-15,47.1")
    write("near.csv", "id,x,y", "west,-15.2,47.3", "round,345,47")
    farms = cli.answer("site towns.csv near.csv --snap 30000")["farms"]
    assert [farm["at"] for farm in farms] == ["b", "a"]
    write("swapped.csv", "id,x,y", "mill,47,-15")
    message = cli.refusal("site towns.csv swapped.csv")
    assert "47,-15 is far from every node" in message
    assert "the nodes lie from -15,47 to -15,47.1" in message
    assert "26887 m from 'b', past the limit of 11120 m" in cli.refusal("site towns.csv near.csv")
    assert "'mill'" in message
    assert cli.answer("site towns.csv --allowed swapped.csv")["sites"][0]["at"] == "mill"

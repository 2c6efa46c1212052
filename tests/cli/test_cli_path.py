"""wayfield path and wayfield batch."""

import csv
import gzip
import json
from math import exp, sqrt
from pathlib import Path

import pytest

FARM = "path examples/farm.txt --from 8,6 --to 106,46"


def test_json_lists_every_cell_with_both_ends(cli, write):
    write("map.txt", "...", "##.", "...")
    answer = cli.answer("path map.txt --from 0,0 --to 0,2")
    assert answer["path"] == [[0, 0], [1, 0], [2, 0], [2, 1], [2, 2], [1, 2], [0, 2]]
    assert answer.keys() == {"status", "cost", "path", "expanded", "seconds"}
    turns = cli.answer("path map.txt --from 0,0 --to 0,2 --turns")
    assert (turns["path"], turns["cost"]) == ([[0, 0], [2, 0], [2, 2], [0, 2]], 6)


def test_a_small_grid_is_drawn_with_a_key(cli, write):
    write("map.txt", "..5", "#.#", "...")
    assert cli.text("path map.txt --from 0,0 --to 0,2").splitlines() == [
        "cost      4",
        "route     0,0 1,0 1,1 1,2 0,2",
        "",
        "S * 5",
        "# * #",
        "G * .",
        "S start  G goal  * route  # wall  2-9 cost",
    ]


def test_a_long_route_is_not_listed_for_a_person(cli):
    assert len(cli.text(FARM).splitlines()) == 3


def test_explored_cells_are_drawn(cli, write):
    write("map.txt", ".....")
    line = "path map.txt --from 2,0 --to 4,0 --algorithm dijkstra"
    assert "o S * G" in cli.text(f"{line} --explored")
    assert ". S * G" in cli.text(line)


def test_the_nearest_of_several_goals_is_reached(cli, write):
    write("map.txt", ".9.....")
    assert cli.answer("path map.txt --from 2,0 --to 0,0 --to 6,0")["path"][-1] == [6, 0]
    assert "6,0 is the nearest of 2" in cli.text("path map.txt --from 2,0 --to 0,0 --to 6,0")


@pytest.mark.parametrize(
    ("options", "status", "words"),
    [
        ("--from 0,0 --to 4,0", "no_path", "4,0 cannot be reached from 0,0"),
        ("--from 0,0 --to 2,0 --max-cost 1.5", "no_path", "at a cost of up to 1.5"),
        ("--from 3,0 --to 0,0", "start_blocked", "the start 3,0 is blocked: on a wall"),
        ("--from 0,0 --to 3,0", "goal_blocked", "the goal 3,0 is blocked: on a wall"),
        ("--from 0,0 --to 2,0 --radius 1", "goal_blocked", "within --radius of a wall"),
        ("--from 0,0 --to 4,0 --partial", "partial", "the route ends at 2,0"),
        ("--from 0,0 --to 2,0 --budget 1 --algorithm astar", "out_of_budget", "budget ran out"),
    ],
)
def test_an_answer_that_falls_short_says_why(cli, write, options, status, words):
    write("map.txt", "...#.")
    assert cli.answer(f"path map.txt {options}", status=1)["status"] == status
    assert words in cli.text(f"path map.txt {options}", status=1)


def test_snapping_is_told(cli, write):
    write("map.txt", "#...#")
    line = "path map.txt --from 0,0 --to 4,0 --snap 1"
    answer = cli.answer(line)
    assert (answer["snapped_start"], answer["snapped_goal"]) == ([1, 0], [3, 0])
    assert "the start moved from 0,0 to 1,0" in cli.text(line)
    assert "the goal moved from 4,0 to 3,0" in cli.text(line)


def test_the_reading_of_zeros_and_ones_is_told(cli):
    line = "path examples/maze.txt --from 3,0 --to 0,5"
    assert "1 is a wall" in cli.text(line)
    assert "1 is a wall" in cli.answer(line)["reading"]


def test_the_slope_follows_its_formula(cli, write):
    write("map.txt", "#....")
    slope = "--radius 1 --reach 3 --penalty 4 --decay 0.5"
    answer = cli.answer(f"path map.txt --from 4,0 --to 2,0 --step enter {slope}")
    assert answer["cost"] == pytest.approx(2 + 4 * exp(-1) + 4 * exp(-0.5))


def test_a_world_map_takes_and_gives_metres(cli):
    world = cli.answer("path examples/robot.yaml --from -0.975,0.025 --to 0.025,0.025")
    assert (world["path"][0], world["path"][-1]) == ([-0.975, 0.025], [0.025, 0.025])
    cells = cli.answer("path examples/robot.yaml --coords cell --from 20,139 --to 40,139")
    assert (cells["path"][0], cells["cost"]) == ([20, 139], pytest.approx(1))
    assert world["cost"] == cells["cost"]


def test_graph_ids_stay_text(cli, write):
    write("roads.csv", "from,to,cost", "007,Žilina,2", 'Žilina,"a ""b""",3')
    answer = cli.answer("path roads.csv --from 007 --to", 'a "b"')
    assert (answer["path"], answer["cost"]) == (["007", "Žilina", 'a "b"'], 5)


def test_edges_are_two_way_unless_directed(cli, write):
    write("roads.csv", "from,to,cost", "a,b,2")
    assert "two-way" in cli.text("path roads.csv --from b --to a")
    assert cli.answer("path roads.csv --from b --to a --directed", status=1)["status"] == "no_path"


def test_an_id_cannot_command_the_terminal(cli, write):
    write("roads.csv", "from,to,cost", "a,b\x1b[2Jc,1", "b\x1b[2Jc,d,1")
    assert "a b?[2Jc d" in cli.text("path roads.csv --from a --to d")


def test_a_map_may_be_gzipped_or_piped(cli):
    text = Path("examples/farm.txt").read_text()
    Path("farm.txt.gz").write_bytes(gzip.compress(text.encode()))
    route = cli.answer(FARM)["path"]
    assert cli.answer(FARM.replace("examples/farm.txt", "farm.txt.gz"))["path"] == route
    assert cli.answer(FARM.replace("examples/farm.txt", "-"), stdin=text)["path"] == route


def test_the_baseline_processor_gives_the_same_route(cli):
    assert cli.answer(f"{FARM} --cpu baseline")["path"] == cli.answer(FARM)["path"]


def test_the_route_is_written_and_a_stale_one_is_not_left(cli):
    route = cli.answer(f"{FARM} --out route.csv")["path"]
    rows = csv.DictReader(Path("route.csv").read_text().splitlines())
    assert [[int(row["x"]), int(row["y"])] for row in rows] == route
    cli.run(f"{FARM} --out route.csv --max-cost 1", status=1)
    assert len(Path("route.csv").read_text().splitlines()) == 1


@pytest.mark.parametrize("threads", [1, 3])
def test_a_batch_gives_each_route_its_own_cost(cli, write, threads):
    ends = [(8, 6, x, y) for x in range(0, 40, 9) for y in range(0, 60, 13)]
    write("queries.csv", "sx,sy,gx,gy", *(",".join(map(str, row)) for row in ends))
    answer = cli.answer(f"batch examples/farm.txt queries.csv --threads {threads}")
    singly = [cli.answer(f"path examples/farm.txt --from 8,6 --to {x},{y}") for *_, x, y in ends]
    assert answer["costs"] == pytest.approx([route["cost"] for route in singly])
    assert (answer["queries"], answer["wrong"]) == (len(ends), 0)
    assert answer.keys() == {"queries", "costs", "wrong", "setup_seconds", "seconds"}


def test_a_query_without_a_route_is_null_and_status_one(cli, write):
    write("map.txt", "..#.")
    write("queries.csv", "sx,sy,gx,gy", "0,0,3,0", "0,0,1,0")
    assert cli.answer("batch map.txt queries.csv", status=1)["costs"] == [None, 1]
    assert "0,0 to 3,0: no route" in cli.text("batch map.txt queries.csv", status=1)


def test_a_batch_writes_its_routes(cli):
    answer = cli.answer("batch examples/farm.txt examples/trips.csv --out routes.geojson")
    features = json.loads(Path("routes.geojson").read_text())["features"]
    assert [line["properties"]["cost"] for line in features] == pytest.approx(answer["costs"])
    assert [line["geometry"]["coordinates"][0] for line in features] == [[8, 6], [30, 56], [62, 6]]


def test_a_scenario_mismatch_is_named(cli, write):
    write("a.map", "type octile", "height 2", "width 3", "map", "...", "...")
    right = f"0\ta.map\t3\t2\t0\t0\t2\t1\t{1 + sqrt(2):.8f}"
    write("a.scen", "version 1", right)
    assert cli.answer("batch a.map a.scen")["wrong"] == 0
    write("a.scen", "version 1", right, "0\ta.map\t3\t2\t0\t0\t2\t0\t2.50000000")
    done = cli.run("batch a.map a.scen --json", status=1)
    assert json.loads(done.stdout)["wrong"] == 1
    assert "a.scen: line 3" in done.stderr


def test_a_dynamic_scenario_edits_the_map_between_queries(cli, write):
    patches = [("patch 0", "height 2", "width 1", "map", "@", "@")]
    patches.append(("patch 1", "height 1", "width 1", "map", "."))
    write("a.patch", "type patch", "patches 2", *patches[0], *patches[1])
    header = ["version 2", "height 2", "width 3", "cost 1 octile", "patch a.patch", "commands"]
    steps = ["Q 0 0 0 2 0 2", "P 0 0 1 0", "Q 0 0 0 2 0 -1", "P 0 1 1 1", "Q 0 0 0 2 0 4"]
    write("a.scen", *header, *steps)
    answer = cli.answer("batch a.scen")
    assert (answer["costs"], answer["wrong"]) == ([2, None, 4], 0)


def test_a_batch_tells_of_snapped_ends(cli, write):
    write("map.txt", "#..")
    write("queries.csv", "sx,sy,gx,gy", "0,0,2,0", "1,0,2,0")
    assert "moved in 1 of the queries" in cli.run("batch map.txt queries.csv --snap 1").stderr


def test_a_tile_layer_routes_units_of_two_sizes(cli, write):
    write("layer.csv", "-1,-1,23,-1,-1", "-1,-1,17,-1,-1")
    line = "path layer.csv --legend=-1=1,17=4,23=wall --from 0,1 --to 4,1"
    assert cli.answer(line)["cost"] == 7
    assert cli.answer(f"{line} --radius 1", status=1)["status"] == "no_path"

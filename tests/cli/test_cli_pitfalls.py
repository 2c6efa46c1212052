"""Maps on which an option, applied in the obvious way, would mislead."""

import csv
import math
from pathlib import Path

import numpy as np
import pytest
from PIL import Image

YARD = ["......", ".####.", ".#..#.", ".####.", "......"]


def test_ends_snap_to_where_there_is_a_route(cli, write):
    write("map.txt", *YARD)
    answer = cli.answer("path map.txt --from 0,0 --to 2,3 --snap 1")
    assert (answer["snapped_goal"], answer["cost"]) == ([2, 4], 6)
    answer = cli.answer("path map.txt --from 2,3 --to 3,2 --snap 1")
    assert (answer["snapped_start"], answer["cost"]) == ([2, 2], 1)
    write("map.txt", "#.###...")
    assert cli.answer("path map.txt --from 2,0 --to 7,0 --snap 3")["snapped_start"] == [5, 0]


def test_farms_and_sources_snap_past_a_sealed_pocket(cli, write):
    write("map.txt", *YARD, "......")
    write("farms.csv", "x,y", "0,4", "3,3")
    assert cli.answer("site map.txt farms.csv --snap 1")["total"] == 3
    assert cli.answer("field map.txt --from 3,3 --snap 1")["reached"] == 24


def test_farms_that_are_all_on_walls_snap_to_one_side(cli, write):
    write("map.txt", "..#..", "..#.#", "..#..")
    write("farms.csv", "x,y", "2,1", "4,1")
    assert cli.answer("site map.txt farms.csv --snap 1")["status"] == "optimal"


def test_candidates_on_walls_are_counted(cli, write):
    write("map.txt", "..#")
    write("farms.csv", "x,y", "1,0")
    write("plots.csv", "x,y", "0,0", "2,0")
    assert "left out: 1 of 2" in cli.answer("site map.txt farms.csv --allowed plots.csv")["reading"]


def test_the_cost_limit_holds_for_the_smoothed_route(cli, write):
    write("map.txt", *["......."] * 4)
    line = "path map.txt --from 0,0 --to 6,3 --smooth --max-cost"
    assert cli.answer(f"{line} 6.8")["cost"] == pytest.approx(math.hypot(6, 3))
    assert cli.answer(f"{line} 6.7", status=1)["status"] == "no_path"


@pytest.mark.parametrize(("second_row", "hinted"), [("#..", True), (".#.", False)])
def test_only_a_route_that_the_corner_rule_forbids_points_to_it(cli, write, second_row, hinted):
    write("map.txt", ".#.", second_row)
    assert ("--corners" in cli.text("path map.txt --from 0,0 --to 2,0", status=1)) == hinted


def test_undoing_a_preview_that_changed_nothing_keeps_the_wall(cli, write):
    write("map.txt", "...", ".#.", "...")
    script = "block 1,0\nplan\nblock 1,0\nplan\nundo\nplan\nundo\nplan\n"
    plans = cli.answers("replan map.txt --from 0,0 --to 2,0", stdin=script)
    assert [plan["cost"] for plan in plans] == [2, 6, 6, 6, 2]


@pytest.mark.parametrize("river", [1e6, 1e15])
def test_free_roads_beside_a_dear_river(cli, write, river):
    costs = np.random.default_rng(4).uniform(1, 9, (40, 40))
    costs[::13] = costs[:, ::13] = 0
    costs[:, 18:20] = river
    np.save("map.npy", costs)
    write("farms.csv", "x,y", "0,0", "13,26", "39,39")
    assert cli.answer("path map.npy --legend 0=0 --from 0,0 --to 39,39")["cost"] == 2 * river
    assert cli.answer("site map.npy farms.csv --legend 0=0")["total"] == pytest.approx(2 * river)
    cli.run("field map.npy --legend 0=0 --from 0,0 --nearest nearest.npy")
    assert not np.load("nearest.npy").any()


@pytest.mark.parametrize("objective", ["sum", "max"])
def test_existing_barns_are_assessed_beside_farms_that_none_can_serve(cli, write, objective):
    write("map.txt", "21#31")
    write("farms.csv", "x,y", "4,0", "0,0", "2,0")
    write("barns.csv", "x,y", "1,0")
    line = f"site map.txt farms.csv --step enter --existing barns.csv -p 0 --objective {objective}"
    farms = cli.answer(line, status=1)["farms"]
    assert [farm["service"] for farm in farms] == ["cut_off", "served", "on_wall"]


def test_under_cover_the_files_count_only_what_is_covered(cli, write):
    write("map.txt", "." * 9)
    write("farms.csv", "x,y,weight", "0,0,4", "2,0,3", "8,0,5")
    cli.run("site map.txt farms.csv --objective cover --within 1 --sites a.csv --out b.csv")
    (barn,), farms = (csv.DictReader(Path(x).read_text().splitlines()) for x in ("a.csv", "b.csv"))
    assert (barn["x"], barn["farms"], barn["weight"]) == ("1", "2", "7")
    assert [farm["service"] for farm in farms] == ["served", "served", "uncovered"]


def test_barns_that_islands_and_one_way_traps_force_are_named(cli, write):
    write("roads.csv", "from,to,cost,oneway", "a,b,9,0", "b,c,9,0", "c,trap,1,1", "isle,rock,1,0")
    write("farms.csv", "node,weight", "a,50", "b,1", "c,60", "trap,1", "isle,1")
    done = cli.run("site roads.csv farms.csv -p 4")
    assert [line.split()[4] for line in done.stderr.splitlines()] == ["trap", "isle"]
    sites = cli.answer("site roads.csv farms.csv -p 4")["sites"]
    assert [site["at"] for site in sites if site.get("forced")] == ["trap", "isle"]


def test_places_to_show_need_a_drawing(cli):
    line = "info examples/farm.txt --show-farms examples/farms.csv --json"
    assert "--show-farms needs --picture" in cli.refusal(line)


def save_robot_map(write, name, greys):
    Image.fromarray(np.array(greys, "u1")).save(f"{name}.pgm")
    rules = "negate: 0", "occupied_thresh: 0.65", "free_thresh: 0.25"
    write(f"{name}.yaml", f"image: {name}.pgm", "resolution: 2", "origin: [0, 0, 0]", *rules)


def test_what_a_robot_has_not_seen_is_never_free_by_default(cli, write):
    save_robot_map(write, "open", [[254, 254, 254], [205, 205, 205]])
    save_robot_map(write, "shut", [[254, 0, 254], [205, 205, 205]])
    save_robot_map(write, "painted", [[254, 0, 254], [205, 240, 205]])
    ends = "--from 1,3 --to 5,3"
    assert cli.answer(f"path shut.yaml {ends}", status=1)["status"] == "no_path"
    assert cli.answer(f"path shut.yaml {ends} --unknown 3")["cost"] == 20
    assert cli.answer(f"path painted.yaml {ends}")["cost"] == 8
    plans = cli.answers(f"replan open.yaml {ends}", stdin="map shut.yaml\nplan\n", status=1)
    assert [plan["cost"] for plan in plans] == [4, None]

"""wayfield replan: the script language, from a file and through a pipe."""

import json
from subprocess import PIPE

import pytest

LINE = "replan ring.txt --from 0,0 --to 4,0 --moves 4"


@pytest.fixture(autouse=True)
def ring(write):
    write("ring.txt", ".....", ".###.", ".....")


def costs(cli, script, line=LINE, status=0):
    plans = cli.answers(line, stdin=script.replace("; ", "\n") + "\n", status=status)
    return [plan["cost"] for plan in plans]


@pytest.mark.parametrize(
    ("script", "expected"),
    [
        ("", [4]),
        ("# nothing but; ; plan  # comments", [4, 4]),
        ("cost 2,0 3; plan; cost 1,0 3,0 9; plan", [4, 6, 8]),
        ("cost 2,0 3; block 2,0; plan; free 0,0 4,2; plan", [4, 8, 6]),
        ("free 2,1; goal 2,2; plan; cost 2,1 1; move 2,0; plan", [4, 4, 2]),
        ("block 2,0; plan; block 2,2; plan; undo; plan; undo; plan", [4, 8, None, 8, 4]),
        ("block 2,0; block 2,2; undo; plan", [4, 4]),
        ("block 0,0; plan; free 0,0; plan", [4, None, 4]),
    ],
)
def test_scripts(cli, script, expected):
    assert costs(cli, script) == expected


def test_a_new_map_replaces_the_old_and_can_be_undone(cli, write):
    write("later.txt", "..#..", ".###.", ".....")
    assert costs(cli, "map later.txt; plan; undo; plan") == [4, 8, 4]


def test_changed_tells_whether_the_route_did(cli):
    plans = cli.answers(LINE, stdin="block 2,2\nplan\nfree 2,2\nblock 2,0\nplan\n")
    assert [plan["changed"] for plan in plans[1:]] == [False, True]


def test_a_margin_keeps_a_route_that_is_nearly_best(cli):
    script = "cost 2,0 6; plan; cost 2,0 8; plan"
    assert costs(cli, script) == [4, 8, 8]
    assert costs(cli, script, f"{LINE} --margin 2") == [4, 9, 8]


def test_a_budget_spreads_a_search_over_plans(cli):
    plans = cli.answers(f"{LINE} --budget 2 --algorithm lpa", stdin="plan\n" * 12)
    assert (plans[0]["status"], plans[-1]["cost"]) == ("out_of_budget", 4)


def test_clearance_follows_the_edits(cli, write):
    write("open.txt", *["......."] * 5)
    line = "replan open.txt --from 0,2 --to 6,2 --moves 4 --radius 1"
    assert costs(cli, "block 3,2; plan; undo; plan", line) == [6, 10, 6]


def test_edges_and_nodes_of_a_graph_are_edited(cli, write):
    write("roads.csv", "from,to,cost", "a,b,1", "b,c,1", "a,c,5")
    script = "block a b; plan; free a b; cost b c 2; plan; block b; plan"
    assert costs(cli, script, "replan roads.csv --from a --to c") == [2, 5, 3, 5]


@pytest.mark.parametrize(
    "bad", ["blok 2,0", "block 2;0", "block 9,9", "block", "cost 2,0 -1", "map absent.txt", "undo"]
)
def test_a_bad_line_stops_the_run_and_is_numbered(cli, write, bad):
    write("edits.txt", "plan", bad, "plan")
    done = cli.run(f"{LINE} edits.txt --json", status=2)
    assert len(done.stdout.splitlines()) == 2
    assert "edits.txt: line 2" in done.stderr


def test_edits_after_the_last_plan_are_pointed_out(cli):
    assert "no 'plan' follows line 2" in cli.run(LINE, stdin="plan\nblock 2,0\n").stderr
    assert not cli.run(LINE, stdin="block 2,0\nplan\n").stderr


def test_closed_cells_are_told_from_walls(cli):
    assert "S . x . G\n* # # # *\n" in cli.text(LINE, stdin="block 2,0\nplan\n")


def test_each_answer_comes_before_the_next_line_is_sent(cli):
    with cli.start(f"{LINE} --json", stdin=PIPE, stdout=PIPE, text=True, bufsize=1) as process:
        assert json.loads(process.stdout.readline())["cost"] == 4
        process.stdin.write("block 2,0\nplan\n")
        assert json.loads(process.stdout.readline())["cost"] == 8
    assert process.returncode == 0


def test_a_ros_map_is_not_replaced_by_a_bare_image(cli):
    line = "replan examples/robot.yaml --from -1,0 --to 8.5,5.5"
    done = cli.run(line, stdin="map examples/robot_later.png\nplan\n", status=2)
    assert "line 1: examples/robot_later.png: is a bare image" in done.stderr


def test_the_reading_of_a_later_map_is_told(cli, write):
    write("first.txt", "...", "...")
    write("later.txt", "010", "000")
    line, script = "replan first.txt --from 0,0 --to 2,0", "map later.txt\nplan\n" * 2
    reading = "in a later map, 0 is free and 1 is a wall"
    plans = [(plan["cost"], plan.get("reading")) for plan in cli.answers(line, stdin=script)]
    assert plans == [(2, None), (4, reading), (4, reading)]
    assert reading in cli.text(line, stdin=script)

"""Knight's moves and joined edges, through every command."""

import json
from math import hypot, sqrt
from pathlib import Path

import numpy as np
import pytest
from PIL import Image


@pytest.fixture
def ring(write):
    """12 by 7 cells, parted by a wall down the middle."""
    write("ring.txt", *["......#....."] * 7)
    return "ring.txt"


def test_every_command_goes_across_a_joined_edge(cli, write, ring):
    assert cli.answer(f"info {ring}")["regions"] == 2
    joined = cli.answer(f"info {ring} --wrap x")
    assert (joined["regions"], joined["joined"]) == (1, "left and right")

    for algorithm in ("auto", "astar", "dijkstra", "tiles"):
        route = cli.answer(f"path {ring} --wrap x --from 1,3 --to 10,3 --algorithm {algorithm}")
        assert (route["cost"], route["path"]) == (3, [[1, 3], [0, 3], [11, 3], [10, 3]])

    write("trips.csv", "sx,sy,gx,gy", "5,0,7,0")
    cli.run(f"batch {ring} trips.csv --wrap x --out costs.csv")
    assert ",10" in Path("costs.csv").read_text().splitlines()[1]

    write("gate.script", "block 11,0 11,5", "plan")
    plans = cli.answers(f"replan {ring} gate.script --wrap x --moves 4 --from 0,0 --to 10,0")
    assert [plan["cost"] for plan in plans] == [2, 14]

    cli.run(f"field {ring} --wrap x --from 0,3 --out costs.npy")
    assert np.load("costs.npy")[3, 7:] == pytest.approx([5, 4, 3, 2, 1])

    write("farms.csv", "x,y", "10,3", "11,3", "2,3")
    assert cli.answer(f"site {ring} farms.csv --wrap x")["total"] == pytest.approx(4)


def test_every_command_takes_knights_moves(cli, write):
    write("open.txt", *["........."] * 5)
    route = cli.answer("path open.txt --moves 16 --from 0,0 --to 8,4 --turns")
    assert (route["cost"], route["path"]) == (pytest.approx(4 * sqrt(5)), [[0, 0], [8, 4]])

    write("gate.script", "block 1,0", "plan")
    plans = cli.answers("replan open.txt gate.script --moves 16 --from 0,0 --to 2,1")
    assert [plan["cost"] for plan in plans] == pytest.approx([sqrt(5), 3])

    write("farms.csv", "x,y,weight", "0,0,5", "4,2,1", "2,4,1")
    assert cli.answer("site open.txt farms.csv --moves 16")["total"] == pytest.approx(4 * sqrt(5))


@pytest.mark.parametrize(("source", "wrap"), [((2, 2), "none"), ((0, 4), "xy")])
def test_directions_name_each_of_sixteen_moves(cli, write, source, wrap):
    write("open.txt", *["....."] * 5)
    x, y = source
    cli.run(f"field open.txt --moves 16 --wrap {wrap} --from {x},{y} --directions steps.npy")
    steps = np.load("steps.npy")
    compass = [(1, 0), (1, 1), (0, 1), (-1, 1), (-1, 0), (-1, -1), (0, -1), (1, -1)]
    knights = [(2, 1), (1, 2), (-1, 2), (-2, 1), (-2, -1), (-1, -2), (1, -2), (2, -1)]
    for code, (dx, dy) in enumerate([(0, 0), *compass, *knights]):
        assert steps[(y - dy) % 5, (x - dx) % 5] == code


def test_an_agents_radius_and_snapping_reach_across_the_edge(cli, write):
    write("post.txt", ".......", "#......", ".......")
    ends = "--from 3,1 --to 6,1 --radius 1"
    assert cli.answer(f"path post.txt {ends}")["cost"] == 3
    assert cli.answer(f"path post.txt {ends} --wrap x", status=1)["status"] == "goal_blocked"
    write("shore.txt", "###....")
    assert cli.answer("path shore.txt --wrap x --from 0,0 --to 5,0 --snap 1")["cost"] == 1


def test_a_line_is_cut_where_it_crosses_an_edge(cli, write):
    write("open.txt", *[".........."] * 10)
    line = "path open.txt --wrap xy --from 1,2 --to 8,8 --smooth --out route.geojson"
    assert cli.answer(line)["cost"] == pytest.approx(hypot(3, 4))
    (feature,) = json.loads(Path("route.geojson").read_text())["features"]
    assert feature["geometry"] == {
        "type": "MultiLineString",
        "coordinates": [
            [[1, 2], [-0.5, 0]],
            [[9.5, 0], [9.125, -0.5]],
            [[9.125, 9.5], [8, 8]],
        ],
    }


def test_drawings_show_no_line_over_the_middle(cli, write):
    write("wide.txt", *["." * 30] * 9)
    line = "path wide.txt --wrap x --from 3,4 --to 26,4"
    assert "* * * S . . . ." in cli.text(line)
    assert ". . . . G * * *" in cli.text(line)
    cli.run(f"{line} --picture route.png")
    pixels = np.asarray(Image.open("route.png").convert("RGB"))
    is_route = (pixels == (0xD5, 0x5E, 0x00)).all(axis=2)
    row = is_route[: 2 * len(is_route) // 3].any(axis=0)
    left, middle, right = np.array_split(row, 3)
    assert (left.any(), middle.any(), right.any()) == (True, False, True)


@pytest.mark.parametrize(
    ("options", "named"),
    [
        ("--moves 16 --step enter", "--step mean"),
        ("--moves 16 --wrap y", "at least 5 cells"),
        ("--moves 12", "4, 8 or 16"),
        ("--wrap x --algorithm jump", "not joined"),
        ("--moves 16 --algorithm jump", "8 moves"),
    ],
)
def test_rules_that_do_not_go_together_are_refused(cli, write, options, named):
    write("low.txt", *["......"] * 4)
    assert named in cli.refusal(f"path low.txt --from 0,0 --to 1,1 {options}")


def test_a_graph_has_no_edges_to_join(cli, write):
    write("roads.csv", "from,to,cost", "a,b,1")
    assert "--wrap" in cli.refusal("path roads.csv --from a --to b --wrap x")

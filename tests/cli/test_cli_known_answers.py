"""Small maps with known answers, each of a kind that pathfinders often get wrong."""

from math import hypot, sqrt

import pytest

ROOT2 = sqrt(2)
OPEN = " ".join(["." * 10] * 10)

# name: the map's rows, the options, the status and the cost
ROUTES = {
    "on the grid": (OPEN, "--from 2,2 --to 8,7", "found", 1 + 5 * ROOT2),
    "in a straight line": (OPEN, "--from 2,2 --to 8,7 --smooth", "found", hypot(6, 5)),
    "a diagonal is longer": ("... ...", "--from 0,0 --to 2,1", "found", 1 + ROOT2),
    "costs below one": (
        "1,1,1,1,1 0.1,0.1,0.1,0.1,0.1",
        "--from 0,0 --to 4,0 --moves 4 --step enter",
        "found",
        1.5,
    ),
    "a dear cell beats a detour": (
        "1,2.5,1,1,1 1,1,1,1,1",
        "--from 0,0 --to 4,0 --moves 4",
        "found",
        5.5,
    ),
    "weights are kept": ("11911 11111", "--from 0,0 --to 4,0", "found", 2 + 2 * ROOT2),
    "smoothing keeps the corner rule": (".# ..", "--from 0,0 --to 1,1 --smooth", "found", 2),
    "no squeezing": (".# #.", "--from 0,0 --to 1,1 --corners one", "no_path", None),
    "a plateau of zero cost": ("1,0,0,0,1", "--from 0,0 --to 4,0 --legend 0=0", "found", 1),
    "start equals goal": (".", "--from 0,0 --to 0,0", "found", 0),
    "a blocked start is named": ("#..", "--from 0,0 --to 2,0", "start_blocked", None),
    "a blocked start is snapped": ("#..", "--from 0,0 --to 2,0 --snap 1", "found", 1),
    "a partial route ends on the near side": (
        "..... ..... ..#.. ..... .....",
        "--from 4,2 --to 2,2 --moves 4 --partial",
        "partial",
        1,
    ),
}

# name: the map's rows, the options, the script and the cost of each plan
REPLANS = {
    "a maze cut once and then twice": (
        "0000 1010 1010 1010 1010 0000",
        "--from 3,0 --to 0,5 --diagonal 1 --corners always",
        "block 1,3; plan; block 3,3; plan",
        [6, 7, None],
    ),
    "keys that tie only in exact arithmetic": (
        "..... ..... ..... .....",
        "--from 0,0 --to 4,3",
        "block 3,2; plan",
        [1 + 3 * ROOT2, 3 + 2 * ROOT2],
    ),
    "sealed off and opened again": (
        "..... .###. .....",
        "--from 0,0 --to 4,0 --moves 4",
        "block 2,0; plan; block 2,2; plan; free 2,0; plan",
        [4, 8, None, 4],
    ),
    "the start moves and then jumps": (
        "..... ..... .....",
        "--from 0,1 --to 4,1",
        "move 1,1; block 2,0 2,1; plan; move 1,2; plan; move 0,0; plan",
        [4, 3 + ROOT2, 2 + ROOT2, 3 + 2 * ROOT2],
    ),
}

# name: the map's rows, the options, the farms and the total
SITINGS = {
    "by walking distance": ("..#.. ..#.. .....", "--moves 4", "1,0,1 3,0,1 4,1,1", 7),
    "one barn at a time is not best": (".......", "-p 2", "0,0,2 3,0,1 6,0,2", 3),
    "two islands and one barn": ("..#..", "", "0,0,1 1,0,2 4,0,1", None),
}


@pytest.mark.parametrize("algorithm", ["auto", "astar", "dijkstra", "tiles"])
@pytest.mark.parametrize("name", ROUTES)
def test_route(cli, write, name, algorithm):
    rows, options, status, cost = ROUTES[name]
    write("map.txt", *rows.split())
    line = f"path map.txt {options} --algorithm {algorithm}"
    answer = cli.answer(line, status=int(status != "found"))
    assert (answer["status"], answer["cost"]) == (status, pytest.approx(cost))


@pytest.mark.parametrize("algorithm", ["auto", "lpa", "lpa --from-goal", "fresh"])
@pytest.mark.parametrize("name", REPLANS)
def test_replan(cli, write, name, algorithm):
    rows, options, script, costs = REPLANS[name]
    write("map.txt", *rows.split())
    write("script", *script.split("; "))
    line = f"replan map.txt script {options} --algorithm {algorithm}"
    plans = cli.answers(line, status=int(costs[-1] is None))
    assert [plan["cost"] for plan in plans] == pytest.approx(costs)
    assert [plan["status"] for plan in plans] == ["found" if c else "no_path" for c in costs]


@pytest.mark.parametrize("name", SITINGS)
def test_siting(cli, write, name):
    rows, options, farms, total = SITINGS[name]
    write("map.txt", *rows.split())
    write("farms.csv", "x,y,weight", *farms.split())
    answer = cli.answer(f"site map.txt farms.csv {options}", status=int(total is None))
    assert answer["status"] == ("infeasible" if total is None else "optimal")
    assert answer["total"] == pytest.approx(total)


def test_joined_points_take_the_direct_edge(cli):
    answer = cli.answer("path examples/lattice.csv --from 2,2 --to 8,7")
    assert (answer["path"], answer["cost"]) == (["2,2", "8,7"], pytest.approx(hypot(6, 5)))

"""Every query of the public grid scenarios has its published length, by a legal route.

The files are read here anew, so that a fault in Wayfield's readers cannot hide itself.
"""

import json
import os
import subprocess
from pathlib import Path

import numpy as np
import pytest

DATA = Path(os.environ.get("WAYFIELD_DATA") or "no public data")


def scenarios(pattern):
    return pytest.mark.parametrize(
        "name", sorted(str(p.relative_to(DATA)) for p in DATA.glob(pattern))
    )


def free_cells(rows):
    return np.array([[symbol in ".GS" for symbol in row] for row in rows])


def batch(program, folder, *files):
    """Each query's cost and turning points, with None for both where there is no route."""
    out = folder / "routes.csv"
    line = [program, "batch", *files, "--json", "--out", out]
    answer = json.loads(subprocess.run(line, capture_output=True, check=True).stdout)
    assert answer["wrong"] == 0
    with out.open() as table:
        header = table.readline().strip().split(",")
        columns = [header.index(name) for name in ("route", "x", "y")]
        steps = (row for row in table if ",," not in row)  # a row for no route has no place
        rows = np.loadtxt(steps, np.int32, delimiter=",", usecols=columns)
    out.unlink()
    parts = np.split(rows, np.flatnonzero(np.diff(rows[:, 0])) + 1)
    turns = {part[0, 0]: part[:, 1:] for part in parts}
    return [(cost, turns.get(number)) for number, cost in enumerate(answer["costs"], 1)]


def walk(free, turns):
    """The length of a route, every step of which must be legal."""
    legs = np.diff(turns, axis=0)
    lengths = np.abs(legs).max(axis=1)
    assert (np.sign(legs) * lengths[:, None] == legs).all()
    steps = np.repeat(np.sign(legs), lengths, axis=0)
    x, y = np.vstack([turns[:1], steps]).cumsum(axis=0).T
    assert turns.min() >= 0
    assert free[y, x].all()
    assert (free[y[1:], x[:-1]] & free[y[:-1], x[1:]]).all(), "a corner is cut"
    return np.hypot(*steps.T).sum()


def check_query(free, words, cost, turns):
    """`words` are the start, the goal and the published length."""
    ends, published = list(map(int, words[:4])), float(words[4])
    if published < 0 or (published == 0 and ends[:2] != ends[2:]):
        assert cost is None, words
        return
    printed = 10.0 ** -len(words[4].partition(".")[2])
    assert cost == pytest.approx(published, rel=1e-6, abs=min(printed, 0.01)), words
    assert [*turns[0], *turns[-1]] == ends
    assert walk(free, turns) == pytest.approx(cost, rel=1e-9), words


@scenarios("movingai/*/*.scen")
def test_moving_ai(program, data, tmp_path, name):
    scenario = data / name
    grid = scenario.with_name(scenario.stem.removesuffix(".map").removesuffix("-random-1") + ".map")
    free = free_cells(grid.read_text().split()[7:])
    rows = [line.split() for line in scenario.read_text().splitlines()[1:] if line.strip()]
    for words, found in zip(rows, batch(program, tmp_path, grid, scenario), strict=True):
        check_query(free, words[4:], *found)


@scenarios("dynamic/*.scen")
def test_dynamic(program, data, tmp_path, name):
    scenario = data / name
    lines = [line.split() for line in scenario.read_text().splitlines() if line.strip()]
    header = {words[0]: words[1:] for words in lines[:5]}
    blocks = scenario.with_name(header["patch"][0]).read_text().split("\npatch ")[1:]
    patches = [free_cells(block.split()[6:]) for block in blocks]
    octile = 5 + header["cost"].index("octile")
    free = np.ones((int(header["height"][0]), int(header["width"][0])), bool)
    answers = iter(batch(program, tmp_path, scenario))
    for words in lines[6:]:
        if words[0] == "P":
            patch, x, y = patches[int(words[2])], int(words[3]), int(words[4])
            free[y : y + patch.shape[0], x : x + patch.shape[1]] = patch
        else:
            check_query(free, [*words[2:6], words[octile]], *next(answers))
    assert next(answers, None) is None

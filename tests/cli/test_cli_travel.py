"""Fields from layers, corridors, matrices and times, against SciPy's Dijkstra."""

import csv
import json
from itertools import product
from math import inf
from pathlib import Path

import numpy as np
import pytest
from scipy.sparse.csgraph import dijkstra

HEIGHT, WIDTH = 7, 9
DIRECTED = "map.npy --moves 4 --step enter"


@pytest.fixture
def between(cli):
    """Writes map.npy, and gives the cost from each cell to each under DIRECTED, by y, x, y, x."""
    ground = np.random.default_rng(3).integers(1, 9, (HEIGHT, WIDTH)).astype(float)
    ground[1:, 4] = inf
    ground[5:, 7] = ground[5, 8] = inf  # seals the last cell
    np.save("map.npy", ground)
    steps = np.zeros((HEIGHT, WIDTH, HEIGHT, WIDTH))
    cells = [tuple(cell) for cell in np.argwhere(np.isfinite(ground))]
    for a, b in product(cells, cells):
        if abs(a[0] - b[0]) + abs(a[1] - b[1]) == 1:
            steps[a + b] = ground[b]
    costs = dijkstra(steps.reshape(ground.size, -1)).reshape(steps.shape)
    costs[np.isinf(ground)] = inf
    return costs


def write_layer(name, *features):
    """Each feature is a kind of geometry, its coordinates in cells, and its fields."""
    collection = [
        {"type": "Feature", "geometry": {"type": kind, "coordinates": at}, "properties": fields}
        for kind, at, fields in features
    ]
    Path(name).write_text(json.dumps({"type": "FeatureCollection", "features": collection}))


def test_sources_are_features_with_start_costs_and_then_points(cli, between):
    box = [[0.5, 3.5], [2.5, 3.5], [2.5, 5.5], [0.5, 5.5], [0.5, 3.5]]
    write_layer(
        "sources.geojson",
        ("Polygon", [box], {"start_cost": 0.25}),
        ("LineString", [[5, 1], [8, 1]], {"start_cost": 0.5}),
    )
    files = "--out cost.npy --nearest source.npy"
    cli.run(f"field {DIRECTED} --from 5,6 --sources sources.geojson {files}")
    each = [between[4:6, 1:3].min((0, 1)) + 0.25, between[1, 5:9].min(0) + 0.5, between[6, 5]]
    best = np.min(each, 0)
    assert np.load("cost.npy") == pytest.approx(best)
    assert np.array_equal(np.load("source.npy"), np.where(np.isinf(best), -1, np.argmin(each, 0)))


def test_walls_are_reported_once_for_each_feature(cli, between):
    write_layer(
        "sources.geojson",
        ("LineString", [[4, 0], [4, 3]], {"id": "bank"}),
        ("LineString", [[4, 4], [4, 6]], {"id": "river"}),
        ("Point", [7, 5], {"id": "clinic"}),
    )
    field = f"field {DIRECTED} --sources sources.geojson --out cost.npy --json"
    done = cli.run(field)
    river, clinic, bank = done.stderr.splitlines()
    assert "'river' at 4,4 is blocked" in river
    assert "'clinic' at 7,5 is blocked" in clinic
    assert "1 source lies partly on walls" in bank
    assert json.loads(done.stdout)["blocked_sources"] == 2
    assert np.load("cost.npy") == pytest.approx(between[0, 4])

    done = cli.run(f"{field} --snap 1")
    assert done.stderr.splitlines()[0] == river
    assert "snapped: the source 'clinic'" in done.stderr
    assert json.loads(done.stdout)["blocked_sources"] == 1
    assert (np.load("cost.npy") == 0).sum(axis=1).tolist()[:4] == [1, 0, 0, 0]  # the bank stays


def test_each_piece_of_a_mask_is_judged_by_itself(cli, write):
    write("map.txt", "###.......#.", "###.........")
    np.save(
        "mask.npy", [[1, 0, 0, 0, 0, 0, 0, 0, 0, 0, 1, 0], [0, 1, 1, 1, 0, 0, 0, 0, 0, 0, 0, 0]]
    )
    field = "field map.txt --sources mask.npy --out cost.npy"
    assert "10,0 is blocked, and reaches nothing (1 of its" in cli.run(field).stderr
    assert "10,0 moved to" in cli.run(f"{field} --snap 5").stderr
    assert sorted(np.nonzero(np.load("cost.npy") == 0)[1] // 9) == [0, 1]


def test_many_blocked_sources_are_counted(cli, write):
    write("map.txt", "#" * 50 + ".")
    write("sources.csv", "x,y", *(f"{x},0" for x in range(51)))
    complaints = cli.run("field map.txt --sources sources.csv").stderr.splitlines()
    assert len(complaints) == 21
    assert "50 sources are blocked" in complaints[-1]


def test_the_clearance_blocks_a_source_too(cli, write):
    write("map.txt", "#....")
    write("sources.csv", "id,x,y", "near,1,0")
    field = "field map.txt --sources sources.csv --radius 1"
    assert "'near' at 1,0 is blocked" in cli.run(field, status=1).stderr
    assert cli.answer(f"{field} --snap 1")["reached"] == 3


@pytest.mark.parametrize("direction", ["from", "to"])
@pytest.mark.parametrize("slack", [inf, 6])
def test_a_corridor_is_the_cheapest_route_through_each_cell(cli, write, between, direction, slack):
    write("targets.csv", "x,y,start_cost", "8,3,0", "5,6,2")
    ways = between if direction == "from" else between.transpose(2, 3, 0, 1)
    through = ways[6, 0] + np.minimum(ways[..., 3, 8], ways[..., 6, 5] + 2)
    best = through.min()
    through[through > best + slack] = inf
    options = f"--direction {direction} --max-cost {best + slack} --levels {best},{best + 4}"
    answer = cli.answer(f"field {DIRECTED} --from 0,6 --targets targets.csv --out c.npy {options}")
    assert np.load("c.npy") == pytest.approx(through)
    assert (answer["status"], answer["cost"]) == ("found", best)
    assert answer["reached"] == np.isfinite(through).sum()
    assert answer["within"] == [(through <= best + more).sum() for more in (0, 4)]


@pytest.mark.parametrize(
    ("ends", "status", "words"),
    [
        ("--from 0,0 --to 8,6", "no_path", "none joins"),
        ("--from 4,4 --to 0,0", "start_blocked", "every source is blocked"),
        ("--from 0,0 --to 4,4", "goal_blocked", "every target is blocked"),
    ],
)
def test_a_corridor_without_a_route_reaches_nothing(cli, between, ends, status, words):
    assert words in cli.text(f"field map.npy {ends} --out c.npy", status=1)
    assert np.isinf(np.load("c.npy")).all()
    assert cli.answer(f"field map.npy {ends}", status=1)["status"] == status


def test_lines_and_the_ends_of_a_corridor_are_drawn_as_text(cli, write):
    write("map.txt", "....")
    write_layer("line.geojson", ("LineString", [[0, 0], [1, 0]], {}))
    assert "  @   @ 1.0 2.0\n" in cli.text("field map.txt --sources line.geojson")
    assert "  S   S 2.0   G\n" in cli.text("field map.txt --sources line.geojson --to 3,0")


@pytest.mark.parametrize("threads", [1, 2])
def test_a_matrix_has_a_row_for_each_source(cli, write, between, threads):
    rows = {"a": (0, 6), "b": (8, 0), "sealed": (8, 6), "wall": (4, 4)}
    columns = {"c": (5, 5), "a,": (0, 6)}
    for name, places in [("from.csv", rows), ("to.csv", columns)]:
        write(name, "id,x,y", *(f'"{key}",{x},{y}' for key, (x, y) in places.items()))
    expected = [[between[y, x, v, u] for u, v in columns.values()] for x, y in rows.values()]
    matrix = f"matrix {DIRECTED} from.csv to.csv --threads {threads}"
    answer = cli.answer(f"{matrix} --out m.npy")
    assert np.load("m.npy").tolist() == expected
    assert (answer["rows"], answer["columns"], answer["without_route"]) == (4, 2, 4)
    assert min(answer["setup_seconds"], answer["seconds"]) > 0
    assert "source 'wall' at 4,4 is blocked" in cli.run(f"{matrix} --out m.csv").stderr
    header, *pairs = csv.reader(Path("m.csv").read_text().splitlines())
    assert header == ["from", "to", "cost"]
    assert [(a, b) for a, b, _ in pairs] == list(product(rows, columns))
    assert [float(cost) for _, _, cost in pairs] == np.ravel(expected).tolist()


def test_a_matrix_snaps_has_a_limit_and_is_square_by_default(cli, write):
    write("map.txt", "#.....")
    write("places.csv", "x,y", "0,0", "2,0", "5,0")
    done = cli.run("matrix map.txt places.csv --snap 1 --max-cost 3 --json")
    assert done.stderr.count("moved to 1,0") == 1
    assert json.loads(done.stdout)["costs"] == [[0, 1, None], [1, 0, 3], [None, 3, 0]]
    write("wall.csv", "x,y", "0,0")
    assert "1 to 2: no route" in cli.text("matrix map.txt wall.csv places.csv", status=1)


def test_matrices_and_fields_on_graphs_and_point_sets(cli, write):
    write("roads.csv", "from,to,cost", "a,b,1", "b,c,2", "c,a,4")
    write("towns.csv", "node", "c", "a")
    assert cli.answer("matrix roads.csv towns.csv --directed")["costs"] == [[0, 4], [3, 0]]
    cli.run("field roads.csv --directed --sources towns.csv --nearest nearest.csv")
    assert Path("nearest.csv").read_text() == "node,source\na,1\nb,1\nc,0\n"
    assert cli.answer("field roads.csv --directed --from a --to c")["cost"] == 3
    write("points.csv", "x,y", "0,0", "3,4")
    assert cli.answer("matrix points.csv points.csv")["costs"] == [[0, 5], [5, 0]]


def test_a_matrix_past_the_limit_is_refused(cli, write):
    write("map.txt", ".")
    write("many.csv", "x,y", *["0,0"] * 20001)
    assert "limit of 400000000 pairs" in cli.refusal("matrix map.txt many.csv --out m.npy")
    write("some.csv", "x,y", *["0,0"] * 101)
    assert "need --out" in cli.refusal("matrix map.txt some.csv")


@pytest.fixture
def walk(write):
    """Three cells of 1,000 m, each of which takes 1,800 s to cross."""
    write("land.asc", "ncols 3", "nrows 1", "xllcorner 0", "yllcorner 0", "cellsize 1000", "7 7 7")
    write("speeds.csv", "class,speed", "7,2")
    write("ends.csv", "x,y", "0,0", "2,0")
    write("trip.csv", "sx,sy,gx,gy", "0,0,2,0")
    return "land.asc --legend speeds.csv --coords cell"


@pytest.mark.parametrize(
    ("question", "words"),
    [
        ("path {} --from 0,0 --to 2,0", "cost      3600 s (1 h)\n"),
        ("replan {} --from 0,0 --to 1,0", "cost      1800 s (30 min)\n"),
        ("batch {} trip.csv", ": 3600 s (1 h)\n"),
        ("field {} --from 0,0 --levels 0.5,4512.34", "4512.3 s (1 h 15 min): 3 of the cells\n"),
        ("field {} --from 0,0 --to 2,0", "3600 s (1 h) by the best route\n"),
        ("matrix {} ends.csv", "1 to 2: 3600 s (1 h)\n"),
        ("site {} ends.csv --objective max", "1800 s (30 min) for the worst-served farm\n"),
        ("site {} ends.csv --objective cover --within 30", "1 of weight 2 is within 30 s of"),
        ("info {}", "all 1.8 s/"),
    ],
)
def test_times_have_their_unit(cli, walk, question, words):
    assert words in cli.text(question.format(walk))
    assert cli.answer(question.format(walk))["cost_unit"] == "s"
    assert "cost_unit" not in cli.answer(question.format("land.asc --coords cell"))


def test_info_shows_the_terrain(cli, write):
    write(
        "dem.asc",
        "ncols 3",
        "nrows 2",
        "xllcorner 0",
        "yllcorner 0",
        "cellsize 10",
        "NODATA_value -9999",
        "8 9 -9999",
        "4 12.5 7",
    )
    terrain = {"lowest": 4, "highest": 12.5, "slope": "tobler", "max_grade": 0.5}
    info = "info dem.asc --slope tobler --max-grade 0.5"
    assert cli.answer(info)["terrain"] == terrain
    assert " 4 to 12.5 m\n" in cli.text(info)
    assert "smooth" in cli.refusal("path dem.asc --slope tobler --from 5,5 --to 15,5 --smooth")

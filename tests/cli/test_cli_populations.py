"""Rasters of people as the farms of a siting."""

import csv
import json
import subprocess
from pathlib import Path

import numpy as np
import pytest
from PIL import Image

PEOPLE = np.array([[0, 4, 0, 0, 0, 1], [0, 9, 2, 0, 0, 6]])


def raster(name, values, x=0, y=0, size=1):
    """An ESRI grid whose lower left corner is at x, y."""
    rows, columns = np.shape(values)
    header = f"ncols {columns}\nnrows {rows}\nxllcorner {x}\nyllcorner {y}\ncellsize {size}"
    np.savetxt(name, values, header=header + "\nnodata_value -9999", comments="")


def place(name, options):
    subprocess.run(f"gdal_translate -q -ot Float64 {options} cells.asc {name}".split(), check=True)


def weights(cli, line, shape):
    """The weight on each cell of the map, and the answer."""
    answer = cli.answer(f"site {line} --coords cell --out farms.csv")
    found = np.zeros(shape)
    for row in csv.DictReader(Path("farms.csv").read_text().splitlines()):
        found[int(row["y"]), int(row["x"])] += float(row["weight"])
    return found, answer


@pytest.mark.parametrize("name", ["p.csv", "p.txt", "p.npy", "p.json", "p.png", "p.asc"])
def test_every_format_gives_the_farms_of_a_table(cli, write, name):
    write("land.txt", "......", "......")
    np.savetxt("p.csv", PEOPLE, "%d", ",")
    np.savetxt("p.txt", PEOPLE, "%d", "")
    np.save("p.npy", np.where(PEOPLE, PEOPLE, np.nan))
    Path("p.json").write_text(json.dumps(PEOPLE.tolist()))
    Image.fromarray(PEOPLE.astype("u1")).save("p.png")
    raster("p.asc", np.where(PEOPLE, PEOPLE, -9999))
    write("table.csv", "x,y,weight", *(f"{x},{y},{PEOPLE[y, x]}" for y, x in np.argwhere(PEOPLE)))
    got, expected = (cli.answer(f"site land.txt {farms} -p 2") for farms in (name, "table.csv"))
    assert (got["total"], got["farms"]) == (expected["total"], expected["farms"])


def test_bad_rasters_are_refused(cli, write):
    write("land.txt", "......", "......")
    for values, words in [
        (np.where(PEOPLE == 2, -3, PEOPLE), "cell 2,1 is -3"),
        (np.where(PEOPLE == 2, 3.4e38, PEOPLE), "stands for no data"),
        (np.where(PEOPLE == 0, 65535, PEOPLE), "are 65535, and none is more"),
        (PEOPLE * 0, "no farms"),
        (np.ones((3, 6)), "does not line up"),
    ]:
        np.save("p.npy", values)
        assert words in cli.refusal("site land.txt p.npy")
    write("roads.csv", "from,to", "a,b")
    assert "without coordinates" in cli.refusal("site roads.csv p.npy")


def overlaps(start, size, count, cells):
    """The share of each of `count` spans that lies in each unit cell."""
    edges = start + size * np.arange(count + 1)
    lows, highs = np.arange(cells)[:, None], np.arange(1, cells + 1)[:, None]
    return np.maximum(np.minimum(edges[1:], highs) - np.maximum(edges[:-1], lows), 0) / size


@pytest.mark.parametrize(
    ("x", "y", "size", "side"),
    [(0, 0, 0.2, 60), (0, 0, 3, 4), (0.4, 1.3, 1, 9), (1.1, 0.2, 0.37, 20), (-2.5, 3, 2.3, 7)],
)
def test_another_grid_is_shared_out_by_area(cli, x, y, size, side):
    people = np.random.default_rng(side).integers(0, 9, (side, side))
    raster("land.asc", np.ones((12, 12)))
    raster("p.asc", people, x, y, size)
    expected = (overlaps(y, size, side, 12) @ people[::-1] @ overlaps(x, size, side, 12).T)[::-1]
    found, answer = weights(cli, "land.asc p.asc --cut-off skip", (12, 12))
    np.testing.assert_allclose(found, expected, atol=1e-9)
    assert answer["skipped_weight"] == pytest.approx(people.sum() - expected.sum(), abs=1e-9)
    assert (answer["skipped_farms"] > 0) == (x < 0)


def test_another_system_keeps_the_total_and_the_places(cli):
    raster("cells.asc", np.ones((40, 40)))
    place("land.tif", "-a_srs EPSG:32633 -a_ullr 600000 5020000 620000 5000000")
    people = np.random.default_rng(1).uniform(0, 9, (30, 30))
    people[7, 21] = 1e6
    raster("cells.asc", people)
    place("p.tif", "-oo DATATYPE=Float64 -a_srs EPSG:4326 -a_ullr 16.35 45.28 16.44 45.19")
    found, _ = weights(cli, "land.tif p.tif", (40, 40))
    assert found.sum() == pytest.approx(people.sum(), rel=1e-12)
    town = ["gdallocationinfo", "-wgs84", "land.tif", "16.4145", "45.2575"]
    y, x = np.unravel_index(found.argmax(), found.shape)
    assert f"({x}P,{y}L)" in subprocess.check_output(town, text=True)


def test_a_cell_across_the_seam_of_a_globe_goes_to_both_sides(cli):
    raster("cells.asc", np.ones((2, 36)))
    place("land.tif", "-a_srs EPSG:4326 -a_ullr -180 10 180 -10")
    raster("cells.asc", [[8, 4]])
    place("p.tif", "-a_srs EPSG:4326 -a_ullr 175 10 195 0")
    found, _ = weights(cli, "land.tif p.tif", (2, 36))
    assert (found[0, 35], found[0, 0], found[0, 1], found.sum()) == (4, 6, 2, 12)


def test_people_off_the_map_are_refused_unless_skipped(cli):
    raster("land.asc", np.ones((2, 4)))
    raster("p.asc", PEOPLE)
    for option in ("", "--cut-off serve"):
        assert "2 cells with a weight of 7 in all" in cli.refusal(f"site land.asc p.asc {option}")
    assert "skipped   2 farms of weight 7" in cli.text("site land.asc p.asc --cut-off skip")
    raster("p.asc", PEOPLE, x=100)
    assert "misses the map" in cli.refusal("site land.asc p.asc --cut-off skip")


def test_people_on_walls_and_islands_need_a_choice(cli, write):
    write("land.txt", "....#.", "..#.#.")
    np.save("p.npy", PEOPLE)
    assert "--cut-off" in cli.refusal("site land.txt p.npy")
    answer = cli.answer("site land.txt p.npy --cut-off skip --levels 0")
    assert (answer["total"], answer["skipped_farms"], answer["skipped_weight"]) == (4, 3, 9)
    assert answer["shares"] == [pytest.approx(9 / 13)]
    assert [farm["service"] for farm in answer["farms"]].count("skipped") == 3
    assert (
        "the farm at 2,1 is on a wall"
        in cli.run("site land.txt p.npy --cut-off serve -p 2", status=1).stderr
    )
    done = cli.run("site land.txt p.npy --cut-off serve -p 2 --snap 1")
    assert "a farm moved from 2,1" in done.stderr
    assert "is forced" in done.stderr


def test_messages_name_a_few_cells_and_count_the_rest(cli, write):
    write("land.txt", "." + "#" * 29)
    np.save("p.npy", np.full((1, 30), 2))
    errors = cli.run("site land.txt p.npy --cut-off serve", status=1).stderr
    assert errors.count("is on a wall") == 3
    assert "29 farms of weight 58 are on a wall" in errors


def test_cells_go_to_the_nearest_nodes_of_a_graph(cli, write):
    write("nodes.csv", "id,x,y", "west,1,1", "east,4,1")
    write("roads.csv", "from,to,cost", "west,east,3")
    raster("p.asc", PEOPLE)
    line = "site roads.csv p.asc --nodes nodes.csv"
    answer = cli.answer(line)
    assert [farm["at"] for farm in answer["farms"]] == ["west", "east"]
    assert answer["total"] == 3 * 7
    assert "far from every node" in cli.refusal(f"{line} --snap 1")
    assert cli.answer(f"{line} --snap 1 --cut-off skip")["skipped_weight"] == 9


def test_the_lines_of_a_range_leave_a_population_out(cli, write):
    write("land.txt", "......", "......")
    np.save("p.npy", PEOPLE)
    assert ["farms" in line for line in cli.answers("site land.txt p.npy -p 1-2")] == [False] * 2
    assert "input" in cli.refusal("site land.txt p.npy --catchments p.npy")

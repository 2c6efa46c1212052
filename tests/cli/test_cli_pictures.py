"""Pictures show each thing in its place, at a size that suits the map."""

import json
import os
import re
import subprocess
from pathlib import Path

import numpy as np
import pytest
from PIL import Image

WALL, CLOSED, CLEARANCE = (0x3B, 0x42, 0x52), (0xB8, 0x50, 0x8C), (0xB9, 0xBE, 0xC8)
BLUE, VERMILION, YELLOW = (0x00, 0x72, 0xB2), (0xD5, 0x5E, 0x00), (0xF0, 0xE4, 0x42)
FRAME, LOW, HIGH = (0x6B, 0x72, 0x80), (0xFF, 0xF3, 0xB0), (0x5E, 0x4F, 0xA8)
PAPER, LAND, NOT_REACHED = (0xFF, 0xFF, 0xFF), (0xEC, 0xEA, 0xE2), (0xC6, 0xC6, 0xC6)
GREEN = 0x00, 0x9E, 0x73
INK, NEAREST, FURTHEST = (0x22, 0x26, 0x2E), (0xFF, 0xFA, 0xCC), (0x5A, 0x4C, 0x9E)


def picture(cli, line, **options):
    """The pixels inside the map's frame."""
    cli.run(f"{line} --picture out.png", **options)
    pixels = np.array(Image.open("out.png").convert("RGB"))
    frame = (pixels == FRAME).all(axis=2)
    top = np.flatnonzero(frame.sum(axis=1) > frame.sum(axis=1).max() / 2)
    left = np.flatnonzero(frame[top[0] : top[-1] + 1].all(axis=0))[-2:]
    return pixels[top[0] + 1 : top[-1], left[0] + 1 : left[-1]]


def pdf_text(cli, line):
    cli.run(f"{line} --picture out.pdf")
    text = subprocess.check_output(["pdftotext", "-raw", "out.pdf", "-"], encoding="utf-8")
    return " ".join(text.split())


def cells(pixels, width, height, offset=0.5):
    """The colour at one spot in each cell."""
    rows = ((np.arange(height) + offset) * pixels.shape[0] / height).astype(int)
    columns = ((np.arange(width) + offset) * pixels.shape[1] / width).astype(int)
    return [[tuple(pixels[y, x].tolist()) for x in columns] for y in rows]


def place(pixels, colour):
    """The middle of all that has a colour, as shares of the width and the height."""
    rows, columns = np.nonzero((pixels == colour).all(axis=2))
    return columns.mean() / pixels.shape[1], rows.mean() / pixels.shape[0]


def test_a_route_and_its_ends_lie_on_their_cells(cli, write):
    write("map.txt", "...", "##.")
    shown = cells(picture(cli, "path map.txt --from 0,0 --to 2,1"), 3, 2)
    assert shown == [[BLUE, VERMILION, VERMILION], [WALL, WALL, YELLOW]]


def test_walls_closures_and_clearance_differ(cli, write):
    write("map.txt", "#.......")
    line = "replan map.txt --from 2,0 --to 4,0 --radius 1"
    (row,) = cells(picture(cli, line, stdin="block 7,0\nplan\n"), 8, 1)
    assert [*row[:2], *row[6:]] == [WALL, CLEARANCE, CLEARANCE, CLOSED]


def test_a_heat_map_runs_from_light_to_dark(cli, write):
    write("map.txt", "......")
    (row,) = cells(picture(cli, "field map.txt --from 0,0"), 6, 1, 0.15)
    assert (row[0], row[-1]) == (LOW, HIGH)
    assert (np.diff(np.array(row) @ [0.3, 0.6, 0.1]) < -10).all()


def test_each_barn_has_a_catchment(cli, write):
    write("map.txt", "......")
    write("farms.csv", "x,y", "0,0", "5,0")
    (row,) = cells(picture(cli, "site map.txt farms.csv -p 2"), 6, 1)
    assert row[0] == row[5] == VERMILION
    assert row[1] == row[2] != row[3] == row[4]


def test_a_graph_is_drawn_with_north_up(cli):
    pixels = picture(cli, "path examples/lattice.csv --from 0,0 --to 9,9")
    assert place(pixels, BLUE) == pytest.approx((0.04, 0.96), abs=0.01)
    assert place(pixels, YELLOW) == pytest.approx((0.96, 0.04), abs=0.01)


def test_a_graph_without_coordinates_is_refused(cli, write):
    write("roads.csv", "from,to,cost", "a,b,1")
    assert "--nodes" in cli.refusal("info roads.csv --picture out.png")


@pytest.mark.parametrize(
    ("shape", "options", "pixels"),
    [
        ((1, 1), "", (480, 480)),
        ((100, 50), "", (1100, 550)),
        ((100, 50), "--picture-size 200", (200, 100)),
        ((1600, 3200), "", (800, 1600)),
        ((1, 60000), "", (1, 1600)),
    ],
)
def test_the_size_suits_the_map(cli, shape, options, pixels):
    np.save("map.npy", np.full(shape, 2, np.uint8))
    assert picture(cli, f"info map.npy {options}").shape[:2] == pixels


def test_a_thin_wall_stays_whole_on_a_huge_map(cli):
    costs = np.full((800, 6400), 2, np.float32)
    costs[:, 3201] = np.inf
    np.save("map.npy", costs)
    shades = picture(cli, "info map.npy").mean(axis=2)
    assert (shades[:, 800] < shades[:, 799] - 30).all()


def test_cairo_is_loaded_only_for_a_picture(cli):
    traced = {**os.environ, "LD_DEBUG": "files"}
    line = "path examples/maze.txt --from 3,0 --to 0,5"
    assert "cairo" not in cli.run(line, env=traced).stderr
    assert "libcairo" in cli.run(f"{line} --picture route.png", env=traced).stderr


def test_a_system_without_fonts_is_told_what_to_install(cli, write):
    write("fonts.conf", "<fontconfig><cachedir>cache</cachedir></fontconfig>")
    bare = {**os.environ, "FONTCONFIG_FILE": str(Path("fonts.conf").resolve())}
    message = cli.refusal("info examples/maze.txt --picture out.png", env=bare)
    assert "fonts-dejavu-core" in message
    assert message.count("\n") == 1
    assert not Path("out.png").exists()


@pytest.mark.parametrize(
    "title",
    [b"a\xff\xc3(\xed\xa0\x80", "\U0010ffff\u2028\x1b\n\u202e<b &", "\u0301" * 9999, "谷" * 9999],
    ids=["not UTF-8", "controls", "accents", "long"],
)
def test_any_title_is_drawn_quietly(cli, title):
    assert cli.run("info examples/maze.txt --picture out.png --title", title).stderr == ""
    pixels = np.array(Image.open("out.png").convert("L"))
    assert pixels.shape[1] < 1500
    assert pixels[:45].min() < 128


@pytest.mark.parametrize(
    ("name", "start"), [("a.PNG", b"\x89PNG"), ("a.Svg", b"<?xml"), ("a.pdf", b"%PDF")]
)
def test_the_ending_chooses_the_format(cli, name, start):
    assert cli.run(f"field examples/farm.txt --from 2,2 --picture {name}").stderr == ""
    assert Path(name).read_bytes().startswith(start)


def test_another_ending_is_refused_before_the_work(cli):
    message = cli.refusal("field examples/farm.txt --from 2,2 --out cost.npy --picture a.jpg")
    assert "a.jpg" in message
    assert ".png, .svg or .pdf" in message
    assert not Path("cost.npy").exists()


@pytest.mark.parametrize(
    "line",
    [
        "site examples/farm.txt farms.csv --existing barns.csv",
        "info examples/farm.txt --show-farms farms.csv --show-barns barns.csv",
    ],
)
def test_farms_and_barns_are_labelled_with_their_own_ids(cli, write, line):
    def words():
        return pdf_text(cli, f"{line} --title Farms").split()

    write("farms.csv", "id,x,y", "北京农场,8,6", "Ферма,106,20")
    write("barns.csv", "id,x,y", "Östra,20,44")
    assert {"北京农场", "Ферма", "Östra"} <= set(words())
    write("farms.csv", "x,y", "8,6", "106,20")
    assert "2" not in words()  # the second farm's row


# ---- Terrain ----

WEST, NORTH = 500_000, 4_000_000
WALK = "dem.tif --slope tobler"


def raster(name, values, cell=(100, -100), system="EPSG:32612", corner=(WEST, NORTH)):
    """A GeoTIFF whose first cell lies at the corner. NaN has no data."""
    height, width = np.shape(values)
    Image.fromarray(np.asarray(values, np.float32)).save("plain.tif")
    far = corner[0] + width * cell[0], corner[1] + height * cell[1]
    place = map(str, (*corner, *far))
    command = ["gdal_translate", "-q", "-a_srs", system, "-a_ullr", *place, "plain.tif", name]
    subprocess.run(command, check=True)


def at(column, row):
    """The centre of a cell of the usual raster."""
    return f"{WEST + 100 * column + 50},{NORTH - 100 * row - 50}"


def layer(name, *features):
    """Each feature is an id, a type, and the columns and rows of its corners."""

    def feature(label, kind, corners):
        points = [json.loads(f"[{at(*corner)}]") for corner in corners]
        shape = {"Point": points[0], "LineString": points, "Polygon": [points + points[:1]]}[kind]
        geometry = {"type": kind, "coordinates": shape}
        return {"type": "Feature", "properties": {"id": label}, "geometry": geometry}

    system = {"type": "name", "properties": {"name": "EPSG:32612"}}
    listed = [feature(*each) for each in features]
    collection = {"type": "FeatureCollection", "crs": system, "features": listed}
    Path(name).write_text(json.dumps(collection), "utf-8")


def hill(rows=60, columns=60):
    """A cone, 1 high, on a plain."""
    y, x = np.meshgrid(np.linspace(-1, 1, rows), np.linspace(-1, 1, columns), indexing="ij")
    return np.maximum(0, 1 - np.hypot(x, y) / 0.8)


def lightness(pixels, x, y):
    """Near a point given as shares of the width and the height."""
    return pixels[int(y * pixels.shape[0]), int(x * pixels.shape[1])].mean()


def share(pixels, colour):
    return (pixels == colour).all(axis=2).mean()


@pytest.mark.parametrize(
    "line",
    [
        f"info {WALK}",
        f"path {WALK} --from {at(1, 58)} --to {at(9, 58)}",
        f"field {WALK} --from {at(1, 58)} --levels 1e6",
        f"field {WALK} --from {at(1, 58)} --to {at(9, 58)}",
        f"site {WALK} farms.csv",
    ],
)
def test_hills_are_lit_from_the_upper_left_under_every_result(cli, write, line):
    raster("dem.tif", 600 * hill())
    write("farms.csv", "x,y", at(1, 58), at(9, 58))
    pixels = picture(cli, line)
    level = tuple(pixels[30, 30])
    assert level == (NEAREST if "levels" in line else LAND)
    assert lightness(pixels, 0.65, 0.65) + 15 < np.mean(level) < lightness(pixels, 0.35, 0.35)
    assert lightness(pixels, 0.65, 0.35) == pytest.approx(lightness(pixels, 0.35, 0.65), abs=2)


@pytest.mark.parametrize(
    ("shape", "cell", "height"),
    [
        ((60, 60), (1000, -1000), 700),
        ((60, 60), (30, -30), 2000),
        ((180, 60), (90, -30), 600),
        ((900, 900), (10, -10), 600),
    ],
    ids=["gentle", "sheer", "oblong cells", "cells smaller than pixels"],
)
def test_a_round_hill_looks_the_same_on_any_cells(cli, shape, cell, height):
    line = f"info {WALK} --picture-size 180"
    raster("dem.tif", 600 * hill())
    expected = picture(cli, line).astype(int)
    raster("dem.tif", height * hill(*shape), cell)
    assert abs(picture(cli, line) - expected).mean() < 1.5


def test_a_plain_is_not_made_into_hills(cli):
    raster("dem.tif", 0.5 * hill())
    assert abs(picture(cli, f"info {WALK}").astype(int) - LAND).max() <= 2


@pytest.mark.parametrize(("x", "y"), [(1, -1), (-1, 1), (-1, -1)])
def test_north_is_up_however_the_raster_is_stored(cli, x, y):
    heights = 600 * hill() * np.linspace(0.2, 1, 60)
    heights[:9, :20] = np.nan
    line = f"path {WALK} --from {at(3, 50)} --to {at(3, 57)} --picture-size 300"
    raster("dem.tif", heights)
    expected = picture(cli, line).astype(int)
    corner = WEST + 6000 * (x < 0), NORTH - 6000 * (y < 0)
    raster("dem.tif", heights[::y, ::x], (100 * x, -100 * y), corner=corner)
    assert (abs(picture(cli, line) - expected).max(axis=2) > 2).mean() < 0.005  # the outline


@pytest.mark.parametrize("missing", ["cover.tif", "dem.tif"])
def test_no_data_is_blank_and_a_river_is_a_wall(cli, missing):
    for name in "cover.tif", "dem.tif":
        raster(name, [[np.nan if name == missing else 1, 1, 1, 1]] * 2)
    layer("river.geojson", ("Shire", "LineString", [(2, 0), (2, 1)]))
    line = "info cover.tif --elevation dem.tif --slope tobler --burn river.geojson=wall"
    assert cells(picture(cli, line), 4, 2) == [[PAPER, LAND, WALL, LAND]] * 2
    assert "wall no data" in pdf_text(cli, line)


# ---- Times ----


def strip(write, length):
    """A row of cells that each take a minute to cross, and a last one beyond a wall."""
    raster("cover.tif", [[1] * length + [2, 1]])
    write("speeds.csv", "class,speed", "1,6", "2,0")
    return f"field cover.tif --legend speeds.csv --from {at(0, 0)}"


def bands(text):
    return re.search(r"(up to .*?) (?:source|start)", text)[1]


@pytest.mark.parametrize(
    ("length", "options", "expected"),
    [
        (
            260,
            "",
            "up to 15 min 15–30 min 30–60 min 60–120 min 120–180 min 180–240 min over 240 min",
        ),
        (
            2000,
            "",
            "up to 30 min 30–60 min 60–120 min 120–240 min 240–480 min 480–960 min "
            "960–1440 min over 1440 min",
        ),
        (900, "--max-cost 3600.1", "up to 5 min 5–15 min 15–30 min 30–45 min 45–60 min"),
        (99, "--levels 600,3000", "up to 10 min 10–50 min over 50 min"),
        (99, "--levels 45,90", "up to 45 s 45 s – 1 min 30 s over 1 min 30 s"),
    ],
)
def test_bands_of_time_are_round_or_as_given(cli, write, length, options, expected):
    text = pdf_text(cli, f"{strip(write, length)} {options}")
    assert text.startswith("Travel time from the source")
    assert bands(text) == expected
    assert "not reached" in text


def test_levels_cut_any_costs_into_bands_that_end_at_them(cli, write):
    write("map.txt", ".......#.")
    line = "field map.txt --from 0,0 --levels 2,4.5"
    (row,) = cells(picture(cli, line), 9, 1, 0.15)
    assert row == [NEAREST] * 3 + [row[3]] * 2 + [FURTHEST] * 2 + [WALL, NOT_REACHED]
    assert np.mean(NEAREST) > np.mean(row[3]) > np.mean(FURTHEST)
    assert bands(pdf_text(cli, line)) == "up to 2 2–4.5 over 4.5"


def test_bands_darken_evenly_and_match_the_legend(cli, write):
    levels = ",".join(str(i + 0.5) for i in range(7))
    write("map.txt", "........")
    (row,) = cells(picture(cli, f"field map.txt --from 0,0 --levels {levels}"), 8, 1, 0.15)
    assert (np.diff(np.array(row) @ [0.3, 0.6, 0.1]) < -12).all()
    legend = np.array(Image.open("out.png").convert("RGB"))[160:]
    assert all(share(legend, colour) > 0.005 for colour in row)


@pytest.mark.parametrize(
    ("line", "title"),
    [
        (f"path {WALK} --from {at(0, 0)} --to {at(10, 0)}", "Route of 11 min 55 s"),
        (f"site {WALK} farms.csv", "1 barn for 2 farms: mean time 2 min 59 s"),
        (f"site {WALK} farms.csv --objective max", "1 barn for 2 farms: worst time 5 min 57 s"),
        (
            f"field {WALK} --from {at(0, 0)} --to {at(10, 0)}",
            "Corridor: the best route takes 11 min 55 s",
        ),
    ],
)
def test_titles_give_times_with_their_unit(cli, write, line, title):
    raster("dem.tif", np.zeros((3, 11)))  # a kilometre on the level takes 600 exp(0.175) seconds
    write("farms.csv", "x,y,weight", f"{at(0, 0)},3", f"{at(10, 0)},1")
    assert pdf_text(cli, line).startswith(title)


def test_a_corridor_is_a_valley_round_the_best_route(cli):
    raster("dem.tif", np.zeros((101, 101)))
    line = f"field {WALK} --from {at(10, 50)} --to {at(90, 50)}"
    pixels = picture(cli, line)
    across = [row[50] for row in cells(pixels, 101, 101)]
    assert across == across[::-1]
    assert across[50] == VERMILION
    assert (np.diff(np.mean(across[51:], axis=1)) >= 0).all()
    assert len(set(across)) == 6
    assert share(pixels, LAND) > 0.75
    text = pdf_text(cli, line)
    assert "extra time over the best route" in text
    assert bands(text) == "up to 1 min 1–2 min 2–5 min 5–10 min over 10 min"


def test_a_corridors_levels_are_costs_of_whole_routes(cli, write):
    write("map.txt", *["....."] * 4)
    line = "field map.txt --moves 4 --from 0,0 --to 4,0 --levels 6,8"
    shown = [row[2] for row in cells(picture(cli, line), 5, 4)]
    assert (shown[0], shown[1], len(set(shown))) == (VERMILION, HIGH, 4)


# ---- The scale bar and names ----


@pytest.mark.parametrize(
    ("system", "corner", "cell", "metres", "words"),
    [
        ("EPSG:32612", (WEST, NORTH), (30, -30), 30, "200 m"),
        ("EPSG:32612", (WEST, NORTH), (1000, -400), 1000, "10 km"),
        ("EPSG:32612", (WEST, NORTH), (100, -300), 100, "2 km"),
        ("EPSG:2263", (1e6, 2e5), (1000, -1000), 304.8, "2 km"),
        ("EPSG:4326", (10, 60.5), (0.01, -0.01), 558, "10 km"),
        ("EPSG:4326", (10, 70.1), (0.4, -0.2), 22_320, "200 km along the middle row"),
    ],
    ids=["metres", "wide cells", "tall cells", "feet", "degrees", "half a continent"],
)
def test_the_scale_bar_is_round_and_true(cli, system, corner, cell, metres, words):
    raster("map.tif", np.full((100, 100), 2), cell, system, corner)
    assert pdf_text(cli, "info map.tif") == f"map.tif {words}"
    frame = picture(cli, "info map.tif")
    ink = (np.array(Image.open("out.png").convert("RGB"))[-40:] == INK).all(axis=2)
    bar = ink[ink.sum(axis=1).argmax()]
    pixels = bar[bar.argmax() :].argmin()
    number, unit = words.split()[:2]
    length = int(number) * (1000 if unit == "km" else 1)
    assert pixels == pytest.approx(length / (100 * metres) * frame.shape[1], abs=1.5)


def test_lines_and_polygons_are_cells_with_one_name_each(cli):
    raster("dem.tif", np.zeros((100, 100)))
    road = "Chemin", "LineString", [(5, 10), (95, 10)]
    town = "Зомба", "Polygon", [(20, 40), (50, 40), (50, 70), (20, 70)]
    layer("places.geojson", road, town, ("Clinic", "Point", [(80, 80)]))
    line = f"field {WALK} --sources places.geojson"
    shown = cells(picture(cli, line), 100, 100)
    assert {shown[10][7], shown[10][93], shown[42][22], shown[68][48]} == {GREEN}
    assert shown[80][80] == VERMILION
    assert shown[12][7] == shown[72][48] == NEAREST
    words = pdf_text(cli, line).split()
    assert [words.count(name) for name in ("Chemin", "Зомба", "Clinic")] == [1, 1, 1]
    cli.run(f"{line} --picture out.svg")
    assert Path("out.svg").read_text().count("<path") < 150


def test_a_road_in_many_pieces_has_one_name_and_no_marks(cli):
    raster("dem.tif", np.zeros((100, 100)))
    pieces = [("M1", "LineString", [(0, y), (40, y)]) for y in range(0, 80, 2)]
    layer("roads.geojson", *pieces, ("M1", "LineString", [(90, 90), (90.2, 90)]))
    line = f"field {WALK} --sources roads.geojson"
    assert cells(picture(cli, line), 100, 100)[90][90] == GREEN
    assert pdf_text(cli, line).count("M1") == 1


def test_thousands_of_sources_are_cells_too(cli, write):
    raster("dem.tif", np.zeros((100, 100)))
    write("wells.csv", "x,y", *(at(x, y) for x in range(0, 100, 2) for y in range(0, 100, 2)))
    line = f"field {WALK} --sources wells.csv"
    assert share(picture(cli, line), GREEN) == pytest.approx(0.25)
    cli.run(f"{line} --picture out.svg")
    assert Path("out.svg").read_text().count("<path") < 150


def test_a_line_of_sources_stays_whole_on_a_large_map(cli):
    raster("dem.tif", np.zeros((600, 600)))
    layer("road.geojson", ("1", "LineString", [(0, 0), (599, 599)]))
    pixels = picture(cli, f"field {WALK} --sources road.geojson --picture-size 100")
    assert (pixels[range(100), range(100)] == GREEN).all()


def test_a_polygon_of_sources_is_shaded_like_the_rest(cli):
    raster("dem.tif", 600 * hill())
    layer("park.geojson", ("1", "Polygon", [(1, 1), (58, 1), (58, 58), (1, 58)]))
    pixels = picture(cli, f"field {WALK} --sources park.geojson")
    assert lightness(pixels, 0.65, 0.65) < lightness(pixels, 0.1, 0.1) == np.mean(GREEN)


def test_a_graph_has_bands_and_corridors_too(cli):
    line = "field examples/lattice.csv --from 0,0"
    pixels = picture(cli, f"{line} --levels 3")
    assert place(pixels, NEAREST)[0] < 0.25 < place(pixels, FURTHEST)[0]
    assert place(picture(cli, f"{line} --to 9,0"), VERMILION)[1] > 0.85

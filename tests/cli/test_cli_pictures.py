"""Pictures show each thing in its place, at a size that suits the map."""

import os
import subprocess
from pathlib import Path

import numpy as np
import pytest
from PIL import Image

WALL, CLOSED, CLEARANCE = (0x3B, 0x42, 0x52), (0xB8, 0x50, 0x8C), (0xB9, 0xBE, 0xC8)
BLUE, VERMILION, YELLOW = (0x00, 0x72, 0xB2), (0xD5, 0x5E, 0x00), (0xF0, 0xE4, 0x42)
FRAME, LOW, HIGH = (0x6B, 0x72, 0x80), (0xFF, 0xF3, 0xB0), (0x5E, 0x4F, 0xA8)


def picture(cli, line, **options):
    """The pixels inside the map's frame."""
    cli.run(f"{line} --picture out.png", **options)
    pixels = np.array(Image.open("out.png").convert("RGB"))
    frame = (pixels == FRAME).all(axis=2)
    top = np.flatnonzero(frame.sum(axis=1) > frame.sum(axis=1).max() / 2)
    left = np.flatnonzero(frame[top[0] : top[-1] + 1].all(axis=0))[-2:]
    return pixels[top[0] + 1 : top[-1], left[0] + 1 : left[-1]]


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
        cli.run(f"{line} --picture out.pdf --title Farms")
        return subprocess.check_output(["pdftotext", "out.pdf", "-"], encoding="utf-8").split()

    write("farms.csv", "id,x,y", "北京农场,8,6", "Ферма,106,20")
    write("barns.csv", "id,x,y", "Östra,20,44")
    assert {"北京农场", "Ферма", "Östra"} <= set(words())
    write("farms.csv", "x,y", "8,6", "106,20")
    assert "2" not in words()  # the second farm's row

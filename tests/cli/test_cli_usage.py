"""Help, and mistakes on the command line."""

import re
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]
COMMANDS = ["path", "batch", "replan", "field", "matrix", "site", "info"]
MAZE = "examples/maze.txt --from 3,0 --to 0,5"
FIELD = "field examples/maze.txt --from 3,0"
FARMS = "site examples/farm.txt examples/farms.csv"


def test_the_overview_names_every_command(cli):
    assert re.findall(r"^  (\w+)  ", cli.text("--help"), re.MULTILINE) == COMMANDS
    assert cli.run("", status=2).stderr == cli.text("--help")
    assert re.match(r"wayfield \d+\.\d+\.\d+", cli.text("--version"))


@pytest.mark.parametrize("command", COMMANDS)
def test_help_fits_a_terminal_and_its_example_works(cli, shell, command):
    lines = cli.text(f"{command} --help").splitlines()
    assert lines == cli.text(f"help {command}").splitlines()
    assert max(map(len, lines[:-1])) <= 80
    done = shell(lines[-1])
    assert done.returncode == 0, done.stdout


@pytest.mark.parametrize("page", ["cli/wayfield.1", "docs/command-line.md"])
def test_the_manual_has_exactly_the_options_that_there_are(cli, page):
    option = r"(?<![\w-])--[a-z][a-z-]+"
    offered = {name for c in COMMANDS for name in re.findall(option, cli.text(f"{c} --help"))}
    described = set(re.findall(option, re.sub(r"\\f.|\\", "", (ROOT / page).read_text())))
    assert described == offered | {"--help", "--version"}


@pytest.mark.parametrize(
    ("line", "words"),
    [
        ("route", "'route' is not a command"),
        ("path --from 0,0 --to 1,1", "the map is missing"),
        ("path examples/maze.txt --from 3,0", "--to is missing"),
        ("path examples/maze.txt --to 3,0 --from", "--from needs a value"),
        (f"path {MAZE} --from 0,0", "only one --from"),
        (f"replan {MAZE} --to 0,0", "only one --to"),
        (f"path {MAZE} extra", "'extra' is one argument too many"),
        (f"path {MAZE} --gap 0", "path has no option --gap"),
        (f"path {MAZE} -p 2", "path has no option -p"),
        (f"path {MAZE} --json=1", "--json takes no value"),
        (f"path {MAZE} --corners some", "never|one|always, not 'some'"),
        (f"path {MAZE} --algorithm lpa", "not 'lpa'"),
        (f"path {MAZE} --moves 6", "moves"),
        (f"path {MAZE} --diagonal 3", "diagonal"),
        (f"path {MAZE} --radius 0,5", "not '0,5'"),
        (f"path {MAZE} --snap -1", "0 or more"),
        (f"path {MAZE} --max-cost nan", "0 or more"),
        (f"path {MAZE} --budget 1.5", "whole number"),
        (f"path {MAZE} --budget 99999999999999999999", "too large"),
        (f"path {MAZE} --smooth --turns", "exclude each other"),
        (f"path {MAZE} --smooth --moves 4", "smooth"),
        (f"path {MAZE} --decay 2", "--decay need a --reach"),
        (f"path {MAZE} --radius 2 --reach 1", "more than --radius"),
        ("info examples/robot.yaml --directed", "--directed does not apply"),
        (f"path {MAZE} --picture a.jpg", ".png"),
        (f"path {MAZE} --out -", "--out takes a file's name, not -"),
        (f"{FARMS} --sites -", "--sites takes a file's name, not -"),
        ("info examples/robot.png --unknown free", "--unknown does not apply to the format image"),
        ("info examples/maze.txt --costmap-k 5", "--costmap-k does not apply"),
        ("path examples/maze.txt --from 1 --to 2", "read as a grid (see --format)"),
        (
            "site examples/valley/landcover.tif examples/valley/growers.csv --coords lonlat",
            "513250,5207750 is not a longitude and latitude",
        ),
        (f"path {MAZE} --out a.csv --out b.csv", "--out is given twice"),
        ("path examples/lattice.csv --from 0,0 --to 1,1 --moves 4", "--moves is for grids"),
        ("path examples/farm.txt --from 0,0 --to 1,1 --algorithm jump", "jump"),
        ("path absent.txt --from 0,0 --to 1,1", "absent.txt"),
        ("replan - --from 0,0 --to 1,1", "only one file can come from standard input"),
        (f"replan {MAZE} absent.script", "absent.script"),
        ("batch examples/maze.txt", "the queries are missing"),
        ("field examples/maze.txt --to 0,5", "--from or --sources is missing"),
        (f"{FIELD} --to 0,5 --nearest a.npy", "--nearest and --to exclude each other"),
        (f"{FIELD} --targets a.csv --directions a.npy", "--directions and --targets exclude"),
        (f"{FIELD} --isochrones a.geojson", "--isochrones needs --levels"),
        (f"{FIELD} --isochrones a.csv --levels 1", "must end in .geojson or .gpkg"),
        (f"{FIELD} --levels 2,1", "--levels must rise"),
        (f"{FIELD} --levels 1,", "numbers with commas between"),
        (f"{FIELD} --levels 15min", "not '15min'"),
        (f"{FIELD} --levels 1 --levels 2", "given twice"),
        (f"{FIELD} --levels 1,3 --max-cost 2", "--levels go past --max-cost"),
        ("field examples/lattice.csv --from 0,0 --levels 1 --isochrones a.gpkg", "with edges"),
        ("matrix examples/farm.txt", "the places are missing"),
        ("matrix examples/farm.txt examples/farms.csv --out a.tif", "must end in .npy or .csv"),
        ("matrix examples/farm.txt examples/farms.csv --picture a.png", "has no option --picture"),
        ("site examples/maze.txt", "the farms are missing"),
        (f"{FARMS} --objective cover", "needs --within"),
        (f"{FARMS} --within 5", "needs --objective cover"),
        (f"{FARMS} -p 2 --surface total.npy", "--surface needs -p 1"),
    ],
)
def test_a_mistake_is_named(cli, line, words):
    assert words.lower() in cli.refusal(line).lower()


def test_a_point_off_the_map_gets_the_file_and_its_extent(cli):
    message = cli.refusal("path examples/maze.txt --from 3,0 --to 4,0")
    assert re.search(r"maze.txt: --to: .*4,0.* 3\b.* 5\b", message)


def test_a_malformed_map_gets_the_file_and_the_place(cli, write):
    write("map.txt", "...", ".?.", "...")
    assert "map.txt: cell 1,1 is '?'" in cli.refusal("info map.txt")


def test_options_may_come_first_whatever_the_environment(cli, monkeypatch):
    monkeypatch.setenv("POSIXLY_CORRECT", "1")
    assert cli.answer("path --from=3,0 examples/maze.txt --to 0,5")["cost"] == 8

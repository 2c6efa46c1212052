"""The program as a process: terminals, signals, closed pipes, full disks and locales."""

import json
import os
import pty
import re
import resource
import shutil
import signal
import subprocess
from pathlib import Path

import numpy as np
import pytest

MAZE = "examples/maze.txt --from 3,0 --to 0,5"
FIELD = "field examples/farm.txt --from 8,6"
FARMS = "site examples/farm.txt examples/farms.csv"


@pytest.fixture
def terminal():
    """The user's end of a terminal, and the program's."""
    ends = pty.openpty()
    yield ends
    for end in ends:
        os.close(end)


def read_until(user, pattern):
    seen = ""
    while not re.search(pattern, seen):
        seen += os.read(user, 4096).decode()
    return seen


@pytest.fixture
def hard_map(cli, write):
    """A map with queries and farms that take far longer than any test waits."""
    random = np.random.default_rng(1)
    np.save("hard.npy", random.uniform(1, 9, (300, 300)))
    points = random.integers(0, 300, (1500, 2))
    write("farms.csv", "x,y", *(f"{x},{y}" for x, y in points))
    write("queries.csv", "sx,sy,gx,gy", *["0,0,299,299"] * 100_000)


def test_at_a_prompt_a_bad_line_is_reported_and_the_run_goes_on(cli, terminal):
    user, device = terminal
    line = f"replan {MAZE} --json"
    with cli.start(line, stdin=device, stderr=device, stdout=subprocess.PIPE) as process:
        read_until(user, "> $")
        os.write(user, b"blok 1,3\n")
        assert "line 1" in read_until(user, r"blok(?s:.*)> $")
        os.write(user, b"map absent.txt\nblock 1,3\nplan\n\x04")
        assert [json.loads(row)["cost"] for row in process.stdout] == [8, 8]
    assert process.returncode == 0


@pytest.mark.usefixtures("hard_map")
def test_a_long_batch_shows_a_bar_and_a_kill_leaves_the_old_output(cli, write, terminal):
    user, device = terminal
    write("routes.csv", "old")
    before = set(Path().iterdir())
    with cli.start("batch hard.npy queries.csv --out routes.csv", stderr=device) as process:
        try:
            read_until(user, r"routes \[[#.]+\] +\d+%")
        finally:
            process.terminate()
    assert process.returncode == -signal.SIGTERM
    assert (Path("routes.csv").read_text(), set(Path().iterdir())) == ("old\n", before)


@pytest.mark.usefixtures("hard_map")
def test_siting_shows_its_gap_and_ctrl_c_gives_the_best_so_far(cli, terminal):
    user, device = terminal
    line = "site hard.npy farms.csv -p 40 --gap 0 --json"
    with cli.start(line, stderr=device, stdout=subprocess.PIPE) as process:
        try:
            read_until(user, r"gap [\d.]+%")
        finally:
            process.send_signal(signal.SIGINT)
        answer = json.load(process.stdout)
    assert (process.returncode, answer["status"], answer["stopped"]) == (0, "feasible", True)
    assert len(answer["sites"]) == 40
    assert answer["bound"] < answer["total"]


@pytest.mark.usefixtures("hard_map")
def test_a_time_limit_gives_the_best_so_far_and_no_bar_in_a_pipe(cli):
    done = cli.run("site hard.npy farms.csv -p 40 --gap 0 --time-limit 0.4")
    assert ("stopped early" in done.stdout, done.stderr) == (True, "")


def test_a_closed_pipe_ends_the_run_quietly_with_the_files_whole(cli):
    reader, writer = os.pipe()
    os.close(reader)
    done = cli.run(f"{FIELD} --out cost.npy", stdout=writer, status=-signal.SIGPIPE)
    os.close(writer)
    assert (done.stderr, np.load("cost.npy").shape) == ("", (64, 112))


@pytest.mark.parametrize("line", [f"path {MAZE}", f"replan {MAZE} --json", FARMS, "path --help"])
def test_results_that_cannot_be_printed_are_an_error(cli, line):
    with Path("/dev/full").open("w") as full:
        assert "standard output: No space left" in cli.refusal(line, stdout=full)


@pytest.mark.parametrize(
    ("line", "name"),
    [
        (f"{FIELD} --out", "old.npy"),
        (f"{FIELD} --nearest", "old.csv"),
        (f"{FIELD} --picture", "old.png"),
        (f"{FIELD} --directions", "old.tif"),
        (f"{FIELD} --levels 20 --isochrones", "old.gpkg"),
        ("matrix examples/farm.txt examples/farms.csv --out", "old.csv"),
        (f"{FARMS} --routes", "old.geojson"),
        (f"{FARMS} --out", "old.csv"),
    ],
)
def test_a_write_that_runs_out_of_room_leaves_the_old_file(cli, write, line, name):
    write(name, "old")
    before = set(Path().iterdir())
    message = cli.refusal(
        line, name, preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (200, 200))
    )
    assert name in message
    assert (Path(name).read_text(), set(Path().iterdir())) == ("old\n", before)


@pytest.mark.parametrize(
    ("line", "name"),
    [
        (f"{FARMS} --out", "examples/farms.csv"),
        (f"{FARMS} --sites", "examples/../examples/farms.csv"),
        ("batch examples/farm.txt examples/trips.csv --out", "examples/trips.csv"),
        ("field examples/farm.txt --sources examples/farms.csv --out", "examples/farms.csv"),
        ("matrix examples/farm.txt examples/farms.csv --out", "examples/farms.csv"),
        ("field examples/lattice.csv --from 0,0 --out", "examples/lattice.csv"),
        ("info examples/robot.yaml --picture", "examples/robot.png"),
        (f"replan {MAZE} script.csv --out", "script.csv"),
    ],
)
def test_an_output_that_names_an_input_is_refused(cli, write, line, name):
    write("script.csv", "plan")
    before = Path(name).read_bytes()
    assert name in cli.refusal(line, name)
    assert Path(name).read_bytes() == before


def test_a_map_that_a_script_reads_is_an_input_too(cli):
    line = "replan examples/robot.yaml --from 0,0 --to 1,0 --picture examples/robot_later.png"
    before = Path("examples/robot_later.png").read_bytes()
    cli.run(line, stdin="map examples/robot_later.yaml\nplan\n", status=2)
    assert Path("examples/robot_later.png").read_bytes() == before


@pytest.mark.parametrize("second", ["./a.csv", "absent/b.csv", "b.xlsx"])
def test_a_bad_output_is_refused_before_any_is_written(cli, second):
    assert second in cli.refusal(f"{FARMS} --out a.csv --sites {second}")
    assert not Path("a.csv").exists()


def test_numbers_are_the_same_in_a_locale_with_decimal_commas(cli, tmp_path):
    build = ["localedef", "-i", "de_DE", "-f", "UTF-8", tmp_path / "de_DE.UTF-8"]
    if not shutil.which("localedef") or subprocess.run(build, capture_output=True).returncode:
        pytest.skip("the German locale's sources are not installed")
    german = {**os.environ, "LOCPATH": str(tmp_path), "LC_ALL": "de_DE.UTF-8"}
    assert subprocess.check_output(["locale", "decimal_point"], env=german) == b",\n"
    line = "path examples/robot.yaml --from 0.5,0.5 --to 1.5,1.25 --radius 0.25 --out"
    assert cli.text(line, "german.csv", env=german) == cli.text(line, "plain.csv")
    assert Path("german.csv").read_text() == Path("plain.csv").read_text()


def test_gdal_is_loaded_only_for_a_gis_file(cli):
    traced = {**os.environ, "LD_DEBUG": "files"}
    robot = "path examples/robot.yaml --from 0,0 --to 1,0 --out route.geojson --picture route.png"
    assert "gdal" not in cli.run(robot, env=traced).stderr
    assert "libgdal" in cli.run("info examples/valley/landcover.tif", env=traced).stderr


def bytes_written(process):
    return int(re.search(r"wchar: (\d+)", Path(f"/proc/{process.pid}/io").read_text())[1])


def test_ctrl_c_during_a_write_leaves_no_part_of_a_file(cli, write):
    np.save("map.npy", np.full((1500, 1500), 2, np.uint8))
    write("old.csv", "old")
    before = set(Path().iterdir())
    with cli.start("field map.npy --from 0,0 --out old.csv") as process:
        while process.poll() is None and bytes_written(process) < 100_000:
            pass
        process.send_signal(signal.SIGINT)
    assert set(Path().iterdir()) == before
    assert Path("old.csv").read_text().count("\n") in (1, 1500)  # the old file, or all the new

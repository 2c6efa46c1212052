"""Pictures as SVG and PDF, their text and labels, and drawing beside threads and forks."""

import io
import multiprocessing
import subprocess
import sys
import threading
from itertools import pairwise
from pathlib import Path
from xml.etree import ElementTree

import numpy as np
import pytest
from PIL import Image

import wayfield

SVG = "{http://www.w3.org/2000/svg}"
NAMES = ["Östra", "北京农场", "Ферма", "<b>A&amp;"]


@pytest.fixture(autouse=True)
def _scratch(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def pixels(png):
    return np.array(Image.open(io.BytesIO(png)).convert("RGB"), int)


def output(command, given):
    return subprocess.run(command.split(), input=given, capture_output=True, check=True).stdout


def words(picture):
    return output("pdftotext - -", picture.pdf).decode().split()


def images(picture):
    return list(ElementTree.fromstring(picture.svg).iter(f"{SVG}image"))


def network(names, positions):
    """A chain of nodes."""
    rows = [f"{name},{x},{y}" for name, (x, y) in zip(names, positions, strict=True)]
    Path("nodes.csv").write_text("\n".join(["id,x,y", *rows]), "utf-8")
    rows = [f"{a},{b},1" for a, b in pairwise(names)]
    Path("edges.csv").write_text("\n".join(["from,to,cost", *rows]), "utf-8")
    return wayfield.load("edges.csv", nodes="nodes.csv")


def zigzag(count):
    return network([f"n{i}" for i in range(count)], [(i % 300, i // 300) for i in range(count)])


def land():
    costs = np.ones((12, 20))
    costs[2:, 9] = np.inf
    costs[:, 14:] = 3
    return wayfield.Grid.from_costs(costs)


SUBJECTS = {
    "route": lambda: land().path((10, 1), (9, 18)),
    "field": lambda: land().field((10, 1)),
    "siting": lambda: land().site([(1, 1), (9, 3), (5, 18)], 2),
    "graph": lambda: network(NAMES, [(0, 0), (5, 1), (6, 7), (1, 9)]).site(barns=2),
    "dense graph": lambda: zigzag(60_000).field("n0"),
}


@pytest.mark.parametrize("subject", SUBJECTS)
def test_every_format_shows_the_same(subject):
    picture = SUBJECTS[subject]().picture()
    expected = pixels(picture.png)
    for png in (
        output("rsvg-convert", picture.svg),
        output("pdftocairo -png -r 72 -singlefile - -", picture.pdf),
    ):
        shown = pixels(png)
        assert shown.shape == expected.shape
        assert (abs(shown - expected).max(axis=2) > 60).mean() < 0.015  # letters are not hinted


def test_only_cells_and_dense_layers_are_images():
    picture = SUBJECTS["siting"]().picture()
    assert len(images(picture)) == 1
    assert "pixelated" in ElementTree.fromstring(picture.svg).get("style")
    assert b"/Interpolate true" not in picture.pdf
    assert not images(zigzag(2000).picture())
    dense = zigzag(60_000).picture()
    assert len(images(dense)) == 1
    assert len(dense.svg) < 2_000_000


def test_the_ending_chooses_the_format():
    picture = land().picture()
    for name, start in ("a.PNG", b"\x89PNG"), ("a.Svg", b"<?xml"), ("a.pdf", picture.pdf):
        picture.save(name)
        assert Path(name).read_bytes().startswith(start)
    with pytest.raises(ValueError, match=r"a\.jpg.*\.png, \.svg or \.pdf"):
        picture.save("a.jpg")
    assert not Path("a.jpg").exists()


@pytest.mark.parametrize("inflated", [False, True])
def test_a_picture_never_shows_a_later_map(inflated):
    grid = land()
    picture = (grid.inflate(1) if inflated else grid).picture()
    grid.block((0, 0))
    with pytest.raises(ValueError, match="edited since"):
        picture.save("a.svg")
    assert not Path("a.svg").exists()
    picture.save("a.png")
    assert Path("a.png").read_bytes() == picture.png


def test_a_title_is_plain_text_in_any_script():
    assert words(land().picture(title=" ".join(NAMES)))[:4] == NAMES


def test_right_to_left_text_starts_on_the_right():
    def ink(title):
        """The columns of the title that have any."""
        dark = pixels(land().picture(title=title).png)[:42].min(axis=2) < 128
        return np.flatnonzero(dark.any(axis=0))

    short, long = ink("ש"), ink("שיייי")
    assert short[0] < 40
    assert np.array_equal(long[-len(short) :] - long[-1], short - short[-1])


def test_ends_and_barns_on_a_graph_go_by_their_ids():
    graph = network(NAMES, [(0, 0), (5, 1), (6, 7), (1, 9)])
    assert set(NAMES) & set(words(graph.path(NAMES[0], NAMES[3]).picture())) == {NAMES[0], NAMES[3]}
    shown = words(graph.site([NAMES[1]]).picture())
    assert [word for word in shown if word in NAMES] == [NAMES[1]]  # once, for farm and barn


def test_barns_on_a_grid_go_by_their_index():
    shown = words(SUBJECTS["siting"]().picture(title=""))
    assert sorted(shown[i + 1] for i, word in enumerate(shown) if word == "site") == ["0", "1"]


@pytest.mark.parametrize(("count", "labelled"), [(30, 30), (31, 0)])
def test_only_few_sources_are_labelled(count, labelled):
    names = [f"n{i}" for i in range(36)]
    graph = network(names, [divmod(i, 6) for i in range(36)])
    assert len(set(names) & set(words(graph.field(names[:count]).picture()))) == labelled


def test_labels_that_would_overlap_are_left_out():
    names = [f"place{i}" for i in range(22)]
    graph = network(names, [(0, 0), (100, 100)] + [(50, 50 + i / 100) for i in range(20)])
    assert 1 <= len(set(names) & set(words(graph.field(names[2:]).picture()))) <= 8


def small_picture(_=None):
    return land().picture(title=NAMES[1], size=100).png


def test_drawing_leaves_no_thread_for_a_fork_to_cut_short():
    script = """if True:
        import os, pathlib, wayfield
        def threads():
            return os.listdir("/proc/self/task"), pathlib.Path("/proc/self/comm").read_text()
        grid = wayfield.Grid.from_costs([[1]])
        before = threads()
        for _ in range(200):
            grid.picture(size=1)
            assert threads() == before
    """
    subprocess.run([sys.executable, "-c", script], check=True)


@pytest.mark.filterwarnings("ignore:.*fork.*:DeprecationWarning")
def test_a_child_draws_that_was_forked_beside_drawing_threads(capfd):
    expected = small_picture()
    over = threading.Event()
    drawn = set()

    def keep_drawing():
        while not over.is_set():
            drawn.add(small_picture())

    threads = [threading.Thread(target=keep_drawing) for _ in range(2)]
    for thread in threads:
        thread.start()
    try:
        with multiprocessing.get_context("fork").Pool(2, maxtasksperchild=1) as pool:
            in_children = pool.map_async(small_picture, range(12), chunksize=1).get(120)
    finally:
        over.set()
        for thread in threads:
            thread.join()
    assert {*in_children} == drawn == {expected}
    assert capfd.readouterr().err == ""


def test_farms_and_existing_barns_from_files_go_by_their_ids():
    Path("farms.csv").write_text(f"id,x,y\n{NAMES[0]},2,2\n{NAMES[1]},15,9\n", "utf-8")
    Path("barns.csv").write_text(f"id,x,y\n{NAMES[2]},3,8\n", "utf-8")
    grid = land()
    siting = grid.site(grid.read_farms("farms.csv"), existing=grid.read_barns("barns.csv"))
    assert set(NAMES[:3]) <= set(words(siting.picture()))

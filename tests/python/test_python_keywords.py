"""Keywords are used or refused, and messages name them."""

import re
import subprocess
from pathlib import Path
from typing import get_args, get_type_hints

import numpy as np
import pytest

import wayfield
from wayfield import Graph, Grid, GridRules, _core, _words
from wayfield._messages import with_keywords


@pytest.fixture(autouse=True)
def _scratch(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("roads.csv").write_text("from,to,cost\na,b,1\n")


@pytest.mark.parametrize(
    ("call", "words"),
    [
        (lambda grid: grid.site([(0, 0)], within=3), 'within needs objective="cover"'),
        (lambda grid: grid.site([(0, 0)], objective="cover"), "needs within"),
        (lambda _: wayfield.site_matrix([[1]], objective="max", within=3), "within needs"),
        (lambda grid: grid.replanner((0, 0), (1, 1), from_goal=True), 'needs algorithm="lpa"'),
        (lambda grid: grid.inflate(1, decay=2), "need a reach"),
        (lambda grid: grid.inflate(2, reach=1), "reach must be more than radius"),
        (lambda grid: grid.read_farms("roads.csv", snap=3), "snap is for graphs"),
        (lambda _: wayfield.load("roads.csv", corners="one"), "corners is for grids"),
        (lambda _: wayfield.load("roads.csv", unknown_cost=2), "unknown_cost"),
        (lambda _: wayfield.load("roads.csv", band=1), "band=1 has no effect"),
        (lambda _: Graph.from_edges([0], [1], lonlat=True), "lonlat needs positions"),
        (lambda _: Graph.from_edges([0], [1], directed=[np.nan]), "true or false"),
        (lambda _: Graph.from_edges([0], [1], directed=-1), "true or false"),
        (lambda grid: grid.picture(heat_label="time"), "heat_label needs heat"),
        (lambda _: wayfield.load("roads.csv").path(0, 1, snap=1), "snap needs the coordinates"),
    ],
)
def test_a_keyword_without_effect_is_refused(call, words):
    with pytest.raises(ValueError, match=re.escape(words)):
        call(Grid.from_walls(np.zeros((3, 3))))


@pytest.mark.parametrize(
    ("content", "words"),
    [
        (b"from,to,fare\na,b,1\n", 'columns={"cost": "fare"}'),
        (b"from,to,toll in EUR\na,b,1\n", 'columns={"cost": "toll in EUR"}'),
        (b"from,to,cost\na,b,1\nb,a,2\n", "directed=False"),
        (b"from,to,cost\n\xe5,b,1\n", 'encoding="windows-1252"'),
        (b"2 0\n2 3\n", 'legend="0=wall"'),
        (b"P5 2 1 255\n\0\xff", 'format="image" or format="costmap"'),
    ],
)
def test_a_refusal_names_the_keyword_that_settles_it(content, words):
    Path("--map.pgm").write_bytes(content)
    with pytest.raises(ValueError, match=re.escape(words)) as refusal:
        wayfield.load("--map.pgm")
    assert re.findall(r"--\w+", str(refusal.value)) == ["--map"]


def test_every_option_that_the_library_mentions_has_a_keyword():
    sources = (Path(__file__).parents[2] / "src").rglob("*.c")
    texts = [text for path in sources for text in re.findall(r'"(.*?)"', path.read_text())]
    options = {option for text in texts for option in re.findall(r"--[a-z][a-z-]*", text)}
    assert len(options) > 15
    assert [option for option in options if "--" in with_keywords(option)] == []


@pytest.mark.parametrize(
    "call",
    [
        lambda _, flags: wayfield.site_matrix(np.ones((2, 4)), existing=flags),
        lambda graph, flags: graph.site(existing=flags),
        lambda graph, flags: graph.site(allowed=flags),
        lambda graph, flags: graph.site(flags),
        lambda graph, flags: graph.path(0, flags),
        lambda graph, flags: graph.field(flags),
        lambda graph, flags: graph.block(flags),
    ],
)
def test_zeros_and_ones_over_a_map_are_not_taken_for_nodes(call):
    graph = Graph.from_edges([0, 1, 2], [1, 2, 3])
    with pytest.raises(ValueError, match="mask as booleans"):
        call(graph, [0, 0, 1, 0])
    call(graph, np.array([0, 0, 1, 0], bool))


def test_edges_may_name_their_ends_by_id():
    tails, heads = np.array(["y", "z", "y"], object), ["z", "x", "x"]
    graph = Graph.from_edges(tails, heads, [2, 3, 6])
    assert (graph.ids.tolist(), graph.path("y", "x").cost) == (["y", "z", "x"], 5)
    places = [(0, 0), (0, 1), (0, 2), (0, 3)]
    graph = Graph.from_edges(tails, heads, [2, 3, 6], ids="wxyz", positions=places)
    assert graph.path("y", "x").cells.tolist() == [2, 3, 1]
    with pytest.raises(ValueError, match="positions need ids"):
        Graph.from_edges(tails, heads, positions=places[:3])
    with pytest.raises(ValueError, match="'z', which is not among"):
        Graph.from_edges(tails, heads, ids="xy")


def test_an_id_that_was_saved_as_a_float_is_found_either_way():
    Path("roads.csv").write_text("from,to,cost\n1,2.0,4\n2,3.0,5\n")
    graph = wayfield.load("roads.csv")
    assert graph.path("1", "3").cost == graph.path("1.0", "3.0").cost == 9


def test_barns_are_read_without_weights_and_far_places_by_leave():
    Path("nodes.csv").write_text("id,x,y\na,0,0\nb,10,0\n")
    Path("barns.csv").write_text("x,y,built\n10,50,1987\n")
    graph = wayfield.load("roads.csv", nodes="nodes.csv")
    with pytest.raises(ValueError, match="see snap"):
        graph.read_barns("barns.csv")
    assert graph.read_barns("barns.csv", snap=50).points.tolist() == [1]
    assert graph.locate_world((10, 50), snap=np.inf) == 1


def test_points_with_a_spare_column_of_numbers_serve_as_farms_only_once_that_is_settled():
    Path("towns.csv").write_text("x,y,pop1990\n0,0,2\n3,4,5\n")
    with pytest.raises(ValueError, match=re.escape('columns={"weight": "pop1990"}')):
        wayfield.load("towns.csv").site()
    assert wayfield.load("towns.csv").site(weights=[3, 4]).total == 15
    assert wayfield.load("towns.csv", columns={"weight": "pop1990"}).site().total == 10
    assert wayfield.load("towns.csv", columns={"weight": None}).site().total == 5


def test_a_barn_is_not_moved_onto_a_point_set_in_silence():
    Path("towns.csv").write_text("x,y\n0,0\n10,0\n")
    Path("barns.csv").write_text("x,y\n4,0\n")
    towns = wayfield.load("towns.csv")
    assert towns.read_barns("towns.csv").points.tolist() == [0, 1]
    with pytest.raises(ValueError, match="see snap"):
        towns.read_barns("barns.csv")
    assert towns.read_barns("barns.csv", snap=5).points.tolist() == [0]


def test_a_map_is_not_assigned_to_one_with_other_ids_or_in_another_place():
    with pytest.raises(ValueError, match="other ids"):
        Graph.from_edges(["a"], ["b"]).assign(Graph.from_edges(["b"], ["a"]))
    for name, size in ("a.asc", 10), ("b.asc", 30):
        Path(name).write_text(f"ncols 2\nnrows 1\nxllcorner 0\nyllcorner 0\ncellsize {size}\n2 2\n")
    grid = wayfield.load("a.asc")
    with pytest.raises(ValueError, match="another place"):
        grid.assign(wayfield.load("b.asc"))
    grid.assign(Grid.from_costs([[3, 3]]))
    assert grid.path((0, 0), (0, 1)).cost == 30


def test_a_grid_is_assigned_only_what_it_would_reload():
    """The second drifts by half a cell over its width, and the third has another system."""
    for name, size in ("a.asc", 10), ("drifting.asc", 10.005):
        header = f"ncols 1000\nnrows 1\nxllcorner 500000\nyllcorner 0\ncellsize {size}\n"
        Path(name).write_text(header + "2 " * 1000)
    for name, zone in ("a.tif", 32633), ("elsewhere.tif", 32634):
        subprocess.check_call(["gdal_translate", "-q", "-a_srs", f"EPSG:{zone}", "a.asc", name])
    grid = wayfield.load("a.tif")
    grid.assign(wayfield.load("a.asc"))
    for name in "drifting.asc", "elsewhere.tif":
        with pytest.raises(ValueError, match="does not line up"):
            grid.reload(name)
        with pytest.raises(ValueError, match="another place"):
            grid.assign(wayfield.load(name))


@pytest.mark.parametrize("ids", [None, ["0", "1"], ["a", "b"]])
def test_a_graph_is_assigned_one_with_its_ids_or_with_none(ids):
    named, other = Graph.from_edges(["a"], ["b"], 2), Graph.from_edges([0], [1], 5, ids=ids)
    named.assign(other)
    other.assign(named)
    assert named.path("a", "b").cost == 5


@pytest.mark.parametrize(
    ("hint", "words"),
    [
        (_words.Algorithm, _words.ALGORITHMS),
        (_words.ReplanAlgorithm, _words.REPLAN_ALGORITHMS),
        (_words.Shape, _words.SHAPES),
        (_words.Direction, _words.DIRECTIONS),
        (_words.Objective, _words.OBJECTIVES),
        (_words.CutOff, _words.CUT_OFFS),
        (_words.Coords, _words.COORDS),
        (_words.TravelMode, _words.TRAVEL_MODES),
    ],
)
def test_type_checkers_are_told_the_librarys_words(hint, words):
    assert get_args(hint) == tuple(words)


def test_type_checkers_are_told_every_rule_of_a_grid():
    hints = get_type_hints(GridRules)
    rules = {name: words for name, words, _ in _core.RULES}
    assert hints.keys() ^ rules.keys() == {"cell_size", "cell_height", "cell_width"}
    for name in hints.keys() & rules.keys():
        assert ("|".join(get_args(hints[name])) or None) == rules[name]


@pytest.mark.parametrize("name", ["move", "cell_height"])
def test_a_keyword_that_is_no_rule_is_refused(name):
    with pytest.raises(TypeError, match=f"unexpected keyword argument '{name}'"):
        Grid.from_costs([[1]], **{name: 4})

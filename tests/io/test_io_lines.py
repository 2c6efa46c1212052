"""Layers of lines as maps, written by GeoPandas and routed against networkx."""

import math
import random
from itertools import pairwise

import geopandas
import networkx as nx
import pytest
from pyproj import Geod
from shapely import LineString, MultiLineString, Point, box
from street_shell import Shell

UTM = "EPSG:32633"
SPHERE = Geod(a=6371008.8, f=0)
A, B, C = (500000, 5000000), (500300, 5000400), (500300, 5001400)
TWO = [LineString([A, B]), LineString([B, C])]


@pytest.fixture
def shell(program, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    return Shell(program)


def write(name, shapes, crs=UTM, **fields):
    geopandas.GeoDataFrame(fields, geometry=shapes, crs=crs).to_file(name)


def text(position):
    return "{},{}".format(*position)


def town(chance):
    """The rows and columns of a crooked lattice, each one line that bends between junctions."""
    side = range(9)
    at = [[(A[0] + 90 * x + chance.randrange(40), A[1] + 90 * y) for x in side] for y in side]
    lines = at[::2] + [list(column) for column in zip(*at, strict=True)][::2]
    return lines, [position for row in at[::2] for position in row[::2]]


@pytest.mark.parametrize("name", ["town.geojson", "town.gpkg", "town.shp"])
@pytest.mark.parametrize("pricing", ["length", "cost", "speed"])
def test_costs_are_those_of_networkx(shell, name, pricing):
    chance = random.Random(name + pricing)
    lines, junctions = town(chance)
    ways = [chance.choice(["yes", "no", "no", "-1"]) for _ in lines]
    amounts = [chance.randrange(10, 90) for _ in lines]
    field = {"cost" if pricing == "cost" else "maxspeed": amounts}
    write(name, [LineString(line) for line in lines], oneway=ways, **field)
    graph = nx.DiGraph()
    for line, way, amount in zip(lines, ways, amounts, strict=True):
        rate = {"length": 1, "cost": amount / LineString(line).length, "speed": 3.6 / amount}
        for a, b in pairwise(line):
            arcs = {"yes": [(a, b)], "-1": [(b, a)], "no": [(a, b), (b, a)]}[way]
            graph.add_edges_from(arcs, weight=rate[pricing] * math.dist(a, b))
    line = name + " --column speed=maxspeed" * (pricing == "speed")
    info = shell.info(line)
    assert (info["format"], info["nodes"], info["edges"]) == ("lines", 25, 40)
    core = max(nx.strongly_connected_components(graph), key=len)
    for _ in range(3):
        start, goal = chance.sample([at for at in junctions if at in core], 2)
        expected = nx.dijkstra_path_length(graph, start, goal)
        assert shell.cost(line, text(start), text(goal)) == pytest.approx(expected)


@pytest.mark.parametrize("crs", ["EPSG:4326", "EPSG:3857"])
def test_degrees_and_stretched_projections_give_metres_on_the_ground(shell, crs):
    line = LineString([(10, 60), (10.01, 60.005), (10.02, 60)])
    shape = geopandas.GeoSeries([line], crs=4326).to_crs(crs)[0]
    write("road.gpkg", [shape], crs)
    assert shell.info("road.gpkg")["max_cost"] == pytest.approx(SPHERE.geometry_length(line))
    assert shell.info("road.gpkg --planar")["max_cost"] == pytest.approx(shape.length)


def test_speeds_go_by_the_unit_of_the_system(shell):
    write("feet.gpkg", [LineString([(1e6, 2e5), (1e6 + 3937, 2e5)])], "EPSG:2263", v=[36])
    assert shell.info("feet.gpkg --column speed=v")["max_cost"] == pytest.approx(120)


def test_a_cost_is_spread_over_all_parts_of_a_feature(shell):
    write("roads.gpkg", [MultiLineString(TWO)], cost=[30], reverse_cost=[60])
    assert shell.cost("roads.gpkg", text(A), text(B)) == pytest.approx(10)
    assert shell.cost("roads.gpkg", text(C), text(B)) == pytest.approx(40)


@pytest.mark.parametrize(
    ("fields", "options", "there", "back"),
    [
        ({"oneway": ["F", "B"]}, "", 1500, None),
        ({"oneway": ["T", "B"]}, "", None, 1500),
        ({"oneway": ["F", "F"], "fclass": ["primary"] * 2}, "", 1500, None),
        ({"oneway": ["F", "F"]}, "", 1500, 1500),
        ({"oneway": [None, "TF"]}, "", None, 1500),
        ({"oneway": [True, False]}, "", 1500, None),
        ({"oneway": [None, "yes"]}, "--undirected", 1500, None),
        ({}, "--directed", 1500, None),
    ],
)
def test_directions(shell, fields, options, there, back):
    write("roads.gpkg", TWO, **fields)
    assert shell.cost(f"roads.gpkg {options}", "1", "3") == there
    assert shell.cost(f"roads.gpkg {options}", "3", "1") == back


def test_two_streets_between_the_same_junctions_may_differ(shell):
    write("roads.gpkg", [TWO[0], LineString([B, C, A])], cost=[1, 9])
    assert shell.cost("roads.gpkg", text(B), text(A)) == 1


def test_the_rows_of_osmnx_each_run_one_way(shell):
    fields = {"oneway": [False] * 2, "reversed": [False, True], "osmid": [7, 7], "length": [1, 9]}
    write("roads.gpkg", [TWO[0], TWO[0].reverse()], **fields)
    assert shell.cost("roads.gpkg", text(B), text(A)) == 9


def test_the_travel_time_of_osmnx_is_in_seconds(shell):
    write("roads.gpkg", TWO, speed_kph=[50, 50], travel_time=[20, 30])
    assert "50 s" in shell.run(f"path roads.gpkg --from {text(A)} --to {text(C)}").stdout


@pytest.mark.parametrize("name", ["mixed.geojson", "mixed.gpkg"])
def test_the_reading_tells_what_is_left_out_and_what_is_not_joined(shell, name):
    touching = LineString([(500300, 5000900), (500900, 5000900)])
    shapes = [Point(A), *TWO, None, box(*A, *B), LineString([A, A]), touching]
    write(name, shapes, code=range(7))
    reading = shell.info(name)["reading"]
    assert "1 without a geometry (feature 4)" in reading
    assert "2 points or polygons (first in feature 1)" in reading
    assert "1 without a length (feature 6)" in reading
    assert "2 parts, the largest with 3 of 5 nodes" in reading
    assert "lengths in metres; for other costs say --column cost=NAME" in reading


def test_points_that_speak_of_lines_are_points(shell):
    write("points.geojson", [Point(A), Point(B)], kind=["LineString"] * 2)
    assert shell.info("points.geojson")["format"] == "points"
    assert "holds no lines" in shell.refusal("points.geojson --format lines")


@pytest.mark.parametrize(
    ("fields", "options", "words"),
    [
        ({"cost": [1, -2]}, "", "feature 2: '-2' in column 'cost' is negative"),
        ({"cost": [1, None]}, "", "feature 2: column 'cost' is empty"),
        ({"weight": [0, 0]}, "", "--column cost=none"),
        ({"oneway": ["yes", None]}, "", "--directed or --undirected"),
        ({"oneway": ["yes", "B"]}, "", "none of FT"),
        ({"direction": [90, 0]}, "", "may tell which way"),
        ({"mph": [30, 30]}, "--column speed=mph", "km/h"),
        ({"v": [1, 2], "c": [1, 2]}, "--column speed=v --column cost=c", "both"),
        ({"r": [1, 2]}, "--column reverse_cost=r", "needs --column cost"),
        ({"v": [1, 2]}, "--column speed=w", "speed=w"),
    ],
)
def test_doubtful_fields_are_refused(shell, fields, options, words):
    write("roads.gpkg", TWO, **fields)
    assert words in shell.refusal(f"roads.gpkg {options}")

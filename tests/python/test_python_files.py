"""Files, world coordinates and pictures."""

import csv
import io
import json
import pickle
import subprocess

import numpy as np
import pytest
from PIL import Image
from python_reference import random_costs

import wayfield
from wayfield import Graph, Grid

ROS_MAP = """image: room.pgm
resolution: 0.5
origin: [10, 20, 0]
negate: 0
occupied_thresh: 0.65
free_thresh: 0.196
"""


def written(path, text):
    path.write_text(text)
    return path


@pytest.fixture
def room(tmp_path):
    written(tmp_path / "room.pgm", "P2 3 2 255\n254 0 254\n254 205 254\n")
    return written(tmp_path / "room.yaml", ROS_MAP)


@pytest.fixture
def degrees(tmp_path):
    options = "-q -outsize 6 40 -burn 2 -a_srs EPSG:4326 -a_ullr 10 70 16 30"
    subprocess.run(["gdal_create", *options.split(), tmp_path / "land.tif"], check=True)
    return wayfield.load(tmp_path / "land.tif")


def test_a_text_grid_with_a_legend(tmp_path):
    path = written(tmp_path / "land.txt", ".T.\n.#.\n")
    grid = wayfield.load(path, legend={"T": 5}, moves=4)
    assert grid.costs().tolist() == [[1, 5, 1], [1, np.inf, 1]]
    assert (grid.frame, grid.facts["format"]) == (None, "grid")
    grid.reload(written(tmp_path / "later.txt", "...\n.T.\n"))
    assert grid.costs().tolist() == [[1, 1, 1], [1, 5, 1]]


def test_the_reading_of_a_file_is_told(tmp_path):
    assert "wall" in wayfield.load(written(tmp_path / "maze.txt", "001\n100\n")).facts["reading"]


def test_a_malformed_file_is_named(tmp_path):
    path = tmp_path / "bad.map"
    path.write_bytes(b"type octile\nheight 2\nwidth 2\nmap\n..\n.\xff\n")
    with pytest.raises(ValueError, match=r"bad\.map"):
        wayfield.load(path)


def test_world_coordinates(room):
    assert not wayfield.load(room).path((0, 0), (0, 2))
    grid = wayfield.load(room, unknown_cost=1)
    assert grid.frame.transform == (10, 0.5, 0, 21, 0, -0.5)
    start, goal = grid.locate_world([(10.1, 20.9), (11.4, 20.9)])
    route = grid.path(start, goal)
    assert (route.start, route.goal, route.cost) == ((0, 0), (0, 2), 2)
    assert grid.to_world(route.cells)[1].tolist() == [10.25, 20.25]
    assert grid.inflate(0.1).to_world((1, 0)).tolist() == [10.25, 20.25]
    with pytest.raises(ValueError, match=r"11\.5"):
        grid.locate_world((0, 0))


def test_a_depot_study_from_files_to_files(degrees, tmp_path):
    table = written(
        tmp_path / "farms.csv", "id,lon,lat,weight\nnorth,10.5,69.5,1\n=s,15.5,30.5,3\n"
    )
    farms = degrees.read_farms(table)
    assert (farms.points.tolist(), farms.ids) == ([[0, 0], [39, 5]], ["north", "=s"])
    assert np.array_equal(degrees.locate_lonlat([(10.5, 69.5), (15.5, 30.5)]), farms.points)
    siting = degrees.site(farms)
    assert degrees.to_lonlat(siting.sites[0]).tolist() == [15.5, 30.5]

    siting.write_sites(tmp_path / "sites.geojson")
    (feature,) = json.loads((tmp_path / "sites.geojson").read_text())["features"]
    assert feature["geometry"]["coordinates"] == [15.5, 30.5]
    siting.write_assignments(tmp_path / "farms-out.csv")
    rows = list(csv.DictReader((tmp_path / "farms-out.csv").read_text().splitlines()))
    assert [float(row["cost"]) for row in rows] == pytest.approx(siting.costs)
    degrees.write_routes(tmp_path / "routes.geojson", siting.routes(), farms.ids)
    assert len(json.loads((tmp_path / "routes.geojson").read_text())["features"]) == 2

    field = siting.field()
    degrees.write_values(tmp_path / "field.tif", field.distances)
    assert np.array_equal(
        wayfield.load(tmp_path / "field.tif", legend={0: 0}).costs(), field.distances
    )
    degrees.write_labels(tmp_path / "nearest.npy", field.nearest)
    assert np.array_equal(np.load(tmp_path / "nearest.npy"), field.nearest)
    with pytest.raises((ValueError, OSError), match=r"farms\.csv"):
        siting.write_sites(table)


def test_queries_and_allowed_land(tmp_path):
    grid = Grid.from_walls(np.zeros((2, 4)))
    queries = grid.read_queries(written(tmp_path / "queries.csv", "sx,sy,gx,gy\n0,1,3,1\n"))
    assert (queries.starts.tolist(), queries.goals.tolist()) == ([[1, 0]], [[1, 3]])
    allowed = grid.read_allowed(written(tmp_path / "plots.csv", "x,y\n2,0\n"))
    assert np.argwhere(allowed).tolist() == [[0, 2]]


def test_a_graph_file_keeps_its_ids(tmp_path):
    path = written(tmp_path / "roads.csv", "from,to,cost\n7,5,2\n5,9,3\n")
    graph = wayfield.load(path, directed=True)
    assert graph.ids[graph.path("7", "9").cells].tolist() == ["7", "5", "9"]
    assert not graph.path("9", "7")


def test_results_show_as_pictures(tmp_path):
    grid = Grid.from_costs(random_costs(1))
    ends = [(0, 0), (22, 30)]
    results = [
        grid,
        grid.path(*ends),
        grid.path(*ends, explored=True),
        grid.paths((0, 15), ends),
        grid.field(ends),
        grid.site(ends, 2),
        grid.site(ends, surface=True),
    ]
    images = {Image.open(io.BytesIO(result._repr_png_())).tobytes() for result in results}
    assert len(images) == len(results)
    picture = grid.picture(title="Land", size=200)
    picture.save(tmp_path / "land.png")
    assert (tmp_path / "land.png").read_bytes() == picture.png


def test_what_has_no_picture_shows_as_text():
    route = Graph.from_edges([0], [1]).path(0, 1)
    assert route._repr_png_() is None
    assert repr(route) == "<Route found, cost 1, 2 points>"
    assert wayfield.site_matrix([[1]])._repr_png_() is None


def test_a_pickled_grid_keeps_its_place_in_the_world(degrees):
    twin = pickle.loads(pickle.dumps(degrees))
    assert (twin.frame, twin.facts) == (degrees.frame, degrees.facts)
    assert twin.path((0, 0), (39, 5)).cost == degrees.path((0, 0), (39, 5)).cost
    assert twin.locate_lonlat((12.5, 60.5)).tolist() == [9, 2]


def test_a_file_of_places_that_needs_no_stop_is_an_input_of_its_streets(tmp_path):
    streets = wayfield.Graph.from_lines({"type": "LineString", "coordinates": [[0, 0], [500, 0]]})
    places = tmp_path / "places.csv"
    places.write_text("node\n1\n2\n")
    with pytest.raises(ValueError, match="is an input"):
        streets.site(places).write_sites(places)
    assert places.read_text() == "node\n1\n2\n"

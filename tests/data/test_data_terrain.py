"""Studies from public layers as they are, against GDAL's own tools and SciPy's Dijkstra."""

import csv
import json
import subprocess
from itertools import product
from pathlib import Path

import numpy as np
import pytest
from scipy.sparse import coo_matrix
from scipy.sparse.csgraph import dijkstra


@pytest.fixture(autouse=True)
def _in_scratch(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def run(*line):
    return subprocess.check_output(list(map(str, line)), text=True)


def read(path):
    run("gdal_translate", "-q", "-of", "ENVI", "-ot", "Float64", path, "raw")
    return np.fromfile("raw").reshape(json.loads(run("gdalinfo", "-json", path))["size"][::-1])


def rasterized(layer, like):
    run("gdal_create", "-q", "-if", like, "-burn", 0, "marks.tif")
    run("gdal_rasterize", "-q", "-burn", 1, layer, "marks.tif")
    return read("marks.tif") == 1


def crossed(layer, like, *options):
    """The cells under close points of the lines. gdal_rasterize -at misplaces a few."""
    about = json.loads(run("gdalinfo", "-json", like))
    left, width, _, top, _, height = about["geoTransform"]
    marks = np.zeros(about["size"][::-1], bool)
    shares = np.linspace(0, 1, 3000)[:, None, None]
    text = run("ogr2ogr", "-f", "GeoJSON", *options, "/vsistdout/", layer)
    for feature in json.loads(text)["features"]:
        ends = (np.array(feature["geometry"]["coordinates"]) - [left, top]) / [width, height]
        cells = np.floor(ends[:-1] + shares * np.diff(ends, axis=0)).astype(int).reshape(-1, 2)
        columns, rows = cells[((cells >= 0) & (cells < about["size"])).all(axis=1)].T
        marks[rows, columns] = True
    return marks


def walking_times(costs, heights, size, sources):
    """By Tobler's function, with eight moves that may cut corners."""
    height, width = costs.shape
    rows, columns = np.mgrid[:height, :width]
    edges = []
    for down, right in set(product((-1, 0, 1), repeat=2)) - {(0, 0)}:
        y, x = rows + down, columns + right
        inside = (y >= 0) & (y < height) & (x >= 0) & (x < width)
        a, b = (rows * width + columns)[inside], (y * width + x)[inside]
        length = size * np.hypot(down, right)
        grade = (heights.flat[b] - heights.flat[a]) / length
        factor = np.exp(3.5 * abs(grade + 0.05) - 0.175)
        edges.append([length * (costs.flat[a] + costs.flat[b]) / 2 * factor, a, b])
    times, a, b = np.concatenate(edges, axis=1)
    kept = np.isfinite(times)
    graph = coo_matrix((times[kept], (a[kept].astype(int), b[kept].astype(int))), (costs.size,) * 2)
    starts = np.flatnonzero(sources & np.isfinite(costs))
    return dijkstra(graph.tocsr(), indices=starts, min_only=True).reshape(costs.shape)


def test_travel_times_to_the_health_facilities_of_malawi(program, data):
    folder = data / "malawi"
    cover = folder / "landcover.tif"
    with (folder / "scenario.csv").open() as file:
        paces = {int(row["class"]): 3.6 / float(row["speed"]) for row in csv.DictReader(file)}
    costs = np.vectorize(lambda value: paces.get(value, np.inf))(read(cover))
    costs[rasterized(folder / "wetlands.gpkg", cover)] = np.inf
    costs[crossed(folder / "rivers.gpkg", cover)] = np.inf
    for road in 3, 2, 1:
        marks = crossed(folder / "roads.gpkg", cover, "-where", f"class_n={road}")
        costs[marks] = paces[1000 + road]
    heights = read(folder / "dem.tif")
    costs[heights == -9999] = np.inf
    expected = walking_times(costs, heights, 1000, rasterized(folder / "facilities.gpkg", cover))

    line = (
        "field landcover.tif --legend scenario.csv --elevation dem.tif --slope tobler --burn "
        "wetlands.gpkg=wall --burn rivers.gpkg=wall --burn roads.gpkg=class_n+1000 --sources "
        "facilities.gpkg --corners always --direction from --out"
    )
    subprocess.run([program, *line.split(), Path.cwd() / "times.npy"], cwd=folder, check=True)
    assert np.load("times.npy") == pytest.approx(expected, rel=1e-6)


def test_heights_in_degrees_serve_a_projected_map_of_zion(program, data):
    cover, heights = data / "terrain/nlcd.tif", data / "terrain/srtm.tif"
    run(
        "gdal_create",
        "-q",
        "-if",
        cover,
        "-ot",
        "Float32",
        "-a_nodata",
        "nan",
        "-burn",
        "nan",
        "warped.tif",
    )
    run("gdalwarp", "-q", "-r", "bilinear", "-et", 0, heights, "warped.tif")
    fields = []
    for path in heights, "warped.tif":
        sources = data / "terrain/zion_points.gpkg"
        options = "--slope", "tobler", "--sources", sources, "--out", "times.npy"
        run(program, "field", cover, "--elevation", path, *options)
        fields.append(np.load("times.npy"))
    reached = np.isfinite(fields)
    assert (reached[0] != reached[1]).mean() < 1e-4
    both = reached.all(axis=0)
    np.testing.assert_allclose(fields[0][both], fields[1][both], rtol=0.02)

"""GIS files, made and read back by GDAL's own tools."""

import http.server
import json
import subprocess
import threading
from pathlib import Path

import numpy as np
import pytest

import wayfield

HEADER = "ncols 3\nnrows 2\nxllcorner 500000\nyllcorner 5000000\ndx 30\ndy 20\nNODATA_value 9\n"
COSTS = [[1, 2, 3], [4, np.inf, 6]]


def run(line, *more, feed=None):
    return subprocess.check_output([*line.split(), *more], text=True, input=feed)


@pytest.fixture(autouse=True)
def _raster(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("costs.asc").write_text(HEADER + "1 2 3\n4 9 6\n")
    run("gdal_translate -q -a_srs EPSG:32633 costs.asc costs.tif")


@pytest.mark.parametrize(
    ("options", "factor"),
    [
        ("-ot Byte -co TILED=YES -co COMPRESS=DEFLATE", 1),
        ("-ot Float32 -co BIGTIFF=YES -co ENDIANNESS=BIG", 1),
        ("-ot Int16 -a_scale 0.5", 0.5),
        ("-a_nodata none -mask mask --config GDAL_TIFF_INTERNAL_MASK YES", 1),
        ("-a_nodata none -mask mask --config GDAL_TIFF_INTERNAL_MASK NO", 1),
        ("-co PROFILE=BASELINE -co TFW=YES", 1),
        ("-of HFA", 1),
        ("-of AAIGrid", 1),
    ],
)
def test_every_form_of_a_raster_has_the_same_cells_in_the_same_place(options, factor):
    run(f"gdal_translate -q {options} costs.tif other.tif")
    grid = wayfield.load("other.tif")
    assert np.array_equal(grid.costs(), np.multiply(COSTS, factor))
    assert grid.to_world([(0, 0)]).tolist() == [[500015, 5000030]]
    assert "33N" in grid.facts["coordinate system"]
    assert grid.path((0, 0), (1, 0)).cost == 20 * 2.5 * factor


def test_degrees_give_metres():
    run("gdal_create -q -outsize 2 2 -burn 1 -a_srs EPSG:4326 -a_ullr 10 60.005 10.02 59.985 d.tif")
    grid = wayfield.load("d.tif")
    # At 60 degrees north, a degree is 55,800 m of longitude and 111,412 m of latitude.
    assert grid.path((0, 0), (0, 1)).cost == pytest.approx(558.00, rel=1e-5)
    assert grid.path((0, 0), (1, 0)).cost == pytest.approx(1114.12, rel=1e-5)


@pytest.mark.parametrize("system", ["EPSG:32633", "EPSG:4326", "EPSG:3035"])
@pytest.mark.parametrize("name", ["farms.geojson", "farms.gpkg", "farms.shp"])
def test_farms_in_any_system_land_on_their_cells(name, system):
    Path("farms.csv").write_text("id,x,y,weight\nÅs,500075,5000010,2.5\nb,500015,5000030,1\n")
    run(
        "ogr2ogr -q -oo X_POSSIBLE_NAMES=x -oo Y_POSSIBLE_NAMES=y -oo KEEP_GEOM_COLUMNS=NO "
        f"-s_srs EPSG:32633 -t_srs {system} {name} farms.csv"
    )
    points, weights, ids = wayfield.load("costs.tif").read_farms(name)
    assert (points.tolist(), list(weights), list(ids)) == ([[1, 2], [0, 0]], [2.5, 1], ["Ås", "b"])


def test_farms_in_a_table_of_longitude_and_latitude():
    lon, lat, _ = run("gdaltransform -t_srs EPSG:4326 costs.tif", feed="2.5 1.5").split()
    Path("farms.csv").write_text(f"Latitude,Longitude\n{lat},{lon}\n")
    assert wayfield.load("costs.tif").read_farms("farms.csv")[0].tolist() == [[1, 2]]


def test_degrees_are_not_snapped_to_a_graph_in_metres():
    point = {"type": "Feature", "geometry": {"type": "Point", "coordinates": [15, 45]}}
    Path("farms.geojson").write_text(json.dumps(point))
    assert list(wayfield.Graph.from_points([(0, 0), (14, 44)]).read_farms("farms.geojson")[0]) == [
        1
    ]
    with pytest.raises(ValueError, match="but the graph's nodes are not"):
        wayfield.Graph.from_points([(5e5, 5e6), (6e5, 5e6)]).read_farms("farms.geojson")


def test_outputs_land_where_gdal_finds_the_same_cells():
    grid = wayfield.load("costs.tif")
    grid.write_values("values.tif", grid.costs())
    grid.write_labels("labels.tif", [[0, 1, 2], [3, -1, 5]])
    grid.write_routes("route.geojson", grid.path((1, 0), (1, 2)))
    (route,) = json.loads(Path("route.geojson").read_text())["features"]
    places = "".join(f"{x} {y}\n" for x, y in route["geometry"]["coordinates"])
    for name, cells, none in [("values.tif", "41236", "NaN"), ("labels.tif", "30125", -1)]:
        assert run("gdallocationinfo -valonly -wgs84", name, feed=places).split() == list(cells)
        assert json.loads(run("gdalinfo -json", name))["bands"][0]["noDataValue"] == none
    assert "Feature Count: 1" in run("ogrinfo -al -so route.geojson")


@pytest.mark.parametrize(
    ("change", "words"),
    [
        ("-a_ullr 500090 5000040 500180 5000000", "x from 500090 to 500180.*x from 500000 to"),
        ("-a_srs EPSG:32632", "another coordinate system"),
        ("-b 1 -b 1 -b 1", "has 3 bands"),
    ],
)
def test_a_mask_that_misses_the_map_is_refused(change, words):
    grid = wayfield.load("costs.tif")
    assert np.array_equal(grid.read_allowed("costs.asc"), np.isfinite(COSTS))
    run(f"gdal_translate -q {change} costs.tif allowed.tif")
    with pytest.raises((ValueError, wayfield.UnsupportedError), match=words):
        grid.read_allowed("allowed.tif")


def test_an_address_in_a_file_is_not_followed():
    requests = []

    class Recorder(http.server.BaseHTTPRequestHandler):
        def log_message(self, *_):
            requests.append(self.path)

    server = http.server.HTTPServer(("127.0.0.1", 0), Recorder)
    threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
    address = f"http://127.0.0.1:{server.server_port}/more"
    link = {"type": "link", "properties": {"href": address}}
    point = {"type": "Feature", "geometry": {"type": "Point", "coordinates": [500015, 5000030]}}
    layer = {"type": "FeatureCollection", "crs": link, "features": [point]}
    Path("farms.geojson").write_text(json.dumps(layer))
    assert wayfield.load("costs.tif").read_farms("farms.geojson")[0].tolist() == [[0, 0]]
    Path("costs.tif.aux.xml").write_text(
        f'<PAMDataset><Metadata domain="OVERVIEWS"><MDI key="OVERVIEW_FILE">/vsicurl/{address}'
        "</MDI></Metadata></PAMDataset>"
    )
    with pytest.raises(wayfield.UnsupportedError, match="refers to another file"):
        wayfield.load("costs.tif")
    assert not requests
    # GDAL by itself does ask, so the server would have seen it.
    subprocess.run(["ogrinfo", "-q", "farms.geojson"], env={"no_proxy": "*"}, capture_output=True)
    server.shutdown()
    server.server_close()
    assert requests

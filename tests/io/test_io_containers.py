"""Files that hold several rasters or layers, or that name other files."""

import http.server
import os
import sqlite3
import subprocess
import sys
import threading
from contextlib import closing
from pathlib import Path

import numpy as np
import pytest
from PIL import Image
from pyproj import CRS
from scipy.io import netcdf_file

import wayfield

COSTS = np.array([[1, 2, 3], [4, 5, 6]], "f4")


def run(line):
    subprocess.check_output(line.split())


@pytest.fixture(autouse=True)
def _raster(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    header = "ncols 3\nnrows 2\nxllcorner 500000\nyllcorner 4000000\ncellsize 10\n"
    Path("costs.asc").write_text(header + "1 2 3\n4 5 6\n")
    run("gdal_translate -q -ot Float32 -a_srs EPSG:32633 costs.asc costs.tif")


@pytest.mark.parametrize("name", ["map.nc", "map.gpkg", "map.vrt"])
def test_each_container_gives_the_same_cells_in_the_same_place(name):
    run(f"gdal_translate -q costs.tif {name}")
    grid = wayfield.load(name)
    assert np.array_equal(grid.costs(), COSTS)
    assert grid.to_world((0, 0)).tolist() == [500005, 4000015]


def test_one_of_several_bands_must_be_chosen():
    run("gdal_translate -q -b 1 -b 1 -scale_2 0 1 0 10 costs.tif two.tif")
    with pytest.raises(ValueError, match="band=N"):
        wayfield.load("two.tif")
    assert np.array_equal(wayfield.load("two.tif", band=2).costs(), 10 * COSTS)
    with pytest.raises(ValueError, match="band"):
        wayfield.load("two.tif", band=3)


def test_no_data_that_was_rounded_at_the_limit_of_float32_is_a_wall():
    Image.fromarray(np.array([[1, np.finfo("f4").min]], "f4")).save(
        "map.tif", tiffinfo={42113: "-3.40282e+38"}
    )
    assert wayfield.load("map.tif").costs().tolist() == [[1, np.inf]]


def test_the_companions_of_a_link_are_those_beside_the_link():
    Path("store").mkdir()
    Image.fromarray(COSTS).save("store/blob", "TIFF")
    Path("map.tif").symlink_to("store/blob")
    Path("map.tfw").write_text("25\n0\n0\n-25\n1000\n2000\n")
    assert wayfield.load("map.tif").path((0, 0), (0, 1)).cost == 25 * 1.5


def test_a_legend_sees_the_whole_samples_of_a_16_bit_image():
    Image.fromarray(np.array([[2100, 2101, 300]], "u2")).save("classes.png")
    grid = wayfield.load("classes.png", legend={2100: 3, 2101: "wall", 300: 7})
    assert grid.costs().tolist() == [[3, np.inf, 7]]


# ---- NetCDF as array libraries write it ----


def write_netcdf(axes, **variables):
    """An axis has coordinates, or only a length."""
    with netcdf_file("map.nc", "w") as file:
        for name, values in axes.items():
            file.createDimension(name, values if np.isscalar(values) else len(values))
            if not np.isscalar(values):
                file.createVariable(name, "d", (name,))[:] = values
        for name, values in variables.items():
            file.createVariable(name, "f", tuple(axes))[:] = values


def test_a_variable_without_coordinates_keeps_the_order_of_its_rows():
    write_netcdf({"y": 2, "x": 3}, cost=COSTS)
    assert np.array_equal(wayfield.load("map.nc").costs(), COSTS)


@pytest.mark.parametrize("latitudes", [[60.01, 60], [60, 60.01]])
def test_axes_called_lat_and_lon_are_degrees(latitudes):
    write_netcdf({"lat": latitudes, "lon": [7, 7.01, 7.02]}, cost=COSTS)
    grid = wayfield.load("map.nc")
    assert grid.cost(grid.locate_lonlat((7.02, latitudes[1]))) == 6
    ends = grid.locate_lonlat([(7, 60), (7, 60.01)])
    assert grid.path(*ends).cost == pytest.approx(2.5 * 1114.12, rel=1e-5)


def test_one_of_several_variables_must_be_chosen():
    write_netcdf({"y": [15, 5], "x": [5, 15, 25]}, cost=COSTS, slope=2 * COSTS)
    with pytest.raises(ValueError, match=r"layer=.*'cost', 'slope'"):
        wayfield.load("map.nc")
    assert np.array_equal(wayfield.load("map.nc", layer="slope").costs(), 2 * COSTS)


def test_axes_that_are_swapped_or_uneven_are_refused():
    write_netcdf({"lon": [7, 7.01], "lat": [60, 60.01, 60.02]}, cost=COSTS)
    with pytest.raises(ValueError, match="transposed"):
        wayfield.load("map.nc")
    for axis in [0, 10, 12, 14, 40, 50, 60, 70, 80, 90], [178.5, 179.5, -179.5, -178.5]:
        write_netcdf({"lat": [1, 0], "lon": axis}, cost=np.ones((2, len(axis))))
        with pytest.raises(ValueError, match="uneven"):
            wayfield.load("map.nc")
    write_netcdf({"y": [15, 5], "x": [5, 15, 95]}, cost=COSTS)
    with pytest.raises(ValueError, match="uneven"):
        wayfield.load("map.nc")
    assert np.array_equal(wayfield.load("map.nc", planar=True).costs(), COSTS)


def test_every_way_to_mark_missing_values_gives_walls():
    write_netcdf({"y": 2, "x": 3}, cost=COSTS)
    with netcdf_file("map.nc", "a") as file:
        cost = file.variables["cost"]
        cost._FillValue, cost.missing_value, cost.valid_max = np.float32([1, 3, 5])
    assert np.isinf(wayfield.load("map.nc").costs()).tolist() == [[1, 0, 1], [0, 0, 1]]


def test_axes_in_kilometres_are_brought_to_the_unit_of_their_system():
    write_netcdf({"y": [6001, 6000], "x": [500, 501, 502]}, cost=COSTS)
    with netcdf_file("map.nc", "a") as file:
        system = file.createVariable("crs", "i", ())
        for name, value in CRS(32632).to_cf().items():
            setattr(system, name, value.encode() if isinstance(value, str) else value)
        file.variables["cost"].grid_mapping = "crs"
        file.variables["x"].units = file.variables["y"].units = "km"
    assert wayfield.load("map.nc").to_lonlat((1, 0)) == pytest.approx([9, 54.148], abs=1e-3)


# ---- Beside an ASCII grid ----


def test_a_scale_that_an_ascii_grid_cannot_hold_is_not_dropped():
    run("gdal_translate -q -a_scale 0.25 -of AAIGrid costs.tif scaled.asc")
    with pytest.raises(ValueError, match="-unscale"):
        wayfield.load("scaled.asc")


def test_an_old_projection_file_may_be_in_seconds_of_arc():
    Path("map.asc").write_text("ncols 2\nnrows 1\nxllcorner 0\nyllcorner 0\ncellsize 3\n1 1\n")
    Path("map.prj").write_text("Projection GEOGRAPHIC\nDatum WGS84\nUnits DS\nParameters\n")
    assert wayfield.load("map.asc").path((0, 0), (0, 1)).cost == pytest.approx(92.766, rel=1e-4)


def test_words_in_the_legend_of_a_raster_are_refused():
    with pytest.raises(ValueError, match="only numbers"):
        wayfield.load("costs.asc", legend="nodata=5")


# ---- Layers of points ----


def write_layer(name, weights, options=""):
    rows = [f"{x},4000015,{weight}" for x, weight in zip((500005, 500025), weights, strict=True)]
    Path("farms.csv").write_text("\n".join(["x,y,weight", *rows]))
    run("ogr2ogr -oo X_POSSIBLE_NAMES=x -oo Y_POSSIBLE_NAMES=y -oo KEEP_GEOM_COLUMNS=NO "
        f"{options} {name} farms.csv")  # fmt: skip


def test_one_of_several_layers_must_be_chosen():
    write_layer("places.gpkg", (1, 2), "-a_srs EPSG:32633 -nln wells")
    write_layer("places.gpkg", (3, 4), "-a_srs EPSG:32633 -nln mills -update")
    grid = wayfield.load("costs.tif")
    with pytest.raises(ValueError, match=r"layer=.*'wells', 'mills'"):
        grid.read_farms("places.gpkg")
    assert grid.read_farms("places.gpkg", layer="mills").weights.tolist() == [3, 4]


@pytest.mark.parametrize("number", [0, -1])
def test_an_undefined_system_is_no_system(number):
    write_layer("farms.gpkg", (1, 2))
    with closing(sqlite3.connect("farms.gpkg")) as package, package:
        for table in "gpkg_contents", "gpkg_geometry_columns":
            package.execute(f"UPDATE {table} SET srs_id = ?", [number])
    assert wayfield.load("farms.gpkg").path(0, 1).cost == 20
    assert wayfield.load("costs.tif").read_farms("farms.gpkg").points.tolist() == [[0, 0], [0, 2]]


def test_a_text_field_with_a_thousands_mark_is_refused():
    write_layer("farms.gpkg", ('"2,500"', 800))
    with pytest.raises(ValueError, match="2,500"):
        wayfield.load("costs.tif").read_farms("farms.gpkg")


def test_a_shapefile_needs_its_table():
    write_layer("farms.shp", (1, 2))
    Path("farms.dbf").unlink()
    with pytest.raises(ValueError, match=r"\.dbf"):
        wayfield.load("costs.tif").read_farms("farms.shp")


def test_a_shapefile_may_be_told_its_encoding():
    Path("farms.csv").write_text("id,x,y\nŁęki,500005,4000015\n")
    run("ogr2ogr -oo X_POSSIBLE_NAMES=x -oo Y_POSSIBLE_NAMES=y -oo KEEP_GEOM_COLUMNS=NO "
        "-lco ENCODING=CP1250 farms.shp farms.csv")  # fmt: skip
    Path("farms.cpg").unlink()
    farms = wayfield.load("costs.tif").read_farms("farms.shp", encoding="CP1250")
    assert farms.ids == ["Łęki"]


# ---- Nothing but local rasters ----


@pytest.fixture
def server():
    """The address of a server of this test's own, and the requests that it has had."""
    requests = []

    class Listener(http.server.BaseHTTPRequestHandler):
        def log_message(self, *_):
            requests.append(self.path)

    with http.server.HTTPServer(("127.0.0.1", 0), Listener) as listening:
        threading.Thread(target=listening.serve_forever, args=[0.01], daemon=True).start()
        yield f"http://127.0.0.1:{listening.server_port}", requests
        listening.shutdown()


def vrt(source, band=""):
    return (
        f'<VRTDataset rasterXSize="3" rasterYSize="2"><VRTRasterBand dataType="Byte" {band}>'
        f"{source}</VRTRasterBand></VRTDataset>"
    )


def simple_source(name):
    return f'<SimpleSource><SourceFilename relativeToVRT="1">{name}</SourceFilename></SimpleSource>'


def test_a_vrt_may_name_only_local_rasters(server):
    address, requests = server
    Path("bytes").write_bytes(b"\1" * 6)
    run("gdal_translate -q -of ENVI costs.tif other.envi")
    Path("inner.vrt").write_text(vrt(simple_source(f"/vsicurl/{address}/a.tif")))
    code = "<PixelFunctionType>f</PixelFunctionType><PixelFunctionLanguage>Python"
    for text in [
        vrt(simple_source(f"{address}/a.tif")),
        vrt(simple_source("inner.vrt")),
        vrt(simple_source("other.envi")),
        vrt(simple_source("map.vrt")),
        vrt("<SourceFilename>bytes</SourceFilename>", 'subClass="VRTRawRasterBand"'),
        vrt(f"{code}</PixelFunctionLanguage>", 'SUBCLASS="VRTDerivedRasterBand"'),
    ]:
        Path("map.vrt").write_text(text)
        with pytest.raises(ValueError, match=r"only local rasters|deep"):
            wayfield.load("map.vrt")
    Path("inner.vrt").rename("costs.tif.msk")
    with pytest.raises(ValueError, match="only local rasters"):
        wayfield.load("costs.tif")
    assert not requests


def test_a_missing_part_of_a_mosaic_is_refused():
    run("gdalbuildvrt -q map.vrt costs.tif")
    Path("costs.tif").unlink()
    with pytest.raises(ValueError, match=r"costs\.tif' is missing"):
        wayfield.load("map.vrt")


def test_proj_fetches_no_grid_whatever_the_environment_says(server, tmp_path):
    address, requests = server
    run("gdal_translate -q -a_srs EPSG:27700 -a_ullr 400000 300020 400030 300000 costs.tif uk.tif")
    online = {
        "PROJ_NETWORK": "ON",
        "PROJ_NETWORK_ENDPOINT": address,
        "PROJ_USER_WRITABLE_DIRECTORY": str(tmp_path),
        "no_proxy": "127.0.0.1",
    }
    program = "import wayfield; print(wayfield.load('uk.tif').to_lonlat((0, 0))[1])"
    latitude = subprocess.check_output([sys.executable, "-c", program], env=os.environ | online)
    assert float(latitude) == pytest.approx(52.598, abs=1e-3)
    assert not requests
    feed = {"input": b"400000 300000", "env": os.environ | online, "capture_output": True}
    subprocess.run(["gdaltransform", "-s_srs", "EPSG:27700", "-t_srs", "EPSG:4326"], **feed)
    assert requests, "GDAL itself asks for a grid here"

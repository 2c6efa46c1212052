"""Fields and depot studies on the public rasters, against scikit-image and GDAL's own tools."""

import csv
import json
import subprocess
from pathlib import Path

import numpy as np
import pytest
from skimage.graph import MCP_Geometric

PROJECTED = [
    "circuitscape/cellmap10x10.tif",
    "circuitscape/resistance_TestArea1.asc",
    "gdal_asc/pixel_per_line.asc",
    "gdal_tif/byte.tif",
    "gdal_tif/geomatrix.tif",
    "gdal_tif/nan32_nodata.tif",
    "landlab/Square_TestBasin.asc",
    "landlab/pre_runout_DEM.asc",
    "landlab/west_bijou_gully.asc",
    "whitebox/DEM.tif",
]


def run(*line, stdin=None):
    done = subprocess.run(list(map(str, line)), input=stdin, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    return done.stdout


def numbers(text):
    return np.loadtxt(text.splitlines(), ndmin=2)


class Raster:
    """A file as GDAL's tools read it, with infinity for no data."""

    def __init__(self, path):
        self.path = path
        run("gdal_translate", "-of", "ENVI", "-ot", "Float64", "-a_nodata", "none", path, "raw")
        about = json.loads(run("gdalinfo", "-json", "-nomd", path).replace(":inf", ":Infinity"))
        self.transform = np.reshape(about["geoTransform"], (2, 3))
        self.system = about.get("stac", {}).get("proj:epsg")
        self.values = np.fromfile("raw").reshape(about["size"][::-1])
        no_data = np.float32(about["bands"][0].get("noDataValue", np.nan))
        self.values[np.isnan(self.values) | (self.values.astype(np.float32) == no_data)] = np.inf

    def centres(self, cells):
        """The x,y of each row,column."""
        return np.c_[np.ones(len(cells)), np.array(cells)[:, ::-1] + 0.5] @ self.transform.T

    def sample(self, count):
        passable = np.argwhere(np.isfinite(self.values) & (self.values > 0))
        return np.random.default_rng(1).choice(passable, count, replace=False)

    def field(self, cells):
        width, height = np.hypot(*self.transform[:, 1:])
        costs = np.where(self.values > 0, self.values, np.inf)
        return MCP_Geometric(costs, sampling=(height, width)).find_costs(cells)[0]

    def look_up(self, lonlats):
        points = "".join(f"{x} {y}\n" for x, y in lonlats)
        return numbers(run("gdallocationinfo", "-valonly", "-wgs84", self.path, stdin=points))[:, 0]


@pytest.fixture(autouse=True)
def scratch(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("GDAL_PAM_ENABLED", "NO")


def features(name):
    return json.loads(Path(name).read_text("utf-8"))["features"]


@pytest.mark.parametrize("name", PROJECTED)
def test_a_field_equals_scikit_image_and_lands_on_its_raster(program, data, name):
    raster = Raster(data / "gis" / name)
    sources = raster.sample(2)
    points = [f"--from={x},{y}" for x, y in raster.centres(sources)]
    rules = ["--corners", "always", "--legend", "0=wall", "--planar"]
    run(program, "field", raster.path, *points, *rules, "--out", "field.tif")
    found = Raster("field.tif")
    np.testing.assert_allclose(found.values, raster.field(sources), rtol=1e-6)
    np.testing.assert_allclose(found.transform, raster.transform, rtol=1e-12)
    assert found.system == raster.system


@pytest.mark.parametrize("name", ["circuitscape/resistance_TestArea1.asc", "whitebox/DEM.tif"])
def test_one_depot_is_where_the_summed_fields_are_least(program, data, name):
    raster = Raster(data / "gis" / name)
    farms, weights = raster.sample(6), [3, 1, 4, 1, 5, 9]
    np.savetxt(
        "farms.csv",
        np.c_[raster.centres(farms), weights],
        "%f",
        ",",
        header="x,y,weight",
        comments="",
    )
    options = ["--corners", "always", "--surface", "total.tif", "--json"]
    answer = json.loads(run(program, "site", raster.path, "farms.csv", *options))
    totals = sum(weight * raster.field([farm]) for farm, weight in zip(farms, weights, strict=True))
    np.testing.assert_allclose(Raster("total.tif").values, totals, rtol=1e-6)
    best = np.unravel_index(totals.argmin(), totals.shape)
    assert answer["total"] == pytest.approx(totals[best], rel=1e-6)
    assert answer["sites"][0]["at"] == pytest.approx(raster.centres([best])[0], abs=1)


@pytest.mark.parametrize("farms", ["farms.csv", "farms.geojson", "farms.gpkg", "farms.shp"])
@pytest.mark.parametrize("name", ["gdal_tif/byte_point.tif", "gdal_tif/n43.tif"])
def test_a_study_from_longitudes_and_latitudes_reads_back_in_place(program, data, name, farms):
    raster = Raster(data / "gis" / name)
    cells = raster.sample(25)
    points = "".join(f"{x} {y}\n" for x, y in raster.centres(cells))
    systems = ["-s_srs", f"EPSG:{raster.system}", "-t_srs", "EPSG:4326"]
    lonlats = numbers(run("gdaltransform", *systems, "-output_xy", stdin=points))
    with Path("farms.csv").open("w") as table:
        rows = [(f"farm {i}", *place) for i, place in enumerate(lonlats)]
        csv.writer(table).writerows([("id", "lon", "lat"), *rows])
    if farms != "farms.csv":
        columns = ["-oo", "X_POSSIBLE_NAMES=lon", "-oo", "Y_POSSIBLE_NAMES=lat"]
        run("ogr2ogr", "-a_srs", "EPSG:4326", *columns, farms, "farms.csv")
    high = raster.values > np.median(raster.values)
    run("gdal_translate", "-ot", "Byte", "-scale", *np.median(raster.values) + np.array([0, 1]),
        0, 255, "-a_nodata", "none", raster.path, "allowed.tif")  # fmt: skip
    assert ((Raster("allowed.tif").values > 0) == high).all()

    outputs = "--sites sites.geojson --out out.geojson --routes routes.geojson --catchments c.tif"
    options = ["-p", 3, "--allowed", "allowed.tif", "--json", *outputs.split()]
    answer = json.loads(run(program, "site", raster.path, farms, *options))

    sites = [site["geometry"]["coordinates"] for site in features("sites.geojson")]
    served = [farm["geometry"]["coordinates"] for farm in features("out.geojson")]
    barns = [farm["site"] for farm in answer["farms"]]
    catchments = Raster("c.tif")
    assert [farm["id"] for farm in answer["farms"]] == [row[0] for row in rows]
    np.testing.assert_allclose(served, lonlats, atol=1e-6)
    assert Raster("allowed.tif").look_up(sites).all()
    assert catchments.look_up(sites).tolist() == [0, 1, 2]
    assert catchments.look_up(served).tolist() == barns
    for line, farm, barn in zip(features("routes.geojson"), served, barns, strict=True):
        points = line["geometry"]["coordinates"]
        assert (points[0], points[-1]) == (farm, sites[barn])
    assert "Feature Count: 25" in run("ogrinfo", "-so", "-al", "routes.geojson")


def test_a_raster_in_degrees_has_steps_in_metres(program, data):
    """Along a parallel and a meridian of level ground, a route is as long as on the globe."""
    run("gdal_translate", "-scale", 0, 1000, 1, 1, data / "gis/gdal_tif/n43.tif", "level.tif")
    for goal, metres in (("-79.4,43.5", 8088), ("-79.5,43.6", 11110)):
        line = [program, "path", "level.tif", "--from=-79.5,43.5", f"--to={goal}", "--json"]
        assert json.loads(run(*line))["cost"] == pytest.approx(metres, rel=0.001)


def test_a_mask_that_misses_the_map_is_refused_with_both_extents(program, data):
    folder = data / "gis/gdal_tif"
    run(
        "gdal_translate",
        "-a_ullr",
        450780,
        3751320,
        451980,
        3750120,
        folder / "byte.tif",
        "shifted.tif",
    )
    line = [program, "site", folder / "byte.tif", "-", "--allowed", "shifted.tif"]
    done = subprocess.run(line, input="x,y\n441000,3751000\n", capture_output=True, text=True)
    assert done.returncode == 2
    assert all(west in done.stderr for west in ("440720", "450780"))

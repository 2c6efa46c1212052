"""Ten barns for a population raster, as a whole process."""

import json
from functools import partial

import maps
import numpy as np
import packaged
import public
import rasterio
from race import process_with_memory, require_equal
from scipy.sparse import csgraph
from targets import Figure

import wayfield

CUT = 5  # a fine raster has this many cells along each side of a coarse one
FINE_GAP = 0.01
LIMIT = 120  # seconds


def _country(folder):
    """Land cover with lakes, and people who crowd into a few towns. It has about as many cells as
    the map of Malawi, and half of them have people."""
    lakes, crowding, settled = (maps.fractal(256, seed, 16)[:200, :224] for seed in (12, 13, 14))
    costs = np.where(lakes > np.quantile(lakes, 0.9), np.inf, maps.land_cover(256)[:200, :224])
    people = np.exp(12 * crowding**2 + maps.seeded().normal(0, 0.5, costs.shape))
    people *= settled > np.median(settled)
    cover = maps.save_geotiff(folder / "cover.tif", costs)
    return cover, maps.save_geotiff(folder / "people.tif", people.astype(np.float32)), {}


def _malawi(cover):
    return cover, cover.with_name("population.tif"), {"legend": cover.with_name("scenario.csv")}


def _cut_up(path, folder, divide):
    with rasterio.open(path) as raster:
        cells = raster.read(1, masked=True).repeat(CUT, 0).repeat(CUT, 1)
        place = {"crs": raster.crs, "transform": raster.transform * rasterio.Affine.scale(1 / CUT)}
        cells = (cells / np.float32(CUT**2) if divide else cells).filled(raster.nodata)
        return maps.save_geotiff(folder / f"fine-{path.name}", cells, nodata=raster.nodata, **place)


def _fine(make, folder):
    cover, people, reading = make()
    return _cut_up(cover, folder, False), _cut_up(people, folder, True), reading


def _total_by_scipy(cover, people, reading, sites):
    """For the people in the region that has the most of them."""
    graph = packaged.scipy_graph(wayfield.load(cover, **reading).costs())
    with rasterio.open(people) as raster:
        weights = raster.read(1, masked=True).filled(0).ravel().astype(float)
        nodes = np.ravel_multi_index(
            rasterio.transform.rowcol(raster.transform, *sites), raster.shape
        )
        trips = raster.res[0] * csgraph.dijkstra(graph, indices=nodes, min_only=True)
    _, regions = csgraph.connected_components(graph)
    kept = regions == np.bincount(regions, weights).argmax()
    return weights[kept] @ trips[kept]


def _answers(output):
    siting = json.loads(output)
    places = [site["at"][axis] for axis in (0, 1) for site in siting["sites"]]
    return [siting["total"], siting["gap"], *places]


def _site(bench, case, *words):
    cover, people, reading = case
    command = [bench.program, "site", cover, people, "-p", 10, "--cut-off", "skip", "--json"]
    command += ["--threads", 1, "--time-limit", LIMIT, *words]
    command += [f"--{option}={value}" for option, value in reading.items()]
    run = bench.race({"wayfield": process_with_memory(_answers, command)})["wayfield"]
    expected = _total_by_scipy(*case, run.answers[2:].reshape(2, -1))
    require_equal("our total and SciPy's", run.answers[0], expected, 1e-6)
    return run, 100 * run.answers[1]


def population(bench):
    """Ten barns for a population raster as it is, and cut into 25 times the cells."""
    coarse = {"country": partial(_country, bench.scratch)}
    for path in public.found(bench.data, "malawi/landcover_merged.tif"):
        coarse["Malawi"] = partial(_malawi, path)
    for name, case in bench.cases(coarse):
        run, gap = _site(bench, case)
        yield Figure("population", name, gap, run.seconds, f"{run.memory / 1e6:.0f} MB")
    fine = {
        f"{name} x{CUT**2}": partial(_fine, make, bench.scratch) for name, make in coarse.items()
    }
    for name, case in bench.cases(fine):
        run, gap = _site(bench, case, "--gap", FINE_GAP)
        yield Figure("fine gap", name, gap)
        yield Figure("fine time", name, run.seconds)
        yield Figure("memory fine", name, run.memory / 1e6)


SUITES = [population]

"""Slopes and matrices."""

import tempfile
from functools import partial
from pathlib import Path

import maps
import numpy as np
import packaged
import public
import rasterio
from grass import Grass, read_raster
from jobs import Job
from race import called, process, require_equal
from scipy import ndimage, sparse
from scipy.sparse import csgraph
from targets import Figure, duration, lag, lead

from .fields import field_job

CELL = {"cell_width": 30, "cell_height": 30}


def _grass_cases(bench):
    """Each is a GeoTIFF, GRASS's module for it, and the number of moves."""
    save = partial(maps.save_geotiff, bench.scratch / "generated.tif")
    heights = {"hills": lambda: save(maps.hills(1024))}
    costs = {"land cover": lambda: save(maps.land_cover(1024))}
    for rasters, name in ((heights, "zion_dem_utm.tif"), (costs, "nlcd.tif")):
        for path in public.found(bench.data, name):
            rasters["Zion"] = partial(Path, path)
    runs = [(heights, "r.walk", 8), (heights, "r.walk", 16), (costs, "r.cost", 16)]
    return {
        f"{name}, {module}, {moves} moves": lambda make=make, run=(module, moves): (make(), *run)
        for rasters, module, moves in runs
        for name, make in rasters.items()
    }


def _check_field(ours, theirs, holes, may_jump):
    """r.walk lets a knight jump over missing heights. What that gains is kept along a route, so a
    cell may differ only if it is no nearer the source than some cell beside a hole that does."""
    same = np.isclose(ours, theirs, 1e-6, 0)
    jumped = ~same & (theirs < ours) & ndimage.binary_dilation(holes, np.ones((3, 3)))
    first = theirs[jumped].min(initial=np.inf) if may_jump else np.inf
    checked = ~((theirs >= first) & (theirs < ours))
    require_equal("our field and GRASS's", ours[checked], theirs[checked], 1e-6)
    return f"{np.count_nonzero(~same)} cells differ"


def grass(bench):
    """Fields with slope or with 16 moves, beside GRASS: in C, and from GeoTIFF to GeoTIFF."""
    for name, (path, module, moves) in bench.cases(_grass_cases(bench)):
        walks = module == "r.walk"
        cells = read_raster(path, np.nan).astype(np.float32)
        middle = np.array(cells.shape) // 2
        with rasterio.open(path) as raster:
            start, (width, height) = raster.xy(*middle), raster.res
        rules = {"moves": moves, "corners": "always"} | ({"slope": "langmuir"} if walks else {})
        job, out = Job(cells, rules=rules), bench.scratch / "field.tif"
        job.ask([(job.node(middle), job.node(middle // 2))])
        words = [f"--{rule}={value}" for rule, value in rules.items()]
        words += ["--from={},{}".format(*start), f"--out={out}", "--threads=1"]
        words += [f"--cpu={bench.settings.cpu}"]
        with tempfile.TemporaryDirectory(dir=bench.scratch) as folder:
            peer = Grass(Path(folder).resolve(), path)
            ours = bench.ours(job, task="field", cell_width=width, cell_height=height)
            command = process(lambda _: 0, [[bench.program, "field", path, *words]], model="whole")
            runs = bench.race(
                {
                    "wayfield": ours,
                    "process": command,
                    "grass": peer.field(module, start, moves > 8),
                }
            )
            # r.cost counts lengths in cells.
            theirs = peer.last_field() * (1 if walks else width)
        require_equal(
            "the field in C and GRASS's", runs["wayfield"].answers, theirs[*middle // 2], 1e-6
        )
        note = _check_field(read_raster(out, np.inf), theirs, np.isnan(cells), walks and moves > 8)
        figure = lead("slope grass", name, runs, "grass")
        yield figure._replace(note=f"{figure.note}; {note}")
        yield lead("slope process", name, runs, "grass", ours="process")


def slopes(bench):
    """Fields, routes and barns on hills, beside the same on level ground of varied costs."""
    lands = {f"hills {side}": partial(maps.hills, side) for side in (128, 1024)}
    for name, heights in bench.cases(lands | {"crags 256": partial(maps.hills, 256, 0)}):
        count = 4_000_000 // heights.size
        farms = maps.seeded().integers(heights.size, size=(1000, 2))
        tasks = {
            "field": (field_job(heights, count), {"task": "field"}),
            "path": (maps.scenario(heights, 10 * count), {}),
            "one barn": (Job(heights).ask(farms), {"task": "site"}),
            "ten barns": (Job(heights).ask(farms), {"task": "site", "barns": 10}),
        }
        for task, (job, options) in tasks.items():
            level = Job(1 + np.hypot(*np.gradient(heights, 30)), steps=job.steps)
            sloped = bench.ours(job, model="sloped", slope="tobler", **CELL, **options)
            runs = bench.race({"wayfield": sloped, "level": bench.ours(level, **CELL, **options)})
            figure = lag("slope level", f"{name}, {task}", runs, "level")
            whole = options.get("task") == "site"
            yield figure._replace(seconds=runs["wayfield"].seconds, note="") if whole else figure


def mountains(bench):
    """A field with slope on 10,000x10,000, and its memory."""
    for name, heights in bench.cases({"hills 10,000": partial(maps.hills, 10_000)}):
        job = Job(heights).ask([(heights.size // 2 + 5000, 0)])
        for slope, moves in (("tobler", 8), ("langmuir", 8), ("tobler", 16)):
            run = bench.ours(job, task="field", slope=slope, moves=moves, **CELL).run(1)
            case = f"{name}, {slope}, {moves} moves"
            yield Figure("slope huge", case, run.seconds, note=f"building {duration(run.setup)}")
            yield Figure("memory slope", case, run.memory / heights.size)


def matrices(bench):
    """Matrices on a grid and a graph, beside SciPy and on two threads."""

    def on_grid():
        job = maps.scenario(maps.land_cover(512), 100)
        return job, packaged.scipy_graph(job.cells)

    def on_roads():
        job = maps.roads(300, 100)
        arcs, shape = job.arcs, (len(job.positions),) * 2
        return job, sparse.csr_array((arcs["cost"], (arcs["from"], arcs["to"])), shape)

    for name, (job, graph) in bench.cases({"land cover 512": on_grid, "roads 300": on_roads}):
        search = partial(csgraph.dijkstra, graph)
        scipy = called(lambda a, b, f=search: f(indices=a)[b], job.queries, sample_of=100)
        ours = partial(bench.ours, job, task="matrix")
        runs = bench.race({"wayfield": ours(threads=1), "two": ours(threads=2), "scipy": scipy})
        yield lead("matrix", name, runs, "scipy")._replace(seconds=runs["wayfield"].seconds)
        yield lead("threads", f"matrix, {name}", runs, "wayfield", ours="two", measure="seconds")


SUITES = [grass, slopes, mountains, matrices]

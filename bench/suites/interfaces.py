"""The ways in: Python, files and the command line."""

import gzip
import json
import time
from functools import partial

import maps
import numpy as np
import packaged
import pandas as pd
import rasterio
from PIL import Image
from race import Entrant, Run, called, output_of, process
from targets import Figure, duration, lag, lead

import wayfield

from .fields import field_job

PATH_PEERS = {
    "scikit-image": packaged.skimage_path,
    "pyastar2d": packaged.pyastar2d_path,
    "tcod": packaged.tcod_path,
}


def _our_path(costs, **rules):
    grid = wayfield.Grid.from_costs(costs, **rules)

    def find(start, goal):
        route = grid.path(start, goal)
        return route.cost if len(route.cells) else np.inf

    return find


def python(bench):
    """Routes from Python beside scikit-image, pyastar2d and tcod, each under its own rules."""
    counts = {32: 300, 512: 4, 4096: 1}
    makers = {
        f"{size}x{size}, {peer}": lambda size=size, peer=peer: (maps.land_cover(size), peer)
        for size in counts
        for peer in PATH_PEERS
    }
    for name, (costs, peer) in bench.cases(makers):
        job = maps.scenario(costs, counts[len(costs)])
        queries = [(job.point(a), job.point(b)) for a, b in job.queries]
        timed = partial(called, queries=queries, tolerance=packaged.SINGLE_PRECISION)
        sides = {"wayfield": partial(_our_path, **packaged.RULES[peer]), peer: PATH_PEERS[peer]}
        bare = {who: timed(lambda *q, f=f, c=costs: f(c)(*q)) for who, f in sides.items()}
        yield lead("python bare", name, bench.race(bare), peer)
        reused = {who: timed(prepare(costs)) for who, prepare in sides.items()}
        yield lead("python reused", name, bench.race(reused), peer)


def spopt(bench):
    """Five barns from a matrix of route costs, beside spopt."""
    makers = {f"{count} farms and sites": lambda count=count: count for count in (32, 128)}
    for name, count in bench.cases(makers):
        points = maps.seeded().integers(128, size=(count, 2))
        grid = maps.grid_of(maps.land_cover(128))
        matrix = np.array([grid.field(point).distance(points) for point in points])
        sides = {
            "wayfield": lambda costs, p: wayfield.site_matrix(costs, p, gap=0, threads=1).total,
            "spopt": packaged.spopt_total,
        }
        runs = bench.race(
            {who: called(f, [(matrix, 5)], time.monotonic) for who, f in sides.items()}
        )
        yield lead("python spopt", name, runs, "spopt")


def calls(bench):
    """A five-step query from Python, beside the same from C."""
    grids = {"open": partial(maps.scatter, 64, 0), "terrain": partial(maps.terrain, 64)}
    for name, cells in bench.cases(grids):
        job = maps.short_hops(cells, 50_000)
        queries = [(job.point(a), job.point(b)) for a, b in job.queries]
        find = _our_path(maps.costs_of(cells), cpu=bench.settings.cpu)
        runs = bench.race({"python": called(find, queries), "c": bench.ours(job)})
        ours, in_c = runs["python"].each, runs["c"].each
        yield Figure("python call", name, 1e6 * (ours - in_c), ours, f"C {duration(in_c)}")


# ---- Files ----

SIDE = 4096
PLACE = {"transform": rasterio.Affine(1, 0, 5e5, 0, -1, 5e6), "crs": "EPSG:32632"}


def _write_raster(path, costs, **options):
    with rasterio.open(
        path, "w", width=SIDE, height=SIDE, count=1, dtype=costs.dtype, **PLACE, **options
    ) as file:
        file.write(costs, 1)


def _read_raster(path):
    with rasterio.open(path) as file:
        return maps.grid_of(file.read(1))


def _write_map(path, walls):
    rows = np.pad(np.where(walls, b"@", b"."), ((0, 0), (0, 1)), constant_values=b"\n")
    with (gzip.open if path.suffix == ".gz" else open)(path, "wb") as file:
        file.write(f"type octile\nheight {SIDE}\nwidth {SIDE}\nmap\n".encode() + rows.tobytes())


def _read_map(path):
    with (gzip.open if path.suffix == ".gz" else open)(path, "rb") as file:
        rows = np.frombuffer(file.read().split(b"map\n", 1)[1], np.uint8).reshape(SIDE, -1)
    return maps.grid_of(rows[:, :-1] != ord("."))


def _write_image(path, walls):
    Image.fromarray(np.where(walls, 0, 254).astype(np.uint8)).save(path)


def _read_image(path):
    return maps.grid_of(np.asarray(Image.open(path)) < 128)


def _write_table(path, costs):
    path.write_text("".join(",".join(map(str, row)) + "\n" for row in costs.tolist()))


def _write_edges(path, arcs):
    table = pd.DataFrame(arcs).assign(cost=(100 * arcs["cost"]).astype(int))
    if path.suffix == ".csv":
        table.to_csv(path, index=False)
    else:
        path.write_text(f"p sp {arcs['to'].max() + 1} {len(arcs)}\n")
        table[["from", "to"]] += 1
        table.set_axis(["a"] * len(table)).to_csv(path, sep=" ", header=False, mode="a")


def _read_edges(path):
    spaced = {"sep": " ", "usecols": (1, 2, 3), "skiprows": 1, "header": None}
    tails, heads, costs = pd.read_csv(path, **({} if path.suffix == ".csv" else spaced)).values.T
    return wayfield.Graph.from_edges(tails, heads, costs, directed=True)


def _checksum(loaded):
    costs = loaded.costs()[::7] if isinstance(loaded, wayfield.Grid) else loaded.edges().costs
    return np.array([np.nan_to_num(costs, posinf=-1).sum()])


def _loader(load, path):
    def run(_):
        began = time.process_time()
        loaded = load(path)
        return Run(time.process_time() - began, _checksum(loaded))

    return Entrant(run)


def readers(bench):
    """`wayfield.load` beside the usual reader of a format followed by building the map."""
    walls, costs = partial(maps.town, SIDE), partial(maps.terrain, SIDE, whole=False)

    def whole():
        return maps.terrain(SIDE).astype(np.int16)

    def arcs():
        return maps.roads(700, 1).arcs

    def read_table(path):
        return maps.grid_of(np.loadtxt(path, delimiter=","))

    formats = {  # what the file holds, its writer, its usual reader, and our options
        "town.map, NumPy": (walls, _write_map, _read_map, {}),
        "town.map.gz, gzip and NumPy": (walls, _write_map, _read_map, {}),
        "town.png, Pillow": (walls, _write_image, _read_image, {}),
        "town.pgm, Pillow": (walls, _write_image, _read_image, {"format": "image"}),
        "terrain.npy, NumPy": (costs, np.save, lambda path: maps.grid_of(np.load(path)), {}),
        "terrain.csv, NumPy": (whole, _write_table, read_table, {}),
        "terrain.asc, GDAL": (whole, partial(_write_raster, driver="AAIGrid"), _read_raster, {}),
        "terrain.tif, GDAL": (costs, partial(_write_raster, compress="lzw"), _read_raster, {}),
        "roads.gr, pandas": (arcs, _write_edges, _read_edges, {}),
        "roads.csv, pandas": (arcs, _write_edges, _read_edges, {"directed": True}),
    }
    for name, contents in bench.cases({name: entry[0] for name, entry in formats.items()}):
        _, write, read, options = formats[name]
        path = bench.scratch / name.split(",")[0]
        write(path, contents)
        ours = _loader(partial(wayfield.load, **options), path)
        yield lead(
            "readers", name, bench.race({"wayfield": ours, "usual": _loader(read, path)}), "usual"
        )


# ---- The command line ----


def _reported(command, read_answers):
    """An entrant whose time is the one that a command reports."""

    def run(_):
        result = json.loads(output_of(*command, "--json"))
        return Run(result["seconds"], np.array(read_answers(result), float))

    return Entrant(run)


def commands(bench):
    """A small `wayfield path` as a whole process; `batch` and `field` beside the same in C."""
    folder = bench.scratch
    (folder / "small.txt").write_text((".." * 16 + "\n") * 32)
    small = [
        bench.program,
        "path",
        folder / "small.txt",
        "--from",
        "2,2",
        "--to",
        "30,20",
        "--json",
    ]
    runs = bench.race({"wayfield": process(lambda out: json.loads(out)["cost"], [small] * 100)})
    yield Figure("process", "32x32", 1e3 * runs["wayfield"].each)

    grids = {"caves": partial(maps.caves, 1024), "terrain": partial(maps.terrain, 1024)}
    for name, cells in bench.cases(grids):
        grid, table, out = folder / "map.npy", folder / "queries.csv", folder / "field.npy"
        np.save(grid, maps.costs_of(cells))
        job = maps.scenario(cells, 2000 if cells.dtype == bool else 100)
        rows = [(*job.point(a)[::-1], *job.point(b)[::-1]) for a, b in job.queries]
        pd.DataFrame(rows, columns=["sx", "sy", "gx", "gy"]).to_csv(table, index=False)
        batch = [bench.program, "batch", grid, table, "--threads", 1]
        yield _over_c(bench, f"{name}, batch", _reported(batch, lambda r: r["costs"]), job, "path")

        job = field_job(cells, 1)
        [(source, probe)] = job.queries
        field = [
            bench.program,
            "field",
            grid,
            "--out",
            out,
            "--from",
            "{1},{0}".format(*job.point(source)),
        ]
        entrant = _reported(field, lambda _, out=out, probe=probe: [np.load(out).flat[probe]])
        yield _over_c(bench, f"{name}, field", entrant, job, "field")


def _over_c(bench, case, entrant, job, task):
    runs = bench.race({"wayfield": entrant, "c": bench.ours(job, task=task)})
    return lag("command", case, runs, "c")


SUITES = [python, spopt, calls, readers, commands]

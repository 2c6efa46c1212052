"""What is measured, and what it should reach. The order here is that of the table."""

from dataclasses import dataclass
from typing import NamedTuple


@dataclass(frozen=True)
class Target:
    work: str
    beside: str = ""  # with this, a value is how many times as fast Wayfield is
    least: float | None = None  # for every case
    mean: float | None = None  # the least geometric mean of the cases
    most: float | None = None
    unit: str = "x"


JPS = "the best of JPS2, JPS2+ and Constrained JPS"
FRESH, LPA, DSTAR = "our fresh search", "our LPA*", "the authors' D* Lite"
GRASS = "GRASS r.walk and r.cost"
CH = "RoutingKit's CH"
SCIPY_SUM = "a SciPy field for each farm"

TARGETS = {
    "uniform": Target("Paths, uniform grids", JPS, least=1.2, mean=3),
    "others": Target("Paths, other public maps", JPS, least=1.2, mean=3),
    "odd": Target("Paths, awkward uniform maps", JPS, least=1.2),
    "setup": Target("Set-up and first query, a million cells", most=20, unit=" ms"),
    "dynamic": Target("Paths with edits between them", "JPS2", 3),
    "weighted": Target("Paths, weighted grids", "the best of JPSW, Warthog A* and pyastar2d", 8),
    "astar": Target("Plain A*", "Warthog A*", 2),
    "default": Target("The default engine's time over our best one's", most=1.3),
    "short": Target("Five steps on 8192x8192 over five on 64x64", most=1.1),
    "wrap": Target("Tiles with joined edges, over the time without", most=1.5),
    "knights": Target("Tiles with 16 moves, over the time with 8"),
    "graph astar": Target("Graphs, A*", "Boost Graph", 2),
    "graph dijkstra": Target("Graphs, Dijkstra", "Boost Graph", 2),
    "road routes": Target("Road routes by the hierarchy, with their nodes", CH, 2),
    "road setup": Target("Preparing a road network", CH, 10),
    "road matrix": Target("A road matrix of 1,000 by 1,000", CH, 5),
    "road closure": Target("Closing or opening a road, then a route", "RoutingKit's CCH", 2),
    "road country": Target("Preparing ten million nodes (our time is a route's)", unit=" s"),
    "road depots": Target("Ten barns for 10,000 farms on roads", "our fields by Dijkstra", 1),
    "field dijkstra3d": Target("Fields, weighted", "dijkstra3d", 10),
    "field skimage": Target("Fields, weighted", "scikit-image", 30),
    "field scipy": Target("Fields, uniform", "SciPy", 50),
    "slope grass": Target("Fields with slope, or with 16 moves", GRASS, 10),
    "slope process": Target("The same as a process, from GeoTIFF to GeoTIFF", GRASS, 3),
    "slope level": Target("Tobler's slope, over the time on level ground"),
    "slope huge": Target("A field with slope on 10,000x10,000", unit=" s"),
    "matrix": Target("A matrix of 100 by 100", "SciPy", 1),
    "dask field": Target("Fields of Dask arrays, two workers", "xarray-spatial", 5),
    "walk dstar": Target("Walk, 4 moves", DSTAR, 3),
    "lpa dstar": Target("Walk, 4 moves, by our LPA*", DSTAR, 1),
    "walk lpa": Target("Walk", LPA, 3),
    "walk fresh": Target("Walk", FRESH, 0.9),
    "known": Target("Later plans of a walk, known weighted map", FRESH, 50),
    "unknown walls": Target("Later plans of a walk, weighted, walls unknown", FRESH, 10),
    "unknown costs": Target("Later plans of a walk, weighted, costs unknown", FRESH, 10),
    "churn weighted": Target("Churn, weighted", FRESH, 5),
    "churn uniform": Target("Churn, uniform", FRESH, 0.9),
    "storm": Target("Storm", FRESH, 0.9),
    "slowest": Target("Walk, churn and storm: the slowest plan (our time is the mean)", unit=" ms"),
    "one barn": Target("One barn, 1,000 farms, 1024x1024", SCIPY_SUM, 1000),
    "ten barns": Target("Ten barns, 1,000 farms, 1024x1024", SCIPY_SUM, 100),
    "seeds": Target("The same for 30 seeds, on city, game and terrain maps", SCIPY_SUM, 100),
    "range": Target("`-p 1-10` for 1,000 farms, as a process", "ten runs", 2),
    "worst": Target(
        "Our worst cost for 10,000 farms and 50 barns, above a local search's", most=0, unit="%"
    ),
    "big siting": Target("Siting, 10,000 farms or 4096x4096", unit=" s"),
    "odd siting": Target("Siting, awkward farms or up to 200 barns", unit=" s"),
    "gap": Target("The proved gap of every siting on a grid", most=0.1, unit="%"),
    "orlib": Target("pmed1 to pmed40, proved", "POPSTAR, which proves nothing", 20),
    "tsplib": Target("p-median on fl1400 and pcb3038", "POPSTAR", 2),
    "tsplib total": Target("Our total on fl1400 and pcb3038, above POPSTAR's", most=0, unit="%"),
    "capacitated": Target("Capacitated p-median, proved", "HiGHS", 5),
    "capacity total": Target(
        "Our total after 10 s at most, above the published one", most=0, unit="%"
    ),
    "opening": Target("Opening costs, proved", "HiGHS", 10),
    "covering": Target("The fewest barns, proved", "HiGHS", 2),
    "population": Target("The gap of ten barns for a population raster", most=0.1, unit="%"),
    "fine gap": Target("The same in 25 times the cells, with `--gap 0.01`", most=1, unit="%"),
    "fine time": Target("Its time as a process", most=30, unit=" s"),
    "threads": Target("Two threads, batches, matrices and siting", "one thread", 1.8),
    "python bare": Target("Python, from a bare array", "scikit-image, pyastar2d and tcod", 1),
    "python reused": Target("Python, on a reused map", "scikit-image, pyastar2d and tcod", 1),
    "python spopt": Target("Python, siting from a matrix", "spopt", 1),
    "python call": Target("A call from Python, beyond one from C", most=5, unit=" µs"),
    "readers": Target("Loading a 4096x4096 map or a large graph", "the format's usual reader", 1),
    "process": Target("A small `wayfield path`, as a process", most=5, unit=" ms"),
    "command": Target("`wayfield batch` and `field`, over the time in C"),
    "memory uniform": Target("Memory, uniform map and field", most=16, unit=" B/cell"),
    "memory weighted": Target("Memory, weighted map and field", most=28, unit=" B/cell"),
    "memory slope": Target("Memory, map with slope and field", most=40, unit=" B/cell"),
    "memory searcher": Target("Memory, map, searcher and jump tables", unit=" B/cell"),
    "memory replanner": Target("Memory, map and replanner", unit=" B/cell"),
    "memory roads": Target("Memory, the hierarchy of a road network", most=200, unit=" B/node"),
    "memory siting": Target("Memory, ten barns for 1,000 farms", most=200, unit=" MB"),
    "memory fine": Target(
        "Memory of a process, a population in 25 times the cells", most=500, unit=" MB"
    ),
    "memory growth": Target("Memory gained over a million plans", most=1, unit=" MB"),
    "dask memory": Target("Memory of a Dask worker, 32768x32768 in chunks of 2048", unit=" MB"),
    "huge": Target("A field's time a cell, 16384x16384 over 1024x1024"),
}


class Figure(NamedTuple):
    """One case of a target. Without its peer it has Wayfield's time but no value."""

    target: str
    case: str
    value: float | None
    seconds: float | None = None
    note: str = ""


def duration(seconds):
    for unit, size in (("s", 1), ("ms", 1e-3), ("µs", 1e-6)):
        if seconds >= size:
            return f"{digits(seconds / size)} {unit}"
    return f"{seconds * 1e9:.0f} ns"


def digits(value):
    return f"{value:,.0f}" if abs(value) >= 100 else f"{value:.3g}"


def lead(target, case, runs, *rivals, ours="wayfield", measure="each"):
    """How many times as fast we are as the best of the rivals that ran."""
    own = getattr(runs[ours], measure)
    times = {name: getattr(runs[name], measure) for name in rivals if name in runs}
    note = ", ".join(f"{name} {duration(seconds)}" for name, seconds in times.items())
    return Figure(target, case, min(times.values()) / own if times else None, own, note)


def lag(target, case, runs, *rivals):
    """Our time over that of the best of the rivals."""
    figure = lead(target, case, runs, *rivals)
    return figure._replace(value=1 / figure.value)

"""Cases from a folder of public data. Each function maps names to functions that make a case."""

from functools import partial

import maps
import numpy as np
from jobs import ASK, Job

import wayfield

TWELVE = [
    "AR0011SR",
    "brc202d",
    "orz900d",
    "Aurora",
    "TheFrozenSea",
    "Berlin_0_1024",
    "32room_000",
    "8room_000",
    "maze512-8-0",
    "maze512-1-0",
    "random512-10-0",
    "random512-35-0",
]
RASTERS = {
    "resistance_TestArea1.asc": {},
    "Square_TestBasin.asc": {"legend": "0=wall"},
    "DEM.tif": {},
    "willow_costmap.pgm": {"format": "costmap"},
}


def found(folder, *patterns):
    """The files below a folder, which may be None, in the order of the patterns."""
    return [path for pattern in patterns if folder for path in sorted(folder.rglob(pattern))]


def _scenario(path):
    grid = wayfield.load(path.with_suffix(""))
    starts, goals, expected = grid.read_queries(path)
    job = Job(np.isinf(grid.costs()), expected=expected)
    return job.ask(zip(job.node(starts), job.node(goals), strict=True))


def scenarios(folder, names=("*",)):
    paths = found(folder, *(f"{name}.map.scen" for name in names))
    return {path.name.removesuffix(".map.scen"): partial(_scenario, path) for path in paths}


def _changing_scenario(path):
    # The library's own reader does not hand the patches to Python, and the peer needs them.
    header, commands = path.read_text().split("commands\n")
    facts = {key: values for key, *values in map(str.split, header.splitlines())}
    patches = [
        np.where(np.array([list(row) for row in text.split("map\n")[1].split()]) == ".", 1, np.inf)
        for text in (path.parent / facts["patch"][0]).read_text().split("\npatch ")[1:]
    ]
    job, expected = Job(np.zeros((int(facts["height"][0]), int(facts["width"][0])), bool)), []
    for verb, _, *words in map(str.split, commands.splitlines()):
        if verb == "P":
            job.write((int(words[2]), int(words[1])), patches[int(words[0])])
        else:
            job.add(ASK, *job.node(np.array(words[:4], int).reshape(2, 2)[:, ::-1]))
            expected.append(float(words[3 + facts["cost"].index("octile")]))
    job.expected = np.where(np.less(expected, 0), np.inf, expected)
    return job


def changing_scenarios(folder):
    paths = found(folder, "*.patch")
    return {path.stem: partial(_changing_scenario, path.with_suffix(".scen")) for path in paths}


def rasters(folder):
    def costs(path):
        return wayfield.load(path, **RASTERS[path.name]).costs()

    return {path.stem: partial(costs, path) for path in found(folder, *RASTERS)}


def inflated_maps(folder):
    """ROS maps as a robot of 0.2 m sees them, with a slope out to 1 m."""

    def costs(path):
        return wayfield.load(path).inflate(0.2, reach=1.0).costs()

    paths = found(folder, "depot.yaml", "warehouse.yaml", "willow-*.yaml")
    return {f"{path.stem}, inflated": partial(costs, path) for path in paths}


def _network(path, count=300, **options):
    graph = wayfield.load(path, **options)
    tails, heads, costs, one_way = graph.edges()
    places = np.zeros((*graph.shape, 0)) if graph.positions is None else graph.positions
    if places.size and abs(places).max() <= 180:  # degrees, which Boost's guess needs flat
        places[:, 0] *= np.cos(np.radians(places[:, 1].mean()))
    back = ~one_way
    arcs = np.r_[tails, heads[back]], np.r_[heads, tails[back]], np.r_[costs, costs[back]]
    return maps.network(places, *arcs, count)


def networks(folder):
    dimacs = {path.stem: partial(_network, path) for path in found(folder, "*.gr")}
    return dimacs | {
        path.parent.name: partial(_network, path, nodes=path.with_name("node.csv"), directed=True)
        for path in found(folder, "link.csv")
    }


def cities(folder, count):
    """Road networks as gzipped DIMACS, each with its coordinates beside it."""
    paths = {path.name.removesuffix(".gr.gz"): path for path in found(folder, "*.gr.gz")}
    return {
        name: partial(_network, path, count, nodes=path.with_name(f"{name}.co.gz"))
        for name, path in paths.items()
    }

"""Maps from files."""

import os
from collections.abc import Mapping
from math import inf
from typing import Unpack

from . import _core
from ._arrays import Path
from ._graph import Graph
from ._grid import Grid
from ._reading import read_options
from ._rules import GridRules, grid_rules
from ._words import COORDS, Coords

_EDGE_RULES = {None: _core.EDGES_AUTO, True: _core.EDGES_DIRECTED, False: _core.EDGES_UNDIRECTED}


def load(
    path: Path,
    *,
    format: str | None = None,  # noqa: A002
    legend: str | Mapping[str | float, str | float] | None = None,
    unknown_cost: float = inf,
    costmap_k: float | None = None,
    nodes: Path | None = None,
    directed: bool | None = None,
    coords: Coords = "auto",
    planar: bool = False,
    columns: Mapping[str, str | None] | None = None,
    layer: str | None = None,
    band: int | None = None,
    encoding: str | Mapping[str, str] | None = None,
    **rules: Unpack[GridRules],
) -> Grid | Graph:
    """Reads a map in any format that the command line reads. `facts` says how it was understood.

    Args:
        path: The file, which may be gzipped.
        format: The format's name, where the file's content and name leave it unclear.
        legend: Costs for characters, values or colours: "0=wall,T=5" or {0: "wall", "T": 5}.
        unknown_cost: Of a ROS map's or costmap's unknown cells. By default they are walls.
        costmap_k: A costmap value v up to 252 costs 1 + k v / 252.
        nodes: A graph's file of coordinates.
        directed: How to take the rows of an edge list that do not say which way they run.
        coords: What points mean in the tables that are read or written for this map.
        planar: Take lengths in the map's own unit, whatever they are on the ground.
        columns: See `ReadOptions`, as for the next three.
        layer: Of a file that has several.
        band: Of a raster that has several.
        encoding: Of tables that are not UTF-8.
        **rules: See `GridRules`.

    Raises:
        OSError: The file cannot be read.
        ValueError: It is malformed; the message gives the place and the cause.
        UnsupportedError: Its library was missing when Wayfield was built.
    """
    if isinstance(legend, Mapping):
        legend = ",".join(f"{key}={value}" for key, value in legend.items())
    options = (
        format,
        legend,
        unknown_cost,
        costmap_k,
        None if nodes is None else os.fsencode(nodes),
        _EDGE_RULES[directed],
        COORDS[coords],
        planar,
        read_options(columns=columns, layer=layer, band=band, encoding=encoding),
    )
    handle = _core.load(os.fsencode(path), options, grid_rules(rules))
    is_grid = _core.outline(handle)[0] == _core.GRID
    for_grids = sorted(rules.keys() - {"cpu"})
    if for_grids and not is_grid:
        raise ValueError(f"{for_grids[0]} is for grids, and {os.fspath(path)} is a graph")
    loaded = Grid._around(handle) if is_grid else Graph._around(handle)
    loaded._loading = options
    return loaded

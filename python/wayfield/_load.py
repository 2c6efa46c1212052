"""Maps from files."""

from __future__ import annotations

import os
from collections.abc import Iterable, Mapping
from math import inf
from typing import Any, Unpack

from numpy.typing import ArrayLike

from . import _core
from ._arrays import Path
from ._graph import Graph
from ._grid import Grid
from ._rasters import is_data_array, raster
from ._reading import read_options
from ._rules import GridRules, grid_rules
from ._terrain import Slope, check_terrain, checked_heights, is_named, slope_rule
from ._words import COORDS, TRAVEL_MODES, Coords, TravelMode

_EDGE_RULES = {None: _core.EDGES_AUTO, True: _core.EDGES_DIRECTED, False: _core.EDGES_UNDIRECTED}


def _legend_text(legend: Path | Mapping[Any, Any] | None) -> str | None:
    if isinstance(legend, Mapping):
        return ",".join(f"{key}={value}" for key, value in legend.items())
    return None if legend is None else os.fspath(legend)


def _burns(burn: Any) -> _core.Texts:
    """Each as "FILE=COST"."""
    if isinstance(burn, str):
        return (burn,)
    texts = []
    for layer in burn.items() if isinstance(burn, Mapping) else burn:
        if not isinstance(layer, str) and not (len(layer) == 2 and is_named(layer[0])):
            raise TypeError("burn takes files with their costs; lay shapes with Grid.burn")
        texts.append(layer if isinstance(layer, str) else f"{os.fspath(layer[0])}={layer[1]}")
    return tuple(texts)


def _terrain_in_memory(elevation: Any, slope: Any) -> _core.Terrain | None:
    """The parts of a terrain that no word or file gives."""
    has_heights = elevation is not None and not is_named(elevation)
    has_table = slope is not None and not is_named(slope)
    if is_data_array(elevation):
        raise TypeError(
            "elevation is a file or a plain array here; Grid.from_costs takes a DataArray"
        )
    if not has_heights and not has_table:
        return None
    heights, kind = (
        checked_heights(raster(elevation, "elevation"), "") if has_heights else (None, 0)
    )
    return heights, kind, *slope_rule(slope if has_table else None), inf, 1.0


def _encoded(name: Any) -> bytes | None:
    return os.fsencode(name) if is_named(name) else None


def load(
    path: Path,
    *,
    format: str | None = None,  # noqa: A002
    legend: Path | Mapping[Any, str | float] | None = None,
    burn: Mapping[Any, str | float] | Iterable[str | tuple[Path, str | float]] = (),
    elevation: Path | ArrayLike | None = None,
    slope: Slope | None = None,
    max_grade: float = inf,
    seconds: bool = False,
    unknown_cost: float = inf,
    costmap_k: float | None = None,
    nodes: Path | None = None,
    directed: bool | None = None,
    travel: TravelMode = "none",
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
        legend: Costs for characters, values or colours: "0=wall,T=5" or {0: "wall", "T": 5}. Or
            the file of a table of `class` with `cost`, or with `speed` in km/h.
        burn: Files of lines or polygons to lay over a raster, in this order, each with a cost,
            "wall", or a field for the legend: {"roads.gpkg": "class", "rivers.shp": "wall"}.
        elevation: Heights in metres: a raster's file on any grid, or an array of the map's shape.
        slope: See `GridOptions`, as for the next two. Without `elevation`, the map is the heights.
        max_grade: Steps steeper than this, up or down, are barred.
        seconds: Say that costs are times in seconds.
        unknown_cost: Of a ROS map's or costmap's unknown cells. By default they are walls.
        costmap_k: A costmap value v up to 252 costs 1 + k v / 252.
        nodes: A graph's file of coordinates.
        directed: How to take the rows of an edge list that do not say which way they run.
        travel: Whose streets and speeds an OpenStreetMap file gives: "car", "bike" or "foot".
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
    options = (
        format,
        _legend_text(legend),
        unknown_cost,
        costmap_k,
        None if nodes is None else os.fsencode(nodes),
        _EDGE_RULES[directed],
        COORDS[coords],
        planar,
        read_options(columns=columns, layer=layer, band=band, encoding=encoding),
        _burns(burn),
    )
    if elevation is not None:
        check_terrain(True, slope, max_grade)
    named = _encoded(elevation), _encoded(slope), max_grade, TRAVEL_MODES[travel]
    terrain = _terrain_in_memory(elevation, slope)
    handle = _core.load(os.fsencode(path), options + named, grid_rules(rules), terrain)
    if seconds:
        _core.set_seconds(handle, True)
    is_grid = _core.outline(handle)[0] == _core.GRID
    for_grids = sorted(rules.keys() - {"cpu"})
    if for_grids and not is_grid:
        raise ValueError(f"{for_grids[0]} is for grids, and {os.fspath(path)} is a graph")
    loaded = Grid._around(handle) if is_grid else Graph._around(handle)
    # A later file takes the map's own terrain, and need only know whether it holds the heights.
    holds_heights = elevation is None and slope is not None
    loaded._loading = (*options, None, b"none" if holds_heights else None, inf, named[-1])
    return loaded

"""Farms, barns and allowed land, from files and from rasters of people."""

from __future__ import annotations

import os
from typing import Any

import numpy as np

from . import _core
from ._allowed import Allowed
from ._arrays import Floats, Path, numbers
from ._native import NativeMap
from ._native_graph import NativeGraph
from ._rasters import Raster, is_data_array, lined_up, raster
from ._records import Farms
from ._words import CUT_OFFS, CutOff


def optional_floats(values: bytes | None) -> Floats | None:
    """An array that the caller may change."""
    return None if values is None else np.frombuffer(values).copy()


def _as_farms(on: NativeMap, places: _core.Places) -> Farms:
    nodes, weights, ids, loads, capacities = places[:5]
    farms = Farms(
        on.places(np.frombuffer(nodes, np.uint32)), np.frombuffer(weights).copy(), ids or []
    )
    farms.loads, farms.capacities = optional_floats(loads), optional_floats(capacities)
    farms._named, farms._only_loads, farms.population, farms._outside = places[5:9]
    farms.moved = optional_floats(places[9])
    return farms


def cut_off_rule(cut_off: CutOff | None, *, population: bool) -> int:
    """A wf_cut_off. Nobody sees at a glance which of a population are cut off, so it is asked."""
    if cut_off is None:
        return _core.REFUSE_CUT_OFF if population else CUT_OFFS["serve"]
    return CUT_OFFS[cut_off]


def read_farms(
    on: NativeMap, path: Path, options: _core.ReadOptions, cut_off: CutOff | None = None
) -> Farms:
    """The body of `Map.read_farms`."""
    rule = cut_off_rule(cut_off, population=True)
    handle, farms = _core.read_farms(on.handle, os.fsencode(path), options, rule)
    return _as_farms(on.gained(handle), farms)


def read_barns(on: NativeMap, path: Path, options: _core.ReadOptions) -> Farms:
    """The body of `Map.read_barns`."""
    handle, barns = _core.read_barns(on.handle, os.fsencode(path), options)
    return _as_farms(on.gained(handle), barns)


def read_places(on: NativeMap, path: Path, options: _core.ReadOptions) -> Farms:
    """Points of which only the ids count."""
    handle, places = _core.read_places(on.handle, os.fsencode(path), options)
    return _as_farms(on.gained(handle), places)


def read_allowed(on: NativeMap, path: Path, options: _core.ReadOptions) -> Allowed:
    """The body of `Map.read_allowed`."""
    handle, candidates = _core.read_allowed(on.handle, os.fsencode(path), options)
    on = on.gained(handle)
    mask = Allowed._of(candidates, on.shape)
    if on.streets and isinstance(on, NativeGraph):
        mask._numbering = on.numbering
    return mask


def extended(
    on: NativeMap, allowed: Path, existing: Path | None
) -> tuple[NativeMap, Allowed, Farms | None] | None:
    """A point set with the points of these files after its own; None if it has them all."""
    barn_file = None if existing is None else os.fsencode(existing)
    found = _core.extend_point_set(on.handle, barn_file, os.fsencode(allowed))
    if found is None:
        return None
    handle, barns, candidates = found
    larger = NativeGraph(handle)
    land = Allowed._of(candidates, larger.shape)
    return larger, land, None if barns is None else _as_farms(larger, barns)


# ---- Populations in memory ----


def is_raster(on: NativeMap, given: Any) -> bool:
    """Whether these are numbers over an area. Rows of two are points, unless they have a place."""
    array = given if hasattr(given, "dtype") else np.asanyarray(given)
    if array.ndim < 2 or array.dtype.kind not in "iuf":
        return False
    if on.width and array.shape[-1] != 2:
        return True
    return is_data_array(given) and raster(given, "farms").transform is not None


def _beside_map(on: NativeMap, values: Any, what: str) -> Raster:
    """With a transform only if its cells are not the map's."""
    try:
        return Raster(lined_up(values, on.outline(), what).values())
    except ValueError:
        layer = raster(values, what)
        if not layer.transform or (on.width and not on.frame):
            raise
        return layer


def population(on: NativeMap, values: Any, what: str, cut_off: CutOff | None) -> Farms:
    """A farm for each point that a raster's people fall on."""
    layer = _beside_map(on, values, what)
    cells = np.ascontiguousarray(numbers(layer.values(), what, masked=0), np.float64)
    place = layer.transform and (layer.transform, layer.crs and _core.system_wkt(layer.crs))
    rule = cut_off_rule(cut_off, population=True)
    return _as_farms(on, _core.place_population(on.handle, cells, place, rule))

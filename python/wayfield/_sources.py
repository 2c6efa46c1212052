"""The sources and targets of fields, from points, masks, shapes or files."""

from __future__ import annotations

import os
import sys
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import ArrayLike

from . import _core
from ._arrays import Floats, Path, numbers, packed
from ._native import NativeMap, Points
from ._reading import read_options
from ._records import Farms, Sources
from ._shapes import Shapes, is_shapes

Ends: TypeAlias = Points | Sources | Farms | Path
"""Points, a mask, any shapes, or a file of them."""

StartCosts: TypeAlias = ArrayLike | str | None
"""One for all, one for each point or feature, an array over the map, or a column's name."""


_RECORDS = (Sources, Farms)


def _is_file(on: NativeMap, given: object) -> bool:
    """On a graph, a str is a node's id."""
    return on.width > 0 if isinstance(given, str) else hasattr(given, "__fspath__")


def as_record(on: NativeMap, ends: _core.Ends) -> Sources:
    """The extension's form, as callers get it."""
    nodes, start_costs, features, _, ids = ends
    points = on.places(np.frombuffer(nodes, np.uint32))
    return Sources(
        points,
        np.frombuffer(start_costs).copy() if start_costs else np.zeros(len(points)),
        np.frombuffer(features, np.uint32).astype(np.int64) if features else np.arange(len(points)),
        None if ids is None else list(ids),
    )


def for_each(values: ArrayLike, count: int, what: str) -> Floats:
    """Numbers of which one may stand for all."""
    array = numbers(values, what).astype(np.float64)
    if array.shape not in ((), (count,)):
        raise ValueError(f"{what} must be one number or {count}, not of the shape {array.shape}")
    return np.broadcast_to(array, count)


def of_features(shapes: Shapes, given: StartCosts, what: str) -> Floats | None:
    """Each feature's start cost, by default from its column `start_cost`."""
    column = shapes.find_column("start_cost") if given is None else given
    if isinstance(column, str):
        return shapes.amounts(column)
    return None if column is None else for_each(column, len(shapes), what)


def _from_record(on: NativeMap, record: Sources | Farms) -> _core.Ends:
    nodes = on.nodes(record.points).ravel()
    ids = None if record.ids is None else tuple(map(str, record.ids))
    if isinstance(record, Farms):
        return nodes.tobytes(), None, None, len(nodes), ids
    features = np.asarray(record.features, np.uint32)
    count = len(ids) if ids else int(features.max(initial=0)) + 1
    costs = for_each(record.start_costs, len(nodes), "start_costs")
    return nodes.tobytes(), costs.tobytes() if costs.any() else None, features.tobytes(), count, ids


def _without_costs(on: NativeMap, given: Any, what: str) -> _core.Ends:
    if isinstance(given, _RECORDS):
        return _from_record(on, given)
    if _is_file(on, given):
        return _core.read_sources(on.handle, os.fsencode(given), read_options())
    nodes = on.nodes_of_set(given, what)
    return nodes.tobytes(), None, None, nodes.size, None


def _at_nodes(on: NativeMap, ends: _core.Ends, given: Any, what: str) -> Floats:
    nodes, _, features, count, _ = ends
    if isinstance(given, str):
        raise TypeError(f"{what} names a column only of shapes; a file's is chosen by read_sources")
    if np.ndim(given) > 1 or (np.shape(given) == on.shape and count != on.shape[0]):
        layer = np.frombuffer(packed(on.layer(given, what), what, on.shape, np.float64))
        return layer[np.frombuffer(nodes, np.uint32)]
    each = for_each(given, count, what)
    return each if features is None else each[np.frombuffer(features, np.uint32)]


def gather(on: NativeMap, given: Any, costs: StartCosts, what: str) -> _core.Ends:
    """Sources or targets as the extension reads them. `what` is which of the two they are."""
    node = on.plain_node(given)
    if node >= 0 and costs is None:
        return node.to_bytes(4, sys.byteorder), None, None, 1, None
    keyword = "start_costs" if what == "sources" else "target_costs"
    if is_shapes(given):
        shapes = Shapes(given)
        nodes, _, features, count, _ = on.cover(shapes)
        names = shapes.ids()
        ends: _core.Ends = nodes, None, features, count, None if names is None else tuple(names)
        if np.ndim(costs) < 2:  # type: ignore[arg-type]
            costs = of_features(shapes, costs, keyword)
    else:
        ends = _without_costs(on, given, what)
    if costs is not None:
        ends = ends[0], _at_nodes(on, ends, costs, keyword).tobytes(), *ends[2:]
    return ends


def snapped(on: NativeMap, radius: float, *ends: _core.Ends) -> list[_core.Ends]:
    """Sources, and perhaps targets, with the features that have no free node moved off walls."""
    moved = _core.snap_sources(on.handle, radius, *ends)
    return [(nodes.tobytes(), *each[1:]) for nodes, each in zip(moved, ends, strict=False)]


def named_points(on: NativeMap, given: Any, what: str) -> _core.NamedPoints:
    """One node for each place, and the places' ids: the rows or the columns of a matrix."""
    if _is_file(on, given):
        nodes, _, ids = _core.read_places(on.handle, os.fsencode(given), read_options(), False)
        return nodes, tuple(ids)
    if isinstance(given, Farms):
        return on.nodes(given.points).tobytes(), tuple(map(str, given.ids))
    if is_shapes(given):
        shapes = Shapes(given)
        names = shapes.ids()
        return on.point_nodes(shapes).tobytes(), None if names is None else tuple(names)
    listed = on.nodes_of_set(given, what).ravel()
    return listed.tobytes(), on.ids_of(listed)

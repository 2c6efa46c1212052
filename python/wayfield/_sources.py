"""The sources and targets of fields, from points, masks, shapes or files."""

from __future__ import annotations

import os
import re
import sys
from collections.abc import Sequence
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import ArrayLike

from . import _core
from ._arrays import Floats, Path, numbers, packed
from ._native import NativeMap, Points
from ._places import read_places
from ._reading import read_options
from ._records import Farms, Sources
from ._shapes import Shapes, first_few, is_shapes, shapes_of, warn

Ends: TypeAlias = Points | Sources | Farms | Path
"""Points, a mask, any shapes, or a file of them."""

StartCosts: TypeAlias = ArrayLike | str | None
"""One for all, one for each point or feature, an array over the map, or a column's name."""


_RECORDS = (Sources, Farms)

_LIKE_START_COST = re.compile(r"(start(ing)?|target)[\W_]*cost|cost[\W_]*start", re.I)


def is_file(on: NativeMap, given: object) -> bool:
    """On a graph, a str is a node's id."""
    return on.width > 0 if isinstance(given, str) else hasattr(given, "__fspath__")


def read_sources(on: NativeMap, path: Path, options: _core.ReadOptions) -> Sources:
    """The body of `Map.read_sources`."""
    handle, ends = _core.read_sources(on.handle, os.fsencode(path), options)
    nodes, start_costs, features, _, ids = ends
    points = on.gained(handle).places(np.frombuffer(nodes, np.uint32))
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
    if column is not None:
        return for_each(shapes.aligned(column, what), len(shapes), what)
    for name in shapes.columns:
        if _LIKE_START_COST.search(str(name)):
            raise ValueError(
                f"the shapes have a column {name!r}, but none 'start_cost'; say {what}={name!r} "
                f"if it is in the unit of the map's costs, or {what}=0 to leave it out"
            )
    return None


def _from_record(on: NativeMap, record: Sources | Farms) -> _core.Ends:
    nodes = on.nodes(record.points).ravel()
    ids = tuple(map(str, record.ids)) if record.ids else None
    if isinstance(record, Farms):
        return nodes.tobytes(), None, None, len(nodes), ids
    features = np.asarray(record.features, np.uint32)
    count = len(ids) if ids else int(features.max(initial=0)) + 1
    costs = for_each(record.start_costs, len(nodes), "start_costs")
    return nodes.tobytes(), costs.tobytes() if costs.any() else None, features.tobytes(), count, ids


def _without_costs(on: NativeMap, given: Any, what: str, snap: float) -> _core.Ends:
    if isinstance(given, _RECORDS):
        return _from_record(on, given)
    if is_file(on, given):
        return _core.read_sources(on.handle, os.fsencode(given), read_options(on.reach(snap)))[1]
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


def gather(on: NativeMap, given: Any, costs: StartCosts, what: str, snap: float) -> _core.Ends:
    """Sources or targets as the extension reads them. `what` is which of the two they are."""
    node = on.plain_node(given)
    if node >= 0 and costs is None:
        return node.to_bytes(4, sys.byteorder), None, None, 1, None
    keyword = "start_costs" if what == "sources" else "target_costs"
    if is_shapes(given):
        shapes = shapes_of(given)
        nodes, _, features, count, _ = on.cover(shapes, reach=on.reach(snap))
        names = shapes.ids()
        ends: _core.Ends = nodes, None, features, count, None if names is None else tuple(names)
        if np.ndim(costs) < 2:  # type: ignore[arg-type]
            costs = of_features(shapes, costs, keyword)
    else:
        ends = _without_costs(on, given, what, snap)
    if costs is not None:
        ends = ends[0], _at_nodes(on, ends, costs, keyword).tobytes(), *ends[2:]
    return ends


def are_features(on: NativeMap, given: Any) -> bool:
    """Whether places are shapes, a file or a record, in which their walls are not plain to see."""
    return isinstance(given, _RECORDS) or is_file(on, given) or is_shapes(given)


def report_stranded(
    stranded: list[tuple[int, bool]],
    count: int,
    ids: Sequence[str] | None,
    what: str,
    remedy: str = "snap= moves a point to a free one within that length",
) -> None:
    """Warns of the features on walls. Each comes as its index, and whether a part of it is free."""
    for partly, state in (False, "lie on walls"), (True, "have separate parts on walls"):
        chosen = [index for index, has_free in stranded if has_free == partly]
        if chosen:
            names = first_few([ids[i] for i in chosen]) if ids else f"index {first_few(chosen)}"
            warn(
                f"{len(chosen)} of {count} {what} {state}, where nothing is reached: {names}; "
                f"{remedy}, and under a line or an area give the cells a cost instead of a wall"
            )


def settled(
    on: NativeMap, radius: float, given: tuple[Any, ...], *ends: _core.Ends
) -> Sequence[_core.Ends]:
    """Sources, and perhaps targets, moved off walls. Warns of the features that stay on one."""
    checked = [are_features(on, each) for each in given]
    if not radius and True not in checked:
        return ends
    answer = _core.snap_sources(on.handle, radius, *ends)
    moved, stranded = answer[:2], answer[2]
    first = 0
    for each, check, what in zip(ends, checked, ("sources", "targets"), strict=False):
        count, ids = each[3:]
        own = [(index - first, partly) for index, partly in stranded if 0 <= index - first < count]
        if check:
            report_stranded(own, count, ids, what)
        first += count
    return [(nodes.tobytes(), *each[1:]) for nodes, each in zip(moved, ends, strict=False)]


def check_places(on: NativeMap, given: Any, places: _core.NamedPoints, what: str) -> None:
    """Warns of the rows or the columns of a matrix that lie on walls."""
    if are_features(on, given):
        nodes, ids = places
        count = len(nodes) // 4
        stranded = _core.snap_sources(on.handle, 0, (nodes, None, None, count, None))[2]
        report_stranded(stranded, count, ids, what)


def named_points(on: NativeMap, given: Any, what: str, snap: float) -> _core.NamedPoints:
    """One node for each place, and the places' ids: the rows or the columns of a matrix."""
    if is_file(on, given):
        given = read_places(on, given, read_options(on.reach(snap)))
    if isinstance(given, Farms):
        return on.nodes(given.points).tobytes(), tuple(map(str, given.ids)) or None
    if is_shapes(given):
        shapes = shapes_of(given)
        names = shapes.ids()
        nodes = on.point_nodes(shapes, on.reach(snap)).tobytes()
        return nodes, None if names is None else tuple(names)
    listed = on.nodes_of_set(given, what).ravel()
    return listed.tobytes(), on.ids_of(listed)

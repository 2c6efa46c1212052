"""From streets and the places of one request to a graph that has a stop at each, and its nodes.

The graph that was asked never changes. Stops take a copy of it, so all of a request's positions are
put at once; a file takes a copy of its own, in which the library reads it.
"""

from __future__ import annotations

from collections.abc import Callable, Sequence
from math import nan
from typing import Any, NamedTuple, TypeAlias

import numpy as np

from . import _core
from ._allowed import Allowed
from ._arrays import Floats, Nodes, Path
from ._native import NativeMap
from ._native_graph import NativeGraph
from ._node_array import NodeArray, Numbering
from ._reading import read_options
from ._records import Farms, Sources
from ._shapes import Shapes, has_no_rows, is_shapes, shapes_of
from ._systems import WGS_84

Reader: TypeAlias = Callable[[NativeMap, Path, "_core.ReadOptions"], Farms | Sources | Allowed]

_NOWHERE = np.empty((0, 2))


class Placed(NamedTuple):
    """A request's places in the forms that `on` takes, and how far their positions moved."""

    on: NativeMap
    places: Sequence[Any]
    moved: Sequence[Floats | None]


class _Wish(NamedTuple):
    """Positions that need stops, and how their nodes make the argument that they came in."""

    positions: Floats
    finish: Callable[[NativeGraph, Nodes], Any]
    are_new: bool = False


def _numbering_of(given: Any) -> Numbering | None:
    """That of nodes which an earlier request gave, if any of them is a stop."""
    points = given.points if isinstance(given, Farms | Sources) else given
    numbering: Numbering | None = getattr(points, "_numbering", None)
    if numbering is None or not len(numbering.stops):
        return None
    has_stops = isinstance(points, Allowed) or (points >= numbering.first).any()
    return numbering if has_stops else None


def _adopted(on: NativeGraph, given: Any) -> NativeGraph:
    """The graph that these places were put on, if it has all that `on` has."""
    numbering = _numbering_of(given)
    other = numbering and numbering.on
    if other and other.root is on.root and on.numbering.holds_on(other.numbering):
        return other
    return on


def _in_world(on: NativeGraph, shapes: Shapes) -> Floats:
    """Shapes without a system, and any on a graph without one, are in the graph's own."""
    target = on.crs or (on.lonlat and shapes.crs and _core.system_wkt(WGS_84))
    if not shapes.crs or not target or shapes.wkt == target:
        return shapes.positions
    return _core.convert(shapes.wkt, target, shapes.positions.tobytes())


def _of_shapes(on: NativeGraph, shapes: Shapes) -> _Wish:
    if not shapes.are_points:
        return _Wish(_NOWHERE, lambda *_: shapes)
    return _Wish(_in_world(on, shapes), lambda _, nodes: shapes.at_stops(nodes), are_new=True)


def _of_foreign(given: Any, numbering: Numbering) -> _Wish:
    """The stops of another request are made again where they are."""
    is_record = isinstance(given, Farms | Sources)
    points = given.points if is_record else given
    old = np.flatnonzero(points) if isinstance(points, Allowed) else np.array(points)
    is_stop = old >= numbering.first

    def finish(on: NativeGraph, nodes: Nodes) -> Any:
        new = old.copy()
        new[is_stop] = nodes
        if isinstance(points, Allowed):
            return points._renumbered(old, new, on.shape[0])
        return given._replace(points=on.marked(new)) if is_record else on.marked(new)

    return _Wish(numbering.stops[old[is_stop] - numbering.first], finish)


def _widened(on: NativeGraph, mask: Any) -> Any:
    """A mask over a graph with fewer stops leaves out the others."""
    if isinstance(mask, Allowed):
        nodes = np.flatnonzero(mask)
        return mask._renumbered(nodes, nodes, on.shape[0])
    return np.pad(np.ma.filled(np.asanyarray(mask), False), (0, on.shape[0] - len(mask)))


def _wish(on: NativeGraph, asked: NativeGraph, given: Any) -> _Wish:
    numbering = _numbering_of(given)
    if numbering and not numbering.holds_on(on.numbering):
        return _of_foreign(given, numbering)
    if given is None or isinstance(given, Farms | Sources | NodeArray):
        return _Wish(_NOWHERE, lambda *_: given)
    if is_shapes(given) and not has_no_rows(given):
        return _of_shapes(on, shapes_of(given))
    if (positions := on.positions_in(given)) is not None:
        shape = positions.shape[:-1]
        return _Wish(positions, lambda on, nodes: on.marked(nodes.reshape(shape)), are_new=True)
    if numbering or (asked.is_mask(given) and len(given) in (asked.shape[0], on.root.shape[0])):
        return _Wish(_NOWHERE, lambda on, _: _widened(on, given))
    return _Wish(_NOWHERE, lambda *_: given)


def _moved(given: Any, wish: _Wish, lengths: Floats) -> Floats | None:
    if wish.are_new:
        return lengths.reshape(wish.positions.shape[:-1])
    return given.moved if isinstance(given, Farms) else None


def place(on: NativeMap, snap: float, *given: Any, readers: Sequence[Reader | None] = ()) -> Placed:
    """Puts a request's places on streets. Any other map takes them as they are.

    Args:
        on: The map that was asked.
        snap: How far a position may be from a street; 0 for the graph's default.
        *given: Each argument that holds places, in any form.
        readers: For each that may be a file, how to read it.
    """
    if not (on.streets and isinstance(on, NativeGraph)):
        return Placed(on, given, [None] * len(given))
    asked, places, limit = on, list(given), snap or nan
    for each in places:
        on = _adopted(on, each)
    for index, read in enumerate(readers):
        if read and hasattr(places[index], "__fspath__"):
            places[index] = read(on, places[index], read_options(limit))
            on = _adopted(on, places[index])
    wishes = [_wish(on, asked, each) for each in places]
    positions = [wish.positions.reshape(-1, 2) for wish in wishes]
    on, nodes, lengths = on.put(limit, np.concatenate(positions).tobytes())
    ends = np.cumsum([len(each) for each in positions])[:-1]
    return Placed(
        on,
        [wish.finish(on, each) for wish, each in zip(wishes, np.split(nodes, ends), strict=True)],
        list(map(_moved, places, wishes, np.split(lengths, ends))),
    )

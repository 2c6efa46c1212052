"""A graph as the extension holds it: its ids, its keys and its stops."""

from __future__ import annotations

import weakref
from collections import ChainMap
from collections.abc import Mapping
from functools import cached_property
from math import nan
from operator import index
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from . import _core
from ._arrays import (
    NO_NODE,
    Floats,
    Indices,
    Nodes,
    indices,
    numbers,
)
from ._keys import Keys
from ._native import NativeMap, Points
from ._node_array import NodeArray, Numbering
from ._rasters import is_data_array
from ._records import Origin
from ._shapes import Shapes, is_shapes
from ._systems import WGS_84
from ._words import COORDS

if TYPE_CHECKING:
    from ._graph import Graph


class Recipe(NamedTuple):
    """How to make a graph with stops again: the positions to put on another, call after call."""

    base: NativeGraph
    calls: tuple[tuple[float, bytes], ...]

    def make(self) -> NativeGraph:
        on = self.base
        for call in self.calls:
            on = on.put(*call)[0]
        return on


class NativeGraph(NativeMap):
    """A point is a node's index or its id.

    Attributes:
        source: Of streets with stops, the graph without any, whose edits they follow.
        keys: The nodes of networkx, where those are points in place of indices.
        recipe: Of stops that one request made, and that no user holds.
        lists_edges: Whether its files of routes have been told to name edges.
        holder: The `Graph` around it.
    """

    keys: Keys | None = None
    recipe: Recipe | None = None
    lists_edges = False
    holder: weakref.ref[Graph] | None = None

    def __init__(self, handle: _core.Handle, source: NativeGraph | None = None) -> None:
        super().__init__(handle)
        self.source = source
        if source:
            self.keys = source.keys

    def graph(self) -> Graph:
        from ._graph import Graph

        return (self.holder and self.holder()) or Graph._holding(self)

    # ---- Its place in the world ----

    @cached_property
    def crs(self) -> str:
        """As WKT, or ""."""
        return self.source.crs if self.source else Origin(*_core.origin(self.handle)[1:]).crs

    @cached_property
    def lonlat(self) -> bool:
        """Whether the library holds its positions in degrees."""
        return bool(_core.describe(self.handle)["lonlat"])

    @cached_property
    def has_positions(self) -> bool:
        """Whether its nodes have any."""
        return self.streets or _core.graph_positions(self.handle) is not None

    @property
    def world_crs(self) -> str | None:
        return self.crs or (WGS_84 if self.lonlat else None)

    # ---- Stops ----

    @property
    def root(self) -> NativeGraph:
        """The graph without stops."""
        return self.source or self

    @cached_property
    def _stops(self) -> Floats:
        nodes = np.arange(self.root.shape[0], self.shape[0], dtype=np.uint32)
        if not len(nodes):
            return np.empty((0, 2))
        return _core.positions(self.handle, COORDS["world"], nodes.tobytes())

    @property
    def numbering(self) -> Numbering:
        """What its indices stand for."""
        return Numbering(self.root.shape[0], self._stops, self)

    def gained(self, handle: _core.Handle | None) -> NativeGraph:
        return self if handle is None else NativeGraph(handle, self.root)

    def put(self, snap: float, positions: bytes) -> tuple[NativeGraph, Nodes, Floats]:
        """Streets with a stop at each position, the positions' nodes, and how far they moved."""
        if not positions:
            return self, np.empty(0, np.uint32), np.empty(0)
        handle, (nodes, moved) = _core.put(self.handle, snap, positions)
        on = self.gained(handle)
        if on is not self:
            base, calls = self.recipe or (self, ())
            on.recipe = Recipe(base, (*calls, (snap, positions)))
        return on, nodes, moved

    def positions_in(self, given: Any) -> Floats | None:
        """On streets, pairs of floats are positions."""
        if not self.streets or isinstance(given, NodeArray | str) or is_data_array(given):
            return None
        if self.keys and self.keys.claims(given, self.shape[0]):
            return None
        array = _plain_array(given)
        if array.shape[-1:] != (2,):
            return None
        if array.dtype.kind in "iu" and (array.ndim > 1 or type(given) is tuple):
            raise ValueError(
                "on streets, pairs of whole numbers could be positions or nodes; give positions as "
                "floats, and nodes as a flat list or by their ids"
            )
        return numbers(array, "positions").astype(np.float64) if array.dtype.kind == "f" else None

    def is_mask(self, given: Any) -> bool:
        """Whether these are booleans in a row."""
        array = _plain_array(given)
        return array.dtype == bool and array.ndim == 1

    def marked(self, nodes: Any) -> Indices:
        """Indices that any later question takes for what they are."""
        return NodeArray._of(nodes, self.numbering) if self.streets or self.keys else nodes

    def places(self, nodes: Nodes) -> Indices:
        return self.marked(super().places(nodes))

    def cover(self, shapes: Shapes, *, each: bool = False, reach: float = nan) -> _core.Ends:
        if self.streets and shapes.stops is None and shapes.are_points:
            raise ValueError(_NEEDS_NODES)
        return super().cover(shapes, each=each, reach=reach)

    # ---- Ids and indices ----

    @cached_property
    def _own_ids(self) -> NDArray[np.object_]:
        """Those that its source lacks."""
        return np.array(_core.node_ids(self.handle), object)

    @cached_property
    def ids(self) -> NDArray[np.object_]:
        """Each node's id as a str."""
        ids = np.concatenate([self.source.ids, self._own_ids]) if self.source else self._own_ids
        ids.flags.writeable = False
        return ids

    def names(self, nodes: Indices) -> list[Any]:
        """The keys of these nodes, or else their ids."""
        known = self.keys.objects if self.keys else self.root.ids
        first = len(known)
        return [known[i] if i < first else self._own_ids[i - first] for i in nodes.tolist()]

    @cached_property
    def _node_of_id(self) -> Mapping[str, int]:
        first = self.source.shape[0] if self.source else 0
        own = {name: node for node, name in enumerate(self._own_ids, first)}
        return ChainMap(self.source._node_of_id, own) if self.source else own  # type: ignore[arg-type]

    def plain_node(self, point: Any) -> int:
        if isinstance(point, str):
            return self._node_of_id.get(point, -1)
        if isinstance(point, NodeArray):
            return -1
        if self.keys:
            return self.keys.find(point, self.shape[0])
        try:
            node = index(point)
        except TypeError:
            return -1
        return node if 0 <= node < self.shape[0] else -1

    def _as_indices(self, points: Any) -> Any:
        """Keys become indices. Positions, and the stops of other graphs, are refused."""
        if not (self.streets or self.keys) or is_shapes(points):
            return points
        if isinstance(points, NodeArray):
            theirs = points._numbering
            if theirs and not theirs.holds_on(self.numbering) and (points >= theirs.first).any():
                raise ValueError("these are stops of another request; ask its answer's `graph`")
            return points
        if self.positions_in(points) is not None:
            raise ValueError(_NEEDS_NODES)
        if not self.keys or self.is_mask(points):
            return points
        return self.keys.nodes(points, self.shape[0], self._find_id)

    def nodes(self, points: Points) -> Nodes:
        return super().nodes(self._as_indices(points))

    def nodes_of_set(self, points: Any, what: str) -> Nodes:
        return super().nodes_of_set(self._as_indices(points), what)

    def listed_nodes(self, points: NDArray[Any]) -> Nodes:
        given = np.asanyarray(points)
        if given.dtype.kind not in "OTU":
            return indices(given, "node indices (an id is a str)", self.shape[0])
        nodes = [self._find_id(name) for name in given.ravel().tolist()]
        return np.array(nodes, np.uint32).reshape(given.shape)

    def _find_id(self, name: object) -> int:
        node = NO_NODE
        if isinstance(name, str):
            node = self._node_of_id.get(name) or _core.find_id(self.handle, name)
        if node == NO_NODE:
            raise ValueError(f"no node has the id {name!r}")
        return node

    def ids_of(self, nodes: Nodes) -> _core.Texts:
        return tuple(self.ids[nodes])


_NEEDS_NODES = "this takes nodes, not positions on streets; locate_world gives the nearest node"


def _plain_array(given: Any) -> NDArray[Any]:
    """Keys of several lengths make no array."""
    try:
        array: NDArray[Any] = np.asanyarray(given)
    except ValueError:
        return np.empty(0, object)
    return array

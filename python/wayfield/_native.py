"""A map as the extension holds it, and the way between callers' points and its nodes.

This is all that routes, fields, replanners and sitings know of their map.
"""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Sequence
from functools import cached_property
from math import nan
from operator import index
from typing import TYPE_CHECKING, Any, TypeAlias

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _core
from ._arrays import (
    Indices,
    Nodes,
    cells_on,
    refuse_mask_of_numbers,
)
from ._labels import Labels, labels_for
from ._rasters import Raster, is_data_array, lined_up
from ._records import Frame, Origin
from ._shapes import Geometries, Shapes, is_shapes, shapes_of

if TYPE_CHECKING:
    from ._graph import Graph

Point: TypeAlias = ArrayLike | Geometries
"""(row, column) on a grid; on a graph, a node's index or, as a str, its id; or a point shape.

On streets, also a position as two floats.
"""

Points: TypeAlias = ArrayLike | Geometries | Sequence[Geometries]
"""One point, a sequence or array of them, a boolean mask of the map's shape, or shapes."""

Place: TypeAlias = tuple[int, int] | int


def place(node: int, width: int) -> Place:
    """A node as callers name it. A graph has the width 0."""
    return divmod(node, width) if width else node


class NativeMap(ABC):
    """The protocol between a map and its answers.

    Attributes:
        handle: The extension's map.
        kind: Its wf_map_kind.
        width: The number of columns, or 0 on a graph.
        shape: That of every array over the map.
        streets: Whether positions on it become stops.
        batches: The last that ran, by its process and its number of threads.
        searchers: Those not in use. They keep their memory and tables between queries.
        labels: Those of the DataArray that the map was made from.
    """

    labels: Labels | None = None

    def __init__(self, handle: _core.Handle) -> None:
        self.handle = handle
        self.kind, count, height, self.width, self.streets = _core.outline(handle)
        self.shape: tuple[int, ...] = (height, self.width) if self.width else (count,)
        self.searchers = [_core.searcher_create(handle)]
        self.batches: dict[tuple[int, int], _core.Handle] = {}

    @abstractmethod
    def plain_node(self, point: Any) -> int:
        """The node of one point in plain integers, quickly; -1 for anything else."""

    @abstractmethod
    def listed_nodes(self, points: NDArray[Any]) -> Nodes:
        """The nodes of points, in the shape that they came in."""

    @abstractmethod
    def ids_of(self, nodes: Nodes) -> _core.Texts | None:
        """The names of these nodes, if nodes have any."""

    def name_of(self, node: int) -> str:
        """A node for a message."""
        return f"the cell {divmod(node, self.width)}" if self.width else f"node {node}"

    @cached_property
    def frame(self) -> Frame | None:
        """Where a grid lies in the world."""
        frame = Origin(*_core.origin(self.handle)[1:]).frame
        return None if frame is None else Frame(*frame)

    @property
    def seconds(self) -> bool:
        """Whether costs are known to be times in seconds."""
        return Origin(*_core.origin(self.handle)[1:]).seconds

    @property
    def world_crs(self) -> str | None:
        """The system of world coordinates, if that is known."""
        return (self.frame and self.frame.crs) or None

    @property
    def edge_version(self) -> int:
        """The version of a graph, along whose edges lines are traced at their present costs."""
        return 0 if self.width else _core.describe(self.handle)["version"]

    def require_version(self, version: int) -> None:
        """Refuses to trace costs from before an edit."""
        if self.edge_version != version:
            raise ValueError("the graph has been edited since; update the field, or ask again")

    def gained(self, handle: _core.Handle | None) -> NativeMap:
        """The map that places were put on: a new one only if streets gained stops."""
        return self

    def graph(self) -> Graph:
        """The map as users hold it."""
        raise _core.UnsupportedError("this answer is on a grid, not on a graph")

    def layer(self, values: Any, what: str) -> Any:
        """A DataArray as an array over the map, by its coordinates. Anything else stays."""
        if not is_data_array(values) or values.ndim < 2:
            return values
        return lined_up(values, self.outline(), what).values()

    def outline(self) -> Raster:
        """The map's place, for other rasters to be matched with."""
        transform, crs = self.frame[:2] if self.frame else (None, "")
        return Raster(np.broadcast_to(0, self.shape), transform, crs, labels=self.labels)

    def reach(self, snap: float) -> float:
        """How far from its node a source or a barn may be; NaN for the map's default.

        A point set cannot gain points, and costs from the nearest one are not the place's own.
        """
        return snap if self.kind == _core.POINTS else nan

    def data_array(self, values: Any, name: str | None, unit: str | None) -> Any:
        """The reverse of `layer`."""
        if not self.width:
            raise _core.UnsupportedError("only arrays over a grid become DataArrays")
        return (self.labels or labels_for(self.frame, self.shape)).data_array(values, name, unit)

    def cover(self, shapes: Shapes, *, each: bool = False, reach: float = nan) -> _core.Ends:
        """The nodes under any shapes. Unless `each` must cover one, a miss is only a warning."""
        if self.width:
            shapes.check_place(self.frame)
        covered = shapes.cover(self.handle, reach)
        shapes.report_missed(np.frombuffer(covered[2] or b"", np.uint32), refuse=each)
        return covered

    def point_nodes(self, shapes: Shapes, reach: float = nan) -> Nodes:
        """The node of each point."""
        shapes.require_points()
        one = shapes.single and len(shapes.parts) == 1
        nodes = np.frombuffer(self.cover(shapes.apart(), each=True, reach=reach)[0], np.uint32)
        return nodes.reshape(()) if one else nodes

    def nodes(self, points: Points) -> Nodes:
        """The nodes of points, of point shapes or of a mask."""
        if is_shapes(points):
            return self.point_nodes(shapes_of(points))
        given = np.asanyarray(points)
        return self._masked_nodes(points) if given.dtype == bool else self.listed_nodes(given)

    def _masked_nodes(self, mask: Any) -> Nodes:
        given = np.asanyarray(self.layer(mask, "a mask"))
        if given.shape != self.shape:
            raise ValueError(f"a mask must have the shape {self.shape}, not {given.shape}")
        return np.flatnonzero(np.ma.filled(given, False)).astype(np.uint32)

    def node(self, point: Point) -> int:
        """The node of exactly one point."""
        node = self.plain_node(point)
        if node >= 0:
            return node
        nodes = self.nodes(point)
        if nodes.size != 1:
            raise ValueError(f"expected one point, not {nodes.size}")
        return int(nodes.item())

    def packed_nodes(self, points: Points) -> int | bytes:
        """One node or many, as the extension reads them."""
        node = self.plain_node(points)
        return node if node >= 0 else self.nodes(points).tobytes()

    def node_set(self, points: Points, what: str) -> int | bytes:
        """As `packed_nodes`, for `nodes_of_set`."""
        node = self.plain_node(points)
        return node if node >= 0 else self.nodes_of_set(points, what).tobytes()

    def nodes_of_set(self, points: Any, what: str) -> Nodes:
        """As `nodes`, where a point that comes many times is a mistake, and any shape will do."""
        if is_shapes(points):
            return np.frombuffer(self.cover(shapes_of(points))[0], np.uint32)
        given = np.asanyarray(points)
        refuse_mask_of_numbers(given, what, self.shape)
        return self._masked_nodes(points) if given.dtype == bool else self.listed_nodes(given)

    def places(self, nodes: Nodes) -> Indices:
        """The points of nodes, in the shape that they came in."""
        places = _core.cells(nodes.tobytes(), self.width)
        return places if nodes.ndim == 1 else places.reshape(nodes.shape + places.shape[1:])


class NativeGrid(NativeMap):
    """A point is (row, column)."""

    def plain_node(self, point: Any) -> int:
        try:
            row, column = point
            row, column = index(row), index(column)
        except (TypeError, ValueError):
            return -1
        height, width = self.shape
        if 0 <= row < height and 0 <= column < width:
            return row * width + column
        return -1

    def listed_nodes(self, points: NDArray[Any]) -> Nodes:
        return cells_on(points, self.shape, np.uint32)

    def ids_of(self, nodes: Nodes) -> None:
        return None

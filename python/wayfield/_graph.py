"""Graphs and point sets."""

from __future__ import annotations

from collections.abc import Iterable
from functools import cached_property
from math import inf
from typing import Any, NamedTuple, Self

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _core
from ._arrays import Floats, Indices, Mask, indices, numbers, packed, whole
from ._map import Map
from ._native import NativeGraph
from ._pickles import State

# wf_edge.
EDGE = np.dtype([("from", "u4"), ("to", "u4"), ("cost", "f8"), ("one_way", "?")], align=True)


class Edges(NamedTuple):
    """A graph's edges at their present costs, with infinity for those that are blocked."""

    tails: Indices
    heads: Indices
    costs: Floats
    directed: Mask


def _create(
    count: int,
    edges: Edges | None,
    positions: ArrayLike | None,
    lonlat: bool,
    ids: Iterable[object] | None,
    crs: str = "",
) -> _core.Handle:
    if lonlat and positions is None:
        raise ValueError("lonlat needs positions")
    table = None
    if edges is not None:
        table = np.zeros(len(edges.tails), EDGE)
        table["from"], table["to"], table["cost"], table["one_way"] = edges
    return _core.graph_create(
        count,
        None if positions is None else packed(positions, "positions", (count, 2), np.float64),
        lonlat,
        None if table is None else table.tobytes(),
        None if ids is None else tuple(map(str, ids)),
        crs,
    )


def _holds_ids(values: NDArray[Any]) -> bool:
    if values.dtype.kind == "O":
        return all(isinstance(value, str) for value in values.flat)
    return values.dtype.kind in "TU"


def _number_ends(
    tails: NDArray[Any], heads: NDArray[Any], ids: list[object] | None
) -> tuple[Indices, Indices, list[object]]:
    """Ends that are given by id as indices, and the ids: by default, in order of appearance."""
    ends = np.stack([tails, heads], axis=1).ravel().tolist()
    names = list(dict.fromkeys(ends)) if ids is None else ids
    node_of_id = {str(name): node for node, name in enumerate(names)}
    try:
        nodes = np.array([node_of_id[end] for end in ends], np.int64)
    except KeyError as missing:
        raise ValueError(f"an edge names {missing}, which is not among the ids") from None
    return nodes[::2], nodes[1::2], names


def _count_nodes(
    tails: Indices, heads: Indices, positions: ArrayLike | None, ids: list[object] | None
) -> int:
    if positions is not None:
        return len(np.asarray(positions))
    if ids is not None:
        return len(ids)
    return int(max(tails.max(initial=0), heads.max(initial=0))) + 1


def _for_each_edge(values: ArrayLike, what: str, count: int, masked: float) -> NDArray[Any]:
    array = numbers(values, what, masked)
    if array.shape not in ((), (count,)):
        raise ValueError(f"there are {count} edges, but {what} has the shape {array.shape}")
    return array


class Graph(Map):
    """A map of nodes and edges. A point is a node's index from 0 or, as a str, its id."""

    _native_type = NativeGraph
    _native: NativeGraph

    @classmethod
    def from_edges(
        cls,
        tails: ArrayLike,
        heads: ArrayLike,
        costs: ArrayLike = 1.0,
        *,
        directed: ArrayLike = False,
        positions: ArrayLike | None = None,
        lonlat: bool = False,
        ids: Iterable[object] | None = None,
        node_count: int | None = None,
    ) -> Self:
        """A graph from arrays with an entry for each edge. Parallel edges and loops are fine.

        Args:
            tails: The node where each edge starts: its index or, as a str, its id.
            heads: The node where it ends, likewise.
            costs: 0 or more. Infinity or masked is a closed edge.
            directed: Whether edges run one way only: one value for all, or one for each.
            positions: Each node's (x, y). They speed up searches, whatever their unit.
            lonlat: Whether positions are longitude and latitude.
            ids: A name for each node. By default, those that the edges name, as they first appear.
            node_count: By default, that of the positions or ids, or as many as the edges name.
        """
        starts, ends = np.asanyarray(tails), np.asanyarray(heads)
        if starts.ndim != 1 or starts.shape != ends.shape:
            raise ValueError(
                f"tails of the shape {starts.shape} do not match heads of {ends.shape}"
            )
        names = None if ids is None else list(ids)
        if _holds_ids(starts) and _holds_ids(ends):
            if names is None and positions is not None:
                raise ValueError("with edges that name ids, positions need ids to give their order")
            starts, ends, names = _number_ends(starts, ends, names)
        starts, ends = whole(starts, "tails"), whole(ends, "heads")
        if node_count is None:
            node_count = _count_nodes(starts, ends, positions, names)
        one_way = _for_each_edge(directed, "directed", len(starts), masked=True)
        if one_way.dtype != bool and not np.isin(one_way, (0, 1)).all():
            raise ValueError("directed must be true or false, 1 or 0, for every edge")
        edges = Edges(
            indices(starts, "nodes", node_count).astype(np.int64),
            indices(ends, "nodes", node_count).astype(np.int64),
            _for_each_edge(costs, "costs", len(starts), masked=inf),
            one_way,
        )
        return cls._around(_create(node_count, edges, positions, lonlat, names))

    @classmethod
    def from_sparse(
        cls,
        matrix: Any,
        *,
        directed: bool = True,
        positions: ArrayLike | None = None,
        lonlat: bool = False,
        ids: Iterable[object] | None = None,
    ) -> Self:
        """A graph from a square SciPy sparse matrix, read as `scipy.sparse.csgraph` reads it.

        Each stored entry, even a 0, is an edge from its row to its column. The other arguments are
        those of `from_edges`.
        """
        if not hasattr(matrix, "tocsr"):
            raise TypeError(f"expected a SciPy sparse matrix, not {type(matrix).__name__}")
        rows, columns = matrix.shape
        if rows != columns:
            raise ValueError(f"the matrix must be square, not of the shape {matrix.shape}")
        entries = matrix.tocsr().tocoo()  # by way of CSR, which sums repeated entries
        return cls.from_edges(
            entries.row,
            entries.col,
            entries.data,
            directed=directed,
            positions=positions,
            lonlat=lonlat,
            ids=ids,
            node_count=rows,
        )

    @classmethod
    def from_points(
        cls, positions: ArrayLike, *, lonlat: bool = False, ids: Iterable[object] | None = None
    ) -> Self:
        """A graph in which a straight line, or a great circle in metres, joins every two points."""
        return cls._around(_create(len(np.asarray(positions)), None, positions, lonlat, ids))

    @property
    def ids(self) -> NDArray[np.object_]:
        """Each node's id as a str, so that `graph.ids[route.cells]` names a route's nodes."""
        return self._native.ids

    @property
    def positions(self) -> Floats | None:
        """A copy of each node's (x, y), if there are any."""
        found = _core.graph_positions(self._handle)
        return None if found is None else np.frombuffer(found).reshape(-1, 2).copy()

    def edges(self) -> Edges:
        """A copy of the edges. A point set lists only the pairs that were edited."""
        return self._edges(own=False)

    def _edges(self, own: bool) -> Edges:
        table = _core.graph_edges(self._handle, own).view(EDGE)
        return Edges(
            table["from"].astype(np.int64),
            table["to"].astype(np.int64),
            table["cost"].copy(),
            table["one_way"].copy(),
        )

    @cached_property
    def _numbered(self) -> bool:
        return all(name == str(node) for node, name in enumerate(self.ids))

    def _contents(self) -> State:
        edges, tolls = self._edges(own=True), _core.map_costs(self._handle, True)
        return {
            "point_set": self._native.kind == _core.POINTS,
            "edges": tuple(edges),
            "blocked_edges": np.flatnonzero(edges.costs != self.edges().costs),
            "tolls": tolls,
            "blocked": np.flatnonzero(tolls != self.costs()),
            "positions": self.positions,
            "lonlat": _core.describe(self._handle)["lonlat"],
            "ids": None if self._numbered else self.ids.tolist(),
        }

    def _restore(self, contents: State) -> None:
        edges, tolls = Edges(*contents["edges"]), contents["tolls"]
        stored = None if contents["point_set"] else edges
        places = contents["positions"], contents["lonlat"], contents["ids"], self._origin.crs
        self._adopt(_create(len(tolls), stored, *places))
        if contents["point_set"]:
            for tail, head, cost in zip(edges.tails, edges.heads, edges.costs, strict=True):
                self.set_cost(tail, head, cost=cost)
        for node in np.flatnonzero(tolls):
            self.set_cost(node, cost=tolls[node])
        closed = contents["blocked_edges"]
        if contents["point_set"]:
            self.block(edges.tails[closed], edges.heads[closed])
        else:
            _core.block_edges(self._handle, closed.astype(np.uint64).tobytes())
        self.block(contents["blocked"])

    def __repr__(self) -> str:
        if self._native.kind == _core.POINTS:
            return f"<Graph of {self.shape[0]} points, all joined>"
        count = _core.describe(self._handle)["edge_count"]
        return f"<Graph of {self.shape[0]} nodes and {count} edges>"

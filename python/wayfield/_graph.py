"""Graphs and point sets."""

from __future__ import annotations

import weakref
from collections.abc import Iterable, Mapping
from functools import cached_property
from math import inf, nan
from typing import Any, Literal, NamedTuple, Self

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _core
from ._arrays import Floats, Indices, Mask, Path, indices, numbers, packed, whole
from ._keys import Keys
from ._lines import Column, join_lines
from ._map import Map
from ._native import NativeMap, Points
from ._native_graph import NativeGraph
from ._networkx import Network, system_of
from ._pickles import State
from ._places import read_places
from ._records import Farms
from ._stops import place
from ._systems import Crs

# wf_edge.
EDGE = np.dtype([("from", "u4"), ("to", "u4"), ("cost", "f8"), ("one_way", "?")], align=True)


class Edges(NamedTuple):
    """A graph's edges at their present costs, with infinity for those that are blocked."""

    tails: Indices
    heads: Indices
    costs: Floats
    directed: Mask


class Stops(NamedTuple):
    """What `Graph.with_stops` gives."""

    graph: Graph
    """The streets with a stop at each place."""
    nodes: Indices
    """The node of each place on that graph."""
    moved: Floats
    """How far each went: in metres on a graph in degrees, else in its unit. NaN for a node."""


_NO_DETAILS: _core.EdgeDetails = None, False, None, b"", None


def _create(
    count: int,
    edges: Edges | None,
    positions: ArrayLike | None,
    lonlat: bool,
    ids: Iterable[object] | None,
    crs: str = "",
    details: _core.EdgeDetails = _NO_DETAILS,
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
        details,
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
    """A map of nodes and edges. A point is a node's index from 0 or, as a str, its id.

    On streets a point may also be a position: (x, y) as floats, or a point shape. It goes to a stop
    at the nearest point of the nearest usable street, on a copy that the answer has as its `graph`.

    Attributes:
        source: Of a graph with stops, the one without, whose edits it follows; otherwise None.
    """

    source: Graph | None = None

    _native_type = NativeGraph
    _native: NativeGraph

    def _hold(self, native: NativeMap) -> None:
        super()._hold(native)
        self._native.holder = weakref.ref(self)
        self._native.recipe = None  # its user keeps it now

    @classmethod
    def _holding(cls, native: NativeGraph) -> Self:
        made = cls.__new__(cls)
        made._hold(native)
        if native.source:
            made.source = native.source.graph()
            made._origin = made.source._origin
            made._note_later_file()
        return made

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
        edge_ids: Iterable[object] | None = None,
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
            edge_ids: A name for each edge, which several may share. By default, numbers from 1.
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
        texts = None if edge_ids is None else tuple(map(str, edge_ids))
        if texts is not None and len(texts) != len(starts):
            raise ValueError(f"there are {len(starts)} edges, but {len(texts)} edge_ids")
        details = texts, *_NO_DETAILS[1:]
        return cls._around(_create(node_count, edges, positions, lonlat, names, "", details))

    @classmethod
    def from_networkx(
        cls,
        graph: Any,
        *,
        cost: str | float | None = None,
        pos: str | Mapping[Any, Any] | Literal[False] | None = None,
        crs: Crs = None,
        edge_ids: str | None = None,
    ) -> Self:
        """A graph from any of networkx, such as osmnx's. One whose nodes have positions is streets.

        Its nodes are points, and their ids are their `str`. Unless all are strings, a bare number
        is one of them and no index, and one that could be either is refused. Nodes that are the
        numbers from 0 are their own indices, and others are in the order of `graph.nodes`. Edges
        are in that of `graph.edges`, and follow their `geometry`.

        Args:
            graph: A Graph, DiGraph, MultiGraph or MultiDiGraph.
            cost: An attribute that every edge has, or one number for all. By default `length` or
                `weight`, or 1 if edges have no numbers. osmnx's `travel_time` is in seconds.
            pos: The nodes' attribute that holds (x, y), a mapping from nodes to those, or False
                for none. By default `x` and `y`, `lon` and `lat`, or `pos`.
            crs: The system of the positions. By default, the graph's attribute `crs`.
            edge_ids: The attribute that names the edges. By default `osmid`, `id` or the like.
        """
        network = Network.of(graph)
        cost = network.default_cost() if cost is None else cost
        one_way = np.full(len(network.tails), graph.is_directed())
        edges = Edges(network.tails, network.heads, network.costs(cost), one_way)
        positions, in_degrees = (None, False) if pos is False else network.positions(graph, pos)
        wkt, bends = "", _NO_DETAILS[2:4]
        if positions is not None:
            bends = network.bends(positions)
            if crs is not None or not in_degrees:
                wkt, in_degrees = system_of(graph.graph.get("crs") if crs is None else crs)
        elif crs is not None:
            raise ValueError("crs needs positions")
        details = network.edge_ids(edge_ids), positions is not None, *bends, None
        keys = network.keys
        made = cls._around(_create(len(keys), edges, positions, in_degrees, keys, wkt, details))
        made._native.keys = None if all(isinstance(key, str) for key in keys) else Keys(keys)
        made.seconds = cost == "travel_time"
        return made

    @classmethod
    def from_lines(
        cls,
        lines: Any,
        *,
        cost: Column = ...,
        reverse_cost: Column = ...,
        speed: Column = None,
        directed: Column = ...,
        ids: Column = ...,
        crs: Crs = None,
        planar: bool = False,
    ) -> Self:
        """Streets from lines, which are joined where they share a vertex.

        Each of the five columns is a name, a value for each feature, or None for none. By default
        it is found by its name, as in a file. `facts` tells what was left out.

        Args:
            lines: A GeoDataFrame, or anything else with `__geo_interface__`.
            cost: Of each feature, which its edges share by length. Without it, an edge's length.
            reverse_cost: For the way back. Then a negative cost of either is no edge that way.
            speed: In km/h, in place of `cost`. Costs are then seconds.
            directed: As a column `oneway` has it, or True or False for all.
            ids: Of each feature, which its edges take. Without them, its number from 1.
            crs: Their system, in place of their own.
            planar: Take lengths in the lines' own unit, whatever they are on the ground.
        """
        return cls._around(
            join_lines(lines, (cost, reverse_cost, speed), directed, ids, crs, planar)
        )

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

    @cached_property
    def edge_ids(self) -> NDArray[np.object_]:
        """Each edge's id as a str, in the order of `edges()`."""
        count = _core.describe(self._handle)["edge_count"]
        if self._native.kind == _core.POINTS:
            raise _core.UnsupportedError("the pairs of a point set have no ids")
        edges = np.arange(count, dtype=np.uint32).tobytes()
        ids = np.array(_core.edge_ids(self._handle, edges), object)
        ids.flags.writeable = False
        return ids

    @property
    def streets(self) -> bool:
        """Whether its edges have shapes, so that a place can be anywhere along them."""
        return self._native.streets

    @property
    def crs(self) -> str | None:
        """The system of its world coordinates, if that is known."""
        return self._native.world_crs

    def with_stops(self, places: Farms | Points | Path, *, snap: float | None = None) -> Stops:
        """Puts places on streets once, for many questions about them.

        The new graph takes the same positions again at no cost, and keeps its hierarchy and its
        searchers. It follows the edits of this one, and takes none itself.

        Args:
            places: Positions, point shapes or a file of them.
            snap: How far one may be from a street, as for `locate_world`.
        """
        if not self.streets:
            raise _core.UnsupportedError("this graph is not streets; locate_world gives its nodes")
        # The least length stands for 0, which to `place` is the default.
        limit = 0 if snap is None else self._snap_limit(snap) or np.finfo(float).tiny.item()
        on, (placed,), (moved,) = place(self._native, limit, places, readers=[read_places])
        nodes = on.nodes(placed.points if isinstance(placed, Farms) else placed)
        lengths = np.full(nodes.shape, nan) if moved is None else moved.reshape(nodes.shape)
        return Stops(on.graph(), on.places(nodes), lengths)

    def list_edges(self) -> None:
        """Has the files of routes name their edges from now on, as those of streets do anyway."""
        if self._native.kind == _core.POINTS:
            raise _core.UnsupportedError("the pairs of a point set have no ids")
        _core.list_edges(self._handle)
        self._native.lists_edges = True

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

    def _details(self) -> _core.EdgeDetails:
        if self._native.kind == _core.POINTS:
            return _NO_DETAILS
        ids = tuple(self.edge_ids)
        numbered = all(name == str(number) for number, name in enumerate(ids, 1))
        if not self.streets:
            return None if numbered else ids, *_NO_DETAILS[1:]
        first, bends, underground = _core.graph_bends(self._handle)
        shapes = first.astype(np.uintp).tobytes(), bends.tobytes(), underground.tobytes()
        return None if numbered else ids, True, *shapes

    def _contents(self) -> State:
        if self.source:
            first = self.source.shape[0]
            return {
                "source": self.source,
                "stops": np.asarray(self.positions)[first:].tobytes(),
                "stop_ids": tuple(self.ids[first:]),
                "cuts": _core.graph_cuts(self._handle).tobytes(),
            }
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
            "details": self._details(),
            "keys": self._native.keys and self._native.keys.objects.tolist(),
            "lists_edges": self._native.lists_edges,
        }

    def _restore_stops(self, source: Graph, contents: State) -> None:
        ids = *source.ids, *contents["stop_ids"]
        stops = contents["stops"], contents["cuts"]
        handle = _core.graph_cut(source._handle, *stops, ids, source._native.crs, source._details())
        self._hold(source._native.gained(handle))
        self.source = source

    def _restore(self, contents: State) -> None:
        if "source" in contents:
            self._restore_stops(contents["source"], contents)
            return
        edges, tolls = Edges(*contents["edges"]), contents["tolls"]
        stored = None if contents["point_set"] else edges
        places = contents["positions"], contents["lonlat"], contents["ids"], self._origin.crs
        self._adopt(_create(len(tolls), stored, *places, contents["details"]))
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
        self._native.keys = contents["keys"] and Keys(contents["keys"])
        if contents["lists_edges"]:
            self.list_edges()

    def __repr__(self) -> str:
        if self._native.kind == _core.POINTS:
            return f"<Graph of {self.shape[0]} points, all joined>"
        count = _core.describe(self._handle)["edge_count"]
        if self.source:
            nodes = self.source.shape[0]
            return f"<Graph of {nodes} nodes, {self.shape[0] - nodes} stops and {count} edges>"
        return f"<Graph of {self.shape[0]} nodes and {count} edges>"

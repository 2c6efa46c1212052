"""What every map has before any search: its costs, its edits and its files."""

from __future__ import annotations

import os
from abc import ABC, abstractmethod
from collections.abc import Iterable, Sequence
from functools import cached_property
from math import nan
from typing import ClassVar, Self, Unpack

import numpy as np
from numpy.typing import ArrayLike

from . import _core, _places
from ._allowed import Allowed
from ._arrays import NO_NODE, Floats, Indices, Path, numbers, packed, pairs
from ._core import DO_BLOCK, DO_COST, DO_FREE
from ._messages import with_keywords
from ._native import NativeMap, Place, Point, Points, place
from ._pickles import State, migrated, stamped
from ._reading import ReadOptions, read_options
from ._records import Farms, Origin, Queries, Sources, Survey
from ._route import Route, write_routes
from ._sources import read_sources
from ._words import COORDS, CutOff


class MapState(ABC):
    """The part of `Map` that involves no search."""

    shape: tuple[int, ...]
    """(rows, columns) of a grid or (nodes,) of a graph: the shape of every array over the map."""

    _native_type: ClassVar[type[NativeMap]]
    _native: NativeMap
    _handle: _core.Handle
    _loading: _core.LoadOptions | None = None  # how its file was read

    def __init__(self) -> None:
        raise TypeError("make a map with Grid.from_costs, Graph.from_edges, load or the like")

    @classmethod
    def _around(cls, handle: _core.Handle) -> Self:
        made = cls.__new__(cls)
        made._adopt(handle)
        return made

    def _adopt(self, handle: _core.Handle) -> None:
        self._hold(self._native_type(handle))

    def _hold(self, native: NativeMap) -> None:
        self._native, self.shape, self._handle = native, native.shape, native.handle

    # ---- What the map is ----

    def _read_origin(self) -> Origin:
        kind, reading, facts, *rest = _core.origin(self._handle)
        return Origin(reading, [("format", kind), *facts] if kind else facts, *rest)

    _origin = cached_property(_read_origin)

    @property
    def facts(self) -> dict[str, str]:
        """How the map's file was understood, for a person to read."""
        reading = self._origin.reading
        facts = dict(self._origin.facts) | ({"reading": reading} if reading else {})
        return {name: with_keywords(value) for name, value in facts.items()}

    def _note_later_file(self) -> None:
        """Adds to the facts how a later file was understood."""
        known, fresh = self._origin, self._read_origin()
        facts = dict(known.facts) | dict(fresh.facts)
        readings = f"{known.reading or ''}; {fresh.reading or ''}".split("; ")
        reading = "; ".join(filter(None, dict.fromkeys(readings))) or None
        self._origin = known._replace(reading=reading, facts=list(facts.items()))

    @property
    def seconds(self) -> bool:
        """Whether costs are known to be times in seconds. Set it to say that they are."""
        return self._origin.seconds

    @seconds.setter
    def seconds(self, seconds: bool) -> None:
        _core.set_seconds(self._handle, seconds)
        self._origin = self._origin._replace(seconds=bool(seconds))

    @property
    def version(self) -> int:
        """A number that grows with every edit that changes something."""
        return _core.describe(self._handle)["version"]

    @property
    def symmetric(self) -> bool:
        """Whether every route costs the same in both directions."""
        return bool(_core.describe(self._handle)["symmetric"])

    def costs(self) -> Floats:
        """A copy of the cells' present costs, or of the nodes' tolls, with infinity for walls."""
        return _core.map_costs(self._handle, False)

    def cost(self, point: Point) -> float:
        """The present cost of one cell, or the toll of one node."""
        return _core.map_cost(self._handle, self._native.node(point))

    def survey(self) -> Survey:
        """Counts walls and connected regions, in time proportional to the map's size."""
        return Survey(*_core.survey(self._handle))

    def snap(self, point: Point, radius: float) -> Place | None:
        """The nearest passable point within `radius` in the map's unit, or None."""
        node = _core.snap(self._handle, self._native.node(point), radius)
        return None if node == NO_NODE else place(node, self._native.width)

    # ---- World coordinates ----

    def _snap_limit(self, snap: float | None) -> float:
        if snap is None:
            return nan
        if self._native.kind == _core.GRID:
            raise ValueError(
                "snap is for graphs here; a grid's searches and sitings take their own"
            )
        if not snap >= 0:
            raise ValueError(f"snap is a length of 0 or more, not {snap}")
        return snap

    def _reach(self, snap: float | None) -> float:
        return self._native.reach(0.0) if snap is None else self._snap_limit(snap)

    def _locate(self, positions: ArrayLike, coords: str, snap: float | None) -> Indices:
        array = pairs(numbers(positions, "positions"), "positions").astype(np.float64)
        nodes = _core.locate(self._handle, COORDS[coords], self._snap_limit(snap), array.tobytes())
        return self._native.places(nodes.reshape(array.shape[:-1]))

    def _positions(self, points: Points, coords: str) -> Floats:
        nodes = self._native.nodes(points)
        found = _core.positions(self._handle, COORDS[coords], nodes.tobytes())
        return found.reshape((*nodes.shape, 2))

    def locate_world(self, positions: ArrayLike, *, snap: float | None = None) -> Indices:
        """The cell under each (x, y) in the map's own system, or a graph's nearest node.

        A position is refused if it is off a grid, or further from a graph's nodes than `snap`: by
        default, the greater of the graph's longest edge and a twentieth of its diagonal.
        """
        return self._locate(positions, "world", snap)

    def locate_lonlat(self, positions: ArrayLike, *, snap: float | None = None) -> Indices:
        """The same for each (longitude, latitude) in WGS 84."""
        return self._locate(positions, "lonlat", snap)

    def to_world(self, points: Points) -> Floats:
        """The (x, y) of each cell's centre, or of each node, in the map's own system."""
        return self._positions(points, "world")

    def to_lonlat(self, points: Points) -> Floats:
        """The (longitude, latitude) in WGS 84 of each cell's centre, or of each node."""
        return self._positions(points, "lonlat")

    # ---- Edits ----

    def _count_as_edit(self) -> None:
        """Makes a batch of an edit that failed, so that `undo` takes back no earlier one."""
        _core.edit(self._handle, DO_BLOCK, b"", None, 0)

    def _edit(self, verb: int, a: Points, b: Points | None, cost: float) -> None:
        native = self._native
        try:
            if b is None:
                _core.edit(self._handle, verb, native.node_set(a, "the points"), None, cost)
            else:
                _core.edit(self._handle, verb, native.packed_nodes(a), native.packed_nodes(b), cost)
        except (TypeError, ValueError):
            self._count_as_edit()
            raise

    def block(self, a: Points, b: Points | None = None) -> None:
        """Makes points impassable, and remembers their costs.

        `a` alone is any number of cells or nodes. With `b`, each pair is the rectangle between two
        corners, both included, or on a graph the edges that lead from `a` to `b`.
        """
        self._edit(DO_BLOCK, a, b, 0)

    def unblock(self, a: Points, b: Points | None = None) -> None:
        """Lifts earlier blocks, named as for `block`. The map's own walls stay."""
        self._edit(DO_FREE, a, b, 0)

    def set_cost(self, a: Points, b: Points | None = None, *, cost: float) -> None:
        """Sets the cost of what `block` would name, and lifts any block there.

        Infinity makes a wall. The cost of a graph's node is a toll for entering it.
        """
        self._edit(DO_COST, a, b, cost)

    def assign(self, other: Self) -> None:
        """Takes the costs of another map of the same shape. Only what differs counts as edited.

        Where both have ids, or a place in the world, those must be the same.
        """
        self._count_as_edit()
        if not isinstance(other, MapState):
            raise TypeError(f"expected a map, not {type(other).__name__}; `write` takes an array")
        _core.assign(self._handle, other._handle)

    def reload(self, path: Path) -> None:
        """Reads another file the way this map's file was read, and assigns it."""
        self._count_as_edit()
        if self._loading is None and "format" in dict(self._origin.facts):
            raise ValueError(
                "a pickle of format 1 does not say how its map was read; use assign(load(...))"
            )
        _core.reload(self._handle, os.fsencode(path))
        self._note_later_file()

    def checkpoint(self) -> None:
        """Ends a batch of edits. Edits are remembered for `undo` from the first call on."""
        _core.checkpoint(self._handle)

    def undo(self) -> None:
        """Takes back the latest batch of edits; called again, the one before.

        An edit makes a batch even if it changed nothing or was refused.
        """
        _core.undo(self._handle)

    # ---- Files ----

    def read_farms(
        self,
        path: Path,
        *,
        snap: float | None = None,
        cut_off: CutOff | None = None,
        **options: Unpack[ReadOptions],
    ) -> Farms:
        """Reads farms from a table, from GeoJSON, GeoPackage or shapefile points, or a raster.

        Args:
            path: The file. Its columns `weight`, `load` and `id` are read.
            snap: On a graph, as for `locate_world`.
            cut_off: With "skip", a raster's people off the map are left out, and not refused.
            **options: See `ReadOptions`.
        """
        how = read_options(self._snap_limit(snap), **options)
        farms = _places.read_farms(self._native, path, how, cut_off)
        self._note_later_file()
        return farms

    def read_barns(
        self, path: Path, *, snap: float | None = None, **options: Unpack[ReadOptions]
    ) -> Farms:
        """Reads points as `read_farms` does, with any column `capacity`. Each weighs 1.

        A point set cannot gain points, so there each must be at one, unless `snap` lets it move.
        """
        barns = _places.read_barns(self._native, path, read_options(self._reach(snap), **options))
        self._note_later_file()
        return barns

    def read_sources(
        self, path: Path, *, snap: float | None = None, **options: Unpack[ReadOptions]
    ) -> Sources:
        """Reads a field's sources or targets: places, lines, polygons or a mask.

        A column `start_cost` gives their start costs.
        """
        how = read_options(self._reach(snap), **options)
        sources = read_sources(self._native, path, how)
        self._note_later_file()
        return sources

    def read_allowed(
        self, path: Path, *, snap: float | None = None, **options: Unpack[ReadOptions]
    ) -> Allowed:
        """Reads where barns may stand, from points, polygons or a raster.

        The mask carries the columns `capacity`, `opening_cost` and `id`. On a point set, points
        are as for `read_barns`; `site` takes a file of other points too.
        """
        how = read_options(self._reach(snap), **options)
        mask = _places.read_allowed(self._native, path, how)
        self._note_later_file()
        return mask

    def read_queries(
        self, path: Path, *, snap: float | None = None, **options: Unpack[ReadOptions]
    ) -> Queries:
        """Reads a scenario, or a table of sx,sy,gx,gy or of from,to ids."""
        how = read_options(self._snap_limit(snap), **options)
        handle, (starts, goals, expected) = _core.read_queries(self._handle, os.fsencode(path), how)
        on = self._native.gained(handle)
        self._note_later_file()
        return Queries(
            on.places(np.frombuffer(starts or b"", np.uint32)),
            on.places(np.frombuffer(goals or b"", np.uint32)),
            None if expected is None else np.frombuffer(expected).copy(),
        )

    def write_values(self, path: Path, values: ArrayLike, name: str = "cost") -> None:
        """Writes a number for each cell or node as .npy, .csv or a GeoTIFF in the map's place."""
        layer = packed(
            self._native.layer(values, "values"), "values", self.shape, np.float64, masked=np.inf
        )
        _core.write_values(self._handle, os.fsencode(path), layer, name)

    def write_labels(self, path: Path, labels: ArrayLike, name: str = "label") -> None:
        """The same for whole numbers, such as `Field.nearest`, in which -1 is none."""
        layer = packed(
            self._native.layer(labels, "labels"), "labels", self.shape, np.int32, masked=-1
        )
        _core.write_labels(self._handle, os.fsencode(path), layer, name)

    def write_routes(
        self, path: Path, routes: Route | Iterable[Route], ids: Sequence[str] | None = None
    ) -> None:
        """Writes routes as .csv, .geojson or .gpkg. Without `ids` they are numbered from 1."""
        write_routes(self._native, path, routes, ids)

    # ---- Pickling ----

    @abstractmethod
    def _contents(self) -> State:
        """Plain values and arrays from which `_restore` makes the map again."""

    @abstractmethod
    def _restore(self, contents: State) -> None: ...

    def __getstate__(self) -> State:
        contents = _core.without_edits(self._handle, self._contents)
        return stamped(origin=tuple(self._origin), loading=self._loading, **contents)

    def __setstate__(self, state: State) -> None:
        state = migrated(state)
        self._origin, self._loading = Origin(*state["origin"]), state["loading"]
        self._restore(state)
        _core.set_options(self._handle, self._loading, self._origin.coords)
        _core.set_seconds(self._handle, self._origin.seconds)

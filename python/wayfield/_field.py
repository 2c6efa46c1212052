"""Distance fields."""

from __future__ import annotations

import os
from collections.abc import Callable
from typing import Any, NoReturn

import numpy as np
from numpy.typing import NDArray

from . import _core
from ._arrays import NO_NODE, Floats, Indices, Path
from ._isochrones import Catchments
from ._native import NativeMap, Point, Points
from ._route import Route
from ._stops import place
from ._travel import Travel
from ._words import ALGORITHMS, DIRECTIONS, SHAPES, Algorithm, Direction, Progress, Shape


class Field(Travel):
    """The cost between every point of a map and the nearest of some sources; see `Map.field`.

    It describes the map as that was when it was computed or last updated. Whatever also needs the
    map (next steps, nearest sources, routes) raises ValueError if the map has been edited since.

    Attributes:
        status: "ok", or "start_blocked" if every source is a wall.
    """

    def __init__(
        self,
        on: NativeMap,
        sources: _core.Ends,
        direction: Direction,
        max_cost: float,
        algorithm: Algorithm,
        progress: Progress | None,
    ) -> None:
        self._map, self._sources, self._direction = on, sources, DIRECTIONS[direction]
        self._handle, self._max_cost = _core.field_create(on.handle), max_cost
        request = sources[0], sources[1], self._direction, max_cost, progress, ALGORITHMS[algorithm]
        self._note(_core.field_compute(self._handle, *request))

    def _note(self, status: int) -> None:
        self.status, self._version = _core.STATUSES[status], self._map.edge_version
        self._layers: dict[object, NDArray[Any]] = {}

    def _layer(self, make: Callable[[_core.Handle], NDArray[Any]]) -> NDArray[Any]:
        layers = self._layers
        if make not in layers:
            layers[make] = make(self._handle)
        return layers[make]

    def _costs(self) -> Floats:
        return _core.field_distances(self._handle)

    def _reach(self) -> _core.Reach:
        costs = self._costs().tobytes()
        return (costs, None) if self._direction == DIRECTIONS["from"] else (None, costs)

    def _at(self, points: Points) -> tuple[Field, Any, Floats | None]:
        """The field on a graph that has stops at these points too, the points, and their moves."""
        on, (placed,), (moved,) = place(self._map, 0, points)
        if on is self._map:
            return self, placed, moved
        self._map.require_version(self._version)
        direction: Direction = "from" if self._direction == DIRECTIONS["from"] else "to"
        return Field(on, self._sources, direction, self._max_cost, "auto", None), placed, moved

    def update(self) -> None:
        """Repairs the field after edits. Arrays taken from it earlier stay as they are."""
        self._note(_core.field_update(self._handle))

    @property
    def distances(self) -> Floats:
        """An array over the map of each point's cost; infinity where unreached."""
        return self._layer(_core.field_distances)

    @property
    def nearest(self) -> NDArray[np.int32]:
        """An array over the map of each point's nearest source, by index; -1 where unreached.

        Of sources that came as shapes or from a file, it is the index of the feature.
        """
        layers, features = self._layers, self._sources[2]
        if "nearest" not in layers:
            found = _core.field_nearest(self._handle)
            if features:
                found = np.append(np.frombuffer(features, np.int32), np.int32(-1))[found]
            layers["nearest"] = found
        return layers["nearest"]

    @property
    def directions(self) -> NDArray[np.int32]:
        """An array over the map of each point's `next`, as a flat index; -1 where unreached."""
        return self._layer(_core.field_directions)

    @property
    def reached(self) -> int:
        """How many points the field reaches."""
        return _core.field_summary(self._handle)[0]

    @property
    def max(self) -> float:
        """The greatest cost reached; NaN if nothing is."""
        return _core.field_summary(self._handle)[1]

    def distance(self, points: Points) -> Floats:
        """The cost at one point or at each of many, without copying the whole field.

        Here and below, positions on streets that are no stops yet take another search.
        """
        field, points, _ = self._at(points)
        nodes = field._map.nodes(points)
        return _core.field_distance(field._handle, nodes.tobytes()).reshape(nodes.shape)[()]

    def next(self, points: Points) -> Indices:
        """For one point or each of many, its neighbour that is one step nearer the source.

        A source stays where it is, and so does a point that is unreached, so that
        `units = field.next(units)` steers a crowd.
        """
        field, points, _ = self._at(points)
        nodes = field._map.nodes(points)
        steps = _core.field_next(field._handle, nodes.tobytes()).reshape(nodes.shape)
        return field._map.places(np.where(steps == NO_NODE, nodes, steps))

    def route(self, point: Point, *, shape: Shape = "cells") -> Route:
        """The route between a point and its nearest source, in the direction of travel."""
        field, point, moved = self._at(point)
        on = field._map
        route = Route(on, on.width, _core.field_route(field._handle, on.node(point), SHAPES[shape]))
        if on.streets:
            ends = self._moved_to(route), moved
            route._note_moves(*(ends if self._direction == DIRECTIONS["from"] else ends[::-1]))
        return route if field is self else route._let_go()

    def _moved_to(self, route: Route) -> Floats | None:
        """How far the source of a route had moved."""
        if self.sources_moved is None or not route:
            return None
        source = route.start if self._direction == DIRECTIONS["from"] else route.goal
        at_source = np.flatnonzero(np.frombuffer(self._sources[0], np.uint32) == source)
        return self.sources_moved.take(at_source) if len(at_source) else None

    def catchment_lines(self) -> Catchments:
        """On a graph, the pieces of its edges that are nearest to each source, as in `nearest`."""
        self._map.require_version(self._version)
        request = "source", self.nearest.tobytes(), self._sources[3], self._reach(), self._max_cost
        return Catchments(self._map, request)

    def write_directions(self, path: Path) -> None:
        """Writes each point's next step as .npy, .csv or a GeoTIFF, as the command line does."""
        steps = _core.field_directions(self._handle).tobytes()
        _core.write_directions(self._map.handle, os.fsencode(path), steps)

    def __repr__(self) -> str:
        reached, most = _core.field_summary(self._handle)
        return f"<Field {self.status}, {reached} reached, max {most:.8g}>"

    def __reduce__(self) -> NoReturn:
        raise TypeError("a field does not pickle; pickle its arrays or its map")

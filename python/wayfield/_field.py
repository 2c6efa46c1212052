"""Distance fields."""

from __future__ import annotations

import os
from collections.abc import Callable
from typing import Any, NoReturn

import numpy as np
from numpy.typing import NDArray

from . import _core
from ._arrays import NO_NODE, Floats, Indices, Path
from ._native import NativeMap, Point, Points
from ._route import Route
from ._travel import Travel
from ._words import DIRECTIONS, SHAPES, Direction, Progress, Shape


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
        progress: Progress | None,
    ) -> None:
        self._map, self._sources, self._direction = on, sources, DIRECTIONS[direction]
        self._handle, self._max_cost = _core.field_create(on.handle), max_cost
        request = sources[0], sources[1], self._direction, max_cost, progress
        self._note(_core.field_compute(self._handle, *request))

    def _note(self, status: int) -> None:
        self.status = _core.STATUSES[status]
        self._layers: dict[object, NDArray[Any]] = {}

    def _layer(self, make: Callable[[_core.Handle], NDArray[Any]]) -> NDArray[Any]:
        layers = self._layers
        if make not in layers:
            layers[make] = make(self._handle)
        return layers[make]

    def _costs(self) -> Floats:
        return _core.field_distances(self._handle)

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
        """The cost at one point or at each of many, without copying the whole field."""
        nodes = self._map.nodes(points)
        return _core.field_distance(self._handle, nodes.tobytes()).reshape(nodes.shape)[()]

    def next(self, points: Points) -> Indices:
        """For one point or each of many, its neighbour that is one step nearer the source.

        A source stays where it is, and so does a point that is unreached, so that
        `units = field.next(units)` steers a crowd.
        """
        nodes = self._map.nodes(points)
        steps = _core.field_next(self._handle, nodes.tobytes()).reshape(nodes.shape)
        return self._map.places(np.where(steps == NO_NODE, nodes, steps))

    def route(self, point: Point, *, shape: Shape = "cells") -> Route:
        """The route between a point and its nearest source, in the direction of travel."""
        on = self._map
        return Route(on, on.width, _core.field_route(self._handle, on.node(point), SHAPES[shape]))

    def write_directions(self, path: Path) -> None:
        """Writes each point's next step as .npy, .csv or a GeoTIFF, as the command line does."""
        steps = _core.field_directions(self._handle).tobytes()
        _core.write_directions(self._map.handle, os.fsencode(path), steps)

    def __repr__(self) -> str:
        reached, most = _core.field_summary(self._handle)
        return f"<Field {self.status}, {reached} reached, max {most:.8g}>"

    def __reduce__(self) -> NoReturn:
        raise TypeError("a field does not pickle; pickle its arrays or its map")

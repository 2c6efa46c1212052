"""Isochrones and catchments: what lies within given costs, or nearest to each of some places."""

from __future__ import annotations

import os
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from . import _core
from ._arrays import Path, numbers
from ._native import NativeMap
from ._shapes import PART


def packed_levels(levels: ArrayLike) -> bytes:
    """One level or several, as the extension reads them."""
    array = np.atleast_1d(numbers(levels, "levels")).astype(np.float64)
    if array.ndim != 1 or not len(array):
        raise ValueError(f"levels are one cost or a list of them, not of the shape {array.shape}")
    return array.tobytes()


class _Features:
    """Areas of a grid or lines of a graph, each with one property."""

    def __init__(self, on: NativeMap, traced: _core.Traced, name: str, values: list[Any]) -> None:
        self._map, self._version = on, on.edge_version
        self._traced, self._name, self._values = traced, name, values
        self.crs = on.world_crs

    @property
    def __geo_interface__(self) -> dict[str, Any]:
        positions = np.frombuffer(self._traced[0] or b"").reshape(-1, 2).tolist()
        members: list[list[Any]] = [[] for _ in self._values]
        for kind, feature, first, count in np.frombuffer(self._traced[1] or b"", PART).tolist():
            part = positions[first : first + count]
            if kind == _core.PART_HOLE:
                members[feature][-1].append(part)
            else:
                members[feature].append([part] if kind == _core.PART_SHELL else part)
        geometry = "MultiPolygon" if self._map.width else "MultiLineString"
        features = [
            {
                "type": "Feature",
                "properties": {self._name: value},
                "geometry": {"type": geometry, "coordinates": coordinates},
            }
            for value, coordinates in zip(self._values, members, strict=True)
        ]
        return {"type": "FeatureCollection", "features": features}


class Isochrones(_Features):
    """For each level, all that lies within that cost.

    On a grid that is a MultiPolygon along the cells' sides, and on a graph a MultiLineString of the
    pieces of its edges. `GeoDataFrame.from_features(isochrones, crs=isochrones.crs)` makes a table
    of them.

    Attributes:
        levels: The costs, rising.
        crs: The map's system, in which the positions are; None if it has none.
    """

    def __init__(self, on: NativeMap, reach: _core.Reach, levels: ArrayLike) -> None:
        self._request = reach, packed_levels(levels)
        self.levels: list[float] = np.frombuffer(self._request[1]).tolist()
        super().__init__(
            on, _core.trace_isochrones(on.handle, *self._request), "level", self.levels
        )

    def write(self, path: Path) -> None:
        """Writes them as .geojson or .gpkg, as the command line does."""
        self._map.require_version(self._version)
        _core.write_isochrones(self._map.handle, *self._request, os.fsencode(path))

    def __repr__(self) -> str:
        return f"<Isochrones within {', '.join(f'{level:g}' for level in self.levels)}>"


class Catchments(_Features):
    """For each source or site, a MultiLineString of the pieces of edges that are nearest to it.

    They make a table as `Isochrones` do.

    Attributes:
        crs: The graph's system, in which the positions are; None if it has none.
    """

    def __init__(self, on: NativeMap, request: _core.Catchments) -> None:
        self._request = request
        traced = _core.trace_catchments(on.handle, request)
        super().__init__(on, traced, request[0], list(range(request[2])))

    def write(self, path: Path) -> None:
        """Writes them as .geojson or .gpkg, as the command line does."""
        self._map.require_version(self._version)
        _core.write_catchments(self._map.handle, self._request, os.fsencode(path))

    def __repr__(self) -> str:
        return f"<Catchments of {len(self._values)} {self._name}s>"

"""Isochrones: the areas within given costs."""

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


class Isochrones:
    """For each level, the whole area within that cost, as a MultiPolygon along the cells' sides.

    `GeoDataFrame.from_features(isochrones, crs=isochrones.crs)` makes a table of them.

    Attributes:
        levels: The costs, rising.
        crs: The map's system as WKT, in which the positions are; None if it has none.
    """

    def __init__(self, on: NativeMap, costs: bytes, levels: ArrayLike) -> None:
        self._map, self._request = on, (costs, packed_levels(levels))
        self._outlines = _core.trace_isochrones(on.handle, *self._request)
        self.levels: list[float] = np.frombuffer(self._request[1]).tolist()
        self.crs = (on.frame and on.frame.crs) or None

    @property
    def __geo_interface__(self) -> dict[str, Any]:
        positions = np.frombuffer(self._outlines[0] or b"").reshape(-1, 2)
        areas: list[list[Any]] = [[] for _ in self.levels]
        for kind, feature, first, count in np.frombuffer(self._outlines[1] or b"", PART).tolist():
            if kind == _core.PART_SHELL:
                areas[feature].append([])
            areas[feature][-1].append(positions[first : first + count].tolist())
        features = [
            {
                "type": "Feature",
                "properties": {"level": level},
                "geometry": {"type": "MultiPolygon", "coordinates": area},
            }
            for level, area in zip(self.levels, areas, strict=True)
        ]
        return {"type": "FeatureCollection", "features": features}

    def write(self, path: Path) -> None:
        """Writes them as .geojson or .gpkg, as the command line does."""
        _core.write_isochrones(self._map.handle, *self._request, os.fsencode(path))

    def __repr__(self) -> str:
        return f"<Isochrones within {', '.join(f'{level:g}' for level in self.levels)}>"

"""The coordinates of many of shapely's shapes at once, where `__geo_interface__` would be slow."""

from __future__ import annotations

import sys
from typing import Any

import numpy as np

from ._arrays import Floats, Indices

POINT, LINE_STRING = 0, 1  # shapely.GeometryType


def is_geopandas(value: object) -> bool:
    """Nothing can be unless it has been imported."""
    package = sys.modules.get("geopandas")
    return package is not None and isinstance(value, package.GeoDataFrame | package.GeoSeries)


def simple_shapes(shapes: Any) -> tuple[int, Floats, Indices] | None:
    """Their type, their positions and how many each has, if all are points or all are lines."""
    shapely: Any = sys.modules.get("shapely")
    is_listed = is_geopandas(shapes) or isinstance(shapes, list | np.ndarray)
    if not is_listed or not hasattr(shapely, "get_coordinates") or not len(shapes):
        return None
    listed = shapes.geometry if is_geopandas(shapes) else shapes
    array = np.fromiter(listed, object) if isinstance(listed, list) else np.asarray(listed)
    if not shapely.is_geometry(array).all():
        return None
    types, counts = shapely.get_type_id(array), shapely.get_num_coordinates(array)
    if types[0] not in (POINT, LINE_STRING) or (types != types[0]).any() or not counts.all():
        return None
    return int(types[0]), shapely.get_coordinates(array), counts.astype(np.int64)


def properties_of(shapes: Any) -> list[dict[str, Any]]:
    """Those of each of such shapes, as `__geo_interface__` has them."""
    if not is_geopandas(shapes) or shapes.ndim == 1 or len(shapes.columns) == 1:
        return [{}] * len(shapes)
    table = shapes.drop(columns=shapes.geometry.name)
    if not table.columns.is_unique:
        raise ValueError("two columns of the frame have the same name")
    rows = table.astype(object).where(table.notna(), None).to_numpy().tolist()
    names = list(table.columns)
    return [dict(zip(names, row, strict=True)) for row in rows]

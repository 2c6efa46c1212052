"""Streets from lines in memory."""

from __future__ import annotations

from math import nan
from types import EllipsisType
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import ArrayLike

from . import _core
from ._shapes import Shapes
from ._sources import for_each
from ._systems import Crs, crs_text, is_wgs_84

Column: TypeAlias = str | ArrayLike | EllipsisType | None
"""A column's name, a value for each feature, None for none, or `...` to find it by its name."""

# Those that an edge list's column of ids may have, the preferred first.
_ID_NAMES = "id edgeid linkid arcid segmentid gid osmid wayid objectid fid ogcfid"


def id_column(names: Any) -> Any:
    """Which of these names is that of the edges' ids, or None."""
    plain = {"".join(filter(str.isalnum, str(name).lower())): name for name in names}
    return next((plain[name] for name in _ID_NAMES.split() if name in plain), None)


def id_text(value: Any) -> str:
    """An id as it would stand in a file; "" for none."""
    if isinstance(value, list | np.ndarray):
        return f"[{', '.join(map(id_text, value))}]"
    if isinstance(value, float) and (value.is_integer() or np.isnan(value)):
        return "" if np.isnan(value) else str(int(value))
    return "" if value is None else str(value)


def _amounts(shapes: Shapes, given: Column, what: str) -> bytes | None:
    if given is ...:
        given = shapes.find_role(what)
    if isinstance(given, str):
        return shapes.amounts(given, blank=nan).tobytes()
    if given is None:
        return None
    return for_each(shapes.aligned(given, what), len(shapes), what).tobytes()


def _texts(shapes: Shapes, given: Any, what: str) -> _core.Texts | None:
    if given is None:
        return None
    values = shapes.column(given) if isinstance(given, str) else list(shapes.aligned(given, what))
    if len(values) != len(shapes):
        raise ValueError(f"there are {len(shapes)} features, but {what} has {len(values)} values")
    return tuple(map(id_text, values))


def _directions(shapes: Shapes, given: Any) -> tuple[_core.Texts | None, int]:
    """With the rule for features that tell none."""
    if isinstance(given, bool | np.bool_):
        return None, _core.EDGES_DIRECTED if given else _core.EDGES_UNDIRECTED
    if given is ...:
        given = shapes.find_role("directed")
        if given is None and (opposite := shapes.find_role("two_way")):
            raise ValueError(f"give the opposite of the column {opposite!r} as directed=")
    return _texts(shapes, given, "directed"), _core.EDGES_AUTO


def join_lines(
    lines: Any,
    costs: tuple[Column, Column, Column],
    directed: Column,
    ids: Column,
    crs: Crs,
    planar: bool,
) -> _core.Handle:
    """The body of `Graph.from_lines`. `costs` are its cost, reverse_cost and speed."""
    shapes = Shapes(lines, allow_empty=True)
    shapes.crs = crs_text(crs) or shapes.crs
    lonlat = is_wgs_84(shapes.crs)
    if lonlat:
        shapes.crs = ""
    cost, reverse_cost, speed = costs
    if cost is ... and speed is not None:
        cost = None
    # The column for the way back need not be in the unit of any other cost than its own.
    if reverse_cost is ... and cost is not ... and (found := shapes.find_role("reverse_cost")):
        raise ValueError(f"say reverse_cost={found!r}, or reverse_cost=None to leave it out")
    return _core.graph_from_lines(
        shapes.packed(),
        _amounts(shapes, cost, "cost"),
        _amounts(shapes, reverse_cost, "reverse_cost"),
        _amounts(shapes, speed, "speed"),
        *_directions(shapes, directed),
        _texts(shapes, id_column(shapes.columns) if ids is ... else ids, "ids"),
        lonlat,
        planar,
    )

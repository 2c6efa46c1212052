"""Laying shapes over a grid."""

from __future__ import annotations

import re
from collections.abc import Mapping
from math import inf
from typing import Any

import numpy as np

from . import _core
from ._arrays import Floats
from ._native import NativeMap
from ._shapes import Shapes, first_few, has_no_rows, warn
from ._sources import for_each
from ._words import SLOPES

_SPEED = re.compile(r"(\d+\.?\d*|\.\d+) ?km/h")
_SPEED_COLUMN = re.compile(r"speed|km[/_]?h|kph|mph", re.I)
_IN_KMH = ":km/h"


def _check_speeds(on: NativeMap) -> None:
    if _core.grid_slope(on.handle) == SLOPES["langmuir"]:
        raise ValueError(
            'slope="langmuir" adds a cell\'s cost to the time of walking, so a speed would only '
            'slow it down; use slope="tobler" or a table, or burn extra seconds per metre'
        )
    if not on.seconds:
        raise ValueError(
            "a speed needs a map whose costs are seconds; say seconds=True if they are"
        )


def _priced(on: NativeMap, cost: Any) -> Any:
    """The cost of "wall" or of a speed. Anything else stays."""
    if not isinstance(cost, str):
        return cost
    if speed := _SPEED.fullmatch(cost):
        _check_speeds(on)
        return _core.speed_cost(on.handle, float(speed[1]))
    return inf if cost == "wall" else cost


def _of_column(on: NativeMap, shapes: Shapes, name: str) -> Floats:
    """Its costs, or those of its speeds."""
    if name.endswith(_IN_KMH):
        _check_speeds(on)
        speeds = shapes.amounts(name.removesuffix(_IN_KMH))
        if not (np.isfinite(speeds) & (speeds >= 0)).all():
            raise ValueError(f"the speeds of {name!r} must be finite, and 0 or more")
        return np.array([_core.speed_cost(on.handle, each) if each else inf for each in speeds])
    costs = shapes.amounts(name)
    if on.seconds and _SPEED_COLUMN.search(name):
        raise ValueError(
            f"{name!r} looks like speeds, and a cost is seconds per unit of length; say "
            f"{name + _IN_KMH!r} if it is in km/h, or else convert it or give its values"
        )
    return costs


def _costs_of(on: NativeMap, shapes: Shapes, cost: Any, legend: Mapping[Any, Any] | None) -> Floats:
    """For each feature."""
    cost = _priced(on, cost)
    if not isinstance(cost, str):
        if legend is not None:
            raise ValueError("a legend needs a column's name as the cost")
        return for_each(shapes.aligned(cost, "cost"), len(shapes), "cost")
    if legend is None:
        return _of_column(on, shapes, cost)
    prices = {key: _priced(on, value) for key, value in legend.items()}
    classes = shapes.column(cost)
    unknown = [
        each for i, each in enumerate(classes) if each not in prices and i not in shapes.empty
    ]
    if unknown:
        raise ValueError(f"the legend has no entry for {unknown[0]!r}, of the column {cost!r}")
    return for_each([prices.get(each, inf) for each in classes], len(shapes), "the legend's costs")


def burn(on: NativeMap, given: Any, cost: Any, legend: Mapping[Any, Any] | None) -> None:
    """The body of `Grid.burn`."""
    if has_no_rows(given) and not isinstance(given, str):
        return
    shapes = Shapes(given, allow_empty=True)
    costs = _costs_of(on, shapes, cost, legend).copy()
    empty = sorted(shapes.empty)
    costs[empty] = inf
    if not (costs >= 0).all():
        raise ValueError(f"a cost is 0 or more, not {costs[~(costs >= 0)][0]}")
    if empty:
        warn(
            f"{len(empty)} of {len(shapes)} shapes are empty or missing, and left out, at index "
            f"{first_few(empty)}"
        )
    if len(empty) == len(shapes):
        return
    nodes, _, features, _, _ = on.cover(shapes)
    each = costs[np.frombuffer(features or b"", np.uint32)]
    dearest_first = np.argsort(-each, kind="stable")
    nodes = np.frombuffer(nodes, np.uint32)[dearest_first].tobytes()
    _core.set_costs(on.handle, nodes, each[dearest_first].tobytes())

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
from ._shapes import Shapes
from ._sources import for_each

_SPEED = re.compile(r"(\d+\.?\d*|\.\d+) ?km/h")


def _priced(on: NativeMap, cost: Any) -> Any:
    """The cost of "wall" or of a speed. Anything else stays."""
    if not isinstance(cost, str):
        return cost
    speed = _SPEED.fullmatch(cost)
    if speed and not on.seconds:
        raise ValueError(
            "a speed needs a map whose costs are seconds; say seconds=True if they are"
        )
    if speed:
        return _core.speed_cost(on.handle, float(speed[1]))
    return inf if cost == "wall" else cost


def _costs_of(on: NativeMap, shapes: Shapes, cost: Any, legend: Mapping[Any, Any] | None) -> Floats:
    """For each feature."""
    cost = _priced(on, cost)
    if not isinstance(cost, str):
        if legend is not None:
            raise ValueError("a legend needs a column's name as the cost")
        return for_each(cost, len(shapes), "cost")
    if legend is None:
        return shapes.amounts(cost)
    prices = {key: _priced(on, value) for key, value in legend.items()}
    classes = shapes.column(cost)
    unknown = [each for each in classes if each not in prices]
    if unknown:
        raise ValueError(f"the legend has no entry for {unknown[0]!r}, of the column {cost!r}")
    return for_each([prices[each] for each in classes], len(shapes), "the legend's costs")


def burn(on: NativeMap, given: Any, cost: Any, legend: Mapping[Any, Any] | None) -> None:
    """The body of `Grid.burn`."""
    shapes = Shapes(given)
    costs = _costs_of(on, shapes, cost, legend)
    if not (costs >= 0).all():
        raise ValueError(f"a cost is 0 or more, not {costs[~(costs >= 0)][0]}")
    nodes, _, features, _, _ = on.cover(shapes)
    each = costs[np.frombuffer(features or b"", np.uint32)]
    dearest_first = np.argsort(-each, kind="stable")
    nodes = np.frombuffer(nodes, np.uint32)[dearest_first].tobytes()
    _core.set_costs(on.handle, nodes, each[dearest_first].tobytes())

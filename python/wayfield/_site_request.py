"""Asking for a siting: callers' farms, barns and options, as the extension reads them."""

from __future__ import annotations

import operator
from collections.abc import Callable
from math import inf, nan
from typing import Any, TypedDict, Unpack

import numpy as np
from numpy.typing import ArrayLike

from . import _core
from ._arrays import Floats, Mask, Nodes, indices, numbers, packed, refuse_mask_of_numbers
from ._messages import with_keywords
from ._native import NativeMap, Points
from ._records import Farms, Origin
from ._shapes import Shapes, has_no_rows, is_shapes
from ._siting import Question, Siting
from ._sources import for_each
from ._words import DIRECTIONS, OBJECTIVES, Direction, Objective, Progress, positive


class SiteOptions(TypedDict, total=False):
    """The options that `Map.site` and `site_matrix` both take, as keywords."""

    objective: Objective
    """The least weighted "sum" (default), the least "max" cost, or the most weight to "cover"."""
    within: float
    """For "cover": a farm at this cost or less is covered."""
    gap: float | None
    """Go on until the gap is at most this fraction, 0 for a proof. By default the search stops at
    0.001 or after a bounded amount of work. One barn is always exact."""
    time_limit: float
    """Seconds, heeded once there is a first answer."""
    threads: int | None
    """By default, one for each core."""
    surface: bool
    """With one barn, also fill in `Siting.surface`. This takes a field for each farm."""
    progress: Progress | None
    """Called now and then with the work done, its total and the present gap."""


def _site_options(
    barns: int,
    direction: Direction,
    allowed: bytes | None,
    existing: bytes,
    /,
    *,
    objective: Objective = "sum",
    within: float = nan,
    gap: float | None = None,
    time_limit: float = inf,
    threads: int | None = None,
    surface: bool = False,
    progress: Progress | None = None,
) -> tuple[object, ...]:
    if operator.index(barns) < 0:
        raise ValueError(f"the number of barns cannot be {barns}")
    return (
        OBJECTIVES[objective],
        barns,
        within,
        DIRECTIONS[direction],
        allowed,
        existing,
        nan if gap is None else gap,
        time_limit,
        positive("threads", threads),
        surface,
        progress,
    )


def _delivered(siting: Siting, stop: BaseException | None) -> Siting:
    if stop is None:
        return siting
    stop.siting = siting  # type: ignore[attr-defined]
    raise stop


def _mask_of(nodes: Nodes, shape: tuple[int, ...]) -> Mask:
    mask = np.zeros(shape, bool)
    mask.flat[nodes] = True
    return mask


def _allowed_mask(
    allowed: ArrayLike, shape: tuple[int, ...], listed: Callable[[ArrayLike], Nodes]
) -> bytes:
    """A mask, from either a mask or a list of places that `listed` turns into nodes."""
    given = np.asanyarray(allowed)
    refuse_mask_of_numbers(given, "allowed", shape)
    could_be_listed = given.dtype != bool and shape[1:] in ((), (2,))
    if given.shape == shape and given.dtype.kind in "biuf" and not could_be_listed:
        return packed(np.nan_to_num(given), "allowed", shape, bool, masked=0)
    return _mask_of(listed(given), shape).tobytes()


def _weights_of_file(origin: Origin) -> Floats | None:
    """One for each node, where the map's file gave any."""
    if origin.weights_doubt:
        raise ValueError(with_keywords(origin.weights_doubt))
    return None if origin.weights is None else np.frombuffer(origin.weights)


def _weights(weights: ArrayLike, shape: tuple[int, ...]) -> Floats:
    return np.frombuffer(packed(weights, "weights", shape, np.float64, masked=0))


def _weights_layer(on: NativeMap, weights: Any) -> Any:
    """In a DataArray over the map, NaN is no data, and weighs nothing."""
    layer = on.layer(weights, "weights")
    return layer if layer is weights else np.ma.masked_where(np.isnan(layer), layer)


def _weights_of_shapes(shapes: Shapes, weights: ArrayLike | str | None) -> ArrayLike:
    column = shapes.find_column("weight") if weights is None else weights
    if column is None and (spare := shapes.spare_amounts()):
        raise ValueError(
            f"the farms have numbers in {spare[0]!r}, but no column 'weight'; say "
            f"weights={spare[0]!r}, or weights=1 for equal ones"
        )
    if isinstance(column, str):
        return shapes.amounts(column)
    return 1 if column is None else shapes.aligned(column, "weights")


def _as_farms(
    on: NativeMap, given: object, weights: ArrayLike | str | None, reach: float = nan
) -> Farms:
    """Point shapes, as if they had been read from a file."""
    shapes = Shapes(given)
    points = on.places(on.point_nodes(shapes, reach).ravel())
    each = for_each(_weights_of_shapes(shapes, weights), len(points), "weights")
    return Farms(points, each, shapes.ids() or [])


def _farms(
    on: NativeMap, origin: Origin, farms: Any, weights: ArrayLike | None
) -> tuple[Nodes | None, Floats | None]:
    """The farms' nodes and weights. Without nodes, the weights are for each node of the map."""
    if farms is None:
        return None, _weights_of_file(origin) if weights is None else _weights(weights, on.shape)
    if weights is None:
        refuse_mask_of_numbers(farms, "farms", on.shape)
        return on.nodes(farms).ravel(), None
    nodes = on.nodes(farms).ravel()
    if np.asarray(farms).dtype == bool and np.shape(weights) == on.shape:
        return nodes, _weights(weights, on.shape)[nodes]
    return nodes, _weights(weights, nodes.shape)


def _barns(on: NativeMap, existing: Any) -> Nodes:
    if existing is None:
        return np.empty(0, np.uint32)
    if isinstance(existing, Farms):
        return on.nodes(existing.points)
    refuse_mask_of_numbers(existing, "existing", on.shape)
    return on.nodes(existing).ravel()


def _snapped(
    on: NativeMap, farms: Nodes | None, barns: Nodes, radius: float
) -> tuple[Nodes | None, Nodes]:
    if farms is None:
        return None, _core.snap_places(on.handle, b"", barns.tobytes(), radius)[1]
    return _core.snap_places(on.handle, farms.tobytes(), barns.tobytes(), radius)


def site_on_map(
    on: NativeMap,
    origin: Origin,
    farms: Farms | Points | None,
    barns: int | None,
    *,
    weights: ArrayLike | None,
    direction: Direction,
    allowed: Any,
    existing: Farms | Points | None,
    snap: float,
    options: SiteOptions,
) -> Siting:
    """The body of `Map.site`."""
    if barns is None:
        barns = origin.barns or 1
    if is_shapes(farms):
        farms, weights = _as_farms(on, farms, weights), None
    if is_shapes(existing):
        existing = None if has_no_rows(existing) else _as_farms(on, existing, 1, on.reach(snap))
    if is_shapes(allowed):
        allowed = _mask_of(on.nodes_of_set(allowed, "allowed"), on.shape)
    allowed, weights = on.layer(allowed, "allowed"), _weights_layer(on, weights)
    farm_ids = farms.ids if isinstance(farms, Farms) else None
    barn_ids = existing.ids if isinstance(existing, Farms) else None
    if isinstance(farms, Farms):
        weights = farms.weights if weights is None else weights
        farms = farms.points
    nodes, given = _farms(on, origin, farms, weights)
    standing = _barns(on, existing)
    if snap:
        nodes, standing = _snapped(on, nodes, standing, snap)
    mask = None if allowed is None else _allowed_mask(allowed, on.shape, on.nodes)
    answer, forced, stop = _core.site(
        on.handle,
        None if nodes is None else nodes.tobytes(),
        None if given is None else given.tobytes(),
        _site_options(barns, direction, mask, standing.tobytes(), **options),
    )
    objective, within = options.get("objective", "sum"), options.get("within", nan)
    question = Question(
        objective, within, direction, given, farm_ids, barn_ids, every_point=nodes is None
    )
    return _delivered(Siting(on, on.width, answer, forced, question), stop)


def site_matrix(
    costs: ArrayLike,
    barns: int = 1,
    *,
    weights: ArrayLike | None = None,
    allowed: ArrayLike | None = None,
    existing: ArrayLike | None = None,
    **options: Unpack[SiteOptions],
) -> Siting:
    """Sites barns from a plain cost matrix, as `Map.site` does on a map.

    Args:
        costs: From each farm, a row, to each candidate, a column. Infinity or masked is no route.
        barns: p, the number of new barns.
        weights: One for each farm.
        allowed: The columns where new barns may stand, as a boolean mask or by index.
        existing: The columns of barns that stand already.
        **options: See `SiteOptions`.
    """
    matrix = numbers(costs, "costs", masked=inf)
    if matrix.ndim != 2:
        raise ValueError(f"costs must have rows and columns, not the shape {matrix.shape}")
    rows, columns = matrix.shape

    def listed(values: ArrayLike) -> Nodes:
        if np.asarray(values).dtype == bool:
            mask = packed(values, "a mask of columns", (columns,), bool, masked=0)
            values = np.flatnonzero(np.frombuffer(mask, bool))
        return indices(values, "columns", columns)

    mask = None if allowed is None else _allowed_mask(allowed, (columns,), listed)
    standing = b""
    if existing is not None:
        refuse_mask_of_numbers(existing, "existing", (columns,))
        standing = listed(existing).tobytes()
    answer, forced, stop = _core.site_matrix(
        matrix.astype(np.float64, copy=False).tobytes(),
        rows,
        columns,
        None if weights is None else packed(weights, "weights", (rows,), np.float64, masked=0),
        _site_options(barns, "to", mask, standing, **options),
    )
    return _delivered(Siting(None, 0, answer, forced), stop)

"""Siting: where to put barns so that the farms travel least."""

from __future__ import annotations

import operator
import os
from collections.abc import Callable
from functools import cached_property
from math import inf, nan
from typing import TYPE_CHECKING, Any, TypedDict, Unpack

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _core
from ._arrays import (
    Floats,
    Indices,
    Mask,
    Nodes,
    Path,
    indices,
    numbers,
    packed,
    refuse_mask_of_numbers,
)
from ._field import Field
from ._messages import with_keywords
from ._pickles import State, migrated, stamped
from ._picture import A_SITING, Picture, Shown, draw
from ._route import Route, Routes
from ._terrain import Farms, Points
from ._words import DIRECTIONS, OBJECTIVES, SHAPES, Direction, Objective, Progress, Shape, positive

if TYPE_CHECKING:
    from ._map import Map

# wf_assignment, and the order of wf_service.
ASSIGNMENT = np.dtype(
    [("node", "u4"), ("site", "i4"), ("cost", "f8"), ("service", "i4")], align=True
)
SERVICES = np.array(["served", "uncovered", "cut_off", "on_wall"])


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


class Siting(Shown):
    """Where the barns go, and how each farm fares. It is true unless it is infeasible.

    Attributes:
        status: "optimal" (proved), "feasible" or "infeasible".
        total: The weighted sum, the worst cost or the weight covered; infinity if infeasible.
        bound: No siting beats this.
        gap: The difference of `total` and `bound` over the greater of the two.
        stopped: Whether the time limit or Ctrl-C ended the search.
        new_count: How many of `sites` are new.
        surface: If asked for, the total with the barn at each point; NaN on walls.
    """

    _objective: Objective = "sum"
    _within = nan
    _direction: Direction = "to"
    _weights: Floats | None = None
    _ids: list[str] | None = None
    _every_point = False

    def __init__(
        self, on: Map | None, width: int, answer: _core.SitingAnswer, forced: bytes | None
    ) -> None:
        self._map, self._width, self._answer, self._forced = on, width, answer, forced
        self.status, self.total, self.bound, self.gap, stopped = answer[:5]
        self._sites, self.new_count, self._farms, self.surface = answer[5:]
        self.stopped = bool(stopped)

    def _column(self, name: str) -> NDArray[Any]:
        return np.frombuffer(self._farms, ASSIGNMENT)[name]

    @cached_property
    def sites(self) -> Indices:
        """The new barns' points (or a matrix's columns), then the existing ones."""
        return _core.cells(self._sites, self._width)

    @cached_property
    def farms(self) -> Indices:
        """The farms' points (or a matrix's rows)."""
        return _core.cells(self._column("node").tobytes(), self._width)

    @cached_property
    def assigned(self) -> Indices:
        """For each farm, its barn as an index into `sites`, or -1."""
        return self._column("site").astype(np.int64)

    @cached_property
    def costs(self) -> Floats:
        """For each farm, the cost of its route, not weighted; infinity without a barn."""
        return self._column("cost").copy()

    @cached_property
    def service(self) -> NDArray[np.str_]:
        """For each farm, "served", "uncovered", "cut_off" or "on_wall"."""
        return SERVICES.take(self._column("service"))

    @cached_property
    def forced(self) -> Mask:
        """For each site, whether it is a new barn that farms force by being cut off from others."""
        return np.frombuffer(self._forced or bytes(len(self.sites)), bool).copy()

    def _on_map(self) -> _core.SitingOnMap:
        asked = OBJECTIVES[self._objective], self._within, DIRECTIONS[self._direction]
        return self.total, self._sites, self.new_count, self._farms, *asked

    def _own_map(self) -> Map:
        if self._map is None:
            raise _core.UnsupportedError("a siting from a matrix or a pickle has no map")
        return self._map

    def field(self) -> Field:
        """The field of the barns, on the map as it is now."""
        return Field(self._own_map(), self._sites, self._direction, inf, None)

    def catchments(self) -> NDArray[np.int32]:
        """An array over the map of each point's nearest barn, as an index into `sites`.

        It is -1 where there is none, and under "cover" where that is out of reach.
        """
        return _core.catchments(self._own_map()._handle, self._on_map())

    def routes(self, *, shape: Shape = "cells") -> Routes:
        """Each farm's route to or from the barn that it was assigned, on the map as it is now."""
        on = self._own_map()
        found = _core.siting_routes(on._handle, self._on_map(), SHAPES[shape])
        return Routes(Route(on, self._width, answer) for answer in found)

    def _farm_ids(self) -> tuple[str, ...]:
        if self._every_point and not self._width:
            ids = _core.node_ids(self._own_map()._handle)
            return tuple(ids[node] for node in self.farms.tolist())
        return tuple(self._ids or map(str, range(1, len(self.farms) + 1)))

    def _farm_weights(self) -> bytes:
        return (np.ones(len(self.farms)) if self._weights is None else self._weights).tobytes()

    def _write(self, path: Path, by_farm: bool) -> None:
        _core.write_siting(
            self._own_map()._handle,
            os.fsencode(path),
            by_farm,
            self._on_map(),
            self._column("node").tobytes(),
            self._farm_weights(),
            self._farm_ids(),
        )

    def write_sites(self, path: Path) -> None:
        """Writes each barn, with its farms' number, weight and total, as .csv or .geojson."""
        self._write(path, by_farm=False)

    def write_assignments(self, path: Path) -> None:
        """Writes each farm, with its barn and cost, as .csv or .geojson."""
        self._write(path, by_farm=True)

    def write_routes(self, path: Path) -> None:
        """Writes the turns of each farm's route, under the farm's id, as .csv or .geojson."""
        self._own_map().write_routes(path, self.routes(shape="turns"), self._farm_ids())

    def picture(self, *, title: str | None = None, size: int = 0) -> Picture:
        """Draws the farms, the barns, their catchments and, unless there are very many, routes."""
        return draw(
            self._own_map()._handle,
            A_SITING,
            (self._on_map(), self._farm_weights()),
            title=title,
            size=size,
            heat=None if self.surface is None else self.surface.tobytes(),
        )

    def __bool__(self) -> bool:
        return self.status != "infeasible"

    def __repr__(self) -> str:
        forced = f", {self.forced.sum()} forced by cut-off farms" if self.forced.any() else ""
        return (
            f"<Siting {self.status}, total {self.total:.8g}, gap {self.gap:.3g}, "
            f"{len(self.sites)} sites for {len(self.farms)} farms{forced}>"
        )

    def __getstate__(self) -> State:
        return stamped(width=self._width, answer=self._answer, forced=self._forced)

    def __setstate__(self, state: State) -> None:
        state = migrated(state)
        Siting.__init__(self, None, state["width"], state["answer"], state["forced"])


def _delivered(siting: Siting, stop: BaseException | None) -> Siting:
    if stop is None:
        return siting
    stop.siting = siting  # type: ignore[attr-defined]
    raise stop


def _allowed_mask(
    allowed: ArrayLike, shape: tuple[int, ...], listed: Callable[[ArrayLike], Nodes]
) -> bytes:
    """A mask, from either a mask or a list of places that `listed` turns into nodes."""
    given = np.asanyarray(allowed)
    refuse_mask_of_numbers(given, "allowed", shape)
    could_be_listed = given.dtype != bool and shape[1:] in ((), (2,))
    if given.shape == shape and given.dtype.kind in "biuf" and not could_be_listed:
        return packed(np.nan_to_num(given), "allowed", shape, bool, masked=0)
    mask = np.zeros(shape, bool)
    mask.flat[listed(given)] = True
    return mask.tobytes()


def _weights_of_farms(
    on: Map, farms: Points | None, nodes: Nodes | None, weights: ArrayLike | None
) -> Floats | None:
    """One for each of `nodes` or, without those, for each node of the map."""
    if weights is None and nodes is None:
        if on._origin.weights_doubt:
            raise ValueError(with_keywords(on._origin.weights_doubt))
        return None if on._origin.weights is None else np.frombuffer(on._origin.weights)
    if weights is None:
        return None
    if nodes is None or (np.asarray(farms).dtype == bool and np.shape(weights) == on.shape):
        over_map = np.frombuffer(packed(weights, "weights", on.shape, np.float64, masked=0))
        return over_map if nodes is None else over_map[nodes]
    return np.frombuffer(packed(weights, "weights", nodes.shape, np.float64, masked=0))


def site_on_map(
    on: Map,
    farms: Farms | Points | None,
    barns: int,
    weights: ArrayLike | None,
    direction: Direction,
    allowed: Points | None,
    existing: Farms | Points | None,
    snap: float,
    options: SiteOptions,
) -> Siting:
    """The body of `Map.site`."""
    ids = None
    if isinstance(farms, Farms):
        weights = farms.weights if weights is None else weights
        ids = farms.ids
        farms = farms.points
    elif farms is not None and weights is None:
        refuse_mask_of_numbers(farms, "farms", on.shape)
    nodes = None if farms is None else on._nodes(farms).ravel()
    given = _weights_of_farms(on, farms, nodes, weights)
    standing = np.empty(0, np.uint32)
    if isinstance(existing, Farms):
        standing = on._nodes(existing.points)
    elif existing is not None:
        refuse_mask_of_numbers(existing, "existing", on.shape)
        standing = on._nodes(existing).ravel()
    if snap:
        places = standing if nodes is None else np.concatenate([standing, nodes])
        moved = _core.snap_all(on._handle, places.tobytes(), snap, True)
        standing, nodes = moved[: len(standing)], None if nodes is None else moved[len(standing) :]
    mask = None if allowed is None else _allowed_mask(allowed, on.shape, on._nodes)
    answer, forced, stop = _core.site(
        on._handle,
        None if nodes is None else nodes.tobytes(),
        None if given is None else given.tobytes(),
        _site_options(barns, direction, mask, standing.tobytes(), **options),
    )
    siting = Siting(on, on._width, answer, forced)
    siting._every_point, siting._ids = nodes is None, ids
    siting._weights = given if given is None or nodes is not None else given[siting._column("node")]
    siting._objective, siting._within = options.get("objective", "sum"), options.get("within", nan)
    siting._direction = direction
    return _delivered(siting, stop)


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

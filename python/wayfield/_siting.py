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
from ._arrays import Floats, Indices, Nodes, Path, indices, numbers, packed
from ._pickles import State, check_format, stamped
from ._picture import BARN, EXISTING_BARN, FARM, Picture, Shown, draw, marks
from ._route import Routes, route_lines
from ._terrain import Farms, Points
from ._words import DIRECTIONS, OBJECTIVES, Direction, Objective, Progress, Shape, positive

if TYPE_CHECKING:
    from ._field import Field
    from ._map import Map

# wf_assignment, and the order of wf_service.
ASSIGNMENT = np.dtype(
    [("node", "u4"), ("site", "i4"), ("cost", "f8"), ("service", "i4")], align=True
)
SERVICES = np.array(["served", "uncovered", "cut_off", "on_wall"])

MOST_TRIPS_DRAWN = 2000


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

    _direction: Direction = "to"
    _weights: Floats | None = None
    _ids: list[str] | None = None

    def __init__(self, on: Map | None, width: int, answer: _core.SitingAnswer) -> None:
        self._map, self._width, self._answer = on, width, answer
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

    def _own_map(self) -> Map:
        if self._map is None:
            raise _core.UnsupportedError("a siting from a matrix or a pickle has no map")
        return self._map

    def field(self) -> Field:
        """The field of the barns, on the map as it is now. Its `nearest` are their catchments."""
        return self._own_map().field(self.sites, direction=self._direction)

    def routes(self, *, shape: Shape = "cells") -> Routes:
        """Each farm's route to or from its nearest barn, on the map as it is now."""
        field = self.field()
        return Routes(field.route(farm, shape=shape) for farm in self.farms.tolist())

    def _write(self, path: Path, by_farm: bool) -> None:
        count = len(self.farms)
        ids = self._ids or map(str, range(1, count + 1))
        _core.write_siting(
            self._own_map()._handle,
            os.fsencode(path),
            by_farm,
            self._sites,
            self._farms,
            self._column("node").tobytes(),
            (np.ones(count) if self._weights is None else self._weights).tobytes(),
            tuple(ids),
        )

    def write_sites(self, path: Path) -> None:
        """Writes each barn, with its farms' number, weight and total, as .csv or .geojson."""
        self._write(path, by_farm=False)

    def write_assignments(self, path: Path) -> None:
        """Writes each farm, with its barn and cost, as .csv or .geojson."""
        self._write(path, by_farm=True)

    def picture(self, *, title: str | None = None, size: int = 0) -> Picture:
        """Draws the farms, the barns, their catchments and, unless there are very many, routes."""
        on = self._own_map()
        sites = np.frombuffer(self._sites, np.uint32)
        field = self.field() if len(sites) else None
        farms = self.farms.tolist() if len(self.farms) <= MOST_TRIPS_DRAWN else []
        return draw(
            on._handle,
            title=title,
            size=size,
            marked=[
                marks(FARM, self._column("node"), 1 if self._weights is None else self._weights),
                marks(BARN, sites[: self.new_count]),
                marks(EXISTING_BARN, sites[self.new_count :]),
            ],
            trips=route_lines(field.route(farm, shape="turns") for farm in farms) if field else (),
            heat=None if self.surface is None else self.surface.tobytes(),
            heat_label="total",
            catchments=field.nearest.tobytes() if field and len(sites) > 1 else None,
        )

    def __bool__(self) -> bool:
        return self.status != "infeasible"

    def __repr__(self) -> str:
        return (
            f"<Siting {self.status}, total {self.total:.8g}, gap {self.gap:.3g}, "
            f"{len(self.sites)} sites for {len(self.farms)} farms>"
        )

    def __getstate__(self) -> State:
        return stamped(width=self._width, answer=self._answer)

    def __setstate__(self, state: State) -> None:
        check_format(state)
        Siting.__init__(self, None, state["width"], state["answer"])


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
    if given.shape == shape and given.dtype.kind in "biuf":
        could_be_listed = given.dtype != bool and shape[1:] in ((), (2,))
        if not could_be_listed:
            return packed(np.nan_to_num(given), "allowed", shape, bool, masked=0)
        if len(given) > 2 and given.max() <= 1:
            raise ValueError("allowed could be a mask or a list of points; give a mask as booleans")
    mask = np.zeros(shape, bool)
    mask.flat[listed(given)] = True
    return mask.tobytes()


def site_on_map(
    on: Map,
    farms: Farms | Points | None,
    barns: int,
    weights: ArrayLike | None,
    direction: Direction,
    allowed: Points | None,
    existing: Farms | Points | None,
    options: SiteOptions,
) -> Siting:
    """The body of `Map.site`."""
    ids = None
    if isinstance(farms, Farms):
        weights = farms.weights if weights is None else weights
        ids = farms.ids
        farms = farms.points
    nodes = None if farms is None else on._nodes(farms).ravel()
    given = None
    if weights is not None:
        over_map = nodes is None or (
            np.asarray(farms).dtype == bool and np.shape(weights) == on.shape
        )
        shape = on.shape if nodes is None or over_map else nodes.shape
        given = np.frombuffer(packed(weights, "weights", shape, np.float64, masked=0))
        given = given[nodes] if over_map and nodes is not None else given
    existing = existing.points if isinstance(existing, Farms) else existing
    standing = b"" if existing is None else on._nodes(existing).tobytes()
    mask = None if allowed is None else _allowed_mask(allowed, on.shape, on._nodes)
    answer, stop = _core.site(
        on._handle,
        None if nodes is None else nodes.tobytes(),
        None if given is None else given.tobytes(),
        _site_options(barns, direction, mask, standing, **options),
    )
    siting = Siting(on, on._width, answer)
    if given is not None and nodes is None:
        given = given[siting._column("node")]
    siting._weights, siting._direction, siting._ids = given, direction, ids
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
    standing = b"" if existing is None else listed(existing).tobytes()
    answer, stop = _core.site_matrix(
        matrix.astype(np.float64, copy=False).tobytes(),
        rows,
        columns,
        None if weights is None else packed(weights, "weights", (rows,), np.float64, masked=0),
        _site_options(barns, "to", mask, standing, **options),
    )
    return _delivered(Siting(None, 0, answer), stop)

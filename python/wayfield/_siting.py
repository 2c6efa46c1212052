"""A siting: where the barns go, and how each farm fares."""

from __future__ import annotations

import os
from functools import cached_property
from math import inf, nan
from typing import Any

import numpy as np
from numpy.typing import NDArray

from . import _core
from ._arrays import Floats, Indices, Mask, Path
from ._field import Field
from ._native import NativeMap
from ._pickles import State, migrated, stamped
from ._picture import A_SITING, Picture, Shown, draw
from ._route import Route, Routes
from ._words import DIRECTIONS, OBJECTIVES, SHAPES, Direction, Objective, Shape

# wf_assignment.
ASSIGNMENT = np.dtype(
    [("node", "u4"), ("site", "i4"), ("cost", "f8"), ("service", "i4"), ("before", "f8")],
    align=True,
)
SERVICES = np.array(_core.SERVICES)


class Question:
    """What a siting on a map was asked, as far as its routes, files and pictures need it.

    Attributes:
        weights: One for each farm or, with `every_point`, for each node; None if all are 1.
        farm_ids: Those of the farms, if they came with any.
        barn_ids: Likewise for the existing barns.
        every_point: Whether every passable point was a farm.
    """

    def __init__(
        self,
        objective: Objective = "sum",
        within: float = nan,
        direction: Direction = "to",
        weights: Floats | None = None,
        farm_ids: list[str] | None = None,
        barn_ids: list[str] | None = None,
        every_point: bool = False,
    ) -> None:
        self.objective, self.within, self.direction = objective, within, direction
        self.weights, self.every_point = weights, every_point
        self.farm_ids, self.barn_ids = farm_ids, barn_ids


def _texts(ids: list[str] | None) -> _core.Texts | None:
    return tuple(map(str, ids)) if ids else None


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

    def __init__(
        self,
        on: NativeMap | None,
        width: int,
        answer: _core.SitingAnswer,
        forced: bytes | None,
        question: Question | None = None,
    ) -> None:
        self._map, self._width, self._answer, self._forced = on, width, answer, forced
        self._question = question or Question()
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
        question = self._question
        asked = OBJECTIVES[question.objective], question.within, DIRECTIONS[question.direction]
        return self.total, self._sites, self.new_count, self._farms, *asked

    def _own_map(self) -> NativeMap:
        if self._map is None:
            raise _core.UnsupportedError("a siting from a matrix or a pickle has no map")
        return self._map

    def field(self) -> Field:
        """The field of the barns, on the map as it is now."""
        barns = self._sites, None, None, len(self.sites), None
        return Field(self._own_map(), barns, self._question.direction, inf, None)

    def catchments(self) -> NDArray[np.int32]:
        """An array over the map of each point's nearest barn, as an index into `sites`.

        It is -1 where there is none, and under "cover" where that is out of reach.
        """
        return _core.catchments(self._own_map().handle, self._on_map())

    def routes(self, *, shape: Shape = "cells") -> Routes:
        """Each farm's route to or from the barn that it was assigned, on the map as it is now."""
        on = self._own_map()
        found = _core.siting_routes(on.handle, self._on_map(), SHAPES[shape])
        return Routes(Route(on, self._width, answer) for answer in found)

    def _farm_ids(self) -> _core.Texts | None:
        if self._question.every_point:
            return self._own_map().ids_of(self._column("node"))
        return _texts(self._question.farm_ids)

    def _farm_weights(self) -> bytes:
        weights = self._question.weights
        if weights is None:
            return np.ones(len(self.farms)).tobytes()
        if self._question.every_point:
            weights = weights[self._column("node")]
        return weights.tobytes()

    def _write(self, write: _core.SitingWriter, path: Path) -> None:
        write(
            self._own_map().handle,
            os.fsencode(path),
            self._on_map(),
            self._column("node").tobytes(),
            self._farm_weights(),
            self._farm_ids(),
        )

    def write_sites(self, path: Path) -> None:
        """Writes each barn and its farms' number, weight and total as .csv, .geojson or .gpkg."""
        self._write(_core.write_sites, path)

    def write_assignments(self, path: Path) -> None:
        """Writes each farm, with its barn and cost, as .csv, .geojson or .gpkg."""
        self._write(_core.write_assignments, path)

    def write_routes(self, path: Path) -> None:
        """Writes the turns of each farm's route, under its id, as .csv, .geojson or .gpkg."""
        self._write(_core.write_siting_routes, path)

    def picture(self, *, title: str | None = None, size: int = 0) -> Picture:
        """Draws the farms, the barns, their catchments and, unless there are very many, routes."""
        ids = _texts(self._question.farm_ids), _texts(self._question.barn_ids)
        return draw(
            self._own_map().handle,
            A_SITING,
            (self._on_map(), self._farm_weights(), *ids),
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

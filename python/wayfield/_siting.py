"""A siting: where the barns go, and how each farm fares."""

from __future__ import annotations

from collections.abc import Hashable
from functools import cached_property
from math import inf
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _core
from ._arrays import Floats, Indices, Mask, Path
from ._field import Field
from ._isochrones import Catchments, packed_levels
from ._messages import with_keywords
from ._native import NativeMap
from ._node_array import NodeArray, Numbering
from ._pickles import State, migrated, stamped
from ._picture import A_SITING, Picture, Shown, draw
from ._route import Route, Routes
from ._site_answer import ASSIGNMENTS, ROUTES, SITES, Answer, Study, texts
from ._words import COORDS, DIRECTIONS, OBJECTIVES, SHAPES, Direction, Shape

if TYPE_CHECKING:
    from ._graph import Graph

SERVICES = np.array(_core.SERVICES)


class Siting(Shown):
    """Where the barns go, and how each farm fares. It is true unless it is infeasible.

    Means, worst costs and shares leave out the farms that were skipped or have no weight. "Before"
    is with the nearest existing barn, whatever its capacity.

    Attributes:
        status: "optimal" (proved), "feasible" or "infeasible".
        total: The weighted sum and the opening costs, the worst cost, the weight covered, or under
            "fewest" the new barns' number or opening costs. Infinity if infeasible.
        bound: No siting beats this.
        gap: The difference of `total` and `bound` over the greater of the two.
        stopped: Whether the time limit or Ctrl-C ended the search.
        barns: The number of new barns that was asked for in a range, and otherwise `new_count`.
        new_count: How many of `sites` are new.
        opening_total: The part of `total` that is opening costs.
        skipped_farms: How many farms `cut_off="skip"` left out.
        skipped_weight: What those weigh.
        reason: Why it is infeasible, or None.
        shortfall: By how much capacity, or the weight within reach, falls short; else 0.
        surface: If asked for, the total with the barn at each point; NaN on walls.
        moved: How far each farm went to its stop; None unless they are positions on streets.
        existing_moved: The same for the existing barns.
    """

    _positions: Floats | None = None  # of the sites, in a pickle from streets

    def __init__(
        self,
        on: NativeMap | None,
        width: int,
        answer: Answer,
        study: Study,
        barns: int,
        surface: Floats | None,
    ) -> None:
        self._map, self._width, self._answer, self._study = on, width, answer, study
        self.status, self.total, self.bound, self.gap = answer[:4]
        self.stopped, self.surface = bool(answer.stopped), surface
        self.barns, self.new_count = barns, answer.new_count
        self.opening_total = answer.opening_total
        self.skipped_farms, self.skipped_weight = answer.skipped_farms, answer.skipped_weight
        self.reason, self.shortfall = with_keywords(answer.reason) or None, answer.shortfall
        self.moved, self.existing_moved = study.moved, study.existing_moved

    def _points(self, nodes: bytes) -> Indices:
        if self._map:
            return self._map.places(np.frombuffer(nodes, np.uint32))
        points, stops = _core.cells(nodes, self._width), self._study.stops
        return NodeArray._of(points, Numbering(*stops)) if stops else points

    # ---- For each site ----

    @cached_property
    def sites(self) -> Indices:
        """The new barns' points (or a matrix's columns), then the existing ones."""
        return self._points(self._answer.sites)

    @cached_property
    def site_ids(self) -> list[Hashable | None]:
        """For each site, the id of its candidate or existing barn, its column's label, or None."""
        return self._study.site_ids(self._answer)

    @cached_property
    def loads(self) -> Floats:
        """For each site, the load of the farms that it serves."""
        return self._for_each_site(self._answer.loads, np.nan)

    @cached_property
    def capacities(self) -> Floats:
        """For each site, the most load that it takes; infinity if there is no limit."""
        return self._for_each_site(self._answer.capacities, inf)

    def _for_each_site(self, values: bytes | None, default: float) -> Floats:
        return np.full(len(self.sites), default) if values is None else np.frombuffer(values).copy()

    @cached_property
    def forced(self) -> Mask:
        """For each site, whether it is a new barn that farms force by being cut off from others."""
        return np.frombuffer(self._answer.forced, bool).copy()

    # ---- For each farm ----

    @cached_property
    def farms(self) -> Indices:
        """The farms' points (or a matrix's rows)."""
        return self._points(self._answer.column("node").tobytes())

    @cached_property
    def farm_ids(self) -> list[Hashable] | None:
        """The ids that the farms came with, or the labels of a matrix's rows."""
        return list(self._study.farm_ids or ()) or None

    @cached_property
    def weights(self) -> Floats:
        """For each farm, its weight. Those of a population are as they fell on the map."""
        return np.frombuffer(self._study.known_weights()).copy()

    @cached_property
    def assigned(self) -> Indices:
        """For each farm, its barn as an index into `sites`, or -1."""
        return self._answer.column("site").astype(np.int64)

    @cached_property
    def costs(self) -> Floats:
        """For each farm, the cost of its route, not weighted; infinity without a barn."""
        return self._answer.column("cost").copy()

    @cached_property
    def costs_before(self) -> Floats:
        """For each farm, the cost with its nearest existing barn; infinity without one."""
        return self._answer.column("before").copy()

    @cached_property
    def service(self) -> NDArray[np.str_]:
        """For each farm, "served", "uncovered", "cut_off", "on_wall", "no_room" or "skipped"."""
        return SERVICES.take(self._answer.column("service"))

    # ---- The farms as a whole ----

    def _access(self, before: bool, levels: bytes = b"") -> tuple[float, float, float, Floats]:
        return _core.siting_access(self._answer, self._study.known_weights(), before, levels)

    @cached_property
    def unserved_weight(self) -> float:
        """The weight that has no barn."""
        return self._access(False)[0]

    @cached_property
    def mean(self) -> float:
        """The mean cost, by weight, of the farms that have a barn; NaN if none has."""
        return self._access(False)[1]

    @cached_property
    def worst(self) -> float:
        """The greatest cost of those farms."""
        return self._access(False)[2]

    def shares(self, levels: ArrayLike) -> Floats:
        """For each of these rising costs, the share of the weight that has its barn within it."""
        return self._access(False, packed_levels(levels))[3]

    @cached_property
    def unserved_weight_before(self) -> float:
        """The weight that no existing barn can serve."""
        return self._access(True)[0]

    @cached_property
    def mean_before(self) -> float:
        """As `mean`, with the existing barns alone."""
        return self._access(True)[1]

    @cached_property
    def worst_before(self) -> float:
        """As `worst`, with the existing barns alone."""
        return self._access(True)[2]

    def shares_before(self, levels: ArrayLike) -> Floats:
        """As `shares`, with the existing barns alone."""
        return self._access(True, packed_levels(levels))[3]

    # ---- On its map ----

    def _map_or_columns(self) -> NativeMap:
        if self._map is None:
            raise _core.UnsupportedError("a siting from a pickle has no map")
        return self._map

    def _own_map(self) -> NativeMap:
        if self._study.matrix:
            raise _core.UnsupportedError("a siting from a matrix has no map")
        return self._map_or_columns()

    @property
    def graph(self) -> Graph:
        """The graph that its indices and arrays are of: on streets, one with its stops."""
        return self._own_map().graph()

    def site_positions(self) -> Floats:
        """The (x, y) of each site, as `Map.to_world` gives it; also of those a point set gained."""
        if self._positions is not None:
            return self._positions.copy()
        return _core.positions(self._own_map().handle, COORDS["world"], self._answer.sites).reshape(
            -1, 2
        )

    def field(self) -> Field:
        """The field of the barns, on the map as it is now."""
        barns = self._answer.sites, None, None, len(self.sites), None
        direction: Direction = "to" if self._answer.direction == DIRECTIONS["to"] else "from"
        return Field(self._own_map(), barns, direction, inf, "auto", None)

    def catchments(self) -> NDArray[np.int32]:
        """An array over the map of each point's nearest barn, as an index into `sites`.

        It is -1 where there is none, and under "cover" and "fewest" where that is out of reach.
        With capacities, a farm's own point has the barn that it was given.
        """
        return _core.catchments(self._own_map().handle, self._answer)

    def catchment_lines(self) -> Catchments:
        """On a graph, the pieces of its edges that are nearest to each of `sites`."""
        answer = self._answer
        covers = answer.objective in (OBJECTIVES["cover"], OBJECTIVES["fewest"])
        labels, reach = self.catchments().tobytes(), self.field()._reach()
        limit = answer.within if covers else inf
        return Catchments(self._own_map(), ("site", labels, len(self.sites), reach, limit))

    def routes(self, *, shape: Shape = "cells") -> Routes:
        """Each farm's route to or from the barn that it was assigned, on the map as it is now."""
        on = self._own_map()
        found = _core.siting_routes(on.handle, self._answer, SHAPES[shape])
        return Routes(Route(on, self._width, answer) for answer in found)

    def write_sites(self, path: Path) -> None:
        """Writes each barn and its farms' number, weight and total as .csv, .geojson or .gpkg."""
        self._study.write(self._map_or_columns(), SITES, path, [self._answer], None)

    def write_assignments(self, path: Path) -> None:
        """Writes each farm, with its barn and cost, as .csv, .geojson or .gpkg."""
        self._study.write(self._map_or_columns(), ASSIGNMENTS, path, [self._answer], None)

    def write_routes(self, path: Path) -> None:
        """Writes the turns of each farm's route, under its id, as .csv, .geojson or .gpkg."""
        self._study.write(self._own_map(), ROUTES, path, [self._answer], None)

    def picture(
        self, *, levels: ArrayLike | None = None, title: str | None = None, size: int = 0
    ) -> Picture:
        """Draws the farms, the barns, their catchments and, unless there are very many, routes.

        A population is coloured by its costs, in bands that end at `levels`.
        """
        on, study = self._own_map(), self._study
        bands = b"" if levels is None else packed_levels(levels)
        return draw(
            on.handle,
            A_SITING,
            study.packed([self._answer], None, bands, texts(study.farm_ids)),
            title=title,
            size=size,
            heat=None if self.surface is None else self.surface.tobytes(),
        )

    def __bool__(self) -> bool:
        return self.status != "infeasible"

    def __repr__(self) -> str:
        if self.reason:
            return f"<Siting {self.status}: {self.reason}>"
        forced = f", {self.forced.sum()} forced by cut-off farms" if self.forced.any() else ""
        skipped = f", {self.skipped_farms} skipped" if self.skipped_farms else ""
        return (
            f"<Siting {self.status}, total {self.total:.8g}, gap {self.gap:.3g}, "
            f"{len(self.sites)} sites for {len(self._answer.column('node'))} farms"
            f"{skipped}{forced}>"
        )

    def __getstate__(self) -> State:
        on_streets = self._map is not None and self._map.streets
        return stamped(
            width=self._width,
            siting=tuple(self._answer),
            study=vars(self._study),
            barns=self.barns,
            surface=self.surface,
            positions=self.site_positions() if on_streets else self._positions,
        )

    def __setstate__(self, state: State) -> None:
        state = migrated(state)
        answer, study = Answer(*state["siting"]), Study(**state["study"])
        Siting.__init__(self, None, state["width"], answer, study, state["barns"], state["surface"])
        self._positions = state["positions"]

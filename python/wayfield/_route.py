"""Routes, as searches, replanners and fields give them."""

from __future__ import annotations

from collections.abc import Iterable
from typing import TYPE_CHECKING

import numpy as np

from . import _core
from ._arrays import Floats, Indices, Mask
from ._pickles import State, migrated, stamped
from ._picture import Picture, Shown
from ._words import positive

if TYPE_CHECKING:
    from ._map import Map
    from ._terrain import Place

_STATUSES = ("found", *_core.STATUSES[1:])
OUT_OF_BUDGET = _STATUSES.index("out_of_budget")


class Route(Shown):
    """An answer to a query. It is true when its status is "found".

    Attributes:
        cost: Summed from the map's own numbers; infinity without a route.
        goal_index: Which of several goals was reached or approached.
        expanded: The cells, nodes or jump points that the search expanded.
        changed: From a replanner, whether this is other than the rest of its previous route.
        explored: The mask of what the search reached, if it was asked for.
    """

    changed: bool | None = None
    explored: Mask | None = None
    _cells: Indices | None = None
    _goals: int | bytes = b""  # that it was chosen from
    _paused: list[_core.Handle] | None = None

    def __init__(self, on: Map | None, width: int, answer: _core.Answer) -> None:
        self._map = on
        self._width = width
        self._answer = answer
        (
            self._status,
            self.cost,
            self._nodes,
            self._start,
            self._goal,
            self.goal_index,
            self.expanded,
        ) = answer

    @property
    def status(self) -> str:
        """One of found, partial, no_path, start_blocked, goal_blocked and out_of_budget."""
        return _STATUSES[self._status]

    @property
    def cells(self) -> Indices:
        """From start to goal: a (row, column) in each row, or on a graph the nodes' indices."""
        if self._cells is None:
            self._cells = _core.cells(self._nodes, self._width)
        return self._cells

    @property
    def index(self) -> tuple[Indices, ...]:
        """The cells as a NumPy index: `costs[route.index]` are the costs along the route."""
        return tuple(self.cells.T) if self._width else (self.cells,)

    @property
    def start(self) -> Place:
        """The start that was used, after snapping."""
        return place(self._start, self._width)

    @property
    def goal(self) -> Place:
        """The goal that was used, after snapping."""
        return place(self._goal, self._width)

    def resume(self, budget: int | None = None) -> Route:
        """Goes on with a search from `Map.path` that ran out of budget. This works once."""
        limit = positive("budget", budget)
        if self._map is None or not self._paused:
            raise ValueError("this route has no paused search to resume")
        searcher = self._paused.pop()
        answer = _core.resume(searcher, limit)
        return self._map._conclude(searcher, answer, self._goals, self.explored is not None)

    def picture(self, *, title: str | None = None, size: int = 0) -> Picture:
        """Draws the route on its map as that is now, with what was explored if that is known."""
        if self._map is None:
            raise _core.UnsupportedError("an unpickled route has no map; use map.picture(route)")
        return self._map.picture(self, explored=self.explored, title=title, size=size)

    def __bool__(self) -> bool:
        return self._status == 0

    def __repr__(self) -> str:
        return f"<Route {self.status}, cost {self.cost:.8g}, {len(self.cells)} points>"

    def __getstate__(self) -> State:
        # Without its map, a route is cheap to send back from a worker.
        return stamped(
            width=self._width, answer=self._answer, changed=self.changed, explored=self.explored
        )

    def __setstate__(self, state: State) -> None:
        state = migrated(state)
        Route.__init__(self, None, state["width"], state["answer"])
        self.changed, self.explored = state["changed"], state["explored"]


class Routes(list[Route], Shown):
    """The routes of a batch, in the order of its queries."""

    @property
    def costs(self) -> Floats:
        """Each route's cost; infinity without a route."""
        return np.array([route.cost for route in self], np.float64)

    def picture(self, *, title: str | None = None, size: int = 0) -> Picture:
        """Draws all the routes on their map."""
        if not self or self[0]._map is None:
            raise _core.UnsupportedError("these routes have no map; use map.picture(routes)")
        return self[0]._map.picture(self, title=title, size=size)


def place(node: int, width: int) -> Place:
    """A node as callers name it. A graph has the width 0."""
    return divmod(node, width) if width else node


def route_list(routes: Route | Iterable[Route]) -> list[Route]:
    """One route or several, as a list."""
    listed = [routes] if isinstance(routes, Route) else list(routes)
    if not all(isinstance(route, Route) for route in listed):
        raise TypeError("expected a Route or several, not their cells or anything else")
    return listed

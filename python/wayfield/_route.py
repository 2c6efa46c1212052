"""Routes, as searches, replanners and fields give them."""

from __future__ import annotations

import os
from collections.abc import Iterable, Sequence

import numpy as np
from numpy.typing import ArrayLike

from . import _core
from ._arrays import Floats, Indices, Mask, Path, packed
from ._messages import with_keywords
from ._native import NativeMap, Place, place
from ._pickles import State, migrated, stamped
from ._picture import JUST_THE_MAP, MANY_ROUTES, ONE_ROUTE, Picture, Shown, draw
from ._words import positive

_OK, _OUT_OF_BUDGET = _core.OK, _core.OUT_OF_BUDGET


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

    def __init__(self, on: NativeMap | None, width: int, answer: _core.Answer) -> None:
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
        return _core.ROUTE_STATUSES[self._status]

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

    def hint(self) -> str | None:
        """What is in the way on the map as it is now, if there is more to say than `status` does.

        It tells whether a blocked end is on a wall or only too near one, and whether the rule for
        corners alone parts the ends. That takes time in proportion to the grid's size.
        """
        if self._map is None:
            raise _core.UnsupportedError("an unpickled route has no map")
        hint = _core.route_hint(self._map.handle, self._answer)
        return None if hint is None else with_keywords(hint)

    def resume(self, budget: int | None = None) -> Route:
        """Goes on with a search from `Map.path` that ran out of budget. This works once."""
        limit = positive("budget", budget)
        if self._map is None or not self._paused:
            raise ValueError("this route has no paused search to resume")
        searcher = self._paused.pop()
        answer = _core.resume(searcher, limit)
        return conclude(self._map, searcher, answer, self._goals, self.explored is not None)

    def picture(self, *, title: str | None = None, size: int = 0) -> Picture:
        """Draws the route on its map as that is now, with what was explored if that is known."""
        if self._map is None:
            raise _core.UnsupportedError("an unpickled route has no map; use map.picture(route)")
        return draw_routes(self._map, self, explored=self.explored, title=title, size=size)

    def __bool__(self) -> bool:
        return self._status == _OK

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
        return draw_routes(self[0]._map, self, title=title, size=size)


def conclude(
    on: NativeMap, searcher: _core.Handle, answer: _core.Answer, goals: int | bytes, explored: bool
) -> Route:
    """The route that a searcher gave. The searcher goes back to its map, unless it has paused."""
    route = Route(on, on.width, answer)
    route._goals = goals
    if explored:
        route.explored = _core.searcher_explored(searcher)
    if route._status == _OUT_OF_BUDGET:
        route._paused = [searcher]
    else:
        on.searchers.append(searcher)
    return route


def _answers(routes: Route | Iterable[Route]) -> tuple[_core.Answer, ...]:
    listed = [routes] if isinstance(routes, Route) else list(routes)
    if not all(isinstance(route, Route) for route in listed):
        raise TypeError("expected a Route or several, not their cells or anything else")
    return tuple(route._answer for route in listed)


def write_routes(
    on: NativeMap, path: Path, routes: Route | Iterable[Route], ids: Sequence[str] | None
) -> None:
    """The body of `Map.write_routes`."""
    if isinstance(routes, Route) and ids is None:
        _core.write_route(on.handle, os.fsencode(path), routes._answer)
        return
    answers = _answers(routes)
    names = None if ids is None else tuple(map(str, ids))
    _core.write_routes(on.handle, os.fsencode(path), answers, names)


def draw_routes(
    on: NativeMap,
    routes: Route | Iterable[Route],
    *,
    heat: ArrayLike | None = None,
    heat_label: str | None = None,
    explored: ArrayLike | None = None,
    title: str | None,
    size: int,
) -> Picture:
    """The body of `Map.picture`."""
    if heat is None and heat_label is not None:
        raise ValueError("heat_label needs heat")
    answers = _answers(routes)
    kind = MANY_ROUTES if answers else JUST_THE_MAP
    goals: int | bytes = b""
    if isinstance(routes, Route):
        kind, goals = ONE_ROUTE, routes._goals
    return draw(
        on.handle,
        kind,
        (answers, goals),
        title=title,
        size=size,
        heat=None if heat is None else packed(on.layer(heat, "heat"), "heat", on.shape, np.float64),
        heat_label=heat_label,
        explored=None if explored is None else packed(explored, "explored", on.shape, bool, 0),
    )

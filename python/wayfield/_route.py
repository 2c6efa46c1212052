"""Routes, as searches, replanners and fields give them."""

from __future__ import annotations

import os
from collections.abc import Iterable, Sequence
from math import nan
from typing import TYPE_CHECKING, Any, NamedTuple, Self

import numpy as np
from numpy.typing import ArrayLike

from . import _core
from ._arrays import Floats, Indices, Mask, Path, packed
from ._messages import with_keywords
from ._native import NativeMap, Place, place
from ._native_graph import NativeGraph, Recipe
from ._node_array import NodeArray, Numbering
from ._pickles import State, migrated, stamped
from ._picture import JUST_THE_MAP, MANY_ROUTES, ONE_ROUTE, Picture, Shown, draw
from ._shapes import PART
from ._words import positive

if TYPE_CHECKING:
    from ._graph import Graph

_OK, _OUT_OF_BUDGET = _core.OK, _core.OUT_OF_BUDGET


class _Trace(NamedTuple):
    """What a route on a graph keeps when it parts from that. Pickles store these."""

    nodes: list[Any]
    edges: list[str] | None
    line: Floats | None
    stops: tuple[int, Floats] | None


class Route(Shown):
    """An answer to a query. It is true when its status is "found".

    Attributes:
        cost: Summed from the map's own numbers; infinity without a route.
        goal_index: Which of several goals was reached or approached.
        expanded: The cells, nodes or jump points that the search expanded.
        changed: From a replanner, whether this is other than the rest of its previous route.
        explored: The mask of what the search reached, if it was asked for.
        start_moved: How far a position went to its stop on streets; otherwise NaN.
        goal_moved: Likewise.
    """

    start_moved = goal_moved = nan
    _moves: tuple[Floats | None, Floats | None] = None, None  # of the start and of every goal
    _trace: _Trace | None = None
    _recipe: Recipe | None = None
    changed: bool | None = None
    explored: Mask | None = None
    _cells: Indices | None = None
    _goals: int | bytes = b""  # that it was chosen from
    _paused: list[_core.Handle] | None = None

    def __init__(self, on: NativeMap | None, width: int, answer: _core.Answer) -> None:
        self._on = on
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
            self._edges,
        ) = answer

    # ---- Its map ----

    @property
    def _map(self) -> NativeMap | None:
        return self._recipe.make() if self._recipe else self._on

    def _note_moves(self, start: Floats | None, goals: Floats | None) -> Self:
        self._moves = start, goals
        self.start_moved = nan if start is None else start.item(0)
        self.goal_moved = nan if goals is None else goals.item(self.goal_index)
        return self

    def _let_go(self) -> Self:
        """Routes must not each keep a copy of the graph, so that is made again at need."""
        on = self._on
        if isinstance(on, NativeGraph) and on.recipe and not self._paused:
            self._trace, self._recipe, self._on = self._traced(), on.recipe, None
        return self

    def _traced(self) -> _Trace | None:
        on = self._on
        if not isinstance(on, NativeGraph):
            return self._trace
        return _Trace(
            self.nodes,
            None if self._edges is None else self.edges,
            self.line if on.has_positions and self._is_intact(on) else None,
            on.numbering.plain() if on.streets or on.keys else None,
        )

    def _numbering(self) -> Numbering | None:
        if isinstance(self._on, NativeGraph):
            return self._on.numbering
        return Numbering(*self._trace.stops) if self._trace and self._trace.stops else None

    def _is_intact(self, on: NativeMap) -> bool:
        """Whether its steps still take the same edges, as the library's lines and files assume."""
        return self._edges is None or _core.present_edges(on.handle, self._answer) == self._edges

    def _require_intact(self, on: NativeMap) -> None:
        if not self._is_intact(on):
            raise ValueError(
                "an edit has made another of two parallel edges the cheaper since this route was "
                "found; take its line, or write it, before editing"
            )

    @property
    def graph(self) -> Graph:
        """The graph that its indices are of: on streets, one with its stops."""
        on = self._map
        if on is None:
            raise _core.UnsupportedError("an unpickled route has no map")
        return on.graph()

    # ---- What it takes ----

    @property
    def status(self) -> str:
        """One of found, partial, no_path, start_blocked, goal_blocked and out_of_budget."""
        return _core.ROUTE_STATUSES[self._status]

    @property
    def cells(self) -> Indices:
        """From start to goal: a (row, column) in each row, or on a graph the nodes' indices."""
        if self._cells is None:
            cells = _core.cells(self._nodes, self._width)
            if isinstance(self._on, NativeGraph):
                cells = self._on.marked(cells)
            elif self._trace and self._trace.stops:
                cells = NodeArray._of(cells, self._numbering())
            self._cells = cells
        return self._cells

    @property
    def nodes(self) -> list[Any]:
        """On a graph, the ids of `cells`; on one from networkx, its own nodes."""
        if isinstance(self._on, NativeGraph):
            return self._on.names(_core.cells(self._nodes, 0))
        if self._trace is None:
            raise _core.UnsupportedError("this route knows no ids of nodes; see its cells")
        return list(self._trace.nodes)

    def _known_edges(self) -> bytes:
        if self._edges is None:
            raise _core.UnsupportedError(
                "a route has no edges on a grid, on a point set, or from a pickle of format 1"
            )
        return self._edges

    @property
    def edge_indices(self) -> Indices:
        """The edges that it takes, as indices into `Graph.edges()`, whatever is edited later.

        An edge counts once, however many stops lie on it.
        """
        return _core.cells(self._known_edges(), 0)

    @property
    def edges(self) -> list[str]:
        """The ids of those edges."""
        edges = self._known_edges()
        if self._on:
            return _core.edge_ids(self._on.handle, edges)
        return list((self._trace and self._trace.edges) or ())

    def _parts(self) -> list[Floats]:
        if self._on is None:
            if self._trace is None or self._trace.line is None:
                raise _core.UnsupportedError("this route was pickled without its line")
            return [self._trace.line.copy()]
        if self._on.streets:
            self._require_intact(self._on)
        positions, parts = _core.trace_route(self._on.handle, self._answer)
        line = np.frombuffer(positions or b"").reshape(-1, 2).copy()
        return np.split(line, np.frombuffer(parts or b"", PART)["first"][1:].tolist())

    @property
    def line(self) -> Floats:
        """The (x, y) that it runs through in the map's own system, with the bends of streets.

        On a grid without a transform, x is the column and y the row.
        """
        return np.concatenate(self._parts())

    @property
    def __geo_interface__(self) -> dict[str, Any]:
        """Its line, which is in several parts where it crosses a grid's joined edge."""
        parts = [part.tolist() for part in self._parts()]
        if len(parts) > 1:
            return {"type": "MultiLineString", "coordinates": parts}
        return {"type": "LineString", "coordinates": parts[0]}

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
        on = self._map
        if on is None:
            raise _core.UnsupportedError("an unpickled route has no map")
        hint = _core.route_hint(on.handle, self._answer)
        return None if hint is None else with_keywords(hint)

    def resume(self, budget: int | None = None) -> Route:
        """Goes on with a search from `Map.path` that ran out of budget. This works once."""
        limit = positive("budget", budget)
        if self._on is None or not self._paused:
            raise ValueError("this route has no paused search to resume")
        searcher = self._paused.pop()
        answer = _core.resume(searcher, limit)
        route = conclude(self._on, searcher, answer, self._goals, self.explored is not None)
        return route._note_moves(*self._moves)._let_go()

    def picture(self, *, title: str | None = None, size: int = 0) -> Picture:
        """Draws the route on its map as that is now, with what was explored if that is known."""
        on = self._map
        if on is None:
            raise _core.UnsupportedError("an unpickled route has no map; use map.picture(route)")
        return draw_routes(on, self, explored=self.explored, title=title, size=size)

    def __bool__(self) -> bool:
        return self._status == _OK

    def __repr__(self) -> str:
        return f"<Route {self.status}, cost {self.cost:.8g}, {len(self.cells)} points>"

    def __getstate__(self) -> State:
        trace = self._traced()
        # Without its map, a route is cheap to send back from a worker.
        return stamped(
            width=self._width,
            answer=self._answer,
            changed=self.changed,
            explored=self.explored,
            trace=trace and tuple(trace),
            moved=(self.start_moved, self.goal_moved),
        )

    def __setstate__(self, state: State) -> None:
        state = migrated(state)
        Route.__init__(self, None, state["width"], state["answer"])
        self.changed, self.explored = state["changed"], state["explored"]
        self._trace = state["trace"] and _Trace(*state["trace"])
        self.start_moved, self.goal_moved = state["moved"]


class Routes(list[Route], Shown):
    """The routes of a batch, in the order of its queries."""

    @property
    def costs(self) -> Floats:
        """Each route's cost; infinity without a route."""
        return np.array([route.cost for route in self], np.float64)

    def picture(self, *, title: str | None = None, size: int = 0) -> Picture:
        """Draws all the routes on their map."""
        on = self[0]._map if self else None
        if on is None:
            raise _core.UnsupportedError("these routes have no map; use map.picture(routes)")
        return draw_routes(on, self, title=title, size=size)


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


def _listed(routes: Route | Iterable[Route]) -> list[Route]:
    listed = [routes] if isinstance(routes, Route) else list(routes)
    if not all(isinstance(route, Route) for route in listed):
        raise TypeError("expected a Route or several, not their cells or anything else")
    return listed


def _host(on: NativeMap, routes: list[Route]) -> NativeMap:
    """The map that has the stops of these routes and no others, which would part their steps."""
    if not (on.streets and isinstance(on, NativeGraph) and routes):
        return on

    def is_on(route: Route, graph: NativeGraph) -> bool:
        theirs, ours = route._numbering(), graph.numbering
        if theirs is None:
            return graph.source is None
        return theirs.holds_on(ours) and ours.holds_on(theirs)

    host = on if is_on(routes[0], on) else routes[0]._map
    if not isinstance(host, NativeGraph) or host.root is not on.root:
        raise ValueError("these routes have stops that this graph lacks; ask it for them again")
    if not all(is_on(route, host) for route in routes):
        raise ValueError(
            "these routes have different stops; find them together with `paths`, or on one graph "
            "from `with_stops`"
        )
    return host


def write_routes(
    on: NativeMap, path: Path, routes: Route | Iterable[Route], ids: Sequence[str] | None
) -> None:
    """The body of `Map.write_routes`."""
    listed = _listed(routes)
    on = _host(on, listed)
    if on.streets or (isinstance(on, NativeGraph) and on.lists_edges):
        for route in listed:
            route._require_intact(on)
    if isinstance(routes, Route) and ids is None:
        _core.write_route(on.handle, os.fsencode(path), routes._answer)
        return
    answers = tuple(route._answer for route in listed)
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
    listed = _listed(routes)
    on, answers = _host(on, listed), tuple(route._answer for route in listed)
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

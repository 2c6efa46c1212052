"""The questions that every map answers."""

from __future__ import annotations

import os
from collections.abc import Callable, Iterable, Sequence
from math import inf, nan
from typing import TypedDict, TypeVar, Unpack, overload

import numpy as np
from numpy.typing import ArrayLike

from . import _core
from ._arrays import Floats, Path, packed
from ._field import Field
from ._map_state import MapState
from ._native import NativeMap, Point, Points
from ._picture import Picture, Shown
from ._places import read_places
from ._records import Farms
from ._replanner import Replanner
from ._route import Route, Routes, conclude, draw_routes
from ._shapes import is_shapes
from ._site_options import SiteOptions
from ._site_request import site_on_map
from ._siting import Siting
from ._sitings import Sitings
from ._sources import Ends, StartCosts, check_places, gather, named_points, read_sources, settled
from ._stops import place
from ._travel import Corridor
from ._words import (
    ALGORITHMS,
    REPLAN_ALGORITHMS,
    SHAPES,
    Algorithm,
    Direction,
    Progress,
    ReplanAlgorithm,
    Shape,
    positive,
)

T = TypeVar("T")


class RouteOptions(TypedDict, total=False):
    """The options that every kind of route query takes, as keywords."""

    shape: Shape
    """Every one of its "cells" (default), only its "turns", or "smooth" segments at any angle."""
    partial: bool
    """With no route, end at the reachable point nearest a goal in a straight line."""
    snap: float
    """Move a blocked end to a passable point within this length. On streets, also how far a
    position may be from one."""
    max_cost: float
    """Dearer routes do not count."""


def _route_options(
    algorithm: Algorithm,
    budget: int | None,
    /,
    *,
    shape: Shape = "cells",
    partial: bool = False,
    snap: float = 0.0,
    max_cost: float = inf,
) -> _core.RouteOptions:
    limit = 0 if budget is None else positive("budget", budget)
    return ALGORITHMS[algorithm], SHAPES[shape], partial, snap, max_cost, limit


def _run_batch(
    on: NativeMap,
    run: Callable[[_core.Handle, bytes, bytes, _core.RouteOptions, Progress | None], T],
    ends: Sequence[Points],
    settings: _core.RouteOptions,
    threads: int | None,
    progress: Progress | None,
) -> tuple[T, tuple[int, ...]]:
    starts, goals = on.nodes(ends[0]), on.nodes(ends[1])
    if starts.shape != goals.shape:
        starts, goals = np.broadcast_arrays(starts, goals)
    count = positive("threads", threads)
    key = (os.getpid(), count)  # a forked child has none of its parent's threads
    batch = on.batches.pop(key, None) or _core.batch_create(on.handle, count)
    result = run(batch, starts.tobytes(), goals.tobytes(), settings, progress)
    on.batches = {key: batch}
    return result, starts.shape


def _for_each_query(moved: Floats | None, shape: tuple[int, ...]) -> list[float]:
    lengths = np.full((), nan) if moved is None else moved
    each: list[float] = np.broadcast_to(lengths, shape or lengths.shape).ravel().tolist()
    return each


class Map(MapState, Shown):
    """A `Grid` or a `Graph`.

    Any number of threads may query one map. An edit waits for the queries under way, and later
    queries wait for the edit.
    """

    def path(
        self,
        start: Point,
        goal: Points,
        *,
        algorithm: Algorithm = "auto",
        budget: int | None = None,
        explored: bool = False,
        **options: Unpack[RouteOptions],
    ) -> Route:
        """Finds a cheapest route. No route is a status, not an exception.

        Args:
            start: Where to begin.
            goal: One point, or several, of which the cheapest to reach is chosen.
            algorithm: Every one gives the same cost.
            budget: Pause after expanding this many nodes; `Route.resume` goes on.
            explored: Also fill in `Route.explored`.
            **options: See `RouteOptions`.
        """
        on, moved = self._native, None
        if on.streets and (on.plain_node(start) < 0 or on.plain_node(goal) < 0):
            on, (start, goal), moved = place(on, options.get("snap", 0), start, goal)
        first, goals = on.node(start), on.node_set(goal, "goal")
        settings = _route_options(algorithm, budget, **options)
        # A thread takes a searcher out to use it, and another may have been first.
        try:
            searcher = on.searchers.pop()
        except IndexError:
            searcher = _core.searcher_create(on.handle)
        route = conclude(
            on, searcher, _core.find(searcher, first, goals, settings), goals, explored
        )
        return route._note_moves(*moved)._let_go() if moved else route

    def paths(
        self,
        starts: Points,
        goals: Points,
        *,
        algorithm: Algorithm = "auto",
        threads: int | None = None,
        progress: Progress | None = None,
        **options: Unpack[RouteOptions],
    ) -> Routes:
        """Finds the route from each start to its goal, as `path` would.

        Args:
            starts: One for each query, or one for all.
            goals: Likewise.
            algorithm: Every one gives the same cost.
            threads: By default, one for each core.
            progress: Called now and then with the queries done, their number, and NaN.
            **options: See `RouteOptions`.
        """
        settings = _route_options(algorithm, None, **options)
        on, ends, moved = place(self._native, options.get("snap", 0), starts, goals)
        found, shape = _run_batch(on, _core.batch_routes, ends, settings, threads, progress)
        routes = Routes([Route(on, on.width, answer) for answer in found])
        if on.streets:
            lengths = (_for_each_query(each, shape) for each in moved)
            for route, *pair in zip(routes, *lengths, strict=True):
                route.start_moved, route.goal_moved = pair
        return routes

    def path_costs(
        self,
        starts: Points,
        goals: Points,
        *,
        algorithm: Algorithm = "auto",
        threads: int | None = None,
        progress: Progress | None = None,
        **options: Unpack[RouteOptions],
    ) -> Floats:
        """As `paths`, but keeps only the costs, with infinity where there is no route.

        Starts and goals broadcast against each other, and the result has their shape.
        """
        # Listing every cell of a route that nobody sees would be wasted work.
        if options.get("shape", "cells") == "cells":
            options["shape"] = "turns"
        settings = _route_options(algorithm, None, **options)
        on, ends, _ = place(self._native, options.get("snap", 0), starts, goals)
        costs, shape = _run_batch(on, _core.batch_costs, ends, settings, threads, progress)
        return costs if costs.shape == shape else costs.reshape(shape)

    def field(
        self,
        sources: Ends,
        *,
        start_costs: StartCosts = None,
        direction: Direction = "from",
        max_cost: float = inf,
        snap: float = 0.0,
        algorithm: Algorithm = "auto",
        progress: Progress | None = None,
    ) -> Field:
        """Computes the cost between every point and the nearest source.

        Args:
            sources: Points, a mask, any shapes, or a file of them. A source on a wall reaches
                nothing until it is freed; a warning names it if it came as a shape or in a file.
            start_costs: What a source adds to its routes: one cost for all, one for each point or
                feature, an array over the map, or a column's name; by default `start_cost`.
            direction: Whether travel runs "from" the sources or "to" them.
            max_cost: Dearer points count as unreached.
            snap: Move a blocked source to a passable point within this length. On a point set,
                also how far a shape or a file's place may be from its point; on streets, from one.
            algorithm: On a graph "dijkstra" or "hierarchy", which the graph then keeps.
            progress: Called now and then with the work done, its total, and NaN.
        """
        on, (sources,), (moved,) = place(self._native, snap, sources, readers=[read_sources])
        ends = gather(on, sources, start_costs, "sources", snap)
        if snap or type(sources) is not tuple or is_shapes(sources):
            (ends,) = settled(on, snap, (sources,), ends)
        field = Field(on, ends, direction, max_cost, algorithm, progress)
        field.sources_moved = moved
        return field

    def corridor(
        self,
        sources: Ends,
        targets: Ends,
        *,
        start_costs: StartCosts = None,
        target_costs: StartCosts = None,
        direction: Direction = "from",
        max_cost: float = inf,
        snap: float = 0.0,
        algorithm: Algorithm = "auto",
        threads: int | None = None,
        progress: Progress | None = None,
    ) -> Corridor:
        """Computes the cost of the cheapest route through each point, from a source to a target.

        The arguments are those of `field`. `target_costs` are to the targets what `start_costs`
        are to the sources, and "to" has travel run from the targets. It can use two `threads`.
        """
        on, (sources, targets), moved = place(
            self._native, snap, sources, targets, readers=[read_sources] * 2
        )
        starts = gather(on, sources, start_costs, "sources", snap)
        goals = gather(on, targets, target_costs, "targets", snap)
        starts, goals = settled(on, snap, (sources, targets), starts, goals)
        corridor = Corridor(on, (starts, goals), direction, max_cost, algorithm, threads, progress)
        corridor.sources_moved, corridor.targets_moved = moved
        return corridor

    def _matrix_ends(
        self, sources: Farms | Points | Path, targets: Farms | Points | Path | None, snap: float
    ) -> tuple[NativeMap, _core.NamedPoints, _core.NamedPoints]:
        on, (sources, targets), _ = place(
            self._native, snap, sources, targets, readers=[read_places] * 2
        )
        rows = named_points(on, sources, "sources", snap)
        return on, rows, rows if targets is None else named_points(on, targets, "targets", snap)

    def matrix(
        self,
        sources: Farms | Points | Path,
        targets: Farms | Points | Path | None = None,
        *,
        max_cost: float = inf,
        snap: float = 0.0,
        algorithm: Algorithm = "auto",
        threads: int | None = None,
        progress: Progress | None = None,
    ) -> Floats:
        """The cost from each source, a row, to each target; infinity where there is no route.

        Args:
            sources: Points, point shapes, or a file of them.
            targets: Likewise; by default the sources.
            max_cost: Dearer pairs count as without a route.
            snap: Move a place on a wall to a passable point within this length.
            algorithm: As in `field`, but "auto" takes the hierarchy where that pays.
            threads: By default, one for each core.
            progress: Called now and then with the work done, its total, and NaN.
        """
        on, (rows, row_ids), (columns, column_ids) = self._matrix_ends(sources, targets, snap)
        if snap:
            moved = _core.snap_places(on.handle, rows, columns, snap)
            rows, columns = moved[0].tobytes(), moved[1].tobytes()
        check_places(on, sources, (rows, row_ids), "sources")
        check_places(on, targets, (columns, column_ids), "targets")
        count = positive("threads", threads)
        return _core.matrix(
            on.handle, rows, columns, max_cost, ALGORITHMS[algorithm], count, progress
        )

    def write_matrix(
        self,
        path: Path,
        costs: ArrayLike,
        sources: Farms | Points | Path,
        targets: Farms | Points | Path | None = None,
    ) -> None:
        """Writes what `matrix` gave for these places as .npy, or as a long .csv with their ids."""
        on, rows, columns = self._matrix_ends(sources, targets, inf)
        shape = len(rows[0]) // 4, len(columns[0]) // 4
        table = packed(costs, "costs", shape, np.float64, masked=inf)
        _core.write_matrix(on.handle, os.fsencode(path), rows, columns, table)

    def replanner(
        self,
        start: Point,
        goal: Point,
        *,
        algorithm: ReplanAlgorithm = "auto",
        margin: float = 0.0,
        from_goal: bool = False,
        **options: Unpack[RouteOptions],
    ) -> Replanner:
        """Makes a replanner, which follows this map's edits. Its first plan does the first search.

        Args:
            start: Where to begin.
            goal: Where to end.
            algorithm: "auto" keeps, repairs or searches afresh, whichever is least work; "lpa" is
                Lifelong Planning A*, and D* Lite once the start moves; "fresh" always searches.
            margin: Keep the present route until another is cheaper by more than this cost.
            from_goal: With "lpa", be D* Lite from the first plan.
            **options: See `RouteOptions`.
        """
        snap = options.get("snap", 0)
        on, (start, goal), moved = place(self._native, snap, start, goal)
        handle = _core.replanner_create(
            on.handle,
            on.node(start),
            on.node(goal),
            REPLAN_ALGORITHMS[algorithm],
            _route_options("auto", None, **options),
            margin,
            from_goal,
        )
        return Replanner(on, handle, snap, list(moved))

    @overload
    def site(
        self,
        farms: Farms | Points | Path | None = ...,
        barns: int | None = ...,
        *,
        weights: ArrayLike | None = ...,
        direction: Direction = ...,
        allowed: Points | Path | None = ...,
        existing: Farms | Points | Path | None = ...,
        snap: float = ...,
        **options: Unpack[SiteOptions],
    ) -> Siting: ...
    @overload
    def site(
        self,
        farms: Farms | Points | Path | None,
        barns: range,
        *,
        weights: ArrayLike | None = ...,
        direction: Direction = ...,
        allowed: Points | Path | None = ...,
        existing: Farms | Points | Path | None = ...,
        snap: float = ...,
        **options: Unpack[SiteOptions],
    ) -> Sitings: ...
    @overload
    def site(
        self,
        farms: Farms | Points | Path | None = ...,
        *,
        barns: range,
        weights: ArrayLike | None = ...,
        direction: Direction = ...,
        allowed: Points | Path | None = ...,
        existing: Farms | Points | Path | None = ...,
        snap: float = ...,
        **options: Unpack[SiteOptions],
    ) -> Sitings: ...
    def site(
        self,
        farms: Farms | Points | Path | None = None,
        barns: int | range | None = None,
        *,
        weights: ArrayLike | None = None,
        direction: Direction = "to",
        allowed: Points | Path | None = None,
        existing: Farms | Points | Path | None = None,
        snap: float = 0.0,
        **options: Unpack[SiteOptions],
    ) -> Siting | Sitings:
        """Sites barns by true route cost, with every allowed passable point a candidate.

        Ctrl-C raises KeyboardInterrupt, whose attribute `siting` is the best answer so far, if
        there is one.

        Args:
            farms: Points, a mask, point shapes, a file, or a population: an array of the grid's
                shape, or a DataArray on any grid. By default, every passable point, with the
                weights of a graph's file of nodes.
            barns: p, the number of new barns, or a range of them, which gives `Sitings`. None
                leaves it open under "fewest" or with opening costs, and is otherwise 1, or the p
                of an OR-Library file.
            weights: One for all or for each farm, or an array over the map if `farms` is None or
                a mask. Of point shapes, also a column's name; by default `weight`.
            direction: Whether farms travel "to" the barn, or it delivers "from" there.
            allowed: Where new barns may stand, as a mask, points, any shapes or a file.
                By default, anywhere. With a file, a point set is sited on a copy that gains its
                points, and those of a file of `existing`; see `Siting.site_positions`.
            existing: Barns that stand already, as points, a mask, point shapes or a file.
            snap: Move a farm or barn on a wall to a passable point within this length.
            **options: See `SiteOptions`.
        """
        return site_on_map(
            self._native,
            self._origin,
            farms,
            barns,
            weights=weights,
            direction=direction,
            allowed=allowed,
            existing=existing,
            snap=snap,
            options=options,
        )

    def picture(
        self,
        routes: Route | Iterable[Route] = (),
        *,
        heat: ArrayLike | None = None,
        heat_label: str | None = None,
        explored: ArrayLike | None = None,
        title: str | None = None,
        size: int = 0,
    ) -> Picture:
        """Draws the map. A graph needs positions.

        Args:
            routes: Drawn with their ends marked.
            heat: An array over the map, drawn in colour with a scale.
            heat_label: What the scale measures.
            explored: A mask of where a search has been.
            title: One line. By default it sums up the answer; "" leaves it out.
            size: The most pixels along the longer side; by default, what suits the map.
        """
        return draw_routes(
            self._native,
            routes,
            heat=heat,
            heat_label=heat_label,
            explored=explored,
            title=title,
            size=size,
        )

"""The best route again after the map changes or an end moves."""

from __future__ import annotations

from typing import NamedTuple, NoReturn

from . import _core
from ._arrays import Floats, Mask
from ._native import NativeMap, Point
from ._route import Route
from ._stops import place
from ._words import positive


class Estimates(NamedTuple):
    """LPA*'s two estimates of a point's cost from the start or, in D* Lite, to the goal."""

    g: float
    rhs: float
    from_goal: bool


class Replanner:
    """Keeps one route right while its map is edited; see `Map.replanner`.

    Edit the map, then plan. Any number of replanners can follow one map.
    """

    def __init__(
        self, on: NativeMap, handle: _core.Handle, snap: float, moved: list[Floats | None]
    ) -> None:
        self._held = on, handle  # as one, since a move on streets replaces both
        self._snap, self._moved = snap, moved

    def plan(self, *, budget: int | None = None) -> Route:
        """The best route on the map as it is now. `Route.changed` tells whether it is a new one.

        Args:
            budget: Pause after expanding this many nodes; the next plan goes on from there.
        """
        on, handle = self._held
        answer, changed = _core.plan(handle, positive("budget", budget))
        route = Route(on, on.width, answer)
        route.changed = changed
        return route._note_moves(*self._moved)._let_go() if on.streets else route

    def _reach(self, point: Point, end: int) -> tuple[_core.Handle, int]:
        """The replanner on a graph that has this point, and the point's node."""
        known, handle = self._held
        if not known.streets:
            return handle, known.node(point)
        on, (point,), (moved,) = place(known, self._snap, point)
        node = on.node(point)
        if on is not known:
            handle = _core.carry_over(handle, on.handle)
            self._held = on, handle
        self._moved[end] = moved
        return handle, node

    def set_start(self, start: Point) -> None:
        """Moves the start, by a step or a jump. A new position on streets copies the graph."""
        _core.set_start(*self._reach(start, 0))

    def set_goal(self, goal: Point) -> None:
        """Moves the goal."""
        _core.set_goal(*self._reach(goal, 1))

    def estimates(self, point: Point) -> Estimates:
        """A point's g and rhs as the last plan left them. Needs the algorithm "lpa"."""
        on, handle = self._held
        return Estimates(*_core.estimates(handle, on.node(point)))

    def explored(self) -> Mask:
        """A mask of what the searches behind the last plan reached."""
        return _core.replanner_explored(self._held[1])

    def __reduce__(self) -> NoReturn:
        raise TypeError("a replanner does not pickle; pickle its map")

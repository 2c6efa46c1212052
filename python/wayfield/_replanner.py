"""The best route again after the map changes or an end moves."""

from __future__ import annotations

from typing import NamedTuple, NoReturn

from . import _core
from ._arrays import Mask
from ._native import NativeMap, Point
from ._route import Route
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

    def __init__(self, on: NativeMap, handle: _core.Handle) -> None:
        self._map = on
        self._handle = handle

    def plan(self, *, budget: int | None = None) -> Route:
        """The best route on the map as it is now. `Route.changed` tells whether it is a new one.

        Args:
            budget: Pause after expanding this many nodes; the next plan goes on from there.
        """
        answer, changed = _core.plan(self._handle, positive("budget", budget))
        route = Route(self._map, self._map.width, answer)
        route.changed = changed
        return route

    def set_start(self, start: Point) -> None:
        """Moves the start, by a step or a jump."""
        _core.set_start(self._handle, self._map.node(start))

    def set_goal(self, goal: Point) -> None:
        """Moves the goal."""
        _core.set_goal(self._handle, self._map.node(goal))

    def estimates(self, point: Point) -> Estimates:
        """A point's g and rhs as the last plan left them. Needs the algorithm "lpa"."""
        return Estimates(*_core.estimates(self._handle, self._map.node(point)))

    def explored(self) -> Mask:
        """A mask of what the searches behind the last plan reached."""
        return _core.replanner_explored(self._handle)

    def __reduce__(self) -> NoReturn:
        raise TypeError("a replanner does not pickle; pickle its map")

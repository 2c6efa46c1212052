"""What fields and corridors share: a cost for each point, and the ways to publish those."""

from __future__ import annotations

from abc import abstractmethod
from collections.abc import Iterable
from typing import TYPE_CHECKING, Any, NoReturn

import numpy as np
from numpy.typing import ArrayLike

from . import _core
from ._arrays import Floats
from ._isochrones import Isochrones, packed_levels
from ._native import NativeMap
from ._picture import A_FIELD, Picture, Shown, draw
from ._words import ALGORITHMS, DIRECTIONS, Algorithm, Direction, Progress, positive

if TYPE_CHECKING:
    from ._graph import Graph


def _renamed(ends: _core.Ends, names: tuple[str, ...]) -> _core.Ends:
    return *ends[:4], names


class Travel(Shown):
    """A cost for each point of a map, between some sources and perhaps some targets.

    Attributes:
        sources_moved: How far each source went to its stop; None unless they are points on streets.
        targets_moved: Likewise.
    """

    sources_moved: Floats | None = None
    targets_moved: Floats | None = None

    _version: int
    _map: NativeMap
    _sources: _core.Ends
    _targets: _core.Ends | None = None
    _direction: int
    _max_cost: float

    @abstractmethod
    def _costs(self) -> Floats: ...

    @abstractmethod
    def _reach(self) -> _core.Reach: ...

    @property
    def graph(self) -> Graph:
        """The graph that its indices and arrays are of: on streets, one with its stops."""
        return self._map.graph()

    def _levels(self, levels: ArrayLike) -> Floats:
        """A level past `max_cost` would stand for less than its whole area."""
        checked = np.frombuffer(packed_levels(levels))
        if checked.max() > self._max_cost:
            raise ValueError(
                f"the level {checked.max():g} is past max_cost={self._max_cost:g}, where nothing "
                "is reached"
            )
        return checked

    def to_xarray(self) -> Any:
        """The costs as a DataArray, with the coordinates of the grid."""
        return self._map.data_array(self._costs(), "cost", "s" if self._map.seconds else None)

    def isochrones(self, levels: ArrayLike) -> Isochrones:
        """What lies within these rising costs: areas of a grid, or pieces of a graph's edges."""
        self._map.require_version(self._version)
        return Isochrones(self._map, self._reach(), self._levels(levels))

    def picture(
        self,
        *,
        levels: ArrayLike | None = None,
        names: Iterable[object] | None = None,
        title: str | None = None,
        size: int = 0,
    ) -> Picture:
        """Draws the costs.

        Args:
            levels: The rising costs at which bands end. By default they are chosen.
            names: One for each source, and then for each target. By default, their own ids.
            title: See `Map.picture`, as for the next.
            size: The most pixels along the longer side.
        """
        sources, targets = self._sources, self._targets
        if names is not None:
            texts, count = tuple(map(str, names)), sources[3]
            needed = count + (targets[3] if targets else 0)
            if len(texts) != needed:
                raise ValueError(f"there are {needed} places to name, and {len(texts)} names")
            sources = _renamed(sources, texts[:count])
            targets = targets and _renamed(targets, texts[count:])
        bands = None if levels is None else self._levels(levels).tobytes()
        reach = (None, None) if self._map.width else self._reach()
        subject = sources, targets, self._direction, bands, reach, self._max_cost
        heat = self._costs().tobytes()
        return draw(self._map.handle, A_FIELD, subject, title=title, size=size, heat=heat)


class Corridor(Travel):
    """The cheapest route through each point, from any source to any target; see `Map.corridor`.

    It is true when its status is "ok".

    Attributes:
        status: "ok", "no_path", "start_blocked" or "goal_blocked".
        costs: An array over the map; infinity where no route passes.
        cost: That of the cheapest route of all.
    """

    def __init__(
        self,
        on: NativeMap,
        ends: tuple[_core.Ends, _core.Ends],
        direction: Direction,
        max_cost: float,
        algorithm: Algorithm,
        threads: int | None,
        progress: Progress | None,
    ) -> None:
        self._map, self._direction = on, DIRECTIONS[direction]
        self._sources, self._targets = ends
        self._max_cost, self._version = max_cost, on.edge_version
        (starts, start_costs, *_), (goals, goal_costs, *_) = ends
        status, self.costs, self._halves = _core.corridor(
            on.handle,
            starts,
            start_costs,
            goals,
            goal_costs,
            self._direction,
            max_cost,
            ALGORITHMS[algorithm],
            positive("threads", threads),
            progress,
        )
        if status != _core.OK:
            self.costs.fill(np.inf)
        self.status = _core.STATUSES[status]
        self.cost = float(self.costs.min())

    def _costs(self) -> Floats:
        return self.costs

    def _reach(self) -> _core.Reach:
        if self._halves is None:
            return self.costs.tobytes(), None
        return self._halves[0].tobytes(), self._halves[1].tobytes()

    def __bool__(self) -> bool:
        return self.status == "ok"

    def __repr__(self) -> str:
        return f"<Corridor {self.status}, cost {self.cost:.8g}>"

    def __reduce__(self) -> NoReturn:
        raise TypeError("a corridor does not pickle; pickle its costs or its map")

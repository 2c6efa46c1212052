"""Grids."""

from __future__ import annotations

from math import inf
from typing import Self, Unpack

import numpy as np
from numpy.typing import ArrayLike

from . import _core
from ._arrays import grid_array
from ._map import Map
from ._native import NativeGrid, Point
from ._pickles import State
from ._records import Frame
from ._rules import GridRules, grid_rules, stored_rules

_PENALTY, _DECAY = _core.inflation_defaults()


class Grid(Map):
    """A map of cells. A point is (row, column), as in NumPy."""

    _native_type = NativeGrid
    _inflation: tuple[Grid, tuple[float, float, float, float]] | None = None

    @classmethod
    def from_costs(cls, costs: ArrayLike, **rules: Unpack[GridRules]) -> Self:
        """Copies an array of costs per unit of length. Infinity, NaN and masked cells are walls."""
        array, kind = grid_array(costs, "costs", masked=inf)
        return cls._around(_core.grid_from_array(array, kind, False, grid_rules(rules)))

    @classmethod
    def from_walls(cls, walls: ArrayLike, **rules: Unpack[GridRules]) -> Self:
        """A grid with a wall wherever the array is true, not 0 or masked, and cost 1 elsewhere."""
        array, kind = grid_array(walls, "walls", masked=True)
        return cls._around(_core.grid_from_array(array, kind, True, grid_rules(rules)))

    @property
    def frame(self) -> Frame | None:
        """Where a grid from a ROS or GIS file lies in the world."""
        frame = self._origin.frame
        return None if frame is None else Frame(*frame)

    def write(self, costs: ArrayLike, at: Point = (0, 0)) -> None:
        """Overwrites the window whose top left cell is `at`, and lifts the blocks in it.

        Only the cells that differ count as edited, so a whole new map may be handed over.
        """
        try:
            row, column = divmod(self._native.node(at), self._native.width)
            array, kind = grid_array(costs, "costs", masked=inf)
        except (TypeError, ValueError):
            self._count_as_edit()
            raise
        # The library checks the costs and then reads them again, so no thread may change them.
        _core.grid_write(self._handle, row, column, array.copy(), kind)

    def inflate(
        self,
        radius: float,
        *,
        reach: float = 0.0,
        penalty: float | None = None,
        decay: float | None = None,
    ) -> Grid:
        """This grid as an agent of some size sees it. The result follows this grid's edits.

        With d the distance from a cell to the nearest wall, in the map's unit, the cell is a wall
        up to `radius`. From there to `reach` its cost is multiplied by
        1 + penalty exp(-decay (d - radius)).
        """
        if not reach and (penalty is not None or decay is not None):
            raise ValueError("penalty and decay need a reach above 0")
        penalty = _PENALTY if penalty is None else penalty
        decay = _DECAY if decay is None else decay
        inflated = Grid.__new__(Grid)
        inflated._inflate(self, (radius, reach, penalty, decay))
        _core.set_options(inflated._handle, None, self._origin.coords)
        return inflated

    def _inflate(self, source: Grid, inflation: tuple[float, float, float, float]) -> None:
        self._adopt(_core.inflate(source._handle, *inflation))
        self._inflation = (source, inflation)

    def _contents(self) -> State:
        if self._inflation:
            return {"source": self._inflation[0], "inflation": self._inflation[1]}
        info = _core.describe(self._handle)
        present = self.costs()
        own = _core.map_costs(self._handle, True)
        contents = {
            "rules": stored_rules(info["rules"]),
            "row_sizes": [info["row_heights"], info["row_widths"]],
            "blocked": np.flatnonzero(present != own).astype(np.uint32),
        }
        walls = np.isinf(own)
        if ((own == 1) | walls).all():
            return contents | {"walls": np.packbits(walls, axis=1), "width": self._native.width}
        # Edits may have set costs of 0 that the rules would refuse in an array.
        zeros = np.flatnonzero(own == 0).astype(np.uint32)
        own.flat[zeros] = 1
        with np.errstate(over="ignore"):
            short = own.astype(np.float32)
        return contents | {"costs": short if (short == own).all() else own, "zeros": zeros}

    def _restore(self, contents: State) -> None:
        if "source" in contents:
            self._inflate(contents["source"], contents["inflation"])
            return
        walls = "walls" in contents
        if walls:
            cells = np.unpackbits(contents["walls"], axis=1, count=contents["width"])
        else:
            cells = contents["costs"]
        array, kind = grid_array(cells, "costs", masked=inf)
        rules, (heights, widths) = contents["rules"], contents["row_sizes"]
        frame = self._origin.frame
        self._adopt(_core.grid_from_array(array, kind, walls, rules, heights, widths, frame))
        if not walls:
            self.set_cost(self._native.places(contents["zeros"]), cost=0)
        self.block(self._native.places(contents["blocked"]))

    def __repr__(self) -> str:
        return f"<Grid of {self.shape[0]} rows and {self.shape[1]} columns>"

"""Grids."""

from __future__ import annotations

from math import inf, sqrt
from operator import index
from typing import Any, Self, TypedDict, Unpack

import numpy as np
from numpy.typing import ArrayLike

from . import _core
from ._arrays import Nodes, grid_array, pairs, whole
from ._map import Map
from ._pickles import State
from ._terrain import Frame, Point, Points
from ._words import CORNERS, CPUS, STEPS, Corners, Cpu, Step

_PENALTY, _DECAY = _core.inflation_defaults()


class GridRules(TypedDict, total=False):
    """How to move on a grid, as keywords."""

    moves: int
    """8 (default) or 4."""
    corners: Corners
    """A diagonal passes a wall's corner "never" (default), if "one" side is free, or "always"."""
    diagonal: float
    """The length of a diagonal in straight steps, 1 to 2; by default the root of 2."""
    step: Step
    """A step costs its length times the "mean" of both cells (default) or the cell to "enter"."""
    cell_size: float | tuple[float, float]
    """One length, or (height, width); by default 1. ROS and GIS files bring their own."""
    allow_zero: bool
    """Accept costs of 0 in arrays (some tools mean a wall by them). A file needs a legend."""
    cpu: Cpu
    """The vector instructions to use. Every level gives the same results."""


def grid_rules(
    *,
    moves: int = 8,
    corners: Corners = "never",
    diagonal: float = sqrt(2),
    step: Step = "mean",
    cell_size: Any = 1.0,
    allow_zero: bool = False,
    cpu: Cpu = "best",
) -> _core.Rules:
    """The rules as the extension reads them."""
    height, width = cell_size if hasattr(cell_size, "__len__") else (cell_size, cell_size)
    return moves, CORNERS[corners], diagonal, STEPS[step], height, width, allow_zero, CPUS[cpu]


class Grid(Map):
    """A map of cells. A point is (row, column), as in NumPy."""

    _inflation: tuple[Grid, tuple[float, float, float, float]] | None = None

    @classmethod
    def from_costs(cls, costs: ArrayLike, **rules: Unpack[GridRules]) -> Self:
        """Copies an array of costs per unit of length. Infinity, NaN and masked cells are walls."""
        array, kind = grid_array(costs, "costs", masked=inf)
        return cls._around(_core.grid_from_array(array, kind, False, grid_rules(**rules)))

    @classmethod
    def from_walls(cls, walls: ArrayLike, **rules: Unpack[GridRules]) -> Self:
        """A grid with a wall wherever the array is true, not 0 or masked, and cost 1 elsewhere."""
        array, kind = grid_array(walls, "walls", masked=True)
        return cls._around(_core.grid_from_array(array, kind, True, grid_rules(**rules)))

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
            row, column = divmod(self._node(at), self._width)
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
        slope = _PENALTY if penalty is None else penalty, _DECAY if decay is None else decay
        inflated = Grid.__new__(Grid)
        inflated._inflate(self, (radius, reach, *slope))
        _core.set_options(inflated._handle, None, self._origin.coords)
        return inflated

    def _inflate(self, source: Grid, inflation: tuple[float, float, float, float]) -> None:
        self._adopt(_core.inflate(source._handle, *inflation))
        self._inflation = (source, inflation)

    def _plain_node(self, point: Any) -> int:
        try:
            row, column = point
            row, column = index(row), index(column)
        except (TypeError, ValueError):
            return -1
        height, width = self.shape
        return row * width + column if 0 <= row < height and 0 <= column < width else -1

    def _listed_nodes(self, points: Points) -> Nodes:
        cells = pairs(whole(points, "rows and columns"), "points")
        try:
            nodes = np.ravel_multi_index((cells[..., 0], cells[..., 1]), self.shape)
        except ValueError:
            row, column = cells[((cells < 0) | (cells >= self.shape)).any(axis=-1)][0]
            raise ValueError(
                f"row {row}, column {column} is off this grid of {self.shape[0]} rows "
                f"and {self.shape[1]} columns"
            ) from None
        return np.asarray(nodes, np.uint32)

    def _check_same_places(self, other: Self) -> None:
        ours, theirs = self.frame, other.frame
        if ours and theirs:
            cell = abs(ours.transform[1]) + abs(ours.transform[2])
            if not np.allclose(ours.transform, theirs.transform, rtol=0, atol=1e-3 * cell):
                raise ValueError("the other grid is in another place, or has cells of another size")

    def _contents(self) -> State:
        if self._inflation:
            return {"source": self._inflation[0], "inflation": self._inflation[1]}
        info = _core.describe(self._handle)
        present = self.costs()
        own = _core.map_costs(self._handle, True)
        contents = {
            # The copy may run on another processor.
            "rules": (*info["rules"][:-1], CPUS["best"]),
            "row_sizes": [info["row_heights"], info["row_widths"]],
            "blocked": np.flatnonzero(present != own).astype(np.uint32),
        }
        walls = np.isinf(own)
        if ((own == 1) | walls).all():
            return contents | {"walls": np.packbits(walls, axis=1), "width": self._width}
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
            self.set_cost(self._places(contents["zeros"]), cost=0)
        self.block(self._places(contents["blocked"]))

    def __repr__(self) -> str:
        return f"<Grid of {self.shape[0]} rows and {self.shape[1]} columns>"

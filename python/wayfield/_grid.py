"""Grids."""

from __future__ import annotations

from collections.abc import Mapping
from math import inf
from typing import Any, Self, Unpack

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _core
from ._arrays import COSTS, HEIGHTS, WALLS, Floats, grid_array, packed
from ._burns import burn
from ._isochrones import Isochrones
from ._labels import Labels
from ._map import Map
from ._native import NativeGrid, Point
from ._pickles import State
from ._rasters import Affine, declares_no_data, is_data_array, lined_up, raster, window_of
from ._records import Frame
from ._rules import GridRules, grid_rules, stored_rules
from ._shapes import Geometries
from ._systems import Crs
from ._terrain import (
    GridOptions,
    Slope,
    check_terrain,
    checked_heights,
    heights_array,
    placing,
    slope_rule,
)
from ._words import SLOPES

_PENALTY, _DECAY = _core.inflation_defaults()

# For each of COSTS, WALLS and HEIGHTS: what messages call it, and what masked cells become.
_CONTENTS = (("costs", inf), ("walls", True), ("elevation", np.nan))


def _shortened(values: Floats) -> NDArray[Any]:
    """As float32, if that loses nothing."""
    with np.errstate(over="ignore"):
        short = values.astype(np.float32)
    return short if np.array_equal(short, values, equal_nan=True) else values


def _mark_no_data(grid: _core.Handle, values: NDArray[Any]) -> None:
    """Pictures leave such cells blank, where they draw other walls."""
    missing = np.ma.getmaskarray(values) | np.isnan(np.ma.getdata(values))
    if missing.any():
        bits = np.packbits(missing, bitorder="little").tobytes()
        _core.set_raster_info(grid, (*_core.raster_info(grid)[:3], bits))


class Grid(Map):
    """A map of cells. A point is (row, column), as in NumPy.

    Of a DataArray, the rows are along y and the columns along x, whichever comes first there.
    """

    _native_type = NativeGrid
    _inflation: tuple[Grid, tuple[float, float, float, float]] | None = None

    @classmethod
    def from_costs(
        cls, costs: ArrayLike, *, elevation: ArrayLike | None = None, **options: Unpack[GridOptions]
    ) -> Self:
        """Copies an array of costs per unit of length. Infinity, NaN and no data are walls.

        Args:
            costs: Any array. A DataArray brings its place in the world.
            elevation: Each cell's height in metres, for `slope` or `max_grade`. No data is a wall.
            **options: See `GridOptions` and `GridRules`.
        """
        return cls._from_array(COSTS, costs, elevation, options)

    @classmethod
    def from_walls(
        cls, walls: ArrayLike, *, elevation: ArrayLike | None = None, **options: Unpack[GridOptions]
    ) -> Self:
        """A grid with a wall wherever the array is true, not 0 or masked, and cost 1 elsewhere.

        The other arguments are those of `from_costs`.
        """
        if declares_no_data(walls, 0):
            raise ValueError(
                "0 is both free and no data in these walls, and no data is a wall; give booleans, "
                "such as walls > 0, with any mask filled"
            )
        return cls._from_array(WALLS, walls, elevation, options)

    @classmethod
    def from_elevation(cls, elevation: ArrayLike, **options: Unpack[GridOptions]) -> Self:
        """A grid of nothing but heights in metres, which needs `slope` or `max_grade`.

        With "tobler" or "langmuir" its costs are seconds of walking.
        """
        return cls._from_raster(HEIGHTS, elevation, None, **options)

    @classmethod
    def _from_array(cls, content: int, values: Any, elevation: Any, options: Any) -> Self:
        plain = elevation is None and options.keys() <= GridRules.__optional_keys__
        if not plain or is_data_array(values):
            return cls._from_raster(content, values, elevation, **options)
        array, kind = grid_array(values, *_CONTENTS[content])
        return cls._around(_core.grid_from_array(array, kind, content, grid_rules(options)))

    @classmethod
    def _from_raster(
        cls,
        content: int,
        values: Any,
        elevation: Any,
        /,
        *,
        transform: Affine | Frame | None = None,
        crs: Crs = None,
        planar: bool = False,
        slope: Slope | None = None,
        max_grade: float = inf,
        seconds: bool = False,
        **rules: Any,
    ) -> Self:
        what, masked = _CONTENTS[content]
        bare = content == HEIGHTS
        check_terrain(bare or elevation is not None, slope, max_grade)
        cells = raster(values, what, transform, crs)
        values = None if bare else cells.values()
        array, kind = checked_heights(cells, "") if bare else grid_array(values, what, masked)
        heights = (array, kind) if bare else None
        if elevation is not None:
            layer = lined_up(elevation, cells, "elevation")
            cells, heights = cells.placed_like(layer), checked_heights(layer, cells.crs)
        rule = slope_rule(slope)
        terrain = heights and (*heights, *rule, max_grade, 1.0)
        place = placing(cells, planar, rules)
        handle = _core.grid_from_array(array, kind, content, grid_rules(rules), terrain, place)
        _core.set_seconds(handle, seconds or _core.gives_seconds(rule[0], bare))
        if place and not bare:
            _mark_no_data(handle, values)
        grid = cls._around(handle)
        grid._native.labels = cells.labels
        return grid

    @property
    def frame(self) -> Frame | None:
        """Where the grid lies in the world, if it has a transform or its file gave one."""
        return self._native.frame

    def elevation(self) -> Floats | None:
        """A copy of the cells' heights, if the grid has any."""
        terrain = _core.grid_terrain(self._handle)
        return terrain and terrain[0]

    def to_xarray(self, values: ArrayLike | None = None, name: str | None = None) -> Any:
        """An array over the grid, by default its costs, as a DataArray.

        It has the dimensions and coordinates of the DataArray that the grid was made from, or else
        those that rioxarray would give it.
        """
        array = (
            self.costs() if values is None else np.asanyarray(self._native.layer(values, "values"))
        )
        if array.shape != self.shape:
            raise ValueError(f"values must have the shape {self.shape}, not {array.shape}")
        return self._native.data_array(array, name, None)

    def isochrones(self, costs: ArrayLike, levels: ArrayLike) -> Isochrones:
        """The areas in which an array over the grid is at most each of these rising levels."""
        layer = packed(self._native.layer(costs, "costs"), "costs", self.shape, np.float64, inf)
        return Isochrones(self._native, (layer, None), levels)

    def burn(
        self,
        shapes: Geometries,
        cost: ArrayLike | str,
        *,
        legend: Mapping[Any, float | str] | None = None,
    ) -> None:
        """Lays lines or polygons over the grid, as one edit. Where they overlap, the cheapest wins.

        A line's cells are joined side to side, so that a river does not leak or a road break.

        Args:
            shapes: Anything with `__geo_interface__`. Empty ones are left out, with a warning.
            cost: A number, "wall", a speed such as "50km/h", a number for each feature, a
                column's name, or "COLUMN:km/h" for a column of speeds.
            legend: The cost, "wall" or speed for each value of that column.
        """
        self._count_as_edit()
        burn(self._native, shapes, cost, legend)

    def _window(self, costs: Any, at: Point | None) -> tuple[Any, tuple[int, int]]:
        """The values in the grid's sense, and their first row and column."""
        on = self._native
        asked = None if at is None else divmod(on.node(at), on.width)
        if not is_data_array(costs):
            return costs, asked or (0, 0)
        window, corner = window_of(costs, on.outline(), "costs")
        if corner and asked and corner != asked:
            raise ValueError(
                f"the coordinates of costs put it at {corner}, not {asked}; leave `at` out, or "
                "give its .data"
            )
        if corner and min(corner) < 0:
            raise ValueError(f"the coordinates of costs put it at {corner}, off the grid")
        return window.values(), corner or asked or (0, 0)

    def write(self, costs: ArrayLike, at: Point | None = None) -> None:
        """Overwrites the window whose top left cell is `at`, and lifts the blocks in it.

        By default that is (0, 0). On a grid with a frame, a DataArray goes where its coordinates
        say. Only the cells that differ count as edited, so a whole new map may be handed over.
        """
        try:
            values, (row, column) = self._window(costs, at)
            array, kind = grid_array(values, "costs", masked=inf)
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
        _core.set_seconds(inflated._handle, self.seconds)
        return inflated

    def _inflate(self, source: Grid, inflation: tuple[float, float, float, float]) -> None:
        self._adopt(_core.inflate(source._handle, *inflation))
        self._inflation = (source, inflation)
        self._native.labels = source._native.labels

    def _contents(self) -> State:
        if self._inflation:
            return {"source": self._inflation[0], "inflation": self._inflation[1]}
        info = _core.describe(self._handle)
        present = self.costs()
        own = _core.map_costs(self._handle, True)
        terrain, labels = _core.grid_terrain(self._handle), self._native.labels
        contents = {
            "terrain": terrain and (_shortened(terrain[0]), *terrain[2:]),
            "raster": _core.raster_info(self._handle),
            "labels": labels and tuple(labels),
            "rules": stored_rules(info["rules"]),
            "row_sizes": [info["row_heights"], info["row_widths"]],
            "blocked": np.flatnonzero(present != own).astype(np.uint32),
        }
        walls = np.isinf(own)
        if ((own == 1) | walls).all():
            return contents | {"walls": np.packbits(walls, axis=1), "width": self._native.width}
        # Edits may have set costs of 0 that the rules would refuse in an array.
        zero_is_usual = terrain is not None and terrain[2] == SLOPES["langmuir"]
        zeros = np.flatnonzero((own == 0) & (not zero_is_usual)).astype(np.uint32)
        own.flat[zeros] = 1
        return contents | {"costs": _shortened(own), "zeros": zeros}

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
        terrain, labels = contents.get("terrain"), contents.get("labels")
        terrain = terrain and (*heights_array(terrain[0]), *terrain[1:])
        place = None, heights, widths, self._origin.frame
        self._adopt(_core.grid_from_array(array, kind, walls, rules, terrain, *place))
        self._native.labels = labels and Labels(*labels)
        if "raster" in contents:
            _core.set_raster_info(self._handle, contents["raster"])
        if not walls:
            self.set_cost(self._native.places(contents["zeros"]), cost=0)
        self.block(self._native.places(contents["blocked"]))

    def __repr__(self) -> str:
        return f"<Grid of {self.shape[0]} rows and {self.shape[1]} columns>"

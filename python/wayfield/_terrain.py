"""The keywords that give a grid its terrain and its place, as the extension reads them."""

from __future__ import annotations

import os
from collections.abc import Mapping
from dataclasses import replace
from math import inf, isclose
from typing import Any, Literal, TypeAlias, cast

import numpy as np
from numpy.typing import ArrayLike

from . import _core
from ._arrays import Path, grid_array, numbers, pairs
from ._rasters import Affine, Coding, Raster
from ._records import Frame
from ._rules import GridRules
from ._systems import Crs
from ._words import SLOPES

Slope: TypeAlias = Literal["none", "tobler", "langmuir"] | Path | Mapping[Any, Any] | ArrayLike
"""A word, a table's file, {grade: factor}, rows of (grade, factor), or named columns: `factor`
with `grade` or `degrees`."""


class GridOptions(GridRules, total=False):
    """The keywords that every grid from an array takes, beside its `GridRules`."""

    transform: Affine | Frame | None
    """Where the grid lies: an `affine.Affine`, or another grid's `frame`."""
    crs: Crs
    """The transform's coordinate system. Lengths are then on the ground, as for a file."""
    planar: bool
    """Take lengths in the transform's own unit, whatever they are on the ground."""
    slope: Slope | None
    """How a step's grade changes its cost: "tobler", "langmuir", "none", or a table."""
    max_grade: float
    """Steps steeper than this, up or down, are barred."""
    seconds: bool
    """Say that costs are times in seconds, which pictures then show as such."""


def is_named(slope: object) -> bool:
    """Whether a slope is a word or a file."""
    return isinstance(slope, str | os.PathLike)


def _named_columns(table: Any) -> tuple[Any, Any, bool]:
    grades = [name for name in ("grade", "degrees") if name in table]
    if len(grades) != 1:
        raise ValueError('a table of slopes has "factor", and either "grade" or "degrees"')
    return table[grades[0]], table["factor"], grades[0] == "degrees"


def _table(slope: Any) -> _core.SlopeTable:
    if is_named(slope):
        if isinstance(slope, str) and not os.path.exists(slope):  # noqa: PTH110
            words = ", ".join(map(repr, SLOPES))
            raise ValueError(f"slope is one of {words}, a table or its file; not {slope!r}")
        return _core.read_slope_table(os.fsencode(slope))
    rows: Any
    if hasattr(slope, "keys") and "factor" in slope:
        *columns, degrees = _named_columns(slope)
        rows = np.stack(columns, axis=1)
    elif hasattr(slope, "columns"):
        raise ValueError('a table of slopes has a column "factor"')
    else:
        rows, degrees = list(slope.items()) if hasattr(slope, "items") else slope, False
    table = pairs(numbers(rows, "a table of slopes"), "grades and factors").reshape(-1, 2)
    table = table[np.argsort(table[:, 0])].astype(np.float64)
    return table[:, 0].tobytes(), table[:, 1].tobytes(), degrees


def slope_rule(slope: Slope | None) -> tuple[int, _core.SlopeTable | None]:
    """Its wf_slope, and its table if it has one."""
    if slope is None:
        return SLOPES["none"], None
    if isinstance(slope, str) and slope in SLOPES:
        return SLOPES[slope], None
    return _core.SLOPE_TABLE, _table(slope)


def check_terrain(has_heights: bool, slope: Slope | None, max_grade: float) -> None:
    """Refuses heights without a use, and the reverse."""
    if has_heights and slope is None and max_grade == inf:
        raise ValueError("elevation needs slope or max_grade")
    if not has_heights and (slope is not None or max_grade != inf):
        name = "max_grade" if slope is None else "slope"
        raise ValueError(f"{name} needs elevation; for heights alone there is Grid.from_elevation")


def in_metres(heights: Raster, crs: str) -> Raster:
    """Heights that state another unit, or whose system does, converted. `crs` is the map's."""
    metres, coding = _core.heights_unit(heights.unit, heights.crs or crs), heights.coding
    return replace(
        heights, coding=Coding(coding.no_data, coding.scale * metres, coding.offset * metres)
    )


def check_heights(values: Any, coding: Coding, placed: bool) -> None:
    """Refuses heights that look like a value for no data, other than the one that they declare."""
    known = Coding(coding.no_data).decoded(values)
    array = numbers(known, "elevation")
    if array.size:
        extremes = np.fmin.reduce(array, None), np.fmax.reduce(array, None)
        _core.check_heights(*extremes, np.ma.is_masked(known), placed)


def heights_array(values: ArrayLike) -> tuple[Any, int]:
    """As `grid_array`, with NaN for no data."""
    return grid_array(values, "elevation", masked=np.nan)


def checked_heights(heights: Raster, crs: str) -> tuple[Any, int]:
    """A raster's heights, checked and in metres, as `heights_array` gives them."""
    heights = replace(heights, data=np.asanyarray(heights.data))
    check_heights(heights.data, heights.coding, bool(heights.transform or crs))
    return heights_array(in_metres(heights, crs).values())


def placing(cells: Raster, planar: bool, rules: dict[str, Any]) -> _core.Placing | None:
    """Where a raster lies. Takes out of the rules a cell size that only repeats its own."""
    if cells.transform is None:
        if cells.warped and not planar and "cell_size" not in rules:
            raise ValueError(
                "the array is placed by two-dimensional coordinates; resample it onto even ones, "
                "or give cell_size, or planar=True for lengths in cells"
            )
        if planar and not cells.warped:
            raise ValueError("planar needs a transform")
        return None
    if "cell_size" in rules:
        _, width, _, _, _, height = cells.transform
        given = np.broadcast_to(cast(Any, rules.pop("cell_size")), 2)
        if not all(map(isclose, given, (abs(height), abs(width)))):
            raise ValueError(
                "cell_size does not apply: the transform or the coordinates give "
                f"{abs(height):g} by {abs(width):g}; leave it out, or give a plain array"
            )
    return cells.transform, cells.crs, planar

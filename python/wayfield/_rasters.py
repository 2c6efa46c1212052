"""Rasters in memory: what an array, or an xarray DataArray, says of its place in the world.

A raster's rows run along y and its columns along x, each in the array's own order.
"""

from __future__ import annotations

import os
import sys
from collections.abc import Hashable
from dataclasses import dataclass, replace
from typing import Any, NamedTuple, Protocol, TypeAlias

import numpy as np
from numpy.typing import NDArray

from . import _core
from ._labels import Labels, labels_of
from ._records import Frame
from ._systems import WGS_84, Crs, crs_text

Transform: TypeAlias = tuple[float, float, float, float, float, float]
Corner: TypeAlias = tuple[int, int]

# Coordinates may be off by this share of a cell, as in a file.
_MOST_OFFSET = 0.01

_NAMES = {
    "x": ("x", "easting", "rlon", "projection_x_coordinate"),
    "y": ("y", "northing", "rlat", "projection_y_coordinate"),
    "lon": ("lon", "long", "longitude", "degrees_east", "degree_east", "degrees_e", "degree_e"),
    "lat": ("lat", "latitude", "degrees_north", "degree_north", "degrees_n", "degree_n"),
}
_KILOMETRES = ("km", "kilometer", "kilometers", "kilometre", "kilometres")


class Affine(Protocol):
    """An `affine.Affine`, as rasterio gives."""

    def to_gdal(self) -> Any:
        """Its six numbers in GDAL's order."""


class Coding(NamedTuple):
    """How a DataArray's attributes say that its numbers are to be read."""

    no_data: tuple[float, ...] = ()
    scale: float = 1.0
    offset: float = 0.0

    def decoded(self, values: Any) -> NDArray[Any]:
        """The true values, masked where there are none."""
        array: NDArray[Any] = np.asanyarray(values)
        if self.no_data and array.dtype != bool:
            # A float32 array holds its no-data value rounded.
            with np.errstate(over="ignore"):
                marks = np.array(self.no_data, array.dtype if array.dtype.kind == "f" else None)
            missing = np.isin(array, marks)
            if np.isnan(marks).any():
                missing |= np.isnan(array)
            array = np.ma.masked_array(array, missing)
        if (self.scale, self.offset) != (1, 0) and array.dtype != bool:
            return array.astype(np.float64) * self.scale + self.offset
        return array


@dataclass(frozen=True)
class Raster:
    """Rows of numbers, which may be lazy, and all that came with them."""

    data: Any
    transform: Transform | None = None
    crs: str = ""
    coding: Coding = Coding()  # noqa: RUF009
    labels: Labels | None = None
    unit: str = ""
    warped: bool = False
    """Whether only two-dimensional coordinates tell where its cells are."""

    def values(self) -> NDArray[Any]:
        """The true values, in memory."""
        return self.coding.decoded(self.data)

    def placed_like(self, layer: Raster) -> Raster:
        """With what a layer that lines up knows of their place, and this raster does not."""
        if self.transform:
            if self.crs or not layer.crs:
                return self
            return replace(self, crs=layer.crs).relabelled(moved=False)
        both = replace(
            self,
            transform=layer.transform,
            crs=layer.crs,
            labels=self.labels or layer.labels,
            warped=self.warped or layer.warped,
        )
        return both.relabelled(moved=True) if self.labels else both

    def relabelled(self, *, moved: bool) -> Raster:
        """With labels that state its system, and if it has `moved` its transform."""
        if not (self.labels and self.transform):
            return self
        frame = Frame(self.transform, self.crs and _core.system_wkt(self.crs))
        return replace(self, labels=self.labels.placed(frame, self.data.shape, moved=moved))


def is_data_array(value: object) -> bool:
    """Nothing can be one unless xarray has been imported."""
    xarray = sys.modules.get("xarray")
    return xarray is not None and isinstance(value, xarray.DataArray)


# ---- A DataArray's axes ----


def _kind_of(array: Any, dimension: Hashable) -> str:
    """A key of _NAMES, or "". A unit says more than a name does."""
    attrs = array.coords[dimension].attrs if dimension in array.coords else {}
    unit = str(attrs.get("units", "")).lower()
    for word in unit, attrs.get("standard_name"), dimension, attrs.get("axis"):
        for kind, names in _NAMES.items():
            if str(word).lower() in names:
                angular = not unit or unit.startswith("deg")
                return kind if angular else {"lon": "x", "lat": "y"}.get(kind, kind)
    return ""


def _auxiliaries(array: Any) -> list[Hashable]:
    """The coordinates along x or y that are no dimension's own."""
    return [name for name in array.coords if name not in array.dims and _kind_of(array, name)]


def _only_counts(array: Any, dimension: Hashable) -> bool:
    if not _has_numbers(array, dimension):
        return True
    own = np.asarray(array.coords[dimension])
    return own.dtype.kind != "f" and bool((np.diff(own) == 1).all())


def _with_auxiliaries(array: Any) -> Any:
    """A dimension that only counts gives way to a coordinate that tells where its cells are."""
    for name in _auxiliaries(array):
        other = array.coords[name]
        idle = [each for each in other.dims if _only_counts(array, each)]
        if other.ndim == 1 and idle and array.sizes[idle[0]] > 1:
            attrs = other.attrs | {"standard_name": _kind_of(array, name)}
            array = array.assign_coords({idle[0]: (idle[0], other.data, attrs)})
        elif other.ndim > 1:
            array = array.drop_vars(idle, errors="ignore")
    return array


def _named_axes(array: Any) -> tuple[Hashable, Hashable] | None:
    """The dimensions along y and x, if the array says which they are."""
    rows = [name for name in array.dims if _kind_of(array, name) in ("y", "lat")]
    columns = [name for name in array.dims if _kind_of(array, name) in ("x", "lon")]
    if len(rows) == len(columns) == 1:
        return rows[0], columns[0]
    try:
        return array.rio.y_dim, array.rio.x_dim
    except (AttributeError, RuntimeError):  # no rioxarray, or it does not know either
        return None


def _with_two_axes(array: Any, axes: tuple[Hashable, ...], what: str) -> Any:
    others = [name for name in array.dims if name not in axes]
    for name in others:
        if array.sizes[name] != 1:
            raise ValueError(
                f"{what} has {array.sizes[name]} entries along {name!r}; choose one with "
                f".isel({name}=0)"
            )
    return array.squeeze(others, drop=True).transpose(*axes)


def _spacing(array: Any, dimension: Hashable, stored: tuple[float, float] | None) -> Any:
    """The outer edge and the step of an axis. `stored` ones serve if they fit the coordinates."""
    coordinate = array.coords[dimension]
    if str(coordinate.attrs.get("units", "")).lower() in _KILOMETRES:
        raise ValueError(f"{dimension!r} is in kilometres; convert it, or give a transform")
    given = np.asarray(coordinate)
    centres = given.astype(np.float64)
    rounding = np.finfo(np.float32).eps * abs(centres) if given.dtype == np.float32 else 0
    count = len(centres)

    def fits(edge: float, step: float) -> bool:
        off = abs(edge + (np.arange(count) + 0.5) * step - centres)
        return bool(step != 0 and (off <= _MOST_OFFSET * abs(step) + rounding).all())

    if stored and fits(*stored):
        return stored
    if count < 2 and not stored:
        raise ValueError(f"one coordinate along {dimension!r} tells no cell size; give a transform")
    step = (centres[-1] - centres[0]) / (count - 1) if count > 1 or not stored else stored[1]
    if not fits(centres[0] - step / 2, step):
        raise ValueError(
            f"the coordinates along {dimension!r} are not evenly spaced; resample the array"
        )
    return float(centres[0] - step / 2), float(step)


def _grid_mapping(array: Any) -> dict[str, Any]:
    """The attributes of the coordinate that describes the array's system."""
    name = array.encoding.get("grid_mapping") or array.attrs.get("grid_mapping")
    for each in name, "spatial_ref", "crs":
        if each in array.coords:
            return dict(array.coords[each].attrs)
    return {"grid_mapping_name": name} if name else {}


def _has_numbers(array: Any, dimension: Hashable) -> bool:
    return dimension in array.coords and array.coords[dimension].dtype.kind in "iuf"


def _transform_of(array: Any) -> Transform | None:
    """Coordinates come first, as a stored transform does not follow a selection."""
    numbers = [float(word) for word in str(_grid_mapping(array).get("GeoTransform", "")).split()]
    stored: Any = tuple(numbers) if len(numbers) == 6 else None
    y, x = array.dims
    if not (_has_numbers(array, y) and _has_numbers(array, x)):
        return stored  # type: ignore[no-any-return]
    if stored and (stored[2] or stored[4]):
        raise ValueError("the array has a turned transform, and coordinates too; give a transform")
    left, width = _spacing(array, x, stored and (stored[0], stored[1]))
    top, height = _spacing(array, y, stored and (stored[3], stored[5]))
    return left, width, 0.0, top, 0.0, height


def _crs_of(array: Any) -> str:
    mapping = _grid_mapping(array)
    known = array.rio.crs if hasattr(array, "rio") else None
    known = known or mapping.get("crs_wkt") or mapping.get("spatial_ref") or array.attrs.get("crs")
    if known:
        return crs_text(known)
    if [_kind_of(array, name) for name in array.dims] == ["lat", "lon"]:
        return WGS_84
    if "grid_mapping_name" in mapping:
        raise ValueError("the array names a grid mapping, but has no WKT for it; give a crs")
    return ""


def _coding_of(array: Any) -> Coding:
    attrs = array.attrs
    marks = [attrs.get(name) for name in ("_FillValue", "missing_value", "nodata", "nodatavals")]
    no_data = [float(each) for mark in marks for each in np.ravel(mark) if each is not None]
    scale, offset = attrs.get("scale_factor", 1), attrs.get("add_offset", 0)
    return Coding(tuple(no_data), float(scale), float(offset))


def _refuse_unnamed_axes(array: Any, what: str) -> None:
    """Coordinates that do more than count may well give the cells a size."""
    if all(_has_numbers(array, name) for name in array.dims) and any(
        (np.diff(array.coords[name]) != 1).any() for name in array.dims
    ):
        raise ValueError(
            f"{what} does not say which of {array.dims} is x and which is y; rename them so, or "
            "give its .data"
        )


def _flattened(array: Any, what: str) -> tuple[Any, bool]:
    """As rows and columns, and whether the array says which are which."""
    if array.ndim < 2:
        raise ValueError(f"{what} must have rows and columns, not the shape {array.shape}")
    array = _with_auxiliaries(array)
    named = _named_axes(array)
    return _with_two_axes(array, named or array.dims[-2:], what), named is not None


def _coordinates(flat: Any) -> tuple[Any, Any] | None:
    if not all(_has_numbers(flat, name) for name in flat.dims):
        return None
    y, x = (np.asarray(flat.coords[name]) for name in flat.dims)
    return y, x


def _from_data_array(array: Any, what: str, given: Transform | None, given_crs: str) -> Raster:
    flat, named = _flattened(array, what)
    transform = given or (_transform_of(flat) if named else None)
    if not transform and not named:
        _refuse_unnamed_axes(flat, what)
    crs = given_crs or (_crs_of(flat) if transform else "")
    labels = labels_of(array, flat.dims)
    if given or given_crs:
        labels = labels._replace(overridden=_coordinates(flat))
    unit = str(array.attrs.get("units") or "")
    warped = not transform and any(flat.coords[name].ndim > 1 for name in _auxiliaries(flat))
    found = Raster(flat.data, transform, crs, _coding_of(array), labels, unit, warped)
    unstated = crs and not _grid_mapping(flat).keys() & {"crs_wkt", "spatial_ref"}
    return found.relabelled(moved=bool(given)) if given or given_crs or unstated else found


def declares_no_data(values: Any, mark: float) -> bool:
    """Whether this number stands for no data in a raster, or did before it was masked."""
    if is_data_array(values):
        marks = *_coding_of(values).no_data, values.encoding.get("_FillValue")
        return values.dtype != bool and mark in marks
    if not np.ma.is_masked(values) or values.dtype == bool:
        return False
    return bool(values.fill_value == mark and not (values == mark).any())


# ---- Any raster ----


def _gdal_order(transform: Affine | Frame) -> Transform:
    if isinstance(transform, Frame):
        return transform.transform
    if not hasattr(transform, "to_gdal"):
        raise TypeError(
            "transform is an affine.Affine or a wayfield.Frame, since six bare numbers could be in "
            "either order: use Affine(*t) for rasterio's, and Affine.from_gdal(*t) or Frame(t) "
            "for GDAL's"
        )
    return tuple(transform.to_gdal())


def raster(
    values: Any, what: str, transform: Affine | Frame | None = None, crs: Crs = None
) -> Raster:
    """An array with its place. What the caller gives comes before what the array says."""
    if crs is None and isinstance(transform, Frame):
        crs = transform.crs
    placed = None if transform is None else _gdal_order(transform)
    if is_data_array(values):
        found = _from_data_array(values, what, placed, crs_text(crs))
    else:
        data = values if hasattr(values, "shape") else np.asanyarray(values)
        found = Raster(data, placed, crs_text(crs))
    if found.crs and not found.transform:
        raise ValueError("crs needs a transform, or a DataArray with coordinates along x and y")
    return found


def _corners_on(base: Raster, layer: Raster) -> NDArray[np.float64]:
    """Three corners of a layer, as columns and rows of the base."""
    rows, columns = layer.data.shape
    ours, theirs = (
        np.reshape(base.transform or (), (2, 3)),
        np.reshape(layer.transform or (), (2, 3)),
    )
    world = np.array([[1, 0, 0], [1, columns, 0], [1, 0, rows]]) @ theirs.T
    if base.crs and layer.crs and base.crs != layer.crs:
        systems = _core.system_wkt(layer.crs), _core.system_wkt(base.crs)
        world = _core.convert(*systems, world.tobytes())
    with np.errstate(invalid="ignore"):
        return np.linalg.solve(ours[:, 1:], (world - ours[:, 0]).T).T


def _run_in(part: Any, whole: Any) -> tuple[int, int] | None:
    """Where some coordinates begin among others, and 1 or -1 for their sense."""
    for sense in 1, -1:
        for start in np.flatnonzero(whole == part[::sense][:1])[:1].tolist():
            if np.array_equal(whole[start : start + len(part)], part[::sense]):
                return start, sense
    return None


def _overridden_like(values: Any, base: Raster, what: str) -> tuple[Raster, Corner] | None:
    """A layer on the coordinates that the base came with goes wherever the base was put."""
    if not (is_data_array(values) and base.labels and base.labels.overridden):
        return None
    flat, _ = _flattened(values, what)
    own = _coordinates(flat)
    down, across = map(_run_in, own, base.labels.overridden) if own else (None, None)
    if not (down and across):
        return None
    layer = _from_data_array(values, what, base.transform, base.crs)
    return replace(layer, data=layer.data[:: down[1], :: across[1]]), (down[0], across[0])


def _matched(layer: Raster, base: Raster, what: str) -> tuple[Raster, Corner]:
    """By their transforms."""
    rows, columns = layer.data.shape
    corners = _corners_on(base, layer)
    for down, across in (1, 1), (-1, 1), (1, -1), (-1, -1):
        expected = np.round(corners[0]) + np.array(
            [[0, 0], [across * columns, 0], [0, down * rows]]
        )
        with np.errstate(invalid="ignore"):
            if (abs(corners - expected) < _MOST_OFFSET).all():
                left, top = expected.min(axis=0)
                return replace(layer, data=layer.data[::down, ::across]), (int(top), int(left))
    raise _apart(what)


def _apart(what: str) -> ValueError:
    return ValueError(
        f"{what} does not line up with the map; resample it, as with rio.reproject_match"
    )


def window_of(values: Any, base: Raster, what: str) -> tuple[Raster, Corner | None]:
    """A layer in the base's sense, and its first row and column there if both have a place."""
    if known := _overridden_like(values, base, what):
        return known
    layer = raster(values, what)
    return _matched(layer, base, what) if layer.transform and base.transform else (layer, None)


def lined_up(values: Any, base: Raster, what: str) -> Raster:
    """A layer with the base's cells. A DataArray may have its axes in another order or sense."""
    if isinstance(values, str | os.PathLike):
        raise TypeError(f"{what} is an array here; wayfield.load takes files")
    layer, corner = _overridden_like(values, base, what) or (raster(values, what), None)
    if layer.labels is None and base.labels and base.labels.transposed:
        raise ValueError(f"the map's DataArray has x before y, so give {what} as a DataArray too")
    if layer.data.shape != base.data.shape:
        raise ValueError(
            f"{what} must have the shape {base.data.shape}, not {layer.data.shape}"
            + ("; resample it, as with rio.reproject_match" if layer.transform else "")
        )
    if not (layer.transform and base.transform):
        return layer
    if corner is None:
        layer, corner = _matched(layer, base, what)
    if corner != (0, 0):
        raise _apart(what)
    return replace(layer, transform=base.transform)

"""A DataArray's dimensions and coordinates, kept as plain values so that they pickle anywhere."""

from __future__ import annotations

from collections.abc import Hashable
from importlib import import_module
from typing import Any, NamedTuple

import numpy as np

from ._records import Frame


class Labels(NamedTuple):
    """What turns rows and columns back into a DataArray."""

    dims: tuple[Hashable, ...]
    axes: tuple[Hashable, ...]
    """The dimensions of the rows and of the columns. Any other has the length 1."""
    coords: dict[Hashable, tuple[Any, Any, dict[str, Any]]]
    grid_mapping: str | None
    overridden: tuple[Any, Any] | None = None
    """The array's own coordinates along its axes, if the caller has put it in another place."""

    @property
    def transposed(self) -> bool:
        """Whether the array has x before y."""
        return self.dims.index(self.axes[0]) > self.dims.index(self.axes[1])

    def placed(self, frame: Frame, shape: tuple[int, ...], *, moved: bool) -> Labels:
        """With a grid mapping for this frame. If it has `moved`, with its coordinates too."""
        fresh = labels_for(frame, shape).coords
        mapping = self.grid_mapping or "spatial_ref"
        coords = self.coords | {mapping: fresh["spatial_ref"]}
        if moved and not all(map(self._lies_at, self.axes, (fresh.get("y"), fresh.get("x")))):
            coords = {name: each for name, each in coords.items() if not {*each[0]} & {*self.axes}}
            for axis, name in zip(self.axes, "yx", strict=True):
                if name in fresh:
                    coords[axis] = ((axis,), *fresh[name][1:])
        return self._replace(coords=coords, grid_mapping=mapping)

    def _lies_at(self, axis: Hashable, centres: tuple[Any, Any, Any] | None) -> bool:
        own = self.coords.get(axis)
        if not own or not centres or own[1].dtype.kind not in "iuf":
            return False
        return bool(np.allclose(own[1], centres[1], rtol=1e-12, atol=0))

    def data_array(self, rows: Any, name: str | None, unit: str | None) -> Any:
        """Rows of numbers, which may be lazy, with these labels."""
        array = import_module("xarray").DataArray(rows, dims=self.axes)
        array = array.expand_dims([each for each in self.dims if each not in self.axes])
        array = array.transpose(*self.dims).assign_coords(self.coords)
        array.name = name
        array.attrs = {"units": unit} if unit else {}
        if self.grid_mapping:
            array.encoding["grid_mapping"] = self.grid_mapping
        return array


def labels_of(array: Any, axes: tuple[Hashable, ...]) -> Labels:
    """Those of a DataArray."""
    coords = {name: (each.dims, each.data, dict(each.attrs)) for name, each in array.coords.items()}
    mapping = array.encoding.get("grid_mapping") or array.attrs.get("grid_mapping") or "spatial_ref"
    return Labels(array.dims, tuple(axes), coords, mapping if mapping in coords else None)


def labels_for(frame: Frame | None, shape: tuple[int, ...]) -> Labels:
    """Those that rioxarray gives a raster in this frame."""
    axes = ("y", "x")
    if frame is None:
        return Labels(axes, axes, {}, None)
    t = frame.transform
    attrs = {"GeoTransform": " ".join(map(repr, t))}
    if frame.crs:
        attrs |= {"crs_wkt": frame.crs, "spatial_ref": frame.crs}
    coords: dict[Hashable, tuple[Any, Any, dict[str, Any]]] = {"spatial_ref": ((), 0, attrs)}
    if not (t[2] or t[4]):
        coords["y"] = ("y", t[3] + (np.arange(shape[0]) + 0.5) * t[5], {})
        coords["x"] = ("x", t[0] + (np.arange(shape[1]) + 0.5) * t[1], {})
    return Labels(axes, axes, coords, "spatial_ref")

"""Whatever holds numbers, in the forms that the C library reads."""

import os
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import ArrayLike, DTypeLike, NDArray

Floats: TypeAlias = NDArray[np.float64]
Indices: TypeAlias = NDArray[np.int64]
Mask: TypeAlias = NDArray[np.bool_]
Nodes: TypeAlias = NDArray[np.uint32]
Path: TypeAlias = str | os.PathLike[str]

NO_NODE = 2**32 - 1

COSTS, WALLS, HEIGHTS = range(3)  # cell_content in create.c

# The types that a grid is read from without a copy, in the order of wf_type.
_GRID_TYPES = {np.dtype(code): i for i, code in enumerate(["f8", "f4", "i8", "i4", "u2", "u1"])}
_GRID_TYPES[np.dtype(bool)] = _GRID_TYPES[np.dtype("u1")]


def numbers(values: ArrayLike, what: str, masked: float = np.nan) -> NDArray[Any]:
    """An array of real numbers, with `masked` in place of any masked entries."""
    array = np.asarray(values)
    if array.dtype.kind not in "biuf":
        raise TypeError(f"{what} must be real numbers, not {array.dtype}")
    if values is not array and isinstance(values, np.ma.MaskedArray) and values.mask.any():
        return np.where(values.mask, masked, array)
    return array


def grid_array(values: ArrayLike, what: str, masked: float) -> tuple[NDArray[Any], int]:
    """Rows of numbers in a type that the library reads, and that type's number."""
    array = numbers(values, what, masked)
    if array.ndim != 2:
        raise ValueError(f"{what} must have rows and columns, not the shape {array.shape}")
    kind = _GRID_TYPES.get(array.dtype)
    if kind is None:
        return grid_array(array.astype("f4" if array.itemsize <= 2 else "f8", "C"), what, masked)
    flags = array.flags
    if flags.c_contiguous and flags.aligned:
        return array, kind
    return array.copy(), kind


def packed(
    values: ArrayLike, what: str, shape: tuple[int, ...], dtype: DTypeLike, masked: float = np.nan
) -> bytes:
    """The bytes of an array that has to have this shape."""
    array = numbers(values, what, masked)
    if array.shape != shape:
        raise ValueError(f"{what} must have the shape {shape}, not {array.shape}")
    return array.astype(dtype, copy=False).tobytes()


def bytes_of(array: NDArray[Any] | None) -> bytes | None:
    """An array that may be missing, as the extension reads it."""
    return None if array is None else array.tobytes()


def whole(values: ArrayLike, what: str) -> Indices:
    """An array of whole numbers, whatever type they came in."""
    array = numbers(values, what)
    if array.dtype.kind == "f":
        odd = (array != np.floor(array)) | (abs(array) >= np.float64(2**63))
        if odd.any():
            raise ValueError(f"{what} must be whole numbers, not {array[odd][0]}")
    return array.astype(np.int64, copy=False)


def indices(values: ArrayLike, what: str, count: int) -> Nodes:
    """Whole numbers below `count`."""
    array = whole(values, what)
    outside = (array < 0) | (array >= count)
    if outside.any():
        raise ValueError(f"{what} run from 0 to {count - 1}, so {array[outside][0]} is not one")
    return array.astype(np.uint32)


def pairs(values: NDArray[Any], what: str) -> NDArray[Any]:
    """One pair, or any array of them."""
    if values.shape == (0,):
        return values.reshape(0, 2)
    if values.shape[-1:] != (2,):
        raise ValueError(f"{what} must be pairs, not an array of the shape {values.shape}")
    return values


def cells_on(points: NDArray[Any], shape: tuple[int, ...], dtype: DTypeLike) -> NDArray[Any]:
    """Rows and columns as flat indices into a grid of this shape."""
    if points.ndim > 1 and points.shape[-1] != 2 and points.size == shape[0] * shape[1]:
        raise ValueError("an array over the map must be a mask of booleans here, such as array > 0")
    cells = pairs(whole(points, "rows and columns"), "points")
    try:
        return np.asarray(np.ravel_multi_index((cells[..., 0], cells[..., 1]), shape), dtype)
    except ValueError:
        row, column = cells[((cells < 0) | (cells >= shape)).any(axis=-1)][0]
        raise ValueError(
            f"row {row}, column {column} is off this grid of {shape[0]} rows and {shape[1]} columns"
        ) from None


def refuse_mask_of_numbers(values: ArrayLike, what: str, shape: tuple[int, ...]) -> None:
    """Refuses 0s and 1s in the shape of a map, where they could be a mask or a list of points."""
    given = np.asanyarray(values)
    could_be_both = given.shape == shape and shape[1:] in ((), (2,)) and len(given) > 2
    if could_be_both and given.dtype.kind in "iuf" and given.max() <= 1:
        raise ValueError(f"{what} could be a mask or a list of points; give a mask as booleans")

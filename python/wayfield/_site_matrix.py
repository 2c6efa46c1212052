"""Siting from a matrix of costs: an array, a labelled DataFrame or a file."""

from __future__ import annotations

import os
from collections.abc import Hashable, Sequence
from dataclasses import dataclass, field
from functools import partial
from math import inf
from types import EllipsisType
from typing import Any, Unpack, overload

import numpy as np
from numpy.typing import ArrayLike

from . import _core
from ._arrays import Floats, Path, numbers
from ._columns import NativeColumns, positions_of
from ._pandas import is_pandas, labels_of
from ._places import optional_floats
from ._rasters import is_data_array
from ._reading import ReadOptions, read_options
from ._shapes import first_few
from ._site_barns import Supply
from ._site_farms import Demand, amounts
from ._site_options import SiteOptions, barn_counts, search
from ._site_request import ask
from ._siting import Siting
from ._sitings import Sitings

_PIVOT = "for a long table, use .pivot(index=FROM, columns=TO, values=COST)"


@dataclass(eq=False)
class CostMatrix:
    """A table of costs with its names, which `site_matrix` takes as it is."""

    costs: Floats
    """From each farm, a row, to each site, a column; infinity where there is no route."""
    farm_ids: Sequence[Hashable] | None = None
    site_ids: Sequence[Hashable] | None = None
    weights: Floats | None = None
    """None if nothing says what the farms weigh, beside their `loads`."""
    loads: Floats | None = None

    # That of its file, which knows what not to write over.
    _columns: NativeColumns | None = field(default=None, init=False, repr=False)

    def __getstate__(self) -> dict[str, Any]:
        return vars(self) | {"_columns": None}


def read_matrix(
    path: Path, farms: Path | None = None, **options: Unpack[ReadOptions]
) -> CostMatrix:
    """Reads a long table of from,to,cost, a wide one with labelled rows and columns, or a .npy.

    Args:
        path: The file. Rows, or `from`, are farms, and a pair that is missing has no route.
        farms: A table that gives them weights and loads, by id.
        **options: See `ReadOptions`.
    """
    second = None if farms is None else os.fsencode(farms)
    costs, places, sites = _core.read_matrix(os.fsencode(path), second, read_options(**options))
    _, weights, farm_ids, loads, _, _, only_loads, *_ = places
    known = None if only_loads else optional_floats(weights)
    site_ids = _core.node_ids(sites)
    table = CostMatrix(costs, farm_ids, site_ids, known, optional_floats(loads))
    table._columns = NativeColumns(sites, site_ids.copy())
    return table


def _refuse_other_labels(labels: Any, kind: str) -> None:
    for label in labels:
        if isinstance(label, str) and _core.cost_label_of(label) != _core.LABEL_PLACE:
            raise ValueError(
                f"the {kind} {label!r} seems to hold no costs; drop it, or give it another name"
            )


def _own_column(frame: Any, meaning: int) -> tuple[Any, Floats | None]:
    """The frame without its first column of this meaning, and that column."""
    for label in frame.columns:
        if isinstance(label, str) and _core.cost_label_of(label) == meaning:
            return frame.drop(columns=label), frame[label].to_numpy(np.float64, na_value=np.nan)
    return frame, None


def _check_columns(costs: Floats, labels: Sequence[Hashable] | None) -> None:
    if labels is None or not costs.size:
        return
    columns = NativeColumns.of(len(labels), labels)
    try:
        _core.check_site_columns(columns.handle, costs.tobytes(), len(costs))
    except ValueError as error:
        raise ValueError(f"{error}. The farms' ids belong in the index; {_PIVOT}") from None


def _of_frame(frame: Any) -> CostMatrix:
    """As in a file, a blank is no route, and the columns of weights and loads are no sites."""
    names = {str(label).strip().lower() for label in frame.columns}
    if {"from", "to"} <= names or any(kind.kind not in "biuf" for kind in frame.dtypes):
        raise TypeError(
            "costs must be only numbers, with the farms as the index and a column for each site; "
            + _PIVOT
        )
    sites, weights = _own_column(frame, _core.LABEL_WEIGHT)
    sites, loads = _own_column(sites, _core.LABEL_LOAD)
    _refuse_other_labels(sites.columns, "column")
    _refuse_other_labels(sites.index, "row")
    costs = sites.to_numpy(np.float64, na_value=inf)
    _check_columns(costs, labels_of(sites.columns))
    return CostMatrix(costs, labels_of(sites.index), labels_of(sites.columns), weights, loads)


def _as_matrix(costs: Any, weights: Any) -> CostMatrix:
    farms = weights if isinstance(weights, str | os.PathLike) else None
    if isinstance(costs, str | os.PathLike):
        return read_matrix(costs, farms)
    if farms is not None:
        raise TypeError("weights come from a file only if costs do; a Series is matched by label")
    if isinstance(costs, CostMatrix):
        return costs
    if is_data_array(costs) and costs.ndim == 2:
        costs = costs.to_pandas()
    return _of_frame(costs) if is_pandas(costs, "DataFrame") else CostMatrix(costs)


def _for_each_row(values: Any, what: str, rows: int, labels: Any) -> Floats | None:
    """A Series is matched with the rows' labels."""
    if values is None:
        return None
    found = positions_of(values, labels, what) if is_pandas(values, "Series") else None
    if found is None:
        return amounts(values, what, (rows,))
    if (found < 0).any():
        strays = first_few(values.index[found < 0].tolist())
        raise ValueError(f"{what} has labels that no row of costs has: {strays}")
    if uneven := np.flatnonzero(np.bincount(found, minlength=rows) != 1).tolist():
        names = first_few([labels[row] for row in uneven])
        raise ValueError(f"{what} must have each row's label once, unlike {names}")
    return amounts(values, what, (rows,))[np.argsort(found)]


def _demand(table: CostMatrix, rows: int, weights: Any, loads: Any) -> Demand:
    labels = table.farm_ids
    if weights is None or isinstance(weights, str | os.PathLike):
        weights = table.weights
    return Demand(
        None,
        _for_each_row(weights, "weights", rows, labels),
        _for_each_row(loads, "loads", rows, labels),
        ids=None if labels is None else list(labels),
        named=labels is not None,
    ).with_column(_for_each_row(table.loads, "loads", rows, labels), weighed=weights is not None)


def _by_label(given: Any, on: NativeColumns, what: str) -> Any:
    """A Series of booleans is a mask by label."""
    if not is_pandas(given, "Series") or given.dtype.kind != "b":
        return given
    known = on.labelled(given, what)
    if known is None:
        return given
    mask = np.zeros(on.shape, bool)
    mask[known[0]] = known[1]
    return mask


@overload
def site_matrix(
    costs: ArrayLike | CostMatrix | Path,
    barns: int | None = ...,
    *,
    weights: ArrayLike | Path | None = ...,
    allowed: ArrayLike | Path | None = ...,
    existing: ArrayLike | Path | None = ...,
    **options: Unpack[SiteOptions],
) -> Siting: ...
@overload
def site_matrix(
    costs: ArrayLike | CostMatrix | Path,
    barns: range,
    *,
    weights: ArrayLike | Path | None = ...,
    allowed: ArrayLike | Path | None = ...,
    existing: ArrayLike | Path | None = ...,
    **options: Unpack[SiteOptions],
) -> Sitings: ...
def site_matrix(
    costs: ArrayLike | CostMatrix | Path,
    barns: int | range | EllipsisType | None = ...,
    *,
    weights: ArrayLike | Path | None = None,
    allowed: ArrayLike | Path | None = None,
    existing: ArrayLike | Path | None = None,
    **options: Unpack[SiteOptions],
) -> Siting | Sitings:
    """Sites barns from a cost matrix, as `Map.site` does on a map.

    A column is named by its number from 0 or, as a str, by its label. A pandas Series is matched
    with the labels of the rows or columns.

    Args:
        costs: From each farm, a row, to each candidate, a column. Infinity or masked is no route,
            and in a DataFrame so is NaN. A file is read as by `read_matrix`.
        barns: p, the number of new barns, or a range of them. None leaves it open. By default it
            is open under "fewest" or with opening costs, and otherwise 1.
        weights: One for each farm; beside a file of costs, also a file of farms.
        allowed: The columns where new barns may stand: a mask, a list, or a `pathlib.Path`.
        existing: The columns of barns that stand already, likewise.
        **options: See `SiteOptions`.
    """
    counts, how = barn_counts(barns), search("to", options)
    table = _as_matrix(costs, weights)
    matrix = numbers(table.costs, "costs", masked=inf)
    if matrix.ndim != 2 or not matrix.size:
        raise ValueError(f"costs must have rows and columns, not the shape {matrix.shape}")
    rows, columns = matrix.shape
    if table.farm_ids is not None and len(table.farm_ids) != rows:
        raise ValueError(f"there are {len(table.farm_ids)} farm_ids for {rows} rows")
    labels = None if table.site_ids is None else list(table.site_ids)
    on = table._columns
    if on is None or (on.shape, on.column_ids) != ((columns,), labels):
        on = NativeColumns.of(columns, labels)
    demand = _demand(table, rows, weights, options.get("loads"))
    places = _by_label(allowed, on, "allowed"), _by_label(existing, on, "existing")
    supply = Supply(on, *places, 0.0, options)
    packed = matrix.astype(np.float64, copy=False).tobytes()
    solve = partial(_core.site_matrix, on.handle, packed, rows)
    request = counts, how, demand, supply
    return ask(solve, on, request, options, matrix=True, column_ids=on.column_ids)

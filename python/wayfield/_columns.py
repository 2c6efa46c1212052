"""A matrix's columns as a graph without edges, on which barns are named and written as on a map."""

from __future__ import annotations

from collections.abc import Hashable, Sequence
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from . import _core
from ._arrays import Indices, Nodes, indices
from ._native_graph import NativeGraph
from ._pandas import labels_of
from ._shapes import first_few, warn


def positions_of(series: Any, labels: Sequence[Hashable] | None, what: str) -> Indices | None:
    """Where each entry of a Series is among a matrix's labels, or -1.

    None if either has no labels, so that only their order can pair them.
    """
    own = labels_of(series.index)
    if labels is None:
        return None
    known = {str(label): position for position, label in enumerate(labels)}
    found = np.array([known.get(str(label), -1) for label in series.index], np.int64)
    if own is None and (found < 0).any():
        warn(
            f"the matrix has labels but {what} has none, so they are paired by position; give it "
            "their index, or its .to_numpy()"
        )
        return None
    return found


class NativeColumns(NativeGraph):
    """A point is a column's number from 0 or, as a str, its label."""

    def __init__(self, handle: _core.Handle, labels: Sequence[Hashable] | None) -> None:
        super().__init__(handle)
        self.column_ids = labels

    @classmethod
    def of(cls, count: int, labels: Sequence[Hashable] | None) -> Self:
        """Those of a matrix in memory."""
        ids = None if labels is None else tuple(map(str, labels))
        return cls(_core.sites_create(count, ids), labels)

    def labelled(self, series: Any, what: str) -> tuple[Nodes, Any] | None:
        """The columns that a Series names, and its values for them; None if it names none."""
        found = positions_of(series, self.column_ids, what)
        if found is None:
            return None
        if (found < 0).all():
            raise ValueError(f"the index of {what} has none of the labels of the matrix's columns")
        return found[found >= 0].astype(np.uint32), series[found >= 0]

    def listed_nodes(self, points: NDArray[Any]) -> Nodes:
        given = np.asanyarray(points)
        if given.dtype.kind in "OTU":
            return super().listed_nodes(given)
        whole = [label for label in self.column_ids or () if isinstance(label, int)]
        if whole and given.size and np.isin(given, whole).all():
            warn(
                f"{first_few(given.ravel().tolist())} count as the numbers of columns from 0, "
                "though they are labels too; give labels as str, or a mask of booleans"
            )
        return indices(given, "columns", self.shape[0])

    def name_of(self, node: int) -> str:
        return f"column {self.column_ids[node] if self.column_ids else node!r}"

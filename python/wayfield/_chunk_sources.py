"""The sources of `dask_field`, dealt out to the chunks that they lie in."""

from __future__ import annotations

from typing import Any

import numpy as np

from . import _core
from ._arrays import Floats, Indices, cells_on, refuse_mask_of_numbers
from ._records import Frame
from ._seams import Span
from ._shapes import Shapes
from ._sources import for_each
from ._windows import Covering, Starts

# Without a transform, whole numbers are the centres of cells.
_CELLS = Frame((-0.5, 1.0, 0.0, -0.5, 0.0, 1.0))

# Shapes are laid over a chunk and so many cells around it. That leaves what lies on an edge to one
# chunk alone, and keeps the tip of a polygon from being taken for one that holds no cell's centre.
_MARGIN = 64

# A side that is straight in another system bends by less than this share of its feature's size.
_MOST_BULGE = 1.0


def deal_points(
    points: Any, costs: Any, chunks: tuple[tuple[int, ...], ...]
) -> list[Starts | None]:
    """For each chunk, its rows and columns among these."""
    shape = sum(chunks[0]), sum(chunks[1])
    refuse_mask_of_numbers(points, "sources", shape)
    rows, columns = np.divmod(cells_on(np.asanyarray(points), shape, np.int64).ravel(), shape[1])
    each = for_each(costs, len(rows), "start_costs")
    tops, lefts = (np.cumsum([0, *sizes[:-1]]) for sizes in chunks)
    down, across = (
        np.searchsorted(tops, rows, "right") - 1,
        np.searchsorted(lefts, columns, "right") - 1,
    )
    owners = down * len(lefts) + across
    order = np.argsort(owners)
    groups = np.split(order, np.searchsorted(owners[order], np.arange(1, len(tops) * len(lefts))))
    rows, columns = rows - tops[down], columns - lefts[across]
    return [Starts(rows[at], columns[at], each[at]) if len(at) else None for at in groups]


class ShapeDealer:
    """Picks for each chunk the features whose boxes reach it."""

    def __init__(
        self, shapes: Shapes, costs: Floats, frame: Frame | None, shape: tuple[int, ...]
    ) -> None:
        shapes.check_place(frame)
        self._shapes, self._costs, self._shape = shapes, costs, shape
        self._frame = frame or _CELLS
        self._transform = np.reshape(self._frame.transform, (2, 3))
        positions, bulge = shapes.positions, 0.0
        if shapes.crs and self._frame.crs:
            positions = _core.convert(shapes.wkt, self._frame.crs, positions.tobytes())
            bulge = _MOST_BULGE
        turns = (0, 360, -360) if self._frame.degrees else (0,)
        self._boxes = [self._boxes_of(positions + np.array([turn, 0]), bulge) for turn in turns]

    def _boxes_of(self, positions: Floats, bulge: float) -> tuple[Floats, Floats]:
        """Each feature's least and greatest column and row; NaN if those cannot be told."""
        parts = self._shapes.parts
        firsts = parts["first"][np.searchsorted(parts["feature"], range(len(self._shapes)))]
        with np.errstate(invalid="ignore"):
            at = (positions - self._transform[:, 0]) @ np.linalg.inv(self._transform[:, 1:]).T
            low, high = (end.reduceat(at, firsts.astype(int)) for end in (np.minimum, np.maximum))
            slack = 1 + bulge * (high - low).max(axis=1, keepdims=True)
            return low - slack, high + slack

    def _near(self, first: tuple[int, int], last: tuple[int, int]) -> Indices:
        apart = [((low > last) | (high < first)).any(axis=1) for low, high in self._boxes]
        return np.flatnonzero(~np.all(apart, axis=0))

    def covering(self, down: Span, across: Span) -> Covering | None:
        """Those of the chunk with these rows and columns."""
        features = self._near((across.start, down.start), (across.stop, down.stop))
        if not len(features):
            return None
        room = down.start, self._shape[0] - down.stop, across.start, self._shape[1] - across.stop
        above, below, left, right = (min(each, _MARGIN) for each in room)
        transform = self._transform.copy()
        transform[:, 0] = transform @ (1, across.start - left, down.start - above)
        frame = self._frame._replace(transform=tuple(transform.ravel().tolist()))

        shapes = self._shapes
        parts = shapes.parts[np.isin(shapes.parts["feature"], features)]
        runs = [shapes.positions[first : first + count] for *_, first, count in parts.tolist()]
        parts["feature"] = np.searchsorted(features, parts["feature"])
        parts["first"] = np.cumsum(parts["count"]) - parts["count"]
        packed = np.concatenate(runs).tobytes(), parts.tobytes(), shapes.wkt
        margin = above, below, left, right
        return Covering(tuple(frame), margin, *packed, features, self._costs[features])

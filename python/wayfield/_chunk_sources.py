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
        self._parts, self._costs, self._shape = shapes.parts, costs, shape
        self._frame = frame or _CELLS
        self._positions = shapes.positions
        if shapes.crs and self._frame.crs:
            self._positions = _core.convert(shapes.wkt, self._frame.crs, self._positions.tobytes())
        self._transform = np.reshape(self._frame.transform, (2, 3))
        firsts = self._parts["first"][np.searchsorted(self._parts["feature"], range(len(shapes)))]
        self._boxes = []
        for turn in (0, 360, -360) if self._frame.degrees else (0,):
            offsets = self._positions + np.array([turn, 0]) - self._transform[:, 0]
            with np.errstate(invalid="ignore"):
                at = offsets @ np.linalg.inv(self._transform[:, 1:]).T
            bounds = (bound.reduceat(at, firsts.astype(int)) for bound in (np.fmin, np.fmax))
            self._boxes.append(tuple(bounds))

    def _near(self, first: tuple[int, int], last: tuple[int, int]) -> Indices:
        near = [((low <= last) & (high >= first)).all(axis=1) for low, high in self._boxes]
        return np.flatnonzero(np.any(near, axis=0))

    def covering(self, down: Span, across: Span) -> Covering | None:
        """Those of the chunk with these rows and columns."""
        features = self._near((across.start - 1, down.start - 1), (across.stop + 1, down.stop + 1))
        if not len(features):
            return None
        above, left = min(down.start, 1), min(across.start, 1)
        margin = above, int(down.stop < self._shape[0]), left, int(across.stop < self._shape[1])
        transform = self._transform.copy()
        transform[:, 0] = transform @ (1, across.start - left, down.start - above)
        frame = self._frame._replace(transform=tuple(transform.ravel().tolist()), crs="")

        parts = self._parts[np.isin(self._parts["feature"], features)]
        runs = [self._positions[first : first + count] for *_, first, count in parts.tolist()]
        runs.append((transform @ (1, 0.5, 0.5))[None])
        parts["feature"] = np.searchsorted(features, parts["feature"])
        parts = np.append(parts, np.array([(_core.PART_POINT, len(features), 0, 1)], parts.dtype))
        parts["first"] = np.cumsum(parts["count"]) - parts["count"]
        positions = np.concatenate(runs).tobytes()
        return Covering(
            tuple(frame), margin, positions, parts.tobytes(), features, self._costs[features]
        )

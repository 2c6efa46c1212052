"""What a worker does for `dask_field`: the searches of one chunk.

A chunk's *window* is the chunk and its *halo*, the cells around it that a step can reach. Every
step to or from the chunk lies in the window, with all the cells that its price depends on. The
window's *border* is the halo and the *rim*, which is the chunk's part of its neighbours' halos.
"""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache
from typing import Any, NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

from . import _core
from ._arrays import COSTS, HEIGHTS, WALLS, Floats, Indices, Mask, grid_array, numbers
from ._rasters import Coding
from ._terrain import check_heights

# A value that falls by less than this share has not improved. Windows round their sums each in
# their own way, and would otherwise hand the last bits back and forth. A route can lose this much
# at each edge that it crosses, and the library's own rounding is a thousand times coarser.
LEAST_GAIN = 1e-9

# A chunk that is searched again first tries strips along its sides, as deep as these shares of its
# size. Most improvements stay in the first: they are routes that only dip into a neighbour. These
# depths were the quickest of five sets that were tried on noise and on land cover.
_STRIP_DEPTHS = (1 / 64, 1 / 16, 1 / 4)

Box: TypeAlias = tuple[slice, slice]
_WHOLE: Box = (slice(None), slice(None))


def improves(new: Floats, old: Floats) -> Mask:
    """Where a value is lower by enough to be passed on."""
    return new < old * (1 - LEAST_GAIN)


@dataclass(frozen=True)
class Job:
    """What all chunks share.

    Attributes:
        layers: The name and coding of each array that a task is given a block of: some of "costs",
            "elevation", "sources" and "start_costs".
        rules: Those of a window, which never wraps.
        terrain: A `_core.Terrain` less its heights.
        start_cost: Of the sources in a mask, if no array gives theirs.
        placed: Whether the map has a transform.
    """

    layers: dict[str, Coding]
    rules: _core.Rules
    terrain: tuple[int, _core.SlopeTable | None, float, float] | None
    direction: int
    max_cost: float
    start_cost: float
    placed: bool

    def grid(self, cells: dict[str, Any], row_sizes: Floats | None) -> _core.Handle:
        """A grid of these costs and heights."""
        arrays = {name: grid_array(values, name, np.nan) for name, values in cells.items()}
        terrain = self.terrain and (*arrays["elevation"], *self.terrain)
        content, array = (
            (COSTS, arrays["costs"]) if "costs" in cells else (HEIGHTS, arrays["elevation"])
        )
        sizes = (None, None) if row_sizes is None else [each.tobytes() for each in row_sizes]
        return _core.grid_from_array(*array, content, self.rules, terrain, None, sizes[0], sizes[1])


class Outline(NamedTuple):
    """The shape of a window."""

    height: int
    width: int
    halo: tuple[int, int, int, int]
    """Its depth above, below, to the left and to the right."""
    reach: int

    @property
    def chunk(self) -> Box:
        """Where the chunk lies in it."""
        above, below, left, right = self.halo
        return slice(above, self.height - below), slice(left, self.width - right)


@lru_cache(maxsize=64)
def border_of(outline: Outline) -> tuple[Indices, Indices, Mask]:
    """The rows and columns of a window's border, and which of those cells are in its halo."""
    height, width, (above, below, left, right), reach = outline

    def near_ends(size: int, before: int, after: int) -> Mask:
        at = np.arange(size)
        return (at < (before and before + reach)) | (at >= size - (after and after + reach))

    in_rows, in_columns = near_ends(height, above, below), near_ends(width, left, right)
    across = np.flatnonzero(in_rows)[:, None] * width + np.arange(width)
    down = np.flatnonzero(~in_rows)[:, None] * width + np.flatnonzero(in_columns)
    rows, columns = np.divmod(np.concatenate([across.ravel(), down.ravel()]), width)
    outside = (rows < above) | (rows >= height - below) | (columns < left)
    return rows, columns, outside | (columns >= width - right)


class Starts(NamedTuple):
    """Cells with their start costs."""

    rows: Indices
    columns: Indices
    costs: Floats


class Covering(NamedTuple):
    """Shapes that may cover some of a chunk."""

    frame: _core.Frame
    """Of the chunk with its `margin`."""
    margin: tuple[int, int, int, int]
    positions: bytes
    parts: bytes
    crs: str
    features: Indices
    """Their indices among all."""
    costs: Floats

    def _nodes(self, height: int, width: int) -> tuple[bytes, bytes]:
        """Of the chunk with its margin, and the feature of each."""
        blank = grid_array(np.zeros((height, width), bool), "walls", True)
        grid = _core.grid_from_array(*blank, WALLS, (), None, None, None, None, self.frame)
        try:
            found = _core.cover(grid, (self.positions, self.parts, len(self.features), self.crs))
        except ValueError as error:
            if "misses the map" not in str(error):
                raise
            return b"", b""
        return found[0], found[2] or b""

    def cover(self, height: int, width: int) -> tuple[Starts, Indices]:
        """The cells of the chunk, and the feature of each."""
        above, below, left, right = self.margin
        nodes, owners = self._nodes(above + height + below, left + width + right)
        cells = _core.cells(nodes, left + width + right) - (above, left)
        kept = ((cells >= 0) & (cells < (height, width))).all(axis=1)
        feature = np.frombuffer(owners, np.uint32)[kept]
        found = Starts(cells[kept, 0], cells[kept, 1], self.costs[feature])
        return found, self.features[feature]


@dataclass(frozen=True)
class Piece:
    """One chunk's part of the question."""

    job: Job
    corner: tuple[int, int]
    """The chunk's first row and column in the whole array."""
    outline: Outline
    row_sizes: Floats | None
    """The heights and widths of the window's rows."""
    sources: Starts | Covering | None

    def read(self, blocks: tuple[Any, ...]) -> dict[str, Any]:
        """The true values of the chunk's blocks."""
        layers = zip(self.job.layers.items(), blocks, strict=True)
        return {name: coding.decoded(block) for (name, coding), block in layers}

    def starts(self, layers: dict[str, Any]) -> tuple[Starts, Indices | None]:
        """The chunk's own sources, and the features that they belong to."""
        features = None
        if isinstance(self.sources, Covering):
            starts, features = self.sources.cover(*next(iter(layers.values())).shape)
        elif "sources" in layers:
            mask = np.ma.filled(layers["sources"], False)
            rows, columns = np.divmod(np.flatnonzero(mask), mask.shape[1])
            starts = Starts(rows, columns, np.full(len(rows), self.job.start_cost))
        else:
            starts = self.sources or Starts(np.empty(0, int), np.empty(0, int), np.empty(0))
        if "start_costs" in layers:
            costs = numbers(layers["start_costs"][starts.rows, starts.columns], "start_costs")
            starts = starts._replace(costs=costs.astype(np.float64))
        return starts, features


def _cells(layers: dict[str, Any]) -> dict[str, NDArray[Any]]:
    """The costs and the heights, with NaN where they are masked."""
    return {name: numbers(layers[name], name) for name in ("costs", "elevation") if name in layers}


# ---- The first look at a chunk ----


class Survey(NamedTuple):
    """What the client learns of a chunk before any search."""

    rim: dict[str, Floats]
    least_start: float
    sources: int
    features: Indices
    """Those that cover any of its cells."""
    free_features: Indices
    """Those that cover one that is no wall."""


def survey(piece: Piece, *blocks: Any) -> Survey:
    """Reads a chunk's rim, and refuses bad costs even if no route will come near them."""
    layers = piece.read(blocks)
    cells = _cells(layers)
    starts, features = piece.starts(layers)
    if not (starts.costs >= 0).all() or np.isinf(starts.costs).any():
        raise ValueError("start_costs must be finite, and 0 or more")
    for (name, coding), block in zip(piece.job.layers.items(), blocks, strict=True):
        if name == "elevation":
            check_heights(block, coding, piece.job.placed)
    if "costs" in cells and np.fmin.reduce(cells["costs"], axis=None) <= 0:
        try:
            piece.job.grid(cells, None)
        except ValueError as error:
            row, column = piece.corner
            raise ValueError(f"in the chunk from row {row} and column {column}: {error}") from None
    rows, columns, in_halo = border_of(piece.outline)
    above, _, left, _ = piece.outline.halo
    at = rows[~in_halo] - above, columns[~in_halo] - left
    rim = {name: values[at].astype(np.float64) for name, values in cells.items()}
    covering = free = np.empty(0, np.int64)
    if features is not None:
        finite = [np.isfinite(values[starts.rows, starts.columns]) for values in cells.values()]
        covering, free = np.unique(features), np.unique(features[np.all(finite, axis=0)])
    return Survey(rim, starts.costs.min(initial=np.inf), len(starts.costs), covering, free)


# ---- Searches ----


class Border(NamedTuple):
    """What is known of a window's border, in the order of `border_of`."""

    halo: dict[str, Floats]
    """The costs and heights of those cells that are in the halo."""
    best: Floats
    fresh: Mask
    """Where a neighbour has improved the rim since the chunk's last search."""


class _Window:
    def __init__(self, piece: Piece, border: Border, blocks: tuple[Any, ...]) -> None:
        self.piece, self.border = piece, border
        self.layers = piece.read(blocks)
        self.cells = _cells(self.layers)
        self.rows, self.columns, self.in_halo = border_of(piece.outline)

    def _ranges(self, box: Box) -> tuple[range, range]:
        height, width, *_ = self.piece.outline
        return range(height)[box[0]], range(width)[box[1]]

    def within(self, box: Box) -> Mask:
        """Which cells of the border lie in a box."""
        rows, columns = self._ranges(box)
        inside = (self.rows >= rows.start) & (self.rows < rows.stop)
        return inside & (self.columns >= columns.start) & (self.columns < columns.stop)

    def at(self, box: Box, chosen: Mask) -> tuple[Indices, Indices]:
        """Those cells of the border, as rows and columns of a box."""
        rows, columns = self._ranges(box)
        return self.rows[chosen] - rows.start, self.columns[chosen] - columns.start

    def _cut(self, name: str, box: Box) -> NDArray[Any]:
        """A box of the window, from the chunk and from its halo."""
        block, inside = self.cells[name], self.within(box)
        halo = self.border.halo[name][inside[self.in_halo]]
        with np.errstate(over="ignore"):
            short = np.can_cast(block.dtype, "f4") and np.array_equal(halo, halo.astype("f4"), True)
        ranges = self._ranges(box)
        cut = np.empty([len(each) for each in ranges], "f4" if short else "f8")
        of_cut, of_block = [], []
        for wanted, chunk in zip(ranges, self.piece.outline.chunk, strict=True):
            start, stop = max(wanted.start, chunk.start), min(wanted.stop, chunk.stop)
            of_cut.append(slice(start - wanted.start, stop - wanted.start))
            of_block.append(slice(start - chunk.start, stop - chunk.start))
        cut[tuple(of_cut)] = block[tuple(of_block)]
        cut[self.at(box, inside & self.in_halo)] = halo
        return cut

    def search(self, box: Box, starts: Starts) -> _core.Handle:
        """The field of some cells of a box, within that box."""
        job, sizes = self.piece.job, self.piece.row_sizes
        cells = {name: self._cut(name, box) for name in self.cells}
        field = _core.field_create(job.grid(cells, None if sizes is None else sizes[:, box[0]]))
        nodes = self.nodes(box, starts.rows, starts.columns)
        _core.field_compute(field, nodes, starts.costs.tobytes(), job.direction, job.max_cost, None)
        return field

    def nodes(self, box: Box, rows: Indices, columns: Indices) -> bytes:
        """Rows and columns of a box, as the extension reads them."""
        return (rows * len(self._ranges(box)[1]) + columns).astype(np.uint32).tobytes()

    def search_whole(self) -> _core.Handle:
        """From the chunk's own sources, and from all that is known of the border."""
        own, _ = self.piece.starts(self.layers)
        above, _, left, _ = self.piece.outline.halo
        known = np.isfinite(self.border.best)
        rows = np.concatenate([own.rows + above, self.rows[known]])
        columns = np.concatenate([own.columns + left, self.columns[known]])
        costs = np.concatenate([own.costs, self.border.best[known]])
        return self.search(_WHOLE, Starts(rows, columns, costs))


class _Strip(NamedTuple):
    """A box along one side of a window. A route can only leave it through its `far` cells."""

    box: Box
    far: tuple[Indices, Indices]
    """As rows and columns of the window."""


@lru_cache(maxsize=64)
def _strips(outline: Outline) -> list[list[_Strip]]:
    """For each side that has a halo and is deep enough, its strips from the thinnest on."""

    def along(axis: int, from_end: bool) -> Iterator[_Strip]:
        size, length = (outline.height, outline.width)[:: -1 if axis else 1]
        for depth in (int(size * share) for share in _STRIP_DEPTHS):
            if depth >= 4 * outline.reach:
                span = slice(size - depth, size) if from_end else slice(0, depth)
                first = span.start if from_end else depth - outline.reach
                deep, across = np.mgrid[first : first + outline.reach, :length].reshape(2, -1)
                box, far = (span, slice(None)), (deep, across)
                yield _Strip(box[::-1], far[::-1]) if axis else _Strip(box, far)

    return [list(along(side // 2, side % 2 == 1)) for side in range(4) if outline.halo[side]]


Marks: TypeAlias = list[list[Floats]]
"""The values at the far cells of each of a window's `_strips`, from its last whole search."""


def _search_strips(window: _Window, marks: Marks) -> Floats | None:
    """The border's values, unless the improvements spread past the strips.

    A route that leaves a strip no more cheaply than the marks say can improve nothing beyond it.
    """
    best, waiting = window.border.best.copy(), window.border.fresh.copy()
    for strips, side_marks in zip(_strips(window.piece.outline), marks, strict=True):
        chosen = waiting & window.within(strips[0].box) if strips else waiting[:0]
        if not chosen.any():
            continue
        for (box, (rows, columns)), old in zip(strips, side_marks, strict=True):
            field = window.search(box, Starts(*window.at(box, chosen), best[chosen]))
            far = window.nodes(box, rows - (box[0].start or 0), columns - (box[1].start or 0))
            if not improves(_core.field_distance(field, far), old).any():
                break
        else:
            return None
        inside = window.within(box)
        found = _core.field_distance(field, window.nodes(box, *window.at(box, inside)))
        best[inside] = np.minimum(best[inside], found)
        waiting &= ~chosen
    return None if waiting.any() else best


def exchange(
    piece: Piece, border: Border, marks: Marks | None, *blocks: Any
) -> tuple[Floats, Marks | None]:
    """Searches a chunk. Returns its border's values, and new marks if it was searched whole."""
    window = _Window(piece, border, blocks)
    best = None if marks is None else _search_strips(window, marks)
    if best is not None:
        return best, None
    field = window.search_whole()

    def values(rows: Indices, columns: Indices) -> Floats:
        return _core.field_distance(field, window.nodes(_WHOLE, rows, columns))

    marks = [[values(*strip.far) for strip in side] for side in _strips(piece.outline)]
    return values(window.rows, window.columns), marks


def finish(piece: Piece, border: Border, *blocks: Any) -> Floats:
    """A chunk of the field, once its border is final."""
    field = _Window(piece, border, blocks).search_whole()
    return _core.field_distances(field)[piece.outline.chunk]

"""What the client of `dask_field` holds: the cells along the chunks' edges, and whom they wake.

Every value is the cost of some route. A cell whose value a neighbour has lowered is *fresh* until
its own chunk has searched from it. Once none is, no step can lower any value, so all are exact.
"""

from __future__ import annotations

from itertools import pairwise, product
from typing import NamedTuple

import numpy as np

from ._arrays import Floats, Indices
from ._windows import Border, Outline, border_of, improves


class Span(NamedTuple):
    """A chunk's rows or its columns, and those of its halo before and after them."""

    start: int
    stop: int
    before: int
    after: int

    def window(self, size: int) -> Indices:
        """The window's rows or columns, in an array of this size."""
        return np.arange(self.start - self.before, self.stop + self.after) % size


def spans(sizes: tuple[int, ...], reach: int, wraps: bool) -> list[Span]:
    """Those of the chunks along one axis."""
    edges = np.cumsum([0, *sizes]).tolist()
    return [
        Span(a, b, reach if wraps else min(reach, a), reach if wraps else min(reach, edges[-1] - b))
        for a, b in pairwise(edges)
    ]


class Seams:
    """The borders of all windows. Chunks are numbered row by row.

    Attributes:
        spans: For each chunk, those of its rows and of its columns.
        outlines: For each chunk, that of its window.
        due: For each chunk, the least cost that it has yet to search from; infinity for none.
    """

    def __init__(
        self, chunks: tuple[tuple[int, ...], ...], reach: int, wraps: tuple[bool, bool]
    ) -> None:
        height, width = map(sum, chunks)
        self.spans = list(
            product(spans(chunks[0], reach, wraps[0]), spans(chunks[1], reach, wraps[1]))
        )
        self.outlines = []
        cells = []
        for down, across in self.spans:
            rows, columns = down.window(height), across.window(width)
            outline = Outline(len(rows), len(columns), (*down[2:], *across[2:]), reach)
            at = border_of(outline)
            self.outlines.append(outline)
            cells.append(rows[at[0]] * width + columns[at[1]])
        rims = [
            each[~border_of(outline)[2]] for each, outline in zip(cells, self.outlines, strict=True)
        ]
        self._owners = np.repeat(np.arange(len(rims), dtype=np.int32), [len(rim) for rim in rims])
        # Each cell of a halo is in one rim. The rims, one after the other, number the cells.
        listed = np.concatenate(rims)
        order = np.argsort(listed, kind="stable")
        listed = listed[order]
        self._slots = [order[np.searchsorted(listed, each)] for each in cells]
        self._best = np.full(len(listed), np.inf)
        self._fresh = np.zeros(len(listed), bool)
        self._layers: dict[str, Floats] = {}
        self.due = np.full(len(rims), np.inf)

    def set_rims(self, rims: list[dict[str, Floats]]) -> None:
        """Takes the costs and heights of each chunk's rim."""
        self._layers = {name: np.concatenate([rim[name] for rim in rims]) for name in rims[0]}

    def neighbours(self, chunk: int) -> set[int]:
        """The chunks that a chunk's window touches."""
        return set(np.flatnonzero(np.bincount(self._owners[self._slots[chunk]])).tolist())

    def take(self, chunk: int) -> Border:
        """A chunk's border, for a search that will leave none of it fresh."""
        slots, in_halo = self._slots[chunk], border_of(self.outlines[chunk])[2]
        halo = {name: values[slots[in_halo]] for name, values in self._layers.items()}
        border = Border(halo, self._best[slots], self._fresh[slots] & ~in_halo)
        self._fresh[slots[~in_halo]] = False
        self.due[chunk] = np.inf
        return border

    def merge(self, found: dict[int, Floats]) -> None:
        """Takes the values that chunks found for their borders. What a chunk knows wakes nobody."""
        for halos, (chunk, values) in product((False, True), found.items()):
            slots = self._slots[chunk]
            chosen = border_of(self.outlines[chunk])[2] == halos
            chosen &= improves(values, self._best[slots])
            slots, lower = slots[chosen], values[chosen]
            np.minimum.at(self._best, slots, lower)  # a small map that wraps has a cell twice
            if halos:
                self._fresh[slots] = True
                np.minimum.at(self.due, self._owners[slots], lower)

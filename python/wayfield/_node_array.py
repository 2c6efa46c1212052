"""Indices of nodes that know which stops they count.

Each request on streets numbers its own stops after the graph's nodes, so a bare index of one would
name another place in the next request.
"""

from __future__ import annotations

from typing import TYPE_CHECKING, Any, NamedTuple, Self

import numpy as np

from ._arrays import Floats

if TYPE_CHECKING:
    from ._native_graph import NativeGraph


class Numbering(NamedTuple):
    """The index of a graph's first stop, the positions of its stops, and perhaps the graph."""

    first: int
    stops: Floats
    on: NativeGraph | None = None

    def plain(self) -> tuple[int, Floats]:
        """As pickles store it."""
        return self.first, self.stops

    def holds_on(self, other: Numbering) -> bool:
        """Whether each of its stops has the same index there."""
        if self.stops is other.stops or not len(self.stops):
            return True
        return self.first == other.first and np.array_equal(
            self.stops, other.stops[: len(self.stops)]
        )


class NodeArray(np.ndarray[Any, np.dtype[np.int64]]):
    """Indices of nodes, as streets and graphs from networkx give them.

    Any question takes them back, whole or sliced, as the places that they stand for.
    """

    _numbering: Numbering | None

    @classmethod
    def _of(cls, nodes: Any, numbering: Numbering | None) -> Self:
        made = np.asarray(nodes, np.int64).view(cls)
        made._numbering = numbering
        return made

    def __array_finalize__(self, source: Any) -> None:
        self._numbering = getattr(source, "_numbering", None)

    def __array_wrap__(self, result: Any, context: Any = None, scalar: bool = False) -> Any:
        """What is computed from indices is plain numbers."""
        plain = np.asarray(result)
        return plain if plain.ndim else plain[()]

    def __repr__(self) -> str:
        return repr(np.asarray(self))

    def __reduce__(self) -> tuple[Any, ...]:
        state = (self._numbering and self._numbering.plain(),)
        return np.ndarray.view, (np.asarray(self), NodeArray), state

    def __setstate__(self, state: Any) -> None:
        self._numbering = state[0] and Numbering(*state[0])

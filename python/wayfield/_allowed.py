"""Allowed land from a file: a mask that carries the candidates' columns."""

from __future__ import annotations

from typing import Any, Self

import numpy as np

from . import _core
from ._arrays import Floats, Indices
from ._node_array import Numbering


class Allowed(np.ndarray[Any, np.dtype[np.bool_]]):
    """A mask of where new barns may stand. Its columns outlast copies, & and |, but not np.where.

    Attributes:
        capacities: An array over the map, NaN where there is none; None without such a column.
        opening_costs: Likewise.
        ids: The candidates' own, by their flat index into the mask.
    """

    capacities: Floats | None
    opening_costs: Floats | None
    ids: dict[int, str]
    _numbering: Numbering | None = None  # on streets

    @classmethod
    def _of(cls, found: _core.Candidates, shape: tuple[int, ...]) -> Self:
        mask, capacities, opening_costs, nodes, ids = found
        made = np.frombuffer(mask, np.uint8).reshape(shape).astype(bool).view(cls)
        made.capacities, made.opening_costs = (
            None if each is None else np.frombuffer(each).reshape(shape).copy()
            for each in (capacities, opening_costs)
        )
        made.ids = dict(zip(np.frombuffer(nodes, np.uint32).tolist(), ids, strict=True))
        return made

    def _renumbered(self, old: Indices, new: Indices, count: int) -> Allowed:
        """Over a graph of `count` nodes, on which its candidates have other indices."""
        made = np.zeros(count, bool).view(Allowed)
        made[new] = True
        for name in "capacities", "opening_costs":
            if (column := getattr(self, name)) is not None:
                setattr(made, name, np.full(count, np.nan))
                getattr(made, name)[new] = column[old]
        pairs = sorted(zip(new.tolist(), old.tolist(), strict=True))
        made.ids = {node: self.ids[before] for node, before in pairs if before in self.ids}
        return made

    def __array_finalize__(self, source: Any) -> None:
        vars(self).update(capacities=None, opening_costs=None, ids={})
        if isinstance(source, Allowed) and source.shape == self.shape:
            vars(self).update(vars(source))

    def __array_wrap__(self, result: Any, context: Any = None, scalar: bool = False) -> Any:
        """Counts and other numbers are plain, and two masks pool their columns."""
        plain = np.asarray(result)
        if plain.dtype != bool or plain.shape != self.shape:
            return plain if plain.ndim else plain[()]
        masks = [each for each in context[1] if isinstance(each, Allowed)] if context else [self]
        pooled = {
            "capacities": _pooled("capacities", masks),
            "opening_costs": _pooled("opening_costs", masks),
            "ids": dict(sorted(item for each in masks for item in each.ids.items())),
        }
        made = result if isinstance(result, Allowed) else plain.view(Allowed)
        vars(made).update(pooled)
        if self._numbering:
            made._numbering = self._numbering
        return made

    def __reduce__(self) -> tuple[Any, ...]:
        state = vars(self) | {"_numbering": self._numbering and self._numbering.plain()}
        return np.ndarray.view, (np.asarray(self), Allowed), state

    def __setstate__(self, state: Any) -> None:
        vars(self).update(state)
        self._numbering = state["_numbering"] and Numbering(*state["_numbering"])


def _pooled(name: str, masks: list[Allowed]) -> Floats | None:
    columns = [column for each in masks if (column := getattr(each, name)) is not None]
    if not columns:
        return None
    least, most = np.fmin.reduce(columns), np.fmax.reduce(columns)
    if (least < most).any():
        raise ValueError(f"these masks give a place different {name}; np.asarray drops a mask's")
    return np.asarray(least)

"""A siting as the extension gives it, and what its files and pictures need to know besides."""

from __future__ import annotations

import os
from collections.abc import Hashable, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from . import _core
from ._arrays import Floats, Path
from ._native import NativeMap

# wf_assignment.
ASSIGNMENT = np.dtype(
    [("node", "u4"), ("site", "i4"), ("cost", "f8"), ("service", "i4"), ("before", "f8")],
    align=True,
)

SITES, ASSIGNMENTS, ROUTES, CURVE = range(4)  # study_file in study.c


class Answer(NamedTuple):
    """The members of wf_siting, in the order of siting.c. Pickles store these."""

    status: str
    total: float
    bound: float
    gap: float
    stopped: int
    sites: bytes
    new_count: int
    farms: bytes
    forced: bytes
    objective: int
    within: float
    direction: int
    opening_total: float
    loads: bytes | None
    capacities: bytes | None
    skipped_farms: int
    skipped_weight: float
    reason: str
    shortfall: float

    def column(self, name: str) -> NDArray[Any]:
        """A member of each farm's assignment."""
        return np.frombuffer(self.farms, ASSIGNMENT)[name]


def texts(ids: Sequence[Hashable] | None) -> _core.Texts | None:
    """Ids as the extension reads them."""
    return tuple(map(str, ids)) if ids else None


@dataclass
class Study:
    """The farms and barns of a siting, which those of a range share. Pickles store the fields.

    Attributes:
        weights: One for each farm; None in a pickle that did not keep them.
        loads: Likewise, if they are not the weights.
        farm_ids: Those of the farms, if they came with any.
        farms_named: Whether these are the user's own, and do not only count rows.
        barn_ids: Those of the existing barns.
        barns_named: Likewise.
        candidate_ids: The user's own, by rising node.
        column_ids: A matrix's labels.
        every_point: Whether every passable point was a farm.
        population: Whether the farms are the cells of a raster.
        matrix: Whether they are the rows of a matrix.
        seconds: Whether costs are times.
        moved: How far each farm went to its stop, if they are positions on streets.
        existing_moved: Likewise.
        stops: The index of the first stop on streets, and the position of each.
    """

    weights: bytes | None = None
    loads: bytes | None = None
    farm_ids: Sequence[Hashable] | None = None
    farms_named: bool = False
    barn_ids: Sequence[str] | None = None
    barns_named: bool = False
    candidate_ids: dict[int, str] = field(default_factory=dict)
    column_ids: Sequence[Hashable] | None = None
    every_point: bool = False
    population: bool = False
    matrix: bool = False
    seconds: bool = False
    moved: Floats | None = None
    existing_moved: Floats | None = None
    stops: tuple[int, Floats] | None = None

    def known_weights(self) -> bytes:
        """Those of the farms."""
        if self.weights is None:
            raise _core.UnsupportedError("a pickle of format 1 lacks its farms' weights")
        return self.weights

    def site_ids(self, answer: Answer) -> list[Hashable | None]:
        """The user's own name for each site."""
        sites = np.frombuffer(answer.sites, np.uint32).tolist()
        if self.column_ids:
            return [self.column_ids[node] for node in sites]
        ids: list[Hashable | None] = [self.candidate_ids.get(n) for n in sites[: answer.new_count]]
        if self.barn_ids and self.barns_named:
            return [*ids, *self.barn_ids]
        return ids + [None] * (len(sites) - len(ids))

    def packed(
        self, answers: Sequence[Answer], first: int | None, levels: bytes, ids: _core.Texts | None
    ) -> _core.Study:
        """As the extension reads it. `first` is where a range of barns starts."""
        nodes = answers[0].column("node").tobytes()
        farms = nodes, self.known_weights(), self.loads, ids, self.farms_named, self.population
        named = np.array(list(self.candidate_ids), np.uint32).tobytes()
        return (
            tuple(answers),
            -1 if first is None else first,
            levels,
            farms,
            (texts(self.barn_ids), self.barns_named),
            (named, tuple(self.candidate_ids.values())),
        )

    def _ids_in_files(self, on: NativeMap, answer: Answer) -> _core.Texts | None:
        if self.every_point:
            return on.ids_of(answer.column("node"))
        if self.matrix and not self.farm_ids:  # rows count from 0, as the columns do
            return texts(range(len(answer.column("node"))))
        return texts(self.farm_ids)

    def write(
        self, on: NativeMap, file: int, path: Path, answers: Sequence[Answer], first: int | None
    ) -> None:
        """Writes the sites, assignments or routes."""
        study = self.packed(answers, first, b"", self._ids_in_files(on, answers[0]))
        _core.write_study(on.handle, file, os.fsencode(path), study)

"""The sitings of a range of barns, and their curve."""

from __future__ import annotations

import os
from functools import partial
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _core
from ._arrays import Floats, Path
from ._isochrones import packed_levels
from ._picture import Picture, Shown
from ._site_answer import ASSIGNMENTS, CURVE, SITES
from ._siting import Siting

_COLUMNS = ("barns", "status", "total", "bound", "gap", "mean", "worst")


class Sitings(tuple[Siting, ...], Shown):
    """A siting for each number of barns in a range. The first, at index 0, has the fewest."""

    @property
    def barns(self) -> range:
        """The numbers of new barns that were asked for."""
        return range(self[0].barns, self[-1].barns + 1)

    @property
    def totals(self) -> Floats:
        """Each siting's total; infinity where it is infeasible."""
        return np.array([siting.total for siting in self])

    def curve(self, levels: ArrayLike | None = None) -> dict[str, NDArray[Any]]:
        """The columns that `write_curve` writes, from which `pandas.DataFrame` makes a table."""
        table = {name: np.array([getattr(siting, name) for siting in self]) for name in _COLUMNS}
        if levels is not None:
            shares = np.transpose([siting.shares(levels) for siting in self])
            costs = np.frombuffer(packed_levels(levels))
            table |= {f"share_{cost:.15g}": each for cost, each in zip(costs, shares, strict=True)}
        return table

    @property
    def _handle(self) -> _core.Handle | None:
        """That of the map, whose own files are never written over."""
        on = self[0]._map
        return None if on is None else on.handle

    def _packed(self, levels: bytes = b"") -> _core.Study:
        answers = [siting._answer for siting in self]
        return self[0]._study.packed(answers, self[0].barns, levels, None)

    def write_curve(self, path: Path, levels: ArrayLike | None = None) -> None:
        """Writes the table as .csv, with the shares within `levels`, or the chart as a picture."""
        name = os.fsencode(path)
        if not name.lower().endswith((b".png", b".svg", b".pdf")):
            study = self._packed(b"" if levels is None else packed_levels(levels))
            _core.write_study(self._handle, CURVE, name, study)
        elif levels is None:
            self.picture().save(path)
        else:
            raise ValueError("levels are for the table; the chart shows only totals")

    def _write(self, file: int, path: Path) -> None:
        first, answers = self[0], [siting._answer for siting in self]
        first._study.write(first._map_or_columns(), file, path, answers, first.barns)

    def write_sites(self, path: Path) -> None:
        """As `Siting.write_sites`, for them all, with a column `barns`."""
        self._write(SITES, path)

    def write_assignments(self, path: Path) -> None:
        """As `Siting.write_assignments`, for them all, with a column `barns`."""
        self._write(ASSIGNMENTS, path)

    def picture(self, *, title: str | None = None, size: int = 0) -> Picture:
        """Draws the chart of the total against the number of new barns. `size` is its width."""
        paint = partial(_core.draw_curve, self._packed(), self[0]._study.seconds, title, size)
        return Picture(paint, self._handle, shows_map=False)

    def __repr__(self) -> str:
        totals = ", ".join(f"{total:.8g}" for total in self.totals)
        return f"<Sitings of {self.barns[0]} to {self.barns[-1]} barns, totals {totals}>"

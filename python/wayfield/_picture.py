"""Pictures, and showing results as pictures in a notebook."""

from __future__ import annotations

import os
from abc import abstractmethod

from . import _core
from ._arrays import Path

JUST_THE_MAP, ONE_ROUTE, MANY_ROUTES, A_FIELD, A_SITING = range(5)  # subject_kind in picture.c


class Picture:
    """A drawing with a legend, which a notebook shows.

    Attributes:
        png: The bytes of its PNG file.
    """

    def __init__(self, on: _core.Handle, png: bytes) -> None:
        self._on = on
        self.png = png

    def save(self, path: Path) -> None:
        """Writes the PNG file. An old file is replaced only by a whole new one."""
        _core.write_bytes(self._on, os.fsencode(path), self.png)

    def _repr_png_(self) -> bytes:
        return self.png


def draw(
    on: _core.Handle,
    kind: int,
    subject: tuple[object, ...],
    *,
    title: str | None,
    size: int,
    heat: bytes | None = None,
    heat_label: str | None = None,
    explored: bytes | None = None,
) -> Picture:
    """Draws an answer as the command line does."""
    return Picture(on, _core.draw(on, kind, subject, (title, size, heat, heat_label, explored)))


class Shown:
    """Something that a notebook shows as its picture, or as text where it has none."""

    @abstractmethod
    def picture(self) -> Picture:
        """Draws it."""

    def _repr_png_(self) -> bytes | None:
        try:
            return self.picture().png
        except _core.UnsupportedError:
            return None

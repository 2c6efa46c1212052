"""Pictures, and showing results as pictures in a notebook."""

from __future__ import annotations

import os
from abc import abstractmethod
from collections.abc import Callable

from . import _core
from ._arrays import Path

JUST_THE_MAP, ONE_ROUTE, MANY_ROUTES, A_FIELD, A_SITING = range(5)  # subject_kind in picture.c


class Picture:
    """A drawing with a legend, which a notebook shows.

    SVG and PDF are drawn when they are asked for, which must be before its map is next edited.

    Attributes:
        png: The bytes of its PNG file.
    """

    def __init__(
        self, paint: Callable[[bytes], bytes], on: _core.Handle | None, *, shows_map: bool = True
    ) -> None:
        self._draw, self._on, self._shows_map = paint, on, shows_map
        self._version = self._present_version()
        self.png = paint(b".png")

    def _present_version(self) -> int:
        return _core.describe(self._on)["version"] if self._on and self._shows_map else 0

    def _draw_again(self, name: bytes) -> bytes:
        content = self._draw(name)
        if self._present_version() != self._version:
            raise ValueError(
                "the map has been edited since this picture was drawn, so it can only be had as "
                "PNG; draw a new picture"
            )
        return content

    @property
    def svg(self) -> bytes:
        """The bytes of its SVG file."""
        return self._draw_again(b".svg")

    @property
    def pdf(self) -> bytes:
        """The bytes of its PDF file."""
        return self._draw_again(b".pdf")

    def save(self, path: Path) -> None:
        """Writes it as .png, .svg or .pdf. An old file is replaced only by a whole new one."""
        name = os.fsencode(path)
        content = self.png if name.lower().endswith(b".png") else self._draw_again(name)
        _core.write_bytes(self._on, name, content)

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
    wishes = title, size, heat, heat_label, explored
    return Picture(lambda name: _core.draw(on, kind, subject, (name, *wishes)), on)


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

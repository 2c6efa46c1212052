"""Pictures, and showing results as pictures in a notebook."""

from __future__ import annotations

import os
from abc import abstractmethod
from collections.abc import Iterable

import numpy as np
from numpy.typing import ArrayLike

from . import _core
from ._arrays import Path

# wf_mark, and the order of wf_mark_kind.
MARK = np.dtype([("node", "u4"), ("kind", "i4"), ("weight", "f8")], align=True)
FARM, SOURCE, START, GOAL, EXISTING_BARN, BARN = range(6)


def marks(kind: int, nodes: ArrayLike, weights: ArrayLike = 0) -> bytes:
    """Marks of one kind, as the extension reads them."""
    array = np.empty(np.size(nodes), MARK)
    array["node"], array["kind"], array["weight"] = np.ravel(nodes), kind, weights
    return array.tobytes()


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
    *,
    title: str | None,
    size: int,
    marked: Iterable[bytes],
    routes: tuple[tuple[bytes, float], ...] = (),
    trips: tuple[tuple[bytes, float], ...] = (),
    heat: bytes | None = None,
    heat_label: str | None = None,
    catchments: bytes | None = None,
    explored: bytes | None = None,
) -> Picture:
    """Draws a wf_scene."""
    scene = (title, heat, heat_label, catchments, explored, b"".join(marked), size)
    return Picture(on, _core.draw(on, scene, trips + routes, len(trips)))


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

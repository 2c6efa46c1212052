"""Coordinate systems as callers name them, and what a build without GDAL asks about them.

Such a build has the library call `answer`, which turns to pyproj, or to rasterio in a program that
has imported only that. Both describe a system in PROJJSON.
"""

from __future__ import annotations

import json
import math
import operator
import sys
from functools import lru_cache
from importlib import import_module
from typing import Any, TypeAlias

import numpy as np

from ._arrays import Floats

Crs: TypeAlias = Any
"""A CRS of pyproj or rasterio, an EPSG number, a code such as "EPSG:4326", WKT or a PROJ string."""

WGS_84 = "EPSG:4326"

_Json: TypeAlias = dict[str, Any]
_DEGREE = math.pi / 180


def crs_text(crs: Crs) -> str:
    """A system as the library reads it; "" for none."""
    if crs is None or isinstance(crs, str):
        return crs or ""
    if hasattr(crs, "to_wkt"):
        return str(crs.to_wkt())
    if isinstance(crs, bool) or not hasattr(crs, "__index__"):
        raise TypeError(
            f'crs is a CRS of pyproj or rasterio, a code such as "{WGS_84}", its number, or WKT; '
            f"not {type(crs).__name__}"
        )
    return f"EPSG:{operator.index(crs)}"


def is_wgs_84(text: str) -> bool:
    """Whether this is the code of longitude and latitude, which a graph knows without any help."""
    return text.lower() in ("epsg:4326", "+init=epsg:4326", "ogc:crs84")


# ---- The two packages ----


class _Pyproj:
    def __init__(self) -> None:
        self.package = import_module("pyproj")

    def system(self, text: str) -> Any:
        try:
            return self.package.CRS.from_user_input(text)
        except self.package.exceptions.CRSError as error:
            raise ValueError(f"{text[:60]!r} is no coordinate system that pyproj knows") from error

    def describe(self, text: str) -> tuple[str, _Json]:
        system = self.system(text)
        return system.to_wkt(), system.to_json_dict()

    def same(self, a: str, b: str) -> bool:
        return bool(self.system(a).equals(self.system(b), ignore_axis_order=True))

    def convert(self, source: str, target: str, positions: Floats) -> Floats:
        systems = self.system(source), self.system(target)
        transformer = self.package.Transformer.from_crs(*systems, always_xy=True)
        return np.stack(transformer.transform(*positions.T.tolist()), axis=1)


class _Rasterio:
    def __init__(self) -> None:
        self.crs, self.warp = import_module("rasterio.crs"), import_module("rasterio.warp")
        self.failure = import_module("rasterio._err").CPLE_BaseError

    def system(self, text: str) -> Any:
        # from_user_input would take some texts for the name of a file or for an address.
        if text.startswith("{"):
            return self.crs.CRS.from_dict(json.loads(text))
        if text.startswith("+"):
            return self.crs.CRS.from_proj4(text)
        authority, _, code = text.partition(":")
        if authority.isidentifier() and code.isalnum():
            return self.crs.CRS.from_authority(authority, code)
        return self.crs.CRS.from_wkt(text)

    def describe(self, text: str) -> tuple[str, _Json]:
        system = self.system(text)
        return system.to_wkt(version="WKT2_2019"), system.to_dict(projjson=True)

    def same(self, a: str, b: str) -> bool:
        return bool(self.system(a) == self.system(b))

    def convert(self, source: str, target: str, positions: Floats) -> Floats:
        return self._convert(self.system(source), self.system(target), positions)

    def _convert(self, source: Any, target: Any, positions: Floats) -> Floats:
        """One position off the globe fails a whole call, so the halves are then tried apart."""
        try:
            return np.stack(self.warp.transform(source, target, *positions.T.tolist()), axis=1)
        except self.failure:
            if len(positions) == 1:
                return np.full((1, 2), np.inf)
        halves = np.array_split(positions, 2)
        return np.concatenate([self._convert(source, target, half) for half in halves])


def _package() -> _Pyproj | _Rasterio:
    if sys.modules.get("rasterio") and not sys.modules.get("pyproj"):
        return _Rasterio()
    try:
        return _Pyproj()
    except ImportError:
        from ._core import UnsupportedError  # the extension imports this module

        raise UnsupportedError(
            "coordinate systems need GDAL, which this build of Wayfield lacks, or else pyproj: "
            "pip install pyproj; or leave out crs, for lengths in the transform's own unit"
        ) from None


# ---- PROJJSON ----


def _horizontal(system: _Json) -> _Json:
    """Without its heights, and without its way to another datum."""
    if system["type"] == "BoundCRS":
        return _horizontal(system["source_crs"])
    if system["type"] == "CompoundCRS":
        return _horizontal(system["components"][0])
    return system


def _angles_of(system: _Json) -> _Json:
    """The longitudes and latitudes on which a system is based."""
    if system["type"] == "ProjectedCRS":
        return {"type": "GeographicCRS", **system["base_crs"]}
    return system


def _unit(unit: str | _Json) -> tuple[str, float]:
    """Its name, and its size in metres or radians."""
    if isinstance(unit, str):
        return unit, _DEGREE if unit == "degree" else 1.0
    return unit["name"], unit["conversion_factor"]


def _axis_unit(system: _Json) -> tuple[str, float]:
    return _unit(system["coordinate_system"]["axis"][0]["unit"])


def _height_unit(system: _Json) -> float:
    """In metres; 0 if it has no heights."""
    parts = system.get("source_crs", system).get("components", [])
    return _axis_unit(_horizontal(parts[1]))[1] if len(parts) > 1 else 0.0


def _metres(length: float | _Json) -> float:
    return float(length["value"] * _unit(length["unit"])[1] if isinstance(length, dict) else length)


def _ellipsoid(angles: _Json) -> tuple[float, float]:
    """The major axis and the flattening."""
    if "base_crs" in angles:
        return _ellipsoid(angles["base_crs"])
    shape = (angles.get("datum") or angles["datum_ensemble"])["ellipsoid"]
    major = _metres(shape.get("radius") or shape["semi_major_axis"])
    if "semi_minor_axis" in shape:
        return major, 1 - _metres(shape["semi_minor_axis"]) / major
    return major, 1 / shape["inverse_flattening"] if shape.get("inverse_flattening") else 0.0


# ---- The members of wf_projector ----


@lru_cache(maxsize=16)
def _read(text: str) -> tuple[str | float, ...]:
    """The members of wf_system."""
    wkt, whole = _package().describe(text)
    system = _horizontal(whole)
    name = whole.get("name") or system["name"]
    unit, size = _axis_unit(system)
    unit = {"unknown": "", "meter": "metre"}.get(unit.lower(), unit)
    projected = system["type"] == "ProjectedCRS"
    if not projected and system["coordinate_system"]["subtype"] != "ellipsoidal":
        return wkt, name, unit, False, False, size if unit else 0.0, 0.0, 0.0, 0.0, 0.0
    angles = _angles_of(system)
    angle = _axis_unit(angles)[1] / _DEGREE
    angle = 1.0 if math.isclose(angle, 1, rel_tol=1e-6) else angle
    length, height = size if projected else 1.0, _height_unit(whole)
    return wkt, name, unit, not projected, projected, length, angle, *_ellipsoid(angles), height


def _end(text: str | None, other: str | None) -> str:
    """One end of a conversion, which may be told in terms of the other."""
    if text or not other:
        return text or WGS_84
    angles = _angles_of(_horizontal(_package().describe(other)[1]))
    on_earth = 6.3e6 < _ellipsoid(angles)[0] < 6.4e6
    return WGS_84 if text is None and on_earth else json.dumps(angles)


def _convert(source: str | None, target: str | None, positions: bytes) -> bytes:
    given = np.frombuffer(positions).reshape(-1, 2)
    return _package().convert(_end(source, target), _end(target, source), given).tobytes()


def answer(question: str, *arguments: Any) -> object:
    """Does what the member of wf_projector with this name does."""
    if question == "read":
        return _read(*arguments)
    if question == "convert":
        return _convert(*arguments)
    return _package().same(*arguments)

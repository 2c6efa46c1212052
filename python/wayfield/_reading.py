"""The keywords that settle how a file is read."""

from __future__ import annotations

import operator
from collections.abc import Mapping
from math import nan
from typing import TypedDict

from . import _core


class ReadOptions(TypedDict, total=False):
    """For a file that could be read in more than one way. One that has no effect is refused."""

    columns: Mapping[str, str | None] | None
    """Which column plays a role, as in {"weight": "households"}; None for no column."""
    layer: str | None
    """The layer of a GeoPackage, or the variable of a NetCDF file."""
    band: int | None
    """The band of a raster, from 1."""
    encoding: str | Mapping[str, str] | None
    """Of tables that are not UTF-8, as iconv names it; or that of each file, by the file's name."""


def read_options(
    snap: float = nan,
    /,
    *,
    columns: Mapping[str, str | None] | None = None,
    layer: str | None = None,
    band: int | None = None,
    encoding: str | Mapping[str, str] | None = None,
) -> _core.ReadOptions:
    """The options as the extension reads them."""
    if not isinstance(columns, Mapping | None):
        raise TypeError('columns maps roles to names, as in {"weight": "households"}')
    roles = [f"{role}={'none' if name is None else name}" for role, name in (columns or {}).items()]
    if isinstance(encoding, Mapping):
        encodings = [f"{file}={name}" for file, name in encoding.items()]
    else:
        encodings = [] if encoding is None else [encoding]
    return (
        tuple(roles),
        () if layer is None else (layer,),
        () if band is None else (str(operator.index(band)),),
        tuple(encodings),
        snap,
    )

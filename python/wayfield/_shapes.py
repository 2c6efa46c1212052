"""Points, lines and polygons from anything with `__geo_interface__`, as wf_shapes holds them."""

from __future__ import annotations

import copy
import math
import sys
import warnings
from collections.abc import Mapping, Sequence, Sized
from functools import cached_property
from numbers import Real
from typing import Any, Protocol, TypeAlias

import numpy as np
from numpy.typing import NDArray

from . import _core
from ._arrays import Floats, Nodes, numbers
from ._core import PART_HOLE, PART_LINE, PART_POINT, PART_SHELL
from ._pandas import is_pandas
from ._records import Frame
from ._shapely import POINT, properties_of, simple_shapes
from ._systems import crs_text

# wf_part.
PART = np.dtype([("kind", "i4"), ("feature", "u4"), ("first", np.uintp), ("count", np.uintp)])

# Most points come in these types, which are told from shapes at once.
_PLAIN = frozenset([tuple, list, int, float, str, np.ndarray, type(None)])


class GeoInterface(Protocol):
    """A GeoDataFrame, a GeoSeries, one of shapely's shapes, or the like."""

    @property
    def __geo_interface__(self) -> Any: ...


Geometries: TypeAlias = GeoInterface | Mapping[str, Any]


def _is_shape(value: object) -> bool:
    # Asking the object itself would have a GeoDataFrame convert all its rows.
    own = getattr(value, "__dict__", ())
    if hasattr(type(value), "__geo_interface__") or "__geo_interface__" in own:
        return True
    return isinstance(value, Mapping) and "type" in value


def is_shapes(value: Any) -> bool:
    """Whether this is one shape, a collection, or a list or array of them."""
    kind = type(value)
    if kind is tuple or kind is list:
        return len(value) > 0 and type(value[0]) not in _PLAIN and _is_shape(value[0])
    if kind in _PLAIN and (kind is not np.ndarray or value.dtype.kind != "O"):
        return False
    if kind is Shapes or _is_shape(value):
        return True
    listed = isinstance(value, Sequence) or getattr(value, "ndim", 0) == 1
    return listed and len(value) > 0 and _is_shape(next(iter(value)))


def _is_number(value: object) -> bool:
    return isinstance(value, Real) and not isinstance(value, bool)


def _callers_level() -> int:
    """How far up the stack, from the function that asks, the first frame outside Wayfield is."""
    level = 1
    while sys._getframe(level).f_globals.get("__package__") == __package__:
        level += 1
    return level


def warn(message: str) -> None:
    """A warning at the caller's own line."""
    warnings.warn(message, stacklevel=_callers_level())


def first_few(items: Sequence[object]) -> str:
    """For a message."""
    return ", ".join(map(repr, items[:5])) + ", ..." * (len(items) > 5)


def has_no_rows(shapes: Any) -> bool:
    """Whether this is a collection or a list without any feature."""
    rows = shapes.get("features") if isinstance(shapes, Mapping) else shapes
    return isinstance(rows, Sized) and len(rows) == 0


def _mapping(shape: Any) -> Mapping[str, Any]:
    found = getattr(shape, "__geo_interface__", shape)
    if not isinstance(found, Mapping) or "type" not in found:
        raise TypeError(f"expected a shape, not {type(shape).__name__}")
    return found


def _crs_of(shapes: Any, whole: Mapping[str, Any]) -> str:
    crs = getattr(shapes, "crs", None) or whole.get("crs")
    if isinstance(crs, Mapping) and "properties" in crs:  # as GeoJSON once named one
        crs = crs["properties"]["name"]
    return crs_text(crs)


class Shapes:
    """Features, each of any number of parts.

    Attributes:
        positions: The (x, y) of all parts, one after the other.
        parts: An array of PART.
        properties: Those of each feature.
        crs: As the library reads it; "" for the map's own coordinates.
        single: Whether they came as one bare geometry or feature.
        empty: The indices of the features without a geometry, which only `allow_empty` admits.
        source: What they were given as.
        stops: The node of each part, once points have been put on streets.
    """

    stops: Nodes | None = None

    def __init__(self, shapes: Any, *, allow_empty: bool = False) -> None:
        self._index = shapes.index if is_pandas(shapes, "Series", "DataFrame") else None
        self.empty: set[int] = set()
        self.source = shapes
        self.properties: list[Mapping[str, Any]] = []
        if simple := simple_shapes(shapes):
            self._take_simple(*simple)
        else:
            self._take_features(allow_empty)

    def _take_simple(self, kind: int, positions: Floats, counts: NDArray[Any]) -> None:
        self.single, self.crs, self.positions = False, _crs_of(self.source, {}), positions
        self.properties += properties_of(self.source)
        self.parts = np.zeros(len(counts), PART)
        self.parts["kind"] = PART_POINT if kind == POINT else PART_LINE
        self.parts["feature"] = np.arange(len(counts))
        self.parts["first"], self.parts["count"] = counts.cumsum() - counts, counts

    def _take_features(self, allow_empty: bool) -> None:
        shapes = self.source
        listed = not _is_shape(shapes)
        whole = {} if listed else _mapping(shapes)
        self.single = not listed and whole["type"] != "FeatureCollection"
        features = [whole] if self.single else whole.get("features", shapes)
        self.crs = _crs_of(shapes, whole)
        self._positions: list[Any] = []
        self._parts: list[tuple[int, int, int, int]] = []
        for feature in features:
            self._add_feature(feature)
        if not self.properties:
            raise ValueError("there are no shapes")
        if self.empty and not allow_empty:
            raise ValueError(f"the shape at index {min(self.empty)} is empty or missing")
        self.positions = numbers(self._positions, "coordinates").astype(np.float64)
        self.parts = np.array(self._parts, PART)
        del self._positions, self._parts

    def __len__(self) -> int:
        return len(self.properties)

    def _add_feature(self, given: Any) -> None:
        feature: Mapping[str, Any] = {"type": "Feature"} if given is None else _mapping(given)
        if _crs_of(given, feature) not in ("", self.crs):
            raise ValueError("a shape in a list or a collection cannot have a crs of its own")
        is_feature = feature["type"] == "Feature"
        geometry = feature.get("geometry") if is_feature else feature
        before = len(self._parts)
        if geometry is not None:
            self._add_geometry(_mapping(geometry))
        if len(self._parts) == before:
            self.empty.add(len(self))
        self.properties.append(feature.get("properties") or {})

    def _add_geometry(self, geometry: Mapping[str, Any]) -> None:
        kind = geometry["type"].removeprefix("Multi")
        if kind == "GeometryCollection":
            for member in geometry["geometries"]:
                self._add_geometry(_mapping(member))
            return
        if kind not in ("Point", "LineString", "LinearRing", "Polygon"):
            raise ValueError(f"the shape at index {len(self)} has the unknown type {kind!r}")
        members = geometry["coordinates"]
        for member in filter(len, members if kind != geometry["type"] else [members]):
            if kind == "Point":
                self._add_part(PART_POINT, [member])
            elif kind == "Polygon":
                for index, ring in enumerate(member):
                    closed = ring if tuple(ring[0]) == tuple(ring[-1]) else [*ring, ring[0]]
                    self._add_part(PART_HOLE if index else PART_SHELL, closed)
            else:
                self._add_part(PART_LINE, member)

    def _add_part(self, kind: int, positions: Any) -> None:
        self._parts.append((kind, len(self), len(self._positions), len(positions)))
        self._positions += [(position[0], position[1]) for position in positions]

    @cached_property
    def wkt(self) -> str:
        """Their system as WKT, or ""."""
        return _core.system_wkt(self.crs) if self.crs else ""

    def check_place(self, frame: Frame | None) -> None:
        """Refuses a grid on which their system would go unheeded."""
        if self.crs and not frame:
            raise ValueError("the shapes have a crs, but this grid has no transform to place them")

    def cover(self, on: _core.Handle, reach: float) -> _core.Ends:
        """The nodes under them. `reach` is that of `NativeMap.reach`."""
        if self.stops is not None:
            return self.stops.tobytes(), None, self.parts["feature"].tobytes(), len(self), None
        return _core.cover(on, self.packed(), reach)

    def packed(self) -> _core.PackedShapes:
        """As the extension reads them."""
        return self.positions.tobytes(), self.parts.tobytes(), len(self), self.wkt

    @property
    def are_points(self) -> bool:
        """Whether there is no line or polygon among them."""
        return bool((self.parts["kind"] == PART_POINT).all())

    def at_stops(self, nodes: Nodes) -> Shapes:
        """The same points, which cover these nodes."""
        twin = copy.copy(self)
        twin.stops = nodes
        return twin

    def require_points(self) -> None:
        """Refuses anything but one point for each feature, or one bare MultiPoint."""
        others = self.parts["feature"][self.parts["kind"] != PART_POINT]
        if not self.single:
            repeated = self.parts["feature"][1:][np.diff(self.parts["feature"]) == 0]
            others = np.concatenate([others, repeated])
        if len(others):
            raise ValueError(
                f"the shape at index {others.min()} is not one point; use its "
                "representative_point() or its centroid"
            )

    def apart(self) -> Shapes:
        """The same, with each part a feature of its own."""
        if len(self.parts) == len(self):
            return self
        twin = copy.copy(self)
        twin.properties = [self.properties[feature] for feature in self.parts["feature"]]
        twin.parts = self.parts.copy()
        twin.parts["feature"] = np.arange(len(self.parts))
        return twin

    def report_missed(self, covering: NDArray[Any], refuse: bool) -> None:
        """Tells of the features that are not among those `covering` a node."""
        missed = np.setdiff1d(np.arange(len(self)), np.append(covering, list(self.empty))).tolist()
        if not missed:
            return
        message = (
            f"{len(missed)} of {len(self)} shapes cover nothing of the map, at index "
            f"{first_few(missed)}"
        )
        if refuse or len(missed) + len(self.empty) == len(self):
            raise ValueError(message)
        warn(message)

    # ---- Properties ----

    @cached_property
    def columns(self) -> list[str]:
        """The names of all properties."""
        return list(dict.fromkeys(name for each in self.properties for name in each))

    def find_column(self, name: str) -> str | None:
        """The column of this name, in any letter case."""
        return {str(column).lower(): column for column in self.columns}.get(name)

    def find_role(self, role: str) -> str | None:
        """The column that would have this role in a file."""
        ranks = {name: _core.title_rank(str(name), role) for name in self.columns}
        best = min((rank for rank in ranks.values() if rank >= 0), default=None)
        found = [name for name, rank in ranks.items() if rank == best]
        if len(found) > 1:
            raise ValueError(f"the columns {first_few(found)} could each give the {role}; drop one")
        return found[0] if found else None

    def column(self, name: str) -> list[Any]:
        """A property of each feature, or None."""
        if name not in self.columns:
            raise ValueError(f"the shapes have no column {name!r}, only {self.columns}")
        return [each.get(name) for each in self.properties]

    def amounts(self, name: str, blank: float | None = None) -> Floats:
        """A column of numbers. A missing one is refused, unless `blank` is to stand for it."""
        values = [0 if i in self.empty else value for i, value in enumerate(self.column(name))]
        for index, value in enumerate(values):
            if blank is not None and (value is None or (_is_number(value) and math.isnan(value))):
                values[index] = blank
            elif not _is_number(value) or math.isnan(value):
                raise ValueError(f"{name!r} is {value!r} at index {index}, which is no number")
        return np.array(values, np.float64)

    def aligned(self, values: Any, what: str) -> Any:
        """A pandas Series in the order of the frame that these came in. Anything else stays."""
        index = self._index
        if index is None or not is_pandas(values, "Series") or values.index.equals(index):
            return values
        if not values.index.is_unique or not index.isin(values.index).all():
            raise ValueError(
                f"the index of {what} does not match that of the shapes; give its .to_numpy() to "
                "match them by position"
            )
        return values.reindex(index)

    def spare_amounts(self) -> list[str]:
        """The columns of numbers that neither name a feature nor place it."""
        return [
            name
            for name in self.columns
            if _core.title_fits_amounts(str(name))
            and any(map(_is_number, self.column(name)))
            and all(value is None or _is_number(value) for value in self.column(name))
        ]

    def ids(self) -> list[str] | None:
        """The features' own names, if a column gives them."""
        name = self.find_role("id")
        if name is None:
            return None
        values = enumerate(self.column(name), 1)
        return [str(number if value is None else value) for number, value in values]


def shapes_of(given: Any) -> Shapes:
    """Those of an argument, which may have been read already."""
    return given if isinstance(given, Shapes) else Shapes(given)

"""The barns of a siting: those that stand, where new ones may go, and on what terms.

Terms are capacities and opening costs. A barn's are the first of these that there is: what the
caller gave for it, its entry in a column that came with it, and the one number given for all.
"""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from math import inf, isnan, nan
from typing import Any, NamedTuple

import numpy as np

from . import _core
from ._allowed import Allowed
from ._arrays import Floats, Mask, Nodes, bytes_of, numbers, packed, refuse_mask_of_numbers
from ._columns import NativeColumns
from ._native import NativeMap
from ._native_graph import NativeGraph
from ._pandas import is_pandas
from ._places import read_allowed, read_barns
from ._reading import read_options
from ._records import Farms
from ._shapes import Shapes, first_few, has_no_rows, is_shapes, shapes_of
from ._site_options import SiteOptions
from ._sources import for_each, is_file

_COLUMNS = {"capacities": "capacity", "opening_costs": "opening_cost"}


@dataclass
class _List:
    """Places that the caller listed, of which a line or a polygon covers several nodes.

    Attributes:
        features: For each node, the index of its place; None if that is its own.
        source: What they were given as.
    """

    nodes: Nodes
    count: int
    source: Any = None
    features: Nodes | None = None
    shapes: Shapes | None = None
    ids: Sequence[str] | None = None

    def named_nodes(self) -> dict[str, int]:
        if not self.ids:
            return {}
        features = range(len(self.nodes)) if self.features is None else self.features.tolist()
        return dict(zip((self.ids[i] for i in features), self.nodes.tolist(), strict=True))

    def column(self, name: str) -> Floats | None:
        found = self.shapes and self.shapes.find_role(name)
        return self.shapes.amounts(found, blank=nan) if self.shapes and found else None


class _Term(NamedTuple):
    """What a keyword gave. At most one of the three is set."""

    for_all: float = nan
    listed: Floats | None = None
    by_node: Floats | None = None

    @property
    def varies(self) -> bool:
        return self.listed is not None or self.by_node is not None


def _first_of(first: Floats | None, second: Floats | None) -> Floats | None:
    if first is None or second is None:
        return second if first is None else first
    return np.where(np.isnan(first), second, first)


# ---- Reading a keyword ----


@dataclass
class _Keyword:
    """How to read one keyword's terms.

    Attributes:
        barns: The places that the terms are for, if the caller named any.
        takes_layers: Whether an array over the map will do.
    """

    on: NativeMap
    name: str
    barns: Mask | _List | None
    takes_layers: bool = True

    def read(self, given: Any) -> _Term:
        if given is None:
            return _Term()
        if isinstance(given, str):
            if not (isinstance(self.barns, _List) and self.barns.shapes):
                raise TypeError(
                    f"{self.name} names a column only of shapes; a file's is chosen by columns="
                )
            return _Term(listed=self.barns.shapes.amounts(given, blank=nan))
        if isinstance(given, Mapping):
            return self._at_nodes(self._nodes_of(list(given)), list(given.values()))
        return self._of_series(given) if is_pandas(given, "Series") else self._of_array(given)

    def _own_ids(self) -> dict[str, int]:
        if isinstance(self.barns, Allowed):
            return {name: node for node, name in self.barns.ids.items()}
        return self.barns.named_nodes() if isinstance(self.barns, _List) else {}

    def _nodes_of(self, keys: list[Any]) -> Nodes:
        """The barns' own ids come before the map's."""
        known = self._own_ids()
        unknown = [key for key in keys if key not in known]
        if not unknown:
            return np.array([known[key] for key in keys], np.uint32)
        if self.on.width and isinstance(unknown[0], str):
            raise ValueError(
                f"{self.name} names {first_few(unknown)}, which no place has as its id"
            )
        return self.on.nodes(keys).ravel()

    def _at_nodes(self, nodes: Nodes, values: Any) -> _Term:
        if len(np.unique(nodes)) < len(nodes):
            raise ValueError(f"{self.name} names a place twice")
        by_node = np.full(np.prod(self.on.shape), nan)
        by_node[nodes] = for_each(values, len(nodes), self.name)
        return _Term(by_node=by_node)

    def _of_series(self, series: Any) -> _Term:
        """It goes with a frame or a Series of places by their index, or else by its labels."""
        on, barns = self.on, self.barns
        has_ids = series.index.inferred_type == "string"
        if isinstance(barns, _List) and is_pandas(barns.source, "Series", "DataFrame"):
            if series.index.equals(barns.source.index):
                return _Term(listed=for_each(series, barns.count, self.name))
            if barns.shapes and (not has_ids or barns.source.index.inferred_type == "string"):
                aligned = barns.shapes.aligned(series, self.name)
                return _Term(listed=for_each(aligned, barns.count, self.name))
        if isinstance(on, NativeColumns):
            known = on.labelled(series, self.name)
            return self._of_array(series) if known is None else self._at_nodes(*known)
        if isinstance(on, NativeGraph) and on.keys and on.keys.are_index_of(series):
            series, has_ids = on.keys.ids_of(series), True
        if has_ids and (self._own_ids() or not on.width):
            return self._at_nodes(self._nodes_of(series.index.tolist()), series)
        return self._of_array(series)

    def _of_array(self, values: Any) -> _Term:
        on, name = self.on, self.name
        listed = self.barns if isinstance(self.barns, _List) else None
        array = numbers(on.layer(values, name), name).astype(np.float64)
        if array.ndim == 0:
            if isnan(array):
                raise ValueError(f"{name} must be a number or None, not NaN")
            return _Term(float(array))
        over_map = self.takes_layers and array.shape == on.shape
        fits_list = listed is not None and array.shape == (listed.count,)
        if (
            listed
            and fits_list
            and over_map
            and not np.array_equal(listed.nodes, range(len(array)))
        ):
            raise ValueError(
                f"{name} could be in the order of the map's nodes or columns, or in that of "
                "allowed; give allowed as a mask of booleans, or these as a mapping"
            )
        if over_map:
            return _Term(by_node=array.ravel())
        if fits_list:
            return _Term(listed=array)
        forms = ["one number", *[f"an array of the shape {on.shape}"] * self.takes_layers]
        forms += [f"one for each of the {listed.count} listed places"] if listed else []
        raise ValueError(f"{name} must be {', or '.join(forms)}; not of the shape {array.shape}")


# ---- Allowed land ----


def _listed(on: NativeMap, allowed: Any) -> _List:
    if not is_shapes(allowed):
        nodes = on.nodes(allowed).ravel()
        return _List(nodes, len(nodes), allowed)
    shapes = shapes_of(allowed)
    covered, _, features, count, _ = on.cover(shapes)
    places = _List(np.frombuffer(covered, np.uint32), count, shapes.source, None, shapes)
    places.features = None if features is None else np.frombuffer(features, np.uint32)
    places.ids = shapes.ids() if shapes.are_points else None
    return places


def _land(on: NativeMap, allowed: Any) -> Mask | _List | None:
    if allowed is None:
        return None
    if is_file(on, allowed):
        return read_allowed(on, allowed, read_options())
    if isinstance(allowed, Farms):
        raise TypeError("a file of candidates is read by read_allowed, which keeps their columns")
    if is_shapes(allowed):
        return _listed(on, allowed)
    given = np.asanyarray(on.layer(allowed, "allowed"))
    refuse_mask_of_numbers(given, "allowed", on.shape)
    could_be_listed = given.ndim == 1 or given.shape[1:] == (2,)
    is_layer = given.shape == on.shape and given.dtype.kind in "iuf" and not could_be_listed
    if not is_layer and given.dtype != bool:
        return _listed(on, allowed)
    if isinstance(given, Allowed) and given.shape == on.shape:
        return given.astype(bool, copy=False)
    mask = packed(np.nan_to_num(given), "a mask of allowed places", on.shape, bool, masked=0)
    return np.frombuffer(mask, bool).reshape(on.shape)


def _gathered(on: NativeMap, places: _List, terms: Mapping[str, _Term]) -> Allowed:
    """The library settles which of two candidates on one node counts."""
    columns = [_first_of(terms[name].listed, places.column(_COLUMNS[name])) for name in _COLUMNS]
    ids = None if places.ids is None else tuple(places.ids)
    covered = places.nodes.tobytes(), None, bytes_of(places.features), places.count, ids
    found = _core.gather_candidates(on.handle, covered, *map(bytes_of, columns))
    return Allowed._of(found, on.shape)


def _refuse_gaps(on: NativeMap, values: Floats, land: Mask | None, what: str) -> None:
    """No data must not pass for land that is free, or for a barn without a limit."""
    gaps = np.isnan(values) if land is None else np.isnan(values) & np.asarray(land).ravel()
    if gaps.any() and (gaps := gaps & (_core.map_costs(on.handle, False).ravel() < inf)).any():
        raise ValueError(
            f"{what} has no number for {gaps.sum()} allowed places, such as "
            f"{on.name_of(int(gaps.argmax()))}; leave them out of allowed, or give them "
            + ("infinity for no limit" if what == "capacities" else "one")
        )


def _node_terms(on: NativeMap, land: Mask | None, term: _Term, what: str) -> Floats | None:
    """For each node: what the caller gave, or else the column that came with the land."""
    column = getattr(land, what, None)
    column = None if column is None else np.frombuffer(packed(column, what, on.shape, np.float64))
    values = _first_of(term.by_node, column)
    if values is not None and term.varies:
        _refuse_gaps(on, values, land, what)
    return values


# ---- Existing barns ----


def _standing(on: NativeMap, existing: Any, snap: float) -> tuple[_List, Floats | None, bool]:
    """With their column of capacities, and whether their ids are the user's own."""
    if is_file(on, existing):
        existing = read_barns(on, existing, read_options(on.reach(snap)))
    if isinstance(existing, Farms):
        nodes, column = on.nodes(existing.points).ravel(), existing.capacities
        column = None if column is None else for_each(column, len(nodes), "capacities")
        return _List(nodes, len(nodes), ids=existing.ids), column, existing._named
    if existing is None or (is_shapes(existing) and has_no_rows(existing)):
        return _List(np.empty(0, np.uint32), 0), None, False
    if is_shapes(existing):
        shapes = shapes_of(existing)
        nodes = on.point_nodes(shapes, on.reach(snap)).ravel()
        barns = _List(nodes, len(nodes), shapes.source, shapes=shapes, ids=shapes.ids())
        return barns, barns.column("capacity"), True
    refuse_mask_of_numbers(existing, "existing", on.shape)
    nodes = on.nodes(existing).ravel()
    return _List(nodes, len(nodes), existing), None, False


def _existing_capacities(
    on: NativeMap, barns: _List, column: Floats | None, given: Any, by_node: Floats | None
) -> Floats | None:
    """`by_node` are those of new barns, which stand in where a barn has none."""
    what = "existing_capacities"
    if not barns.count:
        if given is not None and np.size(given):
            raise ValueError(f"{what} needs existing")
        return None
    term = _Keyword(on, what, barns, takes_layers=False).read(given)
    own = term.listed if term.by_node is None else term.by_node[barns.nodes]
    if term.by_node is not None:
        strays = np.setdiff1d(np.flatnonzero(~np.isnan(term.by_node)), barns.nodes)
        if len(strays) and isinstance(given, Mapping):
            raise ValueError(f"{what} names {on.name_of(int(strays[0]))}, where no barn stands")
    for_all = None if isnan(term.for_all) else np.full(barns.count, term.for_all)
    at_node = None if by_node is None else by_node[barns.nodes]
    return _first_of(_first_of(own, column), _first_of(for_all, at_node))


# ---- Both ----


class Supply:
    """The barns of one request.

    Attributes:
        existing: The nodes of those that stand.
        barn_ids: Their ids, if they came with any.
        barns_named: Whether those are the user's own.
        candidate_ids: The user's own, by rising node.
        has_opening_costs: Whether any candidate has one of its own.
    """

    def __init__(
        self, on: NativeMap, allowed: Any, existing: Any, snap: float, options: SiteOptions
    ) -> None:
        given = _land(on, allowed)
        terms = {name: _Keyword(on, name, given).read(options.get(name)) for name in _COLUMNS}
        land = _gathered(on, given, terms) if isinstance(given, _List) else given
        capacities, opening_costs = (_node_terms(on, land, terms[name], name) for name in _COLUMNS)
        self._new = (
            bytes_of(land),
            inf if isnan(terms["capacities"].for_all) else terms["capacities"].for_all,
            bytes_of(capacities),
            terms["opening_costs"].for_all,
            bytes_of(opening_costs),
            terms["opening_costs"].varies,
        )
        self.has_opening_costs = opening_costs is not None and not np.isnan(opening_costs).all()
        self.candidate_ids = land.ids if isinstance(land, Allowed) else {}

        barns, column, named = _standing(on, existing, snap)
        by_column = isinstance(on, NativeColumns) and terms["capacities"].varies
        by_node = capacities if by_column else terms["capacities"].by_node
        own = options.get("existing_capacities")
        self._capacities = bytes_of(_existing_capacities(on, barns, column, own, by_node))
        self.existing, self.barn_ids = barns.nodes, barns.ids
        self.barns_named = named and bool(barns.ids)

    def packed(self) -> _core.Supply:
        """As the extension reads it."""
        return *self._new, self.existing.tobytes(), self._capacities

"""The farms of a siting on a map, from points, masks, shapes, rasters or files."""

from __future__ import annotations

from dataclasses import dataclass, replace
from math import nan
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from . import _core
from ._arrays import Floats, Nodes, bytes_of, packed, refuse_mask_of_numbers
from ._messages import with_keywords
from ._native import NativeMap
from ._native_graph import NativeGraph
from ._pandas import in_order_of, is_pandas
from ._places import cut_off_rule, is_raster, optional_floats, population, read_farms
from ._reading import read_options
from ._records import Farms, Origin
from ._shapes import Shapes, is_shapes, shapes_of
from ._sources import for_each, is_file
from ._words import CutOff


@dataclass
class Demand:
    """Farms with an entry each in every array or, without `nodes`, for each node or row.

    Attributes:
        load_column: Whether `loads` came with the farms, and so count only with a capacity.
        only_loads: Whether they did, and nothing says what the farms weigh.
        outside: The count and the weight of a population's cells that lie off the map.
    """

    nodes: Nodes | None
    weights: Floats | None
    loads: Floats | None = None
    load_column: bool = False
    only_loads: bool = False
    ids: list[Any] | None = None
    named: bool = False
    population: bool = False
    outside: tuple[int, float] = (0, 0.0)

    def packed(self, cut_off: CutOff | None) -> _core.Demand:
        """As the extension reads it."""
        insists = self.loads is not None and not self.load_column
        rule = cut_off_rule(cut_off, population=self.population)
        return bytes_of(self.weights), bytes_of(self.loads), insists, self.only_loads, rule

    def listed(self, on: NativeMap) -> Demand:
        """With its nodes, so that those which the map gains are no farms."""
        if self.nodes is not None:
            return self
        nodes = np.flatnonzero(np.isfinite(_core.map_costs(on.handle, False))).astype(np.uint32)
        weights, loads = (None if x is None else x[nodes] for x in (self.weights, self.loads))
        return replace(self, nodes=nodes, weights=weights, loads=loads)

    def with_column(self, loads: Floats | None, *, weighed: bool) -> Demand:
        """With the loads that came with the farms, unless it has some. A blank is the weight."""
        if loads is None or self.loads is not None:
            return self
        filled = np.where(np.isnan(loads), 1 if self.weights is None else self.weights, loads)
        return replace(self, loads=filled, load_column=True, only_loads=not weighed)


def amounts(values: ArrayLike, what: str, shape: tuple[int, ...]) -> Floats:
    """Weights or loads, flat, from one number for all or an array of this shape."""
    if isinstance(values, str):
        raise TypeError(f"{what} names a column only of shapes; a file's is chosen by columns=")
    each = np.broadcast_to(values, shape) if np.ndim(values) == 0 else values
    return np.frombuffer(packed(each, what, shape, np.float64, masked=0))


def _by_node_id(on: NativeMap, nodes: Nodes | None, values: Any) -> Any:
    """A Series is matched with the ids of these nodes of a graph, or of all."""
    if not (isinstance(on, NativeGraph) and is_pandas(values, "Series")):
        return values
    if on.keys and on.keys.are_index_of(values):
        values = on.keys.ids_of(values)
    return in_order_of(on.ids if nodes is None else on.ids[nodes], values)


def _over_map(on: NativeMap, values: Any, what: str) -> Floats:
    """In a DataArray over the map, NaN is no data, and counts for nothing."""
    values = _by_node_id(on, None, values)
    layer = on.layer(values, what)
    if layer is not values:
        layer = np.ma.masked_where(np.isnan(layer), layer)
    return amounts(layer, what, on.shape)


def _every_point(on: NativeMap, origin: Origin, weights: Any, loads: Any) -> Demand:
    if weights is None and origin.weights_doubt:
        raise ValueError(with_keywords(origin.weights_doubt))
    return Demand(
        None,
        optional_floats(origin.weights) if weights is None else _over_map(on, weights, "weights"),
        None if loads is None else _over_map(on, loads, "loads"),
    ).with_column(
        optional_floats(origin.loads), weighed=weights is not None or not origin.only_loads
    )


def _of_points(on: NativeMap, points: Any, weights: Any, loads: Any) -> Demand:
    if weights is None:
        refuse_mask_of_numbers(points, "farms", on.shape)
    nodes = on.nodes(points).ravel()
    is_mask = np.asarray(points).dtype == bool

    def each(values: Any, what: str) -> Floats | None:
        if values is None:
            return None
        if is_mask and (np.ndim(values) > 1 or np.shape(values) == on.shape):
            return _over_map(on, values, what)[nodes]
        return amounts(_by_node_id(on, nodes, values), what, nodes.shape)

    return Demand(nodes, each(weights, "weights"), each(loads, "loads"))


def _loads_of_population(on: NativeMap, farms: Farms, loads: Any) -> Any:
    """A raster of loads is brought onto the map as that of the people was."""
    if np.ndim(loads) < 2:
        return loads
    found = population(on, loads, "loads", "skip")
    layer = np.zeros(np.prod(on.shape))
    layer[on.nodes(found.points)] = found.weights
    at_farms = layer[on.nodes(farms.points)]
    if stray := len(found.weights) - np.count_nonzero(at_farms):
        raise ValueError(f"loads are above 0 at {stray} points where the population has nobody")
    return at_farms


def _of_record(on: NativeMap, farms: Farms, weights: Any, loads: Any) -> Demand:
    if farms.population:
        if weights is not None:
            raise ValueError("a population's cells are its weights, so it takes no weights=")
        loads = _loads_of_population(on, farms, loads)
    weights, loads = in_order_of(farms.ids, weights), in_order_of(farms.ids, loads)
    demand = _of_points(on, farms.points, farms.weights if weights is None else weights, loads)
    column = None if farms.loads is None else amounts(farms.loads, "loads", (len(farms.points),))
    return replace(
        demand.with_column(column, weighed=weights is not None or not farms._only_loads),
        ids=farms.ids,
        named=farms._named and bool(farms.ids),
        population=farms.population,
        outside=farms._outside,
    )


def _refuse_spare_amounts(shapes: Shapes, used: tuple[object, ...]) -> None:
    if spare := [name for name in shapes.spare_amounts() if name not in used]:
        raise ValueError(
            f"the farms have numbers in {spare[0]!r}, but no column 'weight'; say "
            f"weights={spare[0]!r}, or weights=1 for equal ones"
        )


def _of_shapes(on: NativeMap, shapes: Shapes, weights: Any, loads: Any) -> Demand:
    nodes = on.point_nodes(shapes).ravel()

    def each(values: Any, what: str) -> Floats:
        found = shapes.amounts(values) if isinstance(values, str) else shapes.aligned(values, what)
        return for_each(found, len(nodes), what)

    column = shapes.find_role("load") if loads is None else None
    weights = shapes.find_role("weight") if weights is None else weights
    if weights is None:
        of_loads = loads if isinstance(loads, str) else column
        _refuse_spare_amounts(shapes, (of_loads, shapes.find_column("start_cost")))
    ids = shapes.ids()
    demand = Demand(
        nodes,
        each(1 if weights is None else weights, "weights"),
        None if loads is None else each(loads, "loads"),
        ids=ids,
        named=bool(ids),
    )
    own = None if column is None else each(shapes.amounts(column, blank=nan), "loads")
    return demand.with_column(own, weighed=weights is not None)


def demand_of(
    on: NativeMap, origin: Origin, farms: Any, weights: Any, loads: Any, cut_off: CutOff | None
) -> Demand:
    """The farms of `Map.site`, in any form."""
    if farms is None:
        return _every_point(on, origin, weights, loads)
    if is_shapes(farms):
        return _of_shapes(on, shapes_of(farms), weights, loads)
    if is_file(on, farms):
        farms = read_farms(on, farms, read_options(), cut_off)
    elif not isinstance(farms, Farms) and is_raster(on, farms):
        farms = population(on, farms, "a population", cut_off)
    if isinstance(farms, Farms):
        return _of_record(on, farms, weights, loads)
    return _of_points(on, farms, weights, loads)

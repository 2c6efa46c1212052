"""Asking for a siting: from the farms, the barns and the options to the answer."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial
from typing import Any, cast

import numpy as np

from . import _core
from ._arrays import Floats, Nodes, bytes_of, refuse_mask_of_numbers
from ._native import NativeMap
from ._native_graph import NativeGraph
from ._places import extended, is_raster, read_allowed, read_barns, read_farms
from ._rasters import is_data_array
from ._records import Origin
from ._shapes import warn
from ._site_answer import Answer, Study
from ._site_barns import Supply
from ._site_farms import Demand, demand_of
from ._site_options import SiteOptions, barn_counts, search
from ._siting import Siting
from ._sitings import Sitings
from ._sources import are_features, is_file
from ._stops import place
from ._words import Direction


def _for_each_farm(values: Floats | None, nodes: Nodes, demand: Demand) -> bytes | None:
    return bytes_of(values if values is None or demand.nodes is not None else values[nodes])


def _study(demand: Demand, supply: Supply, first: Answer, **facts: Any) -> Study:
    nodes = first.column("node")
    return Study(
        weights=_for_each_farm(demand.weights, nodes, demand) or np.ones(len(nodes)).tobytes(),
        loads=_for_each_farm(demand.loads, nodes, demand),
        farm_ids=demand.ids,
        farms_named=demand.named,
        barn_ids=supply.barn_ids,
        barns_named=supply.barns_named,
        candidate_ids=supply.candidate_ids,
        population=demand.population,
        **facts,
    )


def _with_outsiders(answer: Answer, demand: Demand) -> Answer:
    count, weight = demand.outside
    return answer._replace(
        skipped_farms=answer.skipped_farms + count, skipped_weight=answer.skipped_weight + weight
    )


def ask(
    solve: Callable[[_core.SiteRequest], _core.SiteResult],
    on: NativeMap,
    request: tuple[_core.BarnCounts, _core.Search, Demand, Supply],
    options: SiteOptions,
    **facts: Any,
) -> Siting | Sitings:
    """Has a request solved. `facts` are those fields of `Study` that the request does not tell."""
    counts, how, demand, supply = request
    found, surface, used_loads, used_opening_costs, stop = solve(
        (counts, how, demand.packed(options.get("cut_off")), supply.packed())
    )
    answers = [_with_outsiders(Answer(*each), demand) for each in found]
    study = _study(demand, supply, answers[0], **facts)
    first, is_range, _ = counts
    sitings = [
        Siting(on, on.width, answer, study, barns if is_range else answer.new_count, surface)
        for barns, answer in enumerate(answers, first)
    ]
    result = Sitings(sitings) if is_range else sitings[0]
    if stop is not None:
        stop.siting = result  # type: ignore[attr-defined]
        raise stop
    if demand.loads is not None and not used_loads:
        warn("the farms' loads play no part, as no barn has a capacity")
    if supply.has_opening_costs and not used_opening_costs:
        warn("the candidates' opening costs play no part in this objective")
    return result


def _with_new_points(
    on: NativeMap, demand: Demand, allowed: Any, existing: Any
) -> tuple[NativeMap, Demand, Any, Any]:
    """The same request on a point set that has gained the candidates of a file."""
    from_file = is_file(on, existing)
    found = extended(on, allowed, existing if from_file else None)
    if found is None:
        return on, demand, allowed, existing
    larger, land, barns = found
    if from_file:
        existing = barns
    elif existing is not None and not are_features(on, existing):
        refuse_mask_of_numbers(existing, "existing", on.shape)
        existing = on.nodes(existing)
    return larger, demand.listed(on), land, existing


def _lies_over(on: NativeMap, farms: Any) -> bool:
    """Whether farms are given for the whole of a graph, and so have no positions of their own."""
    if farms is None or (
        isinstance(on, NativeGraph) and not are_features(on, farms) and on.is_mask(farms)
    ):
        return True
    return is_data_array(farms) and is_raster(on, farms)


def _home_of_farms(on: NativeMap, farms: Any, *amounts: Any) -> NativeMap:
    """Stops are no farms by default, unless weights or loads are given for them too."""
    if farms is None and isinstance(on, NativeGraph) and on.source:
        return on if on.shape in map(np.shape, amounts) else on.source
    return on


def _with_room_for_stops(
    asked: NativeMap, on: NativeMap, allowed: Any, options: SiteOptions
) -> SiteOptions:
    """Beside a mask, an array of terms over the graph that was asked has none for the stops."""
    if on is asked or not (isinstance(allowed, np.ndarray) and allowed.dtype == bool):
        return options
    wider: Any = dict(options)
    for name in "capacities", "opening_costs":
        terms = wider.get(name)
        if isinstance(terms, list | np.ndarray) and np.shape(terms) == asked.shape:
            wider[name] = np.append(terms, np.full(on.shape[0] - len(terms), np.nan))
    return cast("SiteOptions", wider)


def site_on_map(
    on: NativeMap,
    origin: Origin,
    farms: Any,
    barns: int | range | None,
    *,
    weights: Any,
    direction: Direction,
    allowed: Any,
    existing: Any,
    snap: float,
    options: SiteOptions,
) -> Siting | Sitings:
    """The body of `Map.site`."""
    counts = barn_counts(... if barns is None else barns, origin.barns)
    how = search(direction, options)
    loads, cut_off = options.get("loads"), options.get("cut_off")
    asked, stays = on, not on.streets or _lies_over(on, farms)
    readers = partial(read_farms, cut_off=cut_off), read_barns, read_allowed
    on, (placed, existing, allowed), moved = place(
        on, snap, None if stays else farms, existing, allowed, readers=readers
    )
    options = _with_room_for_stops(asked, on, allowed, options)
    home = _home_of_farms(asked, farms, weights, loads) if stays else on
    demand = demand_of(home, origin, farms if stays else placed, weights, loads, cut_off)
    every_point = demand.nodes is None
    if home is not on:
        demand = demand.listed(home)
    if on.kind == _core.POINTS and is_file(on, allowed):
        on, demand, allowed, existing = _with_new_points(on, demand, allowed, existing)
    supply = Supply(on, allowed, existing, snap, options)
    if snap:
        nodes, standing = bytes_of(demand.nodes) or b"", supply.existing.tobytes()
        freed, supply.existing = _core.snap_places(on.handle, nodes, standing, snap)
        demand.nodes = None if demand.nodes is None else freed
    solve = partial(_core.site, on.handle, bytes_of(demand.nodes))
    request = counts, how, demand, supply
    facts: dict[str, Any] = {"moved": moved[0], "existing_moved": moved[1]}
    if isinstance(on, NativeGraph) and on.source:
        facts["stops"] = on.numbering.plain()
    return ask(
        solve, on, request, options, every_point=every_point, seconds=origin.seconds, **facts
    )

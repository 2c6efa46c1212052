"""The keywords that steer a siting, on a map or a matrix."""

from __future__ import annotations

import operator
from collections.abc import Mapping
from math import inf, nan
from types import EllipsisType
from typing import Any, TypeAlias, TypedDict

from numpy.typing import ArrayLike

from . import _core
from ._words import (
    ALGORITHMS,
    DIRECTIONS,
    OBJECTIVES,
    Algorithm,
    CutOff,
    Direction,
    Objective,
    Progress,
    positive,
)

Terms: TypeAlias = ArrayLike | str | Mapping[Any, float] | None
"""One number for all; one for each point of the map, column of the matrix, or listed place; a
mapping or a pandas Series by id; or the name of a column of shapes."""


class SiteOptions(TypedDict, total=False):
    """The options that `Map.site` and `site_matrix` both take, as keywords."""

    objective: Objective
    """The least weighted "sum" (default), the least "max" cost, the most weight to "cover", or the
    "fewest" new barns that cover it."""
    within: float
    """For "cover" and "fewest": a farm at this cost or less is covered."""
    share: float | None
    """For "fewest": the fraction of the weight to cover. By default, all."""
    cut_off: CutOff | None
    """Whether to "serve" or "skip" the farms on walls, and those in a region that has neither the
    most weight nor an existing barn. The default serves them, but refuses a population's."""
    capacities: Terms
    """The most load that a barn takes; infinity is no limit. Listed places are those of `allowed`.
    One number is the default for barns, new or existing, that have none of their own."""
    existing_capacities: Terms
    """Those of the existing barns, as listed. Without one, a barn has that of its point or column
    in `capacities`."""
    loads: ArrayLike | str | None
    """What each farm takes of its barn's capacity, given as weights are. By default, its weight."""
    opening_costs: Terms
    """Added to the total for each new barn, under "sum" and "fewest"; given as capacities are."""
    gap: float | None
    """Go on until the gap is at most this fraction, 0 for a proof. By default the search stops at
    0.001 or after a bounded amount of work. One barn is always exact."""
    time_limit: float
    """Seconds, heeded once there is a first answer."""
    algorithm: Algorithm
    """For a map's costs, as in `Map.matrix`."""
    threads: int | None
    """By default, one for each core."""
    surface: bool
    """With one barn, also fill in `Siting.surface`. This takes a field for each farm."""
    progress: Progress | None
    """Called now and then with the work done, its total and the present gap."""


def search(direction: Direction, options: SiteOptions) -> _core.Search:
    """The options that concern no farm or barn, as the extension reads them."""
    for name in options.keys() - SiteOptions.__annotations__.keys():
        raise TypeError(f"got an unexpected keyword argument {name!r}")
    share, gap = options.get("share"), options.get("gap")
    return (
        OBJECTIVES[options.get("objective", "sum")],
        options.get("within", nan),
        nan if share is None else share,
        DIRECTIONS[direction],
        nan if gap is None else gap,
        options.get("time_limit", inf),
        positive("threads", options.get("threads")),
        options.get("surface", False),
        options.get("progress"),
        ALGORITHMS[options.get("algorithm", "auto")],
    )


def barn_counts(barns: int | range | EllipsisType | None, stated: int = 0) -> _core.BarnCounts:
    """None leaves the number open, and `...` is the default. `stated` is that of a map's file."""
    if barns is ...:
        return stated, 0, True
    if barns is None:
        return -1, 0, False
    if isinstance(barns, range):
        if not barns or barns.step != 1 or barns.start < 0:
            raise ValueError(f"barns rise by 1 from 0 or more, as in range(1, 11); not {barns}")
        return barns.start, len(barns), False
    if operator.index(barns) < 0:
        raise ValueError(f"the number of barns cannot be {barns}")
    return barns, 0, False

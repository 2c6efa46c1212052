"""The plain records that a map gives about itself and about its files."""

from typing import Any, NamedTuple, Self

from ._arrays import Floats, Indices


class Frame(NamedTuple):
    """Where a grid lies in the world."""

    transform: tuple[float, float, float, float, float, float]
    """In GDAL's order: x = t[0] + column t[1] + row t[2], y = t[3] + column t[4] + row t[5]."""
    crs: str = ""
    """The coordinate system as WKT, or ""."""
    unit: str = ""
    """Of lengths, or ""."""
    degrees: bool = False
    """Whether x and y are longitude and latitude; lengths are then in metres."""
    from_bottom: bool = False
    """Whether a position between two rows is in the upper one, as in ROS."""


class Origin(NamedTuple):
    """What a map knows from its file."""

    reading: str | None
    facts: list[tuple[str, str]]
    frame: tuple[Any, ...] | None
    barns: int
    crs: str
    coords: int
    weights: bytes | None
    weights_doubt: str | None
    seconds: bool = False
    loads: bytes | None = None
    only_loads: bool = False


class Survey(NamedTuple):
    """What a map holds. The costs are those of passable cells or edges."""

    walls: int
    regions: int
    cheapest: float
    dearest: float


class _Places(NamedTuple):
    points: Indices
    weights: Floats
    ids: list[str]


class Farms(_Places):
    """Farms or barns from a file, which `Map.site` takes as they are.

    They unpack as `points`, `weights` and `ids`.

    Attributes:
        loads: The farms' column `load`, or None.
        capacities: The barns' column `capacity`, with NaN for a blank, or None.
        moved: How far each went to its stop; None unless they are positions on streets.
        population: Whether they are the cells of a raster, which have no ids.
    """

    loads: Floats | None = None
    capacities: Floats | None = None
    moved: Floats | None = None
    population = False

    # As in wf_places.
    _named = True
    _only_loads = False
    _outside = (0, 0.0)

    def _replace(self, /, **fields: Any) -> Self:
        twin = super()._replace(**fields)
        vars(twin).update(vars(self))
        twin._named = self._named or "ids" in fields
        twin._only_loads = self._only_loads and "weights" not in fields
        return twin

    __replace__ = _replace


class Sources(NamedTuple):
    """The points under some features, which `Map.field` takes as they are."""

    points: Indices
    start_costs: Floats
    """For each point."""
    features: Indices
    """For each point, the index of its feature."""
    ids: list[str] | None
    """For each feature."""


class Queries(NamedTuple):
    """Queries from a file. Only a scenario has `expected` costs."""

    starts: Indices
    goals: Indices
    expected: Floats | None

"""The parts of a networkx graph, read as those of its GraphML would be."""

from __future__ import annotations

from collections.abc import Hashable, Mapping
from numbers import Integral, Real
from typing import Any, NamedTuple

import numpy as np

from . import _core
from ._arrays import Floats, Indices, numbers
from ._lines import id_column, id_text
from ._shapes import Shapes, first_few
from ._systems import crs_text, is_wgs_84


class Network(NamedTuple):
    """A graph's nodes, and for each edge its ends and its attributes."""

    keys: list[Hashable]
    tails: Indices
    heads: Indices
    attributes: list[Mapping[str, Any]]
    names: set[str]

    @classmethod
    def of(cls, graph: Any) -> Network:
        if not hasattr(graph, "is_multigraph"):
            raise TypeError(f"expected a networkx graph, not {type(graph).__name__}")
        keys = list(graph.nodes)
        if all(isinstance(key, Integral) for key in keys) and set(keys) == set(range(len(keys))):
            keys = list(range(len(keys)))  # so that each node is its own index
        node_of = {key: node for node, key in enumerate(keys)}
        edges = list(graph.edges(data=True))
        tails, heads = (np.array([node_of[edge[i]] for edge in edges], np.int64) for i in (0, 1))
        attributes = [edge[2] for edge in edges]
        return cls(keys, tails, heads, attributes, set().union(*attributes))

    def name_of(self, edge: int) -> str:
        return f"{self.keys[self.tails[edge]]!r} to {self.keys[self.heads[edge]]!r}"

    # ---- Costs and ids ----

    def default_cost(self) -> str | float:
        found: list[str] = [name for name in ("length", "weight") if name in self.names]
        if len(found) == 1:
            return found[0]
        amounts = found or [
            name
            for name in sorted(self.names, key=str)
            if _core.title_fits_amounts(str(name))
            and any(_is_amount(each.get(name)) for each in self.attributes)
        ]
        if amounts:
            raise ValueError(
                f"the edges have numbers in {first_few(amounts)}; say cost={amounts[0]!r} or "
                "another, or cost=1 to count edges"
            )
        return 1.0

    def costs(self, cost: str | float) -> Floats:
        if not isinstance(cost, str):
            return np.full(len(self.attributes), numbers(cost, "cost"), np.float64)
        try:
            costs = np.array([each.get(cost) for each in self.attributes], np.float64)
        except (TypeError, ValueError) as error:
            raise ValueError(f"{cost!r} is not a number on every edge: {error}") from None
        missing = np.flatnonzero(np.isnan(costs))
        if len(missing):
            raise ValueError(
                f"{len(missing)} of {len(costs)} edges have no {cost!r}, such as that from "
                f"{self.name_of(missing[0])}"
            )
        return costs

    def edge_ids(self, name: str | None) -> _core.Texts | None:
        if name is None:
            name = "osmid" if "osmid" in self.names else id_column(self.names)
        elif name not in self.names:
            raise ValueError(f"no edge has {name!r}")
        if name is None:
            return None
        numbered = enumerate(self.attributes, 1)
        return tuple(id_text(each.get(name)) or str(number) for number, each in numbered)

    # ---- Places ----

    def positions(self, graph: Any, pos: Any) -> tuple[Floats | None, bool]:
        """Those of the nodes, and whether their attributes say that they are in degrees."""
        nodes = dict(graph.nodes(data=True))
        names = set().union(*nodes.values())
        in_degrees = {"lon", "lat"} <= names and not ({"x", "y"} <= names and "crs" in graph.graph)
        if isinstance(pos, Mapping):
            found = [pos.get(key) for key in self.keys]
        elif pos is None and (in_degrees or {"x", "y"} <= names):
            x, y = ("lon", "lat") if in_degrees else ("x", "y")
            found = [(nodes[key].get(x), nodes[key].get(y)) for key in self.keys]
        elif pos is not None or "pos" in names:
            found = [nodes[key].get(pos or "pos") for key in self.keys]
        else:
            return None, False
        for key, each in zip(self.keys, found, strict=True):
            if each is None or len(each) != 2 or each[0] is None or each[1] is None:
                raise ValueError(
                    f"the node {key!r} has no position of two numbers; pos=False does without any"
                )
        return np.array(found, np.float64), in_degrees and pos is None

    def bends(self, positions: Floats) -> tuple[bytes | None, bytes]:
        """Where each edge's bends begin, and all of them."""
        lines = [each.get("geometry") for each in self.attributes]
        bent = np.flatnonzero([line is not None for line in lines])
        if any(isinstance(line, str) for line in lines):
            raise TypeError("an edge's geometry is text, not a shape; `load` reads GraphML itself")
        if not len(bent):
            return None, b""
        shapes = Shapes([lines[edge] for edge in bent])
        if len(shapes.parts) > len(shapes) or (shapes.parts["kind"] != _core.PART_LINE).any():
            raise ValueError("the geometry of an edge must be one line")
        ends = positions[self.tails[bent]], positions[self.heads[bent]]
        points, counts = _between_ends(shapes, *ends)
        first_bend = np.zeros(len(lines) + 1, np.uintp)
        first_bend[bent + 1] = counts
        return first_bend.cumsum(dtype=np.uintp).tobytes(), points.tobytes()


def _is_amount(value: object) -> bool:
    return isinstance(value, Real) and not isinstance(value, bool)


def _between_ends(lines: Shapes, tails: Floats, heads: Floats) -> tuple[Floats, Indices]:
    """An undirected graph's lines may run either way. Ends that are not at the nodes stay."""

    def gaps(a: Floats, b: Floats) -> Any:
        return np.hypot(*(a - b).T)

    first, counts = (lines.parts[name].astype(np.int64) for name in ("first", "count"))
    last = first + counts - 1
    starts, ends = lines.positions[first], lines.positions[last]
    backward = gaps(starts, heads) + gaps(ends, tails) < gaps(starts, tails) + gaps(ends, heads)
    line = np.repeat(np.arange(len(counts)), counts)
    order = np.arange(len(line))
    points = lines.positions[np.where(backward[line], (first + last)[line] - order, order)]
    kept = np.ones(len(points), bool)
    kept[first] = (points[first] != tails).any(axis=1)
    kept[last] = (points[last] != heads).any(axis=1)
    return points[kept], np.bincount(line[kept], minlength=len(counts))


def system_of(crs: Any) -> tuple[str, bool]:
    """As WKT, and whether it is in degrees. osmnx's usual one needs neither GDAL nor pyproj."""
    text = crs_text(crs)
    if not text or is_wgs_84(text):
        return "", bool(text)
    return _core.system_wkt(text), _core.system_in_degrees(text)

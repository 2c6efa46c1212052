"""The nodes of a networkx graph as points, where they are not all strings.

A bare number is then never taken for an index, and is refused where it could be either.
"""

from __future__ import annotations

from collections.abc import Callable, Hashable, Iterable, Sequence
from numbers import Real
from typing import Any

import numpy as np

from ._arrays import Nodes
from ._pandas import labels_of


def _has_floats(key: Any) -> bool:
    return isinstance(key, tuple) and any(isinstance(each, float) for each in key)


class Keys:
    """The objects that name a graph's nodes, in the order of their indices."""

    def __init__(self, keys: Sequence[Hashable]) -> None:
        self.objects = np.fromiter(keys, object, len(keys))
        self.objects.flags.writeable = False
        self._nodes = {key: node for node, key in enumerate(keys)}

    def find(self, point: Any, count: int) -> int:
        """The node of one key on a graph that has `count` nodes and stops; -1 for anything else."""
        try:
            node = self._nodes.get(point, -1)
        except TypeError:
            return -1
        # The position (1.0, 2.0) equals the key (1, 2), which may lie anywhere.
        if node < 0 or _has_floats(point) != _has_floats(self.objects[node]):
            return -1
        if (
            isinstance(point, Real)
            and point != node
            and 0 <= float(point) < count
            and point % 1 == 0
        ):
            raise ValueError(
                f"{point} is the id of one node and the index of another; give the id as a str, "
                f"{str(self.objects[node])!r}, or an index as graph.ids[{point}]"
            )
        return node

    def are_index_of(self, series: Any) -> bool:
        """Whether a Series is labelled by keys, and does not only count from 0."""
        labels = labels_of(series.index)
        return bool(labels) and all(label in self._nodes for label in labels or ())

    def ids_of(self, series: Any) -> Any:
        """Such a Series with the nodes' ids as its index."""
        return series.set_axis([str(self.objects[self._nodes[label]]) for label in series.index])

    def claims(self, points: Any, count: int) -> bool:
        """Whether this is a key, or a list that starts with one."""
        if self.find(points, count) >= 0:
            return True
        first = points[0] if isinstance(points, list | tuple) and points else None
        return isinstance(first, tuple) and self.find(first, count) >= 0

    def nodes(self, points: Any, count: int, of_id: Callable[[str], int]) -> Nodes:
        """The nodes of keys and of ids, in the shape that they came in."""

        def node_of(point: Any) -> int:
            node = of_id(point) if isinstance(point, str) else self.find(point, count)
            if node < 0:
                raise ValueError(
                    f"no node has the id {point!r}; on this graph, give an index as "
                    "graph.ids[index] and a position as floats"
                )
            return node

        is_one = isinstance(points, str) or not isinstance(points, Iterable)
        if is_one or self.find(points, count) >= 0:
            return np.array(node_of(points), np.uint32)
        if isinstance(points, np.ndarray):
            found = [node_of(point) for point in points.ravel().tolist()]
            return np.array(found, np.uint32).reshape(points.shape)
        return np.array([node_of(point) for point in points], np.uint32)

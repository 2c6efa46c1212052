"""All that `dask_field` asks of Dask: calls on some chunks now, and a lazy array of such calls."""

from __future__ import annotations

import uuid
from collections.abc import Callable, Mapping
from functools import partial
from importlib import import_module
from typing import Any, TypeAlias

import numpy as np

Calls: TypeAlias = Mapping[int, Callable[..., Any]]
"""For some chunks, numbered row by row, a function of their blocks."""


class Tasks:
    """Runs calls on arrays that have the same chunks, with whichever scheduler Dask would use."""

    def __init__(self, arrays: list[Any]) -> None:
        self._dask, self._spec = import_module("dask"), import_module("dask.task_spec")
        self._arrays = arrays
        self._get = self._dask.base.get_scheduler(collections=arrays)
        # Dask would optimise the whole graph for each round, in time that grows with the array.
        self._graph: dict[Any, Any] = {}
        for array in arrays:
            self._graph.update(array.__dask_optimize__(array.dask, array.__dask_keys__()))

    def threads(self) -> int:
        """How many tasks can run at once."""
        client: Any = getattr(self._get, "__self__", None)
        if hasattr(client, "nthreads"):
            return max(int(sum(client.nthreads().values())), 1)
        if self._get is self._dask.local.get_sync:
            return 1
        return int(self._dask.config.get("num_workers", None) or self._dask.system.CPU_COUNT)

    def _blocks(self, chunk: int) -> list[Any]:
        return [(array.name, *divmod(chunk, array.numblocks[1])) for array in self._arrays]

    def _task(self, key: Any, call: Callable[..., Any], blocks: list[Any]) -> Any:
        return self._spec.Task(key, call, *map(self._spec.TaskRef, blocks))

    def _needed_for(self, keys: list[Any]) -> dict[Any, Any]:
        """The part of the graph that gives these. What a cluster holds already is not in it."""
        needed = {}
        while keys:
            key = keys.pop()
            if key in self._graph and key not in needed:
                needed[key] = self._graph[key]
                keys += self._dask.core.get_dependencies(self._graph, key)
        return needed

    def run(self, calls: Calls) -> dict[int, Any]:
        """The result of each call."""
        name = f"search-{uuid.uuid4().hex}"
        graph = self._needed_for([block for chunk in calls for block in self._blocks(chunk)])
        for chunk, call in calls.items():
            graph[name, chunk] = self._task((name, chunk), call, self._blocks(chunk))
        return dict(zip(calls, self._get(graph, [(name, chunk) for chunk in calls]), strict=True))

    def lazy_array(self, calls: Calls) -> Any:
        """An array whose chunks those calls give, and that is infinite in all others."""
        name, first = f"field-{uuid.uuid4().hex}", self._arrays[0]
        tasks = {}
        for chunk, (down, across) in enumerate(np.ndindex(first.numblocks)):
            key = name, down, across
            if chunk in calls:
                tasks[key] = self._task(key, calls[chunk], self._blocks(chunk))
            else:
                shape = first.chunks[0][down], first.chunks[1][across]
                tasks[key] = self._task(key, partial(np.full, shape, np.inf), [])
        graph = self._dask.highlevelgraph.HighLevelGraph.from_collections(name, tasks, self._arrays)
        return self._dask.array.Array(graph, name, first.chunks, meta=np.empty((0, 0)))

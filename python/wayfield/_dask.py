"""The field of a Dask array: the question, and the rounds of tasks that answer it.

_seams.py says why the answer is exact, and _windows.py what a task does.
"""

from __future__ import annotations

from dataclasses import replace
from functools import partial
from importlib import import_module
from math import inf, nan
from typing import Any, Unpack

import numpy as np

from . import _core, _windows
from ._chunk_sources import ShapeDealer, deal_points
from ._rasters import Affine, Raster, is_data_array, lined_up, raster
from ._records import Frame
from ._rules import grid_rules, rule_of, with_rule
from ._seams import Seams
from ._shapes import Shapes, is_shapes
from ._sources import StartCosts, for_each, of_features, report_stranded
from ._systems import Crs
from ._tasks import Tasks
from ._terrain import GridOptions, Slope, check_terrain, in_metres, is_named, placing, slope_rule
from ._windows import Job, Marks, Piece
from ._words import DIRECTIONS, Direction, Progress

# Enough of a map's rows and columns for the library to judge any rules by.
_SAMPLE = 5

# A round has room for so many searches of strips in place of each whole one.
_STRIPS_IN_A_SEARCH = 4


def _next_round(seams: Seams, marks: dict[int, Marks], threads: int) -> list[int]:
    """The cheapest chunks that are due, as many as keep the threads busy."""
    chosen: list[int] = []
    room = threads * _STRIPS_IN_A_SEARCH
    for chunk in np.argsort(seams.due)[: np.isfinite(seams.due).sum()].tolist():
        room -= 1 if chunk in marks else _STRIPS_IN_A_SEARCH
        chosen.append(chunk)
        if room <= 0:
            break
    return chosen


def _settle(tasks: Tasks, seams: Seams, pieces: list[Piece], progress: Progress | None) -> set[int]:
    """Searches until no edge improves. Returns the chunks that were reached."""
    marks: dict[int, Marks] = {}
    threads = tasks.threads()
    while chosen := _next_round(seams, marks, threads):
        calls = {
            chunk: partial(_windows.exchange, pieces[chunk], seams.take(chunk), marks.get(chunk))
            for chunk in chosen
        }
        answers = tasks.run(calls)
        seams.merge({chunk: values for chunk, (values, _) in answers.items()})
        marks |= {chunk: new for chunk, (_, new) in answers.items() if new is not None}
        if progress:
            progress(len(marks), len(pieces), nan)
    return set(marks)


def _survey(tasks: Tasks, seams: Seams, pieces: list[Piece], shapes: Shapes | None) -> None:
    """Reads every chunk once, for its rim and its sources."""
    calls = [partial(_windows.survey, piece) for piece in pieces]
    surveys = list(tasks.run(dict(enumerate(calls))).values())
    if shapes:
        covering = np.concatenate([each.features for each in surveys])
        shapes.report_missed(covering, refuse=False)
        walled = np.setdiff1d(covering, np.concatenate([each.free_features for each in surveys]))
        stranded = [(index, False) for index in walled.tolist()]
        report_stranded(stranded, len(shapes), shapes.ids(), "sources", "move them off the walls")
    if not any(each.sources for each in surveys):
        raise ValueError("a field needs at least one source")
    seams.set_rims([each.rim for each in surveys])
    seams.due[:] = [each.least_start for each in surveys]


class _Question:
    """The arguments of `dask_field`, checked, and with all arrays in the same chunks."""

    def __init__(
        self,
        costs: Any,
        elevation: Any,
        /,
        *,
        transform: Affine | Frame | None = None,
        crs: Crs = None,
        planar: bool = False,
        slope: Slope | None = None,
        max_grade: float = inf,
        seconds: bool = False,
        **rules: Any,
    ) -> None:
        if costs is None and elevation is None:
            raise ValueError("give costs, or elevation, or both")
        check_terrain(elevation is not None, slope, max_grade)
        name, first = ("elevation", elevation) if costs is None else ("costs", costs)
        self.base = _chunked(raster(first, name, transform, crs), name)
        self.layers = {name: self.base}
        if costs is not None and elevation is not None:
            self.base = self.base.placed_like(self.add("elevation", elevation))
        if elevation is not None:
            self.layers["elevation"] = in_metres(self.layers["elevation"], self.base.crs)
        place = placing(self.base, planar, rules)
        self.rules, self.frame, self.row_sizes, unit = grid_rules(rules), None, None, 1.0
        rule = slope_rule(slope)
        if place:
            terrain = None if elevation is None else (None, 0, *rule, max_grade, unit)
            measured = _core.measure(self.base.data.shape, self.rules, place, terrain)
            settled, heights, widths, frame, unit = measured
            self.rules, self.frame = tuple(settled), Frame(*frame)
            if heights and widths:
                self.row_sizes = np.frombuffer(heights + widths).reshape(2, -1)
        self.terrain = None if elevation is None else (*rule, max_grade, unit)
        self.seconds = seconds or _core.gives_seconds(rule[0], costs is None)

    def add(self, name: str, values: Any) -> Raster:
        """Takes another array over the map."""
        layer = lined_up(values, self.base, name)
        data = import_module("dask.array").asarray(layer.data)
        self.layers[name] = replace(layer, data=_rechunked(data, self.base.data.chunks))
        return layer

    def job(self, direction: Direction, max_cost: float, start_cost: float) -> Job:
        """Refuses what the library would refuse of the whole map."""
        codings = {name: layer.coding for name, layer in self.layers.items()}
        job = Job(
            codings,
            self.rules,
            self.terrain,
            DIRECTIONS[direction],
            max_cost,
            start_cost,
            self.frame is not None,
        )
        sample = np.ones(np.minimum(self.base.data.shape, _SAMPLE))
        sizes = None if self.row_sizes is None else self.row_sizes[:, :_SAMPLE]
        grid = job.grid({name: sample for name in ("costs", "elevation") if name in codings}, sizes)
        _core.field_compute(_core.field_create(grid), bytes(4), None, job.direction, max_cost, None)
        return replace(job, rules=with_rule(self.rules, "wrap", "none"))

    def seams(self) -> Seams:
        """Those of the base's chunks."""
        wrap = rule_of(self.rules, "wrap")
        reach = 2 if rule_of(self.rules, "moves") == 16 else 1
        return Seams(self.base.data.chunks, reach, (wrap in ("y", "xy"), wrap in ("x", "xy")))


def _rechunked(data: Any, chunks: Any) -> Any:
    """Dask's other method moves the whole array, even for one chunk of the result."""
    return data.rechunk(chunks, method="tasks")


def _chunked(cells: Raster, what: str) -> Raster:
    """Without any empty chunks."""
    data = cells.data
    if not isinstance(data, import_module("dask.array").Array):
        raise TypeError(f"{what} must be a Dask array; for one in memory, use Grid.field")
    if data.ndim != 2 or not data.size > 0:
        raise ValueError(f"{what} must have a known number of rows and columns, not {data.shape}")
    return replace(
        cells, data=_rechunked(data, [tuple(filter(None, sizes)) for sizes in data.chunks])
    )


def _is_layer(values: Any) -> bool:
    return getattr(values, "ndim", 0) > 1


def _deal(question: _Question, seams: Seams, sources: Any, costs: Any) -> tuple[list[Any], float]:
    """Each chunk's listed sources or shapes, and the start cost of those in a mask."""
    if _is_layer(costs):
        question.add("start_costs", costs)
        costs = 0
    if isinstance(sources, Shapes):
        each = of_features(sources, costs, "start_costs")
        each = np.zeros(len(sources)) if each is None else each
        dealer = ShapeDealer(sources, each, question.frame, question.base.data.shape)
        return [dealer.covering(*spans) for spans in seams.spans], 0
    costs = 0 if costs is None else costs
    if _is_layer(sources) and sources.dtype == bool:
        question.add("sources", sources)
        return [None] * len(seams.spans), for_each(costs, 1, "start_costs of a mask")[0]
    if is_data_array(sources) or hasattr(sources, "dask"):
        raise TypeError("sources over the map are a mask of booleans, such as sources > 0")
    return deal_points(sources, costs, question.base.data.chunks), 0


def dask_field(
    costs: Any,
    sources: Any,
    *,
    elevation: Any = None,
    start_costs: StartCosts = None,
    direction: Direction = "from",
    max_cost: float = inf,
    progress: Progress | None = None,
    **options: Unpack[GridOptions],
) -> Any:
    """The distances of `Grid.field`, for a Dask array that no one process can hold.

    The call itself searches, on Dask's present scheduler, until the costs along all chunks' edges
    are final. The result is lazy, and each of its chunks then takes one more search. Chunks are
    read several times, and must be the same each time.

    Args:
        costs: A Dask array, or a DataArray of one. None makes a map as `Grid.from_elevation` does.
        sources: Rows and columns, any shapes, or a boolean mask, which may be lazy.
        elevation: Heights in metres, which may be lazy.
        start_costs: See `Map.field`, as for the next two. An array over the map may be lazy.
        direction: Whether travel runs "from" the sources or "to" them.
        max_cost: Dearer cells count as unreached.
        progress: Called after each round with the chunks reached, their number, and NaN.
        **options: See `GridOptions` and `GridRules`.

    Returns:
        A Dask array in the same chunks, with infinity where unreached; in a DataArray with the same
        coordinates, if the map came in one.
    """
    if "snap" in options:
        raise TypeError("dask_field has no snap; move the sources off the walls first")
    if is_named(sources):
        raise TypeError("dask_field takes no file of sources; read it with geopandas.read_file")
    question = _Question(costs, elevation, **options)
    seams = question.seams()
    shapes = Shapes(sources) if is_shapes(sources) else None
    dealt, start_cost = _deal(question, seams, shapes or sources, start_costs)
    job, sizes = question.job(direction, max_cost, start_cost), question.row_sizes
    pieces = [
        Piece(
            job,
            (down.start, across.start),
            outline,
            None if sizes is None else sizes[:, down.window(sizes.shape[1])],
            own,
        )
        for (down, across), outline, own in zip(seams.spans, seams.outlines, dealt, strict=True)
    ]
    tasks = Tasks([layer.data for layer in question.layers.values()])
    _survey(tasks, seams, pieces, shapes)
    reached = _settle(tasks, seams, pieces, progress)
    field = tasks.lazy_array(
        {chunk: partial(_windows.finish, pieces[chunk], seams.take(chunk)) for chunk in reached}
    )
    labels = question.base.labels
    return labels.data_array(field, "cost", "s" if question.seconds else None) if labels else field

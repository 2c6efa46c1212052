# The extension module: thin calls into the C library, whose headers describe them.
# A node is an int, and many nodes are the bytes of a uint32 array.

from collections.abc import Callable
from typing import Any, TypeAlias, TypedDict, TypeVar, final

import numpy as np
from numpy.typing import NDArray

from ._arrays import Floats, Indices, Mask, Nodes

_T = TypeVar("_T")
_Progress: TypeAlias = Callable[[float, float, float], object]

# The library's constants of these names, less their WF_.
VERSION: str
OK: int
OUT_OF_BUDGET: int
GRID: int
POINTS: int
DO_BLOCK: int
DO_FREE: int
DO_COST: int
EDGES_AUTO: int
EDGES_DIRECTED: int
EDGES_UNDIRECTED: int
SLOPE_TABLE: int
REFUSE_CUT_OFF: int
LABEL_PLACE: int
LABEL_WEIGHT: int
LABEL_LOAD: int
PART_POINT: int
PART_LINE: int
PART_SHELL: int
PART_HOLE: int
ALGORITHM_WORDS: str
COORDS_WORDS: str
CUT_OFF_WORDS: str
DIRECTION_WORDS: str
OBJECTIVE_WORDS: str
REPLAN_ALGORITHM_WORDS: str
SHAPE_WORDS: str
SLOPE_WORDS: str
TRAVEL_WORDS: str

# The word for each number.
STATUSES: list[str]
ROUTE_STATUSES: list[str]
SERVICES: list[str]

# For each rule of a grid: its name, its words if it takes words, and its default.
RULES: list[tuple[str, str | None, float]]

class UnsupportedError(ValueError): ...

@final
class Handle: ...

# a value for each of RULES, or for the first few; pickles store these
Rules: TypeAlias = tuple[float, ...]
# algorithm, shape, partial, snap, max_cost, budget
RouteOptions: TypeAlias = tuple[int, int, bool, float, float, int]
# status, cost, nodes, start, goal, goal index, expanded, and on a graph its edges as uint32
Answer: TypeAlias = tuple[int, float, bytes, int, int, int, int, bytes | None]
Texts: TypeAlias = tuple[str, ...]
# columns, layers, bands, encodings, snap
ReadOptions: TypeAlias = tuple[Texts, Texts, Texts, Texts, float]
# format, legend, unknown cost, costmap k, nodes, edges, coords, planar, read, and optionally burns,
# elevation, slope, max grade and travel; pickles store these
LoadOptions: TypeAlias = tuple[object, ...]
# grades, factors, degrees
SlopeTable: TypeAlias = tuple[bytes, bytes, bool]
# heights and their type, slope, table, max grade, unit
Terrain: TypeAlias = tuple[Any, int, int, SlopeTable | None, float, float]
# transform, crs, planar
Placing: TypeAlias = tuple[tuple[float, ...], str, bool]
# wf_sources: nodes, start costs, features, the number of features, and their ids
Ends: TypeAlias = tuple[bytes, bytes | None, bytes | None, int, Texts | None]
# wf_raster_info; pickles store these
RasterInfo: TypeAlias = tuple[float, float, bool, bytes | None]
# nodes, ids
NamedPoints: TypeAlias = tuple[bytes, Texts | None]
Frame: TypeAlias = tuple[Any, ...]
# wf_edge_details: ids, streets, the first bend of each edge, the bends, and which edges are
# underground; pickles store these
EdgeDetails: TypeAlias = tuple[Texts | None, bool, bytes | None, bytes, bytes | None]
# wf_shapes: positions, parts, the number of features, and their system
PackedShapes: TypeAlias = tuple[bytes, bytes, int, str]
# positions and parts
Traced: TypeAlias = tuple[bytes | None, bytes | None]
# wf_reach: the costs from and to
Reach: TypeAlias = tuple[bytes | None, bytes | None]
# wf_catchments: name, labels, their count, reach, limit
Catchments: TypeAlias = tuple[str, bytes, int, Reach, float]
# the map on which places are, if streets gained stops by them, and a result
_Placed: TypeAlias = tuple[Handle | None, _T]

class Info(TypedDict):
    version: int
    edge_count: int
    symmetric: int
    lonlat: int
    rules: list[float]
    row_heights: bytes | None
    row_widths: bytes | None

# handle.c
def searcher_create(on: Handle, /) -> Handle: ...
def field_create(on: Handle, /) -> Handle: ...
def batch_create(on: Handle, threads: int, /) -> Handle: ...

# create.c
def grid_from_array(
    array: NDArray[Any],
    kind: int,
    content: int,
    rules: Rules,
    terrain: Terrain | None = ...,
    placing: Placing | None = ...,
    row_heights: bytes | None = ...,
    row_widths: bytes | None = ...,
    frame: Frame | None = ...,
    /,
) -> Handle: ...
def inflate(
    grid: Handle, radius: float, reach: float, penalty: float, decay: float, /
) -> Handle: ...
def inflation_defaults() -> tuple[float, float]: ...
def graph_create(
    count: int,
    positions: bytes | None,
    lonlat: bool,
    edges: bytes | None,
    ids: Texts | None,
    crs: str,
    details: EdgeDetails,
    /,
) -> Handle: ...
def graph_from_lines(
    lines: PackedShapes,
    costs: bytes | None,
    reverse_costs: bytes | None,
    speeds: bytes | None,
    directions: Texts | None,
    edge_rule: int,
    ids: Texts | None,
    lonlat: bool,
    planar: bool,
    /,
) -> Handle: ...

# edges.c
def edge_ids(graph: Handle, edges: bytes, /) -> list[str]: ...
def graph_bends(graph: Handle, /) -> tuple[Indices, Floats, NDArray[np.uint8]]: ...
def list_edges(graph: Handle, /) -> None: ...
def present_edges(on: Handle, route: Answer, /) -> bytes | None: ...
def trace_route(on: Handle, route: Answer, /) -> Traced: ...

# stops.c
def put(on: Handle, snap: float, positions: bytes, /) -> _Placed[tuple[Nodes, Floats]]: ...
def graph_cuts(graph: Handle, /) -> NDArray[np.uint8]: ...
def graph_cut(
    graph: Handle, stops: bytes, cuts: bytes, ids: Texts, crs: str, details: EdgeDetails, /
) -> Handle: ...

# terrain.c
def grid_terrain(grid: Handle, /) -> Terrain | None: ...
def read_slope_table(path: bytes, /) -> SlopeTable: ...
def heights_unit(unit: str, crs: str, /) -> float: ...
def check_heights(lowest: float, highest: float, marked: bool, placed: bool, /) -> None: ...
def grid_slope(grid: Handle, /) -> int: ...
def gives_seconds(slope: int, bare: bool, /) -> bool: ...
def set_seconds(on: Handle, seconds: bool, /) -> None: ...

# systems.c
def raster_info(grid: Handle, /) -> RasterInfo: ...
def set_raster_info(grid: Handle, info: RasterInfo, /) -> None: ...
def speed_cost(on: Handle, speed: float, /) -> float: ...
def system_wkt(text: str, /) -> str: ...
def system_in_degrees(text: str, /) -> bool: ...
def convert(source: str, target: str, positions: bytes, /) -> Floats: ...

# the settled rules, the rows' heights and widths, the frame, and the terrain's unit
def measure(
    shape: tuple[int, ...], rules: Rules, placing: Placing, terrain: Terrain | None, /
) -> tuple[list[float], bytes | None, bytes | None, Frame, float]: ...

# shapes.c
def cover(on: Handle, shapes: PackedShapes, snap: float = ..., /) -> Ends: ...
def trace_isochrones(on: Handle, reach: Reach, levels: bytes, /) -> Traced: ...
def write_isochrones(on: Handle, reach: Reach, levels: bytes, path: bytes, /) -> None: ...
def trace_catchments(graph: Handle, catchments: Catchments, /) -> Traced: ...
def write_catchments(graph: Handle, catchments: Catchments, path: bytes, /) -> None: ...

# travel.c
def corridor(
    on: Handle,
    sources: bytes,
    start_costs: bytes | None,
    targets: bytes,
    target_costs: bytes | None,
    direction: int,
    max_cost: float,
    algorithm: int,
    threads: int,
    progress: _Progress | None,
    /,
) -> tuple[int, Floats, Floats | None]: ...
def matrix(
    on: Handle,
    sources: bytes,
    targets: bytes,
    max_cost: float,
    algorithm: int,
    threads: int,
    progress: _Progress | None,
    /,
) -> Floats: ...
def write_matrix(
    on: Handle, path: bytes, sources: NamedPoints, targets: NamedPoints, costs: bytes, /
) -> None: ...

# map.c
def outline(on: Handle, /) -> tuple[int, int, int, int, bool]: ...
def describe(on: Handle, /) -> Info: ...
def survey(on: Handle, /) -> tuple[int, int, float, float]: ...
def map_costs(on: Handle, own: bool, /) -> Floats: ...
def map_cost(on: Handle, node: int, /) -> float: ...
def graph_edges(graph: Handle, own: bool, /) -> NDArray[np.uint8]: ...
def without_edits(on: Handle, function: Callable[[], _T], /) -> _T: ...
def graph_positions(graph: Handle, /) -> bytes | None: ...

# snap.c
def snap(on: Handle, node: int, radius: float, /) -> int: ...
def snap_sources(
    on: Handle, radius: float, sources: Ends, targets: Ends = ..., /
) -> tuple[Nodes, Nodes, list[tuple[int, bool]]]: ...
def snap_places(
    on: Handle, farms: bytes, barns: bytes, radius: float, /
) -> tuple[Nodes, Nodes]: ...

# edit.c
def edit(on: Handle, verb: int, a: int | bytes, b: int | bytes | None, cost: float, /) -> None: ...
def set_costs(on: Handle, nodes: bytes, costs: bytes, /) -> None: ...
def block_edges(graph: Handle, edges: bytes, /) -> None: ...
def grid_write(grid: Handle, row: int, column: int, array: NDArray[Any], kind: int, /) -> None: ...
def assign(on: Handle, other: Handle, /) -> None: ...
def checkpoint(on: Handle, /) -> None: ...
def undo(on: Handle, /) -> None: ...

# search.c
def find(searcher: Handle, start: int, goals: int | bytes, options: RouteOptions, /) -> Answer: ...
def resume(searcher: Handle, budget: int, /) -> Answer: ...
def route_hint(on: Handle, route: Answer, /) -> str | None: ...
def searcher_explored(searcher: Handle, /) -> Mask: ...
def replanner_explored(replanner: Handle, /) -> Mask: ...

# replan.c
def replanner_create(
    on: Handle,
    start: int,
    goal: int,
    algorithm: int,
    options: RouteOptions,
    margin: float,
    from_goal: bool,
    /,
) -> Handle: ...
def set_start(replanner: Handle, node: int, /) -> None: ...
def set_goal(replanner: Handle, node: int, /) -> None: ...
def carry_over(replanner: Handle, graph: Handle, /) -> Handle: ...
def plan(replanner: Handle, budget: int, /) -> tuple[Answer, bool]: ...
def estimates(replanner: Handle, node: int, /) -> tuple[float, float, bool]: ...

# batch.c
def batch_costs(
    batch: Handle, starts: bytes, goals: bytes, options: RouteOptions, progress: _Progress | None, /
) -> Floats: ...
def batch_routes(
    batch: Handle, starts: bytes, goals: bytes, options: RouteOptions, progress: _Progress | None, /
) -> list[Answer]: ...

# field.c
def field_compute(
    field: Handle,
    sources: bytes,
    start_costs: bytes | None,
    direction: int,
    max_cost: float,
    progress: _Progress | None,
    algorithm: int = ...,
    /,
) -> int: ...
def field_update(field: Handle, /) -> int: ...
def field_summary(field: Handle, /) -> tuple[int, float]: ...
def field_distances(field: Handle, /) -> Floats: ...
def field_directions(field: Handle, /) -> NDArray[np.int32]: ...
def field_nearest(field: Handle, /) -> NDArray[np.int32]: ...
def field_distance(field: Handle, nodes: int | bytes, /) -> Floats: ...
def field_next(field: Handle, nodes: bytes, /) -> Nodes: ...
def field_route(field: Handle, node: int, shape: int, /) -> Answer: ...

# site.c
# the first number of barns or -1 for any, the length of a range or 0, and whether the first is
# only what the map's file states, or 0
BarnCounts: TypeAlias = tuple[int, int, bool]
# objective, within, share, direction, gap, time limit, threads, surface, progress
Search: TypeAlias = tuple[int, float, float, int, float, float, int, bool, _Progress | None, int]
# weights, loads, whether those came as a keyword, only loads, cut-off
Demand: TypeAlias = tuple[bytes | None, bytes | None, bool, bool, int]
# allowed, capacity, capacities, opening cost, opening costs, whether those came as a keyword,
# existing barns, and their capacities
Supply: TypeAlias = tuple[
    bytes | None, float, bytes | None, float, bytes | None, bool, bytes, bytes | None
]
SiteRequest: TypeAlias = tuple[BarnCounts, Search, Demand, Supply]
# the fields of Answer in _site_answer.py
SitingAnswer: TypeAlias = tuple[Any, ...]
# the answers, the surface, whether loads and opening costs counted, and what stopped the search
SiteResult: TypeAlias = tuple[list[SitingAnswer], Floats | None, bool, bool, BaseException | None]

def site(on: Handle, farms: bytes | None, request: SiteRequest, /) -> SiteResult: ...
def check_site_columns(columns: Handle, costs: bytes, rows: int, /) -> None: ...
def site_matrix(
    columns: Handle, costs: bytes, rows: int, request: SiteRequest, /
) -> SiteResult: ...

# siting.c
def catchments(on: Handle, siting: SitingAnswer, /) -> NDArray[np.int32]: ...
def siting_routes(on: Handle, siting: SitingAnswer, shape: int, /) -> list[Answer]: ...

# the unserved weight, the mean, the worst and the shares
def siting_access(
    siting: SitingAnswer, weights: bytes, before: bool, levels: bytes, /
) -> tuple[float, float, float, Floats]: ...

# study.c
# the answers, the first number of barns of a range or -1, levels, farms, barns, candidates
Study: TypeAlias = tuple[
    tuple[SitingAnswer, ...],
    int,
    bytes,
    tuple[bytes, bytes, bytes | None, Texts | None, bool, bool],
    tuple[Texts | None, bool],
    tuple[bytes, Texts],
]

def write_study(on: Handle | None, file: int, path: bytes, study: Study, /) -> None: ...

# load.c
def load(path: bytes, options: LoadOptions, rules: Rules, terrain: Terrain | None, /) -> Handle: ...
def set_options(on: Handle, options: LoadOptions | None, coords: int, /) -> None: ...
def reload(on: Handle, path: bytes, /) -> None: ...
def origin(on: Handle, /) -> tuple[Any, ...]: ...

# points.c
def node_ids(on: Handle, /) -> list[str]: ...
def find_id(on: Handle, name: str, /) -> int: ...
def locate(on: Handle, coords: int, snap: float, positions: bytes, /) -> Nodes: ...
def positions(on: Handle, coords: int, nodes: bytes, /) -> Floats: ...
def cells(nodes: bytes, width: int, /) -> Indices: ...

# places.c
# nodes, weights, ids, loads, capacities, named, only loads, population, those off the map, moved
Places: TypeAlias = tuple[
    bytes,
    bytes,
    list[str] | None,
    bytes | None,
    bytes | None,
    bool,
    bool,
    bool,
    tuple[int, float],
    bytes | None,
]
# allowed, capacities, opening costs, and the nodes that have ids with those
Candidates: TypeAlias = tuple[bytes, bytes | None, bytes | None, bytes, list[str]]

def place_population(
    on: Handle, cells: Floats, place: tuple[tuple[float, ...], str] | None, cut_off: int, /
) -> Places: ...
def sites_create(count: int, ids: Texts | None, /) -> Handle: ...
def gather_candidates(
    on: Handle, covered: Ends, capacities: bytes | None, opening_costs: bytes | None, /
) -> Candidates: ...

# titles.c
def title_rank(title: str, role: str, /) -> int: ...
def title_fits_amounts(title: str, /) -> bool: ...
def cost_label_of(label: str, /) -> int: ...

# files.c
def read_farms(
    on: Handle, path: bytes, options: ReadOptions, cut_off: int, /
) -> _Placed[Places]: ...
def read_barns(on: Handle, path: bytes, options: ReadOptions, /) -> _Placed[Places]: ...
def read_places(on: Handle, path: bytes, options: ReadOptions, /) -> _Placed[Places]: ...
def read_sources(on: Handle, path: bytes, options: ReadOptions, /) -> _Placed[Ends]: ...
def read_allowed(on: Handle, path: bytes, options: ReadOptions, /) -> _Placed[Candidates]: ...
def extend_point_set(
    on: Handle, existing: bytes | None, allowed: bytes, /
) -> tuple[Handle, Places | None, Candidates] | None: ...
def read_matrix(
    path: bytes, farms: bytes | None, options: ReadOptions, /
) -> tuple[Floats, Places, Handle]: ...
def read_queries(
    on: Handle, path: bytes, options: ReadOptions, /
) -> _Placed[tuple[bytes | None, bytes | None, bytes | None]]: ...

# output.c
def write_values(on: Handle, path: bytes, values: bytes, name: str, /) -> None: ...
def write_labels(on: Handle, path: bytes, labels: bytes, name: str, /) -> None: ...
def write_directions(on: Handle, path: bytes, next_nodes: bytes, /) -> None: ...
def write_route(on: Handle, path: bytes, route: Answer, /) -> None: ...
def write_routes(
    on: Handle, path: bytes, routes: tuple[Answer, ...], ids: Texts | None, /
) -> None: ...
def write_bytes(on: Handle | None, path: bytes, content: bytes, /) -> None: ...

# picture.c
def draw(
    on: Handle, kind: int, subject: tuple[object, ...], wishes: tuple[object, ...], /
) -> bytes: ...
def draw_curve(
    study: Study, seconds: bool, title: str | None, size: int, name: bytes, /
) -> bytes: ...

# fork.c
def before_fork() -> None: ...
def after_fork_in_parent() -> None: ...
def after_fork_in_child() -> None: ...

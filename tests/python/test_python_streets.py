"""Positions on streets."""

import copy
import gc
import json
import pickle
import subprocess
import weakref
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import geopandas as gpd
import numpy as np
import pytest
import shapely
from python_streets import CRS, addresses, costs_between, save_graphml, town, with_addresses

import wayfield
from wayfield import Graph

PLACES = addresses(12)
COSTS = costs_between(town(), PLACES)
MOVED = with_addresses(town(), PLACES)[1]


def near(values):
    return pytest.approx(values, abs=1e-3)


def revived(value):
    return pickle.loads(pickle.dumps(value))


@pytest.fixture
def graph(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    made = Graph.from_networkx(town())
    yield made
    assert made.shape == (len(town()),)


def as_frame(positions):
    return gpd.GeoDataFrame(geometry=shapely.points(positions), crs=CRS).to_crs(4326)


def as_file(positions):
    path = Path(f"places{len(list(Path().glob('places*')))}.csv")
    np.savetxt(path, positions, "%.17g", ",", header="x,y", comments="")
    return path


FORMS = pytest.mark.parametrize("form", [np.array, np.ndarray.tolist, as_frame, as_file])


def close_route(graph, route):
    """Blocks the street in its middle."""
    edges, edge = graph.edges(), route.edge_indices[len(route.edge_indices) // 2]
    graph.block(graph.ids[edges.tails[edge]], graph.ids[edges.heads[edge]])


# ---- Every question ----


def test_a_route_runs_between_the_nearest_points_of_streets(graph):
    route = graph.path(tuple(PLACES[0]), shapely.Point(PLACES[1]))
    assert (route.cost, route.start_moved, route.goal_moved) == near((COSTS[0, 1], *MOVED[:2]))
    assert shapely.geometry.shape(route).length == near(route.cost)
    assert np.hypot(*(route.line[[0, -1]] - PLACES[:2]).T) == near(MOVED[:2])
    assert route.graph.to_world(route.cells)[0] == near(route.line[0])


def test_the_nearest_of_several_goals_also_after_a_pause(graph):
    best = COSTS[0, 1:].argmin()
    paused = graph.path(PLACES[0], PLACES[1:], budget=1, algorithm="dijkstra")
    for route in graph.path(PLACES[0], as_frame(PLACES[1:])), paused.resume():
        assert (route.goal_index, route.goal_moved) == (best, near(MOVED[1 + best]))


def test_a_batch_lists_no_edge_twice_for_other_routes_stops(graph):
    routes = graph.paths(PLACES[0], PLACES)
    assert routes.costs == near(COSTS[0])
    assert [route.goal_moved for route in routes] == near(MOVED)
    assert [route.edges for route in routes] == [graph.path(PLACES[0], p).edges for p in PLACES]
    assert graph.path_costs(PLACES[:, None], PLACES) == near(COSTS)


@FORMS
def test_matrices_fields_and_corridors(graph, form):
    assert graph.matrix(form(PLACES[:5]), form(PLACES[3:])) == near(COSTS[:5, 3:])
    field = graph.field(form(PLACES[:3]), direction="to", start_costs=[0, 10, 20])
    assert field.distance(PLACES) == near((COSTS[:, :3] + [0, 10, 20]).min(axis=1))
    assert field.distances.shape == field.graph.shape
    assert graph.corridor(form(PLACES[:2]), form(PLACES[2:4])).cost == near(COSTS[:2, 2:4].min())


def test_a_field_tells_its_moves(graph):
    field = graph.field(PLACES[:1], direction="to")
    route = field.route(PLACES[4])
    assert field.sources_moved == near(MOVED[:1])
    assert (route.cost, route.start_moved, route.goal_moved) == near((COSTS[4, 0], *MOVED[[4, 0]]))


@FORMS
def test_a_siting_among_candidates(graph, form):
    siting = graph.site(form(PLACES[:7]), allowed=form(PLACES[8:]), existing=form(PLACES[7:8]))
    totals = np.minimum(COSTS[:7, 8:], COSTS[:7, 7:8]).sum(axis=0)
    assert siting.total == near(totals.min())
    assert [*siting.moved, *siting.existing_moved] == near(MOVED[:8])
    for each in siting, revived(siting):
        assert graph.matrix(each.farms, each.sites).min(axis=1) == near(siting.costs)
        gap = each.site_positions()[0] - PLACES[8 + totals.argmin()]
        assert np.hypot(*gap) == near(MOVED[8 + totals.argmin()])


def test_files_that_were_read_apart_keep_their_places_and_columns(graph):
    rows = "".join(f"d{i},{x},{y},{i}\n" for i, (x, y) in enumerate(PLACES[8:].tolist()))
    Path("land.csv").write_text("id,x,y,opening_cost\n" + rows)
    read = graph.read_farms(as_file(PLACES[:7])), graph.read_barns(as_file(PLACES[7:8]))
    totals = np.minimum(COSTS[:7, 8:], COSTS[:7, 7:8]).sum(axis=0) + range(4)
    records = *read, graph.read_allowed("land.csv")
    for farms, barns, land in records, revived(records):
        siting = graph.site(farms, 1, existing=barns, allowed=land)
        assert (siting.total, siting.site_ids[0]) == (near(totals.min()), f"d{totals.argmin()}")
    np.savetxt(
        "trips.csv", np.c_[PLACES[:3], PLACES[3:6]], "%.17g", ",", header="sx,sy,gx,gy", comments=""
    )
    assert graph.path_costs(*graph.read_queries("trips.csv")[:2]) == near(COSTS.diagonal(3)[:3])


def test_arrays_over_the_graph_leave_out_its_stops(graph):
    nodes, everywhere = graph.ids, np.ones(graph.shape, bool)
    weights, prices = np.arange(len(nodes)), np.arange(len(nodes)) % 3
    before = graph.matrix(nodes, PLACES[:1])
    best = (weights @ np.minimum(graph.matrix(nodes), before) + prices).min()
    terms = {"weights": weights, "allowed": everywhere, "opening_costs": prices}
    for farms in None, everywhere:
        assert graph.site(farms, 1, existing=PLACES[:1], **terms).total == near(best)
    assert len(graph.with_stops(PLACES).graph.site().farms) == len(nodes)


# ---- The command line ----


@pytest.mark.parametrize("direction", ["from", "to"])
def test_the_command_line_writes_the_same_files(program, graph, direction):
    save_graphml(town(), "town.graphml")
    graph, some, more = wayfield.load("town.graphml"), as_file(PLACES[:3]), as_file(PLACES[3:])

    def check(line, **writers):
        outputs = [word for name in writers for word in (f"--{name}", f"{name}.geojson")]
        command, *rest = line.split()
        done = subprocess.check_output(
            [program, command, "town.graphml", *rest, *outputs, "--json"]
        )
        for name, write in writers.items():
            write("ours.geojson")
            assert Path("ours.geojson").read_text() == Path(f"{name}.geojson").read_text(), name
        return json.loads(done)

    route = graph.path(*PLACES[:2])
    start, goal = (f"{x},{y}" for x, y in PLACES[:2].tolist())
    told = check(f"path --from {start} --to {goal}", out=lambda to: graph.write_routes(to, route))
    assert (told["cost"], told["start_moved"]) == pytest.approx((route.cost, route.start_moved))
    assert (told["edges"], told["line"]) == (route.edges, near(route.line))

    way = f"--direction {direction}"
    field = graph.field(some, direction=direction)
    lines = {
        "isochrones": field.isochrones([90, 200]).write,
        "nearest": field.catchment_lines().write,
    }
    check(f"field --sources {some} {way} --levels 90,200", **lines)
    corridor = graph.corridor(some, more, direction=direction).isochrones(300)
    check(f"field --sources {some} --targets {more} {way} --levels 300", isochrones=corridor.write)
    siting = graph.site(more, 2, existing=some, direction=direction)
    lines = {"catchments": siting.catchment_lines().write, "routes": siting.write_routes}
    check(f"site {more} --barns 2 --existing {some} {way}", **lines)


def test_catchments_share_out_all_streets(graph):
    lines = graph.field(PLACES[:3]).catchment_lines()
    frame = gpd.GeoDataFrame.from_features(lines, crs=lines.crs)
    whole = shapely.union_all([line for *_, line in town().edges(data="geometry")])
    assert (frame["source"].tolist(), frame.crs) == ([0, 1, 2], CRS)
    assert frame.length.sum() == near(whole.length)


def test_pictures_are_of_the_graph_with_stops(graph):
    route = graph.path(*PLACES[:2])
    assert graph.picture(route).png == route.picture().png != graph.picture().png
    for answer in graph.field(PLACES[:2]), graph.site(PLACES), graph.paths(PLACES[0], PLACES):
        assert answer.picture().png.startswith(b"\x89PNG")


# ---- Edits ----


def test_stops_are_paid_for_once_and_follow_edits(graph):
    stops = graph.with_stops(PLACES)
    assert (stops.moved, stops.graph.source) == (near(MOVED), graph)
    route, field = stops.graph.path(*PLACES[:2]), graph.field(PLACES[0])
    assert route.graph is stops.graph
    graph.checkpoint()
    close_route(graph, route)
    edited = graph.matrix(PLACES)
    assert edited[0, 1] > route.cost
    assert stops.graph.matrix(stops.nodes) == near(edited)
    for stale in lambda: field.isochrones(50), lambda: field.distance(PLACES):
        with pytest.raises(ValueError, match="has been edited"):
            stale()
    field.update()
    assert field.distance(PLACES) == near(edited[0])
    graph.undo()
    assert stops.graph.matrix(PLACES) == near(COSTS)


@pytest.mark.parametrize("algorithm", ["auto", "lpa", "hierarchy"])
def test_a_replanner_follows_edits_and_moves(graph, algorithm):
    ends = [graph.ids[0], graph.ids[-1]]
    replanner = graph.replanner(*ends, algorithm=algorithm)
    graph.checkpoint()
    for step, place in enumerate(PLACES[:6]):
        (replanner.set_start, replanner.set_goal)[step % 2](place)
        ends[step % 2] = place
        route = replanner.plan()
        assert (route.start_moved, route.goal_moved)[step % 2] == near(MOVED[step])
        assert route.cost == near(graph.path(*ends).cost)
        close_route(graph, route)
        assert replanner.plan().cost == near(graph.path(*ends).cost)
        graph.undo()


def test_threads_ask_while_another_edits(graph):
    route, stops = graph.path(*PLACES[:2]), graph.with_stops(PLACES[:2]).graph
    graph.checkpoint()
    close_route(graph, route)
    either = near(route.cost), near(graph.path(*PLACES[:2]).cost)

    def work(index):
        if index == 0:
            for _ in range(100):
                graph.undo()
                close_route(graph, route)
        return [(graph, stops)[index % 2].path(*PLACES[:2]).cost for _ in range(100)]

    with ThreadPoolExecutor(4) as pool:
        assert all(cost in either for costs in pool.map(work, range(4)) for cost in costs)


# ---- Lifetimes and pickles ----


def test_answers_outlive_their_graph():
    graph = Graph.from_networkx(town())
    first = graph.with_stops(PLACES[:2]).graph
    route, field = first.path(*PLACES[2:4]), first.field(PLACES[4])
    replanner, gone = first.replanner(*PLACES[5:7]), weakref.ref(graph)
    del graph, first
    gc.collect()
    assert gone() is None
    assert route.graph.path(*PLACES[2:4]).edges == route.edges
    assert field.distance(PLACES) == near(COSTS[4])
    assert replanner.plan().cost == near(COSTS[5, 6])


def test_a_route_keeps_no_copy_of_the_graph(graph):
    route = graph.path(*PLACES[:2])
    assert route.graph.shape == (graph.shape[0] + 2,)
    held = weakref.ref(route.graph._native)
    assert held() is None


@pytest.mark.parametrize("twin_of", [revived, copy.deepcopy])
def test_copies_keep_stops_exactly(graph, twin_of):
    stops, route = graph.with_stops(PLACES[:6]), graph.path(*PLACES[:2])
    close_route(graph, route)
    source, twin, kept = twin_of((graph, stops, route))
    assert np.array_equal(twin.graph.matrix(twin.nodes), stops.graph.matrix(stops.nodes))
    assert twin.graph.ids.tolist() == stops.graph.ids.tolist()
    source.assign(Graph.from_networkx(town()))
    assert twin.graph.matrix(PLACES) == near(COSTS)
    assert (kept.edges, kept.nodes, kept.goal_moved) == (route.edges, route.nodes, route.goal_moved)
    assert kept.__geo_interface__ == source.path(*PLACES[:2]).__geo_interface__
    assert b"wayfield._" not in pickle.dumps((stops, route, graph.site(PLACES)))


# ---- Misuse ----


@pytest.mark.parametrize(
    ("call", "words"),
    [
        (lambda g: g.path((0.0, 0.0), PLACES[0]), "far from every street"),
        (lambda g: g.path((np.nan, 0.0), PLACES[0]), "not a place"),
        (lambda g: g.matrix(PLACES, snap=0.01), "far from every street"),
        (lambda g: g.with_stops(PLACES, snap=0), "far from every street"),
        (lambda g: g.block(PLACES[0]), "takes nodes"),
        (lambda g: g.block(shapely.Point(PLACES[0])), "takes nodes"),
        (lambda g: g.with_stops(PLACES).graph.block(g.ids[0]), "edit that one"),
        (lambda g: g.with_stops(PLACES).graph.undo(), "edit that one"),
        (lambda g: g.to_world(g.path(*PLACES[:2]).cells), "stops of another request"),
        (lambda g: g.write_routes("a.csv", [g.path(PLACES[0], p) for p in PLACES]), "different"),
        (lambda g: g.write_routes("a.csv", revived(g.path(*PLACES[:2]))), "this graph lacks"),
        (lambda _: Graph.from_edges([0], [1]).with_stops(PLACES), "not streets"),
        (lambda _: Graph.from_lines(shapely.LineString([(0, 0), (1, 0)])).field((1, 0)), "floats"),
    ],
)
def test_misuse_is_refused(graph, call, words):
    with pytest.raises(ValueError, match=words):
        call(graph)

"""Places on streets, against a town that shapely cuts and networkx searches.

Towns lie on the equator, where a degree is as long in both directions."""

import csv
import json
import random
from itertools import groupby, pairwise, product
from math import inf, radians
from pathlib import Path
from typing import NamedTuple

import networkx as nx
import numpy as np
import pyogrio
import pytest
import shapely
from shapely import LineString, Point

METRES = 6371008.8 * radians(1)  # in a degree
SIDE, BLOCK = 4, 0.002
SAMPLES = 200  # along a piece of street


def near(value):
    return pytest.approx(value, rel=1e-6, abs=1e-3)


def text(position):
    return f"{position[0]},{position[1]}"


def rows_of(name):
    with Path(name).open(encoding="utf-8", newline="") as file:
        return list(csv.DictReader(file))


def features_of(name):
    """The attributes and geometry of each."""
    about, _, geometries, columns = pyogrio.raw.read(name)
    return [
        (dict(zip(about["fields"], row, strict=True)), shapely.from_wkb(geometry) or LineString())
        for geometry, *row in zip(geometries, *columns, strict=True)
    ]


class Street(NamedTuple):
    id: str
    line: LineString
    one_way: bool = False
    pace: float = 1  # the cost of a metre

    @property
    def cost(self):
        return self.line.length * METRES * self.pace


class Piece(NamedTuple):
    street: Street
    ends: tuple
    begin: float  # degrees along the street
    end: float

    @property
    def cost(self):
        return (self.end - self.begin) * METRES * self.street.pace


def write_layer(name, streets):
    features = [
        {
            "type": "Feature",
            "properties": {"id": s.id, "cost": s.cost, "oneway": "yes" if s.one_way else "no"},
            "geometry": s.line.__geo_interface__,
        }
        for s in streets
    ]
    Path(name).write_text(json.dumps({"type": "FeatureCollection", "features": features}))
    return name


def write_osm(name, streets):
    ids, ways = {}, []
    for street in streets:
        refs = "".join(f'<nd ref="{ids.setdefault(p, len(ids) + 1)}"/>' for p in street.line.coords)
        way = '<tag k="oneway" v="yes"/>' * street.one_way
        ways.append(f'<way id="{street.id}">{refs}<tag k="highway" v="residential"/>{way}</way>')
    nodes = [f'<node id="{n}" lon="{x:.7f}" lat="{y:.7f}"/>' for (x, y), n in ids.items()]
    Path(name).write_text("\n".join(['<osm version="0.6">', *nodes, *ways, "</osm>"]))
    return f"{name} --travel car --column cost=length"


class Town:
    """A lattice of bent streets, of which only inner ones are one-way, so none is stranded."""

    def __init__(self, kind, seed):
        self.random = random.Random(seed)
        self.kind = kind
        self.streets = []
        corners = {at: self.around(*at) for at in product(range(SIDE), repeat=2)}
        for (x, y), (dx, dy) in product(corners, [(1, 0), (0, 1)]):
            if (x + dx, y + dy) in corners:
                bend = self.around(x + dx / 2, y + dy / 2)
                line = LineString([corners[x, y], bend, corners[x + dx, y + dy]])
                one_way = dy == 1 and 0 < x < SIDE - 1
                pace = self.random.uniform(1, 3) if kind == "geojson" else 1
                line = self.random.choice([line, line.reverse()])
                self.streets.append(Street(str(100 + len(self.streets)), line, one_way, pace))
        save = write_osm if kind == "osm" else write_layer
        self.map = save(f"town.{kind}", self.streets)

    def around(self, *at):
        return tuple(round((value + self.random.uniform(-0.1, 0.1)) * BLOCK, 7) for value in at)

    def places(self, count):
        return [
            self.around(self.random.uniform(0, SIDE - 1), self.random.uniform(0, SIDE - 1))
            for _ in range(count)
        ]

    def street_of(self, place):
        return min(self.streets, key=lambda street: street.line.distance(Point(place)))

    def stop(self, place):
        line = self.street_of(place).line
        return line.interpolate(line.project(Point(place)))

    def moved(self, place):
        return self.stop(place).distance(Point(place)) * METRES

    def pieces(self, places):
        """Nodes go by their positions, and stops by those of their places."""
        homes = {place: self.street_of(place) for place in places}
        for street in self.streets:
            line = street.line
            stops = sorted((line.project(Point(p)), p) for p in homes if homes[p] is street)
            nodes = [(0, line.coords[0]), *stops, (line.length, line.coords[-1])]
            for (begin, a), (end, b) in pairwise(nodes):
                yield Piece(street, (a, b), begin, end)

    def graph(self, places, closed=()):
        graph = nx.DiGraph()
        for piece in self.pieces(places):
            graph.add_nodes_from(piece.ends)
            if piece.street.id not in closed:
                graph.add_edge(*piece.ends, weight=piece.cost, id=piece.street.id)
                if not piece.street.one_way or piece.cost == 0:
                    graph.add_edge(*piece.ends[::-1], weight=piece.cost, id=piece.street.id)
        return graph

    def cost(self, start, goal, closed=()):
        return nx.dijkstra_path_length(self.graph([start, goal], closed), start, goal)

    def edges(self, start, goal):
        graph = self.graph([start, goal])
        steps = [graph.edges[step] for step in pairwise(nx.dijkstra_path(graph, start, goal))]
        return [name for name, _ in groupby(step["id"] for step in steps if step["weight"] > 0)]

    def samples(self, places):
        """Points all along the streets, and the length that each stands for."""
        parts = (np.arange(SAMPLES) + 0.5) / SAMPLES
        points, lengths = [], []
        for street, _, begin, end in self.pieces(places):
            points += list(street.line.interpolate(begin + parts * (end - begin)))
            lengths += [(end - begin) / SAMPLES] * SAMPLES
        return np.array(points), np.array(lengths)

    def field(self, places, sources, direction):
        """The cost of each of the samples."""
        graph = self.graph(places)
        graph = graph if direction == "from" else graph.reverse()
        costs = nx.multi_source_dijkstra_path_length(graph, sources)
        parts = (np.arange(SAMPLES) + 0.5) / SAMPLES
        field = []
        for piece in self.pieces(places):
            a, b = piece.ends
            by_a = costs[a] + parts * piece.cost if graph.has_edge(a, b) else inf
            by_b = costs[b] + (1 - parts) * piece.cost if graph.has_edge(b, a) else inf
            field += list(np.minimum(by_a, by_b))
        return np.array(field)

    def check_lines(self, lines, places, within):
        """The lines hold the samples that are within, and nothing else, once."""
        points, lengths = self.samples(places)
        held = shapely.dwithin(lines, points, 3e-9)
        assert np.array_equal(held[lengths > 0], within[lengths > 0])
        assert lines.length == pytest.approx(lengths[within].sum(), abs=10 * lengths.max())


@pytest.fixture(params=[("geojson", 1), ("geojson", 2), ("osm", 3)], ids=str)
def town(cli, request):
    return Town(*request.param)


@pytest.fixture
def table(write):
    def save(name, places):
        write(name, "lon,lat", *map(text, places))
        return name

    return save


def along(street, share):
    return street.line.interpolate(share, normalized=True).coords[0]


def trip(start, goal):
    return f"--from={text(start)} --to={text(goal)}"


@pytest.mark.parametrize("algorithm", ["auto", "hierarchy"])
def test_a_route_runs_between_the_nearest_points_of_streets(cli, town, algorithm):
    for start, goal in pairwise(town.places(5)):
        answer = cli.answer(f"path {town.map} {trip(start, goal)} --algorithm {algorithm}")
        assert answer["cost"] == near(town.cost(start, goal))
        assert answer["start_moved"] == near(town.moved(start))
        assert answer["goal_moved"] == near(town.moved(goal))
        assert list(map(str, answer["edges"])) == town.edges(start, goal)
        assert Point(answer["line"][0]).distance(Point(start)) * METRES == near(town.moved(start))


def test_two_places_on_a_one_way_street_are_a_block_apart_against_it(cli, town):
    street = next(street for street in town.streets if street.one_way)
    first, second = along(street, 0.2), along(street, 0.7)
    assert cli.answer(f"path {town.map} {trip(first, second)}")["cost"] == near(street.cost / 2)
    back = cli.answer(f"path {town.map} {trip(second, first)}")
    assert back["cost"] == near(town.cost(second, first))
    assert str(back["edges"][0]) == str(back["edges"][-1]) == street.id
    assert cli.answer(f"path {town.map} {trip(first, first)}")["cost"] == 0


def test_snap_limits_how_far_a_place_moves(cli, town):
    start, goal = sorted(town.places(2), key=town.moved)
    line = f"path {town.map} {trip(start, goal)} --snap"
    assert cli.answer(f"{line} {town.moved(goal) + 0.01}")["status"] == "found"
    assert "far from every street" in cli.refusal(f"{line} {town.moved(goal) - 0.01}")


@pytest.mark.parametrize("out", ["routes.geojson", "routes.gpkg"])
def test_a_batch_writes_lines_along_the_streets(cli, town, write, out):
    trips = list(pairwise(town.places(30)))
    write("trips.csv", "sx,sy,gx,gy", *(f"{text(a)},{text(b)}" for a, b in trips))
    answer = cli.answer(f"batch {town.map} trips.csv --out {out}")
    assert answer["costs"] == near([town.cost(*each) for each in trips])
    assert answer["starts_moved"] == near([town.moved(start) for start, _ in trips])
    assert answer["goals_moved"] == near([town.moved(goal) for _, goal in trips])
    streets = {street.id: street.line.buffer(1e-8) for street in town.streets}
    for each, (fields, line) in zip(trips, features_of(out), strict=True):
        assert fields["edges"].split(";") == town.edges(*each)
        assert shapely.union_all([streets[name] for name in town.edges(*each)]).covers(line)
        assert town.kind != "osm" or line.length * METRES == near(fields["cost"])


def test_a_table_of_routes_leaves_out_the_stops_of_others(cli, town, write):
    street = town.streets[0]
    ends = [(along(street, 0.1), along(street, 0.9)), (along(street, 0.6), along(street, 0.4))]
    write("trips.csv", "from,to", *(f'"{text(a)}","{text(b)}"' for a, b in ends), '1,"0.001,0"')
    answer = cli.answer(f"batch {town.map} trips.csv --out routes.csv")
    assert answer["starts_moved"][2] is None
    steps = [(row["route"], row["step"], row["edge"]) for row in rows_of("routes.csv")]
    expected = [("1", "0", street.id), ("1", "1", ""), ("2", "0", street.id), ("2", "1", "")]
    assert steps[:4] == expected


@pytest.mark.parametrize("algorithm", ["dijkstra", "hierarchy"])
def test_a_matrix_joins_the_places_of_two_files(cli, town, table, algorithm):
    sources, targets = town.places(8), town.places(6)
    files = f"{table('from.csv', sources)} {table('to.csv', targets + sources[:1])}"
    answer = cli.answer(f"matrix {town.map} {files} --out costs.npy --algorithm {algorithm}")
    expected = [[town.cost(a, b) for b in targets + sources[:1]] for a in sources]
    assert np.load("costs.npy") == near(np.array(expected))
    assert answer["sources_moved"] == near(list(map(town.moved, sources)))


@pytest.mark.parametrize("algorithm", ["auto", "lpa", "fresh", "hierarchy"])
def test_a_script_moves_and_blocks_by_position(cli, town, algorithm):
    start, goal, later = town.around(0.4, 0), town.around(3, 2.6), town.around(0, 1.5)
    street = next(s for s in town.streets if s.id == town.edges(start, goal)[2])
    first, middle, last = (text(along(street, share)) for share in (0.2, 0.5, 0.8))
    detour = town.cost(start, goal, closed=[street.id])
    steps = {
        f"block {middle}": detour,
        f"free {middle}": town.cost(start, goal),
        f"block {first} {last}": detour,
        f"move {text(later)}": town.cost(later, goal, closed=[street.id]),
        "undo": town.cost(later, goal),
        f"goal {text(start)}": town.cost(later, start),
    }
    answers = cli.answers(
        f"replan {town.map} {trip(start, goal)} --algorithm {algorithm}",
        "--picture=plans.png",
        "--explored",
        stdin="".join(f"{step}\nplan\n" for step in steps),
    )
    assert [answer["cost"] for answer in answers[1:]] == near(list(steps.values()))
    assert answers[-1]["start_moved"] == near(town.moved(later))


def test_a_script_edits_a_cut_edge_by_the_ids_of_its_ends(cli, town):
    street = town.streets[0]
    start, goal = along(street, 0.25), along(street, 0.75)
    whole = cli.answer(f"path {town.map} {trip(along(street, 0), along(street, 1))} --out r.csv")
    assert whole["cost"] == near(street.cost)
    ends = " ".join(row["node"] for row in rows_of("r.csv"))
    script = f"cost {ends} 10\nplan\nblock {ends}\nplan\nundo\nplan\nundo\nplan\n"
    answers = cli.answers(f"replan {town.map} {trip(start, goal)}", stdin=script)
    half = near(street.cost / 2)
    assert [answer["cost"] for answer in answers] == [half, near(5), None, near(5), half]


def test_a_move_along_the_route_does_not_change_it(cli, town):
    start, goal = town.around(0.4, 0), town.around(3, 2.6)
    street = next(s for s in town.streets if s.id == town.edges(start, goal)[1])
    script = f"move {text(along(street, 0.5))}\nplan\n"
    _, answer = cli.answers(f"replan {town.map} {trip(start, goal)}", stdin=script)
    assert not answer["changed"]
    assert answer["cost"] == near(town.cost(along(street, 0.5), goal))


def test_a_new_map_prices_the_pieces_of_cut_edges(cli):
    town = Town("geojson", 4)
    start, goal, later = town.places(3)
    before = town.cost(later, goal)
    town.streets = [street._replace(pace=town.random.uniform(1, 9)) for street in town.streets]
    write_layer("slow.geojson", town.streets)
    script = f"map slow.geojson\nplan\nmove {text(later)}\nplan\nundo\nplan\n"
    answers = cli.answers(f"replan {town.map} {trip(start, goal)}", stdin=script)
    expected = [town.cost(start, goal), town.cost(later, goal), before]
    assert [answer["cost"] for answer in answers[1:]] == near(expected)


def test_a_map_read_again_lifts_the_blocks_on_stops(cli, town):
    street = town.streets[0]
    ends = trip(along(street, 0.25), along(street, 0.75))
    script = f"block {text(along(street, 0.5))}\nplan\nmap town.{town.kind}\nplan\n"
    first, blocked, again = cli.answers(f"replan {town.map} {ends}", stdin=script)
    assert blocked["cost"] > first["cost"] == again["cost"] == near(street.cost / 2)


def test_a_stop_named_in_degrees_on_projected_streets_is_found_again(cli):
    layer = Path(
        write_layer("town.geojson", [Street("a", LineString([(5e5, 0), (500003, 4)]), True)])
    )
    system = {"type": "name", "properties": {"name": "EPSG:32633"}}
    layer.write_text(json.dumps({**json.loads(layer.read_text()), "crs": system}))
    line = f"path {layer} --coords lonlat --snap 9"
    place = (15.0000123, 0.0000211)
    (name,) = cli.answer(f"{line} {trip(place, place)}")["path"]
    assert cli.answer(f"{line} {trip(place, name)}")["cost"] == 0


def test_an_id_in_a_script_may_hold_a_hash(cli, write):
    nodes = {"a": 0, "a#1": 1, "b": 2}
    write(
        "town.graphml",
        '<graphml><key id="x" for="node" attr.name="x"/><key id="y" for="node" attr.name="y"/>',
        '<graph edgedefault="undirected">',
        *(
            f'<node id="{name}"><data key="x">{x}000</data><data key="y">0</data></node>'
            for name, x in nodes.items()
        ),
        *(f'<edge source="{a}" target="{b}"/>' for a, b in pairwise(nodes)),
        "</graph></graphml>",
    )
    script = "move a#1 # a comment\nplan\nmove 500, 0 # another\nplan\n"
    answers = cli.answers("replan town.graphml --from a --to b", stdin=script)
    assert [answer["cost"] for answer in answers] == [2, 1, 1.5]


@pytest.mark.parametrize(("direction", "suffix"), [("from", "geojson"), ("to", "gpkg")])
def test_isochrones_and_nearest_sources_are_pieces_of_streets(cli, town, table, direction, suffix):
    places = town.places(3)
    cli.run(
        f"field {town.map} --sources {table('sources.csv', places)} --direction {direction}",
        *f"--levels 60,350 --isochrones within.{suffix} --nearest nearest.{suffix}".split(),
    )
    fields = np.array([town.field(places, [place], direction) for place in places])
    within, nearest = features_of(f"within.{suffix}"), features_of(f"nearest.{suffix}")
    assert [about["level"] for about, _ in within] == [350, 60]
    for about, lines in within:
        town.check_lines(lines, places, fields.min(axis=0) <= about["level"])
    for about, lines in nearest:
        town.check_lines(lines, places, fields.argmin(axis=0) == about["source"])
    total = sum(street.line.length for street in town.streets)
    assert sum(lines.length for _, lines in nearest) == pytest.approx(total, rel=1e-5)


@pytest.mark.parametrize("direction", ["from", "to"])
def test_the_isochrones_of_a_corridor_hold_the_detours_within_a_cost(cli, town, direction):
    places = [town.around(0.4, 0), town.around(3, 2.6)]
    start, goal = places if direction == "from" else places[::-1]
    level = 1.2 * town.cost(start, goal)
    cli.run(
        f"field {town.map} {trip(*places)} --direction {direction} --levels {level}",
        "--isochrones=within.geojson",
    )
    ((_, lines),) = features_of("within.geojson")
    through = town.field(places, [start], "from") + town.field(places, [goal], "to")
    town.check_lines(lines, places, through <= level)


@pytest.mark.parametrize("direction", ["from", "to"])
def test_barns_stand_on_streets_and_share_them(cli, town, table, direction):
    farms, allowed = town.places(7), town.places(4)
    answer = cli.answer(
        f"site {town.map} {table('farms.csv', farms)} --allowed {table('allowed.csv', allowed)}",
        *f"-p 2 --gap 0 --direction {direction} --catchments barns.geojson".split(),
        "--sites=sites.geojson",
    )
    way = 1 if direction == "to" else -1
    costs = np.array([[town.cost(*(farm, barn)[::way]) for farm in farms] for barn in allowed])
    assert answer["total"] == near(min(np.minimum(a, b).sum() for a, b in product(costs, costs)))
    assert [farm["moved"] for farm in answer["farms"]] == near(list(map(town.moved, farms)))
    barns = [
        next(place for place in allowed if town.stop(place).dwithin(site, 1e-8))
        for _, site in features_of("sites.geojson")
    ]
    fields = np.array([town.field(barns, [barn], direction) for barn in barns])
    catchments = features_of("barns.geojson")
    assert len(catchments) == 2
    for about, lines in catchments:
        town.check_lines(lines, barns, fields.argmin(axis=0) == about["site"])


def test_the_catchment_of_a_barn_that_covers_ends_at_its_limit(cli, town, table):
    farms, barn = town.places(5), town.places(1)
    cli.run(
        f"site {town.map} {table('farms.csv', farms)} --allowed {table('allowed.csv', barn)}"
        " -p 1 --objective cover --within 500 --catchments barns.gpkg"
    )
    ((_, lines),) = features_of("barns.gpkg")
    town.check_lines(lines, barn, town.field(barn, barn, "to") <= 500)


@pytest.mark.parametrize("name", ["a,b", 'say "so"', "=1+1", "007"])
def test_the_ids_of_edges_stay_text(cli, name):
    first = Street(name, LineString([(0, 0), (BLOCK, 0)]))
    second = Street("next", LineString([(BLOCK, 0), (BLOCK, BLOCK)]))
    layer = write_layer("town.geojson", [first, second])
    line = f"path {layer} {trip(along(first, 0.5), along(second, 0.5))} --out"
    assert cli.answer(f"{line} route.csv")["edges"] == [name, "next"]
    guarded = f"'{name}" if name.startswith("=") else name  # or a spreadsheet would run it
    assert [row["edge"] for row in rows_of("route.csv")] == [guarded, "next", ""]
    for out in ["route.geojson", "route.gpkg"]:
        cli.run(f"{line} {out}")
        assert features_of(out)[0][0]["edges"] == f"{name};next"


def test_a_plain_graph_lists_the_cheapest_of_parallel_edges_when_asked(cli, write):
    write("edges.csv", "id,from,to,cost", "slow,a,b,5", "fast,a,b,2", "last,b,c,1")
    line = "path edges.csv --from a --to c --out route.csv"
    assert "fast" not in cli.text(line)
    assert "edge" not in rows_of("route.csv")[0]
    assert cli.answer(line)["edges"] == ["fast", "last"]
    assert "fast last" in cli.text(f"{line} --edges")
    assert [row["edge"] for row in rows_of("route.csv")] == ["fast", "last", ""]


def test_a_place_beside_a_ring_of_one_node_is_within_reach(cli, write):
    ring = [[10, 50], [10.002, 50], [10.002, 50.002], [10, 50.002], [10, 50]]
    write("ring.geojson", json.dumps({"type": "LineString", "coordinates": ring}))
    answer = cli.answer("path ring.geojson --from 10.001,49.9999 --to 10,50")
    assert answer["start_moved"] == pytest.approx(11.12, abs=0.01)

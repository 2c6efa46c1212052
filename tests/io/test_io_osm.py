"""OpenStreetMap files give the streets that their tags describe, or a clear error."""

import bz2
import csv
import gzip
import json
import math
import pickle
import random
import subprocess
import zlib

import pytest
from osm_files import (
    Node,
    Way,
    block,
    deltas,
    field,
    frame,
    header,
    message_of,
    packed,
    pbf,
    primitives,
    units,
    xml,
)

import wayfield

STEP = 6371008.8 * math.radians(0.001)  # metres between neighbours in ROW
ROW = [Node(i, i / 1000, 0) for i in range(1, 10)]
MPH = 1.609344


class Reader:
    """Runs the program on a file whose name says nothing of its format."""

    def __init__(self, program, folder):
        self.program, self.folder = program, folder

    def run(self, command, content, *options, travel="car", piped=False):
        (self.folder / "map").write_bytes(content)
        line = [self.program, command, "-" if piped else "map", *options]
        line += ["--travel", travel] if travel else []
        return subprocess.run(line, input=content, cwd=self.folder, capture_output=True)

    def info(self, content, *options, **more):
        done = self.run("info", content, "--json", *options, **more)
        assert done.returncode == 0, done.stderr
        return json.loads(done.stdout)

    def refusal(self, content, *options, **more):
        done = self.run("info", content, *options, **more)
        assert done.returncode == 2, done.stdout
        return done.stderr.decode()

    def costs(self, content, nodes, *options, **more):
        """The costs between all of these nodes, row by row."""
        (self.folder / "nodes.csv").write_text("node\n" + "".join(f"{node}\n" for node in nodes))
        done = self.run("matrix", content, "nodes.csv", "--out", "costs.csv", *options, **more)
        assert done.returncode == 0, done.stderr
        with (self.folder / "costs.csv").open() as file:
            return [float(row["cost"]) for row in csv.DictReader(file)]

    def speeds(self, tags, *options, **more):
        """In km/h along and against a way, between two streets that keep its ends in the graph."""
        content = xml(*ROW, Way(1, [1, 2]), Way(2, [2, 3, 4], tags), Way(3, [4, 5]))
        return [2 * STEP * 3.6 / s for s in self.costs(content, [2, 4], *options, **more)[1:3]]


@pytest.fixture
def reader(program, tmp_path):
    return Reader(program, tmp_path)


# ---- Rules ----


@pytest.mark.parametrize(("start", "way"), [("0.0015,0.0001", "2"), ("0.0015,0", "1")])
def test_a_tunnel_takes_only_the_positions_that_lie_on_it(reader, tmp_path, start, way):
    above = [Node(11, 0.001, 0.0004), Node(12, 0.003, 0.0004)]
    tunnel = Way(1, [1, 2, 3], "highway=residential, tunnel=yes")
    content = xml(*ROW, *above, tunnel, Way(2, [1, 11, 12, 3]))
    done = reader.run("path", content, "--from", start, "--to", "3", "--snap", "50", "--json")
    assert json.loads(done.stdout)["edges"] == [way]
    copy = pickle.loads(pickle.dumps(wayfield.load(tmp_path / "map", travel="car")))
    position = tuple(map(float, start.split(",")))
    assert list(copy.path(position, "3", snap=50).edges) == [way]


def test_places_whose_nodes_are_another_travellers_go_by_their_positions(reader, tmp_path):
    (tmp_path / "depots.csv").write_text("node,lon,lat\n1,0.001,0\n2,0.002,0\n")
    done = reader.run("matrix", xml(*ROW, Way(1, [1, 2, 3])), "depots.csv", "--json")
    answer = json.loads(done.stdout)
    assert answer["costs"][0][1] == pytest.approx(STEP * 3.6 / 30)
    assert "go by their positions" in answer["reading"]


# Tags, and the speeds by car, by bike and on foot: one for both directions, or one for each.
RULES = [
    ("highway=residential", 30, 15, 5),
    ("highway=motorway", (110, 0), 0, 0),
    ("highway=motorway, oneway=no, bicycle=yes", 110, 15, 0),
    ("highway=motorway_link", 60, 0, 0),
    ("highway=trunk", 90, 15, 5),
    ("highway=trunk, motorroad=yes", 90, 0, 0),
    ("highway=track", 10, 10, 5),
    ("highway=path", 0, 10, 5),
    ("highway=cycleway", 0, 15, 0),
    ("highway=cycleway, foot=designated", 0, 15, 5),
    ("highway=footway", 0, 0, 5),
    ("highway=footway, access=yes", 0, 0, 5),
    ("highway=footway, bicycle=yes", 0, 10, 5),
    ("highway=footway, bicycle=dismount", 0, 5, 5),
    ("highway=pedestrian, vehicle=destination", 10, 10, 5),
    ("highway=steps, motorcar=yes", 0, 0, 3),
    ("highway=construction, construction=primary, foot=yes", 0, 0, 0),
    ("highway=proposed", 0, 0, 0),
    ("highway=primary, construction=yes", 0, 0, 0),
    ("highway=primary, construction=minor", 60, 15, 5),
    ("highway=service, area=yes", 0, 15, 5),
    ("building=yes", 0, 0, 0),
    ("highway=road, access=private", 0, 0, 0),
    ("highway=road, access=destination", 30, 15, 5),
    ("highway=road, access=no, foot=yes", 0, 0, 5),
    ("highway=road, access=no, vehicle=yes", 30, 15, 0),
    ("highway=road, vehicle=no, motor_vehicle=yes", 30, 0, 5),
    ("highway=road, motor_vehicle=no, motorcar=permissive", 30, 15, 5),
    ("highway=road, motor_vehicle=yes, motorcar=no", 0, 15, 5),
    ("highway=road, motor_vehicle=agricultural;forestry", 0, 15, 5),
    ("highway=road, motor_vehicle=delivery; destination", 30, 15, 5),
    ("highway=road, access=no, motorcar=unknown", 0, 0, 0),
    ("highway=road, bicycle=use_sidepath", 30, 0, 5),
    ("highway=road, motor_vehicle:backward=no", (30, 0), 15, 5),
    ("highway=road, oneway=yes", (30, 0), (15, 0), 5),
    ("highway=road, oneway=-1", (0, 30), (0, 15), 5),
    ("highway=road, oneway=reversible", 0, 0, 5),
    ("highway=road, oneway=alternating", 30, 15, 5),
    ("highway=road, junction=roundabout", (30, 0), (15, 0), 5),
    ("highway=road, oneway=yes, oneway:bicycle=no", (30, 0), 15, 5),
    ("highway=road, oneway:bicycle=yes", 30, (15, 0), 5),
    ("highway=road, oneway=yes, cycleway=opposite_lane", (30, 0), 15, 5),
    ("highway=road, oneway=yes, cycleway:left=lane, cycleway:left:oneway=-1", (30, 0), 15, 5),
    (
        "highway=road, oneway=yes, cycleway:right=lane, cycleway:right:oneway=yes",
        (30, 0),
        (15, 0),
        5,
    ),
    ("highway=road, oneway=yes, bicycle:backward=yes", (30, 0), 15, 5),
    ("highway=footway, oneway:foot=yes", 0, 0, (5, 0)),
    ("highway=road, maxspeed=70", 70, 15, 5),
    ("highway=road, maxspeed=walk", 6, 6, 5),
    ("highway=road, maxspeed=50, maxspeed:backward=10", (50, 10), (15, 10), 5),
    ("highway=road, maxspeed:forward=80", (80, 30), 15, 5),
    ("route=ferry", 0, 20, 20),
    ("route=ferry, motorcar=yes, bicycle=no", 20, 0, 20),
]


@pytest.mark.parametrize("rule", RULES, ids=lambda rule: rule[0])
def test_tags_decide_who_goes_which_way_and_how_fast(reader, rule):
    for travel, speeds in zip(["car", "bike", "foot"], rule[1:], strict=True):
        expected = speeds if isinstance(speeds, tuple) else (speeds, speeds)
        assert reader.speeds(rule[0], travel=travel) == pytest.approx(expected, rel=1e-5), travel


LIMITS = {
    "25 mph": 25 * MPH,
    "25mph": 25 * MPH,
    "10 knots": 18.52,
    "60 km/h": 60,
    "7.5": 7.5,
    "none": 130,
    "signals": 30,
    "RU:urban": 60,
    "IT:urban": 50,
    "DE:rural": 100,
    "GB:nsl_single": 60 * MPH,
    "DE:zone20": 20,
    "DE:zone:20": 20,
    "GB:zone20": 20 * MPH,
    "70; 40": 40,
}


@pytest.mark.parametrize("limit", LIMITS)
def test_speed_limits_come_in_many_forms(reader, limit):
    assert reader.speeds(f"highway=road, maxspeed={limit}")[0] == pytest.approx(
        LIMITS[limit], rel=1e-5
    )


@pytest.mark.parametrize(
    ("tag", "speed"),
    [
        ("maxspeed=fast", 30),
        ("maxspeed=0", 30),
        ("maxspeed=XX:rural", 30),
        ("oneway=maybe", 30),
        ("access=sundays", 0),
        ("access=" + "yes;" * 9, 0),
        ("maxspeed=" + "50;" * 9, 30),
    ],
)
def test_a_value_that_is_not_understood_is_reported(reader, tag, speed):
    assert reader.speeds(f"highway=road, {tag}") == pytest.approx([speed, speed], rel=1e-5)
    reading = reader.info(xml(*ROW, Way(1, [1, 2]), Way(2, [2, 3], f"highway=road, {tag}")))[
        "reading"
    ]
    assert f"not understood on 1 way or barrier, such as '{tag}'" in reading


def test_an_unknown_kind_of_highway_is_reported(reader):
    others = [Way(2, [2, 3], "highway=proposed"), Way(3, [2, 4], "highway=trail")]
    info = reader.info(xml(*ROW, Way(1, [1, 2]), *others))
    assert info["edges"] == 1
    assert "on 1 way or barrier, such as 'highway=trail'" in info["reading"]


@pytest.mark.parametrize("duration", ["90", "01:30", "1:30:00", "PT1H30M"])
def test_a_ferry_shares_its_duration_among_its_edges(reader, duration):
    content = xml(*ROW, Way(1, [1, 2, 4], f"route=ferry, duration={duration}"), Way(2, [2, 9]))
    assert reader.costs(content, [1, 2, 4], travel="foot")[:3] == pytest.approx(
        [0, 1800, 5400], rel=1e-5
    )


BARRIERS = {
    "barrier=gate": "car bike foot",
    "barrier=gate, access=private": "",
    "barrier=gate, locked=yes, foot=yes": "foot",
    "barrier=lift_gate, motor_vehicle=no": "bike foot",
    "barrier=bollard": "bike foot",
    "barrier=bollard, access=yes": "bike foot",
    "barrier=bollard, motorcar=yes": "car bike foot",
    "barrier=stile": "foot",
    "barrier=wall": "",
    "highway=crossing, bicycle=no": "car bike foot",
}


@pytest.mark.parametrize("tags", BARRIERS)
def test_barriers_stop_some_travellers(reader, tags):
    content = xml(ROW[0], ROW[1]._replace(tags=tags), ROW[2], Way(1, [1, 2, 3]))
    passing = [
        t for t in ["car", "bike", "foot"] if reader.costs(content, [1, 3], travel=t)[1] < math.inf
    ]
    assert passing == BARRIERS[tags].split()


def test_streets_lead_up_to_a_barrier_from_both_sides(reader):
    content = xml(ROW[0], ROW[1]._replace(tags="barrier=bollard"), ROW[2], Way(1, [1, 2, 3]))
    costs = reader.costs(content, [1, 2, "2_2", 3], "--column", "cost=length")
    assert costs[:4] == pytest.approx([0, STEP, math.inf, math.inf])
    assert costs[-4:] == pytest.approx([math.inf, math.inf, STEP, 0])


@pytest.mark.parametrize("tag", ["oneway=yes", "oneway=reversible", "maxspeed:forward=20"])
def test_undirected_makes_every_street_two_way(reader, tag):
    assert reader.speeds(f"highway=road, {tag}", "--undirected") == pytest.approx(
        [30, 30], rel=1e-5
    )


# ---- The network ----


def test_ways_meet_only_where_they_share_a_node(reader):
    ends = [Node(20, 0.002, -0.001), Node(21, 0.002, 0.001), Node(22, 0.002, 0)]
    bridge = reader.info(xml(*ROW, *ends, Way(1, [1, 2, 3]), Way(2, [20, 22, 21])))
    crossing = reader.info(xml(*ROW, *ends, Way(1, [1, 2, 3]), Way(2, [20, 2, 21])))
    assert (bridge["nodes"], bridge["edges"], bridge["regions"]) == (4, 2, 2)
    assert (crossing["nodes"], crossing["edges"], crossing["regions"]) == (5, 4, 1)


def test_a_way_that_meets_itself_has_a_junction_there(reader):
    content = xml(*ROW, Way(1, [1, 1, 2, 3, 4, 2, 2]))
    assert reader.info(content)["edges"] == 2
    assert reader.costs(content, [1, 2], "--column", "cost=length")[1] == pytest.approx(STEP)


def test_a_street_is_one_edge_unless_its_directions_cost_differently(reader):
    content = xml(*ROW, Way(1, [1, 2], "highway=road, maxspeed:forward=50"))
    seconds, metres = reader.info(content), reader.info(content, "--column", "cost=length")
    assert (seconds["edges"], seconds["cost_unit"]) == (2, "s")
    assert (metres["edges"], metres["max_cost"]) == (1, pytest.approx(STEP))
    assert metres.get("cost_unit") != "s"


def test_a_way_is_broken_at_missing_nodes(reader):
    info = reader.info(xml(*ROW, Way(1, [90, 1, 2, 91, 3, 92, 4, 5, 6]), Way(2, [7])))
    assert (info["nodes"], info["edges"], info["regions"]) == (4, 2, 2)
    assert "1 way broken at 3 missing nodes" in info["reading"]
    assert "1 of the used have no two nodes" in info["facts"]["ways"]


def test_what_an_editor_has_deleted_is_left_out(reader):
    road = '<nd ref="-1"/><nd ref="1"/><tag k="highway" v="motorway"/></way>'
    content = xml(
        *ROW,
        Node(-1, 0.003, 0),
        Way(-5, [-1, 1]),
        '<node id="-2" visible="false"/>',
        f'<way id="7" action="delete">{road}',
        f'<way id="8" visible="false">{road}',
    )
    assert reader.costs(content, [-1, 1])[1] == pytest.approx(2 * STEP * 3.6 / 30)


def test_positions_may_come_with_the_ways(reader):
    refs = "".join(f'<nd ref="{node.id}" lat="0" lon="{node.lon}"/>' for node in ROW[:3])
    overpass = xml(f'<way id="1"><bounds/>{refs}<tag k="highway" v="road"/></way>')
    lacking = 2**31 - 1
    way = field(1, 1) + packed(2, [1]) + packed(3, [2]) + deltas(8, [1, 2, 3, 4])
    way += deltas(9, [0, 0, 0, lacking]) + deltas(
        10, [*(units(node.lon) for node in ROW[:3]), lacking]
    )
    osmium = header() + block(primitives(["", "highway", "road"], field(3, way)))
    for content in overpass, osmium:
        assert reader.costs(content, [1, 3], "--column", "cost=length")[1] == pytest.approx(
            2 * STEP
        )


def test_a_block_may_have_its_own_unit_and_origin(reader):
    message = message_of([Node(1, 0, 0), Node(2, 0.0001, 0), Way(1, [1, 2])])
    content = header() + block(message + field(17, 1000) + field(19, 60 * 10**9))
    assert reader.info(content, "--column", "cost=length")["max_cost"] == pytest.approx(STEP / 2)


def town():
    stream = random.Random(1)
    ids = [*stream.sample(range(-(2**40), 2**40), 58), -(2**62), 2**62 - 1]
    nodes = [
        Node(i, round(stream.uniform(-1, 1), 7), round(stream.uniform(50, 51), 7), tags)
        for i, tags in zip(ids, [*BARRIERS, *[""] * 50], strict=True)
    ]
    ways = [Way(i, stream.sample([*ids, 5], 4), rule[0]) for i, rule in enumerate(RULES)]
    return nodes, [*ways, Way(99, ids[-2:])]


@pytest.mark.parametrize("travel", ["car", "bike", "foot"])
def test_every_encoding_and_order_gives_the_same_network(reader, travel):
    nodes, ways = town()
    mixed = random.Random(2).sample([*nodes, *ways], len(nodes) + len(ways))
    plain = xml(*nodes, *ways)
    forms = [
        xml(*mixed),
        gzip.compress(plain),
        bz2.compress(plain),
        bz2.compress(plain[:99]) + bz2.compress(plain[99:]),
        b"\xef\xbb\xbf" + plain.replace(b"\n", b"\r\n"),
        plain.decode().encode("utf-16"),
        pbf(nodes[:30], nodes[30:], ways[:20], ways[20:]),
        pbf(nodes, ways, dense=False, raw=True),
        pbf(ways, nodes),
        pbf(*(mixed[i::7] for i in range(7))),
        gzip.compress(pbf(nodes, ways)),
        bz2.compress(pbf(nodes, ways)),
    ]
    ends = ways[-1].refs
    expected = reader.info(plain, travel=travel), reader.costs(plain, ends, travel=travel)
    assert expected[0]["edges"] > 50
    for form in forms:
        assert reader.info(form, travel=travel, piped=True) == expected[0]
        assert (
            reader.info(form, travel=travel),
            reader.costs(form, ends, travel=travel),
        ) == expected


def test_joined_extracts_may_repeat_nodes_and_ways(reader):
    west, east = pbf(ROW[:3], [Way(1, [1, 2, 3])]), pbf(ROW, [Way(1, [1, 2, 3]), Way(2, [3, 4])])
    assert reader.info(west + east)["edges"] == 2


# ---- Refusals ----

STREET = [*ROW[:2], Way(1, [1, 2])]


def test_the_options_are_checked(reader):
    assert "say --travel car, bike or foot" in reader.refusal(xml(*STREET), travel=None)
    assert "--column cost=length" in reader.refusal(xml(*STREET), "--column", "cost=width")
    assert "has no effect" in reader.refusal(xml(*STREET), "--column", "from=u")
    assert "--directed does not apply" in reader.refusal(xml(*STREET), "--directed")


def with_doctype(declarations):
    text = xml(*STREET, Way(2, [1, 2], "name=NAME")).replace(b"NAME", b"&a;")
    return text.replace(b"<osm ", b"<!DOCTYPE osm " + declarations + b"><osm ")


def with_group(group, strings=("", "highway", "road")):
    return pbf(STREET) + block(primitives(strings, group))


ONE_NODE = deltas(1, [1]) + deltas(8, [0]) + deltas(9, [10000])
VERSIONS = [f'<node id="7" version="{version}" lat="0" lon="0"/>' for version in (1, 2)]
FAULTS = {
    "entity": (with_doctype(b'[<!ENTITY a "b">]'), "line 2: a DOCTYPE is refused"),
    "outer entity": (with_doctype(b'[<!ENTITY a SYSTEM "nodes.csv">]'), "a DOCTYPE is refused"),
    "undeclared entity": (xml("<note>&a;</note>"), "line 3: the XML is faulty: undefined entity"),
    "nesting": (xml("<a>" * 999), "nested more than"),
    "endless comment": (xml("<!--" + "x" * 2**25), "longer than 16 MiB"),
    "bad id": (xml('<way id="x"/>'), "line 3: expected a whole number as id"),
    "huge id": (xml(Way(1, [2**64])), "line 3: expected a whole number as ref"),
    "no position": (xml('<node id="1" lat="1"/>'), "line 3: node 1 needs numbers"),
    "half a tag": (xml('<way id="1"><tag k="a"/></way>'), "line 3: a tag needs both"),
    "off the globe": (xml(Node(1, 0, 91), *STREET[1:]), "node 1 is off the globe"),
    "moved node": (xml(*STREET, Node(1, 5, 5)), "node 1 has two positions"),
    "changed way": (xml(*STREET, Way(1, [2, 1])), "way 1 has two versions"),
    "history": (xml(*STREET, *VERSIONS), "line 7: node 7 has two versions"),
    "changes": (b"<osmChange><create/></osmChange>", "holds changes"),
    "augmented diff": (xml('<action type="create"/>'), "holds changes"),
    "timeout": (xml(*STREET, "<remark> runtime error: Query timed out </remark>"), "incomplete"),
    "only nodes": (pbf(ROW), "holds no ways"),
    "only ways": (pbf(STREET[2:]), "lacks the nodes"),
    "only paths": (xml(*ROW, Way(1, [1, 2], "highway=path")), "no street to travel by car"),
    "pbf history": (header(b"HistoricalInformation"), "is a history"),
    "feature": (header(b"Novelty"), "unknown feature 'Novelty'"),
    "block type": (pbf(STREET) + block(b"", b"OSMDato"), "unknown type"),
    "header size": (header() + b"\x7f\xff\xff\xff", f"byte {len(header())}: its header claims"),
    "blob size": (header() + frame(b"", size=-1), "its size is not stated"),
    "no raw size": (header() + frame(field(3, zlib.compress(b"ab"))), "unpacked size"),
    "small raw size": (
        header() + frame(field(2, 1) + field(3, zlib.compress(bytes(999)))),
        "stated size",
    ),
    "large raw size": (
        header() + frame(field(2, 9) + field(3, zlib.compress(b"a"))),
        "stated size",
    ),
    "zstd": (header() + frame(field(2, 1) + field(7, b"a")), "other than zlib"),
    "garbage": (pbf(STREET) + block(b"\xff" * 20), f"byte {len(pbf(STREET))}: its data is damaged"),
    "granularity": (header() + block(message_of(STREET) + field(17, 0)), "granularity"),
    "long string": (with_group(b"", ["", "x" * 2000]), "longer than 1024 bytes"),
    "way's string": (
        with_group(field(3, field(1, 2) + packed(2, [1]) + packed(3, [3]))),
        "string 3",
    ),
    "node's string": (with_group(field(2, ONE_NODE + packed(10, [77, 1, 0]))), "string 77"),
    "open tags": (with_group(field(2, ONE_NODE + packed(10, [1, 2]))), "end too soon"),
    "uneven way": (with_group(field(3, field(1, 2) + packed(2, [1]))), "way 2 differ in length"),
    "uneven nodes": (with_group(field(2, ONE_NODE + deltas(1, [2]))), "differ in length"),
}


@pytest.mark.parametrize("name", FAULTS)
def test_a_faulty_file_is_refused_for_what_it_is(reader, name):
    content, words = FAULTS[name]
    assert words in reader.refusal(content)


@pytest.mark.parametrize(
    "whole",
    [xml(*STREET), pbf(ROW[:1], ROW[1:], STREET[2:]), bz2.compress(xml(*STREET))],
    ids=["xml", "pbf", "bzip2"],
)
def test_a_file_that_is_cut_anywhere_is_refused(reader, whole):
    assert reader.info(whole)["edges"] == 1
    for length in range(1, len(whole)):
        message = reader.refusal(whole[:length], piped=length % 2)
        assert "cut short" in message or length < 30, length  # before that it is no known format

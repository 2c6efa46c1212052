"""Small OpenStreetMap files, sound and faulty, written without any library of the reader's."""

import struct
import zlib
from itertools import pairwise
from typing import NamedTuple
from xml.sax.saxutils import quoteattr


class Node(NamedTuple):
    id: int
    lon: float
    lat: float
    tags: str = ""  # such as "barrier=gate, locked=yes"


class Way(NamedTuple):
    id: int
    refs: list
    tags: str = "highway=residential"


def tags_of(item):
    return [tag.split("=", 1) for tag in item.tags.split(", ") if tag]


def element(item):
    tags = "".join(f"<tag k={quoteattr(k)} v={quoteattr(v)}/>" for k, v in tags_of(item))
    if isinstance(item, Node):
        return f'<node id="{item.id}" lat="{item.lat:.7f}" lon="{item.lon:.7f}">{tags}</node>'
    refs = "".join(f'<nd ref="{ref}"/>' for ref in item.refs)
    return f'<way id="{item.id}">{refs}{tags}</way>'


def xml(*items):
    """Items are nodes, ways, or XML as it is. Each has a line, from the third on."""
    lines = [item if isinstance(item, str) else element(item) for item in items]
    return "\n".join(['<?xml version="1.0"?>', '<osm version="0.6">', *lines, "</osm>"]).encode()


def varint(number):
    number %= 2**64
    return bytes([number]) if number < 128 else bytes([number % 128 + 128]) + varint(number >> 7)


def field(number, value):
    if isinstance(value, int):
        return varint(number << 3) + varint(value)
    return varint(number << 3 | 2) + varint(len(value)) + value


def zigzag(number):
    return 2 * number if number >= 0 else -2 * number - 1


def packed(number, values):
    return field(number, b"".join(map(varint, values)))


def deltas(number, values):
    return packed(number, [zigzag(b - a) for a, b in pairwise([0, *values])])


def units(degrees):
    return round(degrees * 1e7)


def frame(blob, kind=b"OSMData", size=None):
    header = field(1, kind) + field(3, len(blob) if size is None else size)
    return struct.pack(">I", len(header)) + header + blob


def block(message, kind=b"OSMData", raw=False):
    blob = field(1, message) if raw else field(2, len(message)) + field(3, zlib.compress(message))
    return frame(blob, kind)


def header(*features, raw=False):
    required = [b"OsmSchema-V0.6", b"DenseNodes", *features]
    return block(b"".join(field(4, feature) for feature in required), b"OSMHeader", raw)


def primitives(strings, *groups):
    table = b"".join(field(1, text.encode()) for text in strings)
    return field(1, table) + b"".join(field(2, group) for group in groups)


def message_of(items, dense=True):
    strings = ["", *sorted({text for item in items for tag in tags_of(item) for text in tag})]

    def indices(item):
        return [strings.index(text) for tag in tags_of(item) for text in tag]

    def tags(item):
        return packed(2, indices(item)[::2]) + packed(3, indices(item)[1::2])

    def plain(node):
        position = field(8, zigzag(units(node.lat))) + field(9, zigzag(units(node.lon)))
        return field(1, field(1, zigzag(node.id)) + tags(node) + position)

    nodes = [item for item in items if isinstance(item, Node)]
    ways = [item for item in items if isinstance(item, Way)]
    columns = (
        deltas(1, [node.id for node in nodes])
        + deltas(8, [units(node.lat) for node in nodes])
        + deltas(9, [units(node.lon) for node in nodes])
        + packed(10, [index for node in nodes for index in [*indices(node), 0]])
    )
    return primitives(
        strings,
        field(2, columns) if dense and nodes else b"".join(map(plain, nodes)),
        b"".join(field(3, field(1, way.id) + tags(way) + deltas(8, way.refs)) for way in ways),
    )


def pbf(*blocks, dense=True, raw=False):
    """Each block is a list of nodes and ways."""
    return header(raw=raw) + b"".join(block(message_of(each, dense), raw=raw) for each in blocks)

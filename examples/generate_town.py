"""Makes the town beside this file: streets as OpenStreetMap XML, and addresses. Needs NumPy.

The town is a lattice of blocks, bent so that its streets curve. A river takes the place of one row.
"""

from itertools import pairwise
from pathlib import Path

import numpy as np

FOLDER = Path(__file__).parent / "town"
COLUMNS, ROWS, BLOCK = 25, 18, 130  # junctions, and the metres between them
CORNER, METRES_PER_DEGREE = np.array([15.1, 47.0]), np.array([75_835, 111_195])
QUAY = 7  # the river runs between this row and the next
MAIN_ROAD, BRIDGES, FOOTBRIDGES = 12, (4, 13, 20), (9, 17)
ROUNDABOUT, RADIUS = (13, MAIN_ROAD), 0.3
PARK = range(6, 9), range(9, 12)

Point = tuple[float, float]
Way = tuple[list[Point], dict[str, str]]


def in_degrees(point: Point) -> tuple[float, float]:
    x, y = point
    river = 0.4 * np.tanh(3 * (y - QUAY - 0.5))
    east = x + 0.7 * np.sin(y / 2.9) + 0.3 * np.sin(x / 1.7 + y / 4)
    north = y + river + 1.1 * np.sin(x / 3.6) + 0.25 * np.sin(y / 1.5 + x / 2.5)
    lon, lat = CORNER + BLOCK * np.array([east, north]) / METRES_PER_DEGREE
    return lon, lat


def remoteness(point: Point) -> float:
    """0 in the middle of the town, and 1 at its edge."""
    return float(np.hypot(2 * point[0] / (COLUMNS - 1) - 1, 2 * point[1] / (ROWS - 1) - 1))


def in_park(point: Point) -> bool:
    return point[0] in PARK[0] and point[1] in PARK[1]


def tags_between(a: Point, b: Point, random: np.random.Generator) -> dict[str, str] | None:
    """Those of the street from a junction to the next one east or north, if there is any."""
    (x, y), eastward = a, a[1] == b[1]
    if eastward and y == MAIN_ROAD:
        return {"highway": "primary"}
    if not eastward and y == QUAY:
        kind = "tertiary" if x in BRIDGES else "footway"
        return {"highway": kind, "bridge": "yes"} if x in BRIDGES + FOOTBRIDGES else None
    if (y == 4) if eastward else (x in BRIDGES):
        return {"highway": "tertiary"}
    if in_park(a) or in_park(b):
        return {"highway": "footway"}
    outer = max(remoteness(a), remoteness(b))
    quay = eastward and y in (QUAY, QUAY + 1)
    if outer > 1.12 or (not quay and random.random() < 0.3 * outer):
        return None
    if eastward and y in (9, 10) and 13 <= x < 20:
        return {"highway": "residential", "oneway": "yes" if y == 9 else "-1"}
    return {"highway": "residential"}


def on_ring(angle: float) -> Point:
    x, y = np.round(ROUNDABOUT + RADIUS * np.array([np.cos(angle), np.sin(angle)]), 6)
    return x, y


def course(a: Point, b: Point, random: np.random.Generator, bow: float) -> list[Point]:
    """The points of a street, which stops at the roundabout's ring."""
    along = np.subtract(b, a)
    angle = np.arctan2(along[1], along[0])
    aside = bow * random.normal() * along[::-1]
    bends = [(x, y) for x, y in a + np.outer([1 / 3, 2 / 3], along) + aside]
    start = on_ring(angle) if a == ROUNDABOUT else a
    return [start, *bends, on_ring(angle + np.pi) if b == ROUNDABOUT else b]


def streets(random: np.random.Generator) -> list[Way]:
    """Blocks in a line that have the same tags make one way."""
    lines = [[(x, y) for x in range(COLUMNS)] for y in range(ROWS)]
    lines += [[(x, y) for y in range(ROWS)] for x in range(COLUMNS)]
    ring = [on_ring(step * np.pi / 8) for step in range(17)]
    ways: list[Way] = [(ring, {"highway": "primary", "junction": "roundabout"})]
    for line in lines:
        for a, b in pairwise(line):
            if tags := tags_between(a, b, random):
                points = course(
                    a, b, random, 0.04 * (tags["highway"] in ("residential", "footway"))
                )
                if ways[-1][0][-1] == points[0] and ways[-1][1] == tags:
                    ways[-1][0].extend(points[1:])
                else:
                    ways.append((points, tags))
    return ways


def write_streets(ways: list[Way]) -> None:
    points = dict.fromkeys(point for points, _ in ways for point in points)
    ids = {point: number for number, point in enumerate(points, 1)}
    lines = ['<?xml version="1.0" encoding="UTF-8"?>', '<osm version="0.6">']
    for point, number in ids.items():
        lines.append('<node id="{}" lon="{:.5f}" lat="{:.5f}"/>'.format(number, *in_degrees(point)))
    for number, (way, tags) in enumerate(ways, 1):
        parts = [f'<nd ref="{ids[point]}"/>' for point in way]
        parts += [f'<tag k="{key}" v="{value}"/>' for key, value in tags.items()]
        lines.append(f'<way id="{number}">{"".join(parts)}</way>')
    (FOLDER / "town.osm").write_text("\n".join([*lines, "</osm>", ""]))


def write_addresses(ways: list[Way], random: np.random.Generator) -> None:
    """Houses stand a little way back from the residential streets."""
    fronts = [
        pair for way, tags in ways if tags["highway"] == "residential" for pair in pairwise(way)
    ]
    rows = ["id,lon,lat"]
    for number, front in enumerate(random.choice(len(fronts), 150, replace=False), 1):
        a, b = np.array(fronts[front])
        x, y = a + random.random() * (b - a) + random.choice([-0.4, 0.4]) * (b - a)[::-1]
        rows.append("A{:03},{:.5f},{:.5f}".format(number, *in_degrees((x, y))))
    (FOLDER / "addresses.csv").write_text("\n".join([*rows, ""]))


def main() -> None:
    random = np.random.default_rng(4)
    FOLDER.mkdir(exist_ok=True)
    ways = streets(random)
    write_streets(ways)
    write_addresses(ways, random)


if __name__ == "__main__":
    main()

"""Pictures of streets follow their shapes, and colour them as far as the result goes."""

from pathlib import Path

import numpy as np
import pytest
from PIL import Image
from test_cli_pictures import BLUE, CLOSED, INK, VERMILION, YELLOW, pdf_text, picture, place

GROUND, STREET, FASTEST = (0xF8, 0xF7, 0xF2), (0xB7, 0xBC, 0xC5), (0x85, 0x8D, 0x9B)
NEAR, FAR = (0xF2, 0xC3, 0x18), (0x23, 0x20, 0x66)
FIRST_BARN, SECOND_BARN = (0x56, 0xB4, 0xE9), (0xE6, 0x9F, 0x00)
CREDIT = "© OpenStreetMap contributors"
CAR = "map.osm --travel car --picture-size 1000"
METRES = f"{CAR} --column cost=length"
KILOMETRE = 1 / 111.195  # in degrees


def streets(*ways, latitude=0):
    """Each way is its points in kilometres, and any tags. Nodes count from 1 as they come."""
    ids = {}
    lines = []
    for number, (points, *tags) in enumerate(ways, 1):
        parts = [f'<nd ref="{ids.setdefault(point, len(ids) + 1)}"/>' for point in points]
        pairs = {"highway": "residential", **dict(tag.split("=") for tag in tags)}
        parts += [f'<tag k="{key}" v="{value}"/>' for key, value in pairs.items()]
        lines.append(f'<way id="{number}">{"".join(parts)}</way>')
    east = KILOMETRE / np.cos(np.radians(latitude))
    nodes = [
        f'<node id="{n}" lon="{x * east:.7f}" lat="{latitude + y * KILOMETRE:.7f}"/>'
        for (x, y), n in ids.items()
    ]
    Path("map.osm").write_text("\n".join(['<osm version="0.6">', *nodes, *lines, "</osm>"]))


def has(pixels, colour):
    return (pixels == colour).all(axis=2)


def span(pixels, colour):
    """Where a colour starts and ends, as shares of the map's width within its margins."""
    columns = np.flatnonzero(has(pixels, colour).any(axis=0))
    return pytest.approx(tuple((columns[[0, -1]] - 40) / 920), abs=0.02)


def lattice(write, side):
    """A plain graph whose streets each run both ways, as two edges."""
    names = np.arange(side * side).reshape(side, side)
    pairs = [
        pair
        for lines in (names, names.T)
        for pair in zip(lines[:, :-1].flat, lines[:, 1:].flat, strict=True)
    ]
    write("edges.csv", "from,to,cost", *(f"n{a},n{b},1\nn{b},n{a},1" for a, b in pairs))
    write("nodes.csv", "id,x,y", *(f"n{n},{n % side}000,{n // side}000" for n in names.flat))
    return "edges.csv --nodes nodes.csv --directed"


ARCH = [(0, 0), (0, 1), (2, 1), (2, 0)]
STRAIGHT = [(0, 0), (1, 0)]


def test_a_street_follows_its_shape_and_has_no_dots(cli):
    streets([ARCH])
    painted = ~has(picture(cli, f"info {CAR}"), GROUND)
    assert painted[38:42, 500].any()
    assert not painted[50:, 50:-50].any()
    assert painted[50:].sum(axis=1).max() <= 8


@pytest.mark.parametrize("ends", ["--from 1 --to 4", "--from 4 --to 1"])
def test_a_route_follows_the_shape(cli, ends):
    streets([ARCH])
    pixels = picture(cli, f"path {CAR} {ends}")
    assert has(pixels, VERMILION)[40, 50:-50].all()
    assert not has(pixels, STREET).any()


def test_a_route_ends_part_of_the_way_along_a_street(cli):
    streets([ARCH])
    pixels = picture(cli, f"path {CAR} --from 1 --to {0.5 * KILOMETRE},{KILOMETRE}")
    assert span(pixels, VERMILION) == (0, 0.24)
    assert span(pixels, STREET) == (0.26, 1)


def test_the_two_ways_of_a_street_are_one_line(cli):
    drawn = []
    for tags in ([], ["maxspeed:backward=29"]):
        streets([ARCH, *tags])
        cli.run(f"info {CAR} --picture out.svg")
        drawn.append(Path("out.svg").read_text())
    assert cli.answer("info map.osm --travel car")["edges"] == 2
    assert drawn[0] == drawn[1]


def test_faster_streets_are_stronger_where_costs_are_times(cli):
    streets([[(0, 0), (2, 0)], "highway=primary"], [[(0, 0), (0, 1), (2, 1)]])
    pixels = picture(cli, f"path {CAR} --from 1 --to 1")
    assert has(pixels, FASTEST)[400:, 500].sum() > has(pixels, STREET)[:100, 500].sum() > 0
    assert not has(picture(cli, f"path {METRES} --from 1 --to 1"), FASTEST).any()


def test_degrees_are_not_stretched_and_the_bar_is_true(cli):
    streets([ARCH], latitude=60)
    assert picture(cli, f"info {CAR}").shape[:2] == (540, 1000)
    legend = np.array(Image.open("out.png").convert("RGB"))[600:]
    assert has(legend, INK).sum(axis=1).max() == pytest.approx(92, abs=3)
    assert "200 m" in pdf_text(cli, f"info {CAR}")


def test_only_openstreetmap_gets_the_credit(cli, write):
    streets([ARCH])
    assert CREDIT in pdf_text(cli, f"info {CAR}")
    assert CREDIT not in pdf_text(cli, f"info {lattice(write, 40)}")


@pytest.mark.parametrize("options", ["--from 1", "--from 1 --direction to"])
def test_a_band_ends_inside_an_edge(cli, options):
    streets([STRAIGHT])
    pixels = picture(cli, f"field {METRES} {options} --levels 300")
    assert span(pixels, NEAR) == (0.01, 0.3)
    assert span(pixels, FAR) == (0.3, 1)


def test_the_cost_along_an_edge_goes_by_the_direction(cli):
    streets([STRAIGHT, "maxspeed:forward=36", "maxspeed:backward=18"])
    line = f"field {CAR} --from 1 --levels 60"
    assert span(picture(cli, line), FAR) == (0.6, 1)
    assert span(picture(cli, f"{line} --direction to"), FAR) == (0.3, 1)


def test_a_field_stops_at_its_limit(cli):
    streets([STRAIGHT], [[(0, 0), (0, 0.1)]])
    pixels = picture(cli, f"field {METRES} --from 1 --levels 500 --max-cost 550")
    assert span(pixels, FAR) == (0.5, 0.55)
    assert span(pixels, STREET) == (0.55, 1)


def test_the_middle_of_a_street_can_be_over_the_last_level(cli):
    streets([STRAIGHT])
    line = f"field {METRES} --from 1 --from 2 --levels 400"
    assert span(picture(cli, line), FAR) == (0.4, 0.6)
    assert "over 400" in pdf_text(cli, line)


def test_a_detour_between_two_nodes_of_the_best_route_is_not_on_it(cli):
    streets([ARCH], [[(0, 0), (2, 0)]])
    pixels = picture(cli, f"field {CAR} --from 1 --to 4")
    assert has(pixels, VERMILION)[500, 60:-60].all()
    assert has(pixels, STREET)[40, 60:-60].all()


def test_catchments_meet_inside_an_edge(cli, write):
    streets([STRAIGHT, "maxspeed:forward=20", "maxspeed:backward=60"])
    write("ends.csv", "node", "1", "2")
    line = f"site {CAR} ends.csv -p 2"
    pixels = picture(cli, line)
    assert span(pixels, FIRST_BARN) == (0.01, 0.75)
    assert span(pixels, SECOND_BARN) == (0.75, 0.99)
    assert "site 0 site 1" in pdf_text(cli, line)


def test_a_cover_colours_only_what_it_covers(cli, write):
    streets([STRAIGHT])
    write("ends.csv", "node", "1", "2")
    pixels = picture(cli, f"site {METRES} ends.csv -p 2 --objective cover --within 200")
    assert span(pixels, STREET) == (0.2, 0.8)


def test_a_closed_street_shows_by_its_shape(cli):
    streets([ARCH, "oneway=yes"], [[(2, 0), (3, 0)]])
    pixels = picture(cli, f"replan {CAR} --from 4 --to 5", stdin="block 1 4\nplan\n")
    assert has(pixels, CLOSED)[40, 50:640].all()


def test_a_short_route_in_a_city_is_framed_closely(cli, write):
    city = lattice(write, 100)
    pixels = picture(cli, f"path {city} --from n5050 --to n5054")
    assert place(pixels, YELLOW)[0] - place(pixels, BLUE)[0] > 0.2
    assert has(pixels, STREET)[:, 0].any()
    page = np.array(Image.open("out.png").convert("RGB"))
    assert (page[:, :15] == 255).all()
    pixels = picture(cli, f"path {city} --from n0 --to n9999")
    assert place(pixels, BLUE) == pytest.approx((0.04, 0.96), abs=0.01)


@pytest.mark.parametrize(("side", "images"), [(60, 0), (200, 1)])
def test_a_large_graph_makes_a_small_svg(cli, write, side, images):
    line = f"field {lattice(write, side)} --from n0 --levels {side}"
    cli.run(f"{line} --picture out.svg")
    svg = Path("out.svg").read_text()
    assert svg.count("<image") == images
    assert len(svg) < 1_000_000
    red, _, blue = picture(cli, line).astype(int).transpose(2, 0, 1)
    assert (blue - red)[800:1000, 200:400].mean() < -15
    assert (blue - red)[200:400, 800:1000].mean() > 0

"""Pictures of siting studies: populations, capacities and the chart of a range."""

import re
import subprocess
from pathlib import Path

import numpy as np
import pytest
from PIL import Image
from test_cli_pictures import BLUE, INK, VERMILION, cells, pdf_text, picture, place

CRIMSON, BOUND, INFEASIBLE = (0xD1, 0x00, 0x4B), (0xC9, 0x82, 0x00), (0xF1, 0xF1, 0xF3)


def populate(people):
    """Open ground with a raster of people on it. Returns the start of a command."""
    np.save("map.npy", np.ones(people.shape))
    np.save("people.npy", people)
    return "site map.npy people.npy --gap 0.5"


def dots():
    """The place of each dot of out.svg, which is a stroke of no length."""
    found = re.findall(r"M ([\d.]+) ([\d.]+) L \1 \2 ", Path("out.svg").read_text())
    return np.array(found, float)


def has(pixels, colour):
    return (pixels == colour).all(axis=2)


def test_dots_follow_the_weight_however_thinly_it_is_spread(cli):
    people = np.full((100, 200), 0.01)
    people[:, 100:] = 0.03
    line = populate(people)
    assert "1 dot: a weight of 0.05" in pdf_text(cli, line)
    cli.run(f"{line} --picture out.svg")
    x, y = dots()[5:].T  # the legend has the first five
    assert len(x) == 400 / 0.05
    counts, *_ = np.histogram2d(x, y, bins=(4, 2))
    assert counts == pytest.approx(np.array([[500] * 2] * 2 + [[1500] * 2] * 2), rel=0.03)
    assert Path("out.svg").stat().st_size < 500_000


def test_the_uncovered_of_a_population_stand_out(cli):
    people = np.zeros((20, 60))
    people[1:-1, 1:11], people[1:-1, 49:59] = 5, 1
    line = f"{populate(people)} --objective cover --within 20"
    pixels = picture(cli, line)
    assert place(pixels, CRIMSON) == pytest.approx((54 / 60, 0.5), abs=0.02)
    assert place(pixels, VERMILION)[0] < 0.5
    assert not has(pixels, INK)[:, pixels.shape[1] // 2 :].any()
    text = pdf_text(cli, line)
    for words in ("83.3% of the weight within cost 20", "not covered", "up to 5", "over 20"):
        assert words in text
    assert "trip" not in text

    *_, row, _, key = cli.text(line).splitlines()
    assert re.fullmatch(r"[aB]{11}[aB.]{38}U{10}\.", row)
    assert key == "B barn  U not covered  a-n catchments"


def test_a_population_lies_on_the_users_levels(cli):
    line = populate(np.arange(1.0, 901).reshape(30, 30))
    assert "cost to the nearest barn up to 7 7\N{EN DASH}11 over 11" in pdf_text(
        cli, f"{line} --levels 7,11"
    )


def test_the_labels_of_many_barns_do_not_hide_a_population(cli):
    line = populate(np.arange(1.0, 901).reshape(30, 30))
    assert "site 0" in pdf_text(cli, f"{line} -p 30")
    assert "site" not in pdf_text(cli, f"{line} -p 31")


def test_a_population_can_be_shown_beside_a_route(cli):
    populate(np.full((30, 30), 10.0))
    assert "1 dot" in pdf_text(cli, "path map.npy --from 0,0 --to 9,9 --show-farms people.npy")


def test_skipped_farms_and_the_fewest_barns_have_their_words(cli, write):
    write("map.txt", ".........#.")
    write("farms.csv", "x,y,weight", "0,0,4", "8,0,4", "4,0,2", "10,0,1")
    line = "site map.txt farms.csv --objective fewest --within 1 --share 0.75 --cut-off skip"
    text = pdf_text(cli, line)
    for words in ("2 barns for 3 farms: 80.0% of the weight", "skipped", "not covered"):
        assert words in text
    row = cli.text(line).splitlines()[-2].split()
    assert (row[4], row[10]) == ("U", "K")


@pytest.fixture
def crowded(write):
    """The farm at 3,0 is nearer to North, which has no room for it."""
    write("map.txt", *["." * 12] * 2)
    write("farms.csv", "x,y,weight", "1,0,8", "3,0,5")
    write("barns.csv", "id,x,y,capacity", "North,0,0,10")
    write("plots.csv", "id,x,y,capacity", "Ford,11,0,20")
    return "site map.txt farms.csv --existing barns.csv --allowed plots.csv"


def test_a_farm_has_the_colour_of_the_barn_that_it_was_given(cli, crowded):
    _, row = cells(picture(cli, crowded), 12, 2, 0.85)
    assert row[3] == row[10] != row[1]
    assert "load of capacity Ford 5 of 20 North 8 of 10" in pdf_text(cli, crowded)


def test_a_bar_is_as_full_as_its_barn(cli, crowded):
    pixels = picture(cli, crowded)
    ford, north = (has(pixels, colour).sum() for colour in ((0x56, 0xB4, 0xE9), (0xE6, 0x9F, 0)))
    assert ford / north == pytest.approx(0.25 / 0.8, rel=0.15)


# ---- The chart ----


def chart(cli, line):
    """Its pixels and its words."""
    cli.run(f"{line} --curve out.png", status=None)
    cli.run(f"{line} --curve out.pdf", status=None)
    text = subprocess.check_output(["pdftotext", "-raw", "out.pdf", "-"], encoding="utf-8")
    return np.array(Image.open("out.png").convert("RGB")), " ".join(text.split())


@pytest.fixture
def road(write):
    """With 1 to 4 barns the total is 100, 40, 10 and 0."""
    write("map.txt", "." * 81)
    write("farms.csv", "x,y", "0,0", "10,0", "40,0", "70,0")
    return "site map.txt farms.csv --gap 0 -p 1-4"


def test_the_chart_has_round_ticks_and_each_total_at_its_height(cli, road):
    pixels, text = chart(cli, road)
    assert "0 20 40 60 80 100 120 total cost 1 2 3 4 new barns" in text
    assert "proved optimal" in text
    assert not has(pixels, BOUND).any()
    rows, columns = np.nonzero(has(pixels, BLUE)[:-50])
    middles = np.linspace(columns.min() + 4, columns.max() - 4, 4)
    heights = np.array([rows[abs(columns - x) < 3].mean() for x in middles])
    shares = (heights[-1] - heights) / (heights[-1] - heights[0])
    assert shares == pytest.approx([1, 0.4, 0.1, 0], abs=0.01)


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ("--objective max", "worst cost"),
        ("--objective cover --within 5", "50.0% 75.0% 100% 100%"),
        ("--legend speeds.csv", "mean time, in minutes"),
        ("--legend speeds.csv --objective max", "worst time, in minutes"),
        ("--legend speeds.csv --objective cover --within 60", "weight within 1 min"),
        ("--opening-cost 20", "the best number found is 3"),
        ("--opening-cost 1e12", "in trillions"),
    ],
)
def test_the_chart_has_the_words_of_its_objective(cli, write, road, options, words):
    write("speeds.csv", "class,speed", ".,0.2")
    assert words in chart(cli, f"{road} {options}")[1]


def test_the_least_total_is_ringed(cli, road):
    pixels, _ = chart(cli, f"{road} --opening-cost 20")
    assert place(pixels[:-50], VERMILION)[0] == pytest.approx(0.63, abs=0.03)


def test_infeasible_numbers_are_shaded(cli, write, road):
    write("map.txt", "." * 20 + "#" + "." * 60)
    pixels, text = chart(cli, road)
    assert "infeasible" in text
    assert place(pixels, INFEASIBLE)[0] == pytest.approx(0.17, abs=0.03)


def test_a_gap_shows_the_bound(cli):
    line = "site examples/farm.txt examples/farms.csv -p 2-6 --time-limit 0"
    pixels, text = chart(cli, line)
    assert "bound: gaps of up to" in text
    assert place(pixels[:-50], BOUND)[1] > place(pixels[:-50], BLUE)[1]

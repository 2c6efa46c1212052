"""The examples, the demonstration, and the commands in the README and the manual."""

import re
from pathlib import Path

import numpy as np
import pytest
from PIL import Image

ROOT = Path(__file__).parents[2]
TRANSCRIPT = re.compile(r"^```console\n(.*?)^```", re.MULTILINE | re.DOTALL)
PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]
PAGES = [page for page in PAGES if page.exists() and TRANSCRIPT.search(page.read_text())]


def steps(page):
    """Each command after a `$ `, with the lines that are shown as its output."""
    for transcript in TRANSCRIPT.findall(page.read_text()):
        for step in re.split(r"^\$ ", transcript, flags=re.MULTILINE)[1:]:
            yield re.fullmatch(r"((?:.*\\\n)*.*)\n((?s:.*))", step).groups()


def trimmed(text):
    return "\n".join(line.rstrip() for line in text.strip().splitlines())


def assert_as_shipped(drawn):
    """Routes of equal cost may differ, so a few pixels may."""
    new, old = (np.array(Image.open(path)) for path in (drawn, ROOT / "docs/images" / drawn.name))
    assert new.shape == old.shape
    assert (new != old).any(axis=2).mean() < 0.03


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_commands_print_what_the_page_shows(shell, page):
    """`...` stands for any text. A command shown without output has only to succeed."""
    for command, shown in steps(page):
        if command.startswith(("make", "pip ", "cmake ")):
            continue  # building and installing have tests of their own
        done = shell(command)
        if shown.strip():
            pattern = ".*".join(map(re.escape, trimmed(shown).split("...")))
            assert re.fullmatch(pattern, trimmed(done.stdout), re.DOTALL), (command, done.stdout)
        else:
            assert done.returncode == 0, (command, done.stdout)
    for drawn in Path().glob("*.png"):
        if f"images/{drawn.name}" in page.read_text():
            assert_as_shipped(drawn)


def test_the_demonstration_draws_the_picture_of_the_readme(shell):
    done = shell("examples/demo.sh")
    assert done.returncode == 0, done.stdout
    assert "proved optimal" in done.stdout
    first, second = map(float, re.findall(r"^cost +([\d.]+)", done.stdout, re.MULTILINE)[1:])
    assert first < second
    assert_as_shipped(Path("build/demo/demo.png"))


def test_the_first_program(shell):
    assert shell("build/examples/first").stdout == "cost 8.071068 over 7 cells\n"


def test_lpa_shows_g_and_rhs(shell):
    _, *plans = shell("build/examples/lpa").stdout.split("\n\n")
    assert [plan.splitlines()[0].split(": ")[1] for plan in plans] == [
        "cost 6",
        "cost 7",
        "no route",
    ]
    goal_cells = [plan.splitlines()[-1].split()[0] for plan in plans]
    assert goal_cells == ["6/6", "7/7", "-/-"]

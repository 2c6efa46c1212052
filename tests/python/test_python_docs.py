"""The Python examples in the README, the manual and the package run as written."""

import doctest
import re
import subprocess
import sys
from pathlib import Path

import pytest

import wayfield

ROOT = Path(__file__).parents[2]
BLOCK = re.compile(r"^```(python|pycon)\n(.*?)^```", re.MULTILINE | re.DOTALL)
PAGES = [p for p in [*ROOT.glob("*.md"), *ROOT.glob("docs/*.md")] if BLOCK.search(p.read_text())]


@pytest.mark.parametrize("page", sorted(PAGES), ids=lambda page: page.name)
def test_a_page_runs(page, tmp_path, monkeypatch):
    """A page's blocks run in order, and a `pycon` block must also print what it shows."""
    (tmp_path / "examples").symlink_to(ROOT / "examples")
    monkeypatch.chdir(tmp_path)
    text = page.read_text()
    names = {}
    for block in BLOCK.finditer(text):
        line = text.count("\n", 0, block.start(2))
        if block[1] == "python":
            exec(compile("\n" * line + block[2], page, "exec"), names)
            continue
        test = doctest.DocTestParser().get_doctest(block[2], names, page.name, str(page), line)
        assert doctest.DocTestRunner().run(test, clear_globs=False).failed == 0
        names = test.globs


def test_the_packages_own_example():
    result = doctest.testmod(wayfield)
    assert (result.failed, result.attempted > 0) == (0, True)


@pytest.mark.parametrize(("name", "checks"), [("dask_cluster.py", 2), ("dask_field.py", 1)])
def test_a_dask_example_agrees_with_one_process(name, checks):
    done = subprocess.run(
        [sys.executable, ROOT / "examples" / name], capture_output=True, text=True
    )
    assert done.returncode == 0, done.stderr
    assert done.stdout.count("the same as in one process: True") == checks

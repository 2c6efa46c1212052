"""Fixtures for every pytest suite."""

import os
from collections import Counter
from pathlib import Path

import pytest


@pytest.fixture(scope="session")
def program() -> Path:
    """The wayfield program under test."""
    return Path(os.environ.get("WAYFIELD", Path(__file__).parents[1] / "build/wayfield")).resolve()


@pytest.fixture(scope="session")
def data() -> Path:
    """The folder of public data. A test that asks for it is skipped without one."""
    folder = os.environ.get("WAYFIELD_DATA")
    if not folder:
        pytest.skip("WAYFIELD_DATA names no folder of public data")
    return Path(folder).resolve()


def pytest_unconfigure(config):
    """Closes a run with what it skipped and why, and adds that to the file WAYFIELD_SKIPS."""
    reporter = config.pluginmanager.get_plugin("terminalreporter")
    if reporter is None or hasattr(config, "workerinput"):
        return
    skipped = reporter.stats.get("skipped", [])
    reasons = Counter(report.longrepr[2].removeprefix("Skipped: ") for report in skipped)
    notes = [f"{count} tests ({reason})" for reason, count in sorted(reasons.items())]
    if notes:
        reporter.write_line(f"Skipped: {'; '.join(notes)}", yellow=True)
    if notes and (path := os.environ.get("WAYFIELD_SKIPS")):
        with Path(path).open("a") as file:
            print(*notes, sep="\n", file=file)

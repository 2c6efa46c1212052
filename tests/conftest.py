"""Fixtures for every pytest suite."""

import os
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

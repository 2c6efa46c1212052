"""Pickles are a stored format, and those of every release must go on opening.

Whoever changes what a `__getstate__` returns raises FORMAT, and adds a migration. A new rule
of grids needs neither, as a stored tuple of rules may end early; see rules.c.
"""

from math import nan
from typing import Any, TypeAlias

import numpy as np

from . import _core

FORMAT = 3

State: TypeAlias = dict[str, Any]


def stamped(**state: object) -> State:
    """A state that carries its format."""
    return {"format": FORMAT, **state}


def _from_format_1(state: State) -> State:
    """Format 1 kept neither how a map's file was read nor which barns were forced."""
    if "origin" not in state:
        return state | {"forced": None}
    reading, facts, frame, barns = state["origin"]
    state = state | {"origin": (reading, facts, frame, barns, "", 0, None, None), "loading": None}
    if "inflation" in state:
        radius, reach, *slope = state["inflation"]
        state["inflation"] = (radius, reach if reach > radius else 0.0, *slope)
    return state


def _from_format_2(state: State) -> State:
    """A siting kept neither its farms' weights, nor its barns' loads, nor the costs before."""
    if "answer" not in state or not isinstance(state["answer"][0], str):
        return state
    *outcome, sites, new_count, farms, surface = state["answer"]
    assignments = np.frombuffer(farms, np.uint8).reshape(-1, 24)
    unknown = np.full((len(assignments), 1), nan).view(np.uint8)
    farms = np.hstack([assignments, unknown]).tobytes()
    forced = state["forced"] or bytes(len(sites) // 4)
    siting = *outcome, sites, new_count, farms, forced, 0, nan, 1, 0.0, None, None, 0, 0.0, "", 0.0
    return state | {"siting": siting, "study": {}, "barns": new_count, "surface": surface}


_MIGRATIONS = {1: _from_format_1, 2: _from_format_2}


def migrated(state: State) -> State:
    """A state of any earlier format, in the present one."""
    if not 1 <= state["format"] <= FORMAT:
        raise ValueError(
            f"this pickle has format {state['format']}, and Wayfield {_core.VERSION} reads "
            f"formats up to {FORMAT}"
        )
    for earlier in range(state["format"], FORMAT):
        state = _MIGRATIONS[earlier](state)
    return state

"""Pickles are a stored format, and those of every release must go on opening.

The first change to what a `__getstate__` returns after a release raises FORMAT, and adds a
migration. A new rule of grids needs neither, as a stored tuple of rules may end early; see rules.c.
"""

from math import nan
from typing import Any, TypeAlias

import numpy as np

from . import _core

FORMAT = 2

State: TypeAlias = dict[str, Any]


def stamped(**state: object) -> State:
    """A state that carries its format."""
    return {"format": FORMAT, **state}


def _map_from_format_1(state: State) -> State:
    """It did not keep how its file was read."""
    reading, facts, frame, barns = state["origin"]
    state = state | {"origin": (reading, facts, frame, barns, "", 0, None, None), "loading": None}
    if "edges" in state:
        state |= {"details": (None, False, None, b""), "keys": None, "lists_edges": False}
    if "inflation" in state:
        radius, reach, *slope = state["inflation"]
        state["inflation"] = (radius, reach if reach > radius else 0.0, *slope)
    return state


def _siting_from_format_1(state: State) -> State:
    """It kept no weights, loads or costs before, nor which barns were forced."""
    *outcome, sites, new_count, farms, surface = state["answer"]
    assignments = np.frombuffer(farms, np.uint8).reshape(-1, 24)
    unknown = np.full((len(assignments), 1), nan).view(np.uint8)
    farms = np.hstack([assignments, unknown]).tobytes()
    forced = bytes(len(sites) // 4)
    siting = *outcome, sites, new_count, farms, forced, 0, nan, 1, 0.0, None, None, 0, 0.0, "", 0.0
    more = {"study": {}, "barns": new_count, "surface": surface, "positions": None}
    return state | {"siting": siting, **more}


def _route_from_format_1(state: State) -> State:
    """It kept no edges."""
    return state | {"answer": (*state["answer"], None), "trace": None, "moved": (nan, nan)}


def _from_format_1(state: State) -> State:
    if "origin" in state:
        return _map_from_format_1(state)
    is_siting = isinstance(state["answer"][0], str)  # a route's status is a number
    return _siting_from_format_1(state) if is_siting else _route_from_format_1(state)


_MIGRATIONS = {1: _from_format_1}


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

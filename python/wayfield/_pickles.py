"""Pickles are a stored format, and those of every release must go on opening.

Whoever changes what a `__getstate__` returns raises FORMAT, and adds a migration. A new rule
of grids needs neither, as a stored tuple of rules may end early; see rules.c.
"""

from typing import Any, TypeAlias

from . import _core

FORMAT = 2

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

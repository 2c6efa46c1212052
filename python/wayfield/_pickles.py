"""Pickles are a stored format: whoever changes what a `__getstate__` returns raises FORMAT."""

from typing import Any, TypeAlias

from . import _core

FORMAT = 1

State: TypeAlias = dict[str, Any]


def stamped(**state: object) -> State:
    """A state that carries its format."""
    return {"format": FORMAT, **state}


def check_format(state: State) -> None:
    """Refuses a state that another version wrote in another way."""
    if state["format"] != FORMAT:
        raise ValueError(
            f"this pickle has format {state['format']}, and Wayfield {_core.VERSION} reads "
            f"format {FORMAT}"
        )

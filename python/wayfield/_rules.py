"""A grid's rules. Their order, words and defaults come from the table in rules.c."""

from collections.abc import Mapping, Sequence
from typing import Any, Literal, TypedDict

from . import _core
from ._words import Words

_DEFAULTS = [default for _, _, default in _core.RULES]
_PLACES = {name: place for place, (name, _, _) in enumerate(_core.RULES)}
_WORDS = {name: Words(name, words) for name, words, _ in _core.RULES if words}


class GridRules(TypedDict, total=False):
    """How to move on a grid, as keywords."""

    moves: int
    """8 (default), 4, or 16 with knight's moves."""
    corners: Literal["never", "one", "always"]
    """A diagonal passes a wall's corner "never" (default), if "one" side is free, or "always"."""
    diagonal: float
    """The length of a diagonal in straight steps, 1 to 2; by default the root of 2."""
    step: Literal["mean", "enter"]
    """A step costs its length times the "mean" of both cells (default) or the cell to "enter"."""
    cell_size: float | tuple[float, float]
    """One length, or (height, width); by default 1. ROS and GIS files bring their own."""
    allow_zero: bool
    """Accept costs of 0 in arrays (some tools mean a wall by them). A file needs a legend."""
    cpu: Literal["best", "baseline", "avx2", "avx512"]
    """The vector instructions to use. Every level gives the same results."""
    wrap: Literal["auto", "none", "x", "y", "xy"]
    """Join the first and last column ("x"), row ("y") or both. By default only a raster that spans
    the globe wraps."""


def grid_rules(keywords: Mapping[str, Any]) -> "_core.Rules":
    """The rules as the extension reads them."""
    if not keywords:
        return ()
    values = _DEFAULTS.copy()
    for name, value in keywords.items():
        if name in _WORDS:
            values[_PLACES[name]] = _WORDS[name][value]
        elif name == "cell_size":
            sides = value if hasattr(value, "__len__") else (value, value)
            values[_PLACES["cell_height"]], values[_PLACES["cell_width"]] = sides
        elif name in GridRules.__optional_keys__:
            values[_PLACES[name]] = value
        else:
            raise TypeError(f"unexpected keyword argument {name!r}")
    return tuple(values)


def rule_of(rules: "_core.Rules", name: str) -> float | str:
    """One rule, as its keyword takes it."""
    value = (rules or _DEFAULTS)[_PLACES[name]]
    return list(_WORDS[name])[int(value)] if name in _WORDS else value


def with_rule(rules: Sequence[float], name: str, word: str) -> "_core.Rules":
    """The rules, with another word for one of them."""
    values = list(rules or _DEFAULTS)
    values[_PLACES[name]] = _WORDS[name][word]
    return tuple(values)


def stored_rules(rules: Sequence[float]) -> "_core.Rules":
    """A grid's rules for its pickle, which may be opened on another processor."""
    return with_rule(rules, "cpu", "best")

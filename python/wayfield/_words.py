"""The words that options take, and the numbers that the C library knows them by."""

import operator
from collections.abc import Callable
from typing import Literal, NoReturn, TypeAlias

from . import _core

# Type checkers cannot ask the library, so they are told its words here.
Algorithm: TypeAlias = Literal["auto", "astar", "dijkstra", "tiles", "jump", "hierarchy"]
ReplanAlgorithm: TypeAlias = Literal["auto", "lpa", "fresh", "hierarchy"]
Shape: TypeAlias = Literal["cells", "turns", "smooth"]
Direction: TypeAlias = Literal["from", "to"]
Objective: TypeAlias = Literal["sum", "max", "cover", "fewest"]
CutOff: TypeAlias = Literal["serve", "skip"]
Coords: TypeAlias = Literal["auto", "cell", "world", "lonlat"]
TravelMode: TypeAlias = Literal["none", "car", "bike", "foot"]

Progress: TypeAlias = Callable[[float, float, float], object]
"""Told the work done, its total (0 if unknown) and a siting's gap (else NaN)."""


class Words(dict[str, int]):
    """The words of one option, from their list in <wayfield/words.h>."""

    def __init__(self, option: str, words: str) -> None:
        super().__init__((word, number) for number, word in enumerate(words.split("|")))
        self.option = option

    def __missing__(self, word: str) -> NoReturn:
        raise ValueError(f"{self.option} is one of {', '.join(map(repr, self))}, not {word!r}")


ALGORITHMS = Words("algorithm", _core.ALGORITHM_WORDS)
REPLAN_ALGORITHMS = Words("algorithm", _core.REPLAN_ALGORITHM_WORDS)
SHAPES = Words("shape", _core.SHAPE_WORDS)
DIRECTIONS = Words("direction", _core.DIRECTION_WORDS)
OBJECTIVES = Words("objective", _core.OBJECTIVE_WORDS)
CUT_OFFS = Words("cut_off", _core.CUT_OFF_WORDS)
SLOPES = Words("slope", _core.SLOPE_WORDS)
COORDS = Words("coords", _core.COORDS_WORDS)
TRAVEL_MODES = Words("travel", _core.TRAVEL_WORDS)


def positive(option: str, count: int | None) -> int:
    """A count of 1 or more, or the library's 0 for None."""
    if count is None:
        return 0
    if operator.index(count) < 1:
        raise ValueError(f"{option} is at least 1, or None, not {count}")
    return count

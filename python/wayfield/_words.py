"""The words that options take, and the numbers that the C library knows them by."""

import operator
from collections.abc import Callable
from typing import Literal, NoReturn, TypeAlias, get_args

Algorithm: TypeAlias = Literal["auto", "astar", "dijkstra", "tiles", "jump"]
ReplanAlgorithm: TypeAlias = Literal["auto", "lpa", "fresh"]
Shape: TypeAlias = Literal["cells", "turns", "smooth"]
Corners: TypeAlias = Literal["never", "one", "always"]
Step: TypeAlias = Literal["mean", "enter"]
Cpu: TypeAlias = Literal["best", "baseline", "avx2", "avx512"]
Direction: TypeAlias = Literal["from", "to"]
Objective: TypeAlias = Literal["sum", "max", "cover"]
Coords: TypeAlias = Literal["auto", "cell", "world", "lonlat"]

Progress: TypeAlias = Callable[[float, float, float], object]
"""Told the work done, its total (0 if unknown) and a siting's gap (else NaN)."""


class Words(dict[str, int]):
    """The words of one option, which are listed in the order of the C enum."""

    def __init__(self, option: str, words: object) -> None:
        super().__init__((word, number) for number, word in enumerate(get_args(words)))
        self.option = option

    def __missing__(self, word: str) -> NoReturn:
        raise ValueError(f"{self.option} is one of {', '.join(map(repr, self))}, not {word!r}")


ALGORITHMS = Words("algorithm", Algorithm)
REPLAN_ALGORITHMS = Words("algorithm", ReplanAlgorithm)
SHAPES = Words("shape", Shape)
CORNERS = Words("corners", Corners)
STEPS = Words("step", Step)
CPUS = Words("cpu", Cpu)
DIRECTIONS = Words("direction", Direction)
OBJECTIVES = Words("objective", Objective)
COORDS = Words("coords", Coords)
LAYERS = Words("layer", Literal["values", "labels", "directions"])


def positive(option: str, count: int | None) -> int:
    """A count of 1 or more, or the library's 0 for None."""
    if count is None:
        return 0
    if operator.index(count) < 1:
        raise ValueError(f"{option} is at least 1, or None, not {count}")
    return count

"""Seeded runs of random calls with odd arguments. Each must answer, or raise a plain exception."""

import inspect
import pickle
import random

import numpy as np
import pytest

import wayfield
from wayfield import Graph, Grid, GridRules, RouteOptions, SiteOptions

ODD = [
    *(None, True, 0, 1, 2, 3, -1, 2**31, 2**32, 2**64, 0.5, 1e300, 1e-300, np.inf, np.nan),
    *("", "a", "\0", "\udc80", "out.csv", "out.npy", "out.geojson", b"ab", [], [[]], [None]),
    *(
        "smooth",
        "lpa",
        "jump",
        "tiles",
        "astar",
        "max",
        "cover",
        "fewest",
        "skip",
        "to",
        "enter",
        "always",
    ),
    *((0, 0), (3, 3), (1, 2), [(0, 1), (3, 0)], [0, 1, 2, 3], range(4), ["a", "d"], {"a": 1}),
    *(np.eye(4), np.eye(4, dtype=bool), np.ones((4, 4)), np.ma.masked_all((4, 4)), np.ones((0, 2))),
]
SEQUENCES = tuple | list | np.ndarray  # whose methods are not ours
KEYWORDS = {"rules": [*GridRules.__annotations__]}
KEYWORDS["options"] = [*RouteOptions.__annotations__, *SiteOptions.__annotations__]


def first_objects():
    grid = Grid.from_costs([[1, 2, 1, 1], [1, np.inf, 3, 1], [1, 1, 1, 0.5], [1, 1, np.inf, 1]])
    square = [(0, 0), (0, 1), (1, 1), (1, 0)]
    graph = Graph.from_edges([0, 1, 2], [1, 2, 3], positions=square, ids="abcd")
    maps = [grid, Grid.from_walls(np.eye(4)), grid.inflate(0.5), graph, Graph.from_points(square)]
    for on in maps:
        a, b = ((0, 3), (0, 1)) if isinstance(on, Grid) else (0, 3)
        yield from (on, on.path(a, b, budget=1), on.field(a), on.replanner(a, b), on.site([a, b]))
        yield on.site([a, b], range(1, 3))


def call_at_random(function, values, pick):
    arguments = {}
    for name, parameter in inspect.signature(function).parameters.items():
        if name in KEYWORDS:
            arguments |= {
                pick.choice(KEYWORDS[name]): pick.choice(ODD) for _ in range(pick.randrange(3))
            }
        elif parameter.default is parameter.empty or pick.random() < 0.3:
            arguments[name] = pick.choice(values)
    return function(**arguments)


@pytest.mark.filterwarnings("ignore")
@pytest.mark.parametrize("seed", range(4))
def test_no_call_crashes(seed, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    pick = random.Random(seed)
    objects = list(first_objects())
    answered = 0
    for _ in range(10000):
        subject = pick.choice(objects)
        name = pick.choice([name for name in dir(subject) if not name.startswith("_")])
        if name == "picture" and pick.random() < 0.95:  # slow beside the rest
            continue
        try:
            result = wayfield.site_matrix if pick.random() < 0.03 else getattr(subject, name)
            if callable(result):
                result = call_at_random(result, [*ODD, pick.choice(objects)], pick)
            answered += 1
            if type(result).__module__ == "wayfield" and not isinstance(result, SEQUENCES):
                objects += [result, pickle.loads(pickle.dumps(result))]
        except (ValueError, TypeError, OverflowError, OSError):
            pass
    assert answered > 2000

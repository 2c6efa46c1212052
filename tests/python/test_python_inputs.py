"""Arrays in every form give the same map, and bad input gives an exception that names it."""

import numpy as np
import pytest

import wayfield
from wayfield import Graph, Grid

COSTS = np.arange(1, 21).reshape(4, 5)
DTYPES = [*np.typecodes["AllInteger"], *np.typecodes["Float"], ">f8", ">i4", ">u2"]


@pytest.mark.parametrize("dtype", DTYPES)
def test_every_dtype(dtype):
    assert np.array_equal(Grid.from_costs(COSTS.astype(dtype)).costs(), COSTS)
    walls = Grid.from_walls((COSTS % 3).astype(dtype))
    assert np.array_equal(np.isinf(walls.costs()), COSTS % 3 != 0)


def misaligned(array):
    return np.frombuffer(b"." + array.tobytes(), array.dtype, offset=1).reshape(array.shape)


@pytest.mark.parametrize(
    "view",
    [
        np.asfortranarray,
        np.transpose,
        np.flipud,
        np.fliplr,
        np.ndarray.tolist,
        np.ma.array,
        misaligned,
        lambda array: array[::2, 1::2],
        lambda array: np.broadcast_to(array[0], (3, 5)),
    ],
)
def test_every_layout(view):
    array = view(COSTS.astype(float))
    assert np.array_equal(Grid.from_costs(array).costs(), array)


@pytest.mark.parametrize("dtype", [np.int16, np.uint8, np.float32])
def test_masked_cells_are_walls(dtype):
    hidden = COSTS % 4 == 0
    costs = Grid.from_costs(np.ma.array(np.where(hidden, 0, COSTS), dtype, mask=hidden)).costs()
    assert np.array_equal(costs, np.where(hidden, np.inf, COSTS))
    walls = Grid.from_walls(np.ma.array(COSTS == 1, dtype, mask=hidden)).costs()
    assert np.array_equal(np.isinf(walls), hidden | (COSTS == 1))


def test_a_map_keeps_its_own_copy():
    costs = np.ones((3, 3))
    grid = Grid.from_costs(costs)
    costs[:] = 5
    assert grid.path((0, 0), (0, 2)).cost == 2


def test_zero_costs_have_to_be_asked_for():
    with pytest.raises(ValueError, match="0"):
        Grid.from_costs([[1, 0, 1]])
    assert Grid.from_costs([[1, 0, 1]], allow_zero=True).path((0, 0), (0, 2)).cost == 1


@pytest.mark.parametrize("point", [[1, 2], np.array([1, 2], np.uint8), (1.0, 2.0), COSTS == 8])
def test_every_form_of_a_point(point):
    assert Grid.from_costs(COSTS).cost(point) == 8


def test_small_integer_types_do_not_overflow_in_points():
    grid = Grid.from_walls(np.zeros((300, 300)))
    far = np.array([[200, 200]], np.uint8)
    assert grid.path((0, 0), far[0]).goal == grid.paths((0, 0), far)[0].goal == (200, 200)


GRID = Grid.from_costs(COSTS)
BAD_CALLS = [
    (lambda: Grid.from_costs([1, 2]), ValueError, "rows and columns"),
    (lambda: Grid.from_costs(np.ones((0, 4))), ValueError, "0"),
    (lambda: Grid.from_costs(np.ones((1, 70000))), ValueError, "65535"),
    (lambda: Grid.from_costs([[1, -2]]), ValueError, "column 1 of row 0 has a negative cost"),
    (lambda: Grid.from_costs([[1j]]), TypeError, "real numbers"),
    (lambda: Grid.from_costs([["a"]]), TypeError, "real numbers"),
    (lambda: Grid.from_costs(COSTS, moves=6), ValueError, "4"),
    (lambda: Grid.from_costs(COSTS, corners="some"), ValueError, "'never', 'one', 'always'"),
    (lambda: Grid.from_costs(COSTS, colour=1), TypeError, "colour"),
    (Grid, TypeError, "from_costs"),
    (lambda: GRID.path((4, 0), (0, 0)), ValueError, "row 4, column 0 is off this grid of 4 rows"),
    (lambda: GRID.path((0, 0), (0, -1)), ValueError, "off this grid"),
    (lambda: GRID.path((0, 0), (2**32, 0)), ValueError, "off this grid"),
    (lambda: GRID.path((0, 0), (0.5, 1)), ValueError, "whole numbers"),
    (lambda: GRID.path((0, 0), (np.nan, 1)), ValueError, "whole numbers"),
    (lambda: GRID.path((0, 0), (1, 2, 3)), ValueError, "pairs"),
    (lambda: GRID.path((0, 0), None), TypeError, "real numbers"),
    (lambda: GRID.path((0, 0), []), ValueError, "goal"),
    (lambda: GRID.path([(0, 0), (1, 1)], (0, 0)), ValueError, "one point"),
    (lambda: GRID.path((0, 0), (1, 1), budget=0), ValueError, "at least 1"),
    (lambda: GRID.path((0, 0), (1, 1), max_cost=np.nan), ValueError, "cost"),
    (lambda: GRID.path((0, 0), (1, 1), algorithm="jump"), wayfield.UnsupportedError, "(?i)jump"),
    (lambda: GRID.paths([(0, 0)] * 2, [(0, 0)] * 3), ValueError, "broadcast"),
    (lambda: GRID.block([(0, 0)] * 2, [(0, 0)] * 3), ValueError, "paired"),
    (lambda: GRID.block(np.ones((5, 4), bool)), ValueError, r"shape \(4, 5\)"),
    (lambda: GRID.write(np.ones((2, 2)), at=(3, 3)), ValueError, "window"),
    (lambda: GRID.set_cost((0, 0), cost=-1), ValueError, "negative cost"),
    (lambda: GRID.assign(Grid.from_costs([[1]])), ValueError, "1"),
    (lambda: GRID.inflate(1).inflate(1), ValueError, "inflate its source"),
    (lambda: GRID.field([]), ValueError, "source"),
    (lambda: GRID.site([(0, 0)], weights=[1, 2]), ValueError, "weights"),
    (lambda: GRID.site([(0, 0)], -1), ValueError, "-1"),
    (lambda: GRID.picture(heat=[1]), ValueError, "heat"),
    (lambda: Graph.from_edges([0], [1], [-1]), ValueError, "edge 0.*negative cost"),
    (lambda: Graph.from_edges([0], [-1]), ValueError, "-1"),
    (lambda: Graph.from_edges([0], [5], node_count=3), ValueError, "0 to 2"),
    (lambda: Graph.from_edges([0, 1], [1]), ValueError, "do not match"),
    (lambda: Graph.from_edges([0], [1], [1, 2]), ValueError, "1 edges"),
    (lambda: Graph.from_edges([0], [1], ids=["a"], node_count=2), ValueError, "2 ids"),
    (lambda: Graph.from_edges([0], [1]).path(0, "x"), ValueError, "no node has the id 'x'"),
    (lambda: Graph.from_points([1, 2, 3]), ValueError, "positions"),
    (lambda: wayfield.site_matrix([1, 2]), ValueError, "rows and columns"),
    (lambda: wayfield.site_matrix([[1, 2]], existing=[2]), ValueError, "0 to 1"),
    (lambda: wayfield.load("no such file.map"), OSError, "no such file.map"),
]


@pytest.mark.parametrize(("call", "error", "message"), BAD_CALLS)
def test_bad_input_is_named(call, error, message):
    with pytest.raises(error, match=message):
        call()
    assert np.array_equal(GRID.costs(), COSTS)


def test_a_route_from_a_larger_map_is_refused(tmp_path):
    route = Grid.from_walls(np.zeros((50, 50))).path((0, 0), (49, 49))
    with pytest.raises(ValueError, match="map"):
        GRID.picture(route)
    with pytest.raises(ValueError, match="map"):
        GRID.write_routes(tmp_path / "route.csv", route)

"""The peers from PyPI. Each takes a grid of costs and returns a function of a start and a goal.

They price steps in their own ways; RULES has the options that make Wayfield do the same.
"""

import dijkstra3d
import numpy as np
import pulp
import pyastar2d
import tcod.path
from scipy import sparse
from skimage.graph import MCP_Geometric
from spopt.locate import PMedian

_UNIT_DIAGONAL = {"corners": "always", "step": "enter", "diagonal": 1}
RULES = {
    "pyastar2d": _UNIT_DIAGONAL,
    "dijkstra3d": _UNIT_DIAGONAL,
    "scikit-image": {"corners": "always"},
    "tcod": {"corners": "always", "step": "enter", "diagonal": 99 / 70},
}
SINGLE_PRECISION = 1e-3  # the tolerance for peers that add in 32-bit floats


def pyastar2d_path(costs):
    weights = np.asarray(costs / costs.min(), np.float32)  # it needs costs of at least 1

    def find(start, goal):
        rows, columns = pyastar2d.astar_path(weights, start, goal, allow_diagonal=True)[1:].T
        return costs[rows, columns].sum(dtype=float)

    return find


def skimage_path(costs):
    searcher = MCP_Geometric(costs)

    def find(start, goal):
        totals, _ = searcher.find_costs([start], [goal])
        searcher.traceback(goal)
        return totals[goal]

    return find


def tcod_path(costs):
    graph = tcod.path.SimpleGraph(cost=costs.astype(np.int32), cardinal=70, diagonal=99)
    searcher = tcod.path.Pathfinder(graph)

    def find(start, goal):
        searcher.clear()
        searcher.add_root(start)
        searcher.path_to(goal)
        return searcher.distance[goal] / 70

    return find


def skimage_field(costs):
    searcher = MCP_Geometric(costs)
    return lambda source, probe: searcher.find_costs([source])[0][probe]


def dijkstra3d_field(costs):
    weights = np.asfortranarray(costs, np.float32)
    return lambda source, probe: dijkstra3d.distance_field(weights, source)[probe]


def scipy_graph(costs):
    """A grid under Wayfield's default rules, as a sparse matrix."""
    height, width = costs.shape
    padded = np.pad(costs.astype(float), 1, constant_values=np.inf)

    def shifted(down, right):
        return padded[1 + down :, 1 + right :][:height, :width]

    moves = [(down, right) for down in (-1, 0, 1) for right in (-1, 0, 1) if down or right]
    steps = np.empty((height, width, len(moves)))
    for i, (down, right) in enumerate(moves):
        beside = shifted(down, 0) + shifted(0, right)
        price = (shifted(0, 0) + shifted(down, right)) / 2 * np.hypot(down, right)
        steps[..., i] = np.where(np.isinf(beside), np.inf, price)
    steps = steps.reshape(costs.size, -1)
    tails, move = np.nonzero(np.isfinite(steps))
    heads = tails + (np.array(moves) @ (width, 1))[move]
    ends = tails.astype(np.int32), heads.astype(np.int32)
    return sparse.csr_array((steps[tails, move], ends), (costs.size,) * 2)


def spopt_total(matrix, barns):
    """The least total for a matrix of costs, by spopt's integer program in its default solver."""
    model = PMedian.from_cost_matrix(matrix, np.ones(len(matrix)), barns)
    return model.solve(pulp.PULP_CBC_CMD(msg=False), results=False).problem.objective.value()

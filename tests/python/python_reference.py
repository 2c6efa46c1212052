"""Independent answers, from SciPy, for the tests of the Python package."""

import itertools
import math

import numpy as np
from scipy import sparse
from scipy.sparse import csgraph


def random_costs(seed, shape=(23, 31), walls=0.2):
    """Fractional costs with scattered walls; the first and last cells are free."""
    random = np.random.default_rng(seed)
    costs = random.uniform(0.5, 9, shape)
    costs[random.random(shape) < walls] = np.inf
    costs[0, :] = costs[:, -1] = 9
    return costs


def step_cost(costs, a, b):
    """The cost of one step under the default rules, or infinity."""
    if max(abs(a[0] - b[0]), abs(a[1] - b[1])) != 1:
        return math.inf
    if math.isinf(costs[a[0], b[1]]) or math.isinf(costs[b[0], a[1]]):
        return math.inf
    return math.dist(a, b) * (costs[a] + costs[b]) / 2


def distances(costs, sources):
    """The cost from each source to every cell, with the shape (sources, rows, columns)."""
    rows, columns = costs.shape
    graph = sparse.dok_array((costs.size, costs.size))
    for a in np.ndindex(costs.shape):
        for down, right in [(0, 1), (1, -1), (1, 0), (1, 1)]:
            b = (a[0] + down, a[1] + right)
            if b[0] < rows and 0 <= b[1] < columns and (cost := step_cost(costs, a, b)) < math.inf:
                graph[a[0] * columns + a[1], b[0] * columns + b[1]] = cost
    nodes = [row * columns + column for row, column in sources]
    return csgraph.dijkstra(graph.tocsr(), directed=False, indices=nodes).reshape(-1, rows, columns)


def walked_cost(costs, cells):
    """The cost of a list of cells, step by step; infinity if a step is not legal."""
    return sum(step_cost(costs, a, b) for a, b in itertools.pairwise(map(tuple, cells)))


def free_cells(costs, count, seed=0):
    return np.random.default_rng(seed).permutation(np.argwhere(np.isfinite(costs)))[:count]


def step_over(length, mean, rise, slope):
    """The cost of steps of this length and mean cell cost, by the formulas of the manual."""
    grade = rise / length
    if slope == "tobler":
        return length * mean * np.exp(3.5 * abs(grade + 0.05) - 0.175)
    if slope == "langmuir":
        k = np.select([rise > 0, grade < -0.2125], [6, -1.9998], 1.9998)
        return 0.72 * length + k * rise + length * mean
    if isinstance(slope, dict):
        factor = np.interp(grade, list(slope), list(slope.values()), np.inf, np.inf)
        return length * mean * factor
    return length * mean


def field(costs, starts, heights=None, slope=None, max_grade=np.inf, size=1, direction="from"):
    """The field of {(row, column): start cost}, with 8 moves that pass no wall's corner."""
    heights = np.zeros(costs.shape) if heights is None else heights
    free = np.pad(np.isfinite(costs) & np.isfinite(heights), 1)
    cells = np.argwhere(free) - 1
    origin = costs.size  # a node with an edge to each source
    tails, heads = [[origin] * len(starts)], [[r * costs.shape[1] + c for r, c in starts]]
    weights = [[cost if free[r + 1, c + 1] else np.inf for (r, c), cost in starts.items()]]
    for move in set(itertools.product((-1, 0, 1), repeat=2)) - {(0, 0)}:
        passed = [free[*(cells + 1 + way).T] for way in (move, (move[0], 0), (0, move[1]))]
        a = cells[np.all(passed, axis=0)]
        a, b = tuple(a.T), tuple((a + move).T)
        length, rise = size * math.hypot(*move), heights[b] - heights[a]
        cost = step_over(length, (costs[a] + costs[b]) / 2, rise, slope)
        weights.append(np.where(abs(rise) / length > max_grade, np.inf, cost))
        a, b = (a, b) if direction == "from" else (b, a)
        tails.append(np.ravel_multi_index(a, costs.shape))
        heads.append(np.ravel_multi_index(b, costs.shape))
    weights, tails, heads = map(np.concatenate, (weights, tails, heads))
    graph = sparse.csr_array((weights, (tails, heads)), shape=(origin + 1, origin + 1))
    return csgraph.dijkstra(graph, indices=origin)[:-1].reshape(costs.shape)


def random_heights(seed, shape=(23, 31)):
    """Hills for cells of 30 m, with a few gaps away from the first row and the last column."""
    random = np.random.default_rng(seed)
    heights = 500 + random.normal(0, 3, shape).cumsum(0) + random.normal(0, 3, shape).cumsum(1)
    heights[1:, :-1][random.random((shape[0] - 1, shape[1] - 1)) < 0.02] = np.nan
    return heights

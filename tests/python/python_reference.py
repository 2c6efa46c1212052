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

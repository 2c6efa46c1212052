"""A plain local search for the least worst cost, as a peer. It proves nothing."""

import maps
import numpy as np

MOVES = 3000
POWER = 24  # a sum of costs to this power follows the worst, and tells apart moves that tie on it
REACH = 1.3  # how far a barn's costs are found, over the worst cost


def _farthest_first(grid, farms, count):
    barns, costs = [], []
    for _ in range(count):
        barns.append(farms[np.min(costs, 0).argmax() if costs else 0])
        costs.append(grid.field(barns[-1]).distance(farms))
    return np.array(barns), np.array(costs)


def search(grid, farms, count):
    """Moves a barn part of the way towards one of the worst-served farms, whenever that helps.
    Returns the barns."""
    random = maps.seeded()
    barns, costs = _farthest_first(grid, farms, count)
    nearest = costs.min(0)
    for _ in range(MOVES):
        worst = nearest.max()
        strain = (nearest / worst) ** POWER
        farm = random.choice(len(farms), p=strain / strain.sum())
        barn = np.argsort(costs[:, farm])[int(random.random() < 0.25)]
        way = grid.path(barns[barn], farms[farm]).cells
        site = way[min(1 + int(len(way) * random.random() ** 3 / 2), len(way) - 1)]
        before = costs[barn].copy()
        costs[barn] = grid.field(site, max_cost=REACH * worst).distance(farms)
        moved = costs.min(0)
        if np.sum((moved / worst) ** POWER) < strain.sum():
            barns[barn], nearest = site, moved
        else:
            costs[barn] = before
    return barns

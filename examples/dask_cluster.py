"""Spreads a batch of routes and a farm-by-candidate matrix over a Dask cluster.

Maps pickle, so each worker gets one copy and keeps it. To use many machines, give `Client` the
address of their scheduler in place of the local cluster.
"""

import numpy as np
from dask.distributed import Client, LocalCluster

import wayfield


def route_costs(grid, starts, goals):
    # Dask already runs a task on each core.
    return grid.path_costs(starts, goals, threads=1)


def matrix_rows(grid, farms, candidates):
    return np.array([grid.field(farm).distance(candidates) for farm in farms])


def main():
    random = np.random.default_rng(1)
    land = np.kron(random.choice([1, 2, 5, 20], (32, 32)), np.ones((8, 8)))
    grid = wayfield.Grid.from_costs(land)
    starts, goals = random.integers(0, 256, (2, 4000, 2))
    farms, candidates = random.integers(0, 256, (2, 120, 2))

    with (
        LocalCluster(n_workers=2, threads_per_worker=1, dashboard_address="127.0.0.1:0") as cluster,
        Client(cluster) as client,
    ):
        shared = client.scatter(grid, broadcast=True)
        batches = [
            client.submit(route_costs, shared, *ends)
            for ends in zip(np.array_split(starts, 8), np.array_split(goals, 8), strict=True)
        ]
        rows = [
            client.submit(matrix_rows, shared, some, candidates)
            for some in np.array_split(farms, 8)
        ]
        costs = np.concatenate(client.gather(batches))
        matrix = np.concatenate(client.gather(rows))

    same = np.array_equal(costs, grid.path_costs(starts, goals))
    print(
        f"{len(costs)} routes of mean cost {costs.mean():.1f}, the same as in one process: {same}"
    )

    siting = wayfield.site_matrix(matrix, 4, gap=0)
    same = np.isclose(siting.total, grid.site(farms, 4, allowed=candidates, gap=0).total)
    print(f"Barns at {candidates[siting.sites].tolist()}, the same as in one process: {same}")


if __name__ == "__main__":
    main()

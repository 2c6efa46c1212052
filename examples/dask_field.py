"""Walking times over a Dask array of heights, of which no process holds more than a few chunks.

To use many machines, give `Client` the address of their scheduler, and open the heights with
`rioxarray.open_rasterio(file, chunks=2048)`.
"""

import dask.array as da
import numpy as np
from dask.distributed import Client

import wayfield

WALK = {"slope": "tobler", "cell_size": 30}
CLINICS = [(100, 200), (900, 700)]


def main():
    metres = 30.0 * da.arange(1024, chunks=256)
    heights = 600 + 150 * da.sin(metres / 900)[:, None] * da.cos(metres / 1300)

    with Client(n_workers=2, threads_per_worker=1, dashboard_address="127.0.0.1:0"):
        seconds = wayfield.dask_field(None, CLINICS, elevation=heights, direction="to", **WALK)
        print(f"Within two hours of a clinic: {(seconds <= 7200).mean().compute():.0%} of the land")

        # This map is small enough to check.
        whole = wayfield.Grid.from_elevation(heights.compute(), **WALK)
        same = np.allclose(seconds.compute(), whole.field(CLINICS, direction="to").distances, 1e-6)
        print(f"The times are the same as in one process: {same}")


if __name__ == "__main__":
    main()

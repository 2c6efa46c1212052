"""The field of a Dask array, on a cluster of two workers with one thread each."""

import re
import time
from functools import partial
from pathlib import Path

import dask.array as da
import numpy as np
import xarray as xr
from dask.distributed import Client, wait
from race import TrialError, called
from scipy import ndimage
from targets import Figure, lead
from xrspatial import cost_distance

import wayfield

# xarray-spatial keeps its sums in single precision, and rounds at every step.
THEIR_TOLERANCE = 1e-4


def _cluster():
    return Client(n_workers=2, threads_per_worker=1, dashboard_address=None, memory_limit=0)


def _land_cover(side, block_id=None):
    """Patches of six costs. Each chunk is made alone, so that no process need hold the map."""
    heights = np.random.default_rng(block_id).random((side // 32, side // 32), np.float32)
    kinds = np.digitize(ndimage.zoom(heights, 8, order=1), np.arange(1, 6) / 6)
    return np.array([3, 1, 8, 2, 25, 5], np.float32)[kinds].repeat(4, 0).repeat(4, 1)


def _noise(side, block_id=None):
    return 1 + 99 * np.random.default_rng(block_id).random((side, side), np.float32)


def _lazy_map(make, size, side):
    chunks = ((side,) * (size // side),) * 2
    costs = da.map_blocks(partial(make, side), chunks=chunks, meta=np.empty((0, 0), np.float32))
    return xr.DataArray(costs, {"y": np.arange(size, 0, -1.0), "x": np.arange(float(size))})


def _source_of(costs):
    return costs.shape[0] // 3, costs.shape[1] // 5


def _ours(costs):
    return wayfield.dask_field(costs, _source_of(costs), corners="always").data


def _theirs(costs):
    marks = da.zeros_like(costs.data, np.uint8)
    marks[_source_of(costs)] = 1
    return cost_distance(costs.copy(data=marks), costs).data


def _check(costs):
    """Compares every cell, on the workers."""
    ours, theirs = _ours(costs), _theirs(costs)
    if not da.isclose(ours, theirs.rechunk(ours.chunks), THEIR_TOLERANCE).all().compute():
        raise TrialError("the fields of wayfield and xarray-spatial differ")


def chunks(bench):
    """A Dask array's field beside xarray-spatial, from the call to the greatest cost."""
    makers = {
        f"{name}, {size}x{size} in {side}s": partial(_lazy_map, make, size, side)
        for name, make in (("land cover", _land_cover), ("noise", _noise))
        for size, side in ((4096, 1024), (8192, 2048))
    }
    for name, lazy in bench.cases(makers):
        with _cluster() as client:
            costs = lazy.persist()
            wait(costs.data)
            client.run(_compile)
            _check(costs)
            entrants = {
                who: called(
                    lambda field=field, costs=costs: field(costs).max().compute(),
                    [()],
                    time.monotonic,
                    tolerance=THEIR_TOLERANCE,
                )
                for who, field in {"wayfield": _ours, "xarray-spatial": _theirs}.items()
            }
            yield lead("dask field", name, bench.race(entrants), "xarray-spatial")


def _compile():
    """Has Numba compile their search before it is timed."""
    ones = xr.DataArray(np.ones((2, 2), np.float32), {"y": [1.0, 0.0], "x": [0.0, 1.0]})
    cost_distance(ones.astype("u1"), ones)


def _megabytes(measure):
    """Of this process: "VmRSS" now, or "VmHWM" at most."""
    return int(re.search(rf"{measure}:\s*(\d+)", Path("/proc/self/status").read_text())[1]) / 1000


def beyond(bench):
    """A field of a billion cells, which no process holds, and the most memory that one takes."""
    size, side = 32768, 2048
    for name, costs in bench.cases({f"{size}x{size}": partial(_lazy_map, _land_cover, size, side)}):
        with _cluster() as client:
            Path("/proc/self/clear_refs").write_text("5")  # forgets the peak of earlier suites
            before = _megabytes("VmRSS")
            began = time.monotonic()
            furthest = _ours(costs).max().compute()
            seconds = time.monotonic() - began
            worker = max(client.run(_megabytes, "VmHWM").values())
            gained = _megabytes("VmHWM") - before
        if not size / 2 < furthest < 25 * 2 * size:
            raise TrialError(f"the greatest cost is {furthest}")
        note = f"the field is {8 * size**2 / 1e6:,.0f} MB; the client gained {gained:.0f} MB"
        yield Figure("dask memory", name, worker, seconds, note)


SUITES = [chunks, beyond]

"""Exact routes, replanning, distance fields and siting on grids and graphs.

Make a map with `Grid.from_costs`, `Grid.from_walls`, `Graph.from_edges` or `load`, then ask it:

    >>> import numpy as np, wayfield
    >>> grid = wayfield.Grid.from_walls(np.zeros((10, 10), bool))
    >>> round(grid.path((2, 2), (7, 8)).cost, 6)
    8.071068
"""

import os

from . import _core
from ._allowed import Allowed
from ._core import VERSION as __version__  # noqa: N811
from ._core import UnsupportedError
from ._dask import dask_field
from ._field import Field
from ._graph import Edges, Graph, Stops
from ._grid import Grid
from ._isochrones import Catchments, Isochrones
from ._load import load
from ._map import Map, RouteOptions
from ._node_array import NodeArray
from ._picture import Picture
from ._reading import ReadOptions
from ._records import Farms, Frame, Queries, Sources, Survey
from ._replanner import Estimates, Replanner
from ._route import Route, Routes
from ._rules import GridRules
from ._site_matrix import CostMatrix, read_matrix, site_matrix
from ._site_options import SiteOptions
from ._siting import Siting
from ._sitings import Sitings
from ._terrain import GridOptions
from ._travel import Corridor

__all__ = [
    "Allowed",
    "Catchments",
    "Corridor",
    "CostMatrix",
    "Edges",
    "Estimates",
    "Farms",
    "Field",
    "Frame",
    "Graph",
    "Grid",
    "GridOptions",
    "GridRules",
    "Isochrones",
    "Map",
    "NodeArray",
    "Picture",
    "Queries",
    "ReadOptions",
    "Replanner",
    "Route",
    "RouteOptions",
    "Routes",
    "SiteOptions",
    "Siting",
    "Sitings",
    "Sources",
    "Stops",
    "Survey",
    "UnsupportedError",
    "__version__",
    "dask_field",
    "load",
    "read_matrix",
    "site_matrix",
]

# Pickles and tracebacks name these by their public place, whichever file holds them.
_RECORDS = Allowed, CostMatrix, Edges, Farms, Frame, NodeArray, Queries, Sources, Stops, Survey
for _public in (*_RECORDS, Graph, Grid, Route, Routes, Siting, Sitings):
    _public.__module__ = __name__

os.register_at_fork(
    before=_core.before_fork,
    after_in_parent=_core.after_fork_in_parent,
    after_in_child=_core.after_fork_in_child,
)

"""Sitings from a matrix: the published instances, and the textbook integer program of each.

The tests of siting use this too. It shares nothing with the library.
"""

import csv
from dataclasses import dataclass, field
from functools import partial
from typing import NamedTuple

import numpy as np
from scipy import optimize, sparse, spatial


@dataclass
class Study:
    """A request. Each array over sites has an entry for each column of `costs`."""

    costs: np.ndarray  # from each farm to each site; inf without a route
    barns: int | None  # new ones; None leaves the number open
    objective: str = "sum"
    weights: np.ndarray | None = None
    within: float | None = None
    share: float | None = None
    loads: np.ndarray | None = None
    capacities: np.ndarray | None = None
    opening_costs: np.ndarray | None = None
    allowed: np.ndarray | None = None
    existing: list[int] = field(default_factory=list)  # have their sites' capacities

    def keywords(self):
        """For wayfield.site_matrix, after the costs."""
        given = {key: value for key, value in vars(self).items() if value is not None}
        del given["costs"]
        return given | {"barns": self.barns}


class Program(NamedTuple):
    """The least of `costs @ x` with `lower <= rows @ x <= upper` and `least <= x <= 1`."""

    costs: np.ndarray
    whole: np.ndarray
    least: np.ndarray
    rows: sparse.csr_array
    lower: np.ndarray
    upper: np.ndarray


def _incidence(indices, count, values=1.0):
    """A matrix of `count` rows with one entry in each column."""
    values = np.broadcast_to(values, len(indices))
    return sparse.csr_array((values, (indices, np.arange(len(indices)))), (count, len(indices)))


class _Model:
    """The variables say whether each barn is open, and then how each farm is served."""

    def __init__(self, study):
        farms, sites = study.costs.shape
        new = np.arange(sites) if study.allowed is None else np.flatnonzero(study.allowed)
        self.study, self.sites = study, np.r_[new, study.existing].astype(int)
        self.is_new = np.arange(len(self.sites)) < len(new)
        self.weights = np.ones(farms) if study.weights is None else study.weights
        self.loads = self.weights if study.loads is None else study.loads
        self.costs = study.costs[:, self.sites]
        limit = np.inf if study.within is None else study.within
        self.reach = np.isfinite(self.costs) & (self.costs <= limit)
        self.blocks = []

    def require(self, on_barns, on_service, lower=-np.inf, upper=np.inf):
        """Adds rows. None stands for a block of zeros."""
        blocks = [b if b is None else sparse.csr_array(b) for b in (on_barns, on_service)]
        count = next(block.shape[0] for block in blocks if block is not None)
        self.blocks.append((blocks, np.broadcast_to(lower, count), np.broadcast_to(upper, count)))

    def needed(self):
        """Which farms must be served."""
        objective = self.study.objective
        if objective == "sum":
            return (self.weights > 0) | (self.loads > 0)
        if objective == "fewest" and self.study.share in (None, 1):
            return self.weights > 0
        return np.full(len(self.weights), objective == "max")

    def assign(self):
        """A variable for each farm and barn, with the strong rows x(farm, barn) <= y(barn).
        Returns each variable's farm and cost."""
        farm, barn = np.nonzero(self.reach)
        count = len(self.sites)
        self.require(None, _incidence(farm, len(self.weights)), self.needed(), 1)
        self.require(-_incidence(barn, count).T, sparse.eye_array(len(farm)), upper=0)
        if self.study.capacities is not None:
            room = np.minimum(self.study.capacities[self.sites], self.loads.sum())
            taken = _incidence(barn, count, self.loads[farm])
            self.require(-sparse.diags_array(room), taken, upper=0)
        return farm, self.costs[farm, barn]

    def cover(self):
        """A variable for each farm that may go uncovered. Returns each variable's farm."""
        needed = self.needed()
        farm = np.flatnonzero(~needed)
        self.require(1.0 * self.reach, -_incidence(farm, len(needed)), lower=needed)
        return farm

    def program(self, barn_costs, service_costs):
        whole = np.full(len(service_costs), self.study.capacities is not None)
        blocks, lower, upper = zip(*self.blocks, strict=True)
        return Program(
            np.r_[barn_costs, service_costs],
            np.r_[np.ones(len(barn_costs), bool), whole],
            np.r_[~self.is_new, np.zeros(len(service_costs))],
            sparse.block_array(blocks, format="csr"),
            np.concatenate(lower, dtype=float),
            np.concatenate(upper, dtype=float),
        )


def program_of(study):
    """Under `cover` its least is minus the total. Under `max` it has no costs, and is feasible if
    every farm can be served `within` that cost."""
    model, objective = _Model(study), study.objective
    if objective == "sum" or study.capacities is not None:
        farm, trips = model.assign()
    else:
        farm, trips = model.cover(), 0
    weights = model.weights[farm]
    if study.barns is not None:
        model.require([1.0 * model.is_new], None, study.barns, study.barns)
    if study.share not in (None, 1):
        model.require(None, [weights], lower=study.share * model.weights.sum())
    opening = 1.0 * (objective == "fewest")
    if study.opening_costs is not None:
        opening = study.opening_costs[model.sites]
    rate = {"sum": trips, "cover": -1}.get(objective, 0)
    return model.program(opening * model.is_new, weights * rate)


def optimum(study):
    """The best total by SciPy's HiGHS, or infinity. Under `max` it is 0 if that is feasible."""
    program = program_of(study)
    found = optimize.milp(
        program.costs,
        integrality=program.whole,
        bounds=(program.least, 1),
        constraints=(program.rows, program.lower, program.upper),
        options={"mip_rel_gap": 0},
    )
    if not found.success and "infeasible" not in found.message:
        raise RuntimeError(found.message)
    return abs(found.fun) if found.success else np.inf


# ---- The published instances ----


def _numbers(path):
    return np.array(path.read_text().split(), float)


def _capacitated(path):
    numbers = _numbers(path)
    if path.suffix == ".dat":
        barns, (x, y, capacities, loads) = numbers[1], numbers[2:].reshape(-1, 4).T
    else:
        barns, (_, x, y, loads) = numbers[3], numbers[5:].reshape(-1, 4).T
        capacities = np.full(len(loads), numbers[4])
    costs = spatial.distance.squareform(spatial.distance.pdist(np.c_[x, y]))
    costs = costs if path.suffix == ".dat" else np.floor(costs)
    return Study(costs, int(barns), loads=loads, capacities=capacities)


def _opening(path):
    sites, farms, *words = path.read_text().split()
    # Where capacities are left open, a word stands in their place.
    opening_costs = np.array(words[1 : 2 * int(sites) : 2], float)
    costs = np.array(words[2 * int(sites) :], float).reshape(int(farms), -1)[:, 1:]
    return Study(costs.copy(), None, opening_costs=opening_costs)


def _covering(path):
    numbers = _numbers(path).astype(int)
    farms, sites = numbers[:2]
    costs, at = np.full((farms, sites), np.inf), 2 + sites
    for row in costs:
        row[numbers[at + 1 : at + 1 + numbers[at]] - 1] = 0
        at += 1 + numbers[at]
    return Study(costs, None, "fewest", within=1, opening_costs=1.0 * numbers[2 : 2 + sites])


READERS = {"capacitated": _capacitated, "opening": _opening, "covering": _covering}
PRINTED_TO = {"capacitated": 0.01, "opening": 0.002, "covering": 0}  # how far an optimum may be off


def published(table, kind):
    """The instances of one kind that an OPTIMA.tsv lists, as makers of (study, optimum)."""

    def make(path, optimum):
        return READERS[kind](path), float(optimum)

    with table.open() as file:
        rows = [(table.parent / row[0], row[2]) for row in csv.reader(file, delimiter="\t")]
    return {path.stem: partial(make, path, best) for path, best in rows if path.parent.name == kind}

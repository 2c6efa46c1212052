"""Middle-sized sitings against HiGHS, and the published optima of the OR-Library."""

import json
import subprocess

import numpy as np
import pytest
import studies
from scipy import sparse
from scipy.sparse.csgraph import dijkstra

SIDE, FARMS, BARNS = 16, 45, 5


def site(program, *arguments):
    command = [program, "site", "--json", *map(str, arguments)]
    return json.loads(subprocess.run(command, capture_output=True, check=True, timeout=120).stdout)


class Study:
    """A weighted grid whose costs depend on the direction, as files and as a matrix."""

    def __init__(self, folder, constraint):
        random = np.random.default_rng(list(constraint.encode()))
        cells = random.integers(2, 10, SIDE * SIDE)
        farms = random.choice(SIDE * SIDE, FARMS, replace=False)
        self.weights = random.integers(1, 20, FARMS).astype(float)
        np.savetxt(folder / "map.csv", cells.reshape(SIDE, SIDE), "%d", ",")
        self.arguments = [folder / "map.csv", self.write(folder / "farms.csv", farms, self.weights)]
        self.arguments += ["--moves", 4, "--step", "enter", "-p", BARNS]

        line = sparse.eye_array(SIDE, k=1) + sparse.eye_array(SIDE, k=-1)
        steps = sparse.csr_matrix(sparse.kronsum(line, line) @ sparse.diags_array(1.0 * cells))
        if constraint == "direction":
            steps = steps.T
            self.arguments += ["--direction", "from"]
        self.matrix = dijkstra(steps, indices=farms)
        self.terms = {"weights": self.weights}
        if constraint == "existing":
            existing = random.choice(SIDE * SIDE, 2, replace=False)
            self.terms["existing"] = list(existing)
            self.arguments += ["--existing", self.write(folder / "barns.csv", existing, [1, 1])]
        if constraint == "allowed":
            allowed = random.random(SIDE * SIDE) < 0.2
            self.terms["allowed"] = allowed
            np.savetxt(folder / "allowed.txt", allowed.reshape(SIDE, SIDE), "%d", "")
            self.arguments += ["--allowed", folder / "allowed.txt"]

    @staticmethod
    def write(path, cells, weights):
        rows = np.c_[cells % SIDE, cells // SIDE, weights]
        np.savetxt(path, rows, "%d", ",", header="x,y,weight", comments="")
        return path

    def optimum(self, objective, within=None):
        return studies.optimum(
            studies.Study(self.matrix, BARNS, objective, within=within, **self.terms)
        )

    def all_within(self, cost):
        return self.optimum("max", cost) < np.inf


@pytest.fixture(params=["plain", "direction", "existing", "allowed"])
def study(request, tmp_path):
    return Study(tmp_path, request.param)


def check(program, arguments, best, sign=1):
    """A proof finds the best, and a wide gap has it between the bound and the total."""
    proved = site(program, *arguments, "--gap", 0)
    assert proved["status"] == "optimal"
    assert proved["total"] == pytest.approx(best, abs=1e-4)
    rough = site(program, *arguments, "--gap", 0.1)
    assert rough["gap"] <= 0.1
    assert sign * rough["bound"] - 1e-4 <= sign * best <= sign * rough["total"] + 1e-4


def test_the_sum_is_the_least(program, study):
    check(program, study.arguments, study.optimum("sum"))


def test_the_cover_is_the_most(program, study):
    best = study.optimum("cover", 17)
    check(program, [*study.arguments, "--objective", "cover", "--within", 17], best, sign=-1)


def test_the_worst_cost_is_the_least(program, study):
    arguments = [*study.arguments, "--objective", "max"]
    worst = site(program, *arguments, "--gap", 0)["total"]
    assert study.all_within(worst)
    assert not study.all_within(worst - 0.5)
    check(program, arguments, worst)


def test_every_or_library_optimum_is_proved(program, data):
    folder = data / "pmed/orlib"
    optima = dict(row.split() for row in (folder / "pmedopt.txt").read_text().splitlines()[1:41])
    assert len(optima) == 40
    for name, best in optima.items():
        answer = site(program, folder / f"{name}.txt", "--format", "orlib", "--gap", 0)
        assert (name, answer["status"], answer["total"]) == (name, "optimal", int(best))

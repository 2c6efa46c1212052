"""Jobs with edits. Those that depend on the route are recorded once, for all planners."""

from collections import deque

import maps
import numpy as np
from jobs import ASK, BLOCK, COST, FREE, Job

SIGHT = 10
MOST_PLANS = 4000


class Recorder:
    """A robot's map and planner, whose edits and plans go into a job."""

    def __init__(self, cells, ends, **rules):
        self.job = Job(cells, rules=rules)
        self.grid = maps.grid_of(cells, **rules)
        self.start, self.goal = ends
        self.planner = self.grid.replanner(*ends)

    def plan(self):
        self.job.add(ASK, *self.job.node([self.start, self.goal]))
        self.planner.set_start(self.start)
        return self.planner.plan().cells

    def around(self, point, reach):
        """The corners of a square, cut off at the map's edge."""
        return np.clip([point - reach, point + reach], 0, np.subtract(self.grid.shape, 1))

    def edit(self, verb, corners):
        self.job.add(verb, *self.job.node(corners))
        (self.grid.block if verb == BLOCK else self.grid.unblock)(*corners)


def known_walk(cells, **rules):
    """Every ten steps a 3x3 wall appears on the route, eight steps ahead."""
    robot = Recorder(cells, maps.far_ends(cells), **rules)
    route = robot.plan()
    while len(route) > 3 * SIGHT and len(robot.job.steps) < 2 * MOST_PLANS:
        route = route[SIGHT:]
        robot.start = route[0]
        robot.grid.checkpoint()
        robot.edit(BLOCK, robot.around(route[8], 1))
        if robot.grid.path(robot.start, route[2 * SIGHT]):
            route = robot.plan()
        else:  # it would have cut the robot off
            robot.grid.undo()
            robot.job.steps.pop()
    return robot.job


def blind_walk(truth, belief, **rules):
    """The robot starts out with `belief`, and plans again whenever it sees otherwise."""
    robot = Recorder(belief, maps.far_ends(truth), **rules)
    truth, belief = maps.costs_of(truth), maps.costs_of(belief).copy()
    route, plans = robot.plan(), 1
    while len(route) > 1 and plans < MOST_PLANS:
        robot.start = route[0]
        corner, last = robot.around(robot.start, SIGHT)
        view = np.s_[corner[0] : last[0] + 1, corner[1] : last[1] + 1]
        news = truth[view] != belief[view]
        if news.any():
            if np.isinf(truth[view][news]).all():
                for wall in np.argwhere(news) + corner:
                    robot.edit(BLOCK, [wall, wall])
            else:
                robot.job.write(corner, truth[view])
                robot.grid.write(truth[view], corner)
            belief[view] = truth[view]
            route, plans = robot.plan(), plans + 1
        route = route[1:]
    return robot.job


def churn(cells, rounds=100, roam=False):
    """Each round blocks a 3x3 patch on the route and one anywhere, and frees two old ones.

    The last steps free the rest, so the job can be repeated. With `roam` the start moves too.
    """
    robot, random, standing = Recorder(cells, maps.far_ends(cells)), maps.seeded(), deque()
    route = first = robot.plan()
    for _ in range(rounds - 1):
        for centre in (random.choice(route[3:-3]), random.integers(cells.shape)):
            standing.append(robot.around(centre, 1))
            robot.edit(BLOCK, standing[-1])
            if len(standing) > 10:
                robot.edit(FREE, standing.popleft())
        robot.start = random.choice(first[:SIGHT]) if roam else robot.start
        route = found if len(found := robot.plan()) else route
    for patch in standing:
        robot.edit(FREE, patch)
    return robot.job


def storm(cells, rounds=8):
    """Each round 5% of the cells change: to other costs, or between free and blocked."""
    job, random, blocked = Job(cells), maps.seeded(), []
    ends = job.node(maps.far_ends(cells))
    others = np.setdiff1d(np.flatnonzero(np.isfinite(maps.costs_of(cells))), ends)
    job.add(ASK, *ends)
    for _ in range(rounds - 1):
        struck = np.sort(random.choice(others, cells.size // 20, replace=False))
        if cells.dtype == bool:
            job.steps += [(FREE, node, node, 0) for node in blocked]
            blocked = struck[::2]
            job.steps += [(BLOCK, node, node, 0) for node in blocked]
        else:
            costs = random.choice(cells.ravel(), len(struck))
            job.steps += [
                (COST, node, node, cost) for node, cost in zip(struck, costs, strict=True)
            ]
        job.add(ASK, *ends)
    return job


def rebuilding(cells, other, rounds=100):
    """Each round turns three windows of the map into those of another, and asks ten new queries."""
    job, random = Job(cells), maps.seeded()
    free = np.intersect1d(maps.mainland(cells), maps.mainland(other))
    for _ in range(rounds):
        for row, column in random.integers(len(cells) - 32, size=(3, 2)):
            job.write((row, column), maps.costs_of(other[row : row + 32, column : column + 32]))
        job.ask(random.choice(free, (10, 2)))
    return job

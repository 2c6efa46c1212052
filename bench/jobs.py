"""A map and what to do on it, in the file format of job.h."""

from dataclasses import dataclass, field

import numpy as np

ASK, BLOCK, FREE, COST, WRITE = range(5)
ARC = np.dtype([("from", "u4"), ("to", "u4"), ("cost", "f8")])
STEP = np.dtype([("verb", "u8"), ("a", "u4"), ("b", "u4"), ("value", "f8")])


@dataclass(eq=False)
class Job:
    """A grid's cells, or a graph's positions and arcs. Its steps name nodes by flat index."""

    cells: np.ndarray = field(default_factory=lambda: np.zeros((0, 0), bool))
    positions: np.ndarray = field(default_factory=lambda: np.zeros((0, 0)))
    arcs: np.ndarray = field(default_factory=lambda: np.zeros(0, ARC))
    rules: dict = field(default_factory=dict)
    expected: np.ndarray | None = None  # published costs
    steps: list = field(default_factory=list)
    patches: list = field(default_factory=list)
    patched: int = 0

    @property
    def queries(self):
        return [(a, b) for verb, a, b, _ in self.steps if verb == ASK]

    def add(self, verb, a, b, value=0):
        self.steps.append((verb, int(a), int(b), value))

    def ask(self, queries):
        for start, goal in queries:
            self.add(ASK, start, goal)
        return self

    def node(self, point):
        return np.ravel_multi_index(tuple(np.transpose(point)), self.cells.shape)

    def point(self, node):
        return divmod(int(node), self.cells.shape[1])

    def write(self, corner, costs):
        """Adds a step that overwrites the window whose top left is at (row, column)."""
        last = np.add(corner, costs.shape) - 1
        self.add(WRITE, self.node(corner), self.node(last), self.patched)
        self.patches.append(costs.ravel())
        self.patched += costs.size

    def save(self, path):
        steps = np.array(self.steps, STEP)
        patches = np.concatenate([[], *self.patches], dtype=np.float32)
        with path.open("wb") as file:
            for array in (self.cells, self.positions, self.arcs, steps, patches):
                np.array([*(*array.shape, 1)[:2], array.itemsize], "u8").tofile(file)
                array.tofile(file)
                file.write(bytes(-array.nbytes % 8))

"""What the other rules of movement cost."""

from functools import partial

import maps
from targets import lag

from .fields import field_job

CELLS_IN_JOB = 4_000_000


def movement(bench):
    """Routes and fields by tiles, with joined edges and with 16 moves, beside the usual rules."""
    grids = {f"terrain {side}": partial(maps.terrain, side) for side in (64, 128, 1024)}
    grids["terrain 1000, fractional"] = partial(maps.terrain, 1000, whole=False)
    grids["town 1024"] = partial(maps.town, 1024)
    rules = {"wrap x": {"wrap": "x"}, "wrap xy": {"wrap": "xy"}, "16 moves": {"moves": 16}}
    for name, cells in bench.cases(grids):
        count = CELLS_IN_JOB // cells.size
        jobs = {"field": field_job(cells, count), "path": maps.scenario(cells, 10 * count)}
        for task, job in jobs.items():
            ours = partial(bench.ours, job, task=task, algorithm="tiles")
            changed = {rule: ours(model=rule, **options) for rule, options in rules.items()}
            runs = bench.race({"usual": ours()} | changed)
            for rule in rules:
                target = "wrap" if "wrap" in rule else "knights"
                case = {"wayfield": runs[rule], "usual": runs["usual"]}
                yield lag(target, f"{name}, {task}, {rule}", case, "usual")


SUITES = [movement]

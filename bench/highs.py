"""HiGHS as a peer: on one thread, to a proof."""

import time

import highspy
import numpy as np
from race import Entrant, Run
from studies import program_of

LIMIT = 60  # seconds


def _loaded(program):
    solver = highspy.Highs()
    for option in {"output_flag": False, "threads": 1, "mip_rel_gap": 0.0}.items():
        solver.setOptionValue(*option)
    count, rows = len(program.costs), program.rows
    solver.addCols(count, program.costs, program.least, np.ones(count), 0, [], [], [])
    entries = rows.nnz, rows.indptr[:-1], rows.indices, rows.data
    solver.addRows(rows.shape[0], program.lower, program.upper, *entries)
    solver.changeColsIntegrality(count, np.arange(count), program.whole.astype(np.uint8))
    return solver


def prove(study, limit=LIMIT):
    """The processor's time for the search alone, and the optimum; NaN if it is not proved."""
    solver = _loaded(program_of(study))
    solver.setOptionValue("time_limit", float(limit))
    began = time.process_time()
    solver.run()
    seconds = time.process_time() - began
    proved = solver.getModelStatus() == highspy.HighsModelStatus.kOptimal
    return Run(seconds, np.array([solver.getObjectiveValue() if proved else np.nan]))


def entrant(study):
    return Entrant(lambda _: prove(study), model="HiGHS")

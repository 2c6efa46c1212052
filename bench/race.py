"""How anything is timed: entrants take turns, their answers must agree, and medians count."""

import itertools
import json
import re
import shlex
import statistics
import subprocess
import sys
import time
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path

import numpy as np

BENCH = Path(__file__).resolve().parent
SAMPLE_SECONDS = 0.5  # a sampled entrant answers as many queries as fit in this
LEAST_SAMPLE = 8
PATIENCE = 2.0  # an entrant that has taken this many seconds sits out the later rounds
BRIEF = 0.1  # one that has taken fewer than this gets up to three times as many
COMPARISON_SECONDS = 0.5  # of each build, for each of the rounds


class TrialError(Exception):
    """A program failed, or gave a wrong answer."""


@dataclass
class Run:
    """What an entrant reports; see job_result in job.h."""

    seconds: float
    answers: np.ndarray
    setup: float = 0.0
    first: float = 0.0
    slowest: float = 0.0
    memory: float = 0.0
    every: int = 1

    @property
    def each(self):
        return self.seconds / len(self.answers)

    @property
    def each_later(self):
        return (self.seconds - self.first) / (len(self.answers) - 1)


@dataclass
class Entrant:
    run: Callable[[int], Run]  # answers every Nth query
    model: str = ""  # entrants that price steps alike have the same, and must agree
    sample_of: int = 0  # the number of queries, if it may answer only a sample of them
    tolerance: float = 1e-6
    program: Path | None = None  # if it is a program, and how to run another in its place
    run_as: Callable[[Path, int], Run] | None = None


def output_of(*command):
    done = subprocess.run([str(word) for word in command], capture_output=True, text=True)
    if done.returncode:
        raise TrialError(f"{shlex.join(done.args)} ended with {done.returncode}\n{done.stderr}")
    return done.stdout


def called(answer, queries, clock=time.process_time, **traits):
    """An entrant that calls a Python function with each query."""

    def run(every):
        began = clock()
        answers = [answer(*query) for query in queries[::every]]
        return Run(clock() - began, np.array(answers, float))

    return Entrant(run, **traits)


def process(read_answer, commands, **traits):
    """An entrant that runs whole processes, and gets an answer from what each prints."""

    def run_as(program, every):
        def answer(_, *words):
            return read_answer(output_of(program, *words))

        return called(answer, commands, time.monotonic).run(every)

    program = Path(commands[0][0])
    return Entrant(partial(run_as, program), program=program, run_as=run_as, **traits)


# A process inherits the peak memory of the one that starts it, so a small one comes between.
_LAUNCHER = """
import os, sys, time
began = time.monotonic()
_, status, usage = os.wait4(os.posix_spawn(sys.argv[1], sys.argv[1:], os.environ), 0)
print(time.monotonic() - began, 1024 * usage.ru_maxrss)
sys.exit(os.waitstatus_to_exitcode(status))
"""


def process_with_memory(read_answers, command):
    """An entrant that runs one process, with its peak memory and the answers that it prints."""

    def run_as(program, _):
        output = output_of(sys.executable, "-S", "-c", _LAUNCHER, program, *command[1:])
        output, _, last = output.rstrip().rpartition("\n")
        seconds, memory = map(float, last.split())
        return Run(seconds, np.array(read_answers(output), float), memory=memory)

    return Entrant(partial(run_as, command[0]), program=command[0], run_as=run_as)


def _first_run(entrant):
    """Runs an entrant on ever denser samples, until one fills its time or is the whole job."""
    every = 1 << max((entrant.sample_of // LEAST_SAMPLE).bit_length() - 1, 0)
    run = entrant.run(every)
    while every > 1 and (room := int(SAMPLE_SECONDS / run.seconds)) >= 2:
        every = max(every >> (room.bit_length() - 1), 1)
        run = entrant.run(every)
    return replace(run, every=every)


def _median(runs):
    measures = ("seconds", "setup", "first", "slowest", "memory")
    middle = {name: statistics.median(getattr(run, name) for run in runs) for name in measures}
    return replace(runs[0], **middle)


def require_equal(what, one, other, tolerance, slack=0.0):
    one, other = np.atleast_1d(one, other)
    wrong = np.flatnonzero(~np.isclose(one, other, tolerance, slack))
    if len(wrong):
        i = wrong[0]
        raise TrialError(f"{what} differ in {len(wrong)}: answer {i} is {one[i]} and {other[i]}")


def _check(entrants, runs, expected):
    for (a, one), (b, other) in itertools.combinations(runs.items(), 2):
        if entrants[a].model == entrants[b].model:
            every = max(one.every, other.every)
            shared = [run.answers[:: every // run.every] for run in (one, other)]
            tolerance = max(entrants[a].tolerance, entrants[b].tolerance)
            require_equal(f"{a} and {b}", *shared, tolerance)
    for name, run in runs.items() if expected is not None else ():
        # Some scenarios are printed to two decimals, and some to six digits.
        require_equal(f"{name} and the scenario", run.answers, expected[:: run.every], 1e-5, 0.01)


class Bench:
    """The settings of a run, and the entrants that are programs."""

    def __init__(self, settings, scratch):
        self.settings, self.data, self.scratch = settings, settings.data, scratch
        self.program = settings.build / "wayfield"
        self._name, self._files = "", {}

    def cases(self, makers):
        """Makes the chosen cases, one at a time, as (name, case)."""
        for name, make in makers.items():
            if re.search(self.settings.only, name):
                self._name = re.sub(r"\W+", "-", name)
                yield name, make()
                for path in self._files.values() if not self.settings.keep else ():
                    path.unlink()
                self._files.clear()

    def race(self, entrants, expected=None):
        """The median run of each entrant. None stands for a peer that is not there."""
        entrants = {name: entrant for name, entrant in entrants.items() if entrant}
        runs = {name: [_first_run(entrant)] for name, entrant in entrants.items()}
        limits = [PATIENCE] * (self.settings.rounds - 1) + [BRIEF] * 2 * self.settings.rounds
        for limit, (name, done) in itertools.product(limits, runs.items()):
            if sum(run.setup + run.seconds for run in done) < limit:
                done.append(entrants[name].run(done[0].every))
        medians = {name: _median(done) for name, done in runs.items()}
        _check(entrants, medians, expected)
        for name, entrant in entrants.items() if self.settings.against else ():
            if entrant.program and entrant.program.name.startswith("wayfield"):
                self._compare_builds(name, entrant, medians[name].every)
        return medians

    def _compare_builds(self, name, entrant, every):
        """Prints our time over the other build's: the median over pairs of runs, in turn first."""
        programs = entrant.program, self.settings.against / entrant.program.name
        pairs, began = [], time.monotonic()
        patience = 2 * COMPARISON_SECONDS * self.settings.rounds
        while len(pairs) < self.settings.rounds or time.monotonic() - began < patience:
            order = programs[:: 1 if len(pairs) % 2 else -1]
            runs = {program: entrant.run_as(program, every) for program in order}
            pairs.append([runs[program] for program in programs])
        ratio = statistics.median(ours.seconds / other.seconds for ours, other in pairs)
        ready = statistics.median(
            (ours.setup + ours.first) / (other.setup + other.first or 1) for ours, other in pairs
        )
        note = f"{len(pairs)} pairs" + (f", set-up and first query {ready:.3f}x" if ready else "")
        print(f"against          {self._name + ', ' + name:60} {ratio:.3f}x  {note}", flush=True)

    def player(self, program, job, sampled=False, model="", **options):
        """An entrant that follows job.h."""
        if job not in self._files:
            self._files[job] = self.scratch / f"{self._name}-{len(self._files)}.job"
            job.save(self._files[job])
        words = [self._files[job], *(f"{key}={value}" for key, value in options.items())]
        if self.settings.keep:
            print("$", program, *words)

        def run_as(player, every):
            result = json.loads(output_of(player, *words, f"every={every}"))
            answers = np.array(result.pop("answers"), float)
            return Run(answers=np.where(answers < 0, np.inf, answers), **result)

        sample_of = len(job.queries) if sampled else 0
        return Entrant(partial(run_as, program), model, sample_of, program=program, run_as=run_as)

    def ours(self, job, **options):
        driver = self.settings.build / "wayfield-bench"
        return self.player(driver, job, cpu=self.settings.cpu, **(job.rules | options))

    def peer_program(self, name):
        path = self.settings.peers and self.settings.peers / name
        return path if path and path.exists() else None

    def peer(self, name, job, **options):
        program = self.peer_program(name)
        return program and self.player(program, job, **options)

    def boost(self, job, **options):
        program, source = self.settings.build / "boost-bench", BENCH / "boost.cpp"
        newest = max(path.stat().st_mtime for path in (source, BENCH / "job.h"))
        if not program.exists() or program.stat().st_mtime < newest:
            output_of("c++", "-O3", "-march=native", "-DNDEBUG", source, "-o", program)
        return self.player(program, job, **options)

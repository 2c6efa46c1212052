"""Wayfield's benchmark. docs/performance.md describes the method."""

import argparse
import sys
import tempfile
import time
from pathlib import Path

import report
from race import BENCH, Bench, TrialError
from suites import KERNEL_SUITES, SUITES


def parse_arguments():
    parser = argparse.ArgumentParser(
        description=__doc__,
        epilog="suites:\n"
        + "\n".join(f"  {name:10} {suite.__doc__}" for name, suite in SUITES.items()),
        formatter_class=argparse.RawDescriptionHelpFormatter,
    )
    add = parser.add_argument
    add(
        "suites", nargs="*", metavar="SUITE", help="by default all, or with --cpu those it bears on"
    )
    add("--data", type=Path, help="a folder of public maps")
    add("--peers", type=Path, help="a folder of peers' programs")
    add("--build", type=Path, default=BENCH.parent / "build", help="where Wayfield was built")
    add("--against", type=Path, metavar="BUILD", help="time our programs beside that build's too")
    add("--cpu", choices=report.LEVELS, default="best", help="the vector instructions to use")
    add("--only", default="", metavar="REGEX", help="only the cases whose names match")
    add("--rounds", type=int, default=3, help="runs of each entrant; default 3")
    add("--keep", action="store_true", help="keep the jobs and print their commands, to profile")
    add("--report", action="store_true", help="run nothing; put the saved results in the docs")
    settings = parser.parse_args()
    if unknown := set(settings.suites) - set(SUITES):
        parser.error(f"no suite is called {min(unknown)}")
    for folder in (settings.data, settings.peers, settings.build, settings.against):
        if folder and not folder.is_dir():
            parser.error(f"{folder} is not a folder")
    return settings


def run_suite(name, settings, results):
    """Runs a suite and saves its figures, or none if it fails. Returns whether it passed."""
    print(f"== {name}: {SUITES[name].__doc__}", flush=True)
    began, figures, saved = time.monotonic(), [], results / f"{name}.{settings.cpu}.json"
    with tempfile.TemporaryDirectory(dir=results) as scratch:
        try:
            for figure in SUITES[name](
                Bench(settings, results if settings.keep else Path(scratch))
            ):
                print(report.line(figure, settings.cpu), flush=True)
                figures.append(figure)
        except TrialError as error:
            print(f"FAILED: {error}\n", file=sys.stderr)
            saved.unlink(missing_ok=True)
            return False
    report.save(saved, figures, merge=bool(settings.only))
    print(f"({time.monotonic() - began:.0f} s)\n")
    return True


def main():
    settings = parse_arguments()
    results = settings.build / "results"
    results.mkdir(exist_ok=True)
    if settings.report:
        report.publish(results, BENCH.parent / "docs")
        return
    chosen = settings.suites or (SUITES if settings.cpu == "best" else KERNEL_SUITES)
    if failed := [name for name in chosen if not run_suite(name, settings, results)]:
        sys.exit(f"These suites failed: {', '.join(failed)}")


if __name__ == "__main__":
    main()

"""Runs the program in a scratch folder."""

import json
import os
import shutil
import subprocess
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]


class Program:
    """Arguments are one string, split at spaces, and then any that have spaces in them."""

    def __init__(self, path):
        self.path = path

    def command(self, line, *more):
        return [str(self.path), *line.split(), *more]

    def run(self, line, *more, status=0, stdin="", **options):
        options = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, **options}
        done = subprocess.run(
            self.command(line, *more), input=stdin, encoding="utf-8", timeout=120, **options
        )
        assert done.returncode in ((0, 1) if status is None else (status,)), done.stderr
        return done

    def text(self, line, *more, **options):
        return self.run(line, *more, **options).stdout

    def answers(self, line, *more, **options):
        return [json.loads(row) for row in self.text(line, *more, "--json", **options).splitlines()]

    def answer(self, line, *more, **options):
        (only,) = self.answers(line, *more, **options)
        return only

    def refusal(self, line, *more, **options):
        """The message of a run that must fail with status 2 and no result."""
        done = self.run(line, *more, status=2, **options)
        assert not done.stdout
        assert done.stderr.startswith("wayfield: ")
        return done.stderr

    def start(self, line, **options):
        return subprocess.Popen(self.command(line), **options)


@pytest.fixture
def cli(program, tmp_path, monkeypatch):
    """The program, with a scratch folder that holds a copy of the examples as the current one."""
    shutil.copytree(ROOT / "examples", tmp_path / "examples")
    monkeypatch.chdir(tmp_path)
    return Program(program)


@pytest.fixture
def write(cli):
    """Writes a file of lines in the scratch folder."""
    return lambda name, *lines: Path(name).write_text("".join(f"{x}\n" for x in lines), "utf-8")


@pytest.fixture
def shell(cli, program):
    """Runs a line as a user would at the top of a built repository, and returns all it prints."""
    Path("build").mkdir()
    Path("build/wayfield").symlink_to(program)
    Path("build/examples").symlink_to(program.parent / "examples")
    path = f"{Path('build').resolve()}{os.pathsep}{os.environ['PATH']}"

    def run(line):
        return subprocess.run(
            ["bash", "-c", line],
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            encoding="utf-8",
            env={**os.environ, "PATH": path, "WAYFIELD": str(program)},
            timeout=120,
        )

    return run

"""The program, as the tests of street networks run it."""

import json
import subprocess


class Shell:
    def __init__(self, program):
        self.program = program

    def run(self, line, statuses=(0,), **more):
        done = subprocess.run([self.program, *line.split()], capture_output=True, text=True, **more)
        assert done.returncode in statuses, done.stderr
        return done

    def info(self, line):
        return json.loads(self.run(f"info {line} --json").stdout)

    def cost(self, line, start, goal):
        """None without a route."""
        done = self.run(f"path {line} --from {start} --to {goal} --json", (0, 1))
        return json.loads(done.stdout).get("cost")

    def refusal(self, line, **more):
        return self.run(f"info {line}", (2,), **more).stderr

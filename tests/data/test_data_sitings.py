"""The public p-median instances have their known optima."""

import json
import subprocess

import pytest


def site(program, *arguments):
    return json.loads(subprocess.check_output([program, "site", *arguments, "--json"]))


@pytest.mark.parametrize("name", [f"pmed{number}" for number in range(1, 41)])
def test_an_or_library_optimum_is_proved(program, data, name):
    folder = data / "pmed/orlib"
    words = (folder / "pmedopt.txt").read_text().split()
    answer = site(program, folder / f"{name}.txt", "--gap", "0")
    assert (answer["status"], answer["total"]) == ("optimal", int(words[words.index(name) + 1]))
    assert sum(farm["cost"] for farm in answer["farms"]) == answer["total"]

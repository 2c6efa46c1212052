"""The public siting instances have their known optima."""

import json
import subprocess

import pytest
import studies

import wayfield


def site(program, *arguments):
    return json.loads(subprocess.check_output([program, "site", *arguments, "--json"]))


@pytest.mark.parametrize("name", [f"pmed{number}" for number in range(1, 41)])
def test_an_or_library_optimum_is_proved(program, data, name):
    folder = data / "pmed/orlib"
    words = (folder / "pmedopt.txt").read_text().split()
    answer = site(program, folder / f"{name}.txt", "--gap", "0")
    assert (answer["status"], answer["total"]) == ("optimal", int(words[words.index(name) + 1]))
    assert sum(farm["cost"] for farm in answer["farms"]) == answer["total"]


QUICK = {
    "capacitated": [*(f"pmedcap0{number}" for number in range(1, 7)), "pmedcap13", "SJC1"],
    "opening": [*(f"cap{size}{k}" for size in (7, 10, 13) for k in range(1, 5)), "capa", "Kcapmo2"],
    "covering": [*(f"scp4{number}" for number in range(1, 6)), "scpe1"],
}


@pytest.mark.parametrize(("kind", "name"), [(kind, name) for kind in QUICK for name in QUICK[kind]])
def test_a_published_optimum_with_constraints_is_proved(data, kind, name):
    study, best = studies.published(data / "siting/OPTIMA.tsv", kind)[name]()
    siting = wayfield.site_matrix(study.costs, gap=0, **study.keywords())
    assert siting.status == "optimal"
    assert siting.total == pytest.approx(best, abs=studies.PRINTED_TO[kind])

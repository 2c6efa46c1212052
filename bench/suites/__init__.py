"""A suite is a function that takes the Bench and yields Figures."""

from . import (
    cluster,
    constraints,
    extremes,
    fields,
    interfaces,
    movement,
    paths,
    populations,
    replanning,
    roads,
    siting,
    terrain,
)

SUITES = {
    suite.__name__: suite
    for module in (
        paths,
        fields,
        movement,
        terrain,
        replanning,
        roads,
        siting,
        constraints,
        populations,
        interfaces,
        cluster,
        extremes,
    )
    for suite in module.SUITES
}

# What --cpu runs by default: the grid work that has a target and that the vector kernels carry.
KERNEL_SUITES = [
    "uniform",
    "dynamic",
    "weighted",
    "fields",
    "plains",
    "walk",
    "churn",
    "barns",
    "grass",
]

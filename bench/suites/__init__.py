"""A suite is a function that takes the Bench and yields Figures."""

from . import paths, replanning

SUITES = {suite.__name__: suite for module in (paths, replanning) for suite in module.SUITES}

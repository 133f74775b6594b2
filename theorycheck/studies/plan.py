"""A study as independent tasks and the step that draws their conclusion."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from theorycheck.results import Finding


@dataclass(frozen=True)
class Plan:
    """What a study function returns. Making a plan is cheap: every worker makes its own.

    Each task gets a generator of its own and returns JSON data, so tasks can run anywhere and in
    any order. `conclude` gets the tasks' outputs in order, and a generator for the bootstrap.
    """

    tasks: Sequence[Callable[[np.random.Generator], Any]]
    conclude: Callable[[list[Any], np.random.Generator], Finding]

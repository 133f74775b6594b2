"""Independent repetitions of experiments, as a plan."""

from collections.abc import Callable, Mapping
from functools import partial
from typing import Any, TypeVar

import numpy as np
from numpy.typing import ArrayLike, NDArray

from theorycheck.errors import InputError
from theorycheck.results import Effort, Finding
from theorycheck.studies.plan import Plan

Value = TypeVar("Value")

#: One whole run: a generator to the numbers that it measured, in the same shape every time.
Experiment = Callable[[np.random.Generator], ArrayLike]

#: An experiment's name to its runs, stacked along a new first axis.
Samples = dict[str, NDArray[np.float64]]

TASKS_PER_EXPERIMENT = 4


def by_effort(effort: Effort, quick: Value, standard: Value, thorough: Value) -> Value:
    """The setting that belongs to this effort."""
    return {"quick": quick, "standard": standard, "thorough": thorough}[effort]


def repeat(
    experiments: Mapping[str, Experiment],
    runs: int | Mapping[str, int],
    conclude: Callable[[Samples, np.random.Generator], Finding],
) -> Plan:
    """Plan independent runs of each experiment, and hand them all to `conclude`.

    `runs` is one number for all the experiments, or a number for each name.
    """
    work = []
    for name in experiments:
        count = runs.get(name, 0) if isinstance(runs, Mapping) else runs
        if count < 2:
            raise InputError(f"the experiment {name!r} needs at least 2 runs, not {count}")
        shares = np.array_split(range(count), min(count, TASKS_PER_EXPERIMENT))
        work += [(name, len(share)) for share in shares]

    def gather(outputs: list[Any], rng: np.random.Generator) -> Finding:
        collected: dict[str, list[Any]] = {name: [] for name in experiments}
        for (name, _), output in zip(work, outputs, strict=True):
            collected[name].extend(output)
        return conclude({name: np.array(rows) for name, rows in collected.items()}, rng)

    return Plan([partial(_run, name, experiments[name], share) for name, share in work], gather)


def _run(name: str, experiment: Experiment, count: int, rng: np.random.Generator) -> Any:
    measured = np.array([experiment(child) for child in rng.spawn(count)], dtype=float)
    if not np.isfinite(measured).all():
        raise InputError(f"the experiment {name!r} measured a number that is not finite")
    return measured.tolist()

"""The steps of a study, seeded so that it does not matter where or in what order they run."""

import json
import zlib
from typing import TYPE_CHECKING, Any

import msgspec
import numpy as np

from theorycheck.errors import InputError
from theorycheck.results import Effort, Finding, StudyResult
from theorycheck.studies.plan import Plan

if TYPE_CHECKING:
    from theorycheck.claims.paper import Study


def run_study(study: "Study", effort: Effort = "quick", seed: int = 0) -> StudyResult:
    """Run a whole study in this process. The result is the one that `check` stores."""
    plan = plan_of(study, effort)
    outputs = [run_task(study, plan, seed, index) for index in range(len(plan.tasks))]
    return conclude(study, plan, seed, outputs)


def plan_of(study: "Study", effort: Effort) -> Plan:
    plan = study.function(effort)
    if not isinstance(plan, Plan):
        raise InputError(
            "a study returns a plan, such as repeat(experiments, runs, conclude), "
            f"not a {type(plan).__name__}"
        )
    return plan


def run_task(study: "Study", plan: Plan, seed: int, index: int) -> str:
    """One task's output, as JSON text."""
    output = plan.tasks[index](_generator(study, seed, stream=index + 1))
    return json.dumps(output, default=plain)


def conclude(study: "Study", plan: Plan, seed: int, outputs: list[str]) -> StudyResult:
    """The study's result, from the outputs of all its tasks in order."""
    values = [json.loads(output) for output in outputs]
    finding = plan.conclude(values, _generator(study, seed, stream=0))
    # Reading it back rejects now what would spoil the results file later, such as a NaN.
    checked = msgspec.json.decode(msgspec.json.encode(finding, enc_hook=plain), type=Finding)
    return _described(study, checked)


def blank_study(study: "Study") -> StudyResult:
    """A result with no findings, for a study that could not finish."""
    nothing = Finding(outcome="no power", reason="", x_label="", y_label="", series=[])
    return _described(study, nothing)


def _described(study: "Study", finding: Finding) -> StudyResult:
    return StudyResult(
        **msgspec.structs.asdict(finding),
        name=study.name,
        label=study.label,
        reading=study.reading,
        description=study.description,
        tex=study.tex,
        expect=study.expect,
        source=study.source,
        place=study.place,
    )


def _generator(study: "Study", seed: int, stream: int) -> np.random.Generator:
    return np.random.default_rng([seed, zlib.crc32(study.name.encode()), stream])


def plain(value: Any) -> Any:
    """NumPy's arrays and numbers as JSON data."""
    if isinstance(value, np.ndarray | np.generic):
        return value.tolist()
    raise TypeError(f"expected JSON data or arrays, not {type(value).__name__}")

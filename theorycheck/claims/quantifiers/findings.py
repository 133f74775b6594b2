"""The best points of a claim's inner searches: found in floats, and then used by both runs."""

import math
from collections.abc import Iterable
from dataclasses import dataclass, replace
from fractions import Fraction
from typing import Any

import numpy as np

from theorycheck.arithmetic import Number, exact, number
from theorycheck.arithmetic.mode import Uncertifiable, current_run
from theorycheck.claims import witnesses
from theorycheck.claims.logic import all_of
from theorycheck.claims.quantifiers.climbing import best_point
from theorycheck.claims.quantifiers.problems import Outcome, Problem, holding, solver
from theorycheck.claims.quantifiers.terrain import Trial, latest
from theorycheck.claims.relations import Relation, Sides, record, recorded
from theorycheck.claims.space import Instance


def _fraction(x: float) -> Fraction:
    simple = Fraction(x).limit_denominator(10**6)
    return simple if abs(simple - x) <= 1e-15 * abs(x) else Fraction(repr(float(x)))


def _fractions(floats: Any) -> Any:
    return exact(np.frompyfunc(_fraction, 1, 1)(floats))


@dataclass(frozen=True)
class Finding:
    """What the search for one call of a quantifier found. Nothing in it is trusted."""

    #: In floats. None if no point met what the body assumes.
    point: Instance | None
    #: Whether an `exists` holds there but for rounding, as where the true point is irrational.
    is_tied: bool = False
    #: Those of the quantifiers that the body calls at that point, in order.
    inner: tuple["Finding", ...] = ()

    def instance(self, problem: Problem) -> Instance | None:
        """The point, in the arithmetic that is in force."""
        if self.point is None:
            return None
        if self.point.keys() != {*problem.space.sizes, *problem.space.arrays}:
            raise Uncertifiable("floats and exact numbers reach different quantifiers")
        if current_run():
            return witnesses.snapped(problem.space, self.point, _fractions)
        return self.point


def _relation(outcome: Outcome | None, is_tied: bool) -> Sides:
    relation = all_of(outcome.conditions if outcome else [False])
    return replace(relation, comparison="<=", lhs=number(0)) if is_tied else relation


def _value(problem: Problem, outcome: Outcome | None) -> Number:
    return number(outcome.value if outcome else -problem.sign * math.inf)


class Searching:
    """The solver of a run in floats. A thorough one keeps its findings."""

    def __init__(self, is_thorough: bool = False) -> None:
        self.is_thorough = is_thorough
        self.findings: list[Finding] = []

    def _best(self, problem: Problem) -> Trial | None:
        with holding(solver, None), holding(recorded, None):
            best = best_point(problem, self.is_thorough)
        if self.is_thorough:
            inner = Searching(is_thorough=True)
            with holding(solver, inner):
                best = best and best.again()
            point, is_tied = (best.point, best.is_tied) if best else (None, False)
            self.findings.append(Finding(point, is_tied, tuple(inner.findings)))
        return best

    def extreme(self, problem: Problem) -> Number:
        best = self._best(problem)
        value = _value(problem, best.outcome if best else None)
        latest.set((value, best.rivals) if best else None)
        return value

    def exists(self, problem: Problem) -> Relation:
        best = self._best(problem)
        return _relation(best.outcome, best.is_tied) if best else _relation(None, False)


class Following:
    """The solver of the judge's two runs: it calls each body once, at the point that was found."""

    def __init__(self, findings: Iterable[Finding]) -> None:
        self._findings = iter(findings)

    def _outcome(self, problem: Problem) -> tuple[Outcome | None, bool]:
        if (finding := next(self._findings, None)) is None:
            raise Uncertifiable(f"only the exact run reaches this {problem.name}")
        if (instance := finding.instance(problem)) is None:
            return None, False
        record(**{f"{name} (best found)": value for name, value in instance.items()})
        with holding(solver, Following(finding.inner)):
            return problem.outcome_at(instance), finding.is_tied

    def extreme(self, problem: Problem) -> Number:
        return _value(problem, self._outcome(problem)[0])

    def exists(self, problem: Problem) -> Relation:
        return _relation(*self._outcome(problem))

"""The solver that gives only what is certain: each `sup` is an unknown between two bounds.

The point that the search found bounds it from one side. A bound on the other, and the denial of an
`exists`, say that no point meets some conditions. Such a statement needs a certificate.
"""

import math
import re
from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import partial, reduce

import numpy as np

from theorycheck.arithmetic import Exact, Number, exact
from theorycheck.arithmetic.arrays import binary
from theorycheck.arithmetic.mode import Uncertifiable
from theorycheck.arithmetic.recompile.modules import explain
from theorycheck.arithmetic.unknowns.paths import Path, Unsettled, current_path, every_path
from theorycheck.arithmetic.unknowns.polynomials import Expansion
from theorycheck.arithmetic.unknowns.terms import Term, as_term, in_order, unknown
from theorycheck.claims import witnesses
from theorycheck.claims.domains import Real
from theorycheck.claims.floats import means_undefined
from theorycheck.claims.logic import all_of
from theorycheck.claims.quantifiers.climbing import MOST_CASES
from theorycheck.claims.quantifiers.findings import Finding
from theorycheck.claims.quantifiers.problems import Outcome, Problem, holding, solver
from theorycheck.claims.relations import Rejected, Relation, Sides, require
from theorycheck.claims.space import Instance
from theorycheck.decide.certificate import BOXES, CASES, DUAL
from theorycheck.decide.inner.linear import has_dual
from theorycheck.decide.inner.regions import any_point, ends_of, require_order, require_relation
from theorycheck.decide.inner.subdivision import Allowance, subdivide

#: In steps of interval arithmetic: a run of a body, and each term that it makes.
_RUN, _TERM = 200, 600


@dataclass
class Terms:
    """What one run of a claim asks of its quantifiers, and what it got."""

    #: How far above the value reached each bound lies, as a share of that value plus `size`.
    slack: float
    size: float
    #: The work allowed for each certificate. Without any, every bound is taken for granted.
    work: float | None = None
    spent: float = 0.0
    methods: set[str] = field(default_factory=set)
    #: Why the latest certificate failed.
    obstacle: str = ""


def _cases(problem: Problem) -> list[Instance]:
    if (cases := problem.cases(MOST_CASES)) is None:
        raise Uncertifiable(f"it has over {MOST_CASES:,} cases")
    return cases


def _leaves_out(error: BaseException) -> bool:
    """Whether the body raised it to say that a point does not count."""
    return isinstance(error, Rejected) or means_undefined(error)


def _holds(conditions: list[Sides]) -> bool:
    """For certain."""
    try:
        for condition in conditions:
            require(condition)
    except (Rejected, Unsettled):
        return False
    return True


def _is_affine(value: Exact, variables: list[Term]) -> bool:
    """In these variables, whatever it is in the others."""
    degrees, root = dict.fromkeys(variables, 1), as_term(value.value)
    for term in in_order([root]):
        parts = [degrees[x] for x in term.operands]
        degree = {"add": max(parts, default=0), "multiply": sum(parts)}.get(term.operation)
        degrees.setdefault(term, 2 * any(parts) if degree is None else degree)
    return degrees[root] <= 1 and root.span.is_bounded


def _corners(problem: Problem, case: Instance) -> list[Instance]:
    """Of the closure of the domain."""
    corners = [{path: exact(x) for path, x in each.items()} for each in problem.corners(case)]
    for path, domain in problem.space.arrays.items():
        if isinstance(domain, Real):
            low, high = np.array(ends_of(domain))
            for corner in corners:
                corner[path] = np.where(corner[path] == 0, low, high)
    return [case | corner for corner in corners]


class Bounding:
    def __init__(self, findings: Iterable[Finding], terms: Terms) -> None:
        self._findings, self.terms = iter(findings), terms

    @property
    def has_used_all(self) -> bool:
        """If not, the claim may have kept an uncertified value from an earlier run."""
        return next(self._findings, None) is None

    def _at(self, problem: Problem, finding: Finding, instance: Instance) -> Outcome:
        """With the value of an `inf` negated."""
        with holding(solver, Bounding(finding.inner, self.terms)):
            value, conditions = problem.outcome_at(instance)
        return Outcome(None if value is None else problem.sign * value, conditions)

    def _reached(self, problem: Problem, finding: Finding) -> Outcome | None:
        if (instance := finding.instance(problem)) is None:
            return None
        witnesses.require_sizes(problem.space, instance)
        witnesses.require_member(problem.space, instance)
        try:
            outcome = self._at(problem, finding, instance)
        except (Rejected, Exception) as error:
            # That this point has no value says nothing about the others.
            if _leaves_out(error):
                return None
            raise
        return None if outcome.value is not None and outcome.value.is_undefined else outcome

    def _anywhere(self, problem: Problem, finding: Finding, path: Path) -> Outcome:
        case = path.choose(_cases(problem))
        return self._at(problem, finding, any_point(path, problem.space, case))

    def _is_impossible(self, problem: Problem, finding: Finding, bound: Exact | None) -> bool:
        """Whether no point meets the body's conditions, and has a value above the bound."""
        if self.terms.work is None:
            return True

        def is_taken(case: Instance, path: Path) -> bool:
            try:
                point = any_point(path, problem.space, case)
                value, conditions = self._at(problem, finding, point)
                for condition in conditions:
                    require_relation(path, condition)
                if bound is not None:
                    require_order(path, bound, value, is_strict=True)
            except (Rejected, Exception) as error:
                if _leaves_out(error):
                    return False
                raise
            return True

        allowance, methods = Allowance(self.terms.work), set()
        try:
            for case in _cases(problem):
                for path, taken in every_path(partial(is_taken, case)):
                    allowance.spend(_RUN)
                    methods.add(_rule_out(path, allowance) if taken else CASES)
        except Exception as error:
            self.terms.obstacle = f"for its {problem.name}, {_in_words(error)}"
            return False
        finally:
            self.terms.spent += self.terms.work - allowance.left
        self.terms.methods |= methods - {CASES} or methods
        return True

    def exists(self, problem: Problem) -> Relation:
        finding = next(self._findings, Finding(None))
        if path := current_path():
            # Both answers are followed, and only "yes" says anything about the other unknowns.
            if holds := path.choose([False, True]):
                for condition in self._anywhere(problem, finding, path).conditions:
                    require_relation(path, condition)
            return all_of([holds])
        if (outcome := self._reached(problem, finding)) and _holds(outcome.conditions):
            return all_of([True])
        if not finding.is_tied and self._is_impossible(problem, finding, None):
            return all_of([False])
        return Sides("<=", Exact(unknown(-1, 1)), 0, is_compound=True)

    def extreme(self, problem: Problem) -> Number:
        finding = next(self._findings, Finding(None))
        if path := current_path():
            return problem.sign * self._within(problem, finding, path)
        return problem.sign * self._enclosed(problem, finding)

    def _enclosed(self, problem: Problem, finding: Finding) -> Number:
        if (outcome := self._reached(problem, finding)) is None:
            is_empty = self._is_impossible(problem, finding, None)
            return Exact(-math.inf if is_empty else unknown(-math.inf, math.inf))
        value, is_met = outcome.value, _holds(outcome.conditions)
        low, high = as_term(value.value).span
        low = low if is_met else -math.inf
        slack = self.terms.slack * (abs(high) + self.terms.size)
        bound = value if value.is_rational and not slack else binary(high + slack)
        if not (bound.is_finite and self._is_impossible(problem, finding, bound)):
            return Exact(low if low == math.inf else unknown(low, math.inf))
        if bound is value and is_met:
            return bound
        return Exact(unknown(low, as_term(bound.value).span.high))

    def _within(self, problem: Problem, finding: Finding, path: Path) -> Number:
        """A supremum that depends on outer unknowns: the body at some point, of which all that is
        known is that no other point does better."""
        case = path.choose(cases := _cases(problem))
        before, choices = path.marks(), len(path.options)
        with path.taking_limits():
            try:
                value, conditions = self._at(problem, finding, any_point(path, problem.space, case))
            except Rejected:
                raise Uncertifiable("a nested body has hypotheses") from None
        if conditions:
            raise Uncertifiable("a nested body has hypotheses")
        corners, is_one_path = _corners(problem, case), len(path.options) == choices
        is_affine = is_one_path and _is_affine(value, path.variables[before[0] :])
        if corners and len(cases) == 1 and is_affine:
            path.forget(before)
            return reduce(Exact.maximum, (self._at(problem, finding, x).value for x in corners))
        sample = self._reached(problem, finding)
        return value.maximum(sample.value) if sample else value


def _rule_out(path: Path, allowance: Allowance) -> str:
    """The certificate by which no point takes the path. Raises if there is none."""
    if not path.guards and not path.variables:
        raise Uncertifiable("the search missed a better case")
    expansion = Expansion(guard.term for guard in path.guards)
    allowance.spend(_TERM * len(expansion.terms))
    if has_dual(path, expansion, allowance):
        return DUAL
    subdivide(path, expansion, allowance)
    return BOXES


def _in_words(error: Exception) -> str:
    why = explain(error)
    # These refusals are worded for another kind of unknown, a family's k.
    if re.search(r"\bk\b", str(error)):
        return f"{why.rpartition('`: ')[0]}` cannot be bounded over a range"
    return why

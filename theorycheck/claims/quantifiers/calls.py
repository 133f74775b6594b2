"""`exists`, `sup` and `inf`. A few cases are all tried; anything else goes to the run's solver."""

import math
from collections.abc import Callable
from functools import reduce
from typing import Any

from theorycheck.arithmetic import Exact, Number, maximum, minimum, number
from theorycheck.arithmetic.mode import Uncertifiable, Undefined, current_run
from theorycheck.claims import witnesses
from theorycheck.claims.floats import means_undefined
from theorycheck.claims.logic import all_of, any_of
from theorycheck.claims.quantifiers.findings import Searching
from theorycheck.claims.quantifiers.problems import Problem, Solver, holding, solver
from theorycheck.claims.relations import Rejected, Relation, gathered
from theorycheck.claims.space import Instance
from theorycheck.claims.variables import Domain

_FEW_CASES = 256


def _solver(problem: Problem) -> Solver:
    if found := solver.get():
        return found
    if run := current_run():
        run.needs_findings = True
        raise Uncertifiable(f"it searches for an inner {problem.name}")
    return Searching()


def _in_each_case(problem: Problem, cases: list[Instance]) -> list[Any]:
    """The body's numbers or relations, but for the cases that it rejects or leaves undefined."""
    found, is_any_undefined = [], False
    for case in cases:
        try:
            with holding(gathered, None):
                returned = problem.call(witnesses.with_indices(problem.space, case))
            result: Any = all_of(returned) if problem.name == "exists" else returned
            value = result.lhs if problem.name == "exists" else result
            if value.is_undefined if isinstance(value, Exact) else value != value:
                raise Undefined
            found.append(result)
        except Rejected:
            continue
        except Exception as error:
            if not means_undefined(error):
                raise
            is_any_undefined = True
    if is_any_undefined and not found:
        raise Undefined(f"the body of {problem.name} is undefined in every case")
    return found


def _few_cases(problem: Problem) -> list[Instance] | None:
    return problem.cases(_FEW_CASES) if problem.is_finite else None


def _extreme(problem: Problem) -> Number:
    if (cases := _few_cases(problem)) is None:
        return _solver(problem).extreme(problem)
    values = _in_each_case(problem, cases) or [number(-problem.sign * math.inf)]
    return number(reduce(maximum if problem.sign > 0 else minimum, values))


def sup(body: Callable[..., Number], /, **domains: Domain) -> Number:
    """The supremum of `body(**values)`, over the values that meet what it assumes."""
    return _extreme(Problem("sup", body, domains))


def inf(body: Callable[..., Number], /, **domains: Domain) -> Number:
    """The infimum of `body(**values)`, over the values that meet what it assumes."""
    return _extreme(Problem("inf", body, domains))


def exists(body: Callable[..., Any], /, **domains: Domain) -> Relation:
    """For some values, all the relations that `body(**values)` returns hold."""
    problem = Problem("exists", body, domains)
    if (cases := _few_cases(problem)) is None:
        return _solver(problem).exists(problem)
    return any_of(*(_in_each_case(problem, cases) or [all_of([False])]))

"""What the judge says of a family, as a case and in words."""

import sys
from functools import reduce
from operator import getitem
from typing import Any, Literal

import numpy as np

from theorycheck.arithmetic.quotients import Quotient, read_quotient
from theorycheck.checking.ledger import Case
from theorycheck.checking.supplied import ladder_along
from theorycheck.claims.domains import Simplex
from theorycheck.claims.paper import Claim
from theorycheck.claims.space import Space
from theorycheck.decide.invented import find_invented_limit
from theorycheck.decide.limits import Divergence
from theorycheck.results import Witness
from theorycheck.search.candidates import Candidate

#: SymPy may never finish, and nobody asked for this family. Calls are the same on any machine.
_MOST_CALLS = 4_000_000
_MOST_NAMED = 4


class _OutOfCalls(BaseException):
    """No `except Exception` in SymPy can hide it."""


def limit_within_budget(claim: Claim, family: Witness) -> Divergence:
    from sympy.core import cache, random

    from theorycheck.arithmetic import eventual

    # What earlier claims left behind must not change the count.
    cache.clear_cache()
    eventual.forget()
    random.seed(0)
    calls = 0

    def count(frame: Any, event: str, argument: Any) -> None:
        nonlocal calls
        calls += 1
        # A generator that is being closed would swallow the exception, and end the counting.
        is_over = calls > _MOST_CALLS and frame.f_code.co_name == "__new__"
        if is_over and frame.f_globals.get("__name__", "").startswith("sympy."):
            raise _OutOfCalls

    previous = sys.gettrace()
    sys.settrace(count)
    try:
        return find_invented_limit(claim, family)
    except _OutOfCalls:
        return Divergence(obstacle="SymPy took too many steps")
    finally:
        sys.settrace(previous)


def case_of(found: Divergence, found_by: Literal["search", "supplied"]) -> Case | None:
    if not (certificate := found.certificate):
        return None
    ladder = ladder_along(found.ratios, growing=True) if found.ratios else None
    if ladder and certificate.limit and found_by == "search":
        ladder.family = in_words(certificate.question.claim.space, certificate.limit.instance)
    return Case(Candidate(certificate.question.instance, found_by, ladder=ladder), certificate)


def _tendency(formula: Quotient) -> str:
    if isinstance(limit := formula.limit, float):
        return "tends to infinity"
    is_above = (formula - Quotient.term(limit)).sign > 0
    return f"{'falls' if is_above else 'rises'} to {limit}"


def _changes(path: str, formulas: np.ndarray, is_law: bool) -> list[str]:
    """One phrase for each formula in the array, with the entries that follow it.

    In a law, a chance that tends to 1 goes without saying.
    """
    places: dict[str, list[tuple[int, ...]]] = {}
    for index, formula in np.ndenumerate(formulas):
        if formula.degree and not (is_law and formula.limit == 1):
            places.setdefault(str(formula), []).append(index)
    phrases = []
    # What vanishes tells more than what makes up for it.
    for first, *others in sorted(places.values(), key=lambda at: formulas[at[0]].limit != 0):
        name = path + str(list(first)) * bool(first)
        alike = f" (and {len(others)} more like it)" * bool(others)
        phrases.append(f"{name} = {formulas[first]} {_tendency(formulas[first])}{alike}")
    left_out = [f"more of {path} changes"] * (len(phrases) > _MOST_NAMED)
    return phrases[:_MOST_NAMED] + left_out


def in_words(space: Space, family: Witness) -> str:
    """What changes with k, and which arrays close in on each other."""
    formulas = {
        path: np.vectorize(read_quotient, [object])(reduce(getitem, path.split("."), family))
        for path in [*space.sizes, *space.arrays]
    }
    phrases = []
    for path, array in formulas.items():
        phrases += _changes(path, array, is_law=isinstance(space.arrays.get(path), Simplex))
    limits: dict[str, str] = {}
    for path in space.arrays:
        ends = str([formulas[path].shape, *(each.limit for each in formulas[path].flat)])
        sibling = limits.setdefault(ends, path)
        is_alike = space.arrays[sibling].describe() == space.arrays[path].describe()
        if is_alike and (formulas[sibling] != formulas[path]).any():
            phrases.append(f"{path} and {sibling} close in on each other")
    return f"The search found a family in which, as k grows, {'; '.join(phrases)}."

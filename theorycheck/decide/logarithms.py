"""Read the logarithms of a bound with a hidden constant as at least 1, as papers mean them.

H_n is O(log n) although log 1 = 0. A traced run finds the places in the code whose logarithms go
into the right side, and another run raises the logarithms taken there. A mean of logarithms, such
as an entropy or a divergence, is a quantity in its own right and stays as it is.
"""

import sys
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from typing import Any

from theorycheck.arithmetic import Exact, exact, exact_mode
from theorycheck.arithmetic.arrays import elementwise
from theorycheck.arithmetic.mode import ExactFailure, Trace, Uncertifiable
from theorycheck.arithmetic.origins import in_order, operands, operation
from theorycheck.arithmetic.recompile.modules import explain
from theorycheck.arithmetic.recompile.rewrite import RUNTIME
from theorycheck.claims.relations import Rejected, Sides
from theorycheck.decide.certificate import Certificate
from theorycheck.decide.entries import exact_sides, sign_of_difference
from theorycheck.decide.exact_run import judged, stated_exactly
from theorycheck.decide.statements import Stated

#: A call in the code: its file, its line, and its place in the bytecode.
Site = tuple[str, int, int]
#: A number, and whether the bound takes it with a minus sign.
Term = tuple[Exact, bool]


def _site() -> Site:
    frame = sys._getframe()
    while RUNTIME not in frame.f_globals and frame.f_back:
        frame = frame.f_back
    return frame.f_code.co_filename, frame.f_lineno, frame.f_lasti


def _hidden(stated: Stated) -> list[Sides]:
    """The relations with a hidden constant, those in the outcomes of a trial included."""
    relations: list[Sides] = []
    for each in stated.statements:
        if isinstance(each, Sides):
            relations.append(each)
        else:
            relations += [sides for _, in_outcome in each.outcomes for sides in in_outcome]
    return [sides for sides in relations if sides.is_hidden]


def _is_negative(x: Exact) -> bool:
    with suppress(ExactFailure):
        return bool(x < 0)
    return False


def _parts(number: Exact, is_negated: bool) -> list[Term]:
    """The operands of a number, with the sign that each has in the bound."""
    name, parts = operation(number), operands(number)
    flips = [False] * len(parts)
    if name in ("-", "negate"):
        flips[-1] = True
    elif name in ("*", "/"):
        flips = [_is_negative(other) for other in reversed(parts)]
    elif name not in ("+", "maximum", "minimum"):
        is_negated = False
    return [(part, is_negated != flip) for part, flip in zip(parts, flips, strict=True)]


def _terms(number: Exact, is_negated: bool) -> list[Term]:
    """The terms of a sum, however it is bracketed."""
    terms, seen, stack = [], set(), [(number, is_negated)]
    while stack:
        number, is_negated = stack.pop()
        if (id(number), is_negated) not in seen:
            seen.add((id(number), is_negated))
            if operation(number) in ("+", "-", "negate"):
                stack += _parts(number, is_negated)
            else:
                terms.append((number, is_negated))
    return terms


def _inputs(number: Exact) -> set[int]:
    return {id(x.value) for x in in_order([number]) if not operands(x)}


def _means(terms: list[Term], with_logarithms: set[int]) -> set[int]:
    """Those terms of a sum that are p log(...), where p is a law that occurs in one of them."""
    weighted, law = {}, set()
    for term, _ in terms:
        if operation(term) == "*" and id(term) in with_logarithms:
            weight, logarithm = sorted(operands(term), key=lambda x: id(x) in with_logarithms)
            if id(weight) not in with_logarithms:
                weighted[id(term)] = weight
                law |= _inputs(weight) & _inputs(logarithm)
    weights = {key: abs(weight) for key, weight in weighted.items() if law & _inputs(weight)}
    if any(sign_of_difference(weight, exact(1)) == 1 for weight in weights.values()):
        return set()
    # Several laws in one sum, as in p log p - p log q, weigh a whole number.
    total = exact(sum(weights.values()))
    is_whole = any(not sign_of_difference(total, exact(n)) for n in range(1, len(weights)))
    return set(weights) if is_whole else set()


def _logarithms(bounds: list[Exact]) -> Iterator[Term]:
    """The logarithms in some bounds, but for those under a mean."""
    with_logarithms: set[int] = set()
    for number in in_order(bounds):
        if operation(number) == "log" or not with_logarithms.isdisjoint(map(id, operands(number))):
            with_logarithms.add(id(number))
    seen, stack = set(), [(bound, False) for bound in bounds]
    while stack:
        number, is_negated = stack.pop()
        if id(number) in with_logarithms and (id(number), is_negated) not in seen:
            seen.add((id(number), is_negated))
            terms = _terms(number, is_negated)
            means = _means(terms, with_logarithms)
            for term, is_subtracted in terms:
                if operation(term) == "log":
                    yield term, is_subtracted
                stack += [] if id(term) in means else _parts(term, is_subtracted)


def _sites(certificate: Certificate) -> tuple[Stated, dict[Site, bool]]:
    """What the claim states, and for each site of the bound's logarithms, whether it is negated."""
    # By origin, which a number shares with its copies.
    taken: dict[int, tuple[Exact, Site]] = {}

    def note(logarithm: Exact) -> Exact:
        taken[id(logarithm.origin)] = logarithm, _site()
        return logarithm

    trace = Trace()
    with exact_mode(
        replace(certificate.run, trace=trace, read_logarithm=note), certificate.precision
    ):
        stated = stated_exactly(certificate.question)
    bounds = [x for sides in _hidden(stated) for x in exact_sides(sides)[1].flat]
    with exact_mode(replace(certificate.run), certificate.precision):
        # An int has no origin, so any logarithm that was rounded may have gone into the bound.
        found = list(_logarithms(bounds + trace.rounded))
        if any(
            id(x.origin) not in taken and not _is_negative(-x) for x, minus in found if not minus
        ):
            raise Uncertifiable("one that was computed outside the claim cannot be raised")
    return stated, {taken[id(x.origin)][1]: minus for x, minus in found if id(x.origin) in taken}


def _larger(bound: Exact, raised: Exact) -> Any:
    """A logarithm in a denominator lowers the bound when it is raised."""
    return bound if raised.is_undefined else bound.maximum(raised)


def _with_logarithms_raised(certificate: Certificate) -> Certificate:
    stated, sites = _sites(certificate)
    if not sites:
        return certificate

    def raised(logarithm: Exact) -> Any:
        is_negated = sites.get(_site())
        if is_negated is None or (is_negated and _is_negative(-logarithm)):
            return logarithm
        return logarithm.minimum(-1) if is_negated else logarithm.maximum(1)

    run = replace(certificate.run, allow_ties=True, read_logarithm=raised)
    with exact_mode(run, max(certificate.precision, 1024)):
        generous = stated_exactly(certificate.question)
    with exact_mode(replace(certificate.run), certificate.precision) as run:
        for sides, other in zip(_hidden(stated), _hidden(generous), strict=True):
            sides.rhs = elementwise(_larger, 2)(sides.rhs, other.rhs)
        return replace(judged(certificate.question, stated), run=run)


def generously(certificate: Certificate) -> Certificate:
    """A finished run again, with the logarithms of each hidden constant's bound at least 1."""
    try:
        return _with_logarithms_raised(certificate)
    except (Exception, Rejected) as error:
        cause = "a hypothesis fails" if isinstance(error, Rejected) else explain(error)
        why = f"with the bound's logarithms read as at least 1, {cause}"
        return Certificate(certificate.question, "unknown", why)

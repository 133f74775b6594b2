"""Read the logarithms of a bound with a hidden constant as at least 1, as papers mean them.

H_n is O(log n) although log 1 = 0. A traced run finds the calls whose logarithms go into the right
side, and further runs raise the logarithms taken there. One that is not positive may be meant with
a minus sign, as in -log(delta), so it is also read as at most -1. The largest right side counts.
"""

import sys
import traceback
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from functools import partial
from itertools import combinations
from typing import Any

from theorycheck.arithmetic import Exact, exact_mode
from theorycheck.arithmetic.arrays import elementwise
from theorycheck.arithmetic.mode import PRECISIONS, ExactFailure, Trace, Uncertifiable
from theorycheck.arithmetic.origins import operands, operation
from theorycheck.arithmetic.recompile.modules import explain
from theorycheck.arithmetic.recompile.rewrite import RUNTIME
from theorycheck.claims.floats import means_undefined
from theorycheck.claims.relations import Rejected, Sides
from theorycheck.decide.certificate import Certificate
from theorycheck.decide.entries import exact_sides
from theorycheck.decide.exact_run import judged, stated_exactly
from theorycheck.decide.means import own_logarithms
from theorycheck.decide.statements import Stated

#: A call, as the line and the place in the bytecode of each recompiled frame on the way to it.
Site = tuple[tuple[str, int, int], ...]
#: The choices of sites that are meant with a minus sign.
Readings = list[tuple[Site, ...]]

_MOST_DOUBTFUL = 6


def _site() -> Site:
    frames = traceback.walk_stack(sys._getframe())
    own = ((frame, line) for frame, line in frames if RUNTIME in frame.f_globals)
    return tuple((frame.f_code.co_filename, line, frame.f_lasti) for frame, line in own)


def _hidden(stated: Stated) -> list[Sides]:
    """The relations with a hidden constant, those in the outcomes of a trial included."""
    relations: list[Sides] = []
    for each in stated.statements:
        if isinstance(each, Sides):
            relations.append(each)
        else:
            relations += [sides for _, in_outcome in each.outcomes for sides in in_outcome]
    return [sides for sides in relations if sides.is_hidden]


def _is_positive(x: Exact) -> bool:
    with suppress(ExactFailure):
        return bool(x > 0)
    return False


def _sites(certificate: Certificate) -> tuple[Stated, set[Site], Readings]:
    """What the claim states, the sites of the bound's logarithms, and their possible signs."""
    # By origin, which a number shares with its copies.
    taken: dict[int, tuple[Exact, Site]] = {}

    def note(logarithm: Exact) -> Exact:
        taken[id(logarithm.origin)] = logarithm, _site()
        return logarithm

    def is_logarithm(x: Exact) -> bool:
        return id(x.origin) in taken or operation(x) == "log"

    run = replace(certificate.run, trace=(trace := Trace()), read_logarithm=note)
    with exact_mode(run, certificate.precision):
        stated = stated_exactly(certificate.question)
    # A logarithm to some base is noted whole, and stands for the two that it is the ratio of.
    covered = {id(part) for x, _ in taken.values() if operation(x) == "/" for part in operands(x)}
    question = certificate.question
    sizes = {str(question.instance[name]) for name in question.claim.space.sizes} - {"0", "1"}
    sites: set[Site] = set()
    readings: set[tuple[Site, ...]] = set()
    with exact_mode(replace(certificate.run), certificate.precision):
        for sides in _hidden(stated):
            # An int has no origin, so any logarithm that was rounded may have gone into the bound.
            bounds = [*exact_sides(sides)[1].flat, *trace.rounded]
            found = [x for x in own_logarithms(bounds, is_logarithm, sizes) if id(x) not in covered]
            doubtful = [x for x in found if not _is_positive(x)]
            if any(id(x.origin) not in taken for x in doubtful):
                raise Uncertifiable("one that was computed outside the claim cannot be raised")
            sites |= {taken[id(x.origin)][1] for x in found if id(x.origin) in taken}
            readings |= _subsets({taken[id(x.origin)][1] for x in doubtful})
    return stated, sites, sorted(readings)


def _subsets(doubtful: set[Site]) -> set[tuple[Site, ...]]:
    if len(doubtful) > _MOST_DOUBTFUL:
        raise Uncertifiable("too many of them are not positive to try each sign")
    return {each for n in range(len(doubtful) + 1) for each in combinations(sorted(doubtful), n)}


def _raised(sites: set[Site], negated: tuple[Site, ...], logarithm: Exact) -> Any:
    site = _site()
    if site in negated and not _is_positive(logarithm):
        return logarithm.minimum(-1)
    return logarithm.maximum(1) if site in sites else logarithm


def _restated(certificate: Certificate, sites: set[Site], readings: Readings) -> Iterator[Stated]:
    for negated in readings:
        read = partial(_raised, sites, negated)
        run = replace(certificate.run, allow_ties=True, read_logarithm=read)
        try:
            with exact_mode(run, max(certificate.precision, PRECISIONS[1])):
                stated = stated_exactly(certificate.question)
        except Exception as error:
            # The wrong sign may end under a root.
            if not (len(readings) > 1 and means_undefined(error)):
                raise
        else:
            yield stated


def _larger(bound: Exact, raised: Exact) -> Any:
    """A logarithm in a denominator lowers the bound when it is raised."""
    return bound if raised.is_undefined else bound.maximum(raised)


def _with_logarithms_raised(certificate: Certificate) -> Certificate:
    stated, sites, readings = _sites(certificate)
    if not sites:
        return certificate
    if not (restated := list(_restated(certificate, sites, readings))):
        raise Uncertifiable("the claim is undefined")
    with exact_mode(replace(certificate.run), certificate.precision):
        for reading in restated:
            for sides, other in zip(_hidden(stated), _hidden(reading), strict=True):
                sides.rhs = elementwise(_larger, 2)(sides.rhs, other.rhs)
        return judged(certificate.question, stated)


def generously(certificate: Certificate) -> Certificate:
    """A finished run again, with the logarithms of each hidden constant's bound at least 1."""
    if certificate.status == "holds" and not certificate.run.took_logarithm:
        return certificate
    try:
        return _with_logarithms_raised(certificate)
    except (Exception, Rejected) as error:
        cause = "a hypothesis fails" if isinstance(error, Rejected) else explain(error)
        why = f"with the bound's logarithms read as at least 1, {cause}"
        return Certificate(certificate.question, "unknown", why)

"""A violation at the best points of inner searches counts only if no better point could undo it.

The claim is run again with each `sup` and `inf` as an unknown between certain bounds.
"""

import math
from dataclasses import replace

from theorycheck.arithmetic import exact_mode
from theorycheck.arithmetic.mode import Run, Undefined, tally
from theorycheck.claims import witnesses
from theorycheck.claims.floats import INNER_PRECISION
from theorycheck.claims.quantifiers.findings import Searching
from theorycheck.claims.quantifiers.problems import holding, solver
from theorycheck.claims.relations import Rejected
from theorycheck.decide.certificate import Certificate
from theorycheck.decide.entries import Entry, entries_of, exact_sides, relations_of
from theorycheck.decide.inner.bounding import Bounding, Terms
from theorycheck.decide.plain_run import NoSides, in_numpy, plain_run
from theorycheck.decide.recompiling import recompiled
from theorycheck.decide.statements import CLAIMED_PROBABILITY as CLAIMED
from theorycheck.decide.statements import Question, stated_by

#: The loosest bound that will do is the easiest to certify. The first needs no certificate.
_SLACKS = (math.inf, *(3.0**-n for n in range(1, 22)), 0.0)
#: Steps of interval arithmetic for a certificate, and for one that is unlikely to exist.
_WORK, _LITTLE_WORK = 12e6, 6e5
#: The search is charged one call for this many of those.
_STEPS_A_CALL = 1000


def with_findings(question: Question) -> Question:
    """Search thoroughly in floats, for both runs to use the same points."""
    claim, searching = question.claim, Searching(is_thorough=True)
    try:
        with in_numpy(), holding(solver, searching):
            floats = witnesses.in_floats(claim.space, question.instance)
            stated_by(claim, floats, question.trial, question.integrates)
    except (Exception, SystemExit, Rejected):
        pass  # The two runs will say what stopped it.
    return replace(question, findings=tuple(searching.findings))


def _fails_within(certificate: Certificate, entry: Entry, terms: Terms) -> bool:
    question = certificate.question
    claim = recompiled(question.claim)
    values = witnesses.with_indices(claim.space, question.instance)
    run, bounding = Run(has_findings=True), Bounding(question.findings or (), terms)
    try:
        with exact_mode(run, certificate.precision), holding(solver, bounding):
            stated = stated_by(claim, values, question.trial, question.integrates)
            relation = relations_of(stated.statements)[entry.part]
            lhs, rhs = (side[entry.index] for side in exact_sides(relation))
            fails = entries_of(replace(relation, lhs=lhs, rhs=rhs))[0].fails
            if question.trial:
                # The test of the trials takes the claimed probability from the certificate.
                fails &= stated.quantities[CLAIMED] >= certificate.quantities[CLAIMED]
            return fails and bounding.has_used_all
    except (Exception, Rejected):
        return False
    finally:
        tally.calls += int(terms.spent) // _STEPS_A_CALL


def _is_faint(entry: Entry) -> bool:
    """Whether an inner search that stopped a little short would account for the violation."""
    lhs, rhs = entry.lhs.approximately(), entry.rhs.approximately()
    return abs(lhs - rhs) <= INNER_PRECISION * max(abs(lhs) + abs(rhs), 1) < math.inf


def _is_glaring_in_floats(certificate: Certificate, entry: Entry) -> bool:
    """If not, rounding drew the inner search to a poor point, as near a singular matrix."""
    try:
        relation = plain_run(certificate.question)[entry.part]
        with exact_mode():
            return any(each.fails and not _is_faint(each) for each in entries_of(relation))
    except (NoSides, IndexError, Undefined):
        return False


def _certified(certificate: Certificate, entry: Entry) -> tuple[bool, Terms]:
    sizes = (abs(side.approximately()) for side in (entry.lhs, entry.rhs))
    terms = Terms(math.inf, sum(size for size in sizes if size < math.inf) or 1.0)
    if entry.relation.is_hidden and certificate.run.took_logarithm:
        terms.obstacle = "a hidden constant meets both a logarithm and an inner search"
        return False, terms
    for slack in _SLACKS:
        if _fails_within(certificate, entry, replace(terms, slack=slack)):
            terms = replace(terms, slack=slack, work=_LITTLE_WORK if _is_faint(entry) else _WORK)
            return _fails_within(certificate, entry, terms), terms
    terms.obstacle = "no bound on the inner values would settle it"
    return False, terms


def confirmed(certificate: Certificate) -> Certificate:
    """Takes a violation that rests on findings."""
    failing = sorted((x for x in certificate.entries if x.fails), key=Entry.closeness, reverse=True)
    cleared = [replace(entry, fails=False) for entry in certificate.entries]
    obstacles = []
    for entry in failing:
        is_certain, terms = _certified(certificate, entry)
        if is_certain:
            entries = [entry if each.part == entry.part else each for each in cleared]
            return replace(certificate, entries=entries, inner=sorted(terms.methods))
        if not _is_faint(entry) and _is_glaring_in_floats(certificate, entry):
            obstacles.append(terms.obstacle)
    if not obstacles:
        return replace(certificate, status="holds", entries=cleared)
    why = f"the inner search may have missed a better point, and {obstacles[0]}"
    return Certificate(certificate.question, "unknown", why)

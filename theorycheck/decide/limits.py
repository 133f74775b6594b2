"""A hidden constant along a family k -> instance: does the ratio of the two sides diverge?"""

import math
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np

from theorycheck.arithmetic import Exact, exact, exact_mode
from theorycheck.arithmetic.mode import PRECISIONS, Run, Uncertifiable, Undecided
from theorycheck.arithmetic.recompile.modules import explain
from theorycheck.claims import witnesses
from theorycheck.claims.paper import Claim
from theorycheck.claims.ranges import held_by
from theorycheck.claims.space import Instance
from theorycheck.decide.agreement import has_same_ratio, unexplained
from theorycheck.decide.certificate import Certificate
from theorycheck.decide.entries import Entry
from theorycheck.decide.exact_run import attempt, exact_run
from theorycheck.decide.logarithms import generously
from theorycheck.decide.recompiling import recompiled
from theorycheck.decide.statements import Question
from theorycheck.errors import InputError
from theorycheck.results import Limit

LARGEST_K = 1024
#: Members are compared until this many agree, and the ratio or k has grown large.
_ENOUGH_MEMBERS = 5


@dataclass
class Divergence:
    """What became of a family. With neither a certificate nor an obstacle, its ratio is bounded."""

    #: At one member: "violated" with a limit, or "disputed".
    certificate: Certificate | None = None
    #: k -> the run at that member, where SymPy's formula, the exact run and NumPy agree.
    members: dict[int, Certificate] = field(default_factory=dict)
    ratios: dict[int, float] = field(default_factory=dict)
    #: Why SymPy could not tell.
    obstacle: str = ""
    #: Whether the ratio diverges only because a logarithm of the bound falls below 1.
    is_at_edge: bool = False


def member(claim: Claim, k: int) -> Question:
    """The family's k-th instance, exactly where that is possible. Raises InputError."""
    copy = recompiled(claim)
    assert copy.family is not None and claim.family is not None
    try:
        with exact_mode():
            given = copy.family(k)
    except (Uncertifiable, Undecided, TypeError, AttributeError, NameError):
        given = claim.family(k)
    return Question(claim, witnesses.read(copy.space, given, unbounded=True), is_member=True)


def require_fixed(claim: Claim, entry: Entry, members: list[Instance]) -> None:
    for name in entry.relation.depends_on:
        if name not in claim.space.variables:
            raise claim.complaint(f'depends_on names "{name}", which is not a variable')
    for path in sorted(held_by(claim.space, entry.relation.depends_on)):
        if len({str(witnesses.as_text(instance[path])) for instance in members}) > 1:
            raise claim.complaint(f"the family changes {path}, on which the constant may depend")


def member_in_k(claim: Claim) -> Question:
    """The family's instance, with k as a symbol."""
    from theorycheck.arithmetic import eventual

    copy = recompiled(claim)
    assert copy.family is not None
    with exact_mode(Run(lift=eventual.lift)):
        instance = witnesses.flatten(copy.space, copy.family(Exact(eventual.symbol())))
        for name in copy.space.sizes:
            if isinstance(instance[name], Exact) and not instance[name].value.expression.is_integer:
                raise Uncertifiable(f"the size {name} is not an integer for every k")
        instance |= {path: exact(instance[path]) for path in copy.space.arrays}
    return Question(claim, instance, is_member=True)


def _diverging(certificate: Certificate) -> dict[int, tuple[Entry, Any]]:
    """Relation number -> its entry and its ratio in k, where that tends to infinity."""
    from theorycheck.arithmetic import eventual

    if certificate.status != "holds":
        raise Uncertifiable(certificate.why or f"for large k the claim is {certificate.status}")
    with exact_mode():
        ratios = [(e, e.ratio().value) for e in certificate.entries if e.relation.is_hidden]
    return {entry.part: (entry, ratio) for entry, ratio in ratios if eventual.diverges(ratio)}


def _members(claim: Claim) -> Iterator[tuple[int, Certificate]]:
    """Exact runs at k = 1, 2, 4, ..., until the numbers grow long."""
    for k in (2**doublings for doublings in range(40)):
        try:
            question = member(claim, k)
        except (InputError, ArithmeticError):
            continue
        yield k, exact_run(question)
        if max(len(str(x)) for x in question.instance.values()) > 2000:
            return


def _compared(claim: Claim, part: int, formula: Any) -> Divergence:
    """SymPy's ratio is believed only if both runs give its values at plain integers k."""
    from theorycheck.arithmetic import eventual

    found, lost = Divergence(), None
    for k, certificate in _members(claim):
        entry = next((each for each in certificate.entries if each.part == part), None)
        ratio = entry.approximate_ratio() if entry else math.inf
        if not (entry and ratio < 1e300):
            continue
        if not math.isclose(ratio, eventual.at(formula, k), rel_tol=1e-9):
            # The formula is for large k, so members that came before count for nothing.
            found, lost = Divergence(), None
            continue
        if has_same_ratio(certificate, entry):
            found.members[k], found.ratios[k] = certificate, ratio
        elif why := unexplained(certificate):
            return Divergence(replace(certificate, status="disputed", why=f"at k = {k} {why}"))
        else:
            why = f"floats cannot follow the family at k = {k}, or at enough other members"
            lost = lost or replace(certificate, status="disputed", why=why)
        is_far = ratio > 1000 or k >= LARGEST_K
        if is_far and (len(found.members) >= _ENOUGH_MEMBERS or (lost and k > LARGEST_K)):
            break
    if len(found.members) < (_ENOUGH_MEMBERS if lost else 2):
        return Divergence(lost, obstacle="exact runs at plain k do not agree with SymPy's ratio")
    return found


def find_limit(claim: Claim) -> Divergence:
    """Run the claim with k as a symbol, deciding each comparison for all large k."""
    from theorycheck.arithmetic import eventual

    try:
        symbolic = attempt(member_in_k(claim), Run(lift=eventual.lift), PRECISIONS[1])
        if not (as_written := _diverging(symbolic)):
            return Divergence()
        generous = generously(symbolic)
        lasting = as_written if generous is symbolic else _diverging(generous)
    except Exception as error:
        return Divergence(obstacle=explain(error))
    if not (parts := sorted(as_written.keys() & lasting.keys())):
        return Divergence(is_at_edge=True)
    family = symbolic.question.instance

    def is_excused(part: int) -> bool:
        held = held_by(claim.space, as_written[part][0].relation.depends_on)
        return any(x.is_symbolic for path in held for x in np.ravel(exact(family[path])))

    entry, formula = as_written[min(parts, key=is_excused)]
    found = _compared(claim, entry.part, formula)
    if found.members:
        members = [each.question.instance for each in found.members.values()]
        require_fixed(claim, entry, [family, *members])
        k = next((k for k, ratio in found.ratios.items() if ratio >= 100), max(found.ratios))
        text, tex = eventual.written(formula)
        limit = Limit(ratio=text, ratio_tex=tex, instance=witnesses.write(claim.space, family), k=k)
        found.certificate = replace(
            found.members[k], status="violated", limit=limit, beyond=symbolic.beyond
        )
    return found

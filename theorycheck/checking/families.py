"""Follow a supplied family k -> instance: with k as a symbol if that works, else for growing k."""

import math
from collections.abc import Iterator
from functools import partial
from typing import Any

import numpy as np

from theorycheck.arithmetic import Exact, exact, exact_mode
from theorycheck.arithmetic.mode import PRECISIONS, Run, Uncertifiable, Undecided
from theorycheck.arithmetic.recompile.modules import explain
from theorycheck.checking.certify import Certificate, Entry, attempt, certify, recompiled
from theorycheck.checking.examining import Evidence, Examiner, Refuted
from theorycheck.checking.growth import RUNGS_NEEDED, keeps_growing
from theorycheck.checking.probe import counting_lines
from theorycheck.claims import witnesses
from theorycheck.claims.paper import Claim
from theorycheck.claims.space import Instance
from theorycheck.errors import InputError
from theorycheck.results import Ladder, Limit

ALONG = "k along the family"
_LARGEST_K = 1024
#: The walk stops before a member would hold about this many numbers.
_MOST_NUMBERS = 20_000
#: The member that is stored as the witness holds at most this many, if any does.
_MOST_STORED = 5_000


def member(claim: Claim, k: int) -> Instance:
    """The family's k-th instance, exactly where that is possible. Raises InputError."""
    twin = recompiled(claim)
    assert twin.family is not None and claim.family is not None
    try:
        with exact_mode():
            given = twin.family(k)
    except (Uncertifiable, Undecided, TypeError, AttributeError, NameError):
        given = claim.family(k)
    return witnesses.read(twin.space, given, unbounded=True)


def _symbolic_run(twin: Claim) -> tuple[Instance, Certificate]:
    from theorycheck.arithmetic import eventual

    assert twin.family is not None
    run = Run(lift=eventual.lift)
    with exact_mode(run):
        instance = witnesses.flatten(twin.space, twin.family(Exact(eventual.Eventual(eventual.K))))
        witnesses.require_sizes(twin.space, instance, unbounded=True)
        for name in twin.space.sizes:
            if isinstance(instance[name], Exact) and not instance[name].value.expression.is_integer:
                raise Uncertifiable(f"the size {name} is not an integer for every k")
        instance |= {path: exact(instance[path]) for path in twin.space.arrays}
    return instance, attempt(twin, instance, run, PRECISIONS[1])


def _require_fixed(claim: Claim, entry: Entry, members: list[Instance]) -> None:
    for path in members[0]:
        if path.split(".")[0] in entry.relation.depends_on:
            texts = {str(witnesses.as_text(instance[path])) for instance in members}
            if len(texts) > 1:
                raise claim.complaint(
                    f"the family changes {path}, on which the constant may depend"
                )


def find_limit(claim: Claim) -> tuple[Evidence | None, list[tuple[int, float]], str]:
    """Evidence that the ratio diverges, the ratios at some k, and why SymPy could not tell.

    SymPy's ratio is trusted only if exact runs at plain integers k give the same values.
    """
    from theorycheck.arithmetic import eventual

    try:
        instance, certificate = _symbolic_run(recompiled(claim))
        if certificate.status != "holds":
            return None, [], certificate.why or f"for large k the claim is {certificate.status}"
        with exact_mode(certificate.run):
            hidden = [e for e in certificate.entries if e.relation.comparison == "lesssim"]
            ratios = [(entry, entry.ratio().value) for entry in hidden]
        diverging = [(entry, ratio) for entry, ratio in ratios if eventual.diverges(ratio)]
    except Exception as error:
        return None, [], explain(error)
    if not diverging:
        return None, [], ""
    entry, ratio = diverging[0]
    agreeing: list[tuple[int, float, Evidence]] = []
    for k in (2**doublings for doublings in range(40)):
        try:
            concrete = member(claim, k)
        except (InputError, ArithmeticError):
            continue
        found = certify(claim, concrete)
        same = [e.approximate_ratio() for e in found.entries if e.part == entry.part]
        if same and same[0] < 1e300 and math.isclose(same[0], eventual.at(ratio, k), rel_tol=1e-9):
            agreeing.append((k, same[0], Evidence(concrete, found, "supplied")))
        is_ample = len(agreeing) >= RUNGS_NEEDED and (agreeing[-1][1] > 1000 or k >= _LARGEST_K)
        if is_ample or max(len(str(x)) for x in concrete.values()) > 2000:
            break
    if len(agreeing) < 2:
        return None, [], "exact runs at plain k do not agree with SymPy's ratio"
    _require_fixed(claim, entry, [instance, *(each.instance for *_, each in agreeing)])
    k, _, evidence = next((each for each in agreeing if each[1] >= 100), agreeing[-1])
    text, tex = eventual.written(ratio)
    evidence.limit = Limit(
        ratio=text, ratio_tex=tex, instance=witnesses.write(claim.space, instance), k=k
    )
    return evidence, [(k, value) for k, value, _ in agreeing], ""


def _next_k(weights: dict[int, float]) -> int | None:
    """Double k while that seems affordable even if the family grows exponentially."""
    ks = list(weights)
    if len(ks) < 2:
        return len(ks) + 1
    (before, k), weight = ks[-2:], weights[ks[-1]]
    rate = max(math.log(weight / weights[before]), 0) / (k - before)
    steps = [k] * (k >= 4 and k & (k - 1) == 0) + [1] * (k < 8)
    fitting = (step for step in steps if math.log(weight) + rate * step <= math.log(_MOST_NUMBERS))
    return next((k + step for step in fitting if k + step <= _LARGEST_K), None)


def _walk(examiner: Examiner) -> Iterator[tuple[int, Instance, list[Any]]]:
    """(k, member, measures) for the members that meet the hypotheses.

    One outside the domain comes with no instance and no measures.
    """
    probe, claim = examiner.probe, examiner.probe.claim
    weights: dict[int, float] = {}
    problem, members = None, 0
    while k := _next_k(weights):
        weights[k] = max(weights.values(), default=1) * (2 if members else 1.5)
        try:
            instance = member(claim, k)
        except (InputError, ArithmeticError) as error:
            problem = f"at k = {k}, {error}"
            yield k, {}, []
            continue
        members += 1
        floats = witnesses.in_floats(claim.space, instance)
        seen, lines = counting_lines(partial(probe.run, floats, 200))
        largest = max((instance[name] for name in claim.space.sizes), default=0)
        weights[k] = (
            sum(map(np.size, instance.values())) + lines / 50 + min(largest, 1e300) / 50 + 1
        )
        if seen.parts:
            yield k, instance, seen.parts
    if not members:
        raise claim.complaint(f"no member of the family is in the domain: {problem}")


def _ladder(steps: list[tuple[int, float]], growing: bool) -> Ladder:
    rungs, ratios = [float(k) for k, _ in steps], [ratio for _, ratio in steps]
    return Ladder(variable=ALONG, rungs=rungs, ratios=ratios, growing=growing)


def _grows(ratios: dict[int, float]) -> bool:
    top = max(ratios)
    doublings = (top // 4, top // 2, top)
    spans = ((top // 16, top // 4, top), (top - 2, top - 1, top), doublings)
    triples = {ks: [ratios[k] for k in ks] for ks in spans if all(k in ratios for k in ks)}
    if not triples or not keeps_growing(*next(iter(triples.values()))):
        return False
    # Where sizes are exponential in k, a ratio can rise early and be level by the last members.
    return doublings not in triples or keeps_growing(*triples[doublings], least_gain=1)


def follow(examiner: Examiner) -> tuple[list[Ladder], Evidence | None]:
    """Raises `Refuted` for a limit. Otherwise the ratios along the family, and its last member."""
    claim = examiner.probe.claim
    evidence, steps, obstacle = find_limit(claim)
    if evidence:
        evidence.ladder = _ladder(steps, growing=True)
        raise Refuted(evidence)
    ratios, members, stays_inside = {}, {}, True
    for k, instance, parts in _walk(examiner):
        stays_inside = bool(parts)
        if any(found.fails and not found.is_sampled for found in parts):
            certificate = examiner.decide(instance)
            if certificate.status == "violated":
                raise Refuted(Evidence(instance, certificate, "supplied"))
        elif hidden := [found.ratio for found in parts if found.is_hidden and found.ratio < 1e300]:
            ratios[k], members[k] = max(hidden), instance
    if not ratios:
        return [], None
    # Early growth means nothing if SymPy found the ratio bounded, or the family leaves the domain.
    ladder = _ladder(list(ratios.items()), bool(obstacle) and stays_inside and _grows(ratios))
    if not ladder.growing:
        return [ladder], None
    stored = [m for m in members.values() if sum(map(np.size, m.values())) <= _MOST_STORED]
    instance = (stored or list(members.values()))[-1]
    certificate = examiner.decide(instance)
    if certificate.entries:
        _require_fixed(claim, certificate.closest, list(members.values()))
    return [ladder], Evidence(instance, certificate, "supplied", ladder=ladder)

"""The instances that a claim's author supplied: its examples, and its family for growing k."""

import math
from collections.abc import Iterator
from functools import partial

import numpy as np

from theorycheck.arithmetic import exact_mode
from theorycheck.claims import witnesses
from theorycheck.claims.paper import Claim
from theorycheck.claims.space import Instance
from theorycheck.decide.limits import LARGEST_K, member
from theorycheck.decide.recompiling import recompiled
from theorycheck.errors import InputError
from theorycheck.results import Ladder
from theorycheck.search.candidates import Candidate
from theorycheck.search.growth import ALONG, converges, keeps_growing
from theorycheck.search.ladders import Remeasure
from theorycheck.search.measuring import Measure
from theorycheck.search.probe import Probe, counting_lines

#: The walk stops before a member would hold about this many numbers.
_MOST_NUMBERS = 20_000
#: The member that is stored as the witness holds at most this many, if any does.
_MOST_STORED = 5_000


def supplied_examples(claim: Claim) -> list[Instance]:
    """The claim's examples as exact instances. Raises InputError for one outside its domain."""
    copy = recompiled(claim)
    try:
        with exact_mode():
            given = list(copy.examples() if callable(copy.examples) else copy.examples)
    except Exception:
        # They are only proposals, so those made in floats will do.
        given = list(claim.examples() if callable(claim.examples) else claim.examples)
    instances = []
    for number, example in enumerate(given, 1):
        try:
            instances.append(witnesses.read(copy.space, example))
        except InputError as error:
            raise claim.complaint(f"example {number}: {error}") from None
    return instances


def _next_k(weights: dict[int, float]) -> int | None:
    """Double k while that seems affordable even if the family grows exponentially."""
    ks = list(weights)
    if len(ks) < 2:
        return len(ks) + 1
    (before, k), weight = ks[-2:], weights[ks[-1]]
    rate = max(math.log(weight / weights[before]), 0) / (k - before)
    steps = [k] * (k >= 4 and k & (k - 1) == 0) + [1] * (k < 8)
    fitting = (step for step in steps if math.log(weight) + rate * step <= math.log(_MOST_NUMBERS))
    return next((k + step for step in fitting if k + step <= LARGEST_K), None)


def _numbers(instance: Instance) -> int:
    return sum(map(np.size, instance.values()))


def _measured(probe: Probe) -> Iterator[tuple[int, Instance, list[Measure]]]:
    """(k, member, measures) for the members that meet the hypotheses.

    One outside the domain comes with no instance and no measures.
    """
    claim = probe.claim
    weights: dict[int, float] = {}
    problem, members = None, 0
    while (k := _next_k(weights)) and not probe.failure:
        weights[k] = max(weights.values(), default=1) * (2 if members else 1.5)
        try:
            instance = member(claim, k).instance
        except (InputError, ArithmeticError) as error:
            problem = f"at k = {k}, {error}"
            yield k, {}, []
            continue
        members += 1
        floats = witnesses.in_floats(claim.space, instance)
        seen, lines = counting_lines(partial(probe.run, floats, 200))
        largest = max((instance[name] for name in claim.space.sizes), default=0)
        weights[k] = _numbers(instance) + lines / 50 + min(largest, 1e300) / 50 + 1
        if seen.parts:
            yield k, instance, seen.parts
    if problem and not members:
        raise claim.complaint(f"no member of the family is in the domain: {problem}")


def ladder_along(ratios: dict[int, float], growing: bool) -> Ladder:
    rungs = [float(k) for k in ratios]
    return Ladder(variable=ALONG, rungs=rungs, ratios=list(ratios.values()), growing=growing)


def _grows(ratios: dict[int, float]) -> bool:
    top = max(ratios)
    doublings = (top // 4, top // 2, top)
    spans = ((top // 16, top // 4, top), (top - 2, top - 1, top), doublings)
    triples = {ks: [ratios[k] for k in ks] for ks in spans if all(k in ratios for k in ks)}
    if not triples or not keeps_growing(*next(iter(triples.values()))):
        return False
    if converges([ratio for k, ratio in ratios.items() if k & (k - 1) == 0]):
        return False
    # Where sizes are exponential in k, a ratio can rise early and be level by the last members.
    return doublings not in triples or keeps_growing(*triples[doublings], least_gain=1)


class FamilyWalk:
    def __init__(self, probe: Probe) -> None:
        self.probe = probe
        self.members: dict[int, Instance] = {}
        #: k -> the relation with a hidden constant whose ratio is largest: its number and measure.
        self._largest: dict[int, tuple[int, Measure]] = {}
        self._stays_inside = True

    def violations(self) -> Iterator[Candidate]:
        """Measure the members in floats, and yield those that fail outright."""
        for k, instance, parts in _measured(self.probe):
            self._stays_inside = bool(parts)
            hidden = [(part, found) for part, found in enumerate(parts) if found.is_hidden]
            if failing := [found for found in parts if found.fails and not found.is_sampled]:
                yield Candidate(instance, "supplied", violation=failing[0])
            elif finite := [pair for pair in hidden if pair[1].ratio < 1e300]:
                self._largest[k] = max(finite, key=lambda pair: pair[1].ratio)
                self.members[k] = instance

    def ladder(self, may_grow: bool, remeasure: Remeasure) -> Ladder | None:
        """Early growth means nothing if the family leaves the domain."""
        ratios = {k: found.ratio for k, (_, found) in self._largest.items()}
        if not ratios:
            return None
        growing = may_grow and self._stays_inside and _grows(ratios)
        if growing:
            # The growth must not come from rounding, or from a logarithm near zero.
            k = self.stored_k()
            growing = remeasure(self.members[k], *self._largest[k]) > ratios[k] / 10
        return ladder_along(ratios, growing)

    def stored_k(self) -> int:
        small = [k for k, instance in self.members.items() if _numbers(instance) <= _MOST_STORED]
        return max(small or self.members)

"""The loop of one chunk: ask the search for a candidate, and the judge about it."""

from collections.abc import Generator, Iterable, Iterator
from contextlib import closing
from dataclasses import dataclass, replace
from functools import partial

import numpy as np

from theorycheck.arithmetic import exact_mode
from theorycheck.checking.family_walk import FamilyWalk, ladder_along
from theorycheck.checking.settings import Settings, chunk_count
from theorycheck.claims import witnesses
from theorycheck.claims.paper import Claim
from theorycheck.claims.relations import Rejected
from theorycheck.claims.space import Instance, Point
from theorycheck.decide.certificate import Certificate
from theorycheck.decide.exact_run import exact_run
from theorycheck.decide.judge import acquit, certify
from theorycheck.decide.limits import find_limit, require_fixed
from theorycheck.decide.logarithms import generously
from theorycheck.decide.recompiling import recompiled
from theorycheck.decide.statements import Question, Trial
from theorycheck.decide.trials import FALSE_ALARM_RATE, binomial_test
from theorycheck.errors import InputError
from theorycheck.search import shrinking
from theorycheck.search.candidates import Candidate
from theorycheck.search.measuring import Measure
from theorycheck.search.probe import Probe
from theorycheck.search.stages import Search

#: Where the two runs differ, the instances around it are tried, for this many such places.
_MOST_DETOURS = 3


@dataclass
class Case:
    """A candidate, and what the judge made of it."""

    candidate: Candidate
    certificate: Certificate

    @property
    def refutes(self) -> bool:
        return self.certificate.status == "violated"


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


class Inquiry:
    def __init__(self, claim: Claim, settings: Settings, chunk: int) -> None:
        self.claim, self.settings, self.chunk = claim, settings, chunk
        self.probe = Probe(claim, settings.seeds(claim, chunk), recompiled(claim).space)
        in_full = settings.effort != "quick" and claim.cost <= 1
        self.search = Search(self.probe, settings.budget(claim), self._needed_constant, in_full)
        self.refuted: Case | None = None
        #: The first case that neither refutes the claim nor clears it, and one of growth.
        self.doubt: Case | None = None
        self.growth: Case | None = None
        #: Why exact runs fail on this claim, if they do.
        self.obstacle = ""
        #: An instance that only a logarithm below 1 in the bound makes look bad.
        self.edge: Case | None = None
        #: The exact runs at the points that were tried without a violation in floats.
        self.spot_checks: dict[Point, Certificate] = {}
        self._detours = 0
        self._being_heard: Candidate | None = None

    def refutation(self) -> Case | None:
        with closing(self._cases()) as cases:
            self.refuted = next((case for case in cases if case.refutes), None)
        self.probe.heartbeat()
        return self.refuted

    @property
    def has_unjudged(self) -> bool:
        return self._being_heard is not None or self.search.suspects.has_glaring

    def unjudged(self) -> Case | None:
        """A glaring violation in floats that the judge has not ruled on yet."""
        if candidate := self._being_heard or self.search.suspects.first_glaring():
            why = "time ran out before its exact run ended"
            return Case(
                candidate, Certificate(Question(self.claim, candidate.instance), "unknown", why)
            )
        return None

    def _cases(self) -> Generator[Case, None, None]:
        if self.chunk == 0 and not self.settings.search_only:
            examples = supplied_examples(self.claim)
            # Half the false-alarm rate goes to supplied examples, and half to two tests a chunk.
            for instance in examples:
                yield from self._hear(self.search.example(instance), 1 / (2 * len(examples)))
            if self.claim.family:
                yield from self._family()
        share = 1 / (4 * chunk_count(self.claim, self.settings))
        with closing(self.search.candidates(self.chunk == 0)) as candidates:
            for candidate in candidates:
                yield from self._hear(candidate, share)

    def _judge(self, candidate: Candidate, is_member: bool = False) -> Case:
        self.probe.heartbeat()
        self.probe.counts.exact_runs += 1
        certificate = certify(Question(self.claim, candidate.instance, is_member=is_member))
        return Case(candidate, certificate)

    def _hear(
        self, candidate: Candidate, share: float = 0, is_member: bool = False
    ) -> Iterator[Case]:
        """`share` is the part of the false-alarm rate that its statistical tests may use."""
        self._being_heard = candidate if candidate.is_glaring else None
        case = self._judge(candidate, is_member)
        yield case
        self._being_heard = None
        if case.certificate.status == "disputed" and self._detours < _MOST_DETOURS:
            self._detours += 1
            for instance in shrinking.nearby(self.probe, candidate.instance):
                yield self._judge(Candidate(instance, candidate.found_by), is_member)
        self._account(case)
        if case.certificate.status in ("sampled", "unknown"):
            for part in candidate.sampled:
                yield from self._on_trials(case, part, share / len(candidate.sampled))

    def _account(self, case: Case) -> None:
        """Keep what a case that refutes nothing says about the claim."""
        candidate, certificate, counts = case.candidate, case.certificate, self.probe.counts
        if candidate.is_glaring and not self.doubt and not certificate.is_at_edge:
            case.certificate = certificate = acquit(certificate)
        if candidate.is_glaring and not self.doubt and self._absorbs_a_pole(case):
            why = "it divides by 0, which only NumPy reads as infinity; treat that case apart"
            self.doubt = Case(candidate, replace(certificate, status="unknown", why=why))
        status = certificate.status
        if status == "unknown":
            self.obstacle = certificate.why
        if certificate.is_at_edge:
            self.edge = self.edge or case
        elif status == "disputed" or (status == "unknown" and candidate.is_glaring):
            self.doubt = self.doubt or case
        elif candidate.violation and status in ("rejected", "undefined"):
            counts.valid -= 1
            setattr(counts, status, getattr(counts, status) + 1)
        elif candidate.violation:
            counts.rounding += 1
        if candidate.ladder:
            self.growth = self.growth or case
        if candidate.point and not candidate.violation:
            self.spot_checks[candidate.point] = certificate

    def _absorbs_a_pole(self, case: Case) -> bool:
        """Whether the sides are finite in NumPy alone, as with min(1, 1 / 0)."""
        found = case.candidate.violation
        if not found or case.certificate.status != "undefined":
            return False
        try:
            with np.errstate(divide="raise"):
                self.claim.run(witnesses.in_floats(self.claim.space, case.candidate.instance))
        except FloatingPointError as error:
            return "in log" not in str(error) and abs(found.small) + abs(found.large) < 1e300
        except (Exception, Rejected):
            pass
        return False

    def edge_everywhere(self) -> Case | None:
        """What fails to the letter at nearly every instance is no edge of the domain."""
        if not self.edge or self.search.suspects.total < 0.9 * self.probe.counts.valid:
            return None
        why = (
            "the bound is not positive at nearly any instance, unless its logarithms are read as "
            "at least 1, so check their signs"
        )
        return Case(self.edge.candidate, replace(self.edge.certificate, why=why))

    def _on_trials(self, case: Case, part: int, share: float) -> Iterator[Case]:
        nominees, question = self.search.nominees, case.certificate.question
        if not (pilot := nominees.pilot(question.instance, part)):
            return
        found, trials = pilot
        is_decisive = not found.is_hidden or found.large == 0
        if found.is_hidden and self._is_at_edge(case, found):
            return
        if found.about == "probability":
            seed, level = self.probe.fresh_seed(), share * FALSE_ALARM_RATE
            certificate = binomial_test(question, found.returned_as, seed, trials, level)
            self.probe.counts.trials += trials
        elif is_decisive and nominees.mean_is_off(question.instance, part, trials):
            why = "a mean over trials that cannot be enumerated has no exact test"
            certificate = Certificate(question, "unknown", why)
        else:
            return
        yield Case(case.candidate, certificate)
        if certificate.status in ("unknown", "disputed"):
            self.doubt = self.doubt or Case(case.candidate, certificate)

    def _is_at_edge(self, case: Case, found: Measure) -> bool:
        """Of a sampled statement, as far as its first few trials tell."""
        for number in range(5):
            trial = Trial(found.returned_as, 0, number)
            certificate = certify(replace(case.certificate.question, trial=trial))
            if certificate.is_at_edge:
                self.edge = self.edge or Case(case.candidate, certificate)
                return True
        return False

    def _family(self) -> Iterator[Case]:
        found = find_limit(self.claim)
        if found.certificate:
            ladder = ladder_along(found.ratios, growing=True) if found.ratios else None
            candidate = Candidate(found.certificate.question.instance, "supplied", ladder=ladder)
            yield (case := Case(candidate, found.certificate))
            self._account(case)
        walk = FamilyWalk(self.probe)
        for candidate in walk.violations():
            yield from self._hear(candidate, is_member=True)
        remeasure = partial(self._needed_constant, is_member=True)
        # Where SymPy has found the ratio bounded, early growth means nothing.
        if ladder := walk.ladder(bool(found.obstacle), remeasure):
            self.search.ladders.found.append(ladder)
            top = Candidate(walk.members[walk.stored_k()], "supplied", ladder=ladder)
            if found.is_at_edge:
                self.edge = self.edge or self._judge(top, is_member=True)
            if ladder.growing:
                yield from self._hear(top, is_member=True)
        if self.growth and self.growth.certificate.entries:
            require_fixed(self.claim, self.growth.certificate.closest, list(walk.members.values()))

    def _needed_constant(
        self, instance: Instance, part: int, found: Measure, is_member: bool = False
    ) -> float:
        """The floats' ratio again: exactly, and with the bound's logarithms at least 1."""
        self.probe.counts.exact_runs += 1
        # Of a sampled statement only the bound can be had exactly, from any one trial.
        trial = Trial(found.returned_as, 0, 0) if found.is_sampled else None
        written = exact_run(Question(self.claim, instance, trial, is_member))
        if not written.entries:
            return found.ratio if trial or written.status in ("unknown", "sampled") else 0.0
        pairs = zip(written.entries, generously(written).entries or written.entries, strict=True)
        entry, generous = max(pairs, key=lambda pair: (pair[0].part == part, pair[0].closeness()))
        bound, raised = entry.rhs.approximately(), generous.rhs.approximately()
        allowance = bound / raised if 0 < bound < raised else 1.0
        if allowance < 0.01:
            self.edge = self.edge or Case(Candidate(instance), written)
        return found.ratio * allowance if trial else min(generous.approximate_ratio(), 1e300)

    def _first_refuting(self, candidates: Iterable[Candidate]) -> Case | None:
        return next((case for case in map(self._judge, candidates) if case.refutes), None)

    def smallest_and_worst(self, first: Case) -> tuple[Case, Case]:
        """From any counterexample to the smallest one and the worst one that can be found."""
        probe, point = self.probe, first.candidate.point
        if point is None or self.search.is_exhaustive or first.certificate.trials:
            return first, first
        budget, probe.listeners = max(self.search.budget / 2, 300), []
        worst = self._first_refuting(shrinking.worse(probe, point, budget / 3)) or first
        # The first violation found is often the simplest; a faint one needs the room of the worst.
        starts = [point, worst.candidate.point or point]
        if shrinking.is_faint(probe, point):
            starts.reverse()

        def refutes(instance: Instance) -> bool:
            return self._judge(replace(first.candidate, instance=instance)).refutes

        shrunk = (shrinking.smaller(probe, start, 2 * budget / 3, refutes) for start in starts)
        smallest = self._first_refuting(each for group in shrunk for each in group) or worst
        return smallest, max(smallest, worst, key=lambda each: each.certificate.closest.closeness())

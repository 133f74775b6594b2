"""The loop of one chunk: ask the search for a candidate, and the judge about it."""

from collections.abc import Generator, Iterator
from contextlib import closing
from functools import partial

from theorycheck.arithmetic.mode import exact_mode, tally
from theorycheck.checking.families import case_of, in_words, limit_within_budget
from theorycheck.checking.ledger import Case, Ledger
from theorycheck.checking.mutants.guiding import follow
from theorycheck.checking.mutants.hunt import Hunt
from theorycheck.checking.settings import Settings, chunk_count
from theorycheck.checking.supplied import FamilyWalk, supplied_examples
from theorycheck.claims import witnesses
from theorycheck.claims.paper import Claim
from theorycheck.claims.space import Instance
from theorycheck.decide.certificate import Certificate
from theorycheck.decide.judge import certify
from theorycheck.decide.limits import find_limit, require_fixed
from theorycheck.decide.recompiling import recompiled
from theorycheck.decide.statements import Question
from theorycheck.decide.trials import FALSE_ALARM_RATE, binomial_test
from theorycheck.results import Mutant
from theorycheck.search import shrinking
from theorycheck.search.candidates import Candidate
from theorycheck.search.classes.tabling import plain_instances
from theorycheck.search.probe import Probe
from theorycheck.search.stages import Search
from theorycheck.search.swarm import EVALUATION, Swarm

#: At this many places where the runs differ or lack a certificate, instances around are tried.
_MOST_DETOURS = 3
#: An exact run in place of one in floats counts as this many plain evaluations.
_EXACT_RUN = 10


class Inquiry:
    def __init__(self, claim: Claim, settings: Settings, chunk: int) -> None:
        self.claim, self.settings, self.chunk = claim, settings, chunk
        self.probe = Probe(claim, settings.seeds(claim, chunk), recompiled(claim).space)
        self.ledger = Ledger(self.probe)
        self.probe.holds_exactly = self._holds_exactly
        in_full = settings.effort != "quick" and claim.cost <= 1
        self.search = Search(
            Swarm(self.probe, recompiled(claim)),
            settings.budget(claim),
            self.ledger.needed_constant,
            in_full,
        )
        self.refuted: Case | None = None
        self.mutants: list[Mutant] = []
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
            why = "its exact run had not ended"
            return Case(
                candidate, Certificate(Question(self.claim, candidate.instance), "unknown", why)
            )
        return None

    def _cases(self) -> Generator[Case, None, None]:
        examples = []
        if self.chunk == 0 and not self.settings.search_only:
            examples = supplied_examples(self.claim)
            # Half the false-alarm rate goes to supplied examples, and half to the search's tests.
            for instance in examples:
                yield from self._hear(self.search.example(instance), 1 / (2 * len(examples)))
            if self.claim.family:
                yield from self._family()
        # Each chunk may make two, and the mutants may lead to one more.
        share = 1 / (4 * chunk_count(self.claim, self.settings) + 2)
        with closing(self.search.candidates(self.chunk == 0)) as candidates:
            for candidate in candidates:
                yield from (
                    self._invented(candidate) if candidate.family else self._hear(candidate, share)
                )
        if self.chunk == 0 and not (self.probe.failure or self.ledger.doubt):
            yield from self._mutate(examples, share)

    def _mutate(self, examples: list[Instance], share: float) -> Iterator[Case]:
        """Weaken a claim that has survived so far, and search it again wherever that leads."""
        search = self.search
        if not search.archive.parts:
            return
        on_tapes = search.swarm.work / EVALUATION / max(self.claim.cost, 1)
        budget = self.settings.mutants_budget(self.claim, self.probe.spent + on_tapes)
        hunt = Hunt(search)
        hunt.run(examples, budget)
        self.mutants = hunt.mutants()
        leads = [] if search.is_exhaustive else hunt.leads
        for candidate in search.with_suspects(follow(search, leads, budget / 3)):
            yield from self._hear(candidate, share)

    def judge(self, candidate: Candidate, is_member: bool = False) -> Case:
        self.probe.heartbeat()
        self.probe.counts.exact_runs += 1
        calls = tally.calls
        certificate = certify(Question(self.claim, candidate.instance, is_member=is_member))
        if certificate.question.findings is not None:
            self.probe.charge_calls_since(calls)
        return Case(candidate, certificate)

    def _holds_exactly(self, floats: Instance) -> bool:
        try:
            with exact_mode():
                instance = witnesses.snapped(self.probe.exact_space, floats, witnesses.faithfully)
        except (KeyError, ValueError, ArithmeticError):  # The claim overwrote its arrays.
            return False
        self.probe.spent += _EXACT_RUN / max(self.claim.cost, 1)
        return self.judge(Candidate(instance)).certificate.status == "holds"

    def _hear(
        self, candidate: Candidate, share: float = 0, is_member: bool = False
    ) -> Iterator[Case]:
        """`share` is the part of the false-alarm rate that its statistical tests may use."""
        self._being_heard = candidate if candidate.is_glaring else None
        case = self.judge(candidate, is_member)
        yield case
        self._being_heard = None
        status, findings = case.certificate.status, case.certificate.question.findings
        is_uncertified = status == "unknown" and findings and candidate.is_glaring
        if (status == "disputed" or is_uncertified) and self._detours < _MOST_DETOURS:
            self._detours += 1
            around = shrinking.rounder if is_uncertified else shrinking.nearby
            for instance in around(self.probe, candidate.instance):
                yield self.judge(Candidate(instance, candidate.found_by), is_member)
        elif status == "holds" and self._detours < _MOST_DETOURS:
            yield from self._with_round_tables(candidate)
        self.ledger.note(case)
        if case.certificate.status in ("sampled", "unknown"):
            for part in candidate.sampled:
                yield from self._on_trials(case, part, share / len(candidate.sampled))

    def _with_round_tables(self, candidate: Candidate) -> Iterator[Case]:
        """A table in floats meets the equation of an `iff` only nearly, and a round one exactly."""
        point, found = candidate.point, candidate.violation
        is_iff = found is not None and found.relation.first_side is not None
        if point and is_iff and candidate.is_glaring and self.claim.space.classes:
            self._detours += 1
            for instance in plain_instances(self.claim, recompiled(self.claim), [point]):
                yield self.judge(Candidate(instance, candidate.found_by))

    def _on_trials(self, case: Case, part: int, share: float) -> Iterator[Case]:
        nominees, question = self.search.nominees, case.certificate.question
        if not (pilot := nominees.pilot(question.instance, part)):
            return
        found, trials = pilot
        is_decisive = not found.is_hidden or found.large == 0
        if found.is_hidden and self.ledger.is_at_edge(case, found):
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
            self.ledger.doubt = self.ledger.doubt or Case(case.candidate, certificate)

    def _invented(self, candidate: Candidate) -> Iterator[Case]:
        assert candidate.family is not None
        self.probe.heartbeat()
        found = limit_within_budget(self.claim, candidate.family)
        if (case := case_of(found, "search")) and case.refutes:
            yield case
        elif (case or found.obstacle) and candidate.ladder and not self.ledger.growth:
            # Where SymPy has found the ratio bounded, growth means nothing.
            candidate.ladder.family = in_words(self.claim.space, candidate.family)
            self.search.ladders.found.append(candidate.ladder)
            yield from self._hear(candidate)

    def _family(self) -> Iterator[Case]:
        found = find_limit(self.claim)
        if case := case_of(found, "supplied"):
            yield case
            self.ledger.note(case)
        walk = FamilyWalk(self.probe)
        for candidate in walk.violations():
            yield from self._hear(candidate, is_member=True)
        remeasure = partial(self.ledger.needed_constant, is_member=True)
        # Where SymPy has found the ratio bounded, early growth means nothing.
        if ladder := walk.ladder(bool(found.obstacle), remeasure):
            self.search.ladders.found.append(ladder)
            top = Candidate(walk.members[walk.stored_k()], "supplied", ladder=ladder)
            if found.is_at_edge:
                self.ledger.edge = self.ledger.edge or self.judge(top, is_member=True)
            if ladder.growing:
                yield from self._hear(top, is_member=True)
        if self.ledger.growth and self.ledger.growth.certificate.entries:
            require_fixed(
                self.claim, self.ledger.growth.certificate.closest, list(walk.members.values())
            )

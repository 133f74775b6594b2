"""Claims about trials with too many outcomes to enumerate.

The search only nominates an instance. It is then frozen, the number of trials is fixed, and fresh
trials decide, so that having chosen the worst of many instances cannot raise a false alarm.
"""

import heapq
import math
from dataclasses import dataclass, field
from fractions import Fraction
from functools import partial
from itertools import count

from flint import arb, fmpq

from theorycheck.arithmetic import exact, exact_mode
from theorycheck.checking.certify import Certificate, certify
from theorycheck.checking.examining import Evidence, Examiner, Refuted
from theorycheck.checking.measuring import Measure, measure, trial_fails, trial_relations
from theorycheck.checking.probe import means_undefined
from theorycheck.checking.shrinking import in_small_fractions, shrink
from theorycheck.claims import witnesses
from theorycheck.claims.draws import Sampler
from theorycheck.claims.paper import Claim
from theorycheck.claims.relations import Chance, as_list
from theorycheck.claims.space import Instance, Point
from theorycheck.results import Trials

_NOMINEES = 32
#: Standard errors: a nominee below the first is dropped, and a mean above the second is suspect.
_WORTH_TESTING, _ALARMING = 2.0, 6.0
#: Each failure is replayed exactly, which bounds how many a test may need.
_MOST_REPLAYS = 4000


def binomial_tail(failures: int, trials: int, chance: Fraction) -> float:
    """An upper bound on P(Binomial(trials, chance) >= failures), in ball arithmetic."""
    if failures == 0 or chance >= 1:
        return 1.0
    if chance <= 0:
        return 0.0
    with exact_mode():
        p = arb(fmpq(chance.numerator, chance.denominator))
        term = arb.bin_uiui(trials, failures) * p**failures * (1 - p) ** (trials - failures)
        total = term
        for k in range(failures, trials):
            term *= (trials - k) * p / ((k + 1) * (1 - p))
            total += term
        return min(math.nextafter(float(total.upper()), math.inf), 1.0)


def replay(claim: Claim, instance: Instance, part: int, seed: int, trial: int) -> Certificate:
    """One trial of a test, in exact arithmetic."""
    return certify(claim, instance, partial(Sampler, seed, trial), part)


def allowed_failure(certificate: Certificate) -> Fraction:
    """1 minus the claimed probability, rounded up if it is irrational."""
    with exact_mode():
        allowed = 1 - exact(certificate.quantities["claimed probability"])
        if allowed.is_ball:
            allowed = exact(allowed.value.upper().fmpq())
        fraction: Fraction = allowed.as_fraction()
        return fraction


@dataclass(order=True)
class _Nominee:
    z: float
    order: int
    point: Point = field(compare=False)
    part: int = field(compare=False)
    has_failed: bool = field(compare=False)


class Jury:
    """Listens to a probe for sampled relations, and tests the most doubtful instance."""

    def __init__(self, examiner: Examiner, level: float, budget: float) -> None:
        self.examiner, self.probe = examiner, examiner.probe
        #: The false-alarm rate of one test, and the trials of one round of the selection.
        self.level, self.round = level, int(budget)
        #: For each relation, the best-measured of the instances that came closest to failing.
        self.finalists: dict[int, Measure] = {}
        self._nominees: list[_Nominee] = []
        self._order = count()

    def __call__(self, point: Point, parts: list[Measure]) -> None:
        for part, found in enumerate(parts):
            if found.is_sampled and (found.fails or not found.is_hidden):
                score = found.odds.z if found.is_hidden and found.odds else found.score()
                has_failed = found.odds is not None and found.odds.observed != 0
                nominee = _Nominee(score, next(self._order), point, part, has_failed)
                heapq.heappush(self._nominees, nominee)
                if len(self._nominees) > _NOMINEES:
                    heapq.heappop(self._nominees)

    def _resample(self, instance: Instance, part: int, trials: int) -> Measure | None:
        self.probe.trial_seed = self.probe.fresh_seed()
        parts = self.probe.run(instance, trials).parts
        return parts[part] if part < len(parts) and parts[part].odds else None

    def _keep_if_closest(self, part: int, found: Measure) -> None:
        if part not in self.finalists or found.score() > self.finalists[part].score():
            self.finalists[part] = found

    def _z(self, instance: Instance, part: int, trials: int) -> float:
        found = self._resample(instance, part, trials)
        if not (found and found.odds):
            return -math.inf
        return found.odds.z if found.is_sampled else (math.inf if found.fails else -math.inf)

    def deliberate(self) -> None:
        """Narrow the nominees down on ever larger samples, and test the last one standing."""
        nominees, self._nominees = self._nominees, []
        if not nominees:
            return
        # An instance at which no trial failed is kept only for want of a better one.
        failing = [each for each in nominees if each.has_failed] or [max(nominees)]
        nominees = heapq.nlargest(max(self.round // (4 * self.probe.trials), 2), failing)
        heaviest = max(self.probe.surcharge(each.point.layout) for each in nominees)
        trials = int(self.round / (1 + heaviest / 4))
        while len(nominees) > 1:
            for each in nominees:
                each.z = self._z(each.point.floats(), each.part, trials // len(nominees))
            nominees = heapq.nlargest(max(len(nominees) // 4, 1), nominees)
        point, part = nominees[0].point, nominees[0].part
        found = self._resample(point.floats(), part, trials)
        if not (found and found.odds):
            return
        self._keep_if_closest(part, found)
        if found.odds.z < _WORTH_TESTING:
            return
        instance = self.examiner.freeze(point)
        if found.odds.z * math.sqrt(200 / trials) > 5:
            self.probe.listeners, listeners = [], self.probe.listeners

            def fails(floats: Instance) -> bool:
                return self._z(floats, part, 200) > 4

            point = shrink(self.probe, point, fails, self.round)
            instance = next(in_small_fractions(self.examiner, point, fails))
            self.probe.listeners = listeners
        self.test(Evidence(instance, self.examiner.decide(instance)), part, trials, self.level)

    def test(self, evidence: Evidence, part: int, pilot: int, level: float) -> None:
        """Decide a frozen instance: by enumeration if that was possible, else on fresh trials."""
        if evidence.certificate.status == "violated":
            raise Refuted(evidence)
        if evidence.certificate.status not in ("sampled", "unknown"):
            return
        floats = witnesses.in_floats(self.probe.space, evidence.instance)
        found = self._resample(dict(floats), part, pilot)
        if not (found and found.odds):
            return
        self._keep_if_closest(part, found)
        if found.odds.z < _WORTH_TESTING / 2:
            return
        # Enough trials to expect 8 standard errors, if the pilot is right.
        wanted = max(found.odds.trials * (8 / found.odds.z) ** 2, 20)
        trials = int(
            min(wanted, max(12 * pilot, 400), _MOST_REPLAYS / max(found.odds.allowed, 1e-9))
        )
        if found.about == "probability":
            self._binomial_test(evidence, part, trials, found.odds.allowed, level)
        elif not found.is_hidden and self._z(floats, part, max(trials, pilot)) > _ALARMING:
            why = "a mean over trials that cannot be enumerated has no exact test"
            self._suspect(evidence, why)

    def _suspect(self, evidence: Evidence, why: str) -> None:
        evidence.certificate = Certificate("unknown", why)
        self.examiner.suspicion = self.examiner.suspicion or evidence

    def _float_failures(self, instance: Instance, part: int, seed: int, trials: int) -> list[int]:
        chance = as_list(self.probe.claim.run(witnesses.in_floats(self.probe.space, instance)))[
            part
        ]
        assert isinstance(chance, Chance)
        self.probe.counts.trials += trials
        failures = []
        for trial in range(trials):
            try:
                relations = trial_relations(chance.trial, Sampler(seed, trial))
                if any(trial_fails(measure(relation)) for relation in relations):
                    failures.append(trial)
            except Exception as error:
                if not means_undefined(error):
                    raise
        return failures

    def _binomial_test(
        self, evidence: Evidence, part: int, trials: int, rough: float, level: float
    ) -> None:
        seed = self.probe.fresh_seed()
        suspects = self._float_failures(evidence.instance, part, seed, trials)
        if binomial_tail(len(suspects), trials, Fraction(rough)) > level:
            return
        confirmed: list[tuple[int, Certificate]] = []
        for trial in suspects:
            self.probe.counts.exact_runs += 1
            certificate = replay(self.probe.claim, evidence.instance, part, seed, trial)
            if certificate.status == "unknown" and not confirmed:
                self._suspect(evidence, certificate.why)
                return
            if certificate.status == "violated":
                confirmed.append((trial, certificate))
        if not confirmed:
            return
        first, allowed = confirmed[0][1], allowed_failure(confirmed[0][1])
        p_value = binomial_tail(len(confirmed), trials, allowed)
        if p_value <= level:
            evidence.certificate, evidence.point = first, None
            evidence.trials = Trials(
                seed=seed,
                count=trials,
                failures=[trial for trial, _ in confirmed],
                allowed=str(allowed),
                p_value=p_value,
                first_failure=first.sides(),
                part=part,
            )
            raise Refuted(evidence)

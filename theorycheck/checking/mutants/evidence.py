"""Whether a mutant that fails in floats fails in truth, and not by rounding or by chance."""

import math

import numpy as np

from theorycheck.arithmetic import exact_mode, to_float
from theorycheck.checking.mutants.hypotheses import waiving
from theorycheck.checking.mutants.probing import MutantProbe
from theorycheck.checking.mutants.sites import Slip
from theorycheck.claims import witnesses
from theorycheck.claims.floats import INNER_PRECISION, real_floats
from theorycheck.claims.paper import Claim
from theorycheck.claims.space import Instance, Point
from theorycheck.decide.certificate import Certificate
from theorycheck.decide.exact_run import exact_run
from theorycheck.decide.judge import certify
from theorycheck.decide.statements import Question
from theorycheck.search.measuring import Measure
from theorycheck.search.shrinking import Shrinker
from theorycheck.search.work import Work

#: Standard errors on fresh trials, as for a false alarm in a million, and those worth a test.
_SIGNIFICANT, _PROMISING = 5.0, 2.0
#: The few trials of a search put even a gross failure only so many standard errors off.
WORTH_A_PILOT = 0.5
#: An instance with more numbers than this gets no exact run.
_MOST_NUMBERS = 1500
#: An exact run counts as this many runs in floats.
_EXACT_RUN = 5


def seems_to_fail(slip: Slip, found: Measure, least_z: float = _PROMISING) -> bool:
    if found.is_sampled and found.odds:
        return found.odds.z > least_z and (found.fails or not found.is_hidden)
    if slip.kind == "hypothesis":
        return found.is_glaring or (found.fails and found.relation.is_strict)
    is_clear = found.gap > 1e-7 * found.scale * (not found.is_hidden) + 1e-12
    # A logarithm of 0, or a division by it, is not what a slip in a paper leads to.
    return is_clear and math.isfinite(found.small + found.large)


class Evidence:
    def __init__(self, claim: Claim, probe: MutantProbe, most_trials: float) -> None:
        self.claim, self.probe, self.most_trials = claim, probe, most_trials

    def _exactly(self, instance: Instance) -> Certificate:
        probe, question = self.probe, Question(self.claim, instance)
        probe.heartbeat()
        # The trials of an event were judged with room for rounding.
        has_events_only = all(found.about == "probability" for found in probe.real)
        is_sampled = any(found.is_sampled for found in probe.real)
        if is_sampled or (has_events_only and not probe.is_waiving):
            return Certificate(question, "sampled")
        if sum(map(np.size, instance.values())) > _MOST_NUMBERS:
            return Certificate(question, "unknown")
        probe.spent += _EXACT_RUN
        if probe.target and probe.is_waiving:
            with waiving(probe.target):
                return certify(question)
        return exact_run(question)

    def _error(self, certificate: Certificate, part: int) -> float:
        """How far the sides of the latest run in floats are from the exact ones."""
        found = self.probe.real[part]
        if certificate.status in ("rejected", "undefined", "disputed"):
            return math.inf
        if found.about == "probability":
            return 0.0
        if len(certificate.relations) != len(self.probe.real):
            # With no exact run, only a gross failure counts.
            return 1e-4 * max(found.scale, 1)
        with exact_mode():
            exactly = [to_float(np.asarray(x)) for x in certificate.relations[part].ordered()]
        pairs = zip(exactly, map(real_floats, found.relation.ordered()), strict=True)
        errors = [np.where(a == b, 0, abs(a - b)).max() for a, b in pairs]
        return float(np.nan_to_num(sum(errors), nan=math.inf))

    def _run(self, instance: Instance, trials: int = 0) -> None:
        self.probe.trial_seed = self.probe.fresh_seed()
        if not self.probe.run(witnesses.in_floats(self.probe.space, instance), trials).parts:
            self.probe.latest = {}

    def _run_enough(self, instance: Instance, slip: Slip, z: float) -> None:
        """A pilot, and while that is promising, as many fresh trials as the latest call for."""
        probe, trials = self.probe, self.probe.trials
        most, affordable = 12 * trials, int(max(self.most_trials, 20 * trials))
        while trials < affordable:
            wanted = trials * (1.4 * _SIGNIFICANT / z) ** 2
            trials = int(min(max(wanted, 2 * probe.trials), most))
            self._run(instance, trials)
            parts = probe.latest.get(slip, {}).values()
            z = max((x.odds.z for x in parts if x.odds and x.is_sampled), default=0.0)
            # These trials may have been unlucky, by a standard error.
            is_out_of_reach = (z + 1) ** 2 * affordable < _SIGNIFICANT**2 * trials
            if is_out_of_reach or not _PROMISING < z < _SIGNIFICANT + 1:
                return
            most = affordable

    def failing(self, instance: Instance, slip: Slip | None = None, z: float = 0) -> list[Slip]:
        """The mutants that fail here. A first sample may have put one `z` standard errors off."""
        probe = self.probe
        if slip and z:
            self._run_enough(instance, slip, z)
        else:
            self._run(instance, 2 * probe.trials)
        suspects = [
            (slip, part, found)
            for slip, parts in probe.latest.items()
            for part, found in parts.items()
            if seems_to_fail(slip, found)
        ]
        if not suspects:
            return []
        certificate = self._exactly(instance)
        return [
            slip for slip, part, found in suspects if self._fails(slip, part, found, certificate)
        ]

    def promising(self) -> dict[Slip, float]:
        """The mutants that the latest trials make worth a test, with their standard errors."""
        return {
            slip: found.odds.z
            for slip, parts in self.probe.latest.items()
            for found in parts.values()
            if found.odds and found.is_sampled and seems_to_fail(slip, found, WORTH_A_PILOT)
        }

    def _fails(self, slip: Slip, part: int, found: Measure, certificate: Certificate) -> bool:
        real = self.probe.real[part]
        is_rough = certificate.question.findings is not None

        def is_inner_error(x: Measure) -> bool:
            return is_rough and x.gap <= INNER_PRECISION * max(x.scale, 1)

        if slip.kind != "hypothesis" and seems_to_fail(slip, real) and not is_inner_error(real):
            return False
        if found.is_sampled and found.odds:
            return found.odds.z > _SIGNIFICANT + (found.about == "expectation")
        if slip.kind == "hypothesis" and certificate.status not in ("unknown", "sampled"):
            return certificate.status == "violated"
        if slip.kind == "hypothesis" and found.is_hidden:
            return False
        if is_inner_error(found):
            return False
        is_finite = math.isfinite(found.small + found.large)
        return is_finite and found.gap > 10 * self._error(certificate, part) + 1e-12 * real.scale

    def ratio(self, point: Point, part: int) -> float:
        """The constant that the target needs here, or 0 if floats cannot be trusted for it."""
        probe, instance = self.probe, self.probe.freeze(point)
        self._run(instance, 6 * probe.trials)
        assert probe.target is not None
        if not (found := probe.latest.get(probe.target, {}).get(part)):
            return 0.0
        if found.is_sampled:
            return found.ratio
        real, certificate = probe.real[part], self._exactly(instance)
        if certificate.status in ("unknown", "sampled"):
            return found.ratio * (min(found.small, found.large) > 1e-6)
        is_sound = self._error(certificate, part) < 0.01 * min(found.small, abs(real.large))
        return found.ratio * (is_sound or self._error(certificate, part) < 1e-9 * real.large)

    def plainest(self, point: Point, budget: float) -> Instance:
        """A simpler instance at which the target seems to fail, as it does at this point."""
        with self.probe.heard_by():
            return Shrinker(Work(self.probe), point).plainest(budget, climbs=False).instance()

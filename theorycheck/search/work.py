"""What shrinking costs, in plain evaluations, so that one budget covers all that it does."""

from functools import partial
from typing import Any

import numpy as np

from theorycheck.arithmetic import Number
from theorycheck.claims.draws import Sampler, Shape, TooManyOutcomes, outcomes
from theorycheck.claims.relations import Chance, Rejected, as_list
from theorycheck.claims.space import Instance, Point
from theorycheck.claims.trials import trial_relations
from theorycheck.search.measuring import Measure
from theorycheck.search.probe import Probe
from theorycheck.search.quadrature import is_integral
from theorycheck.search.swarm import EVALUATION, Swarm

#: A trial counts twice if it draws this many numbers.
_DRAWS = 40
#: An exact run counts as this many runs in floats.
_EXACT_RUN = 20


class _CountingSampler(Sampler):
    drawn = 0

    def _counted(self, draws: Any) -> Any:
        self.drawn += np.size(draws)
        return draws

    def categorical(self, p: Number, size: Shape = None) -> Any:
        return self._counted(super().categorical(p, size))

    def bernoulli(self, p: Number, size: Shape = None) -> Any:
        return self._counted(super().bernoulli(p, size))

    def multinomial(self, n: Any, p: Number) -> Any:
        return self._counted(super().multinomial(n, p))


def _chances(probe: Probe, floats: Instance) -> list[Chance]:
    return [each for each in as_list(probe.claim.run(floats)) if isinstance(each, Chance)]


def numbers_drawn(probe: Probe, floats: Instance) -> int:
    """The discrete draws of one trial, each of which an enumeration takes by itself."""
    sampler = _CountingSampler(0)
    try:
        for chance in _chances(probe, floats):
            trial_relations(chance.trial, sampler)
    except (Exception, SystemExit, Rejected):
        pass  # The probe reports the claim's errors.
    return sampler.drawn


def has_few_outcomes(probe: Probe, floats: Instance, limit: int) -> bool:
    """Going by the first way through each trial."""
    try:
        for chance in _chances(probe, floats):
            next(outcomes(partial(trial_relations, chance.trial), limit))
    except (TooManyOutcomes, Exception, SystemExit, Rejected):
        return False
    return True


def has_integrals(probe: Probe, floats: Instance) -> bool:
    """Whether each of the claim's trials is a mean that the judge would integrate."""
    try:
        chances = _chances(probe, floats)
    except (Exception, SystemExit, Rejected):
        return False
    return all(chance.at_least is None and is_integral(chance.trial) for chance in chances)


class Work:
    """Runs a claim for the shrinker, and charges the probe what it does not charge by itself."""

    def __init__(self, probe: Probe, draws: int = 0, swarm: Swarm | None = None) -> None:
        self.probe, self.swarm = probe, swarm
        #: Budgets are divided by this, since the probe charges the same for any trial.
        self.weight = 1 + draws / _DRAWS
        self._latest = 1.0

    def deadline(self, budget: float) -> float:
        """The value of `probe.spent` at which a budget that starts now is used up."""
        return self.probe.spent + budget / self.weight

    def run(self, floats: Instance, trials: int = 0) -> list[Measure]:
        probe, before = self.probe, self.probe.spent
        layout = probe.space.layout(floats)
        parts = probe.run(floats, trials).parts
        if layout:
            probe.spent += probe.surcharge(layout) * max(trials / probe.trials, 1)
        self._latest = probe.spent - before
        return parts

    def climbed_on_tape(self, starts: list[Point], part: int, budget: float) -> Point | None:
        """The highest end of many climbs on a relation, or None if the search had no tape."""
        if self.swarm is None or not self.swarm.valid:
            return None
        before = self.swarm.work
        peak = self.swarm.visit(starts[0].layout, budget * EVALUATION, part, starts)
        self.probe.spent += (self.swarm.work - before) / EVALUATION / max(self.probe.claim.cost, 1)
        return peak

    def charge_exact_run(self) -> None:
        """At an instance like the one that ran last."""
        self.probe.spent += _EXACT_RUN * self._latest

    def charge_numbers(self, count: float) -> None:
        """For handling numbers outside the claim: little, beside a claim that is costly."""
        self.probe.spent += count / 100 / self.weight / max(self.probe.claim.cost, 1)

"""Measure a claim under each of its mutants, from one run in floats."""

import math
from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np

from theorycheck.arithmetic.mode import tally
from theorycheck.checking.mutants.changes import Changes
from theorycheck.checking.mutants.hypotheses import at_most_lines, is_within, one_step_past, waiving
from theorycheck.checking.mutants.sites import Slip
from theorycheck.checking.mutants.watching import Endless, Watch, watched
from theorycheck.claims.floats import real_floats
from theorycheck.claims.relations import Chance, Rejected, Sides, as_list
from theorycheck.claims.space import Instance, Layout
from theorycheck.search.measuring import Measure, Runs, measure, measure_runs, run_trials
from theorycheck.search.probe import Observation, Probe

#: What counts as one evaluation: this many watched steps, trials, or changed relations.
_STEPS, _TRIALS, _CHANGES = 60, 5, 6
#: Above this cost a run is slow beside its mutants, so each run measures them all.
_COSTLY = 5
#: The lines that a plain evaluation may take without a hypothesis, beyond those that are watched.
_MOST_LINES = 30_000


def _forgiving(runs: Runs) -> Runs:
    """With sides that nearly agree made equal, since no exact run will look at these trials."""

    def number(side: Any) -> Any:
        return side if isinstance(side, float) else real_floats(side)

    def closed(relation: Sides) -> Sides:
        lhs, rhs = number(relation.lhs), number(relation.rhs)
        noise = 1e-7 * (abs(lhs) + abs(rhs) + relation.magnitude) + 1e-12
        is_close = abs(lhs - rhs) < noise
        if relation.is_strict or not np.count_nonzero(is_close):
            return relation
        return replace(relation, lhs=np.where(is_close, rhs, lhs))

    return [(weight, [*map(closed, relations)]) for weight, relations in runs]


def _plainly(runs: Runs) -> list[Measure]:
    return [measure(relation) for _, relations in runs for relation in relations]


class MutantProbe(Probe):
    """Its observations are those of its target. It shares no counts with the real search."""

    def __init__(self, real: Probe) -> None:
        self.watch = Watch(real.claim)
        self.changes = Changes(self.watch)
        copy = replace(real.claim, function=watched(real.claim.function))
        super().__init__(copy, (real.fresh_seed(),), real.exact_space)
        self.heartbeat, self._real = real.heartbeat, real
        #: The mutant that is being searched. Without one, all those of the bounds are measured.
        self.target: Slip | None = None
        #: The mutants that need no more measuring.
        self.settled: set[Slip] = set()
        #: At the latest instance: the claim's measures, and by their place those of each mutant.
        self.real: list[Measure] = []
        self.latest: dict[Slip, dict[int, Measure]] = {}
        #: The largest choices of the sizes at which a run has ended.
        self.reach: list[dict[str, int]] = [self.space.smallest().sizes]
        self._most_steps, self._most_calls = 0.0, 0

    @property
    def is_waiving(self) -> bool:
        return self.target is not None and self.target.kind == "hypothesis"

    def surcharge(self, layout: Layout) -> float:
        return self._real.surcharge(layout)

    def _run_row(self, layout: Layout, instance: Instance) -> Observation:
        # The real search has counted the lines.
        return self.run(instance)

    def _measures(self, instance: Instance, trials: int) -> list[Measure]:
        self.real, self.latest, self.watch.steps = [], {}, 0
        length, calls = trials / self.trials, tally.calls
        try:
            if self.target and self.is_waiving:
                self._without(self.target, instance, trials)
            else:
                with self.watch.run(math.inf):
                    self._measure_all(instance, trials)
                self._most_steps = max(self._most_steps, self.watch.steps / length)
                self._most_calls = max(self._most_calls, tally.calls - calls)
        except Endless:
            self.spent += _MOST_LINES / 400
            raise Rejected from None
        finally:
            self.spent += self.watch.steps / _STEPS / max(self.claim.cost, 1)
        sizes = {name: instance[name] for name in self.space.sizes}
        if not any(is_within(sizes, each) for each in self.reach):
            self.reach = [each for each in self.reach if not is_within(each, sizes)] + [sizes]
        return list(self.latest.get(self.target, {}).values()) if self.target else self.real

    def _without(self, hypothesis: Slip, instance: Instance, trials: int) -> None:
        if not any(is_within(instance, one_step_past(sizes)) for sizes in self.reach):
            raise Rejected
        most_steps = (4 * self._most_steps + 5000) * trials / self.trials
        most_lines = 3 * most_steps + _MOST_LINES * self.claim.cost * trials / self.trials
        # The bodies of quantifiers are not watched, and take some lines for each call.
        most_lines += 20 * self._most_calls
        with waiving(hypothesis), at_most_lines(most_lines), self.watch.run(most_steps):
            self._measure_all(instance, trials)
        self.latest = {hypothesis: dict(enumerate(self.real))}

    def _measure_all(self, instance: Instance, trials: int) -> None:
        measured: Callable[[Runs], list[Measure]]
        for place, relation in enumerate(as_list(self.claim.run(instance))):
            if isinstance(relation, Chance):
                # A mutant changes the relations that each trial states.
                runs, sampled = run_trials(relation, trials, self.trial_seed, may_merge=False)
                measured = partial(measure_runs, relation, sampled=sampled)
                self.spent += len(runs) / _TRIALS
            else:
                assert isinstance(relation, Sides)
                runs, measured = [(1.0, [relation])], _plainly
            is_event = isinstance(relation, Chance) and relation.at_least is not None
            first, changed = len(self.real), self._changed(runs)
            found = measured(_forgiving(runs) if is_event else runs)
            self.real += [replace(each, returned_as=place) for each in found]
            for slip, its_runs in changed.items():
                with suppress(Exception):
                    found = measured(_forgiving(its_runs) if is_event else its_runs)
                    self.latest.setdefault(slip, {}).update(enumerate(found, first))

    def _is_wanted(self, slip: Slip) -> bool:
        if self.target is None or self.claim.cost > _COSTLY:
            return slip not in self.settled
        return slip == self.target

    def _changed(self, runs: Runs) -> dict[Slip, Runs]:
        """The runs under each mutant that changes them, and leaves all of them defined."""
        changed: dict[Slip, Runs] = {}
        undefined = set()
        for number, (_, relations) in enumerate([] if self.is_waiving else runs):
            for place, relation in enumerate(relations):
                for change, name, side in self.changes.of(relation):
                    if not self._is_wanted(slip := change.slip) or (number and not change.is_fair):
                        continue
                    if slip not in changed:
                        changed[slip] = [(weight, [*stated]) for weight, stated in runs]
                    self.spent += 1 / _CHANGES / max(self.claim.cost, 1)
                    try:
                        new = self.changes.applied(relation, change, name, side)
                        if number == 0:
                            change.note_effect(relation, new)
                        changed[slip][number][1][place] = new
                    except Exception:
                        undefined.add(slip)
        kept = (
            slip for slip in changed if slip not in undefined and self.changes.found[slip].is_fair
        )
        return {slip: changed[slip] for slip in kept}

"""Run a claim in floats, count what happens, and tell whoever is listening."""

import math
import random
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from typing import Any, TypeVar

import numpy as np

from theorycheck.arithmetic import Array, exact_mode
from theorycheck.arithmetic.integration.estimates import Divergent
from theorycheck.arithmetic.mode import Undefined, tally
from theorycheck.arithmetic.recompile.modules import is_users
from theorycheck.claims import classes, witnesses
from theorycheck.claims.floats import means_undefined
from theorycheck.claims.paper import Claim
from theorycheck.claims.relations import Chance, Rejected, Sides, as_list
from theorycheck.claims.space import Instance, Layout, Point, Space
from theorycheck.claims.variables import Rounding
from theorycheck.results import Counts
from theorycheck.search.measuring import Measure, measure, measure_runs, run_trials, worst

T = TypeVar("T")

#: A claim's relations past this many are searched as one.
MAX_PARTS = 6
#: What makes one evaluation count as two: this many numbers, lines of the claim, or trials.
_NUMBERS, _LINES, _TRIALS = 600, 400, 6
#: So do this many calls of a function under a derivative or an integral.
_CALLS = 24


@dataclass(slots=True)
class Observation:
    """One measure for each relation, or none if the instance was rejected or undefined."""

    parts: list[Measure] = field(default_factory=list)
    #: How far a rejected instance is from meeting the hypotheses.
    excess: float = 1.0


Listener = Callable[[Point, list[Measure]], None]


@dataclass
class Failure:
    """The claim's own code raised, at this instance."""

    error: BaseException
    instance: Instance


def counting_lines(action: Callable[[], T]) -> tuple[T, int]:
    """Also count the user's lines that run: a measure of cost that is the same everywhere."""
    lines = 0

    def count(frame: Any, event: str, argument: Any) -> Any:
        nonlocal lines
        lines += 1
        return count

    def enter(frame: Any, event: str, argument: Any) -> Any:
        # A call to a member of a class is as slow as its many lines.
        is_member = frame.f_globals.get("__package__") == classes.__name__
        return count if is_member or is_users(frame.f_globals) else None

    previous = sys.gettrace()
    sys.settrace(enter)
    try:
        return action(), lines
    finally:
        sys.settrace(previous)


class Probe:
    """The float side of one chunk's search."""

    def __init__(self, claim: Claim, seeds: tuple[int, ...], exact_space: Space) -> None:
        self.claim, self.space = claim, claim.space
        #: The same variables, with their bounds as the exact run reads them.
        self.exact_space = exact_space
        self.noise = np.random.default_rng(seeds)
        self.choices = random.Random(self.fresh_seed())
        self.trial_seed = self.fresh_seed()
        #: Trials at each instance of the search; candidates get many more later.
        self.trials = min(max(int(160 / claim.cost), 3), 24)
        self.listeners: list[Listener] = []
        #: Called before each step that may take long.
        self.heartbeat: Callable[[], None] = lambda: None
        #: Whether the claim holds in exact numbers at an instance where floats gave it a None.
        self.holds_exactly: Callable[[Instance], bool] = lambda _: False
        self.counts = Counts()
        #: Evaluations so far, where a large or slow one counts as several.
        self.spent = 0.0
        self.ranges: dict[str, tuple[float, float]] = {}
        #: The first error in the claim's code, and the latest that only meant "undefined".
        self.failure: Failure | None = None
        self.undefined_by: Failure | None = None
        #: The first integral that floats found no value for.
        self.divergence: Divergent | None = None
        self._lines: dict[tuple[int, ...], int] = {}

    def fresh_seed(self) -> int:
        return int(self.noise.integers(2**53))

    @contextmanager
    def heard_by(self, *listeners: Listener) -> Iterator[None]:
        usual, self.listeners = self.listeners, list(listeners)
        try:
            yield
        finally:
            self.listeners = usual

    @contextmanager
    def within(self, space: Space) -> Iterator[None]:
        """Search only a part of the claim's space."""
        usual, self.space = self.space, space
        try:
            yield
        finally:
            self.space = usual

    def freeze(self, point: Point, rounding: Rounding = witnesses.faithfully) -> Instance:
        """An exact instance near a point."""
        with exact_mode():
            return witnesses.snapped(self.exact_space, point.floats(), rounding)

    @property
    def evaluations(self) -> int:
        return self.counts.valid + self.counts.rejected + self.counts.undefined

    def _measures(self, instance: Instance, trials: int) -> list[Measure]:
        parts = []
        for place, relation in enumerate(as_list(self.claim.run(instance))):
            if isinstance(relation, Sides):
                parts.append(measure(relation))
            elif isinstance(relation, Chance):
                runs, sampled = run_trials(relation, trials, self.trial_seed)
                found = measure_runs(relation, runs, sampled)
                parts += [replace(each, returned_as=place) for each in found]
                self.counts.trials += len(runs)
                self.spent += len(runs) / _TRIALS
        if len(parts) > MAX_PARTS:
            rest = parts[MAX_PARTS - 1 :]
            untied = [each for each in rest if not each.is_tie or each.relation.is_strict]
            parts[MAX_PARTS - 1 :] = [worst(untied or rest)]
        return parts

    def run(self, instance: Instance, trials: int = 0) -> Observation:
        """Evaluate one instance. The claim may change the arrays in it."""
        self.heartbeat()
        self.spent += 1
        calls, searches = tally.calls, tally.searches
        try:
            parts = self._measures(instance, max(trials, self.trials))
        except Rejected as rejection:
            self.counts.rejected += 1
            return Observation(excess=rejection.excess)
        except (Exception, SystemExit) as error:
            # A solver in floats may give up, with None, on a program that has a solution.
            if means_undefined(error) or ("None" in str(error) and self.holds_exactly(instance)):
                self.counts.undefined += 1
                is_raised = not isinstance(error, Undefined)
                self.undefined_by = Failure(error, instance) if is_raised else None
                if isinstance(error, Divergent):
                    self.divergence = self.divergence or error
            else:
                self.failure = self.failure or Failure(error, instance)
            return Observation()
        finally:
            self.charge_calls_since(calls)
        if tally.searches > searches:
            parts = [replace(each, is_rough=True) for each in parts]
        if parts:
            self.counts.valid += 1
        else:
            self.counts.rejected += 1
        return Observation(parts)

    def charge_calls_since(self, calls: int) -> None:
        self.spent += (tally.calls - calls) / _CALLS / max(self.claim.cost, 1)

    def surcharge(self, layout: Layout) -> float:
        """What an evaluation at these sizes costs beyond a plain one."""
        lines = self._lines.get(layout.magnitudes, 0)
        return (layout.dimension / _NUMBERS + lines / _LINES) / max(self.claim.cost, 1)

    def _run_row(self, layout: Layout, instance: Instance) -> Observation:
        # Counting slows the run, and a declared cost says the same.
        if layout.magnitudes in self._lines or self.claim.cost > 1:
            return self.run(instance)
        observation, lines = counting_lines(lambda: self.run(instance))
        if observation.parts:
            self._lines[layout.magnitudes] = lines
        return observation

    def observe_all(self, layout: Layout, cubes: Array) -> list[Observation]:
        """Evaluate (batch, dimension) points that share their sizes."""
        arrays = layout.decode(cubes)
        untouched = {path: batch.copy() for path, batch in arrays.items()}
        observations, valid = [], []
        for row, cube in enumerate(cubes):
            instance = layout.instance(arrays, row)
            observations.append(observation := self._run_row(layout, instance))
            if self.failure and self.failure.instance is instance:
                self.failure.instance = layout.instance(untouched, row)
            if observation.parts:
                valid.append(row)
                point = Point(layout, cube.copy())
                for listener in self.listeners:
                    listener(point, observation.parts)
        self.spent += len(observations) * self.surcharge(layout)
        if valid:
            self.widen_ranges(layout.sizes | {p: a[valid] for p, a in untouched.items()})
        return observations

    def observe(self, point: Point) -> Observation:
        return self.observe_all(point.layout, point.cube[None])[0]

    def widen_ranges(self, values: Instance) -> None:
        for name, value in values.items():
            low, high = self.ranges.get(name, (math.inf, -math.inf))
            least, most = (
                (value.min(), value.max()) if type(value) is np.ndarray else (value, value)
            )
            if least < low or most > high:
                self.ranges[name] = (float(min(low, least)), float(max(high, most)))

"""Hidden constants: does the largest ratio of the two sides keep growing?

One instance shows only that C is at least so much. The search therefore keeps the best ratio on
each rung of several ladders: each size as it doubles, the right side as it vanishes, and the left
side as it explodes.
"""

import math
from collections.abc import Callable

from theorycheck.claims.space import Instance, Point, Space
from theorycheck.claims.witnesses import faithfully, to_digits
from theorycheck.results import Ladder
from theorycheck.search import poles
from theorycheck.search.archive import Archive, Elite
from theorycheck.search.candidates import Candidate, Pauses, Stage
from theorycheck.search.classes.worst_cases import WorstCases
from theorycheck.search.climbing import Objective, Subspace, climb, evolve, few_directions
from theorycheck.search.families_blocks import climb_blocks, in_words
from theorycheck.search.families_inventing import Inventor
from theorycheck.search.growth import EXPLODING, NEARING, RUNGS_NEEDED, VANISHING
from theorycheck.search.growth import Remeasure as Remeasure
from theorycheck.search.measuring import Measure
from theorycheck.search.moves import PICKERS, resized
from theorycheck.search.patterns import Recipe
from theorycheck.search.probe import Probe
from theorycheck.search.rungs import Axis, fixed_in_words, fixed_values, size_axes
from theorycheck.search.sampling import draw_layout, sample
from theorycheck.search.swarm import EVALUATION, Swarm

#: Below this, a right side may be mere rounding.
_SMALLEST_RHS = 1e-10

#: The share of the budget that goes on inventing families, before the climbs and again after.
_INVENTING = 0.2
#: A costly claim gets a larger share, since most guesses are no good.
_FEWEST_GUESSES = 400
#: The share of the budget that each rung gets again on tapes.
_ON_TAPES = 0.1


class _Climber:
    """Fills the ladders of one relation, with its `depends_on` variables held fixed."""

    def __init__(self, probe: Probe, swarm: Swarm, part: int, remeasure: Remeasure) -> None:
        self.probe, self.swarm, self.part, self.remeasure = probe, swarm, part, remeasure
        self.size_axes = sorted(size_axes(self.probe.space), key=lambda axis: axis.variable)
        decades = [10.0**power for power in range(11)]
        self.axes = [
            *self.size_axes,
            Axis(VANISHING, decades, lambda point, found: 1 / found.large),
            Axis(EXPLODING, decades, lambda point, found: found.small),
        ]

    def _usable(self, parts: list[Measure]) -> Measure | None:
        found = parts[self.part] if self.part < len(parts) else None
        is_sound = found and found.is_hidden and found.large >= _SMALLEST_RHS
        return found if is_sound and found and 0 < found.ratio < math.inf else None

    def __call__(self, point: Point, parts: list[Measure]) -> None:
        if found := self._usable(parts):
            for axis in self.axes:
                rung = axis.rung(point, found)
                is_record = rung not in axis.best or found.ratio > axis.best[rung].score
                if is_record and rung < len(axis.rungs):
                    axis.best[rung] = Elite(point, found, found.ratio)

    def _up_to(self, axis: Axis, rung: int) -> Objective:
        def objective(point: Point, parts: list[Measure]) -> float | None:
            found = self._usable(parts)
            return math.log(found.ratio) if found and axis.rung(point, found) <= rung else None

        return objective

    def _on_every_rung(self, axis: Axis, make: Callable[..., Point], sizes: dict[str, int]) -> None:
        """Try one kind of point at each size, so that the rungs are searched alike."""
        for rung in axis.rungs[-RUNGS_NEEDED - 1 :]:
            if layout := self.probe.space.near(sizes | {axis.variable: int(rung)}):
                self.probe.observe(make(layout))

    def _new_recipe(self, axis: Axis) -> None:
        probe, seed = self.probe, self.probe.choices.getrandbits(48)
        sizes = draw_layout(probe).sizes
        self._on_every_rung(
            axis, lambda layout: Point(layout, Recipe(seed, probe.noise).cube(layout)), sizes
        )

    def _polish(self, axis: Axis, rung: int, budget: float) -> None:
        probe, champions = self.probe, axis.champions()
        if not champions or not (champion := champions[min(rung, len(champions) - 1)]):
            return
        point, objective = champion.point, self._up_to(axis, rung)
        if point.layout.dimension and not champion.measure.is_sampled:
            is_small = 12 * point.layout.dimension < budget
            subspace = Subspace(point) if is_small else few_directions(probe, point)
            point, _ = climb(probe, subspace, objective, 0.6 * budget)
        point = evolve(probe, point, objective, 0.4 * budget)
        if axis in self.size_axes:
            pick = probe.choices.choice(PICKERS)
            self._on_every_rung(axis, lambda other: resized(point, other, pick), point.layout.sizes)

    def _on_tapes(self, axis: Axis, budget: float) -> Pauses:
        """From the top down, so that no rung is searched less than one above it."""
        probe, champion = self.probe, axis.champions()[-1] if axis.best else None
        if not champion:
            return
        point, work = champion.point, budget * probe.claim.cost * EVALUATION
        for rung in reversed(axis.rungs[-RUNGS_NEEDED:]):
            if not (layout := probe.space.near(point.layout.sizes | {axis.variable: int(rung)})):
                return
            given = [resized(point, layout, pick) for pick in PICKERS]
            peak = self.swarm.visit(layout, work, self.part, given, most=int(12 * budget))
            yield None
            if not peak:
                return
            point = peak

    def _in_blocks(self, axis: Axis, budget: float) -> Pauses:
        arrays = self.probe.space.arrays.values()
        if any(len(each.shape) > 1 and axis.variable in each.sizes_named() for each in arrays):
            rungs, objective = (
                [int(rung) for rung in axis.rungs],
                self._up_to(axis, len(axis.rungs)),
            )
            for _ in range(2):
                climb_blocks(self.probe, axis.variable, rungs, objective, budget / 2)
                yield None

    def pole(self) -> tuple[Ladder, Instance] | None:
        """A huge ratio that is still rising, which no other ladder may have in view."""
        probe, elites = self.probe, [each for axis in self.axes for each in axis.best.values()]
        best = max(elites, key=lambda elite: elite.score, default=None)
        if not best or best.score < poles.HUGE:
            return None

        def ratio(point: Point) -> float:
            parts = probe.observe(point).parts[self.part :]
            return parts[0].ratio if parts and parts[0].ratio < math.inf else 0.0

        for _ in range(3):
            other = probe.noise.random(best.point.layout.dimension)
            for slot in best.point.layout.slots:
                if not slot.domain.is_continuous:
                    other[slot.span] = best.point.cube[slot.span]
            steps = {
                rung: Elite(point, found, found.ratio)
                for rung, point in poles.approach(best.point, other, ratio).items()
                if (found := self._usable(probe.observe(point).parts))
            }
            rungs = list(steps)[-RUNGS_NEEDED:]
            if poles.is_pole([steps[rung].score for rung in rungs]):
                instances = [self._measure_again(steps[rung]) for rung in rungs]
                ratios = [steps[rung].score for rung in rungs]
                ladder = Ladder(variable=NEARING, rungs=rungs, ratios=ratios, growing=True)
                return (ladder, instances[-1]) if poles.is_pole(ratios) else None
        return None

    def search(self, budget: float) -> Pauses:
        probe, choices, start = self.probe, self.probe.choices, self.probe.spent
        yield from sample(probe, 0.1 * budget)
        while self.size_axes and probe.spent < start + 0.4 * budget:
            probe.spent += 0.1
            self._new_recipe(choices.choice(self.size_axes))
            yield None
        before = probe.spent
        for axis in self.size_axes:
            yield from self._in_blocks(axis, budget / len(self.size_axes))
            yield from self._on_tapes(axis, _ON_TAPES * budget / len(self.size_axes))
        start += probe.spent - before
        while probe.spent < start + budget and any(axis.best for axis in self.axes):
            probe.spent += 1
            axis = choices.choice([each for each in self.axes + self.size_axes if each.best])
            top = min(max(axis.best) + 1, len(axis.rungs) - 1)
            self._polish(axis, max(top - choices.choice([0, 0, 0, 1, 2, 3, 4]), 0), budget / 25)
            yield None

    def confirm(self, axis: Axis, budget: float) -> Instance | None:
        """Growth can be a lower rung that was searched too little, or noise. Rule both out.

        Gives the instance with the largest ratio.
        """
        for below in (4, 2, 4, 2):
            self._polish(axis, max(axis.best) - below, budget / 4)
        checked: dict[int, Instance] = {}
        # A champion that loses its score may give way to one from a lower rung.
        while unchecked := [
            elite
            for elite in axis.champions()[-RUNGS_NEEDED:]
            if elite and id(elite) not in checked
        ]:
            checked[id(unchecked[-1])] = self._measure_again(unchecked[-1])
        return checked.get(id(axis.champions()[-1]))

    def _measure_again(self, elite: Elite) -> Instance:
        probe = self.probe
        if elite.measure.is_sampled:
            probe.trial_seed, instance = probe.fresh_seed(), probe.freeze(elite.point)
            found = self._usable(probe.run(elite.point.floats(), 12 * probe.trials).parts)
            elite.score = self.remeasure(instance, self.part, found) if found else 0.0
            return instance
        # Short decimals make a readable witness, unless the ratio hangs on the last digits.
        for rounding in (to_digits(3), faithfully):
            instance = probe.freeze(elite.point, rounding)
            ratio = self.remeasure(instance, self.part, elite.measure)
            if math.isclose(ratio, elite.score, rel_tol=1e-3):
                break
        elite.score = ratio
        return instance


class Ladders:
    """Climbs the ladders of each relation that has a hidden constant, until one keeps growing."""

    def __init__(
        self, swarm: Swarm, archive: Archive, remeasure: Remeasure, worst_cases: WorstCases
    ) -> None:
        self.swarm, self.probe, self.archive, self.remeasure = (
            swarm,
            swarm.probe,
            archive,
            remeasure,
        )
        self.found: list[Ladder] = []
        self.worst_cases = worst_cases

    def climb(self, budget: float) -> Stage:
        parts = enumerate(self.archive.parts if self.probe.space.variables else [])
        hidden = [index for index, part in parts if part.latest.is_hidden]
        inventors = [Inventor(self.probe, self.archive, part, self.remeasure) for part in hidden]
        share = max(_INVENTING * budget, min(budget, _FEWEST_GUESSES)) / max(len(hidden), 1)
        for inventor in inventors:
            yield from inventor.invent(share, most=2)
        for part in hidden:
            settings = fixed_values(self.probe, self.archive, part)
            for pinned in settings:
                if not any(ladder.growing for ladder in self.found):
                    yield from self._climb(part, pinned, budget / len(hidden), len(settings))
        # The climbs have left better instances to start from. Growth is worth a longer look.
        effort = 3 if any(ladder.growing for ladder in self.found) else 1
        for inventor in inventors:
            yield from inventor.invent(effort * share, most=effort)

    def _climb(self, part: int, pinned: Instance, budget: float, settings: int) -> Stage:
        probe, fixed = self.probe, fixed_in_words(pinned)
        with probe.within(Space(probe.claim.space.variables, pinned)):
            climber = _Climber(probe, self.swarm, part, self.remeasure)
            with probe.heard_by(*probe.listeners, climber):
                for axis in climber.size_axes if probe.space.classes else []:
                    for point in self.worst_cases.along(axis.variable, axis.rungs):
                        probe.observe(point)
                        yield None
                yield from climber.search(budget / settings)
                for axis in climber.axes:
                    top = climber.confirm(axis, budget / 5) if axis.ladder(fixed).growing else None
                    ladder = axis.ladder(fixed)
                    ladder.growing = ladder.growing and top is not None
                    if ladder.growing or (axis in climber.size_axes and ladder.rungs):
                        self.found.append(ladder)
                    if ladder.growing and top is not None:
                        if axis in climber.size_axes and (champion := axis.champions()[-1]):
                            ladder.family = in_words(champion.point, axis.variable)
                        yield Candidate(top, ladder=ladder)
                        return
                if pole := climber.pole():
                    ladder, top = pole
                    ladder.fixed = fixed
                    self.found.append(ladder)
                    yield Candidate(top, ladder=ladder)

"""Hidden constants: does the largest ratio of the two sides keep growing?

One instance shows only that C is at least so much. The search therefore keeps the best ratio on
each rung of several ladders: each size as it doubles, the right side as it vanishes, and the left
side as it explodes.
"""

import math
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import accumulate

import numpy as np

from theorycheck.claims.space import Instance, Point, Space
from theorycheck.claims.witnesses import faithfully, to_digits
from theorycheck.results import Ladder
from theorycheck.search.archive import Archive, Elite
from theorycheck.search.candidates import Candidate, Pauses, Stage
from theorycheck.search.climbing import Objective, Subspace, climb, evolve, few_directions
from theorycheck.search.families_inventing import Inventor
from theorycheck.search.growth import EXPLODING, RUNGS_NEEDED, VANISHING, is_growing
from theorycheck.search.growth import Remeasure as Remeasure
from theorycheck.search.measuring import Measure
from theorycheck.search.moves import PICKERS, resized
from theorycheck.search.patterns import Recipe
from theorycheck.search.probe import Probe
from theorycheck.search.sampling import draw_layout, sample

_MOST_RUNGS = 11
#: A ladder stops where an instance holds this many numbers.
_MOST_NUMBERS = 20_000
#: Below this, a right side may be mere rounding.
_SMALLEST_RHS = 1e-10

#: The share of the budget that goes on inventing families, before the climbs and again after.
_INVENTING = 0.2


@dataclass(eq=False)
class _Axis:
    variable: str
    rungs: list[float]
    height: Callable[[Point, Measure], float]
    best: dict[int, Elite] = field(default_factory=dict)

    def rung(self, point: Point, found: Measure) -> int:
        return int(np.searchsorted(self.rungs, self.height(point, found)))

    def champions(self) -> list[Elite | None]:
        """The best point at or below each rung, up to the highest one reached."""

        def better(a: Elite | None, b: Elite | None) -> Elite | None:
            return b if a is None or (b is not None and b.score > a.score) else a

        reached = range(max(self.best, default=-1) + 1)
        return list(accumulate((self.best.get(rung) for rung in reached), better))

    def ladder(self, fixed: str) -> Ladder:
        steps = [(r, e.score) for r, e in zip(self.rungs, self.champions(), strict=False) if e]
        ratios = [ratio for _, ratio in steps]
        return Ladder(
            variable=self.variable,
            fixed=fixed,
            rungs=[float(rung) for rung, _ in steps],
            ratios=ratios,
            growing=is_growing(self.variable, ratios),
        )


def _size_axes(space: Space) -> Iterator[_Axis]:
    highest: dict[str, int] = {}
    for name, size in space.sizes.items():
        highest[name] = space.pinned.get(name, size.bounds(highest)[1])
    lowest = Space(space.variables).smallest().sizes
    for name in space.sizes.keys() - space.pinned.keys():
        rungs = [highest[name] >> halvings for halvings in range(highest[name].bit_length())]
        layouts = ((r, space.near(lowest | {name: r})) for r in rungs if r >= lowest[name])
        rungs = [rung for rung, layout in layouts if layout and layout.dimension <= _MOST_NUMBERS]
        if len(rungs) >= RUNGS_NEEDED:

            def height(point: Point, found: Measure, name: str = name) -> float:
                return point.layout.sizes[name]

            yield _Axis(name, sorted(rungs[:_MOST_RUNGS]), height)


class _Climber:
    """Fills the ladders of one relation, with its `depends_on` variables held fixed."""

    def __init__(self, probe: Probe, part: int, remeasure: Remeasure) -> None:
        self.probe, self.part, self.remeasure = probe, part, remeasure
        self.size_axes = sorted(_size_axes(self.probe.space), key=lambda axis: axis.variable)
        decades = [10.0**power for power in range(11)]
        self.axes = [
            *self.size_axes,
            _Axis(VANISHING, decades, lambda point, found: 1 / found.large),
            _Axis(EXPLODING, decades, lambda point, found: found.small),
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

    def _up_to(self, axis: _Axis, rung: int) -> Objective:
        def objective(point: Point, parts: list[Measure]) -> float | None:
            found = self._usable(parts)
            return math.log(found.ratio) if found and axis.rung(point, found) <= rung else None

        return objective

    def _on_every_rung(
        self, axis: _Axis, make: Callable[..., Point], sizes: dict[str, int]
    ) -> None:
        """Try one kind of point at each size, so that the rungs are searched alike."""
        for rung in axis.rungs[-RUNGS_NEEDED - 1 :]:
            if layout := self.probe.space.near(sizes | {axis.variable: int(rung)}):
                self.probe.observe(make(layout))

    def _new_recipe(self, axis: _Axis) -> None:
        probe, seed = self.probe, self.probe.choices.getrandbits(48)
        sizes = draw_layout(probe).sizes
        self._on_every_rung(
            axis, lambda layout: Point(layout, Recipe(seed, probe.noise).cube(layout)), sizes
        )

    def _polish(self, axis: _Axis, rung: int, budget: float) -> None:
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

    def search(self, budget: float) -> Pauses:
        probe, choices, start = self.probe, self.probe.choices, self.probe.spent
        yield from sample(probe, 0.1 * budget)
        while self.size_axes and probe.spent < start + 0.4 * budget:
            probe.spent += 0.1
            self._new_recipe(choices.choice(self.size_axes))
            yield None
        while probe.spent < start + budget and any(axis.best for axis in self.axes):
            probe.spent += 1
            axis = choices.choice([each for each in self.axes + self.size_axes if each.best])
            top = min(max(axis.best) + 1, len(axis.rungs) - 1)
            self._polish(axis, max(top - choices.choice([0, 0, 0, 1, 2, 3, 4]), 0), budget / 25)
            yield None

    def confirm(self, axis: _Axis, budget: float) -> Instance | None:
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


def _held_fixed(space: Space, names: Sequence[str], floats: Instance) -> Instance:
    """The named variables at one instance, with the sizes that shape them."""
    paths = [path for path in floats if path.split(".")[0] in names]
    shaping = [
        size for path in paths if path in space.arrays for size in space.arrays[path].sizes_named()
    ]
    return {path: floats[path] for path in paths + shaping}


def _in_words(pinned: Instance) -> str:
    scalars = {name: value for name, value in pinned.items() if np.ndim(value) == 0}
    words = [f"{name} = {value:.3g}" for name, value in scalars.items()]
    return ", ".join(words + [f"one {name}" for name in pinned if name not in scalars])


def _settings(probe: Probe, archive: Archive, part: int) -> list[Instance]:
    """A few values of the `depends_on` variables, from instances that met the hypotheses."""
    names, closest = archive.parts[part].latest.relation.depends_on, archive.parts[part].closest
    for name in names:
        if name not in probe.space.variables:
            raise probe.claim.complaint(f'depends_on names "{name}", which is not a variable')
    if not names or not closest:
        return [{}]
    points = [point for point, _ in archive.sample] or [closest.point]
    settings = [_held_fixed(probe.space, names, point.floats()) for point in points]
    # Quantiles, since a constant that blows up at the end of a range would hide all else.
    settings.sort(key=lambda pinned: [float(np.mean(value)) for value in pinned.values()])
    chosen = [settings[int(share * len(settings))] for share in (0.3, 0.6, 0.85)]
    return list({_in_words(pinned): pinned for pinned in chosen}.values())


class Ladders:
    """Climbs the ladders of each relation that has a hidden constant, until one keeps growing."""

    def __init__(self, probe: Probe, archive: Archive, remeasure: Remeasure) -> None:
        self.probe, self.archive, self.remeasure = probe, archive, remeasure
        self.found: list[Ladder] = []

    def climb(self, budget: float) -> Stage:
        parts = enumerate(self.archive.parts if self.probe.space.variables else [])
        hidden = [index for index, part in parts if part.latest.is_hidden]
        inventors = [Inventor(self.probe, self.archive, part, self.remeasure) for part in hidden]
        for inventor in inventors:
            yield from inventor.invent(_INVENTING * budget / len(hidden), most=2)
        for part in hidden:
            settings = _settings(self.probe, self.archive, part)
            for pinned in settings:
                if not any(ladder.growing for ladder in self.found):
                    yield from self._climb(part, pinned, budget / len(hidden), len(settings))
        # The climbs have left better instances to start from.
        for inventor in inventors:
            yield from inventor.invent(_INVENTING * budget / len(hidden), most=1)

    def _climb(self, part: int, pinned: Instance, budget: float, settings: int) -> Stage:
        probe, fixed = self.probe, _in_words(pinned)
        probe.space = Space(probe.claim.space.variables, pinned)
        climber = _Climber(probe, part, self.remeasure)
        try:
            with probe.heard_by(*probe.listeners, climber):
                yield from climber.search(budget / settings)
                for axis in climber.axes:
                    top = climber.confirm(axis, budget / 5) if axis.ladder(fixed).growing else None
                    ladder = axis.ladder(fixed)
                    ladder.growing = ladder.growing and top is not None
                    if ladder.growing or (axis in climber.size_axes and ladder.rungs):
                        self.found.append(ladder)
                    if ladder.growing and top is not None:
                        yield Candidate(top, ladder=ladder)
                        return
        finally:
            probe.space = probe.claim.space

"""Hidden constants: does the largest ratio of the two sides keep growing?

One instance shows only that C is at least so much. The search therefore keeps the best ratio on
each rung of several ladders: each size as it doubles, the right side as it vanishes, and the left
side as it explodes.
"""

import math
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import accumulate, pairwise

import numpy as np

from theorycheck.checking.archive import Archive, Elite
from theorycheck.checking.climbing import Objective, Subspace, climb, evolve, few_directions
from theorycheck.checking.examining import Evidence, Examiner
from theorycheck.checking.measuring import Measure
from theorycheck.checking.mutating import PICKERS, resized
from theorycheck.checking.probe import Probe
from theorycheck.checking.sampling import draw_layout, sample
from theorycheck.claims.patterns import Recipe
from theorycheck.claims.space import Instance, Point, Space
from theorycheck.claims.witnesses import to_digits
from theorycheck.results import Ladder

#: The rule compares the top rung with those two and four below it.
RUNGS_NEEDED = 5
_MOST_RUNGS = 11
#: A ladder stops where an instance holds this many numbers.
_MOST_NUMBERS = 20_000
#: Below this, a right side may be mere rounding.
_SMALLEST_RHS = 1e-10
VANISHING, EXPLODING = "1 / right side", "left side"


def keeps_growing(low: float, middle: float, top: float, *, least_gain: float = 1.1) -> bool:
    """Whether three evenly spaced ratios grow at least as fast as the root of a logarithm."""
    a, b, c = (min(ratio, 1e150) ** 2 for ratio in (low, middle, top))
    return b > a > 0 and c - b >= 0.8 * (b - a) and c >= least_gain * b


def is_growing(variable: str, ratios: Sequence[float]) -> bool:
    if len(ratios) < RUNGS_NEEDED or not keeps_growing(*ratios[-5::2]):
        return False
    if variable not in (VANISHING, EXPLODING):
        return True
    # These rungs are sparsely visited, so two lucky jumps must not pass for growth.
    is_steady = all(after > 1.01 * before for before, after in pairwise(ratios[-5:]))
    return is_steady or (ratios[-1] > 3 * ratios[-3] > 9 * ratios[-5])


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

    def __init__(self, examiner: Examiner, part: int) -> None:
        self.examiner, self.probe, self.part = examiner, examiner.probe, part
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

    def search(self, budget: float) -> None:
        probe, choices, start = self.probe, self.probe.choices, self.probe.spent
        sample(probe, 0.1 * budget)
        while self.size_axes and probe.spent < start + 0.4 * budget:
            probe.spent += 0.1
            self._new_recipe(choices.choice(self.size_axes))
        while probe.spent < start + budget and any(axis.best for axis in self.axes):
            probe.spent += 1
            axis = choices.choice([each for each in self.axes + self.size_axes if each.best])
            top = min(max(axis.best) + 1, len(axis.rungs) - 1)
            self._polish(axis, max(top - choices.choice([0, 0, 0, 1, 2, 3, 4]), 0), budget / 25)

    def confirm(self, axis: _Axis, budget: float) -> Evidence | None:
        """Growth can be a lower rung that was searched too little, or noise. Rule both out."""
        for below in (4, 2, 4, 2):
            self._polish(axis, max(axis.best) - below, budget / 4)
        evidence = {}
        for rung, elite in axis.best.items():
            if rung > max(axis.best) - RUNGS_NEEDED or elite is axis.champions()[-1]:
                evidence[rung] = self._remeasure(elite)
        champion = axis.champions()[-1]
        return next((evidence[r] for r in evidence if axis.best[r] is champion), None)

    def _remeasure(self, elite: Elite) -> Evidence:
        # Short decimals make a readable witness, unless the ratio hangs on the last digits.
        evidence = self.examiner.examine(elite.point, to_digits(3))
        ratios = [entry.approximate_ratio() for entry in evidence.certificate.entries]
        if not any(math.isclose(ratio, elite.score, rel_tol=1e-3) for ratio in ratios):
            evidence = self.examiner.examine(elite.point)
        certificate = evidence.certificate
        if elite.measure.is_sampled:
            self.probe.trial_seed = self.probe.fresh_seed()
            found = self._usable(self.probe.run(elite.point.floats(), 12 * self.probe.trials).parts)
            elite.score = found.ratio if found else 0.0
        elif certificate.status == "holds":
            entries = (entry for entry in certificate.entries if entry.part == self.part)
            elite.score = max((entry.approximate_ratio() for entry in entries), default=0.0)
        elif certificate.status != "unknown":
            elite.score = 0.0
        return evidence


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


def climb_ladders(
    examiner: Examiner, archive: Archive, part: int, budget: float
) -> tuple[list[Ladder], Evidence | None]:
    """The ladders of one relation, and the top of one that keeps growing."""
    probe, ladders, growth = examiner.probe, [], None
    settings, listeners = _settings(probe, archive, part), probe.listeners
    for pinned in settings:
        probe.space = Space(probe.claim.space.variables, pinned)
        climber, fixed = _Climber(examiner, part), _in_words(pinned)
        probe.listeners = [*listeners, climber]
        try:
            climber.search(budget / len(settings))
            for axis in climber.axes:
                top = climber.confirm(axis, budget / 5) if axis.ladder(fixed).growing else None
                ladder = axis.ladder(fixed)
                ladder.growing = ladder.growing and top is not None
                if ladder.growing or (axis in climber.size_axes and ladder.rungs):
                    ladders.append(ladder)
                if ladder.growing and top:
                    top.ladder, growth = ladder, top
                    break
        finally:
            probe.space, probe.listeners = probe.claim.space, listeners
        if growth:
            break
    return ladders, growth

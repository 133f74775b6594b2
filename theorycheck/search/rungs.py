"""The ladders of a hidden constant: their rungs, and what stays fixed along them."""

from bisect import bisect_left
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import accumulate

import numpy as np

from theorycheck.claims.space import Instance, Point, Space
from theorycheck.claims.variables import Sizes
from theorycheck.results import Ladder
from theorycheck.search.archive import Archive, Elite
from theorycheck.search.growth import RUNGS_NEEDED, is_growing, keeps_growing, keeps_rising
from theorycheck.search.measuring import Measure
from theorycheck.search.probe import Probe

_MOST_RUNGS = 11
#: A ratio from sampled trials is off by a few percent, so it has to rise by more.
_SAMPLED_GAIN = 1.25
#: A ratio that rises by less, for each factor of e in the size, has all but levelled off.
_LEAST_RISE = 0.05
#: A ladder stops where an instance holds this many numbers.
_MOST_NUMBERS = 20_000


@dataclass(eq=False)
class Axis:
    variable: str
    rungs: list[float]
    height: Callable[[Point, Measure], float]
    best: dict[int, Elite] = field(default_factory=dict)

    def rung(self, point: Point, found: Measure) -> int:
        return bisect_left(self.rungs, self.height(point, found))

    def champions(self) -> list[Elite | None]:
        """The best point at or below each rung, up to the highest one reached."""

        def better(a: Elite | None, b: Elite | None) -> Elite | None:
            return b if a is None or (b is not None and b.score > a.score) else a

        reached = range(max(self.best, default=-1) + 1)
        return list(accumulate((self.best.get(rung) for rung in reached), better))

    def ladder(self, fixed: str) -> Ladder:
        steps = [(r, e.score) for r, e in zip(self.rungs, self.champions(), strict=False) if e]
        ratios = [ratio for _, ratio in steps]
        growing = is_growing(self.variable, ratios)
        if growing and any(elite.measure.is_sampled for elite in self.best.values()):
            growing = keeps_growing(*ratios[-RUNGS_NEEDED::2], least_gain=_SAMPLED_GAIN)
        return Ladder(
            variable=self.variable,
            fixed=fixed,
            rungs=[float(rung) for rung, _ in steps],
            ratios=ratios,
            growing=growing,
            rising=self._is_rising(),
        )

    def _is_rising(self) -> bool:
        """By each rung's own best, since a small size may have a higher ratio than any so far."""
        top = range(len(self.rungs))[-3:]
        if not all(rung in self.best and not self.best[rung].measure.is_sampled for rung in top):
            return False
        return keeps_rising(self.rungs[-3:], [self.best[rung].score for rung in top], _LEAST_RISE)


def _highest_possible(space: Space, lowest: Sizes, name: str, high: int) -> int:
    """A size that is another's lower bound may have no instances at the top of its own range."""
    low = lowest[name]
    if space.near({**lowest, name: high}):
        return high
    while high - low > 1:
        middle = (low + high) // 2
        low, high = (middle, high) if space.near({**lowest, name: middle}) else (low, middle)
    return low


def size_axes(space: Space) -> Iterator[Axis]:
    highest: dict[str, int] = {}
    for name, size in space.sizes.items():
        highest[name] = space.pinned.get(name, size.bounds(highest)[1])
    lowest = Space(space.variables).smallest().sizes
    for name in space.sizes.keys() - space.pinned.keys():
        top = _highest_possible(space, lowest, name, highest[name])
        rungs = [top >> halvings for halvings in range(top.bit_length())]
        layouts = ((r, space.near(lowest | {name: r})) for r in rungs if r >= lowest[name])
        rungs = [rung for rung, layout in layouts if layout and layout.dimension <= _MOST_NUMBERS]
        if len(rungs) >= RUNGS_NEEDED:

            def height(point: Point, found: Measure, name: str = name) -> float:
                return point.layout.sizes[name]

            yield Axis(name, sorted(rungs[:_MOST_RUNGS]), height)


def _held_fixed(space: Space, names: Sequence[str], floats: Instance) -> Instance:
    """The named variables at one instance, with the sizes that shape them."""
    paths = [path for path in floats if path.split(".")[0] in names]
    shaping = [
        size for path in paths if path in space.arrays for size in space.arrays[path].sizes_named()
    ]
    return {path: floats[path] for path in paths + shaping}


def fixed_in_words(pinned: Instance) -> str:
    scalars = {name: value for name, value in pinned.items() if np.ndim(value) == 0}
    words = [f"{name} = {value:.3g}" for name, value in scalars.items()]
    return ", ".join(words + [f"one {name}" for name in pinned if name not in scalars])


def fixed_values(probe: Probe, archive: Archive, part: int) -> list[Instance]:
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
    return list({fixed_in_words(pinned): pinned for pinned in chosen}.values())

"""Guess families: from the corners of the domain, from a good instance, or from another guess."""

import math
from dataclasses import replace

import numpy as np

from theorycheck.arithmetic import Array
from theorycheck.claims.domains import PSD, Ball, Real, Simplex
from theorycheck.claims.ranges import open_ended
from theorycheck.claims.space import Point, Space
from theorycheck.search.families import BASE, STEP, Family, ends, numbers_of, shaping
from theorycheck.search.patterns import log_uniform
from theorycheck.search.probe import Probe

_MOST_POWER = 3


def rounded(x: Array, digits: int) -> Array:
    return np.asarray(np.vectorize(lambda each: float(f"{each:.{digits}g}"), [float])(x))


def constant(base: Array) -> Array:
    """(*shape,) -> the terms (*shape, 3) of numbers that stay as they are."""
    return np.stack([base, np.zeros_like(base), np.zeros_like(base)], axis=-1).astype(float)


def levels(space: Space, path: str, sizes: dict[str, int]) -> list[float]:
    """The simple values that a number of this array can take, simplest first."""
    domain = space.arrays[path]
    low, high = ends(domain, sizes)
    inner = [x for x in (0, 1, -1, 1 / 2, -1 / 2, 2, 1 / 4, 1 / 10) if low < x < high]
    if not domain.is_continuous:
        return [0, *range(1, int(min(high, 2)) + 1), high]
    is_open = (domain.open_low, domain.open_high) if isinstance(domain, Real) else (False, False)
    closed = [end for end, excluded in zip((low, high), is_open, strict=True) if not excluded]
    values = closed + (inner[:3] or [(low + high) / 2])
    return sorted(values, key=lambda x: (x != 0, x != 1, len(f"{x:g}")))


def siblings(family: Family, path: str) -> list[str]:
    """Other arrays of the same form. Of the parts of two models, those that correspond."""
    arrays, shape = family.space.arrays, family.terms[path].shape
    alike = [
        other
        for other, terms in family.terms.items()
        if other != path and terms.shape == shape and type(arrays[other]) is type(arrays[path])
        if ends(arrays[other], family.sizes) == ends(arrays[path], family.sizes)
    ]
    return [other for other in alike if other.split(".")[-1] == path.split(".")[-1]] or alike


class Guesser:
    def __init__(self, probe: Probe, held: set[str]) -> None:
        self.space, self.choices, self.noise = probe.claim.space, probe.choices, probe.noise
        self.shaping = shaping(self.space)
        #: What may change with k.
        self.growable = [n for n in open_ended(self.space) if n not in held | self.shaping]
        self.movable = [
            path
            for path, domain in self.space.arrays.items()
            if domain.is_continuous and path not in held
        ]

    def _size(self, name: str, low: int, high: int) -> int:
        choices = self.choices
        if name in self.shaping:
            return choices.choice([low, max(low, 2), max(low, 2), max(low, 2), low + 1, low + 2])
        return choices.choice(
            [low, low, low + 1, high, low + int(log_uniform(choices, 1, high - low + 2))]
        )

    def _corner(self, path: str, shape: tuple[int, ...], sizes: dict[str, int]) -> Array:
        domain, choices = self.space.arrays[path], self.choices
        values = levels(self.space, path, sizes)
        if isinstance(domain, Simplex | Ball | PSD):
            height = 1 if isinstance(domain, Simplex) else choices.choice([1, 1 / 2, 1 / 2])
            if choices.random() < 0.7:
                picks = self.noise.integers(shape[-1], size=shape[:-1])
                if len(shape) > 1 and choices.random() < 0.45:
                    # A diagonal, from corner to corner.
                    picks = np.indices(shape[:-1])[-1] * (shape[-1] - 1) // max(shape[-2] - 1, 1)
                return constant(height * np.eye(shape[-1])[picks])
            values = [1] if isinstance(domain, Simplex) else [0, 1 / 2, 1 / 2, -1 / 2]
        elif choices.random() < 0.6:
            values = choices.choices(values, k=2)
        return constant(self.noise.choice(np.array(values, float), size=shape))

    def _moved(self, family: Family, path: str) -> Array:
        """One number, or all that are tied with it, now closes in on where it is or on an end."""
        terms, domain, choices = family.terms[path].copy(), self.space.arrays[path], self.choices
        flat, (low, high) = terms.reshape(-1, 3), ends(domain, family.sizes)
        entry = choices.randrange(len(flat))
        base = flat[entry, BASE]
        if isinstance(domain, Simplex) and (flat[:, BASE] == 0).any() and choices.random() < 0.8:
            entry, base = int(self.noise.choice(np.flatnonzero(flat[:, BASE] == 0))), 0
        chosen = flat[:, BASE] == base if choices.random() < 0.35 else entry
        if isinstance(domain, Real) and choices.random() < 0.7:
            open_ends = [low] * domain.open_low + [high] * domain.open_high
            base = choices.choice([low, high, *open_ends * 2, *[0] * (low <= 0 <= high)])
        sign = 1 if base == low else -1 if base == high else choices.choice([1, -1])
        unit = 10.0 ** min(math.floor(math.log10(4 * (high - low) or 1)), 0)
        step = sign * unit * choices.choice([1, 1, 1, 2])
        flat[chosen] = base, step, choices.choice([1, 1, 1, 2])
        return terms

    def _growing(self, family: Family, name: str) -> Family:
        factor, power = self.choices.choice([1, 1, 2, 4]), self.choices.choice([1, 1, 1, 2])
        sizes, growth = family.sizes | {name: factor}, family.growth | {name: power}
        return replace(family, sizes=sizes, growth=growth)

    def _set_in_motion(self, family: Family, share_with_siblings: bool) -> Family:
        if self.growable and (not self.movable or self.choices.random() < 0.5):
            return self._growing(family, self.choices.choice(self.growable))
        path = self.choices.choice(self.movable)
        sharing = [each for each in siblings(family, path) if each in self.movable]
        paths = [path, *sharing] if share_with_siblings else [path]
        return family.with_terms(dict.fromkeys(paths, self._moved(family, path)))

    def _with_sparse_change(self, family: Family, paths: list[str]) -> Family:
        """One row is drawn again, or two labels along an axis trade places."""
        path = self.choices.choice(paths)
        terms, domain = family.terms[path].copy(), self.space.arrays[path]
        shape = terms.shape[:-1]
        if shape and self.choices.random() < 0.3:
            axis = self.choices.randrange(len(shape))
            return family.with_terms({path: terms.take(self.noise.permutation(shape[axis]), axis)})
        rows = shape[:-1] if isinstance(domain, Simplex | Ball | PSD) else shape
        row = tuple(self.choices.randrange(length) for length in rows)
        for _ in range(3):
            if (terms[row] == family.terms[path][row]).all():
                terms[row] = self._corner(path, shape, family.sizes)[row]
        return family.with_terms({path: terms})

    def _with_no_zero_chance(self, family: Family) -> Family:
        """For the usual hypothesis that probabilities are positive."""
        changed = {}
        for path in self.movable:
            if isinstance(self.space.arrays[path], Simplex):
                changed[path] = terms = family.terms[path].copy()
                terms[(terms[..., BASE] == 0) & (terms[..., STEP] == 0)] = 0, 1, 1
        return family.with_terms(changed)

    def from_corners(self) -> Family:
        """Simple values, with a few small steps. Two models often agree but for a sparse change."""
        choices = self.choices
        layout = self.space.choose(self._size) or self.space.smallest()
        terms = {
            slot.path: self._corner(slot.path, slot.shape, layout.sizes) for slot in layout.slots
        }
        family = Family(self.space, dict(layout.sizes), {}, terms)
        paired = [path for path in terms if siblings(family, path)]
        is_paired = bool(paired) and choices.random() < 0.6
        for path in paired if is_paired else []:
            terms[path] = terms[siblings(family, path)[0]]
        for _ in range(choices.choice([1, 1, 2, 3])):
            family = self._set_in_motion(family, is_paired and choices.random() < 0.6)
        for _ in range(choices.choice([0, 1, 1, 2]) if is_paired else 0):
            family = self._with_sparse_change(family, paired)
        return self._with_no_zero_chance(family) if choices.random() < 0.2 else family

    def changed(self, family: Family) -> Family:
        if family.terms and self.choices.random() < 0.5:
            return self._with_sparse_change(family, list(family.terms))
        return self._set_in_motion(family, self.choices.random() < 0.3)

    def through(self, point: Point) -> Family:
        """What is near an end, near 0 or near its sibling closes in on that. Large sizes grow."""
        choices, floats, sizes = self.choices, point.floats(), dict(point.layout.sizes)
        near, digits = log_uniform(choices, 1e-4, 0.3), choices.choice([1, 2, 3, 6])
        numbers = {path: numbers_of(each, floats[path]) for path, each in self.space.arrays.items()}
        family = Family(self.space, sizes, {}, {path: constant(x) for path, x in numbers.items()})
        bases: dict[str, Array] = {}
        gaps: dict[str, Array] = {}
        for path, x in numbers.items():
            low, high = ends(self.space.arrays[path], sizes)
            bases[path], gaps[path] = rounded(x, digits).clip(low, high), np.zeros_like(x)
            if path not in self.movable:
                continue
            # Each anchor is what a number may be near, and the base that it then takes.
            anchors: list[tuple[Array | float, Array | float]] = [
                (numbers[each], bases[each]) for each in siblings(family, path) if each in bases
            ]
            anchors += [(end, end) for end in (high, low, min(max(0, low), high))]
            for anchor, base in anchors:
                is_near = abs(x - anchor) < near * (high - low)
                bases[path] = np.where(is_near, base, bases[path])
                gaps[path] = np.where(is_near, x - anchor, gaps[path])
        small = [abs(gap) for each in gaps.values() for gap in each.flat if abs(gap) > 1e-13]
        unit = min(choices.choice([max(small), choices.choice(small)]), 0.3) if small else 0.1
        terms = {}
        for path, gap in gaps.items():
            power = np.maximum(np.rint(np.log(abs(gap) + 1e-300) / math.log(unit)), 1)
            power = np.where(power > _MOST_POWER, 0, power)
            step = rounded((gap / unit**power).clip(-9, 9), min(digits, 2)) * (power > 0)
            terms[path] = np.stack([bases[path], step + 0.0, power], axis=-1)
        family = family.with_terms(terms)
        for name in self.growable:
            if choices.random() < (0.7 if sizes[name] >= 16 else 0.2):
                family = self._growing(family, name)
        return family

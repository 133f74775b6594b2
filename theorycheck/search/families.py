"""A family in k as the search holds it: each number is base + step / k**power.

The numbers are those of the instance, except that a probability vector is held as weights, and a
semidefinite matrix as its factor F in F F'. So few changes lead out of the domain.
"""

import math
from collections.abc import Mapping
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import reduce
from operator import add
from typing import Any

import numpy as np

from theorycheck.arithmetic import Array, exact, exact_mode, to_float
from theorycheck.arithmetic.quotients import Quotient
from theorycheck.claims import witnesses
from theorycheck.claims.domains import PSD, Ball, Index, Real, Simplex, Symmetric
from theorycheck.claims.reals import Between
from theorycheck.claims.space import Instance, Point, Space
from theorycheck.claims.variables import ArrayDomain, Sizes, measure, sizes_named
from theorycheck.results import Witness

#: An array's terms have the base, the step and the power along their last axis.
BASE, STEP = 0, 1


def ends(domain: ArrayDomain, sizes: Sizes) -> tuple[float, float]:
    """The least and the greatest that one number may be."""
    if isinstance(domain, Real):
        return float(to_float(domain.low)), float(to_float(domain.high))
    if isinstance(domain, Index):
        return 0, measure(domain.count, sizes) - 1
    return (0, 1) if isinstance(domain, Simplex) else (-1, 1)


def shaping(space: Space) -> set[str]:
    """The sizes that arrays grow with. No formula in k can follow those."""
    extents = [extent for domain in space.arrays.values() for extent in domain.shape]
    return {name for extent in extents for name in sizes_named(extent)}


def _factor(matrix: Array) -> Array:
    """Cholesky's, with the largest pivot first, so that small eigenvalues give small columns."""
    rest, factor = matrix.copy(), np.zeros_like(matrix)
    for _ in matrix:
        pivot = rest.diagonal().argmax()
        if rest[pivot, pivot] > 1e-15:
            factor[:, pivot] = rest[pivot] / math.sqrt(rest[pivot, pivot])
            rest -= np.outer(factor[:, pivot], factor[:, pivot])
    return factor


def numbers_of(domain: ArrayDomain, value: Any) -> Array:
    """A member of the domain, in the numbers that a family holds."""
    numbers = np.array(value, float)
    if isinstance(domain, PSD):
        for index in np.ndindex(numbers.shape[:-2]):
            numbers[index] = _factor(numbers[index])
    if isinstance(domain, Simplex):
        numbers /= numbers.max(axis=-1, keepdims=True)
    return numbers


def _in_cube(domain: ArrayDomain, x: Array, sizes: Sizes) -> Array | None:
    """What decodes to these numbers, or None if they are outside the domain."""
    low, high = ends(domain, sizes)
    if isinstance(domain, Simplex):
        largest = x.max(axis=-1, keepdims=True)
        return np.sqrt(x / largest) if x.min() >= 0 and largest.all() else None
    if x.min() < low or x.max() > high or isinstance(domain, Between):
        return None
    if isinstance(domain, Index):
        return np.asarray((x + 0.5) / (high + 1))
    if isinstance(domain, Ball | PSD) and (x * x).sum(axis=-1).max() > 1:
        return None
    if isinstance(domain, Real):
        if (domain.open_low and x.min() == low) or (domain.open_high and x.max() == high):
            return None
        if domain.log:
            x, low, high = np.log(x), math.log(low), math.log(high)
    return np.asarray((x - low) / (high - low or 1)).clip(0, 1)


def _formula(base: float, step: float, power: float) -> Quotient:
    with exact_mode():
        a, b = (witnesses.faithfully(x).as_fraction() for x in (base, step))
    return Quotient.term(a) + Quotient.term(b, -int(power))


def _formulas(domain: ArrayDomain, terms: Array) -> Array:
    x = np.asarray(np.frompyfunc(_formula, 3, 1)(*np.moveaxis(terms, -1, 0)))
    if isinstance(domain, Simplex):
        return np.asarray(x / x.sum(axis=-1, keepdims=True))
    if isinstance(domain, PSD):
        return np.asarray(
            reduce(add, (c[..., None] * c[..., None, :] for c in np.moveaxis(x, -1, 0)))
        )
    if isinstance(domain, Symmetric):
        return np.where(np.tri(x.shape[-1], dtype=bool), x.mT, x)
    return x


@dataclass(frozen=True, eq=False)
class Family:
    space: Space
    #: A size is sizes[name] * k ** growth[name], and stays as it is if `growth` does not name it.
    sizes: dict[str, int]
    growth: dict[str, int]
    #: Path -> (*shape, 3).
    terms: dict[str, Array]

    def with_terms(self, changed: Mapping[str, Array]) -> "Family":
        return replace(self, terms=self.terms | dict(changed))

    @property
    def moving(self) -> set[str]:
        """The sizes and arrays that change with k."""
        return {*self.growth, *(path for path, x in self.terms.items() if x[..., STEP].any())}

    @property
    def key(self) -> tuple[Any, ...]:
        """The same for equal families."""
        sizes = [(self.sizes[name], self.growth.get(name)) for name in self.space.sizes]
        return (*sizes, *(self.terms[path].tobytes() for path in self.space.arrays))

    def sizes_at(self, k: int) -> dict[str, int]:
        return {name: self.sizes[name] * k ** self.growth.get(name, 0) for name in self.space.sizes}

    def point(self, k: int) -> Point | None:
        """The k-th member, if it lies within the declared ranges."""
        sizes = self.sizes_at(k)
        layout = self.space.near(sizes)
        if not layout or layout.sizes != sizes:
            return None
        cube, values = np.empty(layout.dimension), sizes | layout.pinned
        for slot in layout.slots:
            base, step, power = np.moveaxis(self.terms[slot.path], -1, 0)
            values[slot.path] = base + step * float(k) ** -power
            part = _in_cube(slot.domain.given(values), np.asarray(values[slot.path]), sizes)
            if part is None or part.shape != slot.shape:
                return None
            cube[slot.span] = part.ravel()
        return Point(layout, cube)

    def formulas(self) -> Instance:
        """Each size and array, as quotients of polynomials in k."""
        sizes = {
            name: np.array(Quotient.term(self.sizes[name], self.growth.get(name, 0)))
            for name in self.space.sizes
        }
        arrays = self.space.arrays
        return sizes | {path: _formulas(arrays[path], self.terms[path]) for path in arrays}

    def member(self, k: int) -> Instance:
        """Exactly, and so also where floats cannot follow."""
        at_k = np.frompyfunc(lambda formula: formula.at(Fraction(k)), 1, 1)
        formulas = self.formulas()
        return self.sizes_at(k) | {path: exact(at_k(formulas[path])) for path in self.space.arrays}

    def written(self) -> Witness:
        family: Witness = {}
        for path, formulas in self.formulas().items():
            *owners, name = path.split(".")
            parts = reduce(lambda outer, owner: outer.setdefault(owner, {}), owners, family)
            parts[name] = np.vectorize(str, [object])(formulas).tolist()
        return family

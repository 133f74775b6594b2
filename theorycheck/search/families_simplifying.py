"""Make a family plain, so that SymPy can follow it and a reader can see why it works."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial

import numpy as np

from theorycheck.arithmetic import Array
from theorycheck.claims.domains import Simplex
from theorycheck.search.families import BASE, Family, shaping
from theorycheck.search.families_guessing import constant, levels, rounded, siblings

#: Whether a family's ratio still grows.
Test = Callable[[Family], bool]


def _without(family: Family, name: str, places: range) -> Family | None:
    """With these places dropped along each axis whose length is that size."""
    space, sizes = family.space, family.sizes | {name: family.sizes[name] - len(places)}
    terms = {}
    for path, domain in space.arrays.items():
        part = family.terms[path]
        for axis, length in enumerate(space.shape(path, sizes)):
            if domain.shape[axis] == name:
                part = np.delete(part, places, axis)
            if not 0 < length <= part.shape[axis]:
                return None
            part = part.take(range(length), axis)
        terms[path] = part
    return replace(family, sizes=sizes, terms=terms)


def _other_sizes(family: Family) -> Iterator[Family | None]:
    space = family.space
    for name, size in family.sizes.items():
        if name in family.growth:
            growth = {other: power for other, power in family.growth.items() if other != name}
            lowest = space.smallest().sizes[name]
            for value in (lowest, lowest + 1):
                yield replace(family, sizes=family.sizes | {name: value}, growth=growth)
            if family.growth[name] > 1:
                yield replace(family, growth=growth | {name: 1})
        if name not in shaping(space):
            for value in (x for x in (1, 2, 10, space.smallest().sizes[name]) if x < size):
                yield replace(family, sizes=family.sizes | {name: value})
        elif size > space.smallest().sizes[name]:
            halves = [range(size // 2, size), range(size // 2)] * (size > 3)
            for places in halves + [range(i, i + 1) for i in reversed(range(min(size, 6)))]:
                yield _without(family, name, places)


def _plainer_arrays(family: Family, path: str) -> Iterator[Array]:
    terms = family.terms[path]
    base, values = terms[..., BASE], levels(family.space, path, family.sizes)
    if isinstance(family.space.arrays[path], Simplex):
        yield constant(np.broadcast_to(np.eye(base.shape[-1])[0], base.shape))
    for value in values[: 2 if base.ndim else None]:
        yield constant(np.full(base.shape, value))
    order = list(family.terms)
    for other in siblings(family, path):
        if order.index(other) < order.index(path):
            yield family.terms[other]
    yield constant(base)


def _plainer_numbers(term: Array, values: list[float]) -> Iterator[Array]:
    base, step, power = term
    if sign := np.sign(step):
        yield np.array([base, 0, 0])
        for plain in ((sign, 1), (2 * sign, 1), (sign, power), (step, 1)):
            if plain == (step, power):
                break
            yield np.array([base, *plain])
        yield np.array([base, float(rounded(step, 1)), power])
    for value in [*values, *(float(rounded(base, digits)) for digits in (1, 2))]:
        if value == base:
            return
        yield np.array([value, step, power])


def _with_siblings(family: Family, path: str, index: tuple[int, ...], term: Array) -> Family:
    """One number changed, and a base that siblings share changed in them too."""
    changed = {path: family.terms[path].copy()}
    for other in siblings(family, path):
        if family.terms[other][index][BASE] == family.terms[path][index][BASE]:
            changed[other] = family.terms[other].copy()
            changed[other][index][BASE] = term[BASE]
    changed[path][index] = term
    return family.with_terms(changed)


def _plainer_entries(family: Family, path: str, index: tuple[int, ...]) -> Iterator[Family]:
    values = levels(family.space, path, family.sizes)
    for term in _plainer_numbers(family.terms[path][index], values):
        alone = family.terms[path].copy()
        alone[index] = term
        yield family.with_terms({path: alone})
        yield _with_siblings(family, path, index, term)


def _plainer_wholes(family: Family, path: str) -> Iterator[Family]:
    for terms in _plainer_arrays(family, path):
        if np.array_equal(terms, family.terms[path]):
            return
        yield family.with_terms({path: terms})


def simplified(family: Family, grows: Test) -> Family:
    """Small sizes first, then whole arrays, then one number at a time."""

    def improve(options: Callable[[Family], Iterator[Family | None]]) -> bool:
        nonlocal family
        others = (each for each in options(family) if each and each.key != family.key)
        before, family = family, next(filter(grows, others), family)
        return family is not before

    for _ in range(2):
        while improve(_other_sizes):
            pass
        for path in family.terms:
            improve(partial(_plainer_wholes, path=path))
        for path, terms in family.terms.items():
            for index in np.ndindex(terms.shape[:-1]):
                improve(partial(_plainer_entries, path=path, index=index))
    return family

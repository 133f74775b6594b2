"""All the variables of one claim, as the search sees them: sizes, and a point of a unit cube."""

import math
from collections.abc import Callable, Container, Iterator, Mapping
from copy import copy
from dataclasses import dataclass
from functools import cached_property
from graphlib import CycleError, TopologicalSorter
from itertools import islice
from typing import Any

import numpy as np

from theorycheck.arithmetic import Array
from theorycheck.arithmetic.mode import float_mode
from theorycheck.claims.classes.domains import Column, MemberClass
from theorycheck.claims.domains import Index
from theorycheck.claims.reals import Between
from theorycheck.claims.variables import ArrayDomain, Domain, Sizes, leaves, measure, sizes_in_order
from theorycheck.errors import InputError

#: Size name or array path -> value. Every domain's `Built` objects are made from this.
Instance = dict[str, Any]

#: The search skips sizes at which one instance would hold more numbers than this.
MAX_ENTRIES = 2_000_000


@dataclass(frozen=True)
class Slot:
    """Where one array lies in the flat cube."""

    path: str
    domain: ArrayDomain
    shape: tuple[int, ...]
    span: slice


@dataclass(frozen=True, eq=False)
class Layout:
    """The cube for one choice of sizes."""

    sizes: dict[str, int]
    slots: list[Slot]
    dimension: int
    #: Arrays that stay as they are, wherever the point moves.
    pinned: dict[str, Array]

    @cached_property
    def magnitudes(self) -> tuple[int, ...]:
        """The sizes, each to within a factor of 2."""
        return tuple(size.bit_length() for size in self.sizes.values())

    @float_mode()
    def decode(self, cubes: Array) -> dict[str, Array]:
        """(batch, dimension) -> each path's (batch, *shape) floats."""
        arrays = {path: np.array([value] * len(cubes)) for path, value in self.pinned.items()}
        for slot in self.slots:
            part = cubes[:, slot.span].reshape(len(cubes), *slot.shape)
            arrays[slot.path] = slot.domain.decode(part, self.sizes)
            if isinstance(slot.domain, Between):
                shares = enumerate(arrays[slot.path])
                scaled = [slot.domain.scaled(x, self.instance(arrays, row)) for row, x in shares]
                arrays[slot.path] = np.array(scaled)
        return arrays

    def instance(self, arrays: Mapping[str, Array], row: int) -> Instance:
        instance: Instance = dict(self.sizes)
        for path, batch in arrays.items():
            value = batch[row]
            instance[path] = int(value) if type(value) is np.int64 else value
        return instance


@dataclass(frozen=True, eq=False, slots=True)
class Point:
    """One instance, as sizes and a point (dimension,) of the unit cube."""

    layout: Layout
    cube: Array

    def floats(self) -> Instance:
        return self.layout.instance(self.layout.decode(self.cube[None]), 0)

    def part(self, slot: Slot) -> Array:
        return self.cube[slot.span].reshape(slot.shape)


def _in_order(arrays: dict[str, ArrayDomain], sizes: Container[str]) -> dict[str, ArrayDomain]:
    named = {path: each.names for path, each in arrays.items() if isinstance(each, Between)}
    for path, names in named.items():
        for name in names:
            if name not in sizes and (name not in arrays or arrays[name].shape):
                raise InputError(
                    f'a bound of {path} names "{name}", which is not a size or a single number '
                    "of this forall"
                )
    try:
        order = [path for path in TopologicalSorter(named).static_order() if path in named]
    except CycleError as error:
        circle = ", which names ".join(reversed(error.args[1]))
        raise InputError(f"the bounds name each other in a circle: {circle}") from None
    return {path: arrays[path] for path in [*(p for p in arrays if p not in named), *order]}


class Space:
    """The variables of a `forall`."""

    def __init__(self, variables: Mapping[str, Domain], pinned: Instance | None = None) -> None:
        self.variables = dict(variables)
        #: Sizes and arrays that a search holds fixed.
        self.pinned = pinned or {}
        #: A search keeps each size to so many values, from its lower bound up.
        self._values: float = math.inf
        for name, domain in variables.items():
            if not isinstance(domain, Domain):
                raise InputError(f"{name}={domain!r} is not a domain, such as tc.Real(0, 1)")
        self.sizes = sizes_in_order(variables)
        arrays = [pair for name, domain in variables.items() for pair in leaves(name, domain)]
        #: Each after those that its bounds name.
        self.arrays = _in_order(dict(arrays), self.sizes)
        self.dependent = {p: each for p, each in self.arrays.items() if isinstance(each, Between)}
        self.indices = {p: each for p, each in self.arrays.items() if isinstance(each, Index)}
        self.has_reals = any(each.is_continuous for each in self.arrays.values())
        #: The variables that are functions or sets.
        self.classes = {n: each for n, each in variables.items() if isinstance(each, MemberClass)}
        self.class_dimensions = {each.dimension for each in self.classes.values()}
        for name, each in self.classes.items():
            each.require_among(name, variables)
        for path, array in self.arrays.items():
            owner = path.rpartition(".")[0]
            if isinstance(array, Column) and "." in owner:
                raise InputError(f"{owner} is a class, so it must be a variable of its own")
        self._layouts: dict[tuple[int, ...], Layout | None] = {}

    def first(self, values: int) -> "Space":
        """The part of it in which each size has one of its lowest few values."""
        narrower = copy(self)
        narrower._values = values
        return narrower

    def shape(self, path: str, sizes: Sizes) -> tuple[int, ...]:
        return tuple(measure(extent, sizes) for extent in self.arrays[path].shape)

    def layout(self, sizes: Sizes) -> Layout | None:
        """None where these sizes leave an array empty, or make the instance too large."""
        key = tuple(sizes[name] for name in self.sizes)
        if key not in self._layouts:
            slots, start = [], 0
            pinned = {path: self.pinned[path] for path in self.arrays if path in self.pinned}
            for path, domain in self.arrays.items():
                if path in pinned:
                    continue
                shape = self.shape(path, sizes)
                slots.append(Slot(path, domain, shape, slice(start, start + math.prod(shape))))
                start += math.prod(shape)
            fits = start <= MAX_ENTRIES and all(min(slot.shape, default=1) > 0 for slot in slots)
            self._layouts[key] = Layout(dict(sizes), slots, start, pinned) if fits else None
        return self._layouts[key]

    def _bounds(self, name: str, earlier: Sizes) -> tuple[int, int]:
        low, high = self.sizes[name].bounds(earlier)
        return low, int(min(high, low + self._values - 1))

    def choose(self, pick: Callable[[str, int, int], int]) -> Layout | None:
        """Choose each size with `pick(name, low, high)`; None if that leaves no instance."""
        sizes: dict[str, int] = {}
        for name in self.sizes:
            low, high = self._bounds(name, sizes)
            if name in self.pinned:
                low, high = max(low, self.pinned[name]), min(high, self.pinned[name])
            if low > high:
                return None
            sizes[name] = min(max(pick(name, low, high), low), high)
        return self.layout(sizes)

    def near(self, wanted: Sizes) -> Layout | None:
        """The wanted sizes, each moved into its range."""
        return self.choose(lambda name, low, high: wanted[name])

    def every_choice(self, chosen: Sizes | None = None) -> Iterator[dict[str, int]]:
        """All choices of the sizes, in ascending order."""
        chosen = dict(chosen or {})
        if len(chosen) == len(self.sizes):
            yield chosen
            return
        name = list(self.sizes)[len(chosen)]
        low, high = self._bounds(name, chosen)
        for value in range(low, high + 1):
            yield from self.every_choice(chosen | {name: value})

    def has_more_choices_than(self, count: int) -> bool:
        return next(islice(self.every_choice(), count, None), None) is not None

    def largest(self) -> Layout | None:
        return self.choose(lambda name, low, high: high)

    def smallest(self) -> Layout:
        for sizes in islice(self.every_choice(), 1000):
            if layout := self.layout(sizes):
                return layout
        raise InputError(
            "no choice of the sizes gives an instance: a range or an array is always empty, or "
            f"the smallest instance holds over {MAX_ENTRIES:,} numbers"
        )

"""The kinds of variable: sizes, arrays, and objects built from arrays."""

import inspect
import math
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator, Mapping
from functools import lru_cache
from graphlib import CycleError, TopologicalSorter
from typing import TYPE_CHECKING, Any

import numpy as np

from theorycheck.arithmetic import Array
from theorycheck.errors import InputError

if TYPE_CHECKING:
    from hypothesis.strategies import DrawFn, SearchStrategy

Sizes = Mapping[str, int]
#: A whole number, the name of a `Size`, or a function that takes sizes by name.
Extent = int | str | Callable[..., int]
#: Turns an array of floats into an exact array of nearby fractions.
Rounding = Callable[[Any], Any]

#: Hypothesis has a small buffer, so the coordinates past this many repeat the first ones.
MOST_DRAWN = 1024
#: Two bytes give a multiple of 1/_GRID, which has the small denominators as divisors.
_GRID = 55440


def cube_from_bytes(data: bytes, dimension: int) -> Array:
    """Hypothesis draws bytes fastest, and shrinks them to the cube's corner."""
    return np.resize(np.frombuffer(data, ">u2") % (_GRID + 1), dimension) / _GRID


@lru_cache(maxsize=4096)
def parameters(function: Callable[..., Any]) -> dict[str, inspect.Parameter]:
    return dict(inspect.signature(function).parameters)


def required_parameters(function: Callable[..., Any]) -> list[str]:
    return [
        name
        for name, parameter in parameters(function).items()
        if parameter.default is parameter.empty
        and parameter.kind not in (parameter.VAR_POSITIONAL, parameter.VAR_KEYWORD)
    ]


def sizes_named(extent: Extent) -> list[str]:
    if callable(extent):
        return required_parameters(extent)
    return [extent] if isinstance(extent, str) else []


def measure(extent: Extent, sizes: Sizes) -> int:
    if callable(extent):
        return int(extent(**{name: sizes[name] for name in sizes_named(extent)}))
    return sizes[extent] if isinstance(extent, str) else int(extent)


def spell(extent: Extent) -> str:
    return f"f({', '.join(sizes_named(extent))})" if callable(extent) else str(extent)


def require_extent(extent: Any, role: str, least: int | None = None) -> None:
    is_whole = isinstance(extent, int | np.integer) and not isinstance(extent, bool)
    if not (is_whole or isinstance(extent, str) or callable(extent)):
        raise InputError(f"{role} must be an int or the name of a Size, not {extent!r}")
    if is_whole and least is not None and extent < least:
        raise InputError(f"{role} must be at least {least}, not {extent}")


def same_kind(x: Array) -> Array:
    """Unlike `np.asarray`, it keeps the kind of array with which a tape records a decoding."""
    return np.asanyarray(x)


def as_shape(shape: Extent | tuple[Extent, ...] | list[Extent]) -> tuple[Extent, ...]:
    return tuple(shape) if isinstance(shape, tuple | list) else (shape,)


class Domain(ABC):
    """The values that one variable ranges over."""

    @abstractmethod
    def describe(self) -> str:
        """The domain in words, for a report."""

    @abstractmethod
    def sizes_named(self) -> list[str]:
        """The sizes that must be chosen before this variable."""

    @abstractmethod
    def drawn(self, draw: "DrawFn", sizes: Sizes) -> Any:
        """A value in floats, from Hypothesis's `draw`."""

    def strategy(self, **sizes: "int | Size") -> "SearchStrategy[Any]":
        """This domain as a Hypothesis strategy, given the sizes that it names."""
        from hypothesis import strategies as st

        ranges = {name: n if isinstance(n, Size) else Size(n, n) for name, n in sizes.items()}
        ordered = sizes_in_order(ranges | {"the domain": self})
        ordered.pop("the domain", None)

        @st.composite
        def values(draw: "DrawFn") -> Any:
            return self.drawn(draw, draw_sizes(draw, ordered))

        return values()


class Size(Domain):
    """A plain int from `low` to `high`, both included. Either may name another size."""

    def __init__(self, low: Extent, high: Extent) -> None:
        require_extent(low, "a Size's lower bound")
        require_extent(high, "a Size's upper bound")
        if not sizes_named(low) + sizes_named(high) and measure(low, {}) > measure(high, {}):
            raise InputError(f"Size({low}, {high}) is empty: its lower bound is above its upper")
        self.low, self.high = low, high

    def bounds(self, sizes: Sizes) -> tuple[int, int]:
        return measure(self.low, sizes), measure(self.high, sizes)

    def sizes_named(self) -> list[str]:
        return sizes_named(self.low) + sizes_named(self.high)

    def describe(self) -> str:
        return f"an integer from {spell(self.low)} to {spell(self.high)}"

    def drawn(self, draw: "DrawFn", sizes: Sizes) -> int:
        from hypothesis import strategies as st

        low, high = self.bounds(sizes)
        return draw(st.integers(low, high) if low <= high else st.nothing())


def sizes_in_order(variables: Mapping[str, Domain]) -> dict[str, Size]:
    """The sizes among some variables, each after those that its bounds name."""
    declared = {name: size for name, size in variables.items() if isinstance(size, Size)}
    for name, domain in variables.items():
        for size in domain.sizes_named():
            if size not in declared:
                raise InputError(f'{name} names "{size}", which is not a Size of this forall')
    order = TopologicalSorter({name: size.sizes_named() for name, size in declared.items()})
    try:
        return {name: declared[name] for name in order.static_order()}
    except CycleError as error:
        raise InputError(f"the sizes {' and '.join(error.args[1][1:])} bound each other") from None


def draw_sizes(draw: "DrawFn", ordered: Mapping[str, Size]) -> Sizes:
    sizes: dict[str, int] = {}
    for name, size in ordered.items():
        sizes[name] = size.drawn(draw, sizes)
    return sizes


class ArrayDomain(Domain):
    """A set of arrays, reached from the unit cube of the same shape.

    The search moves in the cube and decodes to floats. `snap` turns a float member into an exact
    one nearby, and `problem` decides membership exactly, so no witness rests on the decoding.
    """

    #: Whether a small move in the cube makes a small change in the value.
    is_continuous = True
    #: The share of the range that numbers of order 1 take up.
    unit = 1.0

    def __init__(self, shape: tuple[Extent, ...]) -> None:
        for extent in shape:
            require_extent(extent, "a shape's entry", least=1)
        self.shape = shape

    def sizes_named(self) -> list[str]:
        return [name for extent in self.shape for name in sizes_named(extent)]

    def of_shape(self) -> str:
        return f", shape ({', '.join(map(spell, self.shape))})" if self.shape else ""

    def drawn(self, draw: "DrawFn", sizes: Sizes) -> Any:
        from hypothesis import strategies as st

        shape = [measure(extent, sizes) for extent in self.shape]
        length = 2 * min(math.prod(shape), MOST_DRAWN)
        is_empty = min(shape, default=1) < 1
        data = draw(st.nothing() if is_empty else st.binary(min_size=length, max_size=length))
        [value] = self.decode(cube_from_bytes(data, math.prod(shape)).reshape(1, *shape), sizes)
        return int(value) if type(value) is np.int64 else value

    @abstractmethod
    def decode(self, cube: Array, sizes: Sizes) -> Array:
        """(batch, *shape) points of the unit cube -> (batch, *shape) members.

        A tape records it too, so a continuous one uses only what `tape.rows.Wires` has.
        """

    def given(self, instance: Mapping[str, Any]) -> "ArrayDomain":
        """The domain once the variables that its bounds name have these values."""
        return self

    def place(self, pattern: Array) -> Array:
        """The point of the cube whose member looks like a pattern of numbers in [-1, 1]."""
        return np.asarray((1 + pattern) / 2)

    def simple_values(self) -> list[float]:
        """The coordinates that a counterexample is shrunk towards, simplest first."""
        return [float(self.place(np.array(level))) for level in (0.0, 1.0)]

    def free(self, shape: tuple[int, ...]) -> Array:
        """Which coordinates of the cube are worth a finite difference."""
        return np.full(shape, self.is_continuous)

    @abstractmethod
    def snap(self, value: Array, rounding: Rounding) -> Any:
        """An exact member close to a float one."""

    @abstractmethod
    def problem(self, value: Array, sizes: Sizes) -> str | None:
        """Why an exact array of the right shape is not a member, or None if it is one."""


class Built(Domain):
    """An object made from other domains, such as a game from its kernels.

    `build` takes the parts by name, and any sizes that it asks for. It must work in every
    arithmetic. Witnesses store the parts.
    """

    def __init__(self, build: Callable[..., Any], /, **parts: Domain) -> None:
        for name, part in parts.items():
            if not isinstance(part, ArrayDomain | Built):
                raise InputError(
                    f"the part {name} must be a domain of arrays or a Built, not {part!r}; "
                    "declare sizes in forall"
                )
        self.build, self.parts = build, parts
        self.wanted_sizes = [name for name in required_parameters(build) if name not in parts]

    def sizes_named(self) -> list[str]:
        inner = [name for part in self.parts.values() for name in part.sizes_named()]
        return self.wanted_sizes + inner

    def describe(self) -> str:
        return "; ".join(f"{name}: {part.describe()}" for name, part in self.parts.items())

    def drawn(self, draw: "DrawFn", sizes: Sizes) -> Any:
        parts = {name: part.drawn(draw, sizes) for name, part in self.parts.items()}
        return self.build(**parts, **{name: sizes[name] for name in self.wanted_sizes})


def leaves(path: str, domain: Domain) -> Iterator[tuple[str, ArrayDomain]]:
    """The arrays of a variable, under paths such as "game.transitions"."""
    if isinstance(domain, ArrayDomain):
        yield path, domain
    elif isinstance(domain, Built):
        for name, part in domain.parts.items():
            yield from leaves(f"{path}.{name}", part)


def assemble(path: str, domain: Domain, instance: Mapping[str, Any]) -> Any:
    """A variable's value, from an instance's sizes and arrays."""
    if not isinstance(domain, Built):
        return instance[path]
    parts = {
        name: assemble(f"{path}.{name}", part, instance) for name, part in domain.parts.items()
    }
    return domain.build(**parts, **{name: instance[name] for name in domain.wanted_sizes})

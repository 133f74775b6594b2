"""The randomness of a trial: sampled, or enumerated with exact weights."""

import copy
import dataclasses
import math
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import partial
from typing import Any, Literal

import numpy as np
from flint import arb

from theorycheck.arithmetic import (
    Array,
    Exact,
    Number,
    exact,
    is_exact,
    may_be_one,
    number,
    to_float,
)
from theorycheck.arithmetic.arrays import binary
from theorycheck.arithmetic.mode import Uncertifiable, Undefined, current_run, float_mode
from theorycheck.arithmetic.recompile.modules import original_of

Shape = int | tuple[int, ...] | None
Kind = Literal["normal", "uniform"]
#: A mean over this many continuous draws can be integrated.
MOST_CONTINUOUS = 2


def _distribution(p: Number) -> Array:
    """Probabilities along the last axis, in floats."""
    floats = np.asarray(to_float(p))
    totals = floats.sum(axis=-1, keepdims=True)
    if not (floats.min() >= -1e-9 and abs(totals - 1).max() <= 1e-9):
        if np.isnan(floats).any():
            raise Undefined("a probability is undefined")
        raise ValueError(f"a draw needs probabilities that sum to 1, not {floats}")
    return np.asarray(np.maximum(floats, 0) / totals)


def _chance(p: Number) -> Any:
    floats = to_float(p)
    if not (floats.min() >= -1e-9 and floats.max() <= 1 + 1e-9):
        _distribution(np.stack([1 - floats, floats], axis=-1))
    return floats


def _plain(draws: Any) -> Any:
    return draws if np.ndim(draws) else int(draws)


class Draw(ABC):
    """A trial's only source of randomness."""

    @abstractmethod
    def categorical(self, p: Number, size: Shape = None) -> Any:
        """An index, drawn with the probabilities along the last axis of p."""

    @abstractmethod
    def bernoulli(self, p: Number, size: Shape = None) -> Any:
        """1 with probability p, and otherwise 0."""

    @abstractmethod
    def _counts(self, n: int, p: Number) -> Any:
        """`multinomial` for one number n and one vector p."""

    def multinomial(self, n: Any, p: Number) -> Any:
        """How often each outcome comes up in n draws from each vector along the last axis of p."""
        if np.ndim(p) == 1 and not np.ndim(n):
            return self._counts(n, p)
        totals, rows = np.broadcast_arrays(np.asarray(n)[..., None], p)
        counts = [self._counts(int(totals[i][0]), rows[i]) for i in np.ndindex(rows.shape[:-1])]
        return np.reshape(counts, rows.shape)

    def binomial(self, n: Any, p: Number, size: Shape = None) -> Any:
        """The successes in n draws, for each entry of p."""
        chances = np.asarray(p) if size is None else np.broadcast_to(p, size)
        pairs = np.stack([chances, np.asarray(1 - chances)], axis=-1)
        return _plain(self.multinomial(n, pairs)[..., 0])

    @abstractmethod
    def uniform(self, size: Shape = None) -> Number:
        """Uniform on [0, 1)."""

    @abstractmethod
    def normal(self, size: Shape = None) -> Number:
        """Standard normal."""

    @abstractmethod
    def simulate(self, function: Callable[..., Any], /, *arguments: Any, **options: Any) -> Any:
        """`function(*arguments, rng=generator, **options)`, run in floats, and so rounded."""


def _convert(x: Any, numbers: Callable[[Any], Any]) -> Any:
    """Apply `numbers` throughout lists, tuples, dicts and dataclasses."""
    if isinstance(x, list | tuple):
        items = [_convert(item, numbers) for item in x]
        return type(x)(*items) if hasattr(x, "_fields") else type(x)(items)
    if isinstance(x, Mapping):
        return {key: _convert(item, numbers) for key, item in x.items()}
    if dataclasses.is_dataclass(x) and not isinstance(x, type):
        converted = copy.copy(x)
        for name, item in getattr(x, "__dict__", {}).items():
            object.__setattr__(converted, name, _convert(item, numbers))
        return converted
    return numbers(x)


def _as_floats(sizes: list[float], x: Any) -> Any:
    """An argument of a simulation. The size of its largest number is added to `sizes`."""
    if not (isinstance(x, Exact | np.ndarray) and is_exact(x)):
        return original_of(x)
    floats = to_float(x)
    first: dict[float, Exact] = {}
    for entry, rounded in zip(np.ravel(exact(x)), np.ravel(floats), strict=True):
        if entry.is_finite and first.setdefault(rounded, entry).value != entry.value:
            raise Uncertifiable("floats cannot tell two numbers in a simulation's argument apart")
    sizes.append(_size(floats))
    return floats


def _size(floats: Array) -> float:
    return float(np.max(np.abs(floats), initial=1, where=np.isfinite(floats)))


def _as_data(x: Any) -> Any:
    """A draw is its own value, bit for bit."""
    return np.frompyfunc(binary, 1, 1)(x) if current_run() else x


def _as_rounded(sizes: list[float], x: Any) -> Any:
    """A simulation's floats as balls, good to a third of the digits of its largest number."""
    if not isinstance(x, float | np.floating | np.ndarray) or np.asarray(x).dtype.kind != "f":
        return x
    floats, run = np.asarray(x), current_run()
    assert run is not None
    run.has_rounded_data = True
    eps = float(np.finfo(floats.dtype).eps)
    radius = eps ** (1 / 3) * max([_size(floats), *sizes])

    def ball(entry: float) -> Exact:
        if not math.isfinite(entry):
            return Exact(math.nan)  # An infinity may be an overflow, and so says nothing.
        width = eps**0.75 * max(abs(entry), 1) if run.trusts_simulation else radius
        return Exact(arb(entry, width), ("float",))

    return np.frompyfunc(ball, 1, 1)(floats.astype(float))


class Sampler(Draw):
    """Random draws. One seed gives the same draws in floats and in an exact run."""

    def __init__(self, *seed: int) -> None:
        self._bits = np.random.PCG64(seed)
        # NumPy promises that RandomState's streams never change, so stored trials replay.
        self._random = np.random.RandomState(self._bits)

    def categorical(self, p: Number, size: Shape = None) -> Any:
        cumulative = _distribution(p).cumsum(axis=-1)
        shape = cumulative.shape[:-1] if size is None else size
        levels = np.asarray(self._random.random_sample(shape))[..., None] * cumulative[..., -1:]
        return _plain((cumulative <= levels).sum(axis=-1))

    def bernoulli(self, p: Number, size: Shape = None) -> Any:
        chance = _chance(p)
        levels = self._random.random_sample(chance.shape if size is None else size)
        return _plain(np.asarray(levels < chance).astype(int))

    def _counts(self, n: int, p: Number) -> Any:
        return self._random.multinomial(n, _distribution(p))

    def multinomial(self, n: Any, p: Number) -> Any:
        if np.ndim(p) == 1 or np.ndim(n):
            return super().multinomial(n, p)
        # Checking a row takes ten times as long as drawing from it, so check them all at once.
        laws = _distribution(p)
        if laws.shape[-1] == 2:
            # The same stream as row by row, where a count that must be 0 takes no draw.
            firsts, is_drawn = np.zeros(laws.shape[:-1], int), (laws[..., 0] > 0) & (n > 0)
            firsts[is_drawn] = self._random.binomial(int(n), laws[is_drawn, 0])
            return np.stack([firsts, int(n) - firsts], axis=-1)
        rows = laws.reshape(-1, laws.shape[-1])
        return np.reshape([self._random.multinomial(int(n), row) for row in rows], laws.shape)

    def uniform(self, size: Shape = None) -> Number:
        return _as_data(np.float64(self._random.random_sample(size)))

    def normal(self, size: Shape = None) -> Number:
        return _as_data(np.float64(self._random.standard_normal(size)))

    def simulate(self, function: Callable[..., Any], /, *arguments: Any, **options: Any) -> Any:
        sizes: list[float] = []
        if run := current_run():
            run.has_simulated = True
            call = function, arguments, options
            function, arguments, options = _convert(call, partial(_as_floats, sizes))
        with float_mode():
            output = function(*arguments, rng=np.random.Generator(self._bits), **options)
        return _convert(output, partial(_as_rounded, sizes)) if run else output


class TooManyOutcomes(BaseException):
    """The trial cannot be enumerated within the limit."""


class NeedsDraw(TooManyOutcomes):
    """The trial asks for one more continuous draw than it was given."""

    def __init__(self, kind: Kind) -> None:
        self.kind = kind


class _Path(Draw):
    """One way through a trial: follows the given choices, and then always the first."""

    def __init__(
        self, choices: list[int], limit: int, given: Sequence[tuple[Kind, Number]]
    ) -> None:
        self.choices, self.limit = choices, limit
        self._unused = {kind: [x for each, x in given if each == kind] for kind, _ in given}
        self.widths: list[int] = []
        self.weight = number(1)

    def _choose(self, width: int) -> int:
        self.widths.append(width)
        if math.prod(self.widths) > self.limit:
            raise TooManyOutcomes
        if len(self.choices) < len(self.widths):
            self.choices.append(0)
        return self.choices[len(self.widths) - 1]

    def _support(self, p: Array) -> Array:
        if not current_run():
            _distribution(p)
        elif (p < 0).any() or not may_be_one(p.sum()):
            raise Undefined("a draw's probabilities do not sum to 1")
        return np.flatnonzero(p > 0)

    def categorical(self, p: Number, size: Shape = None) -> Any:
        p = number(p)
        draws = np.zeros(p.shape[:-1] if size is None else size, dtype=int)
        rows = np.broadcast_to(p, (*draws.shape, p.shape[-1]))
        for index in np.ndindex(draws.shape):
            support = self._support(rows[index])
            draws[index] = support[self._choose(len(support))]
            self.weight = self.weight * rows[index][draws[index]]
        return _plain(draws)

    def bernoulli(self, p: Number, size: Shape = None) -> Any:
        p = number(p)
        return self.categorical(np.stack([np.asarray(1 - p), np.asarray(p)], axis=-1), size)

    def _counts(self, n: int, p: Number) -> Any:
        p = number(p)
        support = self._support(p)
        choice = self._choose(math.comb(n + len(support) - 1, n))
        counts = np.zeros(len(p), dtype=int)
        counts[support] = _composition(n, len(support), choice)
        self.weight = self.weight * _multinomial_mass(counts[support].tolist(), p[support])
        return counts

    def _continuous(self, kind: Kind, size: Shape) -> Number:
        unused, count = self._unused.get(kind, []), 1 if size is None else int(np.prod(size))
        if count > len(unused):
            raise NeedsDraw(kind) if count <= MOST_CONTINUOUS else TooManyOutcomes
        drawn = [unused.pop() for _ in range(count)]
        return drawn[0] if size is None else np.reshape(number(drawn), size)

    def uniform(self, size: Shape = None) -> Number:
        return self._continuous("uniform", size)

    def normal(self, size: Shape = None) -> Number:
        return self._continuous("normal", size)

    def simulate(self, function: Callable[..., Any], /, *arguments: Any, **options: Any) -> Any:
        raise TooManyOutcomes


def _composition(total: int, parts: int, index: int) -> list[int]:
    """The index-th way to split `total` into `parts` counts."""
    counts = []
    for remaining in range(parts - 1, 1, -1):
        count = 0
        while index >= (ways := math.comb(total - count + remaining - 1, remaining - 1)):
            index, count = index - ways, count + 1
        counts.append(count)
        total -= count
    return [*counts, index, total - index] if parts > 1 else [total]


def _multinomial_mass(counts: list[int], p: Array) -> Number:
    if not current_run():
        arrangements = math.lgamma(sum(counts) + 1) - sum(math.lgamma(n + 1) for n in counts)
        return math.exp(arrangements + np.log(p) @ counts)
    mass, left = exact(1), sum(counts)
    for count, chance in zip(counts, p, strict=True):
        mass, left = mass * math.comb(left, count) * chance**count, left - count
    return mass


def outcomes(
    trial: Callable[[Draw], Any], limit: int, given: Sequence[tuple[Kind, Number]] = ()
) -> Iterator[tuple[Number, Any]]:
    """(probability, what the trial returned) for each way that its draws can come out.

    Its continuous draws take the values that are `given`.
    """
    choices: list[int] = []
    while True:
        path = _Path(choices, limit, given)
        returned = trial(path)
        yield path.weight, returned
        while choices and choices[-1] == path.widths[len(choices) - 1] - 1:
            choices.pop()
        if not choices:
            return
        choices[-1] += 1

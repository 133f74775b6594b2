"""The few ways in which a real function is made to serve for exact numbers."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import Any

import numpy as np

from theorycheck.arithmetic.arrays import Array, exact
from theorycheck.arithmetic.complexes import Complex
from theorycheck.arithmetic.mode import Uncertifiable, leave_floats
from theorycheck.arithmetic.recompile import kinds
from theorycheck.arithmetic.scalar import Exact

Function = Callable[..., Any]


@dataclass(eq=False, slots=True)
class Standin:
    """What an exact run calls in place of a real function.

    `function` names only the parameters that it implements, as the real one names them, so any
    other is a TypeError. That becomes a refusal here, as does a TypeError about an exact number.
    """

    name: str
    function: Function
    #: For `float` and `int`, which NumPy then still accepts as a dtype.
    dtype: Any = None

    def __call__(self, /, *arguments: Any, **options: Any) -> Any:
        try:
            return self.function(*arguments, **options)
        except TypeError as error:
            # Python's message starts with the name of our function, which the user never called.
            reason = str(error).rpartition("() ")[2].replace("got an unexpected", "it has no")
            raise Uncertifiable(
                f"{self.name} has no exact form with these arguments ({reason}); "
                "give options by keyword, or write this step without them"
            ) from error


def with_out(function: Function) -> Function:
    """Add NumPy's keyword `out`."""

    def standin(*arguments: Any, out: Any = None, **options: Any) -> Any:
        result = function(*arguments, **options)
        if out is not None and np.shape(out) != np.shape(result):
            raise TypeError(f"`out` has the shape {np.shape(out)}, not {np.shape(result)}")
        return result if out is None else kinds.write_out(out, result)

    return standin


def _each(convert: Function, result: Any) -> Any:
    """Convert a result, or each of several."""
    if type(result) in (tuple, list):
        return type(result)(_each(convert, part) for part in result)
    return convert(result)


def _split(
    names: Sequence[str], arguments: tuple[Any, ...], options: dict[str, Any]
) -> tuple[list[Any], tuple[Any, ...]]:
    """The leading arguments, by position or by name, and the other positional ones."""
    missing = names[len(arguments) :]
    if not options.keys() >= set(missing):
        raise TypeError(f"it needs {' and '.join(missing)}")
    return [*arguments[: len(names)], *map(options.pop, missing)], arguments[len(names) :]


def moving(function: Function) -> Function:
    """For a function that only moves entries: NumPy's own, with any filling made real."""

    def standin(*arguments: Any, **options: Any) -> Any:
        wants_reals = options.get("dtype") is not None and kinds.is_real_dtype(options["dtype"])
        if wants_reals:
            del options["dtype"]
        arguments = _each(kinds.without_floats, arguments)
        options = {name: _each(kinds.without_floats, x) for name, x in options.items()}
        has_reals = kinds.holds_reals([*arguments, *options.values()])
        target = arguments[0] if arguments and isinstance(arguments[0], np.ndarray) else None

        def finished(x: Any) -> Any:
            if not isinstance(x, np.ndarray):
                return kinds.as_reals(x) if type(x) is Exact else kinds.without_floats(x)
            if x.dtype.kind == "f" and np.array_equal(x, x.round()) and (abs(x) < 2**53).all():
                # No float went in, so NumPy made these from integers, as in np.append([], 1).
                return kinds.as_reals(x.astype(np.int64))
            is_view = target is not None and np.may_share_memory(x, target)
            if wants_reals or (has_reals and x.dtype == object and not is_view):
                return kinds.as_reals(x)
            return kinds.without_floats(x)

        result = function(*arguments, **options)
        if result is None and has_reals and target is not None and target.dtype == object:
            target[...] = kinds.as_reals(target)
        return _each(finished, result)

    return standin


def _ranked(entries: list[Any]) -> tuple[Array, list[Any]]:
    """The rank of each entry, as a float that is NaN if it is, and one entry of each rank."""
    is_complex = any(isinstance(x, Complex) for x in entries)
    keys = [(x.real, x.imag) if is_complex else x for x in entries]
    defined = [i for i, x in enumerate(entries) if not (type(x) is Exact and x.is_nan())]
    order = sorted(defined, key=keys.__getitem__)
    ranks, distinct = np.full(len(entries), np.nan), [entries[i] for i in order[:1]]
    ranks[order[:1]] = 0
    for previous, i in pairwise(order):
        if keys[i] != keys[previous]:
            distinct.append(entries[i])
        ranks[i] = len(distinct) - 1
    return ranks, distinct


def ordering(function: Function, *names: str) -> Function:
    """For a function that only compares the entries of the named arguments.

    NumPy's own runs on their ranks, so ties and NaN end up where they do in floats.
    """

    def standin(*arguments: Any, **options: Any) -> Any:
        data, settings = _split(names, arguments, options)
        arrays = [kinds.as_array(x) for x in data]
        if all(x.dtype != object for x in arrays):
            return function(*arrays, *settings, **options)
        convert = kinds.as_reals if kinds.holds_reals(arrays) else kinds.widen
        ranks, distinct = _ranked([entry for x in arrays for entry in convert(x).flat])
        parts = np.split(ranks, np.cumsum([x.size for x in arrays])[:-1])
        parts = [part.reshape(x.shape) for part, x in zip(parts, arrays, strict=True)]
        table = np.fromiter([*distinct, Exact(np.nan)], dtype=object)

        def entries(x: Any) -> Any:
            is_ranks = np.asarray(x).dtype.kind == "f"
            return table[np.nan_to_num(x, nan=-1).astype(int)] if is_ranks else x

        return _each(entries, function(*parts, *settings, **options))

    return standin


def compute(
    real: Function, on_reals: Function, data: Sequence[Any], dtype: Any = None, wide: bool = True
) -> Any:
    """`real(*data)`, with no rounding and no overflow.

    On whole numbers NumPy's own function runs, and tells what kind of number the result is.
    With `wide` it runs on Python's integers too, to see whether it has overflowed.
    """
    data = [kinds.as_operand(x) for x in data]
    wants_reals = dtype is not None and kinds.is_real_dtype(dtype)
    if not wants_reals and not kinds.holds_reals(data):
        is_long = any(np.asarray(x).dtype == object for x in data)
        samples = [np.ones(np.shape(x), np.int64) for x in data] if is_long else data
        try:
            with np.errstate(all="ignore"):
                result = real(*samples, **({} if dtype is None else {"dtype": dtype}))
        except OverflowError:
            result, is_long = np.int64(0), True
        found = np.asarray(result).dtype
        if found.kind in "iu" and wide:
            whole = real(*map(kinds.widen, data))
            if not is_long and kinds.fits(whole, found):
                return result
            leave_floats()
            return kinds.as_integers(whole)[()]
        if not kinds.is_real_dtype(found) and not is_long:
            return result
    elif dtype is not None and not wants_reals:
        raise TypeError(f"it would cast reals to {np.dtype(dtype)}, so use astype first")
    # With a dtype, a complex eigenvalue is refused.
    convert = exact if wants_reals else kinds.as_reals
    result = on_reals(*(np.asarray(convert(x)) for x in data))
    return result if np.asarray(result).dtype == bool else kinds.as_reals(result)


def summing(function: Function, *names: str) -> Function:
    """For a function made of sums and products of the named arguments, which takes objects."""

    def standin(*arguments: Any, dtype: Any = None, **options: Any) -> Any:
        data, settings = _split(names, arguments, options)
        if any(isinstance(x, np.ndarray | np.dtype | type) for x in settings):
            raise TypeError("a dtype or an output is given by position")

        def apply(*operands: Any, **typed: Any) -> Any:
            return function(*operands, *settings, **options, **typed)

        return compute(apply, apply, data, dtype)

    return standin

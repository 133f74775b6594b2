"""The patterns of a stored witness, in words. Each is read off the exact values."""

import math
from collections import Counter
from collections.abc import Iterator
from fractions import Fraction
from itertools import groupby, pairwise
from typing import Any

import numpy as np

from theorycheck.arithmetic import Array
from theorycheck.findings.words import listing
from theorycheck.results import Witness

#: Fewer entries are read faster than a sentence about them, and more take long to examine.
_FEWEST, _MOST = 3, 50_000
#: Any few numbers fit some formula.
_FEWEST_FOR_A_FORMULA = 4
_MOST_EXCEPTIONS, _MOST_RUNS, _LONGEST_CLAUSE = 3, 3, 160
#: A clause with more characters than this for each entry is no help beside the entries.
_PER_ENTRY = 9


def _arrays(witness: Witness, prefix: str = "") -> Iterator[tuple[str, Array]]:
    for name, value in witness.items():
        if isinstance(value, dict):
            yield from _arrays(value, f"{prefix}{name}.")
        elif _FEWEST <= (texts := np.array(value, dtype=object)).size <= _MOST:
            try:
                yield prefix + name, np.frompyfunc(Fraction, 1, 1)(texts)
            except ValueError:
                continue  # An enclosure has no exact value.


def _row(values: Any) -> str:
    return f"({', '.join(map(str, values))})"


def _but_for(name: str, array: Array, usual: Any) -> str | None:
    """The entries or rows that differ from the usual ones, or None if they are not few."""
    differs = array != usual
    places = np.argwhere(differs).tolist()
    if not places:
        return ""
    if array.ndim > 1 and len(places) > 1 and array.shape[-1] <= 6:
        rows = np.argwhere(differs.any(axis=-1)).tolist()
        if len(rows) < len(places) and len(rows) <= min(2, differs[..., 0].size / 3):
            return " except that " + listing([f"{name}{at} = {_row(array[*at])}" for at in rows])
    if len(places) > min(_MOST_EXCEPTIONS, array.size / 3):
        return None
    return " except that " + listing([f"{name}{at} = {array[*at]}" for at in places])


def _nearly_constant(name: str, array: Array) -> Iterator[str]:
    [(usual, _)] = Counter(array.flat).most_common(1)
    if (exceptions := _but_for(name, array, usual)) is not None:
        yield f"every entry of {name} is {usual}{exceptions}"


def _is_rounded_root(entry: Fraction, square: Fraction, places: int) -> bool:
    """Whether the entry is a nearest decimal with so many places to the root of `square`."""
    half = Fraction(1, 2 * 10**places)
    is_decimal = (entry * 10**places).denominator == 1
    return is_decimal and entry > 0 and (entry - half) ** 2 <= square <= (entry + half) ** 2


def _over(numerator: Fraction, denominator: str) -> str:
    if numerator.denominator == 1:
        return f"{numerator}/{denominator}"
    return f"{numerator.numerator}/({numerator.denominator} {denominator})"


def _formulas(entries: list[Fraction]) -> Iterator[str]:
    """What the t-th entry is, from t = 1."""
    first, second = entries[:2]
    numbered = list(enumerate(entries, 1))
    if first == 0 or first == second:
        return
    for power, denominator in ((1, "t"), (2, "t^2")):
        if all(x * t**power == first for t, x in numbered):
            yield _over(first, denominator)
    ratio = second / first
    if ratio and all(b == a * ratio for a, b in pairwise(entries)):
        base = str(ratio) if ratio > 0 and ratio.denominator == 1 else f"({ratio})"
        yield f"{first} * " * (first != 1) + f"{base}^(t-1)"
    for places in range(2, 13):
        if all(_is_rounded_root(x, first**2 / t, places) for t, x in numbered):
            yield f"{_over(first, 'sqrt(t)')} rounded to {places} decimal places"


def _sequence(name: str, array: Array) -> Iterator[str]:
    entries, n = list(array.flat), array.size
    if n < _FEWEST_FOR_A_FORMULA or n != max(array.shape):
        return
    step = entries[1] - entries[0]
    if step and all(b - a == step for a, b in pairwise(entries)):
        yield f"{name} goes from {entries[0]} to {entries[-1]} in equal steps of {abs(step)}"
    for order, origin in ((entries, ""), (entries[::-1], " from the end")):
        for formula in _formulas(order):
            yield f"for t = 1 to {n}, the t-th entry of {name}{origin} is {formula}"
    runs = [(x, len(list(run))) for x, run in groupby(entries)]
    if 1 < len(runs) <= min(_MOST_RUNS, n / 2):
        parts = [f"{x} ({length} times)" if length > 1 else str(x) for x, length in runs]
        yield f"{name} is {', then '.join(parts)}"
    for period in range(2, min(4, n // 2) + 1):
        if len(runs) > 1 and entries[period:] == entries[:-period]:
            yield f"{name} repeats {_row(entries[:period])}"


def _permutation(name: str, matrix: Array) -> Iterator[str]:
    n, images = len(matrix), matrix.argmax(axis=1).tolist()
    if sorted(images) != list(range(n)) or (matrix != np.eye(n, dtype=int)[images]).any():
        return
    orbit = [0]
    while images[orbit[-1]] != 0:
        orbit.append(images[orbit[-1]])
    if len(orbit) < n:
        yield f"{name} is the permutation matrix with its 1s in columns {_row(images)}"
    elif n > 6 and orbit == list(range(n)):
        yield f"{name} is the cycle with {name}[i, (i + 1) mod {n}] = 1, and 0 elsewhere"
    else:
        path = " -> ".join(map(str, [*orbit, 0]))
        yield f"{name} is the permutation matrix of the cycle {path}, from row to column"


def _square(name: str, matrix: Array) -> Iterator[str]:
    identity, diagonal = np.eye(len(matrix), dtype=int), matrix.diagonal()
    if (exceptions := _but_for(name, matrix, identity)) is not None:
        yield f"{name} is the identity matrix{exceptions}"
    if (matrix == identity * diagonal).all():
        yield f"{name} is diagonal, with the entries {_row(diagonal)}"
    elif len(matrix) > 2 and (matrix == np.where(identity, matrix[0, 0], matrix[0, 1])).all():
        yield f"{name} has {matrix[0, 0]} on its diagonal and {matrix[0, 1]} elsewhere"
    yield from _permutation(name, matrix)


def _matrix(name: str, array: Array) -> Iterator[str]:
    if array.ndim < 2 or array.size == max(array.shape) or not array.any():
        return
    rows = array.reshape(-1, array.shape[-1])
    [(usual, _)] = Counter(map(tuple, rows)).most_common(1)
    if len(usual) > 1 and (exceptions := _but_for(name, array, np.array(usual))) is not None:
        yield f"every row of {name} is {_row(usual)}{exceptions}"
    if array.ndim > 2:
        return
    if array.shape[0] == array.shape[1]:
        yield from _square(name, array)
    i, j = np.argwhere(array != 0)[0]
    left, right = array[:, j], array[i] / array[i, j]
    if (np.outer(left, right) == array).all():
        product = f"{name} has rank one: it is the column {_row(left)} times the row {_row(right)}"
        yield product if len(product) <= _LONGEST_CLAUSE else f"{name} has rank one"


def _clauses(name: str, array: Array, earlier: dict[str, Array]) -> Iterator[str]:
    """Everything that can be said about one array."""
    yield from _nearly_constant(name, array)
    yield from _sequence(name, array)
    yield from _matrix(name, array)
    for other, values in earlier.items():
        exceptions = _but_for(name, array, values) if values.shape == array.shape else None
        if exceptions is not None:
            yield f"{name} equals {other}{exceptions}"


def _common_denominator(name: str, array: Array) -> str:
    """Fractions in their lowest terms hide it."""
    denominators = {x.denominator for x in array.flat} - {1}
    if not 2 < len(denominators) < 40 or (common := math.lcm(*denominators)) > 1000:
        return ""
    if array.ndim == 1 and array.size <= 24:
        return f"{name} is {_row(array * common)} / {common}"
    return f"the entries of {name} are whole multiples of 1/{common}"


def pattern_of(witness: Witness) -> str:
    """The shortest clause for each array that has one. Indices in brackets count from 0."""
    constant: dict[Fraction, list[str]] = {}
    earlier: dict[str, Array] = {}
    said = []
    for name, array in _arrays(witness):
        if (array == array.flat[0]).all():
            constant.setdefault(array.flat[0], []).append(name)
            continue
        clause = min(_clauses(name, array, earlier), key=len, default="")
        clause = clause or _common_denominator(name, array)
        if 0 < len(clause) <= min(_LONGEST_CLAUSE, _PER_ENTRY * array.size + len(name)):
            said.append(clause)
        earlier[name] = array
    said += [f"every entry of {listing(names)} is {value}" for value, names in constant.items()]
    return "; ".join(said)

"""What the readers share: located errors, exact numbers, rounded distributions, and limits."""

from dataclasses import dataclass
from math import prod

import numpy as np
from flint import fmpq

from theorycheck.arithmetic import Array, Exact
from theorycheck.arithmetic.text import PastLimit, quoted, read_rational
from theorycheck.errors import InputError

MAX_BYTES = 100_000_000
#: The most numbers in one table, such as the transitions. A sparse one's zeros do not count.
MAX_TABLE = 20_000_000
#: The most states, or actions or observations of one player.
MAX_COUNT = 100_000
MAX_PLAYERS = 20
MAX_HORIZON = 1_000

#: Any row may miss 1 by the first. It may miss by the second if its few decimals explain that.
ALWAYS_ROUNDING, NEVER_ROUNDING = fmpq(1, 100_000), fmpq(1, 200)

_LARGEST = fmpq(10**100)


class Fault(Exception):
    """Something is wrong in a file. The reader that catches this knows where."""

    def __init__(self, message: str, word: str = "") -> None:
        super().__init__(message)
        #: The word to blame, if it is one word.
        self.word = word


@dataclass(frozen=True)
class Source:
    name: str
    text: str

    def error(self, offset: int, message: object) -> InputError:
        """An error at a position in the text; one past the end is put on the last line."""
        line = self.text.count("\n", 0, min(offset, len(self.text.rstrip()))) + 1
        return InputError(f"{self.name}, line {line}: {message}")


def expected(what: str, word: str) -> Fault:
    return Fault(f"expected {what}, found {quoted(word) if word else 'nothing'}", word)


def is_whole(word: str) -> bool:
    return word.isascii() and word.isdigit()


def whole(word: str) -> int:
    """The value of a string of digits. A very long one is simply larger than every limit."""
    return int(word) if len(word) < 30 else 10**30


def count(word: str, what: str, limit: int = MAX_COUNT) -> int:
    if not is_whole(word) or not 1 <= whole(word) <= limit:
        raise expected(f"the number of {what}, from 1 to the limit of {limit:,}", word)
    return int(word)


def rational(word: str, what: str = "a number") -> fmpq:
    try:
        value = read_rational(word)
    except PastLimit as error:
        raise Fault(str(error), word) from None
    except InputError:
        raise expected(what, word) from None
    if abs(value) > _LARGEST:
        raise expected("a number of at most 1e100 in size, which is the limit", word)
    return value


def require_table(shape: tuple[int, ...], what: str) -> None:
    if prod(shape) > MAX_TABLE:
        sizes = " x ".join(f"{size:,}" for size in shape)
        raise Fault(f"{what} would need {sizes} numbers, and the limit is {MAX_TABLE:,}")


def normalise(row: Array) -> None:
    """Make a row of rationals sum to 1 exactly, in place, if it misses only by rounding."""
    total = row.sum()
    if total == 1:
        return
    given = np.flatnonzero(row)
    miss = abs(total - 1)
    if miss > ALWAYS_ROUNDING and not (miss <= NEVER_ROUNDING and miss < _rounding(row[given])):
        raise Fault(f"sum to {float(total):.10g}, expected 1")
    row[given] = row[given] / total


def _rounding(decimals: Array) -> fmpq:
    """The most that a sum can be off, if each term was rounded to the finest place written."""
    places = (p for p in range(20) if all(10**p % int(number.q) == 0 for number in decimals))
    return fmpq(len(decimals), 2 * 10 ** next(places, 20))


def convert(rationals: Array, exact: bool) -> Array:
    """A reader's array, which holds FLINT rationals and plain zeros, as exact numbers or floats."""
    if not exact:
        return rationals.astype(float)
    return np.asarray(np.frompyfunc(lambda number: Exact(fmpq(number)), 1, 1)(rationals))

"""The one reader of numbers that come as text: from the command line, examples, results, games."""

import re

from flint import fmpq, fmpz

from theorycheck.errors import InputError

#: A few characters of exponent could ask for gigabytes of digits. Digits written out are no risk.
MAX_EXPONENT = 10_000
#: Lists of numbers must be nested less deep than this, where NumPy's arrays run out of axes.
MAX_DEPTH = 64
TOO_DEEP = f"lists are nested past the limit of {MAX_DEPTH - 1} deep"

_DECIMAL = re.compile(r"([+-]?)(?=\.?\d)(\d*+)\.?(\d*+)(?:[eE]([+-]?\d++))?", re.ASCII)
_EXPONENT = re.compile(r"[\d._][eE]_*+([+-]?_*+\d[\d_]*+)(?:/\d++)?\s*+$", re.ASCII)
_FRACTION = re.compile(r"([+-]?)(\d++)/(0*+[1-9]\d*+)", re.ASCII)


class PastLimit(InputError):
    """The text is a number, but one that is refused."""


def quoted(word: str) -> str:
    return repr(word if len(word) <= 40 else word[:40] + "...")


def require_small_exponent(text: str) -> None:
    """Text that is no number passes. So does an enclosure, which is never expanded."""
    match = _EXPONENT.search(text)
    # As a float, because `int` has its own limit on the number of digits.
    if match and abs(float(match[1].replace("_", ""))) > MAX_EXPONENT:
        raise PastLimit(f"the exponent of {quoted(text)} is past the limit of {MAX_EXPONENT:,}")


def read_rational(text: str) -> fmpq:
    """The exact value of a decimal such as -.5e3, or of a fraction such as 2/3."""
    if match := _DECIMAL.fullmatch(text):
        sign, before, after, exponent = match.groups()
        require_small_exponent(text)
        value = fmpz(before + after) * fmpq(10) ** (int(float(exponent or 0)) - len(after))
    elif match := _FRACTION.fullmatch(text):
        sign, value = match[1], fmpq(fmpz(match[2]), fmpz(match[3]))
    else:
        raise InputError(f"{quoted(text)} is not a number")
    return -value if sign == "-" else value


def read_typed(text: str) -> fmpq:
    """As `read_rational`, with the spaces and underscores that Python allows."""
    return read_rational(text.strip().replace("_", ""))

"""Exact numbers, which results hold as text, in forms that fit a line or a table's cell."""

import re
from decimal import MAX_EMAX, MIN_EMIN, Context, Decimal
from typing import Any

from theorycheck.results import Series

MINUS = "\N{MINUS SIGN}"
TIMES = "\N{MULTIPLICATION SIGN}"

#: The most characters of a fraction in a table, and in a sentence.
CELL_WIDTH = 17
LINE_WIDTH = 40
MAX_DIGITS = 30

_DECIMAL = r"-?\d+(?:\.\d+)?(?:e[+-]?\d{1,15})?"
_FRACTION = re.compile(rf"({_DECIMAL})(?:/(0*[1-9]\d*))?")
_ENCLOSURE = re.compile(rf"\[(?:({_DECIMAL}) )?\+/- ({_DECIMAL})\]")
_SUPERSCRIPTS = str.maketrans("-0123456789", "⁻⁰¹²³⁴⁵⁶⁷⁸⁹")


def value_of(number: Any) -> Decimal | None:
    """A fraction's value or an enclosure's midpoint, however large. None for anything else."""
    if fraction := _FRACTION.fullmatch(str(number)):
        return _rounding(2 * MAX_DIGITS).divide(Decimal(fraction[1]), Decimal(fraction[2] or 1))
    if enclosure := _ENCLOSURE.fullmatch(str(number)):
        return Decimal(enclosure[1] or 0)
    return None


def quotient(above: Decimal, below: Decimal) -> Decimal:
    """However large or small."""
    return _rounding(2 * MAX_DIGITS).divide(above, below)


def approximate(value: Decimal | float, digits: int = 3) -> str:
    """At most so many significant digits, with a power of ten for very large and small numbers."""
    rounded = Decimal(value).normalize(_rounding(digits))
    if not rounded:
        return "0"
    exponent = rounded.adjusted()
    if -4 <= exponent < max(6, digits):
        return f"{rounded:{',' if exponent > 3 else ''}f}".replace("-", MINUS)
    mantissa = f"{rounded:e}".partition("e")[0]
    power = power_of_ten(exponent)
    return power if mantissa == "1" else f"{mantissa.replace('-', MINUS)}{TIMES}{power}"


def power_of_ten(exponent: int) -> str:
    return "10" + str(exponent).translate(_SUPERSCRIPTS)


def at_least(value: float, digits: int = 3) -> str:
    """Rounded down, so that "at least this" stays true."""
    context = _rounding(digits)
    context.rounding = "ROUND_FLOOR"
    return approximate(context.plus(Decimal(f"{value:.12g}")), digits)


def short(number: Any, width: int = CELL_WIDTH, digits: int = 6) -> str:
    """The number itself if it fits, else a decimal marked as rounded."""
    text = {"inf": "∞", "-inf": "-∞"}.get(str(number), str(number))
    value = value_of(text)
    if value is None:
        return text.replace("-∞", MINUS + "∞") if len(text) <= 60 else text[:59] + "…"
    if len(text) <= width and not text.startswith("["):
        return text.replace("-", MINUS)
    return "≈ " + approximate(value, digits)


def in_full(number: Any, digits: int = 6) -> str:
    """As `short`, with more room, and with the decimal beside a fraction that is hard to judge."""
    shown = short(number, LINE_WIDTH, digits)
    value = value_of(number)
    if value is None or "/" not in shown or len(shown) <= 5:
        return shown
    is_exact = _rounding(digits).plus(value) == value
    return f"{shown} {'=' if is_exact else '≈'} {approximate(value, digits)}"


def told_apart(first: str, second: str, *, brief: bool = False) -> tuple[str, str]:
    """Two numbers, with enough digits to show that they differ, if they do."""
    a, b = value_of(first), value_of(second)
    digits = 4 if brief else 6
    if a is not None and b is not None and a != b:
        while digits < MAX_DIGITS and approximate(a, digits - 1) == approximate(b, digits - 1):
            digits += 1
    if brief:
        return short(first, 13, digits), short(second, 13, digits)
    return in_full(first, digits), in_full(second, digits)


def slope_text(series: Series) -> str:
    """The fitted slope and its interval."""
    if series.slope is None:
        return "none"
    text = f"{series.slope:z.2f}"
    if series.slope_low is not None and series.slope_high is not None:
        text += f" ({series.slope_low:z.2f} to {series.slope_high:z.2f})"
    return text.replace("-", MINUS)


def _rounding(digits: int) -> Context:
    return Context(prec=digits, Emax=MAX_EMAX, Emin=MIN_EMIN)

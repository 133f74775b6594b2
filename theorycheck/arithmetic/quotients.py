"""Quotients of polynomials in k: most of what happens along a family.

Those that the search invents are stored as text. Reading it back runs no code, and knows only whole
numbers, k, the four operations and whole powers.
"""

from __future__ import annotations

import ast
import math
import operator
from dataclasses import dataclass
from fractions import Fraction
from typing import Any

from flint import fmpz_poly

from theorycheck.arithmetic.text import quoted
from theorycheck.errors import InputError

#: A few characters could otherwise ask for gigabytes.
_MOST_CHARACTERS, _MOST_DEGREE, _MOST_BITS = 2000, 64, 4000


@dataclass(frozen=True)
class Quotient:
    """In lowest terms, with a denominator that is positive for large k."""

    above: fmpz_poly
    below: fmpz_poly

    @staticmethod
    def of(above: fmpz_poly, below: fmpz_poly) -> Quotient:
        if below.is_zero():
            raise ZeroDivisionError("division by zero")
        common = above.gcd(below) * (1 if below.leading_coefficient() > 0 else -1)
        return Quotient(above // common, below // common)

    @staticmethod
    def term(factor: Fraction | int, power: int = 0) -> Quotient:
        """factor * k**power."""
        above = fmpz_poly([0] * max(power, 0) + [factor.numerator])
        return Quotient.of(above, fmpz_poly([0] * max(-power, 0) + [factor.denominator]))

    def __add__(self, other: Quotient) -> Quotient:
        above = self.above * other.below + other.above * self.below
        return Quotient.of(above, self.below * other.below)

    def __neg__(self) -> Quotient:
        return Quotient(-self.above, self.below)

    def __sub__(self, other: Quotient) -> Quotient:
        return self + -other

    def __mul__(self, other: Quotient) -> Quotient:
        return Quotient.of(self.above * other.above, self.below * other.below)

    def __truediv__(self, other: Quotient) -> Quotient:
        return Quotient.of(self.above * other.below, self.below * other.above)

    def __pow__(self, power: int) -> Quotient:
        return Quotient(self.above**power, self.below**power)

    @property
    def sign(self) -> int:
        """For all large k."""
        leading = self.above.leading_coefficient()
        return int(leading > 0) - int(leading < 0)

    @property
    def degree(self) -> int:
        return int(max(self.above.degree(), self.below.degree()))

    @property
    def limit(self) -> Fraction | float:
        """As k grows."""
        top = self.below.degree()
        if self.above.degree() > top:
            return self.sign * math.inf
        return Fraction(int(self.above[top]), int(self.below[top]))

    def at(self, k: Any) -> Any:
        """The value at a Fraction, or at an exact number, which may be a symbol."""
        above, below = (
            sum((int(c) * k**power for power, c in enumerate(each.coeffs())), 0 * k)
            for each in (self.above, self.below)
        )
        return above / below

    def __str__(self) -> str:
        limit = self.limit
        if self.degree and limit and isinstance(limit, Fraction):
            rest = self - Quotient.term(limit)
            return f"{limit} - {-rest}" if rest.sign < 0 else f"{limit} + {rest}"
        above, below = _written(self.above), _written(self.below)
        if below == "1":
            return above
        above = f"({above})" if " " in above else above
        is_plain = " " not in below and "*k" not in below
        return f"{above}/{below}" if is_plain else f"{above}/({below})"


def _written(polynomial: fmpz_poly) -> str:
    terms = []
    for power, factor in enumerate(polynomial.coeffs()):
        if factor and power:
            lead = {"1": "", "-1": "-"}.get(str(factor), f"{factor}*")
            terms.append(f"{lead}k" + f"**{power}" * (power > 1))
        elif factor:
            terms.append(str(factor))
    return " + ".join(reversed(terms)).replace("+ -", "- ") or "0"


_OPERATIONS = {
    ast.Add: operator.add,
    ast.Sub: operator.sub,
    ast.Mult: operator.mul,
    ast.Div: operator.truediv,
}


def _value(node: ast.expr) -> Quotient:
    match node:
        case ast.Constant(int(number)):
            found = Quotient.term(number)
        case ast.Name("k"):
            found = Quotient.term(1, 1)
        case ast.UnaryOp(ast.USub(), operand):
            found = -_value(operand)
        case ast.BinOp(left, ast.Pow(), ast.UnaryOp(ast.USub(), exponent)):
            found = Quotient.term(1) / _value(ast.BinOp(left, ast.Pow(), exponent))
        case ast.BinOp(left, ast.Pow(), ast.Constant(int(power))) if power <= _MOST_DEGREE:
            found = _value(left) ** power
        case ast.BinOp(left, operation, right) if type(operation) in _OPERATIONS:
            found = _OPERATIONS[type(operation)](_value(left), _value(right))
        case _:
            raise ValueError("it may hold whole numbers, k, + - * / and small whole powers")
    bits = max(found.above.height_bits(), found.below.height_bits())
    if found.degree > _MOST_DEGREE or bits > _MOST_BITS:
        raise ValueError("it is too large")
    return found


def read_quotient(text: object) -> Quotient:
    """Raises InputError."""
    try:
        if len(str(text)) > _MOST_CHARACTERS:
            raise ValueError("it is too long")
        return _value(ast.parse(str(text), mode="eval").body)
    except (ValueError, SyntaxError, ZeroDivisionError, RecursionError, MemoryError) as error:
        raise InputError(f"{quoted(str(text))} is not a formula in k: {error}") from None

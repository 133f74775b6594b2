"""Values that depend on a family's k, compared for all large k."""

from __future__ import annotations

from collections.abc import Callable
from fractions import Fraction
from functools import cached_property, lru_cache
from typing import Any, NoReturn

import sympy
from flint import fmpq
from sympy.series.gruntz import sign as sign_at_infinity

from theorycheck.arithmetic.mode import Uncertifiable
from theorycheck.arithmetic.quotients import Quotient
from theorycheck.arithmetic.values import Value

K = sympy.Symbol("k", positive=True, integer=True)
_REAL_K = sympy.Symbol("k", positive=True)
#: Past this, a polynomial is better left as a product.
_MOST_DEGREE = 200


def to_sympy(x: Value) -> Any:
    if type(x) is fmpq:
        return sympy.Rational(int(x.p), int(x.q))
    if type(x) is float:
        return sympy.sympify(x)
    if isinstance(x, Eventual):
        return x.expression
    raise Uncertifiable("an irrational number computed earlier cannot be handed to SymPy")


def _value_of(expression: Any) -> Value:
    if expression.is_Rational:
        return fmpq(expression.p, expression.q)
    return Eventual(expression)


def _quotient(x: Value) -> Quotient | None:
    if type(x) is fmpq:
        return Quotient.term(Fraction(int(x.p), int(x.q)))
    return x.quotient if isinstance(x, Rational) and x.quotient.degree <= _MOST_DEGREE else None


def _operator(combine: Callable[[Any, Any], Any]) -> Callable[[Any, Value], Value]:
    def method(self: Eventual, other: Value) -> Value:
        if (a := _quotient(self)) and (b := _quotient(other)):
            return _reduced(combine(a, b))
        return _value_of(combine(self.expression, to_sympy(other)))

    return method


class Eventual:
    """An expression in k made of arithmetic, powers, exp and log.

    Such an expression cannot oscillate, so it has one sign for all large k.
    """

    def __init__(self, expression: Any) -> None:
        self.expression = expression

    __add__ = __radd__ = _operator(lambda a, b: a + b)
    __mul__ = __rmul__ = _operator(lambda a, b: a * b)
    __truediv__ = _operator(lambda a, b: a / b)
    __rtruediv__ = _operator(lambda a, b: b / a)

    def __pow__(self, exponent: Value | int) -> Value:
        power = exponent if isinstance(exponent, int) else to_sympy(exponent)
        return _value_of(self.expression**power)

    def __neg__(self) -> Eventual:
        return Eventual(-self.expression)

    def log(self) -> Value:
        return _value_of(sympy.log(self.expression))

    def exp(self) -> Value:
        return _value_of(sympy.exp(self.expression))

    def __getattr__(self, name: str) -> NoReturn:
        if name.startswith("_"):
            raise AttributeError(name)
        raise Uncertifiable(f"{name} cannot be followed along a family")

    def whole_part(self) -> NoReturn:
        raise Uncertifiable("an expression in k cannot be rounded")

    def sign(self) -> int:
        return _eventual_sign(self.expression)

    def __str__(self) -> str:
        return str(sympy.factor(self.expression))


class Rational(Eventual):
    """A quotient of polynomials, kept in lowest terms by FLINT. SymPy would let it swell."""

    def __init__(self, quotient: Quotient) -> None:
        self.quotient = quotient

    @cached_property
    def expression(self) -> Any:
        return _factored(self.quotient.above) / _factored(self.quotient.below)

    def __pow__(self, exponent: Value | int) -> Value:
        if isinstance(exponent, int) and 0 <= exponent * self.quotient.degree <= _MOST_DEGREE:
            return _reduced(self.quotient**exponent)
        return super().__pow__(exponent)

    def __neg__(self) -> Eventual:
        return Rational(-self.quotient)

    def sign(self) -> int:
        return self.quotient.sign


def _factored(polynomial: Any) -> Any:
    content, factors = polynomial.factor()
    powers = (
        sympy.Add(*(int(c) * K**i for i, c in enumerate(factor.coeffs()))) ** count
        for factor, count in factors
    )
    return sympy.Mul(int(content), *powers)


def _reduced(x: Quotient) -> Value:
    return Rational(x) if x.degree else fmpq(x.above[0], x.below[0])


def symbol() -> Eventual:
    """The family's k itself."""
    return Rational(Quotient.term(1, 1))


def lift(x: fmpq) -> Eventual:
    return Eventual(to_sympy(x))


@lru_cache(maxsize=4096)
def _eventual_sign(expression: Any) -> int:
    if expression.is_positive or expression.is_negative:
        return 1 if expression.is_positive else -1
    numerator, denominator = sympy.cancel(expression).as_numer_denom()
    if numerator == 0:
        return 0
    if expression.is_rational_function(K):
        leading = sympy.LC(numerator, K) / sympy.LC(denominator, K)
        if leading.is_positive or leading.is_negative:
            return 1 if leading.is_positive else -1
    sign = sign_at_infinity(sympy.expand_log(expression.subs(K, _REAL_K)), _REAL_K)
    if sign not in (-1, 0, 1):
        raise Uncertifiable(f"SymPy cannot tell the sign of {expression} for large k")
    return int(sign)


def forget() -> None:
    _eventual_sign.cache_clear()


def diverges(ratio: Value) -> bool:
    """Whether the value tends to plus infinity with k."""
    expression = to_sympy(ratio).subs(K, _REAL_K)
    return bool(sympy.limit(expression, _REAL_K, sympy.oo) == sympy.oo)


def at(x: Value, k: int) -> float:
    return float(to_sympy(x).subs(K, k).evalf(30))


def written(x: Value) -> tuple[str, str]:
    """As text and as LaTeX."""
    expression = sympy.factor(to_sympy(x))
    return str(expression), sympy.latex(expression)

"""`Term`: the value of an exact number that depends on unknowns, as the formula that gives it."""

from __future__ import annotations

import math
from collections.abc import Iterable
from functools import partialmethod
from typing import Any, NoReturn
from weakref import WeakValueDictionary

import numpy as np
from flint import arb, fmpq

from theorycheck.arithmetic.mode import Uncertifiable
from theorycheck.arithmetic.unknowns import spans
from theorycheck.arithmetic.unknowns.paths import required_path
from theorycheck.arithmetic.unknowns.spans import Interval

#: One formula is one object, so that x * x is seen to be a square.
_known: WeakValueDictionary[Any, Term] = WeakValueDictionary()


class Term:
    """An "unknown", a "constant", or one of `spans.OPERATIONS` on other terms."""

    def __init__(self, operation: str, span: Interval, *operands: Term, number: Any = None) -> None:
        self.operation, self.operands, self.number = operation, operands, number
        #: Holds its value, wherever the unknowns are in their own spans.
        self.span = Interval(float(span.low), float(span.high))
        self.is_defined: bool = not operands or (
            all(x.is_defined for x in operands)
            and spans.is_defined(operation, *(x.span for x in operands))
        )

    def __add__(self, other: Any) -> Term:
        other = as_term(other)
        if _is(self, 0) or _is(other, 0):
            return other if _is(self, 0) else self
        return applied("add", self, other)

    def __mul__(self, other: Any) -> Term:
        (a, x), (b, y) = _factored(self), _factored(as_term(other))
        product = y if x is None else x if y is None else _product(x, y)
        scale = as_term(a * b)
        if product is None or _is(scale, 1):
            return product or scale
        return applied("multiply", scale, product)

    __radd__, __rmul__ = __add__, __mul__

    def __neg__(self) -> Term:
        return self * fmpq(-1)

    def __sub__(self, other: Any) -> Term:
        return self + -as_term(other)

    def __truediv__(self, other: Any) -> Term:
        scale, rest = _factored(as_term(other))
        if not (scale > 0 or scale < 0):
            return self * applied("reciprocal", as_term(other))
        scaled = self * as_term(1 / scale)
        return scaled if rest is None else scaled * applied("reciprocal", rest)

    def __pow__(self, other: Any) -> Term:
        exponent = as_term(other)
        fixed = exponent.number if type(exponent.number) is fmpq else None
        if fixed is None and self.span.low < 0:
            raise Uncertifiable("a number that may be negative is raised to a varying power")
        if fixed is None or fixed.q > 2:
            return (exponent * self.log()).exp()
        if fixed.q == 2:
            return applied("sqrt", self) ** (2 * fixed)
        if fixed <= 0:
            return as_term(fmpq(1)) if fixed == 0 else applied("reciprocal", self**-fixed)
        root = self ** fmpq(fixed.p // 2)
        return root * root * (self if fixed.p % 2 else fmpq(1))

    def maximum(self, other: Any) -> Term:
        return applied("maximum", self, as_term(other))

    def __abs__(self) -> Term:
        return self.maximum(-self).maximum(fmpq(0))

    def _apply(self, function: str) -> Term:
        return applied(function, self)

    def _refuse(self) -> NoReturn:
        raise Uncertifiable("this function has no interval form")

    exp, log = partialmethod(_apply, "exp"), partialmethod(_apply, "log")
    sin, cos = partialmethod(_apply, "sin"), partialmethod(_apply, "cos")
    atan, tanh = partialmethod(_apply, "atan"), partialmethod(_apply, "tanh")
    erf = partialmethod(_apply, "erf")
    erfinv = gamma = lgamma = digamma = whole_part = _refuse

    def erfc(self) -> Term:
        return -applied("erf", self) + fmpq(1)

    def sign(self) -> int:
        """Where its span allows several signs, the path takes each in turn."""
        low, high = self.span
        possible = {1: high > 0, -1: low < 0, 0: self.span.holds_zero}
        signs = [sign for sign, is_possible in possible.items() if is_possible]
        if len(signs) == 1:
            return signs[0]
        path = required_path()
        sign = path.answer(self, signs)
        for side in [sign] if sign else [1, -1]:
            path.require(self * fmpq(side), is_strict=sign != 0)
        return sign

    def is_undefined(self) -> bool:
        return not self.is_defined and required_path().answer((self, "NaN"), [False, True])

    def is_finite(self) -> bool:
        if self.is_undefined():
            return False
        return self.span.is_bounded or required_path().answer((self, "finite"), [True, False])


def unknown(low: float, high: float) -> Term:
    return Term("unknown", Interval(low, high))


def as_term(x: Any) -> Term:
    """From a term, a fraction, a ball or an infinity."""
    if type(x) is Term:
        return x
    if type(x) not in (fmpq, arb) and x not in (math.inf, -math.inf):
        raise Uncertifiable("an unknown number met one that has no interval form")
    key = object() if type(x) is arb else str(x)
    return _known.get(key) or _known.setdefault(key, Term("constant", spans.around(x), number=x))


def applied(operation: str, *operands: Term) -> Term:
    if (term := _known.get(key := (operation, *operands))) is None:
        with np.errstate(all="ignore"):
            span = spans.OPERATIONS[operation](*(x.span for x in operands))
        term = _known[key] = Term(operation, span, *operands)
    return term


def _is(term: Term, whole: int) -> bool:
    return type(term.number) is fmpq and bool(term.number == whole)


def _factored(term: Term) -> tuple[Any, Term | None]:
    """A finite number, and the term that it multiplies, if any."""
    if type(term.number) in (fmpq, arb):
        return term.number, None
    if term.operation == "multiply" and type(term.operands[0].number) in (fmpq, arb):
        return term.operands[0].number, term.operands[1]
    return fmpq(1), term


def _product(x: Term, y: Term) -> Term:
    """Intervals of the factors cannot show that x log(c x) is small near 0."""
    for factor, other in ((x, y), (y, x)):
        if other.operation == "log":
            scale, rest = _factored(other.operands[0])
            if rest is factor and scale > 0:
                return applied("x_log_x", factor) + factor * arb(scale).log()
    return applied("square", x) if x is y else applied("multiply", x, y)


def in_order(roots: Iterable[Term]) -> list[Term]:
    """Every term that the roots are made of, operands first."""
    order: dict[Term, None] = {}
    stack = list(roots)
    while stack:
        if waiting := [x for x in stack[-1].operands if x not in order]:
            stack += waiting
        else:
            order[stack.pop()] = None
    return list(order)

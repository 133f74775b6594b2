"""The eigenvalues that are not real, and arithmetic on them."""

import math
from collections.abc import Callable
from typing import Any, NoReturn

import numpy as np

from theorycheck.arithmetic.mode import Uncertifiable
from theorycheck.arithmetic.scalar import Exact, coerce
from theorycheck.arithmetic.values import ONE


def _binary(combine: Callable[[Any, Any], Any]) -> Callable[[Any, Any], Any]:
    def method(self: Any, other: Any) -> Any:
        other = other if isinstance(other, Complex) else coerce(other)
        return NotImplemented if other is None else combine(self, other)

    return method


def _product(a: Any, b: Any) -> "Complex":
    return Complex(a.real * b.real - a.imag * b.imag, a.real * b.imag + a.imag * b.real)


def _quotient(a: Any, b: Any) -> "Complex":
    return _product(a * b.conjugate(), 1 / (b.real**2 + b.imag**2))


def _power(base: Any, exponent: Any) -> Any:
    if isinstance(exponent, Complex) or not exponent.is_integer():
        raise Uncertifiable("a complex eigenvalue can be raised to whole powers only")
    factor = base if exponent >= 0 else 1 / base
    return math.prod([factor] * abs(int(exponent)), start=Exact(ONE))


class Complex:
    """A complex number with exact parts. It has the four operations and whole powers."""

    def __init__(self, real: Exact, imag: Exact, modulus: Exact | None = None) -> None:
        self.real, self.imag = real, imag
        self._modulus = (real**2 + imag**2).root_of_square() if modulus is None else modulus

    __add__ = __radd__ = _binary(lambda a, b: Complex(a.real + b.real, a.imag + b.imag))
    __sub__ = _binary(lambda a, b: a + -b)
    __rsub__ = _binary(lambda a, b: b + -a)
    __mul__ = __rmul__ = _binary(_product)
    __truediv__ = _binary(_quotient)
    __rtruediv__ = _binary(lambda a, b: _quotient(b, a))
    __pow__ = _binary(_power)
    __eq__ = _binary(lambda a, b: np.bool_(a.imag == b.imag and a.real == b.real))
    __ne__ = _binary(lambda a, b: ~(a == b))

    def __lt__(self, other: Any) -> NoReturn:
        raise Uncertifiable("complex eigenvalues have no order; compare their .real or abs")

    __le__ = __gt__ = __ge__ = __lt__

    def __neg__(self) -> "Complex":
        return Complex(-self.real, -self.imag, self._modulus)

    def conjugate(self) -> "Complex":
        # A conjugate pair shares its numbers, so that sorting by modulus meets no tie.
        return Complex(self.real, -self.imag, self._modulus)

    def __abs__(self) -> Exact:
        return self._modulus

    def __bool__(self) -> bool:
        return bool(self != 0)

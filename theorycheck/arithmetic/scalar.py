"""`Exact`: a real number that never rounds, and that remembers how it was computed."""

from __future__ import annotations

import math
import numbers
from collections.abc import Callable
from fractions import Fraction
from functools import partial
from typing import Any

import numpy as np
from flint import arb, fmpq, fmpz

from theorycheck.arithmetic import values
from theorycheck.arithmetic.mode import (
    Run,
    Uncertifiable,
    Undefined,
    current_run,
    replaceable,
    with_origin,
)
from theorycheck.arithmetic.unknowns.terms import Term
from theorycheck.arithmetic.values import Value

_COMPARISON_BY_SIGN = {-1: "<", 0: "==", 1: ">"}


def _forward(name: str, operation: Callable[[Value, Value], Value]) -> Callable[[Any, Any], Any]:
    def method(self: Exact, other: Any) -> Any:
        other = coerce(other)
        if other is None:
            return NotImplemented
        return derive(operation(self.value, other.value), name, self, other)

    return method


def _reflected(forward: Callable[[Any, Any], Any]) -> Callable[[Any, Any], Any]:
    def method(self: Exact, other: Any) -> Any:
        other = coerce(other)
        return NotImplemented if other is None else forward(other, self)

    return method


def _comparison(*true_signs: int) -> Callable[[Any, Any], Any]:
    def method(self: Exact, other: Any) -> Any:
        if isinstance(other, list | tuple | range) and not self.is_python:
            return np.vectorize(partial(method, self), [bool])(np.array(other, dtype=object))
        number = coerce(other)
        if number is None:
            return NotImplemented
        holds = self.has_sign(number, true_signs)
        return holds if self.is_python and is_python_number(other) else np.bool_(holds)

    return method


def _unary(name: str, operation: Callable[[Value], Value]) -> Callable[[Any], Exact]:
    return lambda self: derive(operation(self.value), name, self).as_python(self.is_python)


class Exact:
    """A rational, which becomes a ball at a logarithm or a root.

    It has no `__float__` and refuses to meet a float, so nothing can round it unnoticed.
    `origin` is (operation, *operands), kept for balls and throughout a traced run.

    It stands for a NumPy float, or for Python's if `is_python`. Their comparisons differ: NumPy's
    broadcast over a list, and give booleans for which `True + True` is `True`.
    """

    __slots__ = ("is_python", "origin", "value")

    def __init__(self, value: Value, origin: tuple[Any, ...] | None = None) -> None:
        self.value = value
        self.origin = origin
        self.is_python = False

    def as_python(self, is_python: bool = True) -> Exact:
        """The same number, standing for a Python float, or else for NumPy's."""
        if is_python == self.is_python:
            return self
        copy = Exact(self.value, self.origin)
        copy.is_python = is_python
        return copy

    __add__ = _forward("+", values.add)
    __sub__ = _forward("-", values.subtract)
    __mul__ = _forward("*", values.multiply)
    __truediv__ = _forward("/", values.divide)
    __pow__ = _forward("power", values.power)
    __radd__ = _reflected(__add__)
    __rsub__ = _reflected(__sub__)
    __rmul__ = _reflected(__mul__)
    __rtruediv__ = _reflected(__truediv__)
    __rpow__ = _reflected(__pow__)
    maximum = _forward("maximum", values.maximum)
    minimum = _forward("minimum", values.minimum)
    relative_entropy = _forward("relative_entropy", values.relative_entropy)

    __lt__ = _comparison(-1)
    __le__ = _comparison(-1, 0)
    __eq__ = _comparison(0)
    __ne__ = _comparison(-1, 1)
    __ge__ = _comparison(0, 1)
    __gt__ = _comparison(1)

    __neg__ = _unary("negate", values.negate)
    __abs__ = _unary("abs", values.absolute)
    sqrt = _unary("sqrt", values.sqrt)
    root_of_square = _unary("root_of_square", values.root_of_square)
    exp = _unary("exp", partial(values.transcendental, "exp"))

    plain_log = _unary("log", values.log)

    def log(self) -> Exact:
        return self.plain_log().as_logarithm()

    def as_logarithm(self) -> Exact:
        """The number itself, unless the run reads the logarithms of a claim's code otherwise."""
        run = current_run() or Run()
        run.took_logarithm = True
        return run.read_logarithm(self) if run.read_logarithm else self

    def apply(self, function: str) -> Exact:
        """One of FLINT's functions, by name: "sin", "erf" and so on."""
        return derive(values.transcendental(function, self.value), function, self)

    def compare(self, other: Exact) -> int:
        """The sign of self - other."""
        if self.is_ball and _same_computation(self, other, set()):
            return 0
        sign = values.compare(self.value, other.value)
        run = current_run()
        if run and run.trace and (self.origin or other.origin):
            run.trace.decisions.append((_COMPARISON_BY_SIGN[sign], self, other))
        return sign

    @replaceable
    def has_sign(self, other: Exact, signs: tuple[int, ...]) -> bool:
        """Whether the sign of self - other is one of these."""
        return self.compare(other) in signs

    @property
    def is_rational(self) -> bool:
        return type(self.value) is fmpq

    @property
    def is_ball(self) -> bool:
        return type(self.value) is arb

    @property
    def is_finite(self) -> bool:
        if type(self.value) is Term:
            return self.value.is_finite()
        return type(self.value) is not float

    @property
    def is_undefined(self) -> bool:
        if type(self.value) is Term:
            return self.value.is_undefined()
        return type(self.value) is float and math.isnan(self.value)

    def is_nan(self) -> bool:
        """Whether floats hold NaN here. Of x/0 nothing can be asked, as they hold an infinity."""
        if self.value is values.POLE:
            raise Undefined("a number was divided by zero")
        return self.is_undefined

    @property
    def is_symbolic(self) -> bool:
        return type(self.value) not in (fmpq, arb, float)

    def approximately(self) -> float:
        """The nearest float, for display and for heuristics."""
        if self.is_symbolic:
            raise Uncertifiable("an expression in k, or under an integral, has no numerical value")
        if self.is_rational and self.value.height_bits() < 1000:
            return int(self.value.p) / int(self.value.q)
        return float(arb(self.value)) if self.is_finite else float(self.value)

    def as_fraction(self) -> Fraction:
        """The number if it is rational, or else the centre of its ball."""
        centre = values.midpoint(self.value)
        return Fraction(int(centre.p), int(centre.q))

    def __floor__(self) -> int:
        _note_rounding(self)
        return self._whole_part()

    @replaceable
    def _whole_part(self) -> int:
        if not self.is_finite:
            raise Undefined("an infinite or undefined number was rounded")
        if self.is_symbolic:
            return int(self.value.whole_part())
        nearest = int((values.midpoint(self.value) + fmpq(1, 2)).floor())
        below = nearest if self >= nearest else nearest - 1
        # A script checks both ends. Only a blurred run, which takes them as ties, can miss one.
        self.compare(Exact(fmpq(below + 1 if below == nearest else below)))
        return with_origin(below, "floor", self)

    def __ceil__(self) -> int:
        _note_rounding(self)
        return -(-self)._whole_part()

    def __trunc__(self) -> int:
        return math.floor(self) if self >= 0 else math.ceil(self)

    def __round__(self, digits: int | None = None) -> Any:
        if digits is not None:
            scale = Exact(fmpq(10)) ** digits
            rounded = round(self * scale) / scale if self.is_finite else self
            return rounded.as_python(self.is_python)
        shifted = self + Fraction(1, 2)
        nearest = math.floor(shifted)
        is_odd_tie = nearest % 2 == 1 and shifted == nearest
        return nearest - 1 if is_odd_tie else nearest

    def __int__(self) -> int:
        # NumPy calls this to store into an integer array, where a lost fraction is an accident.
        whole = math.floor(self)
        if self != whole:
            raise Uncertifiable(
                "a fraction is stored in an array of integers, which drops its fractional part; "
                "make the array with np.zeros or dtype=float"
            )
        return int(whole)

    def __floordiv__(self, other: Any) -> Any:
        if coerce(other) is None:
            return NotImplemented
        return Exact(fmpq(math.floor(self / other)))

    def __mod__(self, other: Any) -> Any:
        return NotImplemented if coerce(other) is None else self - (self // other) * other

    __rfloordiv__ = _reflected(__floordiv__)
    __rmod__ = _reflected(__mod__)

    def __pos__(self) -> Exact:
        return self

    def is_integer(self) -> bool:
        return self.is_finite and bool(self == math.floor(self))

    def conjugate(self) -> Exact:
        return self

    real = property(conjugate)

    @property
    def imag(self) -> Exact:
        return Exact(values.ZERO).as_python(self.is_python)

    def __bool__(self) -> bool:
        return bool(self != 0)

    def __hash__(self) -> int:
        if self.is_ball or type(self.value) is Term:
            # It may equal a fraction, whose hash it cannot know.
            raise Uncertifiable("an irrational number cannot go in a set or be a key; use a list")
        # Expressions in k all collide, so that a set has to compare them.
        return hash(self.value) if self.is_rational else 0

    def __deepcopy__(self, memo: Any) -> Exact:
        return self

    def __reduce__(self) -> tuple[Any, ...]:
        if not self.is_rational:
            raise TypeError("only rational exact numbers can be pickled")
        return coerce, (self.as_fraction(),)

    def _sympy_(self) -> Any:
        from theorycheck.arithmetic.eventual import to_sympy

        return to_sympy(self.value)

    def __str__(self) -> str:
        return str(self.value.str(20) if self.is_ball else self.value)

    __repr__ = __str__

    def __format__(self, specification: str) -> str:
        return format(self.approximately(), specification) if specification else str(self)


def _note_rounding(number: Exact) -> None:
    if (run := current_run()) and run.trace:
        run.trace.rounded.append(number)


def _same_computation(a: Exact, b: Exact, matched: set[tuple[int, int]]) -> bool:
    """Whether two balls stand for one number, which their enclosures alone can never show."""
    if a.value is b.value or (id(a), id(b)) in matched:
        return True
    if a.is_rational and b.is_rational:
        return bool(a.value == b.value)
    if not (a.is_ball and b.is_ball and a.origin and b.origin and a.value.overlaps(b.value)):
        return False
    (name, *left), (other_name, *right) = a.origin, b.origin
    if name != other_name or not left or not isinstance(left[0], Exact) or len(matched) > 200:
        return False
    matched.add((id(a), id(b)))
    return all(_same_computation(x, y, matched) for x, y in zip(left, right, strict=True))


def _fits_a_float(x: Any) -> bool:
    value = x.value if type(x) is Exact else x
    return type(value) is fmpq and value.q == 1 and value.height_bits() <= 53


def derive(value: Value, operation: str, *operands: Any) -> Exact:
    """The result of an operation, with its origin where a script might need it."""
    run = current_run()
    if run and run.blurred and not all(map(_fits_a_float, (value, *operands))):
        value = values.blurred(value)
    if run and run.trace:
        run.trace.count_operation()
    elif type(value) is not arb and operation != "log":
        return Exact(value)
    return Exact(value, (operation, *operands))


def coerce(x: Any) -> Exact | None:
    """x as an exact number, or None if it is not a number."""
    if type(x) is Exact:
        return x
    if isinstance(x, int | np.integer | np.bool_ | fmpz):
        return Exact(fmpq(int(x)), getattr(x, "origin", None))
    if isinstance(x, float | np.floating):
        return _from_float(float(x))
    if isinstance(x, numbers.Rational):
        return Exact(fmpq(int(x.numerator), int(x.denominator)))
    return Exact(x) if type(x) is fmpq else None


def is_python_number(x: Any) -> bool:
    """Whether x is one of Python's own numbers in a float run, and not NumPy's."""
    return x.is_python if type(x) is Exact else type(x) in (int, bool, float, Fraction)


def pi() -> Exact:
    return Exact(arb.pi(), ("pi",))


def _from_float(x: float) -> Exact:
    """The few floats that have an exact meaning: the infinities, NaN and the named constants."""
    if not math.isfinite(x):
        return Exact(x)
    if x == math.e:
        return Exact(values.ONE).exp()
    if x in (math.pi, math.tau):
        return pi() if x == math.pi else pi() + pi()
    raise Uncertifiable(
        f"the float {x!r} was computed outside exact arithmetic; write the number or its formula "
        "in the claim itself, or as tc.frac(a, b)"
    )

"""Arithmetic on the values that an exact number can hold.

A value is a rational (`fmpq`), a ball (`arb`) that encloses a real number, an expression in a
family's k (`Eventual`) or in unknowns (`Term`), or a float, which is only ever an infinity or
undefined.
"""

import math
from typing import Any

from flint import arb, fmpq

from theorycheck.arithmetic.mode import (
    Uncertifiable,
    Undecided,
    Undefined,
    current_run,
    leave_floats,
)
from theorycheck.arithmetic.unknowns.terms import Term, as_term

Value = Any

ZERO, ONE = fmpq(0), fmpq(1)
NAN: float = math.nan
#: x/0 for x other than 0. It has no sign, so nothing is ever refuted through it. It differs from
#: NAN only in that `isnan` and its kin must not drop it: floats would hold an infinity there.
POLE = float("nan")

#: Longer rationals become balls, or an iteration would double their length at every step.
MAX_BITS = 40_000
_LARGEST_FRACTION = arb(2) ** 10**7
_TIE_RADIUS = arb(2) ** -240
#: The relative error that a blurred run allows each step: a few thousand times that of a float.
BLUR = 2.0**-40


def sign(x: Value) -> int:
    """-1, 0 or 1. Raises where the value does not settle it."""
    if type(x) is fmpq:
        return (x > 0) - (x < 0)
    if type(x) is float:
        if math.isnan(x):
            raise Undefined("a comparison met an undefined number, such as 0/0")
        return 1 if x > 0 else -1
    if type(x) is not arb:
        return int(x.sign())
    run = current_run()
    if run:
        run.decided_by_ball = True
    if x > 0 or x < 0 or x.is_zero():
        return (x > 0) - (x < 0)
    if run and (run.blurred or (run.allow_ties and is_tight(x))):
        run.assumed_tie = True
        return 0
    raise Undecided("two irrational numbers are too close to compare")


def is_tight(ball: arb) -> bool:
    """Whether a ball around zero is so narrow that more precision is pointless."""
    return bool(ball.rad() < _TIE_RADIUS)


def compare(x: Value, y: Value) -> int:
    """The sign of x - y, where equal infinities are equal."""
    if type(x) is float and type(y) is float and x == y:
        return 0
    return sign(subtract(x, y))


def tidy(x: Value) -> Value:
    if type(x) is fmpq:
        return arb(x) if x.height_bits() > MAX_BITS else x
    if type(x) is arb and not x.is_finite():
        raise Undecided("a ball grew too wide")
    return x


def blurred(x: Value, size: Value = None) -> Value:
    """A ball that holds x as floats might have it: off by a share of `size`, or of x itself."""
    if type(x) is float or (_is_zero(x) and size is None):
        return x
    if abs(arb(x)) > 1e307 or 0 < abs(arb(x)) < 1e-307:
        leave_floats()
    return x + arb(0, BLUR) * (x if size is None else size)


def _undefined(x: Value, y: Value) -> Value:
    """The undefined value that an operation on x and y inherits, if any."""
    if x is POLE or y is POLE:
        return POLE
    if any(type(value) is float and math.isnan(value) for value in (x, y)):
        return NAN
    return None


def _is_zero(x: Value) -> bool:
    return type(x) is fmpq and x == 0


def _has_term(x: Value, y: Value) -> bool:
    """A term takes no branch on a sign, and may itself be infinite."""
    return type(x) is Term or type(y) is Term


def add(x: Value, y: Value) -> Value:
    if type(x) is float or type(y) is float:
        if _has_term(x, y):
            return _undefined(x, y) or as_term(x) + y
        return _undefined(x, y) or sum(value for value in (x, y) if type(value) is float)
    return tidy(x + y)


def negate(x: Value) -> Value:
    return x if x is POLE else -x


def subtract(x: Value, y: Value) -> Value:
    return add(x, negate(y))


def multiply(x: Value, y: Value) -> Value:
    if type(x) is float or type(y) is float:
        return _undefined(x, y) or sign(x) * sign(y) * math.inf
    if _is_zero(x) or _is_zero(y):
        return ZERO
    return tidy(x * y)


def divide(x: Value, y: Value) -> Value:
    if _has_term(x, y):
        return _undefined(x, y) or as_term(x) / y
    if type(x) is float or type(y) is float:
        if undefined := _undefined(x, y):
            return undefined
        if type(y) is float:
            return NAN if type(x) is float else ZERO
        return x * sign(y) if sign(y) else POLE
    if sign(y) == 0:
        return POLE if sign(x) else NAN
    return ZERO if _is_zero(x) else tidy(x / y)


def power(x: Value, y: Value) -> Value:
    if _is_zero(y):
        return ONE
    if undefined := _undefined(x, y):
        return undefined
    if _has_term(x, y):
        return as_term(x) ** y
    if type(x) is not float and type(y) is fmpq and y.q == 1:
        return _integer_power(x, int(y.p))
    base_sign = sign(x)
    if base_sign < 0 and type(y) is fmpq and y.q == 1:  # The base is minus infinity.
        return multiply(_integer_power(-ONE, int(y.p)), power(-x, y))
    if base_sign < 0:
        return NAN
    if base_sign == 0 and type(x) is arb and not x.is_zero() and type(y) is fmpq and y > 0:
        # A root magnifies the rounding error of a number that was taken to be 0.
        return (x.abs_upper() ** y).union(arb(0))
    if base_sign == 0:
        return {1: ZERO, 0: ONE, -1: POLE}[sign(y)]
    if type(x) is float or type(y) is float:
        return {1: math.inf, 0: ONE, -1: ZERO}[compare(x, ONE) * sign(y)]
    if type(x) is fmpq and type(y) is fmpq and (root := _rational_root(x, int(y.q))) is not None:
        return _integer_power(root, int(y.p))
    return tidy(_irrational(x) ** y)


def _integer_power(x: Value, exponent: int) -> Value:
    if exponent < 0:
        return divide(ONE, _integer_power(x, -exponent))
    if type(x) is fmpq and (x.height_bits() - 1) * exponent > MAX_BITS:
        x = arb(x)
    if type(x) is fmpq and x.height_bits() <= 1:
        return x if exponent % 2 else x * x
    if type(x) is arb and x.contains(0):
        # FLINT's own power is undefined on a ball around zero.
        reach = x.abs_upper() ** exponent
        return tidy(reach.union(-reach))
    return tidy(x**exponent)


def _rational_root(x: fmpq, degree: int) -> fmpq | None:
    if x == 1:
        return x
    if degree > x.height_bits():
        return None
    root = fmpq(x.p.root(degree), x.q.root(degree))
    return root if root**degree == x else None


def _irrational(x: Value) -> Value:
    """x, in a form whose logarithm or root can be taken."""
    if type(x) is not fmpq:
        return x
    run = current_run()
    return run.lift(x) if run and run.lift else arb(x)


def absolute(x: Value) -> Value:
    if type(x) in (fmpq, arb, float, Term):
        return x if x is POLE else abs(x)
    return x if sign(x) >= 0 else -x


def maximum(x: Value, y: Value) -> Value:
    """Never branches on two balls that overlap: the answer encloses both possibilities."""
    if undefined := _undefined(x, y):
        return undefined
    if _has_term(x, y):
        return as_term(x).maximum(y)
    if {type(x), type(y)} in ({arb}, {arb, fmpq}) and arb(x).overlaps(arb(y)):
        return arb(x).max(arb(y))
    return x if compare(x, y) >= 0 else y


def minimum(x: Value, y: Value) -> Value:
    return negate(maximum(negate(x), negate(y)))


def sqrt(x: Value) -> Value:
    return power(x, fmpq(1, 2))


def root_of_square(x: Value) -> Value:
    """The root of a value known not to be negative, even where its ball dips below zero."""
    if type(x) is arb and x.contains(0):
        return x.abs_upper().sqrt().union(arb(0))
    return sqrt(x)


def log(x: Value) -> Value:
    if type(x) is float:
        return NAN if x < 0 else x
    if type(x) is not Term and sign(x) <= 0:
        return NAN if sign(x) else -math.inf
    return ZERO if type(x) is fmpq and x == 1 else tidy(_irrational(x).log())


def relative_entropy(p: Value, q: Value) -> Value:
    """p log(p / q), which is 0 where p is."""
    if type(p) is Term and type(q) in (fmpq, arb) and sign(q) > 0:
        return p * (p / q).log()
    if sign(p) == 0:
        return ZERO
    return math.inf if sign(q) == 0 else multiply(p, log(divide(p, q)))


#: FLINT's name for a function -> its rational values at 0, at -inf and at +inf, where it has any.
_SPECIAL_VALUES: dict[str, tuple[Value, Value, Value]] = {
    "exp": (ONE, ZERO, math.inf),
    "sin": (ZERO, NAN, NAN),
    "cos": (ONE, NAN, NAN),
    "atan": (ZERO, POLE, POLE),
    "tanh": (ZERO, -ONE, ONE),
    "erf": (ZERO, -ONE, ONE),
    "erfinv": (ZERO, NAN, NAN),
    "erfc": (ONE, fmpq(2), ZERO),
    "gamma": (POLE, NAN, math.inf),
    "lgamma": (POLE, NAN, math.inf),
    "digamma": (POLE, NAN, math.inf),
}


def transcendental(name: str, x: Value) -> Value:
    at_zero, at_minus_infinity, at_infinity = _SPECIAL_VALUES[name]
    if type(x) is float:
        return x if math.isnan(x) else (at_infinity if x > 0 else at_minus_infinity)
    if _is_zero(x):
        return at_zero
    return tidy(getattr(_irrational(x), name)())


def midpoint(x: Value) -> fmpq:
    """The value itself if it is rational, or the centre of its ball."""
    if type(x) is fmpq:
        return x
    # As a fraction, exp(1e12) or its inverse would fill the memory.
    size = abs(x.mid())
    if size > _LARGEST_FRACTION:
        raise Uncertifiable("a number is too large to be written out")
    return x.mid().fmpq() if size * _LARGEST_FRACTION > 1 else ZERO

"""Interval arithmetic on the standard library. A script gets a copy of the parts that it calls."""

import math
from decimal import Decimal, localcontext
from fractions import Fraction as F
from typing import Any

DIGITS = 120


def _trimmed(x: F, rounding: Any) -> F:
    """x to about DIGITS significant digits, rounded down by `floor` or up by `ceil`."""
    unit = F(2) ** (abs(x.numerator).bit_length() - x.denominator.bit_length() - 4 * DIGITS)
    return F(rounding(x / unit)) * unit


class Interval:
    """A real number between two fractions. A comparison is true only if it surely holds."""

    def __init__(self, low: F, high: F) -> None:
        self.low, self.high = _trimmed(low, math.floor), _trimmed(high, math.ceil)

    def __add__(self, other: Any) -> Any:
        if isinstance(other, float):
            assert math.isinf(other), "a rounded number"
            return other
        low, high = ends(other)
        return Interval(self.low + low, self.high + high)

    def __mul__(self, other: Any) -> Any:
        if other == 0:
            return F(0)
        products = [a * b for a in ends(self) for b in ends(other)]
        return Interval(min(products), max(products))

    def __rtruediv__(self, other: Any) -> Any:
        assert self.low > 0 or self.high < 0, "division by an interval around 0"
        return Interval(1 / self.high, 1 / self.low) * other

    __radd__, __rmul__ = __add__, __mul__

    def __neg__(self) -> Any:
        return self * -1

    def __sub__(self, other: Any) -> Any:
        return self + -other

    def __rsub__(self, other: Any) -> Any:
        return -self + other

    def __truediv__(self, other: Any) -> Any:
        return self * (F(1) / other)

    def __abs__(self) -> Any:
        return maximum(maximum(self, -self), 0)

    def __lt__(self, other: Any) -> bool:
        return bool(self.high < ends(other)[0])

    def __gt__(self, other: Any) -> bool:
        return bool(self.low > ends(other)[1])

    def __float__(self) -> float:
        return float(self.low)


def ends(x: Any) -> tuple[Any, Any]:
    return (x.low, x.high) if isinstance(x, Interval) else (x, x)


def shown(x: Any) -> str:
    """A short fraction as it is, and anything else to 15 digits."""
    if isinstance(x, float) or (isinstance(x, F) and max(abs(x.numerator), x.denominator) < 1e40):
        return str(x)
    low = getattr(x, "low", x)
    with localcontext(prec=15, Emin=-(10**9), Emax=10**9):
        return str(Decimal(low.numerator) / low.denominator)


def floor(x: Any) -> F:
    low, high = map(math.floor, ends(x))
    assert low == high, "an interval around a whole number"
    return F(low)


def maximum(a: Any, b: Any) -> Any:
    if ends(a)[0] >= ends(b)[1] or ends(b)[0] >= ends(a)[1]:
        return a if ends(a)[0] >= ends(b)[1] else b
    return Interval(*map(max, ends(a), ends(b)))


def minimum(a: Any, b: Any) -> Any:
    return -maximum(-a, -b)


def _increasing(name: str, x: Any) -> Interval:
    """`decimal` rounds ln, exp and sqrt correctly; the margin is far wider than that needs."""
    with localcontext(prec=2 * DIGITS, Emin=-(10**9), Emax=10**9):
        low, high = (F(getattr(Decimal(e.numerator) / e.denominator, name)()) for e in ends(x))
    margin = (abs(low) + abs(high) + (name == "ln")) / 10**DIGITS
    return Interval(low - margin, high + margin)


def log(x: Any) -> Any:
    return -math.inf if x == 0 else F(0) if x == 1 else _increasing("ln", x)


def relative_entropy(p: Any, q: Any) -> Any:
    return F(0) if p == 0 else math.inf if q == 0 else p * log(p / q)


def exp(x: Any) -> Any:
    return F(0) if x == -math.inf else F(1) if x == 0 else _increasing("exp", x)


def sqrt(x: Any) -> Any:
    if isinstance(x, F):
        root = F(math.isqrt(x.numerator), math.isqrt(x.denominator))
        if root * root == x:
            return root
    return _increasing("sqrt", x)


def pi() -> Interval:
    """By the series of Bailey, Borwein and Plouffe, whose terms are below 4 / 16^k."""
    terms = (
        F(4, 8 * k + 1) - F(2, 8 * k + 4) - F(1, 8 * k + 5) - F(1, 8 * k + 6) for k in range(99)
    )
    total = sum((term / 16**k for k, term in enumerate(terms)), F(0))
    return Interval(total, total + F(8, 16**99))


def root_of_square(x: Any) -> Any:
    """The root of a sum of squares, whose interval may dip below 0."""
    return sqrt(maximum(x, F(0)))


def power(x: Any, y: Any) -> Any:
    if not (isinstance(y, F) and y.denominator == 1):
        return F(0) if x == 0 and y > 0 else F(1) if x == 1 else exp(y * log(x))
    if y < 0:
        return F(1) / power(x, -y)
    if y == 0:
        return F(1)
    half = power(x, F(y // 2))
    if isinstance(half, F) and max(abs(half.numerator), half.denominator).bit_length() > 20_000:
        half = Interval(half, half)
    return half * half * x if y % 2 else half * half


def rank(rows: list[list[Any]]) -> F:
    """By elimination: each pivot is surely not 0, and what is left at the end is exactly 0."""
    for i, row in enumerate(rows):
        for j, pivot in enumerate(row):
            if pivot > 0 or pivot < 0:
                rest = [
                    [other[m] - other[j] * row[m] / pivot for m in range(len(row)) if m != j]
                    for other in rows[:i] + rows[i + 1 :]
                ]
                return 1 + rank(rest)
    assert all(ends(x) == (0, 0) for row in rows for x in row), "an interval around 0"
    return F(0)


def _eigenvalues_above(matrix: list[list[F]], level: F) -> tuple[int, int]:
    """How many eigenvalues of a symmetric matrix lie above a level, and how many on it."""
    n = len(matrix)
    shifted = [[x - level * (i == j) for j, x in enumerate(row)] for i, row in enumerate(matrix)]
    coefficients, work = [F(1)], [[F(0)] * n for _ in range(n)]
    for k in range(1, n + 1):  # The characteristic polynomial, by Faddeev and LeVerrier.
        for i in range(n):
            work[i][i] += coefficients[-1]
        work = [
            [sum(r[m] * work[m][j] for m in range(n)) + F(0) for j in range(n)] for r in shifted
        ]
        coefficients.append(-sum(work[i][i] for i in range(n)) / F(k))
    # All roots are real, so Descartes' rule of signs is exact.
    signs = [c > 0 for c in coefficients if c]
    changes = sum(signs[i] != signs[i + 1] for i in range(len(signs) - 1))
    return changes, n - max(i for i, c in enumerate(coefficients) if c)


def eigenvalue(index: int, entries: list[Any], low: F, high: F) -> Any:
    """A symmetric matrix's index-th smallest eigenvalue, checked to be in [low, high]."""
    n = math.isqrt(len(entries))
    rows = [[F(ends(entries[max(i, j) * n + min(i, j)])[0]) for j in range(n)] for i in range(n)]
    assert sum(_eigenvalues_above(rows, low)) >= n - index > _eigenvalues_above(rows, high)[0]
    spread = n * max(ends(x)[1] - ends(x)[0] for x in entries)
    return low if low == high and not spread else Interval(low - spread, high + spread)

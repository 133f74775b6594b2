"""Stand-ins for `scipy.stats` and for Python's `statistics`."""

import math
import statistics
from collections.abc import Callable, Iterable
from fractions import Fraction
from typing import Any

import numpy as np

from theorycheck.arithmetic import functions
from theorycheck.arithmetic.arrays import elementwise, exact
from theorycheck.arithmetic.recompile import for_reductions
from theorycheck.arithmetic.recompile.adapters import Function
from theorycheck.arithmetic.recompile.for_special import ON_ENTRIES
from theorycheck.arithmetic.recompile.operators import operate
from theorycheck.arithmetic.scalar import Exact, is_python_number, pi

_normal_cdf, _normal_quantile = elementwise(ON_ENTRIES["ndtr"]), elementwise(ON_ENTRIES["ndtri"])


def _entropy(pk: Any, qk: Any = None, base: Any = None, axis: int = 0) -> Any:
    laws = np.broadcast_arrays(*(exact(law) for law in (pk, qk) if law is not None))
    laws = tuple(law / law.sum(axis=axis, keepdims=True) for law in laws)
    terms = elementwise(ON_ENTRIES["entr" if qk is None else "rel_entr"], len(laws))(*laws)
    return terms.sum(axis=axis) / (1 if base is None else exact(base).log())


#: A scale that is not positive makes everything undefined, as in SciPy.
_scale = elementwise(lambda scale: scale if scale > 0 else exact(math.nan))


def _standardised(x: Any, loc: Any = 0, scale: Any = 1) -> Any:
    return (exact(x) - exact(loc)) / _scale(scale)


def _normal_logpdf(x: Any, loc: Any = 0, scale: Any = 1) -> Any:
    return -(_standardised(x, loc, scale) ** 2 + (2 * pi()).log()) / 2 - functions.log(scale)


def _binomial(counts: Callable[[Exact, int], bool]) -> Function:
    """The probability of those numbers of successes that `counts(k, successes)` picks."""

    def mass(k: Exact, n: Exact, p: Exact) -> Any:
        if n < 0 or not n.is_integer() or not 0 <= p <= 1:
            return exact(math.nan)
        trials = int(n)
        picked = (i for i in range(trials + 1) if counts(k, i))
        return exact(sum(math.comb(trials, i) * p**i * (1 - p) ** (trials - i) for i in picked))

    return lambda k, n, p: elementwise(mass, 3)(k, n, p)


SCIPY: dict[str, Function] = {
    "entropy": _entropy,
    "norm.cdf": lambda x, loc=0, scale=1: _normal_cdf(_standardised(x, loc, scale)),
    "norm.sf": lambda x, loc=0, scale=1: _normal_cdf(-_standardised(x, loc, scale)),
    "norm.pdf": lambda x, loc=0, scale=1: functions.exp(_normal_logpdf(x, loc, scale)),
    "norm.logpdf": _normal_logpdf,
    "norm.ppf": lambda q, loc=0, scale=1: exact(loc) + _scale(scale) * _normal_quantile(q),
    "norm.isf": lambda q, loc=0, scale=1: exact(loc) - _scale(scale) * _normal_quantile(q),
    "binom.pmf": _binomial(lambda k, successes: k == successes),
    "binom.cdf": _binomial(lambda k, successes: k >= successes),
    "binom.sf": _binomial(lambda k, successes: k < successes),
}


def _statistic(name: str, keeps_type: bool, ddof: int | None = None) -> Function:
    """NumPy's function `name` on an iterable. Some give their result the type of the data."""

    def standin(data: Iterable[Any]) -> Any:
        data = list(data)
        if len(data) <= (ddof or 0):
            raise statistics.StatisticsError("there are too few data points")
        result = for_reductions.STANDINS[name](data, **({"ddof": ddof} if ddof else {}))
        if keeps_type and any(isinstance(x, np.generic) for x in data):
            raise TypeError("it rounds on NumPy's integers, so use NumPy's function")
        if keeps_type and not any(isinstance(x, Exact | Fraction) for x in data):
            return int(result) if result.is_integer() else result.as_python()
        return result.as_python(not keeps_type or all(map(is_python_number, data)))

    return standin


def _median(data: Iterable[Any]) -> Any:
    ordered = sorted(data)
    low, high = statistics.median_low(ordered), statistics.median_high(ordered)
    return low if len(ordered) % 2 else operate("truediv", operate("add", low, high), 2)


PYTHON: dict[str, Function] = {
    "mean": _statistic("mean", keeps_type=True),
    "fmean": _statistic("mean", keeps_type=False),
    "median": _median,
    "pvariance": _statistic("var", keeps_type=True),
    "variance": _statistic("var", keeps_type=True, ddof=1),
    "pstdev": _statistic("std", keeps_type=False),
    "stdev": _statistic("std", keeps_type=False, ddof=1),
}

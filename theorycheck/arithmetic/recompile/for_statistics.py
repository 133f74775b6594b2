"""Stand-ins for `scipy.stats` and for Python's `statistics`."""

import math
from collections.abc import Callable, Iterable
from typing import Any

from theorycheck.arithmetic import functions
from theorycheck.arithmetic.arrays import elementwise, exact
from theorycheck.arithmetic.recompile import for_numpy
from theorycheck.arithmetic.recompile.for_ufuncs import SCIPY_SPECIAL
from theorycheck.arithmetic.scalar import Exact, pi

Function = Callable[..., Any]

_normal_cdf, _normal_quantile = SCIPY_SPECIAL["ndtr"], SCIPY_SPECIAL["ndtri"]


def _entropy(pk: Any, qk: Any = None, base: Any = None, axis: int = 0) -> Any:
    p = exact(pk) / exact(pk).sum(axis=axis, keepdims=True)
    if qk is None:
        terms = SCIPY_SPECIAL["entr"](p)
    else:
        q = exact(qk) / exact(qk).sum(axis=axis, keepdims=True)
        terms = functions.exact_relative_entropy(p, q)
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
        if n < 0 or not 0 <= p <= 1:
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
    "norm.ppf": lambda q, loc=0, scale=1: loc + _scale(scale) * _normal_quantile(q),
    "norm.isf": lambda q, loc=0, scale=1: loc - _scale(scale) * _normal_quantile(q),
    "binom.pmf": _binomial(lambda k, successes: k == successes),
    "binom.cdf": _binomial(lambda k, successes: k >= successes),
    "binom.sf": _binomial(lambda k, successes: k < successes),
}


def _of_iterable(name: str, **options: int) -> Function:
    def standin(data: Iterable[Any]) -> Any:
        return for_numpy.STANDINS[name](list(data), **options)

    return standin


PYTHON: dict[str, Function] = {
    "mean": _of_iterable("mean"),
    "fmean": _of_iterable("mean"),
    "median": _of_iterable("median"),
    "pvariance": _of_iterable("var"),
    "pstdev": _of_iterable("std"),
    "variance": _of_iterable("var", ddof=1),
    "stdev": _of_iterable("std", ddof=1),
}

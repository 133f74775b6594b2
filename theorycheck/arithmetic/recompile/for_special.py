"""Stand-ins for `scipy.special`."""

import math
from collections.abc import Callable
from typing import Any

import numpy as np

from theorycheck.arithmetic import functions
from theorycheck.arithmetic.arrays import elementwise, exact
from theorycheck.arithmetic.recompile import kinds
from theorycheck.arithmetic.recompile.adapters import Function
from theorycheck.arithmetic.scalar import Exact


def _x_log_y(x: Exact, y: Exact) -> Any:
    return x if x == 0 and not y.is_nan() else x * y.log()


def _rel_entr(p: Exact, q: Exact) -> Any:
    return exact(math.inf) if p < 0 or q < 0 else p.relative_entropy(q)


def _normal_quantile(p: Exact) -> Any:
    if not 0 < p < 1:
        return exact(-math.inf if p == 0 else math.inf if p == 1 else math.nan)
    return exact(2).sqrt() * (2 * p - 1).apply("erfinv")


def _count(x: Exact) -> int:
    if not x.is_integer():
        raise TypeError("it takes whole numbers")
    return int(x)


def _binom(n: Exact, k: Exact) -> Any:
    if n < 0 and n.is_integer():
        return exact(math.nan)
    return exact(math.prod((n - i) / (i + 1) for i in range(_count(k))) if k >= 0 else 0)


#: The ufuncs, each on one entry of each argument.
ON_ENTRIES: dict[str, Function] = {
    "xlogy": _x_log_y,
    "xlog1py": lambda x, y: _x_log_y(x, 1 + y),
    "entr": lambda x: exact(-math.inf) if x < 0 else -x.relative_entropy(1),
    "rel_entr": _rel_entr,
    "kl_div": lambda p, q: _rel_entr(p, q) - p + q,
    "expit": lambda x: 1 / (1 + (-x).exp()),
    "log_expit": lambda x: -(1 + (-x).exp()).log(),
    "logit": lambda x: x.log() - (1 - x).log(),
    "erf": lambda x: x.apply("erf"),
    "erfc": lambda x: x.apply("erfc"),
    "erfinv": lambda x: _normal_quantile((x + 1) / 2) / exact(2).sqrt(),
    "ndtr": lambda x: (-x / exact(2).sqrt()).apply("erfc") / 2,
    "ndtri": _normal_quantile,
    "gamma": lambda x: x.apply("gamma"),
    "gammaln": lambda x: x.apply("lgamma").as_logarithm(),
    "binom": _binom,
}


def _counted(count: Callable[..., int], is_whole: bool, *arguments: Any) -> Any:
    """SciPy's counts are 0 at a negative number, and are integers only when asked to be."""

    def on_entries(*entries: Exact) -> int:
        return 0 if min(entries) < 0 else count(*map(_count, entries))

    counts = elementwise(on_entries, len(arguments))(*arguments)
    if not is_whole:
        return exact(counts)
    return kinds.as_integers(counts) if np.ndim(counts) else counts


def _logsumexp(a: Any, axis: Any = None, b: Any = None, keepdims: bool = False) -> Any:
    terms = np.atleast_1d(functions.exact_exp(a) * (1 if b is None else exact(b)))
    return functions.exact_log(np.sum(terms, axis=axis, keepdims=keepdims))


def _softmax(x: Any, axis: Any = None) -> Any:
    weights = functions.exact_exp(x)
    return weights / np.sum(weights, axis=axis, keepdims=True)


STANDINS: dict[str, Function] = {
    "comb": lambda N, k, *, exact=False: _counted(math.comb, exact, N, k),
    "perm": lambda N, k, exact=False: _counted(math.perm, exact, N, k),
    "factorial": lambda n, exact=False: _counted(math.factorial, exact, n),
    "logsumexp": _logsumexp,
    "softmax": _softmax,
    "log_softmax": lambda x, axis=None: exact(x) - _logsumexp(x, axis, keepdims=True),
}

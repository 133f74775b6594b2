"""Stand-ins for Python's built-in functions and for `math`."""

import itertools
import math
from collections.abc import Callable, Iterable
from fractions import Fraction
from functools import partial, reduce
from typing import Any

import numpy as np

from theorycheck.arithmetic.arrays import exact
from theorycheck.arithmetic.recompile import for_numpy, for_ufuncs
from theorycheck.arithmetic.recompile.operators import operate
from theorycheck.arithmetic.scalar import Exact


def real(x: Any = 0) -> Any:
    if isinstance(x, str) and x.lower().lstrip("+-") in ("inf", "infinity", "nan"):
        return exact(float(x))
    return exact(x.item() if isinstance(x, np.ndarray) else x)


def whole(x: Any = 0, *base: int) -> int:
    x = x.item() if isinstance(x, np.ndarray) else x
    return math.trunc(x) if isinstance(x, Exact) else int(x, *base)


def fraction(numerator: Any = 0, denominator: Any = 1) -> Any:
    if isinstance(numerator, Exact) or isinstance(denominator, Exact):
        return exact(numerator) / denominator
    return Fraction(numerator) / denominator


def _extreme(builtin: Callable[..., Any], pairwise: Any, *arguments: Any, **options: Any) -> Any:
    items = list(arguments[0] if len(arguments) == 1 else arguments)
    if "key" not in options and any(isinstance(x, Exact) and x.origin for x in items):
        return reduce(pairwise, map(exact, items))
    return builtin(items, **options)


def largest(*arguments: Any, **options: Any) -> Any:
    return _extreme(max, Exact.maximum, *arguments, **options)


def smallest(*arguments: Any, **options: Any) -> Any:
    return _extreme(min, Exact.minimum, *arguments, **options)


def total(items: Iterable[Any], start: Any = 0) -> Any:
    return reduce(partial(operate, "add"), items, start)


def product(items: Iterable[Any], start: Any = 1) -> Any:
    return reduce(partial(operate, "mul"), items, start)


def accumulate(items: Iterable[Any], func: Any = None, *, initial: Any = None) -> Iterable[Any]:
    return itertools.accumulate(items, func or partial(operate, "add"), initial=initial)


def is_instance(x: Any, kinds: Any) -> bool:
    """An exact number answers as the NumPy float that it replaces."""
    return isinstance(x, kinds) or (isinstance(x, Exact) and isinstance(np.float64(0), kinds))


def power(base: Any, exponent: Any, *modulus: int) -> Any:
    return pow(base, exponent, *modulus) if modulus else operate("pow", base, exponent)


BUILTINS: dict[Any, Callable[..., Any]] = {
    float: real,
    np.float64: exact,
    np.float32: partial(for_numpy.astype, dtype=np.float32),
    np.float16: partial(for_numpy.astype, dtype=np.float16),
    int: whole,
    np.int64: whole,
    Fraction: fraction,
    max: largest,
    min: smallest,
    sum: total,
    itertools.accumulate: accumulate,
    pow: power,
    divmod: lambda a, b: (operate("floordiv", a, b), operate("mod", a, b)),
    isinstance: is_instance,
    print: lambda *arguments, **options: None,
}


def _raising(function: Callable[..., Exact]) -> Callable[..., Exact]:
    """`math` raises where NumPy returns NaN or minus infinity."""

    def standin(*arguments: Any) -> Exact:
        result = function(*arguments)
        if not result.is_finite and all(exact(x).is_finite for x in arguments):
            raise ValueError("math domain error")
        return result

    return standin


def _log(x: Any, base: Any = None) -> Exact:
    return exact(x).log() if base is None else for_ufuncs.log_in_base(exact(x), exact(base))


def _is_close(a: Any, b: Any, *, rel_tol: Any = Fraction(1, 10**9), abs_tol: Any = 0) -> bool:
    a, b = exact(a), exact(b)
    if not (a.is_finite and b.is_finite):
        return bool(a == b)
    return bool(abs(a - b) <= (rel_tol * abs(a).maximum(abs(b))).maximum(abs_tol))


_UFUNCS = for_ufuncs.STANDINS | for_ufuncs.SCIPY_SPECIAL
_SAME_AS_UFUNC = ["exp", "exp2", "expm1", "log1p", "log2", "log10", "sqrt", "cbrt", "fabs"]
_SAME_AS_UFUNC += ["sin", "cos", "tan", "sinh", "cosh", "tanh", "erf", "erfc", "gamma"]
_UFUNC_NAMES = {"lgamma": "gammaln"} | {
    f"a{name}": f"arc{name}" for name in ("sin", "cos", "tan", "sinh", "cosh", "tanh")
}
_INTEGER_VALUED = ["ceil", "floor", "trunc", "comb", "perm", "factorial", "gcd", "lcm", "isqrt"]

MATH: dict[str, Callable[..., Any]] = {
    **{name: _raising(_UFUNCS[name]) for name in _SAME_AS_UFUNC},
    **{name: _raising(_UFUNCS[ufunc]) for name, ufunc in _UFUNC_NAMES.items()},
    **{name: getattr(math, name) for name in _INTEGER_VALUED},
    **{name: _UFUNCS[name] for name in ("isfinite", "isinf", "isnan")},
    "log": _raising(_log),
    "pow": _raising(lambda base, exponent: exact(base) ** exponent),
    "hypot": lambda *sides: exact(total(side * side for side in sides)).root_of_square(),
    "dist": lambda p, q: exact(total((exact(p) - exact(q)) ** 2)).root_of_square(),
    "fsum": total,
    "prod": product,
    "isclose": _is_close,
}

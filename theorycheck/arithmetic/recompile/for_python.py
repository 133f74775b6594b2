"""Stand-ins for Python's built-in functions, for `math` and `operator`, and for number types."""

import itertools
import math
import time
from collections.abc import Iterable
from fractions import Fraction
from functools import partial, reduce
from typing import Any

import numpy as np

from theorycheck.arithmetic.arrays import exact
from theorycheck.arithmetic.recompile import for_creation, for_special, for_ufuncs, kinds, operators
from theorycheck.arithmetic.recompile.adapters import Function
from theorycheck.arithmetic.recompile.operators import operate
from theorycheck.arithmetic.scalar import Exact


def _number(x: Any) -> Exact:
    if np.ndim(x):
        raise TypeError("it takes a number, not an array")
    number: Exact = exact(x)
    return number


def _float(x: Any = 0, /) -> Any:
    if isinstance(x, str) and x.strip().lower().lstrip("+-") in ("inf", "infinity", "nan"):
        x = float(x)
    return _number(x).as_python()


def _int(x: Any = 0, /, *arguments: int, **options: int) -> int:
    return math.trunc(_number(x)) if kinds.holds_reals(x) else int(x, *arguments, **options)


def _numpy_scalar(dtype: Any, x: Any = 0, /) -> Any:
    return for_creation.astype(x, dtype, copy=False) if np.ndim(x) else kinds.as_type(x, dtype)[()]


def _fraction(numerator: Any = 0, denominator: Any = None) -> Any:
    if isinstance(numerator, Exact) or isinstance(denominator, Exact):
        return (exact(numerator) / (1 if denominator is None else denominator)).as_python()
    # A Fraction of NumPy's integers would overflow.
    parts = [int(x) if isinstance(x, np.integer) else x for x in (numerator, denominator)]
    return Fraction(*kinds.without_floats(tuple(parts)))


def _extreme(builtin: Function, pairwise: Function, /, *arguments: Any, **options: Any) -> Any:
    items = list(arguments[0] if len(arguments) == 1 else arguments)
    has_origins = any(isinstance(x, Exact) and x.origin for x in items)
    if options.keys() - {"default"} or not has_origins or any(map(np.ndim, items)):
        return builtin(items, **options)
    # With no comparison, two balls that overlap need not be told apart.
    extreme = reduce(pairwise, map(exact, items))
    return extreme.as_python(all(x.is_python for x in items if isinstance(x, Exact)))


def _sum(iterable: Iterable[Any], /, start: Any = 0) -> Any:
    return reduce(partial(operate, "add"), iterable, start)


def _product(iterable: Iterable[Any], /, *, start: Any = 1) -> Any:
    return reduce(partial(operate, "mul"), iterable, start)


def _accumulate(iterable: Iterable[Any], func: Any = None, *, initial: Any = None) -> Iterable[Any]:
    return itertools.accumulate(iterable, func or partial(operate, "add"), initial=initial)


def _isinstance(x: Any, classes: Any, /) -> bool:
    """An exact number also answers as the float that it replaces."""
    if isinstance(x, Exact) and isinstance(0.0 if x.is_python else np.float64(0), classes):
        return True
    return isinstance(x, classes)


def _pow(base: Any, exp: Any, mod: int | None = None) -> Any:
    return operate("pow", base, exp) if mod is None else pow(base, exp, mod)


#: These take a function, which must itself be made exact.
HIGHER_ORDER: dict[Any, Function] = {
    max: partial(_extreme, max, Exact.maximum),
    min: partial(_extreme, min, Exact.minimum),
    itertools.accumulate: _accumulate,
}

_NUMPY_TYPES = {np.dtype(code).type for code in "?efd" + np.typecodes["AllInteger"]}

BUILTINS: dict[Any, Function] = {
    **{scalar: partial(_numpy_scalar, scalar) for scalar in _NUMPY_TYPES},
    float: _float,
    int: _int,
    Fraction: _fraction,
    sum: _sum,
    pow: _pow,
    divmod: lambda a, b, /: (operate("floordiv", a, b), operate("mod", a, b)),
    isinstance: _isinstance,
    print: lambda *arguments, **options: None,
    time.sleep: lambda seconds, /: None,
}

OPERATOR: dict[str, Function] = {
    **{name: partial(operate, name) for name in operators.NAMES},
    **{f"i{name}": partial(operators.update, name) for name in operators.NAMES},
}


def _on_numbers(function: Function) -> Function:
    """`math` gives Python's floats, and raises where NumPy returns NaN or minus infinity."""

    def standin(*arguments: Any) -> Any:
        numbers = [_number(x) for x in arguments]
        result = function(*numbers)
        if not isinstance(result, Exact):
            return bool(result)
        if not result.is_finite and all(x.is_finite for x in numbers):
            raise ValueError("math domain error")
        return result.as_python()

    return standin


def _log(x: Exact, base: Exact | None = None) -> Exact:
    if base is not None and (x <= 0 or base <= 0):
        raise ValueError("math domain error")
    if base is not None and base == 1:
        raise ZeroDivisionError("division by zero")
    return x.log() if base is None else for_ufuncs.log_in_base(x, base)


def _hypot(*sides: Exact) -> Any:
    return exact(sum(side * side for side in sides)).root_of_square()


def _dist(p: Iterable[Any], q: Iterable[Any], /) -> Any:
    return _hypot(*(_number(a) - b for a, b in zip(p, q, strict=True))).as_python()


def _isclose(a: Any, b: Any, *, rel_tol: Any = Fraction(1, 10**9), abs_tol: Any = 0) -> bool:
    a, b = _number(a), _number(b)
    if not (a.is_finite and b.is_finite):
        return bool(a == b)
    return bool(abs(a - b) <= (rel_tol * abs(a).maximum(abs(b))).maximum(abs_tol))


_ON_ENTRIES = for_ufuncs.ON_ENTRIES | for_special.ON_ENTRIES
_SAME_NAME = """
    exp exp2 expm1 log1p log2 log10 sqrt cbrt fabs fmod sin cos tan sinh cosh tanh degrees radians
    erf erfc gamma isfinite isinf isnan
""".split()  # noqa: SIM905
_OTHER_NAME = {"lgamma": "gammaln", "pow": "float_power"} | {
    f"a{name}": f"arc{name}" for name in ("sin", "cos", "tan", "tan2", "sinh", "cosh", "tanh")
}
_INTEGER_VALUED = ["comb", "perm", "factorial", "gcd", "lcm", "isqrt"]


def _rounding(function: Function) -> Function:
    return lambda x, /: function(_number(x))


MATH: dict[str, Function] = {
    **{name: _on_numbers(_ON_ENTRIES[name]) for name in _SAME_NAME},
    **{name: _on_numbers(_ON_ENTRIES[other]) for name, other in _OTHER_NAME.items()},
    **{name: getattr(math, name) for name in _INTEGER_VALUED},
    **{name: _rounding(getattr(math, name)) for name in ("ceil", "floor", "trunc")},
    "log": _on_numbers(_log),
    "hypot": _on_numbers(_hypot),
    "dist": _dist,
    "fsum": lambda seq, /: _float(sum(map(_number, seq))),
    "prod": _product,
    "isclose": _isclose,
}

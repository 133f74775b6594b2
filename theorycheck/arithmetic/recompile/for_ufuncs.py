"""Stand-ins for the elementwise functions of NumPy and SciPy."""

import math
from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np

from theorycheck.arithmetic import functions
from theorycheck.arithmetic.arrays import elementwise, exact
from theorycheck.arithmetic.mode import Undefined
from theorycheck.arithmetic.recompile.operators import as_numpy_holds, narrow, without_overflow
from theorycheck.arithmetic.scalar import Exact, pi
from theorycheck.arithmetic.values import POLE

Function = Callable[..., Any]


def log_in_base(x: Exact, base: Exact) -> Exact:
    """Whole where x is a whole power of the base, as in ceil(log2(8))."""
    ratio: Exact = x.log() / base.log()
    if ratio.is_ball and x.is_rational and base.is_rational:
        nearest = round(ratio.approximately())
        if (power := base**nearest).is_rational and power == x:
            return Exact(exact(nearest).value, ratio.origin)
    return ratio


def is_nan(x: Exact) -> bool:
    if x.value is POLE:
        raise Undefined("a number was divided by zero")
    return x.is_undefined


def _arcsin(x: Exact) -> Any:
    return x * pi() / 2 if abs(x) == 1 else (x / (1 - x * x).sqrt()).apply("atan")


def _x_log_y(x: Exact, y: Exact) -> Any:
    return x if x == 0 else x * y.log()


def _sign(x: Exact) -> Any:
    return exact(x.compare(exact(0)))


_OF_ONE: dict[str, Callable[[Exact], Any]] = {
    "log": Exact.log,
    "log2": lambda x: log_in_base(x, exact(2)),
    "log10": lambda x: log_in_base(x, exact(10)),
    "log1p": lambda x: (1 + x).log(),
    "exp": Exact.exp,
    "exp2": lambda x: 2**x,
    "expm1": lambda x: x.exp() - 1,
    "sqrt": Exact.sqrt,
    "cbrt": lambda x: _sign(x) * abs(x) ** exact("1/3"),
    "reciprocal": lambda x: 1 / x,
    "fabs": abs,
    "sin": lambda x: x.apply("sin"),
    "cos": lambda x: x.apply("cos"),
    "tan": lambda x: x.apply("sin") / x.apply("cos"),
    "arcsin": _arcsin,
    "arccos": lambda x: x - 1 if x == 1 else pi() / 2 - _arcsin(x),
    "arctan": lambda x: x.apply("atan"),
    "sinh": lambda x: (x.exp() - (-x).exp()) / 2,
    "cosh": lambda x: (x.exp() + (-x).exp()) / 2,
    "tanh": lambda x: x.apply("tanh"),
    "arcsinh": lambda x: (x + (x * x + 1).sqrt()).log(),
    "arccosh": lambda x: (x + (x * x - 1).sqrt()).log(),
    "arctanh": lambda x: ((1 + x).log() - (1 - x).log()) / 2,
    "ceil": lambda x: exact(math.ceil(x)),
    "floor": lambda x: exact(math.floor(x)),
    "trunc": lambda x: exact(math.trunc(x)),
    "rint": lambda x: exact(round(x)),
}

_OF_TWO: dict[str, Callable[[Exact, Exact], Any]] = {
    "divide": lambda a, b: a / b,
    "float_power": lambda a, b: a**b,
    "hypot": lambda a, b: (a * a + b * b).root_of_square(),
    "heaviside": lambda x, at_zero: at_zero if x == 0 else exact(int(x > 0)),
    "fmax": lambda a, b: b if is_nan(a) else a if is_nan(b) else a.maximum(b),
    "fmin": lambda a, b: b if is_nan(a) else a if is_nan(b) else a.minimum(b),
    "logaddexp": lambda a, b: (a.exp() + b.exp()).log(),
}

#: These keep integers whole, so that the result can still be an index.
_WHOLE_ON_INTEGERS: dict[str, Any] = {
    "maximum": functions.exact_maximum,
    "minimum": functions.exact_minimum,
    "sign": elementwise(_sign),
    "power": elementwise(lambda a, b: a**b, 2),
}

_EXACT_UFUNCS = {
    **{name: elementwise(function) for name, function in _OF_ONE.items()},
    **{name: elementwise(function, 2) for name, function in _OF_TWO.items()},
    **_WHOLE_ON_INTEGERS,
}


def _keeping_integers(function: Function, *arguments: Any, **options: Any) -> Any:
    result = function(*arguments, **options)
    entries = np.asarray(result)
    if functions.all_integers(*arguments) and all(x == math.floor(x) for x in entries.flat):
        whole = np.frompyfunc(int, 1, 1)(entries)
        return narrow(as_numpy_holds(whole, *map(np.asarray, arguments)))
    return result


def _test(question: Callable[[Exact], bool]) -> Function:
    return lambda x: np.asarray(elementwise(question)(x), dtype=bool)[()]


def _at(ufunc: np.ufunc, target: Any, indices: Any, operand: Any) -> None:
    ufunc.at(target, indices, exact(operand) if target.dtype == object else operand)


def method(ufunc: np.ufunc, name: str) -> Function | None:
    """The stand-in for `np.maximum.accumulate`, `np.add.outer` and their like."""
    if ufunc in (np.add, np.subtract, np.multiply, np.logical_and, np.logical_or):
        return partial(_at, ufunc) if name == "at" else without_overflow(getattr(ufunc, name))
    if ufunc.__name__ not in _EXACT_UFUNCS:
        return None
    standin: Function = getattr(_EXACT_UFUNCS[ufunc.__name__], name)
    return partial(_keeping_integers, standin) if ufunc.__name__ in _WHOLE_ON_INTEGERS else standin


STANDINS: dict[str, Function] = {
    **_EXACT_UFUNCS,
    **{name: partial(_keeping_integers, ufunc) for name, ufunc in _WHOLE_ON_INTEGERS.items()},
    "isnan": _test(is_nan),
    "isinf": _test(lambda x: not is_nan(x) and not x.is_finite),
    "isfinite": _test(lambda x: not is_nan(x) and x.is_finite),
}


def _logsumexp(a: Any, axis: Any = None, b: Any = 1, keepdims: bool = False) -> Any:
    terms = exact(b) * functions.exact_exp(a)
    return functions.exact_log(np.sum(terms, axis=axis, keepdims=keepdims))


def _softmax(x: Any, axis: Any = None) -> Any:
    weights = functions.exact_exp(x)
    return weights / np.sum(weights, axis=axis, keepdims=True)


def _counting(count: Callable[..., int], arguments: int) -> Function:
    """SciPy's `comb` or `factorial`, which give an int only when asked to be exact."""
    ufunc = elementwise(lambda *entries: count(*map(int, entries)), arguments)

    def standin(*entries: Any, **options: bool) -> Any:
        if options.keys() - {"exact"}:
            raise TypeError(f"only the option `exact` has an exact form, not {sorted(options)}")
        return ufunc(*entries) if options.get("exact") else exact(ufunc(*entries))

    return standin


def _normal_quantile(p: Exact) -> Any:
    if not 0 < p < 1:
        return exact(-math.inf if p == 0 else math.inf if p == 1 else math.nan)
    return exact(2).sqrt() * (2 * p - 1).apply("erfinv")


SCIPY_SPECIAL: dict[str, Function] = {
    "xlogy": elementwise(_x_log_y, 2),
    "xlog1py": elementwise(lambda x, y: _x_log_y(x, 1 + y), 2),
    "entr": elementwise(lambda x: -_x_log_y(x, x)),
    "rel_entr": functions.exact_relative_entropy,
    "kl_div": lambda p, q: functions.exact_relative_entropy(p, q) - exact(p) + exact(q),
    "expit": elementwise(lambda x: 1 / (1 + (-x).exp())),
    "logit": elementwise(lambda x: x.log() - (1 - x).log()),
    "erf": elementwise(lambda x: x.apply("erf")),
    "erfc": elementwise(lambda x: x.apply("erfc")),
    "ndtr": elementwise(lambda x: (-x / exact(2).sqrt()).apply("erfc") / 2),
    "ndtri": elementwise(_normal_quantile),
    "gamma": elementwise(lambda x: x.apply("gamma")),
    "gammaln": elementwise(lambda x: x.apply("lgamma")),
    "comb": _counting(math.comb, 2),
    "binom": _counting(math.comb, 2),
    "factorial": _counting(math.factorial, 1),
    "logsumexp": _logsumexp,
    "softmax": _softmax,
    "log_softmax": lambda x, axis=None: exact(x) - _logsumexp(x, axis, keepdims=True),
}

"""Stand-ins for NumPy's elementwise functions, with their keywords and methods."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np

from theorycheck.arithmetic.arrays import Array, elementwise, exact
from theorycheck.arithmetic.mode import current_run, replaceable
from theorycheck.arithmetic.recompile import kinds
from theorycheck.arithmetic.recompile.adapters import Function, compute
from theorycheck.arithmetic.scalar import Exact, pi

#: These cannot overflow, and NumPy has no loop for them on Python's integers.
_NEVER_WIDE = ("reciprocal", "fmod")


@dataclass(frozen=True)
class Ufunc:
    """A real ufunc, and the ufunc that does the same to arrays of exact numbers."""

    real: Any
    on_reals: Any

    def _compute(self, method: str, data: Any, dtype: Any, **options: Any) -> Any:
        def on_reals(*operands: Any) -> Any:
            result = getattr(self.on_reals, method)(*operands, **options)
            is_test = self.real.types[0].endswith("->?") and self.real.types[1].endswith("->?")
            return np.asarray(result, dtype=bool)[()] if is_test else result

        real = partial(getattr(self.real, method), **options)
        return compute(real, on_reals, data, dtype, self.real.__name__ not in _NEVER_WIDE)

    def __call__(self, *data: Any, out: Any = None, where: Any = True, dtype: Any = None) -> Any:
        if len(data) > self.real.nin:
            data, out = data[: self.real.nin], data[self.real.nin :]
        (out,) = out if isinstance(out, tuple) else (out,)
        if where is True:
            result = self._compute("__call__", data, dtype)
            return result if out is None else kinds.write_out(out, result)
        if out is None:
            raise TypeError("`where` without `out` leaves entries unset")
        chosen = np.broadcast_to(where, out.shape)
        data = tuple(np.broadcast_to(kinds.as_array(x), out.shape)[chosen] for x in data)
        return kinds.write_out(out, self._compute("__call__", data, dtype), chosen)

    def reduce(
        self,
        array: Any,
        axis: Any = 0,
        dtype: Any = None,
        *,
        keepdims: bool = False,
        initial: Any = None,
        where: Any = True,
    ) -> Any:
        array, options = kinds.as_array(array), {"axis": axis, "keepdims": keepdims}
        if where is not True:
            # Objects get no identity of their own under a mask.
            options["where"], initial = where, self.real.identity if initial is None else initial
        if initial is not None:
            is_real = kinds.holds_reals(array) or (dtype and kinds.is_real_dtype(dtype))
            options["initial"] = exact(initial) if is_real else int(initial)
        return self._compute("reduce", [array], dtype, **options)

    def accumulate(self, array: Any, axis: int = 0, dtype: Any = None) -> Any:
        return self._compute("accumulate", [array], dtype, axis=axis)

    def outer(self, left: Any, right: Any, /) -> Any:
        return self._compute("outer", [left, right], None)

    def at(self, target: Array, indices: Any, /, *operands: Any) -> None:
        places = np.arange(target.size).reshape(target.shape)[indices]
        spread = [np.broadcast_to(kinds.as_array(x), np.shape(places)).flat for x in operands]
        for place, *entries in zip(np.ravel(places), *spread, strict=True):
            kinds.store(target.flat, place, self(target.flat[place], *entries))


def log_in_base(x: Exact, base: Exact) -> Exact:
    """Whole where x is a whole power of the base, as in ceil(log2(8))."""
    ratio: Exact = x.plain_log() / base.plain_log()
    run = current_run()
    if ratio.is_ball and x.is_rational and base.is_rational and not (run and run.blurred):
        nearest = round(ratio.approximately())
        if (power := base**nearest).is_rational and power == x:
            ratio = Exact(exact(nearest).value, ratio.origin)
    return ratio.as_logarithm()


@replaceable
def sign(x: Exact) -> Any:
    return x if x.is_undefined else exact(x.compare(exact(0)))


def _arcsin(x: Exact) -> Any:
    return x * pi() / 2 if abs(x) == 1 else (x / (1 - x * x).sqrt()).apply("atan")


def _arctan(x: Exact) -> Any:
    return x.apply("atan") if x.is_finite else sign(x) * pi() / 2


def _arctan2(y: Exact, x: Exact) -> Any:
    if x == 0:
        return sign(y) * pi() / 2
    return _arctan(y / x) + (0 if x > 0 else pi() if y >= 0 else -pi())


def _rounding(to_integer: Callable[[Exact], int]) -> Callable[[Exact], Any]:
    return lambda x: exact(to_integer(x)) if x.is_finite else x


ON_ENTRIES: dict[str, Function] = {
    "log": Exact.log,
    "log2": lambda x: log_in_base(x, exact(2)),
    "log10": lambda x: log_in_base(x, exact(10)),
    "log1p": lambda x: (1 + x).log(),
    "exp": Exact.exp,
    "exp2": lambda x: 2**x,
    "expm1": lambda x: x.exp() - 1,
    "sqrt": Exact.sqrt,
    "cbrt": lambda x: sign(x) * abs(x) ** exact("1/3"),
    "reciprocal": lambda x: 1 / x,
    "fabs": abs,
    "sign": sign,
    "sin": lambda x: x.apply("sin"),
    "cos": lambda x: x.apply("cos"),
    "tan": lambda x: x.apply("sin") / x.apply("cos"),
    "arcsin": _arcsin,
    "arccos": lambda x: x - 1 if x == 1 else pi() / 2 - _arcsin(x),
    "arctan": _arctan,
    "sinh": lambda x: (x.exp() - (-x).exp()) / 2,
    "cosh": lambda x: (x.exp() + (-x).exp()) / 2,
    "tanh": lambda x: x.apply("tanh"),
    "arcsinh": lambda x: (x + (x * x + 1).sqrt()).log() if x.is_finite else x,
    "arccosh": lambda x: (x + (x * x - 1).sqrt()).log(),
    "arctanh": lambda x: ((1 + x).log() - (1 - x).log()) / 2,
    **dict.fromkeys(("deg2rad", "radians"), lambda x: x * pi() / 180),
    **dict.fromkeys(("rad2deg", "degrees"), lambda x: x * 180 / pi()),
    "ceil": _rounding(math.ceil),
    "floor": _rounding(math.floor),
    "trunc": _rounding(math.trunc),
    "rint": _rounding(round),
    "isnan": Exact.is_nan,
    "isinf": lambda x: not x.is_nan() and not x.is_finite,
    "isfinite": lambda x: not x.is_nan() and x.is_finite,
    "logical_not": lambda x: not x,
    "logical_and": lambda a, b: bool(a) and bool(b),
    "logical_or": lambda a, b: bool(a) or bool(b),
    "logical_xor": lambda a, b: bool(a) != bool(b),
    "maximum": Exact.maximum,
    "minimum": Exact.minimum,
    "fmax": lambda a, b: b if a.is_nan() else a if b.is_nan() else a.maximum(b),
    "fmin": lambda a, b: b if a.is_nan() else a if b.is_nan() else a.minimum(b),
    "fmod": lambda a, b: a - math.trunc(a / b) * b,
    "float_power": lambda a, b: a**b,
    "hypot": lambda a, b: (a * a + b * b).root_of_square(),
    "arctan2": _arctan2,
    "heaviside": lambda x, at_zero: at_zero if x == 0 else exact(int(x > 0)),
    "logaddexp": lambda a, b: (a.exp() + b.exp()).log(),
    "logaddexp2": lambda a, b: log_in_base(2**a + 2**b, exact(2)),
}

#: NumPy's own loops for objects serve for these. The last line's take whole numbers only.
_ON_OBJECTS = """
    absolute add conjugate divide floor_divide multiply negative positive power remainder square
    subtract equal greater greater_equal less less_equal not_equal
    bitwise_and bitwise_or bitwise_xor invert left_shift right_shift gcd lcm
""".split()  # noqa: SIM905


def from_entries(real: Any, on_entries: Function) -> Ufunc:
    return Ufunc(real, elementwise(on_entries, real.nin, real.identity))


UFUNCS: dict[str, Ufunc] = {
    **{name: from_entries(getattr(np, name), ON_ENTRIES[name]) for name in ON_ENTRIES},
    **{name: Ufunc(getattr(np, name), getattr(np, name)) for name in _ON_OBJECTS},
}

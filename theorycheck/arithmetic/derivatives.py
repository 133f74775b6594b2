"""Exact derivatives: the chain rule, backwards along the origins of a traced call.

A derivative is itself made of exact operations, so it can be taped or differentiated again.
"""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from typing import Any

import numpy as np
from flint import arb

from theorycheck.arithmetic import elimination, spectra, values
from theorycheck.arithmetic.arrays import Array, elementwise, exact
from theorycheck.arithmetic.mode import Run, Trace, Uncertifiable, Undefined, current_run
from theorycheck.arithmetic.origins import in_order, operands, operation
from theorycheck.arithmetic.recompile import for_ufuncs
from theorycheck.arithmetic.scalar import Exact, pi

#: What a blurred run allows the finite differences of the plain run, as a share of |f| + |f'|.
_DIFFERENCING = 1e-6
_KINK = "a derivative was taken at a kink, a jump or the edge of the function's domain"


def _side(x: Exact) -> Any:
    """1 or -1."""
    if x == 0:
        raise Undefined(_KINK)
    return for_ufuncs.sign(x)


def _is_above(a: Exact, b: Exact) -> Any:
    """1 or 0. `np.clip` takes the larger of a number and itself, which is no kink."""
    if a.origin is b.origin:
        return exact(1)
    return (1 + _side(a - b)) / 2


def _by_base(power: Exact, base: Exact, exponent: Exact) -> Any:
    if not (exponent.is_rational and exponent.value.q == 1):
        return exponent * power / base
    return exponent * base ** (exponent - 1) if exponent.value else exponent


def _bell(x: Exact) -> Any:
    return 2 * (-x * x).exp() / pi().sqrt()


#: For each operand, the slope of a result in it, from the result and all of its operands.
_SLOPES: dict[str, tuple[Callable[..., Any], ...]] = {
    "+": (lambda y, a, b: 1, lambda y, a, b: 1),
    "-": (lambda y, a, b: 1, lambda y, a, b: -1),
    "*": (lambda y, a, b: b, lambda y, a, b: a),
    "/": (lambda y, a, b: 1 / b, lambda y, a, b: -y / b),
    "power": (_by_base, lambda y, a, b: y * a.plain_log()),
    "maximum": (lambda y, a, b: _is_above(a, b), lambda y, a, b: 1 - _is_above(a, b)),
    "minimum": (lambda y, a, b: 1 - _is_above(a, b), lambda y, a, b: _is_above(a, b)),
    "relative_entropy": (lambda y, p, q: (p / q).plain_log() + 1, lambda y, p, q: -p / q),
    "negate": (lambda y, x: -1,),
    "abs": (lambda y, x: _side(x),),
    "sqrt": (lambda y, x: 1 / (2 * y),),
    "root_of_square": (lambda y, x: 1 / (2 * y),),
    "exp": (lambda y, x: y,),
    "log": (lambda y, x: 1 / x,),
    "sin": (lambda y, x: x.apply("cos"),),
    "cos": (lambda y, x: -x.apply("sin"),),
    "atan": (lambda y, x: 1 / (1 + x * x),),
    "tanh": (lambda y, x: 1 - y * y,),
    "erf": (lambda y, x: _bell(x),),
    "erfc": (lambda y, x: -_bell(x),),
    "erfinv": (lambda y, x: 1 / _bell(y),),
    "lgamma": (lambda y, x: x.apply("digamma"),),
    "gamma": (lambda y, x: y * x.apply("digamma"),),
    "floor": (lambda y, x: 0,),
}


def _projector(eigenvalue: Exact) -> Array:
    """The slopes of a simple eigenvalue in the entries of its matrix. Shape (n, n)."""
    assert eigenvalue.origin
    _, place, entries = eigenvalue.origin
    matrix = np.reshape(np.array(entries), (round(len(entries) ** 0.5), -1))
    projector = identity = elimination.identity(len(matrix))
    for other in np.delete(spectra.eigenvalues(matrix), place):
        if other == eigenvalue:
            raise Undefined(_KINK)
        projector = projector @ (matrix - other * identity) / (eigenvalue - other)
    return projector


class _Dependence:
    """Which numbers depend on the variables. A number and its copies share one origin."""

    def __init__(self, variables: Array, results: list[Exact]) -> None:
        self._origins = {id(x.origin) for x in variables.flat}
        #: Those that are no variables themselves, operands first.
        self.steps = []
        for number in in_order(results):
            if number not in self and any(x in self for x in operands(number)):
                self._origins.add(id(number.origin))
                self.steps.append(number)

    def __contains__(self, number: Exact) -> bool:
        return id(number.origin) in self._origins

    def slopes(self, number: Exact) -> Iterator[tuple[Exact, Any]]:
        """The operands that vary, each with the number's slope in it."""
        name, parts = str(operation(number)), operands(number)
        if name == "eigenvalue":
            yield from zip(parts, _projector(number).flat, strict=True)
        elif name in _SLOPES:
            pairs = zip(parts, _SLOPES[name], strict=True)
            yield from ((x, slope(number, *parts)) for x, slope in pairs if x in self)
        else:
            raise Uncertifiable(f"it takes a derivative through {name}, which has no exact form")


def _gradient(result: Exact, variables: Array) -> list[Exact]:
    dependence = _Dependence(variables, [result])
    if not all(number.is_finite for number in (result, *dependence.steps)):
        raise Undefined("a derivative was taken through an infinite or undefined number")
    totals = {id(result.origin): exact(1)}
    for number in reversed(dependence.steps):
        total = totals[id(number.origin)]
        for operand, slope in dependence.slopes(number):
            key, share = id(operand.origin), total * slope
            totals[key] = totals[key] + share if key in totals else share
    found = [totals.get(id(x.origin), exact(0)) for x in variables.flat]
    if not all(slope.is_finite for slope in found):
        raise Undefined(_KINK)
    return found


@contextmanager
def _watching(run: Run, ties: list[Exact]) -> Iterator[None]:
    """Trace every single step, and note both sides of each comparison that is a tie."""
    outer, trace = run.trace, run.trace or Trace()
    usual = trace.shortcuts
    has_sign: Any = usual.get(Exact.has_sign, lambda a, b, signs: a.compare(b) in signs)

    def watched(a: Exact, b: Exact, signs: tuple[int, ...]) -> Any:
        if a.origin is not b.origin and has_sign(a, b, (0,)):
            ties.extend((a, b))
        return has_sign(a, b, signs)

    trace.shortcuts = {
        Exact.has_sign: watched,
        for_ufuncs.sign: lambda x: exact(int(x > 0) - int(x < 0)),
        # These two would forget their operands.
        spectra.general_eigenvalues: spectra.eigenvalues,
        spectra.expm: partial(spectra.matrix_function, Exact.exp),
    }
    run.trace = trace
    try:
        yield
    finally:
        run.trace, trace.shortcuts = outer, usual


def _as_differences_see(slopes: Array, results: Array) -> Array:
    sizes = (abs(arb(x.value)) for x in (*slopes.flat, *results.flat) if not x.is_symbolic)
    error = arb(0, _DIFFERENCING) * sum(sizes, arb(0))
    return np.asarray(elementwise(lambda x: Exact(values.add(x.value, error), x.origin))(slopes))


def derivative(function: Callable[[Any], Array], at: Any) -> Array:
    """Of shape (*result, *at). Raises Undefined wherever there may be none."""
    run, point, ties = current_run(), np.asarray(at), list[Exact]()
    assert run is not None
    with _watching(run, ties):
        # Each is a new number, since the function may also use the point itself as a constant.
        variables = np.asarray(point + exact(0))
        results = function(variables.copy()[()])
    compared = _Dependence(variables, ties)
    if any(side in compared for side in ties):
        raise Undefined(_KINK)
    slopes = np.array([_gradient(result, variables) for result in results.flat])
    slopes = slopes.reshape(results.shape + point.shape)
    return _as_differences_see(slopes, results) if run.blurred else slopes

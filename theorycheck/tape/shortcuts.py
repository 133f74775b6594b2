"""What a recording calls in place of the exact run's slow or branching functions.

Matrix functions become one step. Comparisons that only choose between two numbers become selects,
so that one tape serves for both outcomes.
"""

from collections.abc import Callable
from functools import partial
from typing import Any, NamedTuple

import numpy as np
from flint import arb, fmpq

from theorycheck.arithmetic import Array, Exact, eigenvectors, elimination, exact, spectra, to_float
from theorycheck.arithmetic.arrays import binary
from theorycheck.arithmetic.mode import Trace, Uncertifiable, current_run, untraced, with_origin
from theorycheck.arithmetic.recompile import for_numpy, for_ufuncs, kinds, operators
from theorycheck.arithmetic.scalar import derive
from theorycheck.arithmetic.values import ZERO, compare
from theorycheck.arithmetic.wholes import traced_whole
from theorycheck.claims import relations
from theorycheck.claims.relations import Sides

_where, _sort = for_numpy.STANDINS["where"], for_numpy.STANDINS["sort"]
_values = np.frompyfunc(lambda entry: entry.value, 1, 1)
#: Longer arrays are sorted by comparisons, since a sorting network grows as the square.
_MOST_SORTED = 64
#: A longer fraction is slow, and becomes a ball.
_MOST_BITS = 300


def _plain(function: Any, *arguments: Any, **options: Any) -> Any:
    return function.__wrapped__(*arguments, **options)


def _dot(value: Any, left: Array, right: Array) -> Exact:
    is_long = type(value) is fmpq and value.height_bits() > _MOST_BITS
    return derive(arb(value) if is_long else value, "dot", tuple(left), tuple(right))


_dots = np.vectorize(_dot, [object], signature="(),(k),(k)->()")


def _product(left: Array, right: Array) -> Any:
    entries = [*left.flat, *right.flat]
    if not (left.size and right.size and all(type(x) is Exact and x.is_finite for x in entries)):
        return left @ right
    if (run := current_run()) and run.trace:
        run.trace.count_operation(left.size * right.shape[-1] ** (right.ndim > 1) // 6)
    products = np.asarray(_values(left) @ _values(right), dtype=object)
    if left.ndim > 1 and right.ndim > 1:
        left, right = left[..., None, :], right.mT[..., None, :, :]
    elif right.ndim > 1:
        right = right.mT
    return _dots(products, left, right)[()]


def _results(operation: str, matrix: Array, values: list[Any]) -> Array:
    """The numbers that one step makes of a square matrix."""
    step = derive(ZERO, operation, tuple(matrix.flat))
    return np.array([derive(value, "result", step, place) for place, value in enumerate(values)])


def _inverse_and_determinant(matrix: Array) -> tuple[Array, Exact]:
    elimination.require_square(matrix)
    spectra.require_numbers(matrix)
    centres = elimination.rational_matrix(matrix)
    determinant = centres.det()
    inverse = centres.inv() if determinant else centres
    found = _results("invert", matrix, [*inverse.entries(), determinant])
    return found[:-1].reshape(matrix.shape), found[-1]


def _solve(matrix: Array, right: Array) -> Any:
    inverse, determinant = _inverse_and_determinant(matrix)
    if not determinant.value:
        raise np.linalg.LinAlgError("Singular matrix")
    return _product(inverse, right)


def _eigh(matrix: Array, guide: Array | None = None) -> tuple[Array, Array]:
    elimination.require_square(matrix)
    floats = to_float(matrix)
    if not abs(floats - floats.T).max() <= 1e-9 * abs(floats).max():
        raise Uncertifiable("it takes the spectrum of a matrix that is not symmetric")
    spectrum, vectors = np.linalg.eigh(floats)
    found = _results("eigh", matrix, [binary(float(x)).value for x in (*vectors.flat, *spectrum)])
    return found[matrix.size :], found[: matrix.size].reshape(matrix.shape)


def _matrix_function(function: Callable[[Exact], Any], matrix: Array) -> Any:
    spectrum, vectors = _eigh(matrix)
    return _product(vectors * exact([function(value) for value in spectrum]), vectors.T)


def _singular_values(matrix: Array) -> Array:
    """A symmetric matrix has two candidates for its norm, and a climb may follow either."""
    if matrix.shape[0] != matrix.shape[1] or len(matrix) == 1 or not spectra.is_symmetric(matrix):
        return np.asarray(_plain(spectra.singular_values, matrix))
    spectrum = _eigh(matrix)[0]
    singular = np.asarray(_sorted(abs(spectrum))[::-1])
    singular[0] = spectrum[-1].maximum(-spectrum[0])
    return singular


def _sorted(a: Any, axis: int | None = -1, **options: Any) -> Any:
    array = kinds.as_array(a)
    if axis is None or not kinds.holds_reals(array) or array.shape[axis] > _MOST_SORTED:
        return _plain(_sort, a, axis, **options)
    rows = np.moveaxis(array, axis, 0).copy()
    for turn in range(len(rows)):
        first, second = rows[turn % 2 : -1 : 2], rows[turn % 2 + 1 :: 2]
        ends = [for_ufuncs.UFUNCS[name](first, second) for name in ("minimum", "maximum")]
        first[...], second[...] = ends
    return np.moveaxis(rows, 0, axis)


class Comparison(NamedTuple):
    left: Exact
    right: Exact
    #: The signs of left - right at which it holds.
    signs: tuple[int, ...]
    holds: bool

    def indicator(self) -> Exact:
        value = exact(int(self.holds)).value
        return derive(value, "has_sign", self.left, self.right, self.signs)


class Recorder:
    """The trace of one recording, with the comparisons that steered it and its hypotheses.

    A mask or a rounded number carries no sign of where else it is used, such as in an index. So a
    `hopeful` recording may be wrong, and has to be compared with the claim's own function.
    """

    def __init__(self, most_operations: float, hopeful: bool) -> None:
        self.comparisons: list[Comparison] = []
        self.hypotheses: list[Sides] = []
        self._masks: dict[int, tuple[Any, Any]] = {}
        self.has_guessed = False
        self.trace = Trace(most_operations, keep_whole=traced_whole)
        self.trace.shortcuts = {
            Exact.has_sign: self._has_sign,
            relations.require: self.hypotheses.append,
            operators.matrix_product: _product,
            elimination.product: _product,
            elimination.det: lambda matrix: _inverse_and_determinant(matrix)[1],
            elimination.solve: _solve,
            spectra.eigenvalues: lambda matrix: _eigh(matrix)[0],
            spectra.singular_values: _singular_values,
            spectra.matrix_function: _matrix_function,
            for_ufuncs.sign: lambda x: self._indicators(x > 0) - self._indicators(x < 0),
            eigenvectors.eigh: _eigh,
            spectra.general_eigenvalues: lambda matrix: _eigh(matrix)[0],
            spectra.expm: partial(_matrix_function, Exact.exp),
            _sort: _sorted,
        }
        if hopeful:
            self.trace.shortcuts |= {
                Exact._whole_part: self._floor,
                kinds.indicators: self._indicators,
                _where: self._where,
            }

    def _has_sign(self, left: Exact, right: Exact, signs: tuple[int, ...]) -> bool:
        holds = compare(left.value, right.value) in signs
        self.comparisons.append(Comparison(left, right, signs, holds))
        return holds

    def _floor(self, number: Exact) -> int:
        self.has_guessed |= number.origin is not None
        with untraced():
            whole = _plain(Exact._whole_part, number)
        return with_origin(whole, "floor", number)

    def _indicators(self, mask: Any) -> Any:
        """A mask is taken to come from the latest comparisons, if it matches their outcomes."""
        if id(mask) in self._masks:
            return self._masks[id(mask)][1].copy()
        latest = self.comparisons[-np.size(mask) :]
        if not latest or [each.holds for each in latest] != np.ravel(mask).tolist():
            return _plain(kinds.indicators, mask)
        del self.comparisons[-len(latest) :]
        self.has_guessed = True
        found = np.reshape(np.array([each.indicator() for each in latest]), np.shape(mask))
        if not isinstance(mask, np.ndarray):
            return found[()]
        self._masks[id(mask)] = mask, found.copy()
        return found

    def _where(self, condition: Any, *choices: Any) -> Any:
        if len(choices) != 2 or not kinds.holds_reals(choices):
            return _plain(_where, condition, *choices)
        is_mask = getattr(condition, "dtype", None) == np.bool_
        chosen = self._indicators(condition if is_mask else np.asarray(condition, dtype=bool))
        select = partial(np.frompyfunc(_select, 3, 1), chosen)
        return np.asarray(select(*(exact(kinds.without_floats(x)) for x in choices)))


def _select(indicator: Exact, first: Exact, second: Exact) -> Exact:
    value = first.value if indicator.value else second.value
    return derive(value, "select", indicator, first, second)

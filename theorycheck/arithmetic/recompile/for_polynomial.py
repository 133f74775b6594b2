"""Stand-ins for `numpy.polynomial`.

NumPy's own recurrences take any kind of number, but some bring in floats. Their work is done in
powers of x, where none does.
"""

from typing import Any

import numpy as np
from numpy.polynomial import Polynomial, polyutils
from numpy.polynomial import polynomial as in_powers

from theorycheck.arithmetic.arrays import Array, exact
from theorycheck.arithmetic.recompile import for_linalg, for_numpy, kinds
from theorycheck.arithmetic.recompile.adapters import Function
from theorycheck.arithmetic.scalar import pi


def _reals(x: Any) -> Any:
    return x if x is None or isinstance(x, _Series) else kinds.as_reals(kinds.as_array(x))[()]


def _unit(degree: int) -> Array:
    return np.asarray(_reals([0] * degree + [1]))


class _Series:
    """Mixed into one of NumPy's classes. It has the operators, and the methods that are here."""

    coef: Array
    domain: Array
    window: Array
    _numpys: Any
    _int: Function

    def __init__(self, coef: Any, domain: Any = None, window: Any = None, symbol: str = "x"):
        self._numpys.__init__(self, _reals(coef), _reals(domain), _reals(window), symbol)

    def __call__(self, arg: Any) -> Any:
        return self._numpys.__call__(self, _reals(arg))

    def __truediv__(self, other: Any) -> Any:
        return self._numpys.__floordiv__(self, exact(other))

    def degree(self) -> int:
        return len(self.coef) - 1

    def deriv(self, m: int = 1) -> Any:
        return self._numpys.deriv(self, m)

    def integ(self, m: int = 1, k: Any = (), lbnd: Any = None) -> Any:
        offset, scale = polyutils.mapparms(self.domain, self.window)
        start = 0 if lbnd is None else offset + scale * lbnd
        return type(self)(self._int(self.coef, m, k, start, 1 / scale), self.domain, self.window)

    def convert(self, domain: Any = None, kind: Any = None, window: Any = None) -> Any:
        kind = next((each.series for each in _FAMILIES if each.numpys is kind), kind)
        return self._numpys.convert(self, _reals(domain), kind, _reals(window))

    def roots(self) -> Any:
        powers = self.convert(kind=Polynomial).coef
        if len(powers) < 2:
            return powers[:0]
        found = for_linalg.eigvals(_reals(in_powers.polycompanion(powers)))
        return for_numpy.STANDINS["sort"](found)


class _Family:
    """One basis. `mass` gives the integral of the weight under which it is orthogonal."""

    def __init__(self, module: str, name: str, prefix: str, mass: Function | None) -> None:
        self.module, self.prefix, self.mass = module, prefix, mass
        self.numpys = getattr(np.polynomial, name)
        members = {end: _reals(vars(self.numpys)[end].astype(int)) for end in ("domain", "window")}
        members |= {f"_{each}": getattr(self, each) for each in ("val", "mul", "div", "pow")}
        members |= {"_int": self.integral}
        members |= {"_numpys": self.numpys, "__module__": __name__}
        self.series: Any = type(name, (_Series, self.numpys), members)

    def native(self, ending: str, series: int = 1) -> Function:
        """NumPy's own function, whose first so many arguments become reals."""
        function = getattr(getattr(np.polynomial, self.module), self.prefix + ending)
        return lambda *arguments, **options: _reals(
            function(*map(_reals, arguments[:series]), *arguments[series:], **options)
        )

    def to_powers(self, c: Any) -> Any:
        return self.native("2poly")(c) if self.mass else _reals(c)

    def from_powers(self, pol: Any) -> Any:
        [found] = polyutils.as_series([_reals(pol)], trim=False)
        for n in reversed(range(len(found) if self.mass else 0)):
            member = self.to_powers(_unit(n))
            found[n] /= member[n]
            found[:n] -= member[:n] * found[n]
        return _reals(found)

    def val(self, x: Any, c: Any, tensor: bool = True) -> Any:
        return in_powers.polyval(_reals(x), self.to_powers(c), tensor)

    def integral(self, c: Any, m: int = 1, k: Any = (), lbnd: Any = 0, scl: Any = 1) -> Any:
        powers = self.to_powers(c)
        untrimmed = _reals([*powers, *[0] * (len(c) - len(powers))])
        return self.from_powers(in_powers.polyint(untrimmed, m, k, lbnd, scl))

    def mul(self, c1: Any, c2: Any) -> Any:
        return self.from_powers(in_powers.polymul(self.to_powers(c1), self.to_powers(c2)))

    def div(self, c1: Any, c2: Any) -> Any:
        parts = in_powers.polydiv(self.to_powers(c1), self.to_powers(c2))
        return tuple(map(self.from_powers, parts))

    def pow(self, c: Any, pow: int, maxpower: int | None = None) -> Any:
        return self.from_powers(in_powers.polypow(self.to_powers(c), pow, maxpower))

    def fromroots(self, roots: Any) -> Any:
        return self.from_powers(in_powers.polyfromroots(_reals(roots)) if len(roots) else [1])

    def roots(self, c: Any) -> Any:
        return self.series(c).roots()

    def vander(self, x: Any, deg: int) -> Any:
        columns = [self.series(_unit(n))(np.atleast_1d(_reals(x))) for n in range(deg + 1)]
        return np.stack(columns, axis=-1)

    def fit(self, x: Any, y: Any, deg: int) -> Any:
        coefficients, _, rank, _ = for_linalg.lstsq(self.vander(x, deg), y)
        if rank <= deg:
            raise TypeError("it has too few distinct points for its degree")
        return coefficients

    def gauss(self, deg: int) -> tuple[Array, Array]:
        assert self.mass
        last, before = self.series(_unit(deg)), self.series(_unit(deg - 1))
        nodes = last.roots()[:: -1 if self.prefix == "cheb" else 1]
        weights = 1 / (before(nodes) * last.deriv()(nodes))
        return nodes, weights / weights.sum() * self.mass()

    def standins(self) -> dict[str, Function]:
        """By their names under `numpy.polynomial`."""
        own = ("val", "mul", "div", "pow", "fromroots", "roots", "vander", "fit")
        by_ending = {each: getattr(self, each) for each in own} | {"int": self.integral}
        by_ending |= {each: self.native(each) for each in ("der", "mulx")}
        by_ending |= {each: self.native(each, 2) for each in ("add", "sub")}
        functions: dict[str, Function] = {
            self.prefix + ending: each for ending, each in by_ending.items()
        }
        if self.mass:
            functions[f"{self.prefix}gauss"] = self.gauss
            functions[f"{self.prefix}2poly"] = self.to_powers
            functions[f"poly2{self.prefix}"] = lambda pol: polyutils.trimseq(self.from_powers(pol))
        name, series = self.numpys.__name__, self.series
        found = {f"{self.module}.{each}": standin for each, standin in functions.items()}
        found[f"{name}.fromroots"] = lambda roots: series(self.fromroots(roots))
        return found | {name: series, f"{name}.basis": series.basis}


_FAMILIES = [
    _Family("polynomial", "Polynomial", "poly", None),
    _Family("chebyshev", "Chebyshev", "cheb", pi),
    _Family("legendre", "Legendre", "leg", lambda: 2),
    _Family("hermite", "Hermite", "herm", lambda: pi().sqrt()),
    _Family("hermite_e", "HermiteE", "herme", lambda: (2 * pi()).sqrt()),
    _Family("laguerre", "Laguerre", "lag", lambda: 1),
]
STANDINS = {name: each for family in _FAMILIES for name, each in family.standins().items()}

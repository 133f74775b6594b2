"""Stand-ins for `scipy.integrate`."""

from typing import Any

import numpy as np

from theorycheck.arithmetic.arrays import Array, exact
from theorycheck.arithmetic.integration.enclosures import integral
from theorycheck.arithmetic.recompile.adapters import Function
from theorycheck.arithmetic.scalar import Exact


def _quad(
    func: Function,
    a: Any,
    b: Any,
    args: Any = (),
    *,
    epsabs: Any = None,
    epsrel: Any = None,
    limit: Any = None,
    points: Any = None,
) -> tuple[Any, Any]:
    """The integral itself, and so no error. The keywords only steer QUADPACK."""

    def integrand(x: Exact) -> Array:
        value = func(x.as_python(), *(args if isinstance(args, tuple) else [args]))
        if np.ndim(value):
            raise TypeError("its function must return one number")
        return np.asarray(exact(value))

    return integral(integrand, exact(a), exact(b)).as_python(), exact(0).as_python()


STANDINS: dict[str, Function] = {"quad": _quad}

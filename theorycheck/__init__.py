"""Check the lemmas of a theory paper by computation.

Names are imported on first use: pytest loads this package in every run, related or not.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from theorycheck.arithmetic import (
        ceil,
        det,
        eig_min,
        exp,
        expm,
        floor,
        frac,
        inv,
        kl,
        log,
        logdet,
        maximum,
        minimum,
        norm,
        pinv,
        rank,
        sigma_min,
        solve,
        sqrt,
        sqrtm,
        tv,
    )
    from theorycheck.checking import check
    from theorycheck.claims.calculus import grad, hessian, integral
    from theorycheck.claims.classes.domains import Convex, ConvexSet, Smooth
    from theorycheck.claims.domains import PSD, Ball, Index, Real, Simplex, Symmetric
    from theorycheck.claims.draws import Draw
    from theorycheck.claims.logic import any_of, iff
    from theorycheck.claims.paper import Claim, Paper, forall
    from theorycheck.claims.quantifiers.calls import exists, inf, sup
    from theorycheck.claims.relations import (
        Relation,
        assume,
        eq,
        ge,
        gt,
        in_expectation,
        le,
        lesssim,
        lt,
        psd,
        record,
        with_probability,
    )
    from theorycheck.claims.strategies import strategy
    from theorycheck.claims.variables import Built, Domain, Size
    from theorycheck.errors import InputError

__all__ = [
    "PSD",
    "Ball",
    "Built",
    "Claim",
    "Convex",
    "ConvexSet",
    "Domain",
    "Draw",
    "Index",
    "InputError",
    "Paper",
    "Real",
    "Relation",
    "Simplex",
    "Size",
    "Smooth",
    "Symmetric",
    "any_of",
    "assume",
    "ceil",
    "check",
    "det",
    "eig_min",
    "eq",
    "exists",
    "exp",
    "expm",
    "floor",
    "forall",
    "frac",
    "ge",
    "grad",
    "gt",
    "hessian",
    "iff",
    "in_expectation",
    "inf",
    "integral",
    "inv",
    "kl",
    "le",
    "lesssim",
    "log",
    "logdet",
    "lt",
    "maximum",
    "minimum",
    "norm",
    "pinv",
    "psd",
    "rank",
    "record",
    "sigma_min",
    "solve",
    "sqrt",
    "sqrtm",
    "strategy",
    "sup",
    "tv",
    "with_probability",
]

_HOMES = ("errors", "arithmetic", "claims", "checking", "claims.strategies")


def __getattr__(name: str) -> Any:
    if name not in __all__:
        raise AttributeError(f"module 'theorycheck' has no attribute {name!r}")
    homes = (import_module(f"theorycheck.{home}") for home in _HOMES)
    globals()[name] = next(getattr(home, name) for home in homes if hasattr(home, name))
    return globals()[name]


def __dir__() -> list[str]:
    return __all__

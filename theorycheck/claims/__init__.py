"""What an author writes: a paper, its claims, their variables and their relations."""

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
from theorycheck.claims.variables import Built, Domain, Size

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
    "Paper",
    "Real",
    "Relation",
    "Simplex",
    "Size",
    "Smooth",
    "Symmetric",
    "any_of",
    "assume",
    "eq",
    "exists",
    "forall",
    "ge",
    "grad",
    "gt",
    "hessian",
    "iff",
    "in_expectation",
    "inf",
    "integral",
    "le",
    "lesssim",
    "lt",
    "psd",
    "record",
    "sup",
    "with_probability",
]

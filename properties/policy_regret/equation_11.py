"""Equation 11: a difference of two products telescopes."""

from collections.abc import Sequence
from typing import Any

import numpy as np

import theorycheck as tc
from theorycheck.arithmetic import Array

from . import paper


def telescoping_sides(J: Sequence[Any], J_true: Sequence[Any], identity: Any) -> tuple[Any, Any]:
    """Both sides of equation 11, for anything that has `@`."""

    def chain(operators: Sequence[Any]) -> Any:
        product = identity
        for operator in operators:
            product = operator @ product
        return product

    terms = (chain(J[t + 1 :]) @ (J[t] - J_true[t]) @ chain(J_true[:t]) for t in range(len(J)))
    return chain(J) - chain(J_true), sum(terms, 0 * identity)


def noncommuting(names: str) -> list[Any]:
    """Symbols that stand for operators of any size, each in a 1 x 1 matrix so that `@` works."""
    import sympy

    return [sympy.Matrix([symbol]) for symbol in sympy.symbols(names, commutative=False)]


def telescoping_in_symbols() -> Any:
    """The identity holds for noncommuting symbols, so for operators of any size, in blocks of 1 to
    8 steps.
    """
    import sympy

    J, J_true = noncommuting("J:8"), noncommuting("K:8")
    sides = (telescoping_sides(J[:n], J_true[:n], sympy.eye(1)) for n in range(1, 9))
    # Blocks of different lengths give terms of different degrees, which cannot cancel.
    return sum((lhs - rhs)[0] for lhs, rhs in sides)


OPERATORS = tc.Real(-1, 1, shape=("kappa", "d", "d"))


@paper.claim(
    "Equation 11",
    tex=r"J^\xi_{1:\kappa} - J^{\xi^*}_{1:\kappa}"
    r" = \sum_{t} J^\xi_{t+1:\kappa} (J^\xi_t - J^{\xi^*}_t) J^{\xi^*}_{1:t-1}",
    scope="step",
    proof=telescoping_in_symbols,
    cost=10,
)
@tc.forall(kappa=tc.Size(1, 5), d=tc.Size(1, 4), J=OPERATORS, J_true=OPERATORS)
def equation_11(d: int, J: Array, J_true: Array) -> tc.Relation:
    """The difference of two products of operators is a sum with one difference in each term."""
    return tc.eq(*telescoping_sides(list(J), list(J_true), np.eye(d)))

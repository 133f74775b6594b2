"""Orders of growth in SymPy: sums of monomials, with constants and logarithms left out.

Every symbol stands for a quantity that is at least 1, so one order covers another exactly when no
symbol has a higher power in the second. That is why epsilon enters by its inverse.
"""

from collections.abc import Sequence
from typing import Any

import sympy

import theorycheck as tc

Order = Any

N = sympy.Symbol("N", positive=True)
inverse_epsilon = sympy.Symbol("inverse_epsilon", positive=True)
H, A, C, beta = sympy.symbols("H A C beta", positive=True)
A_L = sympy.Symbol("A_to_the_L", positive=True)


def monomials(order: Order) -> Sequence[Order]:
    return sympy.Add.make_args(sympy.expand(order))  # type: ignore[no-any-return]


def root(order: Order) -> Order:
    """The square root of a sum has the order of the sum of the square roots."""
    return sum(sympy.sqrt(term) for term in monomials(order))


def power(order: Order, symbol: Order) -> Order:
    """The highest power of a symbol in any term."""
    return max(sympy.cancel(symbol * term.diff(symbol) / term) for term in monomials(order))


def episodes_needed(gap: Order) -> Order:
    """The least N that brings every term of a gap, which falls with N, down to epsilon."""
    needed = 0
    for term in monomials(gap):
        decay = -power(term, N)
        needed += (term.subs(N, 1) * inverse_epsilon) ** (1 / decay)
    return needed


def covers(printed: Order, derived: Order) -> list[tc.Relation]:
    """No symbol has a higher power in the derived order than in the printed monomial."""
    relations = []
    for symbol in sorted(derived.free_symbols, key=str):
        needed, allowed = power(derived, symbol), power(printed, symbol)
        if needed != allowed:
            tc.record(**{f"derived_power_of_{symbol}": needed})
            tc.record(**{f"printed_power_of_{symbol}": allowed})
        relations.append(tc.le(needed, allowed))
    return relations

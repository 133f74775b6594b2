"""Orders of growth in SymPy: sums of monomials, with constants and logarithms left out.

Every symbol stands for a quantity that is at least 1, so one order covers another exactly when no
symbol has a higher power in the second. That is why epsilon and gamma enter by their inverses.
"""

from collections.abc import Callable, Sequence
from typing import Any

import sympy

import theorycheck as tc

from . import paper

Order = Any

N = sympy.Symbol("N", positive=True)
inverse_epsilon = sympy.Symbol("inverse_epsilon", positive=True)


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


def exponent_claim(
    label: str,
    name: str,
    description: str,
    *,
    printed: Order,
    derived: Callable[[], Order],
    quantity: str = "N",
    **claim: Any,
) -> None:
    """Claim that a printed order covers the derived one. This is a step, never the statement."""

    def exponents_agree() -> list[tc.Relation]:
        return covers(printed, derived())

    exponents_agree.__doc__ = description
    tex = rf"{quantity} = \tilde{{O}}\left({in_tex(printed)}\right)"
    paper.claim(label, name=name, tex=tex, scope="step", **claim)(exponents_agree)


TEX_NAMES = {
    "inverse_epsilon": r"(1/\varepsilon)",
    "inverse_gamma": r"(1/\gamma)",
    "A_to_the_L": "(A^L)",
    "omega_to_the_L": r"(\omega^L)",
    "C_star": "(C^*)",
}


def in_tex(order: Order) -> str:
    names = {
        symbol: TEX_NAMES[symbol.name] for symbol in order.free_symbols if symbol.name in TEX_NAMES
    }
    return str(sympy.latex(order, symbol_names=names, fold_frac_powers=True, root_notation=False))

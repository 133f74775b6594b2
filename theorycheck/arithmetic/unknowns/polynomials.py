"""Multiply terms out, so that what cancels is gone before intervals see it."""

from collections.abc import Iterable
from typing import Any

from flint import fmpq, fmpq_mpoly_ctx

from theorycheck.arithmetic.unknowns.terms import Term, applied, as_term, in_order

#: A coefficient, and the atoms that it multiplies, each as often as its power.
Monomial = tuple[Any, list[Term]]

_ARITHMETIC = ("add", "multiply", "square", "reciprocal")
_MOST_MONOMIALS, _MOST_DEGREE = 200, 24


def _combined(operation: str, first: Any, second: Any = None) -> Any:
    """Each of these is a numerator and a denominator. None if the result is too long."""
    (a, b), (c, d) = first, second or first
    if operation == "reciprocal":
        return None if a.is_zero() else (b, a)
    top, bottom = (a * d + c * b if operation == "add" else a * c), b * d
    common = top.gcd(bottom)
    top, bottom = top / common, bottom / common
    is_long = len(top) + len(bottom) > _MOST_MONOMIALS
    is_steep = max(top.total_degree(), bottom.total_degree()) > _MOST_DEGREE
    return None if is_long or is_steep else (top, bottom)


class Expansion:
    """Some terms and all their parts, as ratios of polynomials in atoms.

    An atom is whatever is neither arithmetic nor a fraction: an unknown, a logarithm, a maximum.
    """

    def __init__(self, roots: Iterable[Term]) -> None:
        self.terms = in_order(roots)
        self.atoms = [
            x for x in self.terms if x.operation not in _ARITHMETIC and type(x.number) is not fmpq
        ]
        ring = fmpq_mpoly_ctx.get(("x", len(self.atoms) + 1))
        one = ring.constant(1)
        names = zip(self.atoms, ring.gens(), strict=False)
        self._ratios: dict[Term, Any] = {x: (name, one) for x, name in names}
        for term in self.terms:
            parts = [self._ratios[x] for x in term.operands]
            if type(term.number) is fmpq:
                self._ratios[term] = ring.constant(term.number), one
            elif term.operation in _ARITHMETIC:
                self._ratios[term] = _combined(term.operation, *parts) if all(parts) else None

    def _monomials(self, polynomial: Any) -> list[Monomial]:
        return [
            (scale, [self.atoms[i] for i, power in enumerate(powers) for _ in range(power)])
            for powers, scale in polynomial.terms()
        ]

    def polynomial(self, term: Term) -> list[Monomial] | None:
        ratio = self._ratios[term]
        if ratio is None or not ratio[1].is_constant():
            return None
        return self._monomials(ratio[0] / ratio[1])

    def tightened(self, roots: Iterable[Term]) -> list[Term]:
        """The same numbers, with each run of arithmetic both as written and multiplied out."""
        rebuilt: dict[Term, Term] = {}

        def written_out(polynomial: Any) -> Term:
            total = as_term(fmpq(0))
            for scale, atoms in self._monomials(polynomial):
                product = as_term(scale)
                for atom in dict.fromkeys(atoms):
                    product *= rebuilt[atom] ** fmpq(atoms.count(atom))
                total += product
            return total

        def in_both_forms(term: Term) -> Term:
            if term.operation not in _ARITHMETIC or (ratio := self._ratios[term]) is None:
                return rebuilt[term]
            return applied("both", rebuilt[term], written_out(ratio[0]) / written_out(ratio[1]))

        for term in self.terms:
            form = rebuilt.__getitem__ if term.operation in _ARITHMETIC else in_both_forms
            parts = [form(x) for x in term.operands]
            rebuilt[term] = applied(term.operation, *parts) if parts else term
        return [in_both_forms(root) for root in roots]

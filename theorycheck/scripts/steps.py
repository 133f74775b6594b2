"""Turn traced numbers into lines of Python."""

import re
from collections import Counter
from collections.abc import Iterable
from decimal import Decimal, localcontext
from typing import NamedTuple

from theorycheck.arithmetic import Exact
from theorycheck.arithmetic.mode import Uncertifiable
from theorycheck.arithmetic.origins import in_order, operands, operation

_LONGEST_EXPRESSION = 60
_SUM, _PRODUCT, _ATOM = range(3)
_PRECEDENCE = {"+": _SUM, "-": _SUM, "*": _PRODUCT, "/": _PRODUCT}
_IRRATIONAL = {"log", "exp", "sqrt", "root_of_square", "power", "pi", "relative_entropy"}
_IRRATIONAL |= {"eigenvalue"}
_BY_SIGN = {-1: "<", 0: "==", 1: ">"}


class Term(NamedTuple):
    """An expression in the script."""

    text: str
    precedence: int = _ATOM
    #: Whether it is computed from a value of the witness.
    uses_witness: bool = False
    #: Whether it may be an `Interval`, which Python's own `max` and `**` cannot take.
    is_interval: bool = False

    def within(self, precedence: int) -> str:
        return self.text if self.precedence >= precedence else f"({self.text})"


_ZERO, _ONE = Term("F(0)"), Term("F(1)")


def literal(x: Exact) -> str:
    if x.is_undefined:
        raise Uncertifiable("it passes through an undefined number")
    if not x.is_finite:
        return "math.inf" if x.value > 0 else "(-math.inf)"
    if not x.is_rational:
        raise Uncertifiable("it uses an irrational number that the script cannot recompute")
    return f"F({str(x).replace('/', ', ')})"


def _bracket(eigenvalue: Exact) -> str:
    if eigenvalue.is_rational:
        return f"{literal(eigenvalue)}, {literal(eigenvalue)}"
    centre = eigenvalue.as_fraction()
    with localcontext(prec=45):
        rounded = Decimal(centre.numerator) / centre.denominator
        radius = (abs(rounded) + 1) * Decimal("1e-40") + 2 * Decimal(float(eigenvalue.value.rad()))
        return f'F("{rounded - radius}"), F("{rounded + radius}")'


def _combined(text: str, precedence: int, parts: list[Term]) -> Term:
    uses_witness = any(part.uses_witness for part in parts)
    return Term(text, precedence, uses_witness, any(part.is_interval for part in parts))


def _arithmetic(name: str, left: Term, right: Term) -> Term:
    neutral = _ZERO if name in "+-" else _ONE
    if right == neutral:
        return left
    if left == neutral and name in "+*":
        return right
    level = _PRECEDENCE[name]
    return _combined(f"{left.within(level)} {name} {right.within(level + 1)}", level, [left, right])


def _call(node: Exact, parts: list[Term]) -> Term:
    assert node.origin
    name, texts = node.origin[0], [part.text for part in parts]
    arguments = ", ".join(texts)
    if name == "eigenvalue":
        arguments = f"{node.origin[1]}, [{arguments}], {_bracket(node)}"
    elif name == "rank":
        width = node.origin[1]
        rows = [", ".join(texts[i : i + width]) for i in range(0, len(texts), width or 1)]
        arguments = "[\n" + "".join(f"    [{row}],\n" for row in rows) + "]"
    elif name in ("maximum", "minimum") and not any(part.is_interval for part in parts):
        name = name[:3]
    elif name not in {*_IRRATIONAL, "maximum", "minimum", "abs", "floor"}:
        raise Uncertifiable(f"it uses {name}, which the standard library cannot enclose")
    call = _combined(f"{name}({arguments})", _ATOM, parts)
    return call._replace(is_interval=call.is_interval or name in _IRRATIONAL)


class Steps:
    """Assignments and assertions, with a name only for what is long or used twice."""

    def __init__(self, roots: list[Exact]) -> None:
        self.lines: list[str] = []
        self._uses = Counter(id(x) for node in in_order(roots) for x in operands(node))
        self._uses.update(map(id, roots))
        self._terms: dict[int, Term] = {}
        self._names: dict[str, str] = {}
        self._asserted: set[str] = set()

    def term(self, root: Exact) -> Term:
        """The expression for a number, after any assignments that it needs."""
        stack = [root]
        while stack:
            node = stack[-1]
            needed = [] if self._is_times_zero(node) else operands(node)
            if missing := [x for x in needed if id(x) not in self._terms]:
                stack += reversed(missing)
            elif id(stack.pop()) not in self._terms:
                self._terms[id(node)] = self._named(node, self._expression(node))
        return self._terms[id(root)]

    def require(self, decisions: Iterable[tuple[str, Exact, Exact]]) -> None:
        """Assert that each comparison comes out as it did in the run."""
        for comparison, *sides in decisions:
            left, right = map(self.term, sides)
            if left == right:
                continue
            is_tie_in_k = comparison == "==" and any(x.is_symbolic for x in sides)
            if is_tie_in_k and (left.is_interval or right.is_interval):
                gap = _arithmetic("-", left, right).text
                self._assert(f"not abs({gap}) > 0  # Intervals cannot show a tie: it is SymPy's.")
            else:
                self._assert(f"{left.text} {comparison} {right.text}")

    def _assert(self, test: str) -> None:
        if test not in self._asserted:
            self._asserted.add(test)
            self.lines.append(f"assert {test}")

    def _is_times_zero(self, node: Exact) -> bool:
        """Whether a finite number is multiplied by a constant 0, and so plays no part."""
        if operation(node) != "*" or not node.is_finite:
            return False
        return any(
            self._terms.get(id(x)) == _ZERO or (not x.origin and str(x) == "0")
            for x in operands(node)
        )

    def _named(self, node: Exact, term: Term) -> Term:
        is_plain = re.fullmatch(r"[\w\[\]]+|F\([-\d, ]+\)", term.text)
        is_long = len(term.text) > _LONGEST_EXPRESSION or "\n" in term.text
        if term.text not in self._names and (self._uses[id(node)] > 1 or is_long) and not is_plain:
            self._names[term.text] = f"_{len(self._names) + 1}"
            self.lines.append(f"{self._names[term.text]} = {term.text}")
        if term.text in self._names:
            return term._replace(text=self._names[term.text], precedence=_ATOM)
        return term

    def _expression(self, node: Exact) -> Term:
        if not node.origin:
            return Term(literal(node))
        name = node.origin[0]
        if name == "input":
            return Term(node.origin[1], uses_witness=True)
        if self._is_times_zero(node):
            return _ZERO
        numbers = operands(node)
        parts = [self._terms[id(x)] for x in numbers]
        if name == "/" and node.is_finite and not numbers[1].is_finite:
            # Python would give the float 0.0, and round from there on.
            self._assert(f"abs({parts[1].text}) == math.inf")
            return _ZERO
        if name in _PRECEDENCE:
            if node.is_ball and all(x.is_rational for x in numbers):
                raise Uncertifiable("its fractions grow too long")
            return _arithmetic(name, *parts)
        if name == "negate":
            negated = _combined(f"-{parts[0].within(_ATOM)}", _SUM, parts)
            return _ZERO if parts[0] == _ZERO else negated
        if name == "indicator":
            left, right = (part.text for part in parts)
            test = _combined(f"F({left} {_BY_SIGN[node.origin[1]]} {right})", _ATOM, parts)
            return _ONE if left == right else test._replace(is_interval=False)
        is_small_power = name == "power" and re.fullmatch(r"F\(-?\d\d?\)", parts[1].text)
        if is_small_power and numbers[0].is_finite and not (parts[0].is_interval or node.is_ball):
            return _combined(f"{parts[0].within(_ATOM)} ** {numbers[1]}", _PRODUCT, parts)
        return _call(node, parts)

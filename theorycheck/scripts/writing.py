"""Write a refutation as a script that needs only the standard library.

The exact run is repeated with a trace. The script redoes its arithmetic from the witness and
asserts each comparison that steered it: the domains, the hypotheses and the branches.
"""

import contextlib
import io
import keyword
import pprint
import re
import textwrap
from collections import Counter
from dataclasses import replace
from decimal import Decimal, localcontext
from pathlib import Path
from typing import Any

import numpy as np

from theorycheck.arithmetic import Exact
from theorycheck.arithmetic.mode import PRECISIONS, ExactFailure, Run, Trace, Uncertifiable
from theorycheck.arithmetic.origins import in_order
from theorycheck.arithmetic.origins import operands as operands_of
from theorycheck.claims import witnesses
from theorycheck.claims.paper import Claim
from theorycheck.claims.space import Instance
from theorycheck.decide.certificate import Certificate
from theorycheck.decide.entries import Entry
from theorycheck.decide.exact_run import attempt
from theorycheck.scripts import intervals

_LONGEST_EXPRESSION = 60
_MOST_CHARACTERS = 150_000
_PRECEDENCE = {"+": 1, "-": 1, "*": 2, "/": 2}
_ATOM = 3
_FUNCTIONS = {"log", "exp", "sqrt", "root_of_square", "power", "maximum", "minimum", "abs", "pi"}
_FUNCTIONS |= {"relative_entropy"}
_RESERVED = {*vars(intervals), *keyword.kwlist, "abs", "float", "print", "str", "lhs", "rhs"}
_RESERVED |= {"max", "min", "map", "sum", "len", "range", "enumerate", "bool", "list", "getattr"}
_NEGATION = {"<=": "lhs > rhs", "<": "lhs > rhs or lhs == rhs", "==": "lhs < rhs or lhs > rhs"}
_NEGATION |= {">=": "lhs < rhs", ">": "lhs < rhs or lhs == rhs"}
_NEGATION |= {"lesssim": "lhs == math.inf or (lhs > 0 and (rhs < 0 or rhs == 0))"}


def _literal(x: Exact) -> str:
    if not x.is_finite:
        return "math.inf" if x.value > 0 else "(-math.inf)"
    if not x.is_rational:
        raise Uncertifiable("it uses an irrational number that the script cannot recompute")
    return f"F({str(x).replace('/', ', ')})"


class _Writer:
    """Turns traced numbers into assignments, naming only what is long or used twice."""

    def __init__(self, roots: list[Exact]) -> None:
        self.lines: list[str] = []
        self._uses = Counter(id(x) for node in in_order(roots) for x in operands_of(node))
        self._uses.update(map(id, roots))
        self._texts: dict[int, tuple[str, int]] = {}
        self._names: dict[str, str] = {}

    def text(self, root: Exact, precedence: int = 0) -> str:
        if id(root) not in self._texts:
            for node in in_order([root]):
                if id(node) not in self._texts:
                    self._texts[id(node)] = self._named(node, *self._expression(node))
        text, own = self._texts[id(root)]
        return text if own >= precedence else f"({text})"

    def _named(self, node: Exact, text: str, precedence: int) -> tuple[str, int]:
        is_plain = re.fullmatch(r"[\w\[\]]+|F\([-\d, ]+\)", text)
        is_worth_a_name = self._uses[id(node)] > 1 or len(text) > _LONGEST_EXPRESSION
        if text not in self._names and is_worth_a_name and not is_plain:
            self._names[text] = f"_{len(self._names) + 1}"
            self.lines.append(f"{self._names[text]} = {text}")
        return (self._names[text], _ATOM) if text in self._names else (text, precedence)

    def _expression(self, node: Exact) -> tuple[str, int]:
        if not node.origin:
            return _literal(node), _ATOM
        name, operands = node.origin[0], operands_of(node)
        if name == "input":
            return node.origin[1], _ATOM
        if name in _PRECEDENCE:
            if node.is_ball and all(x.is_rational for x in operands):
                raise Uncertifiable("its fractions grow too long")
            return self._arithmetic(name, *operands)
        if name == "negate":
            return f"-{self.text(operands[0], _ATOM)}", 1
        arguments = ", ".join(map(self.text, operands))
        if name == "power" and node.is_rational and re.fullmatch(r".*, F\(-?\d+\)", arguments):
            return f"{self.text(operands[0], _ATOM)} ** {operands[1]}", 2
        if name in ("maximum", "minimum", "abs") and not any(x.is_ball for x in operands):
            return f"{name[:3]}({arguments})", _ATOM
        if name == "eigenvalue":
            return f"eigenvalue({node.origin[1]}, [{arguments}], {_bracket(node)})", _ATOM
        if name not in _FUNCTIONS:
            raise Uncertifiable(f"it uses {name}, which the standard library cannot enclose")
        return f"{name}({arguments})", _ATOM

    def _arithmetic(self, name: str, left: Exact, right: Exact) -> tuple[str, int]:
        neutral = "F(0)" if name in "+-" else "F(1)"
        if self.text(right) == neutral:
            return self._texts[id(left)]
        if self.text(left) == neutral and name in "+*":
            return self._texts[id(right)]
        level = _PRECEDENCE[name]
        return f"{self.text(left, level)} {name} {self.text(right, level + 1)}", level


def _bracket(eigenvalue: Exact) -> str:
    if eigenvalue.is_rational:
        return f"{_literal(eigenvalue)}, {_literal(eigenvalue)}"
    centre = eigenvalue.as_fraction()
    with localcontext(prec=45):
        rounded = Decimal(centre.numerator) / centre.denominator
        radius = (abs(rounded) + 1) * Decimal("1e-40") + 2 * Decimal(float(eigenvalue.value.rad()))
        return f'F("{rounded - radius}"), F("{rounded + radius}")'


def _traced_inputs(claim: Claim, instance: Instance) -> tuple[Instance, list[str]]:
    """The instance with each number tied to its name in the script, and the lines that set them."""
    traced, lines = dict(instance), []
    for path, value in instance.items():
        name = path.replace(".", "_") + "_" * (path in _RESERVED or path.startswith("_"))
        if path in claim.space.sizes or not claim.space.arrays[path].is_continuous:
            whole = witnesses.with_indices(claim.space, instance)[path]
            text = repr(np.asarray(whole).tolist())
            lines += [f"{name} = {text}", f'assert {name} == {text}, "the steps below assume it"']
            continue
        array: Any = np.array(value, dtype=object)
        literals = np.frompyfunc(_literal, 1, 1)(array)
        text = pprint.pformat(np.asarray(literals).tolist(), compact=True, width=96).replace(
            "'", ""
        )
        lines.append(f"{name} = " + text.replace("\n", "\n" + " " * (len(name) + 3)))
        for index in np.ndindex(array.shape):
            array[index] = Exact(
                array[index].value, ("input", name + "".join(f"[{i}]" for i in index))
            )
        traced[path] = array[()]
    return traced, lines


def _same_as_reported(name: str, side: Exact) -> str:
    if not side.is_finite or (side.is_rational and len(str(side)) < 80):
        test = f"{name} == {_literal(side)}"
    else:
        test = f"math.isclose({name}, {side.approximately()!r}, rel_tol=1e-12, abs_tol=1e-30)"
    return f'assert {test}, "this is not the witness of the report"'


def _prelude(body: str) -> str:
    """The imports, and those definitions of `intervals` that the body needs."""
    source = Path(intervals.__file__).read_text("utf-8")
    header, *blocks = source.split('"""\n', 1)[1].strip().split("\n\n\n")
    definitions = {re.split(r"\W+", block)[1]: block for block in blocks}
    needed: set[str] = set()
    text = body
    while new := (definitions.keys() & re.findall(r"(\w+)\(", text)) - needed:
        needed |= new
        text = "\n".join(definitions[name] for name in new)
    if not needed:
        return "import math\nfrom fractions import Fraction as F"
    return "\n\n\n".join([header, *(definitions[name] for name in definitions if name in needed)])


def _compose(claim: Claim, inputs: list[str], trace: Trace, entry: Entry) -> str:
    compared = [side for _, *sides in trace.decisions for side in sides]
    writer, asserted = _Writer([*compared, entry.lhs, entry.rhs]), set()
    for comparison, left, right in trace.decisions:
        texts = writer.text(left), writer.text(right)
        if (
            texts[0] != texts[1]
            and (line := f"assert {texts[0]} {comparison} {texts[1]}") not in asserted
        ):
            asserted.add(line)
            writer.lines.append(line)
    writer.lines += ["", "# The two sides."]
    for name, side in (("lhs", entry.lhs), ("rhs", entry.rhs)):
        text = writer.text(side)
        writer.lines.append(f"{name} = {text}")
    title = f"{claim.label} ({claim.reading}): a counterexample, to be run with plain Python."
    heading = ["# " + line for line in textwrap.wrap(" ".join(title.split()), 96)]
    comparison = entry.relation.comparison
    wording = "<= C *" if comparison == "lesssim" else comparison
    conclusion = [
        'print("left side: ", lhs if len(str(lhs)) < 200 else float(lhs))',
        'print("right side:", rhs if len(str(rhs)) < 200 else float(rhs))',
        f'assert {_NEGATION[comparison]}, "the claim holds here"',
        _same_as_reported("lhs", entry.lhs),
        _same_as_reported("rhs", entry.rhs),
        f'print("The claim, left {wording} right, fails.")',
    ]
    sections = [
        ["#!/usr/bin/env python3", "#", *heading, _prelude("\n".join(writer.lines)), ""],
        ["# The witness.", *inputs],
        ["# Its domains, the hypotheses, and each branch that the claim takes.", *writer.lines],
        conclusion,
    ]
    return "\n\n".join("\n".join(section) for section in sections) + "\n"


def script_for(refutation: Certificate) -> tuple[str | None, str | None]:
    """(the script, None), or (None, why there is none). A script is given only if it runs."""
    if refutation.trials:
        return None, "it rests on random trials"
    if refutation.limit:
        return None, "it rests on a limit, which SymPy took"
    claim, instance = refutation.question.claim, refutation.question.instance
    trace = Trace(most_operations=60_000)
    try:
        traced, inputs = _traced_inputs(claim, instance)
        certificate = attempt(
            replace(refutation.question, instance=traced), Run(trace=trace), PRECISIONS[1]
        )
        if certificate.status != "violated":
            return None, certificate.why.rsplit("`: ", 1)[-1] or "the traced run did not finish"
        script = _compose(claim, inputs, trace, certificate.closest)
    except ExactFailure as error:
        return None, str(error)
    if len(script) > _MOST_CHARACTERS:
        return None, "it would be too long to read"
    try:
        with contextlib.redirect_stdout(io.StringIO()):
            exec(script, {})
    except (AssertionError, ArithmeticError, AttributeError, TypeError, ValueError):
        return None, "the standard library's arithmetic cannot decide one of its steps"
    return script, None

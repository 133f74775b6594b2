"""The parts that all scripts share, and their order: the witness and the sides come first."""

import re
import textwrap
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np

from theorycheck.arithmetic import Exact, exact
from theorycheck.arithmetic.mode import Trace, Uncertifiable
from theorycheck.claims.paper import Claim
from theorycheck.decide.entries import Entry
from theorycheck.decide.statements import Question
from theorycheck.scripts import intervals
from theorycheck.scripts.steps import Steps, literal
from theorycheck.scripts.tracing import fixed_paths, names_for

_WIDTH = 96
_ENDING = """if __name__ == "__main__":
    if not __debug__:
        raise SystemExit("This script checks by `assert`, so run it without -O.")
    main()"""


def comment(text: str) -> list[str]:
    """Any text as comment lines. Nothing in it can end the comment."""
    printable = "".join(letter if letter.isprintable() else " " for letter in text)
    return ["# " + line for line in textwrap.wrap(" ".join(printable.split()), _WIDTH - 2)]


def function(signature: str, body: list[str]) -> str:
    return f"def {signature}:\n" + textwrap.indent("\n".join(body), "    ")


def _nested(value: Any, write: Callable[[Exact], str], column: int) -> str:
    """A number, or nested lists of numbers, to be put at a column."""
    if not np.ndim(value):
        return write(exact(value))
    items = [_nested(item, write, column + 1) for item in value]
    lines = items[:1]
    for item in items[1:]:
        if "\n" not in lines[-1] + item and column + len(lines[-1] + item) < _WIDTH - 8:
            lines[-1] += f", {item}"
        else:
            lines.append(item)
    return "[" + (",\n" + " " * (column + 1)).join(lines) + "]"


def assignments(question: Question, write: Callable[[Exact], str] = literal) -> list[str]:
    """The lines that set each variable of the instance."""
    return [
        f"{name} = {_nested(question.instance[path], write, len(name) + 3)}"
        for path, name in names_for(question.instance).items()
    ]


def variables(question: Question) -> str:
    """The variables' names, as the arguments of a call."""
    names = ", ".join(names_for(question.instance).values())
    return "\n        ".join(textwrap.wrap(names, _WIDTH - 22, break_long_words=False))


def sides_function(question: Question, trace: Trace, entry: Entry) -> str:
    """`sides(...)`, which computes both sides and then asserts what the run met on its way."""
    compared = [side for _, *sides in trace.decisions for side in sides]
    steps = Steps([entry.lhs, entry.rhs, *compared])
    lhs, rhs = steps.term(entry.lhs), steps.term(entry.rhs)
    if not question.instance:
        raise Uncertifiable("the claim has no variables, so there is no witness to compute from")
    if not (lhs.uses_witness or rhs.uses_witness):
        raise Uncertifiable(
            "neither side can be traced to the witness, so a script could only repeat them"
        )
    for name, term in (("lhs", lhs), ("rhs", rhs)):
        if not term.uses_witness:
            steps.lines += comment(
                f"{name} is taken from the run: it is the constant that the claim's code gives "
                "for the sizes, indices and branches asserted below."
            )
        steps.lines.append(f"{name} = {term.text}")
    steps.lines += ["", "# The domains, the hypotheses, and each branch that the claim takes."]
    names = names_for(question.instance)
    for path in fixed_paths(question):
        value = _nested(question.instance[path], str, len(names[path]) + 11)
        steps.lines.append(
            f'assert {names[path]} == {value}, "the steps are unrolled for this value"'
        )
    steps.require(trace.decisions)
    return function(f"sides({variables(question)})", [*steps.lines, "return lhs, rhs"])


def _plumbing(body: str) -> tuple[str, list[str]]:
    """The imports, and those definitions of `intervals` that the body needs."""
    source = Path(intervals.__file__).read_text("utf-8")
    header, *blocks = source.split('"""\n', 1)[1].strip().split("\n\n\n")
    definitions = {re.split(r"\W+", block)[1]: block for block in blocks}
    needed: set[str] = set()
    text = body
    while new := (definitions.keys() & re.findall(r"(?<![\w.])(\w+)[()]", text)) - needed:
        needed |= new
        text = "\n".join(definitions[name] for name in new)
    imports, constants = header.split("\n\n", 1)
    chosen = [definitions[name] for name in definitions if name in needed]
    return imports, [constants] * ("Interval" in needed) + chosen


def assemble(claim: Claim, entry: Entry, what: str, explanation: str, functions: list[str]) -> str:
    """The whole script. `functions` starts with `main`."""
    taken = (
        "The steps are taken from one exact run of the claim's code, with its loops unrolled. The "
        "script does not check that they are what the paper says"
    )
    if entry.relation.is_hidden:
        taken += ", or that the claim also fails with the bound's logarithms read as at least 1"
    imports, plumbing = _plumbing("\n".join(functions))
    heading = ["#!/usr/bin/env python3"]
    for paragraph in (f"{claim.label} ({claim.reading}): {what}.", explanation, f"{taken}."):
        heading += ["#", *comment(paragraph)]
    divider = "# The rest is general arithmetic, and says nothing about the claim."
    blocks = ["\n".join([*heading, "", imports]), *functions, divider, *plumbing, _ENDING]
    return "\n\n\n".join(blocks) + "\n"

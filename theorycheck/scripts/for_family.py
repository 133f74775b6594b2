"""The script for a hidden constant that fails along a family: both sides at growing k.

The claim is traced once with k as a symbol, so one function serves for all large k.
"""

import ast
from collections.abc import Iterator
from itertools import takewhile

import numpy as np

from theorycheck.arithmetic import Exact, exact, exact_mode
from theorycheck.arithmetic.mode import Run, Uncertifiable
from theorycheck.arithmetic.origins import in_order
from theorycheck.claims.paper import Claim
from theorycheck.decide.certificate import Certificate
from theorycheck.decide.entries import Entry
from theorycheck.decide.limits import member_in_k
from theorycheck.decide.statements import Question
from theorycheck.results import Limit
from theorycheck.scripts import layout
from theorycheck.scripts.steps import literal
from theorycheck.scripts.tracing import new_trace, traced_run

_FEWEST_MEMBERS, _MOST_MEMBERS = 3, 5
_LARGEST_EXPONENT = 5000
_EXPLANATION = (
    "Run it with plain Python. The claim is that left <= C * right for one constant C. The script "
    "computes both sides from each of a few members of the family, and exits with 0 only if their "
    "ratio grows and follows the formula in the report. Finitely many k illustrate the limit and "
    "do not prove it: the refutation rests on that formula tending to infinity."
)
_MAIN = """ratios = []
for k in {ks}:
    lhs, rhs = sides(*member(F(k)))
    assert lhs > 0 and rhs > 0, "a side is not positive"
    ratio = lhs / rhs
    print(f"k = {{k}}: left side {{shown(lhs)}}, right side {{shown(rhs)}}, ratio {{shown(ratio)}}")
    assert all(ratio > earlier for earlier in ratios), "the ratio does not grow"
    assert math.isclose(ratio / reported_ratio(F(k)), 1), "the report has another ratio"
    ratios.append(ratio)
print("The ratio grows as reported. These k illustrate the limit, and do not prove it.")"""


class _Unrounded(ast.NodeTransformer):
    """Makes a formula, as SymPy prints it, compute in fractions and intervals."""

    def visit_Constant(self, node: ast.Constant) -> ast.expr:
        return ast.Call(ast.Name("F"), [node], [])

    def visit_Name(self, node: ast.Name) -> ast.expr:
        if node.id not in ("k", "log", "exp", "sqrt", "E", "pi"):
            raise Uncertifiable(f"it uses {node.id}, which the standard library cannot enclose")
        return ast.Name({"E": "exp(F(1))", "pi": "pi()"}.get(node.id, node.id))

    def visit_BinOp(self, node: ast.BinOp) -> ast.expr:
        self.generic_visit(node)
        is_power = isinstance(node.op, ast.Pow)
        return ast.Call(ast.Name("power"), [node.left, node.right], []) if is_power else node


def _formula(text: str) -> str:
    return ast.unparse(_Unrounded().visit(ast.parse(text, mode="eval")))


def _member_function(question: Question) -> str:
    """`member(k)`, with the formulas that the report shows."""
    lines = layout.assignments(
        question, lambda x: _formula(str(x)) if x.is_symbolic else literal(x)
    )
    if "k" in question.instance:
        # The family has a variable of that name, and the others need the argument first.
        lines.sort(key=lambda line: line.startswith("k = "))
    return layout.function("member(k)", [*lines, f"return [{layout.variables(question)}]"])


def _reported_entry(traced: Certificate, limit: Limit) -> Entry:
    from theorycheck.arithmetic import eventual

    with exact_mode(Run(lift=eventual.lift), traced.precision):
        for entry in traced.entries:
            if entry.relation.is_hidden and eventual.written(entry.ratio().value)[0] == limit.ratio:
                return entry
    raise Uncertifiable("the traced run gives the ratio in another form")


def _growing_k(first: int, numbers: list[Exact]) -> list[int]:
    """From `first` in long strides, or by doubling where k in an exponent makes numbers long."""
    import sympy

    from theorycheck.arithmetic import eventual

    formulas = [x.value.expression for x in in_order(numbers) if x.is_symbolic]
    exponents = {power.exp for each in formulas for power in each.atoms(sympy.Pow, sympy.exp)}

    def is_cheap(k: int) -> bool:
        sizes = (abs(each.subs(eventual.K, k).evalf()) for each in exponents)
        return not any(size.is_finite and size > _LARGEST_EXPONENT for size in sizes)

    strides = list(takewhile(is_cheap, (first * 100**i for i in range(_MOST_MEMBERS))))
    if len(strides) == _MOST_MEMBERS:
        return strides
    return list(takewhile(is_cheap, (2**i for i in range(20))))[-_MOST_MEMBERS:]


def scripts(claim: Claim, limit: Limit) -> Iterator[str]:
    """Scripts that start at ever larger k, since the branches are those for large k.

    Raises ExactFailure, with the reason why there is none.
    """
    from theorycheck.arithmetic import eventual

    question, trace = member_in_k(claim), new_trace()
    traced = traced_run(question, Run(lift=eventual.lift, trace=trace), "holds")
    entry = _reported_entry(traced, limit)
    functions = [
        _member_function(question),
        layout.function(
            "reported_ratio(k)", [f"# {limit.ratio}", f"return {_formula(limit.ratio)}"]
        ),
        layout.sides_function(question, trace, entry),
    ]
    compared = [side for _, *sides in trace.decisions for side in sides]
    given = [x for value in question.instance.values() for x in np.ravel(exact(value))]
    ks = _growing_k(limit.k, [*given, entry.lhs, entry.rhs, *compared])
    for first in range(len(ks) - _FEWEST_MEMBERS + 1):
        main = layout.function("main()", [_MAIN.format(ks=ks[first:])])
        what = "a family along which no constant is large enough"
        yield layout.assemble(claim, entry, what, _EXPLANATION, [main, *functions])

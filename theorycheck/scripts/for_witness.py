"""The script for a claim that fails at one instance."""

from theorycheck.arithmetic import Exact, exact_mode
from theorycheck.arithmetic.mode import Run
from theorycheck.decide.certificate import Certificate
from theorycheck.decide.entries import entries_of
from theorycheck.scripts import layout
from theorycheck.scripts.steps import literal
from theorycheck.scripts.tracing import new_trace, traced_run

_NEGATION = {
    "<=": "lhs > rhs",
    "<": "lhs > rhs or lhs == rhs",
    "==": "lhs < rhs or lhs > rhs",
    ">=": "lhs < rhs",
    ">": "lhs < rhs or lhs == rhs",
    "lesssim": "lhs > 0 and (rhs < 0 or rhs == 0 or (lhs == math.inf and rhs < math.inf))",
}
_EXPLANATION = (
    "Run it with plain Python. It computes the two sides from the witness, in fractions and "
    "intervals, and exits with 0 only if the claim fails there."
)


def _same_as_reported(name: str, side: Exact) -> str:
    if not side.is_finite or (side.is_rational and len(str(side)) < 80):
        test = f"{name} == {literal(side)}"
    else:
        near_zero = ", abs_tol=1e-30" * (side.is_ball and side.value.contains(0))
        test = f"math.isclose({name}, {side.approximately()!r}{near_zero})"
    return f'assert {test}, "the report has another value"'


def script(refutation: Certificate) -> str:
    """Raises ExactFailure, with the reason why there is none."""
    question, reported, trace = refutation.question, refutation.closest, new_trace()
    traced = traced_run(question, Run(trace=trace), "violated")
    with exact_mode(Run(), traced.precision):
        entries = entries_of(traced.relations[reported.part], reported.part)
    entry = next(each for each in entries if each.index == reported.index)
    sides = layout.sides_function(question, trace, entry)
    comparison = entry.relation.comparison
    wording = "<= C *" if comparison == "lesssim" else comparison
    main = [
        "# The witness.",
        *layout.assignments(question),
        "",
        f"lhs, rhs = sides({layout.variables(question)})",
        'print("left side: ", shown(lhs))',
        'print("right side:", shown(rhs))',
        f'assert {_NEGATION[comparison]}, "the claim is not shown to fail here"',
        _same_as_reported("lhs", reported.lhs),
        _same_as_reported("rhs", reported.rhs),
        f'print("The claim, left {wording} right, fails.")',
    ]
    functions = [layout.function("main()", main), sides]
    return layout.assemble(question.claim, entry, "a counterexample", _EXPLANATION, functions)

"""Definition 3, of the l2-type Eluder dimension."""

import numpy as np

import theorycheck as tc
from theorycheck.arithmetic import Array, Number
from theorycheck.games.eluder import eluder_count, worst_error_sum

from . import paper

BUDGETS = tc.Real(0, 4, open="low")


@paper.claim(
    "Definition 3",
    tex=r"\forall t \le T: \sum_{i<t} f^i(x^i) \le \lambda"
    r" \quad\Rightarrow\quad \sum_{i \le T} f^i(x^i) \le C d \lambda \log T",
    scope="step",
    family=lambda k: {"f": np.array([0, 1]), "budget": 1 / k},
    expect="refuted",
    cost=5,
)
@tc.forall(T=tc.Size(2, 8), f=tc.Index(2, shape=("T",)), budget=BUDGETS)
def two_constants_have_a_dimension(T: int, f: Array, budget: Number) -> tc.Relation:
    """The class of the two constant functions 0 and 1 has a finite $\\ell_2$-type Eluder dimension,
    as it must if the definition is to be of use. The fault is in the wording: the proofs use the
    usual notion.

    The premise says nothing of the last term, while $\\lambda$ may be as small as one likes. So it
    goes for any class with the truth and a wrong model. $C d$ is the hidden constant, and $T = 1$,
    where the logarithm is 0, is left out.
    """
    tc.assume(tc.le(f[:-1].sum(), budget))
    return tc.lesssim(f.sum(), budget * np.log(T))


paper.note(
    "Definition 3 (a floor on lambda)",
    "Asking that $\\lambda$ be at least the largest error does not save the definition. The "
    "premise bounds all but the last term of the very sum in the conclusion, so that sum is then "
    "at most $2 \\lambda$, and every class has the same dimension.",
)


@paper.claim(
    "Definition 3",
    tex=r"\forall t \le T: \sum_{i<t} f^t(x^i) \le \lambda"
    r" \quad\Rightarrow\quad \sum_{t \le T} f^t(x^t) \le d \, (\sup f + \lambda (1 + \log T))",
    reading="repaired: the latest function on the earlier inputs, and a term for the largest error",
    scope="step",
    examples=[{"f": [[1], [0.5], [0.3], [0.2]], "budget": 1.1, "T": 6}],
    cost=20,
)
@tc.forall(
    functions=tc.Size(1, 5),
    inputs=tc.Size(1, 3),
    T=tc.Size(1, 6),
    f=tc.Real(0, 1, shape=("functions", "inputs")),
    budget=BUDGETS,
)
def eluder_condition_repaired(f: Array, budget: Number, T: int) -> tc.Relation:
    """With the premise on the latest function, a finite class meets the condition with $C = 1$ and
    with $d$ its Eluder dimension in the sense of Russo and Van Roy.

    The proof of Proposition 4 uses this premise. The left side is the exact worst case over all
    sequences of functions and inputs.
    """
    d = eluder_count(f)
    tc.record(d=d)
    return tc.le(worst_error_sum(f, budget, T), d * (f.max() + budget * (1 + np.log(T))))

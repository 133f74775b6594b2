"""Definitions 2 and 3, of the error classes and of their l2-type Eluder dimension."""

import numpy as np

import theorycheck as tc
from theorycheck.arithmetic import Array, Number
from theorycheck.games.eluder import eluder_count, worst_error_sum

from . import paper

paper.note(
    "Definition 2",
    "The classes are built from $W$ and $G$, which need not exist at the printed shapes and are "
    "not unique at others. For $\\kappa > 1$ the sums use later state vectors, which the input "
    "does not determine. The adversary class takes $(o, a)$ as an input and also averages over it. "
    "The claims use the terms of one step, in the coordinates that each names, with a policy and a "
    "reachable history as the input.",
    tex=r"(\pi,\tau_{h-1}) \mapsto \sum_{t=h}^{h+\kappa-1}"
    r" \|(W_t^\theta - W_t^{\theta^*}) q_{t-1}^{\xi^*}\|_1^2",
    uses=["Lemma 1"],
)

CONDITION = (
    r"\forall t \le T: \sum_{i<t} f^i(x^i) \le \lambda"
    r" \quad\Rightarrow\quad \sum_{i \le T} f^i(x^i) \le C d \lambda \log T"
)

BUDGETS = tc.Real(0, 4, open="low")


def printed_condition(errors: Array, budget: Number) -> tc.Relation:
    """Definition 3 for one sequence of values f^i(x^i), with C d as the hidden constant."""
    tc.assume(tc.le(errors[:-1].sum(), budget))
    return tc.lesssim(errors.sum(), budget * np.log(len(errors)))


def one_late_error(k: int) -> dict[str, Number]:
    return {"f": np.array([0, 1]), "budget": 1 / k}


@paper.claim(
    "Definition 3", tex=CONDITION, scope="step", family=one_late_error, expect="refuted", cost=5
)
@tc.forall(T=tc.Size(1, 8), f=tc.Index(2, shape=("T",)), budget=BUDGETS)
def two_constants_have_a_dimension(f: Array, budget: Number) -> tc.Relation:
    """The class of the two constant functions 0 and 1 has a finite $\\ell_2$-type Eluder dimension,
    as it must if the definition is to be of use.

    The premise says nothing of the last term, while $\\lambda$ may be as small as one likes. That
    $\\log T = 0$ at $T = 1$ is not held against it.
    """
    return printed_condition(f, budget)


@paper.claim(
    "Definition 3",
    tex=CONDITION + r", \quad T \ge 2",
    reading="best plea: from the second round on",
    scope="step",
    family=one_late_error,
    expect="refuted",
    cost=5,
)
@tc.forall(T=tc.Size(2, 8), f=tc.Index(2, shape=("T",)), budget=BUDGETS)
def two_constants_after_round_one(f: Array, budget: Number) -> tc.Relation:
    """The class of the constants 0 and 1 has a finite dimension if the first round is excused.

    The premise says nothing of the last term, while $\\lambda$ may be as small as one likes.
    """
    return printed_condition(f, budget)


@paper.claim(
    "Definition 3",
    tex=r"\lambda \ge \sup f, \; \sum_{i<T} f^i(x^i) \le \lambda"
    r" \quad\Rightarrow\quad \sum_{i \le T} f^i(x^i) \le \frac{2}{\log 2} \lambda \log T",
    reading="with lambda at least the largest error",
    scope="step",
    cost=5,
)
@tc.forall(T=tc.Size(2, 8), f=tc.Real(0, 1, shape=("T",)), spare=tc.Real(0, 1))
def every_class_has_dimension_one(f: Array, spare: Number) -> tc.Relation:
    """If $\\lambda$ must also be at least the largest error, every class has dimension at most 1,
    so the definition measures nothing.

    The premise pairs each function with its own input, and so bounds all but the last term of the
    very sum in the conclusion.
    """
    budget = tc.maximum(f.max(), f[:-1].sum()) + spare
    return tc.le(f.sum(), 2 * budget * np.log2(len(f)))


@paper.claim(
    "Definition 3",
    tex=r"\forall t \le T: \sum_{i<t} f^t(x^i) \le \lambda"
    r" \quad\Rightarrow\quad \sum_{t \le T} f^t(x^t) \le d \, (\sup f + \lambda (1 + \log T))",
    reading="repaired: the latest function on the earlier inputs, and a term for the largest error",
    scope="step",
    cost=20,
)
@tc.forall(
    functions=tc.Size(1, 4),
    inputs=tc.Size(1, 3),
    T=tc.Size(1, 6),
    f=tc.Real(0, 1, shape=("functions", "inputs")),
    budget=BUDGETS,
)
def eluder_condition_repaired(f: Array, budget: Number, T: int) -> tc.Relation:
    """With the premise on the latest function, a finite class meets the condition with $C = 1$ and
    with $d$ its Eluder dimension in the sense of Russo and Van Roy.

    The left side is the exact worst case over all sequences of functions and inputs.
    """
    d = eluder_count(f)
    tc.record(d=d)
    return tc.le(worst_error_sum(f, budget, T), d * (f.max() + budget * (1 + np.log(T))))

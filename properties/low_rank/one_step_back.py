"""Lemmas 15 and 16: the one-step-back inequalities, as printed and as the proofs use them.

The game has steps 0 and 1, so each sum has a single term: the one for h = 0 is undefined. Arrays
are indexed by (o_0, a_0, o_1, a_1), and an axis that they ignore has size 1.
"""

from collections.abc import Callable
from typing import Any

import numpy as np

import theorycheck as tc
from theorycheck.arithmetic import Array, Number
from theorycheck.games.factors import Factors

from . import paper

SIZES = {"O": tc.Size(1, 3), "A": tc.Size(2, 3), "d": tc.Size(1, 3), "n": tc.Size(1, 1000)}
MODEL = tc.Built(Factors, features=tc.Simplex("O", "A", "d"), emissions=tc.Simplex("d", "O"))
DATA = {
    "ridge": tc.Real(1, 100, log=True),
    "start": tc.Simplex("O"),
    "data_rule": tc.Simplex("O", "A"),
    "truth": MODEL,
}
HISTORY = {
    "g": tc.Real(0, 1, shape=("O", "A", "O", "A")),
    "second_rule": tc.Simplex("O", "A", "O", "A"),
}
MARKOV = {"g": tc.Real(0, 1, shape=("O", "A")), "second_rule": tc.Simplex("O", "A")}


def mean_of(g: Array, pairs: Array, law: Array, rule: Number) -> Number:
    """E g, when (o_0, a_0) has the law `pairs`, o_1 follows `law` and a_1 follows `rule`."""
    return (pairs * (law * (rule * g).sum(axis=-1)).sum(axis=-1)).sum()


def mean_uncertainty(phi: Array, pairs: Array, rho: Array, n: int, ridge: Number) -> Number:
    """The mean over `pairs` of the norm of phi in the inverse of its covariance under rho."""
    rows = phi.reshape(rho.size, -1)
    covariance = n * rows.T @ (rho.reshape(-1, 1) * rows) + ridge * np.eye(rows.shape[1])
    return pairs.ravel() @ tc.sqrt(((rows @ tc.inv(covariance)) * rows).sum(axis=1))


def step_back(
    truth: Factors,
    model: Factors,
    pairs: Array,
    rho: Array,
    second_rule: Array,
    g: Array,
    n: int,
    ridge: Number,
    *,
    factor: int = 1,
    spare_zeta: Number = 0,
) -> tuple[Number, Number]:
    """The mean of g under `pairs` and `model`, and its bound. The model may be the truth."""
    _, A, d = model.features.shape
    B = abs(g).max()
    zeta = (rho * abs(model.law - truth.law).sum(axis=-1) ** 2).sum() + spare_zeta
    on_data = mean_of(g**2, rho, truth.law, 1 / A)
    radius = tc.sqrt(factor * n * (A * on_data + B**2 * zeta) + ridge * B**2 * d)
    uncertainty = mean_uncertainty(model.features, pairs, rho, n, ridge)
    tc.record(
        mean_uncertainty=uncertainty, radius=radius, square_of_g_on_the_data=on_data, zeta=zeta
    )
    return mean_of(g, pairs, model.law, second_rule), uncertainty * radius


def formula(occupancy: str, learned: bool, factor: str = "") -> str:
    phi = r"\hat\phi" if learned else r"\phi"
    error = rf" + {factor} n B^2 \zeta_n" if learned else ""
    return (
        rf"\mathbb{{E}}_{{{occupancy}_h}}[g_h] \le \mathbb{{E}}_{{{occupancy}_{{h-1}}}}"
        rf" \|{phi}\|_{{\Sigma^{{-1}}}} \sqrt{{{factor} n A\,"
        rf" \mathbb{{E}}_{{\rho_{{h-1}} \circ U}}[g_h^2]{error} + \lambda B^2 d}}"
    )


@paper.claim(
    "Lemma 15",
    tex=formula(r"\rho", learned=False),
    reading="best plea: mu depends on the next observation only",
    uses=["Definition 4 (embedding)"],
    cost=4,
)
@tc.forall(**SIZES, **DATA, **HISTORY)
def lemma_15(
    n: int,
    ridge: Number,
    start: Array,
    data_rule: Array,
    truth: Factors,
    g: Array,
    second_rule: Array,
) -> tc.Relation:
    """The mean of g on the data is at most the mean feature norm one step earlier, times a radius.

    Both sides are means on the data, and the policy that the lemma quantifies over never appears.
    In this form it follows from Jensen's inequality and cannot give optimism.
    """
    rho = start[:, None] * data_rule
    return tc.le(*step_back(truth, truth, rho, rho, second_rule, g, n, ridge))


@paper.claim(
    "Lemma 16",
    tex=formula(r"\rho", learned=True),
    reading="best plea: mu depends on the next observation only",
    uses=["Definition 4 (embedding)", "Lemma 51"],
    cost=5,
)
@tc.forall(**SIZES, **DATA, **HISTORY, learned=MODEL)
def lemma_16(
    n: int,
    ridge: Number,
    start: Array,
    data_rule: Array,
    truth: Factors,
    learned: Factors,
    g: Array,
    second_rule: Array,
) -> tc.Relation:
    """The mean of g on the data is at most the mean norm of the learned feature one step earlier,
    times a radius that includes the model's error.

    As in Lemma 15, both sides are means on the data, so it cannot give optimism.
    """
    rho = start[:, None] * data_rule
    _, bound = step_back(truth, learned, rho, rho, second_rule, g, n, ridge)
    return tc.le(mean_of(g, rho, truth.law, second_rule), bound)


def add_literal_reading(number: int) -> None:
    learned = number == 16

    @paper.claim(
        f"Lemma {number}",
        tex=formula(r"\rho", learned),
        reading="as printed, with mu on whole histories as in Definition 4",
        uses=["Definition 4 (embedding)"],
        examples=[{"n": 10**6, "d": 121, "ridge": 1000, "rho": [0.1, 0.9], "phi": [1, 0.1]}],
        expect="refuted",
        name=f"lemma_{number}_literal",
        cost=2,
    )
    @tc.forall(
        n=tc.Size(1, 10**6),
        d=tc.Size(1, 400),
        ridge=tc.Real(1, 1000, log=True),
        rho=tc.Simplex(2),
        phi=tc.Real(0.05, 1, shape=(2,)),
    )
    def literal(n: int, d: int, ridge: Number, rho: Array, phi: Array) -> tc.Relation:
        """The mean of g on the data is at most the mean feature norm one step earlier, times a
        radius, for every embedding that Definition 4 allows.

        There is one observation, two actions and g = 1. The two features point along the first of
        d axes, and mu is their reciprocal. A learned model is the truth, with an error bound of
        $\\lambda / n$. Such an embedding is wasteful, but nothing in the paper excludes it.
        The sum has the one term h = 1, as the term for step 0 is undefined. The proof bounds
        the mean of a product by the product of the means, and both factors vary with the history.
        """
        tc.assume(tc.ge(ridge, d))
        tc.assume(tc.le((1 / phi).sum() ** 2, d))
        radius = tc.sqrt(2 * n + ridge * d + (ridge if learned else 0))
        return tc.le(1, mean_uncertainty(phi, rho, rho, n, ridge) * radius)


def add_used_form(
    number: int, name: str, description: str, functions: dict[str, Any], factor: int, **claim: Any
) -> None:
    """The inequality with any policy's occupancy on the left, which is what optimism needs."""
    is_learned = number == 16
    is_refuted = claim.get("expect") == "refuted"

    def on_the_learned_model(
        n: int,
        ridge: Number,
        start: Array,
        data_rule: Array,
        first_rule: Array,
        truth: Factors,
        g: Array,
        second_rule: Array,
        learned: Factors,
    ) -> tc.Relation:
        pairs, rho = start[:, None] * first_rule, start[:, None] * data_rule
        # A counterexample must not lean on an error bound smaller than Lemma 51's.
        spare_zeta = ridge / n if is_refuted else 0
        arguments = (truth, learned, pairs, rho, second_rule, g, n, ridge)
        return tc.le(*step_back(*arguments, factor=factor, spare_zeta=spare_zeta))

    def on_the_truth(
        n: int,
        ridge: Number,
        start: Array,
        data_rule: Array,
        first_rule: Array,
        truth: Factors,
        g: Array,
        second_rule: Array,
    ) -> tc.Relation:
        pairs, rho = start[:, None] * first_rule, start[:, None] * data_rule
        return tc.le(*step_back(truth, truth, pairs, rho, second_rule, g, n, ridge))

    check: Callable[..., tc.Relation] = on_the_learned_model if is_learned else on_the_truth
    check.__doc__ = description
    variables = {**SIZES, **DATA, **functions, "first_rule": tc.Simplex("O", "A")}
    if is_learned:
        variables["learned"] = MODEL
    paper.claim(
        f"Lemma {number} (as used)",
        tex=formula(r"d^\pi", is_learned, "" if factor == 1 else str(factor)),
        scope="step",
        uses=["Definition 4 (embedding)", "Lemma 51"]
        if is_learned
        else ["Definition 4 (embedding)"],
        name=f"lemma_{number}_{name}",
        cost=5,
        **claim,
    )(tc.forall(**variables)(check))


ONE_OBSERVATION = {"features": [[[1], [1]]], "emissions": [[1]]}
#: The data never play action 1 first, the policy always does, and g remembers it.
UNTRIED_ACTION = {
    "n": 99,
    "ridge": 1,
    "start": [1],
    "data_rule": [[1, 0]],
    "first_rule": [[0, 1]],
    "truth": ONE_OBSERVATION,
    "g": [[[[0, 0]], [[1, 1]]]],
    "second_rule": [[[[1, 0]], [[1, 0]]]],
}
#: The learned model is sure of an observation that has probability 9/10.
OVERCONFIDENT = {
    "n": 1000,
    "ridge": 1,
    "start": [1, 0],
    "data_rule": [[1, 0]] * 2,
    "first_rule": [[1, 0]] * 2,
    "truth": {"features": [[[1], [1]]] * 2, "emissions": [[0.9, 0.1]]},
    "learned": {"features": [[[1], [1]]] * 2, "emissions": [[1, 0]]},
    "g": [[1, 0], [0, 0]],
    "second_rule": [[1, 0]] * 2,
}
ANY_HISTORY = """The inequality holds with any policy's occupancy in place of the data's, as the
proofs of Lemmas 17 to 20 need, for g and a policy that depend on the whole history.

The feature forgets the history that g remembers. In the supplied instance the right side falls like
the root of $\\lambda d / n$, so no larger d or constant would help.
"""

for each in (15, 16):
    add_literal_reading(each)

add_used_form(15, "used", ANY_HISTORY, HISTORY, 1, examples=[UNTRIED_ACTION], expect="refuted")
add_used_form(
    15,
    "repaired",
    "The inequality holds with any policy's occupancy in place of the data's, when g and the "
    "policy depend on the current observation only.",
    MARKOV,
    1,
    reading="repaired: g and the policy are Markov",
)
add_used_form(
    16,
    "used",
    ANY_HISTORY,
    HISTORY,
    1,
    examples=[{**UNTRIED_ACTION, "learned": ONE_OBSERVATION}],
    expect="refuted",
)
add_used_form(
    16,
    "markov",
    "The inequality holds with any policy's occupancy in the learned model, when g and the policy "
    "depend on the current observation only.\n\nAll that is assumed of the learned model is Lemma "
    "51's bound on its L1 error. Only a constant is at stake.",
    MARKOV,
    1,
    reading="best plea: g and the policy are Markov",
    examples=[OVERCONFIDENT],
    expect="refuted",
)
add_used_form(
    16,
    "repaired",
    "The inequality holds with any policy's occupancy in the learned model, when g and the policy "
    "depend on the current observation only and the first two terms under the root are doubled.",
    MARKOV,
    2,
    reading="repaired: g and the policy are Markov, with a factor 2",
    examples=[OVERCONFIDENT],
)

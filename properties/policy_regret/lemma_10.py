"""Lemma 10 and Proposition 4: past operator errors are small, and few batches are bad."""

from typing import Any

import numpy as np

import theorycheck as tc
from theorycheck.arithmetic import Array, Number
from theorycheck.games.eluder import eluder_count

from . import paper
from .momle_runs import (
    RUN_COST,
    RUNS,
    allowed_error,
    bad_batches,
    momle_choices,
    overrated_arms,
    squared_errors,
)
from .regret_bounds import DELTA, USUAL_DIMENSION, any_polylog, radius
from .twin_class import TRUTH, TWIN, TwinClass

LEMMA_10 = (
    r"\sum_{k < j} \sum_h \mathbb E \|(W_h^{\theta_j} - W_h^{\theta^*}) q\|_1^2 \le C \beta, \quad"
    r" \sum_{k < j} \sum_h \mathbb E \|(G_h^{\Phi_j} - G_h^{\Phi^*}) q^{\mathrm{mid}}\|_1^2"
    r" \le C \beta + C' \Delta_\sigma^2 \Gamma_{j-1}"
)
PROPOSITION_4 = (
    r"|\mathcal K^{\mathrm{bad}}_{\mathrm{world}}| \le \tilde O(d_E^{(\theta)}), \quad"
    r" |\mathcal K^{\mathrm{bad}}_{\mathrm{adv}}| \le \tilde O(d_E^{(\Phi)})"
)
NO_TIES = "best plea: ties are broken in favour of the truth"

#: A model vouches for at most one input of an Eluder sequence, and each class has one wrong model.
D = 2

ON_TWINS: dict[str, Any] = {"expect": "refuted", "family": lambda k: {"b": k}, "cost": 100}
BATCH_LENGTH = tc.Size(1, 10**5)


def twin_run(b: int, strictly_better: bool) -> tuple[int, int, Number, Array]:
    """K, T, beta and the twin's two operator errors, for the printed K and batches of length b.

    The assumptions make the twin an optimistic model in every batch, with the truth in every
    confidence set, once batch 1 has had a win. That has probability 1 - 2^-b.
    """
    K, T = D * b, D * b**2
    twins = TwinClass(edge=1 / (4 * T) if strictly_better else 0)
    laws = twins.laws()
    tc.assume(tc.ge(laws[TWIN, 1], laws[:, 1]))
    tc.assume(tc.eq(laws[2:, 1], 0))
    # As log x <= x - 1, no data can put the two log-likelihoods more than 1 apart.
    tc.assume(tc.le(T * (laws[TRUTH] / laws[TWIN] - 1), 1))
    tc.assume(tc.le(T * (laws[TWIN] / laws[TRUTH] - 1), 1))
    errors = twins.operator_errors()[TWIN]
    tc.record(K=K, T=T, laws=laws, errors_of_W_and_G=errors)
    return K, T, radius(len(laws), K), errors


def past_errors_are_small(b: int, strictly_better: bool) -> list[tc.Relation]:
    K, T, beta, errors = twin_run(b, strictly_better)
    return [tc.lesssim((K - 1) * error, beta * any_polylog(T)) for error in errors]


def few_batches_are_bad(b: int, strictly_better: bool) -> list[tc.Relation]:
    K, T, beta, errors = twin_run(b, strictly_better)
    bad = [K if b * error > beta * any_polylog(T) else 0 for error in errors]
    return [tc.lesssim(count, D * any_polylog(T)) for count in bad]


@paper.claim("Lemma 10", tex=LEMMA_10, uses=["Proposition 3", "Corollary 3"], **ON_TWINS)
@tc.forall(b=BATCH_LENGTH)
def lemma_10(b: int) -> list[tc.Relation]:
    r"""At the last batch, the optimistic model's squared errors in W, and in G, add up over the
    past batches to at most a constant times $\beta$, even if the constant hides any power of log T.

    The class holds a twin of the truth with the opponent's actions renamed, which has exactly the
    true law, and line 8 may pick it in every batch. The games are relays with $\alpha = 1$, and
    there is one policy, so $\Delta_\sigma = 0$. The right side is given a factor $T^{1/8}$.
    """
    return past_errors_are_small(b, strictly_better=False)


@paper.claim("Lemma 10", tex=LEMMA_10, reading=NO_TIES, uses=["Proposition 3"], **ON_TWINS)
@tc.forall(b=BATCH_LENGTH)
def lemma_10_without_ties(b: int) -> list[tc.Relation]:
    """Lemma 10 holds where the optimistic model is unique.

    The twin's chance of winning is larger by 1/(4T): too little for any data to notice, and enough
    for the optimist to prefer it.
    """
    return past_errors_are_small(b, strictly_better=True)


def lingering_rival() -> list[dict[str, Any]]:
    """A coin so slightly overrated that it is often still the optimist's in the last batch."""
    return [{"laws": [[[0.5, 0.5]], [[0.487, 0.513]]], "returns": [0, 1], "K": 8, "b": 2000}]


@paper.claim(
    "Lemma 10",
    tex=r"\sum_{k < j} \|P^{\pi_k}_{\xi_j} - P^{\pi_k}_{\xi^*}\|_1^2"
    r" \le \lambda / \lfloor T / K \rfloor",
    reading="repaired: errors in the visible laws",
    examples=lingering_rival,
    cost=2 * RUN_COST,
)
@tc.forall(**RUNS)
def lemma_10_repaired(laws: Array, returns: Array, K: int, b: int) -> tc.Relation:
    r"""With probability 0.95, the last optimistic model's squared errors in the visible law
    add up over the past batches to at most $\lambda$ over the batch length.

    This is a case of the repaired Proposition 2. Nothing has to be carried over to the current
    policy, so the posterior-Lipschitz assumption is not needed.
    """
    errors, allowed = squared_errors(laws), allowed_error(laws, K)

    def trial(draw: tc.Draw) -> tc.Relation:
        choices = draw.simulate(momle_choices, laws, returns, K, b)
        return tc.le(errors[choices.models[-1], choices.policies[:-1]].sum(), allowed / b)

    return tc.with_probability(1 - DELTA, trial)


PROPOSITION_4_USES = ["Proposition 1", "Proposition 3", "Lemma 10", "Definition 2", "Definition 3"]


@paper.claim(
    "Proposition 4", tex=PROPOSITION_4, reading=USUAL_DIMENSION, uses=PROPOSITION_4_USES, **ON_TWINS
)
@tc.forall(b=BATCH_LENGTH)
def proposition_4(b: int) -> list[tc.Relation]:
    r"""The batches in which the optimistic model's squared operator error exceeds $C \beta$ number
    at most the Eluder dimension, even if both C and the bound hide any power of log T.

    The twins are those of Lemma 10, and the dimension is at most 1 for each class. The error is
    summed over the batch's episodes, as Appendix E defines it and Lemma 12 needs. The proof goes
    over to the error of one episode. That is bounded while $\beta$ grows, so that in the end no
    batch at all would be bad.
    """
    return few_batches_are_bad(b, strictly_better=False)


@paper.claim(
    "Proposition 4", tex=PROPOSITION_4, reading=NO_TIES, uses=PROPOSITION_4_USES, **ON_TWINS
)
@tc.forall(b=BATCH_LENGTH)
def proposition_4_without_ties(b: int) -> list[tc.Relation]:
    """Proposition 4 holds where the optimistic model is unique: a twin that is better by 1/(4T)."""
    return few_batches_are_bad(b, strictly_better=True)


@paper.claim(
    "Proposition 4",
    tex=r"\#\{j : n_j \|P^{\pi_j}_{\xi_j} - P^{\pi_j}_{\xi^*}\|_1^2 > \lambda\} \le d_E",
    reading="repaired: errors in the visible laws",
    examples=overrated_arms,
    cost=RUN_COST,
)
@tc.forall(**RUNS)
def proposition_4_repaired(laws: Array, returns: Array, K: int, b: int) -> tc.Relation:
    r"""With probability 0.95, the batches whose squared error in the visible law exceeds
    $\lambda$ number at most the Eluder count of those errors."""
    errors, allowed = squared_errors(laws), allowed_error(laws, K)
    d = eluder_count(errors, allowed / b)

    def trial(draw: tc.Draw) -> tc.Relation:
        choices = draw.simulate(momle_choices, laws, returns, K, b)
        return tc.le(np.count_nonzero(bad_batches(errors, b, allowed, choices)), d)

    return tc.with_probability(1 - DELTA, trial)

"""Lemma 10: the optimistic model's past operator errors are small."""

import theorycheck as tc

from . import paper
from .momle_runs import optimist
from .regret_bounds import any_polylog, radius
from .twin_class import LOSS, TWINS_DIMENSION, WIN, TwinClass


@paper.claim(
    "Lemma 10",
    tex=r"\sum_{k < j} \sum_h \mathbb E \|(W_h^{\theta_j} - W_h^{\theta^*}) q\|_1^2"
    r" \le C \beta, \quad"
    r" \sum_{k < j} \sum_h \mathbb E \|(G_h^{\Phi_j} - G_h^{\Phi^*}) q^{\mathrm{mid}}\|_1^2"
    r" \le C \beta + C' \Delta_\sigma^2 \Gamma_{j-1}",
    sides=("the sum of the world errors", r"$\beta T^{1/8}$"),
    uses=["Proposition 3", "Corollary 3"],
    family=lambda k: {"b": k},
    expect="refuted",
    cost=100,
)
@tc.forall(b=tc.Size(1, 10**5))
def lemma_10(b: int) -> list[tc.Relation]:
    r"""At the last batch, the optimistic model's squared errors in W, and in G, add up over the
    past batches to at most a constant times $\beta$, even if the constant hides any power of log T.

    The games are relays with $\alpha = 1$ and one policy, so $\Delta_\sigma = 0$. The truth always
    loses, so the data is certain. Its twin has the opponent's actions renamed and wins with chance
    1/T: too little for the data to rule it out, and enough to make it the only optimistic model.
    The choice is computed from the likelihoods, with the printed K and batches of length b. The
    right side is given a factor $T^{1/8}$.
    """
    K = TWINS_DIMENSION * b
    twins = TwinClass(edge=1 / (K * b))
    laws = twins.laws()
    beta = radius(len(laws), K)
    chosen = optimist(laws[:, LOSS], laws[:, WIN], (K - 1) * b, beta)
    world, adversary = (K - 1) * twins.operator_errors()[chosen]
    tc.record(K=K, laws=laws, optimistic_model=chosen)
    bound = beta * any_polylog(K * b)
    return [tc.lesssim(world, bound), tc.lesssim(adversary, bound)]


paper.note(
    "Lemma 10 (repair)",
    """Measured in the visible law, the past errors are those that the repaired Proposition 2
    bounds. Nothing has to be carried over to the current policy, so the repaired Proposition 4
    needs neither this lemma nor the posterior-Lipschitz assumption.""",
)

"""Proposition 3: a model in the confidence set has small errors in W and in G on past data.

The class is the product of two relay games' worlds and opponents. It has one policy, and n past
episodes in at most n batches.
"""

from dataclasses import replace

import numpy as np

import theorycheck as tc
from theorycheck.arithmetic import Number
from theorycheck.games import Policy
from theorycheck.games.laws import values
from theorycheck.games.model_errors import model_errors
from theorycheck.games.operators import operator_law
from theorycheck.games.policies import point_masses, uniform_policy
from theorycheck.instances.relays import Relay

from . import paper
from .regret_bounds import any_polylog, radius
from .settings import TWO_RELAYS, Variables, on_relays
from .twin_relays import TWO_STEPS, errors_under_renamings

USES = ["Lemma 1", "Proposition 2 (equation 21)", "Equation 25", "Equation 26"]
WORLD = r"\|(W_h^{\theta_j} - W_h^{\theta^*}) \, q^*_{h-1}\|_1^2"
ADVERSARY = r"\|(G_h^{\Phi_j,\pi} - G_h^{\Phi^*,\pi})(o,a) \, q_h^{\mathrm{mid}}\|_1^2"
ON_THE_DATA = r"\sum_{i=1}^{n} \sum_h \mathbb{E}"
BOUND = r" \le C(\alpha_\kappa) \beta"

EPISODES = tc.Size(1, 1024)


def hopeful_twin(k: int) -> Variables:
    """The true opponent's action loses, and the other one would win. The rival swaps the two,
    except that its opponent's action wins with chance 1 / (k + 1). There are k past episodes."""
    start, hope = point_masses(0, 2), 1 / (k + 1)
    truth = Relay(start, np.eye(2)[None], replies=point_masses([[0, 0], [0, 0]], 2))
    moves = np.array([[[0, 1], [1 - hope, hope]]])
    return on_relays(truth, Relay(start, moves, point_masses([[1, 1], [1, 1]], 2))) | {"n": k}


def hopeful_coin(k: int) -> Variables:
    """The true world tosses a fair coin for the win, whatever the opponent plays. In the rival the
    opponent tosses a slightly better one, and the world obeys. There are k past episodes."""
    start, edge = point_masses(0, 3), 1 / (2 * k + 2)
    fair, better = [0.5, 0.5, 0], [0.5 - edge, 0.5 + edge, 0]
    truth = Relay(start, np.array([[fair] * 3]), replies=point_masses([[2] * 3] * 2, 3))
    rival = Relay(start, np.eye(3)[None], replies=np.array([[better] * 3] * 2))
    sizes = {"S": 3, "A": 1, "H": 2, "n": k}
    return sizes | {"truth": truth, "rival": rival, "policy": uniform_policy(3, 1, 2)}


def other_models(truth: Relay, rival: Relay) -> list[Relay]:
    """The class without the rival."""
    return [truth, replace(truth, replies=rival.replies), replace(rival, replies=truth.replies)]


def value(model: Relay, policy: Policy) -> Number:
    return values(model.game, [policy, model.response])[0]


def assume_rival_is_forced(truth: Relay, rival: Relay, policy: Policy, slack: Number) -> None:
    """No episode puts the rival more than `slack` behind any model in log-likelihood, and every
    other model is either worth strictly less or ruled out by the first episode."""
    possible = operator_law(truth, policy) > 0
    rival_law = operator_law(rival, policy)[possible]
    for model in other_models(truth, rival):
        law = operator_law(model, policy)[possible]
        tc.assume(tc.le(law, (1 + slack) * rival_law))
        if law.sum() > 0:
            tc.assume(tc.gt(value(rival, policy), value(model, policy)))


@paper.claim(
    "Proposition 3 (equation 22)",
    tex=ON_THE_DATA + WORLD + BOUND,
    uses=USES,
    family=hopeful_twin,
    expect="refuted",
    cost=40,
)
@tc.forall(**TWO_RELAYS, n=EPISODES)
def proposition_3_world(truth: Relay, rival: Relay, policy: Policy, n: int) -> tc.Relation:
    """The optimistic model's squared world error, summed over the $n$ past episodes, is at most a
    constant times $\\beta$, even if the constant hides any power of $\\log n$.

    The class is the product of two worlds and two opponents. The hypotheses make the rival the only
    optimistic model on every possible data set, so neither a rule for ties nor an appeal to high
    probability helps. Along the family it is the truth with the opponent's actions renamed, and a
    slightly better chance to win. The right side is given a factor $n^{1/8}$.
    """
    beta = radius(models=4, K=n)
    assume_rival_is_forced(truth, rival, policy, slack=beta / n)
    errors = model_errors(rival, truth, policy)
    return tc.lesssim(n * errors.over_episode(errors.world**2), beta * any_polylog(n))


@paper.claim(
    "Proposition 3 (equation 23)",
    tex=ON_THE_DATA + ADVERSARY + BOUND,
    uses=USES,
    family=hopeful_twin,
    expect="refuted",
    cost=40,
)
@tc.forall(**TWO_RELAYS, n=EPISODES)
def proposition_3_adversary(truth: Relay, rival: Relay, policy: Policy, n: int) -> tc.Relation:
    """The optimistic model's squared adversary error, summed over the $n$ past episodes, is at most
    a constant times $\\beta$, even if the constant hides any power of $\\log n$.

    As for equation 22, the hypotheses make the rival the only optimistic model on every possible
    data set. Along the family it is the truth with the opponent's actions renamed, and a slightly
    better chance to win. The right side is given a factor $n^{1/8}$.
    """
    beta = radius(models=4, K=n)
    assume_rival_is_forced(truth, rival, policy, slack=beta / n)
    errors = model_errors(rival, truth, policy)
    per_episode = errors.over_episode(errors.over_next(errors.adversary**2))
    return tc.lesssim(n * per_episode, beta * any_polylog(n))


@paper.claim(
    "Proposition 3",
    tex=r"\min_{\text{renamings}}" + ON_THE_DATA + WORLD + BOUND,
    reading="best plea: up to a renaming of the opponent's actions",
    uses=USES,
    family=hopeful_coin,
    expect="refuted",
    cost=50,
)
@tc.forall(**TWO_STEPS, n=EPISODES)
def proposition_3_renamed(truth: Relay, rival: Relay, policy: Policy, n: int) -> tc.Relation:
    """Under the best renaming of the opponent's actions, the optimistic model's squared world error
    on the past episodes is at most a constant times $\\beta$.

    The hypotheses make the rival the only optimistic model on every possible data set. Along the
    family the true world tosses a coin, and the rival's opponent a slightly better one. Other
    coordinates do not help while $q_0$ is free of the opponent: the rival's world with the true
    opponent has another law than the truth, so its channel cannot act as the true one does. The
    right side is given a factor $n^{1/8}$.
    """
    beta = radius(models=4, K=n)
    assume_rival_is_forced(truth, rival, policy, slack=beta / n)
    renamed = errors_under_renamings(truth, rival, policy)
    least = min(errors.over_episode(errors.world**2) for errors in renamed)
    return tc.lesssim(n * least, beta * any_polylog(n))


paper.note(
    "Proposition 3 (what remains)",
    "No bound on $W$ and $G$ apart can hold. The repaired Proposition 2 bounds the errors in the "
    "visible laws. In a POMDP that is revealing in one step, the repaired equation 25 carries that "
    "over to the joint operator, at the cost of a factor $(1 + \\sqrt{S}/\\alpha)^2$.",
)

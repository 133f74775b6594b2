"""Proposition 3: a model in the confidence set has small errors in W and in G on past data.

The class is the product of two relay games' worlds and opponents. It has one policy, and n past
episodes in at most n batches.
"""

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


def value(model: Relay, policy: Policy) -> Number:
    return values(model.game, [policy, model.response])[0]


def assume_rival_is_kept(truth: Relay, rival: Relay, policy: Policy, n: int, beta: Number) -> None:
    """The rival is worth as much as the truth, and no data put it more than beta / 2 behind.

    By Markov's inequality, each mixed model gains as much on the truth with probability at most
    exp(-beta / 2). Otherwise the rival is in the confidence set.
    """
    slack = beta / (2 * n)
    tc.assume(tc.le(operator_law(truth, policy), (1 + slack) * operator_law(rival, policy)))
    tc.assume(tc.ge(value(rival, policy), value(truth, policy)))


@paper.claim(
    "Proposition 3 (equation 22)",
    tex=ON_THE_DATA + WORLD + BOUND,
    uses=USES,
    family=hopeful_twin,
    expect="refuted",
    cost=25,
)
@tc.forall(**TWO_RELAYS, n=EPISODES)
def proposition_3_world(truth: Relay, rival: Relay, policy: Policy, n: int) -> tc.Relation:
    """A model in the confidence set has a squared world error, summed over the $n$ past episodes,
    of at most a constant times $\\beta$, even if the constant hides any power of $\\log n$.

    The class is the product of two worlds and two opponents. Along the family the rival is the
    truth with the opponent's actions renamed, and a slightly better chance to win. There it is the
    only optimistic model on every possible data set, so neither a rule for ties nor an appeal to
    high probability helps. The right side is given a factor $n^{1/8}$.
    """
    beta = radius(models=4, K=n)
    assume_rival_is_kept(truth, rival, policy, n, beta)
    errors = model_errors(rival, truth, policy)
    return tc.lesssim(n * errors.over_episode(errors.world**2), beta * any_polylog(n))


@paper.claim(
    "Proposition 3 (equation 23)",
    tex=ON_THE_DATA + ADVERSARY + BOUND,
    uses=USES,
    family=hopeful_twin,
    expect="refuted",
    cost=25,
)
@tc.forall(**TWO_RELAYS, n=EPISODES)
def proposition_3_adversary(truth: Relay, rival: Relay, policy: Policy, n: int) -> tc.Relation:
    """A model in the confidence set has a squared adversary error, summed over the $n$ past
    episodes, of at most a constant times $\\beta$, even if that hides any power of $\\log n$.

    Along the family the rival is the truth with the opponent's actions renamed, and a slightly
    better chance to win. There it is the only optimistic model on every possible data set. The
    right side is given a factor $n^{1/8}$.
    """
    beta = radius(models=4, K=n)
    assume_rival_is_kept(truth, rival, policy, n, beta)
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
    cost=40,
)
@tc.forall(**TWO_STEPS, n=EPISODES)
def proposition_3_renamed(truth: Relay, rival: Relay, policy: Policy, n: int) -> tc.Relation:
    """Under the best renaming of the opponent's actions, a model in the confidence set has a
    squared world error on the past episodes of at most a constant times $\\beta$.

    Along the family the true world tosses a coin, and the rival's opponent a slightly better one.
    There the rival is the only optimistic model on every possible data set. Other coordinates do
    not help while $q_0$ is free of the opponent: the rival's world with the true opponent has
    another law than the truth, so its channel cannot act as the true one does. The right side is
    given a factor $n^{1/8}$.
    """
    beta = radius(models=4, K=n)
    assume_rival_is_kept(truth, rival, policy, n, beta)
    renamed = errors_under_renamings(truth, rival, policy)
    least = min(errors.over_episode(errors.world**2) for errors in renamed)
    return tc.lesssim(n * least, beta * any_polylog(n))


paper.note(
    "Proposition 3 (what remains)",
    "No bound on $W$ and $G$ apart can hold. The repaired Proposition 2 bounds the errors in the "
    "visible laws. In a POMDP that is revealing in one step, the repaired equation 25 carries that "
    "over to the joint operator, at the cost of a factor $(1 + \\sqrt{S}/\\alpha)^2$.",
)

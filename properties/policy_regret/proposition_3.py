"""Proposition 3: a model in the confidence set has small errors in W and in G on past data."""

from collections.abc import Callable

import numpy as np

import theorycheck as tc
from theorycheck.arithmetic import Number
from theorycheck.games import POMG, Policy
from theorycheck.games.laws import player_law, values
from theorycheck.games.model_errors import Errors, model_errors
from theorycheck.games.operators import operator_law
from theorycheck.instances.domains import policies
from theorycheck.instances.relays import Relay
from theorycheck.instances.twins import coin_pair, twin_pair

from . import paper
from .equation_25 import (
    TWO_STEPS,
    errors_under_renamings,
    observable_constant,
    observable_errors,
)
from .regret_bounds import any_polylog, radius
from .settings import TWO_POMDPS, TWO_RELAYS, Variables, l1, on_relays

USES = ["Lemma 1", "Proposition 2", "Equation 25", "Equation 26"]
WORLD = r"\|(W_h^{\theta_j} - W_h^{\theta^*}) \, q^*_{h-1}\|_1^2"
ADVERSARY = r"\|(G_h^{\Phi_j,\pi} - G_h^{\Phi^*,\pi})(o,a) \, q_h^{\mathrm{mid}}\|_1^2"
ON_THE_DATA = r"\sum_{i=1}^{n} \sum_h \mathbb{E}"
BOUND = r" \le C(\alpha_\kappa) \beta"

EPISODES = tc.Size(1, 1024)


def after_k_episodes(pair: Callable[[], tuple[Relay, Relay]]) -> Callable[[int], Variables]:
    return lambda k: on_relays(*pair()) | {"n": k}


def assume_rival_is_chosen(truth: Relay, rival: Relay, policy: Policy, n: int) -> Number:
    """Assume that the rival is as good as the truth, and about as likely on any data. Return beta.

    The class is a product, of their two worlds and two opponents, and there are at most n batches.
    The assumptions leave out its two mixed models, which along the families are worth no more.
    """
    beta = radius(4, n)
    # Then no episode costs the rival more than beta / n in log-likelihood.
    tc.assume(tc.le(operator_law(truth, policy), (1 + beta / n) * operator_law(rival, policy)))
    true_value, rival_value = (values(m.game, [policy, m.response])[0] for m in (truth, rival))
    tc.assume(tc.ge(rival_value, true_value))
    return beta


def world_error(errors: Errors) -> Number:
    return errors.over_episode(errors.world**2)


def adversary_error(errors: Errors) -> Number:
    return errors.over_episode(errors.over_next(errors.adversary**2))


@paper.claim(
    "Proposition 3 (equation 22)",
    tex=ON_THE_DATA + WORLD + BOUND,
    uses=USES,
    family=after_k_episodes(twin_pair),
    expect="refuted",
    cost=25,
)
@tc.forall(**TWO_RELAYS, n=EPISODES)
def proposition_3_world(truth: Relay, rival: Relay, policy: Policy, n: int) -> tc.Relation:
    """The optimistic model's squared world error, summed over the $n$ past episodes, is at most a
    constant times $\\beta$, even if the constant hides any power of $\\log n$.

    Along the family the rival is the truth with the opponent's actions renamed. It has exactly the
    true law, so it is optimistic and in the confidence set whenever the truth is, and no appeal to
    high probability helps. The right side is given a factor $n^{1/8}$.
    """
    beta = assume_rival_is_chosen(truth, rival, policy, n)
    return tc.lesssim(n * world_error(model_errors(rival, truth, policy)), beta * any_polylog(n))


@paper.claim(
    "Proposition 3 (equation 23)",
    tex=ON_THE_DATA + ADVERSARY + BOUND,
    uses=USES,
    family=after_k_episodes(twin_pair),
    expect="refuted",
    cost=25,
)
@tc.forall(**TWO_RELAYS, n=EPISODES)
def proposition_3_adversary(truth: Relay, rival: Relay, policy: Policy, n: int) -> tc.Relation:
    """The optimistic model's squared adversary error, summed over the $n$ past episodes, is at most
    a constant times $\\beta$.

    The hypotheses, the family and the factor $n^{1/8}$ are those of the world's bound.
    """
    beta = assume_rival_is_chosen(truth, rival, policy, n)
    return tc.lesssim(
        n * adversary_error(model_errors(rival, truth, policy)), beta * any_polylog(n)
    )


@paper.claim(
    "Proposition 3",
    tex=r"\min_{\text{renamings}}" + ON_THE_DATA + WORLD + BOUND,
    reading="best plea: up to a renaming of the opponent's actions",
    uses=USES,
    family=after_k_episodes(coin_pair),
    expect="refuted",
    cost=40,
)
@tc.forall(**TWO_STEPS, n=EPISODES)
def proposition_3_renamed(truth: Relay, rival: Relay, policy: Policy, n: int) -> tc.Relation:
    """Under the best renaming of the opponent's actions, the optimistic model's squared world error
    on the past episodes is at most a constant times $\\beta$.

    Along the family the world tosses a coin in one model and the opponent in the other. Other
    coordinates do not help while $q_0$ is free of the opponent: the rival's world with the true
    opponent has another law than the truth, so its channel cannot act as the true one does.
    """
    beta = assume_rival_is_chosen(truth, rival, policy, n)
    least = min(map(world_error, errors_under_renamings(truth, rival, policy)))
    return tc.lesssim(n * least, beta * any_polylog(n))


@paper.claim(
    "Proposition 3",
    tex=r"\sum_i \|\mathbb{P}^{\pi^i}_{\xi_j} - \mathbb{P}^{\pi^i}_{\xi^*}\|_1^2 \le \lambda"
    r" \quad\Rightarrow\quad"
    r" \sum_i \left( \sum_{\tau_h} \pi^i(\tau_h) \|(B_h - B_h^*) \, b^*\|_1 \right)^2"
    r" \le \left(1 + \frac{\sqrt{S}}{\alpha}\right)^2 \lambda",
    reading="repaired: the joint observable operator, without an opponent",
    uses=["Definition 1"],
    cost=40,
)
@tc.forall(**TWO_POMDPS, later_policy=policies("O", "A", "H"), n=EPISODES, later_n=EPISODES)
def proposition_3_repaired(
    game: POMG, rival_game: POMG, policy: Policy, n: int, later_policy: Policy, later_n: int
) -> tc.Relation:
    """If a rival POMDP's squared distances from the true laws add up to $\\lambda$ on the past
    episodes, the squared errors of each of its operators add up to a constant times $\\lambda$.

    The repaired Proposition 2 supplies such a $\\lambda$, of order $\\beta$, with high probability.
    Here the data are two batches. No bound on $W$ and $G$ apart can hold.
    """
    constant = observable_constant(game, rival_game)
    errors, budget = np.zeros(game.horizon - 1), 0
    for pi, episodes in ((policy, n), (later_policy, later_n)):
        errors += episodes * observable_errors(game, rival_game, pi) ** 2
        budget += episodes * l1(player_law(rival_game, [pi]) - player_law(game, [pi])) ** 2
    return tc.le(errors, constant**2 * budget)

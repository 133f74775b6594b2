"""Lemma 2, on the Eluder dimension of linear classes."""

import numpy as np

import theorycheck as tc
from theorycheck.arithmetic import Array, Number
from theorycheck.games.eluder import eluder_count
from theorycheck.games.policies import point_masses
from theorycheck.instances.relays import Relay

from . import paper
from .settings import Variables, l1

WORLD_DIMENSION = r"\dim_E(\mathcal{F}_\Theta) = \tilde O(d_w O_A^\kappa)"

paper.note(
    "Lemma 2",
    "Under Definition 3 as printed, no class with a wrong model has a finite dimension, linear or "
    "not. The fault is the definition's: the proof bounds the dimension of Russo and Van Roy.",
    tex=WORLD_DIMENSION,
    uses=["Example 1 (linear opponent)", "Example 2", "Definition 2", "Definition 3"],
)


def coin_relay(coins: Array) -> Relay:
    """The relay in which coins[h], of shape (2,), decides move h. The opponent always plays 0."""
    replies = point_masses([[0, 0]] * (len(coins) + 1), 2)
    return Relay(np.full(2, 0.5), np.stack([coins, coins], axis=1), replies)


def world_errors(coins: Array) -> Array:
    """(worlds, moves): the squared world errors against fair coins, on the only state vector."""
    truth, q = coin_relay(np.full(coins.shape[1:], 0.5)), point_masses(0, 2)
    steps, worlds = range(1, coins.shape[1] + 1), map(coin_relay, coins)
    return np.array([[l1(w.world(h, q) - truth.world(h, q)) ** 2 for h in steps] for w in worlds])


def one_wrong_step_each(k: int) -> Variables:
    """k worlds of k + 1 steps, each of which bends one of the fair coins."""
    coins = np.full((k, k, 2), 0.5)
    coins[range(k), range(k)] = point_masses(0, 2)
    return {"coins": coins}


@paper.claim(
    "Lemma 2",
    tex=WORLD_DIMENSION,
    reading="with the Eluder dimension of Russo and Van Roy, and only the truth linear",
    uses=["Example 1 (linear opponent)", "Example 2", "Definition 2"],
    family=one_wrong_step_each,
    expect="suspicious",
    cost=20,
)
@tc.forall(worlds=tc.Size(1, 6), moves=tc.Size(1, 6), coins=tc.Simplex("worlds", "moves", 2))
def lemma_2_russo_van_roy(coins: Array) -> tc.Relation:
    """If the true world is linear, the world errors have an Eluder dimension of order
    $d_w O_A^\\kappa$, whatever the horizon. A failure is minor: the examples should bind the
    whole class, as the proof takes them to.

    The games are relays with two states, in which a coin decides each move. The true coins are
    fair, so $d_w = 1$. A world's error at a step is the squared distance of its coin from a fair
    one. Along the family the count equals the horizon minus 1, but the machine has only counted the
    members shown. The objection lapses if $\\tilde O$ may hide a factor $H$.
    """
    d_w, O_A = 1, 2
    return tc.lesssim(eluder_count(world_errors(coins), threshold=0.25), d_w * O_A)


def hard_linear_classes() -> list[Variables]:
    """Eight models, each wrong on its own feature; and errors that grow by half at each input."""
    true_columns, right, wrong = [[1, 0]] * 8, np.array([1, 0]), np.array([0, 1])
    own_feature = np.where(np.eye(8)[..., None] == 1, wrong, right)
    shares = np.array([(2 / 3) ** i for i in range(24)])
    graded = [[right, (1 - share) * right + share * wrong] for share in shares]
    weights = np.stack([1 - shares, shares], axis=1)[::-1]
    return [
        {"true_columns": true_columns, "columns": own_feature, "w": np.eye(8), "epsilon": 1.9},
        {
            "true_columns": true_columns[:2],
            "columns": graded,
            "w": weights,
            "epsilon": 1.9 * shares[-1],
        },
    ]


@paper.claim(
    "Lemma 2",
    tex=r"n \le \frac{d \log(1 + 4n/\varepsilon^2)}{\log(3/2)},"
    r" \quad n = \dim_E(\{w \mapsto \|(\Phi - \Phi^*) w\|_1^2\}, \varepsilon)",
    reading="repaired: the whole class is linear in the same known weights",
    uses=["Example 1 (linear opponent)", "Example 2"],
    examples=hard_linear_classes,
    cost=10,
)
@tc.forall(
    models=tc.Size(1, 24),
    inputs=tc.Size(1, 24),
    d=tc.Size(1, 8),
    B=tc.Size(2, 6),
    true_columns=tc.Simplex("d", "B"),
    columns=tc.Simplex("models", "d", "B"),
    w=tc.Simplex("inputs", "d"),
    epsilon=tc.Real(0, 2, open="low"),
)
def lemma_2_repaired(
    d: int, true_columns: Array, columns: Array, w: Array, epsilon: Number
) -> tc.Relation:
    """If every model is one stochastic matrix applied to known weights of dimension $d$, the Eluder
    dimension of Russo and Van Roy is of order $d \\log(1/\\varepsilon)$.

    The proof reads the lemma in this way. Here $n$ counts the inputs, in their order, at which some
    model is off by more than $\\varepsilon$ although it fits all earlier ones; the dimension is the
    largest such count. The bound is that of the elliptical potential argument, and the paper's
    factor $B$ is not needed. The world's case is the same with other names.
    """
    errors = abs(w @ (columns - true_columns)).sum(axis=-1) ** 2  # model, input
    earlier = errors.cumsum(axis=1) - errors
    n = int(((errors > epsilon**2) & (earlier <= epsilon**2)).any(axis=0).sum())
    return tc.le(n, d * np.log(1 + 4 * n / epsilon**2) / np.log(1.5))

"""Example 2, the linear world, and Lemma 2, on the Eluder dimension of linear classes."""

import numpy as np

import theorycheck as tc
from theorycheck.arithmetic import Array, Number
from theorycheck.games import Policy
from theorycheck.games.eluder import eluder_count
from theorycheck.games.model_errors import model_errors
from theorycheck.games.policies import point_masses
from theorycheck.instances.relays import Relay
from theorycheck.instances.twins import twin_pair

from . import paper
from .definition_3 import BUDGETS, printed_condition
from .settings import TWO_RELAYS, Variables, on_relays

paper.note(
    "Example 2",
    "The vector has length $O_A^\\kappa$ here and $O_A$ in Lemma 1. The example binds only the "
    "true world, not the class, and $W^* = I$ always fits it. The repaired Lemma 2 takes the "
    "whole class to be linear in the same known weights.",
    tex=r"q_h^{\mathrm{mid},*}(\pi,\tau_{A,h-1}) = W^* u_h^\pi(\tau_{A,h-1})",
    uses=["Lemma 1"],
)

USES = ["Example 1", "Example 2", "Definition 2", "Definition 3"]
WORLD_DIMENSION = r"\dim_E(\mathcal{F}_\Theta) = \tilde O(d_w O_A^\kappa)"


@paper.claim(
    "Lemma 2",
    tex=WORLD_DIMENSION,
    reading="as printed, with the dimension of Definition 3",
    uses=USES,
    family=lambda k: on_relays(*twin_pair()) | {"budget": 1 / k},
    expect="refuted",
    cost=12,
)
@tc.forall(**TWO_RELAYS | {"S": tc.Size(2, 2), "H": tc.Size(2, 2)}, budget=BUDGETS)
def lemma_2(truth: Relay, rival: Relay, policy: Policy, budget: Number) -> tc.Relation:
    """The world errors of a linear class have a dimension, in the sense of Definition 3, of order
    $d_w O_A^\\kappa$. A failure is the fault of Definition 3: the proof bounds another quantity.

    Here the class has two worlds, and that order is at most 4. The sequence takes the truth and
    then the rival, at the rival's worst input. Under Definition 3, no class that holds the truth
    and a wrong model has a finite dimension.
    """
    worst = (model_errors(rival, truth, policy).world ** 2).max()
    return printed_condition(np.array([0, worst]), budget)


def one_wrong_step_each(k: int) -> Variables:
    """k worlds of k + 1 steps, each of which bends one of the fair coins."""
    coins = np.full((k, k, 2), 0.5)
    coins[range(k), range(k)] = point_masses(0, 2)
    return {"coins": coins}


@paper.claim(
    "Lemma 2",
    tex=WORLD_DIMENSION,
    reading="with the Eluder dimension of Russo and Van Roy, and only the truth linear",
    uses=USES,
    family=one_wrong_step_each,
    expect="suspicious",
    cost=20,
)
@tc.forall(worlds=tc.Size(1, 6), moves=tc.Size(1, 6), coins=tc.Simplex("worlds", "moves", 2))
def lemma_2_russo_van_roy(coins: Array) -> tc.Relation:
    """If the true world is linear, the world errors have an Eluder dimension of order
    $d_w O_A^\\kappa$, whatever the horizon.

    The games are relays with two states, in which a coin decides each move. The true coins are
    fair, so $d_w = 1$. A world's error at a step is the squared distance of its coin from a fair
    one. Along the family the count equals the horizon minus 1, but the machine has only counted the
    members shown. The objection lapses if $\\tilde O$ may hide a factor $H$.
    """
    errors = abs(coins - 0.5).sum(axis=-1) ** 2
    d_w, O_A = 1, 2
    return tc.lesssim(eluder_count(errors, threshold=0.25), d_w * O_A)


@paper.claim(
    "Lemma 2",
    tex=r"n \le \frac{d \log(1 + 4n/\varepsilon^2)}{\log(3/2)},"
    r" \quad n = \dim_E(\{w \mapsto \|(\Phi - \Phi^*) w\|_1^2\}, \varepsilon)",
    reading="repaired: the whole class is linear in the same known weights",
    uses=["Example 1", "Example 2"],
    cost=15,
)
@tc.forall(
    models=tc.Size(1, 6),
    inputs=tc.Size(1, 6),
    d=tc.Size(1, 3),
    B=tc.Size(2, 3),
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

    This is also the author's best plea, since the proof reads the lemma in this way. The constant
    is that of the elliptical potential argument, and the paper's factor $B$ is not needed. The
    world's case is the same with other names.
    """
    errors = abs(w @ (columns - true_columns)).sum(axis=-1) ** 2
    n = eluder_count(errors, threshold=epsilon**2)
    return tc.le(n, d * np.log(1 + 4 * n / epsilon**2) / np.log(1.5))

"""Theorem 7: Theorems 23 and 24, as the main text states them."""

from functools import cached_property
from itertools import product

import numpy as np

import theorycheck as tc
from theorycheck.arithmetic import Array, Number, eye
from theorycheck.games.windows import gaps
from theorycheck.instances.planted import BAD, whitened_trap
from theorycheck.learners.ovi import MLE, OVI, Data, Round, parameters

from . import paper
from .guarantees import sizes_of
from .induction import any_positive, plays_action_0, with_symbols

READING = "finite class, equation 5 constrained in expectation, means in Assumption 1"
EPISODES = tc.forall(delta=tc.Real(0.01, 0.125), k=tc.Size(1, 10**6))


class SpectralObjective(MLE):
    """The model of a finite class that minimises equation 5's objective on the data."""

    @cached_property
    def losses(self) -> list[Array]:
        penalties = [(step.emissions**2).sum(axis=(1, 2)) / (2 * step.rank) for step in self.models]
        pairs = zip(penalties, self.models, strict=True)
        return [penalty.reshape(-1, 1, 1, 1) - step.law for penalty, step in pairs]


def second_moments() -> Array:
    """Of each model's features under each action, (models, A, d, d). The data's law mixes them."""
    planted = whitened_trap()
    features = planted.models[0].features
    products = features[..., :, None] * features[..., None, :]
    return np.asarray((planted.game.initial.reshape(-1, 1, 1, 1) * products).sum(axis=1))


def chance_of_a_vain_try() -> Number:
    """The first episode is in context 0, takes action 1, and wins nothing."""
    game = whitened_trap().game
    return game.initial[0] * game.law[0][0, 1, BAD] / 2


def after_a_vain_try(first: Number, lost: Number, won: Number) -> list[list[list[Number]]]:
    """The counts (X, A, O) with action 0 in context 0, and with its two outcomes in context 1."""
    return [[[first, 0], [1, 0]], [[lost, won], [0, 0]]]


@with_symbols
def stays_on_action_0_by_induction(oracle: bool) -> bool:
    """After the vain try and any episodes of action 0, the next one takes action 0."""
    counts = product(*((0, any_positive(name)) for name in ("first", "lost", "won")))
    tables = [after_a_vain_try(*each) for each in counts]
    return all(plays_action_0(whitened_trap(), SpectralObjective, oracle, each) for each in tables)


def returned_gap(k: int, delta: Number, oracle: bool) -> Number:
    """After the vain try and 4k more episodes. Every plan has this gap, whatever the outcomes."""
    planted, N = whitened_trap(), 4 * k + 1
    game, learner = planted.game, SpectralObjective(planted.models)
    sizes = sizes_of(game, planted.models, N, delta)
    agent = OVI(
        game,
        learner,
        parameters.theorem_7,
        sizes,
        oracle=oracle,
        uniform_steps=0,
        reward_free=False,
    )
    counts: list[Array] = [np.array(after_a_vain_try(2 * k, k, k))]
    plan = agent.plan_with(learner.fit(counts), Data(counts, counts), N)
    return gaps(game, agent.output(Round(N, plan, plan))).max()


@paper.claim(
    "Theorem 7 (oracle-based)",
    tex=r"N = \tilde{O}\left(d^2 \varepsilon^{-2} \log\frac{H|\mathcal{M}|}{\delta\varepsilon}"
    r"\right) \implies \mathrm{gap}(\hat\pi) \le \varepsilon",
    reading=READING,
    uses=["Theorem 23"],
    sides=("the gap", "$N^{-1/4}$"),
    family=lambda k: {"delta": 1 / 10, "k": k},
    expect="refuted",
    cost=40,
)
@EPISODES
def theorem_7_oracle_based(delta: Number, k: int) -> tc.Relation:
    """With probability $1 - \\delta$, the oracle-based algorithm with SDR returns a policy whose
    gap falls to 0 at the stated rate. In the test, one vain try of the better action selects a
    model that gives both actions one feature, and it is never tried again. The right side is only
    $N^{-1/4}$, for $N = 4k + 1$ episodes.

    There are two equally likely contexts. Action 0 pays 1/4, and in the first context action 1 wins
    1 half of the time. Both models of the class meet equation 5's constraint under the law of the
    data, and have features of norm 1. An eighth of the runs start with the vain try. That they stay
    on action 0, and would return it, is checked by induction, on the algorithm's own code with
    symbols for the counts, $\\alpha$ and $\\lambda$.

    With sums for its integrals, Assumption 1 contradicts the constraint, and the theorem covers no
    game with two actions. With means it holds here. The verdict says nothing of equation 5 over all
    factorisations, where $|\\mathcal{M}|$ would be infinite.
    """
    tc.assume(tc.eq(second_moments(), eye(2) / 2))
    tc.assume(tc.gt(chance_of_a_vain_try(), delta))
    tc.assume(stays_on_action_0_by_induction(oracle=True))
    return tc.lesssim(returned_gap(k, delta, oracle=True), (4 * k + 1) ** -0.25, depends_on="delta")


@paper.claim(
    "Theorem 7 (oracle-free)",
    tex=r"N = \tilde{O}\left(H^6 d^4 A^2 \varepsilon^{-2} \log\frac{HdA|\mathcal{M}|}"
    r"{\delta\varepsilon}\right) \implies \mathrm{gap}(\hat\pi) \le \varepsilon",
    reading=READING,
    uses=["Theorem 24"],
    sides=("the gap", "$N^{-1/4}$"),
    family=lambda k: {"delta": 1 / 10, "k": k},
    expect="refuted",
    cost=40,
)
@EPISODES
def theorem_7_oracle_free(delta: Number, k: int) -> tc.Relation:
    """With probability $1 - \\delta$, the oracle-free algorithm with SDR returns a policy whose gap
    falls to 0 at the stated rate. In the test, one vain try of the better action selects a model
    that gives both actions one feature, and it is never tried again. The right side is only
    $N^{-1/4}$, for $N = 4k + 1$ episodes.

    The game and the reading are those of the oracle-based half, and both models meet equation 5's
    constraint. That every plan after the vain try takes action 0 is checked by induction, on the
    algorithm's own code with symbols for the counts, $\\alpha$ and $\\lambda$.
    """
    tc.assume(tc.eq(second_moments(), eye(2) / 2))
    tc.assume(tc.gt(chance_of_a_vain_try(), delta))
    tc.assume(stays_on_action_0_by_induction(oracle=False))
    gap = returned_gap(k, delta, oracle=False)
    return tc.lesssim(gap, (4 * k + 1) ** -0.25, depends_on="delta")

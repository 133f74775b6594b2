"""The facts that Theorem 1's counterexamples rest on, checked on the games at small sizes."""

import numpy as np

import theorycheck as tc
from theorycheck.arithmetic import Array, Number
from theorycheck.games import POMG
from theorycheck.games.eluder import eluder_count
from theorycheck.games.laws import player_law, values
from theorycheck.games.model_errors import model_errors
from theorycheck.games.operators import HiddenChannels
from theorycheck.games.policies import open_loop_policy, point_masses
from theorycheck.games.revealing import emission_action_matrices
from theorycheck.learners.regret import Momle, run

from . import paper
from .lock_class import entered_lock, guessing_problem, operator_count


@paper.claim(
    "Theorem 1 (facts behind the counterexample)",
    tex=r"\alpha_2 \ge 1, \quad d_E \le 2 (H - 2), \quad"
    r" V^\pi = e \, \mathbb{1}\{\pi = \pi^*\}",
    reading="the world lock, for H from 3 to 6",
    scope="step",
    cost=75,
)
@tc.forall(
    length=tc.Size(1, 4),
    secret=tc.Index(2, shape=("length",)),
    guess=tc.Index(2, shape=("length",)),
    entry=tc.Real(0, 1, open="low"),
)
def lock_facts(secret: Array, guess: Array, entry: Number) -> list[tc.Relation]:
    r"""The lock is 2-step revealing with $\alpha \ge 1$, and its operators' Eluder count is at most
    2 (H - 2). Entered with probability e, it pays e for the secret; any other guess ends for sure
    in the same observations, and believing in it is a squared world error of $16 e^2$, to which
    both actions add alike.

    This supports the counterexample, not the theorem. The limit on the count is a generous one.
    """
    (game, hiding), (believed, _) = entered_lock(secret, entry), entered_lock(guess, entry)
    policy = open_loop_policy(3, 2, [*guess, 0, 0])
    wrong = int((secret != guess).any())
    # By observations: nothing until the last step, which shows a loss.
    seen = player_law(game, (policy, hiding)).reshape((3, 2) * game.horizon)
    losing = seen[(0, slice(None)) * (game.horizon - 1)][..., 2, :].sum()
    errors = model_errors(HiddenChannels(believed, hiding), HiddenChannels(game, hiding), policy)
    by_action = abs(believed.transitions - game.transitions).sum(axis=-1)
    return [
        *(tc.psd(M.T @ M - np.eye(4)) for M in emission_action_matrices(game, kappa=2)),
        tc.eq(values(game, (policy, hiding))[0], (1 - wrong) * entry),
        tc.eq(losing, 1 - (1 - wrong) * entry),
        tc.eq(errors.over_episode(errors.world**2), wrong * 16 * entry**2),
        tc.eq(by_action[:, :, 0], by_action[:, :, 1]),
        tc.le(operator_count(len(secret), entry), 2 * len(secret)),
    ]


@paper.claim(
    "Theorem 1 (facts behind the counterexample)",
    tex=r"d_E = 1, \text{ or } A - 1 \text{ by action}",
    reading="the bandit, for 2 to 6 arms",
    scope="step",
    cost=600,
)
@tc.forall(A=tc.Size(2, 6), paying=tc.Index("A"))
def bandit_facts(A: int, paying: int) -> list[tc.Relation]:
    """On the bandits with one paying arm, the Eluder count of the world operators is 1 if one W
    serves all actions, and A - 1 if W is indexed by the action."""
    alone = open_loop_policy(1, 1, [0, 0])

    def bandit(arm: int) -> HiddenChannels:
        targets = np.zeros((2, 2, A, 1), dtype=int)
        targets[0, :, arm] = 1
        emissions = np.stack([np.eye(2)[:, :, None]] * 2)
        rewards = np.array([[0, 1], [0, 0]]).reshape(2, 1, 1, 2, 1, 1, 1)
        return HiddenChannels(
            POMG(np.eye(2)[0], emissions, point_masses(targets, 2), rewards), alone
        )

    pulls = [open_loop_policy(2, A, [arm, 0]) for arm in range(A)]
    errors = [
        np.concatenate([model_errors(bandit(arm), bandit(paying), pull).world for pull in pulls])
        for arm in range(A)
    ]
    first_moves = np.array([bandit(arm).game.transitions[0, 0, :, 0] for arm in range(A)])
    by_action = abs(first_moves - first_moves[paying]).sum(axis=-1)
    return [
        tc.eq(eluder_count(np.array(errors) ** 2), 1),
        tc.eq(eluder_count(by_action**2), A - 1),
    ]


def episodes_on_wrong_guesses(M: int, d: int, secret: int, *, rng: np.random.Generator) -> int:
    result = run(Momle(eluder=d), guessing_problem(M, secret), d * M**2, rng)
    return sum(length for guess, length in result.stretches if guess != secret)


@paper.claim(
    "Theorem 1 (facts behind the counterexample)",
    tex=r"\#\{t : \pi^t \ne \pi^*\} = i M",
    reading="MOMLE's run, for up to 16 secrets or arms",
    scope="step",
    cost=25,
)
@tc.forall(M=tc.Size(2, 16), d=tc.Size(1, 8), secret=tc.Index("M"))
def guessing_facts(M: int, d: int, secret: int) -> tc.Relation:
    """If all wrong guesses look alike and i of the M come before the right one in the class, MOMLE
    spends i M of its T = d M^2 episodes on wrong ones. The run does not depend on chance."""

    def trial(draw: tc.Draw) -> tc.Relation:
        return tc.eq(draw.simulate(episodes_on_wrong_guesses, M, d, secret), secret * M)

    return tc.with_probability(1, trial)

"""What the machine checks of Theorem 1's counterexamples, on the games themselves at small sizes.

These claims support the counterexamples, not the theorem.
"""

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

LABEL = "Theorem 1 (facts behind the counterexample)"


@paper.claim(
    LABEL,
    tex=r"\alpha_2 \ge 1, \quad d_E \le 2 (H - 2), \quad"
    r" V^\pi = e \, \mathbb{1}\{\pi = \pi^*\}",
    reading="the world lock, for H from 3 to 6",
    scope="step",
    cost=300,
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
    in the same observations, and believing in it is a squared world error of $16 e^2$."""
    (game, hiding), (believed, _) = entered_lock(secret, entry), entered_lock(guess, entry)
    policy = open_loop_policy(3, 2, [*guess, 0, 0])
    wrong = int((secret != guess).any())
    # By observations: nothing until the last step, which shows a loss.
    seen = player_law(game, (policy, hiding)).reshape((3, 2) * game.horizon)
    losing = seen[(0, slice(None)) * (game.horizon - 1)][..., 2, :].sum()
    errors = model_errors(HiddenChannels(believed, hiding), HiddenChannels(game, hiding), policy)
    return [
        *(tc.psd(M.T @ M - np.eye(4)) for M in emission_action_matrices(game, kappa=2)),
        tc.eq(values(game, (policy, hiding))[0], (1 - wrong) * entry),
        tc.eq(losing, 1 - (1 - wrong) * entry),
        tc.eq(errors.over_episode(errors.world**2), wrong * 16 * entry**2),
        tc.le(operator_count(len(secret), entry), 2 * len(secret)),
    ]


@paper.claim(LABEL, tex="d_E = 1", reading="the bandit, for 2 to 6 arms", scope="step", cost=600)
@tc.forall(A=tc.Size(2, 6), paying=tc.Index("A"))
def bandit_facts(A: int, paying: int) -> tc.Relation:
    """The Eluder count of the world operators of the bandits with one paying arm is 1."""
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
    return tc.eq(eluder_count(np.array(errors) ** 2), 1)


def episodes_on_wrong_guesses(M: int, d: int, *, rng: np.random.Generator) -> int:
    result = run(Momle(eluder=d), guessing_problem(M, secret=M - 1), d * M**2, rng)
    return sum(length for guess, length in result.stretches if guess != M - 1)


@paper.claim(
    LABEL,
    tex=r"\#\{t : \pi^t \ne \pi^*\} = (M - 1) M",
    reading="MOMLE's run, for 2, 4, 8 and 16 secrets or arms",
    scope="step",
    cost=1000,
)
def guessing_facts() -> tc.Relation:
    """If all wrong guesses look alike and the right one comes last in the class, MOMLE spends
    (M - 1) M of its T = d M^2 episodes on wrong ones. The run does not depend on chance."""
    sizes = [(M, d) for M in (2, 4, 8, 16) for d in (1, 2)]

    def trial(draw: tc.Draw) -> tc.Relation:
        wasted = [draw.simulate(episodes_on_wrong_guesses, M, d) for M, d in sizes]
        return tc.eq(np.array(wasted), np.array([(M - 1) * M for M, _ in sizes]))

    return tc.with_probability(1, trial)

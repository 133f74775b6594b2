"""Algorithm 5 on latent-variable games with L = 1, and the quantities that its results speak of."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

import theorycheck as tc
from theorycheck.arithmetic import Array, Number
from theorycheck.games import windows
from theorycheck.games.deviating import Deviator, own_axis
from theorycheck.games.factors import Factors
from theorycheck.learners.ovi import MLE, Bonus, Counts, Plan, plan_offline
from theorycheck.learners.ovi.planning import widths
from theorycheck.learners.ovi.sampling import occupancies, play


@dataclass(frozen=True)
class Offline:
    """A game with steps 0 to H, and n episodes of a behaviour policy to learn it from.

    The behaviour policy takes each joint action but the first with chance 1 / omega. Every step has
    the same class of `models`, in which the truth comes last and so wins no tie.

    The kernel has beta equal eigenvalues and trace 1. Each of the beta latents stands for
    beta * `copies` alike, on which the eigenfunctions are constant. So every law has a norm of at
    most 1, and more copies raise C without changing the game.
    """

    game: windows.WindowGame
    models: Factors
    omega: Number
    n: int
    delta: Number
    copies: int = 1

    @property
    def H(self) -> int:
        return self.game.horizon - 1

    @property
    def beta(self) -> int:
        return self.models.rank

    @cached_property
    def C(self) -> Number:
        """The least constant of Assumption 5: the norm of the function 1."""
        return tc.sqrt(self.beta**3 * self.copies)

    @cached_property
    def log_class(self) -> Number:
        return tc.log(len(self.models) / self.delta)

    @cached_property
    def zeta(self) -> Number:
        return (tc.log(self.H) + self.log_class) / self.n

    @cached_property
    def ridge(self) -> Number:
        """Lambda, for a finite spectrum."""
        return self.beta * tc.log(self.n) + self.log_class

    @cached_property
    def repaired_alpha(self) -> Number:
        """That of Lemmas 45 to 48, times H and with the square of C."""
        return self.H * tc.sqrt(self.ridge * self.C**2 + self.n * self.omega * self.zeta)

    @cached_property
    def behaviour(self) -> windows.Rules:
        X, A = self.game.rewards[0].shape[1:]
        chances = behaviour_chances(A, self.omega)
        return [np.tile(chances, (X, 1))] * self.game.horizon

    @cached_property
    def learner(self) -> MLE:
        """Under Assumption 4 the best ELBO is the greatest likelihood."""
        return MLE([self.models] * self.H)

    @cached_property
    def regulariser(self) -> Number:
        """Lambda over the kernel's eigenvalue, in the coordinates of the beta latents."""
        return self.ridge * self.beta**2 * self.copies

    def data(self, draw: tc.Draw) -> Counts:
        counts: Counts = draw.simulate(play, self.game, self.behaviour, self.n)
        return counts

    def mean_data(self) -> Counts:
        return list(self.n * visits(self.game, self.behaviour)[..., None] * self.game.law[0])

    def plan(self, counts: Counts, alpha: Number, concept: str = "ne") -> Plan:
        """Algorithm 5 as printed, which adds the bonus. Its cap is the number of steps."""
        bonus = Bonus(alpha, self.regulariser)
        return plan_offline(self.game, counts, self.learner, bonus, concept=concept, subtract=False)

    def widths(self, plan: Plan) -> Array:
        """(H, X, A): the norm of each learned feature in the inverse covariance."""
        steps = zip(plan.estimate.fits, plan.data.covering, strict=True)
        return np.array([widths(fit.features, counts, self.regulariser) for fit, counts in steps])

    def coverage(self, policy: windows.Rules) -> Number:
        """C*: the greatest ratio of the true features' second moments, at the worst step."""
        features = self.models.features[-1].reshape(-1, self.beta)
        ratios = []
        for pair in zip(visits(self.game, policy), visits(self.game, self.behaviour), strict=True):
            wanted, covered = (features.T @ (each.reshape(-1, 1) * features) for each in pair)
            reached = covered.sum(axis=1) > 0
            wanted, covered = wanted[reached][:, reached], covered[reached][:, reached]
            # Without this scale, floats would take a rare latent for one that never occurs.
            scale = covered.sum(axis=1, keepdims=True)
            ratios.append(np.linalg.eigvals(tc.pinv(covered / scale) @ (wanted / scale)).real.max())
        return max(ratios)


def behaviour_chances(actions: int, omega: Number) -> Array:
    return np.array([1 - (actions - 1) / omega, *[1 / omega] * (actions - 1)])


def visits(game: windows.WindowGame, policy: windows.Rules) -> Array:
    """(H, X, A): the chance of each observation and joint action, at the steps that lead on."""
    return np.array(occupancies(game, policy)[:-1])


def best_deviation(
    game: windows.WindowGame, policy: windows.Rules, player: int, concept: str
) -> windows.Rules:
    """The joint policy in which one player deviates as well as it can."""
    deviator, own = Deviator(game.actions, player, concept), np.eye(game.actions[player])
    _, choices = windows.best_response(game, policy, player, concept)
    rules = []
    for rule, chosen in zip(policy, choices, strict=True):
        # Both have the axes (X, recommendation, earlier players, own action, later players).
        others = own_axis(deviator.facing(rule), game.actions, player)
        taken = own[chosen][:, :, None, :, None]
        rules.append((others * taken).sum(axis=1).reshape(rule.shape))
    return rules


def repeated_game(H: int, initial: Array, law: Array, rewards: Array) -> windows.WindowGame:
    """Steps 0 to H share a law (X, A, X) and rewards (players, X, A). Each player has 2 actions."""
    actions = (2,) * len(rewards)
    successor = np.broadcast_to(np.arange(len(initial)), law.shape)
    return windows.WindowGame(actions, initial, [rewards] * (H + 1), [law] * H, [successor] * H)

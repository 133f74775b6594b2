"""Algorithm 5 on small latent-variable games, with the quantities that its results speak of."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

import theorycheck as tc
from theorycheck.arithmetic import Array, Number
from theorycheck.games import windows
from theorycheck.games.factors import Factors
from theorycheck.instances.low_rank import LowRankGame
from theorycheck.learners.ovi.finite import MLE
from theorycheck.learners.ovi.offline import plan_offline
from theorycheck.learners.ovi.parameters import Bonus, Sizes
from theorycheck.learners.ovi.planning import Plan
from theorycheck.learners.ovi.representation import Counts
from theorycheck.learners.ovi.sampling import occupancies, play, uniform_play

from .estimation import model_class

#: The paper's H: steps run from 0 to H.
H = 2


@dataclass(frozen=True)
class Offline:
    """A game with L = 1, a class of models that holds its law, and a behaviour policy's omega.

    Each of the Z latents stands for Z copies, under a `BlockKernel` with equal eigenvalues. That
    kernel has trace 1 and gives every law a norm of at most 1.
    """

    game: windows.WindowGame
    models: Factors
    omega: Number

    def sizes(self, n: int, delta: Number) -> Sizes:
        Z = self.models.rank
        return Sizes(
            H=H,
            A=self.models.features.shape[2],
            d=Z,
            N=n,
            log_models=tc.log(len(self.models)),
            delta=delta,
            kernel=np.ones(Z) / Z**2,
            omega=self.omega,
        )

    @cached_property
    def learner(self) -> MLE:
        return MLE([self.models] * H)

    def plan(self, counts: Counts, bonus: Bonus, concept: str = "ne") -> Plan:
        """As printed, which adds the bonus."""
        return plan_offline(self.game, counts, self.learner, bonus, concept=concept, subtract=False)

    def uniform_data(self, draw: tc.Draw, n: int) -> Counts:
        counts: Counts = draw.simulate(play, self.game, uniform_play(self.game), n)
        return counts

    def coverage(self, policy: windows.Rules) -> Number:
        """A lower bound on C* for uniform data: the mean of the ratios whose largest is C*."""
        p = self.models.features[-1]
        visits = np.array(
            [occupancies(self.game, each) for each in (policy, uniform_play(self.game))]
        )
        on_policy, on_data = np.einsum("whxa,xay,xaz->whyz", visits[:, :H], p, p)
        ratios = (tc.pinv(on_data) * on_policy).sum(axis=(1, 2)) / self.models.rank
        return tc.maximum(ratios.max(), 1)


def two_player_problem(
    initial: Array,
    latents: Array,
    emissions: Array,
    rewards: Array,
    others: Array,
    distances: Array,
) -> Offline:
    features = model_class(latents, others, distances)
    models = Factors(features, np.array([emissions] * len(features)))
    game = LowRankGame((2, 2), initial, [models[-1]] * H, rewards)
    return Offline(game.windows, models, omega=4)


#: Two observations, two latents, two actions for each player, three rival models, uniform data.
TWO_PLAYER_PROBLEMS = tc.Built(
    two_player_problem,
    initial=tc.Simplex(2),
    latents=tc.Simplex(2, 4, 2),
    emissions=tc.Simplex(2, 2),
    rewards=tc.Real(0, 1, shape=(2, H + 1, 2, 4)),
    others=tc.Simplex(3, 2, 4, 2),
    distances=tc.Real(0.001, 1, shape=(3,), log=True),
)


def offline_bound(sizes: Sizes, factor: Number, C_star: Number, C: Number) -> Number:
    """The bound of Lemma 48 and Theorems 41 and 49, without the factor n under its root."""
    log_class = sizes.log_models - tc.log(sizes.delta)
    zeta = (tc.log(H) + log_class) / sizes.N
    return H**3 * factor * tc.sqrt(C_star * sizes.omega * C * zeta * log_class)

"""MOMLE on the continuous class, approximately: EM for the likelihood, SLSQP for optimism.

Both maximisations are local. So the confidence set may be wider than the exact one, the promised
value may fall short of the true optimum, and no guarantee for MOMLE carries over.
"""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from math import log
from typing import Any

import numpy as np
from scipy.optimize import minimize

from theorycheck.arithmetic import Array
from theorycheck.errors import InputError
from theorycheck.games.revealing import revealing_alpha
from theorycheck.learners.regret.batches import (
    Batches,
    WarmUp,
    batch_count,
    confidence_radius,
    play_batches,
)
from theorycheck.learners.regret.session import Session
from theorycheck.learners.regret.tabular import TabularClass

#: A function of a model, with its gradient.
Smooth = Callable[[Array], tuple[float, Array]]

#: SLSQP takes time cubic in the number of entries of a model.
MAX_PARAMETERS = 400
#: The optimiser keeps probabilities above this, so that logarithms and their slopes stay finite.
FLOOR = 1e-9
#: The optimiser aims this far inside its constraints, which it meets only roughly.
LIKELIHOOD_MARGIN, ALPHA_MARGIN = 1e-3, 1e-4


@dataclass(frozen=True)
class ApproximateHistory(Batches):
    """A run of approximate MOMLE. `TabularClass.game_and_mixing` reads the models."""

    #: (batches, entries): the optimistic model.
    models: Array
    #: (batches,): how far its log-likelihood was below the best one found. At most beta.
    shortfalls: Array
    beta: float
    planned: int
    approximate: bool = True


@dataclass(frozen=True)
class ApproximateMomle:
    """The learner. It uses `models` in place of the session's finite class.

    The other options are those of `Momle`. By default d is the number of policies, and the log size
    of the class in beta is log T for each free parameter. `restarts` counts the random starting
    points that each maximisation tries besides its last answer.
    """

    models: TabularClass
    eluder: int | None = None
    batches: int | None = None
    delta: float = 0.05
    beta: float | None = None
    alpha: float = 0
    kappa: int = 1
    warm_up: WarmUp = "forced"
    initial_policy: int = 0
    restarts: int = 1

    def __call__(self, session: Session, rng: np.random.Generator) -> ApproximateHistory:
        rows, T = self.models.rows, session.episodes
        if len(rows) > MAX_PARAMETERS:
            raise InputError(f"a model has {len(rows)} entries, and the limit is {MAX_PARAMETERS}")
        eluder = session.policies if self.eluder is None else self.eluder
        batches = batch_count(eluder, T) if self.batches is None else self.batches
        log_size = (len(rows) - len(set(rows))) * log(T)
        beta = confidence_radius(log_size, batches, self.delta) if self.beta is None else self.beta
        if not beta > LIKELIHOOD_MARGIN:
            raise InputError(f"beta must be above {LIKELIHOOD_MARGIN}, not {beta}")
        planner = _FittedSet(self, beta, session.models.laws.shape[1:], rng)
        played = play_batches(session, planner, batches, self.warm_up, self.initial_policy)
        return ApproximateHistory(
            **vars(played),
            models=np.array(planner.chosen),
            shortfalls=np.array(planner.shortfalls),
            beta=beta,
            planned=batches,
        )


class _FittedSet:
    """The revealing models within beta of the best log-likelihood found, as a `Planner`."""

    def __init__(
        self,
        options: ApproximateMomle,
        beta: float,
        shape: tuple[int, ...],
        rng: np.random.Generator,
    ) -> None:
        self.chosen: list[Array] = []
        self.promised: list[float] = []
        self.shortfalls: list[float] = []
        self._options, self._class, self._beta, self._rng = options, options.models, beta, rng
        self._fit = self._first_revealing_model()
        if (own := self._class.laws(self._fit)[0].shape) != shape:
            raise InputError(f"the class has (policies, trajectories) = {own}, the problem {shape}")
        self._counts = np.zeros(shape)
        self._optimists = [self._fit] * shape[0]

    def choose(self) -> int:
        best = self._likelihood(self._fit)[0]
        self._optimists = [self._optimist(i, best - self._beta) for i in range(len(self._counts))]
        promised = [self._class.value(model, i)[0] for i, model in enumerate(self._optimists)]
        policy = int(np.argmax(promised))
        self.chosen.append(self._optimists[policy])
        self.shortfalls.append(best - self._likelihood(self.chosen[-1])[0])
        self.promised.append(promised[policy])
        return policy

    def observe(self, policy: int, counts: Array) -> int:
        self._counts[policy] += counts[0]
        # EM cannot revive an entry that has reached 0, so the last fit is blurred a little.
        starts = [self._class.normalised(self._fit + 1e-3), *self._random_starts()]
        fits = [self._class.em(start, self._counts) for start in starts]
        fits = [
            fit if self._reveals(fit) else self._climb(self._mean_likelihood, fit) for fit in fits
        ]
        admitted = filter(self._reveals, [self._fit, *fits])
        self._fit = max(admitted, key=lambda model: self._likelihood(model)[0])
        return 1

    def _optimist(self, policy: int, least: float) -> Array:
        """The best model for a policy that is found to have log-likelihood at least `least`."""
        value = partial(self._class.value, policy=policy)
        plausible = {
            "type": "ineq",
            "fun": lambda x: (self._likelihood(x)[0] - least - LIKELIHOOD_MARGIN) / self._beta,
            "jac": lambda x: self._likelihood(x)[1] / self._beta,
        }
        starts = [self._optimists[policy], self._fit, *self._random_starts()]
        found = [self._fit, *starts[:1], *(self._climb(value, x, plausible) for x in starts)]
        members = [x for x in found if self._likelihood(x)[0] >= least and self._reveals(x)]
        return max(members, key=lambda model: value(model)[0])

    def _climb(self, objective: Smooth, start: Array, *constraints: dict[str, Any]) -> Array:
        """A local maximum among the revealing models. The caller checks that it is feasible."""
        rows = self._class.rows
        sums = (rows == np.unique(rows)[:, None]).astype(float)
        conditions = [{"type": "eq", "fun": lambda x: sums @ x - 1, "jac": lambda x: sums}]
        if self._options.alpha > 0:
            needed = self._options.alpha + ALPHA_MARGIN
            conditions.append({"type": "ineq", "fun": lambda x: self._alpha(x) - needed})

        def loss(model: Array) -> tuple[float, Array]:
            height, gradient = objective(model)
            return -height, -gradient

        found = minimize(
            loss,
            self._model(start),
            jac=True,
            method="SLSQP",
            bounds=[(FLOOR, 1)] * len(rows),
            constraints=[*conditions, *constraints],
            options={"maxiter": 50, "ftol": 1e-5},
        )
        return self._model(found.x) if np.isfinite(found.x).all() else start

    def _first_revealing_model(self) -> Array:
        for _ in range(20):
            model = self._class.random_model(self._rng)
            if not self._reveals(model):
                model = self._climb(lambda x: (0, np.zeros_like(x)), model)
            if self._reveals(model):
                return model
        raise InputError(f"found no world of these sizes with alpha above {self._options.alpha}")

    def _random_starts(self) -> list[Array]:
        return [self._class.random_model(self._rng) for _ in range(self._options.restarts)]

    def _model(self, point: Array) -> Array:
        return self._class.normalised(np.maximum(point, FLOOR))

    def _likelihood(self, model: Array) -> tuple[float, Array]:
        return self._class.log_likelihood(model, self._counts)

    def _mean_likelihood(self, model: Array) -> tuple[float, Array]:
        total, gradient = self._likelihood(model)
        episodes = max(self._counts.sum(), 1)
        return total / episodes, gradient / episodes

    def _alpha(self, model: Array) -> float:
        game, _ = self._class.game_and_mixing(self._model(model))
        return float(revealing_alpha(game, self._options.kappa))

    def _reveals(self, model: Array) -> bool:
        return self._options.alpha <= 0 or self._alpha(model) >= self._options.alpha

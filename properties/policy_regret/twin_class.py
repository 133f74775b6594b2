"""The class on which Lemma 10 and Proposition 4 are tried: two worlds times two opponents."""

from dataclasses import dataclass, replace

import numpy as np

from theorycheck.arithmetic import Array, Number
from theorycheck.games.eluder import eluder_count
from theorycheck.games.model_errors import Errors, model_errors
from theorycheck.games.operators import operator_law
from theorycheck.games.policies import uniform_policy
from theorycheck.instances.relays import Relay
from theorycheck.instances.twins import twin_pair
from theorycheck.learners.regret import Problem, table_problem

TRUTH, TWIN = 0, 1
LOSS, WIN = 0, 1

#: The Eluder counts of the world class and of the adversary class add up to this.
TWINS_DIMENSION = 2


@dataclass(frozen=True)
class TwinClass:
    """The truth always loses, and its twin, with renamed actions, wins with chance `edge`.

    The two mixed models, one's world with the other's opponent, always win. The learner has a
    single policy, so every distance between policies is 0, and its data does not depend on chance.
    """

    edge: Number

    @property
    def models(self) -> list[Relay]:
        # With the two last states exchanged, the action that an opponent never takes wins.
        pair = twin_pair(1, 1 - self.edge)
        truth, twin = (replace(model, moves=model.moves[..., ::-1]) for model in pair)
        mixed = replace(truth, replies=twin.replies), replace(twin, replies=truth.replies)
        return [truth, twin, *mixed]

    def laws(self) -> Array:
        """(models, 2): the chances of a loss and of a win. The first observation never varies."""
        laws = [operator_law(model, uniform_policy(2, 1, 2)) for model in self.models]
        return np.asarray(np.reshape(laws, (-1, 2, 2)).sum(axis=1))

    def problem(self) -> Problem:
        return table_problem(self.laws()[:, None], np.array([0.0, 1.0]), TRUTH)

    def operator_errors(self) -> Array:
        """(models, 2): the expected squared errors of W and of G in one episode."""
        return np.array(
            [[errors.over_episode(f) for f in _squared(errors)] for errors in self._errors()]
        )

    def eluder_count(self) -> int:
        """The Eluder counts of Definition 2's two classes, added up."""
        worlds, adversaries = zip(*map(_squared, self._errors()), strict=True)
        return eluder_count(np.array(worlds)) + eluder_count(np.array(adversaries))

    def _errors(self) -> list[Errors]:
        models = self.models
        return [model_errors(model, models[TRUTH], uniform_policy(2, 1, 2)) for model in models]


def _squared(errors: Errors) -> tuple[Array, Array]:
    return errors.world**2, errors.over_next(errors.adversary**2)

"""Generalised predictive state representations (Algorithm 6), in floats.

A *test* at step h is a sequence of observations from h on, with the joint actions between them.
The *core tests* are few tests whose probabilities determine those of all others. The vector of
their probabilities given a history is the *prediction vector*, and is this algorithm's feature.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from math import prod

import numpy as np

from theorycheck.arithmetic import Array, to_float
from theorycheck.games.factors import Factors, class_of
from theorycheck.games.pomg import POMG
from theorycheck.games.windows import WindowGame
from theorycheck.learners.ovi.finite import MLE, log_loss, total_loss
from theorycheck.learners.ovi.representation import Counts, Fit

#: A test this close to the span of the core tests adds nothing to them.
INDEPENDENT = 1e-9


@dataclass(frozen=True, eq=False)
class PredictiveStates:
    """A game as operators on prediction vectors, with r_h core tests at step h.

    first:        (r_0,), the prediction vector before anything is seen
    readouts[h]:  (r_h, O), from a prediction vector to the law of observation h
    operators[h]: (O, A, r_h, r_{h+1}), to the next vector times the chance of that observation
    """

    first: Array
    readouts: Sequence[Array]
    operators: Sequence[Array]
    #: The most observations in any core test.
    test_length: int
    #: The least 1 / |U^+|_1 over the steps, where U takes beliefs to prediction vectors.
    conditioning: float

    @property
    def rank(self) -> int:
        return max(len(readout) for readout in self.readouts)

    def factors(self, histories: WindowGame, width: int) -> list[Factors]:
        """The laws on a game's whole histories, with the features padded to `width`.

        A history that this model rules out gets the feature 0.
        """
        vectors = np.tile(self.first, (len(histories.initial), 1))
        steps = []
        for h, successor in enumerate(histories.successor):
            seen = histories.labels[h][:, -1]
            chances = (vectors * self.readouts[h].T[seen]).sum(axis=1)[:, None, None]
            moved = np.einsum("xr,xars->xas", vectors, self.operators[h][seen])
            features = np.divide(moved, chances, out=np.zeros_like(moved), where=chances > 1e-14)
            padding = (0, width - features.shape[-1])
            readout = np.pad(self.readouts[h + 1], [padding, (0, 0)])
            steps.append(Factors(np.pad(features, [(0, 0), (0, 0), padding]), readout))

            x, a, o = np.nonzero(successor >= 0)
            vectors = np.empty((len(histories.labels[h + 1]), features.shape[-1]))
            vectors[successor[x, a, o]] = features[x, a]
        return steps


def predictive_states(game: POMG) -> PredictiveStates:
    """Core tests from the last step back, preferring single observations to longer tests."""
    H, S, A = game.horizon, game.states, prod(game.actions)
    emissions = to_float(game.emissions).reshape(H, S, -1)
    transitions = to_float(game.transitions).reshape(H, S, A, S)
    readouts, operators, conditioning = [], [], []
    # outcomes[s, t] is the chance of core test t from state s.
    outcomes, lengths, longest = np.empty((S, 0)), np.empty(0, dtype=int), 1
    for h in reversed(range(H)):
        O = emissions.shape[-1]
        extended = np.einsum("so,sat->oast", emissions[h], transitions[h] @ outcomes)
        tests = np.hstack([emissions[h], np.moveaxis(extended, 2, 0).reshape(S, -1)])
        lengths = np.concatenate([np.ones(O, dtype=int), np.tile(lengths + 1, O * A)])
        core = _spanning(tests, lengths)
        outcomes, lengths = tests[:, core], lengths[core]
        inverse = np.linalg.pinv(outcomes)
        readouts.append(inverse @ emissions[h])
        operators.append(inverse @ extended)
        conditioning.append(1 / np.linalg.norm(inverse.T, 1))
        longest = max(longest, int(lengths.max()))
    first = to_float(game.initial) @ outcomes
    return PredictiveStates(
        first, readouts[::-1], operators[:0:-1], longest, float(min(conditioning))
    )


def _spanning(tests: Array, lengths: Array) -> list[int]:
    """Columns that span all: of the shortest that add anything, always the one that adds most."""
    chosen, rest = [], tests
    while (norms := np.linalg.norm(rest, axis=0)).max() > INDEPENDENT:
        shortest = lengths == lengths[norms > INDEPENDENT].min()
        chosen.append(int(np.argmax(norms * shortest)))
        direction = rest[:, chosen[-1]] / norms[chosen[-1]]
        rest = rest - np.outer(direction, direction @ rest)
    return chosen


class PSR(MLE):
    """The likeliest model of a finite class for whole trajectories: one index for all steps."""

    @classmethod
    def of(cls, games: Sequence[POMG], histories: WindowGame) -> "PSR":
        """The class of these games, on the histories of `window_game(truth, truth.horizon)`."""
        models = [predictive_states(game) for game in games]
        width = max(model.rank for model in models)
        by_model = [model.factors(histories, width) for model in models]
        return cls([class_of(step) for step in zip(*by_model, strict=True)])

    @staticmethod
    def loss(law: Array) -> Array:
        """A law that rounding has left with a total above 1 would win on enough data."""
        totals = law.sum(axis=-1, keepdims=True)
        return log_loss(law / np.where(totals > 0, totals, 1))

    def fit(
        self,
        counts: Counts,
        previous: Sequence[Fit] | None = None,
        rng: np.random.Generator | None = None,
    ) -> list[Fit]:
        totals = sum(total_loss(*step) for step in zip(self.losses, counts, strict=True))
        best = int(np.argmin(totals))
        return [Fit(step.features[best], step.law[best], best) for step in self.models]

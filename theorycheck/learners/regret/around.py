"""A finite learning problem built around a given game, for trying MOMLE on a user's own file."""

from dataclasses import replace
from itertools import product
from math import prod

import numpy as np

from theorycheck.arithmetic import Array, to_float
from theorycheck.errors import InputError
from theorycheck.games import POMG, Policy
from theorycheck.games.kernels import require_room
from theorycheck.games.laws import tree_shape
from theorycheck.games.opponents import Block, Opponent
from theorycheck.games.policies import point_masses, reactive_policy
from theorycheck.learners.regret.problem import Problem, game_problem, tabulate

#: The most policies that are searched for a good one to put into the sample.
SEARCHED = 1024


def problem_around(
    game: POMG, rng: np.random.Generator, *, models: int = 32, policies: int = 16, memory: int = 2
) -> Problem:
    """Player 0 learns the game, and the other players act as one opponent.

    The policies are the deterministic ones that look only at the step and the latest observation,
    or a sample of them that includes the constant ones and the best of a wider sample. The opponent
    is linear: at each step it answers, through a random matrix, the mean action of the learner's
    last `memory` policies. The class holds the truth, at a random place, and rivals whose
    transitions and matrix are mixed with random ones, by weights from 1 down to 1/100. Noise alone
    could leave the truth the most optimistic model, so in every fourth rival the transitions
    instead take the learner's actions for one another.
    """
    if models < 1 or policies < 1:
        raise InputError(f"a class needs a model and a policy, not {models} and {policies}")
    game = _two_players(game)
    require_room(models * policies * tree_shape(game, game.horizon)[0], "the class's laws")
    A, B = game.actions
    mixing = rng.dirichlet(np.ones(B), size=A)
    sample, wider = (
        {reactive_policy(rule): rule for rule in _reactive_rules(game, count, rng)}
        for count in (policies, min(models * policies, SEARCHED))
    )
    by_policy = sample | wider

    def opponent(mixing: Array) -> Opponent:
        def react(block: Block) -> Policy:
            mean_action = np.mean([by_policy[policy] for policy in block], axis=(0, 2))
            return reactive_policy((mean_action @ mixing)[:, None].repeat(game.observations[1], 1))

        return Opponent(react, memory)

    def blurred(kernel: Array, weight: float) -> Array:
        noise = rng.dirichlet(np.ones(kernel.shape[-1]), size=kernel.shape[:-1])
        return np.asarray((1 - weight) * kernel + weight * noise)

    def rival(index: int, weight: float) -> tuple[POMG, Opponent]:
        if index % 4 == 3:
            transitions = np.stack([rng.permutation(step, axis=1) for step in game.transitions])
        else:
            transitions = blurred(game.transitions, weight)
        return replace(game, transitions=transitions), opponent(blurred(mixing, weight))

    truth = (game, opponent(mixing))
    # A sample with no good policy, such as one that misses a lock's code, has nothing to regret.
    best = int(tabulate([truth], list(by_policy)).values[0].argmax())
    tried = list(sample)
    if best >= len(tried):
        tried[-1] = list(by_policy)[best]
    pairs = [rival(*each) for each in enumerate(np.geomspace(1, 0.01, models - 1))]
    pairs.insert(rng.integers(models), truth)
    return game_problem(*truth, tried, tabulate(pairs, tried))


def _reactive_rules(game: POMG, count: int, rng: np.random.Generator) -> Array:
    """Up to `count` distinct deterministic rules, of shape (rules, H, O, A)."""
    H, O, A = game.horizon, game.observations[0], game.actions[0]
    if count >= A ** (H * O):
        choices = list(product(range(A), repeat=H * O))
    else:
        choices = [(action,) * (H * O) for action in range(min(A, count))]
        while len(choices) < count:
            if (drawn := tuple(rng.integers(A, size=H * O).tolist())) not in choices:
                choices.append(drawn)
    return point_masses(np.reshape(choices, (-1, H, O)), A)


def _two_players(game: POMG) -> POMG:
    """The game in floats, with everyone but player 0 merged into one unpaid player."""
    H, S, O, A = game.horizon, game.states, game.observations[0], game.actions[0]
    O_B, B = prod(game.observations[1:]), prod(game.actions[1:])
    require_room(2 * H * S * O * O_B * A * B, "the table of rewards")
    reward = to_float(game.full_rewards[0]).reshape(H, S, O, O_B, A, B)
    return POMG(
        to_float(game.initial),
        to_float(game.emissions).reshape(H, S, O, O_B),
        to_float(game.transitions).reshape(H, S, A, B, S),
        np.stack([reward, np.zeros_like(reward)]),
    )

"""Games whose state everyone knows, solved by backward induction in every arithmetic.

That state is a POMG's own (`markov_game`), or its latest L joint observations with the joint
actions between them (`window_game`). A policy here is a list of rules, one a step, each of shape
(X_h, A): the law of the joint action in each of the step's X_h states.
"""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from math import prod

import numpy as np

from theorycheck.arithmetic import Array
from theorycheck.equilibria import solve
from theorycheck.errors import InputError
from theorycheck.games.deviating import Deviator
from theorycheck.games.forward import moved
from theorycheck.games.kernels import FLOAT_TOLERANCE, require_room
from theorycheck.games.laws import step_rewards
from theorycheck.games.policies import Policy, history_count, policy_from_steps
from theorycheck.games.pomg import POMG

Rules = Sequence[Array]

#: The most ways to extend a window by an action and an observation: at one step, and in all.
MAX_WINDOWS, MAX_WINDOWS_IN_ALL = 1_000_000, 20_000_000


@dataclass(frozen=True, eq=False)
class WindowGame:
    """Nothing is validated, so a learner may `replace` the laws or rewards by its estimates.

    initial:      (X_0,)
    rewards[h]:   (n, X_h, A), for each of H steps
    law[h]:       (X_h, A, O), the law of the next joint observation, for each of H - 1 steps
    successor[h]: (X_h, A, O), the next state; -1 for one that cannot occur, which is worth 0
    labels[h]:    (X_h, symbols), each state's window (o, a, ..., o)
    """

    actions: tuple[int, ...]
    initial: Array
    rewards: Sequence[Array]
    law: Sequence[Array]
    successor: Sequence[Array]
    labels: Sequence[Array] = ()

    @property
    def horizon(self) -> int:
        return len(self.rewards)

    @property
    def players(self) -> int:
        return len(self.actions)

    def expected(self, h: int, later: Array) -> Array:
        """The mean of a function of the next state: (..., X_{h+1}) -> (..., X_h, A)."""
        padded = np.concatenate([later, later[..., :1] * 0], axis=-1)
        return np.asarray((self.law[h] * padded.take(self.successor[h], axis=-1)).sum(axis=-1))


@dataclass(frozen=True)
class Beliefs:
    """The windows that can occur at one step, and how they arise from those of the step before."""

    labels: Array
    #: (X, S): the law of the state given the window.
    beliefs: Array
    #: As in `WindowGame`. The first step comes from one empty window by one action.
    law: Array
    successor: Array


def window_beliefs(game: POMG, length: int) -> Iterator[Beliefs]:
    """Step by step, for as long as the window determines the belief.

    If it has done so far, then one belief for each window stands for every history, so the work
    grows with the number of windows and not of histories.
    """
    if length < 1:
        raise InputError(f"a window holds at least 1 observation, not {length}")
    S, O, A = game.states, prod(game.observations), prod(game.actions)
    labels, predicted = np.zeros((1, 0), dtype=int), game.initial.reshape(1, 1, S)
    made = 0
    for h in range(game.horizon):
        emission = game.emissions[h].reshape(S, O)
        law = predicted @ emission
        x, a, o = np.nonzero(law != 0)
        made += len(x)
        if len(x) > MAX_WINDOWS or made > MAX_WINDOWS_IN_ALL:
            raise InputError(
                f"a horizon of {game.horizon} is past the limit for this game: step {h} needs "
                f"{len(x):,} windows of {min(length, h + 1)} observations, and the limit is "
                f"{MAX_WINDOWS:,} a step and {MAX_WINDOWS_IN_ALL:,} in all. Use a shorter horizon."
            )
        require_room(len(x) * labels.shape[1], f"the windows of step {h}")
        beliefs = predicted[x, a] * emission.T[o] / law[x, a, o, None]
        # What is left of each window once it makes way for an action and an observation.
        is_full = labels.shape[1] == 2 * length - 1
        tails = labels[:, 2:] if is_full else labels
        ranks = _ranks(tails) if is_full else np.arange(len(labels))
        has_past = h > 0 and length > 1
        keys = (ranks[x] * A + a) * O + o if has_past else o
        _, first, windows = np.unique(keys, return_index=True, return_inverse=True)
        if len(first) < len(windows) and not same_beliefs(beliefs, beliefs[first[windows]]):
            return
        successor = np.full(law.shape, -1)
        successor[x, a, o] = windows
        past = [tails[x[first]], a[first]] if has_past else []
        labels = np.column_stack([*past, o[first]])
        yield Beliefs(labels, beliefs[first], law, successor)
        if h + 1 < game.horizon:
            require_room(len(first) * A * O * S, f"the windows of step {h + 1}", exact=game.exact)
            predicted = moved(game, h, beliefs[first])


def _ranks(rows: Array) -> Array:
    """Each row's place among the distinct rows. Whole rows sort many times more slowly."""
    ranks = np.zeros(len(rows), dtype=int)
    for column in rows.T:
        _, ranks = np.unique(ranks * (column.max() + 1) + column, return_inverse=True)
    return ranks


def same_beliefs(beliefs: Array, others: Array) -> bool:
    if beliefs.dtype == object:
        return bool((beliefs == others).all())
    return bool(abs(beliefs - others).max() <= FLOAT_TOLERANCE)


def window_game(game: POMG, length: int) -> WindowGame:
    """An L-decodable game, played on the windows that can occur. L = H gives the history tree."""
    steps = list(window_beliefs(game, length))
    if len(steps) < game.horizon:
        raise InputError(
            f"the game is not {length}-decodable: at step {len(steps)}, two histories end in the "
            "same window and give different beliefs"
        )
    rewards = []
    for h, step in enumerate(steps):
        paid = step_rewards(game, h)[:, :, step.labels[:, -1]]
        rewards.append((paid * step.beliefs.T[:, :, None]).sum(axis=1))
    return WindowGame(
        game.actions,
        initial=steps[0].law[0, 0, steps[0].labels[:, 0]],
        rewards=rewards,
        law=[step.law for step in steps[1:]],
        successor=[step.successor for step in steps[1:]],
        labels=[step.labels for step in steps],
    )


def markov_game(game: POMG) -> WindowGame:
    """The game in which every player observes the state, and nothing else."""
    H, S, A = game.horizon, game.states, prod(game.actions)
    emissions = game.emissions.reshape(H, S, -1, 1)
    return WindowGame(
        game.actions,
        game.initial,
        rewards=[(step_rewards(game, h) * emissions[h]).sum(axis=2) for h in range(H)],
        law=list(game.transitions[:-1].reshape(H - 1, S, A, S)),
        successor=[np.broadcast_to(np.arange(S), (S, A, S))] * (H - 1),
        labels=[np.arange(S)[:, None]] * H,
    )


def equilibrium(
    game: WindowGame, concept: str = "ne", solver: Callable[[Array, str], Array] = solve
) -> list[Array]:
    """A policy that plays an equilibrium of the stage game in every state."""
    rules, later = [], np.empty((game.players, 0))
    for h in reversed(range(game.horizon)):
        worth = _worth(game, h, slice(None), later)
        stage_games = worth.swapaxes(0, 1).reshape(-1, game.players, *game.actions)
        rules.append(solver(stage_games, concept).reshape(worth.shape[1:]))
        later = (worth * rules[-1]).sum(axis=-1)
    return rules[::-1]


def state_values(game: WindowGame, rules: Rules) -> list[Array]:
    """For each step, each player's value from each state on: (n, X_h)."""
    _require_fit(game, rules)
    backwards = [np.empty((game.players, 0))]
    for h in reversed(range(game.horizon)):
        backwards.append((_worth(game, h, slice(None), backwards[-1]) * rules[h]).sum(axis=-1))
    return backwards[:0:-1]


def values(game: WindowGame, rules: Rules) -> Array:
    """Each player's expected total reward: (n,)."""
    return np.asarray(state_values(game, rules)[0] @ game.initial)


def best_response(
    game: WindowGame, rules: Rules, player: int, concept: str = "ne"
) -> tuple[list[Array], list[Array]]:
    """For each step, the deviator's values (X_h,) and its actions (X_h, recommendations)."""
    _require_fit(game, rules)
    deviator = Deviator(game.actions, player, concept)
    best, choices, later = [], [], np.empty(0)
    for h in reversed(range(game.horizon)):
        later, chosen = deviator.reply(rules[h], _worth(game, h, player, later))
        best.append(later)
        choices.append(chosen)
    return best[::-1], choices[::-1]


def gaps(game: WindowGame, rules: Rules, concept: str = "ne") -> Array:
    """What each player gains at most by deviating alone: (n,)."""
    best = [best_response(game, rules, player, concept)[0][0] for player in range(game.players)]
    return np.asarray(np.stack(best) @ game.initial - values(game, rules))


def history_policy(game: POMG, windows: WindowGame, rules: Rules) -> Policy:
    """A policy of `window_game(game, L)`, as a policy over the joint history of `game`."""
    _require_fit(windows, rules)
    O, A = prod(game.observations), prod(game.actions)
    require_room(history_count(O, A, game.horizon) * O * A, "a joint policy", exact=game.exact)
    state = np.full((1, O), -1)
    state[0, windows.labels[0][:, 0]] = np.arange(len(windows.initial))
    steps = []
    for h, rule in enumerate(rules):
        # A history that cannot occur has state -1, and so borrows the last state's rule.
        steps.append(rule[state])
        if h + 1 < game.horizon:
            state = windows.successor[h][state].reshape(-1, O)
    return policy_from_steps(steps)


def _worth(game: WindowGame, h: int, players: int | slice, later: Array) -> Array:
    """The value of each state and joint action at step h, given the values at step h + 1."""
    reward = np.asarray(game.rewards[h][players])
    return reward if h + 1 == game.horizon else reward + game.expected(h, later)


def _require_fit(game: WindowGame, rules: Rules) -> None:
    needed, given = [paid.shape[1:] for paid in game.rewards], [np.shape(rule) for rule in rules]
    if given != needed:
        raise InputError(f"the policy needs rules of shapes {needed}, not {given}")

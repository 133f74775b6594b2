"""Ready domains for `forall`: Markov chains, MDPs, POMDPs, POMGs and policies.

Each size is an integer, or the name of a `Size` in the same `forall`.
"""

from collections.abc import Callable, Collection, Sequence
from inspect import Parameter, Signature
from math import prod
from typing import Any

import theorycheck as tc
from theorycheck.arithmetic import Array, zeros
from theorycheck.errors import InputError
from theorycheck.games.markov import MDP, MarkovChain
from theorycheck.games.policies import Policy, history_count
from theorycheck.games.pomg import POMG
from theorycheck.instances.relays import Relay

Dimension = int | str


def markov_chains(states: Dimension) -> tc.Built:
    return tc.Built(MarkovChain, initial=tc.Simplex(states), transitions=tc.Simplex(states, states))


def mdps(states: Dimension, actions: Dimension) -> tc.Built:
    """MDPs with rewards in [0, 1]. Their stationary policies are `Simplex(states, actions)`."""
    return tc.Built(
        MDP,
        initial=tc.Simplex(states),
        transitions=tc.Simplex(states, actions, states),
        rewards=tc.Real(0, 1, shape=(states, actions)),
    )


def policies(observations: Dimension, actions: Dimension, horizon: Dimension) -> tc.Built:
    """All history-dependent policies of one player."""
    rows = of_sizes(history_count, [observations, actions, horizon])
    return tc.Built(Policy, table=tc.Simplex(rows, observations, actions))


def relays(states: Dimension, horizon: Dimension, actions: Dimension = 1) -> tc.Built:
    """Relay games with their opponents. The horizon is at least 2."""

    def build(A: int, **parts: Array) -> Relay:
        return Relay(**parts, actions=A)

    parts = {
        "initial": tc.Simplex(states),
        "moves": tc.Simplex(of_sizes(lambda H: H - 1, [horizon]), states, states),
        "replies": tc.Simplex(horizon, states, states),
    }
    return tc.Built(of_sizes(build, [actions], parts), **parts)


class Games(tc.Built):
    """A domain of POMGs. `check --game` puts the user's own game in such a variable."""

    def __init__(
        self,
        states: Dimension,
        observations: Sequence[Dimension],
        actions: Sequence[Dimension],
        horizon: Dimension,
        rewards_on: Collection[str],
        any_size: bool,
    ) -> None:
        n = len(actions)
        if n == 0 or len(observations) != n:
            raise InputError("a game needs one size of observations and one of actions a player")
        #: In the order (S, H, O_1, ..., O_n, A_1, ..., A_n).
        self.dimensions = (states, horizon, *observations, *actions)
        self.rewards_on, self.any_size = rewards_on, any_size
        joint = of_sizes(lambda *counts: prod(counts), observations)
        parts: dict[str, Any] = {
            "initial": tc.Simplex(states),
            "joint_emissions": tc.Simplex(horizon, states, joint),
            "transitions": tc.Simplex(horizon, states, *actions, states),
        }
        if rewards_on:
            axes = {"state": [states], "observation": observations, "action": actions}
            if unknown := set(rewards_on) - set(axes):
                raise InputError(f"rewards can depend on {list(axes)}, not on {sorted(unknown)}")
            kept = [size if kind in rewards_on else 1 for kind in axes for size in axes[kind]]
            parts["rewards"] = tc.Real(0, 1, shape=(n, horizon, *kept))
        super().__init__(of_sizes(_build_game, observations, parts), **parts)

    def sizes_of(self, game: POMG) -> dict[str, int] | None:
        """The values that a game gives to the named sizes, or None if it has another form."""
        counts = (game.states, game.horizon, *game.observations, *game.actions)
        if len(counts) != len(self.dimensions):
            return None
        pairs = list(zip(self.dimensions, counts, strict=True))
        sizes = {name: count for name, count in pairs if isinstance(name, str)}
        fits = all(_resolve(dimension, sizes) == count for dimension, count in pairs)
        return sizes if fits else None


def pomgs(
    states: Dimension,
    observations: Sequence[Dimension],
    actions: Sequence[Dimension],
    horizon: Dimension,
    *,
    rewards_on: Collection[str] = ("state", "action"),
    any_size: bool = False,
) -> Games:
    """Games with one entry of `observations` and of `actions` for each player.

    Rewards lie in [0, 1] and depend on the step and on `rewards_on`, any of "state", "observation"
    and "action". With none of them they are 0, which spares the search those dimensions.

    `any_size` says that the upper bounds of the sizes only limit the search. Without it, a
    violation on a larger game from `check --game` is only suspicious.
    """
    return Games(states, observations, actions, horizon, rewards_on, any_size)


def pomdps(
    states: Dimension,
    observations: Dimension,
    actions: Dimension,
    horizon: Dimension,
    *,
    rewards_on: Collection[str] = ("state", "action"),
    any_size: bool = False,
) -> Games:
    """Games of one player."""
    return Games(states, [observations], [actions], horizon, rewards_on, any_size)


def _build_game(
    *observations: int,
    initial: Array,
    joint_emissions: Array,
    transitions: Array,
    rewards: Array | None = None,
) -> POMG:
    emissions = joint_emissions.reshape(*joint_emissions.shape[:2], *observations)
    if rewards is None:
        rewards = zeros((1,) * (3 + 2 * len(observations)))
    return POMG(initial, emissions, transitions, rewards)


def _resolve(dimension: Dimension, sizes: dict[str, int]) -> int:
    return sizes[dimension] if isinstance(dimension, str) else dimension


def of_sizes(
    function: Callable[..., Any], dimensions: Sequence[Dimension], parts: Collection[str] = ()
) -> Callable[..., Any]:
    """`function(*dimensions, **parts)` as a function of the names that the user gave the sizes."""

    def by_name(**given: Any) -> Any:
        counts = (_resolve(dimension, given) for dimension in dimensions)
        return function(*counts, **{part: given[part] for part in parts})

    names = dict.fromkeys(name for name in (*dimensions, *parts) if isinstance(name, str))
    signature = Signature([Parameter(name, Parameter.KEYWORD_ONLY) for name in names])
    by_name.__signature__ = signature  # type: ignore[attr-defined]
    return by_name

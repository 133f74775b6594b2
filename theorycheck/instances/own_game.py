"""`check --game`: a paper's claims about games, with the user's game in place of the search's.

A claim takes the game only if the game lies in its domain. All else stays as declared, so policies
and rival models are still searched, and the claim's own `assume` lines still apply.
"""

from collections.abc import Callable
from copy import copy
from dataclasses import replace
from math import prod
from pathlib import Path

import numpy as np

from theorycheck.arithmetic import Array, exact, to_float
from theorycheck.arithmetic.mode import current_run
from theorycheck.claims.paper import Claim, Paper
from theorycheck.claims.space import Space
from theorycheck.claims.variables import Built, Size, Sizes, measure, sizes_named, spell
from theorycheck.errors import InputError
from theorycheck.games.formats import horizon_of, read_game, with_unit_rewards
from theorycheck.games.kernels import MAX_EXACT_ENTRIES
from theorycheck.games.pomg import POMG
from theorycheck.instances.domains import Games, of_sizes
from theorycheck.results import Note

#: A claim's `cost` is taken to be meant for a history tree of about this many numbers.
USUAL_TREE = 2_000


class Unfit(Exception):
    """The game is outside a claim's domain. The message says how."""


class GivenGame(Built):
    """A domain of one game. It has no parts, so a witness leaves it to the game's file."""

    def __init__(self, game: POMG, name: str) -> None:
        self.arrays = (game.initial, game.emissions, game.transitions, game.rewards)
        self.rounded = [to_float(array) for array in self.arrays]
        self.name = name
        super().__init__(self._copy)

    def _copy(self) -> POMG:
        """A new game each time, because a claim may write to its arguments."""
        return POMG(*map(np.array, self.arrays if current_run() else self.rounded))

    def describe(self) -> str:
        return f"the game {self.name} (any rewards are brought into [0, 1])"


def narrow(paper: Paper, game_file: Path | str, horizon: int | None = None) -> Paper:
    """The paper with only the claims that can take this game. Notes say why others cannot."""
    name = Path(game_file).name
    game = _load(game_file, horizon)
    narrowed = copy(paper)
    narrowed.claims, narrowed.studies, narrowed.notes = [], [], []
    for claim in paper.claims:
        try:
            if variable := _game_variable(claim):
                narrowed.claims.append(_on_game(claim, variable, game, name))
        except Unfit as unfit:
            text = f"`{claim.name}` was not run on this game: {unfit}."
            narrowed.notes.append(Note(label=claim.label, text=text))
    if narrowed.claims:
        return narrowed
    reasons = dict.fromkeys(note.text.partition(": ")[2] for note in narrowed.notes)
    if not reasons:
        raise InputError(f"no claim of {paper.name} has a variable from pomgs() or pomdps()")
    raise InputError("\n  ".join([f"no claim of {paper.name} applies to {name}:", *reasons]))


def _load(game_file: Path | str, horizon: int | None) -> POMG:
    content = read_game(game_file)
    horizon = horizon_of(content, horizon)
    game = content.to_pomg(horizon, exact=True)
    if _tree(game) > MAX_EXACT_ENTRIES:
        raise InputError(
            f"{Path(game_file).name}: at horizon {horizon} the history tree is past the limit of "
            f"{MAX_EXACT_ENTRIES:,} numbers for exact arithmetic. Give a shorter --horizon."
        )
    return with_unit_rewards(game)


def _tree(game: POMG) -> int:
    return int(game.states * (prod(game.observations) * prod(game.actions)) ** game.horizon)


def _game_variable(claim: Claim) -> str | None:
    """The first one: any later game is a rival model."""
    variables = claim.space.variables
    return next((name for name in variables if isinstance(variables[name], Games)), None)


def _on_game(claim: Claim, variable: str, game: POMG, name: str) -> Claim:
    domain = claim.space.variables[variable]
    assert isinstance(domain, Games)
    players = len(domain.dimensions) // 2 - 1
    if players == 1 < game.players and not domain.rewards_on:
        game, name = _centralised(game), f"{name} with its players merged into one"
    if game.players > players:
        raise Unfit(f"it is about {players} player{'s' * (players > 1)}, not {game.players}")
    game = _with_onlookers(game, players)
    sizes = domain.sizes_of(game)
    if sizes is None:
        form = ", ".join(map(str, domain.dimensions))
        raise Unfit(f"it is about games whose states, steps, observations and actions are {form}")
    declared = claim.space.sizes
    pinned = {size: _pinned(size, declared[size], sizes[size], sizes) for size in sizes}
    given = GivenGame(replace(game, rewards=_rewards(game, domain)), name)
    cost = claim.cost * max(1, _tree(game) / USUAL_TREE)
    argued = claim.argued or (None if domain.any_size else _doubt(declared, sizes))

    def change(original: Claim) -> Claim:
        space = Space(original.space.variables | pinned | {variable: given})
        bare = replace(original, examples=[], family=None, proof=None)
        return replace(bare, space=space, cost=cost, argued=argued)

    derived = claim.derive(change)
    try:
        derived.space.smallest()
    except InputError:
        raise Unfit("at these sizes its other variables are too large, or have no value") from None
    return derived


def _doubt(declared: dict[str, Size], sizes: Sizes) -> str | None:
    """What a violation would rest on, if the game is larger than the claim's ranges."""
    beyond = [
        f"{name} = {count}"
        for name, count in sizes.items()
        if not sizes_named(declared[name].high) and count > measure(declared[name].high, {})
    ]
    if not beyond:
        return None
    return f"that the claim is also meant for {', '.join(beyond)}, above its declared range."


def _centralised(game: POMG) -> POMG:
    """The same dynamics for one player, who gets the joint observation and acts for all."""
    H, S = game.horizon, game.states
    emissions, moves = game.emissions.reshape(H, S, -1), game.transitions.reshape(H, S, -1, S)
    return POMG(game.initial, emissions, moves, _no_rewards(1))


def _no_rewards(players: int) -> Array:
    return np.full((1,) * (3 + 2 * players), exact(0))


def _with_onlookers(game: POMG, players: int) -> POMG:
    """Add players who have one action and one observation, and are paid nothing."""
    extra = (1,) * (players - game.players)
    if not extra:
        return game
    H, S, n = game.horizon, game.states, game.players
    shape = game.rewards.shape
    rewards = np.broadcast_to(game.rewards, (n, *shape[1:]))
    rewards = np.concatenate([rewards, *[rewards[:1] * 0] * len(extra)])
    return POMG(
        game.initial,
        game.emissions.reshape(H, S, *game.observations, *extra),
        game.transitions.reshape(H, S, *game.actions, *extra, S),
        rewards.reshape(players, *shape[1 : 3 + n], *extra, *shape[3 + n :], *extra),
    )


def _pinned(name: str, size: Size, count: int, sizes: dict[str, int]) -> Size:
    """A size held at the game's count, with no value wherever its hypotheses exclude that count.

    A plain upper bound may only limit the search. Every other bound is a hypothesis: a lower one,
    one that names another size, and a fixed size.
    """
    high = size.high if sizes_named(size.high) or size.low == size.high else count

    def least(given: Sizes) -> int:
        return max(count, measure(size.low, given))

    def most(given: Sizes) -> int:
        return min(count, measure(high, given))

    if others := [other for other in size.sizes_named() if other not in sizes]:
        return Size(_extent(least, others, sizes), _extent(most, others, sizes))
    if least(sizes) > most(sizes):
        wanted = spell(size.low) if size.low == size.high else size.describe()
        found = ", ".join(f"{each} = {sizes[each]}" for each in [name, *size.sizes_named()])
        raise Unfit(f"it needs {name} to be {wanted}, and the game has {found}")
    return Size(count, count)


def _extent(bound: Callable[[Sizes], int], names: list[str], known: Sizes) -> Callable[..., int]:
    return of_sizes(
        lambda *counts: bound({**known, **dict(zip(names, counts, strict=True))}), names
    )


def _rewards(game: POMG, domain: Games) -> Array:
    """The game's rewards in the shape that the domain gives them."""
    n = game.players
    if not domain.rewards_on:
        return _no_rewards(n)
    rewards = game.full_rewards
    # A state and an observation that never go together may have any reward.
    occurs = (game.emissions != 0).reshape(1, *game.emissions.shape, *[1] * n)
    if "state" not in domain.rewards_on:
        emitter = occurs.argmax(axis=2, keepdims=True)
        rewards = np.take_along_axis(rewards, emitter, axis=2)
    for kind, first in (("observation", 3), ("action", 3 + n)):
        if kind not in domain.rewards_on:
            rewards = rewards[(slice(None),) * first + (slice(1),) * n]
    if (occurs & (rewards != game.full_rewards)).any():
        raise Unfit(f"it needs rewards that depend only on the {' and '.join(domain.rewards_on)}")
    return rewards

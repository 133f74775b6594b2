"""`theorycheck solve`: the optimal value of a POMDP or Dec-POMDP, or an equilibrium of a game."""

import json
from collections.abc import Iterator
from dataclasses import replace
from typing import Any

import click
import numpy as np

from theorycheck.arithmetic import Array
from theorycheck.equilibria import CONCEPTS, SolverError, expected_payoffs, solve, stage_gaps
from theorycheck.errors import InputError
from theorycheck.games import windows
from theorycheck.games.formats import BUNDLED, JsonGame, Model, NormalForm, horizon_of, read_game
from theorycheck.games.planning import optimal_value
from theorycheck.games.structure import decoding_depth

NAMES = {
    "ne": "Nash equilibrium",
    "ce": "Correlated equilibrium",
    "cce": "Coarse correlated equilibrium",
}

#: What `--json` prints, and the lines that are printed otherwise.
Answer = tuple[dict[str, Any], list[str]]


class Unsolved(click.ClickException):
    exit_code = 3


@click.command(epilog=f"Bundled games: {', '.join(BUNDLED)}.")
@click.argument("game")
@click.option("--horizon", type=int, metavar="H", help="Actions. [default: the file's, else 3]")
@click.option("--discount", type=float, metavar="G", help="[default: the file's, else 1]")
@click.option("--concept", type=click.Choice(CONCEPTS, case_sensitive=False), default="ne")
@click.option("--json", "as_json", is_flag=True, help="Print the result as JSON.")
def command(
    game: str, horizon: int | None, discount: float | None, concept: str, as_json: bool
) -> None:
    """Compute the optimal value of a POMDP or Dec-POMDP, or an equilibrium with its gap.

    GAME is a .pomdp, .dpomdp, .nfg or .json file, or the name of a bundled game. The concept,
    Nash by default, applies to .nfg and .json games.
    """
    if discount is not None and not 0 <= discount <= 1:
        raise InputError(f"expected a discount from 0 to 1, not {discount}")
    content = read_game(game)
    horizon = horizon_of(content, horizon)
    if discount is None:
        discount = content.discount if isinstance(content, Model) else 1.0
    try:
        if isinstance(content, Model):
            result, lines = _plan(content, horizon, discount)
        elif isinstance(content, JsonGame):
            result, lines = _induct(content, horizon, discount, concept)
        elif horizon == 1:
            result, lines = _equilibrate(content, concept)
        else:
            raise InputError("a normal-form game has one step, so leave out --horizon")
    except InputError as error:
        raise InputError(f"{game}: {error}") from None
    except SolverError as error:
        raise Unsolved(f"{game}: {error}") from None
    click.echo(json.dumps(result) if as_json else "\n".join(lines))


def _plan(model: Model, horizon: int, discount: float) -> Answer:
    reward = optimal_value(model, horizon, discount)
    value, unit = (0 - reward, "cost") if model.is_cost else (reward, "reward")
    best = "Least expected cost" if model.is_cost else "Optimal value"
    line = f"{best} at horizon {horizon}, discount {discount:g}: {value:.10g}"
    return {"value": value, "unit": unit, "horizon": horizon, "discount": discount}, [line]


def _equilibrate(game: NormalForm, concept: str) -> Answer:
    payoffs = game.payoffs.astype(float)[None]
    joints = solve(payoffs, concept)
    values = expected_payoffs(payoffs, joints)[0].tolist()
    gap = max(0.0, float(stage_gaps(payoffs, joints, concept).max()))
    result = {"concept": concept, "distribution": joints[0].tolist(), "values": values, "gap": gap}
    result |= {"players": game.players, "strategies": game.strategies}
    played = _strategies(game, joints[0]) if concept == "ne" else _profiles(game, joints[0])
    return result, [NAMES[concept], *played, *_outcome(values, gap)]


def _strategies(game: NormalForm, joint: Array) -> Iterator[str]:
    for i, (player, labels) in enumerate(zip(game.players, game.strategies, strict=True)):
        chances = np.moveaxis(joint, i, 0).reshape(len(labels), -1).sum(axis=1)
        mixed = (f"{labels[a] or a + 1}: {chances[a]:.8g}" for a in np.flatnonzero(chances))
        yield f"  {player or i + 1} plays {', '.join(mixed)}"


def _profiles(game: NormalForm, joint: Array) -> Iterator[str]:
    for profile in np.argwhere(joint):
        labels = (own[a] or str(a + 1) for own, a in zip(game.strategies, profile, strict=True))
        yield f"  ({', '.join(labels)}): {joint[*profile]:.8g}"


def _induct(content: JsonGame, horizon: int, discount: float, concept: str) -> Answer:
    """Backward induction on the shortest windows that fix the belief."""
    pomg = content.to_pomg(horizon)
    depth = decoding_depth(pomg)
    game = windows.window_game(pomg, depth)
    game = replace(game, rewards=[discount**h * paid for h, paid in enumerate(game.rewards)])
    rules = windows.equilibrium(game, concept)
    values = windows.values(game, rules).tolist()
    gap = max(0.0, float(windows.gaps(game, rules, concept).max()))
    result = {"concept": concept, "values": values, "gap": gap, "window": depth}
    result |= {"horizon": horizon, "discount": discount}
    setting = f"at horizon {horizon}, discount {discount:g}"
    if game.players == 1:
        return {"value": values[0], **result}, [f"Optimal value {setting}: {values[0]:.10g}"]
    title = f"{NAMES[concept]} {setting}, when all players see the joint history"
    return result, [title, *_outcome(values, gap)]


def _outcome(values: list[float], gap: float) -> list[str]:
    return [
        f"Values: {', '.join(f'{value:.10g}' for value in values)}",
        f"Gap (the most that one player gains by deviating): {gap:.3g}",
    ]

"""`theorycheck solve`: the optimal value of a POMDP or Dec-POMDP, or an equilibrium of a game."""

import json
from collections.abc import Iterator
from decimal import Context
from typing import Any

import click
import numpy as np
from flint import fmpq

from theorycheck.arithmetic import Array, Number
from theorycheck.equilibria import CONCEPTS, SolverError, expected_payoffs
from theorycheck.equilibria.checked import checked_equilibrium, exact_gaps
from theorycheck.equilibria.refining import marginals
from theorycheck.errors import InputError
from theorycheck.games.formats import BUNDLED, JsonGame, Model, NormalForm, horizon_of, read_game
from theorycheck.games.induction import induct
from theorycheck.games.planning import optimal_value

NAMES = {
    "ne": "Nash equilibrium",
    "ce": "Correlated equilibrium",
    "cce": "Coarse correlated equilibrium",
}

#: An exact number with no more decimals than this is printed in full.
MOST_DECIMALS = 20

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

    GAME is a .pomdp, .mdp, .dpomdp, .nfg or .json file, which may be gzipped, or the name of a
    bundled game. The concept, Nash by default, applies to .nfg and .json games.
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
    joint = checked_equilibrium(game.payoffs, concept)
    values = expected_payoffs(game.payoffs[None], joint[None])[0].tolist()
    gap = max(fmpq(0), *exact_gaps(game.payoffs, joint, concept))
    result: dict[str, Any] = {"concept": concept, "distribution": joint.astype(float).tolist()}
    result |= _numbers(values, gap) | {"players": game.players, "strategies": game.strategies}
    result["exact"]["distribution"] = joint.astype(str).tolist()
    played = _strategies(game, joint) if concept == "ne" else _profiles(game, joint)
    return result, [NAMES[concept], *played, *_outcome(values, gap)]


def _strategies(game: NormalForm, joint: Array) -> Iterator[str]:
    for i, chances in enumerate(marginals(joint)):
        player, labels = game.players[i], game.strategies[i]
        mixed = (f"{labels[a] or a + 1}: {_text(chances[a], 8)}" for a in np.flatnonzero(chances))
        yield f"  {player or i + 1} plays {', '.join(mixed)}"


def _profiles(game: NormalForm, joint: Array) -> Iterator[str]:
    for profile in np.argwhere(joint):
        labels = (own[a] or str(a + 1) for own, a in zip(game.strategies, profile, strict=True))
        yield f"  ({', '.join(labels)}): {_text(joint[*profile], 8)}"


def _induct(content: JsonGame, horizon: int, discount: float, concept: str) -> Answer:
    solution = induct(content, horizon, discount, concept)
    values, gap = solution.values, solution.gap
    result = {"concept": concept, **_numbers(values, gap), "window": solution.window}
    result |= {"horizon": horizon, "discount": discount}
    setting = f"at horizon {horizon}, discount {discount:g}"
    caveat = [] if solution.is_exact else ["Computed and checked in floats, as the game is large."]
    if len(values) == 1:
        result = {"value": _for_json(values[0]), **result}
        return result, [f"Optimal value {setting}: {_text(values[0], 10)}", *caveat]
    title = f"{NAMES[concept]} {setting}, when all players see the joint history"
    return result, [title, *_outcome(values, gap), *caveat]


def _numbers(values: list[Number], gap: Number) -> dict[str, Any]:
    in_full = {"values": list(map(str, values)), "gap": str(gap)} if type(gap) is fmpq else None
    return {"values": list(map(_for_json, values)), "gap": float(gap), "exact": in_full}


def _for_json(number: Number) -> float:
    """The nearest float, except for a whole number that no float holds."""
    is_whole = type(number) is fmpq and number.q == 1
    return int(number) if is_whole and int(number) != float(number) else float(number)


def _text(number: Number, digits: int) -> str:
    """A rational in full if its decimals soon end, and else rounded, though never to 0."""
    if type(number) is not fmpq:
        return f"{number:.{digits}g}"
    whole_digits = len(str(abs(number).floor()))
    ends_soon = (number * 10**MOST_DECIMALS).q == 1
    precision = whole_digits + MOST_DECIMALS if ends_soon else max(digits, whole_digits + 2)
    return f"{Context(prec=precision).divide(int(number.p), int(number.q)):g}"


def _outcome(values: list[Number], gap: Number) -> list[str]:
    return [
        f"Values: {', '.join(_text(value, 10) for value in values)}",
        f"Gap (the most that one player gains by deviating): {_text(gap, 3)}",
    ]

"""`theorycheck inspect`: a game's structure, and which of the papers' assumptions it meets."""

import json
import textwrap
from collections.abc import Iterator, Sequence
from dataclasses import asdict

import click

from theorycheck.cli._assumptions import Assumption, abridged, assumptions
from theorycheck.errors import InputError
from theorycheck.games.formats import BUNDLED, horizon_of, read_game
from theorycheck.games.summary import Summary, summarise

MARKS = {True: "holds", False: "fails", None: "open"}


@click.command(epilog=f"Bundled games: {', '.join(BUNDLED)}.")
@click.argument("game")
@click.option("--horizon", type=int, metavar="H", help="Steps. [default: the file's, else 3]")
@click.option("--json", "as_json", is_flag=True, help="Print the result as JSON.")
def command(game: str, horizon: int | None, as_json: bool) -> None:
    """Describe a game's structure, and say which assumptions of each bundled paper it meets.

    GAME is a .pomdp, .dpomdp, .nfg or .json file, or the name of a bundled game.
    """
    content = read_game(game)
    try:
        summary = summarise(content, horizon_of(content, horizon))
    except InputError as error:
        raise InputError(f"{game}: {error}") from None
    papers = assumptions(summary)
    if as_json:
        verdicts = {paper: list(map(asdict, each)) for paper, each in papers.items()}
        click.echo(json.dumps({"game": game, **asdict(summary), "assumptions": verdicts}))
        return
    click.echo("\n".join([game, *_facts(summary), "", *_alphas(summary)]))
    for paper, each in papers.items():
        click.echo("\n".join(["", f"Assumptions of the {paper} paper", *map(_verdict, each)]))


def _facts(game: Summary) -> Iterator[str]:
    facts = {
        "players": game.players,
        "horizon": game.horizon,
        "states": game.states,
        "observations": " x ".join(map(str, game.observations)),
        "actions": " x ".join(map(str, game.actions)),
        "least decodable L": game.decoding_depth or f"more than {game.not_decodable_up_to}",
        "rank of the next state": _by_step(game.transition_ranks),
        "rank of the next observation": _by_step(game.observation_ranks),
        "rank of the next history": _by_step(game.history_ranks),
        "L and ranks computed": "exactly" if game.exact else "in floats, as the game is large",
    }
    return (f"  {name:<30}{value}" for name, value in facts.items())


def _by_step(ranks: Sequence[int] | None) -> str:
    if not ranks:
        return "too large to compute" if ranks is None else "none, with one step"
    if len(ranks) > 8:
        return f"at most {abridged(max(ranks))}"
    return f"{'; '.join(map(abridged, ranks))} (by step)"


def _alphas(game: Summary) -> Iterator[str]:
    columns = {f"player {i}": alphas for i, alphas in enumerate(game.alpha_by_player)}
    if game.players > 1:
        columns["jointly"] = game.alpha_joint
    yield "Alpha, the least singular value of the kappa-step emission-action matrix"
    yield "  kappa" + "".join(f"{name:>12}" for name in columns)
    for kappa in game.alpha:
        yield f"  {kappa:>5}" + "".join(f"{alphas[kappa]:>12.6g}" for alphas in columns.values())


def _verdict(assumption: Assumption) -> str:
    indent = " " * 9
    why = textwrap.fill(assumption.why, 88, initial_indent=indent, subsequent_indent=indent)
    return f"  {MARKS[assumption.holds]:<7}{assumption.name}\n{why}"

"""`theorycheck learn`: run a bundled paper's algorithm on a game, and draw its exact curve."""

import json
import re
import textwrap
from collections.abc import Iterator
from dataclasses import asdict
from decimal import Decimal, InvalidOperation
from pathlib import Path
from typing import Any

import click
import numpy as np
from click.core import ParameterSource

from theorycheck.cli._assumptions import Assumption, assumptions
from theorycheck.cli._learn_folder import RESULT_FILE, file_digest, folder_for
from theorycheck.cli._learning import Trace, learn_momle, learn_offline, learn_online
from theorycheck.equilibria import CONCEPTS
from theorycheck.errors import InputError
from theorycheck.games.formats import BUNDLED, game_path, horizon_of, read_game
from theorycheck.games.summary import summarise
from theorycheck.instances.learning import Options
from theorycheck.learners.ovi.loop import MAX_EPISODES
from theorycheck.report.figures import write_figure
from theorycheck.results import Finding, Series
from theorycheck.runs.files import write_atomically

FORMAT = 1

_OVI = {"concept", "parameters", "rank", "window"}
_ONLINE = _OVI | {"oracle", "replan"}
#: Each algorithm, with the options that it takes besides those that all of them do.
ALGORITHMS = {
    "mle": _ONLINE | {"models"},
    "sdr": _ONLINE,
    "llvr": _ONLINE,
    "llvr-gaussian": _ONLINE,
    "psr": _ONLINE | {"models"},
    "offline": _OVI | {"data", "save_data"},
    "momle": {"models"},
}


def _count(text: str) -> int:
    """A whole number, which may be written as 1e8."""
    try:
        value = Decimal(text)
        if 1 <= value <= MAX_EPISODES and value % 1 == 0:
            return int(value)
    except InvalidOperation:
        pass
    raise ValueError(f"expected a whole number from 1 to 1e15, not {text!r}")


@click.command(epilog=f"Bundled games: {', '.join(BUNDLED)}.")
@click.argument("game")
@click.option("--algorithm", required=True, type=click.Choice(list(ALGORITHMS), False))
@click.option("--horizon", type=int, metavar="H", help="Steps. [default: the file's, else 3]")
@click.option("--episodes", type=_count, metavar="N", help="[default: 1e8; 1e6 for momle]")
@click.option("--concept", type=click.Choice(CONCEPTS, False), default="ne", show_default=True)
@click.option("--as-printed", is_flag=True, help="Run the paper's algorithm without the repairs.")
@click.option("--oracle", is_flag=True, help="Run the oracle-based variant of OVI.")
@click.option(
    "--parameters",
    type=click.Choice(["theorem", "experiment"]),
    default="theorem",
    show_default=True,
    help="The theorems' alpha and lambda with unit constants, or 0.1 and 1.",
)
@click.option(
    "--replan",
    type=click.Choice(["geometric", "every-episode"]),
    default="geometric",
    show_default=True,
    help="Plan 8 times for each factor of 10 in episodes, or after each one.",
)
@click.option("--rank", type=int, metavar="D", help="[default: the game's least]")
@click.option("--window", type=int, metavar="L", help="[default: the least that decodes the game]")
@click.option(
    "--models",
    type=click.IntRange(1, 10_000),
    default=64,
    show_default=True,
    help="The size of the class that is built around the game.",
)
@click.option("--data", type=Path, metavar="FILE", help="offline: learn from this data set.")
@click.option("--save-data", type=Path, metavar="FILE", help="offline: save the data set here.")
@click.option("--seed", type=click.IntRange(0), default=0, show_default=True)
@click.option("--out", type=Path, default="reports", metavar="DIR", show_default=True)
@click.option("--json", "as_json", is_flag=True, help="Print the result as JSON.")
def command(game: str, algorithm: str, out: Path, as_json: bool, **given: Any) -> None:
    """Learn a game, and write the exact equilibrium gap or policy regret as a figure and as JSON.

    GAME is a .pomdp, .dpomdp, .nfg or .json file, or the name of a bundled game. mle, sdr, llvr,
    llvr-gaussian and psr are optimistic value iteration (OVI) with that representation. offline is
    LLVR on a fixed data set, of uniform play unless --data gives one. momle learns as player 0,
    against the others. The files go to DIR/learn/GAME-ALGORITHM, or to a folder beside it if that
    holds the answer to another question.
    """
    _require_suitable_options(algorithm)
    content = read_game(game)
    horizon = horizon_of(content, given["horizon"])
    pomg = content.to_pomg(horizon)
    rng = np.random.default_rng(given["seed"])
    options = Options(**{name: given[name] for name in Options.__dataclass_fields__})
    episodes = given["episodes"] or (10**6 if algorithm == "momle" else 10**8)
    question = {
        "game_sha256": file_digest(game_path(game)),
        "data_sha256": given["data"] and file_digest(given["data"]),
        "algorithm": algorithm,
        "horizon": horizon,
        "episodes": None if given["data"] else episodes,
        "replan": given["replan"],
        "seed": given["seed"],
        **asdict(options),
    }
    if algorithm == "momle":
        trace = learn_momle(pomg, episodes, options, rng)
    elif algorithm == "offline":
        trace = learn_offline(pomg, episodes, options, given["data"], given["save_data"], rng)
    else:
        every_episode = given["replan"] == "every-episode"
        trace = learn_online(pomg, algorithm, episodes, options, every_episode, rng)

    paper = "policy-regret" if algorithm == "momle" else "low-rank"
    checked = assumptions(summarise(content, horizon))[paper]
    failed = [assumption for assumption in checked if assumption.holds is False]
    name = Path(re.sub(r"(?i)\.gz$", "", game)).stem
    usual = out / "learn" / f"{name}-{algorithm}{'-as-printed' if options.as_printed else ''}"
    folder = folder_for(question, usual)
    figure = folder / "curve.svg"
    result = {
        "format": FORMAT,
        "game": game,
        "algorithm": algorithm,
        "as_printed": options.as_printed,
        "horizon": horizon,
        "seed": given["seed"],
        "settings": trace.settings,
        "failed_assumptions": [{"name": each.name, "why": each.why} for each in failed],
        "needs_shared_observations": trace.needs_shared_observations,
        "needs_shared_randomness": trace.needs_shared_randomness,
        "episodes": trace.episodes,
        **trace.curves,
        "uniform_gap": trace.uniform_gap,
        "values": trace.values,
        "remark": trace.remark,
        "figure": str(figure),
        "question": question,
    }
    # This comes first, because it marks the folder as taken.
    write_atomically(folder / RESULT_FILE, json.dumps(result, indent=1).encode() + b"\n")
    write_figure(_finding(trace), folder / "curve")
    if folder != usual:
        click.echo(f"These settings and files have a folder of their own: {folder}", err=True)
    if as_json:
        click.echo(json.dumps(result))
        return
    variant = "as printed" if options.as_printed else "repaired"
    click.echo(f"{algorithm}, {variant}, on {game} with horizon {horizon}")
    click.echo("\n".join([*_outcome(trace), ""]))
    for line in (*_caveats(trace, paper, failed), ""):
        click.echo(textwrap.fill(line, 88, subsequent_indent="    " * line.startswith(" ")))
    click.echo(f"{figure}\n{folder / RESULT_FILE}")


def _require_suitable_options(algorithm: str) -> None:
    source = click.get_current_context().get_parameter_source
    for name in sorted(set().union(*ALGORITHMS.values()) - ALGORITHMS[algorithm]):
        if source(name) is ParameterSource.COMMANDLINE:
            takers = ", ".join(each for each, options in ALGORITHMS.items() if name in options)
            raise InputError(f"--{name.replace('_', '-')} is for {takers}, not for {algorithm}")
    if source("data") is source("episodes") is ParameterSource.COMMANDLINE:
        raise InputError("--data fixes the number of episodes, so leave out --episodes")


def _finding(trace: Trace) -> Finding:
    """One run has no band, and settles no rate."""
    x = list(map(float, trace.episodes))
    series = [
        Series(name=name.replace("_", " "), x=x, mean=curve, low=curve, high=curve)
        for name, curve in trace.curves.items()
    ]
    y_label = " and ".join(each.name for each in series)
    if trace.uniform_gap is not None:
        y = [round(trace.uniform_gap, 12)] * len(x)
        series.append(Series(name="uniform play", x=x, mean=y, low=y, high=y, role="baseline"))
    return Finding(
        outcome="no power",
        reason="This is a single run.",
        x_label="episodes",
        y_label=y_label,
        series=series,
    )


def _outcome(trace: Trace) -> Iterator[str]:
    facts = {**trace.settings, "episodes": f"{trace.total:,}"}
    facts |= {name: f"{curve[-1]:.6g}" for name, curve in trace.curves.items()}
    if trace.values is not None:
        facts["players' values"] = ", ".join(f"{value:.6g}" for value in trace.values)
        facts["gap of uniform play"] = f"{trace.uniform_gap:.6g}"
    for name, value in facts.items():
        text = ("no", "yes")[value] if isinstance(value, bool) else value
        yield f"  {name.replace('_', ' '):<24}{text}"


def _caveats(trace: Trace, paper: str, failed: list[Assumption]) -> Iterator[str]:
    if failed:
        yield f"The game fails these assumptions of the {paper} paper:"
        yield from (f"  - {each.name}. {each.why}" for each in failed)
    else:
        yield f"The game fails no assumption of the {paper} paper that a game alone can settle."
    if trace.needs_shared_observations:
        yield (
            "The policy needs shared observations: a player's action depends on what others saw "
            "or did, so only a mediator can carry it out."
        )
    else:
        yield "The policy needs no shared observations: each player uses only its own."
    if trace.needs_shared_randomness:
        yield "The players' actions are correlated, so they need shared randomness."
    if trace.settings.get("bonus_still_clipped"):
        yield (
            "The bonus is still at its cap in places, so the gap may rise before it falls. Use "
            "more --episodes, or --parameters experiment."
        )
    if trace.remark:
        yield trace.remark
    if trace.uniform_gap is None:
        yield (
            "The regret is against the best of the policies tried, which see only the step and "
            "the latest observation. Any other players are one opponent that reacts to them."
        )
    else:
        yield "The gap is the most that one player gains by deviating, seeing the joint history."

"""Offline data sets as JSON files. docs/ovi.md describes the format."""

import hashlib
from math import inf, prod
from pathlib import Path
from typing import Annotated

import msgspec
import numpy as np

from theorycheck.arithmetic import Array, to_float
from theorycheck.arithmetic.recompile.library import in_floats
from theorycheck.arithmetic.text import TOO_DEEP
from theorycheck.errors import InputError
from theorycheck.games.windows import WindowGame
from theorycheck.learners.ovi.loop import MAX_EPISODES
from theorycheck.learners.ovi.offline import Dataset

FORMAT = 1

Natural = Annotated[int, msgspec.Meta(ge=0, le=MAX_EPISODES)]


class _Version(msgspec.Struct):
    format: int


class _Transition(msgspec.Struct, forbid_unknown_fields=True):
    step: Natural
    window: list[Natural]
    action: Natural
    next: Natural
    count: Natural = 1


class _File(msgspec.Struct, forbid_unknown_fields=True, kw_only=True):
    format: int
    horizon: int
    actions: list[int]
    omega: float
    #: Left out by those who write the file themselves.
    game: str | None = None
    transitions: list[_Transition]


def save_dataset(dataset: Dataset, game: WindowGame, path: Path | str) -> None:
    transitions = [
        _Transition(h, game.labels[h][x].tolist(), a, o, int(table[x, a, o]))
        for h, table in enumerate(dataset.counts)
        for x, a, o in np.argwhere(table).tolist()
    ]
    content = _File(
        format=FORMAT,
        horizon=game.horizon,
        actions=list(game.actions),
        omega=float(dataset.omega),
        game=_fingerprint(game),
        transitions=transitions,
    )
    try:
        Path(path).write_bytes(msgspec.json.encode(content) + b"\n")
    except OSError as error:
        raise InputError(f"{path}: cannot write the data set: {error.strerror}") from error


@in_floats
def load_dataset(path: Path | str, game: WindowGame) -> Dataset:
    """Read a data set, and refuse it unless it could have come from this game."""
    try:
        return _dataset(_read(Path(path)), game)
    except OSError as error:
        raise InputError(f"{path}: cannot read the data set: {error.strerror}") from error
    except (msgspec.DecodeError, UnicodeError) as error:
        raise InputError(f"{path}: not a data set: {error}") from error
    except RecursionError:
        raise InputError(f"{path}: not a data set: {TOO_DEEP}") from None
    except InputError as error:
        raise InputError(f"{path}: {error}") from error


def _read(path: Path) -> _File:
    text = path.read_text(encoding="utf-8-sig")
    if not text.strip():
        raise InputError("the data set is empty")
    # Not strict, because data frames write a count as 3.0.
    version = msgspec.json.decode(text, type=_Version, strict=False).format
    if version != FORMAT:
        raise InputError(f"the data set has format {version}, and this version reads {FORMAT}")
    return msgspec.json.decode(text, type=_File, strict=False)


def _dataset(content: _File, game: WindowGame) -> Dataset:
    if not any(transition.count for transition in content.transitions):
        raise InputError("the data set is empty: it has no transitions")
    for name, given, needed in (
        ("horizon", content.horizon, game.horizon),
        ("actions", content.actions, list(game.actions)),
    ):
        if given != needed:
            raise InputError(f"the data set has {name} {given}, but the game has {needed}")
    if content.game not in (None, _fingerprint(game)):
        raise InputError("the data set was recorded on another game, or with another window")
    if not prod(game.actions) - 1e-9 <= content.omega < inf:
        raise InputError(f"omega must be at least the number of joint actions, not {content.omega}")

    totals = [0] * len(game.law)
    counts: list[Array] = [np.zeros(law.shape, dtype=np.int64) for law in game.law]
    rows = [{tuple(label): x for x, label in enumerate(step.tolist())} for step in game.labels]
    for index, transition in enumerate(content.transitions):
        h, a, o = transition.step, transition.action, transition.next
        x = rows[h].get(tuple(transition.window)) if h < len(counts) else None
        if x is None or a >= counts[h].shape[1] or o >= counts[h].shape[2]:
            raise InputError(f"transition {index} has a step, window or index that the game lacks")
        if game.law[h][x, a, o] == 0:
            raise InputError(f"transition {index} cannot happen in this game")
        totals[h] += transition.count
        if totals[h] > MAX_EPISODES:
            raise InputError(f"transition {index} takes step {h} past 1e15 episodes")
        counts[h][x, a, o] += transition.count
    if len(set(totals)) > 1:
        raise InputError(f"every step needs the same number of transitions, not {totals}")
    return Dataset(counts, totals[0], content.omega)


def _fingerprint(game: WindowGame) -> str:
    # Single precision, so that the last bits of a sum do not matter.
    laws = [to_float(law).astype("<f4").tobytes() for law in (game.initial, *game.law)]
    return hashlib.sha256(b"".join(laws)).hexdigest()[:16]

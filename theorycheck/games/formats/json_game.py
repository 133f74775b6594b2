"""The JSON format for general-sum POMGs: the arrays of a `POMG` as nested lists."""

import json
import re
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

from theorycheck.arithmetic import Array, Number, exact
from theorycheck.arithmetic.recompile.library import in_floats
from theorycheck.arithmetic.text import MAX_DEPTH, TOO_DEEP, quoted
from theorycheck.errors import InputError
from theorycheck.games.formats.source import (
    MAX_HORIZON,
    MAX_PLAYERS,
    Fault,
    Source,
    convert,
    count,
    expected,
    normalise,
    rational,
)
from theorycheck.games.kernels import require_room
from theorycheck.games.pomg import POMG

FORMAT = "pomg-1"
ARRAYS = ("initial", "emissions", "transitions", "rewards")
REQUIRED = ("format", "horizon", *ARRAYS)

#: A key, then indices.
Place = tuple[str | int, ...]
_TOKEN = re.compile(r'"(?:[^"\\]++|\\.)*+"|[\[\]{},]|[^\s\[\]{},:"]+')


@dataclass(frozen=True, eq=False)
class JsonGame:
    """The arrays of a `POMG`, as rationals. A step axis of length 1 stands for every step."""

    horizon: int
    initial: Array
    emissions: Array
    transitions: Array
    rewards: Array

    @in_floats
    def to_pomg(self, horizon: int, exact: bool = False) -> POMG:
        """The first `horizon` steps. A game whose steps are all alike can also be prolonged."""
        given = max(len(self.emissions), len(self.transitions), self.rewards.shape[1])
        if 1 < given < horizon:
            raise InputError(f"the game has {given} different steps, too few for {horizon}")
        largest = max(self.emissions[0].size, self.transitions[0].size)
        require_room(horizon * largest, f"{horizon} steps of the game", exact=exact)
        emissions, transitions = (
            np.broadcast_to(convert(kernel[:horizon], exact), (horizon, *kernel.shape[1:]))
            for kernel in (self.emissions, self.transitions)
        )
        rewards = convert(self.rewards[:, :horizon], exact)
        return POMG(convert(self.initial, exact), emissions, transitions, rewards)


class _Misplaced(Fault):
    def __init__(self, place: Place, message: object) -> None:
        key, *indices = place or ("the file",)
        super().__init__(f"{key}{''.join(f'[{index}]' for index in indices)}: {message}")
        self.place = place


def read_json(source: Source) -> JsonGame:
    try:
        # Numbers stay text until they are read exactly.
        document = json.loads(source.text, parse_float=str, parse_int=str, parse_constant=str)
        return _game(document)
    except json.JSONDecodeError as error:
        raise source.error(error.pos, f"expected valid JSON: {error.msg}") from None
    except RecursionError:
        raise source.error(0, f"expected a game, but {TOO_DEEP}") from None
    except _Misplaced as fault:
        places = (offset for place, offset in _values(source.text) if place == fault.place)
        raise source.error(next(places, 0), fault) from None


def _game(document: Any) -> JsonGame:
    if not isinstance(document, dict) or document.get("format") != FORMAT:
        raise _Misplaced(("format",), f'expected an object with "format": "{FORMAT}"')
    for key in document:
        if key not in (*REQUIRED, "description"):
            raise _Misplaced((key,), f"expected description or one of {', '.join(REQUIRED)}")
    for key in REQUIRED:
        if key not in document:
            raise _Misplaced((), f"expected the key {quoted(key)}")
    try:
        H = count(_text(document["horizon"]).removesuffix(".0"), "steps", MAX_HORIZON)
    except Fault as fault:
        raise _Misplaced(("horizon",), fault) from None

    initial, emissions, transitions, rewards = (_array(document[key], key) for key in ARRAYS)
    S, n = len(initial), max(1, emissions.ndim - 2)
    _require_shape(initial, "initial", "states", [()])
    _require_shape(emissions, "emissions", "steps, states, O1, ..., On", [(1, H), (S,), *[()] * n])
    allowed = [(1, H), (S,), *[()] * n, (S,)]
    _require_shape(transitions, "transitions", "steps, states, A1, ..., An, states", allowed)
    full = (n, H, S, *emissions.shape[2:], *transitions.shape[2:-1])
    axes = "players, steps, states, O1, ..., On, A1, ..., An"
    _require_shape(rewards, "rewards", axes, [(1, size) for size in full])
    return JsonGame(
        H,
        _distributions(initial, "initial", 0),
        _distributions(emissions, "emissions", 2),
        _distributions(transitions, "transitions", 2 + n),
        rewards,
    )


def _text(value: Any) -> str:
    return value if isinstance(value, str) else json.dumps(value)


def _array(nested: Any, key: str) -> Array:
    shape, first = [], nested
    while isinstance(first, list) and first:
        shape.append(len(first))
        first = first[0]
    if len(shape) >= MAX_DEPTH:
        raise _Misplaced((key,), TOO_DEEP)
    if not 1 <= len(shape) <= 3 + 2 * MAX_PLAYERS:
        raise _Misplaced(
            (key,), f"expected nested lists of numbers, for 1 to {MAX_PLAYERS} players"
        )
    return np.fromiter(_numbers(nested, shape, (key,)), dtype=object).reshape(shape)


def _numbers(nested: Any, shape: list[int], place: Place) -> Iterator[Number]:
    if not shape:
        try:
            yield rational(_text(nested))
        except Fault as fault:
            raise _Misplaced(place, fault) from None
    elif not isinstance(nested, list) or len(nested) != shape[0]:
        raise _Misplaced(place, f"expected a list of {shape[0]}, like the first at this depth")
    else:
        for index, inner in enumerate(nested):
            yield from _numbers(inner, shape[1:], (*place, index))


def _require_shape(array: Array, key: str, axes: str, allowed: list[tuple[int, ...]]) -> None:
    """`allowed` lists the lengths that each axis may have; none listed means any."""
    pairs = zip(array.shape, allowed, strict=False)
    if array.ndim != len(allowed) or any(sizes and size not in sizes for size, sizes in pairs):
        wanted = ", ".join(" or ".join(map(str, sorted(set(sizes)))) or "any" for sizes in allowed)
        raise _Misplaced((key,), f"expected ({axes}) = ({wanted}), found {array.shape}")


def _distributions(kernel: Array, key: str, given: int) -> Array:
    """Normalise over all axes after the first `given`."""
    for index in np.argwhere(kernel < 0)[:1].tolist():
        raise _Misplaced((key, *index), expected("a probability", str(kernel[*index])))
    rows = kernel.reshape(*kernel.shape[:given], -1)
    for index in np.ndindex(rows.shape[:-1]):
        try:
            normalise(rows[*index, :])
        except Fault as fault:
            raise _Misplaced((key, *index), f"the probabilities {fault}") from None
    return rows.reshape(kernel.shape)


def _values(text: str) -> Iterator[tuple[Place, int]]:
    """The place and the offset of each value in valid JSON, which `json` does not keep."""
    place: list[Any] = []
    for token in _TOKEN.finditer(text):
        if token[0] in ("]", "}"):
            place.pop()
        elif token[0] == ",":
            place[-1] = place[-1] + 1 if isinstance(place[-1], int) else None
        elif place and place[-1] is None:
            place[-1] = json.loads(token[0])
        else:
            yield tuple(place), token.start()
            if token[0] in ("[", "{"):
                place.append(0 if token[0] == "[" else None)


@in_floats
def write_json(game: POMG, path: Path | str, description: str = "") -> None:
    """Save a game. Rationals are kept exactly, and floats as their shortest decimals."""
    fields = {"format": FORMAT, "description": description, "horizon": game.horizon}
    lines = [f'  "{key}": {json.dumps(value)}' for key, value in fields.items() if value]
    lines += [f'  "{key}": {_nested(getattr(game, key), "  ")}' for key in ARRAYS]
    Path(path).write_text("{\n" + ",\n".join(lines) + "\n}\n", encoding="utf-8")


def _nested(array: Array, indent: str) -> str:
    """Small blocks on one line, and larger ones with an item a line."""
    if array.ndim == 1 or array.size <= 8:
        return json.dumps(array.tolist(), default=_fraction)
    items = ",\n".join(f"{indent}  {_nested(item, indent + '  ')}" for item in array)
    return f"[\n{items}\n{indent}]"


def _fraction(number: Number) -> int | str:
    if not exact(number).is_rational:
        raise InputError(f"only rational numbers can be saved exactly, not {number}")
    fraction = exact(number).as_fraction()
    return int(fraction) if fraction.denominator == 1 else str(fraction)

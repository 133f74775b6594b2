"""A small game as a diagram: a card for each state that can be reached at each step."""

from dataclasses import dataclass, field
from typing import Any

import numpy as np

from theorycheck.findings.numbers import short
from theorycheck.report.figures.drawing import Drawing, Sheet, text_width
from theorycheck.report.palette import BLUE, MUTED, RULE

FONT, LINE, GAP = 8, 10, 30
#: Past these, tables are easier to read than a diagram.
MAX_WIDTH, MAX_HEIGHT = 640, 340

_PARTS = ("initial", "emissions", "joint_emissions", "transitions", "replies", "moves")


@dataclass
class _Card:
    title: str
    seen: list[str]
    #: Each way out: its action and chance in words, and the next state.
    exits: list[tuple[str, int]] = field(default_factory=list)
    top: float = 0

    @property
    def lines(self) -> list[str]:
        return [self.title, *self.seen, *(words for words, _ in self.exits)]

    @property
    def height(self) -> float:
        return LINE * len(self.lines) + 5


def game_diagram(parts: dict[str, Any]) -> Drawing | None:
    """None unless the parts are those of a game, and it is small enough to draw."""
    kernels = _kernels(parts)
    if kernels is None:
        return None
    steps = _cards(*kernels)
    if len(steps) < 2 or not all(steps):
        return None
    widths = [
        max(text_width(line, FONT) + 6 for card in step.values() for line in card.lines)
        for step in steps
    ]
    heights = [sum(card.height + 8 for card in step.values()) for step in steps]
    width, height = sum(widths) + GAP * (len(steps) - 1) + 2, max(heights) + 12
    if width > MAX_WIDTH or height > MAX_HEIGHT:
        return None

    for step, used in zip(steps, heights, strict=True):
        top = 16 + (max(heights) - used) / 2
        for card in step.values():
            card.top, top = top, top + card.height + 8
    sheet = Sheet()
    data: list[tuple[object, ...]] = [("step", "state", "action and chance", "next state")]
    for h, step in enumerate(steps):
        left = 1 + sum(widths[:h]) + GAP * h
        sheet.text((left + widths[h] / 2, 9), f"step {h}", FONT, text_anchor="middle", fill=MUTED)
        for state, card in step.items():
            _draw(sheet, card, left, widths[h])
            for row, (words, following) in enumerate(card.exits, start=1 + len(card.seen)):
                start = (left + widths[h], card.top + LINE * row + 8)
                sheet.link(start, (start[0] + GAP, steps[h + 1][following].top + 7), BLUE)
                data.append((h, state, words, following))
    return sheet.finish(width, height, data)


def _kernels(parts: dict[str, Any]) -> tuple[Any, Any, Any, str] | None:
    """initial (S,), events (H, S, ...), transitions (H - 1 or H, S, A..., S), and an event's verb.

    A game's events are its emissions. A relay's are its opponent's replies, which make its moves.
    """
    try:
        arrays = {name: np.array(parts[name], dtype=str) for name in _PARTS if name in parts}
    except ValueError:  # ragged
        return None
    match arrays:
        case {"initial": initial, "emissions": events, "transitions": transitions}:
            verb = "shows"
        case {"initial": initial, "joint_emissions": events, "transitions": transitions}:
            verb = "shows pair" if transitions.ndim == 5 else "shows"
        case {"initial": initial, "replies": events, "moves": moves} if moves.ndim == 3:
            transitions, verb = np.repeat(moves[:, None], initial.size, axis=1), "opponent plays"
        case _:
            return None
    if initial.ndim != 1 or events.ndim < 3 or transitions.ndim < 3:
        return None
    states = {len(initial), events.shape[1], transitions.shape[1], transitions.shape[-1]}
    fits = len(states) == 1 and len(transitions) >= len(events) - 1 and transitions.size
    return (initial, events, transitions, verb) if fits else None


def _cards(initial: Any, events: Any, transitions: Any, verb: str) -> list[dict[int, _Card]]:
    steps = []
    reached = {int(state) for state in np.flatnonzero(initial != "0")}
    for h, event in enumerate(events):
        step = {}
        for state in sorted(reached):
            title = f"state {state}" + (_chance(initial[state]) if h == 0 else "")
            seen = [f"{verb} {_joint(o)}{_chance(p)}" for o, p in _support(event[state])]
            is_last = h == len(events) - 1
            step[state] = _Card(title, seen, [] if is_last else _exits(transitions[h, state]))
        steps.append(step)
        reached = {following for card in step.values() for _, following in card.exits}
    return steps


def _exits(kernel: Any) -> list[tuple[str, int]]:
    """kernel: (A_1, ..., A_n, S). A player whose action makes no difference is shown as a dot."""
    idle = [bool((kernel == kernel.take([0], axis)).all()) for axis in range(kernel.ndim - 1)]
    reduced = kernel[tuple(slice(1) if is_idle else slice(None) for is_idle in idle)]
    exits = []
    for (*action, following), chance in _support(reduced):
        played = ["·" if is_idle else a for a, is_idle in zip(action, idle, strict=True)]
        words = "any action" if all(idle) else f"action {_joint(played)}"
        exits.append((words + _chance(chance), following))
    return exits


def _support(kernel: Any) -> list[tuple[list[int], str]]:
    return [(index, kernel[tuple(index)]) for index in np.argwhere(kernel != "0").tolist()]


def _joint(parts: list[Any]) -> str:
    return str(parts[0]) if len(parts) == 1 else f"({', '.join(map(str, parts))})"


def _chance(probability: str) -> str:
    return "" if probability == "1" else f": {short(probability, 13, digits=3)}"


def _draw(sheet: Sheet, card: _Card, left: float, width: float) -> None:
    shape = {"x": left, "y": card.top, "width": width, "height": card.height, "rx": 3}
    sheet.add("rect", **shape, fill="#f7f7f5", stroke=RULE, stroke_width=0.7)
    for row, words in enumerate(card.lines):
        y = card.top + LINE * (row + 1) + 0.5
        if row > len(card.seen):
            sheet.text((left + width - 4, y), words, FONT, text_anchor="end", fill="#004a75")
        elif row:
            sheet.text((left + 4, y), words, FONT, fill=MUTED)
        else:
            sheet.text((left + 4, y), words, FONT, font_weight="bold")

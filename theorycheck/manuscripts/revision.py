"""How a new version of a paper differs from the one that was imported."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from difflib import SequenceMatcher

from theorycheck.manuscripts.model import Statement

#: Statements with other labels are the same result if they share this much of their wording.
_ALIKE = 0.75
_MOST_WORDS = 1000


@dataclass
class Revision:
    #: From an earlier label to today's. A removed result gives up a label that is used again.
    renumbered: dict[str, str] = field(default_factory=dict)
    #: From today's label to what has changed in its wording.
    changed: dict[str, str] = field(default_factory=dict)
    removed: list[str] = field(default_factory=list)
    new: list[Statement] = field(default_factory=list)
    #: How many statements are the same, or nearly.
    recognised: int = 0


def _words(text: str) -> list[str]:
    """Without the spacing and the numbers of equations, which change when other things do."""
    return re.findall(r"\\?[^\W\d_]+|\S", re.sub(r"(?<=\s)\((\w\.)?\d+\)", "", text))


def is_same(before: str, after: str) -> bool:
    return "".join(_words(before)) == "".join(_words(after))


def _likeness(before: list[str], after: list[str]) -> float:
    matcher = SequenceMatcher(None, before[:_MOST_WORDS], after[:_MOST_WORDS], autojunk=False)
    return matcher.ratio() if matcher.quick_ratio() >= _ALIKE else 0


def _difference(before: str, after: str) -> str:
    old, new = before.split(), after.split()
    edits = [
        f'"{" ".join(old[a:b])}" is now "{" ".join(new[c:d])}"'
        for tag, a, b, c, d in SequenceMatcher(None, old, new).get_opcodes()
        if tag != "equal"
    ]
    return "; ".join(edits)


def _pairs(earlier: Mapping[str, str], current: Mapping[str, str]) -> dict[str, str]:
    """From earlier labels to those of today's statements with the same wording, or nearly."""
    old = {label: _words(text) for label, text in earlier.items() if text}
    new = {label: _words(text) for label, text in current.items()}
    pairs = {label: label for label in old if old[label] == new.get(label)}
    for is_exact in (True, False):
        left = [(a, b) for a in old.keys() - pairs for b in new.keys() - set(pairs.values())]
        scores = {
            (a, b): old[a] == new[b] if is_exact else _likeness(old[a], new[b]) for a, b in left
        }
        for a, b in sorted(left, key=lambda p: (-scores[p] - 0.05 * (p[0] == p[1]), p)):
            if scores[a, b] >= _ALIKE and a not in pairs and b not in pairs.values():
                pairs[a] = b
    return pairs


def compare(earlier: Mapping[str, str], statements: list[Statement]) -> Revision:
    """`earlier` maps each label to its text, or to "" if that was not kept."""
    current = {each.label: each.text for each in statements}
    pairs = _pairs(earlier, current)
    revision = Revision(recognised=len(pairs))
    for label, text in earlier.items():
        if label not in pairs and label in current and label not in pairs.values():
            pairs[label] = label
        if label not in pairs:
            revision.removed.append(label)
            if label in current:
                revision.renumbered[label] = _former(label, earlier)
            continue
        if pairs[label] != label:
            revision.renumbered[label] = pairs[label]
        if text and not is_same(text, current[pairs[label]]):
            revision.changed[pairs[label]] = _difference(text, current[pairs[label]])
    revision.new = [each for each in statements if each.label not in pairs.values()]
    return revision


def _former(label: str, taken: Mapping[str, str]) -> str:
    while label in taken:
        label = f"Former {label}"
    return label

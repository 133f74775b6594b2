"""\\label and \\ref. A reference may point ahead, so it stays a mark until the end."""

import re
from dataclasses import dataclass

from theorycheck.manuscripts.citations import OWN, OWN_END
from theorycheck.manuscripts.model import Passage

#: The commands that leave a mark: one prints a number, one a noun too, and one nothing.
COMMANDS = ("\\ref", "\\@namedref", "\\@mention")

_MARK = re.compile("\ue002([012])([^\ue002\ue003]*)\ue003")


def mark(command: str, key: str) -> str:
    return f"\ue002{COMMANDS.index(command)}{key}\ue003"


def unprinted(text: str) -> str:
    """Only the references in a text, as mentions."""
    return "".join(mark("\\@mention", key) for _, key in _MARK.findall(text))


@dataclass
class Anchor:
    """Something that has a number."""

    noun: str
    number: str


@dataclass
class Target:
    anchor: Anchor
    #: The passage in which the label stands.
    passage: Passage


class References(dict[str, Target]):
    def _targets(self, found: re.Match[str]) -> list[Target | None]:
        keys = [found[2]] if found[2] in self else found[2].split(",")
        return [self.get(key.strip()) for key in keys]

    def printed(self, text: str) -> str:
        def words(found: re.Match[str]) -> str:
            anchors = [each.anchor if each else Anchor("", "??") for each in self._targets(found)]
            shown = [(a.number, f"{a.noun} {a.number}".strip(), "") for a in anchors]
            return " and ".join(filter(None, (each[int(found[1])] for each in shown)))

        # A restated theorem's number is itself a reference.
        return _MARK.sub("??", _MARK.sub(words, _MARK.sub(words, text)))

    def as_citations(self, text: str) -> str:
        """With each reference to a statement, or to an equation or item in one, as its label."""

        def labels(found: re.Match[str]) -> str:
            statements = [each and each.passage.statement for each in self._targets(found)]
            return ", ".join(OWN + each.label + OWN_END if each else "?" for each in statements)

        return _MARK.sub(labels, text)

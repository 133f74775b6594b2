"""Which proof belongs to which statement, and so what each result uses."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import pairwise

from theorycheck.errors import InputError
from theorycheck.manuscripts.citations import (
    announced,
    cited,
    cited_equations,
    introduced,
    proved_by_proof,
    proved_in_section,
)
from theorycheck.manuscripts.model import ASIDES, KINDS, Passage, Statement

MOST_RESULTS = 2000

#: A heading that is about the last such result.
_UNNAMED = re.compile(
    r"(?i)^(?:[\w.]{1,6} )?proof(?: of (?:the )?(?:main )?(theorem|lemma|result))?$"
)
_UNPROVED_KINDS = ("Definition", "Assumption", *ASIDES)


def linked(passages: list[Passage]) -> list[Statement]:
    """Each numbered statement once, where it is first made, with its `uses` filled in."""
    statements: dict[str, Statement] = {}
    equations: dict[str, str] = {}
    for statement in (passage.statement for passage in passages if passage.statement):
        statements.setdefault(statement.label, statement)
        equations |= dict.fromkeys(statement.equations, statement.label)
    statements.pop("", None)
    known = list(statements)
    if len(known) > MOST_RESULTS:
        raise InputError(f"the paper has more than the limit of {MOST_RESULTS:,} numbered results")

    cites: dict[str, set[str]] = {label: set() for label in known}
    for passage, owners in _with_owners(passages, known):
        if passage.statement:
            found = [passage.statement.label] * (passage.statement.kind not in ASIDES)
        else:
            found = cited(passage.text, known)
            found += [equations.get(number, "") for number in cited_equations(passage.text)]
        for owner in filter(None, owners):
            cites[owner].update(label for label in found if label and label not in owners)

    for label, statement in statements.items():
        used = list(cites[label])
        for each in used:  # A claim is not imported, so what it uses counts for its user.
            if statements[each].kind not in KINDS:
                used += cites[each] - set(used)
        kept = {each for each in used if statements[each].kind in KINDS} - {label}
        statement.uses = sorted(kept, key=known.index)
    return list(statements.values())


def dependants(statements: list[Statement]) -> dict[str, list[str]]:
    """From each label to the results that rest on it, at any remove, in the paper's order."""
    users: dict[str, set[str]] = {each.label: set() for each in statements}
    for each in statements:
        for label in each.uses:
            users[label].add(each.label)
    found = {}
    for label in users:
        reached, fresh = {label}, {label}
        while fresh := set().union(*(users[each] for each in fresh)) - reached:
            reached |= fresh
        found[label] = [other for other in users if other in reached and other != label]
    return found


def _marked_off(passages: list[Passage]) -> set[int]:
    """The positions of the proofs that have an end mark. Only those can hold a lemma."""
    closed: set[int] = set()
    starts: list[int] = []
    for position, passage in enumerate(passages):
        if passage.role == "proof":
            starts.append(position)
        elif passage.role == "end" and starts:
            closed.add(starts.pop())
        elif passage.role == "heading":
            starts.clear()
    return closed


@dataclass
class _Context:
    """What is being proved at some point of the paper. Each entry is a list of labels."""

    #: By the level of the heading, as in "B.2 Proof of Theorem 1".
    sections: dict[int, list[str]] = field(default_factory=dict)
    #: The open proofs that have an end mark, outermost first.
    proofs: list[list[str]] = field(default_factory=list)
    #: A proof without an end mark. It lasts to the next statement, proof or heading.
    loose: list[str] = field(default_factory=list)
    #: The statements that still lack a proof, and how many of them precede the last heading.
    waiting: list[str] = field(default_factory=list)
    earlier: int = 0
    latest: list[str] = field(default_factory=list)

    @property
    def section(self) -> list[str]:
        return next((labels for labels in reversed(self.sections.values()) if labels), [])

    @property
    def owners(self) -> list[str]:
        return self.loose or (self.proofs[-1] if self.proofs else self.section)

    def enter(self, heading: Passage, known: list[str]) -> None:
        labels = proved_in_section(heading.text, known)
        if unnamed := _UNNAMED.search(heading.text):
            kind = (unnamed[1] or "").title().replace("Result", "Theorem")
            labels = [label for label in self.waiting if label.startswith(kind)][-1:]
        above = {level: each for level, each in self.sections.items() if level < heading.level}
        self.sections = above | {heading.level: labels}
        self.loose, self.latest, self.earlier = [], [], len(self.waiting)

    def owners_of_unnamed(self, opening: str, follows_statement: bool) -> list[str]:
        if follows_statement:
            return self.waiting[-1:]
        if re.match(r"(?i)\W*proof of (part|step|case|item|\W|\d)", opening) and self.latest:
            return self.owners or self.latest
        return self.owners or self.waiting[self.earlier :][-1:] or self.latest


def _with_owners(passages: list[Passage], known: list[str]) -> Iterator[tuple[Passage, list[str]]]:
    """The passages that are part of a proof, each with the labels of what that proves."""
    closed, context, follows_statement = _marked_off(passages), _Context(), False
    written = [(n, each) for n, each in enumerate(passages) if each.text or each.statement]
    openings = {n for (_, before), (n, _) in pairwise(written) if before.role == "heading"}
    lead_ins = {
        n: before.text for (_, before), (n, _) in pairwise(written) if before.role == "prose"
    }
    for position, passage in enumerate(passages):
        if passage.statement:
            # Where no mark ends a proof, a claim is part of it, and a lemma comes after it.
            context.loose = context.loose if passage.statement.kind == "Claim" else []
            if (context.loose or context.proofs) and passage.statement.kind not in _UNPROVED_KINDS:
                yield passage, context.owners
            if passage.statement.kind not in _UNPROVED_KINDS:
                context.waiting.append(passage.statement.label)
                follows_statement = True
            continue
        if passage.role == "heading":
            context.enter(passage, known)
            follows_statement = False
            continue
        if passage.role == "prose" and position in openings and not context.section:
            context.sections[max(context.sections)] = announced(passage.text, known)
        if passage.role == "proof":
            owners = proved_by_proof(passage.text, known)
            owners = owners or introduced(lead_ins.get(position, ""), known)
            owners = owners or context.owners_of_unnamed(passage.text, follows_statement)
            context.waiting = [label for label in context.waiting if label not in owners]
            context.earlier = min(context.earlier, len(context.waiting))
            context.latest, follows_statement = owners, False
            context.loose = [] if position in closed else owners
            context.proofs += [owners] * (position in closed)
        if passage.role == "end":
            context.loose, context.proofs = [], context.proofs[:-1]
        elif context.owners:
            yield passage, context.owners

"""Where each result of the paper stands, given the verdicts on its claims and on what it uses."""

import re
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field
from enum import Enum

from theorycheck.findings.words import unique
from theorycheck.results import WORST_FIRST, ClaimResult, Note, Results, Stub, StudyResult, Verdict

Check = ClaimResult | StudyResult
PASSED = ("survived", "consistent")

#: The kinds of reading that are neither a plea nor a repair, closest to the letter first.
_LITERAL_FIRST = ("printed", "qualified", "other")


class Standing(Enum):
    """Worst first. A result has the first standing that applies to it."""

    REFUTED = "statement refuted as printed", "refuted"
    READING = "statement refuted under a named reading", "reading"
    STEP = "only a proof step refuted", "step"
    SUSPICIOUS = "suspicious, but not refuted", "suspicious"
    INCONSISTENT = "inconsistent with a study, but not refuted", "suspicious"
    ERROR = "a check ended in an error", "error"
    VACUOUS = "vacuous", "vacuous"
    DEPENDS = "not refuted, but depends on something refuted", "depends"
    INCONCLUSIVE = "inconclusive", "inconclusive"
    UNTESTED = "survived, but untested", "inconclusive"
    SURVIVED = "survived", "survived"
    INDIRECT = "checked only through steps, repairs or studies", "none"
    NOTE = "not checked; see the note", "none"
    STUB = "not yet checked", "none"
    UNCHECKED = "no check", "none"
    NOT_RUN = "no check in this run", "none"

    def __init__(self, words: str, tone: str) -> None:
        self.words = words
        self.tone = tone


@dataclass(eq=False)
class PaperResult:
    """A lemma, theorem or equation of the paper, with everything that bears its label."""

    label: str
    claims: list[ClaimResult] = field(default_factory=list)
    studies: list[StudyResult] = field(default_factory=list)
    notes: list[Note] = field(default_factory=list)
    stubs: list[Stub] = field(default_factory=list)
    standing: Standing = Standing.UNCHECKED
    #: The labels that the paper's proof uses directly, outside this result.
    uses: list[str] = field(default_factory=list)
    #: The refuted statements and steps that it uses, at any remove, nearest first.
    rests_on: list[str] = field(default_factory=list)
    #: The results that rest on a refuted claim of this one.
    dependants: list[str] = field(default_factory=list)

    @property
    def checks(self) -> list[Check]:
        return [*self.claims, *self.studies]

    @property
    def is_empty(self) -> bool:
        return not (self.checks or self.notes or self.stubs)

    @property
    def telling(self) -> list[ClaimResult]:
        """The claims whose verdicts count for or against the paper."""
        return [c for c in self.claims if c.reading_kind != "repaired" and not self.is_variant(c)]

    @property
    def refutations(self) -> list[ClaimResult]:
        """Statements before steps, and the printed reading before others."""
        refuted = [claim for claim in self.telling if claim.verdict == "refuted"]
        refuted.sort(key=lambda claim: natural_order(claim.label))
        return sorted(refuted, key=lambda c: (c.scope == "step", c.reading_kind != "printed"))

    @property
    def adverse(self) -> list[Check]:
        """All that speaks against it, gravest first."""
        doubts = [c for v in ("suspicious", "vacuous") for c in self.telling if c.verdict == v]
        failed = [study for study in self.studies if study.outcome == "inconsistent"]
        return [*self.refutations, *doubts, *(s for s in failed if s.reading_kind != "repaired")]

    def closer_readings(self, claim: ClaimResult) -> list[ClaimResult]:
        """The claims on the same statement that keep closest to the letter, if any are closer."""
        if claim.reading_kind not in _LITERAL_FIRST:
            return []
        alike = [c for c in self.claims if (c.label, c.scope) == (claim.label, claim.scope)]
        for kind in _LITERAL_FIRST[: _LITERAL_FIRST.index(claim.reading_kind)]:
            if found := [other for other in alike if other.reading_kind == kind]:
                return found
        return []

    def is_variant(self, claim: ClaimResult) -> bool:
        """Whether it is just another reading of something that survived as printed."""
        return {other.verdict for other in self.closer_readings(claim)} == {"survived"}

    def column_of(self, check: Check) -> str:
        """A qualified reading stands in for the printed one only where there is no such claim."""
        if check.reading_kind != "qualified":
            return check.reading_kind
        return (
            "other" if isinstance(check, ClaimResult) and self.closer_readings(check) else "printed"
        )

    def relatives(self, claim: ClaimResult, *kinds: str) -> list[ClaimResult]:
        """The claims that read the same statement or step in another way.

        Those with the same label, or failing that those about the whole result or a part of it.
        """
        others = [c for c in self.claims if c is not claim and c.reading_kind in kinds]
        same = [c for c in others if c.label == claim.label]
        near = same or [c for c in others if self.label in (c.label, claim.label)]
        return [c for c in near if c.scope == claim.scope] or near

    def part(self, label: str) -> "PaperResult":
        """What a proof relies on when it uses this label: the whole result, or one part."""
        if label == self.label:
            return self
        return PaperResult(
            label,
            [claim for claim in self.claims if claim.label == label],
            [study for study in self.studies if study.label == label],
            [note for note in self.notes if note.label == label],
        )

    def cited(self) -> list[str]:
        """The labels that the paper's proof uses. A repair's proof is not the paper's."""
        claims = [claim for claim in self.claims if claim.reading_kind != "repaired"]
        users: list[ClaimResult | Note | Stub] = [*claims, *self.notes, *self.stubs]
        return unique(label for user in users for label in user.uses)


@dataclass(frozen=True)
class Box:
    """In the graph of what uses what: a result, or a part of one that a proof uses alone."""

    result: PaperResult
    standing: Standing
    #: If it is refuted, the other results that the arrows lead to.
    dependants: list[str]


def is_equation(label: str) -> bool:
    """A numbered equation is itself a step, so a step that bears its label is the whole of it."""
    return re.match(r"Eq(uation|n?s?\b)", label) is not None


def worst(claims: Iterable[ClaimResult]) -> Verdict:
    return min((claim.verdict for claim in claims), key=WORST_FIRST.index)


def verdict_of(check: Check) -> str:
    if isinstance(check, ClaimResult):
        return check.verdict
    return "error" if check.error else check.outcome


class Audit:
    """The paper's results in its own order, and then those that it does not number."""

    def __init__(self, results: Results) -> None:
        self._statements = results.statements
        self.results = {label: PaperResult(label) for label in results.statements}
        for claim in results.claims:
            self.owner(claim.label).claims.append(claim)
        for study in results.studies:
            self.owner(study.label).studies.append(study)
        for note in results.notes:
            self.owner(note.label).notes.append(note)
        for stub in results.stubs:
            self.owner(stub.label).stubs.append(stub)
        cited = unique(label for result in self.results.values() for label in result.cited())
        for label in cited + results.main_results:
            self.owner(label)
        unnumbered = sorted(self.results.keys() - set(results.statements), key=natural_order)
        self.results = {label: self.results[label] for label in results.statements + unnumbered}

        labels = unique([*self.results, *map(self._box_of, cited)])
        self._parts = {label: self.owner(label).part(label) for label in labels}
        #: From a box to one whose proof uses it. Every count of dependants follows these.
        self.arrows = self._arrows()
        self._users: dict[str, list[str]] = defaultdict(list)
        self._used: dict[str, list[str]] = defaultdict(list)
        for used, user in self.arrows:
            self._users[used].append(user)
            self._used[user].append(used)
        for part in self._parts.values():
            self._trace(part)
            part.standing = _standing(part, is_partial(results))
        for result in self.results.values():
            result.dependants = self.dependants(result.refutations)
        self.boxes = {
            label: Box(
                self.owner(label), part.standing, self._beyond([label] * bool(part.refutations))
            )
            for label, part in self._parts.items()
        }

    def label_of(self, label: str) -> str:
        """The result that a label belongs to: "Lemma 1 (part 2)" and "Lemma 1(ii)" to "Lemma 1"."""
        whole = label.partition(" (")[0]
        if whole in self._statements:
            return whole
        starts = [s for s in self._statements if re.match(re.escape(s) + r"($| ?[(,:])", label)]
        return max(starts, key=len, default=whole)

    def owner(self, label: str) -> PaperResult:
        whole = self.label_of(label)
        return self.results.setdefault(whole, PaperResult(whole))

    def worst_first(self) -> list[PaperResult]:
        order = list(Standing)
        return sorted(self.results.values(), key=lambda result: order.index(result.standing))

    def dependants(self, checks: Iterable[Check]) -> list[str]:
        """The results whose proofs use one of these that is refuted, at any remove."""
        found: set[str] = set()
        for check in checks:
            owner = self.owner(check.label)
            if any(check is refuted for refuted in owner.refutations):
                found.update(self._beyond([check.label, owner.label]))
        return [label for label in self.results if label in found]

    def boxes_beyond(self, label: str) -> list[str]:
        """The boxes that the arrows lead to from this one, parts of results included."""
        return _reach([label], self._users)[1:]

    def premises(self, labels: list[str]) -> list[str]:
        """The other results that these use, at any remove, in the paper's order."""
        boxes = _reach(labels, self._used)
        reached = {self.label_of(box) for box in boxes} - set(labels)
        return [label for label in self.results if label in reached]

    def _box_of(self, label: str) -> str:
        """A part needs no box of its own if it is all that there is of its result."""
        owner = self.owner(label)
        labels = {check.label for check in owner.checks} | {note.label for note in owner.notes}
        return label if labels - {label} else owner.label

    def _arrows(self) -> list[tuple[str, str]]:
        arrows = []
        for label, part in self._parts.items():
            arrows += [(self._box_of(used), label) for used in part.cited()]
            arrows.append((label, self.label_of(label)))
        return [(used, user) for used, user in dict.fromkeys(arrows) if used != user]

    def _beyond(self, boxes: list[str]) -> list[str]:
        """The other results that the arrows lead to from boxes of one result."""
        reached = {self.label_of(box) for box in _reach(boxes, self._users)}
        reached -= {self.label_of(box) for box in boxes}
        return [label for label in self.results if label in reached]

    def _trace(self, part: PaperResult) -> None:
        owner = self.owner(part.label)
        part.uses = [label for label in part.cited() if self.owner(label) is not owner]
        for label in _reach([part.label], self._used):
            refuted = self._parts[label].refutations
            if refuted and self.owner(label) is not owner:
                only_steps = refuted[0].scope == "step" and label in self.results
                part.rests_on.append(f"{label} (step)" if only_steps else label)


def _reach(starts: list[str], neighbours: dict[str, list[str]]) -> list[str]:
    """The starts and all that lies beyond them, nearest first."""
    reached, seen = list(starts), set(starts)
    for label in reached:  # grows as it is read
        reached += [other for other in neighbours[label] if other not in seen]
        seen.update(neighbours[label])
    return reached


def is_partial(results: Results) -> bool:
    """Whether the paper may have claims that these results lack."""
    return bool(results.not_run or results.selection or results.game)


def standing_by(claim: ClaimResult) -> Standing:
    """The standing that a refuted claim gives its result."""
    if claim.scope == "step":
        return Standing.STEP
    return Standing.REFUTED if claim.reading_kind == "printed" else Standing.READING


def _standing(result: PaperResult, partial_run: bool) -> Standing:
    if result.refutations:
        return standing_by(result.refutations[0])
    verdicts = {claim.verdict for claim in result.telling}
    studies = [study for study in result.studies if study.reading_kind != "repaired"]
    direct = [c for c in result.telling if c.scope == "statement" or is_equation(c.label)]
    conditions = {
        Standing.SUSPICIOUS: "suspicious" in verdicts,
        Standing.INCONSISTENT: any(study.outcome == "inconsistent" for study in studies),
        Standing.ERROR: "error" in verdicts or any(study.error for study in studies),
        Standing.VACUOUS: "vacuous" in verdicts,
        Standing.DEPENDS: result.rests_on,
        Standing.INCONCLUSIVE: "inconclusive" in verdicts,
        Standing.UNTESTED: any(claim.is_untested for claim in direct),
        Standing.SURVIVED: direct,
        Standing.INDIRECT: result.checks,
        Standing.NOT_RUN: partial_run,
        Standing.NOTE: result.notes,
        Standing.STUB: result.stubs,
    }
    return next((standing for standing, holds in conditions.items() if holds), Standing.UNCHECKED)


def grade_of(result: PaperResult) -> str:
    """The grade of the evidence that decides the result's standing."""
    if result.refutations:
        deciding = [c for c in result.refutations if standing_by(c) is result.standing]
        printed = [claim for claim in deciding if claim.reading_kind == "printed"]
        return ", ".join(unique(claim.evidence or "" for claim in printed or deciding))
    claims = result.telling or result.claims
    if result.standing is Standing.INCONSISTENT or not claims:
        return "study" if any(not study.error for study in result.studies) else ""
    return ", ".join(unique(_grade(claim) for claim in claims if claim.verdict == worst(claims)))


def _grade(claim: ClaimResult) -> str:
    """What a verdict short of a refutation rests on."""
    grades = {
        "": claim.verdict == "error",
        "partly prose": claim.limit,
        "symbolic": claim.proof,
        "exhaustive": claim.exhaustive,
    }
    return next((grade for grade, applies in grades.items() if applies), "search")


def natural_order(label: str) -> list[str]:
    """Sorts "Lemma 9" before "Lemma 10"."""
    return [part.zfill(12) if part.isdigit() else part for part in re.split(r"(\d+)", label)]

"""Where each result of the paper stands, given the verdicts on its claims and on what it uses."""

import re
from collections.abc import Iterable
from dataclasses import dataclass, field
from enum import Enum
from typing import Literal

from theorycheck.report.view.prose import unique
from theorycheck.results import WORST_FIRST, ClaimResult, Note, Results, StudyResult, Verdict

Reading = Literal["printed", "plea", "other", "repaired"]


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
    standing: Standing = Standing.UNCHECKED
    #: The labels that the paper's proof uses directly, outside this result.
    uses: list[str] = field(default_factory=list)
    #: The refuted statements and steps that it uses, at any remove, nearest first.
    rests_on: list[str] = field(default_factory=list)
    #: The results that rest on a refuted claim of this one.
    carries: list[str] = field(default_factory=list)

    @property
    def is_empty(self) -> bool:
        return not (self.claims or self.studies or self.notes)

    @property
    def telling(self) -> list[ClaimResult]:
        """The claims whose verdicts count for or against the paper."""
        return [c for c in self.claims if reading_of(c) != "repaired" and not self.is_variant(c)]

    def is_variant(self, claim: ClaimResult) -> bool:
        """Whether it is just another reading of something that survived as printed."""
        printed = {
            other.verdict
            for other in self.claims
            if (other.label, other.scope, reading_of(other))
            == (claim.label, claim.scope, "printed")
        }
        return reading_of(claim) == "other" and printed == {"survived"}

    @property
    def refutations(self) -> list[ClaimResult]:
        """Statements before steps, and the printed reading before others."""
        refuted = [claim for claim in self.telling if claim.verdict == "refuted"]
        refuted.sort(key=lambda claim: natural_order(claim.label))
        return sorted(refuted, key=lambda c: (c.scope == "step", reading_of(c) != "printed"))


def reading_of(check: ClaimResult | StudyResult) -> Reading:
    reading = check.reading.strip().lower()
    if reading.startswith("as printed"):
        return "printed"
    if reading.startswith("repair"):
        return "repaired"
    return "plea" if re.match(r"(the )?(author's )?(best )?plea", reading) else "other"


def is_equation(label: str) -> bool:
    """A numbered equation is itself a step, so a step that bears its label is the whole of it."""
    return re.match(r"Eq(uation|n?s?\b)", label) is not None


def worst(claims: Iterable[ClaimResult]) -> Verdict:
    return min((claim.verdict for claim in claims), key=WORST_FIRST.index)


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
        for label in list(self.results):
            for used in self._uses(label):
                self.owner(used)
        unnumbered = sorted(self.results.keys() - set(results.statements), key=natural_order)
        self.results = {label: self.results[label] for label in results.statements + unnumbered}

        for result in self.results.values():
            self._trace(result)
            result.standing = _standing(result, is_partial(results))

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

    def _uses(self, label: str) -> list[str]:
        result = self.owner(label)
        users: list[ClaimResult | Note] = [
            *(claim for claim in result.claims if reading_of(claim) != "repaired"),
            *result.notes,
        ]
        return [used for user in users if label in (user.label, result.label) for used in user.uses]

    def _trace(self, result: PaperResult) -> None:
        reached = unique(self._uses(result.label))
        result.uses = [label for label in reached if self.owner(label) is not result]
        for label in reached:  # grows as it is read, breadth first
            reached += [used for used in unique(self._uses(label)) if used not in reached]
            owner = self.owner(label)
            refuted = [c for c in owner.refutations if label in (c.label, owner.label)]
            if refuted and owner is not result:
                only_steps = refuted[0].scope == "step" and label == owner.label
                result.rests_on.append(f"{label} (step)" if only_steps else label)
                owner.carries = unique([*owner.carries, result.label])


def is_partial(results: Results) -> bool:
    """Whether the paper may have claims that these results lack."""
    return bool(results.not_run or results.selection or results.game)


def _standing(result: PaperResult, partial_run: bool) -> Standing:
    if result.refutations:
        first = result.refutations[0]
        if first.scope == "step":
            return Standing.STEP
        return Standing.REFUTED if reading_of(first) == "printed" else Standing.READING
    verdicts = {claim.verdict for claim in result.telling}
    studies = [study for study in result.studies if reading_of(study) != "repaired"]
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
        Standing.INDIRECT: result.claims or result.studies,
        Standing.NOT_RUN: partial_run,
        Standing.NOTE: result.notes,
    }
    return next((standing for standing, holds in conditions.items() if holds), Standing.UNCHECKED)


def natural_order(label: str) -> list[str]:
    """Sorts "Lemma 9" before "Lemma 10"."""
    return [part.zfill(12) if part.isdigit() else part for part in re.split(r"(\d+)", label)]

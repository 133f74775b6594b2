"""The review: how the main results stand, the causes in order, and a line of minor points."""

from collections.abc import Mapping
from dataclasses import dataclass
from itertools import groupby

from theorycheck.findings import overview
from theorycheck.findings.causes import Cause, causes_of, checks_by_name
from theorycheck.findings.coverage import coverage
from theorycheck.findings.paragraphs import Writer
from theorycheck.findings.standing import Audit, Check, natural_order, verdict_of
from theorycheck.findings.words import (
    Piece,
    Text,
    joined,
    labels_in_words,
    opening,
    plain,
    split_paragraphs,
)
from theorycheck.results import ClaimResult, Results

CAUTION = (
    "“Survived” is not a proof: the search merely found no counterexample. Every verdict is on a "
    "claim as transcribed, under its named reading."
)
HEADINGS = {
    "breaks": "Faults in the main results or their proofs",
    "repair": "Faults that need repair",
    "doubt": "Doubts that fall short of a refutation",
    "minor": "Minor points",
}
#: Derived causes are given in full while the review, less its last lines, fits in so many words.
MOST_WORDS = 650


@dataclass(frozen=True)
class Point:
    """A cause that is given in full."""

    number: int
    cause: Cause
    #: The sentence that its text opens with.
    heading: Text
    text: Text


@dataclass(frozen=True)
class Section:
    heading: str
    points: list[Point]


class Review:
    """Read in this order: `standing`, `sections`, `rest`, `conventions`, `transcription`."""

    def __init__(self, results: Results) -> None:
        self.title = results.title.strip() or results.paper
        self.audit = Audit(results)
        self.checks = checks_by_name(results)
        self.main_results = overview.main_results(results, self.audit)
        self.causes = causes_of(results, self.audit, self.main_results)
        self._writer = Writer(results, self.audit, self.main_results)

        self.counts = overview.counts(self.audit)
        self.coverage = coverage(results, self.audit, self.main_results)
        self.caveats = list(overview.caveats(results))
        self.lapses = list(overview.lapses(results))
        self.transcription = overview.transcription(results)
        self.standing = joined(*overview.standings(self.main_results, self.audit, self.causes))
        has_more = len(split_paragraphs(results.conventions)) > 1
        self.conventions = joined(
            opening(results.conventions), "The report has further conventions." * has_more
        )
        self.points = self._points()
        self.sections = [
            Section(HEADINGS[weight], list(points))
            for weight, points in groupby(self.points, lambda point: point.cause.weight)
        ]
        #: A line for each kind of thing that is left: further faults, and then minor points.
        self.rest = self._rest()

    def paragraph(self, check: Check) -> Text:
        """For a claim that is refuted, suspicious or vacuous, or a study that is inconsistent."""
        return self._writer.finding(check)

    def symbols(self, claim: ClaimResult) -> Mapping[str, str]:
        """A variable's name to its LaTeX, where the paper's file gives one."""
        return self._writer.symbols(claim)

    def _points(self) -> list[Point]:
        """Minor causes have a paragraph only where there is nothing graver."""
        causes = [cause for cause in self.causes if cause.weight != "minor"] or self.causes
        texts = {cause: self._writer.cause(cause) for cause in causes if cause.declared}
        for cause in (cause for cause in causes if not cause.declared):
            text = self._writer.cause(cause)
            page = joined(*self.caveats, self.standing, *texts.values(), text, self.conventions)
            if texts and len(plain(page).split()) > MOST_WORDS:
                break
            texts[cause] = text
        shown = [cause for cause in causes if cause in texts]
        return [
            Point(number, cause, self._writer.heading(cause), texts[cause])
            for number, cause in enumerate(shown, 1)
        ]

    def _rest(self) -> list[Text]:
        shown = [point.cause for point in self.points]
        left = [cause for cause in self.causes if cause not in shown]
        further = [cause for cause in left if cause.weight != "minor"]
        further.sort(key=lambda cause: natural_order(cause.title))
        refuted = [c.title for c in further if verdict_of(c.checks[0]) == "refuted"]
        doubted = [c.title for c in further if c.title not in refuted]
        minor = [self._writer.minor_point(cause) for cause in left if cause.weight == "minor"]
        lines = []
        if further:
            faults = [f"further faults in {labels_in_words(refuted)}"] * bool(refuted)
            doubts = [f"doubts about {labels_in_words(doubted)}"] * bool(doubted)
            lines.append(joined(f"The report sets out {', and '.join(faults + doubts)}."))
        if undecided := overview.undecided(self.audit):
            lines.append(joined(undecided))
        if minor:
            lead = Piece(f"{HEADINGS['minor']}.", "strong")
            lines.append(joined(lead, *minor))
        return lines

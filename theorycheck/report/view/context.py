"""What the parts of a report share while it is being built."""

from theorycheck.findings import Review
from theorycheck.findings.words import listing
from theorycheck.report.figures.drawing import Drawing
from theorycheck.report.view.model import Figure, Span
from theorycheck.report.view.prose import Names
from theorycheck.results import ClaimResult, Results, StudyResult

#: The anchors that every report may have. Others start with a capital, unlike any made name.
RESERVED = (
    "summary",
    "verdicts",
    "contents",
    "results",
    "terms",
    "conventions",
    "dependencies",
    "run",
    "filters",
    "search",
    "shown",
    "standings",
    "choose",
    "clear",
    "lit",
    "table",
    "figures",
    "main-figures",
    "helpers",
)


class Context:
    """The results, where each one stands, and the names of anchors and files."""

    def __init__(self, results: Results) -> None:
        self.results = results
        self.review = Review(results)
        self.audit = self.review.audit
        self.names = Names(RESERVED)
        checks: list[ClaimResult | StudyResult] = [*results.claims, *results.studies]
        self._checks = {id(check): self.names.make(check.name) for check in checks}
        #: The anchor of each result that has a section.
        self.sections = {
            label: self.names.make(label)
            for label, result in self.audit.results.items()
            if not result.is_empty
        }
        self.rows = {label: f"Row-{n}" for n, label in enumerate(self.audit.results, 1)}
        self.printed = {each.label: each for each in results.printed}
        self._figures = Names()

    def anchor(self, check: ClaimResult | StudyResult) -> str:
        return self._checks[id(check)]

    def script_name(self, claim: ClaimResult) -> str:
        # The prefix keeps a claim called "fractions" from shadowing the module of that name.
        return f"check_{self.anchor(claim)}.py"

    def figure(self, name: str, caption: str, drawing: Drawing, *, is_plot: bool = False) -> Figure:
        stem = self._figures.make(name)
        size = drawing.width, drawing.height
        anchor = f"Figure-{stem}"
        return Figure(stem, caption, drawing.svg, drawing.csv, *size, anchor, is_plot=is_plot)

    def links(self, labels: list[str]) -> list[Span]:
        """Labels as in "a, b and c", each leading to its section if it has one."""
        spans = []
        joints = listing("\0" * len(labels)).split("\0")[1:]
        for label, joint in zip(labels, joints, strict=True):
            target = self.sections.get(self.audit.label_of(label), "")
            spans += [Span(label, target=target), Span(joint)]
        return spans

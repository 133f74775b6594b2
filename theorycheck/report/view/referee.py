"""The review, as the pages take it."""

from collections.abc import Iterator

from theorycheck.findings.review import Point
from theorycheck.findings.words import Text, plain
from theorycheck.report.view.context import Context
from theorycheck.report.view.model import Block, Paragraph, Span, Topic
from theorycheck.report.view.prose import span_of


def laid_out(text: Text, context: Context) -> Paragraph:
    """With its formulas typeset, and with links to the entries that it speaks of."""
    spans = [span_of(piece) for piece in text]
    for span, piece in zip(spans, text, strict=True):
        if piece.check:
            span.target = context.anchor(context.review.checks[piece.check])
    return Paragraph(spans, copy=plain(text))


def findings(context: Context) -> Iterator[Topic]:
    review = context.review
    if review.standing:
        yield Topic("Main-results", "The main results", [laid_out(review.standing, context)])
    for number, section in enumerate(review.sections, 1):
        points: list[Block] = [_point(point, context) for point in section.points]
        yield Topic(f"Findings-{number}", section.heading, points)
    if review.rest:
        yield Topic(
            "Other-findings", "Further points", [laid_out(text, context) for text in review.rest]
        )


def _point(point: Point, context: Context) -> Paragraph:
    found = laid_out(point.text, context)
    found.anchor = f"Cause-{point.number}"
    found.spans.insert(0, Span(f"{point.number}. ", "strong"))
    return found

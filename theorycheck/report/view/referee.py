"""The review's paragraphs, as the pages take them."""

from theorycheck.findings.words import Text
from theorycheck.report.view.context import Context
from theorycheck.report.view.model import Paragraph
from theorycheck.report.view.prose import span_of


def laid_out(text: Text, context: Context) -> Paragraph:
    """With its formulas typeset, and with links to the entries that it speaks of."""
    spans = [span_of(piece) for piece in text]
    for span, piece in zip(spans, text, strict=True):
        if piece.check:
            span.target = context.anchor(context.review.checks[piece.check])
    return Paragraph(spans)


def findings(context: Context) -> list[Paragraph]:
    review = context.review
    texts = [review.standing, *(point.text for point in review.points), *review.rest]
    return [laid_out(text, context) for text in texts if text]

"""`referee.md`: the findings as paragraphs for a review."""

import re
from collections.abc import Iterator

from theorycheck.report.view.model import Block, Paragraph, Report, Span, Table, Tables

# What could be markup inside a line. An underscore within a word cannot, nor brackets on their own.
_MARKUP = re.compile(r"[\\`*|$#~]|(?<=\])[(:]|(?<![^\W_])_|_(?![^\W_])|:(?=//)|(?<=www)\.")


def referee_note(report: Report) -> str:
    parts = [f"# Findings on “{_text(report.title)}”", _text(f"{report.subtitle}. {report.counts}")]
    parts += [_text(sentence) for sentence in [*report.caveats, report.caution]]
    conventions = [topic for topic in report.front if topic.anchor == "conventions"]
    for topic in conventions + report.referee:
        parts.append(f"## {_text(topic.heading)}")
        for block in topic.blocks:
            parts += _block(block)
    if not report.referee:
        parts.append("This run found nothing refuted, suspicious, vacuous or inconsistent.")
    return "\n\n".join(parts) + "\n"


def _block(block: Block) -> Iterator[str]:
    if isinstance(block, Paragraph):
        line = "".join(map(_span, block.spans))
        # A paragraph must not open like an item of a list.
        yield re.sub(r"^(\d*)([-+.)])(?=[ -]|$)", r"\1\\\2", line)
    elif isinstance(block, Tables):
        for table in block.tables:
            yield from _table(table)


def _span(span: Span) -> str:
    if span.style == "math":
        # The spaces mean nothing to LaTeX, and keep a tag or a link from forming.
        tex = " ".join(span.text.replace("<", "< ").replace("](", "] (").split())
        return _code(tex) if "$" in tex or "`" in tex else f"${tex}$"
    if span.style == "code":
        return _code(span.text)
    return f"**{_text(span.text).strip()}**" if span.style == "strong" else _text(span.text)


def _table(table: Table) -> Iterator[str]:
    if table.caption:
        yield f"{_code(table.caption)}:"
    head = table.head or [""] * len(table.rows[0])
    lines = [[_text(cell) for cell in row] for row in [head, *table.rows]]
    lines.insert(1, ["--:" if table.numeric else "---"] * len(head))
    yield "\n".join(f"| {' | '.join(line)} |" for line in lines)
    if table.note:
        yield f"({_text(table.note)})"


def _text(text: str) -> str:
    """One line, in which nothing is markup."""
    line = _MARKUP.sub(r"\\\g<0>", re.sub(r"\s+", " ", text))
    line = re.sub(r"&(?! )", "&amp;", line)
    return re.sub(r"(?<! )>", "&gt;", re.sub(r"<(?! )", "&lt;", line))


def _code(text: str) -> str:
    text = " ".join(text.split())
    return _text(text) if "`" in text or "<" in text else f"`{text}`"

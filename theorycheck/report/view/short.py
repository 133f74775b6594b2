"""What of a report goes into `report.pdf`."""

from collections.abc import Iterator

from msgspec.structs import replace

from theorycheck.report.view.model import Report, Topic

_WHERE = "Each is given in full in appendix.pdf and report.html."
_CUT = "To keep this report short, some of its rows, paragraphs or figures are only there."

#: The most figures, rows of the table, and blocks of any other topic.
_LIMITS = ((15, 400, 60), (9, 240, 30), (4, 160, 20), (2, 80, 10), (0, 30, 2), (0, 10, 0))


def ever_shorter(report: Report) -> Iterator[Report]:
    """The report without its entries, and then with less and less of the rest."""
    whole = replace(report, sections=[], helpers=[], figures=[], back=[])
    for figures, rows, blocks in _LIMITS:
        short = replace(
            whole,
            findings=_first(whole.findings, figures, blocks),
            front=_first(whole.front, figures, blocks),
            groups=[],
        )
        for group in whole.groups:
            if shown := group.rows[: rows - sum(len(each.rows) for each in short.groups)]:
                short.groups.append(replace(group, rows=shown))
        yield replace(short, subtitle=f"{whole.subtitle} {_WHERE}" + f" {_CUT}" * (short != whole))


def _first(topics: list[Topic], figures: int, blocks: int) -> list[Topic]:
    # The figures come after a paragraph on how to read them.
    most = {"main-figures": figures and figures + 1}
    cut = [replace(each, blocks=each.blocks[: most.get(each.anchor, blocks)]) for each in topics]
    return [topic for topic in cut if topic.blocks]

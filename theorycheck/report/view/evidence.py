"""The blocks that back a verdict: the witness, or what the search covered."""

from collections.abc import Iterator
from typing import Any

from theorycheck.report.figures.game import game_diagram
from theorycheck.report.figures.plots import ladder_plot, sides_plot
from theorycheck.report.numbers import approximate, told_apart
from theorycheck.report.view import sentences
from theorycheck.report.view.context import Context
from theorycheck.report.view.model import Beside, Block, Table, Tables
from theorycheck.report.view.prose import count, formula, paragraph, sentence, strong
from theorycheck.report.view.tables import tabulate
from theorycheck.results import ClaimResult, Sides

MAX_DIAGRAMS = 4

_ORIGINS = {"search": ", found by the search", "supplied": ", supplied with the claim", None: ""}


def witness(claim: ClaimResult, context: Context) -> Iterator[Block]:
    """The instance, both sides there, and the quantities that the claim named."""
    if claim.witness:
        title = "Witness" if claim.verdict == "refuted" else "The instance concerned"
        yield from values(title + _ORIGINS[claim.found_by], claim.witness)
    sides = sentences.sides_of(claim)
    yield from _diagrams(
        claim, {**(sides.quantities if sides else {}), **(claim.witness or {})}, context
    )
    if sides is not None:
        title = "Both sides" + ", and intermediate quantities" * bool(sides.quantities)
        yield from values(title, sides.quantities, _sides_table(claim))
    if claim.limit is not None:
        yield paragraph(
            strong("The family."),
            f"The witness is its member k = {claim.limit.k}. The ratio of the two sides is",
        )
        yield from formula(claim.limit.ratio_tex) or [paragraph(claim.limit.ratio)]
        yield from values("The instance for each k", claim.limit.instance)


def values(title: str, named: dict[str, Any], *before: Table) -> Iterator[Block]:
    tabulated = tabulate(named)
    if tables := [*before, *tabulated.tables]:
        yield Tables(title, tables)
    if tabulated.remarks:
        yield paragraph(*tabulated.remarks, aside=True)


def _sides_table(claim: ClaimResult) -> Table:
    cases: dict[str, Sides | None] = {
        "at this instance": claim.sides,
        "in the first failed trial": claim.trials.first_failure if claim.trials else None,
    }
    if claim.trials and claim.sides == claim.trials.first_failure:
        del cases["at this instance"]
    note = ""
    if claim.worst is not None and claim.worst.sides != claim.sides:
        cases["at the worst instance found"] = claim.worst.sides
        note = "the worst instance is in results.json"
    rows = []
    for case, sides in cases.items():
        if sides is not None:
            left, right = told_apart(sides.lhs, sides.rhs)
            place = ", ".join(filter(None, [case, sentences.where(sides)]))
            rows.append([place, left, sentences.RELATIONS[sides.relation], right])
    head = ["", "left side", "claimed", "right side"]
    if sentences.is_about_chance(claim):
        head = ["", "probability of the event", "claimed", "its bound"]
    return Table("", head, rows, stubs=1, numeric=False, note=note)


def _diagrams(claim: ClaimResult, named: dict[str, Any], context: Context) -> Iterator[Block]:
    for name, parts in list(_built(named))[:MAX_DIAGRAMS]:
        if drawing := game_diagram(parts):
            caption = (
                f"{f'The variable “{name}”' if name else 'The witness'} as a game: the states that "
                "can be reached, and where each action leads. Chances other than 1 follow a colon."
            )
            caption += " A dot is any action of that player." * ("·" in drawing.csv)
            yield context.figure(f"{context.anchor(claim)}-{name or 'game'}", caption, drawing)


def _built(value: Any, name: str = "") -> Iterator[tuple[str, dict[str, Any]]]:
    """Every mapping of parts that might be a game's."""
    if isinstance(value, dict):
        if "initial" in value:
            yield name, value
        for key, part in value.items():
            yield from _built(part, f"{name}.{key}" if name else key)
    elif isinstance(value, list) and value and isinstance(value[0], dict):
        for index, part in enumerate(value):
            yield from _built(part, f"{name}[{index}]")


def ladders(claim: ClaimResult, context: Context) -> Iterator[Block]:
    drawn = [ladder for ladder in claim.ladders if ladder.rungs and ladder.ratios]
    if drawn:
        caption = (
            "The largest ratio of the two sides found at each size. A hidden constant must stay "
            "above all of these. Growth here is a warning and no more: a ratio that converges "
            "slowly looks the same."
        )
        yield context.figure(f"{context.anchor(claim)}-ladder", caption, ladder_plot(drawn))


def search(claim: ClaimResult, context: Context) -> Iterator[Block]:
    """Counts, power and ranges, beside the plot of one side against the other."""
    said: list[Block] = []
    if counts := sentences.coverage(claim):
        said.append(paragraph(strong("Coverage."), counts))
    if claim.verdict == "refuted":
        yield from said
        return
    if claim.power:
        several = len(claim.power) > 1
        powers = [
            sentence(f"relation {power.part + 1}: " * several + power.summary)
            for power in claim.power
        ]
        said.append(paragraph(strong("Power."), *(text[:1].upper() + text[1:] for text in powers)))
    if claim.domains or claim.ranges:
        said.append(Tables("", [_ranges_table(claim)]))
    if not claim.scatter:
        yield from said
        return
    is_identity = claim.kind == "identity"
    labels = (
        ("one side", "the other side")
        if is_identity
        else ("side claimed smaller", "side claimed larger")
    )
    shaded = claim.kind == "inequality"
    caption = f"The two sides at {count(len(claim.scatter), 'instance')} of those tried."
    caption += " A violation would lie in the shade." * shaded
    drawing = sides_plot(claim.scatter, labels, shaded=shaded)
    yield Beside(said, context.figure(f"{context.anchor(claim)}-sides", caption, drawing))


def _ranges_table(claim: ClaimResult) -> Table:
    rows = []
    for name in {**claim.domains, **claim.ranges}:
        ends = dict.fromkeys(approximate(end, 4) for end in claim.ranges.get(name, ()))
        rows.append([name, claim.domains.get(name, ""), " to ".join(ends)])
    return Table("", ["variable", "domain", "values met"], rows, stubs=1, numeric=False)

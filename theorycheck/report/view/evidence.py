"""The blocks that back a verdict: the witness, or what the search covered."""

from collections.abc import Iterator, Sequence
from typing import Any

from theorycheck.findings import sentences
from theorycheck.findings.instances import varying
from theorycheck.findings.numbers import approximate, told_apart
from theorycheck.findings.words import count, unique
from theorycheck.report.figures.game import game_diagram
from theorycheck.report.figures.plots import ladder_plot, sides_plot, speck_size
from theorycheck.report.view.context import Context
from theorycheck.report.view.members import members
from theorycheck.report.view.model import Beside, Block, Figures, Span, Table, Tables
from theorycheck.report.view.prose import formula, paragraph, rich, strong
from theorycheck.report.view.tables import inline, tabulate
from theorycheck.results import ClaimResult, Mutant, Sides

MAX_DIAGRAMS = 4

_ORIGINS = {"search": ", found by the search", "supplied": ", supplied with the claim", None: ""}


def witness(claim: ClaimResult, context: Context) -> Iterator[Block]:
    """The instance, both sides there, and the quantities that the claim named."""
    sides = sentences.sides_of(claim)
    instance, quantities = claim.witness or {}, sides.quantities if sides else {}
    instance = {name: value for name, value in instance.items() if name not in claim.members}
    title = "Witness" if claim.verdict == "refuted" else "The instance concerned"
    title += _ORIGINS[claim.found_by]
    if claim.pattern:
        yield paragraph(strong("Pattern of the instance:"), f"{claim.pattern}.")
    if sides and not quantities and len(tabulate(instance).tables) == 1:
        yield from values(f"{title}, and both sides", instance, after=[_sides_table(claim)])
        yield from members(claim, context)
        return
    yield from values(title, instance)
    yield from members(claim, context)
    yield from _diagrams(claim, quantities | instance, context)
    if sides:
        title = "Both sides" + ", and intermediate quantities" * bool(quantities)
        yield from values(title, quantities, before=[_sides_table(claim)])


def values(
    title: str, named: dict[str, Any], before: Sequence[Table] = (), after: Sequence[Table] = ()
) -> Iterator[Block]:
    tabulated = tabulate(named)
    if tables := [*before, *tabulated.tables, *after]:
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
    diagrams = [
        context.figure(
            f"{context.anchor(claim)}-{name or 'game'}",
            f"The game “{name}”" if name else "The game",
            drawing,
        )
        for name, parts in list(_built(named))[:MAX_DIAGRAMS]
        if (drawing := game_diagram(parts))
    ]
    if diagrams:
        caption = (
            "The states that can be reached at each step, and where each action leads. Chances "
            "other than 1 follow a colon."
        )
        caption += " A dot is any action of that player." * any("·" in d.csv for d in diagrams)
        yield Figures(caption, diagrams)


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


def constants(claim: ClaimResult, context: Context) -> Iterator[Block]:
    """Whether a changed constant would do, with the family or the ladders that bear on it."""
    said: list[Block] = []
    if claim.verdict in ("refuted", "suspicious"):
        said.append(paragraph(strong("Constants."), sentences.constant(claim)))
    if claim.limit is not None:
        changing = varying(claim.limit.instance)
        written = inline(changing)
        words = "".join(ladder.family for ladder in claim.ladders)
        said.append(
            paragraph(
                strong("The family."),
                words or (f"It has {written}." if written else ""),
                f"The instance above is its member k = {claim.limit.k}. The ratio is",
            )
        )
        said += formula(claim.limit.ratio_tex) or [paragraph(claim.limit.ratio)]
        said += [] if written else values("What changes with k", changing)

    ladders = [ladder for ladder in claim.ladders if ladder.rungs and ladder.ratios]
    name = f"{context.anchor(claim)}-ladder"
    if claim.limit is not None and len(ladders) == 1:
        drawing = ladder_plot(ladders, small=True)
        yield Beside(
            said, context.figure(name, "The ratio at members of the family.", drawing, is_plot=True)
        )
        return
    yield from said
    if ladders:
        caption = (
            "The largest ratio of the two sides found on each rung: a hidden constant must be at "
            "least this. Growth alone refutes nothing, as a slowly converging ratio looks the same."
        )
        yield context.figure(name, caption, ladder_plot(ladders), is_plot=True)


def search(claim: ClaimResult, context: Context) -> Iterator[Block]:
    """Counts, power and ranges, beside the plot of one side against the other."""
    if claim.verdict == "refuted" and claim.found_by == "supplied":
        return
    said: list[Block] = []
    if counts := sentences.coverage(claim):
        said.append(paragraph(strong("Coverage."), counts))
    if claim.verdict == "refuted":
        yield from said
        return
    if claim.power:
        said.append(paragraph(strong("Closeness."), sentences.power(claim)))
    if needed := [_without(mutant) for mutant in claim.mutants if mutant.witness]:
        said.append(paragraph(strong("Needed hypotheses."), *needed))
    if claim.ranges or (claim.domains and claim.witness is None):
        said.append(Tables("", [_ranges_table(claim)]))
    if len(claim.scatter) < 2:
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
    speck = speck_size(claim.scatter)
    if any(0 < abs(side) < speck for pair in claim.scatter for side in pair):
        caption += f" Values below {approximate(speck, 1)} are drawn at 0."
    drawing = sides_plot(claim.scatter, labels, shaded=shaded)
    yield Beside(
        said, context.figure(f"{context.anchor(claim)}-sides", caption, drawing, is_plot=True)
    )


def _without(mutant: Mutant) -> list[Span]:
    values = inline(mutant.witness or {}, room=200)
    place = f"at {values}" if values else "at an instance that is in results.json"
    return [*rich(f"Without {mutant.words}"), Span(f" the search would flag the claim {place}.")]


def _ranges_table(claim: ClaimResult) -> Table:
    """Variables that are alike share a row, and the parts of a built variable share a range."""
    ends: dict[str, list[float]] = {name: [] for name in claim.domains}
    for path, extremes in claim.ranges.items():
        ends.setdefault(path if path in ends else path.partition(".")[0], []).extend(extremes)
    alike: dict[tuple[str, str], list[str]] = {}
    for name, found in ends.items():
        met = unique(approximate(end(found), 4) for end in (min, max) if found)
        alike.setdefault((claim.domains.get(name, ""), " to ".join(met)), []).append(name)
    rows = [[", ".join(names), *row] for row, names in alike.items()]
    return Table("", ["variable", "domain", "values met"], rows, stubs=1, numeric=False)

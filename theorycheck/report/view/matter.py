"""What stands before and after the results: terms, conventions, the graph, and the run."""

from collections.abc import Iterator

from theorycheck.findings.standing import Box
from theorycheck.findings.words import count, labels_in_words, unique
from theorycheck.report.figures.graph import Vertex, dependency_graph
from theorycheck.report.view.context import Context
from theorycheck.report.view.model import Block, Paragraph, Span, Table, Tables, Topic
from theorycheck.report.view.prose import abbreviated, paragraph, paragraphs, strong
from theorycheck.results import Results

_TERMS = {
    "Refuted.": (
        "A counterexample was checked by machine from end to end, by running the source that is "
        "shown with the claim. The grade of evidence is exact (rational arithmetic), interval "
        "(rigorous enclosures of logarithms and roots), limit (SymPy shows that the ratio of the "
        "two sides diverges along a family) or statistical (an exact binomial test on fresh trials "
        "at a frozen instance, with a false-alarm rate of 10⁻⁶ a claim)."
    ),
    "Proof step.": (
        "A line of a proof, or a construction. If one is refuted the argument has a gap, and the "
        "result may still be true. The same goes for a result that depends on a refuted one."
    ),
    "Suspicious.": (
        "There is a sign of trouble that falls short of a refutation: a ratio that keeps growing, "
        "a violation in floating point that could not be confirmed exactly, or a family whose "
        "general step is argued only in prose. The review says that such a claim is in doubt."
    ),
    "Vacuous.": "On the instances tried, the bound never beat the one that holds for free.",
    "Inconclusive.": "Too few instances met the hypotheses, or time ran out.",
    "Error.": "The code of the check failed. That says nothing about the paper.",
    "Survived.": (
        "No counterexample was found. The entry gives the ranges and counts of the search, and its "
        "mutants: the terms, factors, powers and hypotheses whose loss the search would have "
        "caught. A survivor is untested if the search caught none of them."
    ),
    "Evidence.": (
        "Short of a refutation, a verdict rests on a search of the domain, an exhaustive one, a "
        "symbolic computation for all instances at once, an argument that is partly prose, or a "
        "study."
    ),
    "Study.": (
        "A simulation of an algorithm, held against the claimed rate. It is consistent, or "
        "inconsistent, or has no power. It refutes nothing."
    ),
    "Readings.": (
        "A statement may be checked as printed; under the best plea, which is the kindest reading "
        "that its authors could ask for; under another named reading; and repaired. A repair is "
        "another statement, so its verdict counts neither for the paper nor against it."
    ),
    "Witness.": "The instance at which a claim fails. Its indices count from 0.",
}


def terms() -> Topic:
    blocks: list[Block] = [
        Paragraph([strong(term), Span(f" {meaning}")], anchor=term.strip(".").replace(" ", "-"))
        for term, meaning in _TERMS.items()
    ]
    return Topic("terms", "How to read this report", blocks)


def conventions(results: Results) -> Iterator[Topic]:
    if found := paragraphs(results.conventions):
        yield Topic("conventions", "Conventions", [*found])


def anchor_for_readings(results: Results) -> str:
    """The paper's conventions, or without any, what a reading is."""
    return "conventions" if results.conventions.strip() else "Readings"


def graph(context: Context) -> Iterator[Topic]:
    audit = context.audit
    if not audit.arrows:
        return
    vertices = {label: _vertex(label, box, context) for label, box in audit.boxes.items()}
    drawing = dependency_graph(vertices, audit.arrows)
    caption = (
        "An arrow leads from a result to one whose proof uses it, as the claims declare. "
        "Arrows that a longer path implies are left out, and so are results without any."
    )
    if audit.boxes.keys() - audit.results.keys():
        caption += (
            " A box with words in brackets is a part of a result that some proof uses alone. It "
            "has its own verdict, points to that result, and is not counted as one."
        )
    caption += " A dashed line closes a cycle." * ('dasharray="2 2"' in drawing.svg)
    figure = context.figure("dependencies", caption, drawing)
    figure.title, figure.has_links = "The graph of what depends on what", True
    yield Topic("dependencies", "What depends on what", [figure])


def _vertex(label: str, box: Box, context: Context) -> Vertex:
    """A whole result also lights up what its parts bring down, as its text counts that too."""
    audit, is_whole = context.audit, label == box.result.label
    dependants = box.result.dependants if is_whole else box.dependants
    own = [name for name, each in audit.boxes.items() if each.result is box.result and is_whole]
    starts = [name for name in own or [label] if audit.boxes[name].dependants]
    title = f"{label}: {box.standing.words}."
    if dependants:
        users = f"{count(len(dependants), 'result')}: {labels_in_words(dependants)}"
        title += f" What is refuted here is used, directly or not, by {users}."
    return Vertex(
        abbreviated(label),
        box.standing.words,
        box.standing.tone,
        anchor=context.sections.get(box.result.label, context.rows[box.result.label]),
        title=title,
        falls=unique(each for start in starts for each in [start, *audit.boxes_beyond(start)]),
    )


def run(results: Results) -> Topic:
    facts = {
        "paper": results.argument or results.paper,
        "effort": results.effort,
        "seed": str(results.seed),
        "supplied examples and families": "ignored" if results.search_only else "used",
        "hash of the claims' source": results.source_hash,
        "hash of their data": results.data_hash,
        **{f"option {name}": str(value) for name, value in results.options.items()},
        **results.versions,
    }
    rows = [[name, value] for name, value in facts.items() if value]
    blocks: list[Block] = [
        paragraph(
            strong("Getting theorycheck."),
            "It is a Python package under the MIT licence. Ask whoever sent this report for its "
            "source or its repository, and for the file of claims unless the paper is one that "
            "comes with it. With Python 3.11 or later, run",
            Span("pip install .", "code"),
            "in the source's folder. Each entry's replay command then runs in the folder that "
            "holds the claims. The stand-alone scripts need only Python.",
        ),
        paragraph(
            "This report was generated from results.json alone. Every witness in that file can be "
            "checked again, without any search, by",
            Span("theorycheck verify", "code"),
            "with its folder. The folder figures holds each figure as SVG, with its data as CSV.",
        ),
        Tables("", [Table("", [], rows, stubs=1, numeric=False)]),
    ]
    return Topic("run", "This run, and how to repeat it", blocks)

"""What stands before and after the results: terms, conventions, the graph, and the run."""

from collections.abc import Iterator

from theorycheck.report.figures.graph import Vertex, dependency_graph
from theorycheck.report.view.context import Context
from theorycheck.report.view.model import Block, Span, Table, Tables, Topic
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
        "general step is argued only in prose."
    ),
    "Vacuous.": "On the instances tried, the bound never beat the one that holds for free.",
    "Inconclusive.": "Too few instances met the hypotheses, or time ran out.",
    "Error.": "The code of the check failed. That says nothing about the paper.",
    "Survived.": (
        "No counterexample was found. The entry gives the ranges and counts of the search, and its "
        "mutants: the terms, factors, powers and hypotheses whose loss the search would have "
        "caught. A survivor is untested if the search caught none of them."
    ),
    "Study.": (
        "A simulation of an algorithm, held against the claimed rate. It is consistent, or "
        "inconsistent, or has no power. It refutes nothing."
    ),
    "Readings.": (
        "A statement may be checked as printed, under the best plea that its author could make or "
        "another named reading, and repaired. Indices in witnesses count from 0."
    ),
}


def front(context: Context) -> Iterator[Topic]:
    terms: list[Block] = [paragraph(strong(term), meaning) for term, meaning in _TERMS.items()]
    yield Topic("terms", "How to read this report", terms)
    if conventions := paragraphs(context.results.conventions):
        yield Topic("conventions", "Conventions", [*conventions])

    audit = context.audit
    if audit.arrows:
        vertices = {
            label: Vertex(abbreviated(label), box.standing.words, box.standing.tone)
            for label, box in audit.boxes.items()
        }
        caption = (
            "An arrow leads from a result to one whose proof uses it, as the claims declare. "
            "Arrows that a longer path implies are left out, and so are results without any."
        )
        graph = dependency_graph(vertices, audit.arrows)
        caption += " A dashed line closes a cycle." * ('dasharray="2 2"' in graph.svg)
        figure = context.figure("dependencies", caption, graph)
        yield Topic("dependencies", "What depends on what", [figure])


def back(results: Results) -> Iterator[Topic]:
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
            "This report was generated from results.json alone. Every witness in that file can be "
            "checked again, without any search, by",
            Span("theorycheck verify", "code"),
            "with its folder. The folder figures holds each figure as SVG, with its data as CSV.",
        ),
        Tables("", [Table("", [], rows, stubs=1, numeric=False)]),
    ]
    yield Topic("run", "This run", blocks)

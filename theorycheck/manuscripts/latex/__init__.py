"""The numbered results of a LaTeX paper, with no TeX installed."""

import re
from collections.abc import Iterator

from theorycheck.formulas import problem_with
from theorycheck.manuscripts.citations import NUMBER, kind_of, proved
from theorycheck.manuscripts.heads import END_MARK, PROOF, head_of
from theorycheck.manuscripts.latex.document import Document
from theorycheck.manuscripts.latex.machine import Runaway
from theorycheck.manuscripts.latex.project import Project
from theorycheck.manuscripts.latex.source import PARAGRAPH, Source, joined
from theorycheck.manuscripts.latex.wording import words_of
from theorycheck.manuscripts.model import Manuscript, Passage, Statement
from theorycheck.manuscripts.proofs import linked

_SET_BY_HAND = re.compile(r"[\s{]*(\\textbf|\\bf|\\bfseries|\\textsc)\b")
_LONGEST_MACRO = 300


def read_latex(project: Project) -> Manuscript:
    document = Document(project)
    references = document.references

    def printed(latex: str) -> str:
        return words_of(references.printed(latex))

    for passage in document.passages:
        if statement := passage.statement:
            statement.label = _label(printed(statement.label))
            statement.name, statement.text = printed(statement.name), printed(passage.text)
    _join_restatements(document.passages)

    passages: list[Passage] = []
    in_proofs = 0
    for passage in document.passages:
        in_proofs += (passage.role == "proof") - (passage.role == "end")
        if passage.role == "prose" and not in_proofs:
            passages += _set_by_hand(passage, document)
        else:
            passage.text = words_of(references.as_citations(passage.text))
            passages.append(passage)

    statements = linked(passages)
    doubts = []
    if guessed := ", ".join(document.theorems.guessed):
        doubts = [
            f"No file declares {guessed}, so each is numbered 1, 2, ... Compare with the PDF."
        ]
    macros = _macros(document, " ".join(statement.text for statement in statements))
    title = " ".join(printed(document.title).split())
    return Manuscript(title, statements, macros=macros, doubts=doubts)


def _label(heading: str) -> str:
    """ "" for a statement that has no number."""
    words = heading.split()
    for position, word in enumerate(words[:-1]):
        number = re.sub(r"[$^{}]", "", words[position + 1]).rstrip(".:,").replace("\\prime", "'")
        if kind_of(word) and re.match(rf"\(?{NUMBER}", number):
            before = [] if words[position - 1 : position] == ["of"] else words[:position]
            return " ".join([*before, kind_of(word), number])
    return ""


def _join_restatements(passages: list[Passage]) -> None:
    """A result stated again is the same `Statement`, so that the proof after it finds its owner."""
    stated = [passage.statement for passage in passages if passage.statement]
    originals = {each.label: each for each in reversed(stated) if each.label and each.text}
    for passage in passages:
        if statement := passage.statement:
            named = proved(f"Proof of {statement.name}", list(originals))
            passage.statement = originals.get(statement.label or "".join(named[:1]), statement)


def _set_by_hand(prose: Passage, document: Document) -> Iterator[Passage]:
    """Some papers type "Proof." or "Assumption 1." in bold, and use no environment."""
    for latex in prose.text.split(PARAGRAPH):
        text = words_of(document.references.as_citations(latex))
        head = _SET_BY_HAND.match(latex) and head_of(words_of(document.references.printed(latex)))
        if head and head.is_closed and head.rest:
            yield Passage("statement", statement=Statement(head.label, head.name, head.rest))
        else:
            yield Passage("proof" if PROOF.match(text) else "prose", text)
        if END_MARK.search(text):
            yield Passage("end")


def _macros(document: Document, statements: str) -> dict[str, str]:
    """The paper's commands for formulas, each in terms of LaTeX's own."""
    machine, found = document.machine, {}
    machine.files = [Source("")]
    for name in sorted(machine.used - machine.commands.keys()):
        macro = machine.macros.get(name)
        if not macro or macro == document.standard_macros.get(name) or not name[1:].isalpha():
            continue
        if {"\\begin", "\\end", "\\input", "\\@statement", "\\@restate"} & set(macro.body):
            continue
        count = sum(parameter.kind == "plain" for parameter in macro.parameters)
        arguments = [token for n in range(1, count + 1) for token in ("{", f"#{n}", "}")]
        try:
            body = " ".join(joined(machine.expanded([name, *arguments])).split())
        except Runaway:
            continue
        is_counter = name.startswith("\\the") and re.fullmatch(r"[\w.]+", body)
        is_short = 0 < len(body) <= _LONGEST_MACRO
        if is_short and not is_counter and not problem_with(re.sub(r"#\d", "{x}", body)):
            found[name] = body
    # A name that is left in the text has LaTeX's meaning there, and must not be expanded again.
    left = set(re.findall(r"\\[a-zA-Z]+", statements + " ".join(found.values())))
    return {name: body for name, body in found.items() if name not in left}

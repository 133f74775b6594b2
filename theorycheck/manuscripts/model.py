"""What is read from a paper, whatever its format."""

from dataclasses import dataclass, field
from typing import Literal, NamedTuple

#: The kinds of result that are imported.
KINDS = ("Theorem", "Lemma", "Proposition", "Corollary", "Definition", "Assumption")
#: Other numbered statements. They are read so that their proofs are not taken for another's.
MINOR_KINDS = ("Claim", "Fact", "Observation", "Property", "Conjecture")
#: What has no proof of its own.
ASIDES = ("Remark", "Example", "Notation", "Note", "Problem", "Exercise", "Question", "Condition")


class Region(NamedTuple):
    """A rectangle on a page of a PDF, in points from its lower left corner. Pages count from 1."""

    page: int
    left: float
    bottom: float
    right: float
    top: float


@dataclass
class Statement:
    """A numbered result."""

    #: As printed: "Lemma 3.2".
    label: str
    name: str = ""
    #: From LaTeX and Markdown, with $formulas$, and $$displays$$ as paragraphs of their own.
    text: str = ""
    page: int | None = None
    #: "file.tex:line", where the source is text.
    place: str = ""
    #: The labels of the results that its proof cites.
    uses: list[str] = field(default_factory=list)
    #: Where it is printed: one region for each column that it runs over.
    regions: list[Region] = field(default_factory=list)
    #: The printed numbers of its equations.
    equations: list[str] = field(default_factory=list)

    @property
    def kind(self) -> str:
        known = KINDS + MINOR_KINDS + ASIDES
        return next((word for word in self.label.title().split() if word in known), "")


@dataclass
class Passage:
    """A stretch of a paper. Every reader yields these, and `proofs.py` ties them together."""

    #: A "proof" is the first passage of one, and an "end" is the mark after its last.
    role: Literal["prose", "heading", "statement", "proof", "end"]
    text: str = ""
    #: Of a heading: 1 for a section, 2 for a subsection.
    level: int = 0
    statement: Statement | None = None


@dataclass
class Manuscript:
    title: str
    statements: list[Statement]
    #: Whether the statements' text has its formulas as LaTeX.
    has_latex: bool = True
    #: The paper's own commands, in the form that `Paper` takes.
    macros: dict[str, str] = field(default_factory=dict)
    #: What had to be guessed, in sentences for the user.
    doubts: list[str] = field(default_factory=list)
    #: The labels of numbered statements of the `MINOR_KINDS`.
    left_out: list[str] = field(default_factory=list)

"""What the search proposes to the judge."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Literal

from theorycheck.claims.space import Instance, Point
from theorycheck.results import Ladder, Witness
from theorycheck.search.measuring import Measure


@dataclass
class Candidate:
    """An exact instance at which the claim may fail."""

    instance: Instance
    found_by: Literal["search", "supplied"] = "search"
    #: Where the search met it. Shrinking starts there.
    point: Point | None = None
    #: The relation that floats say fails, if one does.
    violation: Measure | None = None
    #: The relations that are worth a test on fresh trials, by their place among the measures.
    sampled: list[int] = field(default_factory=list)
    #: The ladder that keeps growing up to this instance.
    ladder: Ladder | None = None
    #: Formulas in k, laid out as a witness, along which the ratio seems to diverge.
    family: Witness | None = None

    @property
    def is_glaring(self) -> bool:
        return self.violation is not None and self.violation.is_glaring


#: A stage of the search yields None wherever it can be left, so that a verdict need not wait.
Pauses = Iterator[None]
Stage = Iterator[Candidate | None]

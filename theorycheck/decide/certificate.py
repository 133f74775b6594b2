"""What the judge answers."""

from dataclasses import dataclass, field
from typing import Any, Literal

from theorycheck import results
from theorycheck.arithmetic.mode import PRECISIONS, Run
from theorycheck.claims import witnesses
from theorycheck.claims.relations import Sides
from theorycheck.decide.entries import Entry
from theorycheck.decide.statements import Question

#: "sampled": a trial has too many outcomes to enumerate. "unknown": the exact run could not
#: finish. "disputed": it finished, and the plain run in NumPy does not agree with it.
Status = Literal["violated", "holds", "rejected", "undefined", "sampled", "unknown", "disputed"]

#: The certificates that no point of a quantifier's domain meets some conditions.
CASES, DUAL, BOXES = "trying every case", "an exact dual", "interval subdivision"


@dataclass
class Certificate:
    question: Question
    status: Status
    #: For "unknown" and "disputed".
    why: str = ""
    #: The claim's relations in exact numbers, and the closest entry of each.
    relations: list[Sides] = field(default_factory=list)
    entries: list[Entry] = field(default_factory=list)
    quantities: dict[str, Any] = field(default_factory=dict)
    run: Run = field(default_factory=Run)
    precision: int = PRECISIONS[0]
    #: Whether a hidden constant holds only with the bound's logarithms read as at least 1.
    is_at_edge: bool = False
    #: The sizes that pass their declared ranges, with the ends of those.
    beyond: dict[str, int] = field(default_factory=dict)
    #: The kinds of certificate that bound its inner searches, if it has any and they need them.
    inner: list[str] = field(default_factory=list)
    #: What a violation rests on, where that is more than this one instance.
    trials: results.Trials | None = None
    limit: results.Limit | None = None

    @property
    def closest(self) -> Entry:
        return max(self.entries, key=Entry.closeness)

    @property
    def evidence(self) -> results.Evidence:
        if self.trials or self.limit:
            return "statistical" if self.trials else "limit"
        has_balls = self.run.decided_by_ball or self.closest.lhs.is_ball or self.closest.rhs.is_ball
        return "interval" if has_balls or BOXES in self.inner else "exact"

    def sides(self, entry: Entry | None = None) -> results.Sides:
        entry = entry or self.closest
        return results.Sides(
            relation=entry.relation.comparison,
            lhs=witnesses.as_short_text(entry.lhs),
            rhs=witnesses.as_short_text(entry.rhs),
            part=entry.part,
            entry=list(entry.index),
            quantities={name: witnesses.as_short_text(x) for name, x in self.quantities.items()},
        )

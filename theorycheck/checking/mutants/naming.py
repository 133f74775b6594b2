"""The mutants as they are stored: in order, each with a name for sentences."""

from collections import Counter
from fractions import Fraction

from theorycheck.checking.mutants.changes import Change
from theorycheck.checking.mutants.records import Record
from theorycheck.checking.mutants.sites import Slip
from theorycheck.claims import witnesses
from theorycheck.claims.space import Space
from theorycheck.results import Mutant

_LONGEST = 70


def _short(text: str) -> str:
    line = " ".join(text.split())
    return line if len(line) <= _LONGEST else line[: _LONGEST - 3].rstrip() + "..."


def _name(slip: Slip, change: Change | None) -> str:
    if change and slip.kind == "power":
        exponent = Fraction(change.exponent or 0).limit_denominator(1000)
        return f"the full power in `{_short(slip.text)}` (lowered to {exponent})"
    return f"the {slip.kind} `{_short(slip.words or slip.text)}`"


def _names(slips: list[Slip], changes: dict[Slip, Change]) -> dict[Slip, str]:
    """Namesakes are told apart by the expression around them, or else by their place."""
    names = {slip: _name(slip, changes.get(slip)) for slip in slips}

    def is_unclear(slip: Slip) -> bool:
        is_buried = changes[slip].inside is not None and slip.text.isidentifier()
        return counts[names[slip]] > 1 or is_buried or slip.text == "1"

    for is_last_resort in (False, True):
        counts = Counter(names.values())
        for slip in slips:
            if counts[names[slip]] > 1 and is_last_resort:
                names[slip] += f" at {slip.place}"
            elif not is_last_resort and slip.kind in ("term", "factor") and is_unclear(slip):
                names[slip] += f" of `{_short(slip.within)}`"
    return names


def _lineage(slip: Slip, changes: dict[Slip, Change]) -> list[Slip]:
    """The slip, and those that drop ever more around it."""
    found = [slip]
    while (change := changes.get(found[-1])) and change.inside and change.inside not in found:
        found.append(change.inside)
    return found


def described(records: list[Record], changes: dict[Slip, Change], space: Space) -> list[Mutant]:
    """Hypotheses first, and then the parts of the bounds from the outside in."""

    def order(record: Record) -> tuple[object, ...]:
        lineage = _lineage(record.slip, changes)
        return record.slip.kind != "hypothesis", len(lineage), [x.start for x in lineage[::-1]]

    records = sorted(records, key=order)
    slips = [record.slip for record in records]
    names, mutants = _names(slips, changes), []
    for record in records:
        slip, instance = record.slip, record.caught_by
        around = (slips.index(each) for each in _lineage(slip, changes)[1:] if each in slips)
        is_shown = slip.kind == "hypothesis"
        mutants.append(
            Mutant(
                without=slip.text,
                caught=instance is not None,
                kind=slip.kind,
                words=names[slip],
                place=slip.place,
                part_of=next(around, None),
                witness=witnesses.write(space, instance) if is_shown and instance else None,
                tried=None if instance is not None or is_shown else len(record.tried),
                widen=record.widen if instance is None else [],
            )
        )
    return mutants

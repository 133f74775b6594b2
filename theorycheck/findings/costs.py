"""What it costs to mend a refuted claim, as far as the other claims about it show."""

import re
from enum import IntEnum

from theorycheck.findings.code import bodies
from theorycheck.findings.standing import PaperResult
from theorycheck.results import ClaimResult

_NUMERAL = r"\d+(?:\.\d+)?"
# First what is kept, since its digits are no factors: a power, an index, or a name such as b1.
_FACTORS = re.compile(
    r"((?:\^|_|\*\*)\s*(?:\{[^{}]*\}|\([^()]*\)|-?[\d.]+)|\[[^\[\]]*\]|(?<![\\\w])[a-zA-Z]+\d+)"
    rf"|\\[td]?frac\s*(?:\d\d|\{{\d+\}}\{{\d+\}})|[*/]\s*{_NUMERAL}|{_NUMERAL}(?:\s*\*(?!\*))?"
    r"|\\[,;! ]|\s"
)


class Cost(IntEnum):
    CONSTANT = 0
    PLEA = 1
    REPAIR = 2
    UNKNOWN = 3


def cost_of(claim: ClaimResult, result: PaperResult) -> Cost:
    """An untested survivor shows nothing, so it lowers no cost."""
    mended = [
        other
        for other in result.relatives(claim, "plea", "repaired")
        if other.verdict == "survived" and not other.is_untested
    ]
    if claim.limit is None and any(_differs_in_constants(claim, other) for other in mended):
        return Cost.CONSTANT
    if any(other.reading_kind == "plea" for other in mended):
        return Cost.PLEA
    return Cost.REPAIR if mended else Cost.UNKNOWN


def _differs_in_constants(claim: ClaimResult, other: ClaimResult) -> bool:
    """Whether the two are written alike, on the same domains, but for numerical factors."""
    if claim.domains != other.domains:
        return False
    has_formulas = claim.tex and other.tex
    before, after = ((c.tex or "") if has_formulas else bodies(c.source) for c in (claim, other))
    return before != after and _FACTORS.sub(r"\1", before) == _FACTORS.sub(r"\1", after)

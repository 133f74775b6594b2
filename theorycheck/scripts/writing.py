"""Write a refutation as a script that needs only the standard library.

The exact run is repeated with a trace. The script redoes its arithmetic from the witness and
asserts each comparison that steered it: the domains, the hypotheses and the branches.
"""

import contextlib
import io

from theorycheck.arithmetic.mode import ExactFailure
from theorycheck.decide.certificate import Certificate
from theorycheck.scripts import for_family, for_witness

_MOST_CHARACTERS = 150_000


def _passes(script: str) -> bool:
    names = {"__name__": "script"}
    try:
        with contextlib.redirect_stdout(io.StringIO()):
            exec(compile(script + "main()", "<script>", "exec", optimize=0), names)
    except Exception:
        # A script that stops is left out. The verdict does not rest on it.
        return False
    return True


def script_for(refutation: Certificate) -> tuple[str | None, str | None]:
    """(the script, None), or (None, why there is none). A script is given only if it runs."""
    if refutation.trials:
        return None, "it rests on random trials"
    if refutation.question.findings is not None:
        return None, "it rests on an inner search"
    claim, limit = refutation.question.claim, refutation.limit
    try:
        for script in (
            for_family.scripts(claim, limit) if limit else [for_witness.script(refutation)]
        ):
            if len(script) > _MOST_CHARACTERS:
                return None, "it would be too long to read"
            if _passes(script):
                return script, None
    except ExactFailure as error:
        return None, str(error)
    if limit:
        return None, "at the k that were tried, the standard library cannot confirm every step"
    return None, "the standard library's arithmetic cannot decide one of its steps"

"""One chunk of one claim, from start to result, with news on the way in case time runs out."""

import random
import time
from collections.abc import Callable

import numpy as np

from theorycheck.checking import verdicts
from theorycheck.checking.inquiry import Inquiry
from theorycheck.checking.isolation import process_state_restored
from theorycheck.checking.settings import Settings
from theorycheck.claims.loading import activate
from theorycheck.claims.paper import Claim
from theorycheck.decide.plain_run import in_numpy
from theorycheck.errors import InputError
from theorycheck.garbage import collecting_seldom
from theorycheck.results import ClaimResult
from theorycheck.search.probe import Failure

Progress = Callable[[ClaimResult], None]

#: Seconds between reports that only update the counts.
_NEWS_INTERVAL = 0.25


class _News:
    """Called before each evaluation. Reports what the chunk would say if it were cut off there."""

    def __init__(self, inquiry: Inquiry, progress: Progress) -> None:
        self.inquiry, self.progress = inquiry, progress
        self._state: tuple[bool, ...] = ()
        self._due = 0.0

    def __call__(self) -> None:
        inquiry = self.inquiry
        found = inquiry.refuted, inquiry.ledger.doubt or inquiry.ledger.growth, inquiry.has_unjudged
        if (state := tuple(map(bool, found))) != self._state:
            self._state, self._due, self._result = state, 0.0, verdicts.so_far(inquiry)
        # The first few counts matter, since one evaluation may take all of the time.
        if time.monotonic() >= self._due or inquiry.probe.evaluations < 4:
            self._due = time.monotonic() + _NEWS_INTERVAL
            self.progress(verdicts.with_coverage(self._result, inquiry.search))


def _proof(claim: Claim) -> str:
    import sympy

    assert claim.proof is not None
    difference = claim.proof()
    for term in (
        difference if isinstance(difference, list | tuple | sympy.MatrixBase) else [difference]
    ):
        if sympy.expand(term) != 0 and sympy.simplify(term) != 0:
            raise ValueError(f"the proof's expression does not reduce to 0: {term}")
    return " ".join((claim.proof.__doc__ or "SymPy reduces the difference to 0.").split())


def check_chunk(
    claim: Claim, settings: Settings, index: int, progress: Progress | None = None
) -> ClaimResult:
    """Search one chunk. Raises InputError if the claim is malformed."""
    activate(claim.paper)
    # A body that draws from the global generators must still give one answer for one seed.
    np.random.seed(settings.seeds(claim, index)[1] ^ index ^ settings.seed % 2**32)
    random.seed(str(settings.seeds(claim, index)))
    with process_state_restored(), collecting_seldom(), in_numpy():
        try:
            inquiry = Inquiry(claim, settings, index)
            if progress:
                inquiry.probe.heartbeat = _News(inquiry, progress)
            result = verdicts.outcome(inquiry)
            if claim.proof and index == 0 and result.verdict == "survived":
                result.proof = _proof(claim)
        except InputError:
            raise
        except Exception as error:
            return verdicts.failure(claim, Failure(error, {}))
    return result

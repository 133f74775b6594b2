"""From a claim to a verdict: floats search, and exact arithmetic decides."""

from typing import get_args, overload

from theorycheck.checking.chunks import check_chunk
from theorycheck.checking.merging import merge_chunks
from theorycheck.checking.settings import Settings, chunk_count
from theorycheck.checking.stored import with_stored_witness
from theorycheck.checking.verdicts import blank_result, cut_short
from theorycheck.claims.paper import Claim, Paper
from theorycheck.errors import InputError
from theorycheck.results import ClaimResult, Effort

__all__ = [
    "Settings",
    "blank_result",
    "check",
    "check_chunk",
    "chunk_count",
    "cut_short",
    "merge_chunks",
    "with_stored_witness",
]


@overload
def check(
    subject: Claim, *, effort: Effort = ..., seed: int = ..., search_only: bool = ...
) -> ClaimResult: ...
@overload
def check(
    subject: Paper, *, effort: Effort = ..., seed: int = ..., search_only: bool = ...
) -> list[ClaimResult]: ...
def check(
    subject: Claim | Paper, *, effort: Effort = "standard", seed: int = 0, search_only: bool = False
) -> ClaimResult | list[ClaimResult]:
    """Check one claim, or each claim of a paper, in this process."""
    if isinstance(subject, Paper):
        claims = subject.claims
        return [check(each, effort=effort, seed=seed, search_only=search_only) for each in claims]
    if not isinstance(subject, Claim):
        raise InputError(f"check takes a Paper, or a claim made by @paper.claim, not {subject!r}")
    if effort not in get_args(Effort):
        raise InputError(f"effort must be one of {', '.join(get_args(Effort))}, not {effort!r}")
    settings, chunks = Settings(effort, seed, search_only), []
    for index in range(chunk_count(subject, settings)):
        chunks.append(check_chunk(subject, settings, index))
        if chunks[-1].verdict in ("refuted", "error"):
            break
    return merge_chunks(chunks)

"""One verdict from the chunks of a search."""

from collections.abc import Sequence
from itertools import accumulate

from msgspec.structs import asdict, replace

from theorycheck.checking import reasons
from theorycheck.results import ClaimResult, Counts, Ladder, Power
from theorycheck.search.growth import ALONG, INVENTED, NEARING, is_growing

_MOST_PLOTTED = 200


def _ladders(chunks: list[ClaimResult]) -> list[Ladder]:
    """The best ratio on each rung. Growth stands only if no chunk found better lower rungs."""
    alike: dict[tuple[str, str], list[Ladder]] = {}
    for ladder in (ladder for chunk in chunks for ladder in chunk.ladders):
        alike.setdefault((ladder.variable, ladder.fixed), []).append(ladder)
    merged = []
    for first, *others in alike.values():
        if not others or first.variable in (ALONG, INVENTED, NEARING):
            merged.append(first)
            continue
        steps = [
            step for each in (first, *others) for step in zip(each.rungs, each.ratios, strict=True)
        ]
        best = dict(sorted(steps))
        ratios = list(accumulate(best.values(), max))
        was_flagged = any(each.growing for each in (first, *others))
        growing = was_flagged and is_growing(first.variable, ratios)
        rising = any(each.rising for each in (first, *others))
        merged.append(
            replace(first, rungs=list(best), ratios=ratios, growing=growing, rising=rising)
        )
    return merged


def _power(chunks: list[ClaimResult]) -> list[Power]:
    best: dict[int, Power] = {}
    for chunk in sorted(chunks, key=lambda chunk: -(chunk.best_constant or 0)):
        for power in chunk.power:
            if power.part not in best or (power.ratio or 0) > (best[power.part].ratio or 0):
                best[power.part] = power
    return [best[part] for part in sorted(best)]


def _coverage(lead: ClaimResult, chunks: list[ClaimResult]) -> ClaimResult:
    tallies = [asdict(chunk.counts) for chunk in chunks]
    ranges: dict[str, tuple[float, float]] = {}
    for name, (low, high) in (item for chunk in chunks for item in chunk.ranges.items()):
        least, most = ranges.get(name, (low, high))
        ranges[name] = (min(least, low), max(most, high))
    return replace(
        lead,
        evaluations=sum(chunk.evaluations for chunk in chunks),
        counts=Counts(**{name: sum(tally[name] for tally in tallies) for name in tallies[0]}),
        ranges=ranges,
    )


def merge_chunks(results: Sequence[ClaimResult]) -> ClaimResult:
    """Chunks after the first that refutes or fails are ignored, so they need not be run."""
    merged = _merged(results)
    # The first chunk tries the mutants, before it is known whether the claim has survived.
    return merged if merged.verdict == "survived" else replace(merged, mutants=[])


def _merged(results: Sequence[ClaimResult]) -> ClaimResult:
    chunks = []
    for chunk in results:
        chunks.append(chunk)
        if chunk.verdict in ("refuted", "error"):
            return _coverage(chunk, chunks)
    if len(chunks) == 1:
        return chunks[0]
    ladders = _ladders(chunks)
    flagged = {(ladder.variable, ladder.fixed): ladder for ladder in ladders if ladder.growing}
    for chunk in chunks:
        own = {(ladder.variable, ladder.fixed) for ladder in chunk.ladders if ladder.growing}
        if chunk.verdict == "suspicious" and (not own or own & flagged.keys()):
            return _coverage(chunk, chunks)
    verdicts = {chunk.verdict for chunk in chunks}
    merged = replace(
        _coverage(chunks[0], chunks),
        verdict="survived" if verdicts & {"survived", "suspicious"} else chunks[0].verdict,
        found_by=None,
        witness=None,
        pattern="",
        members={},
        sides=None,
        ladders=ladders,
        remarks=next((c.remarks for c in chunks if c.remarks and c.verdict != "suspicious"), []),
        power=_power(chunks),
        slack=min((chunk.slack for chunk in chunks if chunk.slack is not None), default=None),
        best_constant=max((chunk.best_constant or 0 for chunk in chunks), default=0) or None,
        scatter=[pair for chunk in chunks for pair in chunk.scatter][:_MOST_PLOTTED],
    )
    merged.reason = reasons.for_coverage(merged)
    return merged

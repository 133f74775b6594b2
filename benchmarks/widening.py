"""Whether the false examples are still flagged when their sizes range ten times as far."""

from collections.abc import Iterator
from concurrent.futures import ProcessPoolExecutor
from dataclasses import replace
from functools import partial

import theorycheck as tc
from benchmarks.measure import Figure
from benchmarks.search import EXAMPLES, SEEDS
from theorycheck.claims.loading import load_paper
from theorycheck.claims.space import Space

FACTOR = 10


def _with_sizes_up_to(highs: dict[str, int], claim: tc.Claim) -> tc.Claim:
    wider = {name: tc.Size(claim.space.sizes[name].low, high) for name, high in highs.items()}
    return replace(claim, space=Space(claim.space.variables | wider))


def widened(claim: tc.Claim, highs: dict[str, int]) -> tc.Claim:
    return claim.derive(partial(_with_sizes_up_to, highs))


def flagged(claim: tc.Claim) -> int:
    verdicts = (tc.check(claim, seed=seed, search_only=True).verdict for seed in SEEDS)
    return sum(verdict in ("refuted", "suspicious") for verdict in verdicts)


def flagged_in_wider_domains(file: str, index: int) -> dict[str, int]:
    """With all sizes widened, and with each by itself. Empty if a seed misses it as declared."""
    claim = load_paper(EXAMPLES / file).claims[index]
    if claim.expect == "survived" or not claim.space.sizes or flagged(claim) < len(SEEDS):
        return {}
    highs = {name: FACTOR * size.high for name, size in claim.space.sizes.items()}
    choices = {", ".join(highs): highs} | {name: {name: high} for name, high in highs.items()}
    return {f"{claim.label} ({key})": flagged(widened(claim, to)) for key, to in choices.items()}


def run() -> Iterator[Figure]:
    for file in ("practice.py", "narrow.py", "deep.py", "rates.py"):
        indices = range(len(load_paper(EXAMPLES / file).claims))
        with ProcessPoolExecutor() as pool:
            found = pool.map(partial(flagged_in_wider_domains, file), indices)
            counts = [pair for each in found for pair in each.items()]
        lost = [f"{name}: {count}" for name, count in counts if count < len(SEEDS)]
        yield Figure(
            f"{file}: runs flagged, of {len(counts) * len(SEEDS)}",
            sum(count for _, count in counts),
            unit="runs",
            note=f"short of {len(SEEDS)} seeds: {'; '.join(lost) or 'none'}",
        )

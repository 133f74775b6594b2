"""The search against plain Hypothesis, on claims whose truth is known."""

import warnings
from collections.abc import Iterator
from concurrent.futures import ProcessPoolExecutor
from dataclasses import dataclass
from functools import partial
from pathlib import Path

import hypothesis
import numpy as np
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays

import theorycheck as tc
from benchmarks.measure import Figure
from theorycheck.claims.loading import load_paper
from theorycheck.claims.space import Point
from theorycheck.search.probe import Probe

EXAMPLES = Path(__file__).parents[1] / "examples"
SEEDS = range(5)
#: Hypothesis gets one seed, since it takes minutes.
PEER_EXAMPLES = 2000
TOLERANCE = 1e-9


def plain_hypothesis(claim: tc.Claim) -> tuple[bool, int]:
    """Whether a property test with a careful tolerance fails, and how many instances it ran.

    It draws `arrays` of floats and maps them into the same domains. It takes a hidden constant to
    be 10, and fails a probability that is off by 5 standard errors in 50 trials.
    """
    probe = Probe(claim, (0,), claim.space)

    @hypothesis.seed(0)
    @hypothesis.settings(
        max_examples=PEER_EXAMPLES,
        database=None,
        deadline=None,
        phases=[hypothesis.Phase.generate],
        suppress_health_check=list(hypothesis.HealthCheck),
    )
    @hypothesis.given(st.data())
    def test(data):
        layout = claim.space.choose(lambda name, low, high: data.draw(st.integers(low, high)))
        parts = [
            data.draw(arrays(float, slot.shape, elements=st.floats(0, 1))).ravel()
            for slot in layout.slots
        ]
        for found in probe.run(Point(layout, np.concatenate([[], *parts])).floats(), 50).parts:
            if found.is_hidden:
                assert found.small <= 10 * found.large + TOLERANCE
            elif found.is_sampled:
                assert found.odds.z < 5
            else:
                assert found.gap <= TOLERANCE * max(found.scale, 1)

    try:
        with warnings.catch_warnings(), np.errstate(all="ignore"):
            warnings.simplefilter("ignore")
            test()
    except AssertionError:
        return True, probe.evaluations
    return False, probe.evaluations


@dataclass
class Record:
    """How both searches did on one claim."""

    label: str
    is_true: bool
    seeds_flagged: int
    seeds_refuted: int
    peer_flagged: bool


def contest(file: Path, index: int) -> Record:
    claim = load_paper(file).claims[index]
    results = [tc.check(claim, seed=seed, search_only=True) for seed in SEEDS]
    verdicts = [result.verdict for result in results]
    # A trial that runs a learner would take Hypothesis an hour.
    has_peer = results[0].kind != "expectation"
    return Record(
        label=claim.label,
        is_true=claim.expect == "survived",
        seeds_flagged=verdicts.count("refuted") + verdicts.count("suspicious"),
        seeds_refuted=verdicts.count("refuted"),
        peer_flagged=has_peer and plain_hypothesis(claim)[0],
    )


def suite(name: str) -> Iterator[Figure]:
    file = EXAMPLES / f"{name}.py"
    with ProcessPoolExecutor() as pool:
        records = list(pool.map(partial(contest, file), range(len(load_paper(file).claims))))
    for truth in ("false", "true"):
        if chosen := [record for record in records if record.is_true == (truth == "true")]:
            marks = (
                f"{r.label}:{r.seeds_flagged}/{r.seeds_refuted}{'h' * r.peer_flagged}"
                for r in chosen
            )
            yield Figure(
                f"{name}: {truth} claims flagged, of {len(chosen)}",
                ours=sum(record.seeds_flagged for record in chosen) / len(SEEDS),
                peer=sum(record.peer_flagged for record in chosen),
                peer_name="Hypothesis",
                unit="claims",
                note=f"seeds flagged/refuted of {len(SEEDS)}, h for Hypothesis: {' '.join(marks)}",
            )


def run() -> Iterator[Figure]:
    for name in ("practice", "narrow", "deep", "rates"):
        yield from suite(name)

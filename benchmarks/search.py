"""The search against plain Hypothesis, on claims whose truth is known."""

import time
import warnings
from collections.abc import Iterator
from pathlib import Path

import hypothesis
import numpy as np
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays

import theorycheck as tc
from benchmarks.measure import Figure
from theorycheck.checking.probe import Probe
from theorycheck.claims.loading import load_paper
from theorycheck.claims.space import Point

EXAMPLES = Path(__file__).parents[1] / "examples"
SEEDS = range(5)
#: Hypothesis gets one seed, since it takes minutes.
PEER_EXAMPLES = 2000
TOLERANCE = 1e-9


def plain_hypothesis(claim: tc.Claim) -> tuple[bool, int]:
    """Whether a property test with a careful tolerance fails, and how many instances it ran.

    It draws `arrays` of floats and maps them into the same domains. It takes a hidden constant to
    be 10, and fails a probability that is off by 5 standard errors in 200 trials.
    """
    probe = Probe(claim, (0,))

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
        for found in probe.run(Point(layout, np.concatenate(parts)).floats(), 200).parts:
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


def timed(function, *arguments, **options):
    start = time.process_time()
    return function(*arguments, **options), time.process_time() - start


def suite(name: str) -> Iterator[Figure]:
    flagged, peer_flagged, speeds, peer_speeds = {}, {}, [], []
    claims = load_paper(EXAMPLES / f"{name}.py").claims
    for claim in claims:
        runs = [timed(tc.check, claim, seed=seed, search_only=True) for seed in SEEDS]
        flagged[claim] = sum(result.verdict in ("refuted", "suspicious") for result, _ in runs)
        # A trial that runs a learner would take Hypothesis an hour.
        if runs[0][0].kind != "expectation":
            (peer_flagged[claim], evaluations), seconds = timed(plain_hypothesis, claim)
        if claim.expect == "survived" and runs[0][0].counts.trials == 0:
            speeds.append(sum(r.evaluations for r, _ in runs) / sum(t for _, t in runs))
            peer_speeds.append(evaluations / seconds)
    for kind in ("false", "true"):
        chosen = [claim for claim in claims if (claim.expect == "survived") == (kind == "true")]
        if chosen:
            yield Figure(
                f"{name}: {kind} claims flagged, of {len(chosen)}",
                ours=sum(flagged[claim] for claim in chosen) / len(SEEDS),
                peer=sum(peer_flagged.get(claim, 0) for claim in chosen),
                peer_name="Hypothesis",
                unit="claims",
                note=" ".join(f"{claim.label}:{flagged[claim]}/{len(SEEDS)}" for claim in chosen),
            )
    if speeds:
        yield Figure(
            f"{name}: evaluations a second on true claims, geometric mean",
            ours=float(np.exp(np.log(speeds).mean())),
            peer=float(np.exp(np.log(peer_speeds).mean())),
            peer_name="Hypothesis",
            unit="a second",
        )


def run() -> Iterator[Figure]:
    yield from suite("practice")
    yield from suite("narrow")

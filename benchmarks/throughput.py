"""Evaluations a CPU second against plain Hypothesis, on the true practice claims without trials."""

import time
from collections.abc import Iterator
from statistics import geometric_mean
from unittest.mock import patch

import numba
import numpy as np

import theorycheck as tc
from benchmarks.measure import Figure
from benchmarks.search import EXAMPLES, plain_hypothesis
from theorycheck.claims.loading import load_paper
from theorycheck.search import ascent, heights
from theorycheck.search.warming import warm_up


class Clock:
    """Adds up the CPU time of the functions that it wraps."""

    seconds = 0.0

    def timing(self, function):
        def timed(*arguments):
            start = time.process_time()
            result = function(*arguments)
            self.seconds += time.process_time() - start
            return result

        return timed


@numba.njit(error_model="numpy")
def _replay(tape, seen, times):
    for _ in range(times):
        heights.read(tape, seen)


def replay_share(claims: list[tc.Claim]) -> float:
    """Climbs mix replays with their own steps, so their replays are run again by themselves."""
    whole, screening, climbing, added = Clock(), Clock(), Clock(), Clock()
    ascend = ascent._ascend

    def again(tape, climbs, seen, times):
        starts = np.resize(climbs.cubes, (len(seen.entries), len(climbs.zeros)))
        seen.values[: len(climbs.zeros)] = starts.T
        _replay(tape, seen, 0)  # Compiles it.
        climbing.timing(_replay)(tape, seen, times)

    def ascend_and_replay(tape, climbs, lanes, state, seen, *settings):
        times = ascend(tape, climbs, lanes, state, seen, *settings)
        added.timing(again)(tape, climbs, seen, times)

    with (
        patch.object(ascent, "_ascend", ascend_and_replay),
        patch.object(heights, "_screen", screening.timing(heights._screen)),
    ):
        for claim in claims:
            whole.timing(tc.check)(claim)
    return (screening.seconds + climbing.seconds) / (whole.seconds - added.seconds)


def run() -> Iterator[Figure]:
    warm_up()
    true = [c for c in load_paper(EXAMPLES / "practice.py").claims if c.expect == "survived"]
    claims = [claim for claim in true if not tc.check(claim, effort="quick").counts.trials]
    ours, peers = [], []
    for claim in claims:
        own, peer = Clock(), Clock()
        ours.append(own.timing(tc.check)(claim).evaluations / own.seconds)
        peers.append(peer.timing(plain_hypothesis)(claim)[1] / peer.seconds)
        yield Figure(claim.label, ours[-1], peers[-1], "Hypothesis", "a second")
    means = geometric_mean(ours), geometric_mean(peers)
    yield Figure("geometric mean", *means, "Hypothesis", "a second", "target: 300 times")
    yield Figure("share of the time in the replay itself", 100 * replay_share(claims), unit="%")

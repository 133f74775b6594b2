"""Evaluations a CPU second against plain Hypothesis, on the true practice claims without trials."""

import time
from collections.abc import Iterator
from statistics import geometric_mean
from unittest.mock import patch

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


def run() -> Iterator[Figure]:
    warm_up()
    ours, peers, compiled, total = [], [], Clock(), 0.0
    for claim in load_paper(EXAMPLES / "practice.py").claims:
        if claim.expect != "survived" or tc.check(claim, effort="quick").counts.trials:
            continue
        own, peer = Clock(), Clock()
        with (
            patch.object(ascent, "ascend", compiled.timing(ascent.ascend)),
            patch.object(heights, "screen", compiled.timing(heights.screen)),
        ):
            ours.append(own.timing(tc.check)(claim).evaluations / own.seconds)
        peers.append(peer.timing(plain_hypothesis)(claim)[1] / peer.seconds)
        total += own.seconds
        yield Figure(claim.label, ours[-1], peers[-1], "Hypothesis", "a second")
    means = geometric_mean(ours), geometric_mean(peers)
    yield Figure("geometric mean", *means, "Hypothesis", "a second", "target: 300 times")
    yield Figure("share of the time in compiled code", 100 * compiled.seconds / total, unit="%")

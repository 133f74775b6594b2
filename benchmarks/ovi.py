"""OVI: runs of 1e8 iterations."""

from collections import deque
from collections.abc import Iterator, Sequence
from functools import partial

import numpy as np

from benchmarks.measure import Figure, seconds
from theorycheck.instances.learning import prepare
from theorycheck.instances.low_rank import block_game
from theorycheck.learners import ovi


def run() -> Iterator[Figure]:
    rng = np.random.default_rng(0)
    game = block_game(rng, zero_sum=True).pomg

    def learn(algorithm: str, schedule: Sequence[int]) -> None:
        agent = prepare(game, algorithm, schedule[-1], rng)
        deque(ovi.run(agent, schedule, rng), maxlen=1)

    peer = seconds(partial(learn, "mle", ovi.every_episode(1000)))
    for algorithm in ("mle", "sdr", "llvr", "llvr-gaussian", "psr"):
        ours = seconds(partial(learn, algorithm, ovi.geometric(10**8)))
        name = f"{algorithm}, 1e8 iterations on the geometric grid"
        yield Figure(name, ours, peer, "mle, 1,000 with a plan after each")

"""What the studies share: their games, and runs of OVI read off at each power of 10."""

from collections.abc import Callable, Sequence
from dataclasses import replace

import numpy as np

from theorycheck.arithmetic import Array
from theorycheck.games.pomg import POMG
from theorycheck.games.windows import Rules, gaps
from theorycheck.instances.low_rank import block_game
from theorycheck.instances.random_games import random_game
from theorycheck.learners.ovi import OVI, Plan, Round, Sizes, geometric, run, uniform_play
from theorycheck.studies import Bound, Effort, by_effort

from .guarantees import mle_accuracy

REPAIRED = "repaired: uniform actions, shared observations, H in alpha"
GAP_TEX = r"\mathrm{gap}(\hat\pi) \lesssim H^3 d^2 A \log(Hn|\mathcal{M}|/\delta) / \sqrt{n}"

#: The sizes of `block_games`, with a class of 64 models.
BLOCK_SIZES = Sizes(H=3, A=4, d=3, N=1, log_models=np.log(64))


def block_games(count: int, zero_sum: bool = True, actions: int = 2) -> list[POMG]:
    """3 steps, 3 latent states with 2 observations each, and 2 players."""
    generators = map(np.random.default_rng, range(count))
    return [block_game(rng, actions=[actions] * 2, zero_sum=zero_sum).pomg for rng in generators]


def hidden_state_games(count: int) -> list[POMG]:
    """Zero-sum games of 3 steps, with 2 hidden states and 3 noisy observations."""
    games = []
    for seed in range(count):
        rng = np.random.default_rng(seed)
        paid = rng.random((3, 1, 3, 1, 2, 2))
        game = random_game(rng, 2, (3, 1), (2, 2), 3)
        games.append(replace(game, rewards=np.stack([paid, 1 - paid])))
    return games


def plans_per_decade(effort: Effort) -> int:
    return by_effort(effort, 1, 4, 8)


def decades(last: int, first: int = 1) -> list[int]:
    return [10**power for power in range(first, last + 1)]


def rounds_at(
    agent: OVI, marks: Sequence[int], per_decade: int, rng: np.random.Generator
) -> list[Round[Plan]]:
    """One run, and its rounds at the given powers of 10."""
    return [r for r in run(agent, geometric(marks[-1], per_decade), rng) if r.n in marks]


def gap_of(agent: OVI, policy: Rules) -> float:
    """The exact gap, for a deviator who sees the joint history. Rounding errors count as 0."""
    return round(float(gaps(agent.game, policy, agent.concept).max()), 12)


def output_gap(agent: OVI, last: Round[Plan]) -> float:
    return gap_of(agent, agent.output(last))


def uniform_gap(agent: OVI) -> float:
    return gap_of(agent, uniform_play(agent.game))


def over_family(
    agents: Callable[[np.random.Generator], list[OVI]],
    measure: Callable[[OVI, Round[Plan]], Sequence[float]],
    marks: Sequence[int],
    effort: Effort,
) -> Callable[[np.random.Generator], Array]:
    """An experiment that runs each agent once: (what `measure` lists, marks, agents)."""

    def experiment(rng: np.random.Generator) -> Array:
        table = [
            [measure(agent, r) for r in rounds_at(agent, marks, plans_per_decade(effort), rng)]
            for agent in agents(rng)
        ]
        return np.array(table, dtype=float).T

    return experiment


def gap_and_clipping(agent: OVI, last: Round[Plan]) -> list[float]:
    return [output_gap(agent, last), last.latest.clipped, uniform_gap(agent)]


def after_clipping(marks: Sequence[int], *clipped: Array) -> tuple[float, float]:
    """The marks from the one after the last clipped bonus, given arrays (runs, marks, agents)."""
    ever = np.any([flags.any(axis=(0, 2)) for flags in clipped], axis=0)
    return marks[np.flatnonzero(ever).max(initial=-1) + 1], np.inf


def claimed_gap(marks: Sequence[int], name: str, A: int = 4) -> Bound:
    y = [mle_accuracy(replace(BLOCK_SIZES, A=A, N=n)) for n in marks]
    return Bound(name=name, x=list(marks), y=y)


def trivial_gap(marks: Sequence[int], horizon: int = 3) -> Bound:
    return Bound(name="H", x=list(marks), y=[horizon] * len(marks), role="trivial")

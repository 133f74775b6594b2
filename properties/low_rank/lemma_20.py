"""Lemma 20: the certificates of the oracle-free algorithm add up to about the root of N."""

from typing import Any

import sympy

import theorycheck as tc
from theorycheck.arithmetic import Number

from . import exponents, paper
from .exponents import covers, root
from .lured_runs import (
    LURES,
    certificates_of_a_run,
    lure_example,
    lured_agent,
    without_uniform_actions,
)

BOUND = r"\sum_{n=1}^N \Delta^n \lesssim H^3 d^2 A \sqrt{N} \log\frac{HN|\mathcal{M}|}{\delta}"
RUNS = tc.forall(H=tc.Size(2, 4), decades=tc.Size(4, 8), **LURES)


def hard_games() -> list[dict[str, Any]]:
    """A long horizon, a large rank, and many actions."""
    return [
        lure_example(H=4, d=1, A=1, decades=4),
        lure_example(d=16, A=2, decades=8),
        lure_example(d=1, A=1024, decades=7),
        lure_example(d=2, A=256, decades=8),
    ]


@paper.claim(
    "Lemma 20",
    tex=BOUND,
    reading="with unit constants and fewer replannings",
    uses=["Lemma 15", "Lemma 51", "Lemma 53", "Lemma 54", "Lemma 56"],
    examples=hard_games,
    cost=52,
)
@RUNS
def lemma_20(
    H: int,
    d: int,
    A: int,
    decades: int,
    log_models: int,
    signal: Number,
    lure: Number,
    delta: Number,
) -> tc.Relation:
    """With probability $1 - \\delta$, the certificates $\\Delta^n$ of $N$ episodes add up to at
    most the bound, which grows as $\\sqrt{N}$.

    The algorithm takes no uniform actions, although the proof needs them. Without optimism, a small
    certificate says nothing of the gap. In the games, one action has a feature of its own in each
    context, and the others share one. The algorithm replans at each power of 10, and a certificate
    counts until the next plan, which about doubles the sum. The sum grows as $H^2$, so the third
    power of $H$ only makes up for a constant here.
    """
    N = 10**decades
    agent = without_uniform_actions(lured_agent(H, d, A, N, log_models, signal, lure, delta))
    bound = H**3 * d**2 * A * tc.sqrt(N) * agent.sizes.confidence(N)

    def trial(draw: tc.Draw) -> tc.Relation:
        total = draw.simulate(certificates_of_a_run, agent)
        return tc.le(total, bound, trivial=2 * H * (H - 1) * N)

    return tc.with_probability(1 - delta, trial)


@paper.claim("Lemma 20 (exponents)", tex=BOUND, scope="step", uses=["Lemma 53", "Lemma 54"])
def lemma_20_exponents() -> list[tc.Relation]:
    """Up to logarithms, the bound follows from the first line of the proof's last display.

    Only the algebra is checked. Without logarithms, $\\lambda$ is $d$ and $n \\zeta_n$ is 1.
    """
    H, d, A = sympy.symbols("H d A", positive=True)
    N, ridge = exponents.N, d
    alpha = H * root(ridge * d + A)
    bonuses = H * root(d * N) * root(d * A * alpha**2 + H**2 * d * ridge)
    errors = H**2 * alpha * root(d * N)
    return covers(H**3 * d**2 * A * root(N), bonuses + errors)


@paper.claim(
    "Lemma 20",
    tex=BOUND,
    reading="repaired: uniform actions and shared Markov observations; unit constants",
    examples=hard_games,
    cost=52,
)
@RUNS
def lemma_20_repaired(
    H: int,
    d: int,
    A: int,
    decades: int,
    log_models: int,
    signal: Number,
    lure: Number,
    delta: Number,
) -> tc.Relation:
    """With the uniform actions that the proof needs, with probability $1 - \\delta$, the
    certificates of $N$ iterations add up to at most the bound.

    In the games, one action has a feature of its own in each context, which uniform actions cover
    once in $dA$ iterations. The algorithm replans at each power of 10, and a certificate counts
    until the next plan, which about doubles the sum. The sum grows as $H^2$, $d^{3/2}$ and $A$, so
    the third power of $H$ only makes up for a constant here.
    """
    N = 10**decades
    agent = lured_agent(H, d, A, N, log_models, signal, lure, delta)
    bound = H**3 * d**2 * A * tc.sqrt(N) * agent.sizes.confidence(N)

    def trial(draw: tc.Draw) -> tc.Relation:
        total = draw.simulate(certificates_of_a_run, agent)
        return tc.le(total, bound, trivial=2 * H * (H - 1) * N)

    return tc.with_probability(1 - delta, trial)

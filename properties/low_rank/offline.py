"""Lemmas 45 to 48 and Theorems 41 and 49: offline OVI.

The printed forms of Lemmas 45 to 47 are in coin_games.py.
"""

from collections.abc import Callable
from dataclasses import replace
from typing import Any

import numpy as np

import theorycheck as tc
from theorycheck.arithmetic import Array, Number
from theorycheck.equilibria import CONCEPTS
from theorycheck.games import windows
from theorycheck.games.factors import Factors, class_of
from theorycheck.instances.low_rank import LowRankGame
from theorycheck.learners.ovi.parameters import Sizes, lemma_45, lemma_45_repaired
from theorycheck.learners.ovi.planning import Plan

from . import paper
from .offline_runs import TWO_PLAYER_PROBLEMS, H, Offline, offline_bound

PROBLEM = {
    "n": tc.Size(10, 10**8),
    "delta": tc.Real(0.01, 0.5, log=True),
    "problem": TWO_PLAYER_PROBLEMS,
}
LEMMA_USES = ["Lemma 44", "Lemma 51", "Lemma 56"]
USES = {
    "Lemma 48": ["Lemma 42", "Lemma 43", "Lemma 56"],
    "Theorem 41": ["Lemma 45", "Lemma 46", "Lemma 47", "Lemma 48"],
    "Theorem 49": ["Lemma 45", "Lemma 46", "Lemma 47", "Lemma 48"],
}
Conclusion = Callable[[Offline, Sizes, Plan, str], tc.Relation | list[tc.Relation]]


def formula(result: str, inside: str) -> str:
    quantity = r"\Delta" if result == "Lemma 48" else r"\mathrm{gap}(\hat\pi)"
    return (
        quantity
        + rf" \le H^3 \beta \log n \sqrt{{{inside}\, \zeta \log(|\mathcal{{M}}| / \delta)}}"
    )


def name_of(result: str) -> str:
    return result.lower().replace(" ", "_")


def add_as_printed(result: str) -> None:
    @paper.claim(
        result,
        name=name_of(result),
        tex=formula(result, r"C^*_\pi\, n\, \omega^L C"),
        reading="as printed, with unit constants",
        uses=USES[result],
        expect="vacuous",
        cost=40,
    )
    @tc.forall(**PROBLEM, frequencies=tc.Simplex(H, 16))
    def bound_with_n(n: int, delta: Number, problem: Offline, frequencies: Array) -> tc.Relation:
        """From n offline episodes, the certificate and the gap are at most a number that grows with
        n, since $n \\zeta$ under its root does not fall.

        Any data at all meet it, so the data here are arbitrary. The bound is the least of the three
        printed ones, with C* = 1, the least that it can be.
        """
        sizes = problem.sizes(n, delta)
        plan = problem.plan(list(n * frequencies.reshape(H, 2, 4, 2)), lemma_45(sizes, n))
        factor = min(sizes.d, n ** (1 / 6), tc.log(n)) * tc.log(n)
        bound = tc.sqrt(n) * offline_bound(sizes, factor, 1, sizes.C)
        if result == "Lemma 48":
            return tc.le(plan.certificate, bound, trivial=2 * H * (H + 1))
        return tc.le(windows.gaps(problem.game, plan.policy).max(), bound, trivial=H + 1)


def corridor(bait: Number, omega: Number) -> Offline:
    """Action 0 pays `bait` at step 0 and stays at latent 0. Action 1 twice leads on, to 1 and 2."""
    model = Factors(np.eye(3)[[[0, 1], [0, 2], [0, 2]]], np.eye(3))
    first = np.zeros((1, H + 1, 3, 2))
    first[0, 0, 0, 0] = bait
    game = LowRankGame((2,), np.eye(3)[0], [model] * H, first).windows
    return Offline(game, class_of([model]), omega)


def add_optimal_coverage(result: str) -> None:
    @paper.claim(
        result,
        name=f"{name_of(result)}_optimal_coverage",
        tex=formula(result, r"C^*_{\pi^*}\, \omega^L C"),
        reading="the usual offline guarantee: no factor n, C* at an optimal policy, unit constants",
        uses=USES[result],
        examples=[{"digits": 18, "omega": 2 * 10**9, "bait": 0.6, "delta": 0.25}],
        expect="refuted",
        cost=40,
    )
    @tc.forall(
        digits=tc.Size(1, 18),
        omega=tc.Real(2, 10**10, log=True),
        bait=tc.Real(0, 1),
        delta=tc.Real(0.01, 0.5, log=True),
    )
    def bound_without_n(digits: int, omega: Number, bait: Number, delta: Number) -> tc.Relation:
        """With the factor n deleted, the gap falls like the root of 1/n whenever the data cover an
        optimal policy.

        The model is known, and n is 10 to the power `digits`. The behaviour policy takes action 1
        with chance $1/\\omega$, so two of them in a row may never be seen. The text speaks of a
        penalty, but Algorithm 5 adds the bonus, and heads for just that place. Always playing
        action 0 is optimal, and has C* of at most $(1 - 1/\\omega)^{-2}$.

        The theorem does not say whose C* it means. Its proof has that of the output policy, which
        is very large here, so this is no counterexample to that reading.
        """
        n, problem = 10**digits, corridor(bait, omega)
        sizes = problem.sizes(n, delta)
        # The theorems' alpha has omega^(L-1), which is 1, where the lemmas' has omega^L.
        bonus = lemma_45(replace(sizes, omega=1), n)
        bound = offline_bound(sizes, sizes.d * tc.log(n), (1 - 1 / omega) ** -2, sizes.C)

        def trial(draw: tc.Draw) -> tc.Relation:
            counts = np.zeros((H, 3, 2, 3))
            left = draw.binomial(n, 1 / omega)
            counts[0, 0] = [[n - left, 0, 0], [0, left, 0]]
            for latent, visits in enumerate((n - left, left)):
                onward = draw.binomial(visits, 1 / omega)
                counts[1, latent, 0, 0] = visits - onward
                counts[1, latent, 1, latent + 1] = onward
            policy = problem.plan(list(counts), bonus).policy
            return tc.le(windows.gaps(problem.game, policy).max(), bound)

        return tc.with_probability(1 - delta, trial)


def after_a_run(
    conclusion: Conclusion, concept: str, problem: Offline, n: int, delta: Number
) -> tc.Relation:
    """The conclusion holds with probability 1 - delta, under the repaired alpha."""
    sizes = problem.sizes(n, delta)
    bonus = lemma_45_repaired(sizes, n)

    def trial(draw: tc.Draw) -> tc.Relation | list[tc.Relation]:
        plan = problem.plan(problem.uniform_data(draw, n), bonus, concept)
        return conclusion(problem, sizes, plan, concept)

    return tc.with_probability(1 - delta, trial)


def optimism(problem: Offline, sizes: Sizes, plan: Plan, concept: str) -> tc.Relation:
    """The bonus covers what the learned model hides of a deviation's value."""
    game, policy = problem.game, plan.policy
    deviation = windows.values(game, policy) + windows.gaps(game, policy, concept)
    learned = windows.values(plan.estimate.model, policy)
    return tc.le(deviation - learned, plan.upper - learned)


def pessimism(problem: Offline, sizes: Sizes, plan: Plan, concept: str) -> tc.Relation:
    """The bonus covers what the learned model adds to the policy's value."""
    learned = windows.values(plan.estimate.model, plan.policy)
    return tc.le(learned - windows.values(problem.game, plan.policy), learned - plan.lower)


def small_certificate(problem: Offline, sizes: Sizes, plan: Plan, concept: str) -> tc.Relation:
    C_star = problem.coverage(plan.policy)
    return tc.le(
        plan.certificate, offline_bound(sizes, sizes.d * tc.log(sizes.N), C_star, sizes.C**2)
    )


def small_gap(problem: Offline, sizes: Sizes, plan: Plan, concept: str) -> list[tc.Relation]:
    gap = windows.gaps(problem.game, plan.policy, concept).max()
    return [tc.le(gap, plan.certificate), small_certificate(problem, sizes, plan, concept)]


def close_rivals() -> list[dict[str, Any]]:
    """Every action tosses a fair coin for a prize. The rivals are off by about a standard error."""
    problem = {
        "initial": [1, 0],
        "latents": np.full((2, 4, 2), 0.5),
        "emissions": np.eye(2),
        "rewards": np.zeros((2, H + 1, 2, 4)) + np.array([[0], [1]]),
        "others": np.zeros((3, 2, 4, 2)) + np.eye(2)[[0, 1, 1], None, None],
        "distances": [0.02, 0.02, 0.01],
    }
    return [{"n": 10000, "delta": 0.5, "problem": problem, "concept": 0}]


def add_repaired(
    result: str, conclusion: Conclusion, concepts: tuple[str, ...], statement: str, **claim: Any
) -> None:
    def repaired(n: int, delta: Number, problem: Offline, concept: int) -> tc.Relation:
        return after_a_run(conclusion, concepts[concept], problem, n, delta)

    repaired.__doc__ = (
        f"When alpha has a factor H and $C^2$ for C, with probability $1 - \\delta$, {statement}."
        "\n\nAlgorithm 5 runs on uniform data from two-player games with a finite spectrum, shared "
        f"observations and unit constants. `concept` counts through {', '.join(concepts).upper()}."
    )
    paper.claim(
        result,
        name=f"{name_of(result)}_repaired",
        reading="repaired",
        uses=USES.get(result, LEMMA_USES),
        examples=close_rivals,
        cost=100,
        **claim,
    )(tc.forall(**PROBLEM, concept=tc.Index(len(concepts)))(repaired))


add_repaired(
    "Lemma 45",
    optimism,
    ("ne", "cce"),
    "the optimistic value is at least the value of a best response",
    tex=r"\bar v_i \ge v_i^{\dagger, \pi_{-i}}",
)
add_repaired(
    "Lemma 46",
    optimism,
    ("ce",),
    "the optimistic value is at least that of the best modification of the policy",
    tex=r"\bar v_i \ge \max_{\omega \in \Omega_i} v_i^{\omega \circ \pi}",
)
add_repaired(
    "Lemma 47",
    pessimism,
    CONCEPTS,
    "the pessimistic value is at most the policy's true value",
    tex=r"\underline{v}_i \le v_i^{\pi}",
)
SMALL_CERTIFICATE = (
    "the certificate is at most the printed bound without its factor n, with C* at the output "
    "policy and $C^2$ for C"
)
REPAIRED_ROOT = r"C^*_{\hat\pi}\, \omega^L C^2"

add_as_printed("Lemma 48")
add_repaired(
    "Lemma 48",
    small_certificate,
    CONCEPTS,
    SMALL_CERTIFICATE,
    tex=formula("Lemma 48", REPAIRED_ROOT),
)
for theorem in ("Theorem 41", "Theorem 49"):
    add_as_printed(theorem)
    add_optimal_coverage(theorem)
    add_repaired(
        theorem,
        small_gap,
        CONCEPTS,
        f"the gap is at most the certificate, and {SMALL_CERTIFICATE}",
        tex=formula(theorem, REPAIRED_ROOT),
    )

"""Lemmas 5, 12 and 13: from a bound on the representation error to a bound on the gap."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any

import numpy as np

import theorycheck as tc
from theorycheck.arithmetic import Array, Number
from theorycheck.games import POMG, Policy, windows
from theorycheck.games.gaps import gaps
from theorycheck.games.markov import MDP
from theorycheck.instances.domains import mdps, policies
from theorycheck.instances.planted import trap
from theorycheck.learners.ovi.parameters import Sizes, theorem_6
from theorycheck.learners.ovi.sampling import occupancies

from . import paper
from .equilibrium_notions import ONE_PLAYER

ORACLE_BASED = r"\mathrm{gap}(\hat\pi) = \tilde{O}\left(\|V^\pi\| \sqrt{\zeta_n}\right)"


def oracle_gap(game: windows.WindowGame, laws: list[Array]) -> tuple[Number, list[Array]]:
    """The true gap of the learned model's equilibrium, and that policy."""
    output = windows.equilibrium(replace(game, law=laws))
    return windows.gaps(game, output).max(), output


def error_on_the_data(n: int, bait: Number, chance: Number) -> tc.Relation:
    """If the learned model has a squared L1 error of at most $\\zeta$ on the data of Algorithm 1,
    its equilibrium has a gap of order $\\|V\\| \\sqrt{\\zeta}$, up to logarithms.

    Action 0 pays `bait`, and action 1 wins 1 with some `chance`. The learner's model says that it
    never wins. Both actions then have one feature, and so one bonus by equation 4. Every episode
    after the first plays action 0, and the error is at most that of one episode in n. The values
    are at most 1. The right side has a spare factor $n^{1/4}$, which outgrows any logarithm.
    """
    planted = trap(bait, chance)
    truth, wrong = planted.models[0].law
    gap, output = oracle_gap(planted.game, [wrong])
    tc.assume(tc.eq(output[0][0, 0], 1))
    zeta = abs(wrong - truth)[0, 1].sum() ** 2 / n
    tc.record(zeta=zeta)
    return tc.lesssim(gap, tc.sqrt(zeta) * n**0.25)


def error_everywhere(H: int, hazard: Number) -> tc.Relation:
    """If the learned model has a squared L1 error of at most $\\zeta$ at every history and action,
    its equilibrium has a gap of order $\\sup V \\sqrt{\\zeta}$, up to logarithms.

    The player takes 1/4, or walks H safe steps to a prize of 1. The model sees a `hazard` in each
    step. Errors add up over the steps, and the bound has no factor for that. The right side has a
    spare factor $(H / \\zeta)^{1/8}$, which outgrows any logarithm.
    """
    believed_value = (1 - hazard) ** H
    gap = 3 / 4 if believed_value < 1 / 4 else 0
    zeta = (2 * hazard) ** 2
    return tc.lesssim(gap, tc.sqrt(zeta) * (H / zeta) ** 0.125)


def error_with_coverage(H: int, process: MDP, learned: Array, data: Array) -> tc.Relation:
    """The equilibrium of the learned model has a gap of at most the sum over steps of the steps
    left times $\\sqrt{C_h \\zeta}$. $C_h$ says how well the data cover it and a best response.

    $C_h$ is the larger of the two policies' sums of occupancy squared over data. The other players'
    policies are part of the dynamics here.
    """
    tc.assume(tc.gt(data, 0))
    game = windows.markov_game(process.game(H))
    gap, output = oracle_gap(game, [learned] * (H - 1))
    rho = data.reshape(process.rewards.shape)
    zeta = (rho * abs(learned - process.transitions).sum(axis=-1) ** 2).sum()
    visits = np.array([occupancies(game, each) for each in (output, windows.equilibrium(game))])
    coverage = (visits**2 / rho).sum(axis=(2, 3)).max(axis=0)
    steps_left = np.arange(H)[::-1]
    return tc.le(gap, steps_left @ tc.sqrt(coverage * zeta))


#: Action 1 leads to the state that pays, and the learned model denies it.
MISSED_PRIZE = {
    "H": 2,
    "process": {
        "initial": [1, 0],
        "transitions": [[[1, 0], [0, 1]], [[0, 1], [0, 1]]],
        "rewards": [[0.01, 0], [1, 1]],
    },
    "learned": [[[1, 0], [1, 0]], [[0, 1], [0, 1]]],
    "data": [0.49, 0.49, 0.01, 0.01],
}


def add_oracle_based(label: str, name: str) -> None:
    def add(
        suffix: str, check: Callable[..., Any], variables: dict[str, Any], **claim: Any
    ) -> None:
        paper.claim(label, name=name + suffix, **claim)(tc.forall(**variables)(check))

    inside = tc.Real(0, 1, open=True)
    add(
        "",
        error_on_the_data,
        {"n": tc.Size(1, 10**6), "bait": inside, "chance": inside},
        tex=ORACLE_BASED,
        family=lambda k: {"n": k, "bait": 1 / 4, "chance": 1 / 2},
        expect="refuted",
        cost=12,
    )
    add(
        "_error_everywhere",
        error_everywhere,
        {"H": tc.Size(1, 1000), "hazard": inside},
        tex=ORACLE_BASED,
        reading="best plea: the error is bounded everywhere, and V in the sup norm",
        family=lambda k: {"H": 4 * k, "hazard": 1 / (2 * k)},
        expect="refuted",
    )
    add(
        "_repaired",
        error_with_coverage,
        {
            "S": tc.Size(2, 3),
            "A": tc.Size(2, 2),
            "H": tc.Size(2, 4),
            "process": mdps("S", "A"),
            "learned": tc.Simplex("S", "A", "S"),
            "data": tc.Simplex(lambda S, A: S * A),
        },
        tex=r"\mathrm{gap}(\hat\pi) \le \sum_h (H - h) \sqrt{C_h \zeta_n}",
        reading="repaired: with a coverage coefficient and a sum over steps",
        examples=[MISSED_PRIZE],
        cost=20,
    )


def add_oracle_free(label: str, name: str) -> None:
    @paper.claim(
        label,
        name=name,
        tex=r"\mathrm{gap}(\hat\pi) \le H^2 d \sqrt{N A \alpha_N^2"
        r" \log\left(1 + \frac{N}{d\lambda}\right)}",
        reading="as printed, with unit constants",
        uses=["Lemma 17", "Lemma 18", "Lemma 19", "Lemma 20"],
        expect="vacuous",
        cost=30,
    )
    @tc.forall(
        **ONE_PLAYER,
        policy=policies("O", "A", "H"),
        N=tc.Size(1, 10**8),
        models=tc.Size(2, 1000),
        delta=tc.Real(0.001, 0.5, log=True),
    )
    def gap_after_n_episodes(
        game: POMG, policy: Policy, N: int, models: int, delta: Number
    ) -> tc.Relation:
        """After N episodes the gap of oracle-free OVI is at most a number that grows like the root
        of N.

        It is the bound on the sum of N certificates, not on their mean. Any policy at all meets it,
        so the policy here is arbitrary, and d is 1, the least that it can be.
        """
        H, (A,) = game.horizon - 1, game.actions
        bonus = theorem_6(Sizes(H=H, A=A, d=1, N=N, log_models=tc.log(models), delta=delta), N)
        bound = H**2 * bonus.alpha * tc.sqrt(N * A * tc.log(1 + N / bonus.ridge))
        return tc.le(gaps(game, [policy])[0], bound, trivial=H + 1)


add_oracle_based("Lemma 5 (oracle-based)", "lemma_5_oracle_based")
add_oracle_based("Lemma 12", "lemma_12")
add_oracle_free("Lemma 5 (oracle-free)", "lemma_5_oracle_free")
add_oracle_free("Lemma 13", "lemma_13")

"""The exact gap of OVI's output against the number of iterations."""

from dataclasses import replace

import numpy as np

from theorycheck.arithmetic import Array
from theorycheck.instances.learning import prepare
from theorycheck.instances.planted import trap
from theorycheck.learners.ovi import MLE, OVI, Sizes, parameters, uniform_play
from theorycheck.studies import Curve, Effort, Finding, Plan, Samples, by_effort, judge, repeat

from . import paper
from .benches import (
    decades,
    gap_of,
    greedy_gaps,
    output_gaps,
    slowed_gaps,
    steering_game,
    theorem_21_bound,
    with_true_model,
)
from .guarantees import sizes_of

GAP = r"\mathrm{gap}(\hat\pi) \lesssim H^3 d^2 A \log(Hn|\mathcal{M}|/\delta) / \sqrt{n}"
MARKS = decades(7, 14)


def gaps_and_baselines(agents: list[OVI], rng: np.random.Generator) -> Array:
    """(agents + 3, marks): a run of each agent, and the first one's two baselines and control."""
    first = agents[0]
    gaps = [output_gaps(agent, MARKS, rng) for agent in [*agents, with_true_model(first)]]
    return np.array([*gaps, greedy_gaps(first, MARKS, rng), slowed_gaps(first, MARKS, rng)])


def against_theorem_21(names: list[str], A: int, gaps: Array, rng: np.random.Generator) -> Finding:
    """Judges runs of `gaps_and_baselines`, in steering games with A joint actions."""
    *subjects, true_model, no_bonus, slowed = gaps.swapaxes(0, 1)
    curves = [Curve(name, MARKS, table) for name, table in zip(names, subjects, strict=True)]
    curves += [
        Curve("the true model", MARKS, true_model, role="baseline"),
        Curve("no bonus", MARKS, no_bonus, role="baseline"),
        Curve("only sqrt(n) iterations", MARKS, slowed, role="control"),
    ]
    sizes = Sizes(H=3, A=A, d=A, N=MARKS[-1], log_models=np.log(64))
    return judge(
        curves,
        [theorem_21_bound(sizes, MARKS)],
        rng,
        x_label="iterations n",
        y_label="gap of the output",
        fit=(10**9, np.inf),
    )


@paper.study(
    "Theorem 21", tex=GAP, reading="repaired: uniform actions, shared observations, H in alpha"
)
def gap_in_n(effort: Effort) -> Plan:
    """In games where the representation decides every move, the exact gap of the repaired
    oracle-free algorithm falls as $1/\\sqrt{n}$, with MLE, SDR, LLVR and a PSR.

    Each run has a new zero-sum block game, whose actions pay alike and only steer the next latent
    state. MLE and the PSR have classes of 64 models, and SDR is aimed at the next observation.
    The baselines and the control use MLE. Given the true model, only the bonus is left to cause a
    gap, and that part falls as $1/n$. So over the fitted range the curves measure learning. They do
    not test exploration: uniform actions cover these games, and MLE does as well with no bonus.
    """
    names = ["MLE", "SDR", "LLVR", "PSR"]

    def experiment(rng: np.random.Generator) -> Array:
        game = steering_game(rng)
        agents = [prepare(game, name.lower(), MARKS[-1], rng) for name in names]
        return gaps_and_baselines(agents, rng)

    def conclude(samples: Samples, rng: np.random.Generator) -> Finding:
        return against_theorem_21(names, 4, samples["ovi"], rng)

    return repeat({"ovi": experiment}, by_effort(effort, 16, 24, 64), conclude)


@paper.study(
    "Theorem 7",
    tex=r"\mathrm{gap}(\hat\pi) = \tilde{O}(1 / \sqrt{n})",
    reading="repaired: uniform actions, shared observations, SDR aimed at the next observation, "
    "an oracle that explores for the bonus alone",
)
def oracle_against_oracle_free(effort: Effort) -> Plan:
    """With or without the value oracle, the gap of OVI with SDR falls as $1/\\sqrt{n}$.

    Each run has a new zero-sum block game, whose actions pay alike and only steer the next latent
    state. The oracle-based variant returns an equilibrium of the learned model, with no bonus in
    it. The baselines and the control are oracle-free. Only the power of n is tested, and Theorem
    21's bound stands for it.
    """

    def experiment(rng: np.random.Generator) -> Array:
        free = prepare(steering_game(rng), "sdr", MARKS[-1], rng)
        return gaps_and_baselines([free, replace(free, oracle=True)], rng)

    def conclude(samples: Samples, rng: np.random.Generator) -> Finding:
        return against_theorem_21(["oracle-free", "oracle-based"], 4, samples["ovi"], rng)

    return repeat({"ovi": experiment}, by_effort(effort, 8, 16, 64), conclude)


@paper.study(
    "Theorem 6", tex=GAP, reading="repaired: uniform actions, shared observations, H in alpha"
)
def gap_by_concept(effort: Effort) -> Plan:
    """In general-sum games with 3 actions a player, the NE, CE and CCE gaps of the repaired
    oracle-free algorithm with MLE all fall as $1/\\sqrt{n}$.

    The actions pay alike, and only steer the next latent state. Each series solves its stage games
    for one concept and is measured by that concept's gap. The CE deviator sees the joint history
    and its recommendation, and not the hidden state. The baselines and the control solve for NE.
    """

    def experiment(rng: np.random.Generator) -> Array:
        ne = prepare(steering_game(rng, actions=3, zero_sum=False), "mle", MARKS[-1], rng)
        return gaps_and_baselines([ne, replace(ne, concept="ce"), replace(ne, concept="cce")], rng)

    def conclude(samples: Samples, rng: np.random.Generator) -> Finding:
        return against_theorem_21(["NE", "CE", "CCE"], 9, samples["ovi"], rng)

    return repeat({"ovi": experiment}, by_effort(effort, 10, 16, 64), conclude)


@paper.study("Theorem 21", tex=GAP, expect="inconsistent")
def gap_without_uniform_actions(effort: Effort) -> Plan:
    """Where one action pays 1/4 and the other wins 1 half of the time, the mean gap of Algorithm 1
    as printed falls with the number of episodes.

    It does not. After one unlucky try of the better action, a model that gives both actions one
    feature is the likelier, and the worse action never contradicts it. So a constant share of the
    runs keeps a gap of 1/4. Given the true model, or with uniform actions and the factor H in
    alpha, every run ends with a gap of 0. The control plays uniformly.
    """
    marks, planted = decades(2, 12), trap()
    sizes = sizes_of(planted.game, planted.models, marks[-1], delta=1 / 10)
    repaired = OVI(planted.game, MLE(planted.models), parameters.lemma_17, sizes)
    printed = replace(repaired, rule=parameters.theorem_6, uniform_steps=0)

    def experiment(rng: np.random.Generator) -> Array:
        agents = [printed, repaired, with_true_model(printed)]
        uniform = [gap_of(printed, uniform_play(planted.game))] * len(marks)
        return np.array([*(output_gaps(agent, marks, rng) for agent in agents), uniform])

    def conclude(samples: Samples, rng: np.random.Generator) -> Finding:
        as_printed, mended, true_model, uniform = samples["ovi"].swapaxes(0, 1)
        curves = [
            Curve("as printed", marks, as_printed),
            Curve("repaired", marks, mended, role="baseline"),
            Curve("as printed, with the true model", marks, true_model, role="baseline"),
        ]
        stuck = {
            f"runs that end on the worse action, {curve.name}": int((gaps[:, -1] > 0).sum())
            for curve, gaps in zip(curves, (as_printed, mended, true_model), strict=True)
        }
        return judge(
            [*curves, Curve("uniform", marks, uniform, role="control")],
            [theorem_21_bound(sizes, marks)],
            rng,
            x_label="episodes n",
            y_label="gap of the output",
            fit=(10**4, np.inf),
            facts=stuck,
        )

    return repeat({"ovi": experiment}, by_effort(effort, 48, 80, 400), conclude)

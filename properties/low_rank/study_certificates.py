"""The certificate Delta, and the representation error behind it, against their bounds."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial

import numpy as np

from theorycheck.arithmetic import Array
from theorycheck.games.eigendecay import Eigendecay
from theorycheck.instances.learning import Options, prepare
from theorycheck.instances.low_rank import block_game, eigendecay_game
from theorycheck.instances.model_classes import model_class
from theorycheck.learners import ovi
from theorycheck.learners.ovi import MLE, OVI, SDR, Round, Sizes, geometric, parameters, run
from theorycheck.studies import (
    Bound,
    Curve,
    Effort,
    Finding,
    Plan,
    Samples,
    by_effort,
    judge,
    repeat,
)

from . import paper
from .benches import (
    BLOCK_SIZES,
    REPAIRED,
    block_games,
    claimed_gap,
    decades,
    gap_of,
    hidden_state_games,
    over_family,
    rounds_at,
    trivial_gap,
    uniform_gap,
)
from .guarantees import sizes_of

RULES = {
    "Lemma 17": parameters.lemma_17,
    "Theorem 6": parameters.theorem_6,
    "Theorem 7": parameters.theorem_7,
    "Table 3": parameters.experiment,
}


@paper.study(
    "Lemma 20",
    tex=r"\frac{1}{N} \sum_{n \le N} \Delta^n \lesssim "
    r"H^3 d^2 A \log(HN|\mathcal{M}|/\delta) / \sqrt{N}",
    reading=REPAIRED,
)
def certificate_in_n(effort: Effort) -> Plan:
    """The certificate $\\Delta^n$ and its running mean keep to Lemma 20's bound, and the true gap
    of $\\pi^n$ lies far below both.

    Each run plays a new zero-sum block game, with MLE and Lemma 17's alpha. For each alpha in
    the paper, the facts give the first n at which the certificate, averaged over runs, beats the
    trivial bound H, and how often it is below the true gap. The control is the gap of uniform play,
    which no valid certificate for it could beat.
    """
    marks = geometric(10**8, by_effort(effort, 2, 8, 8))
    lasts = np.diff([*marks, marks[-1] + 1])

    def experiment(rule: ovi.Rule, rng: np.random.Generator) -> Array:
        game = block_game(rng, zero_sum=True).pomg
        agent = replace(prepare(game, "mle", marks[-1], rng), rule=rule)
        plans = [r.latest for r in run(agent, marks, rng)]
        certificates = np.array([plan.certificate for plan in plans])
        # Each certificate stands until the next plan.
        means = (np.cumsum(certificates * lasts) - certificates * (lasts - 1)) / marks
        true_gaps = [gap_of(agent, plan.policy) for plan in plans]
        return np.array([certificates, means, true_gaps, [uniform_gap(agent)] * len(marks)])

    def conclude(samples: Samples, rng: np.random.Generator) -> Finding:
        certificates, means, true_gaps, uniform = samples["Lemma 17"].swapaxes(0, 1)
        bound = claimed_gap(marks, "Lemma 20 over N, unit constants")
        facts = {"Lemma 20's bound beats H from n": first_below_h(marks, np.array(bound.y))}
        for name, table in samples.items():
            facts[f"{name}'s alpha: Delta beats H from n"] = first_below_h(
                marks, table[:, 0].mean(0)
            )
            misled = (table[:, 2] > table[:, 0]).any(axis=1).sum()
            facts[f"{name}'s alpha: runs with a gap above Delta"] = str(misled)
        return judge(
            [
                Curve("certificate", marks, certificates),
                Curve("running mean", marks, means),
                Curve("true gap", marks, true_gaps, role="baseline"),
                Curve("uniform", marks, uniform, role="control"),
            ],
            [bound, trivial_gap(marks)],
            rng,
            x_label="iterations n",
            y_label="certificate and gap",
            fit=(10**5, np.inf),
            facts=facts,
        )

    experiments = {name: partial(experiment, rule) for name, rule in RULES.items()}
    return repeat(experiments, by_effort(effort, 4, 16, 64), conclude)


def first_below_h(marks: Sequence[int], curve: Array) -> str:
    below = np.flatnonzero(curve < BLOCK_SIZES.H)
    return f"{marks[below[0]]:.2g}" if below.size else "never"


def representation_error(agent: OVI, last: Round[ovi.Plan]) -> list[float]:
    """The squared L1 error on the data, at the worst step."""
    errors = []
    for law, fit, counts in zip(
        agent.game.law, last.latest.estimate.fits, last.latest.data.fitted, strict=True
    ):
        squares = abs(fit.law - law).sum(axis=-1) ** 2
        errors.append(np.average(squares, weights=counts.sum(axis=-1)))
    return [max(errors)]


@paper.study(
    "Lemma 51",
    tex=r"\mathbb{E}_{\mathcal{D}} \|P - \hat P\|_1^2 \lesssim \zeta_n = "
    r"\log(Hn|\mathcal{M}|/\delta) / n",
    reading="as printed, on the data of the repaired algorithm",
)
def representation_error_in_n(effort: Effort) -> Plan:
    """On the data that OVI collects, the squared error of each representation falls as $\\zeta_n$.

    The bound is drawn for the class of 64 models that MLE and the PSR use. SDR and the two kinds of
    LLVR search continuous classes, and lie above it by a constant factor. The control is equation 5
    as printed, aimed at the next history: its error does not fall.
    """
    marks = decades(8, first=2)

    def agents(name: str, rng: np.random.Generator) -> list[OVI]:
        if name == "sdr on histories":
            return [replace(each, representation=SDR(3, "history")) for each in agents("sdr", rng)]
        games = hidden_state_games(2) if name == "psr" else block_games(2)
        return [prepare(game, name, marks[-1], rng, Options()) for game in games]

    def conclude(samples: Samples, rng: np.random.Generator) -> Finding:
        curves = [Curve(name, marks, table[:, 0]) for name, table in samples.items()]
        curves[-1] = replace(curves[-1], role="control")
        zeta = [BLOCK_SIZES.confidence(n) / n for n in marks]
        bound = Bound(name="zeta, unit constant", x=list(marks), y=zeta)
        return judge(curves, [bound], rng, x_label="iterations n", y_label="squared L1 error")

    names = ("mle", "sdr", "llvr", "llvr-gaussian", "psr", "sdr on histories")
    experiments = {
        name: over_family(partial(agents, name), representation_error, marks, effort)
        for name in names
    }
    return repeat(experiments, by_effort(effort, 6, 10, 40), conclude)


DECAYS = [Eigendecay("finite", 4), Eigendecay("polynomial", 2), Eigendecay("exponential", 1)]


def lemma_39_rate(decay: Eigendecay, sizes: Sizes) -> float:
    """Lemma 39's bound over N, without the factors that do not depend on N."""
    N, logarithm = sizes.N, np.log(sizes.N)
    spectrum = {
        "finite": decay.beta,
        "polynomial": N ** (1 / (2 + 2 * decay.beta)),
        "exponential": logarithm ** (1 / decay.beta),
    }[decay.regime]
    return float(spectrum * logarithm * np.sqrt(sizes.confidence(N) / N))


@paper.study(
    "Lemma 39",
    tex=r"\Delta^N \lesssim \gamma_N \log N \sqrt{\log(HN|\mathcal{M}|/\delta) / N}, \quad "
    r"\gamma_N = \beta,\ N^{1/(2 + 2\beta)},\ (\log N)^{1/\beta}",
    reading="best plea: uniform actions",
)
def certificate_by_eigendecay(effort: Effort) -> Plan:
    """Under each of the three eigendecay conditions, LLVR's last certificate falls with N as fast
    as Lemma 39 says.

    Each N has a run of its own, since lambda depends on it. The kernel is diagonal on at most 24
    latents, and each bound leaves out the factors that do not depend on N. At these sizes a
    logarithm hides a small error in an exponent, so this cannot settle the polynomial case. The
    control is the gap of uniform play.
    """
    marks = decades(15, first=9)[::2]

    def experiment(decay: Eigendecay, rng: np.random.Generator) -> Array:
        game, kernel = eigendecay_game(rng, decay, latents=24)
        models = model_class(game.factors, rng, size=16)
        table = []
        for N in marks:
            sizes = replace(sizes_of(game.windows, models, N, 1 / 10), decay=decay, kernel=kernel)
            agent = OVI(game.windows, MLE(models), parameters.theorem_10, sizes)
            (last,) = rounds_at(agent, [N], 1, rng)
            table.append([last.latest.certificate, uniform_gap(agent), lemma_39_rate(decay, sizes)])
        return np.array(table).T

    def conclude(samples: Samples, rng: np.random.Generator) -> Finding:
        bounds = [
            Bound(name=f"{name} bound", x=list(marks), y=table[0, 2].tolist())
            for name, table in samples.items()
        ]
        curves = [
            Curve(name, marks, table[:, 0], against=f"{name} bound")
            for name, table in samples.items()
        ]
        uniform = samples["polynomial"][:, 1]
        curves.append(Curve("uniform", marks, uniform, role="control", against="polynomial bound"))
        return judge(curves, bounds, rng, x_label="iterations N", y_label="certificate")

    experiments = {str(decay.regime): partial(experiment, decay) for decay in DECAYS}
    return repeat(experiments, by_effort(effort, 3, 12, 48), conclude)

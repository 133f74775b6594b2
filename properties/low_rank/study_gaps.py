"""The exact gap of OVI's output against the number of iterations."""

from dataclasses import replace
from functools import partial
from math import prod

import numpy as np

from theorycheck.equilibria import CONCEPTS
from theorycheck.games.pomg import POMG
from theorycheck.instances.learning import Options, prepare
from theorycheck.instances.planted import trap
from theorycheck.learners.ovi import MLE, OVI, parameters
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
    GAP_TEX,
    REPAIRED,
    after_clipping,
    block_games,
    claimed_gap,
    decades,
    gap_and_clipping,
    hidden_state_games,
    over_family,
    plans_per_decade,
    trivial_gap,
)
from .guarantees import mle_accuracy, sizes_of

MARKS = decades(10)

#: The games of one series, its algorithm and its options.
Entrant = tuple[list[POMG], str, Options]


def agents_of(entrant: Entrant, rng: np.random.Generator) -> list[OVI]:
    games, algorithm, options = entrant
    return [prepare(game, algorithm, MARKS[-1], rng, options) for game in games]


def race(entrants: dict[str, Entrant], effort: Effort) -> Plan:
    """Each entrant's gap against Theorem 21's bound. The control plays the first one's games."""
    A = prod(next(iter(entrants.values()))[0][0].actions)

    def conclude(samples: Samples, rng: np.random.Generator) -> Finding:
        curves = [Curve(name, MARKS, table[:, 0]) for name, table in samples.items()]
        first = next(iter(samples.values()))
        curves.append(Curve("uniform", MARKS, first[:, 2], role="control"))
        free_from = {name: after_clipping(MARKS, table[:, 1]) for name, table in samples.items()}
        return judge(
            curves,
            [claimed_gap(MARKS, "Theorem 21, unit constants", A), trivial_gap(MARKS)],
            rng,
            x_label="iterations n",
            y_label="gap of the output",
            fit=max(free_from.values()),
            facts={
                "games, of which the worst counts": first.shape[-1],
                "plans for each factor of 10": plans_per_decade(effort),
                "episodes in an iteration": 2,
                **{
                    f"{name}: bonus unclipped from n": f"{n:g}"
                    for name, (n, _) in free_from.items()
                },
            },
        )

    experiments = {
        name: over_family(partial(agents_of, entrant), gap_and_clipping, MARKS, effort)
        for name, entrant in entrants.items()
    }
    return repeat(experiments, by_effort(effort, 3, 6, 16), conclude)


@paper.study("Theorem 21", tex=GAP_TEX, reading=REPAIRED)
def gap_in_n(effort: Effort) -> Plan:
    """The exact gap of the repaired oracle-free algorithm falls as $1/\\sqrt{n}$, with each of four
    representations, for a deviator who sees the joint history.

    MLE, SDR and LLVR play zero-sum block games, and the PSR plays games with a hidden state. The
    parameters are the theorems', with unit constants. A bonus clipped at H is the same for all
    actions, so the policy is greedy and often good. The gap rises when clipping ends, and the
    slopes are fitted after that. There the gap follows the bonus, and says little about the
    representation.
    """
    count = by_effort(effort, 2, 4, 4)
    entrants = {name: (block_games(count), name, Options()) for name in ("mle", "sdr", "llvr")}
    return race({**entrants, "psr": (hidden_state_games(count), "psr", Options())}, effort)


@paper.study("Theorem 7", tex=GAP_TEX, reading=f"{REPAIRED}, SDR aimed at the next observation")
def oracle_against_oracle_free(effort: Effort) -> Plan:
    """With or without the value oracle, the gap of OVI with SDR falls as $1/\\sqrt{n}$.

    The oracle-based algorithm returns an equilibrium of the learned model with no bonus in it, and
    so has the smaller gap on these games. Its repair is to explore for the bonus alone, so that
    the model is accurate for every policy.
    """
    games = block_games(by_effort(effort, 2, 4, 4))
    entrants = {
        "oracle-free": (games, "sdr", Options()),
        "oracle-based": (games, "sdr", Options(oracle=True)),
    }
    return race(entrants, effort)


@paper.study("Theorem 6", tex=GAP_TEX, reading=REPAIRED)
def gap_by_concept(effort: Effort) -> Plan:
    """On general-sum block games with 3 actions a player, the NE, CE and CCE gaps of the repaired
    oracle-free algorithm all fall at least as fast as $1/\\sqrt{n}$.

    Each run solves its stage games for one concept and is measured by that concept's gap. The CE
    deviator sees the joint history and its recommendation, and not the hidden state.
    """
    games = block_games(by_effort(effort, 2, 4, 4), zero_sum=False, actions=3)
    return race({name: (games, "mle", Options(concept=name)) for name in CONCEPTS}, effort)


@paper.study("Theorem 21", tex=GAP_TEX, expect="inconsistent")
def printed_against_repaired_on_trap(effort: Effort) -> Plan:
    """On TRAP, the mean gap of Algorithm 1 as printed falls with the number of episodes.

    It does not: a constant share of the runs stays on the worse action for ever, with a gap of 1/4.
    With uniform actions and the factor H in alpha, every run ends with a gap of 0.
    """
    marks, planted = decades(10), trap()
    sizes = sizes_of(planted.game, planted.models, marks[-1], 1 / 10)
    repaired = OVI(planted.game, MLE(planted.models), parameters.lemma_17, sizes)
    printed = replace(repaired, rule=parameters.theorem_6, uniform_steps=0)

    def conclude(samples: Samples, rng: np.random.Generator) -> Finding:
        table = samples["both"]
        bound = [mle_accuracy(replace(sizes, N=n)) for n in marks]
        stuck = {
            f"runs that end on the worse action, {name}": int((table[:, 0, -1, i] > 0).sum())
            for i, name in enumerate(("as printed", "repaired"))
        }
        return judge(
            [
                Curve("as printed", marks, table[:, 0, :, 0]),
                Curve("repaired", marks, table[:, 0, :, 1], role="baseline"),
                Curve("uniform", marks, table[:, 2, :, 0], role="control"),
            ],
            [Bound(name="Theorem 21, unit constants", x=list(marks), y=bound)],
            rng,
            x_label="episodes n",
            y_label="gap of the output",
            fit=(10**4, np.inf),
            facts=stuck,
        )

    both = over_family(lambda rng: [printed, repaired], gap_and_clipping, marks, effort)
    return repeat({"both": both}, by_effort(effort, 48, 80, 400), conclude)

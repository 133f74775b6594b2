"""Figure 1: REPMAPPO against MAPPO, on SMAX in place of SMAC."""

from dataclasses import asdict, replace
from functools import partial
from typing import Any

import numpy as np

from theorycheck.declarations import missing_extra, needs, option
from theorycheck.errors import InputError
from theorycheck.results import Outcome
from theorycheck.studies import Effort, Finding, Plan, by_effort
from theorycheck.studies.trials import Interval, Trial, attempt, divergences, finished, series_of

from . import paper

USUAL_MAPS = ("3m", "2s3z")
EVALUATIONS = 8
LEARNERS = ("mappo", "repmappo")

MAPS = option("maps", ",".join(USUAL_MAPS)).split(",")
#: 0 leaves these two to the effort.
STEPS = option("steps", 0)
SEEDS = option("seeds", 0)
if SEEDS == 1:
    raise InputError("--set seeds must be at least 2, to give an interval")


def declare(name: str) -> None:
    """Add the study of one map."""

    @paper.study(
        f"Figure 1 (map {name})",
        reading="on SMAX, not the paper's SMAC",
        expect="no power",
        name=f"smax_{name}",
    )
    @needs("jax", "optax", "equinox", "jaxmarl", extra="smax")
    def smax(effort: Effort) -> Plan:
        """REPMAPPO, whose critic also reads a learned latent representation, wins more battles
        than MAPPO after the same number of environment steps.

        This is SMAX, a reimplementation of SMAC in JAX with simpler rules and another scripted
        enemy. It is a different environment from the paper's, whose maps are also harder than 3m
        and 2s3z. So whatever happens here neither reproduces nor refutes the paper's figure.
        """
        return plan(name, effort)

    # A misspelt map is refused now, and not after the other studies. The usual ones need no JAX.
    if name not in USUAL_MAPS and not missing_extra(smax):
        plan(name, "quick")


def plan(name: str, effort: Effort) -> Plan:
    from theorycheck.learners.neural.mappo import MAPPO
    from theorycheck.learners.neural.smax import Smax

    environment, settings = Smax(name), MAPPO()
    steps = STEPS or by_effort(effort, 200_000, 1_000_000, 5_000_000)
    iterations = -(-steps // settings.steps_per_iteration)
    checkpoints = sorted({iterations * k // EVALUATIONS for k in range(EVALUATIONS + 1)})

    def trial(kind: str, rng: np.random.Generator) -> Trial:
        learner = replace(settings, representation=kind == "repmappo")
        return attempt(learner.win_rates(environment, checkpoints, rng))

    seeds = SEEDS or by_effort(effort, 3, 5, 10)
    tasks = [partial(trial, learner) for _ in range(seeds) for learner in LEARNERS]
    x = [count * settings.steps_per_iteration for count in checkpoints]
    shared = {key: value for key, value in asdict(settings).items() if key != "representation"}
    return Plan(tasks, partial(conclude, name, x, shared))


def conclude(
    name: str,
    steps: list[int],
    settings: dict[str, Any],
    trials: list[Trial],
    rng: np.random.Generator,
) -> Finding:
    """The trials alternate between the learners. Each is a win rate for each of `steps`."""
    runs = {learner: trials[index :: len(LEARNERS)] for index, learner in enumerate(LEARNERS)}
    rates = {learner: finished(runs[learner]) for learner in runs}
    rates = {learner: samples for learner, samples in rates.items() if len(samples) > 1}

    battles = settings["battles"] * settings["evaluation_rounds"]
    facts = {
        "environment": f"SMAX {name}, which is not SMAC",
        "seeds of each learner": str(len(runs["mappo"])),
        "environment steps": f"{steps[-1]:,}",
        "an evaluation": f"{battles} new battles, with each agent's likeliest action",
    }
    for learner, samples in rates.items():
        facts[f"{learner} by seed"] = ", ".join(f"{rate:.3f}" for rate in samples[:, -1])

    outcome: Outcome = "no power"
    if not (reason := divergences(runs)):
        outcome, reason = compare(rates["mappo"][:, -1], rates["repmappo"][:, -1])
        overall = Interval.between(rates["repmappo"].mean(axis=1), rates["mappo"].mean(axis=1))
        facts["repmappo minus mappo, over all evaluations"] = str(overall)
    facts["settings"] = ", ".join(f"{key} {value}" for key, value in settings.items())
    return Finding(
        outcome=outcome,
        reason=f"{reason} The environment is SMAX, not the paper's SMAC.",
        x_label="environment steps",
        y_label="evaluation win rate",
        series=[series_of(learner, steps, rates[learner], 1, "subject") for learner in rates],
        facts=facts,
        linear=True,
    )


def compare(mappo: Any, repmappo: Any) -> tuple[Outcome, str]:
    """Judge the final win rates (seeds,), which come from independent runs."""
    lead = Interval.between(repmappo, mappo)
    reason = (
        f"In the end REPMAPPO wins {repmappo.mean():.1%} of its battles and MAPPO"
        f" {mappo.mean():.1%}. REPMAPPO's rate minus MAPPO's is {lead}."
    )
    if lead.low > 0:
        return "consistent", f"{reason} REPMAPPO is ahead by more than the noise."
    if lead.high < 0:
        return "inconsistent", f"{reason} MAPPO is ahead by more than the noise."
    return "no power", f"{reason} The difference is within the noise."


for map_name in dict.fromkeys(MAPS):
    declare(map_name)

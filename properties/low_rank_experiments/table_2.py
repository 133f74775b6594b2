"""Table 2: OVI-OF-LLVR against DQN with fictitious self-play, on random block games."""

from dataclasses import asdict, astuple
from functools import partial
from typing import Any

import numpy as np

from theorycheck.declarations import needs, option
from theorycheck.errors import InputError
from theorycheck.games.noisy_blocks import NoisyBlockGame, ReactivePolicy, exploitability
from theorycheck.results import Outcome
from theorycheck.studies import Bound, Effort, Finding, Plan, by_effort
from theorycheck.studies.trials import Interval, Trial, attempt, divergences, finished, series_of

from . import paper

#: 0 leaves it to the effort.
EPISODES = option("episodes", 0)
TUNING = option("tuning", "pilots")

#: What each learner changes in its defaults, which are Table 3's. See docs/experiments.md.
TUNINGS: dict[str, dict[str, dict[str, Any]]] = {
    "none": {"llvr": {}, "dqn": {}},
    "pilots": {
        "llvr": {"optimiser": "adam", "learning_rate": 3e-3, "warm_up": 1250},
        "dqn": {
            "optimiser": "adam",
            "learning_rate": 1e-3,
            "buffer": 400,
            "exploration": 0.2,
            "anticipation": 0.2,
        },
    },
}
if TUNING not in TUNINGS:
    raise InputError(f"--set tuning must be {' or '.join(TUNINGS)}, not {TUNING!r}")

#: The paper's mean exploitability, and the figure that it prints after a plus-minus sign.
REPORTED = {
    3: {"llvr": (0.2566, 0.0063), "dqn": (1.1101, 0.0033)},
    10: {"llvr": (0.7290, 0.0138), "dqn": (3.1124, 0.0875)},
}
ROLES: dict[str, Any] = {
    "llvr": "subject",
    "dqn": "subject",
    "uniform": "baseline",
    "myopic": "baseline",
}
#: The columns of a trial: an `Exploitability`, and for LLVR that of the least certificate's plan.
VALUE, ERROR, STATE_ONLY, CERTIFIED = range(4)

READING = "both learners tuned" if TUNING == "pilots" else "as printed in Table 3"


@paper.study("Table 2 (H = 3)", reading=READING)
@needs("jax", "optax", "equinox", extra="neural")
def block_game_h3(effort: Effort) -> Plan:
    """On random zero-sum block games of 3 steps, OVI-OF-LLVR ends less exploitable than DQN with
    fictitious self-play, and less than half as exploitable as uniform play.

    Each trial draws a new game and gives both learners the same number of episodes. Neither sees
    the latent state. Unless the run has `--set tuning=none`, each learner has the best of four
    settings tried on other games, so LLVR uses Adam where Table 3 says SGD.

    The paper leaves out the two baselines: `uniform` plays at random, and `myopic` is told the
    rewards and the decoder, and solves each step as if it were the last.
    """
    return plan(3, effort)


@paper.study("Table 2 (H = 10)", reading=READING)
@needs("jax", "optax", "equinox", extra="neural")
def block_game_h10(effort: Effort) -> Plan:
    """On random zero-sum block games of 10 steps, OVI-OF-LLVR ends less exploitable than DQN with
    fictitious self-play, and less than half as exploitable as uniform play.

    All else is as for 3 steps, including the learners' settings and their number of episodes.
    """
    return plan(10, effort)


def plan(horizon: int, effort: Effort) -> Plan:
    from theorycheck.learners.neural.fictitious import FictitiousDQN
    from theorycheck.learners.neural.llvr import LLVR

    llvr, dqn = LLVR(**TUNINGS[TUNING]["llvr"]), FictitiousDQN(**TUNINGS[TUNING]["dqn"])
    episodes = EPISODES or by_effort(effort, 3000, 6000, 16000)
    checkpoints = sorted({max(episodes >> halvings, 1) for halvings in range(6)})

    def trial(rng: np.random.Generator) -> dict[str, Trial]:
        game = NoisyBlockGame.draw(horizon, rng)
        simulator, (llvr_rng, dqn_rng) = game.simulator, rng.spawn(2)

        def score(policy: ReactivePolicy) -> list[float]:
            return list(astuple(exploitability(game, policy, rng)))

        return {
            "llvr": attempt(
                [*score(each.latest.policy), score(each.best.policy)[VALUE]]
                for each in llvr.rounds(simulator, checkpoints, llvr_rng)
            ),
            "dqn": attempt(map(score, dqn.policies(simulator, checkpoints, dqn_rng))),
            "uniform": attempt([score(simulator.uniform)] * len(checkpoints)),
            "myopic": attempt([score(game.myopic)] * len(checkpoints)),
        }

    settings = {"llvr": asdict(llvr), "dqn": asdict(dqn)}
    tasks = [trial] * by_effort(effort, 3, 5, 10)
    return Plan(tasks, partial(conclude, horizon, checkpoints, settings))


def conclude(
    horizon: int,
    checkpoints: list[int],
    settings: dict[str, dict[str, Any]],
    trials: list[dict[str, Trial]],
    rng: np.random.Generator,
) -> Finding:
    """Trials have shape (checkpoints, columns) for each name, unless they diverged."""
    runs = {name: [trial[name] for trial in trials] for name in ROLES}
    measured = {name: finished(runs[name]) for name in ROLES if len(finished(runs[name])) > 1}
    last = {name: samples[:, -1] for name, samples in measured.items()}

    facts = {"trials": str(len(trials)), "episodes of each learner": str(checkpoints[-1])}
    for name, rows in last.items():
        facts[f"{name} by trial"] = ", ".join(f"{value:.3f}" for value in rows[:, VALUE])
    for name, (mean, spread) in REPORTED[horizon].items():
        facts[f"{name} in the paper"] = f"{mean:.4f} ± {spread:.4f} (convention unstated)"
    if "llvr" in last:
        certified = Interval.of(last["llvr"][:, CERTIFIED]).within(0, horizon)
        facts["llvr with the plan of least certificate"] = str(certified)
    facts["if a responder sees only the latent state"] = ", ".join(
        f"{name} {rows[:, STATE_ONLY].mean():.3f}" for name, rows in last.items()
    )
    error = max(samples[..., ERROR].max() for samples in measured.values())
    facts["Monte Carlo standard error"] = f"at most {error:.4f} for any one policy"
    for name, values in settings.items():
        facts[f"settings of {name}"] = ", ".join(f"{key} {values[key]}" for key in values)

    outcome: Outcome = "no power"
    if not (reason := divergences(runs)):
        outcome, reason = compare({name: rows[:, VALUE] for name, rows in last.items()})
        reported = " and ".join(f"{name} {mean}" for name, (mean, _) in REPORTED[horizon].items())
        reason += f" The paper reports {reported}, without its convention or its episodes."
    return Finding(
        outcome=outcome,
        reason=reason,
        x_label="episodes",
        y_label="exploitability, summed over players",
        series=[
            series_of(name, checkpoints, samples[..., VALUE], horizon, ROLES[name])
            for name, samples in measured.items()
        ],
        bounds=[
            Bound(
                name=f"{name}, {mean:.4f}, after an unstated number of episodes",
                x=[checkpoints[0], checkpoints[-1]],
                y=[mean, mean],
                role="reported",
            )
            for name, (mean, _) in REPORTED[horizon].items()
        ],
        facts=facts,
    )


def compare(final: dict[str, Any]) -> tuple[Outcome, str]:
    """Judge the final exploitabilities (trials,). They are paired, since a trial has one game."""
    margins = {
        "DQN's": Interval.of(final["dqn"] - final["llvr"]),
        "half of uniform play's": Interval.of(final["uniform"] / 2 - final["llvr"]),
    }
    means = ", ".join(f"{name} {values.mean():.3f}" for name, values in final.items())
    reason = f"The mean final exploitabilities are: {means}."
    for other, margin in margins.items():
        side = "below" if margin.low > 0 else "above" if margin.high < 0 else "within the noise of"
        reason += f" LLVR's is {side} {other}: its margin is {margin}."
    if any(margin.high < 0 for margin in margins.values()):
        return "inconsistent", reason
    if all(margin.low > 0 for margin in margins.values()):
        return "consistent", reason
    return "no power", reason

"""The runs behind `theorycheck learn`. Each gives curves in the game's own reward units."""

import time
from dataclasses import dataclass, field, replace
from pathlib import Path

import click
import numpy as np

from theorycheck.errors import InputError
from theorycheck.games.formats import with_unit_rewards
from theorycheck.games.pomg import POMG
from theorycheck.games.windows import Rules, gaps, values
from theorycheck.instances.learning import Options, prepare
from theorycheck.learners import ovi, regret
from theorycheck.learners.ovi.sampling import roll_outs
from theorycheck.learners.ovi.sharing import needs_shared_observations, needs_shared_randomness
from theorycheck.learners.regret.around import problem_around

#: Replanning after every episode takes about a millisecond an episode, on a small game.
MAX_PLANS = 10**6
#: MOMLE plans about 4 sqrt(T) times.
MAX_MOMLE_EPISODES = 10**9
SECONDS_BETWEEN_LINES = 3


@dataclass
class Trace:
    """Curves over a growing number of episodes, shown on stderr as they grow."""

    total: int
    settings: dict[str, object]
    episodes: list[int] = field(default_factory=list)
    curves: dict[str, list[float]] = field(default_factory=dict)
    #: The gap of uniform play, to compare with.
    uniform_gap: float | None = None
    #: Each player's value under the output policy: an equilibrium can be a poor one.
    values: list[float] | None = None
    needs_shared_observations: bool = False
    needs_shared_randomness: bool = False
    #: Why the curve shows no learning, if it does not.
    remark: str = ""
    _shown: float = field(default_factory=time.monotonic)

    def add(self, n: int, **measured: float) -> None:
        self.episodes.append(n)
        for name, value in measured.items():
            # Rounding noise would stretch a logarithmic axis down to 1e-17.
            self.curves.setdefault(name, []).append(round(float(value), 12) + 0.0)
        latest = ", ".join(f"{name} {curve[-1]:.4g}" for name, curve in self.curves.items())
        self.show(n, f": {latest.replace('_', ' ')}", n == self.total or str(n).rstrip("0") == "1")

    def show(self, n: int, details: str = "", always: bool = False) -> None:
        if always or time.monotonic() > self._shown + SECONDS_BETWEEN_LINES:
            click.echo(f"episode {n:,} of {self.total:,}{details}", err=True)
            self._shown = time.monotonic()


class _Scorer:
    """Exact gaps on a game whose rewards were brought into [0, 1] for the learner."""

    def __init__(
        self, game: POMG, algorithm: str, episodes: int, options: Options, rng: np.random.Generator
    ) -> None:
        unit = with_unit_rewards(game)
        self.observations = game.observations
        self.scale = 1.0 if unit is game else float(np.ptp(game.rewards))
        self.offset = 0.0 if unit is game else game.horizon * float(game.rewards.min())
        self.agent = prepare(unit, algorithm, episodes, rng, options)

    def gap(self, policy: Rules) -> float:
        return self.scale * float(gaps(self.agent.game, policy, self.agent.concept).max())

    def start(self, episodes: int, **settings: object) -> Trace:
        agent = self.agent
        rank = getattr(agent.representation, "latents", agent.sizes.d)
        known = {"concept": agent.concept, "window": agent.sizes.L, "rank": rank, **settings}
        return Trace(episodes, known, uniform_gap=self.gap(ovi.uniform_play(agent.game)))

    def finish(self, trace: Trace, policy: Rules) -> Trace:
        game = self.agent.game
        trace.values = (self.offset + self.scale * values(game, policy)).tolist()
        trace.needs_shared_observations = needs_shared_observations(game, self.observations, policy)
        trace.needs_shared_randomness = needs_shared_randomness(game, policy)
        return trace


def learn_online(
    game: POMG,
    algorithm: str,
    episodes: int,
    options: Options,
    every_episode: bool,
    rng: np.random.Generator,
) -> Trace:
    marks = ovi.geometric(episodes)
    if every_episode and episodes > MAX_PLANS:
        raise InputError(
            f"replanning after every episode is limited to {MAX_PLANS:,} episodes, not "
            f"{episodes:,}: give fewer with --episodes, or use --replan geometric"
        )
    scorer = _Scorer(game, algorithm, episodes, options, rng)
    agent = scorer.agent
    trace = scorer.start(
        episodes,
        oracle=options.oracle,
        parameters=options.parameters,
        replan="every-episode" if every_episode else "geometric",
        roll_outs_per_episode=roll_outs(agent.game, agent.uniform_steps),
    )
    for last in ovi.run(agent, ovi.every_episode(episodes) if every_episode else marks, rng):
        if last.n not in marks:
            trace.show(last.n)
        elif options.oracle and options.as_printed:
            trace.add(last.n, gap=scorer.gap(agent.output(last)))
        else:
            certificate = scorer.scale * last.best.certificate
            trace.add(last.n, gap=scorer.gap(agent.output(last)), certificate=certificate)
    trace.settings["bonus_still_clipped"] = last.latest.clipped
    return scorer.finish(trace, agent.output(last))


def learn_offline(
    game: POMG,
    episodes: int,
    options: Options,
    data: Path | None,
    save_data: Path | None,
    rng: np.random.Generator,
) -> Trace:
    """The curve comes from ever larger parts of the data, and ends with all of it."""
    scorer = _Scorer(game, "offline", episodes, options, rng)
    agent = scorer.agent
    if not agent.game.law:
        raise InputError("a game of one step has no transitions, so its data set would be empty")
    if data is None:
        whole = ovi.record(agent.game, ovi.uniform_play(agent.game), episodes, rng)
    else:
        whole = ovi.load_dataset(data, agent.game)
    if save_data is not None:
        ovi.save_dataset(whole, agent.game, save_data)

    subtract = not options.as_printed
    trace = scorer.start(
        whole.episodes,
        parameters=options.parameters,
        bonus="subtracted" if subtract else "added",
        omega=whole.omega,
    )
    for n in ovi.geometric(whole.episodes, per_decade=4):
        bonus = agent.rule(replace(agent.sizes, N=n, omega=whole.omega), n)
        counts, learner = whole.thinned(n, rng).counts, agent.representation
        plan = ovi.plan_offline(
            agent.game, counts, learner, bonus, rng, concept=agent.concept, subtract=subtract
        )
        # Delta bounds the gap only of the optimistic policy.
        certificate = {} if subtract else {"certificate": scorer.scale * plan.certificate}
        trace.add(n, gap=scorer.gap(plan.policy), **certificate)
    trace.settings["bonus_still_clipped"] = plan.clipped
    return scorer.finish(trace, plan.policy)


def learn_momle(game: POMG, episodes: int, options: Options, rng: np.random.Generator) -> Trace:
    """Each point is a run of its own, since the batches depend on the number of episodes."""
    if episodes > MAX_MOMLE_EPISODES:
        raise InputError(f"momle is limited to {MAX_MOMLE_EPISODES:,} episodes, not {episodes:,}")
    marks = ovi.geometric(episodes, per_decade=2)
    problem = problem_around(game, rng, models=options.models)
    learner = regret.Momle(warm_up="as printed" if options.as_printed else "forced")
    settings = {"models": options.models, "policies": problem.policies, "memory": problem.memory}
    trace = Trace(episodes, dict(settings), remark=_nothing_to_learn(problem.models))
    for T in marks:
        trace.add(T, policy_regret=regret.run(learner, problem, T, rng).policy_regret)
    if not trace.remark and not any(trace.curves["policy_regret"]):
        trace.remark = "Optimism chose a best policy from the start. Try another --seed."
    return trace


def _nothing_to_learn(models: regret.ModelClass) -> str:
    """Why the regret on this class says nothing about learning, if that is so."""
    best = np.isclose(models.values, models.values.max(axis=1, keepdims=True))
    if best.all(axis=0).any():
        return "One policy is best in every model of the class, so there is nothing to learn."
    if np.allclose(models.laws, models.laws[0]):
        return (
            "Player 0 sees the same in every model of the class, so it cannot learn: the regret is "
            "0 if its first guess is right, and linear if not."
        )
    return ""

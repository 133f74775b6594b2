"""What the opponent's memory costs: warm-ups, a missed one, and the gap to external regret."""

from functools import partial
from math import ceil, log, sqrt

import numpy as np

from theorycheck.arithmetic import Array
from theorycheck.instances.copycat import alarm, dilemma, ladder
from theorycheck.learners.regret import Exp3, MiniBatchedExp3, Momle, regret_table, run
from theorycheck.learners.regret.batches import batch_count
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
from .regret_bounds import THEOREM_1, family_settings, radius, theorem_bound, trivial_bound


@paper.study(
    "Theorem 1 (rate in m)",
    tex=r"PR(T) \lesssim H \sqrt{d_E T \beta} + H d_E T / K + H (m - 1) K",
    reading="as printed, on the ladder, and with a retuned K",
)
def regret_in_m(effort: Effort) -> Plan:
    r"""On a ladder that makes MOMLE switch in half of its batches, regret grows like m with the
    printed number of batches, and like $\sqrt m$ with $K = \sqrt{d T / (m - 1)}$.

    Each is held against the proof's three terms at its own K, which at the printed K are Theorem
    1's bound. The control holds the printed K against the retuned bound. Runs are deterministic.
    The ladder is built anew for each K, and slopes are fitted from m = 17 on.
    """
    T, H, d = by_effort(effort, 200_000, 10**6, 4 * 10**6), 2, 2
    memories = np.array([2, 5, 17, 33, 65, 129, 257])
    batches = {
        "printed K": np.full(len(memories), batch_count(d, T)),
        "retuned K": np.array([ceil(sqrt(d * T / (m - 1))) for m in memories]),
    }

    def regret(K: int, m: int, rng: np.random.Generator) -> tuple[float, int]:
        beta = radius(1 + K // 2, K)
        problem = ladder(K // 2, T // K, beta, m).problem()
        return run(Momle(batches=K), problem, T, rng).policy_regret, problem.eluder_count()

    def regrets(Ks: Array, rng: np.random.Generator) -> Array:
        return np.array([regret(int(K), int(m), rng) for K, m in zip(Ks, memories, strict=True)])

    def conclude(samples: Samples, rng: np.random.Generator) -> Finding:
        bounds = []
        facts: dict[str, object] = {"T": T, "H": H, "d in K": d}
        for name, K in batches.items():
            beta, count = radius(1 + K // 2, K), samples[name][0, :, 1]
            terms = np.sqrt(count * T * beta) + count * T / K + (memories - 1) * K
            bounds.append(Bound(name=f"bound at the {name}", x=memories.tolist(), y=H * terms))
            facts |= {name: K, f"beta at the {name}": beta, "Eluder count": count.max()}
        printed, retuned = (samples[name][..., 0] for name in batches)
        curves = [
            Curve("printed K", memories, printed),
            Curve("retuned K", memories, retuned, against=bounds[1].name),
            Curve(
                "printed K against the retuned bound", memories, printed, "control", bounds[1].name
            ),
        ]
        # At small m the term in beta, which the ladder does not incur, hides the others.
        return judge(
            curves,
            [*bounds, trivial_bound(memories, H, T)],
            rng,
            x_label="memory m",
            y_label="policy regret",
            fit=(17, np.inf),
            facts=facts,
        )

    return repeat({name: partial(regrets, Ks) for name, Ks in batches.items()}, 2, conclude)


@paper.study(
    "Section 2 (policy regret)",
    tex=r"\text{external regret of EXP3} \lesssim \sqrt{2 n T \log n}",
    reading="external regret against policy regret",
)
def policy_against_external_regret(effort: Effort) -> Plan:
    """On a dilemma, EXP3 has small external regret and yet linear policy regret. So the paper is
    right that the first notion does not capture the second.

    Both curves come from the same runs. EXP3 learns to defect, which is best against the responses
    that it met, and the opponent defects back. Its policy regret is the control. EXP3's bound is
    for an oblivious opponent, so only its rate is held to.
    """
    problem, n = dilemma(0.2).problem(), 2
    lengths = np.array(
        by_effort(effort, [500, 2000, 8000], [300, 2000, 15_000], [10**3, 10**4, 10**5])
    )

    def both_regrets(rng: np.random.Generator) -> Array:
        runs = [run(Exp3(), problem, T, rng) for T in lengths.tolist()]
        return np.array([[one.external_regret, one.policy_regret] for one in runs])

    def conclude(samples: Samples, rng: np.random.Generator) -> Finding:
        curves = [
            Curve("EXP3, external regret", lengths, samples["EXP3"][..., 0]),
            Curve("EXP3, policy regret", lengths, samples["EXP3"][..., 1], "control"),
            Curve("mini-batched EXP3, policy regret", lengths, samples["batched"], "baseline"),
        ]
        bound = Bound(name="EXP3's bound", x=lengths.tolist(), y=np.sqrt(2 * n * lengths * log(n)))
        facts = {"policies n": n, "m": problem.memory, "gap": 0.2}
        return judge(
            curves,
            [bound],
            rng,
            x_label="episodes T",
            y_label="regret",
            facts=facts,
        )

    batched = partial(regret_table, MiniBatchedExp3(), [problem], lengths.tolist())
    runs = {"EXP3": by_effort(effort, 24, 24, 32), "batched": by_effort(effort, 4, 24, 32)}
    return repeat({"EXP3": both_regrets, "batched": batched}, runs, conclude)


@paper.study(
    "Algorithm 1 (first warm-up)",
    tex=THEOREM_1,
    reading="as printed, against an opponent that starts out remembering another policy",
    expect="inconsistent",
)
def missing_warm_up(effort: Effort) -> Plan:
    """Algorithm 1 keeps to Theorem 1's rate on the alarm game, where its first optimistic policy is
    the arbitrary initial one, so that line 9 skips the first warm-up.

    The opponent starts out remembering the other policy, a choice that Assumption 1 leaves open.
    One episode in which it has not settled then rules out the true model for good.
    """
    return _on_the_alarm_game("as printed", effort)


@paper.study("Algorithm 1 (first warm-up)", tex=THEOREM_1, reading="repaired: always warm up first")
def forced_warm_up(effort: Effort) -> Plan:
    """With a warm-up before the first batch, MOMLE keeps to Theorem 1's rate on the alarm game."""
    return _on_the_alarm_game("first warm-up forced", effort)


def _on_the_alarm_game(subject: str, effort: Effort) -> Plan:
    problem, lengths = alarm(memory=12).problem(), np.array([10**3, 10**4, 10**5, 10**6])
    learners = {
        "as printed": Momle(warm_up="as printed"),
        "first warm-up forced": Momle(warm_up="forced"),
        "no warm-up": Momle(warm_up="never"),
    }
    (other,) = set(learners) - {subject, "no warm-up"}

    def conclude(samples: Samples, rng: np.random.Generator) -> Finding:
        d, betas = np.array([family_settings([problem], T) for T in lengths]).T
        claimed = theorem_bound(2, problem.memory, betas, d, lengths)
        return judge(
            [
                Curve(subject, lengths, samples[subject]),
                Curve("no warm-up", lengths, samples["no warm-up"], "control"),
                Curve(other, lengths, samples[other], "baseline"),
            ],
            [
                Bound(name="Theorem 1, with constant 1", x=lengths.tolist(), y=claimed),
                trivial_bound(lengths, 2, lengths),
            ],
            rng,
            x_label="episodes T",
            y_label="policy regret",
            facts={"H": 2, "m": problem.memory, "Eluder count": d.max(), "beta": betas},
        )

    experiments = {
        name: partial(regret_table, learner, [problem], lengths.tolist())
        for name, learner in learners.items()
    }
    return repeat(experiments, by_effort(effort, 4, 8, 32), conclude)

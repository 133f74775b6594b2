"""The theorems' best plea, that Appendix A implies uniform actions, against ARMS and LOCK.

Both games hide one good choice among many, at observation rank 2. No learner can do much better
than to try the choices in turn.
"""

from dataclasses import replace

import numpy as np

import theorycheck as tc
from theorycheck.arithmetic import Array, Number
from theorycheck.games.windows import Rules, gaps, values
from theorycheck.instances.planted import arms, lock
from theorycheck.learners.ovi import OVI, run

from . import paper
from .guarantees import FULL, GUARANTEES, Guarantee, sizes_of

PLEA = "best plea: uniform actions"
EPSILON, DELTA = 1 / 2, 1 / 10

ONE_TRY_AT_A_TIME = (
    "for every size and every learner, each episode and the output can hit only one of the equally "
    "likely secrets"
)


def episodes_needed(secrets: Number) -> Number:
    """After N episodes, a gap below 1/2 has probability at most (N + 1) / secrets."""
    return (1 - DELTA) * secrets - 1


def returned_policy(agent: OVI, rng: np.random.Generator) -> Rules:
    return agent.output(next(run(agent, [agent.sizes.N], rng)))


def add_arms(theorem: Guarantee) -> None:
    def episodes_suffice(K: int) -> tc.Relation:
        return tc.lesssim(episodes_needed(K), K**0.25)

    episodes_suffice.__doc__ = """Even with uniform actions, the number of episodes that the
    oracle-based algorithm needs grows only with the logarithm of the number of models. In the test,
    one of K actions secretly pays 1, and the left side is the number of episodes that any learner
    needs for a gap below 1/2 with probability 9/10.

    The class has a model for each action. The theorem's N has no A and no d. The right side
    outgrows every power of $\\log K$."""
    paper.claim(
        theorem.label,
        tex=theorem.episodes_tex,
        reading=PLEA,
        uses=theorem.uses,
        family=lambda k: {"K": 2 * k},
        argued=ONE_TRY_AT_A_TIME,
        expect="suspicious",
        name=f"{theorem.name}_plea",
        cost=10,
    )(tc.forall(K=tc.Size(2, 10**6))(episodes_suffice))

    def finds_the_arm(K: int, secret: int) -> tc.Relation:
        planted, method = arms(K, secret), theorem.method
        N = tc.ceil(tc.log(2 * K / (DELTA * EPSILON)) / EPSILON**2)
        sizes = sizes_of(planted.game, planted.models, N, DELTA)
        agent = OVI(planted.game, method.learner(planted.models), method.printed, sizes)
        tc.record(N=N)

        def trial(draw: tc.Draw) -> tc.Relation:
            policy = draw.simulate(returned_policy, replace(agent, oracle=True, reward_free=False))
            return tc.lt(gaps(planted.game, policy).max(), EPSILON)

        return tc.with_probability(1 - DELTA, trial)

    finds_the_arm.__doc__ = f"""With uniform actions, and exactly
    $\\varepsilon^{{-2}} \\log(H|M|/\\delta\\varepsilon)$ episodes, the oracle-based algorithm finds
    a policy with a gap below $\\varepsilon = 1/2$ with probability $1 - \\delta = 9/10$. In the
    test, only the `secret` one of K actions pays 1, and the class has a model for each.

    The one action that matters is uniform, so replanning changes no data, and the run
    plans only once. {theorem.method.setting}"""
    paper.claim(
        theorem.label,
        tex=theorem.episodes_tex.replace(r"\tilde{O}", ""),
        reading=f"{PLEA}, with unit constants and no hidden logarithm",
        uses=theorem.uses,
        examples=[{"K": 64, "secret": 63}],
        expect="refuted",
        name=f"{theorem.name}_plea_unit_constants",
        cost=40,
    )(tc.forall(K=tc.Size(2, 64), secret=tc.Index("K"))(finds_the_arm))


for guarantee in GUARANTEES:
    if guarantee.label in ("Theorem 14", "Theorem 33"):
        add_arms(guarantee)


@paper.claim(
    "Theorem 21",
    tex=FULL,
    reading=f"{PLEA}, and d is the observation rank",
    family=lambda k: {"length": k},
    argued=ONE_TRY_AT_A_TIME,
    expect="suspicious",
    cost=10,
)
@tc.forall(length=tc.Size(1, 512))
def theorem_21_plea(length: int) -> tc.Relation:
    """Even with uniform actions, a number of episodes that is polynomial in H suffices for every
    game whose next observation has a law of rank d given the whole history. In the test, binary
    actions spell a code and only one code pays; the left side is the number of episodes that any
    learner needs for a gap below 1/2 with probability 9/10.

    Nothing is observed until the end. So d and A are 2, H is `length` + 1, and there is a model for
    each code. The right side outgrows every power of H and of $\\log |M|$. The repaired setting
    rules this game out, since no short window determines its next observation.
    """
    return tc.lesssim(episodes_needed(2**length), 2 ** (length / 2))


@paper.claim("Theorem 21 (the lock)", reading="a step of the counterexample", scope="step", cost=40)
@tc.forall(length=tc.Size(1, 4), rules=tc.Simplex("length", lambda length: 2**length, 2))
def lock_hides_its_code(length: int, rules: Array) -> tc.Relation:
    """In the combination lock, any policy's chances of opening it add up to 1 over all the codes.

    So one episode finds a uniformly drawn code with probability $2^{-\\mathrm{length}}$, whatever
    is played. This is the step of the lower bound that can be run.
    """
    policy = [*(rules[h, : 2**h] for h in range(length)), np.eye(2)]
    chances = [values(lock(length, secret).game, policy)[0] for secret in range(2**length)]
    return tc.eq(sum(chances), 1)

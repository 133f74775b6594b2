"""Lemma 48: the offline certificate Delta is small."""

import theorycheck as tc
from theorycheck.arithmetic import Number

from . import paper
from .offline_games import PROBLEMS, lures, unneeded_latent
from .offline_runs import Offline


@paper.claim(
    "Lemma 48",
    tex=r"\Delta \lesssim H^3 \beta \log n "
    r"\sqrt{C^*_\pi\, n\, \omega^L C \zeta \log(|\mathcal{M}| / \delta)}",
    reading="as printed, with unit constants",
    uses=["Lemma 42", "Lemma 43", "Lemma 56"],
    expect="vacuous",
    cost=60,
)
@tc.forall(**PROBLEMS)
def lemma_48(problem: Offline) -> tc.Relation:
    """From n offline episodes, the certificate is at most a number that grows with n, since
    $n \\zeta$ under its root does not fall.

    Any data at all meet it, so the counts here are their means. The spectrum is finite, and the
    bounds for the other two conditions have the same root. The factor n comes from the proof's
    bound on the mean squared norm of the true feature, which leaves out a factor 1/n.
    """
    H, n, omega, C, zeta = problem.H, problem.n, problem.omega, problem.C, problem.zeta
    plan = problem.plan(problem.mean_data(), tc.sqrt(problem.ridge * C + n * omega * zeta))
    root = tc.sqrt(problem.coverage(plan.policy) * n * omega * C * zeta * problem.log_class)
    return tc.le(plan.certificate, H**3 * problem.beta * tc.log(n) * root, trivial=2 * H * (H + 1))


paper.note(
    "Lemma 48 (the squared bonus)",
    r"""The proof repeats a step of Lemma 39's, where it is checked. The bound holds for the squared
    norm of the feature, but the bonus is $\alpha$ times that norm, and $\alpha^2$ holds $\omega^L$.
    With $\alpha^2$ kept, the proof gives $\omega^L$ where the lemma has its root.""",
    tex=r"n\, \mathbb{E}_{\rho}\left[\hat b_h^2\right] = O(\beta \log n)",
)

paper.note(
    "Lemma 48 (polynomial decay)",
    r"""The last step of the proof has the slip of Lemma 39's, where the exponents are checked: the
    root of $\lambda$ alone uses up the printed power of $n$, and the display before it has a
    further factor. Theorems 41 and 49 copy that power. Their repairs, and this lemma's, are checked
    for a finite spectrum only.""",
)


@paper.claim(
    "Lemma 48",
    tex=r"\Delta \le H^3 \beta \log n "
    r"\sqrt{C^*_\pi\, \omega^L C^2 \zeta \log(|\mathcal{M}| / \delta)}",
    reading="repaired in part: no factor n, H in alpha, C^2 for C; unit constants",
    sides=("the certificate", "the bound without n"),
    examples=[{"n": 10**15, "omega": 10**6, "delta": 0.25}],
    expect="refuted",
    cost=20,
)
@tc.forall(n=tc.Size(10, 10**15), omega=tc.Size(2, 10**7), delta=tc.Real(0.01, 0.5, log=True))
def lemma_48_without_n(n: int, omega: int, delta: Number) -> tc.Relation:
    """A repair that fails, and that the paper does not claim: delete the factor n under the root,
    which leaves the root of $\\omega^L$.

    Both actions have the same true feature, so $C^*$ is 1. A rival model gives the rare action a
    latent of its own, and is strictly the likelier unless that action has shown an outcome of
    chance 1/n. Its bonus is then $\\alpha \\sqrt{\\omega / n}$, of order $\\omega / \\sqrt{n}$, and
    the policy goes for it.
    """
    problem = unneeded_latent(n, omega, delta)
    H, C, zeta = problem.H, problem.C, problem.zeta

    def trial(draw: tc.Draw) -> tc.Relation:
        plan = problem.plan(problem.data(draw), problem.repaired_alpha)
        root = tc.sqrt(problem.coverage(plan.policy) * omega * C**2 * zeta * problem.log_class)
        return tc.le(plan.certificate, H**3 * problem.beta * tc.log(n) * root)

    return tc.with_probability(1 - delta, trial)


@paper.claim(
    "Lemma 48",
    tex=r"\Delta \le 2 H \alpha \left(\sqrt{\omega^L \beta} + H\right) \sqrt{C^*_\pi / n}, "
    r"\quad \alpha = H \sqrt{\lambda C^2 + n L \omega^L \zeta}",
    reading="repaired: no factor n, the dropped alpha restored, H and C^2 in alpha; unit constants",
    uses=["Lemma 42", "Lemma 43", "Lemma 51", "Lemma 56"],
    examples=lures,
    cost=52,
)
@tc.forall(**PROBLEMS)
def lemma_48_repaired(problem: Offline) -> tc.Relation:
    """With probability $1 - \\delta$, the certificate falls as $\\omega^L \\sqrt{C^* / n}$, where
    $C^*$ is that of the output policy.

    The certificate is twice the expected bonus in the learned model. In the true game, the mean of
    a function under the policy is at most $\\sqrt{C^* \\omega^L}$ times its root mean square on the
    data. That is $\\alpha \\sqrt{\\beta / n}$ for the bonus and $\\sqrt{\\zeta}$ for the model's
    error. The latter gives the term H, which pays for the change of model, and which only horizons
    far longer than these could need.

    Algorithm 5 solves for NE, with L = 1, a finite spectrum and shared observations. The data are
    whole episodes, so each step has its own $\\rho$, and $C^*$ is that of the worst step.
    """
    H, n, omega, beta = problem.H, problem.n, problem.omega, problem.beta
    alpha = problem.repaired_alpha

    def trial(draw: tc.Draw) -> tc.Relation:
        plan = problem.plan(problem.data(draw), alpha)
        C_star = problem.coverage(plan.policy)
        bound = 2 * H * alpha * (tc.sqrt(omega * beta) + H) * tc.sqrt(C_star / n)
        return tc.le(plan.certificate, bound)

    return tc.with_probability(1 - problem.delta, trial)

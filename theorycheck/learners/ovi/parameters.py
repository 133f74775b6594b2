"""The bonus parameters alpha and lambda of each result, with every hidden constant set to 1.

Each rule takes the problem's `Sizes` and the episode n, and works in every arithmetic.
"""

from collections.abc import Callable
from dataclasses import dataclass, field, replace

from theorycheck.arithmetic import Array, Number, frac, log, maximum, sqrt
from theorycheck.games.eigendecay import Eigendecay


@dataclass(frozen=True, eq=False)
class Bonus:
    """min(alpha |feature|, H) in the norm of the inverse of (Gram matrix + diag(ridge)).

    `ridge` is lambda, or lambda over each eigenvalue of a diagonal kernel.
    """

    alpha: Number
    ridge: Number


@dataclass(frozen=True, kw_only=True, eq=False)
class Sizes:
    """What the theorems' parameters depend on."""

    #: The number of steps.
    H: int
    #: The number of joint actions.
    A: int
    #: The rank, or the number of latents.
    d: int
    #: The number of episodes that the run will have.
    N: Number
    #: The logarithm of the number of models.
    log_models: Number
    delta: Number = field(default_factory=lambda: frac(1, 10))
    #: The length of a window.
    L: int = 1
    #: The decay of LLVR's kernel, and its diagonal. By default it is the identity on d latents.
    decay: Eigendecay | None = None
    kernel: Array | None = None
    #: Offline: the largest inverse probability of an action under the behaviour policy.
    omega: Number = 1
    #: For a PSR: the number of hidden states, and the conditioning constant.
    S: int = 1
    gamma: Number = 1

    def confidence(self, n: Number) -> Number:
        """log(H n |M| / delta), which is n times the representation error zeta."""
        return log(frac(self.H * n, self.delta)) + self.log_models

    @property
    def C(self) -> Number:
        """A bound on the kernel norm of any function from the latents to [-1, 1]."""
        return sqrt(self.d if self.kernel is None else (1 / self.kernel).sum())

    @property
    def latent_ridge(self) -> Number:
        """LLVR's lambda."""
        decay = self.decay or Eigendecay("finite", self.d)
        return decay.complexity(self.N) + self.confidence(self.N)


Rule = Callable[[Sizes, Number], Bonus]


def theorem_6(sizes: Sizes, n: Number) -> Bonus:
    """MLE as the theorems print it: alpha = sqrt(lambda d + n A zeta)."""
    ridge = sizes.d * sizes.confidence(sizes.N)
    return Bonus(sqrt(ridge * sizes.d + sizes.A * sizes.confidence(n)), ridge)


def lemma_17(sizes: Sizes, n: Number) -> Bonus:
    """With the factor H that optimism needs. This is the repaired rule for finite rank."""
    return _times(sizes.H, theorem_6(sizes, n))


def lemma_19(sizes: Sizes, n: Number) -> Bonus:
    """As Lemma 19 prints it, with n A zeta outside the root: H sqrt(lambda d) + n A zeta."""
    ridge = theorem_6(sizes, n).ridge
    return Bonus(sizes.H * sqrt(ridge * sizes.d) + sizes.A * sizes.confidence(n), ridge)


def theorem_7(sizes: Sizes, n: Number) -> Bonus:
    """SDR: a factor H d."""
    return _times(sizes.H * sizes.d, theorem_6(sizes, n))


def theorem_10(sizes: Sizes, n: Number) -> Bonus:
    """LLVR as printed: alpha = sqrt(lambda C + n L A^L zeta)."""
    return _latent(sizes, n, sizes.C, sizes.A)


def theorem_10_repaired(sizes: Sizes, n: Number) -> Bonus:
    """LLVR with the factor H, and with C^2 where a squared norm is bounded."""
    return _times(sizes.H, _latent(sizes, n, sizes.C**2, sizes.A))


def lemma_45(sizes: Sizes, n: Number) -> Bonus:
    """Offline LLVR as printed: omega takes the place of A."""
    return _latent(sizes, n, sizes.C, sizes.omega)


def lemma_45_repaired(sizes: Sizes, n: Number) -> Bonus:
    return _times(sizes.H, _latent(sizes, n, sizes.C**2, sizes.omega))


def theorem_50(sizes: Sizes, n: Number) -> Bonus:
    """PSRs as printed. The paper leaves Q, Q_A, r and r_PSR undefined: here A, A, d and d."""
    H, A, d, S, gamma = sizes.H, sizes.A, sizes.d, sizes.S, sizes.gamma
    beta = maximum(sizes.log_models, 1)
    ridge = gamma * S**2 * A * beta * maximum(sqrt(d), A * sqrt(H) / gamma) / sqrt(d * H)
    error = (d + frac(A**2 * H, gamma**2)) * d**2 * H**3 * S**2 * A**4 * beta / gamma**4 / sizes.N
    first = A * sqrt(H * d) * ridge / gamma**2 + S * A * sqrt(beta) / gamma
    return Bonus(maximum(first, d * ridge + H * sqrt(n * A * error)), ridge)


def experiment(sizes: Sizes, n: Number) -> Bonus:
    """The paper's Table 3: alpha = 0.1 and lambda = 1, whatever the sizes."""
    return Bonus(frac(1, 10), 1)


def _latent(sizes: Sizes, n: Number, norm: Number, actions: Number) -> Bonus:
    ridge = sizes.latent_ridge
    alpha = sqrt(ridge * norm + sizes.L * actions**sizes.L * sizes.confidence(n))
    return Bonus(alpha, ridge if sizes.kernel is None else ridge / sizes.kernel)


def _times(factor: int, bonus: Bonus) -> Bonus:
    return replace(bonus, alpha=factor * bonus.alpha)

"""Lemmas 42, 51, 52 and 56: what n samples say about a model and about a covariance."""

from collections.abc import Callable

import numpy as np

import theorycheck as tc
from theorycheck.arithmetic import Array, Number, eigenvalues
from theorycheck.games.eigendecay import Eigendecay

from . import paper
from .latent_kernels import DECAYS

#: X pairs of a history and an action. Each rival lies part of the way from the truth to another
#: model, since only rivals at a distance near 1 / sqrt(n) can be mistaken for it.
FINITE_CLASS = {
    "X": tc.Size(1, 3),
    "O": tc.Size(2, 3),
    "rivals": tc.Size(1, 6),
    "n": tc.Size(1, 200),
    "rho": tc.Simplex("X"),
    "truth": tc.Simplex("X", "O"),
    "others": tc.Simplex("rivals", "X", "O"),
    "distances": tc.Real(0.02, 1, shape=("rivals",), log=True),
    "delta": tc.Real(0.01, 0.5, log=True),
}


def model_class(truth: Array, others: Array, distances: Array) -> Array:
    """Models along the first axis. The truth comes last, so that it loses ties."""
    rivals = truth + (distances * (others - truth).T).T
    return np.concatenate([rivals, truth[None]])


def likelihood(models: Array, counts: Array) -> Array:
    return np.asarray((models**counts).prod(axis=(1, 2)))


def least_squares_score(models: Array, counts: Array) -> Array:
    """Minus the squared distance from the models to the outcomes seen, up to a constant."""
    fit = (counts * models).sum(axis=(1, 2))
    return np.asarray(2 * fit - (models**2).sum(axis=2) @ counts.sum(axis=1))


def estimate_is_close(
    score: Callable[[Array, Array], Array],
    norm: int,
    constant: Number,
    models: Array,
    rho: Array,
    n: int,
    delta: Number,
) -> tc.Relation:
    """The best-scoring model has a squared error of at most constant * log(|M| / delta) / n."""
    truth = models[-1]
    errors = (abs(models - truth) ** norm).sum(axis=2) ** (2 // norm) @ rho
    zeta = constant * tc.log(len(models) / delta) / n
    joint = (rho[:, None] * truth).ravel()

    def trial(draw: tc.Draw) -> tc.Relation:
        counts = draw.multinomial(n, joint).reshape(truth.shape)
        return tc.le(errors[np.argmax(score(models, counts))], zeta)

    return tc.with_probability(1 - delta, trial)


def error_tex(norm: int, constant: int) -> str:
    return (
        rf"\mathbb{{E}}_{{\rho}} \|\mathbb{{P}} - \hat{{\mathbb{{P}}}}\|_{norm}^2"
        rf" \le \frac{{{constant} \log(|\mathcal{{M}}| / \delta)}}{{n}}"
    )


@paper.claim(
    "Lemma 51", tex=error_tex(1, 8), reading="as printed, with 8 for the hidden constant", cost=4
)
@tc.forall(**FINITE_CLASS)
def lemma_51(
    n: int, rho: Array, truth: Array, others: Array, distances: Array, delta: Number
) -> tc.Relation:
    """With probability $1 - \\delta$, maximum likelihood on a finite class that holds the truth has
    a squared L1 error of at most $8 \\log(|M| / \\delta) / n$ on the data distribution.

    This is one step and one n, with independent samples. The lemma's H and n inside the logarithm
    pay for a union over both. It says nothing about any other distribution.
    """
    models = model_class(truth, others, distances)
    return estimate_is_close(likelihood, 1, 8, models, rho, n, delta)


@paper.claim(
    "Lemma 52",
    tex=error_tex(2, 4),
    reading="repaired: least squares on the next observation, with 4 for the hidden constant",
    cost=4,
)
@tc.forall(**FINITE_CLASS)
def lemma_52_repaired(
    n: int, rho: Array, truth: Array, others: Array, distances: Array, delta: Number
) -> tc.Relation:
    """With probability $1 - \\delta$, least squares on the next observation, over a finite class
    that holds the truth, has a squared l2 error of at most $4 \\log(|M| / \\delta) / n$.
    """
    models = model_class(truth, others, distances)
    return estimate_is_close(least_squares_score, 2, 4, models, rho, n, delta)


def adaptive_path(laws: Array, length: int, rng: np.random.Generator) -> Array:
    """Indices 0, i_1, ..., i_length, where laws[i] is the law of the one that follows i."""
    thresholds = laws.cumsum(axis=1)[:, :-1]
    successors = (rng.random((length, 1, 1)) >= thresholds).sum(axis=2).tolist()
    path = [0]
    for successor in successors:
        path.append(successor[path[-1]])
    return np.array(path)


def covariances_agree(
    directions: Array, laws: Array, nu: Array, N: int, ridge: Number, delta: Number
) -> tc.Relation:
    """Lemma 56 with c_1 = 1/3 and c_2 = 2, for the features sqrt(nu) * directions, (K, d).

    Both sides are multiplied by sqrt(T_k) on the left and the right, which turns the regulariser
    into a multiple of the identity.
    """
    features = nu * directions
    squares = features[:, :, None] * features[:, None, :]
    expected_squares = np.einsum("ij,jab->iab", laws, squares)
    regulariser = ridge * np.eye(len(nu))

    def trial(draw: tc.Draw) -> list[tc.Relation]:
        path = draw.simulate(adaptive_path, laws, N)
        seen = squares[path[1:]].cumsum(axis=0) + regulariser
        expected = expected_squares[path[:-1]].cumsum(axis=0) + regulariser
        whitening = tc.inv(tc.sqrtm(expected))
        ratios = eigenvalues(whitening @ seen @ whitening)
        return [tc.ge(ratios.min(), 1 / 3), tc.le(ratios.max(), 2)]

    return tc.with_probability(1 - delta, trial)


def add_lemma_56(title: str, decay: Eigendecay) -> None:
    @paper.claim(
        f"Lemma 56 ({title})",
        tex=r"\tfrac{1}{3} \left(n \Sigma_n + \lambda T_k^{-1}\right)"
        r" \preceq \sum_{i \le n} \phi_i \phi_i^\top + \lambda T_k^{-1}"
        r" \preceq 2 \left(n \Sigma_n + \lambda T_k^{-1}\right)",
        reading="as printed, with unit constants in lambda, c1 = 1/3 and c2 = 2",
        name=f"lemma_56_{decay.regime}",
        cost=25,
    )
    @tc.forall(
        d=tc.Size(1, 3),
        K=tc.Size(2, 4),
        N=tc.Size(2, 64),
        directions=tc.Ball("K", "d"),
        laws=tc.Simplex("K", "K"),
        delta=tc.Real(0.01, 0.5, log=True),
    )
    def lemma_56(d: int, N: int, directions: Array, laws: Array, delta: Number) -> tc.Relation:
        """With probability $1 - \\delta$, the regularised covariance of adaptively drawn features
        stays within constant factors of its expectation, at every n up to N.

        The law of each feature depends on the one before. The kernel keeps the first d eigenvalues
        that the decay condition allows. The lemma's second display follows by inverting both sides.
        """
        ridge = decay.complexity(N) + tc.log(N / delta)
        return covariances_agree(directions, laws, decay.eigenvalues(d), N, ridge, delta)


for regime in DECAYS.items():
    add_lemma_56(*regime)


@paper.claim(
    "Lemma 42",
    tex=r"\mathbb{E}_{d^\pi} \langle p, \Lambda p \rangle"
    r" \le C^*_\pi\, \mathbb{E}_{\rho} \langle p, \Lambda p \rangle, \quad C^*_\pi = \sup_y"
    r" \frac{\mathbb{E}_{d^\pi}[\langle p, y \rangle^2]}"
    r"{\mathbb{E}_{\rho}[\langle p, y \rangle^2]}",
    reading="as printed, with C* a ratio of second moments",
    cost=4,
)
@tc.forall(
    Z=tc.Size(1, 3),
    K=tc.Size("Z", 6),
    p=tc.Simplex("K", "Z"),
    occupancy=tc.Simplex("K"),
    rho=tc.Simplex("K"),
    Lambda=tc.PSD("Z"),
)
def lemma_42(p: Array, occupancy: Array, rho: Array, Lambda: Array) -> tc.Relation:
    """Moving from the data distribution to a policy's occupancy multiplies the mean of any positive
    quadratic form in the features by at most the coverage coefficient.

    The square in the definition of C* is read inside the expectation, as the proof uses it.
    """
    on_policy, on_data = p.T @ (occupancy[:, None] * p), p.T @ (rho[:, None] * p)
    tc.assume(tc.psd(on_data - 0.0001 * np.eye(len(on_data))))
    C_star = -tc.eig_min(-tc.solve(on_data, on_policy))
    forms = ((p @ Lambda) * p).sum(axis=1)
    return tc.le(occupancy @ forms, C_star * (rho @ forms))

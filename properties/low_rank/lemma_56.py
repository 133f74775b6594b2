"""Lemma 56: the empirical covariance stays close to its expectation."""

from typing import Any

import numpy as np

import theorycheck as tc
from theorycheck.arithmetic import Array, Number
from theorycheck.games.eigendecay import Eigendecay

from . import paper

DECAYS = [Eigendecay("finite", 3), Eigendecay("polynomial", 2), Eigendecay("exponential", 1)]


def adaptive_path(laws: Array, length: int, rng: np.random.Generator) -> Array:
    """Indices 0, i_1, ..., i_length, where laws[i] is the law of the one that follows i."""
    thresholds = laws.cumsum(axis=1)[:, :-1]
    successors = (rng.random((length, 1, 1)) >= thresholds).sum(axis=2).tolist()
    path = [0]
    for successor in successors:
        path.append(successor[path[-1]])
    return np.array(path)


def rare_direction() -> list[dict[str, Any]]:
    """The feature is 0 but for a rare 1, which alone outweighs twice its expectation."""
    rare = {"decay": 2, "directions": [[1], [0]], "delta": 0.01}
    return [
        {**rare, "N": N, "laws": [[chance, 1 - chance]] * 2}
        for N, chance in [(1, 0.4), (2, 0.07), (64, 0.07)]
    ]


@paper.claim(
    "Lemma 56",
    tex=r"\tfrac{1}{3} \left(n \Sigma_n + \lambda T_k^{-1}\right)"
    r" \preceq \sum_{i \le n} \phi_i \phi_i^\top + \lambda T_k^{-1}"
    r" \preceq 2 \left(n \Sigma_n + \lambda T_k^{-1}\right)",
    reading="as printed, with unit constants in lambda, c1 = 1/3 and c2 = 2",
    examples=rare_direction,
    cost=15,
)
@tc.forall(
    decay=tc.Index(3),
    d=tc.Size(1, 3),
    K=tc.Size(2, 4),
    N=tc.Size(1, 64),
    directions=tc.Ball("K", "d"),
    laws=tc.Simplex("K", "K"),
    delta=tc.Real(0.01, 0.5, log=True),
)
def lemma_56(
    decay: int, d: int, N: int, directions: Array, laws: Array, delta: Number
) -> tc.Relation:
    """With probability $1 - \\delta$, the regularised covariance of adaptively drawn features
    stays within constant factors of its expectation, at every n up to N.

    The law of each feature depends on the one before. `decay` chooses a finite, a polynomial or an
    exponential spectrum, of which the kernel keeps the first d eigenvalues. With so few, the parts
    of $\\lambda$ that grow with N are not tested. Both sides are multiplied by the root of $T_k$ on
    the left and the right. The lemma's second display follows by inverting them.
    """
    ridge = DECAYS[decay].complexity(N) + tc.log(N / delta)
    features = DECAYS[decay].eigenvalues(d) * directions
    squares = features[:, :, None] * features[:, None, :]
    expected_squares = np.einsum("ij,jab->iab", laws, squares)
    regulariser = ridge * np.eye(d)

    def trial(draw: tc.Draw) -> list[tc.Relation]:
        path = draw.simulate(adaptive_path, laws, N)
        seen = squares[path[1:]].cumsum(axis=0) + regulariser
        expected = expected_squares[path[:-1]].cumsum(axis=0) + regulariser
        return [tc.psd(seen - expected / 3), tc.psd(2 * expected - seen)]

    return tc.with_probability(1 - delta, trial)

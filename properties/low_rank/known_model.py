"""Lemma 39 on games whose model is known, where the certificate is the bonus and nothing else.

There is one action and one transition. The first observation is uniform on `rank` values, and value
z leads to a latent in block z. The kernel is a `BlockKernel` with equal eigenvalues nu, and with
1 / nu copies, which gives every feature the norm 1. So C is sqrt(rank) / nu, and after c visits to
a block its feature has the uncertainty 1 / sqrt(c + lambda / nu^2).
"""

from collections.abc import Callable
from typing import Any

import theorycheck as tc
from theorycheck.arithmetic import Number
from theorycheck.games.eigendecay import Eigendecay

from . import paper
from .latent_kernels import DECAYS

#: log(N H |M| / delta) is log(N / DELTA), as H and |M| are 1.
DELTA = 1 / 2


def least_sum(rank: Number, nu: Number, N: Number, ridge: Number) -> tuple[Number, Number]:
    """A lower bound on the summed certificates, whatever the data, and C.

    The bonus falls with n, and by convexity its mean is least when the visits are spread evenly.
    It never reaches its cap of 1, because nu is at most 1 / rank.
    """
    C = tc.sqrt(rank) / nu
    bonus = tc.sqrt(ridge * C / (N / rank + ridge / nu**2))
    tc.record(C=C, last_bonus=bonus)
    return 2 * N * bonus, C


def add_lemma_39(
    title: str,
    suffix: str,
    factor_tex: str,
    factor: Callable[[Number, Number], Number],
    description: str,
    **claim: Any,
) -> None:
    decay = DECAYS[title]

    def summed_certificates(rank: int, N: int) -> tc.Relation:
        if decay.regime == "finite":
            nu, complexity = 1 / rank, Eigendecay("finite", rank).complexity(N)
        else:
            nu = 1 / rank**2 if decay.regime == "polynomial" else tc.exp(1 - rank)
            complexity = decay.complexity(N)
        total, C = least_sum(rank, nu, N, complexity + tc.log(N / DELTA))
        return tc.lesssim(total, factor(rank, N) * tc.sqrt(N * C * tc.log(N / DELTA)))

    summed_certificates.__doc__ = description
    paper.claim(
        f"Lemma 39 ({title})",
        tex=rf"\sum_{{n=1}}^N \Delta^n \lesssim H^3\, {factor_tex}"
        r" \sqrt{N A^L C \log\frac{N H |\mathcal{M}|}{\delta}}",
        uses=["Lemma 34", "Lemma 51", "Lemma 56"],
        name=f"lemma_39_{decay.regime}{suffix}",
        cost=3,
        **claim,
    )(tc.forall(rank=tc.Size(1, 64), N=tc.Size(2, 10**9))(summed_certificates))


def spread_thin(k: Number) -> dict[str, Number]:
    """As many blocks as N episodes can just explore: N = lambda rank^5, with lambda = N^(1/3)."""
    return {"rank": (k + 1) ** 2, "N": (k + 1) ** 15}


KNOWN_MODEL = """

Only games with a known model are run, with evenly spread visits, and each Delta is replaced by the
last and smallest. That changes the sum by a bounded factor."""

add_lemma_39(
    "finite spectrum",
    "",
    r"\beta \log N",
    lambda rank, N: rank * tc.log(N),
    "For a finite spectrum, the certificates of N episodes sum to at most the root of N, up to "
    "the printed factors." + KNOWN_MODEL,
    reading="as printed, with a known model",
)
add_lemma_39(
    "exponential decay",
    "",
    r"(\log N)^{1 + 1/\beta}",
    lambda rank, N: tc.log(N) ** 2,
    "For exponential decay with beta = 1, the certificates of N episodes sum to at most the root "
    "of N, up to the printed factors." + KNOWN_MODEL,
    reading="as printed, with a known model",
)
add_lemma_39(
    "polynomial decay",
    "",
    r"N^{\frac{1}{2(1+\beta)}} \log N",
    lambda rank, N: N ** (1 / 6) * tc.log(N),
    """For polynomial decay with beta = 2, the certificates of N episodes sum to at most
    $N^{2/3} \\sqrt{C}$, up to logarithms.

    The model is known, and `rank` blocks of latents are equally likely. The kernel has a trace of
    at most 1 and the eigenvalue $1 / \\mathrm{rank}^2$ on each block, so the decay constant is 1.
    The left side is a lower bound that holds on every data set, and other constants in alpha and
    lambda change it by a bounded factor. The logarithms hide the excess at any practical N.
    """,
    family=spread_thin,
    argued="that the closed form is a lower bound on the summed certificates at every size",
    expect="suspicious",
)
add_lemma_39(
    "polynomial decay",
    "_repaired",
    r"N^{\frac{3}{4(1+\beta)}} \log N",
    lambda rank, N: N ** (1 / 4) * tc.log(N),
    "For polynomial decay with beta = 2, the certificates of N episodes sum to at most "
    "$N^{3/4} \\sqrt{C}$, up to logarithms, which is the power that the proof gives." + KNOWN_MODEL,
    reading="repaired, with a known model",
    family=spread_thin,
)

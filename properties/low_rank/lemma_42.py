"""Lemma 42: from the data distribution to a policy's occupancy."""

import theorycheck as tc
from theorycheck.arithmetic import Array, Number

from . import paper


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
    C_star=tc.Real(1, 1000, log=True),
)
def lemma_42(p: Array, occupancy: Array, rho: Array, Lambda: Array, C_star: Number) -> tc.Relation:
    """Moving from the data distribution to a policy's occupancy multiplies the mean of any positive
    quadratic form in the features by at most the coverage coefficient.

    The square in the definition of C* is read inside the expectation, as the proof uses it. The
    hypothesis says that `C_star` is at least that supremum.
    """
    on_policy, on_data = p.T @ (occupancy[:, None] * p), p.T @ (rho[:, None] * p)
    tc.assume(tc.psd(C_star * on_data - on_policy))
    forms = ((p @ Lambda) * p).sum(axis=1)
    return tc.le(occupancy @ forms, C_star * (rho @ forms))

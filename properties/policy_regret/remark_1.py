"""Remark 1: the norm in Assumption 1 does not matter."""

import numpy as np

import theorycheck as tc
from theorycheck.arithmetic import Array

from . import paper


@paper.claim(
    "Remark 1",
    tex=r"L_1 \le B^{1-1/p} L_p, \quad L_p \le A^{1-1/p} L_1",
    uses=["Assumption 1"],
    cost=5,
)
@tc.forall(
    A=tc.Size(2, 5), B=tc.Size(2, 5), responses=tc.Simplex(2, "B"), forecasts=tc.Simplex(2, "A")
)
def any_norm_will_do(A: int, B: int, responses: Array, forecasts: Array) -> list[tc.Relation]:
    """Another norm in the Lipschitz condition only rescales $L$.

    Checked for $p = 2$ and $p = \\infty$ against $p = 1$. The factor depends on the numbers of
    actions. Each ratio of gaps is multiplied through by its denominators.
    """
    response, forecast = responses[0] - responses[1], forecasts[0] - forecasts[1]
    relations = []
    for p, exponent in ((2, 1 / 2), (np.inf, 1)):
        in_l1 = tc.norm(response, 1) * tc.norm(forecast, p)
        in_lp = tc.norm(response, p) * tc.norm(forecast, 1)
        relations += [tc.le(in_l1, B**exponent * in_lp), tc.le(in_lp, A**exponent * in_l1)]
    return relations

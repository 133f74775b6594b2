"""Definition 2, of the classes of world errors and of adversary errors."""

from . import paper

paper.note(
    "Definition 2",
    "The classes are built from $W$ and $G$, which need not exist at the printed shapes and are "
    "not unique at others. For $\\kappa > 1$ the sums use later state vectors, which the input "
    "does not determine. The adversary class takes $(o, a)$ as an input and also averages over it. "
    "The claims use the terms of one step, in the coordinates that each names, with a policy and a "
    "reachable history as the input.",
    tex=r"(\pi,\tau_{h-1}) \mapsto \sum_{t=h}^{h+\kappa-1}"
    r" \|(W_t^\theta - W_t^{\theta^*}) q_{t-1}^{\xi^*}\|_1^2",
    uses=["Lemma 1"],
)

"""Definition 57: block games."""

import numpy as np

import theorycheck as tc
from theorycheck.arithmetic import Array
from theorycheck.games import POMG
from theorycheck.games.structure import decoding_depth

from . import paper


@paper.claim(
    "Definition 57",
    tex=r"\text{a block game is 1-decodable}",
    uses=["Definition 9 (decoder)"],
    cost=12,
)
@tc.forall(
    Z=tc.Size(1, 3),
    O=tc.Size("Z", 5),
    H=tc.Size(2, 4),
    initial=tc.Simplex("Z"),
    transitions=tc.Simplex("H", "Z", 2, "Z"),
    weights=tc.Real(0.01, 1, shape=("H", 1, "O")),
)
def definition_57(
    Z: int, O: int, initial: Array, transitions: Array, weights: Array
) -> tc.Relation:
    """A block game, in which each observation comes from one latent state, is 1-decodable.

    Observation o belongs to the latent o mod Z. It reveals that latent, so the paper's experiment
    on such games has no partial observability.
    """
    emissions = weights * (np.arange(O) % Z == np.arange(Z)[:, None])
    emissions = emissions / emissions.sum(axis=-1, keepdims=True)
    game = POMG(initial, emissions, transitions, np.zeros((1,) * 5))
    return tc.eq(decoding_depth(game), 1)

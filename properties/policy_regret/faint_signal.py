"""An emission matrix whose pseudo-inverse has an l1 norm well above 1 / alpha."""

import numpy as np

from theorycheck.arithmetic import Array, Number
from theorycheck.games import POMG
from theorycheck.games.policies import uniform_policy

from .settings import Variables


def faint_signal() -> Array:
    """(8, 10): the law of the observation in each state, revealing with alpha = 1/25.

    Only the first two observations tell the odd states from the even ones, and barely. So an error
    in those two is blown up, and spread over all states.
    """
    parity = np.array([1, -1] * 4)
    faint = (1 + np.outer(parity, [1, -1]) / 25) / 4
    blind_to_parity = (np.eye(8) + (1 - np.outer(parity, parity)) / 8) / 4
    return np.concatenate([faint, blind_to_parity], axis=1)


def faint_pomdp(bias: Number = 0) -> POMG:
    """The state stays put, and step 2 shows it. Step 1 has the faint signal, with this bias."""
    S, O = faint_signal().shape
    first = faint_signal() + bias * (np.eye(O)[0] - np.eye(O)[1])
    stay = np.array([np.eye(S)[:, None]] * 2)
    return POMG(np.full(S, 1 / S), np.array([first, np.eye(S, O)]), stay, np.zeros((1,) * 5))


def on_faint_pomdps() -> Variables:
    """The sizes and the only policy of `faint_pomdp`, and an alpha that allows a small bias."""
    S, O = faint_signal().shape
    return {"S": S, "O": O, "A": 1, "H": 2, "policy": uniform_policy(O, 1, 2), "alpha": 0.039}

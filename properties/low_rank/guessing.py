"""A lower bound for games that hide one good choice among many, at observation rank 2."""

from theorycheck.arithmetic import Number

ONE_TRY_AT_A_TIME = (
    "for every size and every learner, each episode and the output can hit only one of the equally "
    "likely secrets"
)


def episodes_to_guess(secrets: Number, delta: Number) -> Number:
    """After N episodes, a gap below 1/2 has probability at most (N + 1) / secrets."""
    return (1 - delta) * secrets - 1

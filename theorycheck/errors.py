"""The error types: for bad input, and for a training run that diverges."""


class InputError(ValueError):
    """The user's input is wrong. The message names the cause and the place.

    The command line prints it without a traceback and exits with status 2.
    """


class Diverged(ArithmeticError):
    """A training run has reached NaN or infinity. A study reports such a run as diverged."""

"""The one error type for bad input."""


class InputError(ValueError):
    """The user's input is wrong. The message names the cause and the place.

    The command line prints it without a traceback and exits with status 2.
    """

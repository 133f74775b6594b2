"""Keep one claim from the next where both run in one process, as under pytest or in a notebook."""

import decimal
import os
import sys
import warnings
from collections.abc import Iterator
from contextlib import chdir, contextmanager
from pathlib import Path

import numpy as np


@contextmanager
def process_state_restored() -> Iterator[None]:
    """Undo the process-wide settings that a claim's code commonly changes."""
    environment, recursion_limit = dict(os.environ), sys.getrecursionlimit()
    mpmath_bits = sys.modules["mpmath"].mp.prec if "mpmath" in sys.modules else 53
    with chdir(Path.cwd()), warnings.catch_warnings(), decimal.localcontext(), np.printoptions():
        try:
            yield
        finally:
            sys.setrecursionlimit(recursion_limit)
            if "mpmath" in sys.modules:
                sys.modules["mpmath"].mp.prec = mpmath_bits
            if dict(os.environ) != environment:
                os.environ.clear()
                os.environ.update(environment)

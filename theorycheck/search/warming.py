"""Load the search's compiled code, which the first run after an install has to compile."""

import numpy as np

from theorycheck.search.ascent import Climbs, ascend
from theorycheck.search.heights import screen
from theorycheck.tape.operations import Tape
from theorycheck.tape.replay import on_path, replay


def warm_up() -> None:
    """Call each entry point on nothing."""
    table, cubes, nothing = np.zeros((0, 5), np.uint32), np.zeros((0, 1)), np.zeros(0)
    tape = Tape(np.zeros(1), table, table.ravel(), table, table, table, 0)
    on_path(tape, replay(tape, cubes))
    entries = screen(tape, cubes, 0)[1]
    ascend(
        tape,
        Climbs(cubes, entries, entries > 0, np.zeros(1), cubes, nothing, nothing),
        1,
        1,
        True,
        0,
    )

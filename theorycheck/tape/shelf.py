"""The tapes of one claim: recorded on demand, compared with the claim's function, and kept."""

from dataclasses import dataclass

import numpy as np

from theorycheck.arithmetic import Array
from theorycheck.arithmetic.mode import TooLong, Uncertifiable
from theorycheck.claims.floats import real_floats
from theorycheck.claims.paper import Claim
from theorycheck.claims.relations import Rejected
from theorycheck.claims.space import Layout, Point
from theorycheck.tape.operations import Tape
from theorycheck.tape.recording import record, stated_sides, work
from theorycheck.tape.shortcuts import Recorder

#: What recording costs, in a replay's additions: at least, for each operation, and each number.
_FIXED, _OPERATION, _NUMBER = 4e6, 25_000, 60_000


@dataclass
class Path:
    """A tape, and the point at which it was recorded."""

    tape: Tape
    point: Point
    #: What one replay costs, in additions.
    work: float
    #: Whether it serves for most points of its layout.
    is_general: bool


def like(point: Point, cubes: Array) -> Array:
    """Give (batch, dimension) cubes the point's indices, which are constants of its tape."""
    for slot in point.layout.slots:
        if not slot.domain.is_continuous:
            cubes[:, slot.span] = point.cube[slot.span]
    return cubes


def agrees(claim: Claim, tape: Tape, point: Point, values: Array) -> bool:
    """Whether a replay's rows (rows,) hold the sides that the claim's function gives."""
    try:
        stated = [map(real_floats, each.ordered()) for each in stated_sides(claim, point.floats())]
    except (Exception, Rejected):
        return True
    sides = np.vstack(
        [np.column_stack([x.ravel() for x in np.broadcast_arrays(*s)]) for s in stated]
    )
    replayed = values[tape.entries[: tape.stated, :2]]
    size = np.abs(sides).max(initial=1e-3, where=np.isfinite(sides))
    return sides.shape == replayed.shape and np.allclose(
        sides, replayed, rtol=1e-5, atol=1e-7 * size, equal_nan=True
    )


class Shelf:
    def __init__(self, claim: Claim, recompiled: Claim, noise: np.random.Generator) -> None:
        self.claim, self.recompiled, self.noise = claim, recompiled, noise
        #: The layouts that have a tape for most of their points.
        self.general: dict[Layout, Path] = {}
        self.recorded = self.failed = 0
        #: Why the latest recording failed.
        self.obstacle = ""
        #: What the recordings have cost, in a replay's additions.
        self.work = 0.0

    @property
    def is_hopeless(self) -> bool:
        return self.failed >= 3 + 2 * self.recorded

    def record(self, point: Point, most_work: float) -> Path | None:
        """Raises TooLong if that would cost too much."""
        try:
            path = self._compared(point, most_work, True) or self._compared(point, most_work, False)
            if not path:
                raise Uncertifiable("its tape and its function gave different sides")
        except TooLong:
            raise
        except Rejected:
            return None
        except Exception as error:
            is_ours = isinstance(error, Uncertifiable) and str(error).startswith("it")
            self.obstacle = str(error) if is_ours else "its exact run does not finish"
            # What a claim states is the same at every point.
            self.failed += 3 if self.obstacle.startswith("it states") else 1
            return None
        self.recorded += 1
        if path.is_general:
            self.general[point.layout] = path
        return path

    def _compared(self, point: Point, most_work: float, hopeful: bool) -> Path | None:
        layout, fixed = point.layout, _FIXED + _NUMBER * point.layout.dimension
        recorder = Recorder((most_work - fixed) // _OPERATION, hopeful)
        try:
            tape = record(self.recompiled, point, recorder)
        finally:
            self.work += fixed + _OPERATION * recorder.trace.operations
        # Imported only now, since a claim with no tape should not wait for numba.
        from theorycheck.tape.replay import on_path, replay

        # Far points first, and then ever nearer ones, of which some should take the same path.
        shares = np.concatenate([np.ones(20), 0.5 ** np.arange(1, 13)])[:, None]
        cubes = point.cube + shares * (self.noise.random((32, layout.dimension)) - point.cube)
        values = replay(tape, like(point, cubes))
        stays = on_path(tape, values)
        lanes = np.flatnonzero(stays)
        if not len(lanes):
            raise Uncertifiable("its branches change from any point to the next")
        for lane in dict.fromkeys([*lanes[: 12 if recorder.has_guessed else 2], *lanes[-9:-8]]):
            if not agrees(self.claim, tape, Point(layout, cubes[lane]), values[:, lane]):
                return None
        has_indices = not all(slot.domain.is_continuous for slot in layout.slots)
        return Path(tape, point, work(tape), stays[:20].mean() > 0.85 and not has_indices)

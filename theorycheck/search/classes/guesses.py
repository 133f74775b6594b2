"""A point of a program, in a form that carries over to the same program in another dimension."""

from typing import NamedTuple

import numpy as np

from theorycheck.arithmetic import Array
from theorycheck.search.classes.program import Program


class Guess(NamedTuple):
    #: (vectors, any length): the claim's own vectors and then the answers, as plain numbers.
    vectors: Array
    #: Each other variable's part of the cube.
    others: dict[str, Array]

    @property
    def rank(self) -> int:
        lengths = np.linalg.svd(self.vectors, compute_uv=False)
        return max(int((lengths > 1e-3 * lengths[0]).sum()), 1)

    def flattened(self, width: int) -> "Guess":
        """Its main directions, turned so that the first vectors lie along the first axes."""
        directions = np.linalg.svd(self.vectors, full_matrices=False)[2][:width]
        triangle = np.linalg.qr(directions @ self.vectors.T).R
        signs = np.where(triangle.diagonal() < 0, -1, 1)
        return self._replace(vectors=triangle.T * signs)


class Frame:
    """Where a program's vectors lie in its cube, given its other variables."""

    def __init__(self, program: Program, others: dict[str, Array]) -> None:
        self.program = program
        each = (program.coordinates(path).reshape(-1, program.width) for path in program.vectors)
        #: (vectors, width) each: the coordinates, and the two ends of their ranges.
        self.coordinates = np.vstack(list(each))
        self.base = np.full(program.layout.dimension, 0.5)
        for path, part in others.items():
            self.base[program.coordinates(path)] = part
        cubes = np.tile(self.base, (2, 1))
        cubes[0, self.coordinates], cubes[1, self.coordinates] = 0, 1
        arrays = program.layout.decode(cubes)
        ends = [arrays[path].reshape(2, -1, program.width) for path in program.vectors]
        self.low, self.high = np.concatenate(ends, axis=1)

    def cubes(self, vectors: Array) -> Array:
        """(points, vectors, at most width) -> (points, dimension). Missing entries are 0."""
        padded = np.pad(vectors, [(0, 0), (0, 0), (0, self.program.width - vectors.shape[-1])])
        cubes = np.tile(self.base, (len(vectors), 1))
        cubes[:, self.coordinates] = (padded - self.low) / np.maximum(self.high - self.low, 1e-300)
        return cubes


def cube_of(program: Program, guess: Guess) -> Array:
    return np.asarray(Frame(program, guess.others).cubes(guess.vectors[None])[0])


def guess_of(program: Program, cube: Array) -> Guess:
    paths = [path for path in program.slots if path not in program.vectors]
    others = {path: cube[program.coordinates(path)] for path in paths}
    frame = Frame(program, others)
    return Guess(frame.low + cube[frame.coordinates] * (frame.high - frame.low), others)

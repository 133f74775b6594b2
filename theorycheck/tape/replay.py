"""Run a tape on many points at once, forwards for its values and backwards for their slopes.

`values` and `slopes` are (rows, lanes), with one lane for each point.
"""

import math

import numpy as np

from theorycheck.arithmetic import Array
from theorycheck.compiling import compiled, inner
from theorycheck.tape import matrices
from theorycheck.tape.operations import Op, Tape


@inner
def _function(operation: int, x: float, y: float) -> float:
    if operation == Op.POWER:
        return float(x**y)
    if operation == Op.SIN:
        return math.sin(x)
    if operation == Op.COS:
        return math.cos(x)
    if operation == Op.ATAN:
        return math.atan(x)
    if operation == Op.TANH:
        return math.tanh(x)
    if operation == Op.ERF:
        return math.erf(x)
    return math.erfc(x) if operation == Op.ERFC else math.lgamma(x)


@inner
def _derivative(operation: int, x: float, value: float) -> float:
    if operation == Op.SIN:
        return math.cos(x)
    if operation == Op.COS:
        return -math.sin(x)
    if operation == Op.ATAN:
        return 1 / (1 + x * x)
    if operation == Op.TANH:
        return 1 - value * value
    if operation == Op.LGAMMA:
        return (math.lgamma(x * (1 + 1e-5)) - math.lgamma(x * (1 - 1e-5))) / (2e-5 * x)
    return (2 if operation == Op.ERF else -2) * math.exp(-x * x) / math.sqrt(math.pi)


@compiled
def forward(tape: Tape, values: Array) -> None:
    """Fill every row, given those of the inputs and the constants."""
    steps, lists, v, lanes = tape.steps, tape.lists, values, values.shape[1]
    for s in range(len(steps)):
        operation, row, a, b, c = steps[s, 0], steps[s, 1], steps[s, 2], steps[s, 3], steps[s, 4]
        if operation == Op.MULTIPLY:
            for i in range(lanes):
                v[row, i] = v[a, i] * v[b, i]
        elif operation == Op.ADD:
            for i in range(lanes):
                v[row, i] = v[a, i] + v[b, i]
        elif operation == Op.SUBTRACT:
            for i in range(lanes):
                v[row, i] = v[a, i] - v[b, i]
        elif operation == Op.DIVIDE:
            for i in range(lanes):
                v[row, i] = v[a, i] / v[b, i]
        elif operation == Op.DOT:
            for i in range(lanes):
                v[row, i] = 0
            for place in range(a, a + 2 * b, 2):
                left, right = lists[place], lists[place + 1]
                for i in range(lanes):
                    v[row, i] += v[left, i] * v[right, i]
        elif operation == Op.MAXIMUM:
            for i in range(lanes):
                v[row, i] = np.maximum(v[a, i], v[b, i])
        elif operation == Op.MINIMUM:
            for i in range(lanes):
                v[row, i] = np.minimum(v[a, i], v[b, i])
        elif operation == Op.LESS:
            for i in range(lanes):
                v[row, i] = v[a, i] < v[b, i]
        elif operation == Op.SELECT:
            for i in range(lanes):
                first, second = v[b, i], v[c, i]
                v[row, i] = first if v[a, i] != 0 else second
        elif operation == Op.ABS:
            for i in range(lanes):
                v[row, i] = abs(v[a, i])
        elif operation == Op.SQRT:
            for i in range(lanes):
                v[row, i] = np.sqrt(v[a, i])
        elif operation == Op.FLOOR:
            for i in range(lanes):
                v[row, i] = np.floor(v[a, i])
        elif operation == Op.EXP:
            for i in range(lanes):
                v[row, i] = np.exp(v[a, i])
        elif operation == Op.LOG:
            for i in range(lanes):
                v[row, i] = np.log(v[a, i])
        elif operation == Op.INVERT:
            matrices.invert(v, lists[a:], np.int64(b), v[row:])
        elif operation == Op.EIGH:
            matrices.eigh(v, lists[a:], np.int64(b), v[row:])
        else:
            for i in range(lanes):
                v[row, i] = _function(operation, v[a, i], v[b, i])


@inner
def _times(slope: float, derivative: float) -> float:
    """A number that is not used, or has no finite derivative, passes on no slope."""
    product = slope * derivative
    return product if abs(product) < np.inf else 0.0


@compiled
def backward(tape: Tape, values: Array, slopes: Array) -> None:
    """Carry the slopes that are set in some rows back to all the rows before them."""
    steps, lists, v, d, lanes = tape.steps, tape.lists, values, slopes, values.shape[1]
    for s in range(len(steps) - 1, -1, -1):
        operation, row, a, b, c = steps[s, 0], steps[s, 1], steps[s, 2], steps[s, 3], steps[s, 4]
        if operation == Op.MULTIPLY:
            for target, other in ((a, b), (b, a)):
                for i in range(lanes):
                    d[target, i] += _times(d[row, i], v[other, i])
        elif operation == Op.ADD or operation == Op.SUBTRACT:
            for target, sign in ((a, 1.0), (b, 1.0 if operation == Op.ADD else -1.0)):
                for i in range(lanes):
                    d[target, i] += sign * d[row, i]
        elif operation == Op.DIVIDE:
            for i in range(lanes):
                share = d[row, i] / v[b, i]
                d[a, i] += _times(share, 1.0)
                d[b, i] -= _times(share, v[row, i])
        elif operation == Op.DOT:
            for place in range(a, a + 2 * b):
                target, other = lists[place], lists[a + ((place - a) ^ 1)]
                for i in range(lanes):
                    d[target, i] += _times(d[row, i], v[other, i])
        elif operation == Op.MAXIMUM or operation == Op.MINIMUM:
            for i in range(lanes):
                first = d[row, i] * (v[row, i] == v[a, i])
                d[a, i] += first
                d[b, i] += d[row, i] - first
        elif operation == Op.SELECT:
            for i in range(lanes):
                first = d[row, i] * (v[a, i] != 0)
                d[b, i] += first
                d[c, i] += d[row, i] - first
        elif operation == Op.ABS:
            for i in range(lanes):
                d[a, i] += d[row, i] * np.sign(v[a, i])
        elif operation == Op.SQRT:
            for i in range(lanes):
                d[a, i] += _times(d[row, i], 0.5 / v[row, i])
        elif operation == Op.EXP:
            for i in range(lanes):
                d[a, i] += _times(d[row, i], v[row, i])
        elif operation == Op.LOG:
            for i in range(lanes):
                d[a, i] += _times(d[row, i], 1 / v[a, i])
        elif operation == Op.POWER:
            for i in range(lanes):
                d[a, i] += _times(d[row, i], v[b, i] * v[row, i] / v[a, i])
                d[b, i] += _times(d[row, i], v[row, i] * np.log(v[a, i]))
        elif operation == Op.INVERT or operation == Op.EIGH:
            n = np.int64(b)
            if operation == Op.INVERT:
                matrix = matrices.invert_back(v[row:], d[row:], n)
            else:
                matrix = matrices.eigh_back(v[row:], d[row:], n)
            for entry in range(n * n):
                target = lists[a + entry]
                for i in range(lanes):
                    d[target, i] += _times(matrix[entry // n, entry % n, i], 1.0)
        elif operation != Op.LESS and operation != Op.FLOOR:
            for i in range(lanes):
                d[a, i] += _times(d[row, i], _derivative(operation, v[a, i], v[row, i]))


@compiled
def on_path(tape: Tape, values: Array) -> Array:
    """(lanes,): whether the claim would decide each comparison as the recording did."""
    guards, stays = tape.guards, np.full(values.shape[1], True)
    for g in range(len(guards)):
        a, b, signs = guards[g, 0], guards[g, 1], guards[g, 2]
        may_fall, may_tie, may_rise = signs & 1 != 0, signs & 2 != 0, signs & 4 != 0
        for i in range(len(stays)):
            x, y = values[a, i], values[b, i]
            is_tie = (x == y) | (abs(x - y) < 1e-13 * (abs(x) + abs(y)))
            stays[i] &= (may_fall & (x < y)) | (may_tie & is_tie) | (may_rise & (x > y))
    return stays


def replay(tape: Tape, cubes: Array) -> Array:
    """(points, dimension) -> (rows, points)."""
    values = np.repeat(tape.constants[:, None], len(cubes), axis=1)
    values[: cubes.shape[1]] = cubes.T
    forward(tape, values)
    return values

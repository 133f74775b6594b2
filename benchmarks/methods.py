"""The CPU time to find a method's worst case, beside PEPit's.

Each method is written once for both. It takes the functions and sets and a start, and gives a list
whose least entry is bounded. The start is within distance 1 of `centre`. That is a minimizer, or
where there is a second function or a set, any point at which they are defined.
"""

import math
import time
from collections.abc import Callable, Iterator
from fractions import Fraction
from typing import NamedTuple

import numpy as np

import theorycheck as tc
from benchmarks.measure import Figure


def square(v):
    return v @ v if isinstance(v, np.ndarray) else v**2


def gradient_descent(f, x, centre):
    for _ in range(5):
        x = x - f.grad(x)
    return [f(x) - f(centre)]


def long_steps(f, x, centre):
    for step in (1.5, 2.2, 1.5):
        x = x - step * f.grad(x)
    return [f(x) - f(centre)]


def last_gradient(f, x, centre):
    for _ in range(3):
        x = x - f.grad(x)
    return [square(f.grad(x))]


def contraction(f, x, centre):
    for _ in range(4):
        x = x - 1.5 * f.grad(x)
    return [square(x - centre)]


def heavy_ball(f, x, centre):
    before = x
    for _ in range(4):
        x, before = x - f.grad(x) + 0.4 * (x - before), x
    return [f(x) - f(centre)]


def nesterov(f, x, centre):
    y = x
    for k in range(5):
        x, before = y - f.grad(y), x
        y = x + k / (k + 3) * (x - before)
    return [f(x) - f(centre)]


def optimised_gradient(f, x, centre):
    y, theta = x, 1
    for k in range(4):
        new = (1 + math.sqrt((8 if k == 3 else 4) * theta**2 + 1)) / 2
        y, before = x - f.grad(x), y
        x, theta = y + (theta - 1) / new * (y - before) + theta / new * (y - x), new
    return [f(x) - f(centre)]


def best_subgradient(f, x, centre):
    gaps = [f(x) - f(centre)]
    for _ in range(5):
        x = x - f.grad(x) / math.sqrt(6)
        gaps.append(f(x) - f(centre))
    return gaps


def last_subgradient(f, x, centre):
    for k in range(1, 4):
        x = x - f.grad(x) / (2 * math.sqrt(k))
    return [f(x) - f(centre)]


def proximal_point(f, x, centre):
    for step in (1, 0.5, 2, 1):
        x = f.prox(x, step)
    return [f(x) - f(centre)]


def proximal_gradient(f, h, x, centre):
    for _ in range(3):
        x = h.prox(x - f.grad(x), 1)
    return [f(x) + h(x) - f(centre) - h(centre)]


def fista(f, h, x, centre):
    y = x
    for k in range(4):
        x, before = h.prox(y - f.grad(y), 1), x
        y = x + k / (k + 3) * (x - before)
    return [f(x) + h(x) - f(centre) - h(centre)]


def projected_gradient(f, K, x, centre):
    for _ in range(5):
        x = K.project(x - f.grad(x))
    return [f(x) - f(centre)]


def projected_subgradient(f, K, x, centre):
    total = x
    for _ in range(3):
        x = K.project(x - f.grad(x) / 2)
        total = total + x
    return [f(total / 4) - f(centre)]


class Method(NamedTuple):
    steps: Callable
    #: The limits of f.
    limits: dict
    #: A second variable: "function" or "set".
    second: str | None = None


SMOOTH, LIPSCHITZ = {"smooth": 1}, {"lipschitz": 1}
STRONG = {"smooth": 1, "strong": Fraction(1, 10)}
METHODS = {
    "gradient descent": Method(gradient_descent, SMOOTH),
    "long steps": Method(long_steps, SMOOTH),
    "last gradient": Method(last_gradient, SMOOTH),
    "contraction": Method(contraction, STRONG),
    "heavy ball": Method(heavy_ball, STRONG),
    "nesterov": Method(nesterov, SMOOTH),
    "optimised gradient": Method(optimised_gradient, SMOOTH),
    "best subgradient": Method(best_subgradient, LIPSCHITZ),
    "last subgradient": Method(last_subgradient, LIPSCHITZ),
    "proximal point": Method(proximal_point, {}),
    "proximal gradient": Method(proximal_gradient, SMOOTH, "function"),
    "fista": Method(fista, SMOOTH, "function"),
    "projected gradient": Method(projected_gradient, SMOOTH, "set"),
    "projected subgradient": Method(projected_subgradient, LIPSCHITZ, "set"),
}


def claim_about(name, bound):
    """That the method ends at or below a bound, which is text such as "0.045"."""
    _, limits, second = METHODS[name]
    vector = tc.Real(-1, 1, shape="d")
    variables = {"d": tc.Size(1, 8), "f": tc.Convex("d", **limits), "x": vector}
    if second:
        variables |= {"h": (tc.ConvexSet if second == "set" else tc.Convex)("d"), "u": vector}
    numerator, denominator = Fraction(bound).as_integer_ratio()

    def ends_below(f, x, h=None, u=None):
        centre = h.project(u) if second == "set" else u if second else f.minimizer
        tc.assume(tc.le(square(x - centre), 1))
        ends = METHODS[name].steps(*([f, h] if second else [f]), x, centre)
        return tc.le(min(ends), numerator / denominator)

    return tc.Paper("Methods").claim(name)(tc.forall(**variables)(ends_below))


class _InPepit:
    """A function of PEPit's, under the names that theorycheck uses."""

    def __init__(self, function):
        self.function, self.grad = function, function.gradient

    def __call__(self, x):
        return self.function.value(x)

    def prox(self, x, step=1):
        from PEPit.primitive_steps import proximal_step

        return proximal_step(x, self.function, step)[0]

    project = prox


def worst_case(name):
    """By PEPit."""
    from PEPit import PEP, functions

    steps, limits, second = METHODS[name]
    problem = PEP()
    if "smooth" in limits:
        options = {"L": limits["smooth"], "mu": float(limits.get("strong", 0))}
        given = [problem.declare_function(functions.SmoothStronglyConvexFunction, **options)]
    elif limits:
        given = [problem.declare_function(functions.ConvexLipschitzFunction, M=limits["lipschitz"])]
    else:
        given = [problem.declare_function(functions.ConvexFunction)]
    centre = problem.set_initial_point() if second else given[0].stationary_point()
    if second:
        kind = functions.ConvexIndicatorFunction if second == "set" else functions.ConvexFunction
        given.append(problem.declare_function(kind))
        centre = _InPepit(given[1]).project(centre) if second == "set" else centre
    x = problem.set_initial_point()
    problem.set_initial_condition(square(x - centre) <= 1)
    for end in steps(*map(_InPepit, given), x, centre):
        problem.set_performance_metric(end)
    return problem.solve(solver="CLARABEL", verbose=0)


def _timed(function, *arguments, **options):
    start = time.process_time()
    return function(*arguments, **options), time.process_time() - start


def run() -> Iterator[Figure]:
    """Ours is a whole check at quick effort. PEPit's is to build and solve its one program."""
    # These import and compile.
    worst_case("long steps")
    tc.check(claim_about("long steps", "0.04"))
    for name in METHODS:
        worst, peer = _timed(worst_case, name)
        for share, side in ((0.98, "2% under"), (1.001, "0.1% over")):
            claim = claim_about(name, f"{share * worst:.8f}")
            result, ours = _timed(tc.check, claim, effort="quick")
            yield Figure(f"{name}, {side}", ours, peer, "PEPit", note=result.verdict)

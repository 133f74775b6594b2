"""Claims on functions and sets in the ways that people write them. Each `expect` is the truth."""

import math

import numpy as np

import theorycheck as tc

paper = tc.Paper("Classes")

SPACE = {"d": tc.Size(1, 3), "x": tc.Real(-1, 1, shape="d")}
Y = {"y": tc.Real(-1, 1, shape="d")}
SMOOTH = {"f": tc.Convex("d", smooth=1)}
STEPS = {"T": tc.Size(1, 4)}


def square(v):
    return v @ v


def true(**variables):
    return lambda function: paper.claim("True")(tc.forall(**SPACE | variables)(function))


def false(**variables):
    declare = paper.claim("False", expect="refuted")
    return lambda function: declare(tc.forall(**SPACE | variables)(function))


@true(**SMOOTH, **Y)
def one_point_has_one_answer(f, x, y):
    same = (x + y) / 3 * 3 - y
    return [tc.eq(f(x), f(same)), tc.eq(f.grad(x), f.grad(same))]


@true(f=tc.Convex("d"), **Y)
def a_kinked_function_has_one_value(f, x, y):
    return [tc.eq(f(x), f(x + y - y)), tc.eq(f(f.minimizer), f.minimum), tc.ge(f(x), f.minimum)]


@true(f=tc.Convex("d"), **Y)
def subgradients_support(f, x, y):
    return tc.ge(f(y), f(x) + f.grad(x) @ (y - x))


@false(f=tc.Convex("d", lipschitz=1), **Y)
def subgradients_are_not_lipschitz(f, x, y):
    return tc.le(tc.norm(f.grad(x) - f.grad(y)), 10 * tc.norm(x - y))


@true(f=tc.Convex("d", smooth=2, strong=0.5), t=tc.Real(0, 3))
def a_proximal_step_is_implicit(f, x, t):
    return tc.eq(f.prox(x, t), x - t * f.grad(f.prox(x, t)))


@true(f=tc.Convex("d", smooth=1, lipschitz=0.5), **Y)
def smooth_and_lipschitz(f, x, y):
    return [
        tc.le(abs(f(x) - f(y)), tc.norm(x - y) / 2),
        tc.le(tc.norm(f.grad(x) - f.grad(y)), tc.norm(x - y)),
    ]


@false(f=tc.Convex("d", smooth=1, lipschitz=0.5), **Y)
def smooth_and_lipschitz_too_tight(f, x, y):
    return tc.le(abs(f(x) - f(y)), 0.49 * tc.norm(x - y))


@true(f=tc.Convex("d", smooth=3, strong=3))
def the_one_quadratic(f, x):
    return tc.eq(x - f.grad(x) / 3, f.minimizer)


@false(f=tc.Convex("d", smooth=3, strong=3))
def the_one_quadratic_with_a_short_step(f, x):
    return tc.eq(x - f.grad(x) / 4, f.minimizer)


@true(L=tc.Real(0, 2), mu=tc.Real(0, 2), f=tc.Convex("d", smooth="L", strong="mu"))
def parameters_that_may_cross(f, L, mu, x):
    gap = f(x) - f.minimum
    return [tc.le(mu, L), tc.le(2 * mu * gap, f.grad(x) @ f.grad(x))]


@true(f=tc.Convex("d", smooth=math.sqrt(2)))
def an_irrational_parameter(f, x):
    return tc.le(f.grad(x) @ f.grad(x), 2 * math.sqrt(2) * (f(x) - f.minimum))


@false(f=tc.Convex("d", smooth=math.sqrt(2)))
def an_irrational_parameter_too_tight(f, x):
    return tc.le(f.grad(x) @ f.grad(x), 2.8 * (f(x) - f.minimum))


@true(K=tc.ConvexSet("d", diameter=1), **Y)
def a_diameter(K, x, y):
    return tc.le(tc.norm(K.project(5 * x) - K.project(5 * y)), 1)


@false(K=tc.ConvexSet("d", diameter=1), **Y)
def a_diameter_is_not_a_radius(K, x, y):
    return tc.le(tc.norm(K.project(x) - K.project(y)), 0.99)


@true(K=tc.ConvexSet("d"), **Y)
def mixtures_stay_inside(K, x, y):
    share = 1 / math.sqrt(2)
    inside = share * K.project(x) + (1 - share) * K.project(y)
    return tc.eq(K.project(inside), inside)


def backtracking(f, x):
    step, g = 4.0, f.grad(x)
    while f(x - step * g) > f(x) - step * (g @ g) / 2 and step > 0.1:
        step /= 2
    return step


@true(**SMOOTH)
def backtracking_ends_early(f, x):
    return tc.ge(backtracking(f, x), 0.5)


@false(**SMOOTH)
def backtracking_may_halve_twice(f, x):
    return tc.ge(backtracking(f, x), 2)


@false(**SMOOTH, **STEPS)
def a_plain_condition(f, x, T):
    tc.assume(np.linalg.norm(x - f.minimizer) <= 1)
    for _ in range(T):
        x = x - f.grad(x)
    return tc.le(f(x) - f.minimum, (0.98 if T == 4 else 1) / (4 * T + 2))


def polyak(f, x, T):
    best = f(x)
    for _ in range(T):
        g = f.grad(x)
        x = x - (f(x) - f.minimum) / (g @ g) * g
        best = min(best, f(x))
    return best - f.minimum


@true(f=tc.Convex("d", lipschitz=1), T=tc.Size(1, 2))
def polyak_steps(f, x, T):
    return tc.le(polyak(f, x, T), tc.norm(x - f.minimizer) / math.sqrt(T + 1))


@false(f=tc.Convex("d", lipschitz=1), T=tc.Size(2, 2))
def polyak_steps_too_tight(f, x, T):
    return tc.le(polyak(f, x, T), 0.98 * tc.norm(x - f.minimizer) / math.sqrt(T + 1))


def noisy_step(f, x, y, share):
    def trial(draw):
        sign = 2 * draw.bernoulli(0.5) - 1
        g = f.grad(x)
        return tc.le(f(x - g - sign * y), f(x) - g @ g / 2 + share * (y @ y))

    return trial


@true(f=tc.Smooth("d", 1), **Y)
def calls_inside_a_mean(f, x, y):
    return tc.in_expectation(noisy_step(f, x, y, 0.5))


@false(f=tc.Smooth("d", 1), **Y)
def calls_inside_a_mean_too_tight(f, x, y):
    return tc.in_expectation(noisy_step(f, x, y, 0.49))


@true(**SMOOTH)
def calls_at_random_points(f, x):
    def trial(draw):
        z = draw.normal(size=len(x))
        return tc.ge(f(x + z) + f(x - z), 2 * f(x))

    return tc.with_probability(0.99, trial)


@false(**SMOOTH)
def calls_at_random_points_do_not_descend(f, x):
    return tc.with_probability(0.9, lambda draw: tc.le(f(x + draw.normal(size=len(x))), f(x)))


@false(d=tc.Size(40, 50), **SMOOTH)
def in_many_dimensions(f, x):
    return tc.le(f(x - f.grad(x)) - f.minimum, tc.norm(x - f.minimizer) ** 2 / 6.1)


def one_step(f, x, eta):
    """It holds for steps up to 3/2."""
    return tc.le(f(x - eta * f.grad(x)) - f.minimum, square(x - f.minimizer) / (4 * eta + 2))


@false(**SMOOTH, eta=tc.Real(0, 1.52))
def a_step_that_is_a_variable(f, x, eta):
    return one_step(f, x, eta)


@true(**SMOOTH, eta=tc.Real(0, 1.52))
def a_hypothesis_that_is_barely_needed(f, x, eta):
    tc.assume(tc.le(eta, 1.5))
    tc.assume(tc.le(square(x - f.minimizer), 4))
    return one_step(f, x, eta)


@true(f=tc.Convex("d"), eta=tc.Real(0.01, 2), G=tc.Real(0.1, 3), **STEPS)
def a_bound_with_two_terms(f, x, eta, G, T):
    start, total = square(x - f.minimizer), 0
    for _ in range(T):
        tc.assume(tc.le(tc.norm(f.grad(x)), G))
        total, x = total + f(x) - f.minimum, x - eta * f.grad(x)
    return tc.le(total / T, start / (2 * eta * T) + eta * G**2 / 2)


@true(**SMOOTH, h=tc.Convex("d"), **Y, T=tc.Size(1, 3))
def proximal_gradient_is_tight(f, h, x, y, T):
    start = square(x - y)
    for _ in range(T):
        x = h.prox(x - f.grad(x), 1)
    return tc.le(f(x) + h(x) - f(y) - h(y), start / (4 * T))


@true(**SMOOTH, h=tc.Convex("d", smooth=2), **Y)
def smoothness_adds_up(f, h, x, y):
    change = f.grad(x) + h.grad(x) - f.grad(y) - h.grad(y)
    return tc.le(tc.norm(change), 3 * tc.norm(x - y))


@false(**SMOOTH, h=tc.Convex("d", smooth=2))
def minimizers_do_not_add_up(f, h, x):
    return tc.le(f(f.minimizer) + h(f.minimizer), f(x) + h(x))


@false(K=tc.ConvexSet("d"), C=tc.ConvexSet("d"))
def projections_do_not_commute(K, C, x):
    return tc.eq(K.project(C.project(x)), C.project(K.project(x)))


def aligned(f, x, y):
    change = f.grad(x) - f.grad(y)
    return tc.ge(change @ (x - y), tc.norm(change) * tc.norm(x - y))


@true(d=tc.Size(1, 1), **SMOOTH, **Y)
def aligned_on_a_line(f, x, y):
    return aligned(f, x, y)


@false(**SMOOTH, **Y)
def not_aligned_in_the_plane(f, x, y):
    return aligned(f, x, y)


@false(**SMOOTH)
def the_minimizer_may_be_far_away(f, x):
    return tc.le(f(x) - f.minimum, 1000)


@false(f=tc.Convex("d", smooth=1000), x=tc.Real(-100, 100, shape="d"))
def large_numbers(f, x):
    return tc.le(f(x - f.grad(x) / 1000) - f.minimum, 1000 * square(x - f.minimizer) / 6.1)


@true(**SMOOTH)
def the_gradient_is_the_derivative(f, x):
    return tc.eq(tc.grad(f)(x), f.grad(x))


@true(**SMOOTH, T=tc.Size(1, 16))
def a_hidden_constant(f, x, T):
    start = tc.norm(x - f.minimizer) ** 2
    for _ in range(T):
        x = x - f.grad(x)
    return tc.lesssim(f(x) - f.minimum, start / T)


@paper.claim("False", expect="suspicious")
@tc.forall(**SPACE, **SMOOTH, T=tc.Size(1, 16))
def a_hidden_constant_that_grows(f, x, T):
    start = tc.norm(x - f.minimizer) ** 2
    for _ in range(T):
        x = x - f.grad(x)
    return tc.lesssim(f(x) - f.minimum, start / T**2)


@paper.claim("False", expect="refuted")
@tc.forall(f=tc.Convex(2, smooth=1), x=tc.Real(0, 5, shape=2))
def a_fixed_dimension(f, x):
    return tc.le(f(x - f.grad(x)) - f.minimum, tc.norm(x - f.minimizer) ** 2 / 6.1)

"""Textbook results on first-order methods, and slips that are easy to make in them.

Each is about every function of a class, or every convex set. The statements and their expected
verdicts are model-made.
"""

import numpy as np

import theorycheck as tc

paper = tc.Paper("First-order methods", macros={r"\norm": r"\|#1\|", r"\g": r"\nabla f"})

SPACE = {"d": tc.Size(1, 6), "x": tc.Ball("d")}
STEPS = {"T": tc.Size(1, 5)}
POSITIVE = tc.Real(0.1, 10, log=True)
SMOOTH = {"L": POSITIVE, "f": tc.Smooth("d", "L")}
CONVEX = {"L": POSITIVE, "f": tc.Convex("d", smooth="L")}
STRONG = CONVEX | {"mu": tc.Real(0, "L", open="low"), "f": tc.Convex("d", smooth="L", strong="mu")}
LIPSCHITZ = {"G": POSITIVE, "R": POSITIVE, "f": tc.Convex("d", lipschitz="G")}


def square(v):
    return v @ v


def descend(f, x, step, T):
    """x_0, ..., x_T."""
    xs = [x]
    for _ in range(T):
        xs.append(xs[-1] - step * f.grad(xs[-1]))
    return xs


def accelerate(f, x, L, T):
    y = x
    for k in range(T):
        x, before = y - f.grad(y) / L, x
        y = x + k / (k + 3) * (x - before)
    return x


@paper.claim("Descent lemma", tex=r"f(x - \g(x) / L) \le f(x) - \frac{1}{2L} \norm{\g(x)}^2")
@tc.forall(**SPACE, **SMOOTH)
def descent_lemma(f, L, x):
    return tc.le(f(x - f.grad(x) / L), f(x) - square(f.grad(x)) / (2 * L))


@paper.claim("Descent lemma", reading="a slip: the half is lost", expect="refuted")
@tc.forall(**SPACE, **SMOOTH)
def descent_without_the_half(f, L, x):
    return tc.le(f(x - f.grad(x) / L), f(x) - square(f.grad(x)) / L)


@paper.claim(
    "Cocoercivity", tex=r"\norm{\g(x) - \g(y)}^2 \le L \langle \g(x) - \g(y), x - y \rangle"
)
@tc.forall(**SPACE, **CONVEX, y=tc.Ball("d"))
def cocoercivity(f, L, x, y):
    change = f.grad(x) - f.grad(y)
    return tc.le(square(change), L * change @ (x - y))


@paper.claim("Cocoercivity", reading="a slip: without convexity", expect="refuted")
@tc.forall(**SPACE, **SMOOTH, y=tc.Ball("d"))
def cocoercivity_without_convexity(f, L, x, y):
    change = f.grad(x) - f.grad(y)
    return tc.le(square(change), L * change @ (x - y))


@paper.claim("Gradient descent", tex=r"f(x_T) - f^* \le \frac{L \norm{x_0 - x^*}^2}{4T + 2}")
@tc.forall(**SPACE, **STEPS, **CONVEX)
def convex_rate(f, L, x, T):
    last = descend(f, x, 1 / L, T)[-1]
    return tc.le(f(last) - f.minimum, L * square(x - f.minimizer) / (4 * T + 2))


@paper.claim("Gradient descent", reading="a slip: for any step up to 2/L", expect="refuted")
@tc.forall(**SPACE, **STEPS, **CONVEX, eta=tc.Real(0, lambda L: 2 / L, open=True))
def convex_rate_for_long_steps(f, x, T, eta):
    last = descend(f, x, eta, T)[-1]
    return tc.le(f(last) - f.minimum, square(x - f.minimizer) / (2 * eta * T))


@paper.claim("Linear rate", tex=r"\norm{x_T - x^*} \le (1 - \mu / L)^T \norm{x_0 - x^*}")
@tc.forall(**SPACE, **STEPS, **STRONG)
def linear_rate(f, L, mu, x, T):
    last = descend(f, x, 1 / L, T)[-1]
    return tc.le(tc.norm(last - f.minimizer), (1 - mu / L) ** T * tc.norm(x - f.minimizer))


@paper.claim("Linear rate", reading="a slip: the rate of the step 2/(L + mu)", expect="refuted")
@tc.forall(**SPACE, **STEPS, **STRONG)
def linear_rate_of_another_step(f, L, mu, x, T):
    last, rate = descend(f, x, 1 / L, T)[-1], (L - mu) / (L + mu)
    return tc.le(tc.norm(last - f.minimizer), rate**T * tc.norm(x - f.minimizer))


@paper.claim("Stationarity", tex=r"\min_{t < T} \norm{\g(x_t)}^2 \le 2L (f(x_0) - f(x_T)) / T")
@tc.forall(**SPACE, **STEPS, **SMOOTH)
def stationarity(f, L, x, T):
    *xs, last = descend(f, x, 1 / L, T)
    return tc.le(min(square(f.grad(z)) for z in xs), 2 * L * (f(x) - f(last)) / T)


@paper.claim("Stationarity", reading="a slip: for the last iterate", expect="refuted")
@tc.forall(**SPACE, **STEPS, **SMOOTH)
def stationarity_of_the_last_iterate(f, L, x, T):
    *xs, last = descend(f, x, 1 / L, T)
    return tc.le(square(f.grad(xs[-1])), 2 * L * (f(x) - f(last)) / T)


@paper.claim("Acceleration", tex=r"f(x_T) - f^* \le \frac{2L \norm{x_0 - x^*}^2}{(T + 1)^2}")
@tc.forall(**SPACE, **STEPS, **CONVEX)
def acceleration(f, L, x, T):
    last = accelerate(f, x, L, T)
    return tc.le(f(last) - f.minimum, 2 * L * square(x - f.minimizer) / (T + 1) ** 2)


@paper.claim("Acceleration", reading="a slip: each step descends", expect="refuted")
@tc.forall(**SPACE, **STEPS, **CONVEX)
def acceleration_descends(f, L, x, T):
    return tc.le(f(accelerate(f, x, L, T + 1)), f(accelerate(f, x, L, T)))


@paper.claim("Subgradient method", tex=r"\min_{t < T} f(x_t) - f^* \le G R / \sqrt{T}")
@tc.forall(**SPACE, **STEPS, **LIPSCHITZ)
def subgradient_method(f, G, R, x, T):
    tc.assume(tc.le(tc.norm(x - f.minimizer), R))
    xs = descend(f, x, R / (G * np.sqrt(T)), T - 1)
    return tc.le(min(map(f, xs)) - f.minimum, G * R / np.sqrt(T))


@paper.claim("Subgradient method", reading="a slip: for the last iterate", expect="refuted")
@tc.forall(**SPACE, **STEPS, **LIPSCHITZ)
def subgradient_last_iterate(f, G, R, x, T):
    tc.assume(tc.le(tc.norm(x - f.minimizer), R))
    xs = descend(f, x, R / (G * np.sqrt(T)), T - 1)
    return tc.le(f(xs[-1]) - f.minimum, G * R / np.sqrt(T))


@paper.claim("Proximal point", tex=r"f(x_T) - f^* \le \frac{\norm{x_0 - x^*}^2}{4 \eta T}")
@tc.forall(**SPACE, **STEPS, f=tc.Convex("d"), eta=POSITIVE)
def proximal_point(f, x, T, eta):
    start = square(x - f.minimizer)
    for _ in range(T):
        x = f.prox(x, eta)
    return tc.le(f(x) - f.minimum, start / (4 * eta * T))


@paper.claim("Proximal point", reading="a slip: with explicit steps", expect="refuted")
@tc.forall(**SPACE, **STEPS, f=tc.Convex("d"), eta=POSITIVE)
def proximal_rate_for_explicit_steps(f, x, T, eta):
    last = descend(f, x, eta, T)[-1]
    return tc.le(f(last) - f.minimum, square(x - f.minimizer) / (4 * eta * T))


@paper.claim("Projection", tex=r"\norm{P x - P y}^2 \le \langle P x - P y, x - y \rangle")
@tc.forall(**SPACE, y=tc.Ball("d"), K=tc.ConvexSet("d"))
def projection(K, x, y):
    moved = K.project(x) - K.project(y)
    return tc.le(square(moved), moved @ (x - y))


@paper.claim("Projection", reading="a slip: Pythagoras, as for a subspace", expect="refuted")
@tc.forall(**SPACE, y=tc.Ball("d"), K=tc.ConvexSet("d"))
def projection_as_onto_a_subspace(K, x, y):
    p, u = K.project(x), K.project(y)
    return tc.eq(square(x - u), square(x - p) + square(p - u))


def regret(K, x, u, losses, step):
    """Of online gradient descent on linear losses, from P x and against P u."""
    x, u, total = K.project(x), K.project(u), 0
    for g in losses:
        total, x = total + g @ (x - u), K.project(x - step * g)
    return total


ONLINE = {"u": tc.Ball("d"), "g": tc.Ball("T", "d")}
ONLINE |= {"D": POSITIVE, "K": tc.ConvexSet("d", diameter="D")}


@paper.claim("Online gradient descent", tex=r"\sum_t \langle g_t, x_t - u \rangle \le D \sqrt{T}")
@tc.forall(**SPACE, **STEPS, **ONLINE)
def online_gradient_descent(K, D, x, u, g, T):
    return tc.le(regret(K, x, u, g, D / np.sqrt(T)), D * np.sqrt(T))


@paper.claim("Online gradient descent", reading="a slip: the step D/T", expect="refuted")
@tc.forall(**SPACE, **STEPS, **ONLINE)
def online_with_a_short_step(K, D, x, u, g, T):
    return tc.le(regret(K, x, u, g, D / T), D * np.sqrt(T))

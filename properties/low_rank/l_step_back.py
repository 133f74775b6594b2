"""Lemmas 34, 35, 43 and 44: the L-step-back inequalities, online and offline.

The games have steps 0 to 2L, and the sums keep every term that is defined. A window holds the last
L observations and the actions between them. The next latent is the last L - 1 observations with a
fresh symbol, whose law depends on the last L observations and the action, and which emits the next
observation. So the games are L-decodable, and in general no shorter window would do.
"""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

import theorycheck as tc
from theorycheck.arithmetic import Array, Number

from . import paper
from .latent_kernels import BlockKernel


@dataclass(frozen=True)
class Register:
    """symbols: (O ** L, A, O), the law of the fresh symbol. emissions: (O, O)."""

    symbols: Array
    emissions: Array

    @cached_property
    def by_window(self) -> Array:
        """(windows, A, O): `symbols`, with the action inside a window of length 2 ignored."""
        contexts, A, O = self.symbols.shape
        if contexts == O:
            return self.symbols
        return np.repeat(self.symbols.reshape(O, 1, O, A, O), A, axis=1).reshape(-1, A, O)

    @cached_property
    def law(self) -> Array:
        """(windows, A, O): the law of the next observation."""
        return np.asarray(self.by_window @ self.emissions)

    @cached_property
    def features(self) -> Array:
        """(windows * A, O ** L): the law of the next latent."""
        windows, A, O = self.by_window.shape
        remembered = len(self.symbols) // O
        kept = np.eye(remembered)[np.arange(windows) % remembered]
        return np.asarray(kept[:, None, :, None] * self.by_window[:, :, None]).reshape(
            windows * A, -1
        )

    def roll(self, pairs: Array, rule: Array, steps: int) -> list[Array]:
        """The law of a window and its action, (windows, A), now and after each of some steps."""
        _, A, O = self.symbols.shape
        laws = [pairs]
        for _ in range(steps):
            windows = (laws[-1][:, :, None] * self.law).reshape(O * A, -1).sum(axis=0)
            laws.append(windows[:, None] * rule)
        return laws

    def stationary(self, rule: Array) -> Array:
        """The law of a window and its action that one more step of the rule leaves as it is."""
        count = len(rule)
        chain = np.array([self.roll(x[:, None] * rule, rule, 1)[1].sum(1) for x in np.eye(count)])
        system = np.eye(count) - chain.T + 1
        tc.assume(tc.gt(abs(tc.det(system)), 0.0001))
        # Rounding must not leave a negative mass on a window that is never visited.
        return np.asarray(abs(tc.solve(system, np.ones(count)))[:, None] * rule)


@dataclass(frozen=True)
class Problem:
    """Everything that the four lemmas quantify over, but for the learned model."""

    L: int
    n: int
    ridge: Number
    copies: Number
    spectrum: Array
    truth: Register
    start: Array
    data_rule: Array
    rule: Array
    g: Array


def windows(L: int, O: int, A: int) -> int:
    return int((O * A) ** (L - 1) * O)


SIZES = {"L": tc.Size(1, 2), "O": tc.Size(2, 3), "A": tc.Size(2, 2)}
REGISTER = tc.Built(
    Register, symbols=tc.Simplex(lambda L, O: O**L, "A", "O"), emissions=tc.Simplex("O", "O")
)
PROBLEM = tc.Built(
    Problem,
    ridge=tc.Real(1, 100, log=True),
    spectrum=tc.Real(1, 4, shape=(lambda L, O: O**L,)),
    truth=REGISTER,
    start=tc.Simplex(windows),
    data_rule=tc.Simplex(windows, "A"),
    rule=tc.Simplex(windows, "A"),
    g=tc.Real(0, 1, shape=(windows, "A")),
)


@dataclass(frozen=True)
class Twin:
    number: int
    offline: bool
    learned: bool

    def formula(self, relation: str, repaired: bool) -> str:
        p, breadth = r"\hat p" if self.learned else "p", r"\omega" if self.offline else "A"
        twice = "2" if repaired and self.learned else ""
        error = rf" + {twice} n L{'^2' * repaired} {breadth}^{{L-1}} B^2 \zeta" * self.learned
        return (
            rf"\sum_h \mathbb{{E}}_{{d^\pi_h}}[g_h] {relation}"
            rf" \sum_h \mathbb{{E}}_{{d^\pi_{{h-L}}}}"
            rf" \|{p}\|_{{\Sigma^{{-1}}}} \sqrt{{{twice} n {breadth}^L\,"
            rf" \mathbb{{E}}_{{\text{{data}}}}[g_h^2] + \lambda B^2 C{'^2' * repaired}{error}}}"
        )

    @property
    def statement(self) -> str:
        model = "learned" if self.learned else "true"
        data = "a behaviour policy's stationary data" if self.offline else "the online data"
        return (
            f"Under any policy in the {model} model, the mean of g is at most the mean feature "
            f"norm L steps earlier, times a radius measured on {data}"
        )

    def ladder(self, copies: Number) -> dict[str, Any]:
        """Action 1 climbs three rungs, action 0 falls back, and g marks the top."""
        climb = {"symbols": np.eye(3)[[[0, 1], [0, 2], [0, 2]]], "emissions": np.eye(3)}
        problem = {
            "ridge": 10,
            "spectrum": [1, 1, 1],
            "truth": climb,
            "start": [1, 0, 0],
            "data_rule": [[0.5, 0.5] if self.offline else [1, 0]] * 3,
            "rule": [[0, 1]] * 3,
            "g": [[0, 0], [0, 0], [1, 1]],
        }
        sizes = {"L": 1, "O": 3, "A": 2, "n": 1, "copies": copies}
        return {**sizes, "problem": problem, **({"learned": climb} if self.learned else {})}

    def add(
        self,
        suffix: str,
        description: str,
        relation: Callable[[Number, Number], tc.Relation],
        repaired: bool = False,
        **claim: Any,
    ) -> None:
        def on_the_learned_model(problem: Problem, learned: Register) -> tc.Relation:
            return relation(*sides(self, problem, learned, repaired))

        def on_the_true_model(problem: Problem) -> tc.Relation:
            return relation(*sides(self, problem, problem.truth, repaired))

        check: Callable[..., tc.Relation]
        check = on_the_learned_model if self.learned else on_the_true_model
        check.__doc__ = self.statement + description
        variables = {**SIZES, "n": tc.Size(1, 10000), "copies": tc.Size(1, 256), "problem": PROBLEM}
        if self.learned:
            variables["learned"] = REGISTER
        paper.claim(
            f"Lemma {self.number}",
            tex=self.formula(r"\le" if relation is tc.le else r"\lesssim", repaired),
            uses=["Definition 25", *(["Lemma 51"] if self.learned else [])],
            name=f"lemma_{self.number}{suffix}",
            cost=16,
            **claim,
        )(tc.forall(**variables)(check))


def sides(twin: Twin, problem: Problem, model: Register, repaired: bool) -> tuple[Number, Number]:
    """The sum of the means of g in the model, and its bound."""
    L, n, g, truth, ridge = problem.L, problem.n, problem.g, problem.truth, problem.ridge
    kernel = BlockKernel(problem.spectrum / problem.spectrum.sum(), problem.copies)
    for each in (truth, model):
        tc.assume(tc.le(kernel.squared_norm(each.features), 1))
    C, B = kernel.C, abs(g).max()
    explore, bases = data(twin, problem)
    breadth = 1 / explore.min()
    occupancy = model.roll(problem.start[:, None] * problem.rule, problem.rule, 2 * L)
    errors = abs(model.law - truth.law).sum(axis=-1) ** 2

    total = bound = 0
    for h, base in bases.items():
        *earlier, last = truth.roll(base, explore, L)
        on_data = n * breadth**L * (last * g**2).sum()
        error = n * L * breadth ** (L - 1) * B**2
        zeta = max((pairs * errors).sum() for pairs in earlier)
        if not twin.learned:
            squared_radius = on_data + ridge * B**2 * (C**2 if repaired else C)
        elif repaired:
            squared_radius = 2 * on_data + ridge * B**2 * C**2 + 2 * L * error * zeta
        else:
            # A counterexample must not lean on an error bound smaller than Lemma 51's.
            squared_radius = on_data + ridge * B**2 * C + error * (zeta + ridge / n)
        uncertainty = kernel.uncertainty(model.features, n * base.ravel(), ridge)
        total += (occupancy[h] * g).sum()
        bound += occupancy[h - L].ravel() @ uncertainty * tc.sqrt(squared_radius)
    tc.record(C=C, B=B, breadth=breadth, last_squared_radius=squared_radius)
    return total, bound


def data(twin: Twin, problem: Problem) -> tuple[Array, dict[int, Array]]:
    """The rule that explores, and for each step h the law that the covariance is taken on."""
    L, truth, data_rule = problem.L, problem.truth, problem.data_rule
    steps = range(L, 2 * L + 1)
    if twin.offline:
        tc.assume(tc.ge(data_rule, 0.01))
        return data_rule, dict.fromkeys(steps, truth.stationary(data_rule))
    uniform = np.ones(data_rule.shape) / data_rule.shape[1]
    rho = truth.roll(problem.start[:, None] * data_rule, data_rule, L)
    if twin.learned:
        return uniform, {2 * L: truth.roll(rho[0], uniform, L)[-1]}
    return uniform, {h: rho[h - L] for h in steps}


AS_PRINTED = """.

Assumption 5 bounds a norm by C, and the proof uses C for its square. The kernel has trace 1 and is
constant on blocks of `copies` latents; C is the least constant that the assumption allows. A
learned model's error bound has $\\lambda / n$ to spare, which is the order that Lemma 51 gives it.
Steps run from 0 to 2L, and the terms that would look back before step 0 are left out.
`breadth` is A online and omega offline. Lemma 35's mean of $g^2$ is taken after 2L uniform actions,
as where it is applied.
"""
UP_TO_A_CONSTANT = """, up to an absolute constant.

Splitting each latent into more copies changes nothing in the game, and keeps Assumptions 2 and 5
with a larger C. But the right side falls like $C^{-1/2}$, so no constant makes up for the square.
That needs C to grow. If Assumption 5 is changed to bound the squared norm, see the repaired claim.
"""
REPAIRED = """, with $C^2$ in place of C.

For a learned model the first term under the root is also doubled, and the last multiplied by 2L.
The proof factorises as equation 16 does, but it needs only the average over windows, which holds.
"""

TWINS = (
    Twin(34, offline=False, learned=False),
    Twin(35, offline=False, learned=True),
    Twin(43, offline=True, learned=False),
    Twin(44, offline=True, learned=True),
)


def add_claims(twin: Twin) -> None:
    twin.add("", AS_PRINTED, tc.le, examples=[twin.ladder(64)], expect="refuted")
    twin.add(
        "_up_to_a_constant",
        UP_TO_A_CONSTANT,
        tc.lesssim,
        reading="best plea: up to an absolute constant",
        family=lambda k: twin.ladder(3 * k),
        expect="refuted",
    )
    twin.add(
        "_repaired", REPAIRED, tc.le, repaired=True, reading="repaired", examples=[twin.ladder(64)]
    )


for twin in TWINS:
    add_claims(twin)

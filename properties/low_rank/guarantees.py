"""The results about a run of Algorithm 1, as tables that several checks go through."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from math import prod

import numpy as np

import theorycheck as tc
from theorycheck.arithmetic import Array, Number
from theorycheck.games.factors import Factors
from theorycheck.games.windows import Rules, WindowGame, gaps, values
from theorycheck.learners.ovi import MLE, LeastSquares, Rule, Sizes, parameters


@dataclass(frozen=True)
class Method:
    """A representation learner on a finite class, with the bonus that its theorems print."""

    learner: type[MLE]
    printed: Rule
    repaired: Rule
    #: The gap after N episodes that the oracle-free proof gives, once repaired.
    accuracy: Callable[[Sizes], Number]
    accuracy_tex: str
    setting: str
    longest_window: int = 1
    printed_reading: str = "as printed"
    #: What the repair changes, besides uniform actions and shared observations.
    repairs: str = "H in alpha"
    #: What a counterexample on the finite class leaves open.
    caveat: str = ""

    def repaired_reading(self, oracle: bool = False) -> str:
        explores = ", an oracle that explores for the bonus alone, the oracle-free N" * oracle
        changes = f"uniform actions, shared observations, {self.repairs}{explores}"
        return f"repaired: {changes}; unit constants"


def mle_accuracy(sizes: Sizes) -> Number:
    """Lemma 20's bound, divided by N."""
    return sizes.H**3 * sizes.d**2 * sizes.A * sizes.confidence(sizes.N) / tc.sqrt(sizes.N)


def sdr_accuracy(sizes: Sizes) -> Number:
    """The further d in alpha makes N grow as d^6."""
    return sizes.d * mle_accuracy(sizes)


def llvr_accuracy(sizes: Sizes) -> Number:
    """Lemma 39's bound for a finite spectrum, divided by N, with C^2 for C."""
    root = tc.sqrt(sizes.A**sizes.L * sizes.C**2 * sizes.confidence(sizes.N) / sizes.N)
    return sizes.H**3 * sizes.d * tc.log(sizes.N) * root


BY_MLE = Method(
    MLE,
    parameters.theorem_6,
    parameters.lemma_17,
    mle_accuracy,
    r"H^3 d^2 A \log(HN|\mathcal{M}|/\delta) / \sqrt{N}",
    "The representation is the likeliest model of a finite class.",
)
BY_SDR = Method(
    LeastSquares,
    parameters.theorem_7,
    parameters.theorem_7,
    sdr_accuracy,
    r"H^3 d^3 A \log(HN|\mathcal{M}|/\delta) / \sqrt{N}",
    "SDR is read as the least squared error on the next observation, in the finite class whose "
    "size the theorem counts. Equation 5's whitening is left out, since the members of a fixed "
    "class cannot meet it on all data.",
    printed_reading="SDR as least squares on the finite class, without equation 5's whitening",
    repairs="SDR aimed at the next observation, and d^6 in N",
    caveat="Equation 5 itself, solved over all factorisations of the next history, escapes this "
    "game. It has no finite class, and fails in another way: see Lemma 52.",
)
BY_LLVR = Method(
    MLE,
    parameters.theorem_10,
    parameters.theorem_10_repaired,
    llvr_accuracy,
    r"H^3 \beta \log N \sqrt{A^L C^2 \log(HN|\mathcal{M}|/\delta) / N}",
    "The features are laws on finitely many latents, and the kernel is the identity, whose trace "
    "Remark 31 allows. Under Assumption 4 the best ELBO is the greatest likelihood.",
    longest_window=2,
    repairs="H and C^2 in alpha",
)


@dataclass(frozen=True)
class Guarantee:
    """A theorem that the output is an approximate equilibrium after N episodes."""

    label: str
    method: Method
    oracle: bool
    episodes_tex: str
    uses: tuple[str, ...]

    @property
    def name(self) -> str:
        return "_".join(self.label.lower().translate(str.maketrans("()-", "   ")).split())

    @property
    def variant(self) -> str:
        return "oracle-based" if self.oracle else "oracle-free"


_LOG = r"\log\frac{H|\mathcal{M}|}{\delta\varepsilon}"
PLAIN = rf"N = \tilde{{O}}\left(\varepsilon^{{-2}} {_LOG}\right)"
WITH_RANK = rf"N = \tilde{{O}}\left(d^2 \varepsilon^{{-2}} {_LOG}\right)"
FULL = rf"N = \tilde{{O}}\left(H^6 d^4 A^2 \varepsilon^{{-2}} {_LOG}\right)"
POLYNOMIAL = rf"N = \mathrm{{poly}}\left(C, H, A^L, 1/\varepsilon, {_LOG}\right)"
_VALUE_LEMMAS = ("Lemma 17", "Lemma 18", "Lemma 19", "Lemma 20")

GUARANTEES = [
    Guarantee("Theorem 6 (oracle-based)", BY_MLE, True, PLAIN, ("Theorem 14",)),
    Guarantee("Theorem 6 (oracle-free)", BY_MLE, False, FULL, ("Theorem 21",)),
    Guarantee("Theorem 7 (oracle-based)", BY_SDR, True, WITH_RANK, ("Theorem 23",)),
    Guarantee("Theorem 7 (oracle-free)", BY_SDR, False, FULL, ("Theorem 24",)),
    Guarantee("Theorem 10 (oracle-based)", BY_LLVR, True, PLAIN, ("Theorem 33",)),
    Guarantee("Theorem 10 (oracle-free)", BY_LLVR, False, POLYNOMIAL, ("Theorem 40",)),
    Guarantee("Theorem 14", BY_MLE, True, PLAIN, ("Lemma 12", "Lemma 51")),
    Guarantee("Theorem 21", BY_MLE, False, FULL, (*_VALUE_LEMMAS, "Lemma 55")),
    Guarantee("Theorem 23", BY_SDR, True, WITH_RANK, ("Lemma 12", "Lemma 22", "Lemma 52")),
    Guarantee("Theorem 24", BY_SDR, False, FULL, (*_VALUE_LEMMAS, "Lemma 22", "Lemma 52")),
    Guarantee("Theorem 33", BY_LLVR, True, PLAIN, ("Lemma 12", "Lemma 51")),
]


@dataclass(frozen=True)
class ValueLemma:
    """A lemma that the optimistic or the pessimistic value is what its name says."""

    number: int
    method: Method
    #: The lemmas on MLE print the factor H in alpha, although the theorems do not.
    printed: Rule
    concepts: tuple[str, ...]
    says: str
    tex: str
    uses: tuple[str, ...]

    @property
    def label(self) -> str:
        return f"Lemma {self.number}"


_BEST_RESPONSE = (
    "the optimistic value is at least the value of a best response",
    r"\bar v_i^n \ge v_i^{\dagger, \pi^n_{-i}}",
)
_BEST_MODIFICATION = (
    "the optimistic value is at least that of the best modification of the policy",
    r"\bar v_i^n \ge \max_{\omega \in \Omega_i} v_i^{\omega \circ \pi^n}",
)
_OWN_VALUE = (
    "the pessimistic value is at most the policy's true value",
    r"\underline{v}_i^n \le v_i^{\pi^n}",
)
_ONE_STEP = ("Lemma 16", "Lemma 51", "Lemma 56")
_L_STEPS = ("Lemma 35", "Lemma 51", "Lemma 56")

OPTIMISM = [
    ValueLemma(17, BY_MLE, parameters.lemma_17, ("ne", "cce"), *_BEST_RESPONSE, _ONE_STEP),
    ValueLemma(18, BY_MLE, parameters.lemma_17, ("ce",), *_BEST_MODIFICATION, _ONE_STEP),
    ValueLemma(36, BY_LLVR, parameters.theorem_10, ("ne", "cce"), *_BEST_RESPONSE, _L_STEPS),
    ValueLemma(37, BY_LLVR, parameters.theorem_10, ("ce",), *_BEST_MODIFICATION, _L_STEPS),
]
PESSIMISM = [
    ValueLemma(19, BY_MLE, parameters.lemma_19, ("ne", "ce", "cce"), *_OWN_VALUE, _ONE_STEP),
    ValueLemma(38, BY_LLVR, parameters.theorem_10, ("ne", "ce", "cce"), *_OWN_VALUE, _L_STEPS),
]


def sizes_of(
    game: WindowGame, models: Sequence[Factors], N: Number, delta: Number, L: int = 1
) -> Sizes:
    """H counts the steps, and |M| the models of one step."""
    log_models = tc.log(max(len(step) for step in models))
    A, d = prod(game.actions), max(step.rank for step in models)
    return Sizes(H=game.horizon, A=A, d=d, N=N, log_models=log_models, delta=delta, L=L)


def deviation_values(game: WindowGame, policy: Rules, concept: str) -> Array:
    """The most that each player can get by deviating alone, seeing all observations."""
    return np.asarray(values(game, policy) + gaps(game, policy, concept))

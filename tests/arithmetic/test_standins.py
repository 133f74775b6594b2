"""Each stand-in does, exactly, what the function that it replaces does in floats, or refuses."""

import ast
import functools
import inspect
import itertools
import math
import numbers
import operator
import re
import statistics
import time
from fractions import Fraction
from pathlib import Path

import numpy as np
import pytest
import scipy.integrate
import scipy.linalg
import scipy.optimize
import scipy.special
import scipy.stats
from hypothesis import HealthCheck, Phase, example, given, settings
from hypothesis import strategies as st

from theorycheck.arithmetic import Exact, exact, exact_mode
from theorycheck.arithmetic.complexes import Complex
from theorycheck.arithmetic.mode import ExactFailure, Run, Trace, Uncertifiable, Undefined
from theorycheck.arithmetic.recompile import for_methods, runtime, standins
from theorycheck.arithmetic.recompile.rewrite import RUNTIME, rewrite

pytestmark = pytest.mark.filterwarnings("ignore")

MODULES = {"np": np, "scipy": scipy, "Fraction": Fraction} | {
    module.__name__: module
    for module in (functools, itertools, math, numbers, operator, statistics, time)
}


def expanded(case):
    parts = re.split(r"\{(.*?)\}", case)
    choices = [part.split(",") if i % 2 else [part] for i, part in enumerate(parts)]
    return ["".join(words) for words in itertools.product(*choices)]


def read_cases():
    text = Path(__file__).with_name("cases.txt").read_text("utf-8")
    _, *sections = re.split(r"^\[([a-z ]+)\]$", text, flags=re.MULTILINE)
    return {
        topic: [each for case in re.split(r" ¦ |\n", body) if case for each in expanded(case)]
        for topic, body in zip(sections[::2], sections[1::2], strict=True)
    }


CASES = read_cases()

# Inputs are in eighths, which floats hold exactly.


def of_kind(eighths, kind):
    eighths = np.array(eighths)
    if kind == "bool":
        return eighths > 0
    return eighths / 8 if kind == "float" else (eighths // 4).astype(kind)


FORMS = {
    "array": lambda vector: vector,
    "list": lambda vector: vector.tolist(),
    "scalars": list,
    "0-d": lambda vector: np.array(vector[0]),
    "scalar": lambda vector: vector[0],
    "python": lambda vector: vector[0].item(),
}
KINDS = ["float", "int64", "bool", "int8"]
COUPLING = np.array([[0, 1, 2], [2, 0, 1], [1, 1, 0]])


def inputs(eighths, kinds, forms, scalar_forms):
    """The variables of cases.txt, from a table (6, 3) of numbers from -12 to 12."""
    table, named = np.array(eighths), {}
    for i, (vector, matrix, scalar, anything) in enumerate(("aAsu", "bBtv")):
        named[vector] = of_kind(table[i], kinds[i])
        named[matrix] = of_kind(table[3 * i : 3 * i + 3], kinds[i])
        named[scalar] = FORMS[scalar_forms[i]](of_kind(table[2 + i], kinds[1 - i]))
        named[anything] = FORMS[forms[i]](of_kind(table[4 + i], kinds[i]))
    x, y, noise = table[0] / 8, table[1] / 8, table[3:] / 64 + COUPLING / 256
    return named | {
        "x": x,
        "y": y,
        "p": abs(table[2]) / 8 + 1 / 8,
        "z": np.array([[np.nan, np.inf, -np.inf][table[5, 0] % 3], *y[1:]]),
        "l": list(y),
        "r": y[0],
        "f": float(y[1]),
        "M": np.diag([3, 1, 5]) + noise,
        "S": np.diag([2, 6, 4]) + noise + noise.T,
        "R": np.array([[1, -2, 0], [2, 1, 0], [0, 0, 3]]) + noise,
        "i": table[2] % 3,
        "m": table[3] > 0,
    }


TABLE = [[6, -3, 1], [2, 9, 5], [4, 2, 12], [10, -7, 3], [3, 7, 10], [6, 4, 5]]
REALS = inputs(TABLE, ["float"] * 2, ["array"] * 2, ["scalar"] * 2)
INTEGERS = inputs(TABLE, ["int64"] * 2, ["array"] * 2, ["scalar"] * 2)
MASKS = inputs(TABLE, ["bool"] * 2, ["array"] * 2, ["scalar"] * 2)


def pair(choices):
    return st.tuples(st.sampled_from(choices), st.sampled_from(choices))


entries = st.sampled_from([0, 4, 8, -8]) | st.integers(-12, 12)
any_inputs = st.builds(
    inputs,
    st.tuples(*[st.tuples(entries, entries, entries)] * 6),
    pair(KINDS),
    pair(list(FORMS)),
    pair(["scalar", "python"]),
)


def copied(x, is_exact):
    """A fresh input, for a float run or an exact one."""
    if isinstance(x, list):
        return [copied(entry, is_exact) for entry in x]
    if is_exact and isinstance(x, float):
        return exact(Fraction(x) if math.isfinite(x) else x).as_python(type(x) is float)
    if is_exact and isinstance(x, np.ndarray) and x.dtype == float:
        return np.array([copied(entry, True) for entry in x.flat]).reshape(x.shape)
    return x.copy() if isinstance(x, np.ndarray) else x


@functools.cache
def compiled(case, is_exact):
    *steps, last = case.split("; ")
    source = "\n".join([*steps, f"result = {last}"])
    tree = ast.parse(source)
    names = {node.id for node in ast.walk(tree) if isinstance(node, ast.Name)} & REALS.keys()
    return compile(rewrite(source, "case") if is_exact else tree, "case", "exec"), sorted(names)


def evaluate(case, values=REALS, run=None):
    """The result, and the inputs as the case left them. Exactly, if there is a run."""
    code, names = compiled(case, run is not None)
    given = {name: copied(values[name], run is not None) for name in names}
    namespace = MODULES | given | {RUNTIME: runtime}
    if run is None:
        exec(code, namespace)
    else:
        with exact_mode(run):
            exec(code, namespace)
    return namespace["result"], given


def kind_of(x):
    """The type that x has, or stands for, in a float run."""
    if isinstance(x, np.ndarray):
        is_real = all(type(entry) in (Exact, Complex) for entry in x.flat) and x.dtype == object
        return "array", x.shape, "real" if is_real or x.dtype.kind in "fc" else x.dtype
    if type(x) is float or (type(x) is Exact and x.is_python):
        return float
    if isinstance(x, Exact | Complex | np.inexact):
        return "real"
    return x.dtype if isinstance(x, np.generic) else getattr(x, "_fields", type(x))


def assert_same(found, expected):
    assert kind_of(found) == kind_of(expected)
    if isinstance(expected, np.ndarray):
        found, expected = list(found.flat), list(expected.flat)
    if isinstance(expected, list | tuple):
        for one, other in zip(found, expected, strict=True):
            assert_same(one, other)
    elif not isinstance(expected, float | np.inexact):
        assert found == expected
    elif type(found) is Exact and found.is_undefined:
        assert not np.isfinite(expected)
    else:
        assert type(found) in (Exact, Complex), "a float got through"
        value = complex(found.real.approximately(), found.imag.approximately())
        assert value == expected or abs(value - expected) <= 1e-9 * (1 + abs(value))


def aliases(result, given):
    """Which inputs the result is, and which it shares memory with."""
    parts = result if isinstance(result, list | tuple) else [result]
    return [
        (name, part is x, np.shares_memory(part, x))
        for part in parts
        for name, x in given.items()
        if isinstance(part, np.ndarray) and isinstance(x, np.ndarray)
    ]


def agrees(case, values, run=None):
    """Whether both runs finish. Raises if they differ, other than by a refusal."""
    run = run or Run()
    try:
        expected, float_inputs = evaluate(case, values)
    except Exception as error:
        expected = error
    try:
        found, exact_inputs = evaluate(case, values, run)
    except ExactFailure:
        return False
    except Exception as error:
        # Dividing by zero is undefined, even for NumPy's integers.
        assert isinstance(expected, Exception) or type(error) is ZeroDivisionError, case
        return False
    if isinstance(expected, Exception):
        # An error that a claim can catch must be raised. Any other stops the float run.
        assert not isinstance(expected, runtime._CATCHABLE), (case, expected)
        return False
    if run.left_floats:
        # NumPy overflowed or rounded coarsely, so only the shape can be compared.
        assert np.shape(found) == np.shape(expected), case
        return True
    try:
        assert_same(found, expected)
        assert_same(list(exact_inputs.values()), list(float_inputs.values()))
        assert aliases(found, exact_inputs) == aliases(expected, float_inputs)
    except AssertionError as error:
        raise AssertionError(f"{case} gives {found!r}, and in floats {expected!r}") from error
    return True


@pytest.mark.parametrize("topic", CASES)
def test_agrees_with_floats(topic):
    finished = set()

    @settings(
        derandomize=True,
        database=None,
        deadline=None,
        max_examples=6 if topic in ("linear algebra", "scipy", "integrals", "polynomials") else 20,
        phases=[Phase.explicit, Phase.generate],
        suppress_health_check=[HealthCheck.too_slow],
    )
    @given(any_inputs)
    @example(REALS)
    @example(INTEGERS)
    @example(MASKS)
    def compare(values):
        finished.update([case for case in CASES[topic] if agrees(case, values)])

    compare()
    assert not set(CASES[topic]) - finished, "these never finish, so they test nothing"


def test_every_standin_has_a_case_that_finishes(monkeypatch):
    called, covered = [], set()
    call = standins.Standin.__call__

    def recording(self, /, *arguments, **options):
        called.append(self.name)
        return call(self, *arguments, **options)

    monkeypatch.setattr(standins.Standin, "__call__", recording)
    for case in itertools.chain(*CASES.values()):
        for values in (REALS, INTEGERS):
            called.clear()
            if agrees(case, values):
                covered.update(called)
                break
    names = {standin.name for standin in standins.table().values()}
    names |= {f"ndarray.{name}" for name in for_methods.METHODS}
    names |= {f"ufunc.{name}" for name in standins.UFUNC_METHODS}
    assert not names - covered


@pytest.mark.parametrize("topic", [topic for topic in CASES if topic != "integrals"])
def test_works_when_blurred_and_when_traced(topic):
    for case in CASES[topic]:
        if agrees(case, REALS):
            assert agrees(case, REALS, Run(blurred=True)), case
            assert agrees(case, REALS, Run(trace=Trace())), case


#: Values to try for a keyword, where they are not True, False and 1.
KEYWORDS = {
    "dtype": ["float", "int", "bool", "np.float32", "complex"],
    "out": ["np.zeros(3)", "np.zeros((3, 3))", "np.zeros(3, int)"],
    "where": ["m"],
    "axis": ["0", "-1", "None", "(0, 1)"],
    "order": ["'F'"],
    "casting": ["'unsafe'"],
    "kind": ["'stable'"],
    "side": ["'right'"],
    "sorter": ["np.arange(3)"],
    "mode": ["'wrap'", "'same'", "'raw'", "'economic'"],
    "method": ["'higher'", "'hazen'"],
    "indexing": ["'ij'"],
    "UPLO": ["'U'"],
    "assume_a": ["'sym'", "'diagonal'"],
    "otypes": ["[int]"],
    "shape": ["(2, 3)"],
    "key": ["abs"],
    "range": ["(0, 1)"],
    "ord": ["1", "np.inf"],
    "b": ["S"],
    **dict.fromkeys(("weights", "aweights", "y", "x", "qk"), ("p",)),
    **dict.fromkeys(("tol", "rtol", "atol", "rcond", "cond", "initial", "base"), ("0.47", "2")),
    "fweights": ["i + 1"],
}
UFUNC_KEYWORDS = ["out", "where", "dtype", "order", "casting", "subok"]


def with_each_keyword(case, seen):
    """The call that a case ends with, with each other keyword of the real function added."""
    call = ast.parse(case).body[-1].value if "; " not in case else None
    if not isinstance(call, ast.Call) or (name := ast.unparse(call.func)) in seen:
        return
    seen.add(name)
    try:
        function = eval(name, MODULES | REALS)
        is_ufunc = isinstance(function, np.ufunc)
        keywords = UFUNC_KEYWORDS if is_ufunc else inspect.signature(function).parameters
    except (ValueError, AttributeError):  # Some built-in functions have no signature.
        return
    for keyword in keywords:
        if keyword == "where" and name.startswith("scipy"):
            continue  # SciPy 1.17's own ufuncs corrupt memory under a mask.
        if f"{keyword}=" not in case and name != "print":
            for value in KEYWORDS.get(keyword, ("True", "False", "1")):
                yield f"{case[:-1]}{', ' * (case[-2] != '(')}{keyword}={value})"


@pytest.mark.parametrize("topic", CASES)
def test_each_keyword_is_honoured_or_refused(topic):
    seen = set()
    variants = [each for case in CASES[topic] for each in with_each_keyword(case, seen)]
    for case in variants:
        for values in (REALS, INTEGERS):
            agrees(case, values)


def test_positional_parameters_are_in_the_real_order():
    def positional(function):
        try:
            parameters = inspect.signature(function).parameters.values()
        except ValueError:
            return []
        return [each.name for each in parameters if each.kind is each.POSITIONAL_OR_KEYWORD]

    for real, standin in standins.table().items():
        ours, theirs = positional(standin.function), positional(real)
        if set(ours) <= set(theirs):
            assert ours == theirs[: len(ours)], standin.name


@pytest.mark.parametrize(
    ("case", "value"),
    [
        ("math.ceil(0.07 * 100)", "7"),
        ("1 - (1 - 0.5**60)", f"1/{2**60}"),
        ("1e-400 * 1e400", "1"),
        ("np.log2(1 / 1024)", "-10"),
        ("3**70", str(3**70)),
    ],
)
def test_is_right_where_floats_are_not(case, value):
    run = Run()
    assert str(evaluate(case, run=run)[0]) == value
    assert not run.left_floats


@pytest.mark.parametrize(
    ("case", "value"),
    [
        ("(3 ** np.arange(70))[-1]", 3**69),
        ("np.arange(7)[(3 ** np.arange(70)) % 7][-1]", 3**69 % 7),
        ("np.cumprod(np.full(30, 10))[-1]", 10**30),
        ("np.prod(np.arange(1, 30))", math.factorial(29)),
        ("sum(np.full(3, 2**62))", 3 * 2**62),
        ("(np.arange(5)[3] * 2) ** 60", 6**60),
        ("(np.arange(3) * 2**70).max()", 2**71),
        ("np.power(3, 70)", 3**70),
        ("np.linalg.matrix_power(np.array([[2]]), 70)[0, 0]", 2**70),
        ("np.int8(100) + np.int8(100)", 200),
        ("np.uint8(1) - 2", -1),
        ("np.array([300]).astype(np.int8)[0]", 300),
        ("np.sum([100, 100], dtype=np.int8)", 200),
        ("np.float32(0.1) * 10", 1),
        ("np.ones(1, np.float16)[0]", 1),
        ("np.sqrt(np.array([True]))[0]", 1),
    ],
)
def test_says_where_numpy_cannot_follow(case, value):
    run = Run()
    assert evaluate(case, run=run)[0] == value
    assert run.left_floats


def test_an_array_cannot_hold_an_integer_that_overflows_it():
    with pytest.raises(Undefined, match="overflows"):
        evaluate("i += 1; i *= 2**62; i", run=Run())


@pytest.mark.parametrize(
    ("case", "complaint"),
    [
        ("np.random.rand()", "tc.forall"),
        ("scipy.stats.gamma.cdf(1, 2)", "scipy.stats.gamma.cdf has no exact form"),
        ("np.linalg.eig(R)", "distinct real"),
        ("np.linalg.eigvals(R).max()", "a Complex stands"),
        ("scipy.linalg.sqrtm(-S)", "complex"),
        ("np.fft.fft(x)", "no exact form"),
        ("np.finfo(float).eps", "no exact form"),
        ("set([np.sqrt(2) ** 2, 2])", "cannot go in a set"),
        ("2j * x", "complex"),
        ("np.zeros(2, complex)", "complex128"),
        ("np.linalg.eigvalsh(M)", "not symmetric"),
        ("np.arange(3).fill(0.5)", "dtype=float"),
        ("i[0] = 0.5; i", "dtype=float"),
        ("np.full_like(i, 0.5)", "dtype=float"),
        ("np.cov(M, aweights=p)", "numpy.cov has no exact form .*aweights"),
        ("np.sum(x, dtype=int)", "astype"),
        ("x.resize(2)", "resize has no exact form"),
        ("x.view(int)", "view has no exact form"),
        ("np.add.reduceat(x, [0])", "reduceat has no exact form"),
    ],
)
def test_refuses_what_it_cannot_do_exactly(case, complaint):
    with pytest.raises(Uncertifiable, match=complaint):
        evaluate(case, run=Run())

"""Quotients of polynomials in k, against Python's fractions."""

import math
import random
from fractions import Fraction

import pytest

from theorycheck.arithmetic import Exact, eventual, exact_mode
from theorycheck.arithmetic.quotients import read_quotient
from theorycheck.errors import InputError


def random_formula(choices, depth):
    """Its text, and a function that computes it."""
    if not depth:
        n = choices.randint(1, 9)
        return choices.choice([("k", lambda k: k), (str(n), lambda k: 0 * k + n)])
    (a, f), (b, g) = random_formula(choices, depth - 1), random_formula(choices, depth - 1)
    return choices.choice(
        [
            (f"({a} + {b})", lambda k: f(k) + g(k)),
            (f"({a} - {b})", lambda k: f(k) - g(k)),
            (f"(-{a} * {b})", lambda k: -f(k) * g(k)),
            (f"({a} / (1 + {b}**2))", lambda k: f(k) / (1 + g(k) ** 2)),
        ]
    )


@pytest.mark.parametrize("seed", range(40))
def test_text_and_symbols_have_the_values_of_plain_fractions(seed):
    text, function = random_formula(random.Random(seed), 3)
    quotient = read_quotient(text)
    with exact_mode():
        symbolic = function(Exact(eventual.symbol()))
        sign = symbolic.compare(0 * symbolic)
    assert read_quotient(str(quotient)) == quotient == read_quotient(str(symbolic))
    assert quotient.at(Fraction(17)) == function(Fraction(17))
    far = function(Fraction(10**30))
    assert quotient.sign == sign == (far > 0) - (far < 0)
    if abs(quotient.limit) < math.inf:
        assert abs(far - quotient.limit) < 1e-9
    else:
        assert far * quotient.sign > 1e9


@pytest.mark.parametrize(
    ("text", "shown"),
    [("k/(k + 1)", "1 - 1/(k + 1)"), ("k**(-2)", "1/k**2"), ("2/(4*k)", "1/(2*k)"), (7, "7")],
)
def test_a_formula_is_shown_as_its_limit_and_the_rest(text, shown):
    assert str(read_quotient(text)) == shown


@pytest.mark.parametrize(
    "text",
    [
        "print(1)",
        "k.real",
        "n",
        "0.5",
        "2**k",
        "1/(k - k)",
        "k**999",
        "((9**60)**60)**60",
        "",
        "(",
        "-" * 1900 + "k",
        "1+" * 2000 + "1",
    ],
    ids=lambda text: text[:20],
)
def test_anything_else_is_refused(text, capsys):
    with pytest.raises(InputError, match="is not a formula in k"):
        read_quotient(text)
    assert not capsys.readouterr().out

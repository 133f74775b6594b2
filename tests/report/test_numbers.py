import pytest

from theorycheck.findings.numbers import (
    MINUS,
    TIMES,
    approximate,
    at_least,
    in_full,
    short,
    told_apart,
)


@pytest.mark.parametrize(
    ("number", "shown"),
    [
        ("29/50", "29/50"),
        (3, "3"),
        ("-1/2", f"{MINUS}1/2"),
        ("inf", "∞"),
        ("1/k", "1/k"),
        ("1/0", "1/0"),
        ("[2.7725887222397812377 +/- 4e-20]", "≈ 2.77259"),
        ("[+/- 4e-20]", "≈ 0"),
        ("1/1" + "0" * 9000, "≈ 10⁻⁹⁰⁰⁰"),
        ("2" * 9000, f"≈ 2.22222{TIMES}10⁸⁹⁹⁹"),
    ],
    ids=lambda value: str(value)[:12],
)
def test_a_number_is_shown_exactly_or_marked_as_rounded(number, shown):
    assert short(number) == shown


def test_a_decimal_is_called_equal_only_if_it_is():
    assert in_full("123/1000") == "123/1000 = 0.123"
    assert in_full("123/1001") == "123/1001 ≈ 0.122877"


@pytest.mark.parametrize("brief", [False, True])
def test_close_sides_are_told_apart(brief):
    nearly_one = f"{2**80 - 1}/{2**80}"
    left, right = told_apart("1", nearly_one, brief=brief)
    assert left == "1"
    assert "0.999999999999999999999999" in right


def test_a_lower_bound_is_never_rounded_up():
    assert approximate(1.9996) == "2"
    assert at_least(1.9996) == "1.99"
    assert at_least(0.3 / 0.1) == "3"

"""Each stand-in gives, exactly, what the function that it replaces gives in floats."""

import math
import statistics

import numpy as np
import pytest
import scipy.linalg
import scipy.special
import scipy.stats

from theorycheck.arithmetic import exact, exact_mode, to_float
from theorycheck.arithmetic.mode import Uncertifiable
from theorycheck.arithmetic.recompile import (
    for_numpy,
    for_python,
    for_statistics,
    for_ufuncs,
    runtime,
)
from theorycheck.arithmetic.recompile.rewrite import RUNTIME, rewrite

EXPRESSIONS = """
x.mean() | M.mean(axis=0) | np.mean(M, axis=(0, 1)) | M.std(axis=1, ddof=1) | np.var(x)
np.average(x, weights=p) | np.average(M, axis=1, weights=p) | np.cov(M) | np.cov(x, p, bias=True)
np.cov(M, rowvar=False) | np.median(M) | np.median(M, axis=1) | np.quantile(x, [0.1, 0.75])
np.percentile(M, 30, axis=0) | M.max() | M.min(axis=-1, keepdims=True) | np.max(x, initial=5)
np.ptp(x) | np.clip(x, -0.25, 0.5) | x.clip(min=0) | np.round(x * 7, 1) | np.maximum.accumulate(x)
np.minimum.outer(x, p) | np.subtract.outer(x, p) | np.add.reduce(M, axis=1) | np.sign(x)
np.power(2, np.arange(3)) | np.power(p, x) | 2.0 ** -np.arange(3) | np.arange(4) / 3 | x // 0.375
x % 0.375 | np.arange(0, 1, 0.25) | np.linspace(0, x[0], 4, endpoint=False) | np.logspace(0, 2, 3)
np.geomspace(1, 9, 4) | np.eye(3, k=1) + np.tri(3) | np.full((2, 2), 0.5) | np.ones_like(x)
np.full_like(x, 2) / 3 | (4 * x).astype(int) | np.array([1, 2], float) / 3 | np.cumprod(x)
np.einsum("ij,j->i", M, x) | np.kron(M, S) | np.tensordot(M, S, axes=([0], [1])) | np.trace(M)
np.convolve(x, p) | np.cross(x, p) | np.polyval(x, 0.5) | np.diff(M, axis=0) | np.sum([x, p], 0)
np.where(x > 0, x, 0) | np.sort(x)[::-1] | x[np.argsort(p)] | np.pad(x, 1) | np.block([M, S])
np.divide(x, p - 0.25, out=np.zeros(3), where=p != 0.25) | np.nan_to_num(np.log(x)) | np.triu(M)
np.bincount(np.array([0, 2, 0]), x) | np.isclose(x, x + 1e-9) | np.isfinite(np.log(x))
np.vectorize(math.exp)(x) | np.apply_along_axis(np.linalg.norm, 1, M) | np.diag(np.diag(M))
np.linalg.norm(M) | np.linalg.norm(M, 1) | np.linalg.norm(M, np.inf) | np.linalg.norm(M, "nuc")
np.linalg.norm(M, -2) | np.linalg.norm(x, 3) | np.linalg.norm(x, 0) | np.linalg.norm(x, -np.inf)
np.linalg.norm(M, axis=1, keepdims=True) | np.linalg.norm(M, 1, axis=0) | np.linalg.cond(M)
np.linalg.solve(M, x) | np.linalg.solve(np.stack([M, S]), M) | np.linalg.det(np.stack([M, S]))
np.linalg.slogdet(M) | np.linalg.matrix_power(M, -2) | np.linalg.multi_dot([M, S, x])
np.linalg.cholesky(S) | scipy.linalg.cholesky(S) | np.linalg.qr(M).Q | np.linalg.qr(M[:, :2]).R
np.linalg.lstsq(M[:, :2], x)[0] | np.linalg.lstsq(M[:, :2], x)[1] | np.linalg.pinv(M[:2])
abs(np.linalg.eigh(S).eigenvectors) | abs(np.linalg.svd(M[:2]).Vh) | np.linalg.svdvals(M)
abs(np.linalg.svd(M[:, :2], full_matrices=False).U) | np.sort(abs(np.linalg.eigvals(M)))
np.sort(np.linalg.eigvals(M).real) | np.linalg.matrix_rank(np.outer(x, p))
scipy.linalg.expm(M) | scipy.linalg.sqrtm(S) | scipy.linalg.logm(S) | scipy.special.softmax(M, 1)
scipy.special.logsumexp(M, axis=0, b=S) | scipy.special.log_softmax(x) | scipy.special.comb(7, 3)
scipy.special.xlogy(p, p) | scipy.special.kl_div(p, p[::-1]) | scipy.special.factorial(5)
scipy.stats.entropy(2 * p, base=2) | scipy.stats.entropy(p, p[::-1]) | math.log(8, x[0])
math.hypot(*x) | math.prod(x) | math.isclose(0.3, x[0]) | max(x) | min(np.log(p)) | sum(x, 0.5)
round(x[0], 1) | int(-7 * x[0]) | float("0.5") | pow(x[0], -2) | divmod(x[0], 0.125)
sorted(x, key=abs) | list(map(math.sqrt, p)) | x[0].item() | isinstance(x[0], float) | np.e * np.pi
scipy.stats.norm.cdf(x, 1, p) | scipy.stats.norm.sf(x, scale=x) | scipy.stats.norm.pdf(x, p, 2)
scipy.stats.norm.logpdf(x) | scipy.stats.norm.ppf(x, 1, 2) | scipy.stats.norm.isf([0, 0.1, 0.5, 1])
scipy.stats.binom.pmf([0, 1.5, 4], 4, p) | scipy.stats.binom.cdf(2.5, 6, x) | math.dist(x, p)
scipy.stats.binom.sf(k=[-1, 2, 9], n=5, p=p) | np.corrcoef(M) | np.corrcoef(x, p) | np.vecdot(M, S)
np.sort(abs(np.linalg.eig(M @ M.T @ S)[1])) | np.sort(abs(np.linalg.eig(S).eigenvectors))
np.diagflat(x) | np.union1d(x, p) | np.setdiff1d(x, p) | np.intersect1d(x, p) | np.rot90(M)
np.ones_like(np.cumsum(x > 0, dtype=float)).dtype != int
np.add(x, 1, p) + p | (8 * x[0]).is_integer()
np.extract(x > 0, x) | np.dstack([x, p]) | np.fmax(np.log(x), -1) | np.fmin(0, np.log(x))
"""
CASES = [case.strip() for line in EXPRESSIONS.strip().splitlines() for case in line.split("|")]
CASES += [f"np.{name}(p + {name == 'arccosh'})" for name in for_ufuncs._OF_ONE]
CASES += [f"np.{name}(p, x)" for name in for_ufuncs._OF_TWO]
CASES += [f"statistics.{name}(iter(x))" for name in for_statistics.PYTHON]
CASES += [f"math.{name}(p[0])" for name in for_python._SAME_AS_UFUNC]
CASES += [f"scipy.special.{name}(p)" for name in ("entr", "expit", "logit", "ndtr", "gammaln")]

#: In eighths, which floats hold exactly.
EIGHTHS = {
    "x": [6, -3, 1],
    "p": [2, 1, 5],
    "M": [[1, -6, 2], [7, 3, -1], [2, 0, 5]],
    "S": [[9, 2, 1], [2, 6, 0], [1, 0, 4]],
}
MODULES = {"np": np, "math": math, "statistics": statistics, "scipy": scipy}


def exactly(expression):
    namespace = MODULES | {name: exact(value) / 8 for name, value in EIGHTHS.items()}
    namespace[RUNTIME] = runtime
    with exact_mode():
        exec(compile(rewrite(f"result = {expression}", "case"), "case", "exec"), namespace)
    return namespace["result"]


@pytest.mark.filterwarnings("ignore")
@pytest.mark.parametrize("expression", CASES)
def test_agrees_with_floats(expression):
    floats = {name: np.array(value) / 8 for name, value in EIGHTHS.items()}
    expected = np.asarray(eval(expression, MODULES | floats), dtype=float)
    # `exact` refuses any float that slipped through.
    found = to_float(exact(exactly(expression)))
    assert np.shape(found) == expected.shape
    assert np.allclose(found, expected, rtol=1e-11, atol=1e-13, equal_nan=True)


def test_every_listed_name_is_numpys():
    assert all(hasattr(np, name) for name in for_numpy.STANDINS | for_ufuncs.STANDINS)


@pytest.mark.parametrize(
    ("expression", "value"),
    [
        ("math.ceil(0.07 * 100)", "7"),
        ("1 - (1 - 0.5**60)", f"1/{2**60}"),
        ("(3 ** np.arange(70))[-1]", str(3**69)),
        ("np.cumprod(np.full(30, 10))[-1]", str(10**30)),
        ("sum(np.full(3, 2**62))", str(3 * 2**62)),
        ("1e-400 * 1e400", "1"),
        ("np.log2(1 / 1024)", "-10"),
    ],
)
def test_is_right_where_floats_are_not(expression, value):
    assert str(exactly(expression)) == value


@pytest.mark.parametrize(
    ("expression", "complaint"),
    [
        ("np.random.rand()", "tc.forall"),
        ("scipy.stats.gamma.cdf(1, 2)", "scipy.stats.gamma.cdf has no exact form"),
        ("np.linalg.eig(M)", "distinct real"),
        ("np.fft.fft(x)", "no exact form"),
        ("np.finfo(float).eps", "no exact form"),
        ("{np.sqrt(2) ** 2, 2}", "cannot go in a set"),
        ("2j * x", "complex"),
        ("np.linalg.eigvalsh(M)", "not symmetric"),
        ("np.arange(3).fill(0.5)", "dtype=float"),
    ],
)
def test_refuses_what_it_cannot_do_exactly(expression, complaint):
    with pytest.raises(Uncertifiable, match=complaint):
        exactly(expression)

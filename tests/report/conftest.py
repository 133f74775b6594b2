"""Made-up results that have something of every kind, so that no check has to be run."""

import numpy as np
import pytest

from theorycheck import results as r
from theorycheck.report import write_report

SOURCE = '''@paper.claim("Lemma 1", tex=r"x^2 \\le x")
@tc.forall(x=tc.Real(0, 2))
def square(x):
    """A square is no larger than its root."""
    return tc.le(x**2, x)  # the whole claim
'''

# Two steps and two states. The second player's action is the next state.
GAME = {
    "initial": ["9/10", "1/10"],
    "emissions": [[[["1", "0"], ["0", "0"]], [["0", "1/4"], ["0", "3/4"]]]] * 2,
    "transitions": [[[[["1", "0"], ["0", "1"]]] * 2] * 2] * 2,
    "rewards": np.full((2, 2, 1, 2, 1, 1, 1), "1/2").tolist(),
}


def make_claim(label, verdict="survived", **fields):
    usual = {
        "name": label.lower().replace(" ", "_"),
        "source": SOURCE,
        "kind": "inequality",
        "domains": {"x": "a real number in [0, 2]"},
        "expect": verdict,
    }
    if verdict == "refuted":
        sides = r.Sides(relation="<=", lhs="9/4", rhs="3/2")
        usual |= {
            "evidence": "exact",
            "found_by": "search",
            "witness": {"x": "3/2"},
            "sides": sides,
        }
    return r.ClaimResult(label=label, verdict=verdict, **usual | fields)


def make_study(label, outcome="consistent", **fields):
    x = np.logspace(3, 6, 7)

    def series(name, slope, role):
        mean = 0.4 * x**slope
        band = {"low": (mean * 0.75).tolist(), "high": (mean * 1.3).tolist()}
        fit = {"slope": slope, "slope_low": slope - 0.04, "slope_high": slope + 0.05}
        return r.Series(name=name, x=x.tolist(), mean=mean.tolist(), role=role, **band, **fit)

    usual = {
        "name": "regret_in_T",
        "reason": "The series momle keeps to the bound.",
        "x_label": "episodes T",
        "y_label": "policy regret",
        "series": [series("momle", 0.49, "subject"), series("greedy", 0.97, "control")],
        "bounds": [
            r.Bound(name="100 sqrt(T)", x=x.tolist(), y=(100 * x**0.5).tolist()),
            r.Bound(name="H T", x=x.tolist(), y=(2 * x).tolist(), role="trivial"),
        ],
        "facts": {"runs": "16"},
    }
    return r.StudyResult(label=label, outcome=outcome, **usual | fields)


def make_results(*claims, **fields):
    usual = {"paper": "notes", "argument": "notes.py", "title": "Notes", "studies": []}
    return r.Results(claims=list(claims), **usual | fields)


def make_sample():
    rng = np.random.default_rng(0)
    larger = 10 ** rng.uniform(-4, 1, 200)
    scatter = list(
        zip((larger * rng.uniform(size=200) ** 3).tolist(), larger.tolist(), strict=True)
    )
    searched = {
        "evaluations": 2000,
        "counts": r.Counts(valid=1800, rejected=190, undefined=10, rounding=2, exact_runs=2),
        "ranges": {"x": (0.0, 1.0)},
        "slack": 0.0012,
        "power": [r.Power(ratio=0.99, summary="A bound 1% smaller would be refuted")],
        "scatter": [*scatter, (0.0, 0.5)],
    }
    ladder = r.Ladder(variable="T", rungs=[2, 4, 8, 16], ratios=[1, 1.5, 2.2, 3], growing=True)
    limit = r.Limit(ratio="k", ratio_tex=r"\frac{k^2}{k+1}", instance={"x": "1/k"}, k=10)
    first_failure = r.Sides(relation="<=", lhs="1/2", rhs="[0.41421356237309504880 +/- 2e-21]")
    trials = r.Trials(
        seed=1, count=99, failures=[*range(60)], allowed="1/20", p_value=3e-52,
        first_failure=first_failure,
    )  # fmt: skip
    in_game = r.Sides(relation="<=", lhs="1/5", rhs="1/50", quantities={"world_term": "0"})
    return make_results(
        make_claim(
            "Lemma 1",
            "refuted",
            tex=r"\sum_{h=1}^H \lVert q_h - q_h^* \rVert_1 \le \tfrac12 \mathbb{E}[\Delta]",
            description="The $\\ell_1$ error is at most half of `delta`.\n\nNorms are as printed.",
            witness={"H": 2, "game": GAME, "q": ["1/3", "2/3"]},
            sides=in_game,
            best_constant=10.0,
            script="print('1/5', '1/50')\n",
        ),
        make_claim(
            "Lemma 1", name="lemma_1_plea", reading="best plea: larger constant", **searched
        ),
        make_claim("Lemma 1", name="lemma_1_repaired", reading="repaired", tex="a = b", **searched),
        make_claim("Lemma 2", "refuted", evidence="limit", limit=limit, kind="hidden constant"),
        make_claim("Lemma 3", "refuted", evidence="statistical", trials=trials, sides=None),
        make_claim("Lemma 4", "suspicious", ladders=[ladder], reason="The ratio keeps growing."),
        make_claim("Lemma 5", "error", traceback="ZeroDivisionError", witness={"x": "0"}),
        make_claim("Lemma 6", "vacuous", reason="The bound is never below 1."),
        make_claim("Lemma 7", "inconclusive"),
        make_claim("Lemma 8", proof="The sum telescopes", **searched),
        make_claim("Theorem 1", uses=["Lemma 1", "Lemma 8"], **searched),
        make_claim("Theorem 2 (iii)", "refuted", name="edge", scope="step", no_script="too long"),
        studies=[make_study("Theorem 1")],
        notes=[r.Note(label="Definition 1", text="It names no quantity.", uses=["Theorem 1"])],
        statements=[*(f"Lemma {n}" for n in range(1, 10)), "Theorem 1", "Theorem 2"],
        conventions="Norms are $\\ell_1$.\n\nSteps count from 0.",
        transcribed_by="a language model",
        listings=[
            r.Listing(name="root", place="notes.py:3", text="def root(x):\n    return np.sqrt(x)"),
            r.Listing(name="TOP", place="notes.py:1", text="TOP = 2"),
            r.Listing(name="unused", place="notes.py:2", text="unused = 'by this run'"),
        ],
        helpers={"lemma_1": [0, 1], "lemma_2": [1], "not_run": [2]},
        title="Notes on Regret in Small Games",
        versions={"numpy": "2.4.6"},
        source_hash="0123456789abcdef" * 4,
    )


@pytest.fixture(scope="session")
def claim():
    return make_claim


@pytest.fixture(scope="session")
def study():
    return make_study


@pytest.fixture(scope="session")
def results():
    return make_results


@pytest.fixture
def sample():
    return make_sample()


@pytest.fixture(scope="session")
def written(tmp_path_factory):
    """The folder that holds the sample's report."""
    return write_report(make_sample(), tmp_path_factory.mktemp("sample")).parent

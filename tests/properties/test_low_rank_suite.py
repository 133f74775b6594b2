"""The low-rank audit is complete, and its surviving claims are able to fail."""

import shutil
from collections import defaultdict

import pytest

import theorycheck as tc
from theorycheck.claims.loading import load_paper

LEMMAS = "5 12 13 15 16 17 18 19 20 22 34 35 36 37 38 39 42 43 44 45 46 47 48 51 52 53 54 55 56"
THEOREMS = "6 7 10 14 21 23 24 29 33 40 41 49 50"
RESULTS = [f"Lemma {n}" for n in LEMMAS.split()] + [f"Theorem {n}" for n in THEOREMS.split()]
ALSO_RUN = [
    *(f"Definition {n}" for n in (1, 2, 3, 4, 9, 25, 57)),
    *(f"Equation {n}" for n in (1, 2, 3, 4, 5, 6, 16, 21, 34)),
    "Appendix F",
    "Remark 32",
    "Table 1",
]


def result_of(label):
    return label.split(" (")[0]


@pytest.fixture(scope="module")
def paper():
    return load_paper("low-rank")


def test_the_statements_are_the_papers_42_results_in_order(paper):
    assert len(RESULTS) == 42
    assert paper.statements == sorted(RESULTS, key=lambda label: int(label.split()[1]))


def test_every_result_has_a_running_claim(paper):
    assert {result_of(claim.label) for claim in paper.claims} == {*RESULTS, *ALSO_RUN}


def test_every_theorem_about_an_algorithm_has_its_exponents_derived(paper):
    derived = {result_of(claim.label) for claim in paper.claims if "(exponents" in claim.label}
    assert derived >= {f"Theorem {n}" for n in THEOREMS.split()} - {"Theorem 29"}
    assert all(claim.scope == "step" for claim in paper.claims if "(exponents" in claim.label)


def test_every_failure_has_a_repair(paper):
    failed = {result_of(claim.label) for claim in paper.claims if claim.expect != "survived"}
    repairs = [claim for claim in paper.claims if claim.reading.startswith("repaired")]
    assert failed <= {result_of(claim.label) for claim in repairs}
    assert {claim.expect for claim in repairs} == {"survived"}


def test_the_true_statements_are_expected_to_survive_under_every_reading(paper):
    expected = defaultdict(set)
    for claim in paper.claims:
        expected[result_of(claim.label)].add(claim.expect)
    for result in [*(f"Lemma {n}" for n in (22, 42, 51, 55, 56)), "Equation 21", "Equation 34"]:
        assert expected[result] == {"survived"}, result


def test_no_true_statement_is_shown_as_resting_on_a_failure(paper):
    failed = {claim.label for claim in paper.claims if claim.expect == "refuted"}
    failed |= set(map(result_of, failed))
    true = {*(f"Lemma {n}" for n in (22, 42, 51, 55, 56)), "Equation 21", "Equation 34"}
    reached = set(true)
    for _ in paper.statements:
        for entry in [*paper.claims, *paper.notes]:
            if reached & {entry.label, result_of(entry.label)}:
                reached |= set(entry.uses)
    assert reached > true
    assert not reached & failed


def test_only_steps_fail_beside_a_definition(paper):
    beside = [claim for claim in paper.claims if claim.label.startswith("Definition")]
    assert {claim.scope for claim in beside if claim.expect != "survived"} == {"step"}


def test_every_claim_says_what_it_checks(paper):
    assert [claim.name for claim in paper.claims if not claim.description] == []


#: Claim -> (file, a piece of its code, a change that makes it false).
FALSE_VARIANTS = {
    "lemma_53_repaired": ("potential", "growth / (lambda_0 *", "0.99 * growth / (lambda_0 *"),
    "lemma_54_repaired": ("potential", "tc.le(growth, volume", "tc.le(1.01 * growth, volume"),
    "lemma_55": ("potential", "epsilon**2, 75))\n    N =", "epsilon**2, 70))\n    N ="),
    "lemma_51": ("estimation", "likelihood, 1, 8,", "likelihood, 1, 0.05,"),
    "lemma_52_repaired": ("estimation", "score, 2, 4,", "score, 2, 0.02,"),
    "lemma_56_finite": ("estimation", "regulariser = ridge *", "regulariser = ridge / 1000 *"),
    "lemma_42": ("estimation", "C_star * (rho", "0.99 * C_star * (rho"),
    "lemma_15_repaired": ("one_step_back", "(A * on_data +", "(on_data +"),
    "lemma_34_repaired": ("l_step_back", "(C**2 if repaired", "(C**2 / 2 if repaired"),
    "lemma_44_repaired": ("l_step_back", "B**2 * C**2 + 2", "B**2 * C + 2"),
    "lemma_22_sharpened": ("rank", "game.horizon * d / game", "d / 2 / game"),
    "lemma_12_repaired": ("error_to_gap", "tc.le(gap, steps_left", "tc.le(50 * gap, steps_left"),
    "lemma_39_polynomial_repaired": ("known_model", "N ** (1 / 4)", "N ** (1 / 5)"),
    "equation_5": ("spectral_objective", "penalty = p @ (p *", "penalty = p @ (1 *"),
    "equation_21": ("kernels", "kernel = (psi * P)", "kernel = (psi * 1)"),
    "equation_34": ("elbo", "- tc.kl(q, prior)\n", "+ tc.kl(q, prior)\n"),
    "remark_32_matern": ("kernels", "np.arange(1, m + 1) ** 2", "np.arange(1, m + 1) ** 3"),
    "definition_25": ("moment_matching", "pooled = true.sum(axis=0)", "pooled = true[0]"),
    "definition_3_repaired": (
        "equilibrium_notions",
        'i, concept, "joint")',
        'i, concept, "state")',
    ),
    "theorem_21_exponents": ("derivations", "H**3 * d**2 * root(N)", "H**4 * d**2 * root(N)"),
}


@pytest.fixture(scope="module")
def falsified(tmp_path_factory):
    folder = tmp_path_factory.mktemp("falsified") / "low_rank"
    shutil.copytree(load_paper("low-rank").path, folder)
    for module, true, false in FALSE_VARIANTS.values():
        file = folder / f"{module}.py"
        code = file.read_text(encoding="utf-8")
        assert code.count(true) == 1, f"{file.name} no longer holds {true!r} once"
        file.write_text(code.replace(true, false), encoding="utf-8")
    return {claim.name: claim for claim in load_paper(folder).claims}


@pytest.mark.parametrize("name", FALSE_VARIANTS)
def test_a_false_variant_is_refuted(falsified, name):
    claim = falsified[name]
    assert tc.check(claim, effort="standard").verdict == "refuted"

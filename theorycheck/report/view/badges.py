"""Verdicts in a word or two, with the tone that they are shown in."""

from theorycheck.findings.standing import PaperResult, worst
from theorycheck.report.view.model import Badge
from theorycheck.results import ClaimResult, StudyResult

_STUDY_TONES = {
    "inconsistent": "suspicious",
    "error": "error",
    "no power": "inconclusive",
    "consistent": "survived",
}


def claim_badge(claim: ClaimResult) -> Badge:
    if claim.is_untested:
        return Badge(f"{'step ' * (claim.scope == 'step')}survived, untested", "inconclusive")
    if claim.scope == "statement":
        return Badge(claim.verdict, claim.verdict)
    return Badge(f"step {claim.verdict}", "step" if claim.verdict == "refuted" else claim.verdict)


def study_badge(study: StudyResult) -> Badge:
    outcome = "error" if study.error else study.outcome
    return Badge(f"study: {outcome}", _STUDY_TONES[outcome])


def standing_badge(result: PaperResult) -> Badge:
    return Badge(result.standing.words, result.standing.tone)


def cell(result: PaperResult, *readings: str) -> list[Badge]:
    """The worst verdict on the statement, then on its steps and of its studies.

    A step or a study that passed is shown only where there is nothing else to show.
    """
    badges = []
    for scope in ("statement", "step"):
        claims = [c for c in result.claims if c.scope == scope and result.column_of(c) in readings]
        if any(c.reading_kind == "repaired" and c.verdict == "survived" for c in claims):
            # A repair that is shown to fall short says nothing against the one that is offered.
            claims = [c for c in claims if not c.verdict == c.expect == "refuted"]
        if claims:
            alike = [claim for claim in claims if claim.verdict == worst(claims)]
            alike = [claim for claim in alike if claim.is_untested] or alike
            badge = claim_badge(alike[0])
            if badge.text == "refuted" and all(map(result.is_variant, alike)):
                badge = Badge("variant refuted", "step")
            share = f", {len(alike)} of {len(claims)}" if len(alike) < len(claims) else ""
            qualified = all(
                c.reading_kind == "qualified" and c.verdict != "survived" for c in alike
            )
            badges.append(Badge(badge.text + "†" * qualified + share, badge.tone))
    if studies := [
        study_badge(study) for study in result.studies if result.column_of(study) in readings
    ]:
        tones = list(_STUDY_TONES.values())
        badges.append(min(studies, key=lambda badge: tones.index(badge.tone)))
    return badges[:1] + [badge for badge in badges[1:] if badge.tone != "survived"]

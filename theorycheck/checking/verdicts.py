"""Turn a search into a verdict."""

import math
import random
import traceback
import warnings
from pathlib import Path

import numpy as np
from msgspec.structs import replace

from theorycheck.arithmetic import exact_mode
from theorycheck.checking import reasons, scripts
from theorycheck.checking.archive import ENOUGH_INSTANCES
from theorycheck.checking.examining import Evidence, Refuted
from theorycheck.checking.measuring import Measure
from theorycheck.checking.power import power_of
from theorycheck.checking.probe import ClaimFailed
from theorycheck.checking.search import Search
from theorycheck.checking.settings import Settings
from theorycheck.checking.shrinking import smallest_and_worst
from theorycheck.claims import witnesses
from theorycheck.claims.loading import activate
from theorycheck.claims.paper import Claim
from theorycheck.errors import InputError
from theorycheck.results import ClaimResult, Example, Kind, Verdict


def blank_result(claim: Claim, verdict: Verdict, reason: str) -> ClaimResult:
    """A result that holds only what the paper's file says."""
    return ClaimResult(
        name=claim.name,
        label=claim.label,
        reading=claim.reading,
        scope=claim.scope,
        description=claim.description,
        tex=claim.tex,
        uses=claim.uses,
        expect=claim.expect,
        source=claim.source,
        place=claim.place,
        domains={name: domain.describe() for name, domain in claim.space.variables.items()},
        verdict=verdict,
        reason=reason,
    )


def _kind(measures: list[Measure]) -> Kind | None:
    if any(found.is_hidden for found in measures):
        return "hidden constant"
    for found in measures:
        if found.about:
            return found.about
    if any(found.relation.comparison != "==" for found in measures):
        return "inequality"
    return "identity" if measures else None


def _with_coverage(result: ClaimResult, search: Search) -> ClaimResult:
    measures = [part.latest for part in search.archive.parts]
    return replace(
        result,
        kind=_kind(measures or [found for parts in search.supplied for found in parts]),
        evaluations=search.probe.evaluations,
        counts=search.probe.counts,
        ranges=search.probe.ranges,
        ladders=result.ladders or search.ladders,
        exhaustive=search.is_exhaustive and not any(found.is_sampled for found in measures),
    )


def _with_witness(result: ClaimResult, claim: Claim, evidence: Evidence) -> ClaimResult:
    certificate = evidence.certificate
    return replace(
        result,
        found_by=evidence.found_by,
        witness=witnesses.write(claim.space, evidence.instance),
        sides=certificate.sides() if certificate.entries else None,
    )


def _best_constant(evidence: Evidence) -> float | None:
    if not evidence.certificate.entries:
        return None
    entry = evidence.certificate.closest
    ratio = entry.approximate_ratio()
    return ratio if 0 < ratio < math.inf and entry.relation.comparison != "==" else None


def _refutation(search: Search, evidence: Evidence) -> ClaimResult:
    claim, worst = search.claim, evidence
    if evidence.point and not search.is_exhaustive:
        try:
            evidence, worst = smallest_and_worst(
                search.examiner, evidence, max(search.budget / 2, 300)
            )
        except ClaimFailed:
            # The claim's code fails elsewhere, but the counterexample stands.
            worst = evidence
    result = _with_witness(blank_result(claim, "refuted", ""), claim, evidence)
    result.trials, result.limit = evidence.trials, evidence.limit
    if evidence.trials:
        result.evidence, result.no_script = "statistical", "it rests on random trials"
    elif evidence.limit:
        result.evidence, result.no_script = "limit", "it rests on a limit, which SymPy took"
        result.ladders = [evidence.ladder] if evidence.ladder else []
    else:
        result.evidence = evidence.certificate.evidence
        witness = witnesses.write(claim.space, worst.instance)
        result.worst = Example(witness=witness, sides=worst.certificate.sides())
        result.best_constant = _best_constant(worst)
        result.script, result.no_script = scripts.script_for(claim, evidence.instance)
    result = _with_coverage(result, search)
    result.reason = reasons.for_refutation(result)
    if claim.argued:
        result.verdict, result.evidence = "suspicious", None
        result.script = result.no_script = None
    return result


def _failure(claim: Claim, failure: ClaimFailed) -> ClaimResult:
    error = failure.__cause__
    assert error is not None
    frames = traceback.extract_tb(error.__traceback__)
    lines = ["Traceback (most recent call last):"]
    for frame in frames:
        if Path(frame.filename).parent != Path(__file__).parent or frame is frames[-1]:
            lines.append(
                f'  File "{Path(frame.filename).name}", line {frame.lineno}, in {frame.name}'
            )
            lines.append(f"    {frame.line}")
    message = f"{type(error).__name__}: {error}"
    result = blank_result(claim, "error", f"The claim's code failed with {message}")
    result.traceback = "\n".join([*lines, message])
    try:
        with exact_mode():
            instance = witnesses.snapped(claim.space, failure.instance, witnesses.faithfully)
        result.witness = witnesses.write(claim.space, instance)
    except (KeyError, ValueError, ArithmeticError):
        # There was no instance, or the claim overwrote it.
        result.witness = None
    return result


def _survival(search: Search) -> ClaimResult:
    claim, archive, checked = search.claim, search.archive, search.spot_check()
    result = blank_result(claim, "survived", "")
    margins = []
    for index, part in enumerate(archive.parts):
        if part.closest:
            supplied = [parts[index] for parts in search.supplied if index < len(parts)]
            holding = [found for found in supplied if not (found.fails or found.is_sampled)]
            found = max([part.closest.measure, *holding], key=Measure.score)
            found = search.jury.finalists.get(index, found)
            exactly = checked.get(index) if found is part.closest.measure else None
            result.power.append(power_of(index, found, exactly))
            if found.is_hidden and math.isfinite(found.ratio):
                result.best_constant = max(result.best_constant or 0, found.ratio)
            elif not found.is_hidden:
                margins.append(found.margin(0))
    result.slack = max(-max(margins), 0.0) + 0.0 if margins else None
    pairs = [(found.small, found.large) for _, found in archive.sample]
    result.scatter = [(float(f"{small:.4g}"), float(f"{large:.4g}")) for small, large in pairs]
    result.no_exact_run = search.examiner.obstacle or None
    judged = [part.most_useful.measure for part in archive.parts if part.most_useful]
    supplied = [found for parts in search.supplied for found in parts]
    if len(archive.different) < (1 if search.is_exhaustive else ENOUGH_INSTANCES):
        result.verdict = "inconclusive"
    elif judged and not any(found.beats_trivial for found in judged + supplied):
        result.verdict = "vacuous"
    return result


def _outcome(search: Search) -> ClaimResult:
    claim = search.claim
    try:
        search.run()
        if search.probe.undefined_by and not search.probe.counts.valid:
            raise search.probe.undefined_by
        result = _with_coverage(_survival(search), search)
    except Refuted as refuted:
        return _refutation(search, refuted.evidence)
    except ClaimFailed as failure:
        return _with_coverage(_failure(claim, failure), search)
    if suspicion := search.examiner.suspicion or search.growth:
        result = _with_witness(replace(result, verdict="suspicious", power=[]), claim, suspicion)
        result.best_constant = max(suspicion.ladder.ratios) if suspicion.ladder else None
        result.reason = reasons.for_suspicion(suspicion.ladder, suspicion.certificate.why)
    else:
        result.reason = reasons.for_coverage(result)
    return result


def _proof(claim: Claim) -> str:
    import sympy

    assert claim.proof is not None
    difference = claim.proof()
    for term in (
        difference if isinstance(difference, list | tuple | sympy.MatrixBase) else [difference]
    ):
        if sympy.expand(term) != 0 and sympy.simplify(term) != 0:
            raise ValueError(f"the proof's expression does not reduce to 0: {term}")
    return " ".join((claim.proof.__doc__ or "SymPy reduces the difference to 0.").split())


def check_chunk(claim: Claim, settings: Settings, index: int) -> ClaimResult:
    """Search one chunk. Raises InputError if the claim is malformed."""
    activate(claim.paper)
    # A body that draws from the global generators must still give one answer for one seed.
    np.random.seed(settings.seeds(claim, index)[1] ^ index ^ settings.seed % 2**32)
    random.seed(str(settings.seeds(claim, index)))
    with warnings.catch_warnings(), np.errstate(all="ignore"):
        warnings.simplefilter("ignore")
        try:
            result = _outcome(Search(claim, settings, index))
            if claim.proof and index == 0 and result.verdict == "survived":
                result.proof = _proof(claim)
        except InputError:
            raise
        except Exception as error:
            failure = ClaimFailed({})
            failure.__cause__ = error
            result = _failure(claim, failure)
    if claim.argued and result.verdict == "suspicious":
        result.reason += f" Argued in prose, and not checked by machine: {claim.argued}"
    return result

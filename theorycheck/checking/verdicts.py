"""Turn what the search and the judge found into a result."""

import math
import random
import traceback
from pathlib import Path

import numpy as np
from msgspec.structs import replace

from theorycheck.arithmetic import exact_mode
from theorycheck.checking import reasons
from theorycheck.checking.inquiry import Case, Inquiry
from theorycheck.checking.parting import where_they_part
from theorycheck.checking.power import power_of
from theorycheck.checking.settings import Settings
from theorycheck.claims import witnesses
from theorycheck.claims.loading import activate, users_line
from theorycheck.claims.paper import Claim
from theorycheck.decide.certificate import Certificate
from theorycheck.decide.plain_run import in_numpy
from theorycheck.errors import InputError
from theorycheck.results import ClaimResult, Example, Kind, Verdict
from theorycheck.scripts.writing import script_for
from theorycheck.search.archive import ENOUGH_INSTANCES
from theorycheck.search.measuring import Measure
from theorycheck.search.probe import Failure
from theorycheck.search.stages import Search

#: A traceback leaves out the frames in these folders, which only called the claim.
_CALLERS = [Path(__file__).parents[1] / name for name in ("checking", "decide", "search")]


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
        ladders=result.ladders or search.ladders.found,
        exhaustive=search.is_exhaustive and not any(found.is_sampled for found in measures),
    )


def _with_witness(result: ClaimResult, case: Case) -> ClaimResult:
    certificate = case.certificate
    has_sides = certificate.entries and (certificate.trials or not certificate.question.trial)
    return replace(
        result,
        found_by=case.candidate.found_by,
        witness=witnesses.write(certificate.question.claim.space, case.candidate.instance),
        sides=certificate.sides() if has_sides else None,
        remarks=[reasons.beyond_range(name, end) for name, end in certificate.beyond.items()],
    )


def _best_constant(certificate: Certificate) -> float | None:
    entry = certificate.closest
    ratio = entry.approximate_ratio()
    return ratio if 0 < ratio < math.inf and entry.relation.comparison != "==" else None


def _refutation(inquiry: Inquiry, smallest: Case, worst: Case) -> ClaimResult:
    claim, certificate = inquiry.claim, smallest.certificate
    result = _with_witness(blank_result(claim, "refuted", ""), smallest)
    result.trials, result.limit = certificate.trials, certificate.limit
    if certificate.limit and smallest.candidate.ladder:
        result.ladders = [smallest.candidate.ladder]
    elif not certificate.trials:
        witness = witnesses.write(claim.space, worst.candidate.instance)
        result.worst = Example(witness=witness, sides=worst.certificate.sides())
        result.best_constant = _best_constant(worst.certificate)
    result.remarks += [reasons.SIMULATED] * certificate.run.has_simulated
    result = _with_coverage(result, inquiry.search)
    result.reason = reasons.for_refutation(result)
    if claim.argued:
        result.verdict = "suspicious"
    else:
        result.evidence = certificate.evidence
        result.script, result.no_script = script_for(certificate)
    return result


def _suspicion(inquiry: Inquiry, case: Case) -> ClaimResult:
    certificate, ladder = case.certificate, case.candidate.ladder
    result = _with_witness(replace(_survival(inquiry), verdict="suspicious", power=[]), case)
    result.best_constant = max(ladder.ratios) if ladder else None
    if certificate.status == "disputed":
        result.reason = reasons.for_dispute(certificate.why, where_they_part(certificate))
    else:
        result.reason = reasons.for_suspicion(ladder, certificate.why)
    result.reason = " ".join([result.reason, *result.remarks])
    return result


def _failure(claim: Claim, failure: Failure) -> ClaimResult:
    error = failure.error
    if isinstance(error, InputError):
        raise InputError(f"{users_line(error) or claim.place}: claim {claim.name}: {error}")
    frames = traceback.extract_tb(error.__traceback__)
    lines = ["Traceback (most recent call last):"]
    for frame in frames:
        if Path(frame.filename).parent not in _CALLERS or frame is frames[-1]:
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


def _survival(inquiry: Inquiry) -> ClaimResult:
    search, archive = inquiry.search, inquiry.search.archive
    result = blank_result(inquiry.claim, "survived", "")
    margins = []
    for index, part in enumerate(archive.parts):
        if part.closest:
            supplied = [parts[index] for parts in search.supplied if index < len(parts)]
            holding = [found for found in supplied if not (found.fails or found.is_sampled)]
            found = max([part.closest.measure, *holding], key=Measure.score)
            found = search.nominees.closest.get(index, found)
            exactly = inquiry.spot_checks.get(part.closest.point)
            result.power.append(
                power_of(index, found, exactly if found is part.closest.measure else None)
            )
            if found.is_hidden and math.isfinite(found.ratio):
                result.best_constant = max(result.best_constant or 0, found.ratio)
            elif not found.is_hidden:
                margins.append(found.margin(0))
    result.slack = max(-max(margins), 0.0) + 0.0 if margins else None
    pairs = [(found.small, found.large) for _, found in archive.sample]
    result.scatter = [(float(f"{small:.4g}"), float(f"{large:.4g}")) for small, large in pairs]
    result.no_exact_run = inquiry.obstacle or None
    if inquiry.edge:
        witness = witnesses.write(inquiry.claim.space, inquiry.edge.candidate.instance)
        result.remarks = [reasons.at_edge(witness)]
    judged = [part.most_useful.measure for part in archive.parts if part.most_useful]
    supplied = [found for parts in search.supplied for found in parts]
    if len(archive.different) < (1 if search.is_exhaustive else ENOUGH_INSTANCES):
        result.verdict = "inconclusive"
    elif judged and not any(found.beats_trivial for found in judged + supplied):
        result.verdict = "vacuous"
    result = _with_coverage(result, search)
    return replace(result, reason=reasons.for_coverage(result))


def _outcome(inquiry: Inquiry) -> ClaimResult:
    if first := inquiry.refutation():
        # The counterexample stands even if the claim's code fails elsewhere.
        return _refutation(inquiry, *inquiry.smallest_and_worst(first))
    probe = inquiry.probe
    if failure := probe.failure or (None if probe.counts.valid else probe.undefined_by):
        return _with_coverage(_failure(inquiry.claim, failure), inquiry.search)
    case = inquiry.doubt or inquiry.growth or inquiry.edge_everywhere()
    return _suspicion(inquiry, case) if case else _survival(inquiry)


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
    with in_numpy():
        try:
            result = _outcome(Inquiry(claim, settings, index))
            if claim.proof and index == 0 and result.verdict == "survived":
                result.proof = _proof(claim)
        except InputError:
            raise
        except Exception as error:
            result = _failure(claim, Failure(error, {}))
    if claim.argued and result.verdict == "suspicious":
        result.reason += f" Argued in prose, and not checked by machine: {claim.argued}"
    return result

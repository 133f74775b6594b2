"""Turn what the search and the judge found into a result."""

import math
from pathlib import Path

from msgspec.structs import replace

from theorycheck import anonymity
from theorycheck.arithmetic import exact_mode
from theorycheck.checking import reasons
from theorycheck.checking.gaps import gaps_of
from theorycheck.checking.inquiry import Inquiry
from theorycheck.checking.ledger import Case
from theorycheck.checking.members import members_of
from theorycheck.checking.parting import where_they_part
from theorycheck.checking.polishing import plainest_and_worst
from theorycheck.checking.power import power_of
from theorycheck.checking.regularities import pattern_of
from theorycheck.checking.truncation import coarse_settings
from theorycheck.claims import witnesses
from theorycheck.claims.loading import users_line
from theorycheck.claims.paper import Claim
from theorycheck.decide.certificate import Certificate
from theorycheck.errors import InputError
from theorycheck.results import ClaimResult, Example, Kind, Sides, Verdict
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
        symbols=claim.symbols,
        side_names=claim.side_names,
        verdict=verdict,
        reason=reason,
    )


def _kind(search: Search) -> Kind | None:
    measures = [part.latest for part in search.archive.parts]
    measures = measures or [found for parts in search.supplied for found in parts]
    if any(found.is_hidden for found in measures):
        return "hidden constant"
    for found in measures:
        if found.about:
            return found.about
    if any(found.relation.comparison != "==" for found in measures):
        return "inequality"
    return "identity" if measures else None


def with_coverage(result: ClaimResult, search: Search) -> ClaimResult:
    return replace(
        result,
        kind=_kind(search),
        evaluations=search.probe.evaluations,
        counts=search.probe.counts,
        no_tape=search.no_tape,
        ranges=search.probe.ranges,
        ladders=result.ladders or search.ladders.found,
        exhaustive=search.is_exhaustive and not any(p.has_sampled for p in search.archive.parts),
    )


def _sides(certificate: Certificate) -> Sides:
    is_compound = certificate.closest.fails and certificate.closest.relation.is_compound
    in_words = reasons.for_compound(certificate) if is_compound else ""
    return replace(certificate.sides(), in_words=in_words)


def _with_witness(result: ClaimResult, case: Case) -> ClaimResult:
    certificate = case.certificate
    has_sides = certificate.entries and (certificate.trials or not certificate.question.trial)
    witness = witnesses.write(certificate.question.claim.space, case.candidate.instance)
    members = members_of(certificate.question.claim, case.candidate.instance)
    return replace(
        result,
        found_by=case.candidate.found_by,
        witness=witness,
        pattern=pattern_of({name: witness[name] for name in witness if name not in members}),
        members=members,
        sides=_sides(certificate) if has_sides else None,
        remarks=[reasons.beyond_range(name, end) for name, end in certificate.beyond.items()],
    )


def _best_constant(certificate: Certificate) -> float | None:
    entry = certificate.closest
    ratio = entry.approximate_ratio()
    return ratio if 0 < ratio < math.inf and entry.relation.comparison != "==" else None


def _noting_prose(result: ClaimResult, claim: Claim) -> ClaimResult:
    if not claim.argued:
        return result
    reason = f"{result.reason} Argued in prose, and not checked by machine: {claim.argued}"
    return replace(result, verdict="suspicious", evidence=None, reason=reason)


def refutation(smallest: Case, worst: Case, kind: Kind | None) -> ClaimResult:
    certificate = smallest.certificate
    claim = certificate.question.claim
    result = _with_witness(blank_result(claim, "refuted", ""), smallest)
    result.kind, result.evidence = kind, certificate.evidence
    result.trials, result.limit = certificate.trials, certificate.limit
    if certificate.limit and smallest.candidate.ladder:
        result.ladders = [smallest.candidate.ladder]
        if result.found_by == "search":
            result.remarks += map(reasons.if_range_is_meant, list(certificate.beyond)[:1])
    elif not certificate.trials:
        witness = witnesses.write(claim.space, worst.candidate.instance)
        result.worst = Example(witness=witness, sides=_sides(worst.certificate))
        # Where a certificate was needed, better inner points may call for a smaller constant.
        result.best_constant = None if certificate.inner else _best_constant(worst.certificate)
    if certificate.question.findings is not None:
        result.remarks.append(reasons.for_inner_search(certificate.inner))
    result.remarks += [reasons.SIMULATED] * certificate.run.has_simulated
    result.reason = reasons.for_refutation(result)
    if settings := coarse_settings(certificate):
        reason = f"{result.reason} {reasons.for_coarse_solver(settings)}"
        result = replace(result, verdict="suspicious", evidence=None, reason=reason)
    return _noting_prose(result, claim)


def with_script(result: ClaimResult, case: Case) -> ClaimResult:
    if result.verdict == "refuted":
        result.script, result.no_script = script_for(case.certificate)
    return result


def _suspicion(result: ClaimResult, case: Case, is_final: bool = True) -> ClaimResult:
    certificate, ladder = case.certificate, case.candidate.ladder
    result = _with_witness(replace(result, verdict="suspicious", power=[]), case)
    result.best_constant = max(ladder.ratios) if ladder else None
    if certificate.status == "disputed":
        place = where_they_part(certificate) if is_final else result.place
        result.reason = reasons.for_dispute(certificate.why, place)
    else:
        result.reason = reasons.for_suspicion(ladder, certificate.why)
    result.reason = " ".join([result.reason, *result.remarks])
    return _noting_prose(result, certificate.question.claim)


def failure(claim: Claim, failed: Failure) -> ClaimResult:
    error = failed.error
    if isinstance(error, InputError):
        raise InputError(f"{users_line(error) or claim.place}: claim {claim.name}: {error}")
    reason = f"The claim's code failed with {anonymity.summary(error)}"
    result = blank_result(claim, "error", reason)
    result.traceback = anonymity.stack_of(error, without=_CALLERS)
    result.unstored = anonymity.in_full(error)
    try:
        with exact_mode():
            instance = witnesses.snapped(claim.space, failed.instance, witnesses.faithfully)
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
            exactly = inquiry.ledger.spot_checks.get(part.closest.point)
            exactly = exactly if found is part.closest.measure else None
            result.power.append(power_of(index, part, found, exactly, search.swarm.peaks))
            if found.is_hidden and math.isfinite(found.ratio):
                result.best_constant = max(result.best_constant or 0, found.ratio)
            elif not found.is_hidden:
                margins.append(found.margin(0))
    result.slack = max(-max(margins), 0.0) + 0.0 if margins else None
    pairs = [(found.small, found.large) for _, found in archive.sample]
    result.scatter = [(float(f"{small:.4g}"), float(f"{large:.4g}")) for small, large in pairs]
    result.mutants, result.gaps = inquiry.mutants, gaps_of(search)
    result.no_exact_run = inquiry.ledger.obstacle or None
    if inquiry.ledger.edge:
        witness = witnesses.write(inquiry.claim.space, inquiry.ledger.edge.candidate.instance)
        result.remarks = [reasons.at_edge(witness)]
        for power in result.power:
            power.summary += ", with the logarithms as written" * ("largest ratio" in power.summary)
    judged = [part.most_useful.measure for part in archive.parts if part.most_useful]
    supplied = [found for parts in search.supplied for found in parts]
    if len(archive.different) < (1 if search.is_exhaustive else ENOUGH_INSTANCES):
        result.verdict = "inconclusive"
    elif judged and not any(found.beats_trivial for found in judged + supplied):
        result.verdict = "vacuous"
    result = with_coverage(result, search)
    result.reason = reasons.for_coverage(result)
    if error := inquiry.probe.divergence:
        place = users_line(error) or inquiry.claim.place
        result.remarks.append(f"Some instances were skipped: at {place}, {error}.")
        result.reason += f" {result.remarks[-1]}"
    return result


def outcome(inquiry: Inquiry) -> ClaimResult:
    search, probe = inquiry.search, inquiry.probe
    if first := inquiry.refutation():
        # The counterexample stands even if the claim's code fails elsewhere.
        smallest, worst = plainest_and_worst(inquiry, first)
        result = with_script(refutation(smallest, worst, _kind(search)), smallest)
        return with_coverage(result, search)
    if failed := probe.failure or (None if probe.counts.valid else probe.undefined_by):
        return with_coverage(failure(inquiry.claim, failed), search)
    case = (
        inquiry.ledger.doubt
        or inquiry.ledger.growth
        or inquiry.ledger.edge_everywhere(search.suspects.total)
    )
    return _suspicion(_survival(inquiry), case) if case else _survival(inquiry)


def so_far(inquiry: Inquiry) -> ClaimResult:
    """What an inquiry that is still under way has found, without its counts."""
    if case := inquiry.refuted:
        result = refutation(case, case, _kind(inquiry.search))
        return replace(result, no_script="time ran out before it was written")
    blank = blank_result(inquiry.claim, "inconclusive", "")
    case = inquiry.ledger.doubt or inquiry.ledger.growth or inquiry.unjudged()
    return _suspicion(blank, case, is_final=False) if case else blank


def cut_short(result: ClaimResult, seconds: float) -> ClaimResult:
    """What the chunks had found when the time limit ended them."""
    ran_out = f"Time ran out: it passed the time limit of {seconds:g} s."
    if result.verdict in ("refuted", "suspicious", "error"):
        return replace(
            result, reason=f"{result.reason} {ran_out}", remarks=[*result.remarks, ran_out]
        )
    tried = f" The {result.evaluations:,} instances tried by then hold no counterexample."
    reason = ran_out + tried * bool(result.evaluations)
    return replace(
        result, verdict="inconclusive", reason=reason, power=[], mutants=[], exhaustive=False
    )

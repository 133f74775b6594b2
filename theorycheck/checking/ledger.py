"""What the cases that refute nothing still say about a claim."""

from dataclasses import dataclass, replace

import numpy as np

from theorycheck.claims import witnesses
from theorycheck.claims.relations import Rejected
from theorycheck.claims.space import Instance, Point
from theorycheck.decide.certificate import Certificate
from theorycheck.decide.exact_run import exact_run
from theorycheck.decide.judge import acquit, certify
from theorycheck.decide.logarithms import generously
from theorycheck.decide.statements import Question, Trial
from theorycheck.search.candidates import Candidate
from theorycheck.search.measuring import Measure
from theorycheck.search.probe import Probe


@dataclass
class Case:
    """A candidate, and what the judge made of it."""

    candidate: Candidate
    certificate: Certificate

    @property
    def refutes(self) -> bool:
        return self.certificate.status == "violated"


class Ledger:
    def __init__(self, probe: Probe) -> None:
        self.probe = probe
        #: The first case that neither refutes the claim nor clears it, and one of growth.
        self.doubt: Case | None = None
        self.growth: Case | None = None
        #: Why exact runs fail on this claim, if they do.
        self.obstacle = ""
        #: An instance that only a logarithm below 1 in the bound makes look bad.
        self.edge: Case | None = None
        #: The exact runs at the points that were tried without a violation in floats.
        self.spot_checks: dict[Point, Certificate] = {}

    def note(self, case: Case) -> None:
        """Keep what a case that refutes nothing says about the claim."""
        candidate, certificate, counts = case.candidate, case.certificate, self.probe.counts
        if candidate.is_glaring and not self.doubt and not certificate.is_at_edge:
            case.certificate = certificate = acquit(certificate)
        if candidate.is_glaring and not self.doubt and self._absorbs_a_pole(case):
            why = "it divides by 0, which only NumPy reads as infinity; treat that case apart"
            self.doubt = Case(candidate, replace(certificate, status="unknown", why=why))
        status = certificate.status
        if status == "unknown":
            self.obstacle = certificate.why
        if certificate.is_at_edge:
            self.edge = self.edge or case
        elif status == "disputed" or (status == "unknown" and candidate.is_glaring):
            self.doubt = self.doubt or case
        elif candidate.violation and status in ("rejected", "undefined"):
            counts.valid -= 1
            setattr(counts, status, getattr(counts, status) + 1)
        elif candidate.violation:
            counts.rounding += 1
        if candidate.ladder:
            self.growth = self.growth or case
        if candidate.point and not candidate.violation:
            self.spot_checks[candidate.point] = certificate

    def _absorbs_a_pole(self, case: Case) -> bool:
        """Whether the sides are finite in NumPy alone, as with min(1, 1 / 0)."""
        found = case.candidate.violation
        if not found or case.certificate.status != "undefined":
            return False
        try:
            with np.errstate(divide="raise"):
                self.probe.claim.run(
                    witnesses.in_floats(self.probe.claim.space, case.candidate.instance)
                )
        except FloatingPointError as error:
            return "in log" not in str(error) and abs(found.small) + abs(found.large) < 1e300
        except (Exception, Rejected):
            pass
        return False

    def edge_everywhere(self, violations: int) -> Case | None:
        """What fails to the letter at nearly every instance is no edge of the domain."""
        if not self.edge or violations < 0.9 * self.probe.counts.valid:
            return None
        why = (
            "the bound is not positive at nearly any instance, unless its logarithms are read as "
            "at least 1, so check their signs"
        )
        return Case(self.edge.candidate, replace(self.edge.certificate, why=why))

    def is_at_edge(self, case: Case, found: Measure) -> bool:
        """Of a sampled statement, as far as its first few trials tell."""
        for number in range(5):
            trial = Trial(found.returned_as, 0, number)
            certificate = certify(replace(case.certificate.question, trial=trial, findings=None))
            if certificate.is_at_edge:
                self.edge = self.edge or Case(case.candidate, certificate)
                return True
        return False

    def needed_constant(
        self, instance: Instance, part: int, found: Measure, is_member: bool = False
    ) -> float:
        """The floats' ratio again: exactly, and with the bound's logarithms at least 1."""
        self.probe.counts.exact_runs += 1
        # Of a sampled statement only the bound can be had exactly, from any one trial.
        trial = Trial(found.returned_as, 0, 0) if found.is_sampled else None
        written = exact_run(Question(self.probe.claim, instance, trial, is_member))
        if not written.entries:
            return found.ratio if trial or written.status in ("unknown", "sampled") else 0.0
        pairs = zip(written.entries, generously(written).entries or written.entries, strict=True)
        entry, generous = max(pairs, key=lambda pair: (pair[0].part == part, pair[0].closeness()))
        bound, raised = entry.rhs.approximately(), generous.rhs.approximately()
        allowance = bound / raised if 0 < bound < raised else 1.0
        if allowance < 0.01:
            self.edge = self.edge or Case(Candidate(instance), written)
        return found.ratio * allowance if trial else min(generous.approximate_ratio(), 1e300)

"""The verdict on one instance. Nothing is called false unless `certify` says so."""

from dataclasses import replace

from theorycheck.arithmetic import exact_mode
from theorycheck.decide.agreement import objection, unexplained
from theorycheck.decide.certificate import Certificate
from theorycheck.decide.entries import entries_of
from theorycheck.decide.exact_run import attempt, exact_run
from theorycheck.decide.logarithms import generously
from theorycheck.decide.statements import Question


def _past_the_edge(certificate: Certificate) -> Certificate:
    """A hidden constant fails only where it also fails with its logarithms read as at least 1."""
    generous = generously(certificate)
    if not generous.entries:
        return replace(certificate, status=generous.status, why=generous.why, entries=[])
    if generous.status == "holds":
        entries = [replace(entry, fails=False) for entry in certificate.entries]
        return replace(certificate, status="holds", entries=entries, is_at_edge=True)
    # The sides that are shown, and that the plain run is held to, are those as written.
    entries = []
    with exact_mode(certificate.run, certificate.precision):
        for lasting in generous.entries:
            written = entries_of(certificate.relations[lasting.part], lasting.part)
            entry = next(each for each in written if each.index == lasting.index)
            entries.append(replace(entry, fails=lasting.fails))
    return replace(certificate, entries=entries)


def certify(question: Question) -> Certificate:
    """The status is "violated" only if the exact run finds so, and the plain run agrees."""
    certificate = exact_run(question)
    if certificate.status == "unknown" and certificate.run.has_integrated:
        # A mean with no enclosure must not hide another relation that fails.
        others = exact_run(replace(question, integrates=False))
        certificate = others if others.status == "violated" else certificate
    if any(entry.fails and entry.relation.is_hidden for entry in certificate.entries):
        certificate = _past_the_edge(certificate)
    if certificate.status == "violated" and (why := objection(certificate)):
        return replace(certificate, status="disputed", why=why)
    return certificate


def acquit(certificate: Certificate) -> Certificate:
    """Where floats saw a violation and the exact run sees none, rounding has to be the cause."""
    if certificate.status == "holds" and certificate.run.has_rounded_data:
        run = replace(certificate.run, trusts_simulation=True)
        trusting = attempt(certificate.question, run, certificate.precision)
        if trusting.status == "violated" and not trusting.closest.relation.is_hidden:
            doubt = "it is small beside the simulation's largest numbers, and may be their rounding"
            if run.has_integrated:
                doubt = "the enclosure of an integral is too wide to tell the sides apart"
            return replace(certificate, status="unknown", why=doubt)
    why = None if certificate.status == "violated" else unexplained(certificate)
    return replace(certificate, status="disputed", why=why) if why else certificate

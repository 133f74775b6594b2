"""`theorycheck try`: one claim at the user's own values."""

import json
import re
from itertools import accumulate
from typing import Any

import click
import numpy as np

from theorycheck.arithmetic.text import MAX_DEPTH, TOO_DEEP, quoted
from theorycheck.checking.parting import where_they_part
from theorycheck.checking.reasons import for_dispute
from theorycheck.claims import witnesses
from theorycheck.claims.loading import load_paper
from theorycheck.claims.paper import Claim
from theorycheck.claims.space import Instance
from theorycheck.cli._claims import assignments, find_entry
from theorycheck.decide.certificate import Certificate
from theorycheck.decide.judge import certify
from theorycheck.decide.recompiling import recompiled
from theorycheck.decide.statements import Question
from theorycheck.errors import InputError

_NO_SIDES = {
    "rejected": "These values do not meet the claim's hypotheses.",
    "undefined": "The claim is undefined at these values.",
    "sampled": "The trial has too many outcomes to enumerate; add these values to the claim's "
    "`examples`, and `check` will test them on samples.",
}


def _value(text: str, depth: int) -> Any:
    """ "1,2;3,4" or "[[1,2],[3,4]]" as nested lists of text, at least `depth` deep."""
    if "[" not in text and ";" in text:
        text = "[[" + text.replace(";", "],[") + "]]"
    elif "[" not in text and "," in text:
        text = f"[{text}]"
    value = json.loads(re.sub(r"[^\[\],\s]+", lambda number: json.dumps(number[0]), text))
    while np.array(value, dtype=object).ndim < depth:
        value = [value]
    return value


def _instance(claim: Claim, words: tuple[str, ...]) -> Instance:
    given: dict[str, Any] = {}
    for word in words:
        path, _, text = word.partition("=")
        if max(accumulate((c == "[") - (c == "]") for c in text), default=0) >= MAX_DEPTH:
            raise claim.complaint(f"{path}: {TOO_DEEP}")
        depth = len(claim.space.arrays[path].shape) if path in claim.space.arrays else 0
        *owners, name = path.split(".")
        holder = given
        try:
            for owner in owners:
                holder = holder.setdefault(owner, {})
            holder[name] = _value(text, depth)
        except (ValueError, TypeError, AttributeError):
            hint = "write it like n=3 or p=29/50,21/50"
            raise InputError(f"cannot read {quoted(word)}; {hint}") from None
    try:
        return witnesses.read(recompiled(claim).space, given)
    except InputError as error:
        raise claim.complaint(error) from None


def _report(certificate: Certificate) -> None:
    for entry in certificate.entries:
        sides = certificate.sides(entry)
        where = f" at entry {sides.entry}" if sides.entry else ""
        if sides.relation == "lesssim" and not entry.fails:
            outcome = f"needs a constant of {entry.approximate_ratio():.6g} or more"
        else:
            outcome = "FAILS" if entry.fails else "holds"
        click.echo(f"left {sides.relation} right {outcome}{where}")
        click.echo(f"  left  = {sides.lhs}\n  right = {sides.rhs}")
    for word in assignments(certificate.sides().quantities):
        click.echo("  " + word.replace("=", " = ", 1))
    if certificate.status == "violated":
        click.echo(f"These values are a counterexample ({certificate.evidence} arithmetic).")
    elif certificate.status == "disputed":
        click.echo(for_dispute(certificate.why, where_they_part(certificate)))
    elif certificate.is_at_edge:
        click.echo("No counterexample: it holds with the bound's logarithms read as at least 1.")


@click.command("try")
@click.argument("paper", metavar="PAPER")
@click.argument("name", metavar="CLAIM")
@click.argument("words", nargs=-1, metavar="[VARIABLE=VALUE]...")
def command(paper: str, name: str, words: tuple[str, ...]) -> None:
    """Evaluate one claim exactly at an instance that you give.

    \b
    A number is 3, 0.58 or 29/50.     A vector is p=29/50,21/50.
    A matrix is 'M=1,0;0,1', and any array is 'M=[[1,0],[0,1]]'.
    Sizes that the arrays reveal may be left out.
    """
    claim = find_entry(load_paper(paper), name)
    if not isinstance(claim, Claim):
        raise InputError(f"{name} is a study; run it with `theorycheck check`")
    certificate = certify(Question(claim, _instance(claim, words)))
    if certificate.entries:
        _report(certificate)
    elif certificate.status == "unknown":
        raise claim.complaint(f"the exact run could not finish: {certificate.why}")
    else:
        click.echo(_NO_SIDES[certificate.status])

"""The command that replays one claim or study."""

import shlex

from theorycheck.results import ClaimResult, Results, StudyResult


def replay_command(check: ClaimResult | StudyResult, results: Results) -> str:
    """It writes to a folder of its own, to leave alone the report that it came from."""
    origin = results.carried_over.get(check.name, results)
    paper = results.argument or results.paper
    words = ["theorycheck", "check", f"./{paper}" if paper.startswith("-") else paper]
    words += ["-k" if _singles_out(check, results) else "--only", check.name]
    words += ["--effort", origin.effort, "--seed", str(origin.seed)]
    if origin.search_only:
        words.append("--search-only")
    if origin.game is not None:
        words += ["--game", origin.game]
    if origin.horizon is not None:
        words += ["--horizon", str(origin.horizon)]
    for name, value in origin.options.items():
        words += ["--set", f"{name}={value}"]
    return shlex.join([*words, "--out", "replay"])


def _singles_out(check: ClaimResult | StudyResult, results: Results) -> bool:
    """Whether -k, which matches any part of a name or a label, would find this check alone."""
    if results.not_run:
        return False
    checks: list[ClaimResult | StudyResult] = [*results.claims, *results.studies]
    others = [f"{other.name}\n{other.label}" for other in checks if other is not check]
    return not any(check.name.casefold() in other.casefold() for other in others)

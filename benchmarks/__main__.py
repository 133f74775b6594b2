"""Runs the benchmark modules in this folder, and prints each figure beside its peer."""

import os
import platform
from importlib import import_module
from pathlib import Path

import click

from benchmarks.measure import Figure
from theorycheck.runs.audit import available_cores
from theorycheck.runs.processes import WORKER_ENVIRONMENT

#: Found without importing them, so that one benchmark can run without the others' peers.
NAMES = sorted(
    file.stem
    for file in Path(__file__).parent.glob("[!_]*.py")
    if "\ndef run(" in file.read_text(encoding="utf-8")
)


@click.command()
@click.argument("names", nargs=-1, type=click.Choice(NAMES))
def main(names: tuple[str, ...]) -> None:
    """Run the named benchmarks, or all of them. Use a machine that is doing nothing else."""
    # One thread for us and for the peers alike. This must come before NumPy is imported.
    os.environ.update(WORKER_ENVIRONMENT)
    machine = f"{platform.system()} {platform.machine()}, {available_cores()} cores"
    click.echo(f"{machine}, Python {platform.python_version()}")
    for name in names or NAMES:
        module = import_module(f"benchmarks.{name}")
        summary = (module.__doc__ or "").strip().partition("\n")[0]
        click.secho(f"\n{name}: {summary}", bold=True)
        for figure in module.run():
            click.echo(line(figure))


def line(figure: Figure) -> str:
    text = f"  {figure.name:<52} {amount(figure.ours, figure.unit):>11}"
    if figure.peer is not None:
        text += f"   {figure.peer_name}: {amount(figure.peer, figure.unit)}"
        if figure.peer > 0 and figure.ours > 0:
            low, high = sorted([figure.ours, figure.peer])
            larger = "ours" if figure.ours > figure.peer else "that"
            text += f" ({larger} is {amount(high / low, '')} times as much)"
    return f"{text}   {figure.note}".rstrip()


def amount(value: float, unit: str) -> str:
    if unit == "s" and 0 < value < 1:
        value, unit = (value * 1e3, "ms") if value >= 1e-3 else (value * 1e6, "us")
    digits = f"{value:,.0f}" if value >= 100 else f"{value:.3g}"
    return f"{digits} {unit}".rstrip()


if __name__ == "__main__":
    main(prog_name="python -m benchmarks")

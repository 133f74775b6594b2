"""The `theorycheck` command. A subcommand's module is imported only when it is run."""

import os
from importlib import import_module
from typing import Any

import click

from theorycheck.cli._streams import forgiving_streams
from theorycheck.errors import InputError

#: Command to its module in this package, which holds a click command called `command`, and its
#: line in `--help`. The lines are kept here so that `--help` need not import NumPy.
COMMANDS = {
    "check": ("check", "Check a paper's claims and write its report."),
    "report": ("report", "Write the HTML and PDF report from stored results."),
    "verify": ("verify", "Re-check stored witnesses in exact arithmetic."),
    "compare": ("compare", "List the verdicts and slopes that differ between two runs."),
    "import": ("import_", "Start a file of claims from a paper's PDF, LaTeX or text."),
    "new": ("new", "Start a file of claims for a paper of your own."),
    "list": ("list_", "List a paper's claims and studies."),
    "show": ("show", "Show one claim: its statement, domains and source."),
    "try": ("try_", "Evaluate one claim exactly at an instance that you give."),
    "inspect": ("inspect", "Describe the structure of a game."),
    "solve": ("solve", "Compute a game's optimal value or an equilibrium."),
    "learn": ("learn", "Run a learning algorithm on a game."),
}

#: The shell's status for Ctrl-C. Click's own, 1, would read as "an unexpected verdict".
INTERRUPTED = 130


class BadInput(click.ClickException):
    """An `InputError` as click shows it: the message alone."""

    exit_code = 2


class LazyGroup(click.Group):
    """The commands of `COMMANDS`, with the output and exit statuses that all of them share."""

    def main(self, *arguments: Any, **settings: Any) -> Any:
        if os.environ.get("NO_COLOR"):
            settings["color"] = False
        with forgiving_streams():
            return super().main(*arguments, **settings)

    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in COMMANDS:
            return None
        module, _ = COMMANDS[cmd_name]
        command: click.Command = import_module(f"{__name__}.{module}").command
        return command

    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        with formatter.section("Commands"):
            formatter.write_dl([(name, line) for name, (_, line) in COMMANDS.items()])

    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except InputError as error:
            raise BadInput(str(error)) from None
        except KeyboardInterrupt:
            click.echo("\nInterrupted.", err=True)
            ctx.exit(INTERRUPTED)


@click.group(cls=LazyGroup, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(package_name="theorycheck", message="theorycheck %(version)s")
def main() -> None:
    """Check the lemmas of a theory paper by computation."""

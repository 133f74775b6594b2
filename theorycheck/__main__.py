"""`python -m theorycheck` is the `theorycheck` command."""

from theorycheck.cli import main

main(prog_name="theorycheck")

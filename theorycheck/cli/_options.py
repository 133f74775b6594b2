"""Options that several commands take."""

import click


def name_value_pairs(
    ctx: click.Context, param: click.Parameter, given: tuple[str, ...]
) -> dict[str, str]:
    if not all("=" in pair for pair in given):
        raise click.BadParameter("write it as NAME=VALUE")
    return dict(pair.partition("=")[::2] for pair in given)

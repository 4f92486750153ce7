"""The `verso` command. Each subcommand imports what it needs only when it runs."""

from importlib import import_module
from typing import Any

import click

from formats.errors import BadSetting

COMMANDS = ["convert", "models", "serve", "translate"]  # each in the module of its name


class Commands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return COMMANDS

    def get_command(self, ctx: click.Context, name: str) -> click.Command | None:
        return getattr(import_module(f"{__name__}.{name}"), name) if name in COMMANDS else None

    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except BadSetting as error:
            raise click.ClickException(str(error)) from error


@click.group(
    cls=Commands,
    context_settings={"help_option_names": ["-h", "--help"]},
)
@click.version_option(package_name="verso")
def main() -> None:
    """Translate and convert documents on your own machines, keeping their layout."""

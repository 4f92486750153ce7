"""The `verso` command. Each subcommand imports what it needs only when it runs."""

from typing import Any

import click

from formats.errors import BadSetting
from translator_site.cli.models import models
from translator_site.cli.serve import serve
from translator_site.cli.translate import translate


class Commands(click.Group):
    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except BadSetting as error:
            raise click.ClickException(str(error)) from error


@click.group(
    cls=Commands,
    commands=[models, serve, translate],
    context_settings={"help_option_names": ["-h", "--help"]},
)
@click.version_option(package_name="verso")
def main() -> None:
    """Translate documents on your own machines, keeping their layout."""

"""The `verso` command. Each subcommand imports what it needs only when it runs."""

import click

from translator_site.cli.models import models
from translator_site.cli.serve import serve
from translator_site.cli.translate import translate


@click.group(commands=[models, serve, translate], context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(package_name="verso")
def main() -> None:
    """Translate documents on your own machines, keeping their layout."""

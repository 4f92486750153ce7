"""`verso serve`: the whole site on one machine."""

import os

import click


@click.command()
@click.option("--host", default="127.0.0.1", show_default=True, help="Use 0.0.0.0 to serve other machines.")
@click.option("--port", default=8000, show_default=True, type=click.IntRange(0, 65535))
@click.option("--model", default="", envvar="VERSO_MODEL", help="Use this model for every direction.")
def serve(host: str, port: int, model: str) -> None:
    """Run the web site and its workers, with their data in $VERSO_HOME."""
    from translator_site.server import site

    os.environ["VERSO_MODEL"] = model
    site.run(host, port)

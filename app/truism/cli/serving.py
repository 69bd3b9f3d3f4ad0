"""The command that runs the service."""

import os
from typing import Annotated

import typer

from truism.cli import options


def serve(
    host: Annotated[str | None, typer.Option(help="The address to listen on; 127.0.0.1 unless set.")] = None,
    port: Annotated[int | None, typer.Option(help="The port to listen on; 8000 unless set.")] = None,
    workers: Annotated[int | None, typer.Option(help="Processes, each with a model of its own.")] = None,
    redis_url: Annotated[str | None, typer.Option(help="Cache in this Redis, not in memory.")] = None,
    index: options.Index = None,
    model: options.Model = None,
    blocklist: options.Blocklist = None,
) -> None:
    """Serve the HTTP API and the demo page."""
    from truism.settings import read_settings, variable
    from truism.web.server import run

    flags = {"redis_url": redis_url, "index": index, "model": model, "blocklist": blocklist}
    settings = read_settings(host=host, port=port, workers=workers, **flags)
    # Workers are fresh processes, which get their settings from the environment.
    os.environ.update({variable(name): str(value) for name, value in flags.items() if value is not None})
    run(settings)

"""The truism command. Each command imports what it needs when it runs, so that --help is instant."""

import gc
import sys
from typing import Annotated

import typer

from truism import __version__
from truism.cli import asking, knowledge
from truism.cli.data import data_app
from truism.cli.indexing import index_app, patterns_app
from truism.cli.output import warn
from truism.cli.serving import serve
from truism.cli.training import model_app, reproduce, train
from truism.errors import InputError, TruismError

app = typer.Typer(
    name="truism",
    no_args_is_help=True,
    add_completion=False,
    rich_markup_mode=None,
    pretty_exceptions_enable=False,
    context_settings={"help_option_names": ["-h", "--help"]},
)
app.command()(serve)
app.add_typer(asking.commands)
app.add_typer(data_app, name="data")
app.add_typer(index_app, name="index")
app.add_typer(patterns_app, name="patterns")
app.command()(train)
app.add_typer(knowledge.commands)
app.command()(reproduce)
app.add_typer(model_app, name="model")


def _print_version(asked: bool) -> None:
    if asked:
        typer.echo(f"truism {__version__}")
        raise typer.Exit


@app.callback()
def _truism(
    _: Annotated[bool, typer.Option("--version", callback=_print_version, help="Print the version.")] = False,
) -> None:
    """Self-hosted commonsense: what a thing is like, and whether a statement is plausible."""


def main() -> None:
    gc.set_threshold(50_000)  # loading makes a million objects and no garbage
    try:
        app(prog_name="truism")
    except (TruismError, OSError) as error:
        warn(f"Error: {error}")
        sys.exit(2 if isinstance(error, InputError) else 1)

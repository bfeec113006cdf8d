"""The entry point: gathers the commands and turns expected failures into a line and a status."""

import gc
import importlib
import io
import os
import pkgutil
import sys

import typer

from deception_assets.cli import commands
from deception_assets.errors import DeceptionError, explain

app = typer.Typer(
    help="Judge baseball pitchers from Statcast data.",
    no_args_is_help=True,
    add_completion=False,
    rich_markup_mode=None,  # importing Rich would double the time of --help
    pretty_exceptions_enable=False,
)
for found in pkgutil.iter_modules(commands.__path__):
    app.add_typer(importlib.import_module(f"{commands.__name__}.{found.name}").app)


def run() -> None:
    gc.set_threshold(100_000)  # at the usual 700, a fifth of the time of big imports is collection
    # Polars gives freed memory back after half a second, and asking for it again costs a fifth of
    # an import. It reads this setting of its allocator when it is first loaded.
    os.environ.setdefault("_RJEM_MALLOC_CONF", "dirty_decay_ms:3000,muzzy_decay_ms:0")
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # we never use its others, and they spin
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="replace")  # not every encoding has every name
    try:
        app(prog_name="deception")
    except (DeceptionError, OSError) as error:
        typer.echo(f"Error: {explain(error)}", err=True)
        sys.exit(getattr(error, "exit_code", 1))
    except SystemExit as stop:
        if stop.code == 130:  # Typer's answer to Ctrl-C
            typer.echo("Interrupted. Nothing is lost: run the command again to finish.", err=True)
        raise
    finally:
        gc.freeze()  # or Python would spend half a second on collecting what it is about to drop

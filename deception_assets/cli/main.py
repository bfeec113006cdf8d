"""The entry point: gathers the commands and turns expected failures into a line and a status."""

import gc
import importlib
import io
import logging
import os
import pkgutil
import sys

import typer

from deception_assets.cli import commands
from deception_assets.cli.printing import Echo
from deception_assets.errors import DeceptionError, explain
from deception_assets.store.memory import share_memory

app = typer.Typer(
    help="Judge baseball pitchers from Statcast data.",
    no_args_is_help=True,
    add_completion=False,
    rich_markup_mode=None,  # importing Rich would double the time of --help
    pretty_exceptions_enable=False,
)
for found in pkgutil.iter_modules(commands.__path__):
    app.add_typer(importlib.import_module(f"{commands.__name__}.{found.name}").app)

log = logging.getLogger("deception_assets")


def run() -> None:
    # These settings are process-wide. benchmarks/start_up.py measures the ones that save time.
    gc.set_threshold(100_000)  # at the usual 700, a fifth of the time of big imports is collection
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # we never use its others, and they spin
    share_memory()  # the peak of a season's build is a fifth lower
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="replace")  # not every encoding has every name
    log.setLevel(logging.INFO)
    log.addHandler(echo := Echo())
    try:
        app(prog_name="deception")
    except (DeceptionError, OSError) as error:
        from deception_assets.report.fields import printable

        lines = map(printable, explain(error).splitlines())  # it may quote a name from a file
        typer.echo("Error: " + "\n".join(lines), err=True)
        sys.exit(getattr(error, "exit_code", 1))
    except SystemExit as stop:
        if stop.code == 130:  # Typer's answer to Ctrl-C
            typer.echo("Interrupted. Nothing is lost: run the command again to finish.", err=True)
        raise
    finally:
        log.removeHandler(echo)
        gc.freeze()  # or Python would spend half a second on collecting what it is about to drop

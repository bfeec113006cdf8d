"""Print what a function of `api` returns or logs."""

import logging
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING

import typer

if TYPE_CHECKING:
    from deception_assets.questions.answer import Answer


def print_answer(answer: "Answer", written: Sequence[Path] | None = None) -> None:
    """Print an answer, and then name the files that it was written to."""
    from deception_assets.report.terminal import show

    show(answer.document())
    for path in written or ():
        typer.echo(f"Wrote {path}.")


class Echo(logging.Handler):
    """Prints progress to standard output, and warnings to standard error."""

    def emit(self, record: logging.LogRecord) -> None:
        typer.echo(record.getMessage(), err=record.levelno >= logging.WARNING)

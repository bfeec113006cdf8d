"""Run servers for as long as a command lasts, and notice edits meanwhile."""

import signal
import socket
import subprocess
import sys
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, nullcontext
from pathlib import Path
from typing import Any

from watchfiles import watch

from deception_assets.errors import InputError
from deception_assets.loading import ROOT

LOOPBACK = "127.0.0.1"
# Dagster gives its webserver and its daemon a minute each. Killed sooner, it would orphan them.
STOP_SECONDS = 130


def python(module: str, *arguments: object) -> list[str]:
    return [sys.executable, "-m", module, *map(str, arguments)]


def free_port(port: int, option: str) -> int:
    """`port` if nothing listens on it; for 0, any such port."""
    try:
        with socket.create_server((LOOPBACK, port)) as probe:
            return probe.getsockname()[1]
    except OSError as error:
        raise InputError(f"Can't use port {port}: {error.strerror}. Change {option}.") from None


@contextmanager
def running(
    command: Sequence[object],
    log: Path | None = None,
    stop: signal.Signals = signal.SIGTERM,
    **options: Any,
) -> Iterator[subprocess.Popen[bytes]]:
    """A server that ends with the block, also when this process is told to end."""
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    if sys.platform == "win32":
        # SIGTERM would kill it outright and orphan its children. This reaches its whole group.
        options["creationflags"] = subprocess.CREATE_NEW_PROCESS_GROUP
        stop = signal.CTRL_BREAK_EVENT
    with log.open("ab") if log else nullcontext() as output:
        server = subprocess.Popen(
            list(map(str, command)),
            stdin=subprocess.DEVNULL,
            stdout=output,
            stderr=output,
            **options,
        )
    try:
        yield server
    finally:
        server.send_signal(stop)
        try:
            server.wait(STOP_SECONDS)
        except subprocess.TimeoutExpired:
            server.kill()


def edits(*others: Callable[[], object]) -> Iterator[bool]:
    """Every second or so, whether the package has changed, or what one of `others` returns."""
    known = [look() for look in others]
    for changes in watch(ROOT, rust_timeout=1000, yield_on_timeout=True):
        before, known = known, [look() for look in others]
        yield bool(changes) or known != before

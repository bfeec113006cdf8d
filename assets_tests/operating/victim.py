"""Run a command in a process that comes to harm. Forked, so that it pays for no imports."""

import itertools
import multiprocessing
import os
import signal
import sys
from dataclasses import dataclass
from pathlib import Path

import pytest

resource = pytest.importorskip("resource", reason="needs POSIX signals and limits")

FORKS = multiprocessing.get_context("forkserver")
FORKS.set_forkserver_preload(
    [__name__, "deception_assets.cli.main", "deception_assets.graph.launch"]
)
WRITES = ("os.rename", "os.remove", "os.mkdir", "shutil.rmtree", "sqlite3.connect")


@dataclass
class Harm:
    at_write: int | None = None  # send `kill` just before this change to the data folder
    at_path: str | None = None  # or before the first change whose path has this in it
    kill: int = signal.SIGKILL
    cpu_seconds: float = 0  # die wherever this much time is used up
    largest_file: int = resource.RLIM_INFINITY


class Victim:
    def __init__(self, root: Path, *args, **harm):
        env = os.environ | {"DECEPTION_DATA": str(root)}
        self._output, sender = FORKS.Pipe(duplex=False)
        self._process = FORKS.Process(target=_run, args=(env, args, Harm(**harm), sender))
        self._process.start()
        sender.close()

    def wait(self) -> int:
        with os.fdopen(os.dup(self._output.fileno())) as stream:
            self.output = stream.read()
        self._process.join()
        assert "Traceback" not in self.output, self.output
        return self._process.exitcode

    def succeed(self) -> "Victim":
        assert self.wait() == 0, self.output
        return self


def _run(env, args, harm: Harm, output):
    from deception_assets.cli.main import run

    os.environ.update(env)
    for stream in (1, 2):
        os.dup2(output.fileno(), stream)
    sys.stdout = sys.stderr = os.fdopen(1, "w", buffering=1, closefd=False)
    writes = itertools.count()

    def before(event, details):
        opens = event == "open" and isinstance(details[1], str) and "w" in details[1]
        if not (opens or event in WRITES) or env["DECEPTION_DATA"] not in str(details[0]):
            return
        if next(writes) == harm.at_write or (harm.at_path and harm.at_path in str(details[0])):
            harm.at_path = None
            signal.raise_signal(harm.kill)

    sys.addaudithook(before)
    signal.signal(signal.SIGINT, signal.default_int_handler)
    signal.setitimer(signal.ITIMER_PROF, harm.cpu_seconds)  # unhandled, it is as sudden as a kill
    resource.setrlimit(resource.RLIMIT_FSIZE, (harm.largest_file, harm.largest_file))
    sys.argv = ["deception", *map(str, args)]
    try:
        run()
    finally:
        os.write(1, f"\n{next(writes)} writes, {sum(os.times()[:2])} s\n".encode())

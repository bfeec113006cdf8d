"""Run the real command in a process of its own."""

import os
import subprocess
import sys
import time

RUN = "from deception_assets.cli.main import run; run()"


def start(root, *args, env=None, first="", **options) -> subprocess.Popen:
    """`first` is Python to run in the same process, which saves importing everything twice."""
    return subprocess.Popen(
        [sys.executable, "-c", f"{first}\n{RUN}", *map(str, args)],
        env=os.environ | {"DECEPTION_DATA": str(root)} | (env or {}),
        stderr=subprocess.STDOUT,
        text=True,
        **{"stdout": subprocess.PIPE} | options,
    )


def finish(process, status=0) -> str:
    output = process.communicate(timeout=900)[0]
    assert process.returncode == status, output
    assert "Traceback" not in output
    return output


def wait_for(condition, seconds=300, pause=0.05):
    deadline = time.monotonic() + seconds
    while not (result := condition()):
        assert time.monotonic() < deadline, "it never happened"
        time.sleep(pause)
    return result

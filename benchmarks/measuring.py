"""Run a command in a process of its own, and measure it."""

import os
import subprocess
import sys
import time
from pathlib import Path
from typing import NamedTuple

DECEPTION = str(Path(sys.executable).with_name("deception"))


class Cost(NamedTuple):
    wall: float
    cpu: float
    peak_gb: float
    output: str

    def __str__(self) -> str:
        return f"{self.wall:7.2f} s wall {self.cpu:7.2f} s CPU {self.peak_gb:5.2f} GB"


def measure(*command: object, data: Path | None = None, **environment: str) -> Cost:
    environment |= {"DECEPTION_DATA": str(data)} if data else {}
    start = time.perf_counter()
    with subprocess.Popen(
        [str(word) for word in command],
        env=os.environ | environment,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        text=True,
    ) as process:
        assert process.stdout
        output = process.stdout.read()
        _, status, usage = os.wait4(process.pid, 0)
    if status:
        raise RuntimeError(f"{command} failed:\n{output}")
    wall = time.perf_counter() - start
    return Cost(wall, usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 2**20, output)


def deception(data: Path, *arguments: object, **environment: str) -> Cost:
    return measure(DECEPTION, *arguments, data=data, **environment)

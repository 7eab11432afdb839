"""Time and peak memory of commands."""

from __future__ import annotations

import os
import shlex
import subprocess
import sys
import time
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

Command = Sequence["str | Path"]


class Cost(NamedTuple):
    seconds: float
    megabytes: float


def cost(command: Command, folder: Path | None = None) -> Cost:
    start = time.perf_counter()
    with subprocess.Popen(command, cwd=folder, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL) as process:
        _, status, usage = os.wait4(process.pid, 0)
    if status != 0:
        sys.exit(f"error: {shlex.join(map(str, command))} failed")
    return Cost(time.perf_counter() - start, usage.ru_maxrss / 1024)


def best_of(rounds: int, *commands: Command, folder: Path | None = None) -> list[Cost]:
    """The quickest run of each command; they take turns."""
    runs = [[cost(command, folder) for command in commands] for _ in range(rounds)]
    return [min(column) for column in zip(*runs)]

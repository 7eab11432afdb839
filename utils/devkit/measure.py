# SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
"""Time and peak memory of commands."""

from __future__ import annotations

import shlex
import subprocess
import sys
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

Command = Sequence["str | Path"]


class Cost(NamedTuple):
    seconds: float
    megabytes: float
    cpu_seconds: float


# A child's peak memory starts at its parent's, so a small process does the measuring.
_MEASURE = """
import os, sys, time
quiet = [(os.POSIX_SPAWN_OPEN, stream, os.devnull, os.O_WRONLY, 0) for stream in (1, 2)]
start = time.perf_counter()
_, status, usage = os.wait4(os.posix_spawnp(sys.argv[1], sys.argv[1:], os.environ, file_actions=quiet), 0)
print(status, time.perf_counter() - start, usage.ru_maxrss, usage.ru_utime + usage.ru_stime)
"""


def cost(command: Command, folder: Path | None = None) -> Cost:
    status, seconds, kilobytes, cpu_seconds = subprocess.check_output(
        [sys.executable, "-S", "-c", _MEASURE, *command], cwd=folder
    ).split()
    if int(status) != 0:
        sys.exit(f"error: {shlex.join(map(str, command))} failed")
    return Cost(float(seconds), int(kilobytes) / 1024, float(cpu_seconds))


def best_of(rounds: int, *commands: Command, folder: Path | None = None) -> list[Cost]:
    """The quickest run of each command; they take turns."""
    runs = [[cost(command, folder) for command in commands] for _ in range(rounds)]
    return [min(column) for column in zip(*runs)]

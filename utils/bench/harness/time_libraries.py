#!/usr/bin/env python3
# SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
"""Run each library of `./dev bench link` against its plain link. Needs a GPU, and no LLVM."""

from __future__ import annotations

import argparse
import json
import os
import subprocess
import sys
import tempfile
from pathlib import Path
from statistics import median

HERE = Path(__file__).resolve().parent
KINDS = ("plain", "once")


def start_up(name: str, loading: str, rounds: int) -> str:
    results: set[str] = set()
    times: dict[str, list[list[float]]] = {kind: [] for kind in KINDS}
    for turn in range(rounds):
        for kind in KINDS[:: 1 if turn % 2 else -1]:
            command = [str(HERE / "use-library"), str(HERE / f"{name}-{kind}.so"), "1000"]
            output = subprocess.check_output(command, text=True, env={**os.environ, "CUDA_MODULE_LOADING": loading})
            values, seconds = output.splitlines()
            results.add(values)
            times[kind].append([float(word) for word in seconds.split()])
    if len(results) != 1:
        sys.exit(f"error: the results of {name} differ")
    plain, once = ([median(column) for column in zip(*times[kind])] for kind in KINDS)
    return f"{loading.lower()}: first call {once[0] / plain[0]:.3f} of {plain[0]:.3f} s, all {once[1] / plain[1]:.3f}"


def kernel_times(name: str, kernel_time: str, kind: str) -> dict[str, int]:
    with tempfile.TemporaryDirectory() as folder:
        program = [str(HERE / "use-library"), str(HERE / f"{name}-{kind}.so"), "10000000"]
        subprocess.run([kernel_time, f"--json={folder}/report", *program], check=True, capture_output=True)
        kernels = json.loads(Path(folder, "report").read_text())["builds"][0]["runs"][0]["kernels"]
    return {kernel["symbol"]: sum(kernel["times_ns"]) for kernel in kernels}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("kernel_time", help="the path of kernel-time")
    parser.add_argument("--rounds", type=int, default=21)
    args = parser.parse_args()
    for name in sorted(path.name.removesuffix("-once.so") for path in HERE.glob("*-once.so")):
        plain, once = (kernel_times(name, args.kernel_time, kind) for kind in KINDS)
        if plain.keys() != once.keys():
            sys.exit(f"error: the profiler sees other kernels in {name}")
        starts = "; ".join(start_up(name, loading, args.rounds) for loading in ("LAZY", "EAGER"))
        print(f"{name}: time in kernels {sum(once.values()) / sum(plain.values()):.3f}; {starts}", flush=True)


if __name__ == "__main__":
    main()

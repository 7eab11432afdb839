# SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
"""Times Numba kernels and their compiles, with libNVVM and with nvptx_passes. Needs a GPU, numba-cuda and the wheel."""

from __future__ import annotations

import os
import sys
import time
from dataclasses import dataclass, field
from statistics import geometric_mean, median
from typing import Any

import numpy as np
import nvptx_passes
from kernels import CASES, Case
from numba import cuda

ROUNDS, LAUNCHES, COMPILES = 9, 10, 5


@dataclass
class Build:
    kernel: Any
    compile_seconds: float
    kernel_seconds: list[float] = field(default_factory=list)


def back_end_seconds(kernel: Any) -> float:
    """From the kernel's IR to its cubin, by the calls that a first launch makes."""
    (library,) = (overload.library for overload in kernel.overloads.values())
    for name, value in vars(library).items():
        if name.endswith("_cache"):
            value.clear()
    start = time.perf_counter()
    library.get_asm_str()
    library.get_cubin()
    return time.perf_counter() - start


def build(case: Case) -> tuple[Build, Any]:
    kernel, arguments = cuda.jit(case.kernel), case.arguments()
    kernel[case.grid, case.block](*arguments)
    output = arguments[0].copy_to_host()
    return Build(kernel, median(back_end_seconds(kernel) for _ in range(COMPILES))), output


def time_launches(case: Case, builds: tuple[Build, Build]) -> None:
    arguments, start, end = case.arguments(), cuda.event(), cuda.event()
    for own in builds * ROUNDS:
        launch = own.kernel[case.grid, case.block]
        # This one keeps the GPU busy while the others are queued.
        launch(*arguments)
        start.record()
        for _ in range(LAUNCHES):
            launch(*arguments)
        end.record()
        end.synchronize()
        own.kernel_seconds.append(start.elapsed_time(end) / 1000 / LAUNCHES)


def main() -> None:
    # NVIDIA's linker would find each repeated compile in this cache.
    os.environ.setdefault("CUDA_CACHE_DISABLE", "1")
    with_libnvvm = [build(case) for case in CASES]
    nvptx_passes.enable_numba(strict=True)
    speeds, latencies = [], []
    print("| kernel | libNVVM, µs | speed-up | libNVVM's compile, ms | compile time |\n" + "| --- " * 5 + "|")
    for case, (theirs, expected) in zip(CASES, with_libnvvm):
        ours, output = build(case)
        # The compilers may fuse different products, which can change a count at the edge of a set.
        if np.mean(~np.isclose(output, expected, rtol=1e-4, atol=1e-5)) > 1e-4:
            sys.exit(f"error: {case.kernel.__name__} gives other results than with libNVVM")
        time_launches(case, (theirs, ours))
        speeds.append(median(theirs.kernel_seconds) / median(ours.kernel_seconds))
        latencies.append(ours.compile_seconds / theirs.compile_seconds)
        print(
            f"| {case.kernel.__name__} | {1e6 * median(theirs.kernel_seconds):.0f} | {speeds[-1]:.3f} "
            f"| {1e3 * theirs.compile_seconds:.0f} | {latencies[-1]:.2f} |"
        )
    print(f"| **geometric mean** | | {geometric_mean(speeds):.3f} | | {geometric_mean(latencies):.2f} |")


if __name__ == "__main__":
    main()

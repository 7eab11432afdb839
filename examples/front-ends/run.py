#!/usr/bin/env python3
# SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
"""Compiles the IR of each front end with the Python package, runs it on the GPU, and checks the result.

usage: PYTHONPATH=../python run.py zig.ll mlir.ll
"""

from __future__ import annotations

import ctypes
import math
import sys
from ctypes import byref, c_float, c_size_t, c_uint32, c_uint64, c_void_p
from pathlib import Path

import nvptx_passes
from jit import check, open_gpu


def softplus(cuda: ctypes.CDLL, cubin: bytes, values: list[float]) -> list[float]:
    module, kernel = c_void_p(), c_void_p()
    results, inputs, count = c_uint64(), c_uint64(), c_uint32(len(values))
    host = (c_float * len(values))(*values)
    size = c_size_t(ctypes.sizeof(host))
    check(cuda.cuModuleLoadData(byref(module), cubin))
    check(cuda.cuModuleGetFunction(byref(kernel), module, b"softplus"))
    for buffer in (results, inputs):
        check(cuda.cuMemAlloc_v2(byref(buffer), size))
    check(cuda.cuMemcpyHtoD_v2(inputs, host, size))
    arguments = (c_void_p * 3)(*map(ctypes.addressof, (results, inputs, count)))
    check(cuda.cuLaunchKernel(kernel, 4, 1, 1, 256, 1, 1, 0, None, arguments, None))
    check(cuda.cuMemcpyDtoH_v2(host, results, size))
    return list(host)


def main() -> None:
    cuda, cpu = open_gpu() or sys.exit("error: there is no GPU")
    values = [index / 256 - 4 for index in range(4000)]
    for name in sys.argv[1:]:
        compiled = nvptx_passes.compile({name: Path(name).read_bytes()}, cpu, cubin=True)
        for value, result in zip(values, softplus(cuda, compiled.cubin, values)):
            if not math.isclose(result, math.log1p(math.exp(value)), rel_tol=1e-5):
                sys.exit(f"error: {name} gives {result} for {value}")
        print(f"{name}: {len(values)} results are right, with {compiled.kernels['softplus'].registers} registers")


if __name__ == "__main__":
    main()

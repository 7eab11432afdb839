#!/usr/bin/env python3
# SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
"""Compiles LLVM IR to a cubin with libnvptx-passes and, if there is a GPU, launches it.

usage: jit.py [PATH/libnvptx-passes.so]
"""

from __future__ import annotations

import ctypes
import math
import sys
from ctypes import byref, c_char_p, c_float, c_int, c_size_t, c_uint64, c_void_p

IR = b"""
target triple = "nvptx64-nvidia-cuda"
declare float @__nv_expf(float)

define ptx_kernel void @exponentiate(ptr %data) {
  %thread = call i32 @llvm.nvvm.read.ptx.sreg.tid.x()
  %place = getelementptr float, ptr %data, i32 %thread
  %value = load float, ptr %place
  %result = call float @__nv_expf(float %value)
  store float %result, ptr %place
  ret void
}
"""


def compile_to_cubin(library: ctypes.CDLL, ir: bytes, *options: str) -> bytes:
    library.NVPTXPassesCompileWith.restype = library.NVPTXPassesGetCubin.restype = c_void_p
    library.NVPTXPassesGetError.restype = c_char_p
    texts = (c_char_p * len(options))(*(option.encode() for option in options))
    result = c_void_p(library.NVPTXPassesCompileWith(ir, c_size_t(len(ir)), texts, c_size_t(len(texts))))
    try:
        if error := library.NVPTXPassesGetError(result):
            raise RuntimeError(error.decode())
        size = c_size_t()
        return ctypes.string_at(library.NVPTXPassesGetCubin(result, byref(size)), size.value)
    finally:
        library.NVPTXPassesDispose(result)


def check(status: int) -> None:
    if status != 0:
        raise RuntimeError(f"CUDA error {status}")


def open_gpu() -> tuple[ctypes.CDLL, str] | None:
    """The driver, and the architecture of its first GPU."""
    try:
        cuda = ctypes.CDLL("libcuda.so.1")
    except OSError:
        return None
    if cuda.cuInit(0) != 0:
        return None
    context, major, minor = c_void_p(), c_int(), c_int()
    check(cuda.cuDevicePrimaryCtxRetain(byref(context), 0))
    check(cuda.cuCtxSetCurrent(context))
    check(cuda.cuDeviceComputeCapability(byref(major), byref(minor), 0))
    return cuda, f"sm_{major.value}{minor.value}"


def launch(cuda: ctypes.CDLL, cubin: bytes, values: list[float]) -> list[float]:
    module, kernel, data = c_void_p(), c_void_p(), c_uint64()
    host = (c_float * len(values))(*values)
    size = c_size_t(ctypes.sizeof(host))
    check(cuda.cuModuleLoadData(byref(module), cubin))
    check(cuda.cuModuleGetFunction(byref(kernel), module, b"exponentiate"))
    check(cuda.cuMemAlloc_v2(byref(data), size))
    check(cuda.cuMemcpyHtoD_v2(data, host, size))
    arguments = (c_void_p * 1)(ctypes.addressof(data))
    check(cuda.cuLaunchKernel(kernel, 1, 1, 1, len(values), 1, 1, 0, None, arguments, None))
    check(cuda.cuMemcpyDtoH_v2(host, data, size))
    return list(host)


def main() -> None:
    library = ctypes.CDLL(sys.argv[1] if sys.argv[1:] else "libnvptx-passes.so.0")
    gpu = open_gpu()
    cpu = gpu[1] if gpu else "sm_90"
    cubin = compile_to_cubin(library, IR, f"cpu={cpu}", "libdevice=auto", "optimize=1", "output=cubin")
    print(f"a cubin of {len(cubin)} bytes for {cpu}")
    if not gpu:
        print("there is no GPU to launch it on")
        return
    values = [0.0, 1.0, 2.0, -3.5]
    results = launch(gpu[0], cubin, values)
    print(f"exp of {values} is {results}")
    if not all(math.isclose(result, math.exp(value), rel_tol=1e-6) for value, result in zip(values, results)):
        sys.exit("error: that is wrong")


if __name__ == "__main__":
    main()

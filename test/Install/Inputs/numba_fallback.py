# SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
"""Which kernels enable_numba leaves to libNVVM. numba-cuda needs a GPU, so a stand-in takes its place."""

import re
import shutil
import subprocess
import sys
import unittest
from pathlib import Path
from types import SimpleNamespace
from unittest import mock

import nvptx_passes
from nvptx_passes._registers import registers_for_same_block, registers_in

SM_80 = (8, 0)


def kernel(values, call=""):
    """It takes a few more registers than it has values."""
    loads = "".join(f"%v{n} = load volatile i32, ptr addrspace(1) %p\n" for n in range(values))
    stores = "".join(f"store volatile i32 %v{n}, ptr addrspace(1) %p\n" for n in reversed(range(values)))
    declaration = call and f"declare void @{call}()"
    body = f"{loads}{stores}{call and f'call void @{call}()'}\nret void"
    return f'target triple = "nvptx64-nvidia-cuda"\n{declaration}\ndefine ptx_kernel void @k(ptr addrspace(1) %p) {{\n{body}\n}}'


class StockLibrary:
    def __init__(self, _codegen, name, ir="", stock_values=1, **members):
        self.name, self.llvm_strs, self.stock_values = name, [ir], stock_values
        self._ptx_cache, self._cubin_cache, self._linkerinfo_cache = {}, {}, {}
        self._entry_name, self._nvvm_options, self._max_registers, self._linking_files = "k", {}, None, set()
        self.use_cooperative = self.needs_cudadevrt = False
        vars(self).update(members)

    def _ensure_cc(self, cc):
        return cc or SM_80

    def _reduce_class(self):
        return type(self)

    def get_asm_strs(self, cc=None):
        return self._ptx_cache.get(self._ensure_cc(cc), ["libNVVM"])

    def get_asm_str(self, cc=None):
        return self.get_asm_strs(cc)[0]

    def get_cubin(self, cc):
        stock = nvptx_passes.compile(kernel(self.stock_values), "sm_80", cubin=True, passes="")
        return self._cubin_cache.get(cc, SimpleNamespace(code=stock.cubin, by="libNVVM"))


ptxas = Path(shutil.which("ptxas"))
major = int(re.search(r"release (\d+)", subprocess.check_output([ptxas, "--version"], text=True))[1])
numba = mock.MagicMock()
numba.codegen.CUDACodeLibrary = StockLibrary
numba.config.DUMP_ASSEMBLY = False
numba.nvvm.llvm_replace = str
numba.libs.get_libdevice.return_value = str(ptxas.parents[1] / "nvvm/libdevice/libdevice.10.bc")
numba.runtime.runtime.get_version.return_value = (major, 0)
numba.ObjectCode.from_cubin = lambda code: SimpleNamespace(code=code, by="us")
sys.modules.update(dict.fromkeys(("numba", "numba.cuda", "numba.cuda.cudadrv", "cuda", "cuda.core"), numba))


def library(ir, strict=False, **members):
    nvptx_passes.enable_numba(strict=strict)
    return numba.codegen.JITCUDACodegen._library_class(None, "blur", ir, **members)


class Fallback(unittest.TestCase):
    def falls_back(self, reason, ir, **members):
        own = library(ir, **members)
        with self.assertLogs("nvptx_passes", "WARNING") as logged:
            self.assertEqual((own.get_cubin().by, own.get_asm_str()), ("libNVVM", "libNVVM"))
        (line,) = logged.output
        self.assertRegex(line, f"libNVVM compiles blur: .*{reason}")
        with self.assertRaisesRegex(nvptx_passes.CompileError, reason):
            library(ir, strict=True, **members).get_cubin()

    def registers(self, ir, **members):
        cubin = library(ir, **members).get_cubin()
        self.assertEqual(cubin.by, "us")
        return registers_in(cubin.code)

    def test_an_ordinary_kernel_is_ours(self):
        own = library(kernel(1))
        self.assertIn(".entry k", own.get_asm_str())
        self.assertEqual((own.get_cubin().by, own._reduce_class()), ("us", StockLibrary))

    def test_ptx_for_the_caller_is_not(self):
        self.assertEqual(library(kernel(1)).get_asm_strs(), ["libNVVM"])
        self.assertEqual(library(kernel(1), _entry_name=None).get_asm_str(), "libNVVM")

    def test_reasons(self):
        self.falls_back("debug=True", kernel(1), _nvvm_options={"g": None})
        self.falls_back("cooperative", kernel(1), use_cooperative=True)
        self.falls_back("can inline: helper", kernel(1, "helper"))
        self.falls_back("Numba's runtime", kernel(1, "NRT_incref"))
        self.falls_back("linked with other files", kernel(1), _linking_files={"a.cu"})
        self.falls_back("line 1", "nonsense")

    def test_the_largest_block_is_kept(self):
        self.assertGreater(self.registers(kernel(75), stock_values=75), 75)
        self.assertLessEqual(self.registers(kernel(75)), 64)
        self.assertLessEqual(self.registers(kernel(75), _max_registers=40), 40)
        self.falls_back("a launch could fail", kernel(120))

    def test_registers(self):
        result = nvptx_passes.compile(kernel(90), "sm_90", cubin=True)
        self.assertEqual(registers_in(result.cubin), result.kernels["k"].registers)
        limits = {registers_for_same_block(count) for count in range(256)}
        self.assertEqual(sorted(limits), [64, 72, 80, 96, 128, 168, 255])

    def test_another_version_is_left_alone(self):
        with mock.patch.dict(vars(numba.codegen)):
            library(kernel(1))
            numba.codegen.JITCUDACodegen._library_class = numba.codegen.CUDACodeLibrary = other = lambda *_: None
            with self.assertLogs("nvptx_passes") as logged:
                nvptx_passes.enable_numba()
            self.assertIn("not supported", logged.output[0])
            self.assertIs(numba.codegen.JITCUDACodegen._library_class, other)


unittest.main()

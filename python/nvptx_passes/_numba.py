# SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
"""Compiles the kernels of numba-cuda, and leaves to libNVVM each one that is in doubt.

numba-cuda has no interface for this. Assumes that it keeps a kernel in an object of
JITCUDACodegen._library_class, and asks that for PTX and a cubin. If the members
that we use are not there, nothing is replaced.
"""

from __future__ import annotations

import logging
import os
import re
import shutil
import subprocess
from pathlib import Path
from typing import Any, ClassVar

from cuda.core import ObjectCode  # type: ignore[import-not-found]
from numba.cuda import codegen, config  # type: ignore[import-not-found]
from numba.cuda.cudadrv import libs, nvvm, runtime  # type: ignore[import-not-found]

from . import CompileError, Result, compile
from ._registers import REGISTERS_FOR_ANY_BLOCK, registers_for_same_block, registers_in

LOG = logging.getLogger("nvptx_passes")
# What LLVM 22 can write.
NEWEST_PTX = 90

Capability = tuple[Any, ...]


def _find_ptxas() -> tuple[str, int]:
    """With its PTX version. It has the major of numba-cuda's toolkit, so the driver loads what it writes."""
    wanted = runtime.runtime.get_version()[0]
    beside = Path(libs.get_libdevice()).parents[2] / "bin"
    for folders in (beside, os.environ.get("PATH"), "/usr/local/cuda/bin"):
        if ptxas := shutil.which("ptxas", path=folders):
            found = re.search(rf"release {wanted}\.(\d+)", subprocess.check_output([ptxas, "--version"], text=True))
            if found:
                # CUDA 12.6 brought no new PTX.
                minor = int(found[1])
                return ptxas, min(NEWEST_PTX, 10 * (wanted - 4) + minor - (minor > 5))
    raise CompileError(f"no ptxas of CUDA {wanted} was found")


class Library(codegen.CUDACodeLibrary):  # type: ignore[misc]
    strict: ClassVar[bool]
    ptxas: ClassVar[str]
    ptx_version: ClassVar[int]

    def __init__(self, *arguments: Any, **keywords: Any) -> None:
        super().__init__(*arguments, **keywords)
        # None where libNVVM compiles the kernel.
        self._result_cache: dict[Capability, Result | None] = {}

    def _reduce_class(self) -> Any:
        # A kernel in Numba's cache opens without this package.
        return codegen.CUDACodeLibrary

    def _compile(self, cc: Capability, max_registers: int | None) -> Result:
        options = dict(self._nvvm_options)
        fast, level = bool(options.pop("fastmath", False)), options.pop("opt", 3)
        if options:
            raise CompileError("debug=True needs libNVVM" if "g" in options else f"the options {options} need libNVVM")
        if self.use_cooperative:
            raise CompileError("a cooperative launch counts on the registers of libNVVM's code")
        # numba-cuda links its runtime if our PTX names it, so a later fallback could not count on that.
        if any(re.search(r'^declare .*@"?(NRT_|numba_attempt_)', text, re.MULTILINE) for text in self.llvm_strs):
            raise CompileError("it calls Numba's runtime")
        flags = [f"-maxrregcount={max_registers}"] if max_registers else []
        if any("!DICompileUnit" in text for text in self.llvm_strs):
            flags.append("-lineinfo")
        return compile(
            [nvvm.llvm_replace(text) for text in self.llvm_strs],
            "sm_" + "".join(map(str, cc)),
            cubin=True,
            opt_level=level,
            # The largest block is compared with libNVVM's, and so need not be with stock LLVM's.
            passes="ptx-default<max-block=256>",
            features=f"+ptx{self.ptx_version}",
            libdevice=libs.get_libdevice(),
            ptxas=self.ptxas,
            ptxas_flags=flags,
            ftz=fast,
            prec_div=not fast,
            prec_sqrt=not fast,
            fma=True,
            nvvm_ir=True,
            trusted=True,
        )

    def _with_largest_block(self, cc: Capability, result: Result) -> Result:
        """Code that launches every block that the code of libNVVM does."""
        ours = registers_in(result.cubin)
        if ours <= REGISTERS_FOR_ANY_BLOCK:
            return result
        stock = object.__new__(codegen.CUDACodeLibrary)
        vars(stock).update(vars(self), _ptx_cache={}, _cubin_cache={}, _linkerinfo_cache={})
        theirs = registers_in(stock.get_cubin(cc).code)
        cap = registers_for_same_block(theirs)
        # A cap that is far below what the kernel wants would cause many spills.
        if cap < ours <= 1.5 * cap:
            result = self._compile(cc, cap)
        if registers_in(result.cubin) > cap:
            raise CompileError(f"it takes {ours} registers and with libNVVM {theirs}, so a launch could fail")
        return result

    def _fall_back(self, cc: Capability, error: CompileError) -> None:
        reason = re.sub("^unresolved: ", "it calls code that only NVIDIA's linker can inline: ", str(error))
        if self.strict:
            raise CompileError(f"libNVVM would compile {self.name}: {reason}", error.place) from error
        LOG.warning("nvptx_passes: libNVVM compiles %s: %s", self.name, reason.partition("\n")[0])
        self._result_cache[cc] = None
        self._ptx_cache.pop(cc, None)

    def _compile_once(self, cc: Capability) -> Result | None:
        if self._entry_name and cc not in self._result_cache:
            try:
                result = self._result_cache[cc] = self._compile(cc, self._max_registers)
                self._ptx_cache[cc] = [result.ptx]
                if config.DUMP_ASSEMBLY:
                    print(f"ASSEMBLY {self.name}".center(80, "-"), result.ptx, "=" * 80, sep="\n")
            except CompileError as error:
                self._fall_back(cc, error)
        return self._result_cache.get(cc)

    # cuda.compile calls get_asm_strs, which stays libNVVM's: the launches of that PTX could not be checked.
    def get_asm_str(self, cc: Capability | None = None) -> Any:
        self._compile_once(self._ensure_cc(cc))
        return super().get_asm_str(cc)

    def get_cubin(self, cc: Capability | None = None) -> Any:
        target = self._ensure_cc(cc)
        if target not in self._cubin_cache and (result := self._compile_once(target)):
            try:
                # numba-cuda adds these only after it has read the PTX.
                if self._linking_files or self.needs_cudadevrt:
                    raise CompileError("it is linked with other files")
                result = self._with_largest_block(target, result)
                self._ptx_cache[target] = [result.ptx]
                self._cubin_cache[target] = ObjectCode.from_cubin(result.cubin)
                self._linkerinfo_cache[target] = "\n".join(result.warnings)
                LOG.info("nvptx_passes compiles %s", self.name)
            except CompileError as error:
                self._fall_back(target, error)
        return super().get_cubin(target)


def _check_members() -> None:
    sample = codegen.CUDACodeLibrary(None, "")
    needed = (
        "_ptx_cache _cubin_cache _linkerinfo_cache _linking_files _max_registers _nvvm_options _entry_name "
        "_ensure_cc _reduce_class get_asm_str get_cubin needs_cudadevrt use_cooperative"
    )
    if not hasattr(codegen.JITCUDACodegen, "_library_class") or not all(hasattr(sample, n) for n in needed.split()):
        raise CompileError("this version of numba-cuda is not supported; 0.30 is")


def enable(strict: bool) -> None:
    try:
        _check_members()
        Library.ptxas, Library.ptx_version = _find_ptxas()
    except CompileError as error:
        if strict:
            raise
        LOG.warning("nvptx_passes: libNVVM compiles all kernels: %s", error)
        return
    Library.strict = strict
    codegen.JITCUDACodegen._library_class = Library

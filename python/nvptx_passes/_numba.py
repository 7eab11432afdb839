# SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
"""Compiles the kernels of numba-cuda, and leaves to libNVVM each one that is in doubt.

numba-cuda has no interface for this. Assumes that it keeps a kernel in an object of
JITCUDACodegen._library_class, and asks that for PTX and a cubin. If the members
that we use are not there, nothing is replaced.
"""

from __future__ import annotations

import functools
import logging
import re
from typing import Any, ClassVar

from numba.cuda import codegen, config  # type: ignore[import-not-found]
from numba.cuda.cudadrv import driver, libs, nvvm  # type: ignore[import-not-found]

from . import CompileError, compile
from ._registers import REGISTERS_FOR_ANY_BLOCK, registers_for_same_block, registers_in

LOG = logging.getLogger("nvptx_passes")
# What LLVM 22 can write.
NEWEST_PTX = 90

Capability = tuple[Any, ...]


@functools.cache
def _ptx_version() -> int:
    """That of libNVVM, which numba-cuda's assembly may need and its linker accepts."""
    empty = codegen.JITCUDACodegen("")._create_empty_module("empty")
    found = re.search(rb"\.version (\d+)\.(\d)", nvvm.compile_ir(str(empty)))
    return min(NEWEST_PTX, int(found[1] + found[2])) if found else NEWEST_PTX


class Library(codegen.CUDACodeLibrary):  # type: ignore[misc]
    strict: ClassVar[bool] = False

    def __init__(self, *arguments: Any, **keywords: Any) -> None:
        super().__init__(*arguments, **keywords)
        self._is_ours: dict[Capability, bool] = {}

    def _reduce_class(self) -> Any:
        # A kernel in Numba's cache opens without this package.
        return codegen.CUDACodeLibrary

    def _compile(self, cc: Capability) -> str:
        options = dict(self._nvvm_options)
        fast, level = bool(options.pop("fastmath", False)), options.pop("opt", 3)
        if options:
            raise CompileError("debug=True needs libNVVM" if "g" in options else f"the options {options} need libNVVM")
        if self.use_cooperative:
            raise CompileError("a cooperative launch counts on the registers of libNVVM's code")
        # _link checks the largest block, which spares a run of ptxas here.
        limit = f";ptxas-flag=-maxrregcount={self._max_registers}" if self._max_registers else ""
        return compile(
            [nvvm.llvm_replace(text) for text in self.llvm_strs],
            "sm_" + "".join(map(str, cc)),
            opt_level=level,
            passes=f"ptx-default<max-block=256;ptxas-flag=-O3{limit}>",
            features=f"+ptx{_ptx_version()}",
            libdevice=libs.get_libdevice(),
            # NVIDIA's LTO would inline what another file defines, and we could only call it.
            allow_unresolved=not self._lto,
            ftz=fast,
            prec_div=not fast,
            prec_sqrt=not fast,
            fma=True,
            trusted=True,
        ).ptx

    def _with_libnvvm(self) -> Any:
        stock = object.__new__(codegen.CUDACodeLibrary)
        vars(stock).update(vars(self), _ptx_cache={}, _cubin_cache={}, _linkerinfo_cache={})
        return stock

    def _link_with(self, cc: Capability, max_registers: int | None) -> Any:
        linker = driver._Linker(max_registers=max_registers, cc=cc, lto=False)
        self._link_all(linker, cc)
        cubin = linker.complete()
        self._linkerinfo_cache[cc] = linker.info_log
        return cubin

    def _link(self, cc: Capability) -> Any:
        """A cubin that launches every block that the one of libNVVM does."""
        cubin = self._link_with(cc, self._max_registers)
        ours = registers_in(cubin.code)
        if ours <= REGISTERS_FOR_ANY_BLOCK:
            return cubin
        theirs = registers_in(self._with_libnvvm().get_cubin(cc).code)
        cap = registers_for_same_block(theirs)
        # A cap that is far below what the kernel wants would cause many spills.
        if cap < ours <= 1.5 * cap:
            cubin = self._link_with(cc, cap)
        if registers_in(cubin.code) > cap:
            raise CompileError(f"it takes {ours} registers and with libNVVM {theirs}, so a launch could fail")
        return cubin

    def _fall_back(self, cc: Capability, error: Exception) -> None:
        self._is_ours.pop(cc, None)
        self._ptx_cache.pop(cc, None)
        if self.strict:
            raise CompileError(f"libNVVM would compile {self.name}: {error}") from error
        self._is_ours[cc] = False
        LOG.warning("nvptx_passes: libNVVM compiles %s: %s", self.name, str(error).partition("\n")[0])

    def get_asm_strs(self, cc: Capability | None = None) -> Any:
        target = self._ensure_cc(cc)
        # Without an entry, the PTX is for the caller of cuda.compile, and its launches cannot be checked.
        if self._entry_name and target not in self._is_ours:
            try:
                self._ptx_cache[target] = [self._compile(target)]
                self._is_ours[target] = True
            except CompileError as error:
                self._fall_back(target, error)
            if config.DUMP_ASSEMBLY and self._is_ours[target]:
                print(f"ASSEMBLY {self.name}".center(80, "-"), *self._ptx_cache[target], "=" * 80, sep="\n")
        return super().get_asm_strs(target)

    def get_cubin(self, cc: Capability | None = None) -> Any:
        target = self._ensure_cc(cc)
        if self._entry_name and target not in self._cubin_cache:
            self.get_asm_strs(target)
            try:
                if self._is_ours[target]:
                    self._cubin_cache[target] = self._link(target)
                    LOG.info("nvptx_passes compiles %s", self.name)
            # The linker's errors have no common class. One of the user's own comes again below.
            except Exception as error:
                self._fall_back(target, error)
        return super().get_cubin(target)


def enable(strict: bool) -> None:
    sample = codegen.CUDACodeLibrary(None, "")
    needed = (
        "_ptx_cache _cubin_cache _linkerinfo_cache _max_registers _lto _nvvm_options _entry_name "
        "_ensure_cc _link_all _reduce_class get_asm_strs get_cubin use_cooperative"
    )
    missing = [name for name in needed.split() if not hasattr(sample, name)]
    if missing or not hasattr(codegen.JITCUDACodegen, "_library_class"):
        message = "this version of numba-cuda is not supported; 0.30 is"
        if strict:
            raise CompileError(message)
        LOG.warning("nvptx_passes: libNVVM compiles all kernels: %s", message)
        return
    Library.strict = strict
    codegen.JITCUDACodegen._library_class = Library

# SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
"""Compiles LLVM IR for NVIDIA GPUs, to PTX or a cubin."""

from __future__ import annotations

import ctypes
import os
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Union

from . import _native

__all__ = ["CompileError", "Kernel", "Place", "Remark", "Result", "compile", "enable_numba"]

IR = Union[str, bytes]


@dataclass(frozen=True)
class Place:
    """A module's name or a source file. What is not known is empty or 0."""

    file: str = ""
    line: int = 0
    column: int = 0


class CompileError(Exception):
    """The IR or an option is wrong, or the GPU cannot do what the IR asks."""

    def __init__(self, message: str, place: Place | None = None) -> None:
        super().__init__(message)
        self.place = place or Place()


@dataclass(frozen=True)
class Kernel:
    """The stack and the static shared memory are in bytes."""

    registers: int
    stack: int
    shared: int


@dataclass(frozen=True)
class Remark:
    """What a pass did to a function or, if it is missed, why it did not."""

    pass_name: str
    function: str
    message: str
    place: Place
    is_missed: bool


@dataclass(frozen=True)
class Result:
    """The cubin, the kernels, the remarks and the IR are empty unless they were asked for."""

    ptx: str
    cubin: bytes
    kernels: dict[str, Kernel]
    warnings: list[str]
    remarks: list[Remark]
    ir: str
    fold_map: str


def _text(value: bytes | None) -> str:
    return (value or b"").decode(errors="replace")


def _place(place: _native.Place) -> Place:
    return Place(_text(place.file), place.line, place.column)


def _read(handle: int) -> Result:
    library = _native.library()
    if (error := library.NVPTXPassesGetError(handle)) is not None:
        raise CompileError(_text(error), _place(library.NVPTXPassesGetErrorPlace(handle)))
    # Each call sets the count before it is read.
    count = ctypes.c_size_t()
    return Result(
        ptx=_text(library.NVPTXPassesGetPTX(handle)),
        cubin=ctypes.string_at(library.NVPTXPassesGetCubin(handle, count), count.value),
        kernels={
            _text(kernel.name): Kernel(kernel.registers, kernel.stack, kernel.shared)
            for kernel in library.NVPTXPassesGetKernels(handle, count)[: count.value]
        },
        warnings=_text(library.NVPTXPassesGetWarnings(handle)).splitlines(),
        remarks=[
            Remark(
                _text(each.pass_name),
                _text(each.function),
                _text(each.message),
                _place(each.place),
                bool(each.is_missed),
            )
            for each in library.NVPTXPassesGetRemarks(handle, count)[: count.value]
        ],
        ir=_text(library.NVPTXPassesGetIR(handle)),
        fold_map=_text(library.NVPTXPassesGetFoldMap(handle)),
    )


def compile(
    modules: IR | Sequence[IR] | Mapping[str, IR],
    cpu: str,
    *,
    cubin: bool = False,
    optimize: bool = True,
    opt_level: int = 3,
    passes: str = "ptx-default",
    features: str = "",
    libdevice: str | os.PathLike[str] | None = "auto",
    ptxas: str | os.PathLike[str] | None = None,
    ptxas_flags: Sequence[str] = (),
    allow_unresolved: bool = False,
    ftz: bool = False,
    prec_div: bool = True,
    prec_sqrt: bool = True,
    fma: bool | None = None,
    nvvm_ir: bool = False,
    remarks: bool = False,
    keep_ir: bool = False,
    trusted: bool = False,
) -> Result:
    """Links the modules, each as text or bitcode, and compiles them for a GPU such as "sm_90".

    The keys of a mapping name the modules in errors. The options are those of nvptx-passes.h.
    """
    if isinstance(modules, (str, bytes, bytearray)):
        modules = {"": modules}
    elif not isinstance(modules, Mapping):
        modules = {f"module {index}": ir for index, ir in enumerate(modules)}
    encoded = {name: ir.encode() if isinstance(ir, str) else bytes(ir) for name, ir in modules.items()}
    inputs = [_native.Module(name.encode(), ir, len(ir)) for name, ir in encoded.items()]
    options = [
        ("cpu", cpu),
        ("output", "cubin" if cubin else "ptx"),
        ("optimize", optimize),
        ("opt-level", opt_level),
        ("passes", passes),
        ("features", features),
        ("libdevice", libdevice and os.fspath(libdevice)),
        ("ptxas", ptxas and os.fspath(ptxas)),
        *(("ptxas-flag", flag) for flag in ptxas_flags),
        ("unresolved", "warn" if allow_unresolved else "error"),
        ("ftz", ftz),
        ("prec-div", prec_div),
        ("prec-sqrt", prec_sqrt),
        ("fma", fma),
        ("nvvm-ir", nvvm_ir),
        ("remarks", remarks),
        ("keep-ir", keep_ir),
        ("trusted", trusted),
    ]
    texts = [
        os.fsencode(f"{name}={int(value) if isinstance(value, bool) else value}")
        for name, value in options
        if value is not None
    ]
    library = _native.library()
    handle = library.NVPTXPassesLinkAndCompile(
        (_native.Module * len(inputs))(*inputs), len(inputs), (ctypes.c_char_p * len(texts))(*texts), len(texts)
    )
    try:
        return _read(handle)
    finally:
        library.NVPTXPassesDispose(handle)


def enable_numba(*, strict: bool = False) -> None:
    """Makes numba-cuda compile its kernels with this package from now on.

    libNVVM compiles a kernel that we cannot, and the logger "nvptx_passes" says why. With strict, that is a
    CompileError.
    """
    from . import _numba  # It imports numba-cuda, which other users need not have.

    _numba.enable(strict)

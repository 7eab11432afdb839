# SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
"""What ptxas, cuobjdump and llvm-size say of the device code in a binary."""

from __future__ import annotations

import re
from dataclasses import dataclass, field
from pathlib import Path

from devkit.toolchain import Toolchain, run


@dataclass
class Kernel:
    registers: int = 0
    stack_bytes: int = 0
    shared_bytes: int = 0
    code_bytes: int = 0
    instructions: list[str] = field(default_factory=list)
    encoding: list[str] = field(default_factory=list)


def read_usage(report: str) -> dict[str, Kernel]:
    """Registers and stack, from the messages of `ptxas -v`."""
    kernels = {}
    for entry in report.split("Compiling entry function '")[1:]:
        stack, registers = re.findall(r"(\d+) bytes stack frame.*?Used (\d+) registers", entry, re.DOTALL)[0]
        kernels[entry.partition("'")[0]] = Kernel(int(registers), int(stack))
    return kernels


def device_bytes(tools: Toolchain, binary: Path) -> int:
    sizes = re.findall(r"^(?:\.nv_fatbin|__nv_relfatbin) +(\d+)", run(tools.llvm("llvm-size"), "-A", binary), re.M)
    return sum(map(int, sizes))


def can_disassemble(tools: Toolchain) -> bool:
    return all(tools.cuda_tool(name).exists() for name in ("cuobjdump", "nvdisasm"))


def read_kernels(tools: Toolchain, binary: Path) -> dict[str, Kernel]:
    """The binary must hold one architecture. Padding is not counted as instructions."""
    cuobjdump = tools.cuda_tool("cuobjdump")
    usage = re.findall(r"Function (\S+):\s+REG:(\d+) STACK:(\d+) SHARED:(\d+)", run(cuobjdump, "-res-usage", binary))
    kernels = {name: Kernel(int(registers), int(stack), int(shared)) for name, registers, stack, shared in usage}
    for listing in run(cuobjdump, "-sass", binary).split("Function : ")[1:]:
        kernel = kernels[listing.split()[0]]
        lines = re.findall(r"/\*[0-9a-f]{4,}\*/\s+([^;\n]+?)\s*;", listing)
        kernel.instructions = [line for line in lines if line != "NOP"]
        kernel.encoding = re.findall(r"/\* (0x[0-9a-f]{16}) \*/", listing)
        kernel.code_bytes = 8 * len(kernel.encoding)
    return kernels

# SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
"""registers.py [PTXAS FLAG...] < PTX: prints `NAME REGISTERS STACK BLOCK` for each entry.

BLOCK is the largest that launches on sm_90.
"""

import re
import sys
import tempfile

from devkit.toolchain import Toolchain, run

with tempfile.NamedTemporaryFile("w", suffix=".ptx") as file:
    file.write(sys.stdin.read())
    file.flush()
    command = [Toolchain.load().cuda_tool("ptxas"), "-v", "-arch=sm_90", *sys.argv[1:], file.name, "-o", "/dev/null"]
    log = run(*command, with_messages=True)
entries = re.findall(r"entry function '(\S+)'.*?(\d+) bytes stack frame.*?Used (\d+) registers", log, re.DOTALL)
for name, stack, registers in sorted(entries):
    print(name, registers, stack, min(1024, 64 // -(-int(registers) // 8) * 128))

# SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
"""same_kernels.py PTX [FLAG...]: with each ptxas, ptxas-once must restore kernels,
and each must equal what ptxas makes of it. Folding must keep them equal too."""

import subprocess
import sys
import tempfile
from pathlib import Path

from devkit.cubin import differences
from devkit.sass import can_disassemble
from devkit.toolchain import Toolchain, run
from skips import skip

tools, compared = Toolchain.load(), 0
with tempfile.TemporaryDirectory() as folder:
    real, once, folded = (Path(folder, name) for name in ("real", "once", "folded"))
    for ptxas in tools.assemblers:
        if subprocess.run([ptxas, *sys.argv[1:], "-o", real], capture_output=True, check=False).returncode != 0:
            continue
        command = [tools.tool("ptxas-once"), "--explain", f"--real-ptxas={ptxas}", *sys.argv[1:], "-o", once]
        print(subprocess.run(command, capture_output=True, text=True, check=True).stderr, end="")
        run(tools.tool("kernel-dups"), "--fold", real, "-o", folded)
        for result in (once, folded):
            if problems := differences(real.read_bytes(), result.read_bytes()):
                sys.exit(f"{result.name}, with {ptxas}: {problems}")
            if not can_disassemble(tools):
                skip("%same-kernels needs cuobjdump and nvdisasm to read its results back")
            elif ptxas == tools.assemblers[0]:
                run(tools.cuda_tool("nvdisasm"), result)
                run(tools.cuda_tool("cuobjdump"), "-elf", "-sass", result)
        compared += 1
sys.exit(0 if compared else "no ptxas accepts this input")

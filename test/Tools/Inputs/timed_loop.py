# SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
"""Each loop of gpu-ipc must hold its instructions, its own three, and nothing else."""

import itertools
import re
import sys
import tempfile
from collections import Counter
from pathlib import Path

from devkit.sass import read_kernels
from devkit.toolchain import Toolchain, in_parallel, run

MACHINE = {
    "f32": {"add": "FADD", "mul": "FMUL", "fma": "FFMA"},
    "f64": {"add": "DADD", "mul": "DMUL", "fma": "DFMA"},
    # ptxas spreads these over two pipes.
    "f16x2": {"add": "HADD2|HFMA2", "mul": "HMUL2|HFMA2", "fma": "HFMA2"},
    "i32": {"add": "IADD3|IMAD|VIADD", "mul": "IMAD", "fma": "IMAD"},
}
tools = Toolchain.load()


def check(case):
    kind, op, ilp = case
    with tempfile.TemporaryDirectory() as folder:
        ptx, cubin = Path(folder, "k.ptx"), Path(folder, "k.cubin")
        ptx.write_text(
            run(tools.tool("gpu-ipc"), "--emit-ptx", "--length=256", f"--type={kind}", f"--op={op}", f"--ilp={ilp}")
        )
        run(tools.cuda_tool("ptxas"), "-arch=sm_90", ptx, "-o", cubin)
        code = read_kernels(tools, cubin)["chains"].instructions
    end = next(index for index, line in enumerate(code) if re.match(r"@!?U?P\d BRA", line))
    loop = code[int(code[end].split()[-1], 16) // 16 : end + 1]
    wanted = MACHINE[kind][op.removesuffix(".sat")]
    good = sum(bool(re.match(f"({wanted})\\b", line)) and (".SAT" in line) == op.endswith(".sat") for line in loop)
    intended = 256 // (2 * ilp) * 2 * ilp
    return (
        None
        if good >= intended and len(loop) <= intended + 3
        else f"{case}: {Counter(line.split()[0] for line in loop)}"
    )


cases = [*itertools.product(MACHINE, ["add", "mul", "fma"], [1, 7, 32])]
cases += itertools.product(["f32", "f16x2"], ["add.sat", "mul.sat", "fma.sat"], [3])
sys.exit("\n".join(filter(None, in_parallel(check, cases))) or 0)

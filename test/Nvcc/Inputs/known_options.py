# SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
"""Checks the table of nvcc-clang against the help of each nvcc at hand, and prints their versions."""

import re
import sys

from devkit.toolchain import Toolchain, run

tools = Toolchain.load()
table = {tuple(line.split()[-2:]) for line in run("nvcc-clang", "--list-options").splitlines()}
for nvcc in {tools.cuda_tool("nvcc"), *(ptxas.with_name("nvcc") for ptxas in tools.assemblers)}:
    if nvcc.exists():
        listed = set(re.findall(r"^(--[\w-]+) .*\((-[\w-]+)\) *$", run(nvcc, "--help"), re.MULTILINE))
        if len(listed) < 100 or listed - table:
            sys.exit(f"{nvcc} lists {len(listed)} options, and the table lacks {sorted(listed - table)}")
        print(re.search(r"release [\d.]+", run(nvcc, "--version"))[0])

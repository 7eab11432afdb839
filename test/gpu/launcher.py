# SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
"""The GPU tests of nvcc-clang."""

import itertools
import shutil
import tempfile
from functools import partial
from pathlib import Path

from devkit.toolchain import run

HERE = Path(__file__).parent


def add_launcher(bundle):
    tools = bundle.tools
    if not (shutil.which("g++") and tools.cuda_tool("nvcc").exists() and tools.tool("nvcc-clang").exists()):
        return
    nvcc = [*tools.nvcc(bundle.arch), "--extended-lambda", "--expt-relaxed-constexpr", f"-L{tools.cuda_libraries}"]
    compilers = {"nvcc": nvcc, "clang": [tools.tool("nvcc-clang"), "--strict", *nvcc]}

    def mix(name, halves, flags):
        with tempfile.TemporaryDirectory() as folder:
            for half, compiler in enumerate(halves):
                source = [f"-DHALF={half}", "-c", HERE / "mixed.cu"]
                run(*compilers[compiler], *flags, *source, "-o", f"{folder}/{half}.o")
            run(*nvcc, *flags, f"{folder}/0.o", f"{folder}/1.o", "-o", bundle.out / name)

    for halves, mode in itertools.product(itertools.product(compilers, repeat=2), ("whole", "rdc")):
        name = f"launcher-{mode}-{'-'.join(halves)}"
        bundle.jobs[name] = partial(mix, name, halves, ["-rdc=true"] * (mode == "rdc"))
        bundle.tests[name] = f"on_gpu ./{name}"

    for source in ("dialect", "attributes", "cub", "thrust"):
        for compiler, command in compilers.items():
            name = f"launcher-{source}-{compiler}"
            bundle.jobs[name] = partial(run, *command, "-fmad=false", HERE / f"{source}.cu", "-o", bundle.out / name)
        bundle.tests[f"launcher-{source}"] = f"matches ./launcher-{source}-nvcc ./launcher-{source}-clang"

    bundle.jobs["launcher-memory"] = partial(
        run, *compilers["clang"], HERE / "memory.cu", "-o", bundle.out / "launcher-memory"
    )
    bundle.tests["launcher-memory"] = "on_gpu ./launcher-memory"

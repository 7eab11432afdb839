# SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
"""Build the kernel benchmark into a folder whose run.sh times it on a GPU."""

from __future__ import annotations

import argparse
import json
import re
import shutil
import tempfile
from pathlib import Path

from bench import SOURCES, report, write_all_kernels
from devkit.sass import read_kernels
from devkit.toolchain import EXACT_ROOTS, Toolchain, in_parallel, run

HERE = Path(__file__).parent


def main() -> None:
    parser = argparse.ArgumentParser(prog="./dev bench kernels", description=__doc__)
    parser.add_argument("--arch", default="sm_90")
    args = parser.parse_args()
    tools = Toolchain.load()
    out = tools.build / "bench"
    out.mkdir(exist_ok=True)
    source = write_all_kernels(out)

    clang = [*tools.cuda(args.arch), "-O3", "--cuda-device-only", "-S"]
    plugin, warp = [*clang, *tools.with_plugin()], str(SOURCES / "warp.cu")
    stock = [*clang, *EXACT_ROOTS]
    builds = {
        "stock": [*stock, str(source)],
        "short-ptr-flag": [*stock, "-fcuda-short-ptr", str(source)],
        "plugin": [*plugin, str(source)],
        "nvcc": [*tools.nvcc(args.arch), "-ptx", str(source)],
        "stock-unfused": [*stock, "-ffp-contract=off", str(source)],
        "plugin-unfused": [*plugin, "-ffp-contract=off", str(source)],
        "sync": [*plugin, warp],
        "legacy": [*plugin, "-DLEGACY", warp],
        "twins": [*plugin, str(SOURCES / "chains.cu")],
    }

    def build(name: str) -> dict[str, dict[str, int]]:
        with tempfile.TemporaryDirectory() as folder:
            run(*builds[name], "-o", f"{folder}/in.ptx")
            real = f"--real-ptxas={tools.cuda_tool('ptxas')}"
            assemble = [str(tools.tool("ptxas-once")), real, "-v", f"-arch={args.arch}", f"{folder}/in.ptx"]
            log = run(*assemble, "-o", out / f"{name}.cubin", with_messages=True)
        spills = dict(re.findall(r"properties for (\S+)\n.* (\d+) bytes spill stores", log))
        return {
            kernel: {
                "registers": code.registers,
                "spill_bytes": int(spills[kernel]),
                "stack_bytes": code.stack_bytes,
                "instructions": len(code.instructions),
            }
            for kernel, code in read_kernels(tools, out / f"{name}.cubin").items()
        }

    static = dict(zip(builds, in_parallel(build, builds)))
    (out / "static.json").write_text(json.dumps(static))
    run(*tools.host_program(HERE / "harness/Cases.cpp", HERE / "harness/Main.cpp"), "-o", out / "time-kernels")
    for file in (HERE / "report.py", HERE / "run.sh", tools.tool("gpu-ipc"), tools.tool("kernel-time")):
        shutil.copy(file, out)
    print(report.static_table(static))
    print(f"\non a machine with a GPU, run {out / 'run.sh'}")


if __name__ == "__main__":
    main()

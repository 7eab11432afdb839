# SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
"""Build a program with stock clang, with the plugin and with nvcc, and compare."""

from __future__ import annotations

import argparse
import json
import shutil
import subprocess
import tempfile
from pathlib import Path
from statistics import median
from typing import NamedTuple

from devkit.measure import Command
from devkit.sass import can_disassemble, device_bytes, read_kernels, read_usage
from devkit.toolchain import ROOT, Toolchain, in_parallel, run

# For each build, each kernel's value.
Column = dict[str, dict[str, float]]


class Compiler(NamedTuple):
    command: list[str]
    device_only: list[str]


def compilers(tools: Toolchain, arch: str) -> dict[str, Compiler]:
    clang = [*tools.cuda(arch), "-std=c++17", "-O3"]
    device_only = ["--cuda-device-only", "-c", "-Xcuda-ptxas", "-v"]
    found = {"stock": Compiler(clang, device_only), "plugin": Compiler([*clang, *tools.with_plugin()], device_only)}
    if tools.cuda_tool("nvcc").exists() and shutil.which("g++"):
        found["nvcc"] = nvcc = Compiler(tools.nvcc(arch), ["-cubin", "-Xptxas=-v"])
        if tools.tool("nvcc-clang").exists():
            found["nvcc-clang"] = Compiler([str(tools.tool("nvcc-clang")), *nvcc.command], nvcc.device_only)
    return found


def measure_code(tools: Toolchain, builds: dict[str, Compiler], source: Path, folder: Path) -> dict[str, Column]:
    columns: dict[str, Column] = {"stack bytes": {}}
    for name, (command, device_only) in builds.items():
        cubin = folder / f"{name}.cubin"
        usage = read_usage(run(*command, *device_only, "-DPART=0", source, "-o", cubin, with_messages=True))
        columns["stack bytes"][name] = {kernel: used.stack_bytes for kernel, used in usage.items()}
        if can_disassemble(tools):
            counts = {kernel: float(len(code.instructions)) for kernel, code in read_kernels(tools, cubin).items()}
            columns.setdefault("instructions", {})[name] = counts
    return columns


def build_programs(tools: Toolchain, builds: dict[str, Compiler], source: Path, folder: Path) -> None:
    jobs = [(name, part) for name in builds for part in range(3)]
    in_parallel(
        lambda job: run(
            *builds[job[0]].command, f"-DPART={job[1]}", "-c", source, "-o", folder / f"{job[0]}-{job[1]}.o"
        ),
        jobs,
    )
    for name in builds:
        link: Command = [tools.llvm("clang++"), *sorted(folder.glob(f"{name}-?.o")), *tools.link(), "-o"]
        run(*link, folder / name)
        run(tools.tool("link-once"), *link, folder / f"{name}-once")


def time_kernels(tools: Toolchain, names: list[str], folder: Path) -> Column | str:
    """Or why that cannot be done."""
    report = folder / "times.json"
    programs = [folder / ("plugin-once" if name == "plugin" else name) for name in names]
    command: Command = [tools.tool("kernel-time"), "--compare", *programs, f"--json={report}"]
    done = subprocess.run(command, capture_output=True, text=True, check=False)
    if done.returncode != 0:
        return done.stderr.strip().rpartition("\n")[2].rpartition("error: ")[2]
    column: Column = {}
    for name, build in zip(names, json.loads(report.read_text())["builds"]):
        times: dict[str, list[int]] = {}
        for kernel in (kernel for one in build["runs"] for kernel in one["kernels"]):
            times.setdefault(kernel["symbol"], []).extend(kernel["times_ns"])
        column[name] = {symbol: median(values) / 1000 for symbol, values in times.items()}
    return column


def print_table(tools: Toolchain, builds: list[str], columns: dict[str, Column]) -> None:
    kernels = list(columns["stack bytes"]["stock"])
    names = dict(zip(kernels, run(tools.llvm("llvm-cxxfilt"), "--no-params", stdin="\n".join(kernels)).splitlines()))
    width = max([len("kernel"), *map(len, names.values())])
    sizes = [max(7, len(build) + 1) for build in builds]

    def row(cells: list[str]) -> str:
        return " " + "".join(f"{cell:>{size}}" for cell, size in zip(cells, sizes))

    print(" " * width, *(f"{title:>{sum(sizes) + 1}}" for title in columns))
    print(f"{'kernel':{width}}", *(row(builds) for _ in columns))
    for kernel in sorted(kernels, key=names.__getitem__):
        values = ([column[build].get(kernel) for build in builds] for column in columns.values())
        print(
            f"{names[kernel]:{width}}",
            *(row(["-" if value is None else f"{value:.0f}" for value in each]) for each in values),
        )


def main() -> None:
    parser = argparse.ArgumentParser(prog="./dev demo", description=__doc__)
    parser.add_argument("source", nargs="?", type=Path, help="a file of your own, which is compiled and not run")
    parser.add_argument("--arch", default="sm_90")
    parser.add_argument("--keep", type=Path, metavar="FOLDER", help="leave the programs there")
    args = parser.parse_args()
    tools = Toolchain.load()
    source = args.source or ROOT / "examples/demo/use.cu"
    builds = compilers(tools, args.arch)
    notes = [
        "a loop that is unrolled has more instructions, and waits less for memory"
        if can_disassemble(tools)
        else "instructions are not counted: that needs cuobjdump and nvdisasm"
    ]
    with tempfile.TemporaryDirectory() as scratch:
        folder = args.keep or Path(scratch)
        folder.mkdir(parents=True, exist_ok=True)
        columns = measure_code(tools, builds, source, folder)
        if not args.source:
            build_programs(tools, builds, source, folder)
            notes.append("device code of three files that use these kernels, in bytes:")
            for name in builds:
                plain, once = device_bytes(tools, folder / name), device_bytes(tools, folder / f"{name}-once")
                notes.append(f"  {name:10} {plain:8,}" + (f", and {once:,} with link-once" if name != "stock" else ""))
            times = time_kernels(tools, list(builds), folder)
            if isinstance(times, str):
                notes.append(f"the kernels are not timed: {times}")
            else:
                columns["microseconds"] = times
    if "nvcc-clang" in builds:
        notes.append("nvcc-clang is nvcc's own command with that one word before it")
    print(f"{source.name} for {args.arch}: stock clang, clang with the plugin", *list(builds)[2:], sep=", ", end="\n\n")
    print_table(tools, list(builds), columns)
    print("", *notes, sep="\n")


if __name__ == "__main__":
    main()

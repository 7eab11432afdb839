# SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
"""Compile a CUDA file with and without the plugin, and print what changed."""

from __future__ import annotations

import argparse
import json
import re
import tempfile
from pathlib import Path
from typing import NamedTuple

from devkit.sass import can_disassemble, read_kernels, read_usage
from devkit.toolchain import ROOT, Toolchain, run


class Build(NamedTuple):
    figures: dict[str, dict[str, int]]  # For each column, each kernel's value.
    shared: set[str]
    object_bytes: int


def _compile(tools: Toolchain, command: list[str], output: Path) -> Build:
    # ptxas speaks of each kernel, and the cubin has a section for its code.
    report = run(*command, "-Xcuda-ptxas", "-v", "-c", "-o", output, with_messages=True)
    cubin = output.with_suffix(".cubin")
    run(*command, "--cuda-device-only", "-c", "-o", cubin)
    sizes = dict(re.findall(r"^\.text\.(\S+) +(\d+)", run(tools.llvm("llvm-size"), "-A", cubin), re.MULTILINE))
    groups = json.loads(run(tools.tool("kernel-dups"), "--json", output))["groups"]
    shared = {kernel["name"] for group in groups for kernel in group["kernels"] if kernel["shared"]}

    usage = read_usage(report)
    figures = {"registers": {name: used.registers for name, used in usage.items()}}
    if can_disassemble(tools):
        figures["instructions"] = {name: len(code.instructions) for name, code in read_kernels(tools, cubin).items()}
    figures["stack bytes"] = {name: used.stack_bytes for name, used in usage.items()}
    figures["code bytes"] = {name: 0 if name in shared else int(sizes[name]) for name in usage}
    return Build(figures, shared, output.stat().st_size)


def main() -> None:
    parser = argparse.ArgumentParser(prog="./dev demo", description=__doc__)
    parser.add_argument("source", nargs="?", type=Path, default=ROOT / "examples" / "demo.cu")
    parser.add_argument("--arch", default="sm_90")
    args = parser.parse_args()
    tools = Toolchain.load()
    command = [*tools.cuda(args.arch), "-O3", str(args.source)]
    with tempfile.TemporaryDirectory() as folder:
        before = _compile(tools, command, Path(folder, "stock.o"))
        after = _compile(tools, [*command, *tools.with_plugin()], Path(folder, "plugin.o"))

    kernels = before.figures["registers"]
    names = dict(zip(kernels, run(tools.llvm("llvm-cxxfilt"), "--no-params", stdin="\n".join(kernels)).splitlines()))
    width = max([len("kernel"), *map(len, names.values())])
    print(f"{args.source.name} for {args.arch}, stock clang -> with the plugin\n")
    print(f"{'kernel':{width}}", *(f"{title:>13}" for title in before.figures))
    for name in sorted(kernels, key=names.__getitem__):
        changes = [f"{old[name]} -> {after.figures[title][name]}" for title, old in before.figures.items()]
        print(f"{names[name]:{width}}", *(f"{change:>13}" for change in changes), *["merged"] * (name in after.shared))
    sizes = f"{before.object_bytes} -> {after.object_bytes} bytes"
    print(f"\nkernels merged: {len(after.shared)} of {len(kernels)}; object file: {sizes}")
    if not can_disassemble(tools):
        print("instructions are not counted: that needs cuobjdump and nvdisasm")


if __name__ == "__main__":
    main()

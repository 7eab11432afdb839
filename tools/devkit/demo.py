"""Compile a CUDA file with and without the plugin, and print what changed."""

from __future__ import annotations

import argparse
import json
import sys
import tempfile
from pathlib import Path

from devkit.sass import read_kernels
from devkit.toolchain import ROOT, Toolchain, run


def main() -> None:
    parser = argparse.ArgumentParser(prog="./dev demo", description=__doc__)
    parser.add_argument("source", nargs="?", type=Path, default=ROOT / "examples" / "demo.cu")
    parser.add_argument("--arch", default="sm_90")
    args = parser.parse_args()
    tools = Toolchain.load()
    if not tools.cuda_tool("cuobjdump").exists():
        sys.exit("error: the demo needs cuobjdump and nvdisasm from the CUDA toolkit")

    with tempfile.TemporaryDirectory() as folder:
        stock, plugin = Path(folder, "stock.o"), Path(folder, "plugin.o")
        for output, flags in ((stock, []), (plugin, tools.with_plugin())):
            run(*tools.cuda(args.arch), "-O3", *flags, "-c", args.source, "-o", output)
        before, after = read_kernels(tools, stock), read_kernels(tools, plugin)
        reports = [json.loads(run(tools.tool("kernel-dups"), "--json", output)) for output in (stock, plugin)]
        sizes = [output.stat().st_size for output in (stock, plugin)]

    shared = {kernel["name"] for group in reports[1]["groups"] for kernel in group["kernels"] if kernel["shared"]}
    names = dict(zip(before, run(tools.llvm("llvm-cxxfilt"), "--no-params", *before).splitlines()))
    width = max([len("kernel"), *map(len, names.values())])
    print(f"{args.source.name} for {args.arch}, stock clang -> with the plugin\n")
    print(
        f"{'kernel':{width}}", *(f"{title:>13}" for title in ("registers", "instructions", "stack bytes", "code bytes"))
    )
    for name in sorted(before, key=names.__getitem__):
        old, new = before[name], after[name]
        changes = [
            (old.registers, new.registers),
            (len(old.instructions), len(new.instructions)),
            (old.stack_bytes, new.stack_bytes),
            (old.code_bytes, 0 if name in shared else new.code_bytes),
        ]
        columns = [f"{f'{first} -> {second}':>13}" for first, second in changes]
        print(f"{names[name]:{width}}", *columns, *(["merged"] if name in shared else []))
    print(f"\nkernels merged: {len(shared)} of {len(before)}; object file: {sizes[0]} -> {sizes[1]} bytes")


if __name__ == "__main__":
    main()

# SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
"""How time and peak memory grow when the input grows tenfold."""

from __future__ import annotations

import argparse
import tempfile
from pathlib import Path

from bench.inputs import SHAPES, WARP_SHAPES
from devkit.measure import Command, best_of
from devkit.toolchain import Toolchain, in_parallel, run

SIZES = {"twins": 1000, "distinct": 1000, "distinct-at-end": 1000, "long": 10000}
WARP_SIZES = dict.fromkeys(WARP_SHAPES, 1200)
PASSES = [
    "legalize-warp",
    "dedup-kernels",
    "dedup-kernels<fold>",
    "tune",
    "short-ptr<shared;local;const>",
    "lower-unreachable",
]
TARGET = ["-mcpu=sm_90", "-mattr=+ptx80"]


def _prepare(tools: Toolchain, shape: str, size: int, folder: Path) -> dict[str, Command]:
    ir, ptx, cubin = (folder / f"{shape}-{size}.{kind}" for kind in ("bc", "ptx", "cubin"))
    run(tools.llvm("llvm-as"), "-o", ir, stdin=SHAPES[shape](size))
    opt: Command = [tools.llvm("opt"), f"-load-pass-plugin={tools.plugin}", *TARGET, "-disable-output", ir]
    if shape in WARP_SHAPES:
        return {"ptx-legalize-warp": [*opt, "-passes=ptx-legalize-warp"]}
    run(tools.llvm("llc"), f"--load-pass-plugin={tools.plugin}", *TARGET, "-O0", ir, "-o", ptx)
    commands: dict[str, Command] = {f"ptx-{name}": [*opt, f"-passes=ptx-{name}"] for name in PASSES}
    commands["kernel-dups, IR"] = [tools.tool("kernel-dups"), "--no-remedies", ir]
    commands["kernel-dups, PTX"] = [tools.tool("kernel-dups"), "--no-remedies", ptx]
    # On anything but twins, the time of ptxas-once is that of ptxas.
    if shape == "twins":
        commands["ptxas-once"] = [
            tools.tool("ptxas-once"),
            f"--real-ptxas={tools.cuda_tool('ptxas')}",
            "-arch=sm_90",
            ptx,
            "-o",
            f"{cubin}.once",
        ]
    if shape != "long":
        run(tools.cuda_tool("ptxas"), "-O0", "-arch=sm_90", ptx, "-o", cubin)
        commands["kernel-dups, cubin"] = [tools.tool("kernel-dups"), "--no-remedies", cubin]
        commands["kernel-dups --fold"] = [tools.tool("kernel-dups"), "--fold", cubin, "-o", f"{cubin}.folded"]
    return commands


def _print_table(tools: Toolchain, sizes: dict[str, int]) -> None:
    rows: dict[str, dict[str, str]] = {}
    with tempfile.TemporaryDirectory() as folder:
        inputs = [(shape, size * factor) for shape, size in sizes.items() for factor in (1, 10)]
        prepared = in_parallel(lambda each: _prepare(tools, *each, Path(folder)), inputs)
        for shape, small, large in zip(sizes, prepared[::2], prepared[1::2]):
            for name in small:
                before, after = best_of(3, small[name], large[name])
                growth = f"{after.seconds / before.seconds:.1f} / {after.megabytes / before.megabytes:.1f} ({after.seconds:.2f} s)"
                rows.setdefault(name, {})[shape] = growth
    print("| | " + " | ".join(sizes) + " |\n" + "| --- " * (len(sizes) + 1) + "|")
    for name, cells in rows.items():
        print(f"| `{name}` | " + " | ".join(cells.get(shape, "") for shape in sizes) + " |")


def main() -> None:
    argparse.ArgumentParser(prog="./dev bench scale", description=__doc__).parse_args()
    tools = Toolchain.load()
    print("growth of time / of memory (time at the larger size)")
    for sizes in (SIZES, WARP_SIZES):
        print()
        _print_table(tools, sizes)


if __name__ == "__main__":
    main()

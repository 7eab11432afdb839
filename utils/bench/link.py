# SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
"""What link-once saves in a library that uses Thrust and CUB, and what it costs."""

from __future__ import annotations

import argparse
import json
import shutil
from collections import Counter
from dataclasses import replace
from pathlib import Path

from bench import SOURCES
from devkit.measure import Command, best_of, cost
from devkit.sass import device_bytes
from devkit.toolchain import Toolchain, in_parallel, run

FILES = 12


def repeated(tools: Toolchain, library: Path) -> str:
    report = json.loads(run(tools.tool("kernel-dups"), "--json", "--no-remedies", library))
    wasted: Counter[str] = Counter()
    for group in report["groups"]:
        wasted[group["kind"]] += group["wasted_bytes"]
    return " + ".join(f"{wasted[kind] / report['code_bytes']:.1%} {kind}" for kind in ("cubin", "ptx"))


def link_both_ways(tools: Toolchain, objects: list[Path], stem: Path) -> tuple[Command, Command]:
    link: Command = [tools.llvm("clang++"), "-shared", *objects, *tools.link(), "-o"]
    return [*link, f"{stem}-plain.so"], [tools.tool("link-once"), "--quiet", *link, f"{stem}-once.so"]


def library(tools: Toolchain, out: Path, name: str, compiler: list[str]) -> None:
    objects = [out / "objects" / f"{name}-{part}.o" for part in range(FILES)]
    compiles = in_parallel(
        lambda part: cost([*compiler, f"-DPART={part}", "-c", SOURCES / "library.cu", "-o", objects[part]]),
        range(FILES),
    )
    plain, once = best_of(3, *link_both_ways(tools, objects, out / name))
    build = sum(one.cpu_seconds for one in compiles) + plain.cpu_seconds
    before, after = out / f"{name}-plain.so", out / f"{name}-once.so"
    old, new = device_bytes(tools, before), device_bytes(tools, after)
    print(
        f"{name}: device code {old:,} -> {new:,} bytes ({1 - new / old:.0%} less); "
        f"file {before.stat().st_size:,} -> {after.stat().st_size:,}; "
        f"repeats {repeated(tools, before)} -> {repeated(tools, after)}; "
        f"adds {(once.cpu_seconds - plain.cpu_seconds) / build:.1%} to the CPU time of the build",
        flush=True,
    )


def scale(tools: Toolchain, out: Path) -> None:
    objects = [out / "objects" / f"window-{part}.o" for part in range(1000)]
    compiler: Command = [*tools.cuda("sm_90"), "-O2", "-fPIC", "-nocudainc", "-nocudalib", "-c", SOURCES / "window.cu"]
    in_parallel(lambda part: run(*compiler, f"-DPART={part}", "-o", objects[part]), range(len(objects)))
    for count in (100, 1000):
        plain, once = best_of(3, *link_both_ways(tools, objects[:count], out / "objects" / "window"))
        old, new = (device_bytes(tools, out / "objects" / f"window-{kind}.so") for kind in ("plain", "once"))
        print(
            f"{count} objects: device code {old:,} -> {new:,} bytes; {once.seconds:.2f} s and {once.megabytes:.0f} MB; "
            f"the plain link {plain.seconds:.2f} s and {plain.megabytes:.0f} MB"
        )


def main() -> None:
    tools = Toolchain.load()
    parser = argparse.ArgumentParser(prog="./dev bench link", description=__doc__)
    parser.add_argument("--nvcc", type=Path, help="the nvcc of another CUDA toolkit")
    parser.add_argument("--only", action="append", help="one build, by the name that is printed for it, or scale")
    args = parser.parse_args()
    nvcc = [word for word in tools.nvcc("sm_90") if "gencode" not in word]
    # Its objects need its runtime.
    nvcc_tools = replace(tools, cuda_libraries=str(args.nvcc.parent / "../lib64")) if args.nvcc else tools
    if args.nvcc:
        nvcc = [str(args.nvcc), *(word for word in nvcc[1:] if not word.startswith("-I"))]
    targets = [f"-gencode=arch=compute_{sm},code=sm_{sm}" for sm in (80, 90, 100, 120)]
    shipped = [*nvcc, *targets, "-gencode=arch=compute_120,code=compute_120", "-compress-mode=size", "-Xcompiler=-fPIC"]
    clang = [*tools.cuda("sm_90"), "-std=c++17", "-O3", "-DNDEBUG", "-fPIC", "--cuda-include-ptx=all"]
    builds = {
        "nvcc": [*shipped, "-DNDEBUG"],
        "nvcc-lineinfo": [*shipped, "-DNDEBUG", "-lineinfo"],
        "nvcc-asserts": [*shipped, "-DCCCL_ENABLE_ASSERTIONS"],
        "clang": [*clang, "-Xcuda-fatbinary", "--compress-all", "-Xcuda-fatbinary", "--compress-mode=size"],
    }
    chosen = args.only or [*builds, "scale"]
    if unknown := set(chosen) - {*builds, "scale"}:
        parser.error(f"there is no build {unknown.pop()!r}")
    out = tools.build / "bench-link"
    (out / "objects").mkdir(parents=True, exist_ok=True)
    for name in chosen:
        if name == "scale":
            scale(tools, out)
        else:
            library(tools if name == "clang" else nvcc_tools, out, name, builds[name])
    harness = SOURCES.parent / "harness"
    run(tools.llvm("clang++"), "-O2", harness / "UseLibrary.cpp", "-ldl", "-o", out / "use-library")
    shutil.copy(harness / "time_libraries.py", out)
    print(f"on a machine with a GPU: {out / 'time_libraries.py'} KERNEL-TIME")


if __name__ == "__main__":
    main()

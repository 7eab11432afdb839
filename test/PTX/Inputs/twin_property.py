# SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
"""Over generated PTX: kernels that are called twins assemble, each alone, to the same code; ptxas-once gives what
ptxas gives; and kernels that differ only in names and white space are found."""

from __future__ import annotations

import argparse
import json
import subprocess
import sys
import tempfile
from collections import Counter
from pathlib import Path

from hostile import Module

from devkit.cubin import differences, only_kernel
from devkit.toolchain import Toolchain, in_parallel

TOOLS = Toolchain.load()


def assemble(command: list[str | Path], ptx: str, arch: str) -> tuple[bytes | None, list[str]]:
    """The cubin, if any, and the messages."""
    with tempfile.TemporaryDirectory() as folder:
        source, cubin = Path(folder, "in.ptx"), Path(folder, "out.cubin")
        source.write_bytes(ptx.encode())
        words = [*command, "-v", f"-arch={arch}", source, "-o", cubin]
        done = subprocess.run(words, capture_output=True, text=True, check=False)
        log = sorted(line for line in done.stderr.splitlines() if "Compile time" not in line)
        return cubin.read_bytes() if done.returncode == 0 else None, log


def first_twins(tools: Path, ptx: str) -> dict[str, str]:
    """For each kernel that has an earlier twin, the first. A file that is not read has none."""
    done = subprocess.run([tools / "kernel-dups", "--json", "-"], input=ptx.encode(), capture_output=True, check=False)
    groups = [group["kernels"] for group in json.loads(done.stdout)["groups"]] if done.returncode == 0 else []
    return {other["name"]: first["name"] for first, *others in groups for other in others}


def check(seed: int, tools: Path) -> tuple[list[str], Counter[str], str]:
    """What is wrong, what was checked, and the PTX."""
    module = Module(seed)
    ptxas, arch = TOOLS.assemblers[seed % len(TOOLS.assemblers)], ("sm_80", "sm_90")[seed // 3 % 2]
    problems, alone = [], {}
    for kernel in module.kernels:
        cubin, log = assemble([ptxas], module.prelude + kernel.text, arch)
        if cubin:
            alone[kernel.name] = only_kernel(cubin)
        elif kernel.kin:
            problems.append(f"invalid PTX was generated: {log}")
    kernels = {kernel.name: kernel for kernel in module.kernels if kernel.name in alone}
    ptx = module.prelude + "".join(kernel.text for kernel in kernels.values())
    counts = Counter(kernels=len(kernels))

    for name, first in first_twins(tools, ptx).items():
        counts["twins"] += 1
        if kernels[name].has_static:
            problems.append(f"one static for two: {first} and {name}")
        elif alone[first] != alone[name]:
            problems.append(f"false twins: {first} and {name}")

    # A doubtful kernel is taken to use whatever it might, which can part its neighbours.
    careful = [kernel for kernel in kernels.values() if kernel.kin]
    careful_ptx = module.prelude + "".join(kernel.text for kernel in careful)
    found = first_twins(tools, careful_ptx)
    first_of_kin: dict[object, str] = {}
    for kernel in careful:
        first = first_of_kin.setdefault(kernel.kin, kernel.name)
        if not kernel.has_static and found.get(first, first) != found.get(kernel.name, kernel.name):
            problems.append(f"missed twins: {first} and {kernel.name}")

    real, real_log = assemble([ptxas], ptx, arch)
    if not real:
        # ptxas survives some careless names only in a kernel that is alone.
        ptx = careful_ptx
        real, real_log = assemble([ptxas], ptx, arch)
    if not real:
        counts["files that ptxas fails on"] += 1
        return problems, counts, ptx
    once, log = assemble([tools / "ptxas-once", "--explain", f"--real-ptxas={ptxas}"], ptx, arch)
    counts["restored files"] += any("note: restored" in line for line in log)
    if not once:
        problems.append(f"not assembled: {log}")
    elif sections := differences(real, once):
        problems.append(f"other cubin: {sections}")
    elif real_log != [line for line in log if not line.startswith("ptxas-once")]:
        problems.append(f"other log: {set(real_log) ^ set(log)}")
    return problems, counts, ptx


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seed", type=int, default=0, help="that of the first file (default 0)")
    parser.add_argument("--files", type=int, default=30, help="how many to generate (default 30)")
    parser.add_argument("--tools", type=Path, default=TOOLS.build / "bin", help="the folder of the tools to test")
    parser.add_argument("--keep", type=Path, help="a folder for the PTX of failures")
    args = parser.parse_args()
    seeds = range(args.seed, args.seed + args.files)
    totals: Counter[str] = Counter()
    failures = 0
    for seed, (problems, counts, ptx) in zip(seeds, in_parallel(lambda seed: check(seed, args.tools), seeds)):
        totals += counts
        failures += len(problems)
        for problem in problems:
            print(f"seed {seed}: {problem}")
        if problems and args.keep:
            (args.keep / f"{seed}.ptx").write_bytes(ptx.encode())
    print(
        *(f"{totals[what]} {what}" for what in ("kernels", "twins", "restored files", "files that ptxas fails on")),
        f"{failures} failures",
        sep=", ",
    )
    return int(failures != 0)


if __name__ == "__main__":
    sys.exit(main())

"""Compile random kernels with and without the plugin.

check   needs no GPU: verifier, ptxas, idempotence, twins and near twins.
build   writes a folder whose run.sh compares the results on a GPU.
"""

import argparse
import itertools
import json
import shutil
import sys
import tarfile
import tempfile
from pathlib import Path

from devkit.spaces import COMBINATIONS, narrowing
from devkit.toolchain import ROOT, Toolchain, in_parallel, run
from generate import generate

TARGET = ["-mcpu=sm_90", "-mattr=+ptx80"]


def optimized(tools, module, level, legacy_warp):
    text = module.source(legacy_warp, optnone=level == 0)
    return run(tools.llvm("opt"), *TARGET, f"-O{level}", "-S", stdin=text)


def to_ptx(tools, ir, level, passes=None):
    plugin = [f"--load-pass-plugin={tools.plugin}", f"-ptx-passes={passes}"] if passes else []
    return run(tools.llvm("llc"), *TARGET, f"-O{level}", "-fp-contract=off", "-asm-verbose=false", *plugin, stdin=ir)


def check(tools, seed, count):
    """Returns what is wrong with the module of this seed."""
    module, problems = generate(seed, count), []

    def opt(ir, passes):
        command = [tools.llvm("opt"), f"-load-pass-plugin={tools.plugin}", *TARGET, "-verify-each", "-S"]
        return run(*command, f"-passes={passes}", stdin=ir)

    with tempfile.TemporaryDirectory() as folder:
        opt(module.source(True), f"ptx-dedup-kernels<fold;map={folder}/map>")
        folded = json.loads(Path(folder, "map").read_text())["folded"]
        if folded != module.twins:
            problems.append(f"folded {folded}, but the twins are {module.twins}")
        for level in (0, 3):
            ir, passes = optimized(tools, module, level, True), narrowing(COMBINATIONS[(seed + level) % 7])
            for each in ("ptx-legalize-warp", "ptx-dedup-kernels", "ptx-lower-unreachable<exit>", passes):
                once = opt(module.source(True) if each == "ptx-legalize-warp" else ir, each)
                if opt(once, each) != opt(once, "verify"):
                    problems.append(f"{each} is not idempotent at -O{level}")
            # `once` is what opt made for a stock llc.
            for ptx in (to_ptx(tools, ir, level, passes), to_ptx(tools, once, level)):
                Path(folder, "in.ptx").write_text(ptx)
                run(tools.cuda_tool("ptxas"), "-O0", "-arch=sm_90", f"{folder}/in.ptx", "-o", f"{folder}/out")
    return [f"seed {seed}: {problem}" for problem in problems]


def build(tools, seed, count, out):
    module, folder = generate(seed, count), out / f"seed-{seed}"
    folder.mkdir()
    (folder / "kernels").write_text("\n".join(module.kernels) + "\n")
    (folder / "input.ll").write_text(module.source(True))
    for level in (0, 3):
        (folder / f"O{level}.ptx").write_text(to_ptx(tools, optimized(tools, module, level, False), level))
        ir = optimized(tools, module, level, True)
        for spaces in COMBINATIONS:
            (folder / f"O{level}-{'-'.join(spaces)}.ptx").write_text(to_ptx(tools, ir, level, narrowing(spaces)))
    with tarfile.open(f"{folder}.tar.xz", "w:xz", preset=3) as archive:
        archive.add(folder, folder.name)
    shutil.rmtree(folder)


def main():
    parser = argparse.ArgumentParser(
        prog="./dev differential", description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("action", choices=["check", "build"])
    parser.add_argument("--seed", type=int, default=0, help="the first seed; each seed is one module")
    parser.add_argument("--modules", type=int, default=1)
    parser.add_argument("--kernels", type=int, default=100, help="in each module (default 100)")
    parser.add_argument("--out", type=Path, help="default: differential/ in the build folder")
    args = parser.parse_args()
    tools, seeds = Toolchain.load(), range(args.seed, args.seed + args.modules)
    if args.action == "check":
        problems = [*itertools.chain(*in_parallel(lambda seed: check(tools, seed, args.kernels), seeds))]
        print(*problems, f"{args.modules} modules, {len(problems)} problems", sep="\n")
        return int(bool(problems))

    out = args.out or tools.build / "differential"
    out.mkdir(parents=True, exist_ok=True)
    for old in out.glob("seed-*"):
        shutil.rmtree(old) if old.is_dir() else old.unlink()
    run(*tools.host_program(ROOT / "test/gpu/RunModule.cpp"), "-o", out / "run-module")
    shutil.copy(Path(__file__).with_name("run.sh"), out)
    in_parallel(lambda seed: build(tools, seed, args.kernels, out), seeds)
    print(f"on a machine with a GPU, run {out / 'run.sh'}")
    return 0


if __name__ == "__main__":
    sys.exit(main())

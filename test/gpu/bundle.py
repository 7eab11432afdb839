# SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
"""Build the GPU tests into a folder whose run.sh needs only a GPU and its driver."""

import argparse
import itertools
import json
import re
import shutil
import sys
import tempfile
from functools import partial
from pathlib import Path

from arithmetic import functions
from launcher import add_launcher
from linked import add_linked

from devkit.spaces import COMBINATIONS, SPACES, narrowing
from devkit.toolchain import EXACT_ROOTS, Toolchain, in_parallel, run

HERE = Path(__file__).parent
GREETINGS = r"$'twin 10\ntwin 11\ntwin 12'"
DIALECT = ["-include", HERE.parents[1] / "include/nvptx-passes/nvcc-dialect.h"]
FLUSHING = ["-fgpu-flush-denormals-to-zero"]
FAST_MATH = ["-Xarch_device", "-fapprox-func", "-fgpu-approx-transcendentals", *FLUSHING]


class Bundle:
    def __init__(self, tools, out, arch):
        self.tools, self.out, self.arch = tools, out, arch
        self.clang = [*tools.cuda(arch), "-std=c++17", "-Wno-deprecated-declarations"]
        self.link = [*tools.link(), *tools.driver_link()]
        self.jobs = {}
        self.tests = {}

    def program(self, name, source, *flags, test="on_gpu ./{}"):
        self.jobs[name] = partial(run, *self.clang, *flags, HERE / source, *self.link, "-o", self.out / name)
        if test:
            self.tests[name] = test.format(name)

    def plugin(self, passes=None):
        return self.tools.with_plugin(passes)

    def pointers(self):
        for spaces in COMBINATIONS:
            self.program(f"pointers-{'-'.join(spaces)}", "pointers.cu", "-O3", *self.plugin(narrowing(spaces)))
        for flags in (["-O0"], ["-O0", "-g"], ["-O2", "-g"]):
            self.program(f"pointers{''.join(flags)}", "pointers.cu", *flags, *self.plugin(narrowing(SPACES)))
        for narrow in ("caller", "callee"):
            self.jobs[f"rdc-{narrow}"] = partial(self.link_halves, narrow)
            self.tests[f"rdc-{narrow}"] = f"on_gpu ./rdc-{narrow}"

    def link_halves(self, narrow):
        with tempfile.TemporaryDirectory() as folder:
            for half in ("caller", "callee"):
                flags = [f"-D{half.upper()}", *(self.plugin(narrowing(SPACES)) if half == narrow else [])]
                run(*self.clang, "-O2", "-fgpu-rdc", *flags, "-c", HERE / "separate.cu", "-o", f"{folder}/{half}.o")
            run(
                *self.clang,
                "--offload-link",
                f"{folder}/caller.o",
                f"{folder}/callee.o",
                *self.link,
                "-o",
                self.out / f"rdc-{narrow}",
            )

    def modules(self):
        self.jobs["run-module"] = partial(
            run, *self.tools.host_program(HERE / "RunModule.cpp"), "-o", self.out / "run-module"
        )
        llc = [self.tools.llvm("llc"), f"--load-pass-plugin={self.tools.plugin}", f"-mcpu={self.arch}", "-mattr=+ptx80"]
        for source, level in itertools.product(sorted(HERE.glob("ir/*.ll")), ("-O0", "-O3")):
            expected, commands = re.search("; EXPECT: (.*)", source.read_text())[1], []
            for spaces in COMBINATIONS:
                if "; NEEDS: shared" in source.read_text() and "shared" not in spaces:
                    continue
                name = f"ir-{source.stem}{level}-{'-'.join(spaces)}.ptx"
                self.jobs[name] = partial(
                    run, *llc, level, f"-ptx-passes={narrowing(spaces)}", source, "-o", self.out / name
                )
                commands.append(name)
            self.tests[f"ir-{source.stem}{level}"] = f"on_gpu ./run-module expect '{expected}' {' '.join(commands)}"

    def dead_ends(self):
        for name, flags in {
            "O3": ["-O3", *self.plugin()],
            "O0": ["-O0", *self.plugin()],
            "ptx80": ["-O3", "--cuda-feature=+ptx80", *self.plugin()],
            "trap": ["-O3", *self.plugin("ptx-lower-unreachable<trap>")],
            "exit": ["-O3", *self.plugin("ptx-lower-unreachable<exit>")],
        }.items():
            self.program(f"unreachable-{name}", "unreachable.cu", *flags)
            self.tests[f"unreachable-{name}-taken"] = f"./unreachable-{name} assert && ./unreachable-{name} trap"

    def warps(self):
        for source, level in itertools.product(("shuffles", "divergence"), ("-O0", "-O3")):
            self.program(source + level, f"{source}.cu", level, *self.plugin())

    def repairs(self):
        for level in ("-O0", "-O3"):
            self.program(f"repairs{level}", "repairs.cu", level, *self.plugin())
            self.program(f"aliases{level}", "aliases.cu", level, *self.plugin())
            self.program(f"backend{level}", "backend.cu", level, "-fgpu-flush-denormals-to-zero", *self.plugin())
        self.program("memory", "memory.cu", "-O3", *self.plugin())
        self.program("names", "names.cu", "-O3", *self.tools.with_ptxas_once())

    def built_ins(self):
        self.program("bits-stock", "bits.cu", "-O3", test=None)
        self.program("bits", "bits.cu", "-O3", *self.plugin(), test="matches ./bits-stock ./{}")
        self.program("math", "math.cu", "-O3", *self.plugin())
        self.program("math-fast", "math.cu", "-O3", "-ffast-math", "-fgpu-flush-denormals-to-zero", *self.plugin())

    def arithmetic(self):
        if not (shutil.which("g++") and self.tools.cuda_tool("nvcc").exists()):
            return
        source, include = self.out / "arithmetic.cu", f"-I{HERE / 'arithmetic'}"
        source.write_text(functions.source())
        (self.out / "arithmetic.txt").write_text("".join(f"{case}\n" for case in functions.cases()))
        compare = self.tools.host_program(HERE / "arithmetic/Compare.cpp")
        self.jobs["compare-arithmetic"] = partial(run, *compare, "-o", self.out / "compare-arithmetic")
        nvcc = [*self.tools.nvcc(self.arch), "--expt-relaxed-constexpr", "-cubin"]
        clang = [*self.clang, *DIALECT, *self.plugin(), "--cuda-device-only", "-c"]
        for name, (nvcc_flags, clang_flags) in {
            "O3": ([], ["-O3"]),
            "O0": (["-fmad=false"], ["-O0", "-ffp-contract=off"]),
            "ftz": (["-ftz=true"], ["-O3", *FLUSHING]),
            "fast": (["--use_fast_math"], ["-O3", *FAST_MATH]),
        }.items():
            modules = {
                f"arithmetic-{name}-nvcc.cubin": nvcc + nvcc_flags,
                f"arithmetic-{name}.cubin": clang + clang_flags,
            }
            for module, command in modules.items():
                self.jobs[module] = partial(run, *command, include, source, "-o", self.out / module)
            self.tests[f"arithmetic-{name}"] = f"on_gpu ./compare-arithmetic arithmetic.txt {' '.join(modules)}"

    def launches(self):
        self.program("launches-stock", "launches.cu", "-O3", test=None)
        for name, passes in (("launches", None), ("launches-unchecked", "ptx-default<ptxas=none>")):
            self.program(name, "launches.cu", "-O3", *self.plugin(passes), test="matches ./launches-stock ./{}")

    def guarded(self):
        self.program("guarded-stock", "guarded.cu", "-O3", test=None)
        guard = (HERE / "guarded.txt").read_text().strip()
        for name, choice in {"guarded": guard, "guarded-unrolled": f"{guard};unroll=8;registers=32"}.items():
            kernels = "".join(f"ptx-kernel<name={kernel};{choice}>," for kernel in ("fields", "changes", "strides"))
            self.program(
                name, "guarded.cu", "-O3", *self.plugin(kernels + "ptx-default"), test="matches ./guarded-stock ./{}"
            )

    def routes(self):
        self.program("attributes", "attributes.cu", "-O3", *DIALECT, *self.plugin())
        if shutil.which("g++") and self.tools.cuda_tool("nvcc").exists():
            nvcc = [*self.tools.nvcc(self.arch), f"-L{self.tools.cuda_libraries}", HERE / "dialect.cu"]
            self.jobs["dialect-nvcc"] = partial(run, *nvcc, "-o", self.out / "dialect-nvcc")
            for level in ("-O0", "-O3"):
                self.program(
                    f"dialect{level}", "dialect.cu", level, *DIALECT, *self.plugin(), test="matches ./dialect-nvcc ./{}"
                )
        lto = ["-fgpu-rdc", "-foffload-lto", "-Xoffload-linker", f"--plugin-opt=-load-pass-plugin={self.tools.plugin}"]
        for source in ("pointers", "repairs", "memory", "aliases"):
            self.program(f"lto-{source}", f"{source}.cu", "-O3", *self.plugin(), *lto)

    def libraries(self):
        for source in ("cub", "thrust", "libraries"):
            common, test = [f"{source}.cu", "-O3", "-ffp-contract=off"], f"matches ./{source}-stock ./{{}}"
            self.program(f"{source}-stock", *common, *EXACT_ROOTS, test=None)
            self.program(source, *common, *self.plugin(), *self.tools.with_ptxas_once(), test=test)
            self.program(f"{source}-all-spaces", *common, *self.plugin(narrowing(SPACES)), test=test)

    def twins(self):
        builds = {"lineinfo": ["-gline-tables-only", *self.plugin()], "O0": ["-O0", *self.plugin()]}
        for ptxas in self.tools.assemblers:
            version = re.search(r"release ([\d.]+)", run(ptxas, "--version"))[1]
            old = ["--cuda-feature=+ptx80"]
            builds[f"shared-{version}"] = [*old, "-DFUNCTION_POINTERS", *self.plugin(), f"--ptxas-path={ptxas}"]
            builds[f"restored-{version}"] = [
                *old,
                "-Xcuda-ptxas",
                "--suppress-stack-size-warning",
                *self.tools.with_ptxas_once(ptxas),
            ]
        for name, flags in builds.items():
            self.program(f"twins-{name}", "twins.cu", "-O3", *flags, test=None)
        if shutil.which("g++") and self.tools.cuda_tool("nvcc").exists():
            for mode in ("none", "speed", "size"):
                self.jobs[f"twins-nvcc-{mode}"] = partial(self.fold_nvcc_object, mode)
            self.jobs["twins-nvlink"] = self.fold_device_link
        for name, loading in itertools.product(
            [name for name in self.jobs if name.startswith("twins-")], ("LAZY", "EAGER")
        ):
            self.jobs[name] = (
                partial(self.expect_sharing, self.jobs[name], name) if loading == "LAZY" else self.jobs[name]
            )
            self.tests[f"{name}-{loading.lower()}"] = (
                f"CUDA_MODULE_LOADING={loading} prints {GREETINGS} ./{name} ${{SERIAL:-}}"
            )

    def fold_nvcc_object(self, mode):
        compress = ["--no-compress"] if mode == "none" else ["-Xfatbin=--compress-all", f"--compress-mode={mode}"]
        with tempfile.TemporaryDirectory() as folder:
            run(
                *self.tools.nvcc(self.arch),
                "-DFUNCTION_POINTERS",
                *compress,
                "-c",
                HERE / "twins.cu",
                "-o",
                f"{folder}/in.o",
            )
            run(self.tools.tool("kernel-dups"), "--fold", f"{folder}/in.o", "-o", f"{folder}/out.o")
            run(self.tools.llvm("clang++"), f"{folder}/out.o", *self.link, "-o", self.out / f"twins-nvcc-{mode}")

    def fold_device_link(self):
        with tempfile.TemporaryDirectory() as folder:
            nvcc = self.tools.nvcc(self.arch)
            run(*nvcc, "-DFUNCTION_POINTERS", "-dc", HERE / "twins.cu", "-o", f"{folder}/host.o")
            run(*nvcc, "-dlink", f"-L{self.tools.cuda_libraries}", f"{folder}/host.o", "-o", f"{folder}/in.o")
            run(self.tools.tool("kernel-dups"), "--fold", f"{folder}/in.o", "-o", f"{folder}/out.o")
            run(
                self.tools.llvm("clang++"),
                f"{folder}/host.o",
                f"{folder}/out.o",
                *self.link,
                "-o",
                self.out / "twins-nvlink",
            )

    def expect_sharing(self, build, name):
        """Otherwise the test would pass without having tested anything."""
        build()
        report = json.loads(run(self.tools.tool("kernel-dups"), "--json", self.out / name))
        if not report["shared_kernels"]:
            sys.exit(f"error: no kernel of {name} shares its code")


def main():
    parser = argparse.ArgumentParser(prog="./dev gpu-bundle", description=__doc__)
    parser.add_argument("--arch", default="sm_90", help="sm_90 or later (default sm_90)")
    parser.add_argument("--only", default="", metavar="REGEX", help="build just the programs that match")
    args = parser.parse_args()
    tools = Toolchain.load()
    bundle = Bundle(tools, tools.build / "gpu-bundle", args.arch)
    bundle.out.mkdir(exist_ok=True)
    for add in (bundle.libraries, bundle.pointers, bundle.modules, bundle.dead_ends, bundle.warps, bundle.twins):
        add()
    bundle.repairs()
    bundle.built_ins()
    bundle.arithmetic()
    bundle.launches()
    bundle.guarded()
    bundle.routes()
    add_linked(bundle)
    add_launcher(bundle)
    in_parallel(lambda job: job(), [job for name, job in bundle.jobs.items() if re.search(args.only, name)])
    (bundle.out / "tests.txt").write_text("".join(f"{name}|{command}\n" for name, command in bundle.tests.items()))
    shutil.copy(HERE / "run.sh", bundle.out)
    print(f"on a machine with a GPU, run {bundle.out / 'run.sh'} [--sanitize]")


if __name__ == "__main__":
    main()

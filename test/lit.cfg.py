# SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
# lit provides `config`, and the imports need the path that is set here.
# ruff: noqa: F821, E402
import os
import re
import shlex
import shutil
import sys
from pathlib import Path

source = Path(__file__).parent
sys.path[:0] = [str(source.parent / "utils"), str(source)]
os.environ["NVPTX_PASSES_BUILD"] = config.build_dir
from devkit.toolchain import Toolchain, known_sms, run
from lit_format import ProbedShTest
from lit_needs import Needs, missing

tools = Toolchain.load()
config.name = "nvptx-passes"
config.suffixes = [".ll", ".cu", ".ptx", ".test"]
config.excludes = ["Inputs", "gpu", "fuzz"]
# Its .lit_test_times.txt has the longest tests start first, also in a new build.
config.test_source_root = str(source)
config.test_exec_root = os.path.join(config.build_dir, "test")

folders = [
    tools.build / "bin",
    tools.llvm_bin,
    tools.llvm_bin / "../libexec/llvm",
    tools.cuda_root / "bin",
    Path(config.cmake).parent,
]
path = os.pathsep.join([*map(str, folders), os.environ["PATH"], str(source.parent / ".env/linkers/bin")])
config.environment.update(PATH=path, PYTHONPATH=str(source.parent / "utils"), NVPTX_PASSES_BUILD=config.build_dir)
config.environment["PYTHONDONTWRITEBYTECODE"] = "1"

# ./dev test-all provides these four.
other_llvms = [
    opt for opt in source.parent.glob(".env/*/bin/opt") if not opt.with_name(f"opt-{config.llvm_major}").exists()
]
browser = source.parent / ".env/browser/bin"
oldest_cmake = source.parent / ".env/cmake-3.20/bin/cmake"
hookless = tools if config.llvm_major < 22 else None
if "hookless-build" in lit_config.params:
    hookless = Toolchain.load(Path(lit_config.params["hookless-build"]))


def in_toolkit(*names):
    return all(tools.cuda_tool(name).exists() for name in names)


# Each feature: whether it is here, and what a skipped line says that it needs.
features = {
    "hook": (config.llvm_major >= 22, "LLVM 22"),
    "front-end": (config.llvm_major >= 22 and config.has_clang_headers, "LLVM 22 with clang's headers"),
    "ptxas": (tools.assemblers, "ptxas"),
    "cuda": (tools.cuda_includes and tools.llvm("clang++").exists(), "clang and CUDA's headers"),
    "cuobjdump": (in_toolkit("cuobjdump", "nvdisasm"), "cuobjdump and nvdisasm"),
    "nvcc": (in_toolkit("nvcc") and shutil.which("g++", path=path), "nvcc and g++"),
    "nvcc-clang": (
        (tools.build / "bin/nvcc-clang").exists() and not config.asan_runtime,
        "LLVM 22 with clang's headers, and no sanitizers",
    ),
    "fatbinary": (in_toolkit("fatbinary"), "fatbinary"),
    "nvlink": (in_toolkit("nvlink"), "nvlink"),
    "cupti": (any(Path(folder, "cupti.h").exists() for folder in tools.cuda_includes), "CUPTI's headers"),
    "git": (shutil.which("git", path=path), "git"),
    "ccache": (shutil.which("ccache", path=path), "ccache"),
    "shared-library": ((tools.build / "lib/libnvptx-passes.so").exists(), "LLVM's static libraries"),
    "wheel": (any(tools.build.glob("wheel/*.whl")), "static libraries of LLVM, zlib and zstd"),
    "pkg-config": (shutil.which("pkg-config", path=path), "pkg-config"),
    "lld": (shutil.which("ld.lld", path=path), "lld"),
    "mold": (shutil.which("mold", path=path), "mold"),
    "other-llvm": (other_llvms, "another major of LLVM (./dev test-all)"),
    "hookless": (hookless, "the plugin built for LLVM 20 or 21 (./dev test-all)"),
    "oldest-cmake": (oldest_cmake.exists(), "CMake 3.20 (./dev test-all)"),
    "browser": ((browser / "geckodriver").exists(), "Firefox and geckodriver (./dev test-all)"),
    "sanitizers": (config.asan_runtime, "the sanitizers"),
}
config.available_features.update(name for name, (present, _) in features.items() if present)
absent = {name: needed for name, (present, needed) in features.items() if not present}
programs = {name: name for name in ("ptxas", "cuobjdump", "nvcc", "fatbinary", "nvlink", "git", "ccache")}
programs.update({"ptxas-once": "ptxas", "nvdisasm": "cuobjdump"})

preload = ""
if config.asan_runtime:
    # LLVM's own code is not instrumented, and frees nothing at exit.
    config.environment["ASAN_OPTIONS"] = (
        "allow_user_poisoning=0:detect_container_overflow=0:detect_leaks=0:alloc_dealloc_mismatch=0"
    )
    preload = f"env LD_PRELOAD={config.asan_runtime} "

plugin, python = shlex.quote(str(tools.plugin)), shlex.quote(sys.executable)
cuda = shlex.join([*tools.cuda(), "-std=c++17", "-Wno-deprecated-declarations"])
cmake_cuda = [
    f"-DCMAKE_CXX_COMPILER={config.cxx}",
    f"-DCMAKE_CUDA_COMPILER={tools.llvm('clang++')}",
    f"-DCUDAToolkit_ROOT={tools.cuda_root}",
    # Without an SM among the flags, an older CMake tries clang on sm_52, which CUDA 13 rejects.
    f"-DCMAKE_CUDA_FLAGS={shlex.join(tools.cuda('sm_90')[1:])} -L{tools.cuda_libraries} -Wno-unused-command-line-argument",
    "-DCMAKE_CUDA_ARCHITECTURES=90-real",
    f"-DCMAKE_PROJECT_Example_INCLUDE={source}/Install/Inputs/Explain.cmake",
]
substitutions = {
    "%opt": (f"{preload}opt -load-pass-plugin={plugin} -verify-each", []),
    "%llc": (f"{preload}llc --load-pass-plugin={plugin}", ["hook"]),
    "%clang": (f"{preload}{cuda} -fpass-plugin={plugin}", ["cuda"]),
    "%stock-clang": (cuda, ["cuda"]),
    "%cupti-headers": (shlex.join(f"-isystem{folder}" for folder in tools.cuda_includes), ["cupti"]),
    "%link-cuda": (shlex.join(tools.link()), ["cuda"]),
    "%ptxas-verify": (f"{python} {source}/Inputs/ptxas_verify.py", []),
    "%same-kernels": (f"{python} {source}/Inputs/same_kernels.py", ["ptxas"]),
    "%exits": (f"{python} {source}/Inputs/exits.py", []),
    "%other-opt": (str(other_llvms[0]) if other_llvms else "", ["other-llvm"]),
    "%hookless-clang": (f"{preload}{(hookless or tools).llvm('clang++')}", ["hookless"]),
    "%hookless-plugin": (shlex.quote(str((hookless or tools).plugin)), ["hookless"]),
    "%oldest-cmake": (str(oldest_cmake), ["oldest-cmake"]),
    "%browser": (shlex.quote(str(browser)), ["browser"]),
    "%majors": (
        f"--allow-unused-prefixes --check-prefixes=CHECK,{'FROM' if config.llvm_major >= 23 else 'BEFORE'}23",
        [],
    ),
    "%major": (str(config.llvm_major), []),
    "%lit": (config.lit, []),
    "%plugin": (plugin, []),
    "%python": (python, []),
    "%root": (str(source.parent), []),
    "%build": (config.build_dir, []),
    "%cmake-cuda": (shlex.join(cmake_cuda), ["cuda"]),
    "%cmake": (config.cmake, []),
    "%cxx": (config.cxx, []),
    "%llvm-dir": (config.llvm_cmake_dir, []),
}
for name, (text, needs) in substitutions.items():
    config.substitutions.append((name, "".join(missing(absent[need]) for need in needs if need in absent) or text))

listed = run(tools.llvm("llc"), "-mtriple=nvptx64", "-mcpu=help", stdin="", with_messages=True)
sms, known = set(re.findall(r"sm_\w+", listed)), [known_sms(ptxas) for ptxas in tools.assemblers]
config.test_format = ProbedShTest(
    Needs(
        missing_programs={name: absent[feature] for name, feature in programs.items() if feature in absent},
        unknown_to_ptxas=sms.difference(*known[:1]) if known else set(),
        unknown_to_all=sms.difference(*known) if known else set(),
    )
)

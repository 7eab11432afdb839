# lit provides `config`, and the imports need the path that is set here.
# ruff: noqa: F821, E402
import os
import shlex
import shutil
import sys
from pathlib import Path

source = Path(__file__).parent
sys.path[:0] = [str(source.parent / "tools"), str(source)]
os.environ["NVPTX_PASSES_BUILD"] = config.build_dir
from devkit.toolchain import Toolchain
from lit_format import ProbedShTest

tools = Toolchain.load()
config.name = "nvptx-passes"
config.suffixes = [".ll", ".cu", ".ptx", ".test"]
config.excludes = ["Inputs", "gpu", "fuzz"]
config.test_source_root = str(source)
config.test_exec_root = os.path.join(config.build_dir, "test")

folders = [
    tools.build / "bin",
    tools.llvm_bin,
    tools.llvm_bin / "../libexec/llvm",
    tools.cuda_root / "bin",
    Path(config.cmake).parent,
]
path = os.pathsep.join([*map(str, folders), os.environ["PATH"]])
config.environment.update(PATH=path, PYTHONPATH=str(source.parent / "tools"), NVPTX_PASSES_BUILD=config.build_dir)
config.environment["PYTHONDONTWRITEBYTECODE"] = "1"

other_llvms = [
    opt for opt in source.parent.glob(".env/*/bin/opt") if not opt.with_name(f"opt-{config.llvm_major}").exists()
]
probed = {
    "hook": config.llvm_major >= 22,
    "ptxas": tools.assemblers,
    "cuda": tools.cuda_includes and shutil.which("clang++", path=path),
    "cuobjdump": shutil.which("cuobjdump", path=path) and shutil.which("nvdisasm", path=path),
    "nvcc": shutil.which("nvcc", path=path) and shutil.which("g++", path=path),
    "git": shutil.which("git"),
    "other-llvm": other_llvms,
    "sanitizers": config.asan_runtime,
    "no-gpu": not Path("/dev/nvidiactl").exists(),
}
config.available_features.update(name for name, present in probed.items() if present)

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
    f"-DCMAKE_CUDA_FLAGS={shlex.join(tools.cuda()[1:])} -L{tools.cuda_libraries} -Wno-unused-command-line-argument",
    "-DCMAKE_CUDA_ARCHITECTURES=90-real",
    f"-DCMAKE_PROJECT_Example_INCLUDE={source}/Install/Inputs/Explain.cmake",
]
substitutions = {
    "%opt": (f"{preload}opt -load-pass-plugin={plugin} -verify-each", []),
    "%llc": (f"{preload}llc --load-pass-plugin={plugin}", ["hook"]),
    "%clang": (f"{preload}{cuda} -fpass-plugin={plugin}", ["cuda"]),
    "%stock-clang": (cuda, ["cuda"]),
    "%link-cuda": (shlex.join(tools.link()), ["cuda"]),
    "%ptxas-verify": (f"{python} {source}/Inputs/ptxas_verify.py", ["ptxas"]),
    "%same-kernels": (f"{python} {source}/Inputs/same_kernels.py", ["ptxas", "cuobjdump"]),
    "%exits": (f"{python} {source}/Inputs/exits.py", []),
    "%other-opt": (str(other_llvms[0]) if other_llvms else "", ["other-llvm"]),
    "%plugin": (plugin, []),
    "%python": (python, []),
    "%root": (str(source.parent), []),
    "%build": (config.build_dir, []),
    "%cmake-cuda": (shlex.join(cmake_cuda), ["cuda"]),
    "%cmake": (config.cmake, []),
    "%cxx": (config.cxx, []),
    "%llvm-dir": (config.llvm_cmake_dir, []),
}
config.substitutions += [(name, text) for name, (text, _) in substitutions.items()]
config.test_format = ProbedShTest({name: needs for name, (_, needs) in substitutions.items()})

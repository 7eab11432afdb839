"""Run clang-tidy on all C, C++ and CUDA sources, those that CMake does not build included."""

from __future__ import annotations

import subprocess
import sys
from pathlib import Path

from devkit.toolchain import ROOT, Toolchain, in_parallel

DEFINES = ['-DNVPTX_PASSES_VERSION=""', "-DFUZZ_READER=fuzzPTX", "-DINSTANCES=2", "-DDISTINCT=0"]


def _flags(tools: Toolchain, source: Path) -> list[str]:
    includes = [f"-I{ROOT / folder}" for folder in ("include", "lib", "tools")]
    if source.suffix == ".c":
        return includes
    if source.suffix == ".cu":
        # Only a test that is compiled that way goes without CUDA's headers.
        bare = ["-nocudainc"] if "-nocudainc" in source.read_text() else []
        return [*tools.cuda("sm_90")[1:], "--cuda-device-only", "-std=c++17", *bare, *DEFINES]
    system = [f"-isystem{path}" for path in (tools.llvm_bin.parent / "include", *tools.cuda_includes)]
    return ["-std=c++17", "-DNDEBUG", *includes, *system, *DEFINES]


def main() -> int:
    tools = Toolchain.load()
    folders = ("lib", "tools", "test", "examples")
    sources = [
        file for folder in folders for file in (ROOT / folder).rglob("*") if file.suffix in (".c", ".cpp", ".cu")
    ]

    def findings(source: Path) -> str:
        command = ["clang-tidy", "--quiet", str(source), "--", *_flags(tools, source)]
        done = subprocess.run(command, capture_output=True, text=True, check=False)
        return done.stdout + done.stderr if done.returncode else ""

    report = "".join(in_parallel(findings, [Path(name) for name in sys.argv[1:]] or sources))
    print(report, end="")
    return int(bool(report))


if __name__ == "__main__":
    sys.exit(main())

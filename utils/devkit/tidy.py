# SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
"""Run clang-tidy on all C, C++ and CUDA sources, those that CMake does not build included."""

from __future__ import annotations

import re
import subprocess
import sys
import tempfile
from collections.abc import Callable
from pathlib import Path

from devkit.toolchain import ROOT, Toolchain, in_parallel

PATHS = ("RUNTIME_OBJECT", "PAGE_FILE", "LLVM_BIN", "LIB_FROM_BIN", "INCLUDE_FROM_BIN")
DEFINES = [
    *("-DFUZZ_READER=fuzzPTX", "-DINSTANCES=2", "-DDISTINCT=0", "-DPART=0", "-DOURS=8"),
    *(f'-D{name}="path"' for name in PATHS),
]


def _flags(tools: Toolchain, source: Path) -> list[str]:
    includes = [f"-I{ROOT / folder}" for folder in ("include", "lib", "tools")]
    if source.suffix == ".c":
        return includes
    if source.suffix == ".cu":
        # Only a test that is compiled that way goes without CUDA's headers.
        bare = ["-nocudainc"] if "-nocudainc" in source.read_text() else []
        header = f"{ROOT}/include/nvptx-passes/nvcc-dialect.h"
        dialect = ["-include", header] if source.stem in ("dialect", "attributes") else []
        return [*tools.cuda("sm_90")[1:], "--cuda-device-only", "-std=c++17", *bare, *dialect, *DEFINES]
    system = [f"-isystem{path}" for path in (tools.llvm_bin.parent / "include", *tools.cuda_includes)]
    return ["-std=c++17", "-DNDEBUG", *includes, f"-I{tools.build / 'lib/front-end'}", *system, *DEFINES]


def _findings(source: Path, flags: list[str]) -> str:
    command = ["clang-tidy", "--quiet", f"--config-file={ROOT / '.clang-tidy'}", str(source), "--", *flags]
    done = subprocess.run(command, capture_output=True, text=True, check=False)
    return done.stdout + done.stderr if done.returncode else ""


def _batch_of(source: Path) -> Path:
    """Parsing LLVM's headers takes most of the time, so many sources are read as one."""
    # Another file's use would hide an unused using-declaration.
    if source.suffix != ".cpp" or re.search(r"^\s*using [\w:]+;", source.read_text(), re.MULTILINE):
        return source
    if source.is_relative_to(ROOT / "lib/Compiler/Entry") or not source.is_relative_to(ROOT / "lib"):
        return source.parent
    return ROOT / "lib/Compiler" if source.is_relative_to(ROOT / "lib/Compiler") else ROOT / "lib"


def _grouped(sources: list[Path], key: Callable[[Path], Path]) -> list[list[Path]]:
    groups: dict[Path, list[Path]] = {}
    for source in sources:
        groups.setdefault(key(source), []).append(source)
    return sorted(groups.values(), key=len, reverse=True)


def _check(tools: Toolchain, batch: list[Path]) -> str:
    """Only a batch with a finding, or with names that clash, is read again: by folder, then by file."""
    if len(batch) == 1:
        return _findings(batch[0], _flags(tools, batch[0]))
    with tempfile.NamedTemporaryFile("w", suffix=".cpp") as whole:
        whole.write("\n".join(source.read_text() for source in batch))
        whole.flush()
        if not _findings(Path(whole.name), [*_flags(tools, batch[0]), f"-iquote{batch[0].parent}"]):
            return ""
    folders = _grouped(batch, lambda source: source.parent)
    return "".join(_check(tools, part) for part in (folders if len(folders) > 1 else [[one] for one in batch]))


def main() -> int:
    tools = Toolchain.load()
    folders = ("lib", "tools", "utils", "test", "examples")
    sources = [Path(name).resolve() for name in sys.argv[1:]] or sorted(
        file for folder in folders for file in (ROOT / folder).rglob("*") if file.suffix in (".c", ".cpp", ".cu")
    )
    report = "".join(in_parallel(lambda batch: _check(tools, batch), _grouped(sources, _batch_of)))
    print(report, end="")
    return int(bool(report))


if __name__ == "__main__":
    sys.exit(main())

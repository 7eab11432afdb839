# SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
"""The programs that CMake found, and how to run them."""

from __future__ import annotations

import json
import os
import re
import shlex
import subprocess
import sys
from collections.abc import Callable, Iterable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path
from typing import TypeVar

ROOT = Path(__file__).resolve().parents[2]
# Stock clang approximates square roots without these, where nvcc and the plugin round them.
EXACT_ROOTS = ["-Xarch_device", "-mllvm=-nvvm-reflect-add=__CUDA_PREC_SQRT=1"]
T = TypeVar("T")
R = TypeVar("R")


def run(*command: str | Path, stdin: str | None = None, with_messages: bool = False) -> str:
    """Return the standard output of a command; exit with its messages if it fails."""
    words = [str(word) for word in command]
    done = subprocess.run(words, input=stdin, capture_output=True, text=True, check=False)
    if done.returncode != 0:
        sys.exit(f"error: {shlex.join(words)} failed:\n{done.stderr[-4000:]}")
    return done.stdout + done.stderr * with_messages


def in_parallel(work: Callable[[T], R], items: Iterable[T]) -> list[R]:
    """Map on all cores, counting on a terminal."""
    todo = list(items)
    results: list[R] = []
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        for result in pool.map(work, todo):
            results.append(result)
            if sys.stderr.isatty():
                end = "\r\033[K" if len(results) == len(todo) else ""
                print(f"\r{len(results)} of {len(todo)}", end=end, file=sys.stderr)
    return results


def known_sms(ptxas: Path) -> set[str]:
    return set(re.findall(r"'(sm_\w+)'", run(ptxas, "--help")))


@dataclass(frozen=True)
class Toolchain:
    build: Path
    llvm_bin: Path
    cuda_root: Path
    cuda_includes: list[str]
    cuda_libraries: str
    assemblers: list[Path]

    @staticmethod
    def load(build: Path | None = None) -> Toolchain:
        build = build or Path(os.environ.get("NVPTX_PASSES_BUILD", ROOT / "build"))
        found = json.loads((build / "toolchain.json").read_text())
        return Toolchain(
            build=build,
            llvm_bin=Path(found["llvm_bin"]),
            cuda_root=Path(found["cuda_root"]),
            cuda_includes=[path for path in found["cuda_includes"].split(";") if path],
            cuda_libraries=found["cuda_libraries"],
            assemblers=[Path(path) for path in found["assemblers"].split(";") if path],
        )

    @property
    def plugin(self) -> Path:
        return self.build / "lib" / "NVPTXPasses.so"

    def tool(self, name: str) -> Path:
        return self.build / "bin" / name

    def llvm(self, name: str) -> Path:
        return self.llvm_bin / name

    def cuda_tool(self, name: str) -> Path:
        return self.cuda_root / "bin" / name

    def cuda(self, *archs: str) -> list[str]:
        """Stock clang, set up for CUDA."""
        return [
            str(self.llvm("clang++")),
            f"--cuda-path={self.cuda_root}",
            "-Wno-unknown-cuda-version",
            *(f"-isystem{path}" for path in self.cuda_includes),
            *(f"--offload-arch={arch}" for arch in archs),
        ]

    def with_plugin(self, passes: str | None = None) -> list[str]:
        chosen = [] if passes is None else ["-mllvm", f"-ptx-passes={passes}"]
        return [f"-fpass-plugin={self.plugin}", *chosen]

    def with_ptxas_once(self, ptxas: Path | None = None) -> list[str]:
        real = ptxas or self.cuda_tool("ptxas")
        return [f"--ptxas-path={self.tool('ptxas-once')}", "-Xcuda-ptxas", f"--real-ptxas={real}"]

    def link(self) -> list[str]:
        """Flags for a program that needs only the driver where it runs."""
        runtime = ["-lcudart_static", "-ldl", "-lrt", "-lpthread"]
        return [f"-L{self.cuda_libraries}", *runtime, "-static-libstdc++", "-static-libgcc", "-s", "-Wl,--gc-sections"]

    def driver_link(self) -> list[str]:
        return [f"-L{self.cuda_libraries}/stubs", "-lcuda"]

    def host_program(self, *sources: Path) -> list[str]:
        """Builds plain C++ that uses the driver API."""
        includes = [f"-isystem{path}" for path in self.cuda_includes]
        return [str(self.llvm("clang++")), "-O2", *includes, *map(str, sources), *self.link(), *self.driver_link()]

    def nvcc(self, arch: str) -> list[str]:
        includes = [f"-I{path}" for path in self.cuda_includes]
        target = f"-gencode=arch={arch.replace('sm', 'compute')},code={arch}"
        return [str(self.cuda_tool("nvcc")), "-std=c++17", "-O3", target, *includes]

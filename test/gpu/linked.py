# SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
"""The GPU tests of link-once and nvcc-once: each build of linked.cu against its plain link."""

import json
import re
import shutil
import sys
import tempfile
from functools import partial
from pathlib import Path

from devkit.toolchain import run

HERE = Path(__file__).parent


def stored_code(tools, path):
    return json.loads(run(tools.tool("kernel-dups"), "--json", path))["code_bytes"]


def build(bundle, name, compilers, link, launcher=()):
    """The four files take turns at `compilers`, and the last is in an archive."""
    tools = bundle.tools
    with tempfile.TemporaryDirectory() as folder:
        for kind, once in (("plain", []), ("once", [tools.tool("link-once"), "--explain"])):
            objects = [f"{folder}/{part}.o" for part in range(4)]
            for part, path in enumerate(objects if launcher or not once else []):
                compiler = [*(launcher if once else []), *compilers[part * len(compilers) // 4]]
                run(*compiler, f"-DPART={part}", "-c", HERE / "linked.cu", "-o", path)
            run(tools.llvm("llvm-ar"), "rc", f"{folder}/{kind}.a", objects[3])
            inputs = [*objects[:3], f"{folder}/{kind}.a"]
            said = run(*once, link[0], *inputs, *link[1:], "-o", bundle.out / f"{name}-{kind}", with_messages=True)
    # Without its PTX, a table of the user's moves only between files with the same architectures.
    moving = "checks" if "varied" in name else "reports|checks"
    if "rdc" not in name and re.search(rf"3\.o\): ({moving})", said):
        sys.exit(f"error: the kernels that bring data do not move in {name}:\n{said}")
    if stored_code(tools, bundle.out / f"{name}-once") >= stored_code(tools, bundle.out / f"{name}-plain"):
        sys.exit(f"error: link-once has nothing to do in {name}")


def add_linked(bundle):
    tools = bundle.tools
    virtual = bundle.arch.replace("sm", "compute")
    ptx = f"-gencode=arch={virtual},code={virtual}"
    clang = [*bundle.clang, "-O3", "-fPIC", "--cuda-include-ptx=all"]
    link = [tools.llvm("clang++"), *tools.link()]
    builds = {
        "clang": ([clang], link),
        "plugin": ([[*clang, *tools.with_plugin()]], link),
        "clang-rdc": ([[*clang, "-fgpu-rdc"]], [*bundle.clang, "--offload-link", *tools.link()]),
    }
    if shutil.which("g++") and tools.cuda_tool("nvcc").exists():
        nvcc = [*tools.nvcc(bundle.arch), "-Xcompiler=-fPIC,-fno-gnu-unique"]
        packed = [*nvcc, ptx, "-gencode=arch=compute_80,code=sm_80", "-Xfatbin=--compress-all", "--compress-mode=size"]
        by_nvcc = [*nvcc, f"-L{tools.cuda_libraries}", "-Xlinker=-s"]
        others = [f"-gencode=arch=compute_{sm},code=sm_{sm}" for sm in (80, 100, 120)]
        shipped = [*nvcc, ptx, *others, "-lineinfo", "-compress-mode=size"]
        builds |= {
            "shipped": ([shipped], link),
            "varied": ([[*nvcc, ptx, *others[:count]] for count in (0, 1, 3, 2)], link),
            "nvcc": ([[*nvcc, ptx]], link),
            "packed": ([packed], link, [tools.tool("nvcc-once")]),
            "mixed": ([[*nvcc, ptx], clang], link),
            "nvcc-rdc": ([[*nvcc, ptx, "-rdc=true"]], by_nvcc),
            "nvcc-rdc-no-ptx": ([[*nvcc, "-rdc=true"]], by_nvcc),
        }
    bundle.jobs["linked-open"] = partial(
        run, *tools.host_program(HERE / "OpenLibrary.cpp"), "-o", bundle.out / "linked-open"
    )
    for kind, (compilers, linker, *launcher) in builds.items():
        programs = {f"linked-{kind}": (linker, "./{}")}
        if kind in ("clang", "nvcc"):
            programs[f"linked-{kind}-so"] = ([*linker, "-shared", "-Wl,--exclude-libs,ALL"], "./linked-open ./{}")
        for name, (command, start) in programs.items():
            bundle.jobs[name] = partial(build, bundle, name, compilers, command, *launcher)
            modes = {"lazy": "CUDA_MODULE_LOADING=LAZY", "eager": "CUDA_MODULE_LOADING=EAGER"}
            if kind in ("nvcc", "packed", "shipped", "varied", "clang", "nvcc-rdc"):
                modes["jit"] = "CUDA_FORCE_PTX_JIT=1"
            for mode, setting in modes.items():
                plain, once = start.format(f"{name}-plain"), start.format(f"{name}-once")
                bundle.tests[f"{name}-{mode}"] = f'export {setting}; plain=$({plain}) && prints "$plain" {once}'
    # The assertion must fire with the same message, and the sanitizer must name the same line.
    for kind in {"clang", "nvcc", "shipped", "varied"} & builds.keys():
        plain, once = (f"./linked-{kind}-{link}" for link in ("plain", "once"))
        bundle.tests[f"linked-{kind}-assert"] = (
            f"diff <({plain} assert) <({once} assert) && {once} assert | grep 'Assertion .*failed'"
        )
    if "shipped" in builds:
        line = "<(compute-sanitizer ./linked-shipped-{} address | grep -m1 -o 'in .*linked.cu:[0-9]*' || echo {})"
        bundle.tests["linked-shipped-line"] = f"diff {line.format('plain', 'none')} {line.format('once', 'nothing')}"

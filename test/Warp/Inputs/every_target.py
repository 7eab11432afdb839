# SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
"""every_target.py LLC...: lists the SMs that take each warp instruction. The others must give our error."""

import re
import subprocess
import sys

CALLS = {
    "shfl": "i32 @llvm.nvvm.shfl.sync.idx.i32(i32 -1, i32 1, i32 1, i32 31)",
    "activemask": "i32 @llvm.nvvm.activemask()",
    "match": "i32 @llvm.nvvm.match.any.sync.i32(i32 -1, i32 1)",
    "redux": "i32 @llvm.nvvm.redux.sync.add(i32 1, i32 -1)",
    "elect": "{i32, i1} @llvm.nvvm.elect.sync(i32 -1)",
    "redux.f32": "float @llvm.nvvm.redux.sync.fmax(float 1.0, i32 -1)",
}
TRIPLE = "-mtriple=nvptx64-nvidia-cuda"


def compile_calls(sm: str, names: list[str]) -> subprocess.CompletedProcess[str]:
    text = "".join(
        f"define void @{name}() {{\n  %r = call {CALLS[name]}\n  store volatile {CALLS[name].split(' @')[0]} %r, ptr null\n  ret void\n}}\n"
        for name in names
    )
    return subprocess.run(
        [*sys.argv[1:], TRIPLE, f"-mcpu={sm}"], input=text, capture_output=True, text=True, check=False
    )


listing = subprocess.run(["llc", TRIPLE, "-mcpu=help"], input="", capture_output=True, text=True, check=True).stderr
accepted: dict[str, list[str]] = {name: [] for name in CALLS}
for sm in sorted(set(re.findall(r"sm_\w+", listing)), key=lambda sm: (int(sm[3:].rstrip("af")), sm)):
    rejected = re.findall(r"error: .*'(\S+)' uses ", compile_calls(sm, list(CALLS)).stderr)
    rest = [name for name in CALLS if name not in rejected]
    done = compile_calls(sm, rest)
    if done.returncode != 0:
        sys.exit(f"{sm}: {done.stderr}")
    for name in rest:
        accepted[name].append(sm)
for name, targets in accepted.items():
    print(f"{name}:", *targets)

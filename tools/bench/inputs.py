"""Inputs of any size, for the scale benchmark and the tests. Prints `SHAPE SIZE`."""

from __future__ import annotations

import sys
from collections.abc import Callable

HEADER = """target triple = "nvptx64-nvidia-cuda"
define internal void @fail() noreturn {
  call void @llvm.trap()
  unreachable
}
"""


def _steps(count: int, salt: int) -> str:
    """Ten instructions each, with work for every pass."""
    return "".join(
        f"""  %at{n} = getelementptr inbounds i32, ptr addrspace(3) @TILE, i32 %v{n}
  store ptr addrspace(3) %at{n}, ptr %out
  %x{n} = load volatile i32, ptr addrspace(3) %at{n}
  %s{n} = call i32 @llvm.nvvm.shfl.down.i32(i32 %x{n}, i32 1, i32 31)
  %m{n} = add i32 %s{n}, {salt}
  %v{n + 1} = and i32 %m{n}, 63
  %bad{n} = icmp eq i32 %x{n}, -1
  br i1 %bad{n}, label %stop{n}, label %go{n}
stop{n}:
  call void @fail()
  unreachable
go{n}:
"""
        for n in range(count)
    )


def _kernel(number: int, steps: int, salt: int, last: int) -> str:
    return f"""@TILE = internal addrspace(3) global [64 x i32] undef
define ptx_kernel void @k{number}(ptr %out, i32 %v0) {{
{_steps(steps, salt)}  store volatile i32 {last}, ptr %out
  ret void
}}
""".replace("TILE", f"tile{number}")


def _chain(depth: int) -> str:
    text = HEADER
    for side in "ab":
        text += f"define internal void @{side}0(ptr addrspace(3) %p) {{\n  call i1 @llvm.nvvm.vote.any(i1 true)\n  ret void\n}}\n"
        for n in range(1, depth + 1):
            kind = "ptx_kernel" if n == depth else "internal"
            text += f"define {kind} void @{side}{n}(ptr addrspace(3) %p) {{\n  call void @{side}{n - 1}(ptr addrspace(3) %p)\n  ret void\n}}\n"
    return text


def _types(depth: int) -> str:
    text = (
        HEADER + "%t0 = type { ptr addrspace(3) }\n" + "".join(f"%t{n + 1} = type {{ %t{n} }}\n" for n in range(depth))
    )
    body = f"  %q = getelementptr %t{depth}, ptr %p, i64 1\n  store ptr %q, ptr %p\n  ret void\n"
    return text + "".join(f"define ptx_kernel void @{name}(ptr %p) {{\n{body}}}\n" for name in "ab")


def _ptx_chain(depth: int) -> str:
    text = ".version 8.0\n.target sm_80\n.address_size 64\n"
    for side in "ab":
        text += f".func {side}0() {{ ret; }}\n"
        text += "".join(f".func {side}{n + 1}() {{ call {side}{n}; }}\n" for n in range(depth))
        text += f".entry {side}() {{ call {side}{depth}; }}\n"
    return text


SHAPES: dict[str, Callable[[int], str]] = {
    "twins": lambda size: HEADER + "".join(_kernel(n, 2, 0, 0) for n in range(size)),
    "distinct": lambda size: HEADER + "".join(_kernel(n, 2, n, 0) for n in range(size)),
    "distinct-at-end": lambda size: HEADER + "".join(_kernel(n, 2, 0, n) for n in range(size)),
    "long": lambda size: HEADER + _kernel(0, size // 10, 1, 0) + _kernel(1, size // 10, 1, 0),
    "chain": _chain,
    "types": _types,
    "ptx-chain": _ptx_chain,
}

if __name__ == "__main__":
    print(SHAPES[sys.argv[1]](int(sys.argv[2])))

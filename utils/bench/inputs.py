# SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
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


def _warp_kernel(body: str) -> str:
    return f"""{HEADER}define ptx_kernel void @k(ptr %out) {{
  %tid = call i32 @llvm.nvvm.read.ptx.sreg.tid.x()
  br label %b0
{body}  call void @llvm.nvvm.barrier0()
  ret void
}}
"""


def _shuffle(name: str) -> str:
    """Also sets %c<name>, which differs between lanes."""
    return f"""  %s{name} = call i32 @llvm.nvvm.shfl.down.i32(i32 %tid, i32 1, i32 31)
  store volatile i32 %s{name}, ptr %out
  %c{name} = icmp ult i32 %s{name}, 7
"""


def _branch(n: int, taken: str, other: str) -> str:
    return f"b{n}:\n{_shuffle(str(n))}  br i1 %c{n}, label %{taken}, label %{other}\n"


def _branches(count: int) -> str:
    """Divergent branches one after the other, all inside one more."""
    body = "".join(
        _branch(n, f"t{n}", f"b{n + 1}") + f"t{n}:\n{_shuffle(f't{n}')}  br label %b{n + 1}\n" for n in range(1, count)
    )
    return _warp_kernel(_branch(0, "b1", "end") + body + f"b{count}:\n  br label %end\nend:\n")


def _nested_branches(depth: int) -> str:
    body = "".join(
        _branch(n, f"b{n + 1}", f"e{n}")
        + f"e{n}:\n{_shuffle(f'e{n}')}  br label %j{n}\nj{n + 1}:\n{_shuffle(f'j{n}')}  br label %j{n}\n"
        for n in range(depth)
    )
    return _warp_kernel(body + f"b{depth}:\n  br label %j{depth}\nj0:\n")


def _loops(count: int) -> str:
    return _warp_kernel("".join(_branch(n, f"b{n}", f"b{n + 1}") for n in range(count)) + f"b{count}:\n")


def _nested_loops(depth: int) -> str:
    body = "".join(
        f"b{n}:\n{_shuffle(str(n))}  br label %b{n + 1}\nj{n + 1}:\n  br i1 %c{n}, label %b{n}, label %j{n}\n"
        for n in range(depth)
    )
    return _warp_kernel(body + f"b{depth}:\n  br label %j{depth}\nj0:\n")


def _breaks(count: int) -> str:
    """One loop with many divergent exits."""
    body = "".join(_branch(n, f"b{(n + 1) % count}", "end") for n in range(count))
    return _warp_kernel(body + "end:\n")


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


WARP_SHAPES: dict[str, Callable[[int], str]] = {
    "branches": _branches,
    "nested-branches": _nested_branches,
    "loops": _loops,
    "nested-loops": _nested_loops,
    "breaks": _breaks,
}
SHAPES: dict[str, Callable[[int], str]] = {
    **WARP_SHAPES,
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

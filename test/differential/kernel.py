# SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
"""One random kernel whose behaviour is defined.

Threads each own eight words in shared, local and global memory, and read eight
constant ones. The generator knows which words each pointer may point to, so no
access is out of bounds and no two threads race. Addresses never reach the result;
differences and comparisons of them do.
"""

from contextlib import contextmanager
from dataclasses import dataclass, replace

GENERIC, GLOBAL, SHARED, CONST, LOCAL = 0, 1, 3, 4, 5
SPACES = (GENERIC, GLOBAL, SHARED, CONST, LOCAL)
WORDS = 8
# A kernel with launch bounds runs with THREADS; a wide one has none, and takes any block.
THREADS, MOST_THREADS = 64, 1024
FLOATS = ["half", "bfloat", "float", "double"]
BYTES = {"i8": 1, "i16": 2, "i32": 4, "i64": 8, "i128": 16, "<4 x i32>": 16, **dict(zip(FLOATS, (2, 2, 4, 8)))}


def ptr(space):
    return f"ptr addrspace({space})" if space else "ptr"


@dataclass(frozen=True)
class Pointer:
    name: str
    space: int
    homes: frozenset
    low: int = 0
    high: int = 0

    @property
    def type(self):
        return ptr(self.space)

    def __str__(self):
        return f"{self.type} {self.name}"


class Builder:
    """Straight-line code and structured control flow, as IR text."""

    def __init__(self, rng):
        self.rng = rng
        self.lines = []
        self.allocas = []
        self.globals = []
        self.count = 0
        self.block = "entry"
        self.ints = ["%tid", "%salt"]
        self.pointers = []
        self.depth = 0

    def fresh(self, prefix="%v"):
        self.count += 1
        return f"{prefix}{self.count}"

    def do(self, text):
        self.lines.append(f"  {text}")

    def let(self, text):
        name = self.fresh()
        self.do(f"{name} = {text}")
        return name

    def allocate(self, kind):
        name = self.fresh("%array")
        self.allocas.append(f"  {name} = alloca {kind}")
        return name

    def declare(self, text):
        if text not in self.globals:
            self.globals.append(text)

    def barrier(self):
        self.do("call void @llvm.nvvm.barrier0()")

    def start(self, label):
        self.lines.append(f"{label}:")
        self.block = label

    def int(self):
        return self.rng.choice(self.ints[-6:] + ["%tid"])

    def scrambled(self):
        return self.let(f"mul i32 {self.int()}, {self.rng.randrange(1 << 28, 1 << 31) | 1}")

    def convert(self, value, kind):
        """A value of that type, made from an i32. A float is never a NaN."""
        bits = 8 * BYTES[kind]
        if kind in FLOATS:
            return self.let(f"uitofp i32 {value} to {kind}")
        if bits <= 32:
            return self.let(f"{'trunc' if bits < 32 else 'bitcast'} i32 {value} to {kind}")
        wide = self.let(f"sext i32 {value} to i{bits}")
        both = self.let(f"xor i{bits} {wide}, {self.let(f'shl i{bits} {wide}, {bits - 29}')}")
        return self.let(f"bitcast i{bits} {both} to {kind}")

    def digest(self, value, kind):
        """An i32 that depends on every bit of the value."""
        bits = 8 * BYTES[kind]
        value = self.let(f"bitcast {kind} {value} to i{bits}")
        while bits > 32:
            both = self.let(f"add i{bits} {value}, {self.let(f'lshr i{bits} {value}, {bits // 2}')}")
            value, bits = self.let(f"trunc i{bits} {both} to i{bits // 2}"), bits // 2
        return value if bits == 32 else self.let(f"zext i{bits} {value} to i32")

    def condition(self):
        bit = self.let(f"and i32 {self.int()}, {1 << self.rng.randrange(5)}")
        return self.let(f"icmp eq i32 {bit}, 0")

    def mix(self, value):
        """Make the kernel's result depend on an i32."""
        scaled = self.let(f"mul i32 {self.ints[-1]}, 31")
        self.ints.append(self.let(f"xor i32 {scaled}, {value}"))

    def mix_bit(self, bit):
        self.mix(self.let(f"zext i1 {bit} to i32"))

    def mix_wide(self, value):
        self.mix(self.let(f"trunc i64 {value} to i32"))
        high = self.let(f"lshr i64 {value}, 32")
        self.mix(self.let(f"trunc i64 {high} to i32"))

    @contextmanager
    def scope(self):
        ints, pointers = list(self.ints), list(self.pointers)
        self.depth += 1
        yield
        self.depth -= 1
        self.ints, self.pointers = ints, pointers

    def arms(self, labels, body):
        """Run body(i) in each block, then join. It may return a pointer."""
        join, results = self.fresh("join"), []
        for index, label in enumerate(labels):
            self.start(label)
            with self.scope():
                pointer = body(index)
                results.append((self.ints[-1], pointer, self.block))
            self.do(f"br label %{join}")
        self.start(join)
        self.ints.append(self.let("phi i32 " + ", ".join(f"[{value}, %{block}]" for value, _, block in results)))
        pointers = [pointer for _, pointer, _ in results]
        if pointers[0]:
            incoming = ", ".join(f"[{pointer.name}, %{block}]" for _, pointer, block in results)
            self.pointers.append(either(self.let(f"phi {pointers[0].type} {incoming}"), pointers))

    def carry_round(self, count, firsts, body, pragma=False):
        """A loop of `count` rounds, at least one. body(index, values) gives the next i32 values; returns the last."""
        head, done, before = self.fresh("loop"), self.fresh("done"), self.block
        self.do(f"br label %{head}")
        self.start(head)
        index, total, *values = phis = [self.fresh() for _ in range(2 + len(firsts))]
        top, starts = len(self.lines), [0, self.ints[-1], *firsts]
        with self.scope():
            self.ints.append(total)
            lasts = body(index, values)
            nexts = [self.let(f"add nuw nsw i32 {index}, 1"), self.ints[-1], *lasts]
        more = self.let(f"icmp ult i32 {nexts[0]}, {count}")
        self.do(f"br i1 {more}, label %{head}, label %{done}, !llvm.loop {'!0' if pragma else '!2'}")
        self.lines[top:top] = [
            f"  {phi} = phi i32 [{start}, %{before}], [{following}, %{self.block}]"
            for phi, start, following in zip(phis, starts, nexts)
        ]
        self.start(done)
        self.ints.append(nexts[1])
        return lasts

    def repeat(self, count, body, pragma=False):
        """Runs body(index) in a loop; with `pragma`, one that must not be unrolled."""
        self.carry_round(count, [], lambda index, _: body(index) or [], pragma)

    def cast(self, pointer, space):
        if pointer.space == space:
            return pointer
        return replace(pointer, name=self.let(f"addrspacecast {pointer} to {ptr(space)}"), space=space)

    def pointer(self, accept=lambda _: True):
        candidates = [pointer for pointer in self.pointers if accept(pointer)]
        return self.rng.choice(candidates + candidates[-2:])


def either(name, pointers):
    homes = frozenset().union(*(pointer.homes for pointer in pointers))
    return Pointer(name, pointers[0].space, homes, min(p.low for p in pointers), max(p.high for p in pointers))

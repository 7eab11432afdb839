# SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
"""Statements that stock LLVM 22 gets wrong. It is given another form of the same meaning."""

from kernel import GENERIC, GLOBAL, SHARED, THREADS, Pointer, ptr

ROW_WORDS = 80
ROWS = f"[{THREADS} x [{ROW_WORDS} x i32]]"
# None has padding, so a load and a store of it move every byte.
BLOCKS = {
    "<16 x i32>": 64,
    "[31 x i32]": 124,
    "<32 x i32>": 128,
    "<128 x i8>": 128,
    "[16 x i64]": 128,
    "{ [9 x <4 x i32>], i64, i64 }": 160,
    "<32 x i64>": 256,
    "[64 x i32]": 256,
}


def _own_row(b):
    space = b.rng.choice([GENERIC, SHARED, GLOBAL])
    if space == GENERIC:
        return Pointer(b.allocate(f"[{ROW_WORDS} x i32]"), GENERIC, None)
    if space == SHARED:
        b.declare(f"@NAME.rows = internal addrspace(3) global {ROWS} undef, align 16")
    rows = f"{ptr(space)} {'@NAME.rows' if space == SHARED else '@rows'}"
    row = Pointer(b.let(f"getelementptr inbounds {ROWS}, {rows}, i32 0, i32 %tid"), space, None)
    return b.cast(row, b.rng.choice([space, GENERIC]))


def overlapping_copy(b):
    """A block is loaded whole and stored a few words further up or down."""
    row, (block, size) = _own_row(b), b.rng.choice(list(BLOCKS.items()))

    def word(index):
        return f"{row.type} {b.let(f'getelementptr inbounds i32, {row}, i32 {index}')}"

    def fill(index):
        b.mix(index)
        b.do(f"store i32 {b.ints[-1]}, {word(index)}")

    b.repeat(ROW_WORDS, fill, pragma=True)
    varying = b.let(f"and i32 {b.int()}, 15")
    source, target = (word(b.rng.choice([start, start, varying])) for start in b.rng.sample(range(16), 2))
    value = b.fresh()
    move = f"call void @llvm.memmove.p{row.space}.p{row.space}.i64({target}, {source}, i64 {size}, i1 false)"
    b.do(f"<<{value} = load {block}, {source}, align 4|>>")
    b.do(f"<<store {block} {value}, {target}, align 4|{move}>>")
    b.repeat(ROW_WORDS, lambda index: b.mix(b.let(f"load i32, {word(index)}")), pragma=True)


def pick_shared(b):
    """LLVM makes a table of the addresses, unless the cases have side effects."""
    space, count = b.rng.choice([GENERIC, SHARED]), b.rng.randint(4, 6)
    names, labels, join = (
        [f"@NAME.pick{n}" for n in range(count)],
        [b.fresh("pick") for _ in range(count)],
        b.fresh("join"),
    )
    own = []
    for name in names:
        b.declare(f"{name} = internal addrspace(3) global [{THREADS} x i32] undef, align 4")
        own.append(f"{ptr(SHARED)} {b.let(f'getelementptr i32, {ptr(SHARED)} {name}, i32 %tid')}")
        b.do(f"store i32 {b.scrambled()}, {own[-1]}")

    cases = " ".join(f"i32 {number}, label %{label}" for number, label in enumerate(labels[1:]))
    b.do(f"switch i32 {b.let(f'and i32 {b.int()}, 7')}, label %{labels[0]} [{cases}]")
    for label in labels:
        b.start(label)
        b.do(f'<<|call void asm sideeffect "// {label}", ""()>>')
        b.do(f"br label %{join}")
    b.start(join)
    addresses = [name if space else f"addrspacecast ({ptr(SHARED)} {name} to ptr)" for name in names]
    picked = b.let(f"phi {ptr(space)} " + ", ".join(f"[{at}, %{label}]" for at, label in zip(addresses, labels)))

    place = f"{ptr(space)} {b.let(f'getelementptr i32, {ptr(space)} {picked}, i32 %tid')}"
    b.mix(b.let(f"load i32, {place}"))
    b.do(f"store i32 {b.ints[-1]}, {place}")
    for place in own:
        b.mix(b.let(f"load i32, {place}"))

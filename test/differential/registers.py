# SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
"""Statements that compete for registers: local arrays, many live values, and callees with their own."""

from dataclasses import replace

from kernel import BYTES, WORDS, Builder

SCALARS = ["i8", "i16", "i32", "float", "i64", "double", "i128", "<4 x i32>"]
# Each element: its type, its size, and the index and type of each field.
ELEMENTS = [
    *[(kind, BYTES[kind], [("", kind)]) for kind in SCALARS],
    ("{ i8, i8, i8 }", 3, [(", i32 0", "i8"), (", i32 1", "i8"), (", i32 2", "i8")]),
    ("{ float, float }", 8, [(", i32 0", "float"), (", i32 1", "float")]),
    ("{ i8, i32, i16 }", 12, [(", i32 0", "i8"), (", i32 1", "i32"), (", i32 2", "i16")]),
    ("{ i16, i64 }", 16, [(", i32 0", "i16"), (", i32 1", "i64")]),
]


def local_array(b, movable=False):
    """Filled, perhaps updated in rounds or at a run-time index, and read backwards.

    Nothing keeps a `movable` one out of registers, and it takes as many as it may.
    """
    kind, size, fields = b.rng.choice(ELEMENTS)
    total = b.rng.randint(*b.rng.choice([(16, 64), (48, 256), (48, 256), (16, 600)]))
    count = min(256 // size, b.rng.randint(40, 90)) if movable else max(2, -(-total // size))
    array = b.allocate(f"[{count} x {kind}]")
    pragma = not movable and b.rng.random() < 0.2

    def each_field(index):
        for suffix, field in fields:
            yield field, b.let(f"getelementptr inbounds [{count} x {kind}], ptr {array}, i32 0, i32 {index}{suffix}")

    def write(index):
        for field, place in each_field(index):
            b.mix(index)
            b.do(f"store {field} {b.convert(b.ints[-1], field)}, ptr {place}")

    def read(index):
        for field, place in each_field(index):
            b.mix(b.digest(b.let(f"load {field}, ptr {place}"), field))

    def update(index):
        read(index)
        write(index)

    def lengthened(body):
        """LLVM unrolls a loop fully up to some 300 instructions."""

        def longer(index):
            for _ in range(min(12, 130 // count)):
                b.mix(b.let(f"lshr i32 {b.ints[-1]}, {b.rng.randint(3, 17)}"))
            body(index)

        return longer

    b.repeat(count, lengthened(write), pragma)
    if b.rng.random() < 0.4:
        b.repeat(b.let("add i32 %zero32, 2"), lambda _: b.repeat(count, update))
    if not movable and b.rng.random() < 0.2:
        update(b.let(f"urem i32 {b.int()}, {count}"))
    b.repeat(count, lambda index: read(b.let(f"sub i32 {count - 1}, {index}")), pragma and b.rng.random() < 0.5)


def movable_array(b):
    local_array(b, movable=True)


def _read_near(b, p, value):
    span = 1 << (WORDS - p.high).bit_length() - 1
    return b.let(f"load i32, {p.type} {b.let(f'getelementptr i32, {p}, i32 ' + b.let(f'and i32 {value}, {span - 1}'))}")


def _keep_alive(b, count, p, between=None):
    """`count` values go round a loop of unknown length, each feeding its neighbour."""
    seed = b.scrambled()
    firsts = [b.let(f"add i32 {seed}, {b.rng.randrange(1 << 30)}") for _ in range(count)]

    def go_round(_, values):
        if between:
            between(b)
        for number, value in enumerate(values):
            extra = _read_near(b, p, values[number - 1]) if number % 8 == 0 else values[number - 1]
            values[number] = b.let(f"xor i32 {b.let(f'mul i32 {value}, 33')}, {extra}")
        return values

    for value in b.carry_round(b.let("add i32 %zero32, 2"), firsts, go_round):
        b.mix(value)


def heavy_call(b, most=40):
    """Calls a function of its own, out of line, that reads through a pointer."""
    p, name, callee = b.pointer(), b.fresh("@NAME.heavy"), Builder(b.rng)
    _keep_alive(callee, b.rng.randint(most // 2, most), replace(p, name="%words"))
    head = f"define internal i32 {name}({p.type} %words, i32 %tid, i32 %salt, i32 %zero32) noinline {{"
    b.globals.append("\n".join([head, "entry:", *callee.lines, f"  ret i32 {callee.ints[-1]}", "}"]))
    b.mix(b.let(f"call i32 {name}({p}, i32 %tid, i32 {b.ints[-1]}, i32 %zero32)"))


def crowd(b):
    """Brings the kernel near or above 64 registers, the most that 1024 threads can each have."""
    live = b.rng.choice([b.rng.randint(44, 60), b.rng.randint(44, 60), b.rng.randint(60, 100)])
    inside = b.rng.randint(16, live - 16)
    if b.rng.random() < 0.25:
        _keep_alive(b, live, b.pointer())
    elif b.rng.random() < 0.5:
        _keep_alive(b, live - inside - 8, b.pointer(), lambda b: heavy_call(b, inside))
    else:
        _keep_alive(b, live - 16, b.pointer(), movable_array)

# SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
"""Statements for `packed`, `bit-loops` and `pure-asm`, and near ones that they must leave alone."""

# What clang gives assembly that is not volatile.
AS_CLANG = "convergent nounwind memory(none)"

VIDEO = {
    "vadd": ["", ".sat"],
    "vsub": ["", ".sat"],
    "vavrg": [""],
    "vmax": ["", ".add"],
    "vmin": [""],
    "vabsdiff": ["", ".sat", ".add"],
    "vset": [".eq", ".ne", ".lt", ".le", ".gt", ".ge"],
}
ARITHMETIC = [
    "mad.lo.u32 $0, $1, 0x9e3779b1, $2;",
    "prmt.b32 $0, $1, $2, 0x4162;",
    "{ .reg .b16 low, high; mov.b32 {low, high}, $1; mov.b32 $0, {high, low}; }",
    "{ .reg .pred p<2>; .reg .b32 t; setp.lt.s32 p1, $1, $2; not.b32 t, $1; @p1 add.u32 t, t, $2; mov.b32 $0, t; }",
    # These two are not set free.
    "{ .reg .b32 t; add.cc.u32 t, $1, $2; addc.u32 $0, t, 0; }",
    "{ .reg .b32 t; mov.u32 t, %laneid; add.u32 $0, t, $1; }",
]


def _assembly(b, text, *operands):
    arguments = ", ".join(f"i32 {operand}" for operand in operands)
    return b.let(f'call i32 asm "{text}", "=r{",r" * len(operands)}"({arguments}) {AS_CLANG}')


def _word(b, usual=None):
    """Some threads get bytes at or beside the limits of a lane."""
    edges = int.from_bytes(bytes(b.rng.choices([0, 0, 1, 0x7F, 0x80, 0x81, 0xFF, 0xFF], k=4)), "little")
    special = b.rng.choice([edges, edges, 0, -1, 1 << 31])
    return b.let(f"select i1 {b.condition()}, i32 {special}, i32 {usual or b.scrambled()}")


def packed(b):
    operation, lanes, sign = b.rng.choice([*VIDEO, "vset"]), b.rng.choice([2, 4]), b.rng.choice([".u32", ".s32"])
    x = _word(b)
    # Equal lanes are rare by chance.
    y = _word(b, b.let(f"xor i32 {x}, {b.let(f'and i32 {b.scrambled()}, {b.rng.choice([-1, 0x80FF0100, 0x81FF])}')}"))
    form = f"{operation}{lanes}{sign * (2 if operation == 'vset' else 3)}{b.rng.choice(VIDEO[operation])}"
    result = _assembly(b, f"{form} $0, $1, $2, $3;", x, y, b.rng.choice([0, b.int()]))
    b.mix(result)
    if operation == "vset":
        mask = b.let(f"mul i32 {result}, {(1 << 32 // lanes) - 1}")
        other = b.let(f"and i32 {b.let(f'xor i32 {mask}, -1')}, {y}")
        b.mix(b.let(f"or i32 {b.let(f'and i32 {mask}, {x}')}, {other}"))


def _walk(b, kind):
    """The start of a word, its step and a test that ends the loop for certain. `{0}` stands for the word."""
    bits, start = int(kind[1:]), b.convert(_word(b), kind)
    some = 1 << b.rng.randrange(bits - 1)
    right, signed, left = (f"{shift} {kind} {{0}}, 1" for shift in ("lshr", "ashr", "shl"))
    style = b.rng.randrange(7)
    if style == 0:
        return start, "clear", ("eq", 0)
    if style == 1:
        return start, right, b.rng.choice([("eq", 0), ("ult", some), ("slt", some), ("ult", 3), ("clear", some)])
    if style == 2:
        return start, signed, ("slt", some)
    if style == 3:
        return start, left, b.rng.choice([("eq", 0), ("sge", 0), ("clear", some)])
    if style == 4:
        return b.let(f"or {kind} {start}, {1 << bits - 1}"), right, ("set", some)
    if style == 5:
        return b.let(f"or {kind} {start}, 1"), left, b.rng.choice([("slt", 0), ("set", 2 * some)])
    bound = b.let(f"lshr {kind} {start}, {b.rng.randint(2, bits - 1)}")
    return b.rng.choice([1, 4]), left, (b.rng.choice(["uge", "sge"]), bound)


def bit_loop(b):
    """Walks over a word until a test on it holds, or for up to 128 rounds; counts, sums and reverses on the way."""
    kind, total = (b.rng.choice(["i8", "i16", "i32", "i32", "i64"]) for _ in range(2))
    start, step, (test, operand) = _walk(b, kind)
    stride, first, count = b.convert(b.int(), total), b.convert(b.int(), total), b.let(f"and i32 {b.int()}, 127")
    head, done, before = b.fresh("loop"), b.fresh("done"), b.block
    b.do(f"br label %{head}")
    b.start(head)
    top, variables = len(b.lines), []

    def variable(its_kind, its_start, advance):
        now = b.fresh()
        variables.append((its_kind, its_start, now, b.let(advance(now))))
        return variables[-1][2:]

    def advance_word(now):
        return f"and {kind} {now}, {b.let(f'add {kind} {now}, -1')}" if step == "clear" else step.format(now)

    word = variable(kind, start, advance_word)
    variable(total, first, lambda now: f"add {total} {now}, {b.rng.choice([1, stride])}")
    takes_bits = "shr" in step and b.rng.random() < 0.7
    if takes_bits:
        cast = "bitcast" if kind == total else "zext" if int(kind[1:]) < int(total[1:]) else "trunc"
        bit = b.let(f"{cast} {kind} {b.let(f'and {kind} {word[0]}, 1')} to {total}")
        variable(total, first, lambda now: f"add {total} {now}, {bit}")
        variable(total, first, lambda now: f"or {total} {b.let(f'shl {total} {now}, 1')}, {bit}")
    if takes_bits and b.rng.random() < 0.4:
        ends = b.let(f"icmp eq i32 {variable('i32', 0, lambda now: f'add i32 {now}, 1')[0]}, {count}")
    elif test in ("set", "clear"):
        tested = b.let(f"and {kind} {b.rng.choice(word)}, {operand}")
        ends = b.let(f"icmp {'ne' if test == 'set' else 'eq'} {kind} {tested}, 0")
    else:
        ends = b.let(f"icmp {test} {kind} {b.rng.choice(word)}, {operand}")
    b.do(f"br i1 {ends}, label %{done}, label %{head}, !llvm.loop !2")
    b.lines[top:top] = [
        f"  {now} = phi {its_kind} [{its_start}, %{before}], [{following}, %{head}]"
        for its_kind, its_start, now, following in variables
    ]
    b.start(done)
    for its_kind, _, *values in variables:
        b.mix(b.digest(b.rng.choice(values), its_kind))


def summed_bits(b):
    """What full unrolling leaves of a loop that counts bits. A bit may be counted twice."""
    word, total = _word(b), b.int()
    for position in b.rng.choices(range(32), k=b.rng.randint(3, 10)):
        bit = b.let(f"and i32 {b.let(f'lshr i32 {word}, {position}')}, 1")
        total = b.let(f"add i32 {total}, {bit}")
    b.mix(total)


def assembly_loop(b):
    """Threads go round different numbers of times, over assembly of which some is invariant."""
    fixed, count = (b.scrambled(), b.int()), b.let(f"add i32 {b.let(f'and i32 {b.int()}, 15')}, 1")

    def body(index):
        for text in b.rng.sample(ARITHMETIC, 2):
            b.mix(_assembly(b, text, *b.rng.choice([fixed, (b.ints[-1], index)])))

    b.repeat(count, body)

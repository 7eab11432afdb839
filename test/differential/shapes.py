# SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
"""Loops and branches in the shapes that ptx-tune rewrites. Each thread works on a row of its own."""

from kernel import CONST, GENERIC, GLOBAL, SHARED, Builder, Pointer, ptr
from repairs import ROW_WORDS, ROWS

MOST_ROUNDS = 40


def _unknown(b, number):
    return b.let(f"add i32 %zero32, {number}")


def _below(b, limit):
    """Under `limit`, and known only at run time. Mostly each lane has its own."""
    if b.rng.random() < 0.25:
        return _unknown(b, b.rng.randrange(limit))
    return b.let(f"urem i32 {b.let(f'lshr i32 {b.scrambled()}, 9')}, {_unknown(b, limit)}")


def _word(b, row, index):
    wide = b.let(f"sext i32 {index} to i64")
    return f"{row.type} {b.let(f'getelementptr inbounds i32, {row}, i64 {wide}')}"


def _read(b, row, index):
    return b.let(f"load i32, {_word(b, row, index)}")


def _filled_row(b, space=GLOBAL):
    if space == SHARED:
        b.declare(f"@NAME.rows = internal addrspace(3) global {ROWS} undef, align 16")
    rows = f"{ptr(space)} {'@NAME.rows' if space == SHARED else '@rows'}"
    row = Pointer(b.let(f"getelementptr inbounds {ROWS}, {rows}, i32 0, i32 %tid"), space, None)

    def fill(index):
        b.mix(index)
        b.do(f"store i32 {b.ints[-1]}, {_word(b, row, index)}")

    b.repeat(ROW_WORDS, fill, pragma=True)
    return b.cast(row, b.rng.choice([space, GENERIC]))


def _when(b, condition, body):
    labels = [b.fresh("then"), b.fresh("else")]
    b.do(f"br i1 {condition}, label %{labels[0]}, label %{labels[1]}")
    b.arms(labels, lambda number: None if number else body())


def _for(b, kind, first, advance, goes_on, body):
    """`for (at = first; goes_on(at); at = advance(at)) body(at)`, which may have no round."""

    def rounds():
        head, done, before = b.fresh("loop"), b.fresh("done"), b.block
        b.do(f"br label %{head}")
        b.start(head)
        at, total, top, start = b.fresh(), b.fresh(), len(b.lines), b.ints[-1]
        b.ints.append(total)
        body(at)
        following = b.let(advance(at))
        b.do(f"br i1 {b.let(goes_on(following))}, label %{head}, label %{done}, !llvm.loop !2")
        b.lines[top:top] = [
            f"  {at} = phi {kind} [{first}, %{before}], [{following}, %{b.block}]",
            f"  {total} = phi i32 [{start}, %{before}], [{b.ints[-1]}, %{b.block}]",
        ]
        b.start(done)
        if kind == "i32" and b.rng.random() < 0.5:
            b.mix(b.rng.choice([at, following]))

    _when(b, b.let(goes_on(first)), rounds)


def _count_up(b, end, body, step=1, first=0):
    _for(b, "i32", first, lambda at: f"add nsw i32 {at}, {step}", lambda at: f"icmp slt i32 {at}, {end}", body)


def _stir(b, count):
    for _ in range(count):
        b.mix(b.let(f"lshr i32 {b.ints[-1]}, {b.rng.randint(3, 17)}"))


def _use(b, value):
    """A tiny body, a longer one, or one with a branch."""
    b.mix(value)
    if b.rng.random() < 0.3:
        _stir(b, 3)
    if b.rng.random() < 0.2:
        _when(b, b.condition(), lambda: b.mix(b.let(f"udiv i32 {value}, {b.let(f'or i32 {b.int()}, 1')}")))


def strided_loop(b):
    """Up or down by a run-time step, with an index of either width or a pointer."""
    row, first = _filled_row(b), _below(b, 4)
    step = b.let(f"add i32 {_below(b, b.rng.choice([1, 2, 7]))}, 1")
    end, style = _below(b, MOST_ROUNDS + 1), b.rng.choice(["up", "down", "wrapping", "wide", "pointer"])

    def body(index):
        _use(b, _read(b, row, index))

    if style == "up":
        _count_up(b, end, body, step, first)
    elif style == "down":
        _for(b, "i32", end, lambda at: f"sub nsw i32 {at}, {step}", lambda at: f"icmp sgt i32 {at}, {first}", body)
    elif style == "wrapping":
        # It ends just under the largest int, which a round too many would pass.
        base = (1 << 31) - MOST_ROUNDS - 8
        first, end = (b.let(f"add i32 {value}, {base}") for value in (first, end))
        _count_up(b, end, lambda at: body(b.let(f"sub i32 {at}, {base}")), step, first)
    elif style == "wide":
        first, step, end = (b.let(f"zext i32 {value} to i64") for value in (first, step, end))
        _for(
            b,
            "i64",
            first,
            lambda at: f"add i64 {at}, {step}",
            lambda at: f"icmp ult i64 {at}, {end}",
            lambda at: body(b.let(f"trunc i64 {at} to i32")),
        )
    else:
        first, end = (b.let(f"getelementptr inbounds i32, {row}, i32 {value}") for value in (first, end))
        _for(
            b,
            row.type,
            first,
            lambda at: f"getelementptr inbounds i32, {row.type} {at}, i32 {step}",
            lambda at: f"icmp ult {row.type} {at}, {end}",
            lambda at: _use(b, b.let(f"load i32, {row.type} {at}")),
        )


def counted_loop(b):
    row, apart = _filled_row(b), b.rng.randint(1, ROW_WORDS - MOST_ROUNDS)

    def body(index):
        _use(b, _read(b, row, index))
        b.mix(_read(b, row, b.let(f"add nsw i32 {index}, {apart}")))

    _count_up(b, _below(b, MOST_ROUNDS + 1), body, b.rng.choice([1, 1, 2, 3]), b.rng.choice([0, _below(b, 4)]))


def column_walk(b):
    """Down a column of a matrix whose width is -1, 0 or 1, from its middle."""
    row, width, column = _filled_row(b), b.let(f"sub i32 {_below(b, 3)}, 1"), _unknown(b, ROW_WORDS // 2)

    def body(index):
        b.mix(_read(b, row, b.let(f"add nsw i32 {b.let(f'mul nsw i32 {index}, {width}')}, {column}")))

    _count_up(b, _below(b, MOST_ROUNDS + 1), body)


def fixed_loop(b):
    """Too long for LLVM to unroll whole; or of few rounds, which each lane counts for itself."""
    row, exact = _filled_row(b), b.rng.random() < 0.5

    def body(index):
        b.mix(_read(b, row, index))
        _stir(b, 8)

    _count_up(b, b.rng.randint(20, 32) if exact else b.let(f"and i32 {b.int()}, 7"), body)


def guarded_invariant(b):
    """A quotient of two loads. In a lane that never passes the guard, their address is null."""
    row, count, wanted = _filled_row(b), _below(b, MOST_ROUNDS + 1), _below(b, MOST_ROUNDS)
    valid = b.let(f"icmp slt i32 {wanted}, {count}")
    source = Pointer(b.let(f"select i1 {valid}, {row}, {row.type} null"), row.space, None)
    by_data, overwritten = b.rng.random() < 0.5, b.rng.random() < 0.2

    def divide():
        quotient = b.let(f"udiv i32 {_read(b, source, 3)}, {b.let(f'or i32 {_read(b, source, 5)}, 1')}")
        b.mix(b.let(f"urem i32 {_read(b, source, 7)}, {b.let(f'or i32 {quotient}, 64')}"))

    def body(index):
        guard = b.let(f"icmp sge i32 {index}, {wanted}")
        if by_data:
            guard = b.let(f"and i1 {guard}, {b.let(f'trunc i32 {_read(b, row, index)} to i1')}")
        _when(b, guard, divide)
        if overwritten:
            b.do(f"store i32 {b.ints[-1]}, {_word(b, row, index)}")

    _count_up(b, count, body)


def _chain(b, value, limits):
    """`if (value < limit) ... else if ...`. Returns the label of each arm; the last is the `else`."""
    labels = [b.fresh("arm") for _ in range(len(limits) + 1)]
    for limit, label in zip(limits, labels):
        rest = labels[-1] if limit == limits[-1] else b.fresh("test")
        b.do(f"br i1 {b.let(f'icmp ult i32 {value}, {limit}')}, label %{label}, label %{rest}")
        if rest != labels[-1]:
            b.start(rest)
    return labels


def else_if_chain(b):
    """Cheap arms, each with a shift that is poison for the values of the later ones."""
    value, limits = _below(b, 100), sorted(b.rng.sample(range(8, 90), b.rng.randint(2, 3)))

    def arm(number):
        shift = b.let(f"add i32 {value}, {32 - limits[number]}") if number < len(limits) else 3
        b.mix(b.let(f"lshr i32 {b.int()}, {b.let(f'call i32 @llvm.smax.i32(i32 {shift}, i32 0)')}"))

    b.arms(_chain(b, value, limits), arm)


def merged_tail(b):
    """Each arm finds an address, and all but the `else` share one copy through it."""
    row, value = _filled_row(b), _below(b, 100)
    *labels, otherwise = _chain(b, value, sorted(b.rng.sample(range(8, 70), b.rng.randint(4, 6))))
    tail, indices = b.fresh("tail"), []
    for number, label in enumerate(labels):
        b.start(label)
        quotient = b.let(f"udiv i32 {b.int()}, {_unknown(b, number + 2)}")
        indices.append(f"[{b.let(f'and i32 {quotient}, {63 >> number % 3}')}, %{label}]")
        b.do(f"br label %{tail}")
    b.start(tail)
    b.do(f"store i32 {_read(b, row, b.let('phi i32 ' + ', '.join(indices)))}, {_word(b, row, 0)}")
    b.do(f"br label %{otherwise}")
    b.start(otherwise)
    b.mix(_read(b, row, b.let("and i32 %zero32, 1")))


def table_lookup(b):
    """Each lane reads the constant table where its own data says."""
    row, (kind, count) = _filled_row(b), b.rng.choice([("i8", 32), ("i16", 16), ("i32", 8)])
    table = b.cast(Pointer("@table", CONST, None), b.rng.choice([CONST, GENERIC]))
    index = b.let(f"and i32 {_read(b, row, _below(b, ROW_WORDS))}, {count - 1}")
    entry = b.let(f"getelementptr inbounds {kind}, {table}, i32 {index}")
    b.mix(b.digest(b.let(f"load {kind}, {table.type} {entry}"), kind))


def sunk_polynomial(b):
    """Its coefficients are read before a branch that overwrites one, and used after it."""
    row = _filled_row(b)
    coefficients = [_read(b, row, index) for index in range(b.rng.randint(4, 9))]
    _when(b, b.condition(), lambda: b.do(f"store i32 %salt, {_word(b, row, _below(b, 8))}"))
    total = coefficients[0]
    for coefficient in coefficients[1:]:
        total = b.let(f"xor i32 {b.let(f'mul i32 {total}, %salt')}, {coefficient}")
    b.mix(total)


def held_weights(b):
    """Many shared values are read before a loop over global memory, which may overwrite one."""
    weights, row, overwritten = _filled_row(b, SHARED), _filled_row(b), b.rng.random() < 0.3
    count = b.let(f"add i32 {_below(b, MOST_ROUNDS)}, 1")
    held = [_read(b, weights, index) for index in range(b.rng.randint(36, 48))]

    def body(index):
        b.mix(_read(b, row, index))
        for weight in held:
            b.mix(weight)
        if overwritten:
            b.do(f"store i32 {b.ints[-1]}, {_word(b, weights, index)}")

    b.repeat(count, body)


def large_callee(b):
    """Called twice, and too large for LLVM to inline."""
    p, name, callee = b.pointer(), b.fresh("@NAME.large"), Builder(b.rng)
    callee.mix(callee.let(f"load i32, {p.type} %word"))
    _stir(callee, 350)
    head = f"define internal i32 {name}({p.type} %word, i32 %tid, i32 %salt) {{"
    b.globals.append("\n".join([head, "entry:", *callee.lines, f"  ret i32 {callee.ints[-1]}", "}"]))
    for _ in range(2):
        b.mix(b.let(f"call i32 {name}({p}, i32 %tid, i32 {b.ints[-1]})"))


SHAPES = [
    strided_loop,
    strided_loop,
    counted_loop,
    column_walk,
    fixed_loop,
    guarded_invariant,
    else_if_chain,
    merged_tail,
    table_lookup,
    sunk_polynomial,
]
LARGE_SHAPES = [held_weights, large_callee]

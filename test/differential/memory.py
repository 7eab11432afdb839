# SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
"""Statements that copy, choose and lend structs, for the memory rewrites of ptx-tune."""

from channels import through_byval
from kernel import BYTES, GENERIC, GLOBAL, SHARED, Pointer, ptr
from repairs import ROW_WORDS, ROWS

ROW_BYTES = 4 * ROW_WORDS
FIELD_TYPES = ["i8", "i16", "i32", "i64"]


def _at(b, p, offset):
    return Pointer(b.let(f"getelementptr inbounds i8, {p}, i32 {offset}"), p.space, None)


def _word(b, p, index):
    return Pointer(b.let(f"getelementptr inbounds i32, {p}, i32 {index}"), p.space, None)


def _variable(b, kind):
    return Pointer(b.allocate(f"{kind}, align 16"), GENERIC, None)


def _filled_row(b, spaces=(GENERIC, SHARED, GLOBAL)):
    """A generic pointer to words that this thread owns, aligned to 16 bytes."""
    space = b.rng.choice(spaces)
    if space == GENERIC:
        row = _variable(b, f"[{ROW_WORDS} x i32]")
    else:
        if space == SHARED:
            b.declare(f"@NAME.rows = internal addrspace(3) global {ROWS} undef, align 16")
        rows = f"{ptr(space)} {'@NAME.rows' if space == SHARED else '@rows'}"
        row = b.cast(Pointer(b.let(f"getelementptr inbounds {ROWS}, {rows}, i32 0, i32 %tid"), space, None), GENERIC)

    def fill(index):
        b.mix(index)
        b.do(f"store i32 {b.ints[-1]}, {_word(b, row, index)}")

    b.repeat(ROW_WORDS, fill, pragma=True)
    return row


def _mix_row(b, row):
    b.repeat(ROW_WORDS, lambda index: b.mix(b.let(f"load i32, {_word(b, row, index)}")), pragma=True)


def _transfer(b, name, target, source, size, align):
    operands = f"ptr align {align} {target.name}, ptr align {align} {source.name}, i32 {size}"
    b.do(f"call void @llvm.{name}.p0.p0.i32({operands}, i1 false)")


def wide_copy(b):
    """Any alignment, and a length that is fixed or not. Only the move overlaps."""
    row, align = _filled_row(b), b.rng.choice([1, 2, 4, 8, 16])
    source, target = (_at(b, row, align * b.rng.randrange(48 // align)) for _ in range(2))
    size = b.rng.choice([b.rng.randrange(128), b.rng.randrange(128, ROW_BYTES - 47), None])
    if size is None:
        size = b.let(f"and i32 {b.int()}, {b.rng.choice([255, 252, 240, 15])}")
    name = b.rng.choice(["memcpy", "memmove", "memset"])
    if name == "memset":
        byte = b.convert(b.int(), "i8")
        b.do(f"call void @llvm.memset.p0.i32(ptr align {align} {target.name}, i8 {byte}, i32 {size}, i1 false)")
    else:
        _transfer(b, name, target, _filled_row(b, [GENERIC]) if name == "memcpy" else source, size, align)
    _mix_row(b, row)


def temporary(b):
    """A copy is read at a varying index, sometimes after its source has changed."""
    row, words = _filled_row(b), b.rng.choice([8, 16, 64])
    copy, index = _variable(b, f"[{words} x i32]"), b.let(f"and i32 {b.int()}, {words - 1}")
    _transfer(b, "memcpy", copy, row, 4 * words, 16)
    if b.rng.random() < 0.5:
        b.do(f"store i32 {b.scrambled()}, {_word(b, row, b.rng.choice([index, 0, words]))}")
    b.mix(b.let(f"load i32, {_word(b, copy, index)}"))
    _mix_row(b, row)


def chosen_struct(b):
    """A struct in memory or one on the stack, by a select or by a phi."""
    row, words = _filled_row(b), b.rng.randint(3, 6)
    own = _variable(b, f"[{words} x i32]")
    for index in range(words):
        b.do(f"store i32 {b.scrambled()}, {_word(b, own, index)}")
    if b.rng.random() < 0.5:
        name = b.let(f"select i1 {b.condition()}, {row}, {own}")
    else:
        before, then, join = b.block, b.fresh("then"), b.fresh("join")
        b.do(f"br i1 {b.condition()}, label %{then}, label %{join}")
        b.start(then)
        b.do(f"store volatile i32 {b.int()}, {row}")
        b.do(f"br label %{join}")
        b.start(join)
        name = b.let(f"phi ptr [{row.name}, %{then}], [{own.name}, %{before}]")
    chosen = Pointer(name, GENERIC, None)
    _transfer(b, "memcpy", _word(b, row, 32), chosen, 4 * words, 16)
    b.do(f"store i32 {b.scrambled()}, {_word(b, b.rng.choice([row, own, chosen]), 1)}")
    b.mix(b.let(f"load i32, {_word(b, chosen, 1)}"))
    _mix_row(b, row)


def updated_struct(b):
    """A struct is loaded whole, changed in part and stored whole."""
    row, kind = _filled_row(b), b.rng.choice(["i8", "i16", "i32", "float"])
    size, own = 4 * BYTES[kind], _variable(b, f"{{ {kind}, {kind}, {kind}, {kind} }}")
    _transfer(b, "memcpy", own, row, size, size)
    for field in b.rng.sample(range(4), b.rng.randint(2, 3)):
        b.do(f"store {kind} {b.convert(b.scrambled(), kind)}, {_at(b, own, field * BYTES[kind])}")
    _transfer(b, "memcpy", _at(b, row, b.rng.choice([0, 16])), own, size, size)
    _mix_row(b, row)


def unequal_fields(b):
    """The fields of 16 aligned bytes; one of them is read only in a branch."""
    row, fields, offset = _filled_row(b), [], 0
    unit = _word(b, row, b.let(f"and i32 {b.int()}, 28"))
    while offset < 16:
        kind = b.rng.choice([kind for kind in FIELD_TYPES if offset % BYTES[kind] == 0])
        fields.append((kind, f"{_at(b, unit, offset)}, align {offset & -offset or 16}"))
        offset += BYTES[kind]

    def read(kind, place):
        b.mix(b.digest(b.let(f"load {kind}, {place}"), kind))

    sunk, labels = b.rng.choice(fields[1:]), [b.fresh("then"), b.fresh("else")]
    for field in fields:
        if field != sunk:
            read(*field)
    b.do(f"br i1 {b.condition()}, label %{labels[0]}, label %{labels[1]}")
    b.arms(labels, lambda number: b.mix(1) if number else read(*sunk))
    for kind, place in fields:
        b.do(f"store {kind} {b.convert(b.scrambled(), kind)}, {place}")
    _mix_row(b, row)


def memory_helpers(with_byval):
    text = """
define internal ptr @exchange(ptr %to, ptr %from) noinline {
  %old = load i32, ptr %from
  %new = add i32 %old, 77
  store i32 %new, ptr %to
  %next = getelementptr inbounds i32, ptr %to, i64 1
  ret ptr %next
}
"""
    byval = """define internal i32 @lookUp(ptr byval([64 x i32]) align 4 %table, ptr %to, i32 %index) noinline {
  store i32 %index, ptr %to
  %at = getelementptr inbounds i32, ptr %table, i32 %index
  %word = load i32, ptr %at
  ret i32 %word
}
"""
    return text + byval * with_byval


def lent_arguments(b):
    """Callers pass different spaces, and a struct by value that the callee may overwrite."""
    row, own = _filled_row(b), _filled_row(b, [GENERIC])
    source = b.cast(b.pointer(), GENERIC)
    b.mix(b.let(f"load i32, ptr {b.let(f'call ptr @exchange({row}, {source})')}"))
    if through_byval in b.channels:
        index = b.let(f"and i32 {b.int()}, 63")
        target = _word(b, b.rng.choice([row, own]), index)
        b.mix(b.let(f"call i32 @lookUp(ptr byval([64 x i32]) align 4 {own.name}, {target}, i32 {index})"))
    _mix_row(b, row)


def scoped_atomic(b):
    """A _block or _system atomic on a generic address."""
    p = b.cast(b.pointer(lambda p: p.homes <= {SHARED, GLOBAL}), GENERIC)
    name = b.rng.choice(["add", "and", "cas", "dec", "exch", "inc", "max", "min", "or", "xor"])
    operands = ", ".join(f"i32 {b.scrambled()}" for _ in range(1 + (name == "cas")))
    b.mix(b.let(f"call i32 @llvm.nvvm.atomic.{name}.gen.i.{b.rng.choice(['cta', 'sys'])}.i32.p0({p}, {operands})"))
    b.mix(b.let(f"load i32, {p}"))


# These make much code.
STRUCTS = [wide_copy, wide_copy, temporary, chosen_struct, updated_struct, unequal_fields, lent_arguments]

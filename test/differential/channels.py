# SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
"""Ways to pass a pointer on that must keep all 64 bits of it."""

from kernel import GENERIC, GLOBAL, SHARED, ptr

SLOTS = {GENERIC: "%slot.local", SHARED: "%slot.shared", GLOBAL: "%slot.global"}
# Each pointer field of %record: its indices, and its byte offset.
FIELDS = [("i32 1", 8), ("i32 2, i32 0", 16), ("i32 2, i32 1", 24)]


def through_memory(b, pointer):
    """One side addresses the field by type, the other by its byte offset."""
    space = b.rng.choice(list(SLOTS))
    slot, record = f"{ptr(space)} {SLOTS[space]}", f"%record{pointer.space}"
    indices, offset = b.rng.choice(FIELDS)
    places = [
        b.let(f"getelementptr {record}, {slot}, i32 0, {indices}"),
        b.let(f"getelementptr i8, {slot}, i64 {offset}"),
    ]
    b.rng.shuffle(places)
    volatile = b.rng.choice(["volatile ", "volatile ", ""])
    tag = b.let(f"getelementptr {record}, {slot}, i32 0, i32 3")
    b.do(f"store i32 {b.int()}, {ptr(space)} {tag}")
    b.do(f"store {volatile}{pointer}, {ptr(space)} {places[0]}, align 8")
    tag = b.let(f"getelementptr i8, {slot}, i64 32")
    b.mix(b.let(f"load i32, {ptr(space)} {tag}"))
    return b.let(f"load {volatile}{pointer.type}, {ptr(space)} {places[1]}, align 8")


def through_copied_struct(b, pointer):
    record = f"%record{pointer.space}"
    whole = b.let(f"insertvalue {record} zeroinitializer, {pointer}, 2, 1")
    b.do(f"store {record} {whole}, ptr %slot.local, align 8")
    b.do(
        f"call void @llvm.memcpy.p3.p0.i64({ptr(SHARED)} align 8 %slot.shared, ptr align 8 %slot.local, i64 40, i1 true)"
    )
    loaded = b.let(f"load {record}, {ptr(SHARED)} %slot.shared, align 8")
    return b.let(f"extractvalue {record} {loaded}, 2, 1")


def through_vector(b, pointer):
    vector = f"<2 x {pointer.type}>"
    both = b.let(f"insertelement {vector} zeroinitializer, {pointer}, i32 1")
    moved = b.let(f"getelementptr i8, {vector} {both}, <2 x i64> <i64 4, i64 0>")
    b.do(f"store volatile {vector} {moved}, ptr %slot.local, align 8")
    loaded = b.let(f"load volatile {vector}, ptr %slot.local, align 8")
    return b.let(f"extractelement {vector} {loaded}, i32 1")


def through_atomic(b, pointer):
    space = b.rng.choice([SHARED, GLOBAL])
    slot = f"{ptr(space)} {SLOTS[space]}"
    b.do(f"store i64 0, {slot}")
    b.let(f"cmpxchg {slot}, {pointer.type} null, {pointer} seq_cst seq_cst, align 8")
    return b.let(f"atomicrmw xchg {slot}, {pointer.type} null monotonic, align 8")


def through_integer(b, pointer):
    """The pointer carries a tag in its high bits for a while."""
    address = b.let(f"ptrtoint {pointer} to i64")
    if pointer.space == GENERIC:
        return b.let(f"inttoptr i64 {b.let(f'add i64 {address}, %zero')} to ptr")
    tag = b.let(f"or i64 %zero, {b.rng.randrange(1, 256) << 40}")
    tagged = b.let(f"inttoptr i64 {b.let(f'xor i64 {address}, {tag}')} to {pointer.type}")
    back = b.let(f"ptrtoint {pointer.type} {tagged} to i64")
    return b.let(f"inttoptr i64 {b.let(f'xor i64 {back}, {tag}')} to {pointer.type}")


def through_call(b, pointer):
    return b.let(f"call {pointer.type} @first{pointer.space}({pointer}, {pointer.type} null)")


def through_indirect_call(b, pointer):
    space = pointer.space
    callee = b.let(f"select i1 {b.condition()}, ptr @first{space}, ptr @second{space}")
    return b.let(f"call {pointer.type} {callee}({pointer}, {pointer})")


def through_varargs(b, pointer):
    return b.let(f"call {pointer.type} (i32, ...) @variadic{pointer.space}(i32 0, i32 7, {pointer})")


def through_assembly(b, pointer):
    return b.let(f'call {pointer.type} asm "mov.b64 $0, $1;", "=l,l"({pointer})')


def through_byval(b, pointer):
    record = f"%record{pointer.space}"
    field = b.let(f"getelementptr {record}, ptr %slot.local, i32 0, i32 2, i32 1")
    b.do(f"store {pointer}, ptr {field}, align 8")
    return b.let(f"call {pointer.type} @field{pointer.space}(ptr byval({record}) align 8 %slot.local)")


CHANNELS = [
    *[through_memory] * 3,
    through_copied_struct,
    through_vector,
    through_atomic,
    through_integer,
    through_call,
    through_indirect_call,
    through_varargs,
    through_assembly,
]


def helpers(space, with_byval):
    p = ptr(space)
    text = f"""
%record{space} = type {{ i8, {p}, [2 x {p}], i32 }}
define internal {p} @first{space}({p} %a, {p} %b) noinline {{
  %none = icmp eq {p} %a, %b
  %r = select i1 %none, {p} %b, {p} %a
  ret {p} %r
}}
define {p} @second{space}({p} %a, {p} %b) noinline {{
  ret {p} %b
}}
define internal {p} @variadic{space}(i32 %n, ...) noinline {{
  %list = alloca ptr
  call void @llvm.va_start.p0(ptr %list)
  %arguments = load ptr, ptr %list
  %second = getelementptr i8, ptr %arguments, i64 8
  %r = load {p}, ptr %second, align 8
  call void @llvm.va_end.p0(ptr %list)
  ret {p} %r
}}
"""
    # One such function keeps local pointers wide in its whole module.
    byval = f"""define internal {p} @field{space}(ptr byval(%record{space}) align 8 %r) noinline {{
  %at = getelementptr i8, ptr %r, i64 24
  %p = load {p}, ptr %at, align 8
  ret {p} %p
}}
"""
    return text + byval * with_byval

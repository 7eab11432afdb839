# SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
"""Atomic operations of every kind, ordering and scope, whose results do not depend on timing.

They work on the first bytes of the threads' slots, which hold nothing between steps.
"""

from dataclasses import replace

from kernel import BYTES, FLOATS, GENERIC, GLOBAL, SHARED, THREADS, Pointer, ptr

# LLVM has no code for the scope of a single thread.
SCOPES = ["", 'syncscope("block") ', 'syncscope("cluster") ', 'syncscope("device") ']
ACQUIRES, RELEASES = ["acquire", "seq_cst"], ["release", "seq_cst"]
ORDERINGS = ["monotonic", "acquire", "release", "acq_rel", "seq_cst"]
TYPES = ["i8", "i16", "i32", "i32", "i64", "i64", *FLOATS]
COMMUTING = ["add", "sub", "and", "or", "xor", "min", "max", "umin", "umax"]
COMMUTING_FLOAT = ["fadd", "fadd", "fsub", "fmin", "fmax", "fminimum", "fmaximum"]
ORDER_MATTERS = ["xchg", "nand", "uinc_wrap", "udec_wrap", "usub_cond", "usub_sat"]


# clang's headers reach atomicCAS through these, and the plugin knows them by name.
BUILT_IN_SWAPS = {"i32": "@__iAtomicCAS", "i64": "@__ullAtomicCAS"}


def built_ins():
    return "".join(
        f"""define internal {kind} {name}(ptr %p, {kind} %expected, {kind} %new) alwaysinline {{
  %pair = cmpxchg ptr %p, {kind} %expected, {kind} %new seq_cst seq_cst
  %old = extractvalue {{ {kind}, i1 }} %pair, 0
  ret {kind} %old
}}
"""
        for kind, name in BUILT_IN_SWAPS.items()
    )


def _order(b, choices):
    return b.rng.choice(SCOPES) + b.rng.choice(choices)


def _slot(b, thread):
    """That thread's slot in shared or global memory, perhaps through a generic pointer."""
    shared = Pointer(b.let(f"getelementptr %record3, {ptr(SHARED)} @NAME.slots, i32 {thread}"), SHARED, None)
    far = Pointer(b.let(f"getelementptr [32 x i32], {ptr(GLOBAL)} %out.global, i32 {thread}, i32 16"), GLOBAL, None)
    if b.rng.random() < 0.75:
        chosen = b.rng.choice([shared, far])
        return b.cast(chosen, b.rng.choice([chosen.space, chosen.space, GENERIC]))
    # The compiler cannot tell the space, but all threads agree on it.
    test = b.let(f"icmp {b.rng.choice(['eq', 'ne'])} i32 %zero32, 0")
    return Pointer(b.let(f"select i1 {test}, {b.cast(shared, GENERIC)}, {b.cast(far, GENERIC)}"), GENERIC, None)


def _at(b, slot, offset):
    return replace(slot, name=b.let(f"getelementptr i8, {slot}, i32 {offset}"))


def _operand(b, kind):
    """Floats are whole numbers from -8 to 7: sums of 17 are exact in any order, even in bfloat."""
    if kind in FLOATS:
        return b.let(f"sitofp i32 {b.let(f'ashr i32 {b.scrambled()}, 28')} to {kind}")
    return b.convert(b.scrambled(), kind)


def _swap(b, place, kind, expected, new, orderings=ORDERINGS):
    """Returns the old value, and whether it was the expected one."""
    if "monotonic" in orderings and kind in BUILT_IN_SWAPS and b.rng.random() < 0.5:
        old = b.let(f"call {kind} {BUILT_IN_SWAPS[kind]}({b.cast(place, GENERIC)}, {kind} {expected}, {kind} {new})")
        return old, b.let(f"icmp eq {kind} {old}, {expected}")
    orders = f"{_order(b, orderings)} {b.rng.choice(['monotonic', *ACQUIRES])}"
    pair = b.let(f"cmpxchg {place}, {kind} {expected}, {kind} {new} {orders}")
    return [b.let(f"extractvalue {{ {kind}, i1 }} {pair}, {index}") for index in (0, 1)]


def _load(b, place, kind, orderings=("unordered", "monotonic", *ACQUIRES)):
    return b.let(f"load atomic {kind}, {place} {_order(b, orderings)}, align {BYTES[kind]}")


def _store(b, place, kind, value, orderings=("unordered", "monotonic", *RELEASES)):
    b.do(f"store atomic {kind} {value}, {place} {_order(b, orderings)}, align {BYTES[kind]}")


def own_atomics(b):
    """No other thread is involved, so any operation will do, and its result counts."""
    slot = _slot(b, "%tid")
    b.do(f"store i64 {_operand(b, 'i64')}, {slot}, align 8")
    for _ in range(b.rng.randint(1, 3)):
        kind = b.rng.choice(TYPES)
        place = _at(b, slot, b.rng.randrange(0, 8, BYTES[kind]))
        if kind in FLOATS or b.rng.random() < 0.2:
            _store(b, place, kind, _operand(b, kind))
        if b.rng.random() < 0.2:
            b.do(f"fence {_order(b, ORDERINGS[1:])}")
        if kind not in FLOATS and b.rng.random() < 0.3:
            guess = b.let(f"select i1 {b.condition()}, {kind} {_load(b, place, kind)}, {kind} {_operand(b, kind)}")
            old, swapped = _swap(b, place, kind, guess, _operand(b, kind))
            b.mix_bit(swapped)
        else:
            operation = b.rng.choice([*COMMUTING_FLOAT, "xchg"] if kind in FLOATS else COMMUTING + ORDER_MATTERS)
            old = b.let(f"atomicrmw {operation} {place}, {kind} {_operand(b, kind)} {_order(b, ORDERINGS)}")
        b.mix(b.digest(old, kind))
    b.mix_wide(b.let(f"load i64, {slot}, align 8"))


def _retry(b, attempt):
    """Repeats until attempt() gives true."""
    head, done = b.fresh("retry"), b.fresh("done")
    b.do(f"br label %{head}")
    b.start(head)
    b.do(f"br i1 {attempt()}, label %{done}, label %{head}")
    b.start(done)


def _clear(b, slot, is_owner, value):
    """The owner sets eight bytes, when nobody uses them and before anybody does."""
    labels = [b.fresh("owner"), b.fresh("guest")]
    b.barrier()
    b.do(f"br i1 {is_owner}, label %{labels[0]}, label %{labels[1]}")
    b.arms(labels, lambda guest: None if guest else b.do(f"store i64 {value}, {slot}, align 8"))
    b.barrier()


def contended_atomics(b):
    """Sixteen threads apply one commuting operation to a slot, which is read after a barrier."""
    kind, slot = b.rng.choice(TYPES), _slot(b, b.let(f"urem i32 %tid, {THREADS // 16}"))
    _clear(b, slot, b.let(f"icmp ult i32 %tid, {THREADS // 16}"), 0 if kind in FLOATS else _operand(b, "i64"))
    place = _at(b, slot, b.let(f"and i32 {b.let('lshr i32 %tid, 2')}, {8 - BYTES[kind]}"))
    value = _operand(b, kind)
    if kind not in FLOATS and b.rng.random() < 0.25:

        def add_by_swapping():
            seen = _load(b, place, kind, ["monotonic", *ACQUIRES])
            return _swap(b, place, kind, seen, b.let(f"add {kind} {seen}, {value}"))[1]

        _retry(b, add_by_swapping)
    else:
        operation = b.rng.choice(COMMUTING_FLOAT if kind in FLOATS else COMMUTING)
        b.let(f"atomicrmw {operation} {place}, {kind} {value} {_order(b, ORDERINGS)}")
    b.barrier()
    b.mix_wide(b.let(f"load i64, {slot}, align 8"))
    b.barrier()


def _publish(b, flag, kind):
    style = b.rng.randrange(4)
    if style == 0:
        _store(b, flag, kind, 1, RELEASES)
    elif style == 1:
        _swap(b, flag, kind, 0, 1, [*RELEASES, "acq_rel"])
    elif style == 2:
        b.do(f"fence {_order(b, [*RELEASES, 'acq_rel'])}")
        _store(b, flag, kind, 1, ["monotonic"])
    else:
        # Stock LLVM drops the ordering of a read-modify-write.
        b.do("<<|fence release>>")
        b.let(f"atomicrmw {b.rng.choice(['add', 'or', 'xchg'])} {flag}, {kind} 1 {_order(b, [*RELEASES, 'acq_rel'])}")


def _await(b, flag, kind):
    style = b.rng.randrange(4)
    polls = [
        lambda: _load(b, flag, kind, ACQUIRES),
        lambda: _swap(b, flag, kind, 1, 2, [*ACQUIRES, "acq_rel"])[0],
        lambda: _load(b, flag, kind, ["monotonic"]),
        lambda: b.let(f"atomicrmw and {flag}, {kind} 1 {_order(b, [*ACQUIRES, 'acq_rel'])}"),
    ]
    _retry(b, lambda: b.let(f"icmp ne {kind} {polls[style]()}, 0"))
    if style >= 2:
        b.do(f"fence {_order(b, [*ACQUIRES, 'acq_rel'])}" if style == 2 else "<<|fence acquire>>")


def message(b):
    """Each thread of the first warp hands a word to one of the second, through a flag alone."""
    sender, kind = b.let("and i32 %tid, 31"), b.rng.choice(["i8", "i16", "i32", "i32", "i64"])
    flag, data, sends = _slot(b, sender), _at(b, _slot(b, sender), 8), b.let("icmp ult i32 %tid, 32")
    _clear(b, flag, sends, 0)

    def side(receives):
        if receives:
            _await(b, flag, kind)
            b.mix(b.let(f"load i32, {data}, align 4"))
        else:
            b.do(f"store i32 {b.scrambled()}, {data}, align 4")
            _publish(b, flag, kind)

    labels = [b.fresh("send"), b.fresh("receive")]
    b.do(f"br i1 {sends}, label %{labels[0]}, label %{labels[1]}")
    b.arms(labels, side)
    b.barrier()

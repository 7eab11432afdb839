# SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
"""The registers of a cubin, and the blocks that they allow."""

from __future__ import annotations

import struct
from collections.abc import Iterator

REGISTERS_FOR_ANY_BLOCK = 64

_INFO_SECTION, _SIZED_FORMAT, _REGISTER_COUNT = 0x70000000, 4, 0x2F
# An SM has four register files, each with this many for one lane. A warp takes them by eights.
_REGISTERS_OF_FILE = 512


def _counts(cubin: bytes) -> Iterator[int]:
    table, entry_size, entries = struct.unpack_from("<Q10xHH", cubin, 0x28)
    for index in range(entries):
        kind, at, size = struct.unpack_from("<4xI16xQQ", cubin, table + index * entry_size)
        end = at + size
        while kind == _INFO_SECTION and at < end:
            form, attribute, length = struct.unpack_from("<BBH", cubin, at)
            if (form, attribute) == (_SIZED_FORMAT, _REGISTER_COUNT):
                yield struct.unpack_from("<8xI", cubin, at)[0]
            at += 4 + (length if form == _SIZED_FORMAT else 0)


def registers_in(cubin: bytes) -> int:
    """The most that any function takes. Raises ValueError if the cubin does not say."""
    return max(_counts(cubin))


def registers_for_same_block(registers: int) -> int:
    """The most that launch as large a block as these do."""
    warps = _REGISTERS_OF_FILE // max(-(-registers // 8) * 8, REGISTERS_FOR_ANY_BLOCK)
    return min(255, _REGISTERS_OF_FILE // warps // 8 * 8)

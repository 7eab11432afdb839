# SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
"""Decodes the line tables of a cubin. It shares no code with the product, which it checks."""

from __future__ import annotations

import io
import struct
from typing import NamedTuple

END_SEQUENCE, SET_ADDRESS, INLINED_AT = 1, 2, 0x90


class Row(NamedTuple):
    address: int
    file: str
    line: int
    inlined_at: int
    function: int


def _number(stream: io.BytesIO, signed: bool = False) -> int:
    value = shift = 0
    while True:
        byte = stream.read(1)[0]
        value, shift = value | (byte & 127) << shift, shift + 7
        if byte < 128:
            return value - (1 << shift) * (signed and byte >= 64)


def _text(stream: io.BytesIO) -> str:
    return b"".join(iter(lambda: stream.read(1).strip(b"\0"), b"")).decode()


def sequences(table: bytes) -> dict[int, list[Row]]:
    """The rows of each sequence, by the offset of its first address."""
    length, version, header = struct.unpack_from("<IHI", table)
    assert (length + 4, version) == (len(table), 2)
    stream = io.BytesIO(table)
    stream.seek(24)
    folders, files = ["", *iter(lambda: _text(stream), "")], [""]
    for name in iter(lambda: _text(stream), ""):
        folder, _time, _size = (_number(stream) for _ in range(3))
        files.append(f"{folders[folder]}/{name}")
    stream.seek(10 + header)
    found: dict[int, list[Row]] = {}
    rows: list[Row] = []
    address, file, line, inlined = 0, 1, 1, (0, 0)
    while stream.tell() < len(table):
        opcode = stream.read(1)[0]
        if opcode == 0:
            at = stream.tell() + 2
            body = io.BytesIO(stream.read(_number(stream)))
            kind = body.read(1)[0]
            if kind == SET_ADDRESS:
                rows = found[at] = []
            elif kind == INLINED_AT:
                inlined = _number(body), _number(body)
            elif kind == END_SEQUENCE:
                address, file, line, inlined = 0, 1, 1, (0, 0)
        elif opcode == 2:
            address += _number(stream)
        elif opcode == 3:
            line += _number(stream, signed=True)
        elif opcode == 4:
            file = _number(stream)
        else:
            assert opcode == 1 or opcode >= 10, opcode
            if opcode >= 10:
                address, line = address + (opcode - 10) // 14, line + (opcode - 10) % 14 - 5
            rows.append(Row(address, files[file], line, *inlined))
    return found

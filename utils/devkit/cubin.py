# SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
"""Compares cubins kernel by kernel. It shares no code with the product, which it checks."""

from __future__ import annotations

import re
import struct
from typing import NamedTuple

SYMTAB, RELA, NOBITS, REL = 2, 4, 8, 9
PARAM_BANK, EXTERNS = 0x0A, 0x0F


class Section(NamedTuple):
    name: str
    kind: int
    flags: int
    size: int
    link: int
    info: int
    alignment: int
    data: bytes


def _string(table: bytes, offset: int) -> str:
    return table[offset : table.index(0, offset)].decode()


def _sections(file: bytes) -> list[Section]:
    (table,) = struct.unpack_from("<Q", file, 0x28)
    count, names = struct.unpack_from("<HH", file, 0x3C)
    headers = [struct.unpack_from("<IIQQQQIIQQ", file, table + 64 * index) for index in range(count)]
    strings = file[headers[names][4] :]
    return [
        Section(
            _string(strings, name),
            kind,
            flags,
            size,
            link,
            info,
            alignment,
            b"" if kind == NOBITS else file[at : at + size],
        )
        for name, kind, flags, _, at, size, link, info, alignment, _ in headers
    ]


def _attributes(data: bytes, symbols: list[str], per_function: bool) -> list[object]:
    records: list[object] = []
    while data:
        form, kind, size = struct.unpack_from("<BBH", data)
        payload, data = data[4 : 4 + size * (form == 4)], data[4 + size * (form == 4) :]
        named = len(payload) // 4 if kind == EXTERNS else int(bool(payload) and (per_function or kind == PARAM_BANK))
        records.append(
            (kind, size, [symbols[index] for index in struct.unpack_from(f"<{named}I", payload)], payload[4 * named :])
        )
    return sorted(records, key=repr) if per_function else records


def _contents(file: bytes) -> dict[str, object]:
    """Every section, with names in place of indices."""
    sections = _sections(file)
    table = next(section for section in sections if section.kind == SYMTAB)
    entries = list(struct.iter_unpack("<IBBHQQ", table.data))
    symbols = []
    for name, info, other, home, value, size in entries:
        # ptxas numbers its own helpers in the order in which it meets them.
        text = re.sub(r"^\$__internal_\d+_(.*?)(\$\d+)?$", r"\1", _string(sections[table.link].data, name))
        symbols.append(f"{text} {info} {other} {sections[home].name if home < len(sections) else home} {value} {size}")

    found: dict[str, object] = {"symbols": sorted(symbol for symbol, entry in zip(symbols, entries) if entry[0])}
    for section in sections:
        content: object = section.data
        if section.name in (".shstrtab", ".strtab", ".symtab"):
            continue
        if section.kind in (REL, RELA):
            rows = struct.iter_unpack("<QIIq" if section.kind == RELA else "<QII", section.data)
            moves = section.name.endswith(".debug_frame")
            content = sorted((0 if moves else at, kind, symbols[symbol], addend) for at, kind, symbol, *addend in rows)
        elif section.name.startswith(".nv.info"):
            content = _attributes(section.data, symbols, section.name == ".nv.info")
        elif section.name == ".nv.callgraph":
            content = sorted(
                (symbols[a], symbols[b] if b > 0 else str(b)) for a, b in struct.iter_unpack("<ii", section.data)
            )
        elif section.name == ".debug_frame":
            content = None
        if section.name.startswith(".text."):
            owner = f"{section.info >> 24} {symbols[section.info & 0xFFFFFF]}"
        else:
            owner = sections[section.info].name
        found[section.name] = (section.kind, section.flags, section.size, section.alignment, owner, content)
    return found


def differences(first: bytes, second: bytes) -> list[str]:
    """The sections that differ in code, relocations or attributes."""
    one, other = _contents(first), _contents(second)
    return [name for name in sorted({*one, *other}) if one.get(name) != other.get(name)]


def variables(file: bytes) -> list[tuple[str, int, bytes]]:
    names = (".nv.global", ".nv.global.init", ".nv.constant3", ".nv.constant4")
    return [(section.name, section.size, section.data) for section in _sections(file) if section.name in names]


def kernel_named(file: bytes, name: str) -> list[object]:
    sections = [section for section in _sections(file) if section.name.endswith(f".{name}")]
    if not sections:
        raise KeyError(name)
    return _describe(_sections(file), sections)


def only_kernel(file: bytes) -> list[object]:
    """The code, memory and attributes of a cubin's one kernel, and the globals that it reaches; not its own names."""
    return _describe(_sections(file), _sections(file))


def _describe(sections: list[Section], chosen: list[Section]) -> list[object]:
    table = next(section for section in sections if section.kind == SYMTAB)
    names = [_string(sections[table.link].data, entry[0]) for entry in struct.iter_unpack("<IBBHQQ", table.data)]
    found: list[object] = []
    for section in chosen:
        kind = section.name.rpartition(".")[0]
        if kind == ".text":
            found.append((kind, section.info >> 24, section.data))
        elif kind in (".nv.shared", ".nv.constant0", ".nv.constant2"):
            found.append((kind, section.size, section.alignment, section.data))
        elif kind == ".nv.info":
            found.append((kind, _attributes(section.data, [""] * len(names), per_function=False)))
        elif section.kind in (REL, RELA) and not section.name.endswith(".debug_frame"):
            rows = struct.iter_unpack("<QIIq" if section.kind == RELA else "<QII", section.data)
            found += [(at, names[symbol]) for at, _, symbol, *_ in rows if not names[symbol].startswith("$")]
    return sorted(found, key=repr)

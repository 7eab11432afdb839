# SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
"""Compares cubins section by section. It shares no code with the product, which it checks.

These are all the differences that are allowed:

- the order and the offsets of sections, symbols, variables and records, and so every index, and a variable's alignment,
  which may grow; twins may share an offset;
- which slot of constant bank 4 holds an address, and so the size of that bank and the offsets into it in the code;
- the numbers in the names of ptxas's own helpers;
- symbols without a name, and those for reserved shared memory that no kernel needs any more;
- the requirements in .nv.compat and the size of reserved shared memory, which stay those of the whole file;
- in line info, the files, names and PTX lines that no row uses, the numbers of the others, white space and comments in PTX,
  and the name on an .entry line.
"""

from __future__ import annotations

import re
import struct
from collections.abc import Callable
from typing import NamedTuple

from devkit.lines import sequences

SYMTAB, RELA, NOBITS, REL, MERCURY_RELA, MERCURY_SYMTAB = 2, 4, 8, 9, 0x70000082, 0x70000085
RESERVED_SHARED, SECTION_SYMBOL = 0x70000015, 3
PARAM_BANK, EXTERNS = 0x0A, 0x0F
MERCURY, CAPSULE = ".nv.merc", ".nv.capmerc.text"
VARIABLES = (".nv.global", ".nv.global.init")


class Section(NamedTuple):
    name: str
    kind: int
    flags: int
    size: int
    link: int
    info: int
    alignment: int
    offset: int
    data: bytes


class Symbol(NamedTuple):
    name: str
    info: int
    other: int
    home: int
    value: int
    size: int


class Relocation(NamedTuple):
    offset: int
    kind: int
    symbol: int
    addend: int = 0


def _string(table: bytes, offset: int) -> str:
    return table[offset : table.index(0, offset)].decode()


def _attributes(data: bytes, name: Callable[[int], object], per_function: bool) -> list[object]:
    records: list[object] = []
    while data:
        form, kind, size = struct.unpack_from("<BBH", data)
        payload, data = data[4 : 4 + size * (form == 4)], data[4 + size * (form == 4) :]
        named = len(payload) // 4 if kind == EXTERNS else int(bool(payload) and (per_function or kind == PARAM_BANK))
        symbols = sorted(repr(name(index)) for index in struct.unpack_from(f"<{named}I", payload))
        records.append((kind, size, symbols, payload[4 * named :]))
    return sorted(records, key=repr) if per_function else records


class Cubin:
    def __init__(self, file: bytes) -> None:
        segments, table, flags = struct.unpack_from("<QQI", file, 0x20)
        segment_count, _, count, names = struct.unpack_from("<HHHH", file, 0x38)
        self.sm: int = flags >> 8 * (file[8] >= 8) & 0xFF
        self.flags, self.note = flags & 0xFFFFFF, flags >> 24
        headers = [struct.unpack_from("<IIQQQQIIQQ", file, table + 64 * index) for index in range(count)]
        strings = file[headers[names][4] :]
        self.sections = []
        for name, kind, flags, _, at, size, link, info, alignment, _ in headers:
            data = b"" if kind in (NOBITS, RESERVED_SHARED) else file[at : at + size]
            assert at % max(alignment, 1) == 0 or not data
            self.sections.append(Section(_string(strings, name), kind, flags, size, link, info, alignment, at, data))
        self.by_name = {section.name: section for section in self.sections}
        self.segments = []
        for index in range(segment_count):
            kind, access, start, _, _, stored, _ = struct.unpack_from("<IIQQQQQ", file, segments + 56 * index)
            inside = [
                one.name
                for one in self.sections
                if one.flags & 2 and one.data and start <= one.offset <= start + stored - one.size
            ]
            self.segments.append((kind, access, sorted(inside)))
        self.symbols = self.symbols_in(self.by_name[".symtab"])
        self.tables: dict[str, list[Relocation]] = {}
        for section in self.sections:
            if section.kind in (REL, RELA, MERCURY_RELA):
                rows = struct.iter_unpack("<QII" if section.kind == REL else "<QIIq", section.data)
                self.tables.setdefault(self.sections[section.info].name, []).extend(Relocation(*row) for row in rows)
        self.slots = {row.offset: row.symbol for row in self.tables.get(".nv.constant4", [])}

    def symbols_in(self, table: Section) -> list[Symbol]:
        names = self.sections[table.link].data
        return [
            Symbol(re.sub(r"^\$__internal_\d+_(.*?)(\$\d+)?$", r"\1", _string(names, name)), *rest)
            for name, *rest in struct.iter_unpack("<IBBHQQ", table.data)
        ]

    def is_variable(self, symbol: Symbol) -> bool:
        return self.sections[symbol.home].name.removeprefix(MERCURY) in VARIABLES and symbol.info != SECTION_SYMBOL

    def value_of(self, symbol: Symbol) -> bytes:
        return self.sections[symbol.home].data[symbol.value : symbol.value + symbol.size]

    def identity(self, symbol: Symbol) -> str:
        place = self.value_of(symbol) if self.is_variable(symbol) else symbol.value
        return f"{symbol.name} {symbol.info} {symbol.other} {self.sections[symbol.home].name} {place!r} {symbol.size}"

    def name_of(self, index: int) -> str:
        return self.identity(self.symbols[index])

    def code(self, section: Section, name: Callable[[int], object]) -> tuple[bytes, dict[int, object]]:
        """With what each slot holds in place of its offset."""
        if not self.slots or self.sm < 70:
            return section.data, {}
        words, uses, moves = list(struct.unpack(f"<{section.size // 8}Q", section.data)), {}, {}
        for index in range(0, len(words), 2):
            word, opcode = words[index], words[index] & 0xFFF
            if opcode == 0x802:
                moves[word >> 16 & 0xFF] = index
            elif opcode >> 9 in (3, 5) and opcode != 0xB1D and word >> 54 & 31 == 4:
                at, shift, end = index, 37 if opcode == 0x7AC else 38, 54
                if opcode == 0xB82 and word >> 24 & 0xFF != 0xFF:
                    at, shift, end = moves[word >> 24 & 0xFF], 32, 64
                if at not in uses:
                    slot = (words[at] & (1 << end) - 1) >> shift & ~7
                    words[at] -= slot << shift
                    uses[at] = name(self.slots[slot])
        return struct.pack(f"<{len(words)}Q", *words), uses

    def reads_slots(self, capsule: Section) -> bool:
        return bool(self.code(self.by_name[capsule.name.removeprefix(".nv.capmerc")], self.name_of)[1])

    def capsule(self, section: Section) -> bytes:
        """Without the index of its machine code, and the offsets of the constants that it loads."""
        data = bytearray(section.data)
        assert self.sections[struct.unpack_from("<I", data)[0]].name == section.name.removeprefix(".nv.capmerc")
        for load in re.finditer(b"(?=\x02\x22.{30})", section.data * self.reads_slots(section), re.S):
            data[load.start() + 28 : load.start() + 32] = bytes(4)
        return bytes(data[4:])

    def frames(self, section: Section) -> list[object]:
        data, starts, at = bytearray(section.data), [], 0
        while at < len(data):
            length, pointer = struct.unpack_from("<QQ", data, at + 4)
            if pointer == 2**64 - 1:
                starts.append(at)
            else:
                struct.pack_into("<Q", data, at + 12, pointer - starts[-1])
            at += 12 + length
        groups: list[object] = []
        for start, end in zip(starts, [*starts[1:], at]):
            rows = [row for row in self.tables.get(section.name, []) if start <= row.offset < end]
            groups.append((data[start:end], sorted((at - start, k, self.name_of(s), a) for at, k, s, a in rows)))
        return sorted(groups, key=repr)

    def lines(self, section: Section) -> dict[str, list[tuple[object, ...]]]:
        owners = {row.offset: self.symbols[row.symbol].name for row in self.tables.get(section.name, [])}
        names = self.by_name[".debug_str"].data if ".debug_str" in self.by_name else b"\0"
        text = next(section.data for section in self.sections if section.name.startswith(".nv_debug_ptx_txt"))
        ptx = re.sub(rb"\.entry \w+|//[^\0]*|[ \t]", b"", text).split(b"\0")
        found: dict[str, list[tuple[object, ...]]] = {}
        for at, rows in sequences(section.data).items():
            found.setdefault(owners[at], []).extend(
                (row.address, row.file, row.line, row.inlined_at, row.inlined_at and _string(names, row.function))
                if section.name.endswith(".debug_line")
                else (row.address, row.line > 1 and ptx[row.line - 1])
                for row in rows
            )
        return found

    def content_of(self, section: Section) -> object:
        name = section.name.removeprefix(MERCURY)
        rows = self.tables.get(section.name, [])
        if section.kind in (SYMTAB, MERCURY_SYMTAB):
            symbols = self.symbols_in(section)
            assert all(symbol.info >> 4 != 1 for symbol in symbols[: section.info]) or section.info == len(symbols)
            return sorted(
                self.identity(one)
                for one in symbols
                if one.name and not re.search(r"reservedSMEM|\.nv\..*reserved", one.name)
            )
        if name in (".nv.constant4", ".nv.constant.pic"):
            assert not any(section.data) and all(row.offset + 8 <= section.size for row in rows)
            assert {row.offset: row.symbol for row in rows} == self.slots
            return sorted((row.kind, self.name_of(row.symbol)) for row in rows)
        if name in VARIABLES:
            own = [one for one in self.symbols if self.sections[one.home].name == name and self.is_variable(one)]
            assert all(one.value + one.size <= section.size for one in own)
            return sorted(
                (one.name, row.offset - one.value, row.kind, self.name_of(row.symbol), row.addend)
                for one in own
                for row in rows
                if 0 <= row.offset - one.value < one.size
            )
        if name == ".debug_frame":
            return self.frames(section)
        if name in (".debug_line", ".nv_debug_line_sass"):
            return self.lines(section)
        # Relocations count with their section, and names and PTX with the rows that use them.
        if section.kind in (REL, RELA, MERCURY_RELA) or re.match(
            r"\.(sh)?strtab|\.debug_str|\.nv_debug_ptx_txt|\.nv\.compat|\.nv\.shared\.reserved", name
        ):
            return None
        content: object = section.data
        if name.startswith(".nv.info"):
            content = _attributes(section.data, self.name_of, name == ".nv.info")
        elif name == ".nv.callgraph":
            calls = struct.iter_unpack("<ii", section.data)
            content = sorted((self.name_of(a), self.name_of(b) if b > 0 else str(b)) for a, b in calls)
        elif name.startswith(".text."):
            content = self.code(section, self.name_of)
        elif name.startswith(CAPSULE):
            content = self.capsule(section)
        moved = sorted((row.offset, row.kind, self.name_of(row.symbol), row.addend) for row in rows)
        return section.size, section.alignment, content, moved

    def contents(self) -> dict[str, object]:
        """Every section, with names in place of indices."""
        found: dict[str, object] = {"flags": (self.flags, self.sections[self.note].name), "segments": self.segments}
        for section in self.sections:
            if section.name.startswith((".text.", CAPSULE)):
                about = f"{section.info >> 24} {self.name_of(section.info & 0xFFFFFF)}"
            else:
                about = "" if section.kind in (SYMTAB, MERCURY_SYMTAB) else self.sections[section.info].name
            link = self.sections[section.link].name if section.link < len(self.sections) else ""
            found[section.name] = (section.kind, section.flags, link, about, self.content_of(section))
        return found

    def describe(self, chosen: list[Section], name: Callable[[int], object]) -> list[object]:
        found: list[object] = []
        for section in chosen:
            kind = section.name.rpartition(".")[0]
            if kind == ".text":
                found.append((kind, section.info >> 24, self.code(section, name)))
            elif kind == CAPSULE:
                found.append((kind, self.capsule(section)))
            elif kind in (".nv.shared", ".nv.constant0", ".nv.constant2", MERCURY + ".nv.constant.optimizer"):
                found.append((kind, section.size, section.alignment, section.data))
            elif kind.removeprefix(MERCURY) == ".nv.info":
                found.append((kind, _attributes(section.data, lambda _: "", per_function=False)))
            if "debug" not in section.name and not section.name.endswith((".nv.constant4", ".pic")):
                for row in self.tables.get(section.name, []):
                    if self.sections[self.symbols[row.symbol].home] not in chosen or self.is_variable(
                        self.symbols[row.symbol]
                    ):
                        found.append((row.offset, name(row.symbol)))
        return sorted(found, key=repr)

    def kernel(self, name: str) -> list[object]:
        """Its code, memory and attributes, with the values of its variables in place of their names."""
        sections = [section for section in self.sections if section.name.endswith(f".{name}") and section.info]
        if not sections:
            raise KeyError(name)

        def imported(index: int) -> object:
            symbol = self.symbols[index]
            return (symbol.size, self.value_of(symbol)) if self.is_variable(symbol) else symbol.name

        return self.describe(sections, imported)

    def variables(self) -> dict[str, tuple[int, bytes]]:
        return {
            symbol.name: (symbol.size, self.value_of(symbol))
            for symbol in self.symbols
            if self.sections[symbol.home].name in (*VARIABLES, ".nv.constant3") and symbol.info != SECTION_SYMBOL
        }


def differences(first: bytes, second: bytes) -> list[str]:
    """The sections that differ in more than is allowed."""
    one, other = Cubin(first).contents(), Cubin(second).contents()
    return [name for name in sorted({*one, *other}) if one.get(name) != other.get(name)]


def only_kernel(file: bytes) -> list[object]:
    """The code, memory and attributes of a cubin's one kernel, and the globals that it reaches; not its own names."""
    cubin = Cubin(file)
    return cubin.describe(cubin.sections, lambda index: cubin.symbols[index].name)

# SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
"""Generates PTX kernels whose names and white space mislead a reader that goes by spelling."""

from __future__ import annotations

import re
from dataclasses import dataclass
from random import Random

# In a template, `~x` is a symbol that has yet to get its name, `~x~1` a member of a range, and `(a|b)` a choice.
# Its first letter says what a symbol is: Common to all kernels, a kernel's own in the Module, or else local.
# Any white space may stand for a space, or none where the tokens stay apart.
HEADER = ".version 8.0\n.target sm_80\n.address_size 64\n"
COMMON = """.visible .global .u32 ~Chits , ~Cmisses ; .visible .const .u32 ~Cweights [ 2 ] = { 3 , 5 } ;
.extern .shared .align 4 .b8 ~Cdynamic [ ] ;"""
KERNEL = """.visible .entry ~Mkernel ( .param .u64 ~out , .param .u32 ~first , .param .u32 ~second )
(.maxntid 64|.maxntid 128|.maxnreg 64) {
.reg .b32 ~a , ~b , ~range < 3 > ; .reg .b64 ~at ; .reg .pred ~p ;
ld .param .u32 ~a , [ (~first|~second) ] ; mov .u32 ~b , %tid .(x|y) ;
mov .b32 ~range~0 , 11 ; mov .b32 ~range~1 , 13 ; add .s32 ~range~2 , ~a , ~b ;
STEPS
ld .param .u64 ~at , [ ~out ] ; st .global .u32 [ ~at ] , ~a ; ret ; }"""
ARITHMETIC = "(add|sub|rem|div|min|max)"
ROUND_TRIP = "st.volatile .shared .u32 [ ~X + (0|4) ] , ~a ; ld.volatile .shared .u32 ~a , [ ~X ] ;"
CALL = """{ .param .b32 ~in ; .param .b32 ~result ; st .param .b32 [ ~in ] , (~a|~b) ;
call.uni ( ~result ) , ~Mhelper , ( ~in ) ; ld .param .b32 ~a , [ ~result ] ; }"""
HELPER = """.func ( .param .b32 ~y ) ~Mhelper ( .param .b32 ~x ) { .reg .b32 ~t ; ld .param .b32 ~t , [ ~x ] ;
BODY st .param .b32 [ ~y ] , ~t ; ret ; }"""
STATIC = ".global .u32 ~static ; atom.global.add .u32 ~T , [ ~static ] , 1 ;"
# What goes before the kernel, and what goes in it.
STEPS = [
    ("", f"{ARITHMETIC} .s32 ~a , ~a , ~b ;"),
    ("", "mad.(lo|hi) .s32 ~a , ~a , ~range~(0|1|2) , ~b ;"),
    ("", "mov .u32 ~b , (%laneid|%warpid|%smid|WARP_SZ) ; xor .b32 ~a , ~a , ~b ;"),
    ("", ".reg .v2 .b32 ~v ; mov .b32 ~v .x , ~a ; mov .b32 ~v .y , ~b ; shl .b32 ~a , ~v .(x|y) , 3 ;"),
    ("", "{ .reg .b32 ~inner ; mov .b32 ~inner , 7 ; add .s32 ~a , ~a , (~inner|~b|~range~1) ; }"),
    ("", "{ .reg .b32 ~ranged < 2 > ; mov .b32 ~ranged~1 , 5 ; mul.lo .s32 ~a , ~a , ~range~(1|2) ; }"),
    ("", "setp.(lt|gt) .s32 ~p , ~a , ~b ; @ (~p|! ~p) bra (~Lnear|~Lfar) ; not .b32 ~a , ~a ; ~Lnear : brev .b32 ~a , ~a ; ~Lfar :"),
    ("", "and .b32 ~b , ~b , 1 ; ~Ltable : .branchtargets (~Lone , ~Ltwo|~Ltwo , ~Lone) ; brx.idx ~b , ~Ltable ; ~Lone : not .b32 ~a , ~a ; ~Ltwo :"),
    ("", ".local .align 4 .b8 ~stack [ (8|16) ] ; st .local .u32 [ ~stack + 4 ] , ~a ; ld .local .u32 ~b , [ ~stack + 4 ] ;"),
    ("", ".shared .align 4 .b8 ~tile [ (8|16) ] ; " + ROUND_TRIP.replace("~X", "~tile")),
    (".shared .align (4|16) .b8 ~Mtile [ 8 ] ;", ROUND_TRIP.replace("~X", "~Mtile") + f" {ARITHMETIC} .s32 ~a , ~a , ~b ;"),
    (".shared .u32 ~Mleft [ 2 ] , ~Mright [ 4 ] ;", "st.volatile .shared .u32 [ ~Mleft ] , 1 ; " + ROUND_TRIP.replace("~X", "~Mright") + " ld.volatile .shared .u32 ~b , [ (~Mleft|~Mright) ] ;"),
    ("", ROUND_TRIP.replace("~X", "~Cdynamic")),
    ("", "atom.global.add .u32 ~a , [ (~Chits|~Cmisses) ] , ~a ;"),
    ("", "ld .const .u32 ~b , [ ~Cweights + (0|4) ] ; or .b32 ~a , ~a , ~b ;"),
    ("", STATIC.replace("~T", "~a")),
    (HELPER.replace("BODY", f"{ARITHMETIC} .s32 ~t , ~t , 9 ;"), CALL),
    (HELPER.replace("BODY", STATIC.replace("~T", "~t")).replace("~Mhelper", "~Mcounter"), CALL.replace("~Mhelper", "~Mcounter")),
]  # fmt: skip
CHOICE = re.compile(r"\(([^()]*\|[^()]*)\)")
SYMBOL = re.compile(r"~([A-Za-z]+)(?:~(\d))?")

# Opcodes, modifiers, ends of section names, and words of `ptxas -v`.
WORDS = [
    "add",
    "sub",
    "rem",
    "div",
    "min",
    "max",
    "mov",
    "ld",
    "st",
    "call",
    "ret",
    "bra",
    "not",
    "xor",
    "atom",
    "setp",
    "uni",
    "lo",
    "hi",
    "lt",
    "x",
    "y",
    "v2",
    "v4",
    "u32",
    "b32",
    "s32",
    "param",
    "shared",
    "global",
    "const",
    "local",
    "reg",
    "entry",
    "func",
    "generic",
    "info",
    "init",
    "symtab",
    "callgraph",
    "constant3",
    "debug_frame",
    "text",
    "sm_80",
    "sm_90",
    "for",
    "bytes",
    "registers",
    "ptxas",
    "Function",
    "line",
    "r1",
    "r01",
    "%r1",
    "%r",
    "%rd7",
    "%p",
    "$ret",
    "$L__BB0_1",
    "_x",
    "a$b",
    "k_param_0",
]
SPECIAL_REGISTERS = ["%laneid", "%warpid", "%smid", "%clock"]
STEMS = ["%r", "r", "v", "ret", "%rq"]
GAPS = [" ", " ", " ", "\t", "\n", "\r\n", "/* } ; */", " // { .entry\n"]
LINE_MARKERS = ['\n#line 7 "a;{.cu"\n', ' # 40 "b//c.h" 1 3\n']


@dataclass
class Kernel:
    name: str
    text: str
    """With the variables and functions that it alone uses."""
    kin: object
    """Equal for kernels that differ only in names and white space; None if a name was chosen without care."""
    has_static: bool


def stem(name: str) -> str:
    return name.rstrip("0123456789")


class Module:
    def __init__(self, seed: int):
        self.random = Random(seed)
        self.gaps = GAPS + LINE_MARKERS * (self.random.random() < 0.25)
        # ptxas may crash if a local is named like something in the module.
        self.locals = self.random.sample(WORDS, len(WORDS) // 2)
        self.taken = set(self.locals)
        self.stems = self.random.sample(STEMS, 3)
        self.common = {symbol: self.module_name() for symbol, _ in SYMBOL.findall(COMMON)}
        self.prelude = HEADER + self.spell(COMMON, self.common) + "\n"
        self.kernels = [kernel for family in range(2) for kernel in self.family(family)]
        self.random.shuffle(self.kernels)

    def module_name(self, wish: str = "") -> str:
        name = wish if wish in WORDS else self.random.choice(WORDS)
        # ptxas takes a function called %r1 for a register of its own routines.
        while name in self.taken or name[0] == "%" or stem(name) in self.stems:
            name = self.random.choice(["", "", "", "", "_", "$"]) + self.random.choice(WORDS).lstrip("%")
        self.taken.add(name)
        return name

    def family(self, number: int) -> list[Kernel]:
        """Twins, and kernels that are one choice, or one careless name, away from them."""
        steps = self.random.sample(STEPS, self.random.randint(1, 4))
        template = (
            " ".join(before for before, _ in steps) + " " + KERNEL.replace("STEPS", " ".join(s for _, s in steps))
        )
        options = [text.split("|") for text in CHOICE.findall(template)]
        base = [self.random.choice(choices) for choices in options]
        kernels = []
        for _ in range(2):
            at = self.random.randrange(len(options))
            other = self.random.choice([choice for choice in options[at] if choice != base[at]])
            # The worst name for a symbol is the word in which the two kernels differ.
            echo = self.random.choice([symbol for symbol, _ in SYMBOL.findall(template) if symbol[0] != "C"])
            for choices in (base, [*base[:at], other, *base[at + 1 :]]):
                kernels.append(self.kernel(template, choices, {echo: choices[at]}, (number, *choices)))
        return [*kernels, *(self.kernel(template, base, {}, None) for _ in range(2))]

    def kernel(self, template: str, choices: list[str], wishes: dict[str, str], kin: object) -> Kernel:
        rest = iter(choices)
        template = CHOICE.sub(lambda _: next(rest), template)
        symbols = list(dict.fromkeys(symbol for symbol, _ in SYMBOL.findall(template)))
        names = {s: self.common.get(s) or self.module_name(wishes.get(s, "")) for s in symbols if s[0] in "CM"}
        ranges = self.random.sample(self.stems if kin else STEMS, 2)
        names.update(range=ranges[0], ranged=ranges[1])
        for symbol in [s for s in symbols if s not in names]:
            free = [w for w in self.locals if w not in names.values() and stem(w) not in ranges]
            names[symbol] = wishes[symbol] if wishes.get(symbol) in free else self.random.choice(free or [symbol])
        if kin is None and self.random.random() < 0.2:
            names[self.random.choice(["first", "second"])] = self.random.choice(SPECIAL_REGISTERS)
        elif kin is None:
            self.hide_something(names, [s for s in symbols if s[0] not in "CM" and s != "range"])
        has_static = "~static" in template
        return Kernel(names["Mkernel"], self.spell(template, names) + "\n", kin, has_static)

    def hide_something(self, names: dict[str, str], own: list[str]) -> None:
        """The result may mean the same, or something else, or be invalid."""
        nested = [symbol for symbol in own if symbol in ("inner", "ranged", "in", "result", "t")]
        members = [names["range"] + number for number in ("", "1", "01", "2", "3", "4294967297")]
        likely = [names["a"], names["b"], *members, *SPECIAL_REGISTERS]
        symbol = self.random.choice(nested * 8 + own)
        names[symbol] = self.random.choice([*likely, *names.values()] if symbol != "ranged" else likely[:3])

    def spell(self, template: str, names: dict[str, str]) -> str:
        tokens = SYMBOL.sub(lambda found: names[found[1]] + (found[2] or ""), template).split()
        text = tokens[0]
        for before, token in zip(tokens, tokens[1:]):
            is_word = [re.match(r"[\w$%.]", each) for each in (before, token)]
            may_touch = not all(is_word) or (token[0] in ".%" and not before[0].isdigit())
            text += ("" if may_touch and self.random.random() < 0.5 else self.random.choice(self.gaps)) + token
        return text

# SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
"""same_program.py PLAIN ONCE [--oracle] [--ptxas=FILE]: both programs, run on the mock runtime, must give each
stub the same kernel in the same images, and each variable the same value. With --oracle, each cubin of ONCE that is
new must be what ptxas makes of the PTX beside it; devkit/cubin.py names the differences that are allowed."""

import argparse
import functools
import re
import shutil
import struct
import subprocess
import tempfile
from pathlib import Path

from devkit.cubin import Cubin, differences
from devkit.toolchain import Toolchain, in_parallel, run

parser = argparse.ArgumentParser(usage=__doc__)
parser.add_argument("programs", nargs=2, type=Path)
parser.add_argument("--oracle", action="store_true")
parser.add_argument("--ptxas", default=Toolchain.load().cuda_tool("ptxas"))
parser.add_argument("--flag", action="append", default=[], help="for ptxas")
parser.add_argument("--keep", type=Path, help="a folder for the cubins that differ")
args = parser.parse_args()


def images(fatbin):
    """The target and the contents of each, in their order."""
    data, at, found = fatbin.read_bytes(), 16, []
    while at < len(data):
        kind, _, header, padded, packed, sm, flags, size = struct.unpack_from("<HHIQI8xI8xQ8xQ", data, at)
        contents = data[at + header : at + header + (packed or padded)]
        if flags & 0x8000:
            contents = subprocess.check_output(["zstd", "-dc"], input=contents)
        elif flags & 0x2000:
            legacy = struct.pack("<II", 0x184C2102, packed) + contents
            contents = subprocess.check_output(["lz4", "-dc"], input=legacy)
        assert not packed or len(contents) == size
        target = f"sm_{sm}" + {0: "", 1: "a", 2: "f"}[flags >> 20 & 3]
        found.append((target, contents.rstrip(b"\0").decode() if kind == 1 else contents))
        at += header + padded
    return found


@functools.cache
def opened(image):
    """A lookup of kernels by their names, and the variables."""
    if isinstance(image, bytes):
        cubin = Cubin(image)
        lines = cubin.lines(cubin.by_name[".debug_line"]) if ".debug_line" in cubin.tables else {}
        # cudaFuncGetAttributes reports the size of the module's constants.
        constants = [section.size for section in cubin.sections if section.name == ".nv.constant3"]
        return lambda name: (cubin.kernel(name), [row[:4] for row in lines.get(name, [])], constants), cubin.variables()
    values = dict(re.findall(r"^(?:\.\w+ )?\.(?:global|const) .*?([\w$]+)((?:\[\d+\])?(?: = .*)?;)$", image, re.M))
    files = dict(re.findall(r'^\s*\.file\s+(\d+) (".*")', image, re.M))
    entries = dict(re.findall(r"\.entry ([\w$]+)\((.*?)\n}\n", image, re.S))

    def entry(name):
        text = re.sub(r"(\.loc\s+|inlined_at )(\d+)", lambda found: files[found[2]], entries[name])
        text = re.sub(r"[\w$]+", lambda found: values.get(found[0], found[0]), text)
        # Without what a twin spells otherwise: the names of its parameters, labels, locals and callees.
        return re.sub(r"//.*|\w+_param_|(BB|_depot|_begin|_end|_tmp|_string|prototype_)\d+|_Z\w+|\s", "", text)

    return entry, values


def registered(program, folder):
    output = subprocess.check_output([program.resolve()], cwd=folder, text=True)
    lines = [line.split() for line in output.splitlines()]
    modules = {words[1]: images(Path(folder, f"{words[1]}.fatbin")) for words in lines if words[0] == "module"}
    assert modules.keys() == {words[1] for words in lines if words[0] == "gone"}, "a module is never unregistered"
    rows = [words for words in lines if len(words) == 4]
    assert len({(module, name) for _, module, _, name in rows}) == len(rows), "two files have a kernel in common"
    stubs = {}
    return [(kind, name, stubs.setdefault(host, len(stubs)), module) for kind, module, host, name in rows], modules


def meaning(kind, name, module):
    return [
        (target, opened(image)[0](name) if kind == "kernel" else opened(image)[1].get(name)) for target, image in module
    ]


@functools.cache
def instruction_class(image):
    records = isinstance(image, bytes) and Cubin(image).by_name.get(".nv.compat")
    return records.data[records.data.index(b"\2\2") + 2] if records else 0


def source_of(cubin, module):
    """The PTX that it was made from, if the module has that."""
    opened = Cubin(cubin)
    sm = struct.unpack_from("<H", opened.sections[opened.note].data, 26)[0] if opened.note else opened.flags >> 16
    return next((text for own, text in module if isinstance(text, str) and re.fullmatch(f"sm_{sm}[af]?", own)), None)


def check_with_ptxas(job):
    number, (target, cubin, module) = job
    ptx = source_of(cubin, module)
    flags = ["-m64", *args.flag, *["-lineinfo"] * (".file" in ptx)]
    Path(second, f"{number}.ptx").write_text(ptx)
    run(args.ptxas, f"-arch={target}", *flags, f"{second}/{number}.ptx", "-o", f"{second}/{number}.cubin")
    expected = Path(second, f"{number}.cubin").read_bytes()
    # The note has the command line. A cubin may keep the values of constants that its PTX does not read.
    allowed = {".note.nv.tkinfo"}
    if (constants := Cubin(expected).by_name.get(".nv.constant3")) and not any(constants.data):
        allowed |= {".nv.constant3", ".nv.merc.nv.constant.user"}
    problems = set(differences(expected, cubin)) - allowed
    if problems and args.keep:
        args.keep.mkdir(exist_ok=True)
        shutil.copy(f"{second}/{number}.cubin", args.keep / f"{target}-ptxas")
        (args.keep / f"{target}-ours").write_bytes(cubin)
    assert not problems, (target, sorted(problems))


with tempfile.TemporaryDirectory() as first, tempfile.TemporaryDirectory() as second:
    before, old_modules = registered(args.programs[0], first)
    after, new_modules = registered(args.programs[1], second)
    assert before and [row[:3] for row in before] == [row[:3] for row in after]
    homes = {}
    for (kind, name, _, old), (*_, new) in zip(before, after):
        assert meaning(kind, name, old_modules[old]) == meaning(kind, name, new_modules[new]), f"{name} has changed"
        for (_, was), (_, now) in zip(old_modules[old], new_modules[new]):
            assert instruction_class(now) <= instruction_class(was), f"{name} asks more of the GPU"
        # The tests give these names to kernels that must be beside the variables of their file, and each other.
        if kind == "variable" or re.search("tied|counts|scales|points", name):
            assert homes.setdefault(old, new) == new, f"{name} has left its file"
    if args.oracle:
        known = {image for module in old_modules.values() for _, image in module}
        jobs = {image: (target, image, module) for module in new_modules.values() for target, image in module}
        jobs = [
            job
            for image, job in jobs.items()
            if isinstance(image, bytes) and image not in known and source_of(image, job[2])
        ]
        assert jobs, "no cubin is new"
        in_parallel(check_with_ptxas, enumerate(jobs))
        print(f"{len(jobs)} cubins are as ptxas writes them")

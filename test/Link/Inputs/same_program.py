# SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
"""same_program.py PLAIN ONCE [--oracle]: both programs, run on the mock runtime, must give each stub the
same kernel and each variable the same neighbours. With --oracle, each cubin of ONCE must be what ptxas makes
of the PTX beside it."""

import re
import subprocess
import sys
import tempfile
from pathlib import Path

from devkit.cubin import differences, kernel_named, variables
from devkit.toolchain import Toolchain, run

tools = Toolchain.load()


def images(fatbin):
    folder = fatbin.with_suffix("")
    folder.mkdir()
    subprocess.run(
        [tools.cuda_tool("cuobjdump"), "-xelf", "all", "-xptx", "all", fatbin],
        cwd=folder,
        check=True,
        capture_output=True,
    )
    return sorted(folder.glob("*.cubin")), sorted(folder.glob("*.ptx"))


def entry(ptx, name):
    """Without what a twin spells otherwise: the names of its parameters and labels."""
    text = re.search(rf"\.entry {name}\((.*?)\n}}", ptx.read_text(), re.S)[1]
    return re.sub(r"\w+_param_|BB\d+|_ZZ\w+|\s", "", text)


def registered(program, folder):
    lines = [
        line.split() for line in subprocess.check_output([Path(program).resolve()], cwd=folder, text=True).splitlines()
    ]
    modules = {words[1]: images(Path(folder, f"{words[1]}.fatbin")) for words in lines if words[0] == "module"}
    assert modules.keys() == {words[1] for words in lines if words[0] == "gone"}, "a module is never unregistered"
    found, stubs, functions = [], {}, set()
    for kind, module, host, name in (words for words in lines if len(words) == 4):
        cubins, ptx = modules[module]
        assert (module, name) not in functions, "two files would have their attributes in common"
        functions.add((module, name))
        if kind == "kernel":
            contents = [kernel_named(path.read_bytes(), name) for path in cubins], [entry(path, name) for path in ptx]
            # cudaFuncGetAttributes reports the size of the module's constants.
            contents += (
                [
                    size
                    for path in cubins
                    for section, size, _ in variables(path.read_bytes())
                    if section == ".nv.constant3"
                ],
            )
        else:
            contents = [variables(path.read_bytes()) for path in cubins]
        # A kernel that needs the variables of its file must still be beside them.
        needs = [variables(path.read_bytes()) for path in cubins if re.search("counts|scales|points|prints", name)]
        found.append((name, stubs.setdefault(host, len(stubs)), contents, needs))
    return found, modules


with tempfile.TemporaryDirectory() as first, tempfile.TemporaryDirectory() as second:
    (before, _), (after, modules) = registered(sys.argv[1], first), registered(sys.argv[2], second)
    assert before and len(before) == len(after)
    for old, new in zip(before, after):
        assert old == new, f"{old[0]} has changed"
    for cubins, ptx in modules.values() if "--oracle" in sys.argv else ():
        target = re.search(r"sm_\d+", cubins[-1].name)[0]
        run(tools.cuda_tool("ptxas"), f"-arch={target}", "-m64", *sys.argv[4:], ptx[0], "-o", f"{second}/expected")
        problems = differences(Path(second, "expected").read_bytes(), cubins[-1].read_bytes())
        # ptxas 13 notes a version there if no kernel has it.
        assert problems in ([], [".nv.info"] * (".entry" not in ptx[0].read_text())), problems

# SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
"""examples.py DOCS PLUGIN CLANG...: the PTX that the manual shows before and after is what clang writes.

An example is a `cuda` block and a `diff` block. Stock clang must have more of each `-` line than the plugin, the
plugin more of each `+` line, and both each other line. The numbers of registers and labels do not count.
"""

import re
import subprocess
import sys
from collections import Counter
from pathlib import Path

EXAMPLE = re.compile(r"(?:<!-- flags: ([^\n]*) -->\n)?```cuda\n(.*?)```\n```diff\n(.*?)```", re.DOTALL)
docs, plugin, *clang = sys.argv[1:]


def plain(line):
    return re.sub(r"(%[a-z]+|\$L__BB)[\d_]+|\s", r"\1", line.split("//")[0])


def lines_of(source, *flags):
    command = [*clang, "--offload-arch=sm_90", "-O3", "--cuda-device-only", "-S", "-o-", *flags, "-xcuda", "-"]
    ptx = subprocess.check_output(command, input="#include <cassert>\n" + source, text=True)
    return Counter(map(plain, ptx.splitlines()))


for page in sorted(Path(docs).glob("*.md")):
    examples = EXAMPLE.findall(page.read_text())
    assert len(examples) == page.read_text().count("```diff"), f"{page.name} has PTX without its source"
    for flags, source, difference in examples:
        before, after = lines_of(source), lines_of(source, f"-fpass-plugin={plugin}", *flags.split())
        found = {"-": before - after, "+": after - before, " ": before & after}
        for (sign, line), count in Counter((line[0], plain(line[1:])) for line in difference.splitlines()).items():
            assert found[sign][line] >= count, f"{page.name}: '{sign}{line}' is not so for\n{source}"
    if examples:
        print(page.name, len(examples))

# SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
"""tutorial.py PAGE: runs each command of the page here, and compares what it prints.

Numbers vary with the toolkit, and "..." stands for any text. Without a GPU, a command that needs one must get as far
as saying so.
"""

import re
import subprocess
import sys
from pathlib import Path

BLOCK = re.compile(r"(<!-- needs a GPU -->\n)?```console\n\$ ([^\n]*)\n(.*?)```", re.DOTALL)


def plain(text):
    return " ".join(re.sub(r"\d[\d,]*( -> \d[\d,]*)?", "0", text).split())


page = Path(sys.argv[1]).read_text()
assert len(BLOCK.findall(page)) == page.count("\n$ ")
for needs_gpu, command, shown in BLOCK.findall(page):
    done = subprocess.run(command, shell=True, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True, check=False)
    print("$", command, f"\n{done.stdout}")
    if needs_gpu:
        assert "geometric mean" in done.stdout or re.search("error: .*(GPU|driver)", done.stdout)
    else:
        assert done.returncode == 0
        assert re.fullmatch(
            ".*".join(re.escape(part.strip()) for part in plain(shown).split("...")), plain(done.stdout)
        )

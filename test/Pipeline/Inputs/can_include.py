# SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
"""can_include.py SOURCE HEADER: succeeds if the build would let that source of lib/ include the header."""

import json
import shlex
import subprocess
import sys

from devkit.toolchain import Toolchain

source, header = sys.argv[1:]
entries = json.loads((Toolchain.load().build / "compile_commands.json").read_text())
compiler, *flags = shlex.split(next(entry for entry in entries if entry["file"].endswith(f"/lib/{source}"))["command"])
paths = [flag for before, flag in zip(["", *flags], flags) if flag.startswith("-I") or "-isystem" in (before, flag)]
command = [compiler, *paths, "-std=c++17", "-E", "-xc++", "-", "-o", "/dev/null"]
sys.exit(subprocess.run(command, input=f'#include "{header}"', text=True, check=False).returncode)

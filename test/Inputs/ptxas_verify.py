# SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
"""Assemble the PTX on standard input with each ptxas that knows its SM and version."""

import re
import subprocess
import sys
import tempfile

from devkit.toolchain import Toolchain, known_sms
from skips import skip

text = sys.stdin.read()
target = re.search(r"^\.target (sm_\w+)", text, re.MULTILINE)[1]
relocatable = ["-c"] if ".extern .func" in text or ".entry" not in text else []
accepted = 0
with tempfile.NamedTemporaryFile("w", suffix=".ptx") as file:
    file.write(text)
    file.flush()
    for ptxas in Toolchain.load().assemblers:
        if target not in known_sms(ptxas):
            continue
        command = [ptxas, f"-arch={target}", *relocatable, *sys.argv[1:], file.name, "-o", "/dev/null"]
        done = subprocess.run(command, capture_output=True, text=True, check=False)
        if done.returncode != 0 and "Unsupported .version" not in done.stderr:
            sys.exit(f"{ptxas} rejects the PTX:\n{done.stderr}")
        accepted += done.returncode == 0
if not accepted:
    version = re.search(r"^\.version (\S+)", text, re.MULTILINE)[1]
    skip(f"%ptxas-verify needs a ptxas for {target} and PTX {version}")

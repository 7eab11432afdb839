# SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
"""check.py KERNEL-TUNE BUILD-COMMAND: tunes tuned.cu, and checks what was found. Needs a GPU.

BUILD-COMMAND is a clang command with the plugin and CUDA's libraries; the source and the output are added.
"""

import json
import shlex
import subprocess
import sys
import tempfile
from pathlib import Path

if len(sys.argv) != 3:
    sys.exit(__doc__)
with tempfile.TemporaryDirectory() as folder:
    program, tuning = Path(folder, "tuned"), Path(folder, "tuning.json")
    build = f"{sys.argv[2]} {shlex.quote(str(Path(__file__).with_name('tuned.cu')))} -o {program}"
    options = ["--builds=6", "--build", build, "--run", str(program), "--check", f"{program} 10", "-o", tuning]
    subprocess.run([sys.argv[1], *options], check=True)
    words = {word for entry in json.loads(tuning.read_text())["kernels"] for word in entry["choice"]}
    guard = {word for word in words if word.startswith(("arg", "block", "grid"))}
    if guard != {"arg1+8=7", "arg1+16=20", "block=256x*x*", "grid=4096x*x*"}:
        sys.exit(f"FAIL: the choice is {sorted(words)}")
    subprocess.run(f"{build} -Werror -mllvm '-ptx-passes=ptx-default<tuning={tuning}>'", shell=True, check=True)
    for base in ("7", "10"):
        subprocess.run([program, base], check=True)
print("PASS")

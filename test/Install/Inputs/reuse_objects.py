# SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
"""reuse_objects.py BUILD COMPILER ARGUMENT...: a compiler launcher that spares a second full build.

Where BUILD has compiled the same source, the object is copied from there. The first source
of each folder is still preprocessed, which proves its flags and include paths.
"""

import shutil
import subprocess
import sys
from pathlib import Path

build, *command = sys.argv[1:]
output = command[command.index("-o") + 1]
# Makefiles name the object from the target's own folder.
_, is_ours, name = str(Path(output).resolve()).partition("/nvptxpasses-build/")
built = Path(build, name)
if not (is_ours and built.suffix == ".o" and built.exists()):
    sys.exit(subprocess.run(command, check=False).returncode)
if not any(Path(output).parent.glob("*.o")):
    subprocess.run(["-E" if word == "-c" else word for word in command], check=True)
shutil.copyfile(built, output)

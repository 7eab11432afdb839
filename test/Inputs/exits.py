# SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
"""exits.py STATUS COMMAND...: the command must end with just that status."""

import subprocess
import sys

status = subprocess.run(sys.argv[2:], check=False).returncode
sys.exit(0 if status == int(sys.argv[1]) else f"exit status {status}, not {sys.argv[1]}")

# SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
"""Run lit, say what was skipped and why, and close with one line that counts the tests.

With NVPTX_PASSES_NO_SKIPS set, a skip is an error.
"""

import json
import os
import subprocess
import sys
from collections import Counter
from pathlib import Path

lit, folder = sys.argv[1:]
results = Path(folder, "results.json")
results.unlink(missing_ok=True)
command = [sys.executable, lit] if lit.endswith(".py") else [lit]
status = subprocess.run([*command, "-sv", "-o", results, folder], check=False).returncode
if results.exists():
    tests = sorted(json.loads(results.read_text())["tests"], key=lambda test: test["name"])
    for test in tests:
        for reason in test["output"].splitlines() * (test["code"] == "UNSUPPORTED"):
            print(f"skipped in {test['name'].partition(' :: ')[2]}: {reason}")
    count = Counter(test["code"] for test in tests)
    passed, skipped = count.pop("PASS", 0), count.pop("UNSUPPORTED", 0)
    if skipped and os.environ.get("NVPTX_PASSES_NO_SKIPS"):
        print("error: nothing may be skipped in this run")
        status = 1
    print(f"{passed} passed, {sum(count.values())} failed, {skipped} skipped")
sys.exit(status)

"""Run lit, and close with one line that counts the tests."""

import json
import subprocess
import sys
from collections import Counter
from pathlib import Path

lit, folder = sys.argv[1:]
results = Path(folder, "results.json")
results.unlink(missing_ok=True)
command = [sys.executable, lit] if lit.endswith(".py") else [lit]
status = subprocess.run([*command, "-sv", "--show-unsupported", "-o", results, folder], check=False).returncode
if results.exists():
    count = Counter(test["code"] for test in json.loads(results.read_text())["tests"])
    passed, skipped = count.pop("PASS", 0), count.pop("UNSUPPORTED", 0) + count.pop("EXCLUDED", 0)
    print(f"{passed} passed, {sum(count.values())} failed, {skipped} skipped")
sys.exit(status)

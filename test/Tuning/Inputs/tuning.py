# SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
"""tuning.py FOLDER KERNEL=WORD;WORD...: prints a tuning file for kernels that the plugin described in FOLDER."""

import json
import sys
from pathlib import Path

modules = [json.loads(file.read_text())["kernels"] for file in Path(sys.argv[1]).glob("kernels/*.json")]
facts = {(kernel["symbol"], kernel["hash"]): kernel for module in modules for kernel in module}.values()
choices = dict(item.split("=", 1) for item in sys.argv[2:])
entries = [
    {key: kernel[key] for key in ("symbol", "arch", "hash")} | {"choice": choices[kernel["symbol"]].split(";")}
    for kernel in facts
    if kernel["symbol"] in choices
]
print(json.dumps({"format": "kernel-tune", "version": 1, "kernels": entries}, indent=1))

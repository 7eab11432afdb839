# SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
"""report.py LABEL ITEM...: writes LABEL.json as kernel-time would.

An item is "BUILD SYMBOL MICROSECONDS", with "," between launches and "/" between rounds,
or "BUILD FIELD=JSON" for a field of that build's first run.
"""

import json
import sys
from pathlib import Path

label, *items = sys.argv[1:]
builds = {}
for item in items:
    name, symbol, *times = item.split()
    runs = builds.setdefault(name, [])
    if not times:
        field, value = symbol.split("=")
        runs[0][field] = json.loads(value)
        continue
    for number, launches in enumerate(times[0].split("/")):
        if number == len(runs):
            runs.append({"ending": "exited", "status": 0, "fault": 0, "lost": 0, "device": "", "kernels": []})
        kernel = dict.fromkeys(("registers", "local_bytes", "unfinished", "refused", "refused_with"), 0)
        kernel.update(symbol=symbol, shapes=[], times_ns=[round(1000 * float(time)) for time in launches.split(",")])
        runs[number]["kernels"].append(kernel)
listed = [{"name": name, "command": [name], "runs": runs} for name, runs in builds.items()]
Path(f"{label}.json").write_text(json.dumps({"format": "kernel-time", "version": 1, "label": label, "builds": listed}))

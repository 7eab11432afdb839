# SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
"""A program whose kernels take as long as a table says, for testing the search.

model.py build ITEM...: stands for the link, and stores the candidates of this build in ./app.json.
model.py run ITEM...: runs them on the mock GPU.
model.py check ITEM...

An item is KERNEL:WORD:EFFECT, and holds while the kernel's choice has a word that begins with WORD. The effect
is a factor on its time, such as 0.8, or nobuild, crash, hang, fault, refuse or wrong. The word `other` stands for a guard that
fails, `nvcc` for a kernel whose file goes to nvcc, @3. for the third build, and @3.2. for its second run.
"""

import json
import os
import sys
from pathlib import Path

MICROSECONDS = {"sum": 600, "tile": 300, "library": 100}
ARGUMENTS = {"sum": "0010000000000000,0020000000000000,00100000", "tile": "0010000000000000,1000000007000000fdffaaaa"}
GUARD = ("block=", "grid=", "arg", "align")

step, *items = sys.argv[1:]
if step == "build":
    trial = Path(os.environ["KERNEL_TUNE_TRIAL"])
    tuning = json.loads((trial / "tuning.json").read_text())
    built = {entry["symbol"]: entry["choice"] for entry in tuning["kernels"]}
    built |= {Path(entry["file"]).stem: ["nvcc"] for entry in tuning.get("nvcc_files", [])}
    Path("app.json").write_text(json.dumps(built))
    with open("builds", "a") as log:
        print(*(f"{name}={';'.join(words)}" for name, words in built.items()), file=log)
choices = json.loads(Path("app.json").read_text())
builds = len(Path("builds").read_text().splitlines()) if Path("builds").exists() else 0
runs = int(Path("runs").read_text()) + (step == "run") if step != "build" and Path("runs").exists() else 0
Path("runs").write_text(str(runs))


def effects(kernel):
    words = choices.get(kernel, [])
    if any(word.endswith("x65535") for word in words):
        words = ["other", *(word for word in words if not word.startswith(GUARD))]
    words = [*words, f"@{builds}.{runs}."]
    for name, start, effect in (item.split(":") for item in items):
        if name == kernel and (not start or any(word.startswith(start) for word in words)):
            yield effect


everything = {effect for kernel in MICROSECONDS for effect in effects(kernel)}
if {"build": "nobuild", "run": "crash", "check": "wrong"}[step] in everything:
    sys.exit(f"the {step} has failed")
if step == "run":
    script = []
    for kernel, time in MICROSECONDS.items():
        verb = "launch"
        for effect in effects(kernel):
            if effect in ("fault", "refuse"):
                verb = effect
            elif effect[0].isdigit():
                time *= float(effect)
            elif effect == "hang":
                time = -1
        script += [f"args:{ARGUMENTS.get(kernel, '')}", f"{verb}:{round(time)}:{kernel}:3", "sync"]
    os.execvp("mock-program", ["mock-program", *script])

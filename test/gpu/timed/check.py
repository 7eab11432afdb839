#!/usr/bin/env python3
# SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
"""check.py KERNEL-TIME NVCC: checks kernel-time's reports of timed.cu. Needs a GPU."""

import json
import statistics
import subprocess
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

ALL = {"streamed": 6, "graphed": 8, "threaded": 20, "extended": 1, "cooperative": 1, "withStack": 1, "steady": 7}


class Timed:
    """One call of kernel-time, and the first run in its report."""

    def __init__(self, *arguments):
        with tempfile.NamedTemporaryFile("r") as report:
            command = [sys.argv[1], "--timeout=30", f"--json={report.name}", *map(str, arguments)]
            if "--timeout=4" in command:
                command.remove("--timeout=30")
            done = subprocess.run(command, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True, check=False)
            text = Path(report.name).read_text()
        self.status, self.table = done.returncode, done.stdout
        self.run = json.loads(text)["builds"][0]["runs"][0] if text else {"kernels": [], "ending": "", "fault": 0}
        self.kernels = {kernel["name"].split("(")[0]: kernel for kernel in self.run["kernels"]}
        self.launches = {name: len(kernel["times_ns"]) for name, kernel in self.kernels.items() if kernel["times_ns"]}

    def each(self, field):
        return {name: kernel[field] for name, kernel in self.kernels.items() if kernel[field]}

    def steady_is_right(self):
        return 490e3 < statistics.median(self.kernels["steady"]["times_ns"]) < 530e3


def checks(program, slower, lock):
    """The name of each check, what it ran, and whether that is as it should be."""
    for options in ([], [lock]):
        t = Timed(*options, program, "all")
        right = t.status == 0 and t.launches == ALL and t.steady_is_right() and t.run["lost"] == 0
        yield f"streams, graphs and threads {options}", t, right
    shapes = [{"grid": [3, 2, 1], "block": [8, 4, 2], "launches": 6}]
    yield "shapes and registers", t, t.each("shapes").get("streamed") == shapes and "steady" in t.each("registers")
    yield "local memory", t, t.each("local_bytes").get("withStack", 0) >= 512 and "steady" not in t.each("local_bytes")
    t = Timed(program, "refused")
    refused = {"bounded": 1, "tooWide": 2, "extended": 1, "cooperative": 1}
    yield "refused launches", t, t.status == 5 and t.each("refused") == refused and t.launches == {"steady": 1}
    t = Timed(program, "children")
    yield "fork and exec", t, t.status == 0 and t.launches == {"steady": 10, "scaled": 7}
    t = Timed(program, "crash")
    yield "a crash", t, t.status == 139 and t.launches == {"steady": 3}
    t = Timed(program, "fault")
    yield "a fault", t, t.status == 99 and t.run["fault"] == 700 and t.launches.get("steady") == 3
    for option, status in (("--timeout=4", 124), ("--gpu-limit=0.2", 0)):
        t = Timed(option, program, "endless")
        right = t.status == status and t.launches == {"steady": 3} and t.each("unfinished") == {"endless": 1}
        yield f"a kernel that never ends, {option}", t, right
    t = Timed("--rounds=2", "--compare", slower, program, "--", "compare")
    verdicts = {line.split()[-1]: line.split()[5] for line in t.table.splitlines() if line.endswith("()")}
    yield "a comparison", t, verdicts.get("steady()") == "noise" and verdicts.get("scaled()", "")[:3] in ("1.9", "2.0")
    with ThreadPoolExecutor(4) as pool:
        for t in pool.map(lambda _: Timed(lock, "--gpu-limit=0.2", program, "long"), range(4)):
            right = t.run["ending"] == "cut-short" and 100 < t.launches.get("steady", 0) <= 400
            yield "one of four at once", t, right and t.status == 0 and t.steady_is_right()


def main():
    if len(sys.argv) != 3:
        sys.exit(__doc__)
    failed = 0
    with tempfile.TemporaryDirectory() as folder:
        program, slower = Path(folder, "timed"), Path(folder, "slower")
        for output, scale in ((program, 1), (slower, 2)):
            source = Path(__file__).with_name("timed.cu")
            subprocess.run([sys.argv[2], "-arch=native", f"-DSCALE={scale}", source, "-o", output], check=True)
        for name, timed, right in checks(program, slower, f"--exclusive={folder}/lock"):
            print(f"PASS {name}" if right else f"FAIL {name}: status {timed.status}\n{timed.table}", flush=True)
            failed += not right
    sys.exit(failed > 0)


if __name__ == "__main__":
    main()

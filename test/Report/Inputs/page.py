# SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
"""page.py FOLDER: drives the Firefox in FOLDER, by WebDriver, over a page of kernel-report."""

import http.client
import json
import os
import re
import subprocess
import sys
import unittest
from pathlib import Path

BROWSER = Path(sys.argv.pop())
COUNT = 10_000
ODD_NAMES = [
    "k<pair<a, b>>(T&&, char const*) \"quoted\" 'too' &lt; \\ é",
    "</script><script>document.title = 'ran'</script>",
    "<!--<script><img src=x onerror=\"document.title = 'ran'\">",
    "@REPORT@ ${1} \u2028",
]


def kernel(index):
    name = ODD_NAMES[index] if index < len(ODD_NAMES) else f"scan<{index}>(int*)"
    stock = {"registers": 32, "stack_bytes": 0, "spill_bytes": 0, "instructions": 100, "largest_block": 1024}
    place = {"file": "/src/<b>.cu", "line": index + 1}
    return {
        **place,
        "name": name,
        "symbol": name,
        "stock": stock,
        "ours": {**stock, "instructions": index * 7919 % COUNT},
        "rewrites": ["strides"] if index % 10 == 0 else [],
        "repairs": [],
        "advice": [{"kind": "restrict", "text": name, **place}] if index < len(ODD_NAMES) else [],
        "time": {"launches": 1, "total_ns": 1000 * (COUNT - index)},
    }


class Page(unittest.TestCase):
    @classmethod
    def send(cls, path, body=None, method="POST"):
        connection = http.client.HTTPConnection("127.0.0.1", cls.port, timeout=120)
        connection.request(method, cls.session + path, json.dumps(body or {}) if method == "POST" else None)
        response = connection.getresponse()
        value = json.load(response)["value"]
        connection.close()
        assert response.status == 200, value
        return value

    @classmethod
    def setUpClass(cls):
        units = [
            {"source": "/src/<b>.cu", "object": "", "arch": "sm_90", "kernels": [kernel(n) for n in range(COUNT)]},
            {"source": ODD_NAMES[1], "object": "", "arch": "", "left_to_nvcc": ODD_NAMES[2], "kernels": []},
        ]
        report = json.dumps({"format": "kernel-report", "version": 1, "units": units})
        subprocess.run(["kernel-report", "-", "--html=page.html"], input=report, text=True, check=True)
        environment = {
            **os.environ,
            "HOME": os.getcwd(),
            "TMPDIR": os.getcwd(),
            "LD_LIBRARY_PATH": str(BROWSER / "../lib"),
        }
        command = [BROWSER / "geckodriver", "--port=0", "--websocket-port=0", f"--binary={BROWSER}/FirefoxApp/firefox"]
        driver = subprocess.Popen(command, stdout=subprocess.PIPE, text=True, env=environment)
        cls.addClassCleanup(driver.communicate)
        cls.addClassCleanup(driver.terminate)
        cls.port, cls.session = int(re.search(r"Listening on \S+:(\d+)", driver.stdout.readline())[1]), "/session"
        # It has no reason to look anything up.
        options = {"args": ["-headless", "--offline"], "prefs": {"network.dns.disabled": True}}
        cls.session += (
            "/" + cls.send("", {"capabilities": {"alwaysMatch": {"moz:firefoxOptions": options}}})["sessionId"]
        )
        cls.addClassCleanup(cls.send, "", method="DELETE")

    def setUp(self):
        self.send("/url", {"url": Path("page.html").resolve().as_uri()})

    def value(self, expression):
        return self.send("/execute/sync", {"script": f"return {expression}", "args": []})

    def texts(self, selector):
        return self.value(f"[...document.querySelectorAll('{selector}')].map((each) => each.textContent)")

    def column(self, title):
        return self.texts(f"tbody td:nth-child({self.texts('th').index(title) + 1})")

    def act(self, xpath, action, **body):
        (element,) = self.send("/element", {"using": "xpath", "value": xpath}).values()
        self.send(f"/element/{element}/{action}", body)

    def test_names_stay_text(self):
        self.assertEqual(self.column("kernel")[: len(ODD_NAMES)], ODD_NAMES)
        self.assertEqual(self.column("advice")[1], f"restrict<b>.cu:2: {ODD_NAMES[1]}")
        self.assertEqual(self.texts("li"), [f"{ODD_NAMES[1]} is compiled by nvcc: {ODD_NAMES[2]}"])
        self.assertEqual((self.value("document.title"), self.texts("img, b")), ("Kernels of this build", []))

    def test_it_loads_nothing_else(self):
        self.assertEqual(self.value("performance.getEntriesByType('resource').length"), 0)
        self.assertEqual(self.texts("[src], [href]"), [])

    def test_sorting_covers_all_kernels(self):
        self.act("//button[.='instructions']", "click")
        self.assertEqual(self.column("instructions")[:2], ["100 → 9999", "100 → 9998"])
        self.act("//button[.='instructions']", "click")
        ascending = self.column("instructions")
        self.assertEqual((ascending[0], ascending[100]), ("100 → 0", "100"))
        self.act("//button[.='kernel']", "click")
        self.assertEqual(self.column("kernel")[len(ODD_NAMES) :][5:7], ["scan<9>(int*)", "scan<10>(int*)"])

    def test_searching_covers_all_kernels(self):
        self.assertEqual(self.texts("#count"), ["10000 of 10000 kernels"])
        for typed, found in (("SCAN<9999>", 1), ("strides sm_90", 1000), ('&& "quoted"', 1), (".*", 0)):
            self.act("//input", "clear")
            self.act("//input", "value", text=typed)
            self.assertEqual(self.texts("#count"), [f"{found} of 10000 kernels"])
            self.assertEqual(len(self.column("kernel")), min(found, 200))

    def test_more_rows(self):
        self.act("//button[.='Show more']", "click")
        self.assertEqual(len(self.column("kernel")), 1200)


unittest.main()

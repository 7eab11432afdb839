# SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
"""Turn the kernel benchmark's measurements into a table, JSON and a chart."""

from __future__ import annotations

import json
import math
import sys
from html import escape
from pathlib import Path
from statistics import geometric_mean, median, quantiles
from typing import Any

FORMAT_VERSION = 1
BUILDS = ("stock", "short-ptr-flag", "plugin", "nvcc")
COLOURS = {"short-ptr-flag": "#999999", "plugin": "#1f6fb2", "nvcc": "#76b900"}
Results = dict[str, dict[str, dict[str, Any]]]


def _table(header: list[str], rows: list[list[str]]) -> str:
    return "\n".join("| " + " | ".join(row) + " |" for row in [header, ["---"] * len(header), *rows])


def static_table(results: Results) -> str:
    cell = "{registers} / {spill_bytes} / {stack_bytes} / {instructions}"
    rows = [
        [kernel, *(cell.format(**results[build][kernel]) for build in BUILDS)] for kernel in sorted(results["stock"])
    ]
    return "registers / spilled bytes / stack bytes / SASS instructions\n\n" + _table(["kernel", *BUILDS], rows)


def _speedups(results: Results, build: str, over: str = "stock") -> dict[str, float]:
    return {
        kernel: results[over][kernel]["median_us"] / own["median_us"] for kernel, own in sorted(results[build].items())
    }


def _time_table(results: Results) -> str:
    rows = []
    for kernel, stock in sorted(results["stock"].items()):
        spread = max(results[build][kernel]["spread"] for build in BUILDS)
        ratios = [f"{_speedups(results, build)[kernel]:.3f}" for build in COLOURS]
        rows.append([kernel, f"{stock['median_us']:.1f}", *ratios, f"{spread:.1%}"])
    for title, average in (("geometric mean", geometric_mean), ("median", median)):
        rows.append(
            [f"**{title}**", "", *(f"{average(list(_speedups(results, build).values())):.3f}" for build in COLOURS), ""]
        )
    return _table(["kernel", "stock, µs", *COLOURS, "spread"], rows)


def _chart(results: Results, device: str) -> str:
    def x(speedup: float) -> float:
        return 260 + 90 * math.log2(speedup)

    kernels = sorted(results["stock"], key=_speedups(results, "plugin").__getitem__, reverse=True)
    bottom = 60 + 27 * len(kernels)
    parts = [f'<text x="10" y="20" font-size="14">Speed-up over stock clang on {escape(device)} (log scale)</text>']
    for tick in (0.5, 1, 2, 4, 8, 16):
        parts.append(
            f'<path d="M{x(tick)} 52V{bottom}" stroke="#ddd"/><text x="{x(tick) - 8}" y="{bottom + 14}">{tick}x</text>'
        )
    for column, (build, colour) in enumerate(COLOURS.items()):
        parts.append(f'<text x="{260 + 110 * column}" y="42" fill="{colour}">■ {build}</text>')
        for row, kernel in enumerate(kernels):
            speedup, y = _speedups(results, build)[kernel], 58 + 27 * row + 7 * column
            left, right = sorted((x(1), x(speedup)))
            parts.append(
                f'<rect x="{left:.1f}" y="{y}" width="{max(right - left, 1):.1f}" height="7" fill="{colour}"/>'
            )
            if build == "plugin":
                parts.append(f'<text x="10" y="{y + 8}">{escape(kernel)}</text>')
                parts.append(f'<text x="{right + 24:.1f}" y="{y + 8}" fill="{colour}">{speedup:.2f}</text>')
    head = f'<svg xmlns="http://www.w3.org/2000/svg" width="720" height="{bottom + 24}" font-family="sans-serif" font-size="12">'
    return "\n".join([head, '<rect width="100%" height="100%" fill="white"/>', *parts, "</svg>\n"])


def main() -> int:
    results: Results = json.loads(Path("static.json").read_text())
    header, *lines = map(json.loads, Path("times.jsonl").read_text().splitlines())
    for line in lines:
        low, middle, high = quantiles(line["times"])
        results[line["build"]][line["kernel"]].update(line, median_us=middle, spread=(high - low) / middle)
    wrong = [f"{line['kernel']} is wrong in {line['build']}" for line in lines if not line["right"]]
    for kernel, stock in results["stock-unfused"].items():
        if stock["digest"] != results["plugin-unfused"][kernel]["digest"]:
            wrong.append(f"{kernel} differs from stock under -ffp-contract=off")
    if wrong:
        print(*wrong, sep="\n", file=sys.stderr)
        return 1

    Path("results.json").write_text(json.dumps({"version": FORMAT_VERSION, **header, "builds": results}, indent=1))
    Path("results.svg").write_text(_chart(results, header["device"]), encoding="utf-8")
    print(f"Speed-up over stock clang on {header['device']}\n\n{_time_table(results)}\n")
    for peer in ("short-ptr-flag", "nvcc"):
        ratios = _speedups(results, "plugin", peer)
        worst = min(ratios, key=ratios.__getitem__)
        print(
            f"plugin over {peer}: geometric mean {geometric_mean(ratios.values()):.3f}, worst {ratios[worst]:.3f} ({worst})"
        )
    print(f"legalised warp reduction over _sync: {_speedups(results, 'legacy', 'sync')['warpReduce']:.3f}")
    print("all results are right, and bitwise equal to stock under -ffp-contract=off")
    return 0


if __name__ == "__main__":
    sys.exit(main())

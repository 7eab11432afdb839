# SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
"""What deduplication saves in bytes and build time, and what the plugin costs."""

from __future__ import annotations

import argparse
import struct
import sys
import tempfile
from collections import Counter
from collections.abc import Callable
from pathlib import Path

from bench import SOURCES, write_all_kernels
from devkit.cubin import Cubin, differences
from devkit.measure import Command, best_of
from devkit.toolchain import Toolchain, run


class Bench:
    def __init__(self, tools: Toolchain, folder: Path) -> None:
        self.tools, self.folder = tools, folder
        self.clang = [*tools.cuda("sm_90"), "-O3"]

    def copies_to_ptx(self, count: int, distinct: bool) -> Path:
        ptx = self.folder / f"copies-{count}-{distinct}.ptx"
        run(
            *self.clang,
            f"-DINSTANCES={count}",
            f"-DDISTINCT={distinct:d}",
            "--cuda-device-only",
            "-S",
            SOURCES / "copies.cu",
            "-o",
            ptx,
        )
        return ptx

    def assemble_both_ways(self, ptx: Path, rounds: int) -> tuple[bytes, bytes, float]:
        """The cubins of ptxas and of ptxas-once, and the ratio of their times."""
        ptxas, real, once = self.tools.cuda_tool("ptxas"), ptx.with_suffix(".real"), ptx.with_suffix(".once")
        flags: Command = ["-arch=sm_90", ptx, "-o"]
        stock, ours = best_of(
            rounds, [ptxas, *flags, real], [self.tools.tool("ptxas-once"), f"--real-ptxas={ptxas}", *flags, once]
        )
        if problems := differences(real.read_bytes(), once.read_bytes()):
            sys.exit(f"error: ptxas-once differs from ptxas on {ptx.name} in {problems[:5]}")
        return real.read_bytes(), once.read_bytes(), ours.seconds / stock.seconds

    def copies(self) -> None:
        single, _, _ = self.assemble_both_ways(self.copies_to_ptx(1, False), 1)
        real, once, ratio = self.assemble_both_ways(self.copies_to_ptx(64, False), 2)
        print(
            f"64 copies: cubin {len(real)} -> {len(once)} bytes, {(len(once) - len(single)) // 63} for each further name; ptxas time {ratio:.3f} of stock"
        )
        real, once, ratio = self.assemble_both_ways(self.copies_to_ptx(8, True), 9)
        print(f"no duplicates: ptxas time {ratio:.3f} of stock; the very same cubin: {real == once}")

    def fatbin_sizes(self, host_object: Path) -> str:
        plain, packed = host_object.with_suffix(".fatbin"), host_object.with_suffix(".packed")
        run(self.tools.llvm("llvm-objcopy"), f"--dump-section=.nv_fatbin={plain}", host_object, self.folder / "unused")
        cubin = host_object.with_suffix(".cubin")
        header_size, payload_size = struct.unpack_from("<IQ", plain.read_bytes(), 20)
        cubin.write_bytes(plain.read_bytes()[16 + header_size :][:payload_size])
        run(
            self.tools.cuda_tool("fatbinary"),
            "-64",
            f"--create={packed}",
            "--compress-all",
            f"--image3=kind=elf,sm=90,file={cubin}",
        )
        return f"{plain.stat().st_size} bytes plain, {packed.stat().st_size} compressed"

    def repeated_bytes(self, host_object: Path) -> int:
        """The code that is stored more than once, by a comparison of its bytes."""
        section = self.folder / "section"
        run(
            self.tools.llvm("llvm-objcopy"), f"--dump-section=.nv_fatbin={section}", host_object, self.folder / "copy.o"
        )
        fatbin = section.read_bytes()
        sections = Cubin(fatbin[fatbin.index(b"\x7fELF") :]).sections
        stored = {one.offset: one.data for one in sections if one.name.startswith(".text.")}
        return sum(len(code) * (count - 1) for code, count in Counter(stored.values()).items())

    def types(self) -> None:
        plugin = self.tools.with_plugin()
        builds = {"stock": [], "plugin": plugin, "plugin and ptxas-once": [*plugin, *self.tools.with_ptxas_once()]}
        objects = [self.folder / f"types{index}.o" for index in range(len(builds))]
        commands: list[Command] = [
            [*self.clang, *flags, "-c", SOURCES / "types.cu", "-o", out] for flags, out in zip(builds.values(), objects)
        ]
        costs = best_of(1, *commands)
        for name, out, spent in zip(builds, objects, costs):
            print(
                f"ten types, {name}: fatbin {self.fatbin_sizes(out)}, {self.repeated_bytes(out)} of repeated code; compile {spent.seconds:.1f} s"
            )

    def overhead(self) -> None:
        """No kernel here has a twin, so nothing offsets the plugin's time."""
        source = write_all_kernels(self.folder)
        device: Command = [*self.clang, "--cuda-device-only", "-c", source, "-o", self.folder / "all.cubin"]
        stock, plugin = best_of(9, device, [*device, *self.tools.with_plugin()])
        print(
            f"device compile of the kernel benchmark: {plugin.seconds / stock.seconds:.3f} of stock ({stock.seconds:.2f} s)"
        )

    def library(self, path: Path) -> None:
        dumps = self.folder / "dumps"
        dumps.mkdir()
        ours, theirs = best_of(
            2,
            [self.tools.tool("kernel-dups"), "--no-remedies", path],
            [self.tools.cuda_tool("cuobjdump"), "-xelf", "all", path],
            folder=dumps,
        )
        largest = max(file.stat().st_size for file in dumps.iterdir())
        print(
            f"{path.name}, {path.stat().st_size >> 20} MiB, largest cubin {largest >> 20} MiB: kernel-dups {ours.seconds:.1f} s in {ours.megabytes:.0f} MiB, cuobjdump {theirs.seconds:.1f} s in {theirs.megabytes:.0f} MiB"
        )


def main() -> None:
    parser = argparse.ArgumentParser(prog="./dev bench size", description=__doc__)
    parser.add_argument("--library", type=Path, help="for kernel-dups to read (default: the toolkit's largest)")
    parser.add_argument("parts", nargs="*", default=["copies", "types", "overhead", "library"])
    args = parser.parse_args()
    tools = Toolchain.load()
    libraries = [
        file for folder in (tools.cuda_libraries, "/usr/local/cuda/lib64") for file in Path(folder).glob("lib*.so*")
    ]
    with tempfile.TemporaryDirectory() as folder:
        bench = Bench(tools, Path(folder))
        parts: dict[str, Callable[[], None]] = {
            "copies": bench.copies,
            "types": bench.types,
            "overhead": bench.overhead,
            "library": lambda: bench.library(
                (args.library or max(libraries, key=lambda file: file.stat().st_size)).resolve()
            ),
        }
        if unknown := set(args.parts) - set(parts):
            parser.error(f"no such part: {', '.join(unknown)}")
        for part in args.parts:
            parts[part]()
            sys.stdout.flush()


if __name__ == "__main__":
    main()

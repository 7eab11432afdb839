# SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
"""Fuzz the readers of PTX, cubins, fatbins, a link's inputs, zstd frames and wheels. Needs the sanitizer build."""

import argparse
import shutil
import subprocess
import sys
import zipfile
from pathlib import Path

from devkit.toolchain import Toolchain, run

SEED = Path(__file__).with_name("seed.cu")


def make_seeds(tools, folder):
    ptx, cubin, fatbin = (folder / name for name in ("PTX", "Cubin", "Fatbin"))
    for corpus in (ptx, cubin, fatbin):
        corpus.mkdir(parents=True, exist_ok=True)
    for arch in ("sm_60", "sm_80", "sm_90", "sm_100"):
        device = [*tools.cuda(arch), "-O2", "--cuda-device-only", SEED]
        run(*device, "-S", "-o", ptx / arch)
        run(*device, "-c", "-o", cubin / arch)
        run(*device, "-gline-tables-only", "-S", "-o", ptx / f"{arch}-lines")
        run(*device, "-gline-tables-only", "-c", "-o", cubin / f"{arch}-lines")
    compile_whole = [*tools.cuda("sm_90"), "-O2", "-c", SEED]
    run(*compile_whole, "-o", fatbin / "object.o")
    run(*compile_whole, "-fgpu-rdc", "-o", fatbin / "rdc.o")
    run(tools.llvm("llvm-ar"), "rc", fatbin / "archive.a", fatbin / "object.o")
    images = [f"--image3=kind={kind},sm=90,file={path}/sm_90" for kind, path in (("elf", cubin), ("ptx", ptx))]
    for mode in ("none", "speed", "size"):
        compress = ["--compress=false"] if mode == "none" else ["--compress-all", f"--compress-mode={mode}"]
        run(tools.cuda_tool("fatbinary"), "-64", f"--create={fatbin / mode}", *compress, *images)
    link = folder / "Link"
    shutil.copytree(fatbin, link, dirs_exist_ok=True)
    part = [*tools.cuda("sm_90"), "-O2", "-nocudainc", "-DPART=1", "-DTIES", SEED.parent / "../Link/Inputs/part.cu"]
    run(*part, "--cuda-include-ptx=all", "-Xcuda-fatbinary", "--compress=false", "-c", "-o", link / "part.o")
    run(tools.llvm("llvm-objcopy"), f"--dump-section=.nv_fatbin={link / 'part'}", link / "part.o")
    data = [*tools.cuda("sm_100"), "-O2", "-DPART=1", "-gline-tables-only", SEED.parent / "../Link/Inputs/data.cu"]
    run(*data, "--cuda-include-ptx=all", "-Xcuda-fatbinary", "--compress=false", "-c", "-o", link / "data.o")
    run(tools.llvm("llvm-objcopy"), f"--dump-section=.nv_fatbin={link / 'data'}", link / "data.o")
    for name in ("Zstd", "Zip"):
        (folder / name).mkdir(exist_ok=True)
    shutil.copy(cubin / "sm_90", folder / "Zstd")
    for level in (1, 19):
        run("zstd", "-f", f"-{level}", cubin / "sm_100-lines", "-o", folder / "Zstd" / str(level))
    with zipfile.ZipFile(folder / "Zip" / "wheel", "w", zipfile.ZIP_DEFLATED) as wheel:
        wheel.write(ptx / "sm_90", "a/b.ptx")
        wheel.writestr("stored", "text", zipfile.ZIP_STORED)
        with wheel.open("wide", "w", force_zip64=True) as member:
            member.write(b"text")
    (link / "command").write_text("ld -o out a.o -L. -lm --push-state -Bstatic -l:x.a --pop-state -Map=m -R x")


def main():
    parser = argparse.ArgumentParser(prog="./dev fuzz", description=__doc__)
    parser.add_argument("--seconds", type=int, default=600, help="for each reader (default 600)")
    parser.add_argument("readers", nargs="*", default=["PTX", "Cubin", "Fatbin", "Link", "Zstd", "Zip"])
    args = parser.parse_args()
    tools = Toolchain.load()
    folder = tools.build / "corpus"
    make_seeds(tools, folder)
    failed = 0
    for reader in args.readers:
        options = [
            f"-max_total_time={args.seconds}",
            "-timeout=10",
            "-rss_limit_mb=4096",
            f"-artifact_prefix={folder}/",
        ]
        command = [tools.tool(f"fuzz-{reader}"), *options, "-verbosity=0", "-print_final_stats=1", folder / reader]
        failed += subprocess.run(command, check=False).returncode != 0
    print(f"{len(args.readers) - failed} passed, {failed} failed")
    return int(failed != 0)


if __name__ == "__main__":
    sys.exit(main())

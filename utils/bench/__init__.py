# SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
"""The benchmarks."""

from pathlib import Path

SOURCES = Path(__file__).parent / "cuda"


def write_all_kernels(folder: Path) -> Path:
    """Writes one source file that includes each kernel of the kernel benchmark."""
    source = folder / "all.cu"
    families = ("matrices", "collectives", "physics", "lookups")
    source.write_text("".join(f'#include "{SOURCES}/{family}.cu"\n' for family in families))
    return source

# SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
"""The choices of address spaces that the GPU tests and the generated kernels cover."""

from __future__ import annotations

from collections.abc import Iterable
from itertools import combinations

SPACES = ["shared", "local", "const"]
COMBINATIONS = [chosen for size in (1, 2, 3) for chosen in combinations(SPACES, size)]


def narrowing(spaces: Iterable[str]) -> str:
    """The default pipeline, with these spaces narrowed."""
    return f"ptx-short-ptr<{';'.join(spaces)}>,ptx-default"

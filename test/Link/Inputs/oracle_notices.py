# SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
"""Changes one byte in each of several sections of a cubin; the comparison must fail each time."""

import sys
from pathlib import Path

from devkit.cubin import Cubin, differences

whole = Path(sys.argv[1]).read_bytes()
assert not differences(whole, whole)
for prefix, offset in ((".nv.capmerc.text.", 0), (".nv.capmerc.text.", 20), (".text.", 2), (".nv.global.init", 0)):
    data = next(section.data for section in Cubin(whole).sections if section.name.startswith(prefix))
    changed = bytearray(whole)
    changed[whole.index(data) + offset] ^= 1
    try:
        noticed = bool(differences(whole, bytes(changed)))
    except AssertionError:
        noticed = True
    assert noticed, prefix

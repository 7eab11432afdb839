# SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
"""Turns the device IR on standard input into IR for this machine, whose special registers are calls."""

import re
import sys

text = re.sub(r"^target (triple|datalayout).*", "", sys.stdin.read(), flags=re.MULTILINE)
text = re.sub(r"@llvm\.nvvm\.read\.ptx\.sreg\.(\w+)\.(\w)", r"@read\1\2", text)
print(re.sub(r'ptx_kernel |"target-(cpu|features)"="[^"]*"', "", text))

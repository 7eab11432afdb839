# SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
"""fields.py KERNEL EXPRESSION < REPORT: the expression's value for each kernel whose name begins so."""

import json
import sys

for unit in json.load(sys.stdin)["units"]:
    for kernel in unit["kernels"]:
        if kernel["name"].startswith(sys.argv[1]):
            print(eval(sys.argv[2], {**unit, **kernel}))

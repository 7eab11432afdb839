# SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
"""Lets a helper leave out a check that this machine cannot make; the test then counts as skipped."""

import os


def skip(reason):
    with open(os.environ["SKIP_NOTES"], "a") as notes:
        print(reason, file=notes)

# SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
"""What the demo, the benchmarks and the test drivers share."""

# SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
"""many_kernels.py PART: a file of 80 unlike kernels, of which every eighth is in each part."""

import random
import sys

part = int(sys.argv[1])
print("struct dim3 { unsigned X, Y, Z; };")
print('extern "C" int cudaLaunchKernel(const void *, dim3, dim3, void **, unsigned long, void *);')
for kernel in range(80):
    name = f"k{kernel}" if kernel % 8 == 0 else f"k{kernel}_{part}"
    choose = random.Random(name)
    steps = "".join(f"P[{choose.randrange(99)}] += P[{choose.randrange(99)}] * {choose.random()}f;" for _ in range(50))
    print(f"static __attribute__((global, used)) void {name}(volatile float *P) {{ {steps} }}")
print("int main() {}" * (part == 0))

# SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
"""Makes three files that have random kernels in common, links them with and without link-once, and has
same_program.py compare each new cubin with that of ptxas. PTX is made for the first target, and assembled for all."""

import argparse
import random
import re
import shlex
import sys
from pathlib import Path

from devkit.toolchain import Toolchain, in_parallel, known_sms, run

# clang would put tables that are const in constant memory.
HEADER = """
#include <cassert>
#include <cstdio>
static __device__ int Squares[32] = {1, 4, 9, 16, 25};
static __device__ char Letters[5] = {'a', 'b', 'c', 'd', 'e'};
static __device__ double Halves[2] = {0.5, 0.25};
static __constant__ int Factors[4] = {2, 3};
static __device__ __noinline__ float checked(float X) { assert(X != 3); return X * X + 1; }
static __device__ inline float neighbour(float X) { return __shfl_sync(~0, X * 3 + 1, 2); }
"""
# Each reaches another part of a cubin.
STATEMENTS = [
    "assert(N > {0});",
    'printf("%d %s {0}\\n", N, N ? "some{0}" : "none{0}");',
    "P[1] = Squares[N] + Letters[N + {0}];",
    "P[2] = Halves[N] * 1.{0}234567;",
    "P[9] = Factors[N] + {0};",
    "P[3] = sinf(P[{0}]);",
    "P[4] = checked(P[{0}]) / P[5];",
    "P[5] = neighbour(P[{0}]);",
    "P[6] = float(long(malloc(N + {0})));",
    "{{ __shared__ float S[64]; S[threadIdx.x] = P[{0}]; __syncthreads(); P[7] = S[N]; }}",
    "{{ extern __shared__ float Dynamic[]; Dynamic[N] = P[{0}]; }}",
    "{{ volatile float Local[9]; Local[N] = P[{0}]; P[8] = Local[2]; }}",
    "switch (N) {{ case 0: P[1]++; break; case 1: __threadfence(); break; case 2: P[3] /= {0}; break; "
    "case 3: atomicAdd(P, 2); break; case 4: P[5] = clock(); break; case 5: P[8]--; break; case 6: P[9] = 3; }}",
]
# It raises the class of instructions that its whole file asks for.
RARE_INSTRUCTION = """__global__ void rare(int *P) {
  asm("mma.sync.aligned.m8n8k16.row.col.s32.s8.s8.s32 {%0,%1}, {%2}, {%2}, {%0,%1};" : "+r"(P[0]), "+r"(P[1]) : "r"(P[2]));
}"""
SPECIFIC = {
    "sm_90a": ['asm volatile("wgmma.fence.sync.aligned; barrier.cluster.arrive; barrier.cluster.wait;");'],
    "sm_100a": [
        'asm volatile("tcgen05.alloc.cta_group::1.sync.aligned.shared::cta.b32 [%0], 32;" :: "r"(N + {0}));',
        'asm volatile("mbarrier.init.shared.b64 [%0], {0};" :: "r"(N));',
    ],
}

tools = Toolchain.load()
parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("runtime")
parser.add_argument("targets", nargs="*", help="default: all from sm_75 that the newest ptxas knows")
parser.add_argument("--seed", type=int, default=1)
parser.add_argument("--lines", action="store_true")
parser.add_argument("--ptxas", type=Path)
args = parser.parse_intermixed_args()
ptxas = args.ptxas or max(tools.assemblers, key=lambda one: re.search(r"release (\S+)", run(one, "--version"))[1])
known = [name for name in known_sms(ptxas) if int(re.sub(r"\D", "", name)) >= 75]
targets = args.targets or sorted(known, key=lambda name: (int(re.sub(r"\D", "", name)), name))
choose = random.Random(args.seed)

statements = [*STATEMENTS, *SPECIFIC.get(targets[0], [])]
choose.shuffle(statements)
common = HEADER
for kernel in range(4):
    body = "\n".join(line.format(choose.randrange(1, 9)) for line in statements[kernel::4])
    # So that each is worth a pool.
    body += "".join(f"P[{index}] += P[{index + 9}] * {index};" for index in range(10, 40))
    common += f"template <int Tag> __global__ void shared{kernel}(float *P, int N) {{\n{body}\n}}\n"
Path("common.h").write_text(common)
# What these need is noted for the whole file, and files that differ in it have nothing in common.
everywhere = "".join(line.format(1) for line in statements if re.search("Dynamic|Factors|asm", line))
sources = []
for part in range(3):
    # These come between the others, so that each file has other slots, and other numbers for its source files.
    own = [
        f"__device__ int Counter{part} = {part}, *Pointer{part} = &Counter{part};",
        f'__global__ void tied{part}(float *P, int N) {{ printf("{part}"); *P = ++*Pointer{part}; {everywhere} }}',
        f"__global__ void own{part}(float *P, int N) {{ {choose.choice(STATEMENTS).format(9 + part)} }}",
    ]
    uses = [
        f"auto *Use{part}_{kernel} = shared{kernel}<{choose.randrange(2)}>;"
        for kernel in range(4)
        if kernel != part or kernel == 2
    ]
    lines = [*own[1:], *uses, *[RARE_INSTRUCTION] * (part == 0)]
    choose.shuffle(lines)
    sources.append("\n".join(['#include "common.h"', own[0], *lines, "int main() {}" * (part == 0)]))


def build(part):
    Path(f"{part}.cu").write_text(sources[part])
    clang = [*tools.cuda(targets[0]), "-O2", f"{part}.cu", *["-gline-tables-only"] * args.lines]
    run(*clang, "--cuda-device-only", "-S", "-o", f"{part}.ptx")
    images = [f"--image3=kind=ptx,sm={targets[0][3:]},file={part}.ptx"]
    for target in targets:
        run(ptxas, f"-arch={target}", *["-lineinfo"] * args.lines, f"{part}.ptx", "-o", f"{part}.{target}")
        images.append(f"--image3=kind=elf,sm={target[3:]},file={part}.{target}")
    run(ptxas.with_name("fatbinary"), "-64", f"--create={part}.fatbin", "--compress=false", *images)
    run(
        *clang,
        "--cuda-host-only",
        "-c",
        "-Xclang",
        "-fcuda-include-gpubinary",
        "-Xclang",
        f"{part}.fatbin",
        "-o",
        f"{part}.o",
    )


in_parallel(build, range(3))
link = [tools.llvm("clang++"), "0.o", "1.o", "2.o", args.runtime, "-o"]
run(*link, "plain")
print(run(tools.tool("link-once"), "--explain", *link, "once", with_messages=True), end="")
check = [sys.executable, Path(__file__).with_name("same_program.py"), "plain", "once", "--oracle", f"--ptxas={ptxas}"]
print(run(*check, "--keep=differing"), "targets:", shlex.join(targets))

# SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
"""Random choices for each kernel, as kernel-tune might make them."""

import random

OTHERS = ["stock", "no-inline", "no-arrays", "no-pure-asm", "no-short-ptr", "shared;local;const"]
OTHERS += [f"registers={count}" for count in (32, 64, 200)]


def guards(threads):
    """Tests that a launch of run-module passes, each with some that it fails."""
    return {
        f"block={threads}x1x1": [f"block={threads // 2}x1x1", f"block={threads}x2x1", "block=1x*x*"],
        "grid=1x1x1": ["grid=2x1x1", "grid=*x*x65535"],
        "arg1=0": ["arg1=1", "arg1=-1", f"arg1={1 << 32}"],
        "align0=16": [],
    }


def tuned_pipelines(module, seed, threads):
    """One pipeline whose guards all hold, and one where each fails by one test."""
    rng, texts = random.Random(f"choices {seed}"), {"matching": "", "other": ""}
    chosen = {}
    for kernel in module.kernels:
        tests = dict(rng.sample(list(guards(threads).items()), rng.randint(2, 4)))
        wrong = rng.choice([test for test, others in tests.items() if others])
        rest = [rng.choice(OTHERS), "own-callees"] + [f"unroll={2 ** rng.randrange(5)}"] * rng.randrange(2)
        chosen[kernel] = {
            "matching": [*tests, *rest],
            "other": [*(test for test in tests if test != wrong), rng.choice(tests[wrong]), *rest],
        }
        for name, words in chosen[module.twins.get(kernel, kernel)].items():
            texts[name] += f"ptx-kernel<name={kernel};{';'.join(words)}>,"
    return {name: text + "ptx-default" for name, text in texts.items()}

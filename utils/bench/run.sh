#!/usr/bin/env bash
# SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
# Times the benchmark. Needs a GPU and Python; writes results.json and results.svg.
set -euo pipefail
cd "$(dirname "$0")"
builds=()
for name in stock short-ptr-flag plugin nvcc stock-unfused plugin-unfused sync legacy; do
  builds+=("$name=$name.cubin")
done
./time-kernels "${builds[@]}" >times.jsonl
python3 report.py
printf '\nThe roof, and identical kernels that share their code:\n'
./gpu-ipc
./gpu-ipc --cubin=twins.cubin

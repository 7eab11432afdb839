#!/usr/bin/env bash
# SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
# Runs each generated kernel as stock LLVM and as the plugin compiled it.
set -uo pipefail
cd "$(dirname "$0")" || exit
export CUDA_CACHE_DISABLE=1

# Some kernels wait for a flag, and would wait for ever if miscompiled.
compare() { timeout --verbose 120 ./run-module compare "$@"; }

compare_seed() {
  local seed=${1%.tar.xz} folder level failed=0
  folder=$(mktemp -d)
  tar -xf "$1" -C "$folder" --strip-components=1 || failed=1
  for level in 0 3; do
    compare 64 "$level" "$folder/kernels" "$folder/O0.ptx" "$folder/O$level.ptx" "$folder/O$level"-*.ptx || failed=1
  done
  compare 1024 3 "$folder/wide-kernels" "$folder/wide-O0.cubin" "$folder/wide-O3.cubin" "$folder"/wide-O3-*.cubin || failed=1
  rm -r "$folder"
  ((failed == 0)) || echo "FAIL $seed; reproduce: ./dev differential build --seed ${seed#seed-} && build/differential/run.sh"
}
export -f compare compare_seed

# shellcheck disable=SC2016 # The inner shell expands it.
printf '%s\n' seed-*.tar.xz | xargs -P "$(nproc)" -n 1 bash -c 'compare_seed "$0"' 2>&1 | awk '
  /^equal / { equal += $2; next }
  /^FAIL / { failed++ }
  { print }
  END { print equal + 0 " launches equal to stock, " failed + 0 " seeds failed"; exit failed > 0 || equal == 0 }'

#!/usr/bin/env bash
# SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
# Runs the bundle's tests. Needs a GPU and its driver, and no LLVM.
# usage: run.sh [--sanitize] [PATTERN]
set -uo pipefail
cd "$(dirname "$0")" || exit

# Each command of tests.txt is a line of shell that runs its programs through these.
on_gpu() { timeout 120 "$@"; }
if [[ ${1:-} == --sanitize ]]; then
  shift
  command -v compute-sanitizer >/dev/null || { echo "compute-sanitizer is not on PATH" >&2 && exit 1; }
  export SERIAL=serial
  on_gpu() { timeout 300 compute-sanitizer --error-exitcode 9 --log-file /dev/stderr "$@"; }
fi
prints() { local output && output=$(on_gpu "${@:2}") && [[ $output == "$1" ]] || ! echo "printed: $output"; }
matches() { local stock && stock=$("$1") && prints "$stock" "$2"; }

run_test() {
  local name=${1%%|*} command=${1#*|} log
  if [[ -n ${SERIAL:-} && $command != *on_gpu* && $command != *prints* && $command != *matches* ]]; then
    echo "SKIP $name: it fails a kernel on purpose"
  elif log=$(eval "$command" 2>&1); then
    echo "PASS $name"
  else
    printf 'FAIL %s\n%s\n' "$name" "$(tail -n 8 <<<"$log")"
  fi
}
export -f on_gpu prints matches run_test

# shellcheck disable=SC2016 # The inner shell expands it.
grep -e "${1:-}" tests.txt | xargs -d '\n' -n 1 -P "$((($(nproc) + 1) / 2))" bash -c 'run_test "$0"' | awk '
  { print; count[$1]++ }
  END {
    print count["PASS"] + 0 " passed, " count["FAIL"] + 0 " failed, " count["SKIP"] + 0 " skipped"
    exit count["FAIL"] > 0 || count["PASS"] == 0
  }'

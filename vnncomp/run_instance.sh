#!/bin/sh
# VNN-COMP: answers one instance. Every outcome goes to RESULT_FILE, "error" included, and exits 0.
set -eu

if [ "$#" -ne 6 ] || [ "$1" != v1 ]; then
  echo "usage: run_instance.sh v1 CATEGORY ONNX VNNLIB RESULT_FILE TIMEOUT_SECONDS" >&2
  exit 2
fi

# This stands if the harness kills the run, and replaces the answer of an earlier instance.
echo timeout >"$5"
answer=$("$(dirname "$0")/../cli/hexagondiff" vnncomp --onnx="$3" --timeout="$6" -- "$4") ||
  answer=error
printf '%s\n' "$answer" >"$5"

#!/bin/sh
# VNN-COMP: runs before each instance. It only makes sure that the tool is built and starts.
# A failure here skips the whole category, so the instance's files are left to run_instance.sh.
set -eu

if [ "$#" -ne 4 ] || [ "$1" != v1 ]; then
  echo "usage: prepare_instance.sh v1 CATEGORY ONNX VNNLIB" >&2
  exit 2
fi

"$(dirname "$0")/../cli/hexagondiff" --version >/dev/null

#!/bin/sh
# Runs one shard of a list in each task of a Slurm job array. Submit it again to resume.
#
#   sbatch --array=1-8 batch.sbatch INSTANCES.csv FOLDER [OPTIONS FOR BATCH]
#
# Set HEXAGONDIFF to the launcher's path unless hexagondiff is on the PATH. To submit only some
# tasks again, as with --array=3,5, set SHARDS to the size of the whole array.
#
#SBATCH --job-name=hexagondiff
#SBATCH --cpus-per-task=1
#SBATCH --requeue
#SBATCH --open-mode=append
set -eu

if [ $# -lt 2 ] || [ -z "${SLURM_ARRAY_TASK_ID:-}" ]; then
  echo "usage: sbatch --array=1-N batch.sbatch INSTANCES.csv FOLDER [OPTIONS FOR BATCH]" >&2
  exit 2
fi
if [ -z "${SHARDS:-}" ]; then
  SHARDS=$SLURM_ARRAY_TASK_COUNT
  if [ "$SLURM_ARRAY_TASK_MIN" -ne 1 ] || [ "$SLURM_ARRAY_TASK_MAX" -ne "$SHARDS" ]; then
    echo "error: use --array=1-N, or set SHARDS to the size of the whole array" >&2
    exit 2
  fi
fi
list=$1
folder=$2
shift 2

# The user's own options win; batch refuses one that is given twice.
given() {
  name=$1
  shift
  for option; do
    case $option in "$name" | "$name"=*) return 0 ;; esac
  done
  return 1
}
given --threads "$@" || set -- --threads "${SLURM_CPUS_PER_TASK:-1}" "$@"
given --counterexamples "$@" || set -- --counterexamples "$folder/counterexamples" "$@"
given --resume "$@" || set -- --resume "$@"

# With exec, Slurm's SIGTERM at the time limit reaches the JVM, which stops cleanly.
exec "${HEXAGONDIFF:-hexagondiff}" batch "$list" \
  --shard "$SLURM_ARRAY_TASK_ID/$SHARDS" \
  --out "$folder/shard-$SLURM_ARRAY_TASK_ID-of-$SHARDS.csv" "$@"

#!/bin/sh
#SBATCH --array=1-4 --cpus-per-task=1 --time=30
shard="$SLURM_ARRAY_TASK_ID/$SLURM_ARRAY_TASK_COUNT"
gcnsim diff tests --against llc-22 --mcpu gfx900,gfx1100 --save bugs --shard "$shard" \
    --threads "$SLURM_CPUS_PER_TASK" --json > "verdicts-$SLURM_ARRAY_TASK_ID.jsonl"
# The merge gives the verdict, so a shard fails only if it could not run.
test $? -le 1 || test -s "verdicts-$SLURM_ARRAY_TASK_ID.jsonl"
